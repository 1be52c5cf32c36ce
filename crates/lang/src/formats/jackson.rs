//! The settings of Jackson that change how maps and lists are written and read.

use arriero_core::options::Settings;
use arriero_core::value::date::DatePattern;
use arriero_core::value::{Fault, Map, Value};
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use bigdecimal::num_bigint::BigInt;
use jiff::tz::TimeZone;

/// The features that change nothing here. Nearly all are about the fields of a class.
const HARMLESS: &str = include_str!("jackson-features.txt");
/// Those that would change a result when they are turned on, and when they are turned off.
const LACKING_ON: &str = "WRAP_ROOT_VALUE WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED WRITE_BIGDECIMAL_AS_PLAIN \
    USE_JAVA_ARRAY_FOR_JSON_ARRAY FAIL_ON_READING_DUP_TREE_KEY \
    UNWRAP_SINGLE_VALUE_ARRAYS UNWRAP_ROOT_VALUE ACCEPT_EMPTY_STRING_AS_NULL_OBJECT \
    ACCEPT_EMPTY_ARRAY_AS_NULL_OBJECT";
const LACKING_OFF: &str = "WRITE_EMPTY_JSON_ARRAYS";

choices! {
    pub enum Include {
        Always = "ALWAYS",
        Defaults = "USE_DEFAULTS",
        NonNull = "NON_NULL",
        NonAbsent = "NON_ABSENT",
        NonDefault = "NON_DEFAULT",
        NonEmpty = "NON_EMPTY",
    }
}

options! {
    pub struct FeatureOptions {
        /// Which entries of a map `marshal` writes: with `NON_EMPTY` those that hold something, and
        /// with any other `NON_…` those that are not null.
        "include" => include: Option<Text>,
        /// Jackson's features to turn on, separated by commas. These change a result: `INDENT_OUTPUT`,
        /// `ORDER_MAP_ENTRIES_BY_KEYS`, `USE_BIG_DECIMAL_FOR_FLOATS`, `USE_BIG_INTEGER_FOR_INTS`,
        /// `USE_LONG_FOR_INTS` and `ACCEPT_SINGLE_VALUE_AS_ARRAY`.
        "enableFeatures" => enabled: Option<Text>,
        /// Jackson's features to turn off. These change a result: `WRITE_DATES_AS_TIMESTAMPS` and
        /// `WRITE_NULL_MAP_VALUES`.
        "disableFeatures" => disabled: Option<Text>,
        /// The time zone of the dates that are written as text.
        "timezone" => zone: TimeZone = "UTC",
    }
}

/// What the options come to. The default is Jackson's.
#[derive(Clone, Debug, Default)]
pub(super) struct Features {
    pub indents: bool,
    pub reads_decimals: bool,
    pub takes_one_for_list: bool,
    reads_longs: bool,
    reads_big_integers: bool,
    sorts_keys: bool,
    drops_null: bool,
    drops_empty: bool,
    /// The zone in which dates are written as text, and not as milliseconds.
    dates_in: Option<TimeZone>,
}

impl Features {
    pub(super) fn load(settings: &mut Settings) -> Option<Features> {
        let FeatureOptions { include, enabled, disabled, zone } = FeatureOptions::read(settings)?;
        let loader = settings.loader;
        let include = include.map(|text| <Include as options::OptionValue>::parse(&text, loader));
        let include = loader.report.ok(include.transpose())?.unwrap_or(Include::Always);
        let mut features = Features {
            drops_null: !matches!(include, Include::Always | Include::Defaults),
            drops_empty: include == Include::NonEmpty,
            ..Features::default()
        };
        for (list, is_on) in [(enabled, true), (disabled, false)] {
            let Some(list) = list else { continue };
            for name in list.split(',') {
                loader.report.ok(features.set(&list.part(name.trim()), is_on, &zone))?;
            }
        }
        Some(features)
    }

