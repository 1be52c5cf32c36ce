//! What the broker in memory holds: queues, subscriptions, and deliveries that are not settled.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::task::Waker;

use arriero_core::value::Fault;
use ecow::EcoString;

use super::selector::Selector;
use crate::connection::Outcome;
use crate::destination::Destination;
use crate::faults;
use crate::message::JmsMessage;

/// After this many failed deliveries, a message moves to the queue [`DEAD_LETTERS`].
const MAX_DELIVERIES: u32 = 10;
const DEAD_LETTERS: &str = "DLQ";

/// A destination, and for a topic the name of one subscription.
pub(super) type QueueKey = (Destination, EcoString);

#[derive(Default)]
pub(super) struct Queues {
    is_down: bool,
    connections: BTreeSet<u64>,
    queues: BTreeMap<QueueKey, Queue>,
    unsettled: BTreeMap<u64, Unsettled>,
    history: Vec<Arc<JmsMessage>>,
    numbers: u64,
    /// The task of each receiver that waits.
    pub wakers: BTreeMap<u64, Waker>,
}

#[derive(Default)]
struct Queue {
    /// By falling priority, and then in the order in which they came.
    waiting: BTreeMap<(u8, u64), Entry>,
    /// What a subscription takes from its topic.
    selector: Option<Arc<Selector>>,
    /// Whether it ends with its last receiver.
    is_volatile: bool,
    /// The connection of each receiver.
    receivers: BTreeMap<u64, u64>,
}

#[derive(Clone)]
struct Entry {
    message: Arc<JmsMessage>,
    failed_deliveries: u32,
}

struct Unsettled {
    connection: u64,
    queue: QueueKey,
    place: (u8, u64),
    entry: Entry,
}

impl Queues {
    /// A number that no connection, receiver, message or delivery has had.
    pub(super) fn next_number(&mut self) -> u64 {
        self.numbers += 1;
        self.numbers
    }

    fn wake(&mut self) {
        std::mem::take(&mut self.wakers).into_values().for_each(Waker::wake);
    }

    pub(super) fn set_up(&mut self, is_up: bool) {
        self.is_down = !is_up;
        if self.is_down {
            self.connections.clone().into_iter().for_each(|number| self.disconnect(number));
            for queue in self.queues.values_mut() {
                queue.waiting.retain(|_, entry| entry.message.is_persistent);
            }
        }
    }

    pub(super) fn connect(&mut self) -> Option<u64> {
        let number = Some(self.next_number()).filter(|_| !self.is_down)?;
        self.connections.insert(number);
        Some(number)
    }

    pub(super) fn is_connected(&self, connection: u64) -> bool {
        self.connections.contains(&connection)
    }

    pub(super) fn disconnect(&mut self, connection: u64) {
        self.connections.remove(&connection);
        let own = self.unsettled.iter().filter(|(_, it)| it.connection == connection);
        for tag in Vec::from_iter(own.map(|(tag, _)| *tag)) {
            self.settle(tag, Outcome::Failed);
        }
        self.unsubscribe(|_, other| other == connection);
    }

    /// Adds a receiver to a queue, which it makes if need be.
    pub(super) fn subscribe(
        &mut self,
        key: QueueKey,
        (receiver, connection): (u64, u64),
        selector: Option<Arc<Selector>>,
        is_volatile: bool,
    ) {
        let queue = self.queues.entry(key).or_default();
        queue.receivers.insert(receiver, connection);
        (queue.selector, queue.is_volatile) = (selector, is_volatile);
    }

    /// Removes the receivers that `leaves` picks by their own number and their connection's.
    pub(super) fn unsubscribe(&mut self, leaves: impl Fn(u64, u64) -> bool) {
        self.queues.retain(|_, queue| {
            queue.receivers.retain(|receiver, connection| !leaves(*receiver, *connection));
            !queue.is_volatile || !queue.receivers.is_empty()
        });
        self.wake();
    }

