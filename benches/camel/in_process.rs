//! Messages from a timer that never waits, counted by Camel's own throughput logger.

use std::time::Duration;

use arriero::exchange::Clock;
use serde_json::json;

use crate::client::get;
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

pub fn chain() {
    work("A chain of five `direct` routes", "chain", "x", 100_000);
}

pub fn split() {
    let parts: Vec<_> = (0..10_000).map(|number| format!("part {number}")).collect();
    work("A `split` into 10,000 parts", "split", &parts.join(","), 10);
}

pub fn redelivery() {
    work("A failure, three redeliveries and `onException`", "redelivery", "x", 5_000);
}

pub fn seda() {
    work("A hand-off through `seda`", "seda", "x", 20_000);
}

/// Each format, on an order of 1 kB and of 10 MB.
pub fn format(title: &str, route: &str) {
    for (size, lines, group) in [("1 kB", 12, 2_000), ("10 MB", 120_000, 1)] {
        work(&format!("{title}, {size}"), route, &order(lines), group);
    }
}

fn order(lines: usize) -> String {
    let line = |n| {
        let (units, price) = (n % 10 + 1, (n % 400) as f64 + 0.25);
        json!({"sku": format!("SKU-{n}"), "descripcion": "Café de Chiapas", "cantidad": units, "precio": price})
    };
    json!({"orden": "4001", "renglones": (0..lines).map(line).collect::<Vec<_>>()}).to_string()
}

/// Repeats one route of `benches/routes/work` on `body`, with a line for every `group` messages.
fn work(title: &str, route: &str, body: &str, group: u32) {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, body).unwrap();
    let properties = [
        format!("work={route}"),
        format!("input={}", input.path().display()),
        format!("group={group}"),
    ];
    let mut both = start_both("work", &properties, &[get("/work")]);
    print_row(title, Unit::Rate("messages per CPU-second"), take_turns(&mut both, rate));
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
