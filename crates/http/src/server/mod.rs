//! `platform-http`: one HTTP/1.1 server for all the routes of an application.

mod authentication;
mod capacity;
mod connection;
mod endpoint;
mod form;
mod other_servers;
mod pages;
mod path;
mod port;
mod refusal;
mod reply;
mod request;
mod tls;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::web::{Pages, ServerOptions, WebServer};
use arriero_core::endpoint::{Busy, Lifecycle, PendingOutput, Wiring};
use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::exchange::{Context, Level, Pattern, names};
use arriero_core::fault;
use arriero_core::value::Fault;
use bytes::Bytes;
use ecow::EcoBytes;
use http::request::Parts;
use http::{HeaderName, HeaderValue, Request, Response, StatusCode};
use http_body_util::Full;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio_rustls::TlsAcceptor;

use self::authentication::{Authenticator, User};
use self::capacity::Capacity;
pub use self::endpoint::PLATFORM_HTTP;
use self::endpoint::Route;
pub use self::other_servers::OTHER_SERVERS;
pub use self::port::Port;
use self::refusal::Refusal;
use self::request::Addresses;
pub use self::tls::SslOptions;
use super::NetworkFailure;

/// This server, for the [`Registry`](arriero_core::endpoint::Registry).
pub static WEB_SERVER: WebServer = WebServer {
    check_tls: |loader| drop(SslOptions::load(loader)),
    serve_pages: Server::add_pages,
};

const LOGGER: &str = "platform-http";
/// Names the process that turned a request away because it is stopping.
const STOPPING: HeaderName = HeaderName::from_static("camel-stopping");

/// The server of one application, kept in its [`Wiring`].
#[derive(Default)]
pub struct Server {
    is_unbound: bool,
    /// The port that it is reached by, if that is not its own.
    shared_port: Option<Arc<Port>>,
    /// The routes wired so far. They move to `service` before the start, so requests need no lock.
    wired: Mutex<Vec<Route>>,
    /// The pages on this port, with the options of the management server.
    pages: OnceLock<(Arc<dyn Pages>, ServerOptions)>,
    output: OnceLock<Arc<PendingOutput>>,
    side: Arc<pages::SidePort>,
    will_open: OnceLock<()>,
    service: OnceLock<Arc<Service>>,
    address: OnceLock<SocketAddr>,
}

/// What is needed to answer a request.
struct Service {
    routes: Vec<Route>,
    /// What the routes have written. A reply acknowledges its request, so it waits for a flush.
    output: Arc<PendingOutput>,
    pages: Option<Arc<dyn Pages>>,
    authenticator: Option<Authenticator>,
    /// Checks the callers of the pages too, where those share the port of the routes.
    pages_authenticator: Option<Authenticator>,
    max_body_size: usize,
    capacity: Capacity,
    left_out: LeftOutWarning,
    context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
    /// The value of [`STOPPING`].
    identity: HeaderValue,
    /// Takes every request, if this service only keeps a [`Port`] open.
    relay: Option<Arc<port::Relay>>,
}

impl Server {
    /// A server that binds no port and is reached only by [`Server::call`]. Give it to
    /// [`Wiring::provide`] before the routes are wired.
    pub fn unbound() -> Server {
        Server { is_unbound: true, ..Server::default() }
    }

