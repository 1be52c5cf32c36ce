//! Where a statement's parameters get their values.

use std::sync::Arc;

use arriero_core::exchange::{Exchange, Name};
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, Value, ValueKind};
use arriero_core::{difference, fault};
use arriero_lang::sql::{Query, Source, Statement};
use ecow::EcoString;

use super::{Dialect, faults};

/// A statement with the values of one message.
pub(crate) struct Call<'a> {
    pub statement: &'a Statement,
    pub sql: Arc<str>,
    pub values: Vec<Value>,
    /// Whether the keys that it generates are asked for.
    pub wants_keys: bool,
}

/// Gives every statement of `query` its values, with the exchange's body as their source.
pub(crate) fn bind<'a>(
    query: &'a Query,
    dialect: Dialect,
    separator: char,
    exchange: &mut Exchange,
    calls: &mut Vec<Call<'a>>,
) -> Result<(), Fault> {
    bind_to(&exchange.body().clone(), query, dialect, separator, exchange, calls)
}

/// Gives every statement of `query` its values, with `body` as their source. Simple still sees the
/// exchange's own body.
pub(crate) fn bind_to<'a>(
    body: &Value,
    query: &'a Query,
    dialect: Dialect,
    separator: char,
    exchange: &mut Exchange,
    calls: &mut Vec<Call<'a>>,
) -> Result<(), Fault> {
    let all = || query.statements.iter().flat_map(|statement| &statement.parameters);
    let bare = all().filter(|(_, parameter)| matches!(parameter.source, Source::Position)).count();
    let positional = match body {
        _ if bare == 0 || bare < all().count() => Vec::new(),
        text @ Value::Str(_) if bare == 1 => vec![text.clone()],
        body => items(body, separator),
    };
    if positional.len() != bare {
        let expected = all().count();
        let found = all().count() - bare + positional.len();
        return Err(faults::translated(fault!(
            "java.sql.SQLException",
            "Number of parameters mismatch. Expected: {expected}, was: {found}"
        )));
    }
    let mut positional = positional.into_iter();
    for statement in &query.statements {
        let mut values = Vec::with_capacity(statement.parameters.len());
        let mut lengths = vec![];
        for (_, parameter) in &statement.parameters {
            let value = match &parameter.source {
                Source::Position => positional.next().unwrap_or_default(),
                Source::Name(name) => look_up(name, body, exchange)?,
                Source::Simple(expression) => expression.evaluate(exchange)?,
            };
            if parameter.is_list {
                let list = items(&value, ',');
                lengths.push(list.len());
                values.extend(list.into_iter().map(bindable));
            } else {
                values.push(bindable(value));
            }
        }
        calls.push(Call {
            statement,
            sql: statement.sql(dialect, &lengths),
            values,
            wants_keys: false,
        });
    }
    Ok(())
}

/// What is stored for a value whose `toString()` a driver would take.
#[inline]
fn bindable(value: Value) -> Value {
    match ValueKind::of(&value) {
        ValueKind::Stream | ValueKind::File if let Some(bytes) = value.as_bytes() => {
            value.note_java_string();
            Value::Bytes(bytes.clone())
        }
        ValueKind::List | ValueKind::Map | ValueKind::Exception | ValueKind::Xml => {
            value.note_java_string();
            value
        }
        ValueKind::JsonNode => {
            difference::NODE_AS_VALUE
                .announce_if(|| JsonNode::inside(&value).and_then(Value::as_str).is_some());
            value
        }
        _ => value,
    }
}

/// The text that is stored for an object: compact JSON for a `JsonNode`, or its bare string.
pub(crate) fn stored_text(value: &Value) -> EcoString {
    match JsonNode::inside(value) {
        Some(Value::Str(text)) => text.clone(),
        _ => value.to_java_string(),
    }
}

fn look_up(name: &Name, body: &Value, exchange: &Exchange) -> Result<Value, Fault> {
    let in_body = match body {
        Value::Map(map) => map.get(name),
        _ => None,
    };
    let found = in_body
        .or_else(|| exchange.message.headers.get(name))
        .or_else(|| exchange.variables.get(name));
    found.map(Value::current).ok_or_else(|| {
        fault!(
            "org.apache.camel.RuntimeExchangeException",
            "Cannot find key [{}] in message body or headers to use when setting named parameter",
            &**name
        )
    })
}

/// The values that one value stands for, where several are wanted.
pub(crate) fn items(value: &Value, separator: char) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::List(items) => items.to_vec(),
        Value::Map(map) => map.iter().map(|(_, value)| value.clone()).collect(),
        Value::Str(text) => split(text, separator),
        single => vec![single.clone()],
    }
}

/// Splits at each separator outside quotes. A quote counts only around a whole item, so `O'Hara`
/// keeps its own. Camel skips empty items.
fn split(mut text: &str, separator: char) -> Vec<Value> {
    let mut items = Vec::new();
    loop {
        text = text.trim_start_matches(|next: char| next == separator || next.is_whitespace());
        let Some(first) = text.chars().next() else { return items };
        let quoted = text.strip_prefix(['\'', '"']).and_then(|rest| rest.split_once(first));
        let ends_item =
            |rest: &str| rest.trim_start().chars().next().is_none_or(|c| c == separator);
        let (item, rest) = quoted.filter(|(_, rest)| ends_item(rest)).unwrap_or_else(|| {
            let (item, rest) = text.split_once(separator).unwrap_or((text, ""));
            difference::SQL_TEXT_AS_WRITTEN
                .announce_if(|| !rest.is_empty() && item.matches('\'').count() % 2 == 1);
            (item.trim_end(), rest)
        });
        items.push(item.into());
        text = rest;
    }
}
