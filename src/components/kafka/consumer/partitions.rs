//! How far a member has got in each of its partitions.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use ecow::EcoString;
use rdkafka::consumer::Consumer;
use rdkafka::error::KafkaResult;
use rdkafka::{Offset, TopicPartitionList};

use super::group::Client;
use crate::components::kafka::options::Reset;

const UNKNOWN: i64 = -1;
/// The pause before a failed record is read again doubles from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// A partition of a topic.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub topic: EcoString,
    pub partition: i32,
}

impl Place {
    /// librdkafka's list of just this partition, at `offset`.
    pub fn at(&self, offset: i64) -> TopicPartitionList {
        list([(self, offset)])
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.topic, self.partition)
    }
}

fn list<'a>(offsets: impl IntoIterator<Item = (&'a Place, i64)>) -> TopicPartitionList {
    let mut list = TopicPartitionList::new();
    for (place, offset) in offsets.into_iter().filter(|(_, offset)| *offset >= 0) {
        list.add_partition_offset(&place.topic, place.partition, Offset::Offset(offset)).ok();
    }
    list
}

/// The state of one assigned partition.
pub struct Progress {
    /// Every record before this offset has ended.
    pub finished: i64,
    /// Where the group would resume if only the route commits. `commit()` moves it.
    pub committed: Arc<AtomicI64>,
    /// When to read it again, on the application's clock, while a failure holds it up.
    pub held_until: Option<Duration>,
    /// The offset that failed last, and the pause that followed.
    failure: (i64, Duration),
}

impl Progress {
    /// Notes a record that is about to run, in case the starting offset could not be asked for.
    pub fn begin(&mut self, offset: i64) {
        if self.finished == UNKNOWN {
            self.finished = offset;
            self.committed.store(offset, Relaxed);
        }
    }

    /// Holds the partition at a failed record.
    pub fn hold(&mut self, offset: i64, now: Duration) {
        let (last, pause) = self.failure;
        let pause = if last == offset { LONGEST_PAUSE.min(2 * pause) } else { FIRST_PAUSE };
        (self.failure, self.held_until) = ((offset, pause), Some(now + pause));
    }

    /// The offset that it is held at.
    pub fn failed_at(&self) -> i64 {
        self.failure.0
    }
}

/// A member's assignment.
#[derive(Default)]
pub struct Partitions(pub BTreeMap<Place, Progress>);

impl Partitions {
    /// The partitions of an assignment, at their starting offsets.
    pub fn new(assigned: &TopicPartitionList) -> Partitions {
        let partitions = assigned.elements().into_iter().map(|one| {
            let start = if let Offset::Offset(offset) = one.offset() { offset } else { UNKNOWN };
            let progress = Progress {
                finished: start,
                committed: Arc::new(start.into()),
                held_until: None,
                failure: (UNKNOWN, Duration::ZERO),
            };
            (Place { topic: one.topic().into(), partition: one.partition() }, progress)
        });
        Partitions(partitions.collect())
    }

    /// What an automatic commit commits: every partition, those with no record yet included.
    pub fn finished(&self) -> TopicPartitionList {
        list(self.0.iter().map(|(place, progress)| (place, progress.finished)))
    }

    /// The earliest time at which a held partition is due.
    pub fn next_due(&self) -> Option<Duration> {
        self.0.values().filter_map(|progress| progress.held_until).min()
    }
}

/// Asks where each partition starts: at the group's offset, or else where `reset` says. librdkafka
/// would find that out too, but keeps it to itself until a record arrives.
pub fn starting_offsets(
    client: &Client,
    assigned: TopicPartitionList,
    reset: Reset,
    limit: Duration,
) -> KafkaResult<TopicPartitionList> {
    let mut starts = client.committed_offsets(assigned, limit)?;
    let end = match reset {
        Reset::Earliest => Offset::Beginning,
        Reset::Latest => Offset::End,
        Reset::None => return Ok(starts),
    };
    let mut fresh = TopicPartitionList::new();
    for one in starts.elements().iter().filter(|one| one.offset() == Offset::Invalid) {
        one.error()?;
        fresh.add_partition_offset(one.topic(), one.partition(), end)?;
    }
    if fresh.count() > 0 {
        for one in client.offsets_for_times(fresh, limit)?.elements() {
            one.error()?;
            starts.set_partition_offset(one.topic(), one.partition(), one.offset())?;
        }
    }
    Ok(starts)
}
