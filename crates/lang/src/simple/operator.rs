//! The operators that compare two values.

use std::cmp::Ordering;

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Instance, JavaType, Value, strings};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::Diagnostic;

use super::cut_numbers;
use super::{EvalResult, Node, late_syntax_error, null_pointer};
use crate::Evaluate;
use crate::regex::{Regex, RegexError};

/// A way to compare. `!=`, `!in` and the like are these, negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    EqualIgnoringCase,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
    ContainsIgnoringCase,
    StartsWith,
    EndsWith,
    Regex,
    In,
    Range,
    Is,
}

/// Each operator, its spellings, the spellings of its negation, and a line of help.
pub static OPERATORS: &[(Operator, &[&str], &[&str], &str)] = &[
    (Operator::Equal, &["=="], &["!="], "Equal, once converted to one type."),
    (Operator::EqualIgnoringCase, &["=~"], &["!=~"], "Equal, whatever the case."),
    (Operator::Less, &["<"], &[], "Is less than the right side."),
    (Operator::AtMost, &["<="], &[], "Is less than or equal to the right side."),
    (Operator::Greater, &[">"], &[], "Is greater than the right side."),
    (Operator::AtLeast, &[">="], &[], "Is greater than or equal to the right side."),
    (Operator::Contains, &["contains"], &["!contains", "not contains"], "Holds the text or item."),
    (Operator::ContainsIgnoringCase, &["~~"], &["!~~"], "Holds the text, whatever the case."),
    (
        Operator::StartsWith,
        &["startsWith", "starts with"],
        &["!startsWith"],
        "Starts with the text.",
    ),
    (Operator::EndsWith, &["endsWith", "ends with"], &["!endsWith"], "Ends with the text."),
    (Operator::Regex, &["regex"], &["!regex", "not regex"], "Matches the pattern as a whole."),
    (Operator::In, &["in"], &["!in", "not in"], "Is an item of a list, or of `'a,b,c'`."),
    (Operator::Range, &["range"], &["!range", "not range"], "Lies in `'1..9'`, ends included."),
    (Operator::Is, &["is"], &["!is", "not is"], "Is an instance of the Java class."),
];

/// `left operator right`.
#[derive(Debug)]
pub struct Comparison {
    pub left: Node,
    pub operator: Operator,
    pub negated: bool,
    pub right: Node,
    /// Made at load from a literal right side, if it is valid.
    prepared: Option<Prepared>,
}

/// The right side of the operators that parse it.
#[derive(Debug)]
enum Prepared {
    /// The items as written, and also as Integers if all of them convert.
    Items(Vec<Value>, Option<Vec<i32>>),
    Range(Value, Value, Option<(i64, i64)>),
    Regex(Regex),
    Instance(Instance),
}

impl Comparison {
    pub(super) fn new(
        left: Node,
        operator: Operator,
        negated: bool,
        right: Node,
        limits: &Limits,
    ) -> Result<Comparison, Diagnostic> {
        let prepared = right.literal().and_then(|value| prepare(operator, value, limits).ok()?);
        let text = if prepared.is_none() { right.literal().and_then(Value::as_str) } else { None };
        let lacking = text.and_then(|text| match operator {
            Operator::Is if JavaType::may_exist(text) => Some(format!("the class `{text}`")),
            Operator::Regex
                if let Err(RegexError::Unsupported(what)) = Regex::whole(text, limits) =>
            {
                Some(what)
            }
            _ => None,
        });
        match lacking {
            Some(what) => Err(Diagnostic::unsupported(right.span, what)),
            None => Ok(Comparison { left, operator, negated, right, prepared }),
        }
    }

    /// The items of a literal `in` list, as they were written.
    pub fn items(&self) -> Option<&[Value]> {
        match &self.prepared {
            Some(Prepared::Items(items, _)) => Some(items),
            _ => None,
        }
    }

