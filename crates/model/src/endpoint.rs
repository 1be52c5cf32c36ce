//! Endpoints: a URI, and what its component made of it.

use std::sync::Arc;

use arriero_core::endpoint::{Component, ConsumerConfig, Inlet, ProducerConfig, Side, Wiring};
use arriero_core::fault;
use arriero_core::options::{Config, Loader, Millis, Port, Settings, Uri, unknown_name};
use arriero_core::value::Fault;
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::{UriTemplate, unresolved};
use crate::ReadElement;
use crate::kamelet_component::Link;

/// An endpoint that routes send to.
pub type Target = Endpoint<dyn ProducerConfig>;
/// An endpoint that a route consumes from.
pub type Source = Endpoint<dyn ConsumerConfig>;

/// A loaded endpoint.
#[derive(Debug)]
pub struct Endpoint<T: ?Sized> {
    pub uri: Uri,
    /// `None` if an error was reported.
    pub config: Option<Arc<T>>,
    /// Under test, why only a stub can stand for it.
    refusal: Option<Box<Diagnostic>>,
}

impl Target {
    /// Loads the endpoint of a `to`.
    pub fn producer(uri: Uri, loader: Loader) -> Target {
        Self::load_or_defer(uri, loader, |uri| {
            configure(
                uri,
                side(|component| &component.producer, uri, Place::To, loader),
                false,
                loader,
            )
        })
    }

    /// Loads the endpoint of a `to` from an address with no `parameters` beside it.
    pub(super) fn parse(text: &Text, loader: Loader) -> Option<Target> {
        Some(Target::producer(parse_uri(text, vec![], loader)?, loader))
    }

    /// Loads the endpoint of a `pollEnrich`.
    pub fn polled(uri: Uri, timeout: Millis, loader: Loader) -> Target {
        Self::load_or_defer(uri, loader, |uri| {
            let span = uri.scheme.span();
            let refusal = |what| Diagnostic::unsupported(span, format!("`pollEnrich` with {what}"));
            if loader.config.traits(uri).calls_http() {
                let side = side(|component| &component.producer, uri, Place::To, loader);
                let polled = configure(uri, side, false, loader)?.polled(timeout);
                return loader.report.ok(polled.ok_or_else(|| refusal("this component")));
            }
            let side = side(|component| &component.consumer, uri, Place::PollEnrich, loader);
            loader.report.ok(configure(uri, side, true, loader)?.polled(timeout).map_err(refusal))
        })
    }

    /// Under test, why only a stub can stand for it.
    pub fn refusal(&self, config: &Config) -> Option<Diagnostic> {
        let of_kamelet = || config.kamelets.open().refusals.get(&self.kamelet_use()?).cloned();
        self.refusal.as_deref().cloned().or_else(of_kamelet)
    }

    /// The route of the steps that take what its Kamelet gives, if there are any.
    pub fn following_route(&self, config: &Config) -> Option<u32> {
        config.kamelets.open().routes.get(&Port::Out(self.kamelet_use()?)).copied()
    }

    fn kamelet_use(&self) -> Option<usize> {
        match Link::port_of(&**self.config.as_ref()?)? {
            Port::In(index) => Some(index),
            Port::Out(_) => None,
        }
    }

    /// The exception that Camel throws when a dynamic address loads with this error.
    pub fn failure(&self, error: &Diagnostic, config: &Config) -> Fault {
        let message = &error.message;
        if config.component(&self.uri).is_none() {
            return fault!(
                "org.apache.camel.NoSuchEndpointException",
                "No endpoint could be found: {message}"
            );
        }
        let failure = unresolved(message);
        match error.problem {
            Problem::EndpointOption | Problem::UnknownName | Problem::UnknownOption => {
                failure.caused_by(unresolved("unknown option"))
            }
            Problem::InvalidValue | Problem::InvalidClassName => {
                failure.caused_by(fault!("java.lang.IllegalArgumentException", "{message}"))
            }
            _ => failure,
        }
    }
}

impl Source {
    /// Loads the endpoint of a `from`.
    pub fn consumer(uri: Uri, loader: Loader) -> Source {
        let mut source = Self::load_or_defer(uri, loader, |uri| {
            configure(
                uri,
                side(|component| &component.consumer, uri, Place::From, loader),
                true,
                loader,
            )
        });
        if source.refusal.is_some() {
            source.config = Some(Arc::new(RefusedConsumer));
        }
        source
    }

    /// Under test, why its consumer cannot run.
    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.refusal.as_deref()
    }
}

/// The consumer of a route that a test can only hand its messages to.
#[derive(Debug)]
struct RefusedConsumer;

impl ConsumerConfig for RefusedConsumer {
    fn wire(self: Arc<Self>, _: Inlet, _: &Wiring) -> Result<(), Fault> {
        Err(fault!("java.lang.UnsupportedOperationException", "Only Camel can start this consumer"))
    }
}

