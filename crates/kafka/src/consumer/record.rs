//! A record as the message that a route gets.

use std::collections::BTreeSet;
use std::sync::Arc;

use arriero_core::exchange::{Message, Name, names};
use arriero_core::value::{Fault, Value};
use arriero_syntax::limits::Limit;

use super::partitions::TopicPartition;
use crate::headers;
use crate::headers::{RecordHeaders, decode};
use crate::options::ConsumerOptions;

static TOPIC: Name = Name::known("CamelKafkaTopic");
static PARTITION: Name = Name::known("CamelKafkaPartition");
static OFFSET: Name = Name::known("CamelKafkaOffset");
static TIMESTAMP: Name = Name::known("CamelKafkaTimestamp");
static LAST_OF_PARTITION: Name = Name::known("CamelKafkaLastRecordBeforeCommit");
static LAST_OF_POLL: Name = Name::known("CamelKafkaLastPollRecord");
pub(super) static MANUAL_COMMIT: Name = Name::known("CamelKafkaManualCommit");

/// A record as a client holds it.
pub(crate) struct RawRecord<'a, Headers> {
    pub topic_partition: TopicPartition,
    pub offset: i64,
    pub timestamp: i64,
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
    pub header_count: usize,
    pub headers: Headers,
}

/// A record that has been fetched. It is kept until it has succeeded, since a retry may not go back
/// in the partition.
pub(crate) struct Record {
    pub topic_partition: TopicPartition,
    pub offset: i64,
    timestamp: i64,
    key: Value,
    body: Value,
    headers: Result<Arc<RecordHeaders>, Fault>,
    /// These two are known only where the route may commit by hand.
    is_last_of_poll: Option<bool>,
    is_last_of_partition: Option<bool>,
}

impl Record {
    /// Copies a record out of the client's buffer.
    pub(crate) fn new<'a>(
        record: RawRecord<'a, impl Iterator<Item = (&'a str, Option<&'a [u8]>)>>,
        options: &ConsumerOptions,
        max_headers: Limit,
    ) -> Record {
        Record {
            topic_partition: record.topic_partition,
            offset: record.offset,
            timestamp: record.timestamp,
            key: decode(record.key, options.key_deserializer.is_text),
            body: decode(record.value, options.value_deserializer.is_text),
            headers: RecordHeaders::read(record.header_count, record.headers, max_headers),
            is_last_of_poll: None,
            is_last_of_partition: None,
        }
    }

    /// Fills an empty message. A record that cannot be a message fails as its exchange would.
    pub(super) fn fill(
        &self,
        message: &mut Message,
        options: &ConsumerOptions,
    ) -> Result<(), Fault> {
        let record_headers = self.headers.as_ref().map_err(Fault::clone)?;
        message.set_body(self.body.clone());
        let own = &mut message.headers;
        own.reserve(10);
        own.add(&TOPIC, self.topic_partition.topic.clone().into());
        own.add(&PARTITION, self.topic_partition.partition.into());
        own.add(&OFFSET, self.offset.into());
        own.add(&TIMESTAMP, self.timestamp.into());
        own.add(&names::MESSAGE_TIMESTAMP, self.timestamp.into());
        if !self.key.is_null() {
            own.add(&headers::KEY, self.key.clone());
        }
        record_headers.add_to(own, options.header_deserializer.is_text);
        if let Some(is_last) = self.is_last_of_poll {
            own.add(&LAST_OF_POLL, is_last.into());
        }
        if let Some(is_last) = self.is_last_of_partition {
            own.add(&LAST_OF_PARTITION, is_last.into());
        }
        Ok(())
    }
}

/// Tells a route that commits by hand which records end a poll, and a partition's share of it.
pub(super) fn mark_ends<'a>(
    poll: impl DoubleEndedIterator<Item = &'a mut Record>,
    options: &ConsumerOptions,
) {
    if options.commits && !options.allows_manual_commit {
        return;
    }
    let mut seen = BTreeSet::new();
    for (from_end, record) in poll.rev().enumerate() {
        if record.headers.is_err() {
            continue;
        }
        record.is_last_of_poll = Some(from_end == 0);
        if !options.commits {
            record.is_last_of_partition = Some(seen.insert(&record.topic_partition));
        }
    }
}