    fn set(&mut self, name: &Text, is_on: bool, zone: &TimeZone) -> Result<(), Diagnostic> {
        let is_among = |names: &str| names.split_whitespace().any(|known| name == known);
        match &**name {
            "INDENT_OUTPUT" => self.indents = is_on,
            "ORDER_MAP_ENTRIES_BY_KEYS" => self.sorts_keys = is_on,
            "WRITE_DATES_AS_TIMESTAMPS" => self.dates_in = (!is_on).then(|| zone.clone()),
            "WRITE_NULL_MAP_VALUES" => self.drops_null |= !is_on,
            "USE_BIG_DECIMAL_FOR_FLOATS" => self.reads_decimals = is_on,
            "USE_BIG_INTEGER_FOR_INTS" => self.reads_big_integers = is_on,
            "USE_LONG_FOR_INTS" => self.reads_longs = is_on,
            "ACCEPT_SINGLE_VALUE_AS_ARRAY" => self.takes_one_for_list = is_on,
            _ if is_among(if is_on { LACKING_ON } else { LACKING_OFF }) => {
                return Err(Diagnostic::unsupported(
                    name.span(),
                    format!("Jackson's feature `{name}`"),
                ));
            }
            _ if [HARMLESS, LACKING_ON, LACKING_OFF].into_iter().any(is_among) => {}
            _ => {
                let message = format!("`{name}` is no feature of Jackson");
                let error = Diagnostic::error(Problem::InvalidValue, name.span(), message);
                return Err(error.suggest(name, HARMLESS.lines()));
            }
        }
        Ok(())
    }

    /// Whether [`Features::to_write`] may change a value.
    pub(super) fn change_writing(&self) -> bool {
        self.sorts_keys || self.drops_null || self.dates_in.is_some()
    }

    /// Whether JSON is read otherwise than by default.
    pub(super) fn change_reading(&self) -> bool {
        self.reads_decimals
            || self.reads_longs
            || self.reads_big_integers
            || self.takes_one_for_list
    }

    /// The value as it is to be written.
    pub(super) fn to_write(&self, value: &Value) -> Result<Value, Fault> {
        Ok(match value {
            Value::List(items) => {
                items.iter().map(|item| self.to_write(item)).collect::<Result<Vec<_>, _>>()?.into()
            }
            Value::Map(map) => {
                let mut entries =
                    Vec::from_iter(map.iter().filter(|(_, value)| self.writes(value)));
                if self.sorts_keys {
                    entries.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
                }
                let entries =
                    entries.into_iter().map(|(key, it)| Ok((key.clone(), self.to_write(it)?)));
                entries.collect::<Result<Map, Fault>>()?.into()
            }
            _ if let Some((zone, millis)) = self.dates_in.as_ref().zip(value.as_date()) => {
                let text =
                    DatePattern::parse("yyyy-MM-dd'T'HH:mm:ss.SSSXXX")?.format(millis, zone)?;
                text.replace("Z", "+00:00").into()
            }
            other => other.clone(),
        })
    }

    fn writes(&self, entry: &Value) -> bool {
        match entry {
            Value::Null => !self.drops_null,
            _ if !self.drops_empty => true,
            Value::Str(text) => !text.is_empty(),
            Value::Bytes(bytes) => !bytes.is_empty(),
            Value::List(items) => !items.is_empty(),
            Value::Map(map) => map.iter().any(|(_, value)| self.writes(value)),
            _ => true,
        }
    }

    /// A value that has been read, with its whole numbers of the type that is asked for.
    pub(super) fn as_read(&self, value: &Value) -> Value {
        match value {
            Value::List(items) => {
                Vec::from_iter(items.iter().map(|item| self.as_read(item))).into()
            }
            Value::Map(map) => {
                Map::from_iter(map.iter().map(|(key, it)| (key.clone(), self.as_read(it)))).into()
            }
            Value::Decimal(number) if number.fractional_digit_count() == 0 => {
                let (whole, _) = number.as_bigint_and_exponent();
                self.as_read(&i64::try_from(&whole).map_or_else(|_| whole.into(), Value::integer))
            }
            &Value::Int(number) if self.reads_big_integers => BigInt::from(number).into(),
            &Value::Long(number) if self.reads_big_integers => BigInt::from(number).into(),
            &Value::Int(number) if self.reads_longs => Value::Long(number.into()),
            other => other.clone(),
        }
    }
}
