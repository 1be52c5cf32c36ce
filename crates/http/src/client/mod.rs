//! `http` and `https`: calls a server and leaves its reply in the message.

mod address;
mod call;
mod compression;
mod cookies;
mod download;
mod login;
#[cfg(feature = "client")]
mod network;
#[cfg(not(feature = "client"))]
#[path = "no_network.rs"]
mod network;
mod oauth2;
mod options;
mod poll;
mod proxy;
#[cfg(feature = "client")]
mod replicas;
mod reply;
mod request;
mod shared;
#[cfg(feature = "client")]
mod tls;
mod transport;

use std::sync::{Arc, Weak};

use arriero_core::endpoint::{
    BoxFuture, Component, DataMayName, DataPolicy, Delivery, Fails, Feature, Producer,
    ProducerConfig, Reach, Side, Traits, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::options::{Loader, Millis, Settings, Uri};
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use arriero_syntax::source::Report;

use self::address::Address;
pub use self::download::{Download, Downloader};
use self::login::{Login, LoginOptions};
use self::network::Network;
use self::oauth2::{Grant, OAuth2Options, TokenCache};
use self::options::{ComponentOptions, EndpointOptions, Inherited, Verb};
use self::proxy::Proxy;
use self::shared::Shared;
pub use self::transport::{Connecting, NetworkFailure, Reply, ReplyBody, Transport, reply_body};
use super::ssl_context::{self, SslContext};
use super::{Server, SslOptions, headers};

/// The feature that lets calls reach the network.
pub static FEATURE: Feature =
    Feature { name: "http", server: "HTTP", is_built: cfg!(feature = "client") };

/// The `http` and `https` components.
pub static HTTP: Component = Component {
    schemes: &["http", "https"],
    help: "Calls an HTTP server. An option that Camel does not know is a query parameter.",
    producer: Some(Side {
        options: &[
            EndpointOptions::OPTIONS,
            LoginOptions::OPTIONS,
            OAuth2Options::OPTIONS,
            Inherited::OPTIONS,
        ],
        load,
    }),
    consumer: None,
    bean: Some(&options::BEAN),
    escape: address::escape,
    bean_classes: &ssl_context::CLASSES,
    traits: Traits {
        reach: Reach::Http,
        feature: Some(&FEATURE),
        reply: |_| arriero_core::endpoint::Reply::HttpResponse,
        fails: Fails::OnBadData,
        data_policy: DataPolicy::ANY_ADDRESS.with_options(&[
            ("oauth2TokenEndpoint", DataMayName::Nothing),
            ("proxyHost", DataMayName::Nothing),
            ("proxyAuthHost", DataMayName::Nothing),
            ("sslContextParameters", DataMayName::AfterPrefix),
        ]),
        ..Traits::LOCAL
    },
};

#[derive(Debug)]
struct Endpoint {
    address: Address,
    options: EndpointOptions,
    inherited: Inherited,
    component: Arc<ComponentOptions>,
    login: Login,
    ssl_context: Option<SslContext>,
    proxy: Option<Proxy>,
}

/// How calls reach their servers. Endpoints that agree in it share their connections.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Connection {
    ssl_context: Option<SslContext>,
    proxy: Option<Proxy>,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let component = ComponentOptions::of(&uri.scheme, settings.loader)?;
    let options = EndpointOptions::read(settings);
    let inherited = component.inherited.overridden(settings);
    let login = Login::load(settings);
    let ssl_bean = inherited.as_ref().and_then(|it| it.ssl_context.as_ref());
    let address = Address::load(uri, ssl_bean.is_some(), settings)?;
    let ssl_context = match ssl_bean {
        Some(name) => Some(Arc::unwrap_or_clone(settings.bean(name, "an `SSLContextParameters`")?)),
        None if component.client.uses_global_ssl => Some(global_ssl_context(settings)?),
        None => None,
    };
    let options = options?;
    let mut inherited = inherited?;
    inherited.connect_timeout = options.client_connect_timeout.unwrap_or(inherited.connect_timeout);
    inherited.response_timeout =
        options.client_response_timeout.unwrap_or(inherited.response_timeout);
    let proxy = Proxy::load(&inherited, settings)?;
    let login = login?;
    Some(Arc::new(Endpoint { address, options, inherited, component, login, ssl_context, proxy }))
}

/// The stores of `camel.ssl.*`, whose own mistakes are reported elsewhere.
fn global_ssl_context(settings: &Settings) -> Option<SslContext> {
    let options = SslOptions::load(Loader { report: &Report::default(), ..settings.loader })?;
    if !options.enabled {
        let mistake = "`useGlobalSslContextParameters` needs `camel.ssl.enabled=true`";
        return login::refuse(mistake, settings);
    }
    Some(options.stores())
}

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Caller::wire(self, wiring, false)
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Caller::wire(self, wiring, true)
    }

    fn polled(self: Arc<Self>, timeout: Millis) -> Option<Arc<dyn ProducerConfig>> {
        Some(poll::config(Arc::into_inner(self)?, timeout))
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
    proxied: Option<(Proxy, Arc<Network>)>,
    /// Only if its OAuth2 tokens are cached.
    tokens: Option<Arc<TokenCache>>,
    /// The application's own server, which holds the routes and so this caller too.
    server: Weak<Server>,
    max_reply: Limit,
    left_out: Arc<LeftOutWarning>,
    cookies: Arc<cookies::Cookies>,
}

impl Caller {
    fn wire(endpoint: Arc<Endpoint>, wiring: &Wiring, is_dynamic: bool) -> Result<Delivery, Fault> {
        let stub = wiring.find();
        let networks = wiring.shared::<Shared<Connection, Network>>();
        let network = |proxy: Option<&Proxy>| {
            // A test opens no store, so it needs neither the files nor their passwords.
            let ssl_context = endpoint.ssl_context.clone().filter(|_| stub.is_none());
            let connection = Connection { ssl_context, proxy: proxy.cloned() };
            networks.get(&connection, || Network::by(&connection, &wiring.context))
        };
        let proxied = match &endpoint.proxy {
            Some(proxy) => Some((proxy.clone(), network(Some(proxy))?)),
            None => None,
        };
        let network = network(None)?;
        let tokens = match &endpoint.login {
            Login::OAuth2(grant) if grant.is_cached => {
                let caches = wiring.shared::<Shared<Arc<Grant>, TokenCache>>();
                Some(caches.get(grant, || Ok(TokenCache::default()))?)
            }
            _ => None,
        };
        let server = Arc::downgrade(&wiring.shared());
        Ok(Delivery::Awaited(Arc::new(Caller {
            endpoint,
            is_dynamic,
            stub,
            network,
            proxied,
            tokens,
            server,
            max_reply: wiring.context.config.limits.reply_size,
            left_out: wiring.shared(),
            cookies: wiring.shared(),
        })))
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
