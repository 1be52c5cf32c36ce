//! Brings each reply to the request that waits for it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::future::poll_fn;
use std::sync::Arc;

use arriero_core::exchange::{Context, Level};
use arriero_core::fault;
use arriero_core::value::Fault;
use ecow::{EcoString, eco_format};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use crate::client::Client;
use crate::connection::{Connection, Delivery, Outcome, Receiver, Source};
use crate::destination::{Destination, DestinationKind};
use crate::faults;
use crate::message::JmsMessage;

/// The reply queues that only this client reads. The key of its temporary one is `None`.
#[derive(Default)]
pub(crate) struct ReplyQueues(tokio::sync::Mutex<HashMap<Option<Destination>, Listener>>);

/// A reply queue, and the task that reads it.
type Listener = (Arc<ReplyQueue>, AbortOnDropHandle<Option<()>>);

struct ReplyQueue {
    destination: Destination,
    connection: Arc<dyn Connection>,
    /// The requests by their correlation ids, until the queue can no longer be read.
    waiting: Mutex<Option<HashMap<EcoString, oneshot::Sender<JmsMessage>>>>,
}

/// A request's claim on its reply.
pub(crate) struct Request {
    pub connection: Arc<dyn Connection>,
    pub reply_to: Destination,
    claim: Claim,
}

enum Claim {
    /// On a shared queue, a receiver whose selector picks the one reply.
    Selected(Box<dyn Receiver>),
    Listed {
        queue: Arc<ReplyQueue>,
        id: EcoString,
        reply: oneshot::Receiver<JmsMessage>,
    },
}

impl Request {
    /// Gets ready for the reply with this correlation id, on `queue` or on a temporary one.
    pub(crate) async fn open(
        client: &Client,
        queue: Option<Destination>,
        is_shared: bool,
        id: EcoString,
    ) -> Result<Request, Fault> {
        if let Some(reply_to) = queue.clone().filter(|_| is_shared) {
            let selector = eco_format!("JMSCorrelationID='{}'", id.replace("'", "''"));
            let source = Source { selector: Some(selector), ..Source::all_of(reply_to.clone()) };
            let connection = client.shared_connection().await?;
            let claim = Claim::Selected(connection.clone().subscribe(&source).await?);
            return Ok(Request { connection, reply_to, claim });
        }
        let queue = ReplyQueue::of(client, queue).await?;
        let (sender, reply) = oneshot::channel();
        match queue.waiting.lock().as_mut().ok_or_else(unreadable)?.entry(id.clone()) {
            Entry::Vacant(entry) => entry.insert(sender),
            Entry::Occupied(_) => {
                let message =
                    format_args!("The correlationId [{}] is not unique.", id.escape_debug());
                return Err(fault!("java.lang.IllegalArgumentException", "{message}"));
            }
        };
        let (connection, reply_to) = (queue.connection.clone(), queue.destination.clone());
        Ok(Request { connection, reply_to, claim: Claim::Listed { queue, id, reply } })
    }

    pub(crate) async fn reply(&mut self) -> Result<JmsMessage, Fault> {
        match &mut self.claim {
            Claim::Selected(receiver) => {
                accept_next(&mut **receiver, &*self.connection).await?.message
            }
            Claim::Listed { reply, .. } => reply.await.map_err(|_| unreadable()),
        }
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        if let Claim::Listed { queue, id, reply } = &mut self.claim
            && let Some(waiting) = &mut *queue.waiting.lock()
        {
            // Once its reply has come, the id may be another request's.
            reply.close();
            if waiting.get(id).is_some_and(oneshot::Sender::is_closed) {
                waiting.remove(id);
            }
        }
    }
}

impl ReplyQueue {
    async fn of(client: &Client, name: Option<Destination>) -> Result<Arc<ReplyQueue>, Fault> {
        let connection = client.shared_connection().await?;
        let mut queues = client.reply_queues.0.lock().await;
        let is_usable =
            |it: &&Arc<ReplyQueue>| it.connection.is_open() && it.waiting.lock().is_some();
        if let Some(queue) = queues.get(&name).map(|(queue, _)| queue).filter(is_usable) {
            return Ok(queue.clone());
        }
        let temporary = Destination { kind: DestinationKind::TemporaryQueue, name: "".into() };
        let source = Source::all_of(name.clone().unwrap_or(temporary));
        let receiver = connection.clone().subscribe(&source).await?;
        let destination = receiver.destination().clone();
        let waiting = Mutex::new(Some(HashMap::new()));
        let queue = Arc::new(ReplyQueue { destination, connection, waiting });
        // The task is the client's, and not that of a route, whose stop would wait for it.
        let hand_out = queue.clone().hand_out(receiver, client.context.clone());
        let task =
            tokio::spawn(client.lifecycle.stopped.clone().run_until_cancelled_owned(hand_out));
        queues.insert(name, (queue.clone(), AbortOnDropHandle::new(task)));
        Ok(queue)
    }

    async fn hand_out(self: Arc<Self>, mut receiver: Box<dyn Receiver>, context: Arc<Context>) {
        while let Ok(delivery) = accept_next(&mut *receiver, &*self.connection).await {
            let handed = delivery.message.and_then(|reply| {
                let id = reply.correlation_id.clone().unwrap_or_default();
                let request = self.waiting.lock().as_mut().and_then(|waiting| waiting.remove(&id));
                let unknown =
                    || faults::jms(format_args!("No request has the id {}", id.escape_debug()));
                request.and_then(|request| request.send(reply).ok()).ok_or_else(unknown)
            });
            if let Err(fault) = handed {
                let line = format_args!("A reply on {} is dropped: {fault}", self.destination);
                context.log(Level::Warn, "jms", line);
            }
        }
        *self.waiting.lock() = None;
    }
}

async fn accept_next(
    receiver: &mut dyn Receiver,
    connection: &dyn Connection,
) -> Result<Delivery, Fault> {
    loop {
        if let Some(delivery) = receiver.take()? {
            connection.settle(delivery.tag, Outcome::Accepted);
            return Ok(delivery);
        }
        poll_fn(|task| receiver.poll_ready(task)).await;
    }
}

fn unreadable() -> Fault {
    faults::jms("The connection to the queue of replies was lost")
}
