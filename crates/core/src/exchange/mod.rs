//! A message on its way through the routes, and everything that travels with it.

mod ack;
mod changes;
mod clock;
pub mod constants;
mod context;
pub mod credentials;
mod hooks;
mod log;
mod name;
pub mod names;
mod origin;
mod permissions;
mod progress;
mod sharing;
mod table;
mod text;
mod trace_context;
mod variables;
mod view;

use std::sync::Arc;

pub use ack::*;
pub use changes::Changes;
pub use clock::Clock;
pub use context::Context;
use ecow::{EcoString, EcoVec};
pub use hooks::{CompletionHook, CompletionHooks, Handover};
pub use log::{Level, Log, TracingLog};
pub use name::Name;
pub use origin::Origin;
pub use permissions::Permissions;
pub use progress::{Progress, Undo};
pub use table::{Headers, Table, sorted_text};
pub use trace_context::TraceContext;
pub use variables::Variable;
pub use view::{ExchangeView, MessageView};

use crate::choices;
use crate::endpoint::OpenTransaction;
use crate::options::Config;
use crate::value::{Fault, Stream, Value};

choices! {
    /// Whether the sender waits for a reply.
    pub enum Pattern {
        InOnly = "InOnly",
        InOut = "InOut",
    }
}

/// A body and its headers.
#[derive(Clone, Debug, Default)]
pub struct Message {
    body: Value,
    /// The body as JSON, kept so that several JSONPaths parse it once.
    parsed: Value,
    pub headers: Headers,
}

impl Message {
    /// The body.
    pub fn body(&self) -> &Value {
        &self.body
    }

    /// Replaces the body and returns the earlier one.
    #[inline]
    pub fn set_body(&mut self, body: impl Into<Value>) -> Value {
        self.parsed = Value::Null;
        std::mem::replace(&mut self.body, body.into())
    }

    /// If the body is bytes, makes it the stream that a step has written.
    #[inline]
    pub fn make_body_a_stream(&mut self) {
        if let Value::Bytes(bytes) = &mut self.body {
            self.body = Stream::new(std::mem::take(bytes)).into();
        }
    }

    /// Becomes a copy of `other`, in the space that it already has.
    pub fn copy_from(&mut self, other: &Message) {
        self.body.clone_from(&other.body);
        self.parsed.clone_from(&other.parsed);
        self.headers.copy_from(&other.headers);
    }

    /// The body as JSON; `parse` runs only the first time after the body was set.
    pub fn json(
        &mut self,
        parse: impl FnOnce(&Value) -> Result<Value, Fault>,
    ) -> Result<&Value, Fault> {
        if self.parsed.is_null() {
            self.parsed = parse(&self.body)?;
        }
        Ok(&self.parsed)
    }
}

/// One message and its state. Cloning it shares the content of its values.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub message: Message,
    /// The exchange's own variables; [`Variable`] also reaches the global ones.
    pub variables: Table,
    pub properties: Table,
    pub pattern: Pattern,
    /// The failure that nothing has handled so far.
    pub fault: Option<Fault>,
    pub progress: Progress,
    pub work: UnitOfWork,
    pub context: Arc<Context>,
    serial: u64,
    key_owners: EcoVec<u64>,
    /// In milliseconds since 1970, if the application asks for it. A fork keeps it.
    created: i64,
}

/// What an exchange shares with its `direct` calls and the parts of a `split`.
#[derive(Clone, Debug, Default)]
pub struct UnitOfWork {
    /// The message as it arrived, kept only if some error handler asks for it.
    pub original: Option<Arc<Message>>,
    /// The routes whose `onException` steps or dead letter channel it is inside.
    pub handling: EcoVec<u32>,
    /// The innermost transaction that it is in.
    pub transaction: Option<Arc<OpenTransaction>>,
    /// Whether Camel would have left that transaction behind, on the thread that began it.
    pub is_on_other_thread: bool,
    /// The serial number and the hooks of the exchange that entered it, if there are hooks.
    pub transaction_owner: Option<Arc<(u64, CompletionHooks)>>,
    /// Held by the exchange and by each copy handed to a queue, for a consumer that must not
    /// acknowledge its input until all of them have ended. Each one that fails sends its fault.
    pub ack: Option<Ack>,
    /// What runs when it ends. It is there only if the application has a step that adds a hook.
    pub hooks: Option<CompletionHooks>,
    /// What the copies that run under one step have changed in the lists and maps that they share.
    pub changes: Option<Arc<Changes>>,
    /// Whether a full queue or step makes it wait, because no caller is there to be refused.
    pub can_wait: bool,
    /// Whether a timer started it. A queue whose size is written may then refuse it, as in Camel.
    pub is_tick: bool,
    /// The number of the `seda` queue whose consumer runs it; 0 if there is none.
    pub queue: u32,
}

