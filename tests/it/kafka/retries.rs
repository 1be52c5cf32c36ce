//! Records that fail after later ones have begun, and offsets that the broker has left behind.

use rdkafka::producer::{BaseProducer, BaseRecord, Producer};

use super::{TIMEOUT, Topic, count, eventually};
use crate::servers::{Kind, Server};

const WORK: &str = "{ unmarshal: { json: {} } }, { log: 'good ${body}' }";

fn a_bad_record_is_retried_alone(routes: &str) {
    let topic = Topic::on(Server::shared(Kind::Kafka));
    let body = |number: i32| if number == 2 { "{bad".to_owned() } else { number.to_string() };
    topic.write((0..100).map(|number| (0, body(number))));
    let mut first = topic.run(routes, &[]);
    for _ in 0..3 {
        first.process.wait_for("Will read offset 2 ");
    }
    eventually(|| {
        count(&first.process.log, "good 99") > 0 || first.process.wait_for("").contains("good 99")
    });
    let mut log = first.stop();
    assert_eq!(topic.committed()[0], Some(2));

    let mut second = topic.run(routes, &[]);
    for _ in 0..2 {
        second.process.wait_for("Will read offset 2 ");
    }
    log.extend(second.stop());
    assert_eq!(count(&log, ": good "), 99);
}

#[test]
#[ignore = "needs Kafka"]
fn only_the_record_that_fails_in_a_queue_is_read_again() {
    a_bad_record_is_retried_alone(&format!(
        "- from: {{ uri: 'kafka:{{{{topic}}}}', steps: [{{ to: 'seda:work' }}] }}
- from: {{ uri: 'seda:work', steps: [{{ delay: {{ constant: 2 }} }}, {WORK}] }}"
    ));
}

#[test]
#[ignore = "needs Kafka"]
fn only_the_record_that_fails_in_a_group_is_read_again() {
    a_bad_record_is_retried_alone(&format!(
        "- from:
    uri: kafka:{{{{topic}}}}
    steps:
      - aggregate:
          correlationExpression: {{ constant: all }}
          aggregationStrategy: '#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy'
          completionSize: 10
          completionTimeout: 200
          steps: [{{ split: {{ simple: '${{body}}', steps: [{WORK}] }} }}]"
    ));
}

const READ: &str = "- from:
    uri: kafka:{{topic}}?autoOffsetReset=latest&autoCommitIntervalMs=50&isolationLevel=read_committed
    steps: [{ log: 'read ${body}' }]";

#[test]
#[ignore = "needs Kafka"]
fn an_offset_whose_records_were_deleted_is_not_committed_again() {
    let topic = Topic::on(Server::shared(Kind::Kafka));
    topic.write([(0, "old")]);
    let app = topic.run(READ, &[]);
    eventually(|| topic.committed()[0] == Some(1));
    app.stop();
    topic.write([(0, "deleted"), (0, "deleted")]);
    topic.truncate(3);

    let mut idle = topic.run(READ, &[]);
    idle.process.wait_for("Reading [");
    idle.stop();
    assert_eq!(topic.committed()[0], Some(3));
    topic.write([(0, "one"), (0, "two")]);
    let mut app = topic.run(READ, &[]);
    app.process.wait_for("read one");
    app.process.wait_for("read two");
}

#[test]
#[ignore = "needs Kafka"]
fn no_lag_is_left_after_a_transactional_producer() {
    let topic = Topic::on(Server::shared(Kind::Kafka));
    topic.write([(1, "creates it")]);
    let mut app = topic.run(READ, &[]);
    app.process.wait_for("Reading [");
    let producer: BaseProducer =
        topic.config().set("transactional.id", &topic.name).create().unwrap();
    producer.init_transactions(TIMEOUT).unwrap();
    producer.begin_transaction().unwrap();
    producer.send(BaseRecord::<(), _>::to(&topic.name).partition(0).payload("one")).unwrap();
    producer.commit_transaction(TIMEOUT).unwrap();
    app.process.wait_for("read one");
    // The record, and the marker that ends its transaction.
    eventually(|| topic.committed()[0] == Some(2));
}
