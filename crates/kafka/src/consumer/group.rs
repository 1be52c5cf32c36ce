//! librdkafka's consumer, driven from a task: it wakes the task, and leaves rebalances to it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use arriero_core::difference::Watch;
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use ecow::EcoString;
use futures_util::FutureExt;
use parking_lot::Mutex;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext};
use rdkafka::error::{KafkaError, KafkaResult};
use rdkafka::types::RDKafkaRespErr;
use rdkafka::{ClientContext, TopicPartitionList};
use tokio::sync::Notify;

use super::group_calls::topic_partition_of;
use super::group_client::{GroupClient, Rebalance};
use crate::client;
use crate::client::ErrorLog;
use crate::properties::Properties;

/// How often a missing topic is asked for before the member joins without it.
const CREATION_TRIES: u32 = 20;

pub(super) type Client = BaseConsumer<Events>;

/// Takes what the client has to say while it is polled.
pub(super) struct Events {
    pub error_log: ErrorLog,
    /// A poll that handles an event returns nothing, so each event asks for another poll.
    pub wake: Arc<Notify>,
    pub rebalance: Mutex<Option<Rebalance>>,
    is_leaving: AtomicBool,
}

/// One member's connection to its group. Dropping it leaves the group, in the background.
pub(super) struct Group {
    pub name: EcoString,
    /// `None` only once it has left.
    client: Option<Arc<Client>>,
}

impl Group {
    /// Starts a client, which has not joined yet.
    pub(super) fn connect(
        properties: &Properties,
        name: &EcoString,
        context: &Arc<Context>,
    ) -> Result<Group, Fault> {
        let wake = Arc::new(Notify::new());
        // Events may arrive before the callback is set.
        wake.notify_one();
        let events = Events {
            error_log: ErrorLog::new(context.clone()),
            wake: wake.clone(),
            rebalance: Mutex::default(),
            is_leaving: false.into(),
        };
        let mut client: Client = properties.clone().set("group.id", name).start(events)?;
        client.set_nonempty_callback(move || wake.notify_one());
        Ok(Group { name: name.clone(), client: Some(Arc::new(client)) })
    }

    /// Subscribes, as soon as a broker answers. Like Java's client it first asks for each topic,
    /// which creates it if the broker does that; one that stays missing is picked up later.
    pub(super) async fn subscribe(&self, topics: &[EcoString]) {
        let mut answers = 0;
        while answers < CREATION_TRIES {
            let names = topics.to_vec();
            let missing = self.call(move |client| {
                let answers = names.iter().map(|topic| client::topic_error(client.client(), topic));
                Ok(answers.collect::<KafkaResult<Vec<_>>>()?.iter().any(Option::is_some))
            });
            match missing.await {
                Ok(false) => break,
                Ok(true) => answers += 1,
                // Has the errors logged.
                Err(_) => {
                    while self.notified().now_or_never().is_some() {
                        self.client().poll(Duration::ZERO);
                    }
                }
            }
            tokio::time::sleep(client::RETRY_PAUSE).await;
        }
        let topics = Vec::from_iter(topics.iter().map(EcoString::as_str));
        if let Err(error) = self.client().subscribe(&topics) {
            self.warn("subscribe", &error);
        }
    }

    /// The client, for calls that do not block.
    pub(super) fn client(&self) -> &Arc<Client> {
        self.client.as_ref().expect("it has not left")
    }

    /// Makes a call that blocks, on another thread.
    pub(super) async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Client) -> KafkaResult<T> + Send + 'static,
    ) -> KafkaResult<T> {
        let client = self.client().clone();
        let watch = Watch::current();
        tokio::task::spawn_blocking(move || watch.during(|| call(&client)))
            .await
            .unwrap_or(Err(KafkaError::Canceled))
    }

    /// Logs an error that the member outlives.
    pub(super) fn warn(&self, doing: &str, error: &KafkaError) {
        let line = format_args!("Group {} could not {doing}: {error}", self.name);
        self.client().context().error_log.warn(error, line);
    }

    /// Closes the client and then drops `signal`. That can take long while the broker is away.
    pub(super) fn close(&mut self, signal: impl Send + 'static) {
        let Some(client) = self.client.take() else { return };
        client.context().is_leaving.store(true, SeqCst);
        std::thread::spawn(move || {
            // Answers a rebalance that is still waiting.
            client.unassign().ok();
            if client.close_queue().is_ok() {
                while !client.closed() {
                    client.poll(Duration::from_millis(5));
                }
            }
            drop(signal);
        });
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.close(());
    }
}

impl ClientContext for Events {
    fn log(&self, level: RDKafkaLogLevel, facility: &str, line: &str) {
        self.error_log.log(level, facility, line);
        self.wake.notify_one();
    }

    fn error(&self, error: KafkaError, reason: &str) {
        self.error_log.error(error, reason);
        self.wake.notify_one();
    }
}

impl ConsumerContext for Events {
    fn rebalance(
        &self,
        client: &Client,
        kind: RDKafkaRespErr,
        partitions: &mut TopicPartitionList,
    ) {
        if self.is_leaving.load(SeqCst) {
            client.unassign().ok();
            return;
        }
        *self.rebalance.lock() = Some(match kind {
            RDKafkaRespErr::RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS => {
                Rebalance::Assign(partitions.elements().iter().map(topic_partition_of).collect())
            }
            _ => Rebalance::Revoke,
        });
        self.wake.notify_one();
    }

    fn commit_callback(&self, result: KafkaResult<()>, _: &TopicPartitionList) {
        if let Err(error) = result {
            self.error_log.warn(&error, format_args!("{error}"));
        }
        self.wake.notify_one();
    }
}
