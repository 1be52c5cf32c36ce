//! The functions that may end a path.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Fault, Value};

use super::operator::as_double;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Length,
    /// How many matches a path has. It has no name; `length` after a scan can mean it.
    Count,
    Keys,
    Sum,
    Average,
    Min,
    Max,
    Deviation,
    Concat,
    Append,
    First,
    Last,
    Index,
}

use Function::*;

impl Function {
    pub(super) const ALL: [(&str, Function); 13] = [
        ("length", Length),
        ("size", Length),
        ("keys", Keys),
        ("sum", Sum),
        ("avg", Average),
        ("min", Min),
        ("max", Max),
        ("stddev", Deviation),
        ("concat", Concat),
        ("append", Append),
        ("first", First),
        ("last", Last),
        ("index", Index),
    ];

    pub(super) fn named(name: &str) -> Option<Function> {
        Self::ALL.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// Applies the function to the value before the dot.
    pub(super) fn call(self, target: &Value, arguments: &[Value]) -> Result<Value, Fault> {
        let items = if let Value::List(items) = target { &items[..] } else { &[] };
        difference::JSONPATH_FAULTS.announce_if(|| self == Last && items.len() == 1);
        let given = arguments.iter().flat_map(|argument| match argument {
            Value::List(items) => &items[..],
            single => std::slice::from_ref(single),
        });
        Ok(match (self, target) {
            (Count, _) => Value::integer(given.count() as i64),
            (Length, _) if !arguments.is_empty() => Value::integer(given.map(size).sum()),
            (Length, Value::List(_) | Value::Map(_)) => Value::integer(size(target)),
            (Keys, Value::Map(map)) => {
                map.iter().map(|(key, _)| key.clone().into()).collect::<Vec<_>>().into()
            }
            (Length | Keys, _) => Value::Null,
            (Append, Value::List(_)) => [items, arguments].concat().into(),
            (Append, _) => target.clone(),
            (Concat, _) => {
                let texts = items.iter().filter(|item| item.as_str().is_some()).chain(given);
                texts.filter_map(Value::to_text).collect::<ecow::EcoString>().into()
            }
            (First | Last | Index, _) => {
                let index = match self {
                    First => Some(0),
                    Last => Some(-1),
                    _ => given.filter_map(as_double).next().map(|index| index as i32),
                };
                index.and_then(|index| item_at(items, index)).cloned().ok_or_else(|| {
                    fault!("com.jayway.jsonpath.JsonPathException", "There is no such item")
                })?
            }
            _ => self.aggregate(items.iter().chain(given).filter_map(as_double))?.into(),
        })
    }

    fn aggregate(self, numbers: impl Iterator<Item = f64>) -> Result<f64, Fault> {
        let mut count = 0.0;
        let mut sum = 0.0;
        let mut squares = 0.0;
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        for number in numbers {
            count += 1.0;
            sum += number;
            squares += number * number;
            min = min.min(number);
            max = max.max(number);
        }
        match self {
            _ if count == 0.0 => Err(fault!(
                "com.jayway.jsonpath.JsonPathException",
                "Aggregation function attempted to calculate value using empty array"
            )),
            Min => Ok(min),
            Max => {
                difference::JSONPATH_FAULTS.announce_if(|| max <= 0.0);
                Ok(max)
            }
            Average => Ok(sum / count),
            Deviation => Ok((squares / count - sum * sum / count / count).max(0.0).sqrt()),
            _ => Ok(sum),
        }
    }
}

/// The item at `index`, which counts from the end if it is negative.
pub(super) fn item_at(items: &[Value], index: i32) -> Option<&Value> {
    let start = if index < 0 { items.len() } else { 0 };
    items.get(start.checked_add_signed(index as isize)?)
}

fn size(value: &Value) -> i64 {
    match value {
        Value::List(items) => items.len() as i64,
        Value::Map(map) => map.len() as i64,
        _ => 0,
    }
}
