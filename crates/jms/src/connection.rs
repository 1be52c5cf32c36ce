//! What producers and consumers need of a broker, whether it is on a network or in memory.

use std::sync::Arc;
use std::task::{Context, Poll};

use arriero_core::endpoint::BoxFuture;
use arriero_core::value::Fault;
use ecow::EcoString;

use crate::destination::Destination;
use crate::message::JmsMessage;

/// One connection. When it ends, the broker takes back every delivery that is not settled.
pub(crate) trait Connection: Send + Sync {
    fn is_open(&self) -> bool;

    /// Sends a message, and waits until the broker has it.
    fn send<'a>(&'a self, message: &'a JmsMessage) -> BoxFuture<'a, Result<(), Fault>>;

    /// Sends messages and accepts the delivery with this tag, all in one transaction.
    fn commit<'a>(
        &'a self,
        sends: &'a [JmsMessage],
        received: Option<u64>,
    ) -> BoxFuture<'a, Result<(), Fault>>;

    fn subscribe(
        self: Arc<Self>,
        source: &Source,
    ) -> BoxFuture<'_, Result<Box<dyn Receiver>, Fault>>;

    /// Tells the broker what became of a delivery, without waiting.
    fn settle(&self, tag: u64, outcome: Outcome);

    /// Waits until the broker has heard of all that was settled, and disconnects.
    fn close(&self) -> BoxFuture<'_, ()>;
}

/// The messages of one source. Dropping it unsubscribes.
pub(crate) trait Receiver: Send {
    /// What it reads, with the name that the broker has given a temporary queue.
    fn destination(&self) -> &Destination;

    /// Is ready when [`Receiver::take`] has something to do.
    fn poll_ready(&mut self, task: &mut Context) -> Poll<()>;

    /// The next delivery, if one has arrived. After an error there are no more.
    fn take(&mut self) -> Result<Option<Delivery>, Fault>;
}

/// What a consumer reads.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub destination: Destination,
    pub selector: Option<EcoString>,
    /// The name of a topic's subscription, if it is durable or shared.
    pub subscription: Option<EcoString>,
    pub is_durable: bool,
    pub is_shared: bool,
}

impl Source {
    /// Every message of a destination.
    pub(crate) fn all_of(destination: Destination) -> Source {
        Source {
            destination,
            selector: None,
            subscription: None,
            is_durable: false,
            is_shared: false,
        }
    }
}

pub(crate) struct Delivery {
    pub tag: u64,
    /// The message, or why it cannot be read.
    pub message: Result<JmsMessage, Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Accepted,
    /// It comes again, as if it had not been delivered.
    Released,
    /// It comes again, unless the broker has had enough of it.
    Failed,
}