    /// Refuses a message for a temporary queue that is gone.
    pub(super) fn check(&self, message: &JmsMessage) -> Result<(), Fault> {
        let to = &message.destination;
        if to.is_temporary() && !self.queues.contains_key(&(to.clone(), "".into())) {
            return Err(faults::no_destination(format_args!("{to} does not exist")));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, message: JmsMessage) -> Result<(), Fault> {
        self.check(&message)?;
        let (message, number) = (Arc::new(message), self.next_number());
        if !message.destination.is_topic() {
            self.queues.entry((message.destination.clone(), "".into())).or_default();
        }
        for (_, queue) in self.queues.iter_mut().filter(|(key, _)| key.0 == message.destination) {
            if queue.selector.as_ref().is_none_or(|selector| selector.matches(&message)) {
                let entry = Entry { message: message.clone(), failed_deliveries: 0 };
                queue.waiting.insert((u8::MAX - message.priority, number), entry);
            }
        }
        self.history.push(message);
        self.wake();
        Ok(())
    }

    /// The place of the next message that a selector picks, or else when to look again, if ever.
    pub(super) fn find(
        &mut self,
        key: &QueueKey,
        selector: Option<&Selector>,
        now: i64,
    ) -> Result<(u8, u64), Option<i64>> {
        let waiting = &mut self.queues.get_mut(key).ok_or(None)?.waiting;
        waiting.retain(|_, entry| !(1..=now).contains(&entry.message.expiration));
        let picked =
            waiting.iter().filter(|(_, it)| selector.is_none_or(|own| own.matches(&it.message)));
        let due = picked.clone().find(|(_, entry)| entry.message.delivery_time <= now);
        due.map(|(place, _)| *place)
            .ok_or_else(|| picked.map(|(_, it)| it.message.delivery_time).min())
    }

    /// Delivers the message that [`Queues::find`] has found. With `twice`, it also stays.
    pub(super) fn deliver(
        &mut self,
        key: &QueueKey,
        place: (u8, u64),
        connection: u64,
        twice: bool,
    ) -> Option<(u64, JmsMessage)> {
        let tag = self.next_number();
        let waiting = &mut self.queues.get_mut(key)?.waiting;
        let entry = waiting.remove(&place)?;
        if twice {
            waiting.insert((place.0, tag), Entry { failed_deliveries: 1, ..entry.clone() });
        }
        let message =
            JmsMessage { failed_deliveries: entry.failed_deliveries, ..(*entry.message).clone() };
        self.unsettled.insert(tag, Unsettled { connection, queue: key.clone(), place, entry });
        Some((tag, message))
    }

    /// Where a delivery that is not settled came from.
    pub(super) fn source_of(&self, tag: u64) -> Option<Destination> {
        Some(self.unsettled.get(&tag)?.queue.0.clone())
    }

    pub(super) fn settle(&mut self, tag: u64, outcome: Outcome) {
        let unsettled = self.unsettled.remove(&tag).filter(|_| outcome != Outcome::Accepted);
        let Some(Unsettled { queue, place, mut entry, .. }) = unsettled else { return };
        entry.failed_deliveries += u32::from(outcome == Outcome::Failed);
        if entry.failed_deliveries >= MAX_DELIVERIES {
            let destination = Destination::queue(DEAD_LETTERS);
            self.add(JmsMessage { destination, expiration: 0, ..(*entry.message).clone() }).ok();
        } else if let Some(queue) = self.queues.get_mut(&queue) {
            queue.waiting.insert(place, entry);
            self.wake();
        }
    }

    /// Every message that was sent to a destination, and whether some queue or delivery still has it.
    pub(super) fn history(&self, to: &Destination) -> impl Iterator<Item = (&JmsMessage, bool)> {
        let sent = self.history.iter().filter(move |message| message.destination == *to);
        sent.map(|message| (&**message, Arc::strong_count(message) > 1))
    }
}
