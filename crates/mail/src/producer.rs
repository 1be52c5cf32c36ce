//! Sends a message, and waits until the server has taken it.

use std::fmt::Display;
use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::fault;
use arriero_core::value::Fault;

use crate::endpoint::{Endpoint, Server};
use crate::mail::Mail;
use crate::memory::MemoryTransport;

static MESSAGE_ID: Name = Name::known("CamelMailMessageId");

/// A way to a mail server.
pub(crate) trait Transport: Send + Sync {
    /// Has the server take a mail for all of its recipients, or for none.
    fn send<'a>(&'a self, mail: &'a Mail) -> BoxFuture<'a, Result<(), Fault>>;
}

/// The failure to reach a server.
pub(crate) fn cannot_connect(server: &Server, cause: Fault) -> Fault {
    let (host, port, timeout) = (&server.host, server.port, server.timeout.0);
    fault!(
        "org.eclipse.angus.mail.util.MailConnectException",
        "Couldn't connect to host, port: {host}, {port}; timeout {timeout}"
    )
    .caused_by(cause)
}

/// The failure of a connection that was open.
pub(crate) fn connection_lost(server: &Server, why: impl Display) -> Fault {
    fault!("jakarta.mail.MessagingException", "The connection to {server} was lost")
        .caused_by(fault!("java.net.SocketException", "{why}"))
}

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let transport = match MemoryTransport::find(&self.server, wiring) {
            Some(transport) => Arc::new(transport),
            None => on_network(&self.server, wiring)?,
        };
        Ok(Delivery::Awaited(Arc::new(Sender { endpoint: self, transport })))
    }
}

#[cfg(feature = "client")]
fn on_network(server: &Server, wiring: &Wiring) -> Result<Arc<dyn Transport>, Fault> {
    Ok(crate::client::Pool::shared(server, wiring))
}

#[cfg(not(feature = "client"))]
fn on_network(_: &Server, _: &Wiring) -> Result<Arc<dyn Transport>, Fault> {
    Err(crate::FEATURE.fault())
}

struct Sender {
    endpoint: Arc<Endpoint>,
    transport: Arc<dyn Transport>,
}

impl Producer for Sender {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let options = &self.endpoint.options;
            let mail = Mail::compose(exchange, options)?;
            self.transport.send(&mail).await?;
            let headers = &mut exchange.message.headers;
            headers.remove(&Name::new(options.alternative_header.clone()));
            headers.set(&MESSAGE_ID, mail.id);
            Ok(())
        })
    }
}
