//! Sends a message, and for an `InOut` exchange waits for its reply.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Headers, Message, Name, Pattern};
use arriero_core::options::Millis;
use arriero_core::value::{Fault, Value};
use arriero_core::{difference, fault};
use ecow::eco_format;

use crate::binding::{self, Binding};
use crate::client::Client;
use crate::destination::Destination;
use crate::endpoint::Endpoint;
use crate::message::JmsMessage;
use crate::options::{DeliveryMode, ReplyQueue};
use crate::requests::Request;
use crate::{faults, transaction};

static DESTINATION: Name = Name::known("CamelJmsDestination");
static DESTINATION_NAME: Name = Name::known("CamelJmsDestinationName");
static DESTINATION_PRODUCED: Name = Name::known("CamelJMSDestinationProduced");
static REQUEST_TIMEOUT: Name = Name::known("CamelJmsRequestTimeout");

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let client = Client::of(self.factory.as_ref(), wiring);
        if self.consumer.tests_connection {
            let client = client.clone();
            wiring.before_start(async move { client.shared_connection().await.map(drop) });
        }
        let binding = Binding::of(&self);
        Ok(Delivery::Awaited(Arc::new(JmsProducer { endpoint: self, client, binding })))
    }
}

struct JmsProducer {
    endpoint: Arc<Endpoint>,
    client: Arc<Client>,
    binding: Binding,
}

impl Producer for JmsProducer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Endpoint { is_spring, producer: options, .. } = &*self.endpoint;
            let to = self.destination(&exchange.message.headers);
            let produced = is_spring.then(|| to.name.clone());
            let sent = if exchange.pattern == Pattern::InOut && !options.disables_replies {
                Box::pin(self.request(exchange, to)).await
            } else {
                self.send_one_way(exchange, to).await
            };
            let headers = &mut exchange.message.headers;
            if let Some(name) = produced {
                headers.set(&DESTINATION_PRODUCED, name);
            }
            // They stay after a failure, so that a redelivery goes to the same place.
            if sent.is_ok() {
                headers.remove(&DESTINATION);
                headers.remove(&DESTINATION_NAME);
            }
            difference::JMS_REDELIVERED_DESTINATION.announce_if(|| {
                headers.get(&DESTINATION).or(headers.get(&DESTINATION_NAME)).is_some()
            });
            if *is_spring { sent.map_err(faults::translated) } else { sent }
        })
    }
}

impl JmsProducer {
    fn destination(&self, headers: &Headers) -> Destination {
        let own = &self.endpoint.destination;
        let named = || {
            let name = headers.get_if_set_by_route(&DESTINATION_NAME)?.to_text()?;
            Some(Destination { kind: own.kind, name })
        };
        let given = headers.get_if_set_by_route(&DESTINATION).and_then(Destination::in_header);
        given.or_else(named).unwrap_or_else(|| own.clone())
    }

    /// Whether the options for persistence, priority and expiry count.
    fn has_own_qos(&self) -> bool {
        let options = &self.endpoint.producer;
        options.is_qos_enabled.unwrap_or(
            options.is_persistent.is_some()
                || options.delivery_mode.is_some()
                || options.priority.is_some()
                || options.time_to_live.is_some(),
        )
    }

