//! What a value with a tag such as `!!str` means.

use arriero_core::fault;
use arriero_core::value::{Fault, ListClass, Map, Value};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{refusal, scalar};

const OF_SCALARS: [&str; 7] =
    ["!!str", "!!null", "!!bool", "!!int", "!!float", "!!binary", "!!timestamp"];
const OF_COLLECTIONS: [&str; 5] = ["!!seq", "!!map", "!!set", "!!omap", "!!pairs"];

/// The value of a scalar, whether or not it is in quotes.
pub(super) fn scalar(tag: &str, text: &str) -> Result<Value, Fault> {
    let no_number = || fault!("java.lang.NumberFormatException", "A `{tag}` is no such number");
    Ok(match (tag, scalar::typed(text)) {
        ("!!str", _) => text.into(),
        ("!!null", _) => Value::Null,
        ("!!bool", _) => {
            let word = scalar::typed(&text.to_lowercase());
            word.filter(|word| matches!(word, Value::Bool(_))).into()
        }
        ("!!int", Some(whole @ (Value::Int(_) | Value::Long(_) | Value::BigInt(_)))) => whole,
        ("!!int", _) => return Err(no_number()),
        ("!!float", Some(double @ Value::Double(_))) => double,
        ("!!float", _) => text.replace('_', "").parse::<f64>().map_err(|_| no_number())?.into(),
        ("!!binary", _) => {
            let bytes = STANDARD.decode(text.replace(char::is_whitespace, ""));
            let illegal =
                |_| fault!("java.lang.IllegalArgumentException", "A `{tag}` is no Base64");
            bytes.map_err(illegal)?.as_slice().into()
        }
        ("!!timestamp", Some(time @ Value::Time(_))) => time,
        ("!!timestamp", _) => return Err(refusal("A `!!timestamp` is no date")),
        _ => return Err(misfit(tag)),
    })
}

/// What a tag makes of a list or a map.
pub(super) fn collection(tag: &str, value: Value) -> Result<Value, Fault> {
    Ok(match (tag, &value) {
        ("!!seq", Value::List(_)) | ("!!map", Value::Map(_)) => value,
        ("!!set", Value::Map(map)) => {
            ListClass::Set.of(map.iter().map(|(key, _)| key.clone().into()))
        }
        ("!!omap", Value::List(items)) => Map::from_iter(pairs(items)?).into(),
        ("!!pairs", Value::List(items)) => {
            let pair = |(key, value): (&str, Value)| ListClass::ObjectArray.of([key.into(), value]);
            ListClass::ArrayList.of(pairs(items)?.into_iter().map(pair))
        }
        _ => return Err(misfit(tag)),
    })
}

/// The one entry of each map in a list.
fn pairs(items: &[Value]) -> Result<Vec<(&str, Value)>, Fault> {
    let pairs = items.iter().map(|item| match item {
        Value::Map(map) if map.len() == 1 => {
            map.iter().next().map(|(key, value)| (key.as_str(), value.clone()))
        }
        _ => None,
    });
    pairs.collect::<Option<_>>().ok_or_else(|| cannot_build("Each pair is a map with one key"))
}

fn misfit(tag: &str) -> Fault {
    if OF_SCALARS.contains(&tag) || OF_COLLECTIONS.contains(&tag) {
        fault!("java.lang.ClassCastException", "The tag `{tag}` does not fit its value")
    } else {
        cannot_build("A value has a tag that is not one of YAML's own")
    }
}

fn cannot_build(why: &str) -> Fault {
    fault!("org.yaml.snakeyaml.constructor.ConstructorException", "{why}")
}
