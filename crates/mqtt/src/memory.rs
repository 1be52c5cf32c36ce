//! A broker in memory, for `arriero test`. Each operation is a point for a fault.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use arriero_core::endpoint::{BoxFuture, Wiring};
use arriero_core::exchange::Message;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_runtime::message_server::{MessageServer, MessageServerKind, StoredMessage};
use arriero_runtime::operation_hook::ServerOperation::{
    self, AcknowledgeMessage, ReceiveMessage, SendMessage,
};
use arriero_runtime::operation_hook::{OperationFault, OperationHook, unless_crashed};
use ecow::EcoString;
use parking_lot::Mutex;

use crate::connection::{Connection, Delivery, Subscription};
use crate::endpoint::{Login, Version};
use crate::message::Publication;
use crate::options::Qos;
use crate::topic;

/// `kind: mqtt` under a suite's `servers`.
pub static MEMORY_BROKER: MessageServerKind = MessageServerKind {
    name: "mqtt",
    schemes: &["paho", "paho-mqtt5"],
    new: |_| Arc::new(MemoryBroker::default()),
};

/// It answers for every URL.
#[derive(Default)]
pub(crate) struct MemoryBroker(Mutex<State>);

#[derive(Default)]
struct State {
    is_down: bool,
    /// By client id.
    sessions: BTreeMap<EcoString, Session>,
    retained: BTreeMap<EcoString, Publication>,
    history: Vec<Arc<Publication>>,
    numbers: u64,
}

#[derive(Default)]
struct Session {
    connection: Option<u64>,
    is_persistent: bool,
    filters: BTreeMap<EcoString, Qos>,
    waiting: VecDeque<(Arc<Publication>, Qos)>,
    unacknowledged: BTreeMap<u64, (Arc<Publication>, Qos)>,
    waker: Option<Waker>,
}

impl State {
    fn publish(&mut self, publication: Publication) {
        if publication.is_retained {
            self.retained.insert(publication.topic.clone(), publication.clone());
            self.retained.retain(|_, retained| !retained.payload.is_empty());
        }
        let publication = Arc::new(publication);
        // Of the members of a shared subscription, the first one that is connected gets it.
        let mut served = Vec::new();
        let mut sessions = Vec::from_iter(self.sessions.values_mut());
        sessions.sort_by_key(|session| session.connection.is_none());
        for session in sessions {
            for (filter, qos) in &session.filters {
                let shared = filter.strip_prefix("$share/").and_then(|rest| rest.split_once('/'));
                let qos = publication.qos.min(*qos);
                if topic::matches(shared.map_or(filter, |(_, filter)| filter), &publication.topic)
                    && (qos != Qos::Zero || session.connection.is_some())
                    && !served.contains(filter)
                {
                    served.extend(shared.map(|_| filter.clone()));
                    session.waiting.push_back((publication.clone(), qos));
                }
            }
            session.waker.take().into_iter().for_each(Waker::wake);
        }
        self.history.push(publication);
    }

    /// Ends the connections that `ends` picks. What they have not acknowledged comes first next time.
    fn disconnect(&mut self, ends: impl Fn(u64) -> bool) {
        self.sessions.retain(|_, session| {
            if session.connection.take_if(|number| ends(*number)).is_none() {
                return true;
            }
            for (_, message) in std::mem::take(&mut session.unacknowledged).into_iter().rev() {
                session.waiting.push_front(message);
            }
            session.waker.take().into_iter().for_each(Waker::wake);
            session.is_persistent
        });
    }
}

impl MessageServer for MemoryBroker {
    fn provide(self: Arc<Self>, wiring: &Wiring) {
        wiring.provide(self);
    }

    fn set_up(&self, is_up: bool) {
        let mut state = self.0.lock();
        state.is_down = !is_up;
        state.disconnect(|_| !is_up);
    }

    fn add(&self, address: &str, message: Message) -> Result<(), String> {
        topic::check_name(address)?;
        if message.headers.iter().next().is_some() {
            return Err("an MQTT message has no headers".into());
        }
        self.0.lock().publish(Publication {
            topic: address.into(),
            payload: message.body().to_bytes().map_err(|fault| fault.brief())?,
            qos: Qos::Two,
            is_retained: false,
            properties: None,
        });
        Ok(())
    }

    fn messages(&self, address: &str) -> Vec<StoredMessage> {
        let stored = |publication: &Arc<Publication>| {
            let mut message = Message::default();
            publication.fill(&mut message, Version::V3);
            StoredMessage { message, is_pending: Arc::strong_count(publication) > 1 }
        };
        self.0
            .lock()
            .history
            .iter()
            .filter(|it| topic::matches(address, &it.topic))
            .map(stored)
            .collect()
    }
}

