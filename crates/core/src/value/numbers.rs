//! Values as numbers.

use std::str::FromStr;

use bigdecimal::ToPrimitive;
use bigdecimal::num_bigint::BigInt;

use super::json::JsonNode;
use super::{Fault, JavaType, Value, strings, xml};
use crate::{difference, fault};

/// The longest text that is read as a number: the cost grows with the square of its length.
pub(super) const MAX_DIGITS: usize = 1000;

impl Value {
    /// Whether the value is a `java.lang.Number`.
    pub fn is_number(&self) -> bool {
        use Value::*;
        matches!(self, Short(_) | Int(_) | Long(_) | Float(_) | Double(_) | BigInt(_) | Decimal(_))
    }

    /// The value as a `Long`; `None` for null and for kinds that are not numbers.
    pub fn to_long(&self) -> Result<Option<i64>, Fault> {
        Ok(match self {
            Value::Short(number) => Some(i64::from(*number)),
            Value::Int(number) => Some(i64::from(*number)),
            Value::Long(number) | Value::Time(number) => Some(*number),
            Value::Float(number) => (!number.is_nan()).then_some(*number as i64),
            Value::Double(number) => (!number.is_nan()).then_some(*number as i64),
            Value::BigInt(number) => Some(low_bits(number)),
            // Beyond these, the answer is zero and working it out could fill the memory.
            Value::Decimal(number)
                if !(-64..=number.digits() as i64).contains(&number.fractional_digit_count()) =>
            {
                Some(0)
            }
            Value::Decimal(number) => Some(low_bits(&number.with_scale(0).as_bigint_and_scale().0)),
            Value::Str(_) | Value::Bytes(_) => Some(self.parsed(JavaType::Long)?),
            _ if let Some(content) = self.numeric_content() => content.to_long()?,
            _ => None,
        })
    }

    /// The value as an `Integer`; `None` for null and for kinds that are not numbers.
    pub fn to_int(&self) -> Result<Option<i32>, Fault> {
        Ok(match self {
            Value::Double(number) => (!number.is_nan()).then_some(*number as i32),
            Value::Str(_) | Value::Bytes(_) => Some(self.parsed(JavaType::Integer)?),
            Value::Time(_) => None,
            _ if let Some(content) = self.numeric_content() => content.to_int()?,
            other => other.to_long()?.map(|number| number as i32),
        })
    }

    /// The value as a `Double`; `None` for null and for kinds that are not numbers.
    pub fn to_double(&self) -> Result<Option<f64>, Fault> {
        Ok(match self {
            Value::Short(number) => Some(f64::from(*number)),
            Value::Int(number) => Some(f64::from(*number)),
            Value::Long(number) => Some(*number as f64),
            Value::Float(number) => Some(f64::from(*number)),
            Value::Double(number) => Some(*number),
            Value::BigInt(number) => number.to_f64(),
            Value::Decimal(number) => number.to_scientific_notation().parse().ok(),
            Value::Str(_) | Value::Bytes(_) => {
                let number = parse_double(&self.to_text().unwrap_or_default());
                Some(number.ok_or_else(|| self.not_a_number(JavaType::Double))?)
            }
            _ if let Some(json) = JsonNode::inside(self) => number_or_text(json).to_double()?,
            _ => None,
        })
    }

    /// What a `JsonNode` or XML nodes hold, for a converter to read a whole number from.
    fn numeric_content(&self) -> Option<Value> {
        difference::NODE_AS_VALUE
            .announce_if(|| self.as_object().is_some_and(xml::XmlNode::is_text));
        JsonNode::inside(self)
            .map(number_or_text)
            .or_else(|| xml::text_content(self).map(Into::into))
    }

    pub(super) fn parsed<T: FromStr>(&self, target: JavaType) -> Result<T, Fault> {
        let text = self.to_text().filter(|text| text.len() <= MAX_DIGITS);
        text.and_then(|text| text.parse().ok()).ok_or_else(|| self.not_a_number(target))
    }

    #[cold]
    pub(super) fn not_a_number(&self, target: JavaType) -> Fault {
        let cause = fault!("java.lang.NumberFormatException", "The text is not a {target}");
        self.failed_conversion(target, cause)
    }
}

fn number_or_text(json: &Value) -> Value {
    if json.is_number() { json.clone() } else { JsonNode::as_text(json).into() }
}

/// The `Double` that prints as a `Float` does.
pub(super) fn printed_alike(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}

/// `BigInteger.longValue()`.
fn low_bits(number: &BigInt) -> i64 {
    (number & BigInt::from(u64::MAX)).to_u64().unwrap_or_default() as i64
}

/// `Double.valueOf`, which allows white space around the number and a `d` or `f` after it.
fn parse_double(text: &str) -> Option<f64> {
    let text = strings::trim(text);
    if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), "NaN" | "Infinity") {
        return text.parse::<f64>().ok().map(|it| if it.is_nan() { f64::NAN } else { it });
    }
    let digits = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
    digits.parse().ok().filter(|_| digits.contains(|it: char| it.is_ascii_digit()))
}
