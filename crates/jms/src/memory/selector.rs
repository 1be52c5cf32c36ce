//! JMS's message selectors, which a real broker evaluates itself.

use std::cmp::Ordering;
use std::sync::LazyLock;

use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use ecow::EcoString;
use regex::Regex;

use crate::destination::Destination;
use crate::message::JmsMessage;

/// Bounds the depth of the recursion.
const MAX_BRACKETS: usize = 100;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"'(?:[^']|'')*'|\d+\.?\d*(?:[eE][-+]?\d+)?|[\w$]+|<>|<=|>=|\S")
        .expect("it is valid")
});

/// A condition on a message's headers.
pub(super) struct Selector(Vec<EcoString>);

impl Selector {
    pub(super) fn parse(text: &str) -> Result<Selector, Fault> {
        let selector = Selector(TOKEN.find_iter(text).map(|token| token.as_str().into()).collect());
        let is_shallow = selector.0.iter().filter(|token| *token == "(").count() <= MAX_BRACKETS;
        // Every token is read whatever the message, so any message shows a mistake.
        if !is_shallow || selector.evaluate(&JmsMessage::to(Destination::queue(""))).is_none() {
            return Err(fault!("jakarta.jms.InvalidSelectorException", "Invalid selector: {text}"));
        }
        Ok(selector)
    }

    pub(super) fn matches(&self, message: &JmsMessage) -> bool {
        self.evaluate(message) == Some(Value::Bool(true))
    }

    fn evaluate(&self, message: &JmsMessage) -> Option<Value> {
        let mut evaluation = Evaluation { tokens: &self.0, message };
        evaluation.or().filter(|_| evaluation.tokens.is_empty())
    }
}

/// Each method reads one level of the grammar. `None` is a mistake, and a null is SQL's unknown.
struct Evaluation<'a> {
    tokens: &'a [EcoString],
    message: &'a JmsMessage,
}

impl<'a> Evaluation<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.tokens.split_off_first().map(EcoString::as_str)
    }

    fn takes(&mut self, word: &str) -> bool {
        self.tokens.first().is_some_and(|it| it.eq_ignore_ascii_case(word)) && self.next().is_some()
    }

    fn takes_one_of(&mut self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.takes(word))
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.takes(word).then_some(())
    }

    fn or(&mut self) -> Option<Value> {
        let mut value = self.and()?;
        while self.takes("OR") {
            value = not(both(not(value), not(self.and()?)));
        }
        Some(value)
    }

    fn and(&mut self) -> Option<Value> {
        let mut value = self.negation()?;
        while self.takes("AND") {
            value = both(value, self.negation()?);
        }
        Some(value)
    }

    fn negation(&mut self) -> Option<Value> {
        let count = std::iter::from_fn(|| self.expect("NOT")).count();
        Some((0..count).fold(self.comparison()?, |value, _| not(value)))
    }

    fn comparison(&mut self) -> Option<Value> {
        let left = self.sum()?;
        if let Some(operator) = self.takes_one_of(&["=", "<>", "<", "<=", ">", ">="]) {
            return Some(compare(&left, operator, &self.sum()?));
        }
        let is_null_test = self.takes("IS");
        let is_negated = self.takes("NOT");
        let holds = if is_null_test {
            self.expect("NULL").map(|()| left.is_null().into())?
        } else if self.takes("BETWEEN") {
            let is_above = compare(&left, ">=", &self.sum()?);
            self.expect("AND")?;
            both(is_above, compare(&left, "<=", &self.sum()?))
        } else if self.takes("IN") {
            self.expect("(")?;
            let mut texts = vec![self.text()?];
            while self.takes(",") {
                texts.push(self.text()?);
            }
            self.expect(")")?;
            left.as_str().map(|left| texts.iter().any(|text| text == left)).into()
        } else if self.takes("LIKE") {
            let pattern = self.pattern()?;
            left.as_str().map(|left| pattern.is_match(left)).into()
        } else {
            return (!is_negated).then_some(left);
        };
        Some(if is_negated { not(holds) } else { holds })
    }

    fn pattern(&mut self) -> Option<Regex> {
        let text = self.text()?;
        let escape = if self.takes("ESCAPE") { self.text()?.chars().next() } else { None };
        let (mut letters, mut pattern) = (text.chars(), String::new());
        while let Some(letter) = letters.next() {
            pattern += &match letter {
                _ if Some(letter) == escape => regex::escape(&letters.next()?.to_string()),
                '%' => ".*".into(),
                '_' => ".".into(),
                _ => regex::escape(&letter.to_string()),
            };
        }
        Regex::new(&format!("(?s)^{pattern}$")).ok()
    }

    fn sum(&mut self) -> Option<Value> {
        let mut value = self.product()?;
        while let Some(operator) = self.takes_one_of(&["+", "-"]) {
            value = calculate(&value, operator, &self.product()?);
        }
        Some(value)
    }

    fn product(&mut self) -> Option<Value> {
        let mut value = self.signed()?;
        while let Some(operator) = self.takes_one_of(&["*", "/"]) {
            value = calculate(&value, operator, &self.signed()?);
        }
        Some(value)
    }

    fn signed(&mut self) -> Option<Value> {
        match self.takes_one_of(&["+", "-"]) {
            Some(sign) => Some(calculate(&Value::Long(0), sign, &self.atom()?)),
            None => self.atom(),
        }
    }

    fn text(&mut self) -> Option<String> {
        Some(self.next()?.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'"))
    }

    fn atom(&mut self) -> Option<Value> {
        if self.takes("(") {
            return self.or().filter(|_| self.takes(")"));
        }
        if let Some(truth) = self.takes_one_of(&["TRUE", "FALSE"]) {
            return Some((truth == "TRUE").into());
        }
        match self.tokens.first()?.chars().next()? {
            '\'' => self.text().map(Value::from),
            '0'..='9' => {
                let number = self.next()?;
                number.parse().map(Value::Long).or_else(|_| number.parse().map(Value::Double)).ok()
            }
            first if first.is_alphabetic() || "_$".contains(first) => {
                self.next().map(|name| header(self.message, name))
            }
            _ => None,
        }
    }
}

