//! The one loop behind every consumer that acknowledges its input.
//!
//! A component only implements [`Input`]. The driver reads while there is room, runs the route,
//! waits for the copies that the route left in queues and groups, flushes their output, and
//! acknowledges. It backs off after a failed read or a failed message, tells the readiness check whether
//! the source answers, and stops in good order.

mod acks;
mod backoff;
mod input;
mod outstanding;
mod schedule;
mod schedule_options;

use std::sync::Arc;
use std::time::Duration;

use acks::AckGroup;
use arriero_core::endpoint::{
    Busy, Detaching, HealthCheck, Inlet, Lifecycle, PendingOutput, Release, Wiring, until_detached,
};
use arriero_core::exchange::{Ack, AckStatus, Clock, Context, Exchange, Level, Recall};
use arriero_core::value::Fault;
pub use backoff::next_retry_pause;
use backoff::{MAX_RECONNECT_PAUSE, Retries, next_pause};
pub use input::{Input, InputOptions, Nacked, OnStop, Read, Received};
use outstanding::{Outstanding, Unacked};
pub use schedule::{PollOutcome, PollSchedule};
pub use schedule_options::ScheduleOptions;
use tokio::sync::oneshot;

/// How often held messages are recalled, since one step that holds them may feed another.
const RECALL_INTERVAL: Duration = Duration::from_millis(50);

/// Feeds `input` to a route, from the start of the application until it stops.
pub fn drive(input: impl Input, inlet: Inlet, wiring: &Wiring) {
    let mut options = input.options();
    options.detaches &= wiring.find::<Detaching>().is_some();
    let driver = Driver {
        input,
        options,
        phase: Phase::Disconnected { until: Duration::ZERO },
        outage: None,
        health: inlet.health_check(wiring),
        has_read: false,
        outstanding: Outstanding::new(),
        succeeded: AckGroup::new(),
        retries: Retries::new(),
        busy: None,
        output: wiring.shared(),
        clock: inlet.context.clock,
        context: inlet.context.clone(),
        lifecycle: inlet.lifecycle.clone(),
    };
    wiring.lifecycle.spawn_awaited(Box::pin(driver.run(inlet)));
}

struct Driver<I: Input> {
    input: I,
    options: InputOptions,
    phase: Phase,
    /// While connecting or reading fails: the failure that was logged, and the last pause.
    outage: Option<(Fault, Duration)>,
    health: HealthCheck,
    has_read: bool,
    outstanding: Outstanding<I::Token>,
    succeeded: AckGroup<I::Token>,
    retries: Retries<I::Id>,
    /// Held while there is work that a shutdown must let finish before it empties the groups.
    busy: Option<Busy>,
    output: Arc<PendingOutput>,
    clock: Clock,
    context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Disconnected {
        until: Duration,
    },
    Idle,
    Reading,
    /// Every message has to come back before the next read.
    Revoked,
    /// Nothing more is read.
    Ended,
}

impl<I: Input> Driver<I> {
    async fn run(mut self, inlet: Inlet) {
        loop {
            if !self.outstanding.is_empty() {
                self.take_changes().await;
            }
            if self.is_stopping() && self.input.on_stop() != OnStop::KeepReading {
                self.phase = Phase::Ended;
            }
            if self.phase == Phase::Ended && self.outstanding.is_empty() {
                break;
            }
            if self.retries.next_due().is_some() {
                self.retry_due().await;
            }
            if self.phase == Phase::Reading && self.has_room() {
                if self.is_ack_due() {
                    self.acknowledge(true).await;
                }
                self.read(&inlet).await;
                tokio::task::coop::consume_budget().await;
            } else {
                self.acknowledge(false).await;
                Box::pin(self.wait()).await;
            }
        }
        self.acknowledge(false).await;
        self.busy = None;
        self.input.close().await;
    }

    fn is_stopping(&self) -> bool {
        self.lifecycle.stopping.is_cancelled()
    }

    fn has_room(&self) -> bool {
        self.outstanding.in_flight() < self.options.max_in_flight && !self.holds_too_many()
    }

    fn holds_too_many(&self) -> bool {
        self.outstanding.held() >= self.options.max_held.max(1)
    }

    fn begin_work(&mut self) {
        self.busy.get_or_insert_with(|| Busy::new(self.lifecycle.clone()));
    }

    async fn read(&mut self, inlet: &Inlet) {
        let is_cancellable = self.input.on_stop() == OnStop::CancelRead;
        let read = if is_cancellable {
            let read = self.lifecycle.stopping.run_until_cancelled(self.input.read());
            Box::pin(read).await.unwrap_or(Ok(Read::End))
        } else {
            self.input.read().await
        };
        let read = match read {
            Ok(read) => read,
            Err(fault) => return self.back_off(fault),
        };
        if self.outage.is_some() || !self.has_read {
            self.outage = None;
            self.has_read = true;
            self.health.succeed();
        }
        match read {
            Read::Message(message) => self.process(message, inlet).await,
            Read::Invalid(mut message, fault) => {
                message.exchange.fault = Some(fault.clone());
                Box::pin(self.on_failure(message, fault)).await;
            }
            Read::Again => {}
            Read::Idle => self.phase = Phase::Idle,
            Read::Blocked => {
                self.recall(usize::MAX, Recall::Complete);
                self.phase = Phase::Idle;
            }
            Read::Revoked => self.phase = Phase::Revoked,
            Read::End => self.phase = Phase::Ended,
        }
    }

