//! Values as Java prints them: `1.0`, `1.0E7`, `[1, 2]`, `{a=1}`.

use std::fmt::{self, Display, Formatter};

use bigdecimal::BigDecimal;
use ecow::EcoString;

use super::numbers::printed_alike;
use super::{ListClass, Value, ValueKind};
use crate::difference;

/// Camel's conversion to a `String`. Bytes print as the UTF-8 text they hold, and any that are not
/// UTF-8 as `\xE9`.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => out.write_str("null"),
            Value::Bool(value) => value.fmt(out),
            Value::Short(number) => number.fmt(out),
            Value::Int(number) => number.fmt(out),
            Value::Float(number) => double(printed_alike(*number), out),
            Value::Long(number) => number.fmt(out),
            Value::Double(number) => double(*number, out),
            Value::BigInt(number) => number.fmt(out),
            Value::Decimal(number) => decimal(number, out),
            Value::Str(text) => out.write_str(text),
            Value::Bytes(bytes) => as_text(bytes, out),
            Value::Stream(stream) => as_text(stream.bytes(), out),
            Value::File(file) => as_text(&file.bytes, out),
            Value::List(items) => joined(out, "[", items.iter(), "]", item),
            Value::Map(map) => joined(out, "{", map.iter(), "}", |out, (key, value)| {
                write!(out, "{key}=")?;
                item(out, value)
            }),
            Value::Time(millis) => date(*millis, out),
            Value::Fault(fault) => write!(out, "{fault}"),
            Value::Object(object) => Display::fmt(object, out),
        }
    }
}

impl Value {
    /// Java's `toString()`, where that shows the content. A `JsonNode` prints as compact JSON.
    pub fn to_java_string(&self) -> EcoString {
        match self {
            Value::Object(object) => object.to_java_string(),
            other => other.to_text().unwrap_or_else(|| "null".into()),
        }
    }

    /// Whether Java's `toString()` shows an address or a label in place of some of the content.
    pub fn hides_content(&self) -> bool {
        match self {
            Value::Bytes(_) | Value::Stream(_) | Value::File(_) => true,
            Value::List(list) => {
                !list.class.is_collection()
                    || list.class == ListClass::Grouped
                    || list.iter().any(Value::hides_content)
            }
            Value::Map(map) => map.iter().any(|(_, value)| value.hides_content()),
            Value::Object(object) => object.hides_content(),
            _ => false,
        }
    }

    /// Notes that Camel calls the value's `toString()` here.
    #[inline]
    pub fn note_java_string(&self) {
        match self {
            Value::Null | Value::Str(_) | Value::Int(_) | Value::Double(_) => {}
            Value::Fault(fault) => fault.note_wording(),
            _ => difference::PRINTED_OBJECT.announce_if(|| self.hides_content()),
        }
    }

    /// Notes that Camel converts the value to a `String` here.
    #[inline]
    pub fn note_text(&self) {
        match self {
            Value::Stream(_) => self.note_read(),
            Value::List(_) | Value::Map(_) | Value::Object(_) => {
                let has_converter = || ValueKind::of(self).is_payload();
                difference::PRINTED_OBJECT.announce_if(|| self.hides_content() && !has_converter());
            }
            Value::Fault(fault) => fault.note_wording(),
            _ => {}
        }
    }
}

fn as_text(bytes: &[u8], out: &mut Formatter<'_>) -> fmt::Result {
    bytes.utf8_chunks().try_for_each(|chunk| {
        out.write_str(chunk.valid())?;
        chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02X}"))
    })
}

/// A value inside a list or a map.
fn item(out: &mut Formatter<'_>, value: &Value) -> fmt::Result {
    match value {
        Value::Object(object) => out.write_str(&object.to_java_string()),
        other => other.fmt(out),
    }
}

fn joined<T>(
    out: &mut Formatter<'_>,
    open: &str,
    items: impl Iterator<Item = T>,
    close: &str,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    out.write_str(open)?;
    for (index, item) in items.enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        write(out, item)?;
    }
    out.write_str(close)
}

/// Whether Java writes a number as digits around a point, with no exponent.
pub(super) fn is_plain(number: f64) -> bool {
    number == 0.0 || (1e-3..1e7).contains(&number.abs())
}

fn double(number: f64, out: &mut Formatter<'_>) -> fmt::Result {
    if number.is_infinite() {
        return out.write_str(if number > 0.0 { "Infinity" } else { "-Infinity" });
    }
    if number.is_nan() || is_plain(number) {
        return out.write_str(zmij::Buffer::new().format(number));
    }
    let scientific = format!("{number:E}");
    if scientific.contains('.') {
        out.write_str(&scientific)
    } else {
        out.write_str(&scientific.replace('E', ".0E"))
    }
}

/// Java keeps an exponent that is positive, and uses one for numbers under a millionth.
fn decimal(number: &BigDecimal, out: &mut Formatter<'_>) -> fmt::Result {
    let (unscaled, scale) = number.as_bigint_and_scale();
    let digits = unscaled.magnitude().to_string();
    let exponent = (digits.len() as i64 - 1).saturating_sub(scale);
    if scale >= 0 && exponent >= -6 {
        return number.write_plain_string(out);
    }
    let sign = if number.sign() == bigdecimal::num_bigint::Sign::Minus { "-" } else { "" };
    let (first, rest) = digits.split_at(1);
    let point = if rest.is_empty() { "" } else { "." };
    write!(out, "{sign}{first}{point}{rest}E{exponent:+}")
}

fn date(millis: i64, out: &mut Formatter<'_>) -> fmt::Result {
    let time = jiff::Timestamp::from_millisecond(millis).unwrap_or_default();
    let time = time.to_zoned_datetime(jiff::tz::TimeZone::system());
    let zone = super::date::zone_name(&time);
    write!(out, "{} {zone} {}", time.strftime("%a %b %d %H:%M:%S"), time.strftime("%Y"))
}
