//! One operation that the application serves: a `platform-http` endpoint, and its binding.

use std::fmt;
use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::{BoxFuture, ConsumerConfig, Inlet, RouteEntry, Wiring};
use arriero_core::exchange::Exchange;
use arriero_core::options::{Loader, Uri};
use arriero_core::value::Fault;
use arriero_syntax::source::Text;

use super::binding::Binding;
use super::{BindingOptions, Configuration, Expectations, MediaOptions};

/// What answers a request in the place of a route.
pub type Answer = Box<dyn Fn(&mut Exchange) + Send + Sync>;

/// An operation as it was described.
pub struct Operation {
    pub method: String,
    /// The whole path.
    pub path: Text,
    pub media: MediaOptions,
    pub options: BindingOptions,
    pub expectations: Expectations,
    /// The Java class of a request's body.
    pub class: Option<Text>,
    pub answer: Option<Answer>,
}

impl Operation {
    /// Loads its endpoint.
    pub fn consumer(
        self,
        configuration: &Configuration,
        loader: Loader,
    ) -> Option<Arc<dyn ConsumerConfig>> {
        let listener = listener(&self.method, &self.path, &self.media, configuration, loader);
        let binding = Binding::load(self, configuration, loader)?;
        Some(Arc::new(Service { listener: listener?, binding: Arc::new(binding) }))
    }
}

/// The `platform-http` endpoint of an operation.
pub fn listener(
    method: &str,
    path: &Text,
    media: &MediaOptions,
    configuration: &Configuration,
    loader: Loader,
) -> Option<Arc<dyn ConsumerConfig>> {
    let word = |word: &str| Text::new(word, path.span());
    let preflight = if configuration.binding.has_cors == Some(true) { ",OPTIONS" } else { "" };
    let mut options = configuration.endpoint_properties.clone();
    options.push((word("httpMethodRestrict"), word(&format!("{method}{preflight}"))));
    for (name, types) in [("consumes", &media.consumes), ("produces", &media.produces)] {
        options.extend(types.as_ref().map(|types| (word(name), word(types))));
    }
    let uri = Uri { scheme: word("platform-http"), path: path.clone(), options };
    let load = loader.config.component(&uri)?.consumer.as_ref()?.load;
    uri.settings(loader).read(|settings| load(&uri, settings))
}

struct Service {
    listener: Arc<dyn ConsumerConfig>,
    binding: Arc<Binding>,
}

impl fmt::Debug for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.listener.fmt(formatter)
    }
}

impl ConsumerConfig for Service {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let bound = inlet.around(|route| Arc::new(Bound { route, binding: self.binding.clone() }));
        self.listener.clone().wire(bound, wiring)
    }

    fn replies_before_completion(&self) -> bool {
        self.listener.replies_before_completion()
    }

    fn differences(&self) -> Vec<&'static Difference> {
        self.listener.differences()
    }

    fn has_binding_off(&self) -> bool {
        self.binding.is_off()
    }
}

/// A route with a binding before and after it.
struct Bound {
    route: Arc<dyn RouteEntry>,
    binding: Arc<Binding>,
}

impl RouteEntry for Bound {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let was_empty = difference::is_watched() && self.binding.has_empty_json(exchange);
        let Some(wanted) = self.binding.before(exchange) else {
            self.binding.allow_origin(exchange);
            return None;
        };
        Some(Box::pin(async move {
            if let Some(rest) = self.route.enter(exchange) {
                rest.await;
            }
            self.binding.allow_origin(exchange);
            difference::REST_EMPTY_BODY
                .announce_if(|| was_empty && exchange.fault.is_none() && exchange.body().is_null());
            self.binding.after(wanted, exchange);
        }))
    }

    fn answers_preflight(&self) -> bool {
        true
    }
}
