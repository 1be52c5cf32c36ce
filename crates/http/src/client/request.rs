//! From a message to a request.

use std::io::Read;

use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::exchange::{Exchange, Name, Origin, credentials, names};
use arriero_core::value::{Fault, JavaType, Value, ValueKind};
use arriero_core::{difference, fault};
use bytes::Bytes;
use ecow::{EcoString, eco_format};
use flate2::Compression;
use flate2::read::GzEncoder;
use http::header::{self, Entry};
use http::{HeaderMap, HeaderValue, Method, Request};

use super::address::ControlHeaders;
use super::call::Call;
use super::options::Verb;
use super::{Endpoint, compression};
use crate::{charset, headers, media_types};

pub(super) const USER_AGENT: HeaderValue =
    HeaderValue::from_static(concat!("arriero/", env!("CARGO_PKG_VERSION")));
const GZIP_START: [u8; 2] = [0x1f, 0x8b];

pub(super) fn build(
    endpoint: &Endpoint,
    exchange: &mut Exchange,
    is_dynamic: bool,
    left_out: &LeftOutWarning,
) -> Result<Call, Fault> {
    let Endpoint { address, options, inherited, .. } = endpoint;
    let mut control = if inherited.skip_control_headers {
        ControlHeaders::default()
    } else {
        ControlHeaders::of(&exchange.message.headers)
    };
    if is_dynamic {
        difference::HTTP_DYNAMIC_PATH
            .announce_if(|| inherited.skip_control_headers && address.has_path_or_query());
        address.override_control_headers(&mut control);
    }
    let mut request = Request::new(Bytes::new());
    *request.uri_mut() = address.resolve(&control, options.is_bridge, is_dynamic)?;
    let (method, has_body) = match verb(endpoint, exchange, &control)? {
        Verb::Get => (Method::GET, options.get_with_body),
        Verb::Post => (Method::POST, true),
        Verb::Put => (Method::PUT, true),
        Verb::Patch => (Method::PATCH, true),
        Verb::Delete => (Method::DELETE, options.delete_with_body),
        Verb::Head => (Method::HEAD, false),
        Verb::Options => (Method::OPTIONS, false),
        Verb::Trace => (Method::TRACE, false),
    };
    *request.method_mut() = method;
    if !inherited.skip_request_headers {
        let bridged_query = if options.is_bridge { control.query.as_deref() } else { None };
        let query = bridged_query.unwrap_or_default();
        let wire = request.headers_mut();
        copy_headers(exchange, options.is_bridge, query, wire, left_out)?;
    }
    add_own_headers(endpoint, exchange, request.headers_mut());
    if has_body {
        *request.body_mut() = body(endpoint, exchange, request.headers_mut())?;
        let length = request.body().len().into();
        request.headers_mut().insert(header::CONTENT_LENGTH, length);
    }
    // Camel's client cannot send a stream twice. It sends nodes as streams.
    let is_stream = matches!(
        ValueKind::of(exchange.body()),
        ValueKind::Stream | ValueKind::JsonNode | ValueKind::Xml
    );
    let is_repeatable = request.body().is_empty() || !is_stream;
    Ok(Call { request, is_repeatable, logs_in: true })
}

fn verb(endpoint: &Endpoint, exchange: &Exchange, control: &ControlHeaders) -> Result<Verb, Fault> {
    if let Some(verb) = endpoint.options.method {
        return Ok(verb);
    }
    let named = exchange.message.headers.get(&headers::METHOD);
    difference::NODE_AS_VALUE.announce_if(|| named.map(ValueKind::of) == Some(ValueKind::JsonNode));
    let named = named.and_then(Value::to_text);
    if !endpoint.inherited.skip_control_headers
        && let Some(name) = named
    {
        return Verb::named(&name).ok_or_else(|| {
            fault!(
                "org.apache.camel.TypeConversionException",
                "CamelHttpMethod is not an HTTP method"
            )
            .caused_by(fault!("java.lang.IllegalArgumentException", "No method is named {name}"))
        });
    }
    let has_query = endpoint.address.has_query()
        || control.uri.as_ref().map_or(control.has_query(), |uri| uri.contains('?'));
    Ok(match exchange.body() {
        _ if has_query => Verb::Get,
        Value::Null => Verb::Get,
        Value::Stream(stream) if stream.bytes().is_empty() => Verb::Get,
        _ => Verb::Post,
    })
}

