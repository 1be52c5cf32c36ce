//! TLS on the server, from the `camel.ssl.*` properties.

use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use crate::options::{Config, Loader, Secret};
use crate::source::{Diagnostic, Report, Span, Text};
use crate::value::Fault;
use crate::{choices, fault, options};

/// How long a client may take over its handshake.
const PATIENCE: Duration = Duration::from_secs(10);

/// A client's connection.
pub type Socket = Either<TcpStream, Box<TlsStream<TcpStream>>>;

choices! {
    /// Whether a client shows a certificate.
    pub enum ClientAuthentication { None = "NONE", Want = "WANT", Require = "REQUIRE" }
}

choices! {
    /// Java reads a PKCS #12 file under either name.
    pub enum KeyStoreType { Pkcs12 = "PKCS12", Jks = "JKS" }
}

options! {
    /// The properties that turn on TLS.
    pub struct SslOptions {
        /// Whether the HTTP server and the management server speak TLS, 1.2 or 1.3, and only that.
        "camel.ssl.enabled" => enabled: bool = "false",
        /// The PKCS #12 file with the server's key and certificates.
        "camel.ssl.keyStore" => key_store: Option<Text>,
        /// Its password.
        "camel.ssl.keystorePassword" => key_password: Secret = "",
        /// Accepted: the file must be PKCS #12 either way.
        "camel.ssl.keyStoreType" => _kind: KeyStoreType = "PKCS12",
        /// Whether a client may or must show a certificate.
        "camel.ssl.clientAuthentication" => clients: ClientAuthentication = "NONE",
        /// The PKCS #12 file with the authorities of those certificates.
        "camel.ssl.trustStore" => trust_store: Option<Text>,
        /// Its password.
        "camel.ssl.trustStorePassword" => trust_password: Secret = "",
    }
}

impl SslOptions {
    /// Reads them, and reports every other `camel.ssl` key. The stores are opened at the start.
    pub fn load(loader: Loader) -> Option<SslOptions> {
        let options = loader.group(&["camel.ssl."], Self::read)?;
        let asks_clients = options.clients != ClientAuthentication::None;
        let missing = match () {
            () if !options.enabled => return Some(options),
            () if options.key_store.is_none() => "`camel.ssl.enabled` needs `camel.ssl.keyStore`",
            () if asks_clients && options.trust_store.is_none() => {
                "`camel.ssl.clientAuthentication` needs `camel.ssl.trustStore`"
            }
            () => return Some(options),
        };
        let written =
            loader.config.properties.under("").find(|(key, _)| key == "camel.ssl.enabled");
        let span = written.map_or(Span::NONE, |(key, _)| key.span());
        loader.report.refuse(Diagnostic::error("missing-option", span, missing))
    }

    #[expect(deprecated, reason = "ring is the crate's one provider")]
    fn server_config(&self, config: &Config) -> Result<ServerConfig, Box<dyn std::error::Error>> {
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?;
        let builder = match self
            .trust_store
            .as_ref()
            .filter(|_| self.clients != ClientAuthentication::None)
        {
            None => builder.with_no_client_auth(),
            Some(store) => {
                let mut roots = RootCertStore::empty();
                let (authorities, _) = open(store, &self.trust_password, config)?;
                authorities.into_iter().try_for_each(|authority| roots.add(authority))?;
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider);
                builder.with_client_cert_verifier(match self.clients {
                    ClientAuthentication::Want => verifier.allow_unauthenticated().build()?,
                    _ => verifier.build()?,
                })
            }
        };
        let store = self.key_store.as_ref().ok_or("there is no `camel.ssl.keyStore`")?;
        let (chain, key) = open(store, &self.key_password, config)?;
        let key = key.ok_or_else(|| format!("`{store}` holds no private key"))?;
        Ok(builder.with_single_cert(chain, PrivateKeyDer::from_pem_slice(key.as_bytes())?)?)
    }
}

/// The certificates of a store, and its key as PEM.
#[cfg(feature = "kafka")]
fn open(
    store: &Text,
    password: &Secret,
    config: &Config,
) -> Result<(Vec<CertificateDer<'static>>, Option<String>), Box<dyn std::error::Error>> {
    use crate::components::key_store::{self, StoreType};
    let store =
        key_store::open(store, config.files.locate(store), StoreType::Pkcs12, password.expose())
            .map_err(|error| {
                Vec::from_iter([error.message].into_iter().chain(error.help)).join("; ")
            })?;
    let certificates = CertificateDer::pem_slice_iter(store.certificates.as_bytes());
    Ok((certificates.collect::<Result<_, _>>()?, store.key))
}

#[cfg(not(feature = "kafka"))]
fn open(
    _: &Text,
    _: &Secret,
    _: &Config,
) -> Result<(Vec<CertificateDer<'static>>, Option<String>), Box<dyn std::error::Error>> {
    Err("key stores are read with OpenSSL, which only a build with the `kafka` feature has".into())
}

/// What a server needs for TLS, if `is_wanted` or by default `camel.ssl.enabled` says so.
pub fn acceptor(is_wanted: Option<bool>, config: &Config) -> Result<Option<TlsAcceptor>, Fault> {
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

/// The connection after its handshake, if there is to be one. A failure is the client's affair.
pub async fn accept(acceptor: Option<&TlsAcceptor>, stream: TcpStream) -> Option<Socket> {
    let Some(acceptor) = acceptor else { return Some(Either::Left(stream)) };
    // Boxed, or every plain connection's task would have room for a handshake.
    let handshake = Box::pin(async {
        let stream = tokio::time::timeout(PATIENCE, acceptor.accept(stream)).await.ok()?.ok()?;
        Some(Either::Right(Box::new(stream)))
    });
    handshake.await
}
