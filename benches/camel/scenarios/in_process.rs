//! Messages from a timer that never waits, counted by Camel's own throughput logger.

use std::time::Duration;

use arriero_core::exchange::Clock;

use super::http::CODES;
use crate::Bench;
use crate::client::fetch;
use crate::program::{BenchProcess, assert_same, peaks, routes};
use crate::turns::TURN;
use crate::usage::{Meter, Sample, first_number};

pub fn classifier(bench: &mut Bench) {
    feed(bench, "The lesson's classifier", "classifier", &["in-process=true".into()]);
}

pub fn chain(bench: &mut Bench) {
    work(bench, "A chain of five `direct` routes", "chain", "x", 20_000);
}

pub fn split(bench: &mut Bench) {
    let parts: Vec<_> = (0..10_000).map(|number| format!("part {number}")).collect();
    work(bench, "A `split` into 10,000 parts", "split", &parts.join(","), 5);
}

pub fn redelivery(bench: &mut Bench) {
    work(bench, "A failure, three redeliveries and `onException`", "redelivery", "x", 500);
}

pub fn seda(bench: &mut Bench) {
    work(bench, "A hand-off through `seda`", "seda", "x", 10_000);
}

pub fn waiting(bench: &mut Bench) {
    hold(bench, "Memory with 100,000 messages awaiting redelivery, MB", "waiting", 100_000);
}

pub fn groups(bench: &mut Bench) {
    hold(bench, "Memory with 500,000 open groups, MB", "groups", 500_000);
}

/// Reports the peak memory once the routes of `folder` hold `count` messages.
fn hold(bench: &mut Bench, title: &str, folder: &str, count: usize) {
    let count = bench.size(count);
    let mut all = bench.start(&routes(folder), &[format!("count={count}")]);
    for program in &mut all {
        assert_eq!(received(program), count);
    }
    bench.report.cost(title, &peaks(&all));
}

/// Repeats one route of `benches/routes/work` on `body`, with a line for every `group` messages.
fn work(bench: &mut Bench, title: &str, route: &str, body: &str, group: u32) {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, body).unwrap();
    let properties = [
        format!("work={route}"),
        format!("input={}", input.path().display()),
        format!("group={group}"),
    ];
    feed(bench, title, "work", &properties);
}

/// A timer cannot be told to wait, so each process is frozen outside its turns.
fn feed(bench: &mut Bench, title: &str, folder: &str, properties: &[String]) {
    let start = |side| {
        let program = BenchProcess::start(side, routes(folder), properties);
        program.process.signal("STOP");
        program
    };
    let mut all: Vec<_> = bench.runtimes().into_iter().map(start).collect();
    let replies = |one: &mut BenchProcess| {
        CODES.map(|code| fetch(one.address, &format!("/work?input={code}")))
    };
    assert_same(&mut all, |program| thawed(program, replies));
    let samples = bench.compare(&mut all, |program| thawed(program, turn));
    bench.report.rate(title, &samples);
}

fn thawed<T>(program: &mut BenchProcess, work: impl FnOnce(&mut BenchProcess) -> T) -> T {
    program.process.signal("CONT");
    let result = work(program);
    program.process.signal("STOP");
    result
}

fn turn(program: &mut BenchProcess) -> Sample {
    // Lines from before the process was frozen may be waiting.
    let first = received_after(Duration::from_millis(50), program);
    let meter = Meter::start(program.process.id());
    meter.stop(received_after(TURN, program) - first)
}

fn received_after(wait: Duration, program: &mut BenchProcess) -> usize {
    let clock = Clock::real();
    loop {
        let count = received(program);
        if clock.elapsed() >= wait {
            return count;
        }
    }
}

/// The count in the next line of a `log` with a `groupSize`.
pub fn received(program: &mut BenchProcess) -> usize {
    first_number(&program.read_log_to("Received: ").0).unwrap() as usize
}
