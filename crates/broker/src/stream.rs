//! Opens a TCP connection, with TLS if the address has it.

use std::io;
use std::sync::Arc;

use arriero_core::value::Fault;
use arriero_core::{class, fault};
use arriero_tls::SelfSignedVerifier;
use ecow::eco_format;
use rustls::client::WebPkiServerVerifier;
use rustls::pki_types::{PrivatePkcs8KeyDer, ServerName};
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::{Address, TlsStores};

/// A connection, plain or not.
pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(crate) async fn open(address: &Address) -> Result<Box<dyn Stream>, Fault> {
    let failed =
        |class, error: io::Error| Fault::new(class, Some(eco_format!("{address}: {error}")));
    let found = tokio::net::lookup_host((&*address.host, address.port)).await;
    let found = found.map_err(|error| failed(class!("java.net.UnknownHostException"), error))?;
    let stream = TcpStream::connect(&Vec::from_iter(found)[..]).await;
    let stream = stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    let stream = stream.map_err(|error| failed(class!("java.net.ConnectException"), error))?;
    let Some(stores) = &address.tls else { return Ok(Box::new(stream)) };

    let secure = async {
        let config = client_config(stores).map_err(io::Error::other)?;
        let name = ServerName::try_from(address.host.to_string()).map_err(io::Error::other)?;
        TlsConnector::from(Arc::new(config)).connect(name, stream).await
    };
    match secure.await {
        Ok(stream) => Ok(Box::new(stream)),
        Err(error) => Err(fault!("javax.net.ssl.SSLHandshakeException", "{address}: {error}")),
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it is the one provider here"
)]
fn client_config(
    stores: &TlsStores,
) -> Result<ClientConfig, Box<dyn std::error::Error + Send + Sync>> {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let trusted = stores.trusted.clone();
    let trusted = trusted.unwrap_or_else(|| rustls_native_certs::load_native_certs().certs);
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().cloned());
    let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone());
    let verifier = Arc::new(SelfSignedVerifier::new(chains.build()?, trusted));
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(verifier);
    Ok(match stores.identity.clone() {
        Some((key, chain)) => {
            builder.with_client_auth_cert(chain, PrivatePkcs8KeyDer::from(key).into())?
        }
        None => builder.with_no_client_auth(),
    })
}
