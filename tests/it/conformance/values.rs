//! arriero's values in the encoding of `Judge.java`.

use arriero_core::value::json::{JsonNode, Style, marshal};
use arriero_core::value::{Class, Fault, Map, Value};
use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;
use serde_json::{Value as Json, json};

use super::case::{Content, plain};

pub fn decode(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().into(), Value::integer)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(decode).collect::<Vec<_>>().into(),
        Json::Object(entries) => {
            let (kind, content) = entries.iter().next().expect("a kind, such as Map or Long");
            let text = plain(content);
            match kind.as_str() {
                "Long" => Value::Long(text.parse().unwrap()),
                "Short" => Value::Short(text.parse().unwrap()),
                "Float" => Value::Float(text.parse().unwrap()),
                "Double" => Value::Double(text.parse().unwrap()),
                "BigDecimal" => text.parse::<BigDecimal>().unwrap().into(),
                "BigInteger" => text.parse::<BigInt>().unwrap().into(),
                "Bytes" => text.as_bytes().into(),
                "Latin1" => Content::Latin1(text).bytes().as_slice().into(),
                "Date" => Value::Time(text.parse().unwrap()),
                "Map" => content
                    .as_object()
                    .unwrap()
                    .iter()
                    .map(|(key, value)| (key.as_str(), decode(value)))
                    .collect::<Map>()
                    .into(),
                "Exception" => decode_fault(content).into(),
                _ => panic!("arriero has no value like {json}"),
            }
        }
    }
}

pub fn decode_fault(json: &Json) -> Fault {
    let class =
        Class::named(&plain(&json["class"])).unwrap_or_else(|| panic!("no such class: {json}"));
    let fault = Fault::new(class, json["message"].as_str().map(Into::into));
    if json["cause"].is_null() { fault } else { fault.caused_by(decode_fault(&json["cause"])) }
}

pub fn encode(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Str(text) => json!(text.as_str()),
        Value::Short(_)
        | Value::Long(_)
        | Value::Float(_)
        | Value::Double(_)
        | Value::BigInt(_)
        | Value::Decimal(_) => {
            json!({value.class_name().rsplit('.').next().unwrap(): value.to_string()})
        }
        Value::Bytes(_) | Value::Stream(_) | Value::File(_) => {
            match Content::of(value.as_bytes().unwrap()) {
                Content::Text(text) => json!({"Bytes": text}),
                latin1 => json!(latin1),
            }
        }
        Value::List(items) => items.iter().map(encode).collect(),
        Value::Map(map) => json!({"Map": encode_all(map.iter())}),
        Value::Time(millis) => json!({"Date": millis.to_string()}),
        Value::Fault(fault) => json!({"Exception": encode_fault(fault)}),
        Value::Object(object)
            if let Some(kind) = object.class_name().strip_prefix("java.sql.")
                && let Some(millis) = object.as_date() =>
        {
            json!({kind: millis.to_string()})
        }
        _ if let Some(node) = JsonNode::inside(value) => {
            let compact = marshal(node, Style { pretty: false, escape_surrogates: false }).unwrap();
            json!({value.class_name(): String::from_utf8_lossy(&compact)})
        }
        Value::Object(object) => json!({object.class_name(): object.to_string()}),
    }
}

pub fn encode_all<'a>(entries: impl Iterator<Item = (impl ToString, &'a Value)>) -> Json {
    entries.map(|(name, value)| (name.to_string(), encode(value))).collect()
}

pub fn encode_fault(fault: &Fault) -> Json {
    let message = fault.message().map(|message| message.as_str());
    json!({"class": fault.class().name(), "message": message, "cause": fault.cause().map(encode_fault)})
}
