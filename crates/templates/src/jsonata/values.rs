//! Carries values into the evaluator and back.

use std::collections::{HashMap, HashSet};

use arriero_core::value::{Fault, Map, Value};
use arriero_core::{difference, fault};
use arriero_syntax::limits::Limit;
use ecow::EcoString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use jsonata_core::value::JValue;

use super::copies::Copies;

/// From here on, a double cannot hold every whole number.
const WIDE: f64 = (1_u64 << 53) as f64;

/// The evaluator has only doubles, which would round a long id. This gives such a number
/// its digits back when it comes out, and fails where it cannot.
pub(super) struct Converter<'a> {
    wide: HashMap<u64, Value, RandomState>,
    /// The whole numbers that came in as doubles, each with the name of its field.
    round: HashSet<(EcoString, u64), RandomState>,
    copies: &'a Copies,
    deepest: Limit,
}

impl<'a> Converter<'a> {
    pub(super) fn new(copies: &'a Copies, deepest: Limit) -> Self {
        Converter { wide: HashMap::default(), round: HashSet::default(), copies, deepest }
    }

    /// Converts the value under `key`, which the items of a list share.
    pub(super) fn import(&mut self, key: &str, value: &Value) -> Result<JValue, Fault> {
        Ok(match value {
            Value::Null => JValue::Null,
            Value::Bool(flag) => JValue::Bool(*flag),
            Value::Int(number) => JValue::Number(f64::from(*number)),
            Value::Long(number) | Value::Time(number) => self.number(*number as f64, value)?,
            Value::Double(number) => {
                if number.fract() == 0.0 {
                    self.round.insert((key.into(), number.to_bits()));
                }
                JValue::Number(*number)
            }
            Value::Short(_) | Value::Float(_) | Value::BigInt(_) | Value::Decimal(_) => {
                self.number(value.to_string().parse().unwrap_or(f64::NAN), value)?
            }
            Value::Str(text) => JValue::string(text.as_str()),
            Value::List(items) => JValue::array(
                items.iter().map(|item| self.import(key, item)).collect::<Result<_, _>>()?,
            ),
            Value::Map(map) => {
                let mut entries = IndexMap::with_capacity(map.len());
                for (key, value) in map.iter() {
                    entries.insert(String::from(key.as_str()), self.import(key, value)?);
                }
                JValue::object(entries)
            }
            Value::Object(object) => self.import(key, &object.to_json())?,
            Value::Fault(fault) => {
                difference::EXCEPTION_TEXT.announce();
                JValue::string(fault.to_string())
            }
            Value::Bytes(_) | Value::Stream(_) | Value::File(_) => {
                return Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "Only JSON types are allowed as input. Unsupported type: {}",
                    value.class_name()
                ));
            }
        })
    }

    fn number(&mut self, rounded: f64, exact: &Value) -> Result<JValue, Fault> {
        if rounded.abs() >= WIDE
            && self
                .wide
                .insert(rounded.to_bits(), exact.clone())
                .is_some_and(|other| other != *exact)
        {
            return Err(too_wide("tell two such numbers apart"));
        }
        Ok(JValue::Number(rounded))
    }

    pub(super) fn export(&self, key: &str, value: &JValue, depth: usize) -> Result<Value, Fault> {
        Ok(match value {
            JValue::Null | JValue::Undefined => Value::Null,
            JValue::Bool(flag) => Value::Bool(*flag),
            JValue::Number(number) if let Some(exact) = self.exact(*number) => exact.clone(),
            JValue::Number(number) if self.is_copied_double(key, *number) => Value::Double(*number),
            JValue::Number(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                difference::JSONATA_NUMBERS
                    .announce_if(|| self.round.iter().any(|(_, bits)| *bits == number.to_bits()));
                Value::integer(*number as i64)
            }
            JValue::Number(number) if number.is_finite() => Value::Double(*number),
            JValue::Number(number) => {
                return Err(failure(&format!("Number out of range: {number}")));
            }
            JValue::String(text) if self.has_rounded_digits(text) => {
                return Err(too_wide("write one as text"));
            }
            JValue::String(text) => (**text).into(),
            JValue::Array(_) | JValue::Object(_) if depth == self.deepest.most => {
                return Err(failure(&format!("The result nests deeper than {}", self.deepest)));
            }
            JValue::Array(items) => {
                let items = items.iter().map(|item| self.export(key, item, depth + 1));
                items.collect::<Result<Vec<_>, _>>()?.into()
            }
            JValue::Object(entries) => {
                let mut map = Map::with_capacity(entries.len());
                for (key, value) in entries.iter().filter(|(_, value)| !value.is_undefined()) {
                    map.insert(key.as_str(), self.export(key, value, depth + 1)?);
                }
                map.into()
            }
            _ => return Err(failure("The result holds a function, which is not JSON")),
        })
    }

    fn is_copied_double(&self, key: &str, number: f64) -> bool {
        let came_as_double = |field: &str| self.round.contains(&(field.into(), number.to_bits()));
        !self.round.is_empty() && self.copies.field(key).is_some_and(came_as_double)
    }

    fn exact(&self, rounded: f64) -> Option<&Value> {
        self.wide.get(&rounded.to_bits())
    }

    fn has_rounded_digits(&self, text: &str) -> bool {
        let is_rounded = |digits: &str| {
            let rounded = digits.parse().ok()?;
            let exact = self.exact(rounded).or_else(|| self.exact(-rounded))?.to_string();
            let spellings = [rounded.to_string(), format!("{rounded:.0}")];
            Some(!exact.ends_with(digits) && spellings.iter().any(|spelling| spelling == digits))
        };
        !self.wide.is_empty()
            && text
                .split(|next: char| !next.is_ascii_digit())
                .any(|run| is_rounded(run) == Some(true))
    }
}

fn too_wide(action: &str) -> Fault {
    difference::JSONATA_NUMBERS.announce();
    failure(&format!("JSONata rounds numbers past 2^53 and cannot {action}; send them as strings"))
}

fn failure(message: &str) -> Fault {
    fault!("com.dashjoin.jsonata.JException", "{message}")
}