    /// The message to send. It expires after `time_to_live` milliseconds unless an option says otherwise.
    fn message(
        &self,
        exchange: &Exchange,
        to: Destination,
        mut time_to_live: i64,
    ) -> Result<JmsMessage, Fault> {
        let options = &self.endpoint.producer;
        let mut jms = self.binding.message(exchange, to)?;
        if self.has_own_qos() {
            let by_mode = options.delivery_mode.map(|mode| mode == DeliveryMode::Persistent);
            jms.is_persistent = by_mode.or(options.is_persistent).unwrap_or(true);
            jms.priority = options.priority.map_or(jms.priority, |priority| priority as u8);
            time_to_live = options.time_to_live.unwrap_or(time_to_live);
        }
        if options.preserves_qos {
            let header =
                |name| exchange.message.headers.get_if_set_by_route(name).unwrap_or(&Value::Null);
            if let Some(mode) = header(&binding::DELIVERY_MODE).to_text() {
                jms.is_persistent = mode != "1" && !mode.eq_ignore_ascii_case("NON_PERSISTENT");
            }
            if let Some(priority) = header(&binding::PRIORITY).to_int()? {
                jms.priority = priority.clamp(0, 9) as u8;
            }
            if let Some(expiration @ 1..) = header(&binding::EXPIRATION).to_long()? {
                time_to_live = (expiration - jms.timestamp).max(1);
            }
        }
        if time_to_live > 0 && !options.disables_time_to_live {
            jms.expiration = jms.timestamp.saturating_add(time_to_live);
        }
        if self.endpoint.spring.delivery_delay > 0 {
            jms.delivery_time = jms.timestamp.saturating_add(self.endpoint.spring.delivery_delay);
        }
        Ok(jms)
    }

    async fn send_one_way(&self, exchange: &mut Exchange, to: Destination) -> Result<(), Fault> {
        let options = &self.endpoint.producer;
        let mut jms = self.message(exchange, to, 0)?;
        if !options.disables_replies {
            // Nobody waits for a reply here, so Camel asks for one only with these options.
            if options.preserves_qos || self.has_own_qos() {
                let header = exchange.message.headers.get_if_set_by_route(&binding::REPLY_TO);
                let own = || options.reply_to.as_deref().map(Destination::parse);
                jms.reply_to = header.and_then(Destination::in_header).or_else(own);
            }
            if let Some(name) = &options.reply_to_override {
                jms.reply_to = Some(Destination::parse(name));
            }
        }
        let id = jms.id.clone();
        transaction::send(jms, exchange, &self.client).await?;
        if self.endpoint.spring.includes_sent_id {
            exchange.message.headers.set(&binding::MESSAGE_ID, id);
        }
        Ok(())
    }

    /// A request is no part of any transaction, which would hold it back until after its reply.
    async fn request(&self, exchange: &mut Exchange, to: Destination) -> Result<(), Fault> {
        let Endpoint { producer: options, spring, .. } = &*self.endpoint;
        let headers = &exchange.message.headers;
        let own_timeout =
            headers.get_if_set_by_route(&REQUEST_TIMEOUT).map(Value::to_long).transpose()?;
        let timeout = own_timeout.flatten().map_or(options.request_timeout, Millis);
        let mut jms = self.message(exchange, to, timeout.0)?;
        let written_id = jms.correlation_id.clone().filter(|id| !id.is_empty());
        if written_id.is_none() && !spring.correlates_by_id {
            let id = eco_format!("Camel-{}", exchange.context.new_id());
            exchange.message.headers.set(&binding::CORRELATION_ID, id.clone());
            jms.correlation_id = Some(id);
        }
        let id = if spring.correlates_by_id { &jms.id } else { &jms.correlation_id };
        let id = id.clone().unwrap_or_default();

        let queue = options.reply_to.as_deref().map(Destination::parse);
        let is_shared = options.reply_queue != Some(ReplyQueue::Exclusive);
        let mut request = Request::open(&self.client, queue, is_shared, id.clone()).await?;
        let other = options.reply_to_override.as_deref().map(Destination::parse);
        jms.reply_to = Some(other.unwrap_or_else(|| request.reply_to.clone()));
        request.connection.send(&jms).await?;
        let Some(reply) = timeout.within(request.reply()).await else {
            let (millis, id, queue) = (timeout.0, id.escape_debug(), &request.reply_to.name);
            let exchange = exchange.id();
            return Err(fault!(
                "org.apache.camel.ExchangeTimedOutException",
                "The OUT message was not received within: {millis} millis due reply message with \
                 correlationID: {id} not received on destination: {queue}. Exchange[{exchange}]"
            ));
        };
        let mut message = Message::default();
        binding::fill(&mut message, reply?, self.client.factory.provider, spring.key_format)?;
        if let Some(id) = written_id {
            message.headers.set(&binding::CORRELATION_ID, id);
        }
        exchange.message = message;
        Ok(())
    }
}
