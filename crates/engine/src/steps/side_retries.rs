//! Tries the copy of a `wireTap` or an `onCompletion` again until it succeeds, while its file, row
//! or record waits.
//!
//! Failing the input instead would repeat the main path, which has already succeeded.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::exchange::{Ack, AckReceiver, Exchange, Level};
use arriero_runtime::driver::next_retry_pause;
use tokio::sync::Semaphore;
use tokio::time::sleep;

use super::copies;
use super::side_steps::SideSteps;
use crate::machine::Machine;

/// With this many copies of one step failing, new messages wait before it.
const MAX_FAILING: usize = 1000;
/// How often a copy that pauses checks whether its input can still wait.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// The retries of one `wireTap` or `onCompletion`.
pub(crate) struct SideRetries {
    side_steps: Arc<SideSteps>,
    failing: Semaphore,
}

impl SideRetries {
    pub(crate) fn new(side_steps: Arc<SideSteps>) -> Arc<SideRetries> {
        Arc::new(SideRetries { side_steps, failing: Semaphore::new(MAX_FAILING) })
    }

    /// Prepares a copy for its first attempt. Its input waits for it, but does not fail with it.
    /// If that input can be read again, a task is left to make any further attempts.
    pub(crate) async fn watch(self: &Arc<Self>, machine: &Machine, copy: &mut Exchange) {
        copy.work.ack = copy.work.ack.take().map(Ack::for_side_effect);
        let lifecycle = &machine.wiring.lifecycle;
        if self.failing.available_permits() == 0 && copy.work.ack.is_some() {
            lifecycle.stopping.run_until_cancelled(self.failing.acquire()).await;
        }
        let Some(input) = copy.work.ack.take_if(|input| input.is_replayable()) else { return };
        // The copy that is kept must not keep its sender's transaction or hooks alive.
        let mut kept = copy.clone();
        kept.work.transaction = None;
        kept.work.transaction_owner = None;
        copies::begin(&mut kept);
        let outcome = track(copy, &input);
        lifecycle.spawn_awaited(self.clone().retry(machine.shared(), kept, input, outcome));
    }

    async fn retry(
        self: Arc<Self>,
        machine: Arc<Machine>,
        copy: Exchange,
        mut input: Ack,
        mut outcome: AckReceiver,
    ) {
        // The consumer must read on while the copy waits in a group, or for its next attempt.
        if outcome.ended_or_held().await {
            input = input.into_held();
        }
        if outcome.await.is_ok() {
            return;
        }
        difference::TAPPED_INPUT.announce();
        let input = input.into_held();
        let _place = self.failing.try_acquire();
        let mut pause = Duration::ZERO;
        loop {
            let is_first = pause.is_zero();
            pause = next_retry_pause(pause);
            if !wait(pause, &input, &machine).await {
                return input.give_back();
            }
            if is_first {
                warn(&copy);
            }
            let mut attempt = copy.fork();
            let outcome = track(&mut attempt, &input);
            self.side_steps.start(&machine, attempt).await;
            if outcome.await.is_ok() {
                return;
            }
        }
    }
}

/// Gives an attempt an ack of its own, which also covers what it leaves in queues and groups.
fn track(attempt: &mut Exchange, input: &Ack) -> AckReceiver {
    let (ack, outcome) = Ack::new(Some(input.clone()));
    attempt.work.ack = Some(ack);
    outcome
}

/// Waits out a pause. `false` means that the input is to be read again instead, because of a stop,
/// a rebalance or a failure of its own.
async fn wait(mut pause: Duration, input: &Ack, machine: &Machine) -> bool {
    let stopping = &machine.wiring.lifecycle.stopping;
    while input.can_wait_for_retry() && !stopping.is_cancelled() {
        if pause.is_zero() {
            return true;
        }
        let step = pause.min(CHECK_INTERVAL);
        stopping.run_until_cancelled(sleep(step)).await;
        pause -= step;
    }
    false
}

fn warn(copy: &Exchange) {
    let id = copy.id();
    let route = copy.route_name();
    let line = format_args!(
        "The copy {id} in route {route} is tried again until it succeeds, and its input \
         waits. To go on without it, handle its failure with onException"
    );
    copy.log(Level::Warn, "errorHandler", line);
}
