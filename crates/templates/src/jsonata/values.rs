//! Carries values into the evaluator and back.

use std::collections::HashSet;

use arriero_core::value::{Fault, Map, Value};
use arriero_core::{difference, fault};
use arriero_syntax::limits::Limit;
use ecow::EcoString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use jsonata_core::value::JValue;

use super::copies::Copies;
use super::marks;
use super::wide::WideNumbers;

/// Converts one input, and the results that come of it.
pub(super) struct Converter<'a> {
    pub wide: WideNumbers,
    /// The whole numbers that came in as doubles, each with the name of its field.
    round: HashSet<(EcoString, u64), RandomState>,
    /// Those numbers alone.
    round_bits: HashSet<u64, RandomState>,
    /// Whether such numbers go in [marked](marks).
    pub is_marking: bool,
    /// Whether a number of the result may be one of them, though no plain path says so.
    pub is_in_doubt: bool,
    copies: &'a Copies,
    deepest: Limit,
}

impl<'a> Converter<'a> {
    pub(super) fn new(copies: &'a Copies, deepest: Limit) -> Self {
        Converter {
            wide: WideNumbers::default(),
            round: HashSet::default(),
            round_bits: HashSet::default(),
            is_marking: false,
            is_in_doubt: false,
            copies,
            deepest,
        }
    }

    /// Converts the value under `key`, which the items of a list share.
    pub(super) fn import(&mut self, key: &str, value: &Value) -> Result<JValue, Fault> {
        Ok(match value {
            Value::Null => JValue::Null,
            Value::Bool(flag) => JValue::Bool(*flag),
            Value::Int(number) => JValue::Number(f64::from(*number)),
            Value::Long(number) | Value::Time(number) => {
                JValue::Number(self.wide.stand_in(*number as f64, value))
            }
            Value::Double(number) if number.fract() != 0.0 => JValue::Number(*number),
            Value::Double(number) if self.is_marking => JValue::Number(marks::marked(*number)),
            Value::Double(number) => {
                self.round.insert((key.into(), number.to_bits()));
                self.round_bits.insert(number.to_bits());
                JValue::Number(*number)
            }
            Value::Short(_) | Value::Float(_) | Value::BigInt(_) | Value::Decimal(_) => {
                let rounded = value.to_string().parse().unwrap_or(f64::NAN);
                JValue::Number(self.wide.stand_in(rounded, value))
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

    /// Converts a result. `marked` is the same place in the result of a run with marks, if any.
    pub(super) fn export(
        &mut self,
        key: &str,
        value: &JValue,
        marked: Option<&JValue>,
        depth: usize,
    ) -> Result<Value, Fault> {
        Ok(match value {
            JValue::Null | JValue::Undefined => Value::Null,
            JValue::Bool(flag) => Value::Bool(*flag),
            JValue::Number(number) if let Some(exact) = self.wide.exact(*number) => exact.clone(),
            JValue::Number(number) if self.is_copied_double(key, *number) => Value::Double(*number),
            JValue::Number(number)
                if matches!(marked, Some(JValue::Number(it)) if *it == marks::marked(*number))
                    && self.round_bits.contains(&number.to_bits()) =>
            {
                Value::Double(*number)
            }
            JValue::Number(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                self.is_in_doubt |= self.round_bits.contains(&number.to_bits());
                Value::integer(*number as i64)
            }
            JValue::Number(number) if number.is_finite() => Value::Double(*number),
            JValue::Number(number) => {
                return Err(failure(&format!("Number out of range: {number}")));
            }
            JValue::String(text) => (*self.wide.restore(text)).into(),
            JValue::Array(_) | JValue::Object(_) if depth == self.deepest.most => {
                return Err(failure(&format!("The result nests deeper than {}", self.deepest)));
            }
            JValue::Array(items) => {
                let marked = |at| marked?.as_array()?.get(at);
                let items = items.iter().enumerate();
                let items = items.map(|(at, item)| self.export(key, item, marked(at), depth + 1));
                items.collect::<Result<Vec<_>, _>>()?.into()
            }
            JValue::Object(entries) => {
                let mut map = Map::with_capacity(entries.len());
                for (key, value) in entries.iter().filter(|(_, value)| !value.is_undefined()) {
                    let marked = marked.and_then(|it| it.as_object()?.get(key));
                    let value = self.export(key, value, marked, depth + 1)?;
                    map.insert(&*self.wide.restore(key), value);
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
}

fn failure(message: &str) -> Fault {
    fault!("com.dashjoin.jsonata.JException", "{message}")
}