/// Copies the message's headers, except those that a bridge passes on in `query`.
fn copy_headers(
    exchange: &mut Exchange,
    is_bridge: bool,
    query: &str,
    wire: &mut HeaderMap,
    left_out: &LeftOutWarning,
) -> Result<(), Fault> {
    let in_query: Vec<_> = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name).collect();
    let mut secrets = Vec::new();
    for (name, value) in exchange.message.headers.iter() {
        let Some(wire_name) = headers::wire_name(name).filter(|name| !headers::is_local(name))
        else {
            continue;
        };
        if in_query.iter().any(|parameter| *parameter == **name) {
            continue;
        }
        if !credentials::goes_in_call(name, is_bridge) {
            difference::HTTP_FORWARD
                .announce_if(|| !is_bridge || name.origin() != Origin::Parameter);
            // Nobody means a reply's cookie for a request, and a bridge passes parameters on.
            if wire_name != header::SET_COOKIE && !is_bridge {
                let remedy = "It came from outside. To send it, set it with setHeader; to pass a \
                    request on with its credentials, write bridgeEndpoint=true";
                left_out.log(&exchange.context, name, "an HTTP call", remedy);
            }
            continue;
        }
        let mut texts = headers::texts(value);
        let text = match (texts.next(), texts.next()) {
            (None, _) => continue,
            (Some(only), None) => only,
            (Some(first), Some(second)) => {
                let all: Vec<_> = [first, second].into_iter().chain(texts).collect();
                eco_format!("[{}]", all.join(", "))
            }
        };
        if name.origin() == Origin::Route && credentials::is_secret(name) {
            secrets.push((name.clone().set_by(Origin::SentInCall), value.clone()));
        }
        wire.try_insert(wire_name, headers::wire_value(&text)).map_err(|_| {
            fault!("java.lang.IllegalArgumentException", "The request has too many headers")
        })?;
    }
    // A key that was meant for this server is not for the route's own caller.
    for (name, value) in secrets {
        exchange.message.headers.set(&name, value);
    }
    Ok(())
}

fn add_own_headers(endpoint: &Endpoint, exchange: &Exchange, wire: &mut HeaderMap) {
    let options = &endpoint.options;
    let preserved = options.preserve_host.then(|| header_text(exchange, &headers::HOST));
    if let Some(host) = preserved.flatten().or_else(|| options.custom_host.clone()) {
        wire.insert(header::HOST, headers::wire_value(&host));
    }
    if options.connection_close {
        wire.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    if let Entry::Vacant(entry) = wire.entry(header::USER_AGENT) {
        entry.insert(
            endpoint.inherited.user_agent.as_deref().map_or(USER_AGENT, headers::wire_value),
        );
    }
    compression::restrict_accepted(wire);
    if !endpoint.component.client.never_compress {
        wire.entry(header::ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip, deflate"));
    }
}

/// The text of a header, unless a caller's parameter of that name has set it.
fn header_text(exchange: &Exchange, name: &Name) -> Option<EcoString> {
    let (value, origin) = exchange.message.headers.get_with_origin(name)?;
    if origin == Origin::Parameter { None } else { value.to_text() }
}

/// The bytes to send. Their type goes into `wire`.
fn body(endpoint: &Endpoint, exchange: &Exchange, wire: &mut HeaderMap) -> Result<Bytes, Fault> {
    let content_type = header_text(exchange, &names::CONTENT_TYPE);
    let mut content_type = content_type.map(spaced).or_else(|| file_type(exchange).map(Into::into));
    let bytes = match exchange.body() {
        Value::Null => return Ok(Bytes::new()),
        Value::Str(text) => {
            if let Some(content_type) = &mut content_type
                && let Some(name) = exchange.properties.get(&names::CHARSET_NAME)
                && endpoint.inherited.add_charset
                && charset::of(content_type).is_none()
            {
                *content_type = eco_format!("{content_type}; charset={name}");
            }
            charset::encode(text, &mut content_type)
        }
        other if ValueKind::of(other).is_payload() => other.to_bytes()?,
        other => {
            let class = other.class_name();
            return Err(fault!(
                "org.apache.camel.InvalidPayloadException",
                "A body of type {class} cannot be sent. Marshal it, or convert it to String"
            )
            .caused_by(other.no_converter(JavaType::Bytes)));
        }
    };
    if let Some(content_type) = content_type {
        wire.insert(header::CONTENT_TYPE, headers::wire_value(&content_type));
    }
    let says_gzip = wire.get(header::CONTENT_ENCODING).is_some_and(|coding| coding == "gzip");
    if says_gzip && !endpoint.options.is_bridge && !bytes.starts_with(&GZIP_START) {
        let mut compressed = Vec::new();
        GzEncoder::new(&*bytes, Compression::default())
            .read_to_end(&mut compressed)
            .map_err(|error| fault!("java.util.zip.ZipException", "{error}"))?;
        return Ok(compressed.into());
    }
    Ok(Bytes::from_owner(bytes))
}

/// The media type that a file's name suggests, if the body is a file.
fn file_type(exchange: &Exchange) -> Option<&'static str> {
    let Value::File(file) = exchange.body() else { return None };
    Some(media_types::of_file(&file.path).unwrap_or(media_types::BINARY))
}

/// A media type with one space before each parameter, as Camel's client writes it.
fn spaced(content_type: EcoString) -> EcoString {
    if content_type.contains(';') && !content_type.contains('"') {
        content_type.split(';').map(str::trim).collect::<Vec<_>>().join("; ").into()
    } else {
        content_type
    }
}
