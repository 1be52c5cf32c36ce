//! A call to an operation: the message fills in its address, and `http` does the rest.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::names::{HTTP_METHOD, HTTP_PATH};
use arriero_core::exchange::{Exchange, Name, Variable, names};
use arriero_core::options::{Settings, Uri, same_name};
use arriero_core::value::{Fault, Value};
use arriero_core::{fault, options};
use arriero_lang::formats::Codec;
use arriero_rest::{ACCEPT, Client, Configuration, MediaOptions, Mode, header};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::Text;
use ecow::EcoString;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Method;
use crate::{FEATURE, HTTP, QUERY, RAW_QUERY, URI};

/// What is escaped in message data: everything but a URL's unreserved characters.
const DATA: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

options! {
    pub struct CallOptions {
        /// The query, such as `q={text}&page={page?}`. A parameter with `?` is left out if it has
        /// no value.
        "queryParameters" => query: Option<EcoString>,
        /// With `json`, a body of maps and lists is sent as JSON. By default as in `restConfiguration`.
        "bindingMode" => mode: Option<Mode>,
        /// With `bindingMode=json`, the class that a JSON reply is read as, such as
        /// `java.util.Map`.
        "outType" => reply_class: Option<Text>,
        /// The component that makes the HTTP call.
        "producerComponentName" => _client: Client = "http",
    }
}

/// What is called. `{name}` in the path or as a value of the query is filled in for each message.
pub(super) struct RequestTemplate {
    pub method: Method,
    pub origin: EcoString,
    pub path: String,
    pub query: Vec<(EcoString, EcoString)>,
    pub media: MediaOptions,
}

/// A part of an address.
#[derive(Debug)]
enum Piece {
    Written(EcoString),
    /// The header, or else the variable, of one name.
    Data {
        header: Name,
        variable: Variable,
        is_optional: bool,
    },
}

#[derive(Debug)]
pub(super) struct Call {
    http: Arc<dyn ProducerConfig>,
    method: Value,
    /// Whether `http` is a bridge, which takes only a path and a query from the message.
    is_bridge: bool,
    origin: String,
    path: Vec<Piece>,
    query: Vec<(EcoString, Piece)>,
    media: MediaOptions,
    writer: Option<Arc<dyn Codec>>,
    reader: Option<Arc<dyn Codec>>,
}

impl Call {
    /// Each option left in `settings` is one of `http`, the value of a `{name}`, or a parameter.
    pub(super) fn load(
        template: RequestTemplate,
        options: &CallOptions,
        uri: &Uri,
        settings: &mut Settings,
    ) -> Option<Arc<dyn ProducerConfig>> {
        let RequestTemplate { method, origin, mut path, mut query, media } = template;
        let loader = settings.loader;
        let configuration = Configuration::of(loader)?;
        let mut of_http = Vec::new();
        for (name, node) in settings.take_where(|key| uri.described(key).is_none()) {
            let value = loader.text(&name, &node)?;
            let mark = format!("{{{name}}}");
            if path.contains(&mark) {
                path = path.replace(&mark, &utf8_percent_encode(&value, DATA).to_string());
            } else if catalog::entries(Scope::Endpoint("http")).any(|it| same_name(it.name, &name))
            {
                difference::REST_ADDRESS.announce_if(|| !same_name(&name, "bridgeEndpoint"));
                of_http.push((name, value));
            } else {
                query.retain(|(other, _)| name != **other);
                query.push((name.value().clone(), value.value().clone()));
            }
        }
        let is_bridge = of_http.iter().any(|(name, value)| {
            same_name(name, "bridgeEndpoint") && value.eq_ignore_ascii_case("true")
        });
        let (scheme, host) =
            origin.trim_end_matches('/').split_once("://").unwrap_or(("http", &origin));
        let [scheme, host] = [scheme, host].map(|part| Text::new(part, uri.span()));
        let origin = format!("{scheme}://{host}");
        let server = Uri { scheme, path: host, options: of_http };
        let load = HTTP.producer.as_ref()?.load;
        let http = server.settings(loader).read(|settings| load(&server, settings))?;
        FEATURE.require(uri.scheme.span(), loader.config);

        let mut writer = None;
        let mut reader = None;
        if options.mode.or(configuration.binding.mode) == Some(Mode::Json) {
            writer = Some(configuration.json("json.in.", None, loader)?);
            if let Some(class) = &options.reply_class {
                reader = Some(configuration.json("json.out.", Some(class), loader)?);
            }
        }
        let pieces = path.split_inclusive('}').flat_map(|part| {
            let (before, mark) = part.split_at(part.find('{').unwrap_or(part.len()));
            [before, mark].map(Piece::parse)
        });
        query.sort_by(|(one, _), (other, _)| one.cmp(other));
        let query = query.into_iter().map(|(name, value)| (name, Piece::parse(&value))).collect();
        let method = method.to_string().into();
        let path = pieces.collect();
        Some(Arc::new(Call { http, method, is_bridge, origin, path, query, media, writer, reader }))
    }

