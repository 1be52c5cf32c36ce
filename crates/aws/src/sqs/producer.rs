//! Sends a message, and waits until the server has it.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Level, Name};
use arriero_core::value::{Fault, Value};

use super::LOGGER;
use super::attributes::{self, Attribute, ID, MD5, RECEIPT};
use super::options::{DeduplicationId, Endpoint, GroupId, Operation, TooManyHeaders};
use super::queue::{Outgoing, Queue};
use crate::faults::{illegal_argument, unsupported};
use crate::sdk_object::SdkObject;

static OPERATION: Name = Name::known("CamelAwsSqsOperation");
static DELAY: Name = Name::known("CamelAwsSqsDelaySeconds");
static SEQUENCE_NUMBER: Name = Name::known("CamelAwsSqsSequenceNumber");
static GROUP: Name = Name::known("CamelAwsMessageGroupId");

const MAX_ATTRIBUTES: usize = 10;
const TOO_MANY: &str =
    "Number of message headers exceeded. At most 10 headers is allowed when sending to AWS SQS.";

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let queue = self.queue(wiring)?;
        Ok(Delivery::Awaited(Arc::new(Sender { endpoint: self, queue })))
    }
}

struct Sender {
    endpoint: Arc<Endpoint>,
    queue: Arc<dyn Queue>,
}

impl Producer for Sender {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let operation = match exchange.message.headers.get(&OPERATION).and_then(Value::to_text)
            {
                Some(name) => Some(Operation::named(&name).ok_or_else(|| {
                    unsupported(format_args!("the operation `{}` of SQS", name.escape_debug()))
                })?),
                None => self.endpoint.producer.operation,
            };
            match operation {
                Some(Operation::DeleteMessage) => self.delete(exchange).await,
                None => self.publish(exchange).await,
            }
        })
    }
}

impl Sender {
    async fn publish(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let options = &self.endpoint.producer;
        let delay = exchange.message.headers.get(&DELAY).map_or(Ok(None), Value::to_int)?;
        let mut message = Outgoing {
            body: exchange.text(exchange.body())?.unwrap_or_default(),
            attributes: self.attributes(exchange)?,
            delay: delay.or(options.delay),
            ..Outgoing::default()
        };
        if self.endpoint.is_fifo() {
            message.group = options.group.and_then(|group| match group {
                GroupId::Constant => Some("CamelSingleMessageGroup".into()),
                GroupId::ExchangeId => Some(exchange.id()),
                GroupId::Property => exchange.properties.get(&GROUP)?.to_text(),
            });
            let by_id = options.deduplication == DeduplicationId::ExchangeId;
            message.deduplication_id = by_id.then(|| exchange.id());
        }
        let sent = self.queue.send(&message).await?;
        let headers = &mut exchange.message.headers;
        headers.set(&ID, sent.id);
        headers.set(&MD5, sent.md5);
        headers.set(&SEQUENCE_NUMBER, sent.sequence_number);
        Ok(())
    }

    fn attributes(&self, exchange: &Exchange) -> Result<Vec<Attribute>, Fault> {
        let mut attributes = attributes::outgoing(&exchange.message.headers);
        if attributes.len() <= MAX_ATTRIBUTES {
            return Ok(attributes);
        }
        // Camel keeps its headers in the order of their names, and sends the first.
        attributes.sort_by_cached_key(|attribute| attribute.name.to_lowercase());
        let left_out = attributes.split_off(MAX_ATTRIBUTES);
        match self.endpoint.producer.too_many_headers {
            TooManyHeaders::Fail => return Err(illegal_argument(TOO_MANY)),
            TooManyHeaders::Ignore => {}
            TooManyHeaders::Warn | TooManyHeaders::WarnOnce => {
                let names = Vec::from_iter(left_out.iter().map(|it| it.name.as_str()));
                let line = format_args!("{TOO_MANY} Left out: {names:?}");
                exchange.context.log(Level::Warn, LOGGER, line);
            }
        }
        Ok(attributes)
    }

    async fn delete(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let receipt = exchange.message.headers.get(&RECEIPT).and_then(Value::to_text);
        let missing = "Receipt Handle must be specified for the operation deleteMessage";
        self.queue.delete(&[receipt.ok_or_else(|| illegal_argument(missing))?]).await?;
        let class = "software.amazon.awssdk.services.sqs.model.DeleteMessageResponse";
        exchange.message.set_body(SdkObject { class, fields: Vec::new() });
        Ok(())
    }
}
