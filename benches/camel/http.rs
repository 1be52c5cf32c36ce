//! Requests over keep-alive connections on loopback. Only the server's CPU time counts.

use std::time::Duration;

use arriero::exchange::Clock;

use crate::client::{Connection, get};
use crate::contender::{Contender, cpu_seconds, peak_megabytes, start_both, take_turns};
use crate::table::{Unit, print_row};

const CONNECTIONS: usize = 64;

/// One request for each of the lesson's replies.
pub fn classifier_requests() -> Vec<Vec<u8>> {
    [201, 200, 422, 503, 504, 0, 429].map(|code| get(&format!("/work?input={code}"))).into()
}

pub fn classifier() {
    let requests = classifier_requests();
    let mut both = start_both("classifier", &["in-process=false".into()], &requests);
    let rates = take_turns(&mut both, |contender, length| rate(contender, &requests, length));
    print_row("Classifier over HTTP", Unit::Rate("requests per CPU-second"), rates);
    print_row(
        "Memory under that load",
        Unit::Cost("MB"),
        both.map(|contender| vec![peak_megabytes(&contender.process)]),
    );
}

/// Keeps one request in flight on every connection, from one thread.
fn rate(contender: &Contender, requests: &[Vec<u8>], length: Duration) -> f64 {
    let mut connections: Vec<_> =
        (0..CONNECTIONS).map(|_| Connection::open(contender.address).unwrap()).collect();
    let mut requests = requests.iter().cycle();
    let (clock, cpu_before, mut count) = (Clock::real(), cpu_seconds(&contender.process), 0);
    connections
        .iter_mut()
        .zip(&mut requests)
        .for_each(|(connection, request)| connection.send(request));
    while clock.elapsed() < length {
        for (connection, request) in connections.iter_mut().zip(&mut requests) {
            connection.receive();
            assert_eq!(connection.status, 200);
            connection.send(request);
        }
        count += CONNECTIONS;
    }
    connections.iter_mut().for_each(Connection::receive);
    (count + CONNECTIONS) as f64 / (cpu_seconds(&contender.process) - cpu_before)
}
