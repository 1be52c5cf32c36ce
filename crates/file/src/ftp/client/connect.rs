//! Opens a connection, changes to TLS and logs in.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::options::Secret;
use arriero_core::value::Fault;
use arriero_core::{difference, fault};
use arriero_runtime::network::reach;
use rustls::client::Resumption;
use suppaftp::tokio::{AsyncRustlsConnector, AsyncRustlsFtpStream};
use suppaftp::{FtpError, Mode};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::Server;
use super::control::{Control, failed};
use super::session::Session;
use crate::ftp::Tls;

/// The exception inside the failure of a command.
fn fault_of(error: io::Error) -> Fault {
    error.downcast().unwrap_or_else(|error| fault!("java.io.IOException", "{error}"))
}

impl Server {
    pub(super) async fn open(&self) -> Result<Session, Fault> {
        let opened = self.login.options.connect_timeout.within(self.log_in()).await;
        opened
            .unwrap_or_else(|| Err(fault!("java.net.SocketTimeoutException", "Connect timed out")))
    }

    async fn log_in(&self) -> Result<Session, Fault> {
        let options = &self.login.options;
        let mut control = Control::new(self.greet().await?, options.clone());
        let password = options.password.as_ref().map_or("", Secret::expose);
        let prepare = async {
            if control.command("USER", &self.login.user).await?.code == 331 {
                control.command("PASS", password).await?;
            }
            if self.login.tls.as_ref().is_some_and(|tls| tls.is_implicit) {
                control.command("PBSZ", "0").await?;
                control.command("PROT", "P").await?;
            }
            Session::new(control).await
        };
        prepare.await.map_err(fault_of)
    }

    async fn greet(&self) -> Result<AsyncRustlsFtpStream, Fault> {
        let (host, options) = (self.login.host.as_str(), &self.login.options);
        let socket = reach(host, self.login.port).await?;
        let is_v6 = socket.peer_addr().is_ok_and(|address| address.is_ipv6());
        let mut stream = match &self.login.tls {
            Some(tls) => self.greet_over_tls(socket, tls).await?,
            None => AsyncRustlsFtpStream::connect_with_stream(socket)
                .await
                .map_err(|it| fault_of(failed(it)))?,
        };
        if !options.is_passive {
            return Ok(stream.active_mode(options.data_timeout.limit().unwrap_or(Duration::MAX)));
        }
        stream.set_mode(if is_v6 { Mode::ExtendedPassive } else { Mode::Passive });
        // Whatever address the server names for a transfer, only its own is connected to.
        stream.set_passive_nat_workaround(true);
        Ok(stream)
    }

    async fn greet_over_tls(
        &self,
        socket: TcpStream,
        tls: &Tls,
    ) -> Result<AsyncRustlsFtpStream, Fault> {
        let host = self.login.host.as_str();
        let refused = |why: String| fault!("javax.net.ssl.SSLHandshakeException", "{why}");
        let config = self.tls.get_or_init(|| {
            let trusted = tls.trusted.clone().map(|all| all.into_iter().map(Into::into).collect());
            Ok(arriero_tls::client::trusting(trusted)?.with_no_client_auth())
        });
        let mut config = config.clone().map_err(|error| refused(error.to_string()))?;
        // A server wants each transfer to resume the TLS session of its own connection.
        config.resumption = Resumption::default();
        let connector = AsyncRustlsConnector::from(TlsConnector::from(Arc::new(config)));
        let greeted = async {
            if tls.is_implicit {
                return AsyncRustlsFtpStream::connect_secure_implicit_with_stream(
                    socket, connector, host,
                )
                .await;
            }
            AsyncRustlsFtpStream::connect_with_stream(socket)
                .await?
                .into_secure(connector, host)
                .await
        };
        greeted.await.map_err(|error| match error {
            FtpError::SecureError(why) => {
                // suppaftp keeps only the text of rustls's error.
                difference::FTPS_HOST_NAME.announce_if(|| why.contains("not valid for name"));
                refused(why)
            }
            other => fault_of(failed(other)),
        })
    }
}
