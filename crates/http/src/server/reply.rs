//! From an exchange that has ended to its reply.

use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::exchange::{Exchange, Name, Origin, credentials, names};
use arriero_core::value::{Fault, Value};
use arriero_core::{difference, fault};
use ecow::{EcoBytes, eco_format};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, Response, StatusCode};

use super::endpoint::Endpoint;
use crate::{charset, headers};

/// The reply. Its headers are gathered in the empty map `wire`, and stay there if it fails.
pub(super) fn build(
    exchange: &Exchange,
    endpoint: &Endpoint,
    wire: &mut HeaderMap,
    left_out: &LeftOutWarning,
) -> Result<Response<EcoBytes>, Fault> {
    let mut content_type = None;
    for (name, value) in exchange.message.headers.iter() {
        let Some(wire_name) = headers::wire_name(name) else { continue };
        if (wire_name != CONTENT_TYPE && !is_returned(&wire_name, endpoint))
            || endpoint.path.has_parameter(name)
        {
            continue;
        }
        if !credentials::goes_in_reply(name, endpoint.options.return_request_headers) {
            let row = if name.origin() == Origin::Reply {
                &difference::HTTP_FORWARD
            } else {
                &difference::HTTP_ECHO
            };
            row.announce_if(|| {
                endpoint.options.return_request_headers || !credentials::is_credential(name)
            });
            warn_of_left_out(name, exchange, left_out);
            continue;
        }
        if wire_name == CONTENT_TYPE {
            content_type = value.to_text();
            continue;
        }
        match value {
            // One text needs no copy of itself or of its name.
            Value::Str(text) => append(wire, wire_name, text)?,
            _ => {
                for text in headers::texts(value) {
                    append(wire, wire_name.clone(), &text)?;
                }
            }
        }
    }
    let body = match (&exchange.fault, exchange.body()) {
        (Some(fault), _) => {
            content_type = Some("text/plain; charset=utf-8".into());
            if endpoint.options.mute_exception {
                EcoBytes::new()
            } else {
                fault.note_wording();
                eco_format!("{fault:#}\n").into()
            }
        }
        (None, Value::Str(text)) => {
            let bytes = charset::encode(text, &mut content_type);
            difference::HTTP_REPLY_BODY.announce_if(|| bytes != text.as_bytes());
            bytes
        }
        (None, Value::Null) => EcoBytes::new(),
        (None, number) if number.is_number() => {
            difference::HTTP_REPLY_BODY.announce();
            number.to_bytes()?
        }
        (None, other) => other.to_payload().inspect_err(|_| {
            wire.extend(content_type.as_ref().map(|it| (CONTENT_TYPE, headers::wire_value(it))));
        })?,
    };
    if let Some(content_type) = content_type {
        wire.insert(CONTENT_TYPE, headers::wire_value(&content_type));
    }
    let mut reply = Response::new(body);
    *reply.status_mut() = status(exchange)?;
    *reply.headers_mut() = std::mem::take(wire);
    Ok(reply)
}

fn append(wire: &mut HeaderMap, name: HeaderName, text: &str) -> Result<(), Fault> {
    difference::HTTP_HEADER_TEXT.announce_if(|| text.contains(['\r', '\n']));
    match wire.try_append(name, headers::wire_value(text)) {
        Ok(_) => Ok(()),
        Err(_) => {
            Err(fault!("java.lang.IllegalArgumentException", "The reply has too many headers"))
        }
    }
}

/// Tells an author who may have meant a secret for the caller how to send it.
fn warn_of_left_out(name: &Name, exchange: &Exchange, left_out: &LeftOutWarning) {
    let remedy = match name.origin() {
        Origin::Route if !credentials::is_credential(name) => {
            "If the caller should get it, write returnHttpRequestHeaders=true"
        }
        Origin::Reply => {
            "If the caller should get it, set it with setHeader, or call with bridgeEndpoint=true"
        }
        _ => return,
    };
    left_out.log(&exchange.context, name, "the reply, as a secret", remedy);
}

fn status(exchange: &Exchange) -> Result<StatusCode, Fault> {
    let chosen = exchange
        .message
        .headers
        .get(&names::HTTP_RESPONSE_CODE)
        .map_or(Ok(None), Value::to_long)?;
    match (chosen, exchange.body()) {
        // A success left by an earlier call says nothing about the exchange.
        (None | Some(..300), _) if exchange.fault.is_some() => {
            difference::HTTP_FAILURE_STATUS.announce_if(|| chosen.is_some());
            Ok(StatusCode::INTERNAL_SERVER_ERROR)
        }
        (Some(code), _) => u16::try_from(code)
            .ok()
            .and_then(|code| StatusCode::from_u16(code).ok())
            .filter(|status| !status.is_informational())
            .ok_or_else(|| {
                fault!("java.lang.IllegalArgumentException", "{code} is not the status of a reply")
            }),
        (None, Value::Null) => Ok(StatusCode::NO_CONTENT),
        (None, Value::Str(text)) if text.trim_start().is_empty() => Ok(StatusCode::NO_CONTENT),
        (None, _) => Ok(StatusCode::OK),
    }
}

fn is_returned(name: &HeaderName, endpoint: &Endpoint) -> bool {
    !headers::is_local(name) && (endpoint.options.return_request_headers || !is_for_requests(name))
}

#[rustfmt::skip]
fn is_for_requests(name: &HeaderName) -> bool {
    matches!(
        name.as_str(),
        "a-im" | "accept" | "accept-charset" | "accept-datetime" | "accept-encoding"
            | "accept-language" | "access-control-request-headers"
            | "access-control-request-method" | "expect" | "forwarded" | "from" | "http2-settings"
            | "if-match" | "if-modified-since" | "if-none-match" | "if-range"
            | "if-unmodified-since" | "max-forwards" | "origin" | "prefer" | "range" | "referer"
            | "te" | "user-agent"
    )
}
