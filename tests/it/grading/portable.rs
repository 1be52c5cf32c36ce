//! Differences from Camel in reports, and `portable: true`.

use super::{Run, folder, test, test_in};

const BRIDGE: &str = "\
- from:
    uri: kafka:orders?brokers=broker:9092OPTIONS
    steps:
      - validate: {simple: \"${body} != 'bad'\"}
      - log: took ${body}
";

const SUITE: &str = "\
TOP
cases:
  - name: good
    steps: [{send: kafka:orders, body: good}, {log: took good}]
  - name: bad
    visibility: VISIBILITY
    steps: [{send: kafka:orders, body: bad}, {wait: 1s}, {log: took, count: 0}]
";

fn grade(options: &str, top: &str, visibility: &str, arguments: &[&str]) -> Run {
    let routes = BRIDGE.replace("OPTIONS", options);
    let suite = SUITE.replace("TOP", top).replace("VISIBILITY", visibility);
    test_in(folder(&[("a.camel.yaml", &routes), ("a.test.yaml", &suite)]).path(), arguments)
}

#[test]
fn every_format_lists_a_difference_and_none_tells_of_a_hidden_case() {
    for format in ["text", "json", "junit", "gradescope", "csv", "html"] {
        let run = grade("", "", "visible", &["--format", format]);
        run.assert_status(0);
        for part in ["camel-difference", "kafka-failed-record", "a.camel.yaml:2"] {
            assert!(run.stdout.contains(part), "{format} lacks {part}: {}", run.stdout);
        }
        let hidden = grade("", "", "hidden", &["--format", format]);
        assert!(!hidden.stdout.contains("kafka-failed-record"), "{format}: {}", hidden.stdout);
    }
}

#[test]
fn a_portable_suite_fails_the_case_until_the_route_says_what_it_wants() {
    let run = grade("", "portable: true", "visible", &["--format", "json"]);
    run.assert_status(1);
    let messages = run.messages();
    assert_eq!(messages[0], "");
    assert!(messages[1].starts_with("Camel would give another result"), "{messages:?}");
    assert!(messages[1].contains("`breakOnFirstError=true`"), "{messages:?}");

    let mended = grade("&breakOnFirstError=true", "portable: true", "visible", &[]);
    mended.assert_status(0);
    assert!(!mended.stdout.contains("camel-difference"), "{}", mended.stdout);
}

#[test]
fn a_tolerated_difference_is_only_listed() {
    let tolerating =
        |name| grade("", &format!("portable: true\ntolerates: [{name}]"), "visible", &[]);
    let run = tolerating("kafka-failed-record");
    run.assert_status(0);
    assert!(run.stdout.contains("kafka-failed-record"), "{}", run.stdout);
    tolerating("retry-pause").assert_status(1);
    tolerating("retry-paws").assert_status(2);
}

#[test]
fn a_hidden_case_fails_without_saying_why() {
    let run = grade("", "portable: true", "hidden", &[]);
    run.assert_status(1);
    assert!(!run.stdout.contains("Camel"), "{}", run.stdout);
}

#[test]
fn the_report_speaks_spanish() {
    let run = grade("", "portable: true\nlanguage: es", "visible", &[]);
    for part in ["Camel daría otro resultado, y esta suite", "Camel daría otro resultado aquí:"]
    {
        assert!(run.stdout.contains(part), "{}", run.stdout);
    }
}

#[test]
fn a_constant_that_is_read_again_is_not_taken_to_change_a_queued_map() {
    let routes = "
- from:
    uri: direct:a
    steps:
      - to: language:LANGUAGE:resource:file:rules.json?contentCache=false
      - unmarshal: {json: {}}
      - to: {uri: 'seda:b', pattern: InOnly}
- from: {uri: 'seda:b', steps: [log: queued]}
";
    let suite = "cases: [{name: a, steps: [send: 'direct:a', wait: idle, log: queued]}]";
    for (language, may_change) in [("constant", false), ("simple", true)] {
        let routes = routes.replace("LANGUAGE", language);
        let files = [("a.camel.yaml", &*routes), ("a.test.yaml", suite), ("rules.json", "{}")];
        let run = test_in(folder(&files).path(), &[]);
        run.assert_status(0);
        assert_eq!(run.stdout.contains("shared-lists"), may_change, "{}", run.stdout);
    }
}

#[test]
fn the_shipped_routes_meet_no_difference() {
    let run = test(&["routes"]);
    run.assert_status(0);
    assert!(!run.stdout.contains("camel-difference"), "{}", run.stdout);
}
