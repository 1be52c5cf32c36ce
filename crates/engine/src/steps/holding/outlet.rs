//! Runs the steps of a holder on what it lets go, in order and apart from any sender.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{BoxFuture, Busy, Inlet, Lifecycle, RouteEntry, cut_off};
use arriero_core::exchange::Ack;
use arriero_core::exchange::Exchange;
use tokio::sync::{Mutex, Notify, mpsc};

use super::HeldExchange;
use crate::Event;
use crate::code::Block;
use crate::entry::report_unseen_failure;
use crate::machine::Machine;

/// How many exchanges may wait for the steps before senders are slowed down.
const BACKLOG: usize = 1000;
/// The longest that a sender waits for them, since the steps may be waiting for that sender.
const MAX_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Outlet {
    queue: mpsc::UnboundedSender<Queued>,
    length: AtomicUsize,
    has_room: Notify,
    lifecycle: Arc<Lifecycle>,
}

struct Queued {
    exchange: Option<Box<Exchange>>,
    _busy: Busy,
}

impl Drop for Queued {
    fn drop(&mut self) {
        if let Some(exchange) = &self.exchange {
            cut_off(exchange);
        }
    }
}

impl Outlet {
    /// Starts `width` tasks that feed `inlet`.
    pub(super) fn start(inlet: Inlet, width: usize) -> Arc<Outlet> {
        let (queue, receiver) = mpsc::unbounded_channel::<Queued>();
        let receiver = Arc::new(Mutex::new(receiver));
        let lifecycle = inlet.lifecycle.clone();
        let outlet =
            Arc::new(Outlet { queue, length: 0.into(), has_room: Notify::new(), lifecycle });
        for _ in 0..width {
            let own = outlet.clone();
            let receiver = receiver.clone();
            let inlet = inlet.clone();
            outlet.lifecycle.spawn(async move {
                loop {
                    let Some(mut queued) = receiver.lock().await.recv().await else { return };
                    if own.length.fetch_sub(1, SeqCst) == BACKLOG {
                        own.has_room.notify_waiters();
                    }
                    if let Some(mut exchange) = queued.exchange.take() {
                        inlet.process(&mut exchange).await;
                    }
                }
            });
        }
        outlet
    }

    /// Waits while the steps are far behind.
    pub(super) async fn ready(&self) {
        let has_room = self.has_room.notified();
        if self.length.load(SeqCst) >= BACKLOG {
            tokio::time::timeout(MAX_WAIT, has_room).await.ok();
        }
    }

    pub(super) fn send(&self, held: HeldExchange) {
        self.length.fetch_add(1, SeqCst);
        let exchange = Some(Box::new(held.open()));
        let _busy = Busy::new(self.lifecycle.clone());
        self.queue.send(Queued { exchange, _busy }).ok();
    }
}

/// The way into some steps of a route, for exchanges that begin there.
pub(crate) fn inlet_to(block: Arc<Block>, route: u32, machine: &Machine) -> Inlet {
    let entry = Arc::new(BlockEntry { machine: machine.shared(), block, route });
    Inlet::new(entry, &machine.wiring).uncounted()
}

struct BlockEntry {
    machine: Arc<Machine>,
    block: Arc<Block>,
    route: u32,
}

impl RouteEntry for BlockEntry {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let machine = &*self.machine;
        machine.begin_work(exchange);
        exchange.progress.route = self.route;
        exchange.progress.depth = 1;
        machine.observe(Event::Begin, exchange);
        Some(Box::pin(async move {
            let was_dropped = exchange.fault.is_some();
            machine.run(&self.block, exchange).await;
            difference::HELD_INPUT.announce_if(|| {
                !was_dropped
                    && exchange.fault.is_some()
                    && exchange.work.ack.as_ref().is_some_and(Ack::is_replayable)
            });
            report_unseen_failure(exchange);
            machine.observe(Event::End, exchange);
        }))
    }
}
