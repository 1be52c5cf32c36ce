//! JMS and MQTT on real brokers. What one message shows is in the conformance topics.

#[cfg(feature = "jms")]
mod jms;
#[cfg(feature = "mqtt")]
mod mqtt;

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fs, thread};

use crate::faults::app::{App, home};
use crate::process::eventually;
use crate::servers::Server;

/// A route that sends the body of a POST to `/send` on, and answers `sent` or why it could not.
fn sender(steps: &str) -> String {
    format!(
        "
- from:
    uri: platform-http:/send
    steps:
      - convertBodyTo: {{ type: String }}
      - setExchangePattern: {{ pattern: InOnly }}
      - doTry:
          steps: [{steps}, setBody: {{ constant: sent }}]
          doCatch:
            - {{ exception: [java.lang.Exception], steps: [setBody: {{ simple: '${{exception.stacktrace}}' }}] }}
"
    )
}

/// Sends orders to `to`, and has `from` store them while its process is killed and its broker is
/// restarted. `ARRIERO_COUNT` says how many.
fn no_order_is_lost(mut broker: Server, beans: &str, from: &str, to: &str) {
    let count = std::env::var("ARRIERO_COUNT").map_or(600, |count| count.parse().unwrap());
    let reader_home = home(&format!(
        "{beans}
- from:
    uri: '{from}'
    steps:
      - delay: {{ constant: 1, asyncDelayed: false }}
      - setBody: {{ simple: '${{body}},' }}
      - to: file:.?fileName=orders&fileExist=Append"
    ));
    let stored = || {
        let text = fs::read_to_string(reader_home.path().join("orders")).unwrap_or_default();
        Vec::from_iter(text.split_terminator(',').map(|id| id.parse::<usize>().unwrap()))
    };
    let steps = format!("split: {{ tokenize: ',', stopOnException: true, steps: [to: '{to}'] }}");
    let writer_home = home(&(beans.to_owned() + &sender(&steps)));
    let writer = App::start(&writer_home);
    let write = |ids: std::ops::Range<usize>| {
        let ids = Vec::from_iter(ids.map(|id| id.to_string()));
        assert_eq!(writer.call("/send", &ids.join(",")), "sent");
    };

    // The first start makes the subscription, which then collects the orders.
    let mut reader = App::start(&reader_home);
    assert_eq!(reader.end("TERM"), Some(0));
    let early = count * 4 / 5;
    write(0..early);
    reader.start_again();
    eventually(|| stored().len() >= count / 10);
    assert_eq!(reader.end("KILL"), None);
    let at_kill = stored().len();
    reader.start_again();
    eventually(|| stored().len() >= at_kill + count / 10);
    broker.stop();
    let at_stop = BTreeSet::from_iter(stored()).len();
    thread::sleep(Duration::from_millis(300));
    assert_ne!(writer.call("/send", "0"), "sent");
    broker.start();
    write(early..count);

    eventually(|| BTreeSet::from_iter(stored()).len() == count);
    assert_eq!(BTreeSet::from_iter(stored()), BTreeSet::from_iter(0..count));
    assert!(at_kill < early, "the kill must come while there is work left");
    let repeated = stored().len() - count;
    println!(
        "{count} orders: {at_kill} stored at the kill, {at_stop} at the stop, {repeated} repeated"
    );
    assert_eq!(reader.end("TERM"), Some(0));
}