    /// Where it listens, once it does.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address.get().copied()
    }

    /// Hands a request to the routes, which serve it even while they are draining. As over a
    /// socket, the exchange goes on if the caller gives up.
    pub async fn call(&self, request: Request<Bytes>) -> Result<Response<Bytes>, NetworkFailure> {
        self.call_with(request, |_| true).await
    }

    /// The same, where `may_reply` is asked at the instant that the reply would leave.
    pub async fn call_with(
        &self,
        request: Request<Bytes>,
        may_reply: impl FnOnce(StatusCode) -> bool + Send + 'static,
    ) -> Result<Response<Bytes>, NetworkFailure> {
        let service =
            self.service.get().filter(|service| !service.lifecycle.stopped.is_cancelled());
        let service = service.ok_or(NetworkFailure::Refused)?.clone();
        let lifecycle = service.lifecycle.clone();
        let (answer, answered) = oneshot::channel();
        let busy = Busy::new(lifecycle.clone());
        lifecycle.spawn(async move {
            let (head, body) = request.into_parts();
            let is_head = head.method == http::Method::HEAD;
            let reservation = &mut service.capacity.reserve_body();
            let reply =
                match request::read_body(Full::new(body), service.max_body_size, reservation).await
                {
                    Ok(body) => service.answer(head, body, None).await,
                    Err(refusal) => refusal.reply(),
                };
            let reply =
                reply.map(|body| if is_head { Bytes::new() } else { Bytes::from_owner(body) });
            if may_reply(reply.status()) {
                answer.send((reply, busy)).ok();
            }
        });
        answered.await.map(|(reply, _)| reply).map_err(|_| NetworkFailure::NoResponse)
    }

    /// Whether a reply is this very server's refusal to take a request while it stops.
    pub(super) fn refused_while_stopping<B>(&self, reply: &Response<B>) -> bool {
        reply.status() == StatusCode::SERVICE_UNAVAILABLE
            && self
                .service
                .get()
                .is_some_and(|service| reply.headers().get(STOPPING) == Some(&service.identity))
    }

    fn add(route: Route, wiring: &Wiring) {
        let server = wiring.shared::<Server>();
        server.open_at_start(wiring);
        server.output.get_or_init(|| wiring.shared());
        server.wired.lock().push(route);
    }

    fn open_at_start(self: &Arc<Self>, wiring: &Wiring) {
        let context = wiring.context.clone();
        let lifecycle = wiring.lifecycle.clone();
        self.will_open.get_or_init(|| wiring.before_start(self.clone().open(context, lifecycle)));
    }

    async fn open(
        self: Arc<Self>,
        context: Arc<Context>,
        lifecycle: Arc<Lifecycle>,
    ) -> Result<(), Fault> {
        let options = ServerOptions::of(&context.config)?;
        let (pages, management) = self.pages.get().cloned().unzip();
        let authenticator = Authenticator::open(options.authentication.as_ref(), &context)?;
        let of_pages = management.and_then(|options| options.authentication);
        let pages_authenticator = Authenticator::open(of_pages.as_ref(), &context)?;
        let service = self.service.get_or_init(|| {
            let routes = std::mem::take(&mut *self.wired.lock());
            let service = Service::new(routes, &options, context, lifecycle);
            let mut service = Service { pages, authenticator, pages_authenticator, ..service };
            service.output = self.output.get().cloned().unwrap_or_default();
            if let Some(port) = &self.shared_port {
                service.identity = port.identity.clone();
            }
            Arc::new(service)
        });
        if self.is_unbound {
            return Ok(());
        }
        let address = match &self.shared_port {
            Some(port) => port.open(service, options).await?,
            None => service.listen(&options).await?,
        };
        self.address.get_or_init(|| address);
        Ok(())
    }
}

impl Service {
    fn new(
        routes: Vec<Route>,
        options: &ServerOptions,
        context: Arc<Context>,
        lifecycle: Arc<Lifecycle>,
    ) -> Service {
        Service {
            routes,
            output: Arc::default(),
            pages: None,
            authenticator: None,
            pages_authenticator: None,
            max_body_size: usize::try_from(options.max_body_size).unwrap_or(usize::MAX),
            capacity: Capacity::new(&context.config.limits),
            identity: context.random(|random| random.u64(..)).into(),
            relay: None,
            left_out: LeftOutWarning::default(),
            context,
            lifecycle,
        }
    }

    async fn listen(self: &Arc<Self>, options: &ServerOptions) -> Result<SocketAddr, Fault> {
        let host = options.host_or_default(&self.context.config);
        let port = options.port;
        let (name, port_flag, group) = if self.routes.is_empty() && self.relay.is_none() {
            ("management server", "--management-port", "camel.management")
        } else {
            ("server", "--port", "camel.server")
        };
        let cannot_listen = |error| {
            fault!(
                "java.net.BindException",
                "Cannot listen on {host}:{port}: {error}. Choose another port with {port_flag} or {group}.port"
            )
        };
        let tls = tls::acceptor(options.uses_tls, &self.context.config)?;
        let listener = capacity::listen(host, port).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let kind = if tls.is_some() { "HTTPS" } else { "HTTP" };
        let mut line = format!("{kind} {name} listening on {address}");
        if options.host.is_none() && address.ip().is_loopback() {
            line += &format!(" (this machine only; {group}.host=0.0.0.0 lets others in)");
        }
        self.context.log(Level::Info, LOGGER, format_args!("{line}"));
        self.lifecycle.spawn(self.clone().accept(listener, tls));
        Ok(address)
    }

