//! Reads JSON.

use std::fmt;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;
use ecow::EcoString;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::fault;
use crate::value::{Fault, Map, Value};

/// Parses one JSON value in UTF-8, nested at most 127 deep. Text after the value is an error,
/// since dropping it would lose data. No error quotes the text.
pub fn parse(json: &[u8]) -> Result<Value, Fault> {
    read(json, false)
}

/// Like [`parse`], but every number is a `BigDecimal` with the digits it was written with.
pub fn parse_with_decimals(json: &[u8]) -> Result<Value, Fault> {
    read(json, true)
}

fn read(json: &[u8], as_decimals: bool) -> Result<Value, Fault> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let mut reader = Reader { as_decimals, numbers: 0, unscanned: json, scanned: 0 };
    let mut parser = serde_json::Deserializer::from_slice(json);
    let value = reader.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| explain(&error, json))
}

/// Parses a body that holds JSON as text or bytes.
pub fn parse_body(body: &Value) -> Result<Value, Fault> {
    parse(&body.to_bytes()?)
}

fn explain(error: &serde_json::Error, json: &[u8]) -> Fault {
    if json.trim_ascii().is_empty() {
        fault!(
            "com.fasterxml.jackson.databind.exc.MismatchedInputException",
            "No content to map due to end-of-input"
        )
    } else if error.is_eof() {
        fault!("com.fasterxml.jackson.core.io.JsonEOFException", "Unexpected end-of-input: {error}")
    } else if error.to_string().starts_with("recursion limit") {
        fault!(
            "com.fasterxml.jackson.core.exc.StreamConstraintsException",
            "Document nesting depth exceeds the maximum allowed (127) at line {} column {}",
            error.line(),
            error.column()
        )
    } else {
        fault!("com.fasterxml.jackson.core.JsonParseException", "Invalid JSON: {error}")
    }
}

struct Reader<'a> {
    as_decimals: bool,
    /// How many numbers the parser has read.
    numbers: usize,
    /// The text after the first `scanned` numbers.
    unscanned: &'a [u8],
    scanned: usize,
}

impl<'a> Reader<'a> {
    /// Counts the number just read, and gives it as a `BigDecimal` if those are wanted.
    #[inline]
    fn count_number(&mut self) -> Option<Value> {
        self.numbers += 1;
        let spelling = self.as_decimals.then(|| self.spelling())?;
        // Parsing takes quadratic time.
        (spelling.len() <= 1_000).then(|| BigDecimal::parse_bytes(spelling, 10))?.map(Value::from)
    }

    /// The spelling of the number just read. The scan only moves forward, so it stays linear.
    fn spelling(&mut self) -> &'a [u8] {
        let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let (mut number, mut in_string) = (&[][..], false);
        while self.scanned < self.numbers
            && let Some(byte) = self.unscanned.first()
        {
            let mut length = 1;
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => length = 2,
                b'0'..=b'9' | b'-' if !in_string => {
                    length = self.unscanned.iter().take_while(|byte| is_part(byte)).count();
                    number = &self.unscanned[..length];
                    self.scanned += 1;
                }
                _ => {}
            }
            self.unscanned = &self.unscanned[length..];
        }
        number
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(self.count_number().unwrap_or_else(|| Value::integer(number)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(self.count_number().unwrap_or_else(|| {
            i64::try_from(number).map_or_else(|_| BigInt::from(number).into(), Value::integer)
        }))
    }

    /// serde_json also sends `-0` and whole numbers past 64 bits here, which must stay exact.
    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        if let Some(decimal) = self.count_number() {
            return Ok(decimal);
        }
        let may_be_whole = number.abs() >= i64::MAX as f64 || number.total_cmp(&-0.0).is_eq();
        Ok(match may_be_whole.then(|| BigInt::parse_bytes(self.spelling(), 10)).flatten() {
            Some(_) if number == 0.0 => Value::Int(0),
            Some(whole) => whole.into(),
            None => number.into(),
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        // Room for a typical object, which spares two rounds of growing.
        let mut map = Map::with_capacity(7);
        while let Some(key) = access.next_key_seed(&mut *self)? {
            let key = if let Value::Str(key) = key { key } else { EcoString::new() };
            map.insert(key, access.next_value_seed(&mut *self)?);
        }
        Ok(map.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::to_text;

    #[test]
    fn whole_numbers_of_any_size_stay_exact() {
        let json =
            r#"{"1\"2":[1,2.5,-0,123456789012345678901234567890,1e30,-9223372036854775809]}"#;
        assert_eq!(
            to_text(&parse(json.as_bytes()).unwrap()),
            r#"{"1\"2":[1,2.5,0,123456789012345678901234567890,1.0E30,-9223372036854775809]}"#
        );
    }

    #[test]
    fn an_error_gives_the_place_and_none_of_the_text() {
        let fault = parse(b"{\n \"card\": 4111x}").unwrap_err().to_string();
        assert!(fault.ends_with("at line 2 column 14") && !fault.contains("4111"), "{fault}");
    }

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth| parse(("[".repeat(depth) + &"]".repeat(depth)).as_bytes());
        assert!(nested(127).is_ok());
        assert_eq!(nested(128).unwrap_err().class().simple_name(), "StreamConstraintsException");
    }
}
