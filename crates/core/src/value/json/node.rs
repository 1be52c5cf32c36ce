//! Jackson's tree of JSON, as a route sees it.

use std::fmt;
use std::sync::Arc;

use arriero_syntax::limits::Limit;
use ecow::{EcoBytes, EcoString};

use super::Style;
use crate::value::{Fault, JavaType, Object, Value};

/// A `JsonNode`. Unlike a map, it prints as JSON.
#[derive(Debug)]
pub struct JsonNode(pub Value);

impl JsonNode {
    /// The JSON in a value, if it is a `JsonNode`.
    pub fn inside(value: &Value) -> Option<&Value> {
        value.as_object().map(|JsonNode(json)| json)
    }

    /// Jackson's `asText()`: the text of a scalar, and nothing for a list or a map.
    pub fn as_text(json: &Value) -> EcoString {
        match json {
            Value::List(_) | Value::Map(_) => EcoString::new(),
            scalar => scalar.to_java_string(),
        }
    }

    /// The nodes that Java iterates over: a list's items or a map's values.
    pub fn children(json: &Value) -> Vec<Value> {
        let node = |child: &Value| JsonNode(child.clone()).into();
        match json {
            Value::List(items) => items.iter().map(node).collect(),
            Value::Map(map) => map.iter().map(|(_, value)| node(value)).collect(),
            _ => Vec::new(),
        }
    }
}

/// The `JsonNode` of a map, or of the JSON that a value spells.
pub fn to_node(value: &Value, deepest: Limit) -> Result<Value, Fault> {
    let json = match value {
        Value::Map(_) => super::marshal(value, Style::default()).map(|json| json[..].into()),
        other => other.to_bytes(),
    };
    let node = json.and_then(|json| {
        if json.trim_ascii().is_empty() {
            return Ok(MissingNode.into());
        }
        Ok(JsonNode(super::parse_body(&json.into(), deepest)?).into())
    });
    node.map_err(|cause| value.failed_conversion(JavaType::JsonNode, cause))
}

impl From<JsonNode> for Value {
    fn from(node: JsonNode) -> Value {
        Value::Object(Arc::new(node))
    }
}

/// Camel's conversion to a `String`: indented JSON, or the bare text of a string.
impl fmt::Display for JsonNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Str(text) => formatter.write_str(text),
            other => formatter.write_str(&Style { pretty: true, ..Style::default() }.text(other)),
        }
    }
}

impl Object for JsonNode {
    fn class_name(&self) -> &'static str {
        match self.0 {
            Value::Null => "com.fasterxml.jackson.databind.node.NullNode",
            Value::Bool(_) => "com.fasterxml.jackson.databind.node.BooleanNode",
            Value::Short(_) | Value::Int(_) => "com.fasterxml.jackson.databind.node.IntNode",
            Value::Long(_) => "com.fasterxml.jackson.databind.node.LongNode",
            Value::Float(_) => "com.fasterxml.jackson.databind.node.FloatNode",
            Value::Decimal(_) => "com.fasterxml.jackson.databind.node.DecimalNode",
            Value::Double(_) => "com.fasterxml.jackson.databind.node.DoubleNode",
            Value::BigInt(_) => "com.fasterxml.jackson.databind.node.BigIntegerNode",
            Value::List(_) => "com.fasterxml.jackson.databind.node.ArrayNode",
            Value::Map(_) => "com.fasterxml.jackson.databind.node.ObjectNode",
            _ => "com.fasterxml.jackson.databind.node.TextNode",
        }
    }

    fn to_java_string(&self) -> EcoString {
        super::to_text(&self.0)
    }

    fn to_bytes(&self) -> EcoBytes {
        match &self.0 {
            Value::Str(text) => text.clone().into(),
            other => super::write(other, Style { escape_surrogates: true, ..Style::default() })[..]
                .into(),
        }
    }

    fn contents(&self) -> Vec<Value> {
        vec![self.0.clone()]
    }

    fn to_json(&self) -> Value {
        self.0.clone()
    }
}

/// The `JsonNode` that stands for no JSON at all, as `path` gives for a key that is not there.
#[derive(Debug)]
pub struct MissingNode;

impl From<MissingNode> for Value {
    fn from(node: MissingNode) -> Value {
        Value::Object(Arc::new(node))
    }
}

impl fmt::Display for MissingNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("null")
    }
}

impl Object for MissingNode {
    fn class_name(&self) -> &'static str {
        "com.fasterxml.jackson.databind.node.MissingNode"
    }

    fn to_java_string(&self) -> EcoString {
        EcoString::new()
    }

    fn to_json(&self) -> Value {
        Value::Null
    }
}
