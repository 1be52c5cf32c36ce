//! A member's client of the broker in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arriero_core::value::Fault;
use arriero_runtime::operation_hook::{OperationFault, OperationHook, ServerOperation};
use arriero_syntax::limits::Limit;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::MemoryBroker;
use super::group::{GroupState, MemberState};
use crate::consumer::{
    Commit, Committer, ConsumerEndpoint, GroupClient, KnownOffsets, RawRecord, Rebalance, Record,
    TopicPartition,
};
use crate::options::ConsumerOptions;
use crate::producer;

/// One that is dropped without leaving has crashed, and keeps its partitions until its session ends.
pub(crate) struct MemoryMember {
    group: Arc<GroupHandle>,
    endpoint: Arc<ConsumerEndpoint>,
    wake: Arc<Notify>,
    /// Its number in the group, once it has joined.
    number: OnceLock<u64>,
    /// The next offset of each partition that is assigned and not paused.
    fetching: Mutex<BTreeMap<TopicPartition, i64>>,
}

struct GroupHandle {
    broker: Arc<MemoryBroker>,
    name: EcoString,
    hook: Arc<OperationHook>,
}

impl GroupHandle {
    fn with<T>(&self, action: impl FnOnce(&mut GroupState) -> T) -> T {
        action(self.broker.state.lock().groups.entry(self.name.clone()).or_default())
    }

    /// Says whether the broker answered that it has them.
    fn store(&self, commits: Vec<Commit>) -> bool {
        if !self.broker.is_up() {
            return false;
        }
        let advanced = self.with(|group| group.describe_advances(&commits));
        let store = || {
            let commits = commits.into_iter().map(|it| (it.topic_partition.clone(), it));
            self.with(|group| group.commits.extend(commits));
            Ok(())
        };
        // An automatic commit comes every few seconds, whether or not there is anything new.
        if advanced.is_empty() {
            return store().is_ok();
        }
        self.hook.run(ServerOperation::CommitOffsets, &advanced, store, || ()).is_ok()
    }
}

impl MemoryMember {
    /// A member of the group `name`, which has not joined yet.
    pub(crate) fn new(
        broker: Arc<MemoryBroker>,
        name: EcoString,
        endpoint: Arc<ConsumerEndpoint>,
        hook: Arc<OperationHook>,
    ) -> Self {
        MemoryMember {
            group: Arc::new(GroupHandle { broker, name, hook }),
            endpoint,
            wake: Arc::default(),
            number: OnceLock::new(),
            fetching: Mutex::default(),
        }
    }

    fn with_state<T>(&self, action: impl FnOnce(&mut MemberState) -> T) -> Option<T> {
        let number = self.number.get()?;
        self.group.with(|group| group.members.get_mut(number).map(action))
    }
}

impl GroupClient for MemoryMember {
    fn name(&self) -> &str {
        &self.group.name
    }

    async fn join(&self, topics: &[EcoString]) {
        self.group.broker.reached_by(&self.endpoint.properties).await;
        let member = MemberState {
            topics: topics.to_vec(),
            instance: self.endpoint.options.instance.clone(),
            wake: self.wake.clone(),
            ..MemberState::default()
        };
        self.number.get_or_init(|| self.group.with(|group| group.join(member)));
        // Members that start at the same instant share one rebalance.
        tokio::task::yield_now().await;
    }

    async fn notified(&self) {
        self.wake.notified().await;
    }

