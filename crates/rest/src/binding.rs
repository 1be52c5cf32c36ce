//! What happens to a request before its route, and to the reply after it.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::names::HTTP_METHOD;
use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::options::Loader;
use arriero_core::value::Value;
use arriero_lang::formats::Codec;

use super::configuration::Mode;
use super::validation::{ACCEPT, header, is_blank};
use super::{Answer, Configuration, Expectations, MediaOptions, Operation};

static ORIGIN: Name = Name::known("Origin");
const ALLOW_ORIGIN: &str = "Access-Control-Allow-Origin";
const ALLOW_CREDENTIALS: &str = "Access-Control-Allow-Credentials";
const CORS_DEFAULTS: [(&str, &str); 4] = [
    (ALLOW_ORIGIN, "*"),
    (
        "Access-Control-Allow-Methods",
        "GET, HEAD, POST, PUT, DELETE, TRACE, OPTIONS, CONNECT, PATCH",
    ),
    (
        "Access-Control-Allow-Headers",
        "Origin, Accept, X-Requested-With, Content-Type, Access-Control-Request-Method, \
         Access-Control-Request-Headers",
    ),
    ("Access-Control-Max-Age", "3600"),
];

pub(crate) struct Binding {
    /// What reads requests and what writes replies, if they are bound.
    json: Option<[Arc<dyn Codec>; 2]>,
    /// Whether XML is left as it is, and not taken for JSON.
    is_auto: bool,
    media: MediaOptions,
    expectations: Expectations,
    answer: Option<Answer>,
    /// Empty without CORS. The first is the origin.
    cors: Vec<(Name, Value)>,
    /// Whether the caller's origin stands in for `*`, which browsers refuse with credentials.
    echoes_origin: bool,
    skips_errors: bool,
    checks_requests: bool,
    checks_replies: bool,
    drops_empty: bool,
}

/// The kind of text that some media types name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Json,
    Xml,
    Other,
}

impl Syntax {
    fn of(types: Option<&str>) -> Syntax {
        let types = types.unwrap_or_default().as_bytes();
        let has = |word: &[u8]| types.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word));
        match (has(b"json"), has(b"xml")) {
            (true, _) => Syntax::Json,
            (_, true) => Syntax::Xml,
            _ => Syntax::Other,
        }
    }
}

impl Binding {
    pub(crate) fn load(
        operation: Operation,
        configuration: &Configuration,
        loader: Loader,
    ) -> Option<Binding> {
        let Operation { media, options, expectations, class, answer, .. } = operation;
        let options = options.or(&configuration.binding);
        let json = match options.mode {
            Some(Mode::Json | Mode::Auto) => Some([
                configuration.json("json.in.", class.as_ref(), loader)?,
                configuration.json("json.out.", None, loader)?,
            ]),
            Some(Mode::Off) | None => None,
        };
        let mut cors = Vec::new();
        if options.has_cors == Some(true) {
            cors.extend(CORS_DEFAULTS.map(|(name, value)| (Name::new(name), Value::from(value))));
            for (name, value) in &configuration.cors_headers {
                match cors.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
                    Some((_, default)) => *default = value.value().clone().into(),
                    None => cors.push((Name::new(&**name), value.value().clone().into())),
                }
            }
        }
        let says = |name: &str, word: &str| {
            let is_it = |(other, value): &(Name, Value)| {
                other.eq_ignore_ascii_case(name)
                    && value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            cors.iter().any(is_it)
        };
        Some(Binding {
            echoes_origin: says(ALLOW_ORIGIN, "*") && says(ALLOW_CREDENTIALS, "true"),
            skips_errors: options.skips_errors != Some(false),
            checks_requests: options.checks_requests == Some(true),
            checks_replies: options.checks_replies == Some(true),
            drops_empty: options.drops_empty == Some(true),
            is_auto: options.mode == Some(Mode::Auto),
            json,
            media,
            expectations,
            answer,
            cors,
        })
    }

