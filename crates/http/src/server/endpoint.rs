//! The `platform-http` endpoint, and which one a request is for.

use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::web::ServerOptions;
use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, ArrivingBody, Component, ConsumerConfig, DataPolicy, Inlet, Side, Traits,
    Wiring,
};
use arriero_core::options;
use arriero_core::options::{Loader, OptionKind, Settings, Uri, invalid_value};
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Report, Text};
use ecow::EcoString;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderName, Method};

use super::Server;
use super::path::PathPattern;
use super::refusal::Refusal;
use crate::charset::essence;

/// The `platform-http` component.
pub static PLATFORM_HTTP: Component = Component {
    schemes: &["platform-http"],
    help: "Serves HTTP requests at a path such as `/orders/{id}`.",
    producer: None,
    consumer: Some(Side { options: &[Options::OPTIONS], load }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        is_never_stubbed: true,
        replies_with_raw_body: true,
        arrival,
        data_policy: DataPolicy::FIXED_PATH,
        ..Traits::LOCAL
    },
};

fn arrival(uri: &Uri) -> Arrival {
    let body = match (uri.option("httpMethodRestrict"), uri.option("consumes")) {
        (Some(methods), _) if methods.eq_ignore_ascii_case("GET") => ArrivingBody::Null,
        (_, Some(types)) if !types.contains("form") && !types.contains('*') => ArrivingBody::Stream,
        _ => ArrivingBody::StreamOrForm,
    };
    // A proxy means its calls to follow the request.
    let is_proxy = uri.is_on("matchOnUriPrefix") || uri.path.starts_with("proxy");
    Arrival { body, is_awaited: true, redirects_http_calls: !is_proxy, ..Arrival::UNKNOWN }
}

const METHODS: &[&str] =
    &["GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "OPTIONS", "CONNECT", "PATCH"];

options! {
    pub struct Options {
        /// The methods to serve, separated by commas; all if left out.
        "httpMethodRestrict" => methods: Option<Text>,
        /// Whether to serve every path that starts with this one.
        "matchOnUriPrefix" => match_on_prefix: bool = "false",
        /// The media types that a request may have, separated by commas.
        "consumes" => consumes: Option<EcoString>,
        /// The media types of the reply, one of which a request must accept.
        "produces" => produces: Option<EcoString>,
        /// Whether a failed exchange is answered with no body, rather than with its exception.
        "muteException" => mute_exception: bool = "true",
        /// Whether the fields of a form become the body, as a map. They always become headers.
        "populateBodyWithForm" => form_as_body: bool = "true",
        /// Whether request headers such as `Accept` go into the reply, and so do keys and
        /// passwords that the route sets. The caller's own credentials never do.
        "returnHttpRequestHeaders" => return_request_headers: bool = "false",
    }
}

#[derive(Debug)]
pub(super) struct Endpoint {
    pub path: PathPattern,
    pub options: Options,
    /// Empty for all.
    methods: Vec<Method>,
}

/// An endpoint and the route behind it.
pub(super) struct Route {
    pub endpoint: Arc<Endpoint>,
    pub inlet: Inlet,
}

impl Route {
    /// Whether an `OPTIONS` request reaches no step that was written for other methods.
    pub(super) fn is_for_preflights(&self) -> bool {
        self.inlet.answers_preflight() || self.endpoint.methods == [Method::OPTIONS]
    }
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let options = Options::read(settings)?;
    let report = settings.loader.report;
    if uri.path.starts_with("proxy") {
        return report.refuse(Diagnostic::unsupported(uri.span(), "`platform-http` as a proxy"));
    }
    let server = ServerOptions::load(Loader { report: &Report::default(), ..settings.loader });
    let prefix = server.map(|server| server.path).filter(|_| uri.path.starts_with('/'));
    let path = uri.path.replacing([(0..0, prefix.unwrap_or_default().trim_end_matches('/'))]);
    let path = report.ok(PathPattern::parse(&path, options.match_on_prefix))?;
    let mut methods = Vec::new();
    if let Some(list) = &options.methods {
        for name in list.split(',').map(str::trim) {
            let known = METHODS.iter().find(|known| known.eq_ignore_ascii_case(name));
            let method = known.and_then(|known| known.parse().ok());
            let unknown = || invalid_value(&list.part(name), OptionKind::Choice(METHODS));
            methods.push(report.ok(method.ok_or_else(unknown))?);
        }
    }
    Some(Arc::new(Endpoint { path, options, methods }))
}

impl Endpoint {
    /// Announces a request that Camel would not have given to this endpoint.
    fn announce_differences(&self, head: &Parts) {
        difference::HTTP_DASHED_PARAMETER.announce_if(|| self.path.has_odd_name());
        difference::HTTP_MISSING_TYPE
            .announce_if(|| self.needs_type() && !head.headers.contains_key(CONTENT_TYPE));
    }

    /// Whether Camel refuses a request that has no `Content-Type`.
    fn needs_type(&self) -> bool {
        // A missing type fits only a type such as `text/*`.
        let names_types = self.options.consumes.as_ref().is_some_and(|it| !it.contains('*'));
        let has_cors = self.methods.len() > 1 && self.methods.contains(&Method::OPTIONS);
        names_types && !has_cors
    }
}

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        Server::add(Route { endpoint: self, inlet }, wiring);
        Ok(())
    }

    fn differences(&self) -> Vec<&'static Difference> {
        // Clients send no type with a GET.
        let refuses_gets = self.needs_type() && self.methods == [Method::GET];
        let dashed = self.path.has_odd_name().then_some(&difference::HTTP_DASHED_PARAMETER);
        dashed.into_iter().chain(refuses_gets.then_some(&difference::HTTP_MISSING_TYPE)).collect()
    }

    fn replies_before_completion(&self) -> bool {
        true
    }
}

