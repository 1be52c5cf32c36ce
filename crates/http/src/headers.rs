//! Between the headers of a message and those on the wire.

use std::sync::Arc;

use arriero_core::difference;
pub(crate) use arriero_core::exchange::names::{HTTP_METHOD as METHOD, HTTP_PATH as PATH};
use arriero_core::exchange::{Headers, Name};
use arriero_core::value::json::JsonNode;
use arriero_core::value::xml::XmlNode;
use arriero_core::value::{Value, strings};
use ecow::EcoString;
use http::{HeaderName, HeaderValue};

/// Header: where a request goes.
pub static URI: Name = Name::known("CamelHttpUri");
/// Header: a request's query.
pub static QUERY: Name = Name::known("CamelHttpQuery");
/// Header: a request's query, as it was sent.
pub static RAW_QUERY: Name = Name::known("CamelHttpRawQuery");
pub(crate) static HOST: Name = Name::known("Host");

/// Whether a header is Camel's own, and so neither taken from the wire nor put on it.
pub(crate) fn is_internal(name: &str) -> bool {
    strings::starts_ignoring_case(name, "camel")
}

/// Whether a header is about one connection or one body, and so never copied to the wire.
#[rustfmt::skip]
pub(crate) fn is_local(name: &HeaderName) -> bool {
    matches!(
        name.as_str(),
        "cache-control" | "connection" | "content-length" | "content-type" | "date" | "host"
            | "pragma" | "trailer" | "transfer-encoding" | "upgrade" | "via" | "warning"
    )
}

/// The name of a frequent header, hashed in advance.
pub(crate) fn frequent(name: &HeaderName) -> Option<Name> {
    macro_rules! names {
        ($($wire:literal => $spelt:literal,)*) => {
            match name.as_str() {
                $($wire => Some(const { Name::known($spelt) }),)*
                _ => None,
            }
        };
    }
    names! {
        "accept" => "Accept",
        "accept-encoding" => "Accept-Encoding",
        "accept-language" => "Accept-Language",
        "authorization" => "Authorization",
        "connection" => "Connection",
        "content-length" => "Content-Length",
        "content-type" => "Content-Type",
        "date" => "Date",
        "etag" => "ETag",
        "host" => "Host",
        "idempotency-key" => "Idempotency-Key",
        "transfer-encoding" => "Transfer-Encoding",
        "user-agent" => "User-Agent",
        "www-authenticate" => "WWW-Authenticate",
        "x-correlation-id" => "X-Correlation-Id",
    }
}

/// A header's name in its customary spelling: hyper does not keep the sender's.
pub(crate) fn spelt(name: &HeaderName) -> Name {
    frequent(name).unwrap_or_else(|| {
        let mut spelt = EcoString::from(name.as_str());
        let (mut rest, mut starts_word) = (spelt.make_mut(), true);
        while let Some((letter, later)) = rest.split_at_mut_checked(1) {
            if starts_word {
                letter.make_ascii_uppercase();
            }
            starts_word = letter == "-";
            rest = later;
        }
        Name::new(spelt)
    })
}

/// A value from the wire, one character for each byte, as Java reads it.
pub(crate) fn text(value: &HeaderValue) -> EcoString {
    match value.to_str() {
        Ok(ascii) => ascii.into(),
        Err(_) => value.as_bytes().iter().copied().map(char::from).collect(),
    }
}

/// The name for the wire; `None` if the header is internal or its name is not one that HTTP allows.
pub(crate) fn wire_name(name: &str) -> Option<HeaderName> {
    if is_internal(name) {
        return None;
    }
    let wire_name = HeaderName::from_bytes(name.as_bytes()).ok();
    difference::HTTP_HEADER_TEXT.announce_if(|| wire_name.is_none());
    wire_name
}

/// The value for the wire: Latin-1 if it fits and UTF-8 if not, with a space for each control
/// character, so that no value can end its line.
pub(crate) fn wire_value(text: &str) -> HeaderValue {
    if text == "application/json" {
        return HeaderValue::from_static("application/json");
    }
    if text.is_ascii()
        && let Ok(value) = HeaderValue::from_str(text)
    {
        return value;
    }
    let text = text.replace(|letter: char| letter.is_ascii_control(), " ");
    let latin1: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
    difference::HTTP_HEADER_TEXT.announce_if(|| latin1.is_err());
    HeaderValue::try_from(latin1.unwrap_or_else(|_| text.into_bytes()))
        .expect("no control character is left")
}

/// The texts of a header: one for each item of a list or a map, and none for null.
#[inline]
pub(crate) fn texts(value: &Value) -> impl Iterator<Item = EcoString> {
    let (only, several) = match value {
        Value::Str(text) => (Some(text.clone()), Vec::new()),
        Value::List(_) | Value::Map(_) | Value::Object(_) => (None, texts_of_items(value)),
        other => (text_of_item(other), Vec::new()),
    };
    only.into_iter().chain(several)
}

fn texts_of_items(value: &Value) -> Vec<EcoString> {
    let inside = JsonNode::inside(value);
    // The node of an empty document has nothing inside.
    difference::NODE_AS_VALUE
        .announce_if(|| inside.is_none() && value.class_name().ends_with(".MissingNode"));
    match inside {
        None | Some(Value::List(_)) => value.items().iter().filter_map(text_of_item).collect(),
        Some(_) => {
            difference::NODE_AS_VALUE.announce();
            Vec::from_iter(text_of_item(value))
        }
    }
}

fn text_of_item(item: &Value) -> Option<EcoString> {
    difference::HTTP_HEADER_TEXT.announce_if(|| matches!(item, Value::Bytes(_)));
    item.note_text();
    match JsonNode::inside(item) {
        Some(Value::Str(text)) => Some(text.clone()),
        Some(_) => {
            difference::NODE_AS_VALUE.announce();
            Some(item.to_java_string())
        }
        None => {
            // Which converter Camel takes for an attribute depends on what it has converted before.
            difference::NODE_AS_VALUE
                .announce_if(|| item.as_object().is_some_and(XmlNode::is_attribute));
            item.to_text()
        }
    }
}

/// Sets a header. One that is set again becomes a list.
pub(crate) fn append(headers: &mut Headers, name: &Name, value: Value) {
    let earlier = if headers.get(name).is_some() { headers.remove(name) } else { None };
    headers.set(name, gather(earlier, value));
}

/// `value` after the earlier values of the same name, if there are any.
pub(crate) fn gather(earlier: Option<Value>, value: Value) -> Value {
    match earlier {
        None => value,
        Some(Value::List(mut items)) => {
            Arc::make_mut(&mut items).push(value);
            Value::List(items)
        }
        Some(first) => vec![first, value].into(),
    }
}