impl MemoryBroker {
    /// A number that no client or connection has had.
    pub(crate) fn next_number(&self) -> u64 {
        let mut state = self.0.lock();
        state.numbers += 1;
        state.numbers
    }

    pub(crate) fn connect(
        self: &Arc<Self>,
        login: &Login,
        client_id: &EcoString,
        subscription: Option<Subscription>,
        hook: Arc<OperationHook>,
    ) -> Result<Arc<dyn Connection>, Fault> {
        let number = self.next_number();
        let mut state = self.0.lock();
        if state.is_down {
            return Err(login
                .version
                .lost(fault!("java.net.ConnectException", "Connection refused")));
        }
        let earlier = state.sessions.get(client_id).and_then(|session| session.connection);
        state.disconnect(|number| Some(number) == earlier);
        if login.session.is_clean {
            state.sessions.remove(client_id);
        }
        let State { sessions, retained, .. } = &mut *state;
        let session = sessions.entry(client_id.clone()).or_default();
        (session.connection, session.is_persistent) = (Some(number), login.session.is_persistent());
        if let Some((filter, qos)) = subscription {
            let retained = retained.values().filter(|it| topic::matches(&filter, &it.topic));
            session.waiting.extend(retained.map(|it| (Arc::new(it.clone()), it.qos.min(qos))));
            session.filters.insert(filter, qos);
        }
        let (broker, client_id, version) = (self.clone(), client_id.clone(), login.version);
        Ok(Arc::new(MemoryConnection { broker, hook, client_id, number, version }))
    }
}

struct MemoryConnection {
    broker: Arc<MemoryBroker>,
    hook: Arc<OperationHook>,
    client_id: EcoString,
    number: u64,
    version: Version,
}

impl MemoryConnection {
    fn with_session<T>(&self, action: impl FnOnce(&mut Session) -> T) -> Result<T, Fault> {
        let mut state = self.broker.0.lock();
        let session = state.sessions.get_mut(&self.client_id);
        session
            .filter(|it| it.connection == Some(self.number))
            .map(action)
            .ok_or_else(|| self.lost())
    }

    fn lost(&self) -> Fault {
        self.version.lost(fault!("java.net.SocketException", "Connection reset"))
    }

    fn disconnect(&self) {
        self.broker.0.lock().disconnect(|number| number == self.number);
    }

    /// Performs an operation, unless a fault breaks the connection before it.
    fn run(
        &self,
        operation: ServerOperation,
        topic: &str,
        perform: impl FnOnce(),
    ) -> Result<(), Fault> {
        self.with_session(|_| ())?;
        let perform = || {
            perform();
            Ok(())
        };
        self.hook.run(operation, topic, perform, || self.lost()).inspect_err(|_| self.disconnect())
    }
}

impl Connection for MemoryConnection {
    fn is_open(&self) -> bool {
        self.with_session(|_| ()).is_ok()
    }

    fn publish<'a>(&'a self, publication: &'a Publication) -> BoxFuture<'a, Result<(), Fault>> {
        let publish = || self.broker.0.lock().publish(publication.clone());
        Box::pin(unless_crashed(self.run(SendMessage, &publication.topic, publish)))
    }

    fn poll_ready(&self, task: &Context) -> Poll<()> {
        let is_idle = self.with_session(|session| {
            session.waker = Some(task.waker().clone());
            session.waiting.is_empty()
        });
        if is_idle.unwrap_or(false) { Poll::Pending } else { Poll::Ready(()) }
    }

    fn take(&self) -> Result<Option<Delivery>, Fault> {
        let Some((message, qos)) = self.with_session(|it| it.waiting.front().cloned())? else {
            return Ok(None);
        };
        let fault = self.hook.0(ReceiveMessage, &message.topic);
        if fault == Some(OperationFault::Refused) {
            return Err(self.lost());
        }
        self.with_session(|session| {
            if fault != Some(OperationFault::ReplyLost) {
                session.waiting.pop_front();
            }
            let last = session.unacknowledged.keys().next_back();
            let number = Some(last.map_or(0, |last| last + 1)).filter(|_| qos != Qos::Zero);
            session.unacknowledged.extend(number.map(|number| (number, (message.clone(), qos))));
            Some(Delivery { number, publication: Ok(Publication { qos, ..(*message).clone() }) })
        })
    }

    fn acknowledge(&self, number: u64) {
        let topic = self.with_session(|it| Some(it.unacknowledged.get(&number)?.0.topic.clone()));
        if let Ok(Some(topic)) = topic {
            let remove =
                || drop(self.with_session(|session| session.unacknowledged.remove(&number)));
            // A failure shows at the next read.
            self.run(AcknowledgeMessage, &topic, remove).ok();
        }
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async { self.disconnect() })
    }
}

impl Drop for MemoryConnection {
    fn drop(&mut self) {
        self.disconnect();
    }
}
