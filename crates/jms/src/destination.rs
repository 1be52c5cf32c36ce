//! Queues and topics, and their names.

use std::fmt;
use std::sync::Arc;

use arriero_core::value::{Fault, Object, Value};
use arriero_core::{difference, fault};
use ecow::EcoString;

use crate::factory::Provider;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum DestinationKind {
    Queue,
    Topic,
    TemporaryQueue,
    TemporaryTopic,
}

/// A queue or a topic. A temporary queue has no name until the broker has made it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Destination {
    pub kind: DestinationKind,
    pub name: EcoString,
}

impl Destination {
    pub(crate) fn queue(name: &str) -> Destination {
        Destination { kind: DestinationKind::Queue, name: name.into() }
    }

    /// Reads `orders`, `queue:orders` or `topic:news`.
    pub(crate) fn parse(path: &str) -> Destination {
        let (kind, name) = match path.split_once(':') {
            Some(("queue", name)) => (DestinationKind::Queue, name),
            Some(("topic", name)) => (DestinationKind::Topic, name),
            _ => (DestinationKind::Queue, path),
        };
        Destination { kind, name: name.trim_start_matches('/').into() }
    }

    /// The destination that a header holds or names.
    pub(crate) fn in_header(value: &Value) -> Option<Destination> {
        match value.as_object::<DestinationHeader>() {
            Some(header) => Some(header.destination.clone()),
            None => value.to_text().filter(|it| !it.is_empty()).map(|it| Destination::parse(&it)),
        }
    }

    /// As the value of a header such as `JMSReplyTo`.
    pub(crate) fn to_header(&self, provider: Provider) -> Value {
        Value::Object(Arc::new(DestinationHeader { destination: self.clone(), provider }))
    }

    pub(crate) fn is_topic(&self) -> bool {
        matches!(self.kind, DestinationKind::Topic | DestinationKind::TemporaryTopic)
    }

    pub(crate) fn is_temporary(&self) -> bool {
        matches!(self.kind, DestinationKind::TemporaryQueue | DestinationKind::TemporaryTopic)
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_topic() { "topic" } else { "queue" };
        write!(formatter, "{kind}:{}", self.name.escape_debug())
    }
}

/// Lets message data be part of one name. Brokers read these marks as a kind, a queue within an
/// address, a list of destinations, a wildcard or options.
pub(crate) fn escape(path: &mut String, data: &str) -> Result<(), Fault> {
    if data.contains(|letter: char| letter.is_control() || ":,*#>?".contains(letter)) {
        difference::BROKER_ADDRESS.announce();
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "Message data in the name of a JMS destination cannot hold any of : , * # > ?"
        ));
    }
    path.push_str(data);
    Ok(())
}

/// A `jakarta.jms.Destination`, which each provider prints in its own way.
#[derive(Debug)]
struct DestinationHeader {
    destination: Destination,
    provider: Provider,
}

impl Object for DestinationHeader {
    fn class_name(&self) -> &'static str {
        if self.destination.is_topic() { "jakarta.jms.Topic" } else { "jakarta.jms.Queue" }
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        let getter = if self.destination.is_topic() { "getTopicName" } else { "getQueueName" };
        (method == getter && arguments.is_empty()).then(|| Ok(self.destination.name.clone().into()))
    }
}

impl fmt::Display for DestinationHeader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Destination { kind, name } = &self.destination;
        let scheme = match kind {
            DestinationKind::Queue => "queue",
            DestinationKind::Topic => "topic",
            DestinationKind::TemporaryQueue => "temp-queue",
            DestinationKind::TemporaryTopic => "temp-topic",
        };
        match self.provider {
            Provider::Qpid => formatter.write_str(name),
            Provider::Artemis => write!(formatter, "ActiveMQ{kind:?}[{name}]"),
            // The address of a temporary queue has its scheme already.
            Provider::Classic if name.contains("://") => formatter.write_str(name),
            Provider::Classic => write!(formatter, "{scheme}://{name}"),
        }
    }
}
