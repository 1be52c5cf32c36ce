//! Where a call goes: the endpoint's address, as the message's control headers change it.

use arriero_core::difference;
use arriero_core::exchange::{Headers, Name, Origin, credentials};
use arriero_core::fault;
use arriero_core::options::{Settings, Uri, same_name};
use arriero_core::value::{Fault, Value};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Text, redact};
use arriero_syntax::yaml::Node;
use ecow::EcoString;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::headers;

/// What cannot stand in a URL as it is.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'~');

/// The address of an endpoint, encoded.
#[derive(Debug)]
pub(super) struct Address {
    /// The whole of it.
    pub uri: http::Uri,
    /// `scheme://host:port`.
    origin: String,
    path: String,
    query: Option<EcoString>,
    /// The query in its written order, which only a `toD` keeps.
    written_query: Option<EcoString>,
}

/// The headers with which a message changes the address of a call.
#[derive(Default)]
pub(super) struct ControlHeaders {
    pub uri: Option<EcoString>,
    pub path: Option<EcoString>,
    pub query: Option<EcoString>,
    pub raw_query: Option<EcoString>,
    /// The query of the request that started the exchange, if the route has not set another.
    pub callers_query: Option<EcoString>,
}

impl ControlHeaders {
    pub(super) fn of(table: &Headers) -> ControlHeaders {
        let text = |name: &Name| table.get(name).and_then(Value::to_text);
        let own_text = |name: &Name| table.get_if_set_by_route(name).and_then(Value::to_text);
        let callers_text = |name: &Name| match table.get_with_origin(name) {
            Some((value, Origin::Request)) => value.to_text(),
            _ => None,
        };
        let query = own_text(&headers::QUERY);
        let raw_query = own_text(&headers::RAW_QUERY);
        let callers_query = match (&query, &raw_query) {
            (None, None) => {
                callers_text(&headers::RAW_QUERY).or_else(|| callers_text(&headers::QUERY))
            }
            _ => None,
        };
        let uri = text(&headers::URI);
        let path = text(&headers::PATH);
        ControlHeaders { uri, path, query, raw_query, callers_query }
    }

    pub(super) fn has_query(&self) -> bool {
        self.query.is_some() || self.callers_query.is_some()
    }
}

impl Address {
    /// Reads the address. Every option left in `settings` that Camel does not know is a parameter.
    pub(super) fn load(uri: &Uri, needs_tls: bool, settings: &mut Settings) -> Option<Address> {
        let loader = settings.loader;
        let (scheme, rest) = match uri.path.split_once("://") {
            Some((inner @ ("http" | "https"), rest)) => (inner, rest),
            _ => (&*uri.scheme, &*uri.path),
        };
        let scheme = if needs_tls { "https" } else { scheme };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if authority.contains('@') {
            let error = Diagnostic::unsupported(uri.span(), "a login in the address");
            return loader.report.refuse(error.help("use `authUsername` and `authPassword`"));
        }

        if path.contains(['[', ']']) {
            let error = Diagnostic::error(
                Problem::EndpointUri,
                uri.span(),
                "Camel refuses brackets in a path",
            );
            return loader.report.refuse(error.help("write `%5B` and `%5D`"));
        }

        let mut parameters = settings.take_where(|key| !is_camel_option(key));
        let joined = |parameters: &[(Text, Node)]| {
            let mut query = form_urlencoded::Serializer::new(String::new());
            for (key, node) in parameters {
                query.append_pair(key, &loader.text(key, node)?);
            }
            Some((!parameters.is_empty()).then(|| EcoString::from(query.finish())))
        };
        let written_query = joined(&parameters)?;
        parameters.sort_by(|(a, _), (b, _)| str::cmp(a, b));
        let query = joined(&parameters)?;

        let origin = format!("{scheme}://{authority}");
        let path = encode(path);
        let Some(whole) = join(&(origin.clone() + &path), query.as_deref()) else {
            let error = Diagnostic::error(
                Problem::EndpointUri,
                uri.span(),
                format!("`{uri}` is not an address"),
            );
            return loader.report.refuse(error.help("write one such as `http://host:8080/path`"));
        };
        Some(Address { uri: whole, origin, path, query, written_query })
    }

    pub(super) fn has_query(&self) -> bool {
        self.query.is_some()
    }

    /// Whether it has more than a host and a port.
    pub(super) fn has_path_or_query(&self) -> bool {
        self.path.len() > 1 || self.has_query()
    }

    /// As in Camel, the path and query of a `toD` take the place of the message's own.
    pub(super) fn override_control_headers(&self, control: &mut ControlHeaders) {
        if !self.path.is_empty() {
            control.path = Some(self.path.as_str().into());
        }
        control.query = self.written_query.clone().or(control.query.take());
    }

