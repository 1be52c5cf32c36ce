//! What a suite needs of a server in memory that keeps messages at addresses, such as queues.

use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Message};

/// One `kind` under a suite's `servers`. A suite has at most one server of each.
#[derive(Debug)]
pub struct MessageServerKind {
    pub name: &'static str,
    /// The schemes of the endpoints that run on it.
    pub schemes: &'static [&'static str],
    /// Makes an empty server that is up.
    pub new: fn(Clock) -> Arc<dyn MessageServer>,
}

/// The server of one case. An address is what follows the scheme, as `orders` in `jms:orders`.
pub trait MessageServer: Send + Sync {
    /// [Provides](Wiring::provide) it to the endpoints of one service.
    fn provide(self: Arc<Self>, wiring: &Wiring);

    /// Starts or stops it. It keeps what a real server would keep.
    fn set_up(&self, is_up: bool);

    /// Takes the message of a `send` step, whose body and headers are text.
    fn add(&self, address: &str, message: Message) -> Result<(), String>;

    /// Every message that has come to an address, in order.
    fn messages(&self, address: &str) -> Vec<StoredMessage>;
}

/// What a `messages` check finds.
pub struct StoredMessage {
    pub message: Message,
    /// Whether the server still keeps it for a consumer.
    pub is_pending: bool,
}