    /// The bounds of a literal `range`, both included.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        match self.prepared {
            Some(Prepared::Range(_, _, bounds)) => bounds,
            _ => None,
        }
    }

    /// Whether a text is like the literal of `regex`, `contains`, `startsWith` or `endsWith`, before
    /// any negation. `None` for every other comparison.
    pub fn is_like(&self, text: &str) -> Option<bool> {
        let literal = || self.right.literal()?.to_text();
        match (self.operator, &self.prepared) {
            (_, Some(Prepared::Regex(regex))) => regex.is_match(text).ok(),
            (Operator::Contains | Operator::ContainsIgnoringCase, _) => {
                Some(text.contains(&*literal()?))
            }
            (Operator::StartsWith, _) => Some(text.starts_with(&*literal()?)),
            (Operator::EndsWith, _) => Some(text.ends_with(&*literal()?)),
            _ => None,
        }
    }

    pub(super) fn holds(&self, exchange: &mut Exchange) -> EvalResult<bool> {
        let holds = match (self.left.peek(exchange), self.right.peek(exchange)) {
            (Some(left), Some(right)) => self.test(left, right, exchange),
            _ => {
                self.test(&self.left.evaluate(exchange)?, &self.right.evaluate(exchange)?, exchange)
            }
        };
        Ok(holds? != self.negated)
    }

    #[inline]
    fn test(&self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        match (left, right) {
            // Most comparisons are of these, and they meet no difference from Camel.
            (Value::Int(_), Value::Int(_)) | (Value::Str(_), Value::Str(_)) => {
                self.apply(left, right, exchange)
            }
            _ => self.test_other_kinds(left, right, exchange),
        }
    }

    #[inline]
    fn test_other_kinds(
        &self,
        left: &Value,
        right: &Value,
        exchange: &Exchange,
    ) -> EvalResult<bool> {
        let is_plain =
            |value: &Value| !matches!(value, Value::Object(_)) && value.as_bytes().is_none();
        if is_plain(left) && is_plain(right) {
            return self.test_as_is(left, right, exchange);
        }
        if left.is_bytes() || right.is_bytes() {
            return self.test_bytes(left, right, exchange);
        }
        let holds = self.test_as_is(left, right, exchange)?;
        difference::NODE_AS_VALUE.announce_if(|| self.needs_text_of_node(left, right, holds));
        Ok(holds)
    }

    /// Compares the text of bytes, a stream or a file.
    fn test_bytes(&self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        let holds = if self.compares_text(left, right) {
            difference::STRICT_TEXT.announce_if(|| {
                let bytes = if left.is_bytes() { left } else { right };
                exchange.decoded(bytes).is_ok_and(|text| text != bytes.to_text())
            });
            let text = |value: &Value| -> EvalResult {
                Ok(if value.is_bytes() { exchange.decoded(value)?.into() } else { value.clone() })
            };
            self.test_as_is(&text(left)?, &text(right)?, exchange)?
        } else if let (Operator::Equal, Some(left), Some(right)) =
            (self.operator, left.as_bytes(), right.as_bytes())
        {
            left == right
        } else {
            return self.test_as_camel(left, right, exchange);
        };
        difference::STREAM_IN_CONDITION.announce_if(|| {
            let is_unread = |value: &Value| matches!(value, Value::Stream(_) | Value::File(_));
            (is_unread(left) || is_unread(right))
                && self.test_as_camel(left, right, exchange).ok() != Some(holds)
        });
        Ok(holds)
    }

    /// Compares a stream as it is, and notes what that leaves of it in Camel.
    fn test_as_camel(&self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        use Operator::*;
        let holds = self.test_as_is(left, right, exchange);
        match self.operator {
            StartsWith | EndsWith | Regex => left.note_read(),
            Equal | EqualIgnoringCase => [left, right].into_iter().for_each(Value::note_rewind),
            _ => {}
        }
        holds
    }

    /// Whether the answer rests on the text of a `JsonNode` that is no string, which Camel lacks here.
    fn needs_text_of_node(&self, left: &Value, right: &Value, holds: bool) -> bool {
        let is_node = |value| JsonNode::inside(value).is_some_and(|json| json.as_str().is_none());
        match self.operator {
            Operator::StartsWith | Operator::EndsWith => is_node(left) || is_node(right),
            Operator::Equal | Operator::EqualIgnoringCase => {
                holds
                    && [(left, right), (right, left)]
                        .iter()
                        .any(|(node, text)| is_node(node) && text.as_str().is_some())
            }
            _ => false,
        }
    }

    #[inline]
    fn test_as_is(&self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        let holds = self.apply(left, right, exchange)?;
        difference::DECIMAL_COMPARISON
            .announce_if(|| cut_numbers::test(self.operator, left, right) == Some(!holds));
        Ok(holds)
    }

    #[inline]
    fn apply(&self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        match &self.prepared {
            Some(prepared) => prepared.accepts(left),
            None => self.operator.test(left, right, exchange),
        }
    }

    /// Whether bytes must be read as text to compare them. Any bytes can be compared with other
    /// bytes, with null and with nothing.
    fn compares_text(&self, left: &Value, right: &Value) -> bool {
        let needs_none = |value: &Value| value.is_null() || value.as_str() == Some("");
        let is_no_number =
            |value: &Value| matches!(value, Value::Bytes(_)) && value.to_double().is_err();
        match self.operator {
            Operator::Is => false,
            Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast
                if (is_no_number(left) && right.is_number())
                    || (left.is_number() && is_no_number(right)) =>
            {
                false
            }
            Operator::Equal if left.is_bytes() && right.is_bytes() => false,
            Operator::Contains if matches!(left, Value::List(_)) => false,
            _ => !needs_none(left) && !needs_none(right),
        }
    }
}

