//! The real [`Transport`]: reqwest, with rustls.

use std::convert::Infallible;
use std::error::Error;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{self, Poll};
use std::time::Duration;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Clock, Context};
use arriero_core::fault;
use arriero_core::value::Fault;
use bytes::Bytes;
use ecow::eco_format;
use http::uri::Scheme;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Frame, SizeHint};
use parking_lot::Mutex;
use reqwest::Client;
use rustls::ClientConfig;

use super::options::ComponentOptions;
use super::replicas::ShufflingResolver;
use super::transport::{Connecting, NetworkFailure, Reply, Transport};
use super::{Connection, Proxy, tls};

/// The connections of the endpoints that have the same stores and the same proxy.
pub(super) struct Network {
    plain: Pool,
    secure: Pool,
}

/// The connections of one scheme. Nothing is set up before the first call.
struct Pool {
    is_secure: bool,
    proxy: Option<Proxy>,
    clock: Clock,
    time_to_live: Option<Duration>,
    /// Set along with a time to live, whose purpose is to move connections between replicas.
    resolver: Option<Arc<ShufflingResolver>>,
    tls: OnceLock<Result<ClientConfig, String>>,
    /// The client, and when it was made.
    client: Mutex<Option<(Client, Duration)>>,
}

impl Network {
    pub(super) fn new(context: &Context) -> Network {
        let pool = |scheme| {
            let time_to_live = (context.config.beans.find::<ComponentOptions>(scheme))
                .and_then(|component| component.client.time_to_live.limit());
            Pool {
                is_secure: scheme == "https",
                proxy: None,
                clock: context.clock,
                time_to_live,
                resolver: time_to_live.map(|_| {
                    Arc::new(ShufflingResolver(context.random(fastrand::Rng::fork).into()))
                }),
                tls: OnceLock::new(),
                client: Mutex::default(),
            }
        };
        Network { plain: pool("http"), secure: pool("https") }
    }

    /// Opens the stores at once, so that a wrong one stops the start.
    pub(super) fn by(connection: &Connection, context: &Context) -> Result<Network, Fault> {
        let own_tls = connection.ssl_context.as_ref().map(|it| tls::of_stores(it, &context.config));
        let own_tls = own_tls.transpose().map_err(|why| {
            fault!("java.lang.IllegalArgumentException", "Cannot call with TLS: {why}")
        })?;
        let mut network = Network::new(context);
        for pool in [&mut network.plain, &mut network.secure] {
            pool.proxy.clone_from(&connection.proxy);
            pool.is_secure |= pool.proxy.as_ref().is_some_and(|it| is_https(&it.uri));
            pool.tls = own_tls.clone().map_or_else(OnceLock::new, |tls| Ok(tls).into());
        }
        Ok(network)
    }
}

impl Transport for Network {
    fn send(
        &self,
        request: Request<Bytes>,
        connecting: Connecting,
    ) -> BoxFuture<'_, Result<Reply, NetworkFailure>> {
        Box::pin(async move {
            let client =
                if is_https(request.uri()) { &self.secure } else { &self.plain }.client()?;
            let request = request.map(|bytes| {
                reqwest::Body::wrap(Outgoing { bytes: Full::new(bytes), _connecting: connecting })
            });
            let reply =
                client.execute(request.try_into().map_err(classify)?).await.map_err(classify)?;
            Ok(Response::from(reply).map(|body| body.map_err(classify).boxed_unsync()))
        })
    }
}

impl Pool {
    /// reqwest cannot retire one connection by its age, so the whole client is replaced. Each new
    /// connection asks for the host's addresses afresh.
    fn client(&self) -> Result<Client, NetworkFailure> {
        let mut current = self.client.lock();
        if let Some((client, made)) = &*current
            && self.time_to_live.is_none_or(|limit| self.clock.elapsed() - *made < limit)
        {
            return Ok(client.clone());
        }
        let tls = self.tls.get_or_init(|| tls::of_system(self.is_secure)).clone();
        let mut builder = Client::builder()
            .tls_backend_preconfigured(
                tls.map_err(|error| NetworkFailure::Tls(eco_format!("{error}")))?,
            )
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .http1_title_case_headers();
        // By default reqwest gives a connection, or a server that is slow to read, only 30 seconds.
        #[cfg(target_os = "linux")]
        {
            builder = builder.tcp_user_timeout(None);
        }
        if let Some(Proxy { uri, login, .. }) = &self.proxy {
            let proxy = reqwest::Proxy::all(uri.to_string()).map_err(classify)?;
            builder =
                builder.proxy(login.iter().cloned().fold(proxy, reqwest::Proxy::custom_http_auth));
        }
        if let Some(resolver) = &self.resolver {
            builder = builder.dns_resolver(resolver.clone());
        }
        let client = builder.build().map_err(classify)?;
        Ok(current.insert((client, self.clock.elapsed())).0.clone())
    }
}

fn is_https(uri: &Uri) -> bool {
    uri.scheme() == Some(&Scheme::HTTPS)
}

/// A request's body. hyper drops it on writing it, which is the one sign that it has a connection.
struct Outgoing {
    bytes: Full<Bytes>,
    _connecting: Connecting,
}

impl Body for Outgoing {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        task: &mut task::Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        Pin::new(&mut self.bytes).poll_frame(task)
    }

    fn is_end_stream(&self) -> bool {
        self.bytes.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.bytes.size_hint()
    }
}

fn classify(error: reqwest::Error) -> NetworkFailure {
    use io::ErrorKind::*;
    if error.is_dns() {
        return NetworkFailure::UnknownHost;
    }
    // The URL may hold secrets.
    let error = error.without_url();
    let mut cause: &(dyn Error + 'static) = &error;
    loop {
        let mut next = cause.source();
        if let Some(tls) = cause.downcast_ref::<rustls::Error>() {
            return NetworkFailure::Tls(eco_format!("{tls}"));
        } else if let Some(http) = cause.downcast_ref::<hyper::Error>() {
            if http.is_parse() {
                return NetworkFailure::NotHttp;
            } else if http.is_incomplete_message() || http.is_canceled() {
                return NetworkFailure::NoResponse;
            }
        } else if let Some(socket) = cause.downcast_ref::<io::Error>() {
            match socket.kind() {
                ConnectionRefused => return NetworkFailure::Refused,
                HostUnreachable | NetworkUnreachable => return NetworkFailure::Unreachable,
                TimedOut if error.is_connect() => return NetworkFailure::ConnectTimeout,
                ConnectionReset | ConnectionAborted | BrokenPipe => return NetworkFailure::Reset,
                UnexpectedEof if error.is_request() => return NetworkFailure::NoResponse,
                UnexpectedEof => return NetworkFailure::CutShort,
                // Its `source` skips the error that it wraps.
                _ => next = socket.get_ref().map(|inner| inner as _),
            }
        }
        match next {
            Some(next) => cause = next,
            None => return NetworkFailure::Other(eco_format!("{cause}")),
        }
    }
}