    fn address(&self, exchange: &Exchange) -> Result<String, Fault> {
        let mut address = self.origin.clone();
        for piece in &self.path {
            match (piece, piece.text(exchange)?.unwrap_or_default()) {
                (Piece::Written(_), text) => address += &text,
                (Piece::Data { .. }, data) => {
                    difference::REST_ADDRESS.announce_if(|| data.contains(['/', '?', '#', '%']));
                    escape(&mut address, &data)?;
                }
            }
        }
        if address.split('/').any(|segment| matches!(segment, "." | "..")) {
            difference::REST_ADDRESS.announce();
            return Err(fault!(
                "java.lang.IllegalArgumentException",
                "A path from a message cannot have a `.` or `..` segment"
            ));
        }
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, piece) in &self.query {
            query.extend_pairs(piece.text(exchange)?.map(|value| (name, value)));
        }
        let query = query.finish();
        Ok(if query.is_empty() { address } else { format!("{address}?{query}") })
    }

    /// The headers that must not reach `http`: those in the address, and those that would steer it.
    fn hidden_headers(&self) -> impl Iterator<Item = &Name> {
        let pieces = self.path.iter().chain(self.query.iter().map(|(_, piece)| piece));
        let data = pieces.filter_map(|piece| match piece {
            Piece::Data { header, .. } => Some(header),
            Piece::Written(_) => None,
        });
        data.chain([&URI, &HTTP_PATH, &RAW_QUERY]).chain((!self.query.is_empty()).then_some(&QUERY))
    }
}

impl Piece {
    fn parse(text: &str) -> Piece {
        let Some(mark) = text.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            return Piece::Written(text.into());
        };
        let name = mark.trim_end_matches('?');
        Piece::Data {
            header: Name::new(name),
            variable: Variable::named(name),
            is_optional: name != mark,
        }
    }

    fn text(&self, exchange: &Exchange) -> Result<Option<EcoString>, Fault> {
        let (header, variable, is_optional) = match self {
            Piece::Written(text) => return Ok(Some(text.clone())),
            Piece::Data { header, variable, is_optional } => (header, variable, is_optional),
        };
        let text = exchange.message.headers.get(header).and_then(Value::to_text);
        match text
            .map_or_else(|| variable.get(exchange).map(|it| it.to_text()), |it| Ok(Some(it)))?
        {
            None if !is_optional => {
                difference::REST_ADDRESS.announce();
                Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "The address needs a header or a variable named {}",
                    &**header
                ))
            }
            text => Ok(text),
        }
    }
}

/// Adds message data to a path as the text of one segment.
pub(super) fn escape(path: &mut String, data: &str) -> Result<(), Fault> {
    path.extend(utf8_percent_encode(data, DATA));
    Ok(())
}

impl ProducerConfig for Call {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(match self.http.clone().wire(wiring)? {
            Delivery::Awaited(http) => Delivery::Awaited(Arc::new(Caller { call: self, http })),
            other => other,
        })
    }
}

struct Caller {
    call: Arc<Call>,
    http: Arc<dyn Producer>,
}

impl Producer for Caller {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Caller { call, http } = self;
            let address = call.address(exchange)?;
            let message = &mut exchange.message;
            message.headers.set(&HTTP_METHOD, call.method.clone());
            for (name, types) in
                [(&names::CONTENT_TYPE, &call.media.produces), (&ACCEPT, &call.media.consumes)]
            {
                if let (None, Some(types)) = (message.headers.get(name), types) {
                    message.headers.set(name, types.clone());
                }
            }
            if let Some(writer) = &call.writer
                && !message.body().is_null()
                && !message.body().is_text_or_bytes()
            {
                writer.marshal(message)?;
            }
            difference::REST_ADDRESS.announce_if(|| message.headers.get(&HTTP_PATH).is_some());
            let held: Vec<_> =
                call.hidden_headers().filter_map(|it| message.headers.remove_entry(it)).collect();
            if call.is_bridge {
                let target = &address[call.origin.len()..];
                let (path, query) = target.split_once('?').unwrap_or((target, ""));
                message.headers.set(&HTTP_PATH, path);
                if !query.is_empty() {
                    message.headers.set(&RAW_QUERY, query);
                }
            }
            message.headers.set(&URI, address);
            let outcome = http.send(exchange).await;
            let headers = &mut exchange.message.headers;
            for name in [&URI, &HTTP_PATH, &RAW_QUERY] {
                headers.remove(name);
            }
            for (name, value) in held {
                if headers.get(&name).is_none() {
                    headers.set(&name, value);
                }
            }
            outcome?;
            let status =
                headers.get(&names::HTTP_RESPONSE_CODE).and_then(|it| it.to_long().ok()?);
            let is_json =
                header(exchange, &names::CONTENT_TYPE).is_none_or(|it| it.contains("json"));
            match &call.reader {
                Some(reader) if is_json && status < Some(300) && !exchange.body().is_null() => {
                    reader.unmarshal(&mut exchange.message)
                }
                _ => Ok(()),
            }
        })
    }
}
