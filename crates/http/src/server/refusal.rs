//! The server's own replies.

use arriero_syntax::limits::Limit;
use ecow::{EcoBytes, EcoString};
use http::header::{ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{Response, StatusCode};

use crate::headers;

/// Why a request gets the server's own reply and not a route's.
pub(super) enum Refusal {
    Malformed,
    /// Holds the challenge, if there is one.
    Unauthorized(Option<EcoString>),
    TooManyParameters,
    NotFound {
        is_head: bool,
    },
    WrongMethod {
        is_head: bool,
    },
    NotProduced,
    TooLarge,
    /// Too many bytes of other requests are in progress.
    Busy(Limit),
    NotConsumed,
    Unwritable,
    Stopping,
}

impl Refusal {
    pub(super) fn reply(self) -> Response<EcoBytes> {
        let text;
        let (status, body) = match self {
            Refusal::Malformed => (StatusCode::BAD_REQUEST, "Bad Request"),
            Refusal::Unauthorized(_) => (StatusCode::UNAUTHORIZED, "Unauthorized"),
            Refusal::TooManyParameters => (StatusCode::BAD_REQUEST, "Too many parameters"),
            Refusal::NotFound { .. } => {
                (StatusCode::NOT_FOUND, "<html><body><h1>Resource not found</h1></body></html>")
            }
            Refusal::WrongMethod { .. } => (StatusCode::METHOD_NOT_ALLOWED, ""),
            Refusal::NotProduced => (StatusCode::NOT_ACCEPTABLE, ""),
            Refusal::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "Request Entity Too Large"),
            Refusal::Busy(limit) => {
                text = format!("The requests in progress are over {limit}");
                (StatusCode::SERVICE_UNAVAILABLE, &*text)
            }
            Refusal::NotConsumed => (StatusCode::UNSUPPORTED_MEDIA_TYPE, ""),
            Refusal::Unwritable => (StatusCode::INTERNAL_SERVER_ERROR, "Internal Server Error"),
            Refusal::Stopping => (StatusCode::SERVICE_UNAVAILABLE, ""),
        };
        let header = match &self {
            Refusal::NotFound { is_head: false } => {
                Some((CONTENT_TYPE, "text/html; charset=utf-8"))
            }
            Refusal::WrongMethod { is_head: false } => Some((ALLOW, "")),
            Refusal::Unauthorized(Some(challenge)) => Some((WWW_AUTHENTICATE, challenge.as_str())),
            Refusal::Busy(_) => Some((RETRY_AFTER, "1")),
            _ => None,
        };
        let mut reply = Response::new(body.as_bytes().into());
        *reply.status_mut() = status;
        if let Some((name, text)) = header {
            reply.headers_mut().insert(name, headers::wire_value(text));
        }
        reply
    }
}
