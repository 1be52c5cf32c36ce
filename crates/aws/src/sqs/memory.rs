//! An SQS server in memory, for `arriero test`. The component's own producer and consumer run on it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Message, Name};
use arriero_core::value::Fault;
use arriero_runtime::message_server::{MessageServer, MessageServerKind, StoredMessage};
use arriero_runtime::operation_hook::{
    OperationFault, OperationHook, ServerOperation, unless_crashed,
};
use ecow::{EcoString, eco_format};
use parking_lot::Mutex;

use super::attributes::Attribute;
use super::options::ConsumerOptions;
use super::queue::{Call, Incoming, Outgoing, Queue, Sent, USUAL_VISIBILITY, names};
use crate::faults::{Service, connection_refused, connection_reset};
use crate::md5::hex_md5;

const MAX_BODY: usize = 1 << 20;
/// How long a FIFO queue remembers what it has been sent.
const DEDUPLICATION_WINDOW: Duration = Duration::from_secs(300);

/// A server on which every queue exists. An address is a queue's name.
pub static SQS_MEMORY_SERVER: MessageServerKind = MessageServerKind {
    name: "sqs",
    schemes: &["aws2-sqs"],
    new: |clock| Arc::new(MemoryQueues { clock, is_up: true.into(), queues: Mutex::default() }),
};

struct MemoryQueues {
    clock: Clock,
    is_up: AtomicBool,
    /// Every message that each queue was ever sent. Its index is its receipt.
    queues: Mutex<BTreeMap<EcoString, Vec<Entry>>>,
}

struct Entry {
    content: Outgoing,
    sent: Duration,
    visible_from: Duration,
    deliveries: u32,
    is_deleted: bool,
}

impl MessageServer for MemoryQueues {
    fn provide(self: Arc<Self>, wiring: &Wiring) {
        wiring.provide(self);
    }

    fn set_up(&self, is_up: bool) {
        self.is_up.store(is_up, Relaxed);
    }

    fn add(&self, queue: &str, message: Message) -> Result<(), String> {
        let attributes = message.headers.iter().filter_map(|(name, it)| Attribute::new(name, it));
        let body = message.body().to_text().unwrap_or_default();
        let message = Outgoing { body, attributes: attributes.collect(), ..Outgoing::default() };
        self.send(queue, &message).map(drop).map_err(|fault| fault.brief())
    }

    fn messages(&self, queue: &str) -> Vec<StoredMessage> {
        let described = |entry: &Entry| {
            let mut message = Message::default();
            message.set_body(entry.content.body.clone());
            for attribute in &entry.content.attributes {
                message.headers.set(&Name::new(attribute.name.clone()), attribute.value());
            }
            StoredMessage { message, is_pending: !entry.is_deleted }
        };
        self.queues.lock().get(queue).into_iter().flatten().map(described).collect()
    }
}

impl MemoryQueues {
    fn send(&self, queue: &str, message: &Outgoing) -> Result<Sent, Fault> {
        if !(1..=MAX_BODY).contains(&message.body.len()) {
            let why = "The body must have from 1 byte to 1 MiB";
            return Err(Service::Sqs.refusal(400, "InvalidParameterValue", why));
        }
        let (mut queues, now) = (self.queues.lock(), self.clock.elapsed());
        let entries = queues.entry(queue.into()).or_default();
        let identity =
            |it: &Outgoing| it.deduplication_id.clone().unwrap_or_else(|| it.body.clone());
        let is_same = |entry: &Entry| {
            now - entry.sent < DEDUPLICATION_WINDOW && identity(&entry.content) == identity(message)
        };
        let earlier = message.group.as_ref().and_then(|_| entries.iter().position(is_same));
        let index = earlier.unwrap_or_else(|| {
            let delay = Duration::from_secs(message.delay.unwrap_or(0).max(0) as u64);
            entries.push(Entry {
                content: message.clone(),
                sent: now,
                visible_from: now + delay,
                deliveries: 0,
                is_deleted: false,
            });
            entries.len() - 1
        });
        Ok(Sent {
            id: id_of(index),
            md5: hex_md5(message.body.as_bytes()),
            sequence_number: message.group.as_ref().map(|_| eco_format!("{index}")),
        })
    }

    fn receive(&self, queue: &str, limit: usize, options: &ConsumerOptions) -> Vec<Incoming> {
        let (mut queues, now) = (self.queues.lock(), self.clock.elapsed());
        let timeout = Duration::from_secs(options.visibility.unwrap_or(USUAL_VISIBILITY).into());
        let (mut received, mut blocked_groups) = (Vec::new(), BTreeSet::new());
        let entries = queues.get_mut(queue).into_iter().flatten().enumerate();
        for (index, entry) in entries.filter(|(_, entry)| !entry.is_deleted) {
            if entry.visible_from > now {
                blocked_groups.insert(entry.content.group.clone());
                continue;
            }
            let is_blocked =
                queue.ends_with(".fifo") && blocked_groups.contains(&entry.content.group);
            if !is_blocked && received.len() < limit {
                entry.visible_from = now + timeout;
                entry.deliveries += 1;
                received.push(entry.incoming(index, options));
            }
        }
        received
    }

