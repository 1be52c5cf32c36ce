//! Values as sequences, the way Camel iterates over anything.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use super::json::JsonNode;
use super::{List, Map, Object, Value, strings};
use crate::difference;

/// A `Map.Entry`.
#[derive(Debug)]
pub struct Entry {
    pub key: EcoString,
    pub value: Value,
}

impl From<Entry> for Value {
    fn from(entry: Entry) -> Value {
        Value::Object(Arc::new(entry))
    }
}

impl Object for Entry {
    fn class_name(&self) -> &'static str {
        "java.util.LinkedHashMap$Entry"
    }

    fn hides_content(&self) -> bool {
        self.value.hides_content()
    }

    fn contents(&self) -> Vec<Value> {
        vec![self.value.clone()]
    }

    fn to_json(&self) -> Value {
        Map::from_iter([(self.key.clone(), self.value.clone())]).into()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.key, self.value.to_java_string())
    }
}

impl Value {
    /// A list's items, a map's entries, the parts of a text between commas, or else the value alone.
    pub fn items(&self) -> Arc<List> {
        Arc::new(match self {
            Value::List(items) => return items.clone(),
            Value::Null => List::default(),
            Value::Str(text) => between_commas(text).into_iter().map(Value::from).collect(),
            Value::Map(map) => map
                .iter()
                .map(|(key, value)| Entry { key: key.clone(), value: value.clone() }.into())
                .collect(),
            _ if let Some(json) = JsonNode::inside(self) => JsonNode::children(json).into(),
            Value::Object(object) if let Some(items) = object.items() => return items,
            other => {
                difference::SPLIT_BYTES.announce_if(|| matches!(other, Value::Bytes(_)));
                vec![other.clone()].into()
            }
        })
    }
}

/// One comma at either end is dropped, and one inside parentheses does not separate.
pub fn between_commas(text: &str) -> Vec<&str> {
    if text == "," || strings::is_blank(text) {
        return Vec::new();
    }
    let text = text.strip_prefix(',').unwrap_or(text);
    let text = text.strip_suffix(',').unwrap_or(text);
    let last_close = text.rfind(')').unwrap_or_default();
    let mut parts = Vec::new();
    let mut start = 0;
    let mut inside = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' => inside = at < last_close,
            b')' => inside = false,
            b',' if !inside => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
