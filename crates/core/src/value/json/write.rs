//! Writes JSON.

use std::collections::TryReserveError;

use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::EcoString;
use jiter::JsonWriter;

use super::Style;
use crate::value::format::is_plain;
use crate::value::xml::XmlNodes;
use crate::value::{Fault, Value};
use crate::{difference, fault};

/// The value as JSON in UTF-8.
pub fn write(value: &Value, style: Style) -> Vec<u8> {
    write_noting(value, style, &mut None)
}

/// What Jackson writes. It fails for a value that holds a stream, a file or a `NodeList`.
pub fn marshal(value: &Value, style: Style) -> Result<Vec<u8>, Fault> {
    let mut unwritable = None;
    let json = write_noting(value, style, &mut unwritable);
    let Some(class) = unwritable else { return Ok(json) };
    Err(fault!(
        "com.fasterxml.jackson.databind.exc.InvalidDefinitionException",
        "No serializer found for class {class}; unmarshal it or convert it to String first, or \
         send it as it is"
    ))
}

/// The class of a value that Jackson cannot write.
type Unwritable = Option<&'static str>;

fn write_noting(value: &Value, style: Style, unwritable: &mut Unwritable) -> Vec<u8> {
    let mut json = Vec::with_capacity(2_048);
    let mut writer = JsonWriter::new(&mut json);
    compact(value, &mut writer, unwritable).expect("there is memory for the text");
    writer.finish();
    style.apply(json)
}

/// The value as compact JSON.
pub fn to_text(value: &Value) -> EcoString {
    Style::default().text(value)
}

impl Style {
    /// The value as JSON text in this style.
    pub fn text(self, value: &Value) -> EcoString {
        simdutf8::basic::from_utf8(&write(value, self)).expect("JSON is written in UTF-8").into()
    }
}

#[inline(always)]
fn compact(
    value: &Value,
    out: &mut JsonWriter,
    unwritable: &mut Unwritable,
) -> Result<(), TryReserveError> {
    match value {
        Value::Null => out.write_null(),
        Value::Bool(value) => out.write_bool(*value),
        Value::Int(number) => out.write_i64((*number).into()),
        Value::Long(number) | Value::Time(number) => out.write_i64(*number),
        Value::Double(number) if is_plain(*number) => out.write_f64(*number),
        Value::Str(text) => out.write_str(text),
        // Unoptimised, each level of nesting takes 50 KB of stack.
        other if cfg!(debug_assertions) => {
            stacker::maybe_grow(256 << 10, 4 << 20, || composite(other, out, unwritable))
        }
        other => composite(other, out, unwritable),
    }
}

fn composite(
    value: &Value,
    out: &mut JsonWriter,
    unwritable: &mut Unwritable,
) -> Result<(), TryReserveError> {
    match value {
        Value::List(items) => {
            out.start_array()?;
            items.iter().try_for_each(|item| compact(item, out, unwritable))?;
            out.end_array_of(items.is_empty())
        }
        Value::Map(map) => {
            out.start_object()?;
            for (key, value) in map.iter() {
                out.write_key(key)?;
                compact(value, out, unwritable)?;
            }
            out.end_object_of(map.is_empty())
        }
        _ if matches!(value, Value::Stream(_) | Value::File(_))
            || value.as_object::<XmlNodes>().is_some() =>
        {
            *unwritable = Some(value.class_name());
            out.write_str(&value.to_string())
        }
        Value::Object(object) => compact(&object.to_json(), out, unwritable),
        Value::Bytes(bytes) => out.write_str(&BASE64_STANDARD.encode(bytes)),
        Value::Double(number) if number.is_finite() => out.write_raw(&value.to_string()),
        Value::Float(number) if number.is_finite() => out.write_raw(&value.to_string()),
        Value::Short(_) | Value::BigInt(_) | Value::Decimal(_) => out.write_raw(&value.to_string()),
        Value::Fault(_) => {
            difference::EXCEPTION_TEXT.announce();
            out.write_str(&value.to_string())
        }
        other => out.write_str(&other.to_string()),
    }
}
