//! A member's partitions, and where each of them starts.

use std::collections::BTreeMap;
use std::fmt;

use arriero_core::difference;
use ecow::EcoString;

use super::group_client::{Commit, KnownOffsets};
use super::progress::{PartitionState, UNKNOWN};
use crate::options::Reset;

/// A partition of a topic.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TopicPartition {
    pub topic: EcoString,
    pub partition: i32,
}

impl fmt::Display for TopicPartition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.topic, self.partition)
    }
}

/// A member's assignment.
#[derive(Default)]
pub(super) struct Partitions(pub BTreeMap<TopicPartition, PartitionState>);

impl Partitions {
    /// The partitions of an assignment whose starting offsets could not be asked for.
    pub(super) fn unknown(assigned: Vec<TopicPartition>) -> Partitions {
        Partitions(
            assigned
                .into_iter()
                .map(|topic_partition| (topic_partition, PartitionState::new(UNKNOWN, "")))
                .collect(),
        )
    }

    /// Starts each partition at the group's offset, or else where `reset` says.
    pub(super) fn starting(offsets: Vec<KnownOffsets>, reset: Reset) -> Partitions {
        let mut partitions = BTreeMap::new();
        for KnownOffsets { topic_partition, committed, first, end } in offsets {
            let committed = committed.as_ref().map(|it| (it.offset, it.metadata.as_str()));
            let (start, metadata) = match (committed, reset) {
                (Some(committed), Reset::None) => committed,
                // Those records have been deleted. What is left is still new to the group.
                (Some((offset, metadata)), _) if offset < first => {
                    difference::KAFKA_DELETED_OFFSET
                        .announce_if(|| reset == Reset::Latest && first < end);
                    (first, metadata)
                }
                (Some((offset, metadata)), _) if end == UNKNOWN || offset <= end => {
                    (offset, metadata)
                }
                (_, Reset::Earliest) => (first, ""),
                (_, Reset::Latest) => (end, ""),
                (_, Reset::None) => (UNKNOWN, ""),
            };
            partitions.insert(topic_partition, PartitionState::new(start, metadata));
        }
        Partitions(partitions)
    }

    /// The partitions in which it does not know where it started, and has had no record yet.
    pub(super) fn without_start(&self) -> impl Iterator<Item = &TopicPartition> {
        let unknown = self.0.iter().filter(|(_, progress)| progress.next == UNKNOWN);
        unknown.map(|(topic_partition, _)| topic_partition)
    }

    /// Takes the starts that a later lookup has found, for the partitions that have none.
    pub(super) fn fill_starts(&mut self, found: Partitions) {
        for (topic_partition, mut started) in found.0 {
            if let Some(progress) = self.0.get_mut(&topic_partition)
                && progress.next == UNKNOWN
            {
                started.stale_position = progress.stale_position;
                *progress = started;
            }
        }
    }

    /// What to assign to the client.
    pub(super) fn starts(&self) -> BTreeMap<TopicPartition, i64> {
        self.0
            .iter()
            .map(|(topic_partition, progress)| (topic_partition.clone(), progress.next))
            .collect()
    }

    /// What an automatic commit commits: every partition, those with no record yet included.
    pub(super) fn commits(&self) -> Vec<Commit> {
        let known = self.0.iter().filter(|(_, progress)| progress.next != UNKNOWN);
        let commit = |(topic_partition, progress): (&TopicPartition, &PartitionState)| Commit {
            topic_partition: topic_partition.clone(),
            offset: progress.commit_offset(),
            metadata: progress.commit_metadata(),
        };
        known.map(commit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_lookup_lets_an_empty_partition_be_committed() {
        let partition = |partition| TopicPartition { topic: "orders".into(), partition };
        let mut partitions = Partitions::unknown(vec![partition(0), partition(1)]);
        let read = partitions.0.get_mut(&partition(0)).unwrap();
        read.begin(4);
        read.finish(4);
        assert_eq!(Vec::from_iter(partitions.without_start()), [&partition(1)]);

        let known = |number| KnownOffsets {
            topic_partition: partition(number),
            committed: None,
            first: 2,
            end: 9,
        };
        partitions.fill_starts(Partitions::starting(vec![known(0), known(1)], Reset::Earliest));
        assert_eq!(Vec::from_iter(partitions.commits().iter().map(|it| it.offset)), [5, 2]);
    }
}