    /// Goes on while the application drains, since its routes may still call its own port.
    async fn accept(self: Arc<Self>, listener: TcpListener, tls: Option<TlsAcceptor>) {
        let mut has_warned = false;
        loop {
            if self.capacity.is_full() && !std::mem::replace(&mut has_warned, true) {
                let open = self.capacity.max_connections;
                let limit = self.context.config.limits.http_connections;
                let why = format_args!("which is {limit} or half of `ulimit -Hn`");
                let line = format_args!("New clients wait: {open} connections are open, {why}");
                self.context.log(Level::Warn, LOGGER, line);
            }
            let permit = self.capacity.acquire().await;
            match listener.accept().await {
                Ok((stream, _)) => self.lifecycle.spawn(connection::serve(
                    self.clone(),
                    stream,
                    tls.clone(),
                    permit,
                )),
                Err(error) => {
                    self.context.log(
                        Level::Warn,
                        LOGGER,
                        format_args!("Cannot accept a connection: {error}"),
                    );
                    // Most likely no file descriptor is free; one will be when a connection ends.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    /// The user who makes a request, if it needs one.
    fn authenticate(&self, head: &Parts, path: &str) -> Result<Option<User>, Refusal> {
        let Some(authenticator) = &self.authenticator else { return Ok(None) };
        authenticator.check(head, path).or_else(|refusal| {
            if !authentication::is_preflight(head) {
                return Err(refusal);
            }
            let route = endpoint::choose(&self.routes, head, path)?;
            if route.is_for_preflights() {
                return Ok(None);
            }
            route.inlet.watch.during(|| difference::OPEN_SERVER.announce());
            Err(refusal)
        })
    }

    async fn answer(
        &self,
        mut head: Parts,
        body: EcoBytes,
        addresses: Option<&Addresses>,
    ) -> Response<EcoBytes> {
        if let Some(relay) = &self.relay {
            return relay.answer(head, body, addresses).await;
        }
        let Some(path) = path::normalise(head.uri.path()) else {
            return Refusal::Malformed.reply();
        };
        let user = match self.authenticate(&head, &path) {
            Ok(user) => user,
            Err(refusal) => return refusal.reply(),
        };
        // On a shared port, a caller of the routes is no operator.
        let has_logged_in = user.is_some() && self.routes.is_empty();
        if let Some(page) = self.page(&head, &path, addresses, has_logged_in) {
            return page;
        }
        let prepare = || {
            let route = endpoint::choose(&self.routes, &head, &path)?;
            let mut exchange = route.inlet.exchange(Pattern::InOut);
            route.inlet.watch.during(|| {
                request::fill(&mut exchange, &route.endpoint, &head, &path, body, addresses)
            })?;
            if let Some(user) = user {
                exchange.message.headers.set(&authentication::USER, user);
            }
            let upload = request::save_upload(&mut exchange)?;
            Ok::<_, Refusal>((route, exchange, upload))
        };
        let (route, mut exchange, _upload) = match prepare() {
            Ok(prepared) => prepared,
            Err(refusal) => return refusal.reply(),
        };
        let mark = self.output.mark();
        let watch = &route.inlet.watch;
        watch.around(route.inlet.process(&mut exchange)).await;
        if self.output.has_writes_since(mark)
            && let Err(fault) = Box::pin(self.output.flush(mark)).await
        {
            self.context.log(Level::Error, LOGGER, format_args!("{fault}"));
            exchange.message.headers.remove(&names::HTTP_RESPONSE_CODE);
            exchange.fault.get_or_insert(fault);
        }
        // The request's map is used again, which spares the reply its allocations.
        head.headers.clear();
        let reply = watch
            .during(|| reply::build(&exchange, &route.endpoint, &mut head.headers, &self.left_out));
        reply.unwrap_or_else(|fault| {
            let route = exchange.route_name();
            self.context.log(
                Level::Error,
                LOGGER,
                format_args!("Cannot write the reply of route {route}: {fault}"),
            );
            let mut reply = Refusal::Unwritable.reply();
            *reply.headers_mut() = head.headers;
            reply
        })
    }
}
