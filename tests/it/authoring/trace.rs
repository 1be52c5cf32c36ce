//! `run --trace`.

use regex::Regex;

use super::arriero;
use crate::process::repository;

#[test]
fn a_trace_tells_each_step_change_branch_and_retry_and_no_secret() {
    let flags =
        "run tour.camel.yaml --trace --prop=key=hunter2 --max-messages=1 --logging-level=off";
    let (status, trace, errors) =
        arriero(&repository("tests/fixtures"), &flags.split(' ').collect::<Vec<_>>());
    assert_eq!(status, 0, "{errors}");
    assert!(!trace.contains("hunter2"), "{trace}");
    let replace = |text: &str, pattern, with| {
        Regex::new(pattern).unwrap().replace_all(text, with).into_owned()
    };
    let trace = replace(&trace, r"(?m)^[\d:.]{12} ", "");
    let trace = replace(&trace, r"(waited|ended after) .*", "$1 a while");
    // On a busy machine any step may take long enough to be said to wait.
    let trace = replace(&trace, r"(delay 30\n.*)waited", "${1}paused");
    insta::assert_snapshot!(replace(&trace, r".*waited.*\n", ""));
}
