//! `http` and `https`: calls a server and leaves its reply in the message.

mod address;
mod call;
mod compression;
mod cookies;
mod download;
#[cfg(feature = "client")]
mod network;
#[cfg(not(feature = "client"))]
#[path = "no_network.rs"]
mod network;
mod options;
#[cfg(feature = "client")]
mod replicas;
mod reply;
mod request;
mod transport;

use std::sync::{Arc, Weak};

use arriero_core::endpoint::{
    BoxFuture, Component, DataPolicy, Delivery, Fails, Feature, Producer, ProducerConfig, Reach,
    Side, Traits, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::options::{Settings, Uri};
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;

use self::address::Address;
pub use self::download::{Download, Downloader};
use self::network::Network;
use self::options::{ComponentOptions, EndpointOptions, Inherited, Verb};
pub use self::transport::{Connecting, NetworkFailure, Reply, ReplyBody, Transport, reply_body};
use super::{Server, headers};

/// The feature that lets calls reach the network.
pub static FEATURE: Feature =
    Feature { name: "http", server: "HTTP", is_built: cfg!(feature = "client") };

/// The `http` and `https` components.
pub static HTTP: Component = Component {
    schemes: &["http", "https"],
    help: "Calls an HTTP server. An option that Camel does not know is a query parameter.",
    producer: Some(Side { options: &[EndpointOptions::OPTIONS, Inherited::OPTIONS], load }),
    consumer: None,
    bean: Some(&options::BEAN),
    escape: address::escape,
    bean_classes: &[],
    traits: Traits {
        reach: Reach::Http,
        feature: Some(&FEATURE),
        reply: |_| arriero_core::endpoint::Reply::HttpResponse,
        fails: Fails::OnBadData,
        data_policy: DataPolicy::ANY_ADDRESS,
        ..Traits::LOCAL
    },
};

#[derive(Debug)]
struct Endpoint {
    address: Address,
    options: EndpointOptions,
    inherited: Inherited,
    component: Arc<ComponentOptions>,
    /// The `Authorization` header, marked sensitive so that it is never printed.
    login: Option<HeaderValue>,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let component = ComponentOptions::of(&uri.scheme, settings.loader)?;
    let options = EndpointOptions::read(settings);
    let inherited = component.inherited.overridden(settings);
    let address = Address::load(uri, settings)?;
    let options = options?;
    let mut inherited = inherited?;
    inherited.connect_timeout = options.client_connect_timeout.unwrap_or(inherited.connect_timeout);
    inherited.response_timeout =
        options.client_response_timeout.unwrap_or(inherited.response_timeout);
    let login = options.username.as_ref().zip(options.password.as_ref()).map(|(user, password)| {
        let encoded = BASE64_STANDARD.encode(format!("{user}:{}", password.expose()));
        let mut login = headers::wire_value(&format!("Basic {encoded}"));
        login.set_sensitive(true);
        login
    });
    Some(Arc::new(Endpoint { address, options, inherited, component, login }))
}

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(Caller::wire(self, wiring, false))
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(Caller::wire(self, wiring, true))
    }

    fn takes_stored_body(&self) -> bool {
        match self.options.method {
            Some(Verb::Get) => !self.options.get_with_body,
            Some(Verb::Delete) => !self.options.delete_with_body,
            Some(Verb::Head | Verb::Options | Verb::Trace) => true,
            Some(Verb::Post | Verb::Put | Verb::Patch) | None => false,
        }
    }
}

/// An endpoint in a running application.
struct Caller {
    endpoint: Arc<Endpoint>,
    /// Whether a `toD` made it.
    is_dynamic: bool,
    /// What a test has put in place of the network.
    stub: Option<Arc<Box<dyn Transport>>>,
    network: Arc<Network>,
    /// The application's own server, which holds the routes and so this caller too.
    server: Weak<Server>,
    max_reply: Limit,
    left_out: Arc<LeftOutWarning>,
    cookies: Arc<cookies::Cookies>,
}

impl Caller {
    fn wire(endpoint: Arc<Endpoint>, wiring: &Wiring, is_dynamic: bool) -> Delivery {
        let network = wiring.find().unwrap_or_else(|| {
            let network = Arc::new(Network::new(&wiring.context));
            wiring.provide(network.clone());
            network
        });
        let server = Arc::downgrade(&wiring.shared());
        Delivery::Awaited(Arc::new(Caller {
            endpoint,
            is_dynamic,
            stub: wiring.find(),
            network,
            server,
            max_reply: wiring.context.config.limits.reply_size,
            left_out: wiring.shared(),
            cookies: wiring.shared(),
        }))
    }
}

impl Producer for Caller {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let call = request::build(&self.endpoint, exchange, self.is_dynamic, &self.left_out)?;
            if self.is_dynamic {
                exchange.message.headers.remove(&headers::PATH);
                exchange.message.headers.remove(&headers::QUERY);
            }
            let method = call.request.method().clone();
            let uri = call.request.uri().clone();
            let reply = self.complete(call, exchange.context.clock).await?;
            if !self.endpoint.component.turns_cookies_off {
                self.cookies.note_call(
                    &self.endpoint.address.uri,
                    self.is_dynamic,
                    reply.headers(),
                );
            }
            reply::apply(&self.endpoint, &method, &uri, reply, exchange)
        })
    }
}
