//! One member of a group, as an [`Input`].

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{Lifecycle, PendingOutput, Wiring};
use arriero_core::exchange::{Context, Exchange, Level};
use arriero_core::value::{Fault, Value};
use arriero_runtime::driver::{Input, InputOptions, Nacked, Read, Received};
use tokio::time::timeout;

use super::ConsumerEndpoint;
use super::group_client::{GroupClient, Rebalance};
use super::manual_commit::ManualCommit;
use super::partitions::{Partitions, TopicPartition};
use super::record::{self, MANUAL_COMMIT, Record};

/// The longest time between polls, apart from an exchange. Polls show the group a live member.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The time between lookups of starting offsets that the broker has not given.
const LOOKUP_INTERVAL: Duration = Duration::from_secs(5);

/// A member, from joining its group to leaving it.
pub(super) struct Member<Client> {
    pub(super) endpoint: Arc<ConsumerEndpoint>,
    pub(super) group: Client,
    pub(super) context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
    output: Arc<PendingOutput>,
    pub(super) partitions: Partitions,
    pub(super) fetched: VecDeque<Record>,
    /// Records that run again by themselves, because later ones had begun when they failed.
    pub(super) retries: VecDeque<Record>,
    /// Whether some paused partition may be read again.
    pub(super) may_resume: bool,
    /// Whether the group waits for it to give up its partitions.
    is_revoked: bool,
    next_poll: Duration,
    next_lookup: Duration,
    pub(super) next_commit: Duration,
    /// Whether a record has succeeded since the last automatic commit.
    pub(super) has_uncommitted: bool,
}

impl<Client: GroupClient> Member<Client> {
    /// A member that has not joined yet.
    pub(super) fn new(endpoint: Arc<ConsumerEndpoint>, group: Client, wiring: &Wiring) -> Self {
        Member {
            next_commit: endpoint.options.commit_interval.duration(),
            endpoint,
            group,
            context: wiring.context.clone(),
            lifecycle: wiring.lifecycle.clone(),
            output: wiring.shared(),
            partitions: Partitions::default(),
            fetched: VecDeque::new(),
            retries: VecDeque::new(),
            may_resume: false,
            is_revoked: false,
            has_uncommitted: false,
            next_poll: Duration::ZERO,
            next_lookup: Duration::ZERO,
        }
    }

    fn poll_if_due(&mut self, now: Duration) {
        let options = &self.endpoint.options;
        let is_due = now >= self.next_poll;
        if is_due {
            self.next_poll = now + POLL_INTERVAL;
        }
        let most = match self.fetched.len() {
            0 => options.batch,
            // Amid a slow batch, one record's worth of polling lets a rebalance in.
            waiting if is_due && waiting < 2 * options.batch => 1,
            _ => return,
        };
        let limit = self.context.config.limits.kafka_headers;
        let waiting = self.fetched.len();
        self.fetched.extend(std::iter::from_fn(|| self.group.poll(options, limit)).take(most));
        record::mark_ends(self.fetched.range_mut(waiting..), options);
    }

    fn next_record(&mut self) -> Read<Record> {
        let is_retry = !self.retries.is_empty();
        let Some(record) = self.retries.pop_front().or_else(|| self.fetched.pop_front()) else {
            return Read::Idle;
        };
        let Some(progress) = self.partitions.0.get_mut(&record.topic_partition) else {
            return Read::Again;
        };
        if !is_retry && (progress.is_paused || !progress.begin(record.offset)) {
            return Read::Again;
        }
        let options = &self.endpoint.options;
        let mut exchange = Box::new(Exchange::new(self.context.clone(), options.pattern));
        if let Err(fault) = record.fill(&mut exchange.message, options) {
            return Read::Invalid(Received { exchange, token: record }, fault);
        }
        if options.allows_manual_commit {
            let commit = ManualCommit {
                client: self.group.committer(),
                topic_partition: record.topic_partition.clone(),
                offset: record.offset,
                limit: options.commit_timeout.duration(),
                committed: Arc::downgrade(&progress.committed),
                output: self.output.clone(),
                mark: self.output.mark(),
            };
            exchange.message.headers.set(&MANUAL_COMMIT, Value::Object(Arc::new(commit)));
        }
        Read::Message(Received { exchange, token: record })
    }
}

impl<Client: GroupClient> Input for Member<Client> {
    type Token = Record;
    type Id = (TopicPartition, i64);

    fn options(&self) -> InputOptions {
        let options = &self.endpoint.options;
        InputOptions {
            is_replayable: options.group.is_some() && options.commits,
            detaches: false,
            is_ordered: !options.skips_failures(),
            max_in_flight: options.batch,
            max_held: self.context.config.limits.kafka_unsettled.most,
            ..InputOptions::new("kafka", self.endpoint.topics.join(","))
        }
    }

