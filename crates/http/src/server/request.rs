//! From a request to an exchange.

use std::io::Write;
use std::pin::pin;

use arriero_core::exchange::{Exchange, Headers, Name, Origin, names};
use arriero_core::value::{Map, MapClass, Stream, Value};
use arriero_core::{difference, workers};
use bytes::Bytes;
use ecow::{EcoBytes, EcoString};
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use http::request::Parts;
use http_body_util::BodyExt;
use hyper::body::Body;
use tempfile::NamedTempFile;

use super::capacity::BodyReservation;
use super::endpoint::Endpoint;
use super::form::{self, Form, Upload};
use super::refusal::Refusal;
use crate::{charset, headers, media_types};

/// Room for Camel's own headers, and for a few that the route will set.
const MORE_HEADERS: usize = 12;
/// What a body's stated length may reserve before any of it has arrived.
const MAX_RESERVED: usize = 64 * 1_024;

static URL: Name = Name::known("CamelHttpUrl");
static CHARACTER_ENCODING: Name = Name::known("CamelHttpCharacterEncoding");
static FILE_CONTENT_TYPE: Name = Name::known("CamelFileContentType");
static UPLOAD_COUNT: Name = Name::known("CamelAttachmentsSize");
static LOCAL_ADDRESS: Name = Name::known("CamelVertxPlatformHttpLocalAddress");
static REMOTE_ADDRESS: Name = Name::known("CamelVertxPlatformHttpRemoteAddress");

/// The two ends of a connection, formatted once for all its requests.
pub(super) struct Addresses {
    pub local: Value,
    pub remote: Value,
    /// Whether the client is on this machine.
    pub is_loopback: bool,
}

/// The whole body. One that says it is over the limit is refused unread.
pub(super) async fn read_body(
    body: impl Body<Data = Bytes>,
    limit: usize,
    reservation: &mut BodyReservation<'_>,
) -> Result<EcoBytes, Refusal> {
    let stated = usize::try_from(body.size_hint().lower()).ok().filter(|&stated| stated <= limit);
    let mut whole = EcoBytes::with_capacity(stated.ok_or(Refusal::TooLarge)?.min(MAX_RESERVED));
    let mut body = pin!(body);
    while !body.is_end_stream() {
        let Some(frame) = body.frame().await else { break };
        let Ok(data) = frame.map_err(|_| Refusal::Malformed)?.into_data() else { continue };
        if data.len() > limit - whole.len() {
            return Err(Refusal::TooLarge);
        }
        reservation.grow_to(whole.len() + data.len())?;
        whole.extend_from_slice(&data);
    }
    Ok(whole)
}

/// Puts a request into a new exchange. `path` is the normalised one.
pub(super) fn fill(
    exchange: &mut Exchange,
    endpoint: &Endpoint,
    head: &Parts,
    path: &str,
    body: EcoBytes,
    addresses: Option<&Addresses>,
) -> Result<(), Refusal> {
    let most = exchange.context.config.limits.http_fields.most;
    let mut builder = HeaderBuilder { table: &mut exchange.message.headers };
    builder.table.reserve(head.headers.len() + MORE_HEADERS);
    builder.headers(head);
    if let Some(query) = head.uri.query() {
        for (name, value) in form::query(query, most)? {
            builder.parameter(name, value);
        }
    }

    if path.contains('%') && percent_encoding::percent_decode_str(path).decode_utf8().is_err() {
        difference::STRICT_TEXT.announce();
        return Err(Refusal::Malformed);
    }

    let content_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let encoding = content_type.and_then(charset::of);
    let is_framed = || {
        head.headers.contains_key(CONTENT_LENGTH) || head.headers.contains_key(TRANSFER_ENCODING)
    };
    let stream = |bytes| Stream::new(bytes).into();
    let body = match content_type.and_then(|content_type| Form::read(content_type, &body, most)) {
        Some(form) => builder.form(form?, endpoint.options.form_as_body),
        None if body.is_empty() && !is_framed() => Value::Null,
        None if encoding.is_none() || head.headers.contains_key(CONTENT_ENCODING) => stream(body),
        None => charset::body(body, content_type.unwrap_or_default(), stream),
    };

    let HeaderBuilder { table } = builder;
    // These come last, so that nothing else in the request can stand in for them.
    endpoint.path.parameters(path, |name, value| {
        difference::HTTP_PATH_PARAMETER.announce_if(|| table.get(name).is_some());
        table.set(name, value)
    });
    describe(table, head, path, addresses);
    if let Some(encoding) = encoding {
        table.set(&CHARACTER_ENCODING, encoding);
        exchange.set_charset(charset::announced_name(content_type.unwrap_or_default()));
    }
    exchange.message.set_body(body);
    Ok(())
}

