//! What `run` says of a difference from Camel.

use std::fs;
use std::process::Command;

/// Each of three messages compares `0.99 > 0` at two places.
const ROUTES: &str = "\
- from:
    uri: timer:tick?delay=0&period=1&repeatCount=3
    steps:
      - setBody: {constant: {expression: '0.99', resultType: Double}}
      - validate: {simple: '${body} > 0'}
      - validate: {simple: '${body} > 0'}
      - log: passed
";

/// The lines that announce a difference.
fn announcements(options: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.camel.yaml"), ROUTES).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.current_dir(&folder).args(["run", "a.camel.yaml", "--max-messages=3"]).args(options);
    let output = command.output().unwrap();
    let output = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.matches("passed").count() >= 3, "{output}");
    output.lines().filter(|line| line.contains("camel-difference")).map(String::from).collect()
}

#[test]
fn dev_and_trace_log_one_line_for_each_place() {
    for option in ["--dev", "--trace"] {
        let lines = announcements(&[option]);
        assert_eq!(lines.len(), 2, "{option}: {lines:?}");
        for (line, place) in lines.iter().zip(["a.camel.yaml:5", "a.camel.yaml:6"]) {
            for part in ["decimal-comparison", place, "So that both agree"] {
                assert!(line.contains(part), "{option} lacks {part}: {line}");
            }
        }
    }
}

#[test]
fn a_plain_run_says_nothing() {
    assert_eq!(announcements(&[]), [""; 0]);
}
