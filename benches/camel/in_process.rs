//! Messages from a timer that never waits, counted by Camel's own throughput logger.

use std::time::Duration;

use arriero::exchange::Clock;

use crate::contender::{Contender, cpu_seconds, start_both, take_turns};
use crate::http::classifier_requests;
use crate::table::{Unit, print_row};

pub fn classifier() {
    let mut both = start_both("classifier", &["in-process=true".into()], &classifier_requests());
    print_row(
        "Classifier in process",
        Unit::Rate("messages per CPU-second"),
        take_turns(&mut both, rate),
    );
}

fn rate(contender: &mut Contender, length: Duration) -> f64 {
    let mut progress = || {
        let line = contender.process.wait_for("messages so far");
        let count: f64 =
            line.split_once("Received: ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
        (count, cpu_seconds(&contender.process))
    };
    // Lines from before the process was frozen may be waiting.
    let clock = Clock::real();
    let mut start = progress();
    while clock.elapsed() < Duration::from_millis(100) {
        start = progress();
    }
    let mut end = progress();
    while clock.elapsed() < length {
        end = progress();
    }
    (end.0 - start.0) / (end.1 - start.1)
}
