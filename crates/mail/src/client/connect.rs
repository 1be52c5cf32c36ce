//! Opens a connection, changes to TLS and logs in.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use arriero_core::value::Fault;
use arriero_core::{difference, fault};
use arriero_runtime::network::reach;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, AsyncTokioStream};
use lettre::transport::smtp::commands::Starttls;
use lettre::transport::smtp::extension::{ClientId, Extension};
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::Pool;
use super::session::{Session, failure};
use super::tls_stream::TlsStream;
use crate::endpoint::Tls;
use crate::producer::{cannot_connect, connection_lost};

const MECHANISMS: &[Mechanism] = &[Mechanism::Plain, Mechanism::Login];

impl Pool {
    pub(super) async fn connect(&self) -> Result<Session, Fault> {
        let server = &self.server;
        let connection = server.timeout.within(self.log_in()).await.unwrap_or_else(|| {
            let cause = fault!("java.net.SocketTimeoutException", "Connect timed out");
            Err(cannot_connect(server, cause))
        })?;
        Ok(Session { connection, server: server.clone() })
    }

    async fn log_in(&self) -> Result<AsyncSmtpConnection, Fault> {
        let mut connection = self.open().await?;
        let Some((user, password)) = &self.server.login else { return Ok(connection) };
        // As in Java, a server that offers no login is taken to need none.
        if connection.server_info().get_auth_mechanism(MECHANISMS).is_some() {
            let credentials = Credentials::new(user.to_string(), password.expose().into());
            connection.auth(MECHANISMS, &credentials).await.map_err(|error| {
                match error.status() {
                    Some(_) => fault!("jakarta.mail.AuthenticationFailedException", "{error}"),
                    None => connection_lost(&self.server, error),
                }
            })?;
        }
        Ok(connection)
    }

    async fn open(&self) -> Result<AsyncSmtpConnection, Fault> {
        let server = &self.server;
        let lost = |error: io::Error| connection_lost(server, error);
        let socket = reach(&server.host, server.port)
            .await
            .map_err(|cause| cannot_connect(server, cause))?;
        let name = &match socket.local_addr().map_err(lost)?.ip() {
            IpAddr::V4(address) => ClientId::Ipv4(address),
            IpAddr::V6(address) => ClientId::Ipv6(address),
        };
        match server.tls {
            Tls::Never => return self.greet(name, socket).await,
            Tls::FromStart => return self.greet(name, self.secure(socket).await?).await,
            Tls::IfOffered | Tls::Required { .. } => {}
        }
        // lettre's own STARTTLS cannot take our checks of certificates, so it gets a second handle.
        let socket = socket.into_std().map_err(lost)?;
        let mut plain = self
            .greet(name, socket.try_clone().and_then(TcpStream::from_std).map_err(lost)?)
            .await?;
        if !plain.server_info().supports_feature(Extension::StartTls) {
            let Tls::Required { is_written } = server.tls else { return Ok(plain) };
            difference::MAIL_STARTTLS.announce_if(|| !is_written);
            let message = "STARTTLS is required but host does not support STARTTLS";
            return Err(fault!("jakarta.mail.MessagingException", "{message}"));
        }
        plain.command(Starttls).await.map_err(|error| failure(server, &error))?;
        drop(plain);
        let secured = self.secure(TcpStream::from_std(socket).map_err(lost)?).await?;
        self.greet(name, secured.after_starttls()).await
    }

    async fn secure(&self, socket: TcpStream) -> Result<TlsStream, Fault> {
        let handshake = async {
            let config =
                self.tls.get_or_init(|| arriero_tls::client::of_system(true).map(Arc::new));
            let connector = TlsConnector::from(config.clone().map_err(io::Error::other)?);
            let name = ServerName::try_from(self.server.host.to_string());
            connector.connect(name.map_err(io::Error::other)?, socket).await
        };
        handshake.await.map(TlsStream::new).map_err(|error| {
            fault!("jakarta.mail.MessagingException", "Cannot use TLS with {}", self.server)
                .caused_by(fault!("javax.net.ssl.SSLHandshakeException", "{error}"))
        })
    }

    /// Reads the greeting, and says EHLO with this `name`.
    async fn greet(
        &self,
        name: &ClientId,
        stream: impl AsyncTokioStream + 'static,
    ) -> Result<AsyncSmtpConnection, Fault> {
        AsyncSmtpConnection::connect_with_transport(Box::new(stream), name)
            .await
            .map_err(|error| failure(&self.server, &error))
    }
}
