//! A broker in memory, for `arriero test`. It behaves as Artemis does with its usual settings.

mod connection;
mod queues;
mod selector;

use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Message};
use arriero_core::value::Value;
use arriero_runtime::message_server::{MessageServer, MessageServerKind, StoredMessage};
use ecow::eco_format;
use parking_lot::Mutex;

use self::queues::Queues;
use crate::binding;
use crate::destination::Destination;
use crate::factory::Provider;
use crate::message::{Body, JmsMessage};
use crate::options::KeyFormat;

/// `kind: jms` under a suite's `servers`.
pub static MEMORY_BROKER: MessageServerKind = MessageServerKind {
    name: "jms",
    schemes: &["jms", "activemq", "amqp", "sjms"],
    new: |clock| Arc::new(MemoryBroker { clock, queues: Mutex::default() }),
};

/// It answers for every connection factory.
pub(crate) struct MemoryBroker {
    clock: Clock,
    queues: Mutex<Queues>,
}

impl MemoryBroker {
    fn now(&self) -> i64 {
        self.clock.now().as_millisecond()
    }
}

impl MessageServer for MemoryBroker {
    fn provide(self: Arc<Self>, wiring: &Wiring) {
        wiring.provide(self);
    }

    fn set_up(&self, is_up: bool) {
        self.queues.lock().set_up(is_up);
    }

    fn add(&self, address: &str, message: Message) -> Result<(), String> {
        let mut queues = self.queues.lock();
        let mut jms = JmsMessage {
            id: Some(eco_format!("ID:suite-{}", queues.next_number())),
            timestamp: self.now(),
            reply_to: message.headers.get(&binding::REPLY_TO).and_then(Destination::in_header),
            body: message.body().to_text().map_or(Body::None, Body::Text),
            ..JmsMessage::to(Destination::parse(address))
        };
        binding::copy_headers(&message.headers, &mut jms, KeyFormat::Default, |_| false);
        // A suite's headers are text, and a selector compares only numbers with numbers.
        for (_, value) in &mut jms.properties {
            let number = value.as_str().and_then(|text| text.parse().ok()).map(Value::integer);
            if let Some(number) = number.filter(|number| number.to_text() == value.to_text()) {
                *value = number;
            }
        }
        queues.add(jms).map_err(|fault| fault.brief())
    }

    fn messages(&self, address: &str) -> Vec<StoredMessage> {
        let stored = |(jms, is_pending): (&JmsMessage, bool)| {
            let mut message = Message::default();
            binding::fill(&mut message, jms.clone(), Provider::Qpid, KeyFormat::Default).ok();
            StoredMessage { message, is_pending }
        };
        self.queues.lock().history(&Destination::parse(address)).map(stored).collect()
    }
}
