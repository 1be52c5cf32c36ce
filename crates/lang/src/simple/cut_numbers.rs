//! What Camel makes of a comparison between numbers of two types. It converts one side to the type
//! of the other, or both to `Long`, and so cuts off decimals.

use std::cmp::Ordering;

use arriero_core::value::Value;

use super::Operator;

/// Camel's result of `left operator right`, if it converts numbers for that.
pub(super) fn test(operator: Operator, left: &Value, right: &Value) -> Option<bool> {
    Some(match operator {
        Operator::Equal | Operator::EqualIgnoringCase => equal(left, right)?,
        Operator::Less => order(left, right)?.is_lt(),
        Operator::AtMost => order(left, right)?.is_le(),
        Operator::Greater => order(left, right)?.is_gt(),
        Operator::AtLeast => order(left, right)?.is_ge(),
        Operator::Range => {
            let (from, to) = right.as_str()?.split_once("..")?;
            order(left, &from.into())?.is_ge() && order(left, &to.into())?.is_le()
        }
        Operator::Contains | Operator::ContainsIgnoringCase if left.is_number() => {
            equal(left, right)?
        }
        Operator::In if left.is_number() => right.items().iter().any(|item| becomes(item, left)),
        _ => return None,
    })
}

fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Decimal(_), Value::Str(_)) | (Value::Str(_), Value::Decimal(_)) => {}
        _ if left.is_number() && right.is_number() => {}
        _ => return None,
    }
    Some(becomes(left, right) || becomes(right, left))
}

/// Java's `equals` after a conversion, for which `1.0` and `1.00` are two `BigDecimal`s.
fn becomes(from: &Value, to: &Value) -> bool {
    from.converted_like(to).is_ok_and(|converted| converted.to_text() == to.to_text())
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    let is_exact = matches!((left, right), (Value::Double(_) | Value::Str(_), Value::Double(_)));
    if is_exact || !(left.is_number() || right.is_number()) {
        return None;
    }
    Some(left.to_long().ok()??.cmp(&right.to_long().ok()??))
}
