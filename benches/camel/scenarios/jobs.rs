//! Whole jobs as users write them: a request comes in, several steps work on it, a reply goes out.

use std::time::Duration;

use arriero_core::exchange::Clock;
use futures_util::future::join_all;

use super::job_inputs::{
    access_log, order, order_x12, order_xml, sales, sales_csv, sales_json_lines,
};
use crate::Bench;
use crate::client::{self, Connection, fetch, post};
use crate::job_report::JobGroup;
use crate::program::{BenchProcess, assert_same, routes};
use crate::usage::{Meter, Sample};

const TURN: Duration = Duration::from_millis(250);
const CONNECTIONS: usize = 4;
/// How many items a small and a large input have: about 5 kB, and about 500 kB.
const SIZES: [usize; 2] = [50, 5000];

/// A path of `benches/routes/jobs`, and what makes its input.
type Job = (&'static str, fn(usize) -> String);

const PROFILED: [Job; 23] = [
    ("sqlite-insert", sales),
    ("sqlite-batch", sales),
    ("sqlite-export", |_| String::new()),
    ("jq-report", sales),
    ("jq-reshape", order),
    ("jq-index", sales),
    ("jq-filter", order),
    ("jq-text", order),
    ("jsonata-report", sales),
    ("jsonata-mapping", order),
    ("jsonpath-fields", order),
    ("xpath-fields", order_xml),
    ("validate-and-route", order),
    ("csv-to-json", sales_csv),
    ("json-to-csv", sales),
    ("gzip-base64", order),
    ("mustache-invoice", order),
    ("three-renderings", order),
    ("split-json", order),
    ("split-xml", order_xml),
    ("split-text", access_log),
    ("read-x12", order_x12),
    ("dedupe-aggregate", sales),
];

const UNTUNED: [Job; 10] = [
    ("csv-labels", sales_csv),
    ("json-lines", sales_json_lines),
    ("jq-stores", sales),
    ("jq-summary", order),
    ("jsonata-labels", order),
    ("xml-routing", order_xml),
    ("zip-round-trip", sales_csv),
    ("log-errors", access_log),
    ("reject-lines", order),
    ("sqlite-stock", order),
];

pub fn profiled(bench: &mut Bench) {
    compare(bench, JobGroup::Profiled, &PROFILED);
}

pub fn untuned(bench: &mut Bench) {
    compare(bench, JobGroup::Untuned, &UNTUNED);
}

fn compare(bench: &mut Bench, group: JobGroup, jobs: &[Job]) {
    let mut all = bench.start(&routes("jobs"), &[]);
    for program in &all {
        let (status, reply) = fetch(program.address, "/create-tables");
        assert!(status < 300, "{reply}");
    }
    for (name, input) in jobs {
        if !bench.wants_row(name) {
            continue;
        }
        let samples = SIZES.map(|size| {
            let items = bench.size(size).max(20);
            let request = post(&format!("/{name}?items={items}"), &input(items));
            assert_same(&mut all, |program| reply_to(program, &request, name));
            bench.compare(&mut all, |program| turn(program, &request))
        });
        bench.report.job(group, name, &samples);
    }
}

fn reply_to(program: &BenchProcess, request: &str, job: &str) -> String {
    client::run(async {
        let mut connection = Connection::open(program.address).await;
        let (status, reply) = connection.call(request).await;
        assert_eq!(status, 200, "{job} on {:?}: {reply:.300}", program.side);
        reply.to_owned()
    })
}

/// Keeps one request in flight on every connection.
fn turn(program: &BenchProcess, request: &str) -> Sample {
    client::run(async {
        let open = join_all((0..CONNECTIONS).map(|_| Connection::open(program.address))).await;
        let (meter, clock) = (Meter::start(program.process.id()), Clock::real());
        let keep_calling = async |mut connection: Connection| {
            let mut calls = 0;
            while clock.elapsed() < TURN {
                assert_eq!(connection.call(request).await.0, 200);
                calls += 1;
            }
            calls
        };
        let calls: Vec<usize> = join_all(open.into_iter().map(keep_calling)).await;
        meter.stop(calls.iter().sum())
    })
}
