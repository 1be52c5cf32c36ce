//! Sends the result of a consumer's route to whoever asked for it.

use std::sync::Arc;

use arriero_core::class;
use arriero_core::endpoint::{BoxFuture, PendingOutput, RouteEntry};
use arriero_core::exchange::{Exchange, Level, Pattern};
use arriero_core::value::{Fault, Value};
use ecow::EcoString;

use crate::binding::{self, Binding};
use crate::client::Client;
use crate::destination::Destination;
use crate::endpoint::Endpoint;
use crate::transaction;

/// A route, followed by the reply. That comes before the request is acknowledged.
pub(crate) struct Replier {
    pub route: Arc<dyn RouteEntry>,
    pub endpoint: Arc<Endpoint>,
    pub client: Arc<Client>,
    pub binding: Binding,
    pub output: Arc<PendingOutput>,
}

impl RouteEntry for Replier {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let Some(reply_to) = self.reply_to(exchange) else { return self.route.enter(exchange) };
        exchange.pattern = Pattern::InOut;
        let text = |name| exchange.message.headers.get(name).and_then(Value::to_text);
        let own_id = text(&binding::CORRELATION_ID)
            .filter(|id| !id.is_empty() && !self.endpoint.spring.correlates_by_id);
        let id = own_id.or_else(|| text(&binding::MESSAGE_ID));
        Some(Box::pin(async move {
            let mark = self.output.mark();
            if let Some(rest) = self.route.enter(exchange) {
                rest.await;
            }
            let is_wanted =
                exchange.pattern == Pattern::InOut && !exchange.progress.is_rollback_only();
            if exchange.fault.is_none() && is_wanted {
                let sent = async {
                    self.output.flush(mark).await?;
                    self.reply(exchange, reply_to, id).await
                };
                exchange.fault = sent.await.err();
                if let Some(fault) = &exchange.fault {
                    let line =
                        format_args!("Cannot reply from {}: {fault:#}", self.endpoint.destination);
                    exchange.log(Level::Warn, "jms", line);
                }
            }
        }))
    }
}

impl Replier {
    fn reply_to(&self, exchange: &Exchange) -> Option<Destination> {
        let Endpoint { producer, consumer, .. } = &*self.endpoint;
        let header = |name| Destination::in_header(exchange.message.headers.get(name)?);
        let own = producer.reply_to.as_deref().map(Destination::parse);
        let reply_to = own.or_else(|| header(&binding::REPLY_TO))?;
        let would_loop = header(&binding::DESTINATION).as_ref() == Some(&reply_to);
        (consumer.replies_to_itself || !would_loop).then_some(reply_to)
    }

    async fn reply(
        &self,
        exchange: &mut Exchange,
        to: Destination,
        correlation_id: Option<EcoString>,
    ) -> Result<(), Fault> {
        exchange.load_body()?;
        let is_temporary = to.is_temporary();
        let mut reply = self.binding.message(exchange, to)?;
        reply.correlation_id = correlation_id;
        reply.is_persistent = self.endpoint.consumer.are_replies_persistent;
        match transaction::send(reply, exchange, &self.client).await {
            // To run the route again would not bring the requester back.
            Err(fault)
                if is_temporary
                    && fault.class() == class!("jakarta.jms.InvalidDestinationException") =>
            {
                let line =
                    format_args!("A reply is dropped, since its requester has gone: {fault}");
                exchange.log(Level::Warn, "jms", line);
                Ok(())
            }
            sent => sent,
        }
    }
}
