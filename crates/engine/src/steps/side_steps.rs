//! Exchanges that run on beside the one that made them: wire taps, and `onCompletion` steps.

use std::sync::Arc;

use arriero_core::endpoint::cut_off;
use arriero_core::exchange::{Exchange, UnitOfWork};
use tokio::sync::Semaphore;

use super::copies;
use crate::code::Block;
use crate::entry::report_unseen_failure;
use crate::machine::Machine;
use crate::{BeforeBackgroundWork, Event};

/// The limits of Camel's default pool of threads, and of its queue.
const RUNNING: usize = 20;
const WAITING: usize = 1000;

/// Steps that each exchange goes through as a unit of work of its own.
pub(crate) struct SideSteps {
    pub block: Block,
    running: Semaphore,
    room: Arc<Semaphore>,
    hook: Option<Arc<BeforeBackgroundWork>>,
}

impl SideSteps {
    /// Steps that nothing runs in yet.
    pub(crate) fn new(block: Block, machine: &Machine) -> Arc<SideSteps> {
        let room = Arc::new(Semaphore::new(RUNNING + WAITING));
        Arc::new(SideSteps {
            block,
            running: Semaphore::new(RUNNING),
            room,
            hook: machine.wiring.find(),
        })
    }

    /// Runs `copy` through the steps, and logs a failure that nothing else has.
    pub(crate) async fn run(&self, machine: &Machine, copy: &mut Exchange) {
        let UnitOfWork { hooks, transaction, ack, queue, .. } = std::mem::take(&mut copy.work);
        copy.work =
            UnitOfWork { hooks, transaction, ack, queue, can_wait: true, ..UnitOfWork::default() };
        copies::begin(copy);
        machine.keep_original(copy);
        machine.run(&self.block, copy).await;
        report_unseen_failure(copy);
        if copy.fault.is_some() {
            machine.observe(Event::End, copy);
        }
        copies::end(copy).await;
        if let (Some(ack), Some(fault)) = (&copy.work.ack, &copy.fault) {
            ack.fail(fault);
        }
    }

    /// Runs `copy` through the steps on another task, which a shutdown waits for. While too many
    /// are waiting it runs on this task instead, which slows the sender down and loses nothing.
    pub(crate) async fn start(self: &Arc<Self>, machine: &Machine, mut copy: Exchange) {
        copy.work.transaction = None;
        let Ok(place) = self.room.clone().try_acquire_owned() else {
            return Box::pin(self.run(machine, &mut copy)).await;
        };
        copy.progress.depth = 1;
        let side_steps = self.clone();
        let mut unfinished = Unfinished(Some(copy));
        copies::spawn(machine, async move |machine| {
            let _place = place;
            let _running = side_steps.running.acquire().await;
            if let Some(hook) = &side_steps.hook {
                hook.0().await;
            }
            if let Some(copy) = &mut unfinished.0 {
                side_steps.run(&machine, copy).await;
            }
            unfinished.end();
        });
    }
}

/// Calls [`cut_off`] if it is dropped before the exchange has ended.
struct Unfinished(Option<Exchange>);

impl Unfinished {
    fn end(mut self) {
        self.0 = None;
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some(exchange) = &self.0 {
            cut_off(exchange);
        }
    }
}
