//! How Camel compares values of different kinds. Unlike Camel, nothing here cuts off decimals.

use std::cmp::Ordering;

use bigdecimal::BigDecimal;

use super::numbers::MAX_DIGITS;
use super::{Fault, JavaType, Value, strings};
use crate::difference;
use crate::fault;

impl Value {
    /// Simple's `==`, or `=~` if it is to ignore case.
    #[inline]
    pub fn is_like(&self, other: &Value, ignore_case: bool) -> bool {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Str(left), Value::Str(right)) => {
                left == right
                    || (strings::is_integer(left) && strings::is_integer(right))
                        && compare_integers(left, right).is_eq()
                    || ignore_case && strings::equal_ignoring_case(left, right)
            }
            (Value::Null, value) | (value, Value::Null) => value.is_null(),
            _ => is_like_other_kind(self, other, ignore_case),
        }
    }

    /// The order behind Simple's `<` and `>`. Neither side is null.
    #[inline]
    pub fn order(&self, other: &Value) -> Result<Ordering, Fault> {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => Ok(left.cmp(right)),
            (Value::Str(left), Value::Str(right)) => Ok(compare_texts(left, right)),
            _ => order_other_kind(self, other),
        }
    }

    /// `compareTo` between two values of one class, which sorting needs.
    pub fn natural_order(&self, other: &Value) -> Result<Ordering, Fault> {
        Ok(match (self, other) {
            (Value::Str(left), Value::Str(right)) => strings::compare(left, right),
            (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
            (Value::Short(left), Value::Short(right)) => left.cmp(right),
            (Value::Float(left), Value::Float(right)) => left.total_cmp(right),
            (Value::Int(left), Value::Int(right)) => left.cmp(right),
            (Value::Long(left), Value::Long(right)) => left.cmp(right),
            (Value::Time(left), Value::Time(right)) => left.cmp(right),
            (Value::Double(left), Value::Double(right)) => left.total_cmp(right),
            (Value::BigInt(left), Value::BigInt(right)) => left.cmp(right),
            (Value::Decimal(left), Value::Decimal(right)) => left.cmp(right),
            _ if self.is_null() || other.is_null() && has_order(self) => {
                return Err(fault!("java.lang.NullPointerException", "Null has no order"));
            }
            _ => {
                difference::HASH_CODES
                    .announce_if(|| !has_order(self) && self.class_name() == other.class_name());
                let (left, right) = (self.class_name(), other.class_name());
                return Err(fault!(
                    "java.lang.ClassCastException",
                    "class {right} cannot be compared with class {left}"
                ));
            }
        })
    }

    /// The value converted to the class of `model`; null if there is no converter.
    pub fn converted_like(&self, model: &Value) -> Result<Value, Fault> {
        match JavaType::of(model) {
            // A value made afresh would never equal these.
            Some(JavaType::InputStream | JavaType::Document | JavaType::Node) => Ok(Value::Null),
            Some(target) => self.clone().convert(target),
            None if self.class_name() == model.class_name() => Ok(self.clone()),
            None => Ok(Value::Null),
        }
    }
}

fn is_like_other_kind(left: &Value, right: &Value, ignore_case: bool) -> bool {
    match (left, right) {
        (Value::Str(text), Value::Bool(truth)) | (Value::Bool(truth), Value::Str(text)) => {
            text.eq_ignore_ascii_case("true") == *truth
        }
        (Value::Str(text), number) | (number, Value::Str(text))
            if let Some(number) = whole(number) =>
        {
            text.parse() == Ok(number)
        }
        (Value::Str(text), Value::Decimal(number)) | (Value::Decimal(number), Value::Str(text))
            if let Some(parsed) = parse_exact(text) =>
        {
            parsed == **number
        }
        _ if left.is_number() && right.is_number() => compare_numbers(left, right).is_eq(),
        _ => {
            let becomes = |from: &Value, to: &Value| match (from.converted_like(to), to) {
                (Ok(Value::Str(from)), Value::Str(to)) if ignore_case => {
                    strings::equal_ignoring_case(&from, to)
                }
                (converted, _) => converted.is_ok_and(|converted| converted == *to),
            };
            becomes(left, right) || becomes(right, left)
        }
    }
}

