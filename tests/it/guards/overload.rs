//! More clients than the server has room for, and slow ones.

use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Client, Served};

const ECHO: &str = "- from: {uri: 'platform-http:/echo', steps: [log: took]}";

impl Client {
    /// Whether the server has neither answered nor hung up after a moment.
    fn is_kept_waiting(&self) -> bool {
        self.0.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
        let read = self.0.peek(&mut [0]);
        self.0.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        read.is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    }
}

#[test]
fn five_thousand_clients_fill_a_queue_and_each_is_told() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    assert!(maximum.is_none_or(|most| most > 10_100), "`ulimit -Hn` is too low for this test");
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    let routes = "
- from: {uri: 'platform-http:/orders?muteException=false', steps: [to: 'seda:held?waitForTaskToComplete=Never']}
- from: {uri: 'seda:held', steps: [delay: {constant: 600000}]}";
    let served = Served::start(routes, &["arriero.limits.httpWait=600000"]);
    let clients: Vec<_> = (0..5000).map(|_| served.connect()).collect();
    clients.iter().for_each(|client| _ = client.post("/orders", "order"));
    let mut taken = 0;
    for reply in clients.iter().map(Client::reply) {
        let body = String::from_utf8(reply.body).unwrap();
        assert!(body == "order" || body.contains("Queue full"), "{body}");
        taken += usize::from(body == "order");
    }
    // The queue's thousand, and the one that its route holds.
    assert_eq!(taken, 1001);
    assert!(served.descriptors() > 5000);
    let peak = served.memory("VmHWM");
    println!("5,000 connections: {peak:.0} MiB at the peak");
    assert!(peak < 300.0, "{peak} MiB");
}

#[test]
fn past_the_limit_a_client_waits_for_a_place() {
    let limits = ["arriero.limits.httpConnections=2", "arriero.limits.httpWait=600000"];
    let mut served = Served::start(ECHO, &limits);
    let [first, _second, third] = [0; 3].map(|_| served.connect());
    served.process.wait_for("New clients wait: 2 connections are open");
    assert!(third.post("/echo", "c").is_kept_waiting());
    let reply = first.post("/echo", "a").reply();
    assert!(reply.headers.contains(&("connection".into(), "close".into())));
    drop(first);
    assert_eq!(third.status(), 200);
}

#[test]
fn an_idle_client_makes_room_for_one_that_waits() {
    let routes = format!(
        "{ECHO}\n- from: {{uri: 'platform-http:/slow', steps: [delay: {{constant: 600000}}]}}"
    );
    let limits = ["arriero.limits.httpConnections=3", "arriero.limits.httpWait=3000"];
    let served = Served::start(&routes, &limits);
    let idle = served.connect();
    assert_eq!(idle.post("/echo", "a").status(), 200);
    let busy = [0; 2].map(|_| served.connect());
    busy.iter().for_each(|client| _ = client.post("/slow", "b"));
    assert_eq!(served.connect().post("/echo", "c").status(), 200);
    assert_eq!((&idle.0).read(&mut [0]).unwrap(), 0);
}

#[test]
fn large_bodies_are_refused_while_others_fill_the_memory() {
    let routes = format!(
        "{ECHO}\n- from: {{uri: 'platform-http:/slow', steps: [log: held, delay: {{constant: 600000}}]}}"
    );
    let mut served = Served::start(&routes, &["arriero.limits.httpBodies=1000000"]);
    let (large, larger) = ("x".repeat(600_000), "x".repeat(2_000_000));
    // A body that is alone fits, and gives its room back.
    let first = served.connect();
    assert_eq!(first.post("/echo", &larger).status(), 200);
    assert_eq!(first.post("/echo", "small").status(), 200);
    served.connect().post("/slow", &large);
    served.process.wait_for(": held");

    let refused = served.connect().post("/echo", &large).reply();
    assert!(refused.start_line.contains("503"), "{}", refused.start_line);
    assert!(refused.body.ends_with(b"(arriero.limits.httpBodies)"));
    assert_eq!(first.post("/echo", "small").status(), 200);
}

#[test]
fn a_client_that_is_still_sending_gets_its_refusal() {
    let served = Served::start(ECHO, &["arriero.limits.httpWait=600000"]);
    assert_eq!(served.connect().post("/echo", &"x".repeat(40 << 20)).status(), 413);
}

#[test]
fn a_client_that_drips_loses_its_connection() {
    let served = Served::start(ECHO, &["arriero.limits.httpWait=900"]);
    for start in ["GET /echo?", "POST /echo HTTP/1.1\r\nContent-Length: 9999\r\n\r\n"] {
        let client = served.connect();
        client.send(start);
        let drip = |_: &_| {
            thread::sleep(Duration::from_millis(20));
            (&client.0).write_all(b"x").is_ok()
        };
        assert!((0..900).take_while(drip).count() < 900, "{start}");
    }
}

#[test]
fn a_client_that_does_not_read_loses_its_connection() {
    let limits = [
        "arriero.limits.httpWait=3000",
        "arriero.limits.httpConnections=1",
        "camel.server.maxBodySize=-1",
    ];
    let served = Served::start(ECHO, &limits);
    let deaf = served.connect();
    deaf.post("/echo", &"x".repeat(40 << 20));
    assert_eq!(served.connect().post("/echo", "next").status(), 200);
}
