//! A service's connection to the broker in memory. Each operation is a point for a fault.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use arriero_core::endpoint::BoxFuture;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_runtime::operation_hook::ServerOperation::{
    self, AcknowledgeMessage, ReceiveMessage, SendMessage,
};
use arriero_runtime::operation_hook::{OperationFault, OperationHook, unless_crashed};
use ecow::{EcoString, eco_format};
use tokio::time::{Sleep, sleep};

use super::MemoryBroker;
use super::queues::{QueueKey, Queues};
use super::selector::Selector;
use crate::connection::{Connection, Delivery, Outcome, Receiver, Source};
use crate::destination::Destination;
use crate::faults;
use crate::message::JmsMessage;

struct MemoryConnection {
    broker: Arc<MemoryBroker>,
    hook: Arc<OperationHook>,
    number: u64,
    client_id: EcoString,
}

impl MemoryBroker {
    pub(crate) fn connect(
        self: &Arc<Self>,
        client_id: Option<EcoString>,
        hook: Arc<OperationHook>,
    ) -> Result<Arc<dyn Connection>, Fault> {
        let refused = || faults::lost(fault!("java.net.ConnectException", "Connection refused"));
        let number = self.queues.lock().connect().ok_or_else(refused)?;
        let client_id = client_id.unwrap_or_default();
        Ok(Arc::new(MemoryConnection { broker: self.clone(), hook, number, client_id }))
    }
}

fn lost() -> Fault {
    faults::lost(fault!("java.net.SocketException", "Connection reset"))
}

impl MemoryConnection {
    /// Performs an operation, unless a fault breaks the connection before it.
    fn run(
        &self,
        operation: ServerOperation,
        subject: &Destination,
        perform: impl FnOnce(&mut Queues) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if !self.is_open() {
            return Err(lost());
        }
        let perform = || perform(&mut self.broker.queues.lock());
        self.hook.run(operation, &subject.to_string(), perform, || {
            self.broker.queues.lock().disconnect(self.number);
            lost()
        })
    }
}

impl Connection for MemoryConnection {
    fn is_open(&self) -> bool {
        self.broker.queues.lock().is_connected(self.number)
    }

    fn send<'a>(&'a self, message: &'a JmsMessage) -> BoxFuture<'a, Result<(), Fault>> {
        self.commit(std::slice::from_ref(message), None)
    }

    fn commit<'a>(
        &'a self,
        sends: &'a [JmsMessage],
        received: Option<u64>,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(unless_crashed(self.run(SendMessage, &sends[0].destination, |queues| {
            sends.iter().try_for_each(|message| queues.check(message))?;
            received.into_iter().for_each(|tag| queues.settle(tag, Outcome::Accepted));
            sends.iter().try_for_each(|message| queues.add(message.clone()))
        })))
    }

    fn subscribe(
        self: Arc<Self>,
        source: &Source,
    ) -> BoxFuture<'_, Result<Box<dyn Receiver>, Fault>> {
        Box::pin(async move {
            let selector =
                source.selector.as_deref().map(Selector::parse).transpose()?.map(Arc::new);
            let broker = self.broker.clone();
            let mut queues = broker.queues.lock();
            if !queues.is_connected(self.number) {
                return Err(lost());
            }
            let (number, mut destination) = (queues.next_number(), source.destination.clone());
            if destination.name.is_empty() {
                destination.name = eco_format!("temporary-{number}");
            }
            let is_topic = destination.is_topic();
            let subscription = match &source.subscription {
                Some(name) => eco_format!("{}.{name}", self.client_id),
                None if is_topic => eco_format!("{number}"),
                None => EcoString::new(),
            };
            let is_volatile = destination.is_temporary() || (is_topic && !source.is_durable);
            let key = (destination, subscription);
            let of_topic = selector.clone().filter(|_| is_topic);
            queues.subscribe(key.clone(), (number, self.number), of_topic, is_volatile);
            let receiver = MemoryReceiver { connection: self, number, key, selector, delay: None };
            Ok(Box::new(receiver) as Box<dyn Receiver>)
        })
    }

    fn settle(&self, tag: u64, outcome: Outcome) {
        let Some(source) = self.broker.queues.lock().source_of(tag) else { return };
        let settle = |queues: &mut Queues| {
            queues.settle(tag, outcome);
            Ok(())
        };
        // A failure shows at the next read.
        let _ = match outcome {
            Outcome::Accepted => self.run(AcknowledgeMessage, &source, settle),
            _ => settle(&mut self.broker.queues.lock()),
        };
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async { self.broker.queues.lock().disconnect(self.number) })
    }
}

impl Drop for MemoryConnection {
    fn drop(&mut self) {
        self.broker.queues.lock().disconnect(self.number);
    }
}

struct MemoryReceiver {
    connection: Arc<MemoryConnection>,
    number: u64,
    key: QueueKey,
    selector: Option<Arc<Selector>>,
    /// Ends when a message that is held back is due.
    delay: Option<Pin<Box<Sleep>>>,
}

impl MemoryReceiver {
    fn find(&self) -> Result<(u8, u64), Option<i64>> {
        let broker = &self.connection.broker;
        broker.queues.lock().find(&self.key, self.selector.as_deref(), broker.now())
    }
}

impl Receiver for MemoryReceiver {
    fn destination(&self) -> &Destination {
        &self.key.0
    }

    fn poll_ready(&mut self, task: &mut Context) -> Poll<()> {
        let broker = &self.connection.broker;
        broker.queues.lock().wakers.insert(self.number, task.waker().clone());
        match self.find() {
            _ if !self.connection.is_open() => Poll::Ready(()),
            Ok(_) => Poll::Ready(()),
            Err(None) => Poll::Pending,
            Err(Some(due)) => {
                let wait = Duration::from_millis(due.abs_diff(broker.now()));
                self.delay.insert(Box::pin(sleep(wait))).as_mut().poll(task)
            }
        }
    }

    fn take(&mut self) -> Result<Option<Delivery>, Fault> {
        let MemoryConnection { broker, hook, number, .. } = &*self.connection;
        if !self.connection.is_open() {
            return Err(lost());
        }
        let Ok(place) = self.find() else { return Ok(None) };
        let twice = match hook.0(ReceiveMessage, &self.key.0.to_string()) {
            Some(OperationFault::Refused) => return Err(lost()),
            fault => fault == Some(OperationFault::ReplyLost),
        };
        let delivered = broker.queues.lock().deliver(&self.key, place, *number, twice);
        Ok(delivered.map(|(tag, message)| Delivery { tag, message: Ok(message) }))
    }
}

impl Drop for MemoryReceiver {
    fn drop(&mut self) {
        self.connection.broker.queues.lock().unsubscribe(|receiver, _| receiver == self.number);
    }
}