/// The first route that takes a request, or why the nearest one does not.
pub(super) fn choose<'a>(
    routes: &'a [Route],
    head: &Parts,
    path: &str,
) -> Result<&'a Route, Refusal> {
    let mut has_other_method = false;
    let mut mismatch = None;
    for route in routes.iter().filter(|route| route.endpoint.path.matches(path)) {
        let Endpoint { methods, options, .. } = &*route.endpoint;
        if !methods.is_empty() && !methods.contains(&head.method) {
            has_other_method = true;
        } else if !media_types_match(options.consumes.as_deref(), head, &CONTENT_TYPE) {
            mismatch = Some(Refusal::NotConsumed);
        } else if !media_types_match(options.produces.as_deref(), head, &ACCEPT) {
            mismatch = Some(Refusal::NotProduced);
        } else {
            if route.inlet.watch.is_on() {
                route.inlet.watch.during(|| route.endpoint.announce_differences(head));
            }
            return Ok(route);
        }
    }
    let is_head = head.method == Method::HEAD;
    Err(match mismatch {
        Some(mismatch) => mismatch,
        None if has_other_method => Refusal::WrongMethod { is_head },
        None => Refusal::NotFound { is_head },
    })
}

/// Whether one of the endpoint's media types fits one in a request header. A missing list fits all.
fn media_types_match(ours: Option<&str>, head: &Parts, header: &HeaderName) -> bool {
    fn halves(media_type: &str) -> (&str, &str) {
        essence(media_type).split_once('/').unwrap_or(("*", essence(media_type)))
    }
    let Some(ours) = ours else { return true };
    let Some(theirs) = head.headers.get(header) else { return true };
    let fits = |a: &str, b: &str| a == b || a == "*" || b == "*";
    theirs.to_str().unwrap_or_default().split(',').map(halves).any(|theirs| {
        ours.split(',').map(halves).any(|ours| fits(ours.0, theirs.0) && fits(ours.1, theirs.1))
    })
}
