//! Runs the same YAML on this build and on real Camel, in turns, and prints the ratios.
//! It reads CPU time and memory from `/proc`, so it needs Linux. See `docs/performance.md`.

#![allow(unreachable_pub, reason = "it is a program, and exports nothing")]

#[path = "../../tests/it/grading/answers.rs"]
mod answers;
#[path = "../../tests/it/folders.rs"]
mod folders;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/process.rs"]
mod process;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/it/servers.rs"]
mod servers;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/storage_servers.rs"]
mod storage_servers;
#[path = "../../tests/it/conformance/yaml.rs"]
mod yaml;

mod chart;
mod client;
mod job_report;
mod pages;
mod program;
mod repeater;
mod report;
mod scenarios;
mod turns;
mod usage;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use arriero_core::exchange::Clock;
use clap::Parser;
use report::Report;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

#[derive(Parser)]
pub struct Bench {
    /// Runs only the scenarios whose name holds one of these; `each:TEXT` and `jobs:TEXT` pick rows
    names: Vec<String>,
    /// Small inputs and no warm-up: it shows that a scenario works, and its figures mean nothing
    #[arg(long)]
    quick: bool,
    /// Leaves Camel out, as for profiling
    #[arg(long)]
    alone: bool,
    /// Writes the rows of this run into docs/performance.md, its chart and the README's headline
    #[arg(long)]
    write: bool,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
    #[arg(skip)]
    report: Report,
}

impl Bench {
    /// How much of something to use.
    fn size(&self, full: usize) -> usize {
        if self.quick { full.div_ceil(50) } else { full }
    }

    fn wants(&self, scenario: &str) -> bool {
        let holds = |name: &String| scenario.contains(name.split(':').next().unwrap());
        self.names.is_empty() || self.names.iter().any(holds)
    }

    /// Whether a row of a scenario was asked for, as with `each:TEXT`.
    fn wants_row(&self, row: &str) -> bool {
        let mut texts =
            self.names.iter().filter_map(|name| Some(name.split_once(':')?.1)).peekable();
        texts.peek().is_none() || texts.any(|text| row.contains(text))
    }
}

fn main() -> ExitCode {
    let (mut bench, mut failed) = (Bench::parse(), Vec::<&str>::new());
    let takes_part_of_a_table = bench.names.iter().any(|name| name.contains(':'))
        || bench.wants("jobs-profiled") != bench.wants("jobs-untuned");
    if bench.write && takes_part_of_a_table {
        eprintln!(
            "--write takes all of `jobs` or `each`, or none of it, since their rows are summed up"
        );
        return ExitCode::FAILURE;
    }
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    for (name, run) in scenarios::ALL {
        if bench.wants(name) {
            let clock = Clock::real();
            failed.extend(catch_unwind(AssertUnwindSafe(|| run(&mut bench))).err().map(|_| *name));
            eprintln!("{name} took {:.0?}", clock.elapsed());
        }
    }
    bench.report.sum_up_jobs();
    println!("\n{}", bench.report.tables());
    if bench.write {
        if !bench.names.is_empty() {
            bench.report.keep_other_rows();
        }
        bench.report.write_pages();
    }
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("These failed, and their rows are missing: {failed:?}");
    ExitCode::FAILURE
}