    fn change(
        &self,
        queue: &str,
        receipt: &str,
        edit: impl FnOnce(&mut Entry),
    ) -> Result<(), Fault> {
        let mut queues = self.queues.lock();
        let entry = queues.get_mut(queue).zip(receipt.parse::<usize>().ok());
        let invalid = || Service::Sqs.refusal(400, "ReceiptHandleIsInvalid", "No message has it");
        entry.and_then(|(entries, index)| entries.get_mut(index)).map(edit).ok_or_else(invalid)
    }
}

fn id_of(index: usize) -> EcoString {
    eco_format!("00000000-0000-4000-8000-{index:012x}")
}

impl Entry {
    fn incoming(&self, index: usize, options: &ConsumerOptions) -> Incoming {
        let is_asked = |option, name: &str| {
            names(option).any(|asked| match asked.strip_suffix(".*") {
                Some(prefix) => name.starts_with(prefix),
                None => asked == "All" || asked == name,
            })
        };
        let Outgoing { body, attributes, group, .. } = &self.content;
        let system = [
            ("ApproximateReceiveCount", Some(eco_format!("{}", self.deliveries))),
            ("MessageGroupId", group.clone()),
        ];
        let system =
            system.into_iter().filter(|(name, _)| is_asked(&options.system_attributes, name));
        let attributes = attributes.iter().filter(|it| is_asked(&options.attributes, &it.name));
        Incoming {
            id: id_of(index),
            receipt: eco_format!("{index}"),
            md5: hex_md5(body.as_bytes()),
            body: body.clone(),
            system_attributes: system.filter_map(|(name, it)| Some((name.into(), it?))).collect(),
            attributes: attributes.cloned().collect(),
        }
    }
}

/// One endpoint's client of the server in memory.
pub(super) struct MemoryClient {
    name: EcoString,
    server: Arc<MemoryQueues>,
    hook: Arc<OperationHook>,
}

impl MemoryClient {
    /// The client of a queue, if the application's server is in memory.
    pub(super) fn find(name: &str, wiring: &Wiring) -> Option<MemoryClient> {
        let server = wiring.find()?;
        Some(MemoryClient { name: name.into(), server, hook: OperationHook::of(wiring) })
    }

    fn call<'a, T: Send + 'a>(
        &'a self,
        perform: impl FnOnce() -> Result<T, Fault> + Send + 'a,
    ) -> Call<'a, T> {
        Box::pin(async move {
            let is_up = self.server.is_up.load(Relaxed);
            unless_crashed(if is_up { perform() } else { Err(connection_refused()) }).await
        })
    }

    fn subject(&self) -> String {
        format!("aws2-sqs:{}", self.name)
    }

    fn hooked<T>(
        &self,
        operation: ServerOperation,
        perform: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.hook.run(operation, &self.subject(), perform, connection_reset)
    }
}

impl Queue for MemoryClient {
    fn send<'a>(&'a self, message: &'a Outgoing) -> Call<'a, Sent> {
        self.call(|| {
            self.hooked(ServerOperation::SendMessage, || self.server.send(&self.name, message))
        })
    }

    fn receive<'a>(
        &'a self,
        limit: usize,
        _: bool,
        options: &'a ConsumerOptions,
    ) -> Call<'a, Vec<Incoming>> {
        self.call(move || {
            let mut messages = Vec::new();
            for message in self.server.receive(&self.name, limit, options) {
                match self.hook.0(ServerOperation::ReceiveMessage, &self.subject()) {
                    Some(OperationFault::Refused) => return Err(connection_reset()),
                    Some(OperationFault::ReplyLost) => messages.push(message.clone()),
                    _ => {}
                }
                messages.push(message);
            }
            Ok(messages)
        })
    }

    fn delete<'a>(&'a self, receipts: &'a [EcoString]) -> Call<'a, ()> {
        let delete = |receipt: &EcoString| {
            let perform = || self.server.change(&self.name, receipt, |it| it.is_deleted = true);
            self.hooked(ServerOperation::AcknowledgeMessage, perform)
        };
        self.call(move || receipts.iter().try_for_each(delete))
    }

    fn hide<'a>(&'a self, receipts: &'a [EcoString], seconds: u32) -> Call<'a, ()> {
        let until = self.server.clock.elapsed() + Duration::from_secs(seconds.into());
        let hide = move |receipt: &EcoString| {
            self.server.change(&self.name, receipt, |entry| entry.visible_from = until)
        };
        self.call(move || receipts.iter().try_for_each(hide))
    }

    fn visibility(&self) -> Call<'_, u32> {
        self.call(|| Ok(USUAL_VISIBILITY))
    }
}
