//! What a component writes in order to be a consumer.

use std::hash::Hash;

use arriero_core::exchange::Exchange;
use arriero_core::value::Fault;

/// A source of messages that are acknowledged one by one. [`drive`](super::drive) runs it.
///
/// The driver calls one method at a time. Each message that `read` gives comes back through exactly
/// one of `ack`, `nack` and `give_back`, in any order, unless the shutdown timeout comes first.
pub trait Input: Send + 'static {
    /// What it needs in order to acknowledge a message, such as a path or a delivery tag.
    type Token: Send + 'static;
    /// What stays the same when a message is read again.
    type Id: Clone + Eq + Hash + Send + 'static;
    /// Whether Camel's consumer polls, and so reads a failed message again with no longer pause.
    const IS_POLLED: bool = false;

    /// How it is to be driven.
    fn options(&self) -> InputOptions;

    /// Connects, at the start and again after a failure of this or of `read`. A stop cancels it.
    fn connect(&mut self) -> impl Future<Output = Result<(), Fault>> + Send {
        async { Ok(()) }
    }

    /// Waits until `read` may have something. It is dropped and called again whenever the driver
    /// has something else to do, so it must lose nothing by that.
    fn wait(&mut self) -> impl Future<Output = ()> + Send;

    /// Reads the next message, without waiting for one to arrive.
    fn read(&mut self) -> impl Future<Output = Result<Read<Self::Token>, Fault>> + Send;

    /// What a stop does to the next `read`.
    fn on_stop(&self) -> OnStop {
        OnStop::FinishRead
    }

    /// Whether a failure to connect or read repeats the one that was last logged.
    fn is_same_outage(logged: &Fault, new: &Fault) -> bool {
        format!("{logged:#}") == format!("{new:#}")
    }

    /// Names a message, so that its failures can be counted.
    fn id(&self, token: &Self::Token) -> Self::Id;

    /// Learns that a message only waits for other messages now, as in an `aggregate`.
    fn on_held(&mut self, _message: &mut Received<Self::Token>) {}

    /// Takes messages that have succeeded, and whose output is durable, out of `messages` and gives
    /// them up. It returns those that will come again because that failed; each gets a `retry`.
    /// With `reads_next`, the work may be left for the `read` or `close` that follows.
    fn ack(
        &mut self,
        messages: &mut Vec<Received<Self::Token>>,
        reads_next: bool,
    ) -> impl Future<Output = Vec<Self::Id>> + Send;

    /// Deals with a message that has failed. Its exchange has the fault too if the route itself
    /// failed, and not a copy.
    fn nack(
        &mut self,
        message: Received<Self::Token>,
        fault: Fault,
    ) -> impl Future<Output = Nacked> + Send;

    /// Lets a failed message be read again, now that its back-off is over.
    fn retry(&mut self, id: Self::Id) -> impl Future<Output = ()> + Send;

    /// Leaves a message that has neither succeeded nor failed to be read again.
    fn give_back(&mut self, token: Self::Token) -> impl Future<Output = ()> + Send;

    /// Disconnects, once every message has come back.
    fn close(self) -> impl Future<Output = ()> + Send;
}

/// A message, and the means to acknowledge it.
pub struct Received<Token> {
    /// Boxed, since a message is moved about ten times on its way through the driver.
    pub exchange: Box<Exchange>,
    pub token: Token,
}

/// What [`Input::read`] has found.
pub enum Read<Token> {
    Message(Received<Token>),
    /// A message that cannot be given to the route, and so fails at once.
    Invalid(Received<Token>, Fault),
    /// Nothing yet, but another `read` should follow at once.
    Again,
    /// Nothing until [`Input::wait`] has returned.
    Idle,
    /// Nothing until the held messages have been sent on and [`Input::wait`] has returned.
    Blocked,
    /// Another consumer takes the source over. Every message comes back before the next `read`.
    Revoked,
    /// There will never be another message.
    End,
}

/// What becomes of a message that has failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Nacked {
    /// It is not read again until [`Input::retry`] is called.
    AwaitsRetry,
    /// The input has dealt with it, for instance by moving it aside, and wants no back-off.
    Disposed,
}

/// What a stop does to [`Input::read`].
#[derive(Clone, Copy, PartialEq)]
pub enum OnStop {
    /// The call is dropped, wherever it has got to.
    CancelRead,
    /// A call that has begun is finished, and its message is processed.
    FinishRead,
    /// Reading goes on, because these messages could not be read by the next start.
    KeepReading,
}

/// How an [`Input`] is driven.
pub struct InputOptions {
    /// The component's name in the log.
    pub logger: &'static str,
    /// What it reads, for the log. It holds no secret.
    pub source: String,
    /// Whether a message that is never acknowledged is read by the next start.
    pub is_replayable: bool,
    /// Whether the next message may start once this one is in `threads` or awaits a redelivery.
    pub detaches: bool,
    /// Whether a failure of the route must reach `nack` before the next `read`, even while copies
    /// of that message go on.
    pub is_ordered: bool,
    /// How many messages may be running or queued at once.
    pub max_in_flight: usize,
    /// How many messages may be held before the oldest are sent on.
    pub max_held: usize,
    /// How many messages may wait to be acknowledged together, so that they share one flush of
    /// their output.
    pub max_ack_group: usize,
}

impl InputOptions {
    /// The options that suit most inputs.
    pub fn new(logger: &'static str, source: impl ToString) -> InputOptions {
        InputOptions {
            logger,
            source: source.to_string(),
            is_replayable: true,
            detaches: true,
            is_ordered: false,
            max_in_flight: 500,
            max_held: usize::MAX,
            max_ack_group: 256,
        }
    }
}
