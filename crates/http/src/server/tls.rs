//! TLS on the server, from the `camel.ssl.*` properties.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::web::KeyStoreType;
use arriero_core::options::{Config, Loader, Secret};
use arriero_core::value::Fault;
use arriero_core::{choices, fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Report, Span, Text};
use arriero_tls::SelfSignedVerifier;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use crate::ssl_context::{KeyStore, SslContext};

/// How long a client may take over its handshake.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// A client's connection.
pub(super) type Socket = Either<TcpStream, Box<TlsStream<TcpStream>>>;

choices! {
    /// Whether a client shows a certificate.
    pub enum ClientAuthentication { None = "NONE", Want = "WANT", Require = "REQUIRE" }
}

options! {
    /// The properties that turn on TLS.
    pub struct SslOptions {
        /// Whether the HTTP server and the management server accept only TLS (1.2 or 1.3).
        "camel.ssl.enabled" => enabled: bool = "false",
        /// The PKCS #12 or JKS file with the server's key and certificates.
        "camel.ssl.keyStore" => key_store: Option<Text>,
        /// The password of `camel.ssl.keyStore`.
        "camel.ssl.keystorePassword" => key_password: Secret = "",
        /// Has no effect: the key store's format is read from its content.
        "camel.ssl.keyStoreType" => _kind: KeyStoreType = "PKCS12",
        /// Whether a client may or must show a certificate.
        "camel.ssl.clientAuthentication" => clients: ClientAuthentication = "NONE",
        /// The PKCS #12 or JKS file with the authorities that sign clients' certificates, and
        /// those of the servers that are called with `useGlobalSslContextParameters`.
        "camel.ssl.trustStore" => trust_store: Option<Text>,
        /// The password of `camel.ssl.trustStore`.
        "camel.ssl.trustStorePassword" => trust_password: Secret = "",
    }
}

impl SslOptions {
    /// Reads them, and reports every other `camel.ssl` key. The stores are opened at the start.
    pub fn load(loader: Loader) -> Option<SslOptions> {
        let options = loader.group(&["camel.ssl."], Self::read)?;
        let asks_clients = options.clients != ClientAuthentication::None;
        if !options.enabled {
            return Some(options);
        }
        let missing = if options.key_store.is_none() {
            "`camel.ssl.enabled` needs `camel.ssl.keyStore`"
        } else if asks_clients && options.trust_store.is_none() {
            "`camel.ssl.clientAuthentication` needs `camel.ssl.trustStore`"
        } else {
            return Some(options);
        };
        let written =
            loader.config.properties.under("").find(|(key, _)| key == "camel.ssl.enabled");
        let span = written.map_or(Span::NONE, |(key, _)| key.span());
        let mut error = Diagnostic::error(Problem::MissingOption, span, missing);
        if options.key_store.is_none() {
            error = difference::TLS_WITHOUT_KEY.refusal(error);
        }
        loader.report.refuse(error)
    }

    /// The stores that they name.
    pub(crate) fn stores(&self) -> SslContext {
        let store = |location: &Option<Text>, password: &Secret| {
            Some(KeyStore::new(location.as_ref()?.value().clone(), password.clone()))
        };
        SslContext {
            trusted: store(&self.trust_store, &self.trust_password),
            own: store(&self.key_store, &self.key_password),
        }
    }

    #[expect(deprecated, reason = "ring is the crate's one provider")]
    fn server_config(&self, config: &Config) -> Result<ServerConfig, Box<dyn std::error::Error>> {
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?;
        let asks_clients = self.clients != ClientAuthentication::None;
        let stores = self.stores();
        let builder = match stores.trusted.filter(|_| asks_clients) {
            None => builder.with_no_client_auth(),
            Some(store) => {
                let mut roots = RootCertStore::empty();
                let trusted = store.open(config)?.certificates;
                for authority in &trusted {
                    roots.add(authority.clone())?;
                }
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider);
                let verifier = match self.clients {
                    ClientAuthentication::Want => verifier.allow_unauthenticated().build()?,
                    _ => verifier.build()?,
                };
                builder
                    .with_client_cert_verifier(Arc::new(SelfSignedVerifier::new(verifier, trusted)))
            }
        };
        let identity = stores.own.ok_or("there is no `camel.ssl.keyStore`")?.identity(config)?;
        Ok(builder.with_single_cert(identity.chain, identity.key.into())?)
    }
}

/// What a server needs for TLS, if `is_wanted` or by default `camel.ssl.enabled` says so.
pub(super) fn acceptor(
    is_wanted: Option<bool>,
    config: &Config,
) -> Result<Option<TlsAcceptor>, Fault> {
    let options = SslOptions::load(Loader { config, report: &Report::default() });
    let made = match (options.filter(|options| options.enabled), is_wanted) {
        (_, Some(false)) | (None, None) => return Ok(None),
        (None, Some(true)) => {
            Err("useGlobalSslContextParameters needs camel.ssl.enabled=true".into())
        }
        (Some(options), _) => options.server_config(config),
    };
    let refusal = |why| fault!("java.lang.IllegalArgumentException", "Cannot serve TLS: {why}");
    Ok(Some(Arc::new(made.map_err(refusal)?).into()))
}

/// The connection after its handshake, if there is to be one. A failure concerns only that client.
pub(super) async fn accept(acceptor: Option<&TlsAcceptor>, stream: TcpStream) -> Option<Socket> {
    let Some(acceptor) = acceptor else { return Some(Either::Left(stream)) };
    // Boxed, or every plain connection's task would have room for a handshake.
    let handshake = Box::pin(async {
        let stream =
            tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await.ok()?.ok()?;
        Some(Either::Right(Box::new(stream)))
    });
    handshake.await
}
