//! `run --trace`.

use regex::Regex;

use super::arriero;
use crate::process::repository;

/// The trace of a fixture's one message, without what depends on the machine's speed.
fn trace(fixture: &str) -> String {
    let flags = "--trace --prop=key=hunter2 --max-messages=1 --logging-level=off".split(' ');
    let arguments: Vec<_> = ["run", fixture].into_iter().chain(flags).collect();
    let (status, trace, errors) = arriero(&repository("tests/fixtures"), &arguments);
    assert_eq!(status, 0, "{errors}");
    let edits = [
        (r"(?m)^[\d:.]{12} ", ""),
        (r"(waited|ended after) .*", "$1 a while"),
        (r"[0-9A-F]{15}-[0-9A-F]{16}", "<id>"),
        // On a busy machine any step may take long enough to be said to wait.
        (r"(delay 30\n.*)waited", "${1}paused"),
        (r".*waited.*\n", ""),
    ];
    edits.iter().fold(trace, |trace, (pattern, with)| {
        Regex::new(pattern).unwrap().replace_all(&trace, *with).into()
    })
}

#[test]
fn a_trace_tells_each_step_change_branch_and_retry_and_no_secret() {
    let trace = trace("tour.camel.yaml");
    assert!(!trace.contains("hunter2"), "{trace}");
    insta::assert_snapshot!(trace);
}

#[test]
fn held_and_copied_messages_are_followed() {
    // An aggregate goes on beside the message that completed it, so their lines interleave.
    let trace = trace("patterns.camel.yaml");
    let mut lines: Vec<_> = trace.lines().collect();
    lines.sort_by_key(|line| &line[..4]);
    insta::assert_snapshot!(lines.join("\n"));
}
