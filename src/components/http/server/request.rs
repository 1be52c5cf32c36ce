//! From a request to an exchange, or to a refusal.

use std::pin::pin;

use bytes::Bytes;
use ecow::{EcoBytes, EcoString};
use http::header::{ALLOW, CONTENT_LENGTH, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use http::request::Parts;
use http::{Response, StatusCode};
use http_body_util::BodyExt;
use hyper::body::Body;

use super::endpoint::Endpoint;
use super::path::is_well_escaped;
use crate::components::http::{charset, headers};
use crate::exchange::{Exchange, Headers, Name};
use crate::source::names_secret;
use crate::value::{Map, Value};

/// The most parameters that a query may have, and the most fields in a form.
const MAX_PARAMETERS: usize = 1_024;
/// Room for Camel's own headers, and for a few that the route will set.
const MORE_HEADERS: usize = 12;
/// What a body's stated length may reserve before any of it has arrived.
const MAX_RESERVED: usize = 64 * 1_024;
/// How the names start of the reply headers that tell a browser what to do.
const INSTRUCTIONS: [&str; 8] = [
    "access-control-",
    "clear-site-data",
    "content-",
    "link",
    "location",
    "refresh",
    "set-cookie",
    "strict-transport-",
];

static URL: Name = Name::known("CamelHttpUrl");
static CHARACTER_ENCODING: Name = Name::known("CamelHttpCharacterEncoding");
static LOCAL_ADDRESS: Name = Name::known("CamelVertxPlatformHttpLocalAddress");
static REMOTE_ADDRESS: Name = Name::known("CamelVertxPlatformHttpRemoteAddress");

/// The two ends of a connection, formatted once for all its requests.
pub struct Addresses {
    pub local: Value,
    pub remote: Value,
}

/// Why a request gets the server's own reply and not a route's.
pub enum Refusal {
    Malformed,
    TooManyParameters,
    NotFound {
        is_head: bool,
    },
    /// Holds the methods that are served at the path.
    WrongMethod(String),
    NotProduced,
    TooLarge,
    NotConsumed,
    Multipart,
    Unwritable,
    Stopping,
}

impl Refusal {
    pub fn reply(self) -> Response<EcoBytes> {
        let (status, body) = match self {
            Refusal::Malformed => (StatusCode::BAD_REQUEST, "Bad Request"),
            Refusal::TooManyParameters => (StatusCode::BAD_REQUEST, "Too many parameters"),
            Refusal::NotFound { .. } => {
                (StatusCode::NOT_FOUND, "<html><body><h1>Resource not found</h1></body></html>")
            }
            Refusal::WrongMethod(_) => (StatusCode::METHOD_NOT_ALLOWED, ""),
            Refusal::NotProduced => (StatusCode::NOT_ACCEPTABLE, ""),
            Refusal::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "Request Entity Too Large"),
            Refusal::NotConsumed => (StatusCode::UNSUPPORTED_MEDIA_TYPE, ""),
            Refusal::Multipart => {
                (StatusCode::UNSUPPORTED_MEDIA_TYPE, "arriero does not support multipart/form-data")
            }
            Refusal::Unwritable => (StatusCode::INTERNAL_SERVER_ERROR, "Internal Server Error"),
            Refusal::Stopping => (StatusCode::SERVICE_UNAVAILABLE, ""),
        };
        let header = match &self {
            Refusal::NotFound { is_head: false } => {
                Some((CONTENT_TYPE, "text/html; charset=utf-8"))
            }
            Refusal::WrongMethod(allowed) => Some((ALLOW, allowed.as_str())),
            _ => None,
        };
        let mut reply = Response::new(body.as_bytes().into());
        *reply.status_mut() = status;
        reply.headers_mut().extend(header.map(|(name, text)| (name, headers::wire_value(text))));
        reply
    }
}

/// The whole body. One that says it is over the limit is refused unread.
pub async fn read_body(body: impl Body<Data = Bytes>, limit: usize) -> Result<EcoBytes, Refusal> {
    let stated = usize::try_from(body.size_hint().lower()).ok().filter(|&stated| stated <= limit);
    let mut whole = EcoBytes::with_capacity(stated.ok_or(Refusal::TooLarge)?.min(MAX_RESERVED));
    let mut body = pin!(body);
    while !body.is_end_stream() {
        let Some(frame) = body.frame().await else { break };
        let Ok(data) = frame.map_err(|_| Refusal::Malformed)?.into_data() else { continue };
        if data.len() > limit - whole.len() {
            return Err(Refusal::TooLarge);
        }
        whole.extend_from_slice(&data);
    }
    Ok(whole)
}

