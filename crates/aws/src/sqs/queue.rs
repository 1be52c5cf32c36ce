//! What a producer and a consumer need of a server.

use arriero_core::endpoint::BoxFuture;
use arriero_core::value::Fault;
use ecow::EcoString;

use super::attributes::Attribute;
use super::options::ConsumerOptions;

/// The most messages that one request can be about.
pub(super) const MAX_BATCH: usize = 10;
/// The visibility timeout of a queue that sets none, in seconds.
pub(super) const USUAL_VISIBILITY: u32 = 30;

/// A request under way.
pub(super) type Call<'a, T> = BoxFuture<'a, Result<T, Fault>>;

/// One queue on a server.
pub(super) trait Queue: Send + Sync {
    fn send<'a>(&'a self, message: &'a Outgoing) -> Call<'a, Sent>;
    /// Takes up to `limit` messages, which stay hidden until their visibility timeout is over. If it
    /// `may_wait`, the server holds the request until it has one, as the options say.
    fn receive<'a>(
        &'a self,
        limit: usize,
        may_wait: bool,
        options: &'a ConsumerOptions,
    ) -> Call<'a, Vec<Incoming>>;
    /// Deletes up to [`MAX_BATCH`] messages. It fails if any one of them does.
    fn delete<'a>(&'a self, receipts: &'a [EcoString]) -> Call<'a, ()>;
    /// Hides up to [`MAX_BATCH`] messages for this many seconds from now.
    fn hide<'a>(&'a self, receipts: &'a [EcoString], seconds: u32) -> Call<'a, ()>;
    /// The queue's own visibility timeout, in seconds.
    fn visibility(&self) -> Call<'_, u32>;
}

/// A message to send.
#[derive(Clone, Default)]
pub(super) struct Outgoing {
    pub body: EcoString,
    pub attributes: Vec<Attribute>,
    /// In seconds.
    pub delay: Option<i32>,
    pub group: Option<EcoString>,
    pub deduplication_id: Option<EcoString>,
}

/// What a server says of a message that it has taken.
pub(super) struct Sent {
    pub id: EcoString,
    pub md5: EcoString,
    pub sequence_number: Option<EcoString>,
}

/// A message that was received.
#[derive(Clone)]
pub(super) struct Incoming {
    pub id: EcoString,
    /// What names this one receipt of it.
    pub receipt: EcoString,
    pub md5: EcoString,
    pub body: EcoString,
    pub system_attributes: Vec<(EcoString, EcoString)>,
    pub attributes: Vec<Attribute>,
}

/// The names in an option such as `attributeNames`.
pub(super) fn names(option: &Option<EcoString>) -> impl Iterator<Item = &str> {
    option.iter().flat_map(|it| it.split(',')).map(str::trim).filter(|name| !name.is_empty())
}