fn header(message: &JmsMessage, name: &str) -> Value {
    match name {
        "JMSCorrelationID" => message.correlation_id.clone().into(),
        "JMSDeliveryMode" => {
            if message.is_persistent { "PERSISTENT" } else { "NON_PERSISTENT" }.into()
        }
        "JMSMessageID" => message.id.clone().into(),
        "JMSPriority" => Value::Int(message.priority.into()),
        "JMSTimestamp" => message.timestamp.into(),
        "JMSType" => message.jms_type.clone().into(),
        "JMSXGroupID" => message.group.clone().into(),
        _ => {
            message.properties.iter().find(|(key, _)| key == name).map(|(_, it)| it.clone()).into()
        }
    }
}

fn not(value: Value) -> Value {
    if let Value::Bool(truth) = value { (!truth).into() } else { Value::Null }
}

fn both(left: Value, right: Value) -> Value {
    match (left, right) {
        (Value::Bool(false), _) | (_, Value::Bool(false)) => false.into(),
        (Value::Bool(true), Value::Bool(true)) => true.into(),
        _ => Value::Null,
    }
}

fn whole(value: &Value) -> Option<i64> {
    let is_whole = matches!(value, Value::Short(_) | Value::Int(_) | Value::Long(_));
    is_whole.then(|| value.to_long().ok()?)?
}

fn real(value: &Value) -> Option<f64> {
    value.is_number().then(|| value.to_double().ok()?)?
}

fn calculate(left: &Value, operator: &str, right: &Value) -> Value {
    let exact = whole(left).zip(whole(right)).and_then(|(left, right)| match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        _ => None,
    });
    let rounded = real(left).zip(real(right)).map(|(left, right)| match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ => left / right,
    });
    exact.map_or(rounded.into(), Value::Long)
}

/// Values of unlike kinds are neither equal nor in any order.
fn compare(left: &Value, operator: &str, right: &Value) -> Value {
    let order = match (left, right) {
        (Value::Null, _) | (_, Value::Null) => return Value::Null,
        (Value::Str(left), Value::Str(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        _ if let Some((left, right)) = whole(left).zip(whole(right)) => Some(left.cmp(&right)),
        _ => real(left).zip(real(right)).and_then(|(left, right)| left.partial_cmp(&right)),
    };
    let holds = match order {
        Some(Ordering::Less) => operator.contains('<'),
        Some(Ordering::Equal) => operator.contains('='),
        Some(Ordering::Greater) => operator.contains('>'),
        None => false,
    };
    holds.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_follow_sql() {
        let properties = vec![("total".into(), 11.into()), ("kind".into(), "it's_1".into())];
        let message = JmsMessage { properties, ..JmsMessage::to(Destination::queue("orders")) };
        let matches = |text| Selector::parse(text).unwrap().matches(&message);
        for text in [
            "total > 10 AND kind = 'it''s_1'",
            "total between 2 * 5 and 11.5",
            "absent = 1 OR -total <> 11",
            "kind LIKE 'it%!__' ESCAPE '!' and kind not in ('a', 'b')",
            "absent IS NULL AND NOT (JMSPriority < 4)",
        ] {
            assert!(matches(text), "{text}");
        }
        for text in ["NOT (absent = 1)", "total = '11'", "kind LIKE 'it'", "total IS NULL"] {
            assert!(!matches(text), "{text}");
        }
        for text in ["total >", "(total = 1", "kind = 'open", "total == 1", "a b", "a NOT"] {
            assert!(Selector::parse(text).is_err(), "{text}");
        }
    }
}
