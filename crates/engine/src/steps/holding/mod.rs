//! What `aggregate` and `resequence` share: messages that outlast their exchanges, a timer for
//! them, and their part in a shutdown.

mod held;
mod outlet;

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arriero_core::difference::Watch;
use arriero_core::endpoint::{Holder, Release};
use arriero_core::exchange::{Clock, Exchange};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
pub(super) use held::HeldExchange;
use outlet::Outlet;
pub(super) use outlet::inlet_to;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::code::Block;
use crate::machine::Machine;

/// The messages of one step. Each method adds to `out` those that are to go on, in order.
pub(super) trait Store: Send + 'static {
    /// How many messages are held.
    fn count(&self) -> usize;

    /// Whether a sender has to wait for room.
    fn is_full(&self) -> bool {
        false
    }

    /// When the first message is due, on the application's clock.
    fn next_due(&self) -> Option<Duration>;

    /// Releases the messages that are due.
    fn expire(&mut self, now: Duration, out: &mut Vec<HeldExchange>);

    /// Releases the messages that `reason` concerns.
    fn release(&mut self, reason: Release, out: &mut Vec<HeldExchange>);
}

/// Whether a store has taken a message.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Added {
    Yes,
    /// The store is at `heldMessages`, and the message would have had to stay in it.
    NoRoom,
}

/// A store, and the steps that its messages go on to. It starts no task until a message comes.
pub(super) struct Holding<S> {
    store: Mutex<S>,
    block: Arc<Block>,
    /// How many exchanges the steps run on at once.
    width: usize,
    limit: Limit,
    outlet: OnceLock<Arc<Outlet>>,
    /// Something is due earlier than the timer thinks.
    is_sooner: Notify,
    has_room: Notify,
    /// The watch of the step, for a shutdown, which has none.
    watch: Watch,
}

impl<S: Store> Holding<S> {
    pub(super) fn new(store: S, block: Block, width: usize, machine: &Machine) -> Arc<Self> {
        let limit = machine.wiring.context.config.limits.held_messages;
        Arc::new(Holding {
            store: Mutex::new(store),
            block: Arc::new(block),
            width,
            limit,
            outlet: OnceLock::new(),
            is_sooner: Notify::new(),
            has_room: Notify::new(),
            watch: Watch::current(),
        })
    }

    /// Has `add` put the exchange's message in the store, and tells it whether there is room for
    /// one that stays. A sender that can wait does so if time alone will make room.
    pub(super) async fn take(
        self: &Arc<Self>,
        machine: &Machine,
        exchange: &mut Exchange,
        add: impl Fn(&mut S, &mut Exchange, bool, &mut Vec<HeldExchange>) -> Result<Added, Fault>,
    ) -> Result<(), Fault> {
        self.outlet.get_or_init(|| self.start(machine, exchange.progress.route)).ready().await;
        loop {
            let has_room = self.has_room.notified();
            let added = self.change(|store, out| {
                if store.is_full() {
                    return Ok(Added::NoRoom);
                }
                let is_under_limit = store.count() < self.limit.most;
                let added = add(store, exchange, is_under_limit, out)?;
                // With no timeout, only a later message could make room, and this one blocks it.
                let waits = exchange.work.can_wait && store.next_due().is_some();
                if added == Added::NoRoom && !waits {
                    return Err(fault!(
                        "java.lang.IllegalStateException",
                        "One more would put this step over {}",
                        self.limit
                    ));
                }
                Ok(added)
            });
            if added? == Added::Yes {
                return Ok(());
            }
            has_room.await;
        }
    }

    /// Changes the store, and sends on what that lets go before anybody can see it gone.
    fn change<T>(&self, change: impl FnOnce(&mut S, &mut Vec<HeldExchange>) -> T) -> T {
        let mut store = self.store.lock();
        let mut out = Vec::new();
        let was_due = store.next_due();
        let was_full = store.is_full();
        let count = store.count();
        let result = change(&mut store, &mut out);
        if let Some(outlet) = self.outlet.get() {
            for held in out {
                outlet.send(held);
            }
        }
        if store.next_due().is_some_and(|due| was_due.is_none_or(|was_due| due < was_due)) {
            self.is_sooner.notify_one();
        }
        if (was_full && !store.is_full()) || (count >= self.limit.most && store.count() < count) {
            self.has_room.notify_waiters();
        }
        result
    }

    fn start(self: &Arc<Self>, machine: &Machine, route: u32) -> Arc<Outlet> {
        let lifecycle = &machine.wiring.lifecycle;
        let clock = machine.wiring.context.clock;
        lifecycle.holders.add(Arc::downgrade(self) as Weak<Self>);
        lifecycle.spawn(self.clone().keep_time(clock));
        Outlet::start(inlet_to(self.block.clone(), route, machine), self.width)
    }

    async fn keep_time(self: Arc<Self>, clock: Clock) {
        loop {
            let due = self.store.lock().next_due();
            let Some(wait) = due.map(|due| due.saturating_sub(clock.elapsed())) else {
                self.is_sooner.notified().await;
                continue;
            };
            timeout(wait, self.is_sooner.notified()).await.ok();
            self.change(|store, out| store.expire(clock.elapsed(), out));
        }
    }
}

impl<S: Store> Holder for Holding<S> {
    fn release(&self, reason: Release) -> bool {
        self.change(|store, out| {
            self.watch.during(|| store.release(reason, out));
            !out.is_empty()
        })
    }

    fn is_empty(&self) -> bool {
        self.store.lock().count() == 0
    }
}