    /// Runs the route on a message.
    async fn process(&mut self, mut message: Received<I::Token>, inlet: &Inlet) {
        self.begin_work();
        let (ack, copies) = Ack::for_input(self.options.is_replayable);
        let mark = self.output.mark();
        message.exchange.work.can_wait = true;
        if self.options.detaches {
            let (done, detached) = oneshot::channel();
            let route = process_detachable(message.exchange.clone(), ack, inlet.clone(), done);
            self.acknowledge_during(Box::pin(until_detached(&inlet.lifecycle, route))).await;
            return self.outstanding.add(Unacked {
                message,
                copies,
                mark,
                detached: Some(detached),
            });
        }
        message.exchange.work.ack = Some(ack);
        let route = inlet.process(&mut message.exchange);
        if self.outstanding.is_empty() && self.succeeded.is_empty() {
            route.await;
        } else {
            self.acknowledge_during(route).await;
        }
        let status = match &message.exchange.fault {
            Some(fault) if self.options.is_ordered => AckStatus::Failed(fault.clone()),
            _ => copies.status(),
        };
        self.on_status(Unacked { message, copies, mark, detached: None }, status).await;
    }

    /// Waits until there is something to do, because the input is idle or there is no room.
    async fn wait(&mut self) {
        if self.phase == Phase::Revoked && self.outstanding.is_empty() {
            self.phase = Phase::Reading;
            return;
        }
        if self.outstanding.in_flight() == 0 {
            self.busy = None;
        }
        let is_stopping = self.is_stopping();
        if is_stopping && self.phase != Phase::Ended && self.input.on_stop() != OnStop::KeepReading
        {
            return;
        }
        let reconnect_at = match self.phase {
            Phase::Disconnected { until } => Some(until),
            _ => None,
        };
        let recall = self.wanted_recall();
        let recall_at = recall.map(|_| self.clock.elapsed() + RECALL_INTERVAL);
        let lifecycle = self.lifecycle.clone();
        tokio::select! {
            biased;
            change = self.outstanding.next_change() => self.on_change(change).await,
            () = lifecycle.stopping.cancelled(), if !is_stopping => {}
            () = sleep_until(self.clock, reconnect_at) => self.connect().await,
            () = sleep_until(self.clock, self.retries.next_due()) => self.retry_due().await,
            () = self.input.wait(), if self.phase == Phase::Idle => self.phase = Phase::Reading,
            () = sleep_until(self.clock, recall_at) => {
                if let Some((count, recall)) = recall {
                    self.recall(count, recall);
                }
            }
        }
    }

    async fn connect(&mut self) {
        match self.lifecycle.stopping.run_until_cancelled(self.input.connect()).await {
            Some(Ok(())) => {
                self.phase = Phase::Idle;
                // Only a poll shows that a polled source answers.
                if !I::IS_POLLED {
                    self.health.succeed();
                }
            }
            Some(Err(fault)) => self.back_off(fault),
            None => self.phase = Phase::Ended,
        }
    }

    /// Logs an outage when it begins, and not at each attempt.
    fn back_off(&mut self, fault: Fault) {
        let last_pause = self.outage.as_ref().map_or(Duration::ZERO, |(_, pause)| *pause);
        let pause = next_pause(last_pause, MAX_RECONNECT_PAUSE);
        if !self.outage.as_ref().is_some_and(|(last, _)| I::is_same_outage(last, &fault)) {
            let line = format_args!("Cannot poll {}: {fault:#}", self.options.source);
            self.context.log(Level::Warn, self.options.logger, line);
        }
        self.health.fail(&fault);
        self.outage = Some((fault, pause));
        self.phase = Phase::Disconnected { until: self.clock.elapsed() + pause };
    }

    async fn retry_due(&mut self) {
        let now = self.clock.elapsed();
        while let Some(id) = self.retries.pop_due(now) {
            self.input.retry(id).await;
        }
    }

    /// How many of the held messages keep it from going on, and what should become of them.
    fn wanted_recall(&self) -> Option<(usize, Recall)> {
        match self.phase {
            // What is still in a queue may yet complete a group.
            Phase::Revoked if self.outstanding.in_flight() > 0 => None,
            Phase::Revoked => Some((usize::MAX, Recall::GiveBack)),
            Phase::Reading if self.holds_too_many() => {
                Some((self.outstanding.held().div_ceil(2), Recall::Complete))
            }
            _ => None,
        }
    }

    fn recall(&self, count: usize, recall: Recall) {
        self.outstanding.recall(count, recall);
        self.lifecycle.holders.release(Release::Recall);
    }
}

/// Runs a route that may outlast the driver's wait for it, and sends the exchange back.
async fn process_detachable(
    mut exchange: Box<Exchange>,
    ack: Ack,
    inlet: Inlet,
    done: oneshot::Sender<Box<Exchange>>,
) {
    exchange.work.ack = Some(ack.clone());
    inlet.process(&mut exchange).await;
    done.send(exchange).ok();
    // Only now, so that the driver finds the exchange when it learns that the copies have ended.
    drop(ack);
}

/// Waits until a time on the application's clock, or for ever if there is none.
async fn sleep_until(clock: Clock, time: Option<Duration>) {
    let Some(time) = time else { return std::future::pending().await };
    let wait = time.saturating_sub(clock.elapsed());
    if !wait.is_zero() {
        tokio::time::sleep(wait).await;
    }
}
