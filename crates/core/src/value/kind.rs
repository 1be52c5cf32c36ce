//! The kinds of value that Camel's converters tell apart.

use std::fmt;

use super::Value;
use super::json::{JsonNode, MissingNode};
use super::xml::{XmlNode, XmlNodes};

/// What a value is, as far as conversions go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Null,
    Boolean,
    Number,
    Text,
    Bytes,
    Stream,
    /// A file, or an entry of an archive.
    File,
    List,
    Map,
    Date,
    Exception,
    /// What jq and JSONata give.
    JsonNode,
    /// What XPath gives: a `NodeList`, a node or a document.
    Xml,
    /// An object of a component's own.
    Other,
}

impl ValueKind {
    /// Every kind but null, in the order in which a message lists them.
    pub(super) const NOT_NULL: [ValueKind; 13] = {
        use ValueKind::*;
        [
            Text, Bytes, Stream, File, JsonNode, Map, List, Xml, Number, Boolean, Date, Exception,
            Other,
        ]
    };

    /// The kind of a value.
    #[inline]
    pub fn of(value: &Value) -> ValueKind {
        use Value::*;
        match value {
            Null => ValueKind::Null,
            Bool(_) => ValueKind::Boolean,
            Short(_) | Int(_) | Long(_) | Float(_) | Double(_) | BigInt(_) | Decimal(_) => {
                ValueKind::Number
            }
            Str(_) => ValueKind::Text,
            Bytes(_) => ValueKind::Bytes,
            Stream(_) => ValueKind::Stream,
            File(_) => ValueKind::File,
            List(_) => ValueKind::List,
            Map(_) => ValueKind::Map,
            Time(_) => ValueKind::Date,
            Fault(_) => ValueKind::Exception,
            Object(_) => ValueKind::of_object(value),
        }
    }

    fn of_object(object: &Value) -> ValueKind {
        if object.as_object::<JsonNode>().is_some() || object.as_object::<MissingNode>().is_some() {
            ValueKind::JsonNode
        } else if object.as_object::<XmlNodes>().is_some()
            || object.as_object::<XmlNode>().is_some()
        {
            ValueKind::Xml
        } else if object.is_bytes() {
            ValueKind::File
        } else {
            ValueKind::Other
        }
    }
}

/// How a message names it.
impl fmt::Display for ValueKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            ValueKind::Null => "null",
            ValueKind::Boolean => "a boolean",
            ValueKind::Number => "a number",
            ValueKind::Text => "text",
            ValueKind::Bytes => "bytes",
            ValueKind::Stream => "a stream",
            ValueKind::File => "a file",
            ValueKind::List => "a list",
            ValueKind::Map => "a map",
            ValueKind::Date => "a date",
            ValueKind::Exception => "an exception",
            ValueKind::JsonNode => "a `JsonNode`",
            ValueKind::Xml => "XML nodes",
            ValueKind::Other => "an object",
        })
    }
}
