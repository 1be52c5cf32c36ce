//! The driver's second half: what becomes of a message once its copies have ended.

use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::Mark;
use arriero_core::exchange::{AckStatus, Level};
use arriero_core::value::Fault;
use futures_util::FutureExt;

use super::outstanding::{Change, Unacked};
use super::{Driver, Input, Nacked, Received, sleep_until};

/// How long a message that has succeeded may wait for others to share a flush with.
const MAX_ACK_DELAY: Duration = Duration::from_millis(50);

/// Messages that have succeeded, and are about to be acknowledged together.
pub(super) struct AckGroup<Token> {
    messages: Vec<Received<Token>>,
    /// The earliest of their marks.
    mark: Option<Mark>,
    /// When they stop waiting for more. It is set only if they have output to flush.
    deadline: Option<Duration>,
}

impl<Token> AckGroup<Token> {
    pub(super) fn new() -> Self {
        AckGroup { messages: Vec::new(), mark: None, deadline: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}

/// The default `delay` between two polls in Camel.
const USUAL_POLL_DELAY: Duration = Duration::from_millis(500);

impl<I: Input> Driver<I> {
    /// Runs a route, and meanwhile acknowledges earlier messages, however long it takes.
    pub(super) async fn acknowledge_during(&mut self, route: impl Future<Output = ()>) {
        let mut route = std::pin::pin!(route);
        loop {
            let change = tokio::select! {
                biased;
                () = &mut route => return,
                change = self.outstanding.next_change() => Some(change),
                () = sleep_until(self.clock, self.succeeded.deadline) => None,
            };
            // The route must go on: it may hold a lock that the acknowledgement needs.
            let mut acknowledging = Box::pin(async {
                if let Some(change) = change {
                    self.on_change(change).await;
                }
                self.take_changes().await;
                if self.is_ack_due() {
                    self.acknowledge(false).await;
                }
            });
            tokio::select! {
                biased;
                () = &mut acknowledging => {}
                () = &mut route => return acknowledging.await,
            }
        }
    }

    /// Deals with the changes that have happened, without waiting for more.
    pub(super) async fn take_changes(&mut self) {
        while !self.outstanding.is_empty()
            && let Some(change) = self.outstanding.next_change().now_or_never()
        {
            self.on_change(change).await;
        }
    }

    pub(super) async fn on_change(&mut self, change: Change) {
        if matches!(change.status, AckStatus::Held) {
            return self.input.on_held(self.outstanding.hold(&change));
        }
        self.begin_work();
        let unacked = self.outstanding.remove(&change);
        self.on_status(unacked, change.status).await;
    }

    /// Acts on where the copies of a message are.
    pub(super) async fn on_status(&mut self, unacked: Unacked<I::Token>, status: AckStatus) {
        match status {
            AckStatus::InFlight | AckStatus::Held => self.outstanding.add(unacked),
            AckStatus::Succeeded => {
                let group = &mut self.succeeded;
                group.mark = Some(group.mark.map_or(unacked.mark, |mark| mark.min(unacked.mark)));
                group.messages.push(unacked.message);
            }
            AckStatus::Failed(fault) => Box::pin(self.on_failure(unacked.message, fault)).await,
            AckStatus::GivenBack => self.input.give_back(unacked.message.token).await,
        }
    }

    pub(super) async fn on_failure(&mut self, message: Received<I::Token>, fault: Fault) {
        // The input hears of its messages in the order in which they ended.
        self.acknowledge(false).await;
        self.nack(message, fault).await;
    }

    async fn nack(&mut self, message: Received<I::Token>, fault: Fault) {
        let id = self.input.id(&message.token);
        if self.input.nack(message, fault).await == Nacked::AwaitsRetry {
            let pause = self.retries.schedule(id, self.clock.elapsed());
            difference::RETRY_PAUSE.announce_if(|| I::IS_POLLED && pause > USUAL_POLL_DELAY);
        }
    }

    /// Messages are acknowledged at once, unless that takes a flush which later ones can still share.
    pub(super) fn is_ack_due(&mut self) -> bool {
        let group = &mut self.succeeded;
        let Some(mark) = group.mark else { return false };
        if !self.output.has_writes_since(mark) || group.messages.len() >= self.options.max_ack_group
        {
            return true;
        }
        let now = self.clock.elapsed();
        now >= *group.deadline.get_or_insert(now + MAX_ACK_DELAY)
    }

    /// Makes the output of the messages that have succeeded durable, and then gives them up.
    pub(super) async fn acknowledge(&mut self, reads_next: bool) {
        let Some(mark) = self.succeeded.mark.take() else { return };
        self.succeeded.deadline = None;
        if self.output.has_writes_since(mark)
            && let Err(fault) = self.output.flush(mark).await
        {
            return Box::pin(self.on_failed_flush(fault)).await;
        }
        let mut ids = Vec::new();
        if self.retries.has_failures() {
            let tokens = self.succeeded.messages.iter().map(|message| &message.token);
            ids.extend(tokens.map(|token| self.input.id(token)));
        }
        let failed = self.input.ack(&mut self.succeeded.messages, reads_next).await;
        for id in ids.iter().filter(|id| !failed.contains(id)) {
            self.retries.forget(id);
        }
        for id in failed {
            self.retries.schedule(id, self.clock.elapsed());
        }
    }

    async fn on_failed_flush(&mut self, fault: Fault) {
        let messages = std::mem::take(&mut self.succeeded.messages);
        let count = messages.len();
        let source = &self.options.source;
        let line = format!("{count} message(s) of {source} failed, as their output may be lost");
        self.context.log(Level::Error, self.options.logger, format_args!("{line}: {fault:#}"));
        for message in messages {
            self.nack(message, fault.clone()).await;
        }
    }
}
