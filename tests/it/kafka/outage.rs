//! Processes and brokers that go away.

use std::thread;
use std::time::Duration;

use super::{Topic, count, eventually};
use crate::servers::{Kind, Server};

const ORDERS: i32 = 10_000;

#[test]
#[ignore = "needs Kafka and PostgreSQL"]
fn three_processes_store_every_order_through_a_kill_and_a_broker_restart() {
    let mut broker = Server::private(Kind::Kafka);
    let (topic, database) = (Topic::on(&broker), Server::shared(Kind::Postgres).database());
    // Each order is counted as often as it is read. The pause lets the test act in mid-stream.
    database.query("CREATE TABLE orders (id int PRIMARY KEY, reads int DEFAULT 1, reader text)");
    let routes = database.beans()
        + "
- from:
    uri: kafka:{{topic}}?breakOnFirstError=true&sessionTimeoutMs=6000&autoCommitIntervalMs=500
    steps:
      - to:
          uri: sql:insert
          parameters:
            query: >-
              INSERT INTO orders (id, reader) SELECT CAST(:#${body} AS int), '{{name}}' FROM pg_sleep(0.002)
              ON CONFLICT (id) DO UPDATE SET reads = orders.reads + 1";
    let number =
        |query: &str| -> i32 { database.query(query)[0][0].as_ref().unwrap().parse().unwrap() };
    let stored = || number("SELECT count(*) FROM orders");
    let write = |ids: std::ops::Range<i32>| topic.write(ids.map(|id| (id % 3, id.to_string())));

    let mut apps = ["a", "b", "c"].map(|name| topic.run(&routes, &[format!("name={name}")]));
    for app in &mut apps {
        while app.process.wait_for(&format!("Reading [{}", topic.name)).contains(", ") {}
    }
    let [mut killed, survivors @ ..] = apps;
    write(0..ORDERS * 4 / 5);
    eventually(|| number("SELECT count(*) FROM orders WHERE reader = 'a'") >= 300);
    killed.process.signal("KILL");
    assert!(!killed.process.wait().success());
    let at_kill = stored();

    broker.stop();
    assert!(stored() < ORDERS * 4 / 5, "the broker must stop while there is work left");
    thread::sleep(Duration::from_secs(3));
    broker.start();
    write(ORDERS * 4 / 5..ORDERS);
    eventually(|| stored() == ORDERS);
    eventually(|| topic.committed() == [Some(3334), Some(3333), Some(3333)]);

    assert_eq!(
        number(&format!("SELECT count(*) FROM orders WHERE id >= 0 AND id < {ORDERS}")),
        ORDERS
    );
    assert_eq!(number("SELECT count(DISTINCT reader) FROM orders"), 3);
    let repeated = number("SELECT count(*) FROM orders WHERE reads > 1");
    println!("{at_kill} orders were stored at the kill, and {repeated} were read more than once");
    for log in survivors.map(|app| app.stop()) {
        assert!(count(&log, "WARN") < 20 && count(&log, "ERROR") == 0, "{log:#?}");
    }
}

#[test]
#[ignore = "needs Kafka"]
fn a_producer_fails_while_the_broker_is_away_and_recovers_by_itself() {
    let routes = "
- from:
    uri: timer:tick?period=100&delay=0
    steps:
      - doTry:
          steps:
            - to: kafka:{{topic}}?requestTimeoutMs=1000&deliveryTimeoutMs=1500
            - log: sent
          doCatch: [{ exception: [org.apache.kafka.common.errors.TimeoutException], steps: [{ log: timed out }] }]
- from: { uri: 'kafka:{{topic}}?commitTimeoutMs=1000', steps: [{ log: read }] }";
    let mut broker = Server::private(Kind::Kafka);
    let mut app = Topic::on(&broker).run(routes, &[]);
    app.process.wait_for(": read");
    broker.stop();
    for _ in 0..2 {
        app.process.wait_for(": timed out");
    }
    broker.start();
    app.process.wait_for(": sent");
    app.process.wait_for(": read");
    broker.stop();
    let log = app.stop();
    assert!(count(&log, "WARN") < 20 && count(&log, "ERROR") == 0, "{log:#?}");
}