impl Operator {
    pub(super) fn test(self, left: &Value, right: &Value, exchange: &Exchange) -> EvalResult<bool> {
        let order = |wanted: fn(Ordering) -> bool| left.order(right).map(wanted);
        let text = |value: &Value| value.to_text().unwrap_or_default();
        match self {
            Operator::Equal => Ok(left.is_like(right, false)),
            Operator::EqualIgnoringCase => Ok(left.is_like(right, true)),
            Operator::Regex | Operator::In | Operator::Range | Operator::Is => {
                prepare(self, right, &exchange.context.config.limits)?
                    .map_or(Ok(false), |prepared| prepared.accepts(left))
            }
            _ if left.is_null() || right.is_null() => {
                Ok(left.is_null() && right.is_null() && self != Operator::Greater)
            }
            Operator::Less => order(Ordering::is_lt),
            Operator::AtMost => order(Ordering::is_le),
            Operator::Greater => order(Ordering::is_gt),
            Operator::AtLeast => order(Ordering::is_ge),
            Operator::Contains => contains(left, right, false),
            Operator::ContainsIgnoringCase => contains(left, right, true),
            Operator::StartsWith => Ok(text(left).starts_with(&*text(right))),
            Operator::EndsWith => Ok(text(left).ends_with(&*text(right))),
        }
    }
}

fn prepare(operator: Operator, right: &Value, limits: &Limits) -> EvalResult<Option<Prepared>> {
    let text = || right.to_text().ok_or_else(|| null_pointer("The right side of the operator"));
    Ok(Some(match operator {
        Operator::In => {
            let items = right.items().to_vec();
            let integers = items.iter().map(|item| item.as_str()?.parse().ok()).collect();
            Prepared::Items(items, integers)
        }
        Operator::Range => {
            let text = text()?;
            let (from, to) = text
                .split_once("..")
                .filter(|(from, to)| strings::is_digits(from) && strings::is_digits(to))
                .ok_or_else(|| late_syntax_error("A range is two whole numbers, as in '1..9'"))?;
            Prepared::Range(from.into(), to.into(), from.parse().ok().zip(to.parse().ok()))
        }
        Operator::Regex => Prepared::Regex(Regex::whole(&text()?, limits)?),
        Operator::Is => Prepared::Instance(
            Instance::named(&right.to_text().unwrap_or_default())
                .ok_or_else(|| late_syntax_error("The operator `is` cannot find that class"))?,
        ),
        _ => return Ok(None),
    }))
}

impl Prepared {
    #[inline]
    fn accepts(&self, left: &Value) -> EvalResult<bool> {
        Ok(match (self, left) {
            (_, Value::Null) => false,
            (Prepared::Items(_, Some(integers)), Value::Int(number)) => integers.contains(number),
            (Prepared::Items(items, _), _) => {
                for item in items {
                    if is_item(left, item)? {
                        return Ok(true);
                    }
                }
                false
            }
            (Prepared::Range(_, _, Some((from, to))), Value::Int(number)) => {
                (*from..=*to).contains(&i64::from(*number))
            }
            (Prepared::Range(from, to, _), _) => {
                left.order(from)?.is_ge() && left.order(to)?.is_le()
            }
            (Prepared::Regex(regex), _) => regex.is_match(&left.to_text().unwrap_or_default())?,
            (Prepared::Instance(instance), _) => instance.includes(left),
        })
    }
}

/// Camel converts the item to the class of the left side, which can fail.
fn is_item(left: &Value, item: &Value) -> EvalResult<bool> {
    Ok(match (left, item) {
        (Value::Str(_) | Value::Decimal(_), Value::Str(_)) => left.is_like(item, false),
        _ if left.is_number() && item.is_number() => left.is_like(item, false),
        _ => left.is_like(&item.converted_like(left)?, false),
    })
}

fn contains(whole: &Value, part: &Value, ignore_case: bool) -> EvalResult<bool> {
    let text = |value: &Value| value.to_text().unwrap_or_default();
    Ok(match whole {
        Value::List(items) if ignore_case => {
            let part = text(part).to_lowercase();
            for item in items.iter() {
                let item = item.to_text().ok_or_else(|| null_pointer("An item"))?;
                if item.to_lowercase().contains(&*part) {
                    return Ok(true);
                }
            }
            false
        }
        Value::List(items) => items.contains(part),
        Value::Str(_) | Value::Bytes(_) | Value::Stream(_) if ignore_case => {
            str::to_lowercase(&text(whole)).contains(&str::to_lowercase(&text(part)))
        }
        Value::Str(_) | Value::Bytes(_) | Value::Stream(_) => text(whole).contains(&*text(part)),
        _ => whole.items().iter().any(|item| part.is_like(item, ignore_case)),
    })
}
