//! `pollEnrich` from `http`: a GET that sends nothing of the message, and fails on no status.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Pattern, names};
use arriero_core::fault;
use arriero_core::options::Millis;
use arriero_core::value::Fault;

use super::Endpoint;
use super::options::{Timeout, Verb};

/// The endpoint as it is polled, with how long to wait for the reply.
pub(super) fn config(mut endpoint: Endpoint, timeout: Millis) -> Arc<dyn ProducerConfig> {
    endpoint.options.method = Some(Verb::Get);
    endpoint.options.throw_on_failure = false;
    if let Some(limit) = timeout.limit() {
        endpoint.inherited.response_timeout = Timeout(Some(limit));
    }
    Arc::new(Polled(Arc::new(endpoint)))
}

#[derive(Debug)]
struct Polled(Arc<Endpoint>);

impl ProducerConfig for Polled {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(match self.0.clone().wire(wiring)? {
            Delivery::Awaited(caller) => Delivery::Awaited(Arc::new(Poller(caller))),
            other => other,
        })
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct Poller(Arc<dyn Producer>);

impl Producer for Poller {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let mut call = Exchange::new(exchange.context.clone(), Pattern::InOut);
            self.0.send(&mut call).await.map_err(|cause| {
                let cause =
                    fault!("org.apache.camel.RuntimeCamelException", "{cause}").caused_by(cause);
                fault!("org.apache.camel.CamelExchangeException", "Error during poll")
                    .caused_by(cause)
            })?;
            for (name, value) in call.message.headers.iter() {
                exchange.message.headers.set(name, value.clone());
            }
            if let Some(charset) = call.properties.get(&names::CHARSET_NAME) {
                exchange.properties.set(&names::CHARSET_NAME, charset.clone());
            }
            exchange.message.set_body(call.body().clone());
            Ok(())
        })
    }
}