    fn poll(&self, options: &ConsumerOptions, max_headers: Limit) -> Option<Record> {
        let broker = &self.group.broker;
        if !broker.is_up() || self.with_state(|member| member.pending.is_some())? {
            return None;
        }
        let mut fetching = self.fetching.lock();
        let (topic_partition, next, record) =
            fetching.iter_mut().find_map(|(partition, next)| {
                let record = broker.state.lock().record(partition, *next)?;
                Some((partition, next, record))
            })?;
        let subject = format!("{topic_partition}@{next}");
        match self.group.hook.0(ServerOperation::ReceiveRecord, &subject) {
            None | Some(OperationFault::Delayed(_)) => *next += 1,
            Some(OperationFault::Refused) => return None,
            Some(OperationFault::ReplyLost) => {}
        }
        let content = &record.content;
        let raw = RawRecord {
            topic_partition: topic_partition.clone(),
            offset: record.offset,
            timestamp: content.timestamp.unwrap_or(-1),
            key: content.key.as_deref(),
            value: content.value.as_deref(),
            header_count: content.headers.len(),
            headers: content.headers.iter().map(|(name, it)| (name.as_str(), Some(&it[..]))),
        };
        Some(Record::new(raw, options, max_headers))
    }

    fn take_rebalance(&self) -> Option<Rebalance> {
        let broker = &self.group.broker;
        if !broker.is_up() {
            return None;
        }
        self.group.with(|group| group.advance(broker.clock.elapsed(), broker.partitions));
        self.with_state(|member| member.pending.take())?
    }

    async fn fetch_offsets(
        &self,
        topic_partitions: &[TopicPartition],
        _: Duration,
    ) -> Option<Vec<KnownOffsets>> {
        let state = self.group.broker.state.lock();
        let commits = &state.groups.get(&self.group.name)?.commits;
        let known = |topic_partition: &TopicPartition| KnownOffsets {
            topic_partition: topic_partition.clone(),
            committed: commits.get(topic_partition).cloned(),
            first: 0,
            end: state.end(topic_partition),
        };
        Some(topic_partitions.iter().map(known).collect())
    }

    fn assign(&self, starts: &BTreeMap<TopicPartition, i64>) {
        self.fetching.lock().clone_from(starts);
        self.wake.notify_one();
    }

    fn unassign(&self) {
        self.fetching.lock().clear();
        self.with_state(|member| {
            member.has_partitions = false;
            member.pending = None;
        });
    }

    fn pause(&self, topic_partition: &TopicPartition) {
        self.fetching.lock().remove(topic_partition);
    }

    async fn resume_at(&self, topic_partition: &TopicPartition, offset: i64, _: Duration) -> bool {
        self.fetching.lock().insert(topic_partition.clone(), offset);
        true
    }

    /// Positions serve to pass transaction markers, and this broker has none.
    fn positions(&self) -> BTreeMap<TopicPartition, i64> {
        BTreeMap::new()
    }

    fn commit_soon(&self, commits: Vec<Commit>) {
        self.group.store(commits);
    }

    async fn commit(&self, commits: Vec<Commit>) -> bool {
        self.group.store(commits)
    }

    fn committer(&self) -> Weak<dyn Committer> {
        Arc::<GroupHandle>::downgrade(&self.group)
    }

    fn is_assignment_lost(&self) -> bool {
        false
    }

    async fn leave(self, _: Duration) {
        if let Some(number) = self.number.get().filter(|_| self.group.broker.is_up()) {
            self.group.with(|group| group.leave(*number));
        }
    }
}

impl Drop for MemoryMember {
    fn drop(&mut self) {
        let session = Duration::from_millis(self.endpoint.options.session_timeout.into());
        let end = self.group.broker.clock.elapsed() + session;
        self.with_state(|member| member.expires_at = Some(end));
    }
}

impl Committer for GroupHandle {
    fn commit_record(
        self: Arc<Self>,
        topic_partition: &TopicPartition,
        offset: i64,
        _: Duration,
    ) -> Result<(), Fault> {
        let commit = Commit {
            topic_partition: topic_partition.clone(),
            offset: offset + 1,
            metadata: String::new(),
        };
        if self.store(vec![commit]) {
            return Ok(());
        }
        Err(producer::timeout(format_args!(
            "Committing offset {offset} of {topic_partition}: no answer"
        )))
    }
}