impl<T: ?Sized> Endpoint<T> {
    /// An endpoint that its component has loaded already.
    pub fn new(uri: Uri, config: Option<Arc<T>>) -> Self {
        Endpoint { uri, config, refusal: None }
    }

    fn load_or_defer(uri: Uri, loader: Loader, load: impl FnOnce(&Uri) -> Option<Arc<T>>) -> Self {
        let (config, refusal) = loader.deferring_with_beans(uri.span(), || load(&uri));
        // The options of a whole component are a bean with its name.
        let refusal = refusal.or_else(|| loader.config.beans.refusal(&uri.scheme).cloned());
        Endpoint {
            config: config.filter(|_| refusal.is_none()),
            refusal: refusal.map(Box::new),
            uri,
        }
    }
}

/// What the component makes of an endpoint. With no component, its options are only checked.
fn configure<T: ?Sized>(
    uri: &Uri,
    side: Option<&Side<T>>,
    is_source: bool,
    loader: Loader,
) -> Option<Arc<T>> {
    let Some(side) = side else {
        uri.check_options(loader);
        return None;
    };
    uri.settings(loader).read(|settings| {
        let config = (side.load)(uri, settings)?;
        settings.pass_over_other_side(is_source);
        Some(config)
    })
}

/// Parses an address that is written in a route.
pub(crate) fn parse_uri(text: &Text, parameters: Vec<(Text, Text)>, loader: Loader) -> Option<Uri> {
    let uri = loader.report.ok(Uri::parse(text, parameters.clone()))?;
    crate::decoded_twice::announce(&uri, text, &parameters, loader);
    Some(uri)
}

/// The component of a scheme.
pub(super) fn component(scheme: &Text, loader: Loader) -> Option<&'static Component> {
    let registry = &loader.config.registry;
    registry.component(scheme).or_else(|| {
        if loader.config.beans.names().any(|name| scheme == name) {
            let what = format!("a component declared as the bean `{scheme}`");
            let help =
                "write the component's own scheme, and set its options as `camel.component.*`";
            return loader.report.refuse(Diagnostic::unsupported(scheme.span(), what).help(help));
        }
        let known = registry.components().iter().flat_map(|component| component.schemes).copied();
        loader.report.refuse(unknown_name(scheme, "component", Some(Scope::Components), known))
    })
}

/// Where an endpoint is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    To,
    From,
    PollEnrich,
}

impl Place {
    fn name(self) -> &'static str {
        match self {
            Place::To => "to",
            Place::From => "from",
            Place::PollEnrich => "pollEnrich",
        }
    }
}

/// The producer or the consumer of a component. If it has none for `place`, that is reported.
pub(super) fn side<T: ?Sized>(
    pick: fn(&Component) -> &Option<Side<T>>,
    uri: &Uri,
    place: Place,
    loader: Loader,
) -> Option<&'static Side<T>> {
    if loader.config.stubs(uri) {
        return pick(loader.config.component(uri)?).as_ref();
    }
    let scheme = &uri.scheme;
    let span = uri.scheme.span();
    let ours = component(scheme, loader);
    ours.and_then(|component| pick(component).as_ref()).or_else(|| {
        let camel = catalog::find(Scope::Components, scheme)?;
        let is_refused_by_camel = match place {
            Place::To => camel.is_consumer_only(),
            _ if loader.config.traits(uri).is_polled_bean => false,
            Place::From => camel.is_producer_only(),
            Place::PollEnrich => camel.is_producer_only() && ours.is_some(),
        };
        let place = place.name();
        loader.report.refuse(if is_refused_by_camel {
            let message = format!("`{scheme}` cannot be used in `{place}`");
            Diagnostic::error(Problem::EndpointUri, span, message)
        } else {
            ours?;
            let error = Diagnostic::unsupported(span, format!("`{scheme}` in `{place}`"));
            if camel.syntax().is_some_and(|it| it.contains("http")) {
                error.help("make the call with `http:`")
            } else {
                error
            }
        })
    })
}

/// Reads the address of an element.
pub(crate) trait ReadUri {
    /// The element's `uri` with its `parameters`.
    fn uri(&mut self) -> Option<Uri>;

    /// The element's `uri` with its `parameters`, where both may hold Simple.
    fn uri_template(&mut self) -> Option<UriTemplate>;
}

impl ReadUri for Settings<'_> {
    fn uri(&mut self) -> Option<Uri> {
        let text = self.option::<Text>("uri", None);
        let parameters = self.pairs("parameters");
        parse_uri(&text?, parameters?, self.loader)
    }

    fn uri_template(&mut self) -> Option<UriTemplate> {
        let text = self.option::<Text>("uri", None);
        let parameters = self.pairs("parameters");
        Some(UriTemplate::parse(&text?, parameters?, self.loader)?.for_sending(self.loader))
    }
}
