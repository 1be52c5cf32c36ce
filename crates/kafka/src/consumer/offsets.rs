//! A member's calls about its partitions: taking them, going back in them, and committing.

use std::time::Duration;

use arriero_core::exchange::Level;
use tokio::time::timeout;

use super::group_client::GroupClient;
use super::member::Member;
use super::partitions::{Partitions, TopicPartition};
use super::progress::UNKNOWN;
use crate::options::Reset;

impl<Client: GroupClient> Member<Client> {
    pub(super) async fn assign(&mut self, assigned: Vec<TopicPartition>) {
        let options = &self.endpoint.options;
        let reset = options.reset;
        let offsets = self.group.fetch_offsets(&assigned, options.commit_timeout.duration()).await;
        self.partitions = match offsets {
            Some(offsets) => Partitions::starting(offsets, reset),
            None => Partitions::unknown(assigned),
        };
        self.group.assign(&self.partitions.starts());
        let positions = self.group.positions();
        for (topic_partition, progress) in &mut self.partitions.0 {
            progress.stale_position = positions.get(topic_partition).copied().unwrap_or(UNKNOWN);
        }
        self.commit_starts(&self.partitions);
        let names =
            Vec::from_iter(self.partitions.0.keys().map(TopicPartition::to_string)).join(", ");
        let line = format_args!("Reading [{names}] in group {}", self.group.name());
        self.context.log(Level::Info, "kafka", line);
    }

    /// Until the group has offsets, a crash would make it start at a later end.
    fn commit_starts(&self, partitions: &Partitions) {
        let options = &self.endpoint.options;
        if options.reset == Reset::Latest && (options.commits || options.allows_manual_commit) {
            self.commit_soon(partitions);
        }
    }

    /// Asks again where partitions start, if the broker did not say when they were assigned.
    /// Otherwise one that gets no record would never be committed.
    pub(super) async fn look_up_missing_starts(&mut self, limit: Duration) {
        let reset = self.endpoint.options.reset;
        let is_unread = |partition: &&TopicPartition| {
            self.fetched.iter().all(|record| record.topic_partition != **partition)
        };
        let missing = Vec::from_iter(self.partitions.without_start().filter(is_unread).cloned());
        if missing.is_empty() || reset == Reset::None {
            return;
        }
        if let Ok(Some(offsets)) = timeout(limit, self.group.fetch_offsets(&missing, limit)).await {
            let found = Partitions::starting(offsets, reset);
            self.commit_starts(&found);
            self.partitions.fill_starts(found);
        }
    }

    pub(super) async fn unassign(&mut self) {
        self.commit_and_forget().await;
        self.group.unassign();
    }

    /// Reads on in each paused partition that no failure holds up any more.
    pub(super) async fn resume(&mut self) {
        let options = &self.endpoint.options;
        let limit = options.commit_timeout.duration();
        self.may_resume = false;
        for (topic_partition, progress) in &mut self.partitions.0 {
            if !progress.is_paused || progress.must_pause(options.batch) {
                continue;
            }
            self.fetched.retain(|record| record.topic_partition != *topic_partition);
            if !self.group.resume_at(topic_partition, progress.next, limit).await {
                self.may_resume = true;
                continue;
            }
            progress.is_paused = false;
            progress.stale_position =
                self.group.positions().remove(topic_partition).unwrap_or(UNKNOWN);
        }
    }

    pub(super) fn commit_if_due(&mut self, now: Duration) {
        let options = &self.endpoint.options;
        if options.commits && now >= self.next_commit {
            self.next_commit = now + options.commit_interval.duration();
            self.has_uncommitted = false;
            self.pass_markers();
            self.commit_soon(&self.partitions);
        }
    }

    fn commit_soon(&self, partitions: &Partitions) {
        let commits = partitions.commits();
        if !commits.is_empty() {
            self.group.commit_soon(commits);
        }
    }

    /// Moves past the offsets that no route will see: transaction markers and aborted records.
    fn pass_markers(&mut self) {
        let mut positions = self.group.positions();
        for record in &self.fetched {
            positions.remove(&record.topic_partition);
        }
        for (topic_partition, position) in positions {
            if let Some(progress) = self.partitions.0.get_mut(&topic_partition)
                && !progress.is_paused
                && position != progress.stale_position
            {
                progress.next = progress.next.max(position);
            }
        }
    }

    /// Commits what has ended, and forgets the partitions. Says whether the broker answered in time.
    pub(super) async fn commit_and_forget(&mut self) -> bool {
        self.look_up_missing_starts(self.endpoint.options.commit_timeout.duration()).await;
        self.pass_markers();
        self.fetched.clear();
        self.retries.clear();
        let commits = std::mem::take(&mut self.partitions).commits();
        let options = &self.endpoint.options;
        if !options.commits || commits.is_empty() || self.group.is_assignment_lost() {
            return true;
        }
        let commit = self.group.commit(commits);
        let outcome = timeout(options.commit_timeout.duration(), commit).await;
        if !matches!(outcome, Ok(true)) {
            let name = self.group.name();
            let line = format_args!(
                "The last commit of group {name} failed, so some records will be read again"
            );
            self.context.log(Level::Warn, "kafka", line);
        }
        outcome.is_ok()
    }
}
