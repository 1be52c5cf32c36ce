//! The messages that a consumer has received and not yet given up. They are kept hidden from other
//! consumers, and deleted in batches.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Lifecycle;
use arriero_core::exchange::{Context, Level};
use arriero_core::value::Fault;
use ecow::EcoString;
use parking_lot::Mutex;

use super::LOGGER;
use super::queue::{MAX_BATCH, Queue};

/// The longest that a processed message waits for others to be deleted with.
const MAX_DELETE_DELAY: Duration = Duration::from_secs(1);

pub(super) struct Leases {
    queue: Arc<dyn Queue>,
    context: Arc<Context>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By receipt.
    held: BTreeMap<EcoString, Lease>,
    /// The receipts of those that are to be deleted.
    done: Vec<EcoString>,
}

struct Lease {
    /// When it was first hidden, and when last.
    received: Duration,
    renewed: Duration,
}

impl Leases {
    pub(super) fn new(queue: Arc<dyn Queue>, context: Arc<Context>) -> Arc<Leases> {
        Arc::new(Leases { queue, context, state: Mutex::default() })
    }

    pub(super) fn hold(&self, receipt: EcoString) {
        let now = self.context.clock.elapsed();
        self.state.lock().held.insert(receipt, Lease { received: now, renewed: now });
    }

    /// Stops hiding a message, which comes again once its visibility timeout is over. Returns how
    /// long it was held.
    pub(super) fn end(&self, receipt: &EcoString) -> Duration {
        let lease = self.state.lock().held.remove(receipt);
        lease.map_or(Duration::ZERO, |lease| self.context.clock.elapsed() - lease.received)
    }

    /// Has a message deleted with the next batch, and says whether that is full.
    pub(super) fn delete_later(&self, receipt: EcoString) -> bool {
        let mut state = self.state.lock();
        state.done.push(receipt);
        state.done.len() >= MAX_BATCH
    }

    pub(super) async fn delete_now(&self) {
        let done = std::mem::take(&mut self.state.lock().done);
        for batch in done.chunks(MAX_BATCH) {
            self.report("delete", self.queue.delete(batch).await);
        }
    }

    /// Lets messages be received again at once.
    pub(super) async fn release(&self, receipts: &[EcoString]) {
        self.state.lock().held.retain(|receipt, _| !receipts.contains(receipt));
        for batch in receipts.chunks(MAX_BATCH) {
            self.report("give back", self.queue.hide(batch, 0).await);
        }
    }

    /// Starts the task that works while a route keeps the consumer busy. It deletes what is done
    /// and, if it `renews`, hides what is held for `seconds` more. It ends with the consumer.
    pub(super) fn maintain(self: &Arc<Self>, seconds: u32, renews: bool, lifecycle: &Lifecycle) {
        // Three chances to renew, in case one request fails.
        let period = Duration::from_secs(seconds.max(1).into()) / 4;
        let leases = Arc::downgrade(self);
        lifecycle.spawn(async move {
            loop {
                tokio::time::sleep(period.min(MAX_DELETE_DELAY)).await;
                let Some(leases) = leases.upgrade() else { return };
                leases.delete_now().await;
                if renews && seconds > 0 {
                    leases.renew(seconds, period).await;
                }
            }
        });
    }

    async fn renew(&self, seconds: u32, period: Duration) {
        let now = self.context.clock.elapsed();
        let mut due = Vec::new();
        for (receipt, lease) in &mut self.state.lock().held {
            if now.saturating_sub(lease.renewed) >= period {
                lease.renewed = now;
                due.push(receipt.clone());
            }
        }
        for batch in due.chunks(MAX_BATCH) {
            self.report("keep hidden", self.queue.hide(batch, seconds).await);
        }
    }

    fn report(&self, action: &str, outcome: Result<(), Fault>) {
        if let Err(fault) = outcome {
            let line = format_args!("Cannot {action} messages, so they may come again: {fault:#}");
            self.context.log(Level::Warn, LOGGER, line);
        }
    }
}
