//! What an operation expects of requests and replies, checked as Camel's own validators check it.

use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::value::{Value, json};
use ecow::{EcoString, eco_format};

use super::{MediaOptions, RequestSchemas};

pub static ACCEPT: Name = Name::known("Accept");

/// What the description of an operation says of its requests and replies.
#[derive(Default)]
pub struct Expectations {
    pub defaults: Vec<(Name, Value)>,
    pub allowed: Vec<(Name, Vec<EcoString>)>,
    pub required_query: Vec<Name>,
    pub required_headers: Vec<Name>,
    pub needs_body: bool,
    pub schemas: RequestSchemas,
    /// The media types of the reply, by its status or `default`.
    pub reply_types: Vec<(EcoString, EcoString)>,
    pub reply_headers: Vec<Name>,
}

impl Expectations {
    pub(super) fn fill_defaults(&self, exchange: &mut Exchange) {
        for (name, value) in &self.defaults {
            if exchange.message.headers.get(name).is_none() {
                exchange.message.headers.set(name, value.clone());
            }
        }
    }

    /// The error is the status and the body to refuse the request with.
    pub(super) fn check_request(
        &self,
        media: &MediaOptions,
        exchange: &Exchange,
    ) -> Result<(), (i32, Option<&'static str>)> {
        let headers = &exchange.message.headers;
        let is_foreign = |(name, allowed): &(Name, Vec<EcoString>)| {
            headers
                .get(name)
                .is_some_and(|value| !allowed.iter().any(|it| value.as_str() == Some(it)))
        };
        let reason = if !fits(media.consumes.as_deref(), header(exchange, &names::CONTENT_TYPE)) {
            return Err((415, None));
        } else if !fits(media.produces.as_deref(), header(exchange, &ACCEPT)) {
            return Err((406, None));
        } else if lacks_any(exchange, &self.required_query) {
            "Some of the required query parameters are missing."
        } else if lacks_any(exchange, &self.required_headers) {
            "Some of the required HTTP headers are missing."
        } else if self.allowed.iter().any(is_foreign) {
            "Some of the query parameters or HTTP headers has a not-allowed value."
        } else if self.needs_body && is_blank(exchange.body()) {
            "The request body is missing."
        } else if is_broken_json(exchange) {
            "Invalid JSon payload."
        } else {
            return Ok(());
        };
        Err((400, Some(reason)))
    }

    /// The error is what is wrong with the reply.
    pub(super) fn check_reply(&self, exchange: &Exchange) -> Result<(), EcoString> {
        let status = exchange.message.headers.get(&names::HTTP_RESPONSE_CODE);
        let status = status.and_then(Value::to_text).unwrap_or("200".into());
        let types_of = |code: &str| self.reply_types.iter().rfind(|(other, _)| other == code);
        let types = types_of(&status).or_else(|| types_of("default")).map(|(_, types)| &**types);
        match header(exchange, &names::CONTENT_TYPE) {
            Some(own) if !fits(types, Some(own)) => {
                Err(eco_format!("Invalid content-type: {own} for response code: {status}"))
            }
            _ if lacks_any(exchange, &self.reply_headers) => {
                Err("Some of the response HTTP headers are missing.".into())
            }
            _ if is_broken_json(exchange) => Err("Invalid response JSon payload.".into()),
            _ => Ok(()),
        }
    }
}

/// A header, if it is text.
pub fn header<'a>(exchange: &'a Exchange, name: &Name) -> Option<&'a str> {
    exchange.message.headers.get(name)?.as_str()
}

/// Whether a body is absent or only white space.
pub(crate) fn is_blank(body: &Value) -> bool {
    match body {
        Value::Str(text) => text.trim().is_empty(),
        _ if let Some(bytes) = body.as_bytes() => bytes.trim_ascii().is_empty(),
        other => other.is_null(),
    }
}

fn lacks_any(exchange: &Exchange, names: &[Name]) -> bool {
    names.iter().any(|name| exchange.message.headers.get(name).is_none())
}

fn is_broken_json(exchange: &Exchange) -> bool {
    let content_type = header(exchange, &names::CONTENT_TYPE);
    content_type.is_some()
        && fits(Some("application/json"), content_type)
        && !is_blank(exchange.body())
        && json::parse_body(exchange.body(), exchange.context.config.limits.json_depth).is_err()
}

/// Whether one of `theirs` is among `ours`. If either is absent, they fit.
fn fits(ours: Option<&str>, theirs: Option<&str>) -> bool {
    let (Some(ours), Some(theirs)) = (ours, theirs) else { return true };
    let ours = ours.to_ascii_lowercase();
    let theirs = theirs.to_ascii_lowercase();
    let mut types = theirs.split(',').filter_map(|one| one.split(';').next()).map(str::trim);
    types.any(|one| one == "*/*" || ours.contains(one))
}
