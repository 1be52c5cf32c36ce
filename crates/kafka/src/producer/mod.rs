//! Turns a message into records, and waits until the broker has them.

#[cfg(feature = "client")]
mod connection;
#[cfg(feature = "client")]
mod delivery;
mod endpoint;
mod metadata;
mod transport;

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::fault;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Charset, Fault, List, Value};
use arriero_runtime::operation_hook::OperationHook;
use ecow::EcoBytes;

pub(crate) use self::endpoint::{ProducerEndpoint, load};
pub(crate) use self::metadata::RecordMetadata;
pub(crate) use self::transport::{Batch, Transport, timeout, topic_not_found};
use super::headers;
use super::memory::{MemoryBroker, MemoryTransport};

static OVERRIDE_TOPIC: Name = Name::known("CamelKafkaOverrideTopic");
static OVERRIDE_TIMESTAMP: Name = Name::known("CamelKafkaOverrideTimestamp");
static PARTITION_KEY: Name = Name::known("CamelKafkaPartitionKey");
static RECORD_META: Name = Name::known("CamelKafkaRecordMeta");

impl ProducerConfig for ProducerEndpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        match wiring.find::<MemoryBroker>() {
            Some(broker) => {
                Ok(Sender::delivery(self, MemoryTransport::new(broker, OperationHook::of(wiring))))
            }
            None => wire_on_network(self, wiring),
        }
    }
}

#[cfg(feature = "client")]
fn wire_on_network(endpoint: Arc<ProducerEndpoint>, wiring: &Wiring) -> Result<Delivery, Fault> {
    let connections = wiring.shared::<connection::Connections>();
    let connection = connections.with(&endpoint.properties, &wiring.context);
    Ok(Sender::delivery(endpoint, connection))
}

#[cfg(not(feature = "client"))]
fn wire_on_network(_: Arc<ProducerEndpoint>, _: &Wiring) -> Result<Delivery, Fault> {
    Err(crate::FEATURE.fault())
}

struct Sender<T> {
    endpoint: Arc<ProducerEndpoint>,
    transport: T,
    left_out: LeftOutWarning,
}

impl<T: Transport> Producer for Sender<T> {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let sent = self.publish(exchange).await;
            difference::KAFKA_REDELIVERED_TOPIC.announce_if(|| {
                sent.is_err() && exchange.message.headers.get(&OVERRIDE_TOPIC).is_some()
            });
            sent
        })
    }
}

/// What the records of one message have in common.
#[derive(Default)]
struct RecordFields {
    key: Value,
    partition: Option<i32>,
    timestamp: Option<i64>,
}

impl<T: Transport> Sender<T> {
    fn delivery(endpoint: Arc<ProducerEndpoint>, transport: T) -> Delivery {
        let left_out = LeftOutWarning::default();
        Delivery::Awaited(Arc::new(Sender { endpoint, transport, left_out }))
    }

    async fn publish(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let options = &self.endpoint.options;
        let own = &exchange.message.headers;
        let topic = own.get(&OVERRIDE_TOPIC).and_then(Value::to_text);
        let topic = topic.unwrap_or_else(|| self.endpoint.topic.clone());
        let items = self.items(exchange.body());
        let (fields, bodies) = match &items {
            Some(items) => (
                RecordFields { key: options.key.clone().into(), ..RecordFields::default() },
                &items[..],
            ),
            None => (self.record_fields(exchange)?, std::slice::from_ref(exchange.body())),
        };
        let key = encode(&fields.key, options.key_serializer.is_text)?;
        // Kafka's text is UTF-8. Bytes that came with a media type, and are still bytes, are no text.
        let is_text = options.value_serializer.is_text;
        let recodes = is_text && exchange.message.headers.get(&names::CONTENT_TYPE).is_none();
        let bodies = bodies.iter().map(|body| {
            let body = if recodes { exchange.readable(body.clone())? } else { body.clone() };
            encode(&body, is_text)
        });
        let batch = Batch {
            topic,
            key,
            partition: fields.partition,
            timestamp: fields.timestamp,
            values: bodies.collect::<Result<_, _>>()?,
            message_headers: &exchange.message.headers,
            context: &exchange.context,
            left_out: &self.left_out,
        };
        let sent = self.transport.send(&batch, &self.endpoint).await?;

        // Camel removes these first, and so sends a redelivery to another topic.
        let own = &mut exchange.message.headers;
        own.remove(&OVERRIDE_TOPIC);
        own.remove(&OVERRIDE_TIMESTAMP);
        if options.adds_record_metadata {
            let objects = sent.into_iter().map(|metadata| Value::Object(Arc::new(metadata)));
            own.set(&RECORD_META, Vec::from_iter(objects));
        }
        Ok(())
    }

    /// The parts of a body that is sent as several records.
    fn items(&self, body: &Value) -> Option<Arc<List>> {
        let is_many = matches!(body, Value::List(_))
            || matches!(JsonNode::inside(body), Some(Value::List(_) | Value::Map(_)));
        (is_many && self.endpoint.options.splits_lists).then(|| body.items())
    }

    fn record_fields(&self, exchange: &Exchange) -> Result<RecordFields, Fault> {
        let options = &self.endpoint.options;
        let header = |name| exchange.message.headers.get(name).unwrap_or(&Value::Null);
        let key = options.key.clone().filter(|key| !key.is_empty());
        let fields = RecordFields {
            key: key.map_or_else(|| header(&headers::KEY).clone(), Value::from),
            partition: match options.partition {
                None => header(&PARTITION_KEY).to_int()?,
                fixed => fixed,
            },
            timestamp: header(&OVERRIDE_TIMESTAMP).to_long()?,
        };
        if fields.partition.unwrap_or(0) < 0 || fields.timestamp.unwrap_or(0) < 0 {
            let message = "Neither a partition nor a timestamp can be negative";
            return Err(fault!("java.lang.IllegalArgumentException", "{message}"));
        }
        Ok(fields)
    }
}

/// A key or a body as bytes; null has none.
fn encode(value: &Value, as_text: bool) -> Result<Option<EcoBytes>, Fault> {
    difference::KAFKA_BINARY.announce_if(|| {
        as_text && value.as_bytes().is_some_and(|bytes| str::from_utf8(bytes).is_err())
    });
    match value {
        Value::Null => Ok(None),
        Value::Map(_) | Value::List(_) if as_text => {
            Ok(value.to_text_in(Charset::UTF_8)?.map(EcoBytes::from))
        }
        other => other.to_bytes().map(Some).map_err(|_| {
            let class = other.class_name();
            fault!(
                "org.apache.kafka.common.errors.SerializationException",
                "Can't convert a {class} to bytes"
            )
        }),
    }
}
