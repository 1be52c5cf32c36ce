//! Runs the same YAML on the release build and on real Camel, turn about, and prints the ratios.
//! It reads CPU time and memory from `/proc`, so it needs Linux. See `docs/performance.md`.
//!
//! `cargo bench` runs every scenario; `cargo bench -- http` those whose name holds `http`.

#[path = "../../tests/it/grading/answers.rs"]
mod answers;
mod client;
mod contender;
mod grading;
mod http;
mod in_process;
mod lint;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/process.rs"]
mod process;
mod startup;
mod table;

/// Each prints its own rows.
const SCENARIOS: &[(&str, fn())] = &[
    ("startup", startup::lesson),
    ("in-process-classifier", in_process::classifier),
    ("in-process-chain", in_process::chain),
    ("in-process-split", in_process::split),
    ("in-process-redelivery", in_process::redelivery),
    ("seda", in_process::seda),
    ("format-json", || in_process::format("JSON in and out", "json")),
    ("format-path", || in_process::format("A JSONPath filter", "jsonpath")),
    ("format-mapping", || in_process::format("A JSONata mapping", "jsonata")),
    ("format-template", || in_process::format("A Mustache template", "mustache")),
    ("http-classifier", http::classifier),
    ("lint", lint::folders),
    ("grading-lesson", grading::lesson),
    ("grading-class", grading::class),
];

fn main() {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    table::print_heading();
    for (name, run) in SCENARIOS {
        if wanted.is_empty() || wanted.iter().any(|part| name.contains(part)) {
            run();
        }
    }
}
