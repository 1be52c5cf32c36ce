//! Writes JSON.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::EcoString;
use serde::{Serialize, Serializer};
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::value::Value;

/// How JSON is laid out. The default is one line with no spaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Jackson's pretty printer: a line for each key, and arrays on the line.
    pub pretty: bool,
    /// Emoji and the like as pairs of `\u` escapes, as Jackson writes them to bytes.
    pub escape_surrogates: bool,
}

/// The value as JSON in UTF-8.
pub fn write(value: &Value, style: Style) -> Vec<u8> {
    let mut json = Vec::with_capacity(256);
    let layout = Jackson { style, depth: 0, has_entries: false };
    Json(value)
        .serialize(&mut serde_json::Serializer::with_formatter(&mut json, layout))
        .expect("keys are strings, and a Vec takes every write");
    json
}

/// The value as compact JSON.
pub fn to_text(value: &Value) -> EcoString {
    Style::default().text(value)
}

impl Style {
    /// The value as JSON text in this style.
    pub fn text(self, value: &Value) -> EcoString {
        str::from_utf8(&write(value, self)).expect("serde_json writes UTF-8").into()
    }
}

struct Json<'a>(&'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => out.serialize_unit(),
            Value::Bool(value) => out.serialize_bool(*value),
            Value::Int(number) => out.serialize_i32(*number),
            Value::Long(number) | Value::Time(number) => out.serialize_i64(*number),
            Value::Double(number) if number.is_finite() => out.serialize_f64(*number),
            // Serde has no big numbers, so their digits reach the formatter as bytes.
            Value::BigInt(_) | Value::Decimal(_) => {
                out.serialize_bytes(self.0.to_string().as_bytes())
            }
            Value::Str(text) => out.serialize_str(text),
            Value::Bytes(bytes) => out.serialize_str(&BASE64_STANDARD.encode(bytes)),
            Value::List(items) => out.collect_seq(items.iter().map(Json)),
            Value::Map(map) => {
                out.collect_map(map.iter().map(|(key, value)| (key.as_str(), Json(value))))
            }
            Value::Object(object) => Json(&object.to_json()).serialize(out),
            Value::Double(_) | Value::Fault(_) => out.collect_str(self.0),
        }
    }
}

struct Jackson {
    style: Style,
    /// How many objects are open.
    depth: usize,
    has_entries: bool,
}

impl Jackson {
    fn either<W: ?Sized + Write>(
        &self,
        out: &mut W,
        compact: &str,
        pretty: &str,
    ) -> io::Result<()> {
        out.write_all(if self.style.pretty { pretty } else { compact }.as_bytes())
    }

    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        if self.style.pretty { write!(out, "\n{:1$}", "", 2 * self.depth) } else { Ok(()) }
    }
}

impl Formatter for Jackson {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        write!(out, "{}", Value::Double(number))
    }

    fn write_byte_array<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        digits: &[u8],
    ) -> io::Result<()> {
        out.write_all(digits)
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        if self.style.escape_surrogates && !text.is_ascii() {
            for (at, wide) in text.match_indices(|character: char| character.len_utf16() == 2) {
                out.write_all(&text.as_bytes()[written..at])?;
                wide.encode_utf16().try_for_each(|half| write!(out, "\\u{half:04X}"))?;
                written = at + wide.len();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }

    fn write_char_escape<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        match escape {
            CharEscape::AsciiControl(byte) => write!(out, "\\u{byte:04X}"),
            other => CompactFormatter.write_char_escape(out, other),
        }
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { self.either(out, "", " ") } else { self.either(out, ",", ", ") }
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.either(out, "]", " ]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        self.has_entries = false;
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        self.new_line(out)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.either(out, ":", " : ")
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.has_entries = true;
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if self.has_entries { self.new_line(out) } else { self.either(out, "", " ") }?;
        out.write_all(b"}")
    }
}
