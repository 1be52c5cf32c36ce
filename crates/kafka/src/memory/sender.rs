//! A producer's client of the broker in memory.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_runtime::operation_hook::{OperationHook, ServerOperation, unless_crashed};
use ecow::EcoString;
use parking_lot::Mutex;

use super::{MemoryBroker, RecordContent};
use crate::producer::{self, Batch, ProducerEndpoint, RecordMetadata, Transport};
use crate::topic;

/// Sends to the broker, and waits for one that is away for as long as Java's client would.
pub(crate) struct MemoryTransport {
    broker: Arc<MemoryBroker>,
    hook: Arc<OperationHook>,
    known_topics: Mutex<HashSet<EcoString>>,
}

impl MemoryTransport {
    /// A transport that has sent nothing yet.
    pub(crate) fn new(broker: Arc<MemoryBroker>, hook: Arc<OperationHook>) -> MemoryTransport {
        MemoryTransport { broker, hook, known_topics: Mutex::default() }
    }

    async fn reach(&self, topic: &EcoString, endpoint: &ProducerEndpoint) -> Result<(), Fault> {
        let options = &endpoint.options;
        let is_known = self.known_topics.lock().contains(topic);
        let limit = if is_known {
            Duration::from_millis(options.delivery_timeout.into())
        } else {
            options.max_block.duration()
        };
        if tokio::time::timeout(limit, self.broker.reached_by(&endpoint.properties)).await.is_ok() {
            self.known_topics.lock().insert(topic.clone());
            return Ok(());
        }
        if is_known {
            return Err(timed_out(topic));
        }
        Err(producer::topic_not_found(topic, options.max_block))
    }
}

fn timed_out(topic: &str) -> Fault {
    producer::timeout(format_args!("Sending to {topic}: Message timed out"))
}

impl Transport for MemoryTransport {
    async fn send(
        &self,
        batch: &Batch<'_>,
        endpoint: &ProducerEndpoint,
    ) -> Result<Vec<RecordMetadata>, Fault> {
        let Batch { topic, key, partition, timestamp, values, .. } = batch;
        topic::check_name(topic)?;
        self.reach(topic, endpoint).await?;
        let headers = batch.headers().map(|(name, it)| (name.into(), it));
        let headers: Vec<(EcoString, _)> = headers.collect();
        let header_bytes: usize = headers.iter().map(|(name, it)| name.len() + it.len()).sum();
        let mut sent = Vec::new();
        for value in values {
            let bytes: usize = [key, value].into_iter().flatten().map(|it| it.len()).sum();
            if bytes + header_bytes > endpoint.options.request_bytes as usize {
                return Err(fault!(
                    "org.apache.kafka.common.errors.RecordTooLargeException",
                    "Sending to {topic}: the record is larger than `maxRequestSize`"
                ));
            }
            let content = RecordContent {
                key: key.clone(),
                value: value.clone(),
                headers: headers.clone(),
                timestamp: *timestamp,
            };
            let append = || self.broker.append(topic, *partition, content);
            let record =
                self.hook.run(ServerOperation::SendRecord, topic, append, || timed_out(topic));
            let record = unless_crashed(record).await?;
            sent.push(RecordMetadata {
                topic: topic.clone(),
                partition: record.partition,
                offset: record.offset,
                timestamp: record.content.timestamp.unwrap_or(-1),
            });
        }
        Ok(sent)
    }
}