    async fn connect(&mut self) -> Result<(), Fault> {
        self.group.join(&self.endpoint.topics).await;
        Ok(())
    }

    async fn wait(&mut self) {
        if self.retries.is_empty() && !self.may_resume {
            let pause = self.next_poll.saturating_sub(self.context.clock.elapsed());
            timeout(pause, self.group.notified()).await.ok();
        }
    }

    async fn read(&mut self) -> Result<Read<Record>, Fault> {
        if std::mem::take(&mut self.is_revoked) {
            Box::pin(self.unassign()).await;
        }
        let now = self.context.clock.elapsed();
        if now >= self.next_lookup {
            self.next_lookup = now + LOOKUP_INTERVAL;
            // Briefly, since the other partitions wait meanwhile.
            Box::pin(self.look_up_missing_starts(POLL_INTERVAL)).await;
        }
        self.commit_if_due(now);
        if self.may_resume {
            Box::pin(self.resume()).await;
        }
        self.poll_if_due(now);
        match self.group.take_rebalance() {
            Some(Rebalance::Assign(assigned)) => Box::pin(self.assign(assigned)).await,
            Some(Rebalance::Revoke) => {
                self.is_revoked = true;
                return Ok(Read::Revoked);
            }
            None => {}
        }
        Ok(self.next_record())
    }

    fn id(&self, record: &Record) -> (TopicPartition, i64) {
        (record.topic_partition.clone(), record.offset)
    }

    async fn ack(
        &mut self,
        records: &mut Vec<Received<Record>>,
        reads_next: bool,
    ) -> Vec<Self::Id> {
        for Received { token: record, .. } in records.drain(..) {
            if let Some(progress) = self.partitions.0.get_mut(&record.topic_partition) {
                progress.finish(record.offset);
                self.has_uncommitted = true;
                self.may_resume |=
                    progress.is_paused && !progress.must_pause(self.endpoint.options.batch);
            }
        }
        if !reads_next {
            self.commit_if_due(self.context.clock.elapsed());
        }
        Vec::new()
    }

    async fn nack(&mut self, failed: Received<Record>, fault: Fault) -> Nacked {
        let (topic_partition, offset) = self.id(&failed.token);
        let options = &self.endpoint.options;
        let Some(progress) = self.partitions.0.get_mut(&topic_partition) else {
            return Nacked::Disposed;
        };
        // The shutdown itself may be why it failed, so the record is left for the next member.
        if options.skips_failures() && !self.lifecycle.stopping.is_cancelled() {
            progress.finish(offset);
            let line = format_args!(
                "Error during processing. Skipped offset {offset} of {topic_partition} in group {} \
                 (breakOnFirstError is false), after {fault}",
                self.group.name()
            );
            self.context.log(Level::Warn, "kafka", line);
            return Nacked::Disposed;
        }
        difference::KAFKA_FAILED_RECORD.announce_if(|| options.breaks_on_error.is_none());
        difference::KAFKA_BREAK.announce_if(|| {
            options.breaks_on_error == Some(true) && options.commits && self.has_uncommitted
        });
        let is_latest = offset + 1 == progress.next && !progress.failing.contains(&offset);
        if failed.exchange.fault.is_some() && is_latest {
            progress.block_at(offset);
        } else {
            progress.failing.insert(offset);
            progress.awaiting_retry.insert(offset, failed.token);
        }
        if progress.must_pause(options.batch) && !progress.is_paused {
            progress.is_paused = true;
            self.group.pause(&topic_partition);
            self.fetched.retain(|record| record.topic_partition != topic_partition);
        }
        let line =
            format_args!("Will read offset {offset} of {topic_partition} again, after {fault}");
        self.context.log(Level::Warn, "kafka", line);
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, (topic_partition, offset): (TopicPartition, i64)) {
        let options = &self.endpoint.options;
        let Some(progress) = self.partitions.0.get_mut(&topic_partition) else { return };
        self.retries.extend(progress.awaiting_retry.remove(&offset));
        if progress.blocked_at.take_if(|blocked_at| *blocked_at == offset).is_some() {
            let committed = progress.committed.load(Relaxed);
            progress.next = match options.breaks_on_error {
                _ if options.commits => offset,
                Some(_) => committed,
                // A route that commits a record before it fails has chosen to lose it.
                None => offset.max(committed),
            };
        }
        self.may_resume |= progress.is_paused && !progress.must_pause(options.batch);
    }

    /// Its group also held records of a member that is losing its partitions.
    async fn give_back(&mut self, record: Record) {
        self.retries.push_back(record);
    }

    async fn close(mut self) {
        let has_answered = self.commit_and_forget().await;
        let limit = self.endpoint.options.commit_timeout.duration();
        self.group.leave(if has_answered { limit } else { Duration::ZERO }).await;
    }
}