/// Gives an uploaded body a file, if the application reads its path. The file goes when the result
/// is dropped.
pub(super) fn save_upload(exchange: &mut Exchange) -> Result<Option<NamedTempFile>, Refusal> {
    let facts = &exchange.context.config.facts;
    let Value::Bytes(content) = exchange.body() else { return Ok(None) };
    if exchange.message.headers.get(&UPLOAD_COUNT).is_none()
        || !(facts.mentions(&names::FILE_PATH) || facts.mentions("file:path"))
    {
        return Ok(None);
    }
    let save = || NamedTempFile::new().and_then(|mut file| file.write_all(content).map(|()| file));
    let file = workers::wait(save).map_err(|_| Refusal::Unwritable)?;
    exchange.message.headers.set(&names::FILE_PATH, &*file.path().to_string_lossy());
    Ok(Some(file))
}

/// The headers of a new message, each marked as the caller's.
struct HeaderBuilder<'a> {
    table: &'a mut Headers,
}

impl HeaderBuilder<'_> {
    /// The table is still empty, so a name that the request has once needs no search.
    fn headers(&mut self, head: &Parts) {
        let has_repeats = head.headers.len() > head.headers.keys_len();
        for (name, value) in
            head.headers.iter().filter(|(name, _)| !headers::is_internal(name.as_str()))
        {
            let name = headers::spelt(name).set_by(Origin::Request);
            if has_repeats {
                headers::append(self.table, &name, headers::text(value).into())
            } else {
                self.table.add(&name, headers::text(value).into())
            }
        }
    }

    fn parameter(&mut self, name: EcoString, value: EcoString) {
        let name = Name::new(name).set_by(Origin::Parameter);
        headers::append(self.table, &name, value.into());
    }

    /// Adds the fields of a form, and returns the body: its only file, or else its fields as a map.
    fn form(&mut self, form: Form, as_body: bool) -> Value {
        let mut map = Map::default();
        map.class = MapClass::Hash;
        for (name, value) in form.fields {
            let earlier = map.insert(name.clone(), Value::Null);
            map.insert(name.clone(), headers::gather(earlier, value.clone().into()));
            self.parameter(name, value);
        }
        if let Some(uploads) = &form.uploads {
            self.table.set(&UPLOAD_COUNT, Value::integer(uploads.len() as i64));
        }
        let Some([Upload { name, content_type, content }]) = form.uploads.as_deref() else {
            return (as_body && !map.is_empty()).then_some(map).into();
        };
        let declared = content_type.as_deref().unwrap_or(media_types::BINARY);
        self.table.set(&names::FILE_NAME, name.clone());
        self.table.set(&names::FILE_LENGTH, content.len() as i64);
        self.table.set(&FILE_CONTENT_TYPE, media_types::of_file(name).unwrap_or(declared));
        content.clone().into()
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
        table.set(&headers::QUERY.clone().set_by(Origin::Request), query.clone());
        table.set(&headers::RAW_QUERY.clone().set_by(Origin::Request), query);
    }
    if let Some(Addresses { local, remote, .. }) = addresses {
        table.set(&LOCAL_ADDRESS, local.clone());
        table.set(&REMOTE_ADDRESS, remote.clone());
    }
}