    /// Prepares a request, and returns what its caller accepts; `None` if it is already answered.
    /// A body that cannot be read leaves a failure for the route's error handler.
    pub(crate) fn before(&self, exchange: &mut Exchange) -> Option<Syntax> {
        if header(exchange, &HTTP_METHOD) == Some("OPTIONS") {
            return None;
        }
        let wanted = Syntax::of(header(exchange, &ACCEPT));
        self.expectations.fill_defaults(exchange);
        if self.checks_requests
            && let Err((status, reason)) = self.expectations.check_request(&self.media, exchange)
        {
            reply(exchange, status, reason.into());
            return None;
        }
        match self.expectations.schemas.check(exchange) {
            Ok(None) => {}
            Ok(Some(reason)) => {
                difference::CONTRACT_SCHEMAS.announce();
                exchange.message.headers.set(&names::CONTENT_TYPE, "text/plain; charset=UTF-8");
                reply(exchange, 400, reason.into());
                return None;
            }
            Err(fault) => {
                exchange.fault = Some(fault);
                return Some(wanted);
            }
        }
        if let Some(answer) = &self.answer {
            answer(exchange);
            return None;
        }
        let Some([reader, _]) = &self.json else { return Some(wanted) };
        if self.is_auto && self.is_xml(exchange) {
            return Some(if wanted == Syntax::Json { wanted } else { Syntax::Xml });
        }
        if is_blank(exchange.body()) {
            exchange.message.set_body(Value::Null);
            return Some(wanted);
        }
        if let Value::Map(_) = exchange.body() {
            // A form is read as the text that its fields print as, and so fails.
            exchange.message.set_body(exchange.body().to_text());
        }
        match reader.unmarshal(&mut exchange.message) {
            Ok(()) => {}
            Err(_) if self.checks_requests => {
                reply(exchange, 400, "Invalid JSon payload.".into());
                return None;
            }
            Err(fault) => {
                exchange.message.headers.set(&names::HTTP_RESPONSE_CODE, 400);
                exchange.fault = Some(fault);
            }
        }
        Some(wanted)
    }

    /// Whether it leaves every body as it is.
    pub(crate) fn is_off(&self) -> bool {
        self.json.is_none()
    }

    /// Whether the request says that it is XML, or else the operation does.
    fn is_xml(&self, exchange: &Exchange) -> bool {
        match Syntax::of(header(exchange, &names::CONTENT_TYPE)) {
            Syntax::Other => Syntax::of(self.media.consumes.as_deref()) == Syntax::Xml,
            syntax => syntax == Syntax::Xml,
        }
    }

    /// What writes the reply, if it is bound.
    fn writer(&self, wanted: Syntax) -> Option<&dyn Codec> {
        let [_, writer] = self.json.as_ref().filter(|_| !self.is_auto || wanted != Syntax::Xml)?;
        Some(&**writer)
    }

    /// Whether the request has a body with nothing in it, where JSON is expected.
    pub(crate) fn has_empty_json(&self, exchange: &Exchange) -> bool {
        self.json.is_some() && !exchange.body().is_null() && is_blank(exchange.body())
    }

    /// Adds the CORS headers.
    pub(crate) fn allow_origin(&self, exchange: &mut Exchange) {
        let headers = &mut exchange.message.headers;
        for (name, value) in &self.cors {
            headers.set(name, value.clone());
        }
        if self.echoes_origin
            && let Some(origin) = headers.get(&ORIGIN).cloned()
        {
            headers.set(&self.cors[0].0, origin);
        }
    }

    /// Of the types in `produces`, the first of the wanted syntax, or else the first of all.
    fn reply_type(&self, wanted: Syntax) -> Option<&str> {
        let produces = self.media.produces.as_deref();
        let syntax = match wanted {
            _ if self.writer(wanted).is_some() => Syntax::Json,
            Syntax::Other => Syntax::of(produces),
            wanted => wanted,
        };
        let Some(produces) = produces else {
            return match syntax {
                Syntax::Json => Some("application/json"),
                Syntax::Xml => Some("application/xml"),
                Syntax::Other => None,
            };
        };
        let mut types = produces.split(',').map(str::trim);
        types.clone().find(|it| Syntax::of(Some(it)) == syntax).or(types.next())
    }

    /// Gives the reply its type, and writes its body.
    pub(crate) fn after(&self, wanted: Syntax, exchange: &mut Exchange) {
        let status = exchange.message.headers.get(&names::HTTP_RESPONSE_CODE);
        let status = status.and_then(|status| status.to_long().ok().flatten());
        if exchange.fault.is_some()
            || exchange.body().is_null()
            || (self.skips_errors && status >= Some(300))
        {
            return;
        }
        if exchange.message.headers.get(&names::CONTENT_TYPE).is_none() {
            let content_type = self.reply_type(wanted);
            exchange.message.headers.set_or_remove(&names::CONTENT_TYPE, content_type.into());
        }
        let Some(writer) = self.writer(wanted) else { return };
        if let Syntax::Json = Syntax::of(header(exchange, &names::CONTENT_TYPE)) {
            exchange.fault = writer.marshal(&mut exchange.message).err();
            if self.drops_empty
                && exchange.body().as_bytes().is_some_and(|it| matches!(&it[..], b"[]" | b"{}"))
            {
                reply(exchange, 204, "".into());
            }
        }
        if self.checks_replies
            && let Err(reason) = self.expectations.check_reply(exchange)
        {
            reply(exchange, 500, reason.into());
        }
    }
}

/// Sets the status and the body of the reply.
pub(crate) fn reply(exchange: &mut Exchange, status: i32, body: Value) {
    exchange.message.headers.set(&names::HTTP_RESPONSE_CODE, status);
    exchange.message.set_body(body);
}
