//! The built binary on a real broker: what the recorded cases cannot see, such as committed
//! offsets, signals, TLS and outages.

mod offsets;
mod outage;
mod retries;
mod security;

use std::fs;
use std::time::Duration;

use rdkafka::admin::{AdminClient, AdminOptions};
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::message::{Message, OwnedMessage};
use rdkafka::producer::{FutureProducer, FutureRecord};
use rdkafka::{ClientConfig, Offset, TopicPartitionList};
use tempfile::TempDir;

use crate::process::{Process, Runtime, eventually, free_address};
use crate::servers::{Kind, Server};

const TIMEOUT: Duration = Duration::from_secs(120);

/// A topic and the group of the same name, reached without any of arriero's code.
pub struct Topic {
    pub name: String,
    pub brokers: String,
}

impl Topic {
    pub fn on(broker: &Server) -> Topic {
        Topic { name: broker.topic(), brokers: format!("127.0.0.1:{}", broker.port) }
    }

    fn config(&self) -> ClientConfig {
        ClientConfig::new().set("bootstrap.servers", &self.brokers).clone()
    }

    /// Deletes the records of the first partition that come before `offset`.
    pub fn truncate(&self, offset: i64) {
        let admin: AdminClient<_> = self.config().create().unwrap();
        let mut before = TopicPartitionList::new();
        before.add_partition_offset(&self.name, 0, Offset::Offset(offset)).unwrap();
        block_on(admin.delete_records(&before, &AdminOptions::new())).unwrap();
    }

    /// Writes each body to its partition.
    pub fn write<B: AsRef<str>>(&self, records: impl IntoIterator<Item = (i32, B)>) {
        let producer: FutureProducer = self.config().create().unwrap();
        let sent = records.into_iter().map(|(partition, body)| {
            let record = FutureRecord::<(), _>::to(&self.name).payload(body.as_ref());
            producer.send_result(record.partition(partition)).map_err(|(error, _)| error).unwrap()
        });
        for delivery in block_on(futures_util::future::join_all(sent)) {
            delivery.unwrap().unwrap();
        }
    }

    /// The body of every record.
    pub fn bodies(&self) -> Vec<String> {
        let reader: BaseConsumer = self.config().set("group.id", "reader").create().unwrap();
        let (mut partitions, mut records) = (TopicPartitionList::new(), 0);
        for partition in 0..3 {
            partitions.add_partition_offset(&self.name, partition, Offset::Beginning).unwrap();
            records += reader.fetch_watermarks(&self.name, partition, TIMEOUT).unwrap().1;
        }
        reader.assign(&partitions).unwrap();
        let next = |_| reader.poll(TIMEOUT).unwrap().unwrap().detach();
        let text = |record: OwnedMessage| record.payload_view::<str>().unwrap().unwrap().to_owned();
        (0..records).map(next).map(text).collect()
    }

    /// The group's offset in each partition.
    fn committed(&self) -> Vec<Option<i64>> {
        let observer: BaseConsumer = self.config().set("group.id", &self.name).create().unwrap();
        let mut partitions = TopicPartitionList::new();
        partitions.add_partition_range(&self.name, 0, 2);
        let offsets = observer.committed_offsets(partitions, TIMEOUT).unwrap();
        let number = |offset| if let Offset::Offset(number) = offset { Some(number) } else { None };
        offsets.elements().iter().map(|partition| number(partition.offset())).collect()
    }

    /// Runs `routes`, in which `{{topic}}` is this topic and the component points at its group.
    fn run(&self, routes: &str, properties: &[String]) -> App {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("test.camel.yaml"), routes).unwrap();
        let own = [
            format!("topic={}", self.name),
            format!("camel.component.kafka.brokers={}", self.brokers),
            format!("camel.component.kafka.groupId={}", self.name),
            "camel.component.kafka.autoOffsetReset=earliest".into(),
            "camel.component.kafka.heartbeatIntervalMs=200".into(),
        ];
        let properties = [&own, properties].concat();
        let mut command = Runtime::Arriero.command(folder.path(), free_address(), &properties);
        App { process: Process::spawn(&mut command, folder.path()), _folder: folder }
    }
}

struct App {
    process: Process,
    _folder: TempDir,
}

impl App {
    /// Sends SIGTERM, and returns the whole log of a clean exit.
    fn stop(mut self) -> Vec<String> {
        self.process.signal("TERM");
        assert!(self.process.wait().success(), "{:#?}", self.process.log);
        std::mem::take(&mut self.process.log)
    }
}

fn count(log: &[String], text: &str) -> usize {
    log.iter().filter(|line| line.contains(text)).count()
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

#[test]
#[ignore = "needs Kafka"]
fn a_list_that_overflows_the_buffer_keeps_its_order() {
    let routes = "
- from:
    uri: timer:once?repeatCount=1&delay=0
    steps:
      - setBody: { simple: '${range(1000,3000)}' }
      - to: kafka:{{topic}}?key=k&bufferMemorySize=1024
- from: { uri: 'kafka:{{topic}}', steps: [{ log: 'read ${body}' }] }";
    let mut app = Topic::on(Server::shared(Kind::Kafka)).run(routes, &[]);
    for number in 1000..3000 {
        assert!(app.process.wait_for("read ").ends_with(&number.to_string()));
    }
}
