//! Camel's type converters.

use bigdecimal::ToPrimitive;
use ecow::{EcoBytes, EcoString, eco_format};

use super::{Fault, Value};
use crate::fault;

/// A Java type that a route can convert to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JavaType {
    Object,
    String,
    Bytes,
    Boolean,
    Integer,
    Long,
}

impl JavaType {
    /// The type with this name, as written in `resultType` or `convertBodyTo`.
    pub fn named(name: &str) -> Option<JavaType> {
        Some(match name.strip_prefix("java.lang.").unwrap_or(name) {
            "Object" => JavaType::Object,
            "String" => JavaType::String,
            "byte[]" | "[B" => JavaType::Bytes,
            "Boolean" | "boolean" => JavaType::Boolean,
            "Integer" | "int" => JavaType::Integer,
            "Long" | "long" => JavaType::Long,
            _ => return None,
        })
    }
}

impl Value {
    /// The value as a `String`; `None` for null.
    pub fn to_text(&self) -> Option<EcoString> {
        Some(match self {
            Value::Null => return None,
            Value::Str(text) => text.clone(),
            Value::Int(number) => itoa::Buffer::new().format(*number).into(),
            Value::Bytes(bytes) if let Ok(text) = EcoString::try_from(bytes.clone()) => text,
            other => eco_format!("{other}"),
        })
    }

    /// The value as bytes to send or store; null has none. Maps and lists must be marshalled first.
    pub fn to_bytes(&self) -> Result<EcoBytes, Fault> {
        match self {
            Value::Bytes(bytes) => Ok(bytes.clone()),
            Value::Object(object) => Ok(object.to_bytes()),
            Value::Map(_) | Value::List(_) => Err(self.no_converter(JavaType::Bytes)),
            other => Ok(other.to_text().unwrap_or_default().into()),
        }
    }

    /// The value as a `Long`; `None` for null and for kinds that are not numbers.
    pub fn to_long(&self) -> Result<Option<i64>, Fault> {
        Ok(match self {
            Value::Int(number) => Some(i64::from(*number)),
            Value::Long(number) | Value::Time(number) => Some(*number),
            Value::Double(number) => Some(*number as i64),
            Value::BigInt(number) => number.to_i64(),
            Value::Decimal(number) => number.to_i64(),
            Value::Str(_) | Value::Bytes(_) => {
                let text = self.to_text().unwrap_or_default();
                Some(text.parse().map_err(|_| self.not_a_number(JavaType::Long))?)
            }
            _ => None,
        })
    }

    /// The value as a condition: null, blank text, "false" and an empty list are false.
    pub fn is_truthy(&self) -> bool {
        match self {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Str(text) => !text.trim().is_empty() && !text.eq_ignore_ascii_case("false"),
            Value::List(items) => !items.is_empty(),
            _ => true,
        }
    }

    /// The value as `target`. Null stays null, and a kind with no converter becomes null.
    pub fn convert(self, target: JavaType) -> Result<Value, Fault> {
        Ok(match target {
            _ if self.is_null() => self,
            JavaType::Object => self,
            JavaType::String => self.to_text().into(),
            JavaType::Bytes => self.to_bytes().ok().into(),
            JavaType::Boolean => {
                self.to_text().map(|text| text.eq_ignore_ascii_case("true")).into()
            }
            JavaType::Integer => self.to_long()?.map(|number| number as i32).into(),
            JavaType::Long => self.to_long()?.into(),
        })
    }

    /// The failure of a conversion that had to succeed.
    pub fn no_converter(&self, target: JavaType) -> Fault {
        fault!(
            "org.apache.camel.NoTypeConversionAvailableException",
            "No type converter available to convert from type: {} to the required type: {target:?}",
            self.class_name()
        )
    }

    fn not_a_number(&self, target: JavaType) -> Fault {
        fault!(
            "org.apache.camel.TypeConversionException",
            "Error during type conversion from type: {} to the required type: {target:?}",
            self.class_name()
        )
        .caused_by(fault!("java.lang.NumberFormatException", "The text is not a whole number"))
    }
}
