//! Camel's type converters. [`converter`] is the table of them all.

use std::sync::Arc;

use arriero_syntax::limits::Limits;
use bigdecimal::num_bigint::BigInt;
use ecow::{EcoBytes, EcoString, eco_format};

use super::json::JsonNode;
use super::{Charset, Fault, JavaType, ListClass, Stream, Value, ValueKind, strings, xml};
use crate::fault;

/// Converts a value to a type. It gives null for a value that it has no answer for.
type Converter = fn(&Value, JavaType) -> Result<Value, Fault>;

/// Camel's converter from a kind of value to a type that the value does not have yet.
fn converter(from: ValueKind, to: JavaType) -> Option<Converter> {
    use JavaType as To;
    use ValueKind::*;
    Some(match (from, to.boxed()) {
        (_, To::String) => |value, _| Ok(value.to_text_in(Charset::UTF_8)?.into()),
        (Text | Stream | File | JsonNode | Xml, To::Bytes) => {
            |value, _| Ok(value.to_bytes()?.into())
        }
        (List, To::Bytes) => list_to_bytes,
        (Text | Bytes | File | JsonNode | Xml, To::InputStream) => to_stream,
        (Boolean | Number | Text | Bytes | JsonNode | Xml, To::Boolean) => {
            |value, _| Ok(value.to_boolean().into())
        }
        (Number | Text | Bytes, To::Short) => to_short,
        (Number | Text | Bytes | JsonNode | Xml, To::Integer) => {
            |value, _| Ok(value.to_int()?.into())
        }
        (Number | Text | Bytes | JsonNode | Xml | Date, To::Long) => {
            |value, _| Ok(value.to_long()?.into())
        }
        (Number | Text | Bytes | JsonNode, To::Float) => {
            |value, _| Ok(value.to_double()?.map(|number| number as f32).into())
        }
        (Number | Text | Bytes | JsonNode, To::Double) => |value, _| Ok(value.to_double()?.into()),
        (Number | Text, To::BigInteger) => to_big_integer,
        (Number | Text | Bytes | JsonNode, To::Number) => to_number,
        (Number, To::Date) => to_date,
        (List | Bytes | JsonNode | Xml, To::List) => to_list,
        (JsonNode, To::Map) => node_to_map,
        (Map, To::Properties) => |value, _| Ok(value.clone()),
        (Stream | File, To::Properties) => to_properties,
        (Text | Bytes | Stream | File | Map, To::JsonNode) => {
            |value, _| super::json::to_node(value, Limits::DEFAULT.json_depth)
        }
        (Text | Bytes | Stream | File | Xml, To::Document | To::Node) => {
            |value, target| xml::to_node(value, target, None, Limits::DEFAULT.xml_depth)
        }
        (Xml, To::NodeList) => |value, _| Ok(value.clone()),
        _ => return None,
    })
}

impl ValueKind {
    /// Whether Camel converts some values of this kind to `target`. Text, for one, converts to a
    /// number only if it spells one.
    pub fn converts_to(self, target: JavaType) -> bool {
        self == ValueKind::Null
            || target.kind().is_none_or(|kind| kind == self && kind != ValueKind::Number)
            || converter(self, target).is_some()
    }

    /// Whether Camel's converter to `target` may answer null, which then is no failure.
    pub fn may_convert_to_null(self, target: JavaType) -> bool {
        target == JavaType::BigInteger || (self, target) == (ValueKind::Xml, JavaType::Document)
    }

    /// Whether it can be written to a file, sent in a call, or read by `unmarshal`.
    #[inline]
    pub fn is_payload(self) -> bool {
        self == ValueKind::Stream || converter(self, JavaType::InputStream).is_some()
    }
}

impl Value {
    /// The value as a `String`; `None` for null. Bytes print as they do in a log, so message data
    /// that may be bytes goes through `Exchange::text`.
    pub fn to_text(&self) -> Option<EcoString> {
        Some(match self {
            Value::Null => return None,
            Value::Str(text) => text.clone(),
            Value::Int(number) => itoa::Buffer::new().format(*number).into(),
            _ if let Some(Ok(text)) = self.as_bytes().cloned().map(EcoString::try_from) => text,
            other => eco_format!("{other}"),
        })
    }

    /// The value as bytes to send or store; null has none. Maps and lists must be marshalled first.
    pub fn to_bytes(&self) -> Result<EcoBytes, Fault> {
        self.note_read();
        match self {
            _ if let Some(bytes) = self.as_bytes() => Ok(bytes.clone()),
            _ if self.is_stored() => self.loaded()?.to_bytes(),
            Value::Object(object) => Ok(object.to_bytes()),
            Value::Map(_) | Value::List(_) => Err(self.no_converter(JavaType::Bytes)),
            other => Ok(other.to_text().unwrap_or_default().into()),
        }
    }

    /// The bytes of a value that [can be sent or parsed](ValueKind::is_payload).
    pub fn to_payload(&self) -> Result<EcoBytes, Fault> {
        if ValueKind::of(self).is_payload() {
            self.to_bytes()
        } else {
            Err(self.no_converter(JavaType::InputStream))
        }
    }

    /// The value as a `Boolean`. Of text, only "true" and "false" convert.
    pub fn to_boolean(&self) -> Option<bool> {
        let text = match self {
            Value::Bool(truth) => return Some(*truth),
            Value::Int(number) => return Some(*number > 0),
            Value::Str(text) => text.as_bytes(),
            Value::Bytes(bytes) => bytes,
            _ if let Some(json) = JsonNode::inside(self) => {
                return Value::from(JsonNode::as_text(json)).to_boolean();
            }
            _ => return (ValueKind::of(self) == ValueKind::Xml).then(|| self.is_truthy()),
        };
        let is_true = text.eq_ignore_ascii_case(b"true");
        (is_true || text.eq_ignore_ascii_case(b"false")).then_some(is_true)
    }