impl Exchange {
    /// An exchange with an empty message and a new id.
    pub fn new(context: Arc<Context>, pattern: Pattern) -> Exchange {
        Exchange {
            message: Message::default(),
            variables: Table::default(),
            properties: Table::default(),
            pattern,
            fault: None,
            progress: Progress::default(),
            work: UnitOfWork::default(),
            serial: context.next_serial(),
            key_owners: EcoVec::new(),
            created: context.creation_time(),
            context,
        }
    }

    /// An empty exchange of no running application, for an expression that is evaluated at load.
    pub fn detached(config: Arc<Config>) -> Exchange {
        let context = Context::new(config, Clock::real(), 0, Arc::new(TracingLog));
        Exchange::new(Arc::new(context), Pattern::InOnly)
    }

    /// A copy with an id of its own, for a part of a `split` or for a queue.
    pub fn fork(&self) -> Exchange {
        Exchange { serial: self.context.next_serial(), ..self.clone() }
    }

    /// A fork that names this exchange as the one that it is a copy of.
    pub fn correlated_fork(&self) -> Exchange {
        let mut copy = self.fork();
        copy.properties.set(&names::CORRELATION_ID, self.id());
        copy
    }

    /// Becomes a fresh [fork](Exchange::fork) of `parent` with another body, reusing its space.
    #[inline(always)]
    pub fn refork(&mut self, parent: &Exchange, body: Value) {
        self.message.set_body(body);
        self.message.headers.copy_from(&parent.message.headers);
        self.variables.copy_from(&parent.variables);
        self.properties.copy_from(&parent.properties);
        self.pattern = parent.pattern;
        self.progress = parent.progress;
        self.fault = None;
        self.serial = self.context.next_serial();
        self.key_owners.clone_from(&parent.key_owners);
        if let Some(changes) = &parent.work.changes {
            self.take_changes(changes);
        }
    }

    /// The number that tells it from the application's other exchanges.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Of this exchange and those that it is a copy of, the serial numbers of the ones that have
    /// taken a key at an `idempotentConsumer`. It must never wait for them.
    pub fn key_owners(&self) -> &[u64] {
        &self.key_owners
    }

    /// Adds it to its own [`Exchange::key_owners`].
    pub fn add_key_owner(&mut self) {
        if self.key_owners.last() != Some(&self.serial) {
            self.key_owners.push(self.serial);
        }
    }

    /// Notes that it is number `index` of the `size` messages of one poll.
    pub fn place_in_batch(&mut self, index: usize, size: usize) {
        self.properties.set(&const { Name::known("CamelBatchIndex") }, index as i32);
        self.properties.set(&names::BATCH_SIZE, size as i32);
        self.properties.set(&const { Name::known("CamelBatchComplete") }, index + 1 == size);
    }

    /// Takes over the outcome of a fork of this exchange, as if it had gone that way itself.
    pub fn take_result(&mut self, fork: Exchange) {
        self.message = fork.message;
        self.fault = fork.fault;
        for (name, value) in fork.variables.iter() {
            self.variables.set(name, value.clone());
        }
        let properties =
            fork.properties.iter().filter(|(name, _)| ***name != *names::CORRELATION_ID);
        for (name, value) in properties {
            self.properties.set(name, value.clone());
        }
        self.progress.take_result(fork.progress);
    }

    /// Takes over the `rollback` of a fork that ran in its transaction, which must not commit.
    #[inline]
    pub fn take_undo(&mut self, fork: &Exchange) {
        let is_undone = fork.progress.needs_rollback() && fork.work.transaction.is_some();
        if is_undone && !self.progress.needs_rollback() {
            self.progress.request_rollback(Undo::Unexpected);
        }
    }

    /// Whether the next step should run: nothing has failed, stopped or been handled.
    #[inline]
    pub fn can_continue(&self) -> bool {
        self.fault.is_none() && !self.progress.is_stopped() && !self.progress.is_handled()
    }

    /// The exchange id, in Camel's shape.
    pub fn id(&self) -> EcoString {
        self.context.id(self.serial)
    }

    /// When it was made; or now, for an expression that is no part of the application.
    pub fn created(&self) -> i64 {
        if self.created == 0 { self.context.clock.now().as_millisecond() } else { self.created }
    }

    /// The body.
    pub fn body(&self) -> &Value {
        self.message.body()
    }

    /// The id of the route that the exchange is in.
    pub fn route_id(&self) -> Option<&EcoString> {
        self.context.routes.get(self.progress.route as usize)
    }

    /// Whether the route that the exchange is in hides secrets in what it logs.
    pub fn masks_logs(&self) -> bool {
        self.context.masks_logs.get(self.progress.route as usize) == Some(&true)
    }

    /// The id of the route that the exchange is in, or empty text outside any route.
    pub fn route_name(&self) -> &str {
        self.route_id().map_or("", |id| id)
    }

    /// `${exception}`: the pending failure, or else the last one caught.
    pub fn exception(&self) -> Option<&Fault> {
        self.fault.as_ref().or(match self.properties.get(&names::EXCEPTION_CAUGHT) {
            Some(Value::Fault(caught)) => Some(caught),
            _ => None,
        })
    }
}
