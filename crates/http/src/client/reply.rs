//! From a reply to the message, or to `HttpOperationFailedException`.

use arriero_core::exchange::{Exchange, Headers, Name, Origin, names};
use arriero_core::value::{Charset, Fault, Map, Stream, Value};
use arriero_core::{difference, fault};
use arriero_syntax::source::redact;
use ecow::{EcoBytes, EcoString, eco_format};
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION, VARY};
use http::response::Parts;
use http::{HeaderName, Method, Response, StatusCode, Uri};
use hyper::ext::ReasonPhrase;

use super::{Endpoint, compression};
use crate::{charset, headers};

static ACCEPT: Name = Name::known("Accept");
static STATUS_TEXT: Name = Name::known("CamelHttpResponseText");
/// Camel makes a `byte[]` of a reply that declares a length up to this, and a stream of any other.
const MAX_BYTE_ARRAY: usize = 8192;

/// Puts the reply in the message's place. After a bad status, only the status is set.
pub(super) fn apply(
    endpoint: &Endpoint,
    method: &Method,
    uri: &Uri,
    reply: Response<EcoBytes>,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    let Endpoint { options, inherited, .. } = endpoint;
    let (mut head, bytes) = reply.into_parts();
    difference::HTTP_ACCEPT.announce_if(|| {
        let has_accept =
            !inherited.skip_request_headers && exchange.message.headers.get(&ACCEPT).is_some();
        !has_accept && depends_on_accept(&head)
    });
    let content_type = head.headers.get(CONTENT_TYPE).map(headers::text);
    let is_bodiless = method == Method::HEAD
        || matches!(head.status, StatusCode::NO_CONTENT | StatusCode::NOT_MODIFIED);
    let limit = exchange.context.config.limits.reply_size;
    let body = if is_bodiless || options.ignore_response_body {
        Value::Null
    } else {
        let accepts_compressed = options.is_bridge || endpoint.component.client.never_compress;
        let bytes =
            compression::decompress(bytes, &mut head.headers, uri, limit, accepts_compressed)?;
        let is_small = (1..=MAX_BYTE_ARRAY).contains(&bytes.len())
            && head.headers.contains_key(CONTENT_LENGTH);
        let kind = if is_small { Value::Bytes } else { |bytes| Stream::new(bytes).into() };
        charset::body(bytes, content_type.as_deref().unwrap_or_default(), kind)
    };
    let encoding = content_type.as_deref().map(charset::announced);
    let table = &mut exchange.message.headers;
    if options.throw_on_failure && !options.ok_statuses.contains(head.status) {
        set_status(table, &head);
        let text =
            body.to_text_in(encoding.unwrap_or(Charset::UTF_8)).unwrap_or_else(|_| body.to_text());
        return Err(failure(uri, &head, text));
    }

    let earlier = std::mem::take(table);
    table.reserve(earlier.iter().len() + head.headers.len() + 2);
    set_status(table, &head);
    let origin = if options.is_bridge { Origin::BridgedReply } else { Origin::Reply };
    if !inherited.skip_response_headers {
        for (name, value) in &head.headers {
            if !headers::is_internal(name.as_str()) {
                let name = headers::spelt(name).set_by(origin);
                headers::append(table, &name, listed(headers::text(value)));
            }
        }
    }
    if inherited.copy_headers {
        for (name, value) in earlier.iter() {
            let is_outdated =
                || headers::wire_name(name).is_some_and(|name| is_about_one_call(&name));
            // A header that the server only echoes is still that of whoever set it first.
            let is_unchanged = table.get(name).is_none_or(|replied| replied == value);
            if !value.is_null() && is_unchanged && !is_outdated() {
                table.set(name, value.clone());
            }
        }
    }
    exchange.message.set_body(body);
    if let Some(content_type) = &content_type {
        exchange.set_charset(charset::announced_name(content_type));
    }
    Ok(())
}

/// Whether the server shows that it has read the request's `Accept`.
fn depends_on_accept(head: &Parts) -> bool {
    let lists = head.headers.get_all(VARY).iter().filter_map(|list| list.to_str().ok());
    let mut names = lists.flat_map(|list| list.split(','));
    head.status == StatusCode::NOT_ACCEPTABLE
        || names.any(|name| name.trim().eq_ignore_ascii_case(&ACCEPT))
}

fn set_status(table: &mut Headers, head: &Parts) {
    table.set(&names::HTTP_RESPONSE_CODE, i32::from(head.status.as_u16()));
    table.set(&STATUS_TEXT, reason(head));
}

fn reason(head: &Parts) -> EcoString {
    match head.extensions.get::<ReasonPhrase>() {
        Some(own) => own.as_bytes().iter().copied().map(char::from).collect(),
        None => head.status.canonical_reason().unwrap_or_default().into(),
    }
}

/// `[a, b]` is how Camel sends a list. JSON is left whole.
fn listed(text: EcoString) -> Value {
    match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) if !items.contains(['"', '{', '[']) => {
            items.split(',').map(|item| item.trim().into()).collect::<Vec<Value>>().into()
        }
        json => {
            difference::HTTP_HEADER_TEXT.announce_if(|| json.is_some());
            text.into()
        }
    }
}

fn failure(uri: &Uri, head: &Parts, body: Option<EcoString>) -> Fault {
    let uri = redact(&uri.to_string());
    let code = i32::from(head.status.as_u16());
    let location = if head.status.is_redirection() {
        head.headers.get(LOCATION).map(headers::text)
    } else {
        None
    };
    let redirect = location.as_ref().map(|to| eco_format!(", redirectLocation: {}", redact(to)));
    let wire = head.headers.iter();
    let wire: Map = wire
        .map(|(name, value)| (EcoString::from(&*headers::spelt(name)), headers::text(value).into()))
        .collect();
    fault!(
        "org.apache.camel.http.base.HttpOperationFailedException",
        "HTTP operation failed invoking {uri} with statusCode: {code}{}",
        redirect.unwrap_or_default()
    )
    .with("uri", uri)
    .with("statusCode", code)
    .with("httpResponseCode", code)
    .with("statusText", reason(head))
    .with("httpResponseStatus", reason(head))
    .with("redirectError", head.status.is_redirection())
    .with("redirectLocation", location)
    .with("responseHeaders", wire.ignoring_case())
    .with("responseBody", body)
}

/// Whether a header is dropped from the message once the call has been made.
#[rustfmt::skip]
fn is_about_one_call(name: &HeaderName) -> bool {
    headers::is_local(name) || matches!(
        name.as_str(),
        "content-encoding" | "content-language" | "content-location" | "content-md5"
            | "content-range" | "dav" | "depth" | "destination" | "etag" | "expect" | "expires"
            | "from" | "if" | "if-match" | "if-modified-since" | "if-none-match" | "if-range"
            | "if-unmodified-since" | "last-modified" | "location" | "lock-token" | "max-forwards"
            | "overwrite" | "proxy-authenticate" | "proxy-authorization" | "range" | "referer"
            | "retry-after" | "server" | "status-uri" | "te" | "timeout" | "user-agent" | "vary"
            | "www-authenticate"
    )
}