    /// The value as a condition: null, blank text, "false", an empty list and no nodes are false.
    pub fn is_truthy(&self) -> bool {
        match self {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Str(text) => {
                let text = strings::trim(text);
                !text.is_empty() && !text.eq_ignore_ascii_case("false")
            }
            Value::List(items) => !items.is_empty(),
            _ if self.as_object().is_some_and(xml::XmlNode::is_text) => true,
            _ => ValueKind::of(self) != ValueKind::Xml || !self.items().is_empty(),
        }
    }

    /// The value as `target`. Null stays null, and a kind with no converter becomes null.
    pub fn convert(self, target: JavaType) -> Result<Value, Fault> {
        use JavaType as To;
        let is_primitive = target != target.boxed();
        match (target, &self) {
            (To::Object, _) => Ok(self),
            (To::PrimitiveBoolean, Value::Null) => Ok(false.into()),
            (To::PrimitiveBoolean, _) => self.to_boolean().map(Value::Bool).ok_or_else(|| {
                let cause =
                    fault!("java.lang.IllegalArgumentException", "The value is not a boolean");
                self.failed_conversion(target, cause)
            }),
            (_, Value::Null) if is_primitive => Value::Int(0).convert(target.boxed()),
            // Camel hands these on as they are.
            (_, Value::Int(_) | Value::Long(_)) if is_primitive => Ok(self),
            _ if JavaType::of(&self) == Some(target) => Ok(self),
            _ => converter(ValueKind::of(&self), target)
                .map_or(Ok(Value::Null), |convert| convert(&self, target)),
        }
    }

    /// The failure of a conversion that had to succeed.
    pub fn no_converter(&self, target: JavaType) -> Fault {
        let is_unread = matches!(ValueKind::of(self), ValueKind::Stream | ValueKind::File);
        let hint = if is_unread && ValueKind::Text.converts_to(target) {
            "; convert it to String first"
        } else {
            ""
        };
        fault!(
            "org.apache.camel.NoTypeConversionAvailableException",
            "No type converter available to convert from type: {} to the required type: {target}{hint}",
            self.class_name()
        )
    }

    /// The failure of a converter.
    pub(super) fn failed_conversion(&self, target: JavaType, cause: Fault) -> Fault {
        fault!(
            "org.apache.camel.TypeConversionException",
            "Error during type conversion from type: {} to the required type: {target}",
            self.class_name()
        )
        .caused_by(cause)
    }
}

fn list_to_bytes(list: &Value, target: JavaType) -> Result<Value, Fault> {
    if list.items().is_empty() {
        return Ok(EcoBytes::new().into());
    }
    let cause = fault!("java.lang.IllegalArgumentException", "argument type mismatch");
    Err(list.failed_conversion(target, cause))
}

fn to_stream(value: &Value, _: JavaType) -> Result<Value, Fault> {
    Ok(Stream::new(value.to_bytes()?).into())
}

fn to_short(value: &Value, target: JavaType) -> Result<Value, Fault> {
    if value.is_number() {
        return Ok(value.to_int()?.map(|number| number as i16).into());
    }
    value.parsed(target).map(Value::Short)
}

fn to_big_integer(value: &Value, target: JavaType) -> Result<Value, Fault> {
    match value {
        Value::Str(text) if text.contains('_') => Err(value.not_a_number(target)),
        Value::Str(_) => Ok(value.parsed::<BigInt>(target)?.into()),
        _ => Ok(value.to_long()?.map(BigInt::from).into()),
    }
}

fn to_number(value: &Value, _: JavaType) -> Result<Value, Fault> {
    let value = JsonNode::inside(value).unwrap_or(value);
    Ok(if value.is_number() {
        value.clone()
    } else if value.to_text().unwrap_or_default().contains('.') {
        value.to_double()?.into()
    } else {
        value.to_long()?.map(Value::integer).into()
    })
}

fn to_date(value: &Value, _: JavaType) -> Result<Value, Fault> {
    Ok(if let Value::Long(millis) = value { Value::Time(*millis) } else { Value::Null })
}

fn to_list(value: &Value, _: JavaType) -> Result<Value, Fault> {
    let class = match (value, ValueKind::of(value)) {
        (Value::Bytes(bytes), _) => {
            let numbers = bytes.iter().map(|byte| Value::Int(byte.cast_signed().into()));
            return Ok(ListClass::ArrayList.of(numbers));
        }
        (_, ValueKind::JsonNode) => ListClass::LinkedList,
        _ => ListClass::ArrayList,
    };
    Ok(class.of(Vec::from(Arc::unwrap_or_clone(value.items()))))
}

fn to_properties(value: &Value, _: JavaType) -> Result<Value, Fault> {
    // Java reads them as Latin-1.
    let text: String = value.to_bytes()?.iter().copied().map(char::from).collect();
    let pairs = crate::options::read_pairs(&text).into_iter();
    let entries = pairs.map(|(key, value)| (key.value().clone(), value.value().clone().into()));
    let mut map: super::Map = entries.collect();
    map.class = super::MapClass::Properties;
    Ok(map.into())
}

fn node_to_map(node: &Value, target: JavaType) -> Result<Value, Fault> {
    match JsonNode::inside(node) {
        Some(map @ Value::Map(_)) => Ok(map.clone()),
        None | Some(Value::Null) => Ok(Value::Null),
        Some(_) => {
            let cause = fault!("java.lang.IllegalArgumentException", "The JSON is not an object");
            Err(node.failed_conversion(target, cause))
        }
    }
}