/// Puts a request into a new exchange. `path` is the normalised one.
pub fn fill(
    exchange: &mut Exchange,
    endpoint: &Endpoint,
    head: &Parts,
    path: &str,
    body: EcoBytes,
    addresses: Option<&Addresses>,
) -> Result<(), Refusal> {
    let mut filling = Filling { table: &mut exchange.message.headers, withheld: Vec::new() };
    filling.table.reserve(head.headers.len() + MORE_HEADERS);
    filling.headers(head);
    if let Some(query) = head.uri.query() {
        filling.parameters(query.as_bytes(), b"&;", None, |_, _| ())?;
    }

    let content_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let (media_type, encoding) =
        content_type.map_or(("", None), |text| (charset::essence(text), charset::of(text)));
    let is_framed = || {
        head.headers.contains_key(CONTENT_LENGTH) || head.headers.contains_key(TRANSFER_ENCODING)
    };
    let body = if media_type.eq_ignore_ascii_case("application/x-www-form-urlencoded") {
        let mut form = Map::default();
        filling.parameters(&body, b"&", encoding, |name, value| {
            let earlier = form.insert(name, Value::Null);
            form.insert(name, headers::gather(earlier, value.clone()));
        })?;
        (endpoint.options.form_as_body && !form.is_empty()).then_some(form).into()
    } else if media_type.eq_ignore_ascii_case("multipart/form-data") {
        return Err(Refusal::Multipart);
    } else if !body.is_empty() || is_framed() {
        charset::decode(body, encoding)
    } else {
        Value::Null
    };

    let Filling { table, withheld } = filling;
    // These come last, so that nothing else in the request can stand in for them.
    endpoint.path.parameters(path, |name, value| table.set(name, value));
    describe(table, head, path, addresses);
    if let Some(encoding) = encoding {
        table.set(&CHARACTER_ENCODING, encoding);
        exchange.properties.set(&charset::CHARSET_NAME, encoding);
    }
    exchange.message.set_body(body);
    headers::withhold(exchange, &withheld);
    Ok(())
}

/// The headers of a new message, and which of them must not be echoed.
struct Filling<'a> {
    table: &'a mut Headers,
    withheld: Vec<Name>,
}

impl Filling<'_> {
    fn headers(&mut self, head: &Parts) {
        for (name, value) in
            head.headers.iter().filter(|(name, _)| !headers::is_internal(name.as_str()))
        {
            let name = headers::frequent(name).unwrap_or_else(|| {
                let name = headers::spelt(name);
                self.withheld.extend(names_secret(&name).then(|| name.clone()));
                name
            });
            headers::append(self.table, &name, headers::text(value).into());
        }
    }

    /// Adds the parameters of a query or a form, and shows each to `seen`.
    fn parameters(
        &mut self,
        encoded: &[u8],
        separators: &[u8],
        encoding: Option<&str>,
        mut seen: impl FnMut(&str, &Value),
    ) -> Result<(), Refusal> {
        if !is_well_escaped(encoded) {
            return Err(Refusal::Malformed);
        }
        let pairs = encoded.split(|byte| separators.contains(byte)).filter(|pair| !pair.is_empty());
        for (count, pair) in pairs.enumerate() {
            let mut halves = pair.splitn(2, |&byte| byte == b'=');
            let mut next =
                || charset::decode_parameter(halves.next().unwrap_or_default(), encoding);
            let (name, value) = (Name::new(next()), Value::from(next()));
            if count == MAX_PARAMETERS {
                return Err(Refusal::TooManyParameters);
            } else if headers::is_internal(&name) {
                continue;
            }
            let starts_with = |start: &&str| {
                name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            if names_secret(&name) || INSTRUCTIONS.iter().any(starts_with) {
                self.withheld.push(name.clone());
            }
            seen(&name, &value);
            headers::append(self.table, &name, value);
        }
        Ok(())
    }
}

/// Sets Camel's own headers.
fn describe(table: &mut Headers, head: &Parts, path: &str, addresses: Option<&Addresses>) {
    // Never the absolute form, with which a caller could choose where a later `to` goes.
    let target = head.uri.path_and_query().map_or("/", |target| target.as_str());
    let host = head.headers.get(HOST).and_then(|host| host.to_str().ok());
    let host = host.or(head.uri.authority().map(|host| host.as_str())).unwrap_or_default();
    let mut url = EcoString::with_capacity("http://".len() + host.len() + target.len());
    url.extend(["http://", host, target]);
    let path = EcoString::from(path);
    table.set(&headers::URI, if path == target { path.clone() } else { target.into() });
    table.set(&headers::PATH, path);
    table.set(&headers::METHOD, head.method.as_str());
    table.set(&URL, url);
    if let Some(query) = head.uri.query().map(Value::from) {
        table.set(&headers::QUERY, query.clone());
        table.set(&headers::RAW_QUERY, query);
    }
    if let Some(Addresses { local, remote }) = addresses {
        table.set(&LOCAL_ADDRESS, local.clone());
        table.set(&REMOTE_ADDRESS, remote.clone());
    }
}
