//! Messages as checks see them: as JSON.

use arriero_core::exchange::{Exchange, Table};
use arriero_core::value;
use arriero_core::value::Value;
use http::HeaderMap;
use serde_json::{Value as Json, json};

/// HTTP headers as checks see them.
pub(super) fn http_fields(headers: &HeaderMap) -> Json {
    headers
        .iter()
        .map(|(name, it)| (name.as_str(), String::from_utf8_lossy(it.as_bytes())))
        .collect()
}

/// An exchange's headers and body as checks see them.
pub(super) fn message_fields(exchange: &Exchange) -> Json {
    let headers = table_fields(&exchange.message.headers, str::to_ascii_lowercase);
    json!({"headers": headers, "body": to_json(exchange.body())})
}

/// Headers or variables, each under the `key` of its name.
pub(super) fn table_fields<const IGNORES_CASE: bool>(
    table: &Table<IGNORES_CASE>,
    key: fn(&str) -> String,
) -> Json {
    table.iter().map(|(name, value)| (key(name), to_json(value))).collect()
}

/// A value as checks see it.
pub(super) fn to_json(value: &Value) -> Json {
    match value {
        Value::Str(_)
        | Value::Bytes(_)
        | Value::Stream(_)
        | Value::File(_)
        | Value::Object(_)
        | Value::Decimal(_) => value.to_text().as_deref().into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(map) => map.iter().map(|(key, it)| (key.as_str(), to_json(it))).collect(),
        _ => value::json::to_text(value).parse().unwrap_or_default(),
    }
}