fn order_other_kind(left: &Value, right: &Value) -> Result<Ordering, Fault> {
    let is_true = |text: &str| text.eq_ignore_ascii_case("true");
    match (left, right) {
        (Value::Str(text), Value::Bool(truth)) => return Ok(is_true(text).cmp(truth)),
        (Value::Bool(truth), Value::Str(text)) => return Ok(truth.cmp(&is_true(text))),
        (Value::Double(_), Value::Double(_)) => return left.natural_order(right),
        _ => {}
    }
    if let (Some(left), Some(right)) = (as_number(left), as_number(right)) {
        return Ok(compare_numbers(&left, &right));
    }
    match (left, right) {
        (Value::Str(_), _) => order_as_either_kind(left, right),
        (_, Value::Str(_)) => order_as_either_kind(right, left).map(Ordering::reverse),
        _ => order_as_either_kind(left, right),
    }
}

fn order_as_either_kind(left: &Value, right: &Value) -> Result<Ordering, Fault> {
    let converted = |from: &Value, to: &Value| {
        has_order(to).then(|| from.converted_like(to).ok()).flatten().filter(|it| !it.is_null())
    };
    match (converted(left, right), converted(right, left)) {
        (Some(left), _) => left.natural_order(right),
        (_, Some(right)) => left.natural_order(&right),
        _ if has_order(left) => left.natural_order(right),
        _ if left == right => Ok(Ordering::Equal),
        _ if left.class_name() != right.class_name() => {
            // The name of an array's class starts with a bracket.
            let name = |value: &Value| (!value.class_name().ends_with("[]"), value.class_name());
            Ok(name(left).cmp(&name(right)))
        }
        // Camel would compare their hash codes.
        _ => left.natural_order(right),
    }
}

/// Whether its Java class is `Comparable`.
fn has_order(value: &Value) -> bool {
    value.is_number() || matches!(value, Value::Str(_) | Value::Bool(_) | Value::Time(_))
}

fn whole(value: &Value) -> Option<i64> {
    match value {
        Value::Short(number) => Some(i64::from(*number)),
        Value::Int(number) => Some(i64::from(*number)),
        Value::Long(number) => Some(*number),
        _ => None,
    }
}

/// The number that a value stands for in an ordering.
fn as_number(value: &Value) -> Option<Value> {
    match value {
        Value::Time(millis) => Some(Value::Long(*millis)),
        Value::Str(_) | Value::Bytes(_) => {
            let text = value.to_text()?;
            let exact = || parse_exact(&text).map(Value::from);
            let double = || value.to_double().ok()?.map(Value::Double);
            text.parse().ok().map(Value::Long).or_else(exact).or_else(double)
        }
        _ => value.is_number().then(|| value.clone()),
    }
}

/// Text such as `-19.90` as a number, unless it is too long to read quickly.
pub fn parse_exact(text: &str) -> Option<BigDecimal> {
    (text.len() <= MAX_DIGITS && strings::is_decimal(text)).then(|| text.parse().ok())?
}

fn compare_numbers(left: &Value, right: &Value) -> Ordering {
    // A Double stands for the decimal that it prints as.
    let exact = |value: &Value| match value {
        Value::Decimal(number) => Some((**number).clone()),
        Value::BigInt(number) => Some((**number).clone().into()),
        Value::Float(number) => format!("{number:e}").parse().ok(),
        Value::Double(number) => format!("{number:e}").parse().ok(),
        other => whole(other).map(BigDecimal::from),
    };
    let double = |value: &Value| value.to_double().ok().flatten().unwrap_or_default();
    match (left, right) {
        _ if let (Some(left), Some(right)) = (whole(left), whole(right)) => left.cmp(&right),
        (Value::Double(left), Value::Double(right)) => left.total_cmp(right),
        (Value::Double(_), Value::Int(_)) | (Value::Int(_), Value::Double(_)) => {
            (double(left) + 0.0).total_cmp(&(double(right) + 0.0))
        }
        _ if let (Some(left), Some(right)) = (exact(left), exact(right)) => left.cmp(&right),
        _ => double(left).total_cmp(&double(right)),
    }
}

fn compare_texts(left: &str, right: &str) -> Ordering {
    if strings::is_integer(left) && strings::is_integer(right) {
        compare_integers(left, right)
    } else if strings::is_decimal(left) && strings::is_decimal(right) {
        let double = |text: &str| text.parse::<f64>().unwrap_or_default();
        double(left).total_cmp(&double(right))
    } else {
        strings::compare(left, right)
    }
}

/// The order of two whole numbers of any length.
fn compare_integers(left: &str, right: &str) -> Ordering {
    fn parts(text: &str) -> (bool, (usize, &str)) {
        let digits = text.trim_start_matches(['-', '0']);
        (text.starts_with('-') && !digits.is_empty(), (digits.len(), digits))
    }
    match (parts(left), parts(right)) {
        ((false, left), (false, right)) => left.cmp(&right),
        ((true, left), (true, right)) => right.cmp(&left),
        ((left, _), (right, _)) => right.cmp(&left),
    }
}
