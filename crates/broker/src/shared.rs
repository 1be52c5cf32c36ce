//! The one connection that the producers of a client share.

use std::sync::Arc;

use arriero_core::value::Fault;
use parking_lot::Mutex;

type Outcome<C> = Result<Arc<C>, Fault>;

/// A connection that is opened on first use, and again after it has ended.
pub struct SharedConnection<C: ?Sized> {
    /// The outcome of the last attempt to open it, and that attempt's number.
    latest: Mutex<(Option<Outcome<C>>, u64)>,
    connecting: tokio::sync::Mutex<()>,
}

impl<C: ?Sized> Default for SharedConnection<C> {
    fn default() -> Self {
        SharedConnection { latest: Mutex::default(), connecting: tokio::sync::Mutex::default() }
    }
}

impl<C: ?Sized> SharedConnection<C> {
    /// The connection. Those that wait for one attempt to open it all get its outcome, so that
    /// their timeouts do not add up.
    pub async fn get<F: Future<Output = Outcome<C>>>(
        &self,
        is_open: impl FnOnce(&C) -> bool,
        connect: impl FnOnce() -> F,
    ) -> Outcome<C> {
        let attempt = match &*self.latest.lock() {
            (Some(Ok(connection)), _) if is_open(connection) => return Ok(connection.clone()),
            (_, attempt) => *attempt,
        };
        let _connecting = self.connecting.lock().await;
        if let (Some(outcome), latest) = &*self.latest.lock()
            && *latest != attempt
        {
            return outcome.clone();
        }
        let outcome = connect().await;
        *self.latest.lock() = (Some(outcome.clone()), attempt + 1);
        outcome
    }
}
