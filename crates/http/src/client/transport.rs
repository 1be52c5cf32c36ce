//! What carries a request to a server. Timeouts, retries, redirects and statuses are dealt with
//! above it, so a test that swaps it still runs all of them.

use arriero_core::endpoint::BoxFuture;
use arriero_core::value::{Class, Fault};
use arriero_core::{class, fault};
use arriero_syntax::limits::Limit;
use bytes::Bytes;
use ecow::EcoString;
use http::{Request, Response, StatusCode, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use tokio::sync::oneshot;
use tokio::time::Instant;

/// Carries the calls of `http` and `https` endpoints. To replace the network, give
/// [`Wiring::provide`](arriero_core::endpoint::Wiring::provide) an `Arc<Box<dyn Transport>>`.
pub trait Transport: Send + Sync {
    /// Sends a request, whose URI is absolute, once.
    fn send(
        &self,
        request: Request<Bytes>,
        connecting: Connecting,
    ) -> BoxFuture<'_, Result<Reply, NetworkFailure>>;
}

/// Held by a [`Transport`] until it has a connection. `connectTimeout` runs until this is
/// dropped, and `responseTimeout` from then on.
#[derive(Debug)]
pub struct Connecting(pub(super) Option<oneshot::Sender<Instant>>);

impl Drop for Connecting {
    fn drop(&mut self) {
        if let Some(connected) = self.0.take() {
            connected.send(Instant::now()).ok();
        }
    }
}

/// A reply whose body may still be on its way.
pub type Reply = Response<ReplyBody>;

/// The body of a [`Reply`].
pub type ReplyBody = UnsyncBoxBody<Bytes, NetworkFailure>;

/// A body that has all arrived.
pub fn reply_body(bytes: Bytes) -> ReplyBody {
    Full::new(bytes).map_err(|never| match never {}).boxed_unsync()
}

/// Why a call got no whole reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NetworkFailure {
    /// The host's name has no address.
    UnknownHost,
    /// Nothing listens on the port.
    Refused,
    /// No route leads to the host.
    Unreachable,
    /// The connection was not made in time.
    ConnectTimeout,
    /// The TLS handshake failed, for this reason.
    Tls(EcoString),
    /// The server stayed silent for too long.
    ReadTimeout,
    /// The server closed the connection without a reply.
    NoResponse,
    /// The connection was reset.
    Reset,
    /// The server closed the connection in the middle of the body.
    CutShort,
    /// What the server sent is not HTTP.
    NotHttp,
    /// The body is longer than this.
    TooLarge(Limit),
    /// Any other error of the socket.
    Other(EcoString),
    /// A stub throws this exception, with this message.
    Thrown(Class, EcoString),
    /// The token endpoint answered with this status, and with no token.
    NoToken(StatusCode),
    /// It was this other server that failed: a proxy or a token endpoint.
    At(Box<(Uri, NetworkFailure)>),
}

impl NetworkFailure {
    /// This failure, as one of the server at `uri`.
    pub(super) fn at(self, uri: &Uri) -> NetworkFailure {
        Self::At(Box::new((uri.clone(), self)))
    }

    /// Whether no connection was made.
    pub(super) fn is_unconnected(&self) -> bool {
        matches!(self, Self::UnknownHost | Self::Refused | Self::Unreachable | Self::ConnectTimeout)
    }

    /// Whether Camel's client tries an idempotent call again after it.
    pub(super) fn is_retried(&self) -> bool {
        match self {
            Self::At(other) => other.1.is_retried(),
            _ => matches!(self, Self::NoResponse | Self::Reset | Self::NoToken(_)),
        }
    }

    /// The exception that Camel's client throws for it.
    pub(super) fn fault(&self, uri: &Uri) -> Fault {
        let scheme = uri.scheme_str().unwrap_or_default();
        let host = uri.host().unwrap_or_default();
        let port = uri.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
        match self {
            Self::UnknownHost => {
                fault!("java.net.UnknownHostException", "{host}: Name or service not known")
            }
            Self::Refused => fault!(
                "org.apache.hc.client5.http.HttpHostConnectException",
                "Connect to {scheme}://{host}:{port} failed: Connection refused"
            ),
            Self::Unreachable => {
                fault!("java.net.NoRouteToHostException", "No route to host {host}")
            }
            Self::ConnectTimeout => fault!(
                "org.apache.hc.client5.http.ConnectTimeoutException",
                "Connect to {scheme}://{host}:{port} failed: Connect timed out"
            ),
            Self::Tls(reason) => {
                fault!("javax.net.ssl.SSLHandshakeException", "{host}:{port}: {reason}")
            }
            Self::ReadTimeout => fault!("java.net.SocketTimeoutException", "Read timed out"),
            Self::NoResponse => fault!(
                "org.apache.hc.core5.http.NoHttpResponseException",
                "{host}:{port} failed to respond"
            ),
            Self::Reset => fault!("java.net.SocketException", "Connection reset"),
            Self::CutShort => fault!(
                "org.apache.hc.core5.http.ConnectionClosedException",
                "Premature end of the message body"
            ),
            Self::NotHttp => fault!(
                "org.apache.hc.client5.http.ClientProtocolException",
                "{host}:{port} did not answer in HTTP"
            ),
            Self::TooLarge(limit) => fault!(
                "org.apache.hc.core5.http.ContentTooLongException",
                "The reply is over {limit}"
            ),
            Self::Thrown(class, message) => Fault::new(*class, Some(message.clone())),
            Self::Other(reason) => fault!("java.net.SocketException", "{reason}"),
            Self::NoToken(status) => no_token(*status),
            Self::At(other) => other.1.fault(&other.0),
        }
    }
}

fn no_token(status: StatusCode) -> Fault {
    let cause = match status.as_u16() {
        200 => fault!(
            "org.apache.hc.core5.http.HttpException",
            "Something went wrong when reading token request response"
        )
        .caused_by(fault!(
            "org.apache.camel.util.json.DeserializationException",
            "The reply is no JSON object with an access_token"
        )),
        code => fault!(
            "org.apache.hc.core5.http.HttpException",
            "Received error response from token request with Status Code: {code}"
        ),
    };
    Fault::new(class!("org.apache.hc.client5.http.ClientProtocolException"), None).caused_by(cause)
}