    /// The URI to call. A dynamic address has its path in `control`.
    pub(super) fn resolve(
        &self,
        control: &ControlHeaders,
        is_bridge: bool,
        is_dynamic: bool,
    ) -> Result<http::Uri, Fault> {
        let other = if is_bridge { None } else { control.uri.as_deref() };
        let query = control.raw_query.as_deref().or(control.query.as_deref());
        let has_query = query.is_some() || control.callers_query.is_some();
        if other.is_none() && control.path.is_none() && !has_query {
            return Ok(self.uri.clone());
        }
        let mut url = match other {
            Some(other) => encode(other),
            None if is_dynamic => self.origin.clone(),
            None => self.origin.clone() + &self.path,
        };
        if let Some(path) = control.path.as_deref().filter(|path| !path.is_empty()) {
            if climbs(path) {
                difference::HTTP_ADDRESS_DATA.announce();
                return Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "A path from a message cannot have a `.` or `..` segment"
                ));
            }
            let end = url.find('?').unwrap_or(url.len());
            let path = path.strip_prefix('/').unwrap_or(path);
            let slash = if url[..end].ends_with('/') || path.starts_with('/') { "" } else { "/" };
            url.insert_str(end, &format!("{slash}{}", encode(path)));
        }
        let (url, inner) =
            url.split_once('?').map_or((&*url, None), |(url, query)| (url, Some(query)));
        let own_query = query.or(self.query.as_deref()).or(inner);
        let query = match &control.callers_query {
            Some(callers) => {
                let merged = merge(own_query.unwrap_or_default(), callers, is_bridge);
                difference::HTTP_FORWARD.announce_if(|| *callers != merged);
                Some(encode(&merged))
            }
            None => own_query.map(encode),
        };
        join(url, query.as_deref()).ok_or_else(|| {
            fault!(
                "java.lang.IllegalArgumentException",
                "Invalid url: {}. To pass a request on, set bridgeEndpoint=true or remove the CamelHttp* headers",
                redact(url)
            )
        })
    }
}

/// The author's query, and then those of the caller's parameters that replace none of it. Only a
/// bridge passes on the ones that are named like secrets.
fn merge(own: &str, callers: &str, is_bridge: bool) -> String {
    let own_names: Vec<_> = parameter_names(own).collect();
    let is_passed_on = |parameter: &&str| {
        parameter_names(parameter)
            .all(|name| !own_names.contains(&name) && (is_bridge || !credentials::is_secret(&name)))
    };
    let own = Some(own).filter(|own| !own.is_empty());
    own.into_iter().chain(callers.split('&').filter(is_passed_on)).collect::<Vec<_>>().join("&")
}

/// The names that a server might read in a query. Some end a parameter at `;`, ignore case, or
/// take `a[]` for `a`.
fn parameter_names(query: &str) -> impl Iterator<Item = String> {
    let parameters = query.split(';').flat_map(|part| form_urlencoded::parse(part.as_bytes()));
    parameters.map(|(name, _)| name.split('[').next().unwrap_or_default().trim().to_lowercase())
}

fn is_camel_option(key: &str) -> bool {
    catalog::entries(Scope::Endpoint("http")).any(|entry| {
        same_name(entry.name, key) || entry.prefix().is_some_and(|prefix| key.starts_with(prefix))
    })
}

/// The URI, if it is one that can be called.
pub(super) fn join(url: &str, query: Option<&str>) -> Option<http::Uri> {
    let uri: http::Uri = match query {
        None | Some("") => url.parse().ok()?,
        Some(query) => format!("{url}?{query}").parse().ok()?,
    };
    let host = uri.host()?;
    let authority = uri.authority()?.as_str();
    let is_plain = authority == host || (uri.port().is_some() && !authority.contains('@'));
    (matches!(uri.scheme_str()?, "http" | "https") && !host.is_empty() && is_plain).then_some(uri)
}

/// Escapes what a URL cannot hold, and leaves escapes as they are.
fn encode(text: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for (index, piece) in text.split('%').enumerate() {
        if index > 0 {
            let is_escape =
                piece.as_bytes().get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
            encoded += if is_escape { "%" } else { "%25" };
        }
        encoded.extend(utf8_percent_encode(piece, UNSAFE));
    }
    encoded
}

/// Whether some server could read a segment of the path as `.` or `..`.
fn climbs(path: &str) -> bool {
    let path = percent_decode_str(path).decode_utf8_lossy();
    path.split(['/', '\\'])
        .any(|segment| matches!(segment.split([';', '?']).next(), Some("." | "..")))
}

/// Adds `toD` data to an address. In the host part it can be only a host name or a port, and in
/// the path only segments. Those that climb are refused later, when the whole path is known.
pub(super) fn escape(address: &mut String, data: &str) -> Result<(), Fault> {
    let written = address.split_once("://").map_or(address.as_str(), |(_, rest)| rest);
    let host_is_whole = written.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ']');
    if written.contains('/') || (host_is_whole && data.starts_with('/')) {
        difference::HTTP_ADDRESS_DATA.announce_if(|| data.contains(['?', '[', ']']));
        *address += &data.replace('?', "%3F").replace('[', "%5B").replace(']', "%5D");
        return Ok(());
    }
    // After a whole name, a dot or a colon would move the call to another domain or port. So
    // would anything at all after a domain or a port.
    let is_complete = host_is_whole && written.contains(['.', ':']);
    let fits = |letter: char| {
        letter.is_ascii_alphanumeric()
            || "-_".contains(letter)
            || (".:[]".contains(letter) && !host_is_whole)
    };
    if !data.chars().all(|letter| !is_complete && fits(letter)) {
        difference::HTTP_ADDRESS_DATA.announce();
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "Message data in the host part of an address must be a host name or a port, and cannot lengthen one that is written"
        ));
    }
    *address += data;
    Ok(())
}
