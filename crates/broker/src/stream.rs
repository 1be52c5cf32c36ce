//! Opens a TCP connection, with TLS if the address has it.

use std::io;
use std::sync::Arc;

use arriero_core::value::Fault;
use arriero_core::{class, fault};
use ecow::eco_format;
use rustls::ClientConfig;
use rustls::pki_types::{PrivatePkcs8KeyDer, ServerName};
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

fn client_config(stores: &TlsStores) -> Result<ClientConfig, rustls::Error> {
    let builder = arriero_tls::client::trusting(stores.trusted.clone())?;
    Ok(match stores.identity.clone() {
        Some((key, chain)) => {
            builder.with_client_auth_cert(chain, PrivatePkcs8KeyDer::from(key).into())?
        }
        None => builder.with_no_client_auth(),
    })
}
