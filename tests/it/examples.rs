//! The folders of `examples/` pass their own suites, and start on real Camel.

use std::fs;
use std::process::Command;

use arriero_suite::Language;
use arriero_suite::suite::Suite;

use crate::process::{Process, Runtime, free_address, repository};

pub(crate) const THEMES: [&str; 9] = [
    "file-drop",
    "mapping",
    "transaction",
    "edi-sftp",
    "breaker",
    "throttle",
    "outbox-kafka",
    "lost-order",
    "rest-kamelet",
];

/// Whether the suite of an example passes, and its report.
fn test(example: &str, arguments: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.current_dir(repository("examples").join(example)).arg("test").args(arguments);
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn each_example_passes_its_suite_and_its_search_for_faults() {
    for example in THEMES.into_iter().chain(["one-order", "partner-orders"]) {
        let (has_passed, report) = test(example, &[]);
        assert!(has_passed && report.contains("Runs with faults"), "{example}:\n{report}");
        // This one runs `routes/`.
        assert!(example != "one-order" || !report.contains("camel-difference"), "{report}");
    }
}

/// The course's routes are not in this repository, so nothing here can pass these suites.
#[test]
fn each_lessons_suite_loads_and_is_in_the_guide() {
    let guide = fs::read_to_string(repository("docs/guia.md")).unwrap();
    let folders = fs::read_dir(repository("examples")).unwrap();
    let names = folders.map(|it| it.unwrap().file_name().display().to_string());
    let lessons: Vec<_> = names.filter(|name| name.starts_with("leccion-")).collect();
    assert_eq!(lessons.len(), 8);
    for lesson in lessons {
        let path = repository(&format!("examples/{lesson}/{lesson}.test.yaml"));
        let suite = Suite::load(&path).unwrap_or_else(|(_, errors)| panic!("{lesson}: {errors:?}"));
        assert!(suite.language == Language::Spanish && !suite.editable.is_empty(), "{lesson}");
        assert!(suite.is_portable, "{lesson}");
        assert!(guide.contains(&format!("(../examples/{lesson})")), "{lesson}");
    }
}

#[test]
fn only_the_search_fails_the_faulty_route() {
    let (has_passed, report) = test("lost-order", &["--submission=faulty"]);
    assert!(!has_passed && report.contains("✓ an accepted order is stored"), "{report}");
    assert!(report.contains("crash after the 202 reply"), "{report}");
}

#[test]
#[ignore = "needs a JVM"]
fn each_example_starts_on_camel() {
    for theme in THEMES {
        let home = tempfile::tempdir().unwrap();
        for file in fs::read_dir(repository("examples").join(theme)).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), home.path().join(file.file_name())).unwrap();
            }
        }
        let properties = [format!("brokers={}", free_address())];
        let mut command = Runtime::Camel.command(home.path(), free_address(), &properties);
        Process::spawn(&mut command, home.path()).wait_for("Routes startup");
    }
}
