//! Reads JSON.

use std::sync::Arc;

use arriero_syntax::limits::{Limit, Limits};
use arriero_syntax::source::lookalike_hint;
use bigdecimal::BigDecimal;
use ecow::EcoString;
use jiter::{
    Jiter, JiterError, JiterErrorType, JiterResult, JsonErrorType, NumberAny, NumberInt, Peek,
};

use crate::difference;
use crate::fault;
use crate::value::numbers::MAX_DIGITS;
use crate::value::{Fault, List, Map, Value};

/// Parses one JSON value in UTF-8. Text after the value is an error, since dropping it would lose
/// data. No error quotes the text.
pub fn parse(json: &[u8]) -> Result<Value, Fault> {
    read(json, false, Limits::DEFAULT.json_depth)
}

/// Parses one JSON value, in which every number is a `BigDecimal` with the digits it was written
/// with.
pub fn parse_with_decimals(json: &[u8], deepest: Limit) -> Result<Value, Fault> {
    read(json, true, deepest)
}

/// Parses a body that holds JSON as text or bytes.
pub fn parse_body(body: &Value, deepest: Limit) -> Result<Value, Fault> {
    match body {
        Value::Str(text) => read(text.as_bytes(), false, deepest),
        _ if let Some(bytes) = body.as_bytes() => read(bytes, false, deepest),
        other => read(&other.to_bytes()?, false, deepest),
    }
}

fn read(json: &[u8], as_decimals: bool, deepest: Limit) -> Result<Value, Fault> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    Reader { parser: Jiter::new(json), as_decimals, depth: 0, deepest: deepest.most, width: 4 }
        .document()
        .map_err(|error| explain(&error, json, deepest))
}

struct Reader<'a> {
    parser: Jiter<'a>,
    as_decimals: bool,
    depth: usize,
    deepest: usize,
    /// The size of the latest map, as a guess at that of the next.
    width: usize,
}

impl Reader<'_> {
    fn document(&mut self) -> JiterResult<Value> {
        let next = self.parser.peek()?;
        let value = self.value(next)?;
        self.parser.finish().inspect_err(|_| difference::TEXT_AFTER_JSON.announce())?;
        Ok(value)
    }

    #[inline(always)]
    fn value(&mut self, next: Peek) -> JiterResult<Value> {
        Ok(match next {
            Peek::String => self.parser.known_str()?.into(),
            Peek::Array | Peek::Object if self.depth == self.deepest => {
                return Err(self.error(JsonErrorType::RecursionLimitExceeded));
            }
            Peek::Array => Value::List(self.list()?),
            Peek::Object => Value::Map(self.map()?),
            Peek::True | Peek::False => self.parser.known_bool(next)?.into(),
            Peek::Null => self.parser.known_null().map(|()| Value::Null)?,
            _ if self.as_decimals => self.decimal(next)?,
            _ => match self.parser.known_number(next)? {
                NumberAny::Int(NumberInt::Int(number)) => Value::integer(number),
                NumberAny::Int(NumberInt::BigInt(wide)) => {
                    i64::try_from(&wide).map_or_else(|_| wide.into(), Value::Long)
                }
                NumberAny::Float(number) if number.is_finite() => number.into(),
                NumberAny::Float(_) => return Err(self.error(JsonErrorType::NumberOutOfRange)),
            },
        })
    }

    fn list(&mut self) -> JiterResult<Arc<List>> {
        self.depth += 1;
        let mut items = Vec::new();
        let mut item = self.parser.known_array()?;
        while let Some(next) = item {
            items.push(self.value(next)?);
            item = self.parser.array_step()?;
        }
        self.depth -= 1;
        Ok(Arc::new(items.into()))
    }

    fn map(&mut self) -> JiterResult<Arc<Map>> {
        self.depth += 1;
        let mut map = Map::with_capacity(self.width);
        let mut entry = self.parser.known_object()?;
        while let Some(key) = entry.map(EcoString::from) {
            let next = self.parser.peek()?;
            map.insert(key, self.value(next)?);
            entry = self.parser.next_key()?;
        }
        self.depth -= 1;
        self.width = map.len();
        Ok(Arc::new(map))
    }

    fn decimal(&mut self, next: Peek) -> JiterResult<Value> {
        let digits = self.parser.known_number_bytes(next)?;
        let number = (digits.len() <= MAX_DIGITS).then(|| BigDecimal::parse_bytes(digits, 10));
        number.flatten().map(Value::from).ok_or_else(|| self.error(JsonErrorType::NumberOutOfRange))
    }

    fn error(&self, kind: JsonErrorType) -> JiterError {
        JiterError {
            error_type: JiterErrorType::JsonError(kind),
            index: self.parser.current_index(),
        }
    }
}

fn explain(error: &JiterError, json: &[u8], deepest: Limit) -> Fault {
    use JsonErrorType::*;
    let cause = &error.error_type;
    let place = jiter::LinePosition::find(json, error.index);
    match cause {
        _ if json.trim_ascii().is_empty() => fault!(
            "com.fasterxml.jackson.databind.exc.MismatchedInputException",
            "No content to map due to end-of-input"
        ),
        JiterErrorType::JsonError(
            EofWhileParsingList
            | EofWhileParsingObject
            | EofWhileParsingString
            | EofWhileParsingValue,
        ) => fault!(
            "com.fasterxml.jackson.core.io.JsonEOFException",
            "Unexpected end-of-input: {cause} at {place}"
        ),
        JiterErrorType::JsonError(RecursionLimitExceeded) => fault!(
            "com.fasterxml.jackson.core.exc.StreamConstraintsException",
            "Document nesting depth exceeds {deepest} at {place}"
        ),
        _ => fault!(
            "com.fasterxml.jackson.core.JsonParseException",
            "Invalid JSON: {cause} at {place}{}",
            hint(json, error.index).map(|hint| format!("; {hint}")).unwrap_or_default()
        ),
    }
}

/// The cause of a mistake at byte `at`, if it lies in how the text was typed or saved.
fn hint(json: &[u8], at: usize) -> Option<&'static str> {
    let Ok(text) = str::from_utf8(json) else {
        return Some(
            "the text is not UTF-8; name its character set in the consumer's `charset` option \
             or in CamelCharsetName",
        );
    };
    lookalike_hint(&text[text.floor_char_boundary(at)..text.ceil_char_boundary(at + 1)])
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
}
