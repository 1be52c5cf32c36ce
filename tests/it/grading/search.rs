//! What a search for faults reports, and how it goes with the rest of `arriero test`.

use std::fs;

use arriero_core::parallel;
use regex::Regex;
use serde_json::json;
use tempfile::TempDir;

use super::mistakes::{Mistake, Twin, finding};
use super::{CANARY, folder, test_in};
use crate::folders::write;

const REPLAY: &str = "--replay=crash@shop.camel.yaml:11";

/// Routes that answer 202 before they store the order, or their mended twin.
fn early_reply(twin: Twin, faults: &str) -> TempDir {
    Mistake::named("202 before storing").project(twin, "sqlite", faults)
}

/// Changes a text in the project's suite.
fn edit(home: &TempDir, old: &str, new: &str) {
    let suite = fs::read_to_string(home.path().join("shop.test.yaml")).unwrap();
    assert!(suite.contains(old), "{suite}");
    write(home.path(), [("shop.test.yaml", suite.replacen(old, new, 1))]);
}

#[test]
fn a_finding_and_a_pass_are_told_in_both_languages() {
    for language in ["en", "es"] {
        let reports = [Twin::Faulty, Twin::Mended].map(|twin| {
            let home = early_reply(twin, "{pairs: 10}");
            edit(&home, "cases:", &format!("name: Shop\nlanguage: {language}\ncases:"));
            test_in(home.path(), &[]).stdout
        });
        insta::assert_snapshot!(format!("search_{language}"), reports.join("\n---\n"));
    }
}

#[test]
fn the_flags_of_a_finding_play_that_run_again() {
    for title in ["202 before storing", "a fallback that can fail too"] {
        let home = Mistake::named(title).project(Twin::Faulty, "sqlite", "all");
        let failure = test_in(home.path(), &["--format=json"]).json()["cases"][0]["failure"].take();
        let flags = failure["finding"]["replay"].as_str().unwrap().replace('\'', "");
        let flags = Vec::from_iter(flags.split(' ').chain(["--format=json"]));
        let replayed = test_in(home.path(), &flags);
        replayed.assert_status(1);
        assert_eq!(replayed.json()["cases"][0]["failure"], failure);
    }
}

#[test]
fn a_trace_shows_each_step_up_to_the_fault() {
    let run = test_in(early_reply(Twin::Faulty, "all").path(), &[REPLAY, "--trace"]);
    run.assert_status(1);
    let (before, after) = run.stdout.split_once("⚡ crash after the 202 reply").unwrap();
    assert!(before.contains("CamelHttpResponseCode") && before.contains("4001"), "{before}");
    assert!(after.contains("0 rows"), "{after}");
}

#[test]
fn a_replay_passes_once_the_route_is_mended_but_not_if_it_never_meets_its_fault() {
    let home = early_reply(Twin::Mended, "all");
    let run = test_in(home.path(), &[REPLAY]);
    run.assert_status(0);
    assert!(run.stdout.contains("Held in the replay."), "{}", run.stdout);
    for (flag, error) in [
        ("--replay=crash@shop.camel.yaml:99", "no run came to `crash@shop.camel.yaml:99`"),
        ("--replay=flood@shop.camel.yaml:11", "write it as a finding gives it"),
        ("--trace", "--replay"),
    ] {
        let run = test_in(home.path(), &[flag]);
        run.assert_status(2);
        assert!(run.stderr.contains(error), "{}", run.stderr);
    }
}

#[test]
fn the_page_has_the_fault_in_its_timeline_and_says_what_a_pass_tried() {
    let page = |twin| test_in(early_reply(twin, "crash").path(), &["--format=html"]).stdout;
    let row = Regex::new(r#"(?s)<tr class="fault">.*?</tr>"#).unwrap();
    let failed = page(Twin::Faulty);
    assert!(row.find(&failed).unwrap().as_str().contains("crash after the 202 reply"));
    assert!(failed.contains("--replay 'crash@shop.camel.yaml:11'"), "{failed}");
    assert!(page(Twin::Mended).contains("Points: 3. Kinds: crash ×3."));
}

#[test]
fn the_suite_sets_the_kinds_the_places_and_the_pairs() {
    let tried = |faults| {
        let run = test_in(early_reply(Twin::Faulty, faults).path(), &["--format=json"]);
        run.assert_status(0);
        let search = run.json()["cases"][0]["search"].take();
        json!([search["kinds"], search["pairs"]])
    };
    assert_eq!(
        tried("{kinds: [lostReply, duplicate], pairs: 2}"),
        json!([{"duplicate": 1, "lostReply": 2}, 2])
    );
    assert_eq!(
        tried("{kinds: crash, at: ['shop.camel.yaml:5'], pairs: 0}"),
        json!([{"crash": 1}, 0])
    );
    assert_eq!(tried("503"), json!([{}, 0]));
}

#[test]
fn bad_faults_are_refused_at_their_line() {
    for (faults, error) in [
        ("crahs", "crash"),
        ("[]", "this list has no kind of fault"),
        ("{pair: 3}", "pairs"),
        ("{pairs: -1}", "-1"),
        ("{settle: soon}", "soon"),
    ] {
        let run = test_in(early_reply(Twin::Mended, faults).path(), &[]);
        run.assert_status(2);
        let is_told = run.stderr.contains(error) && run.stderr.contains("shop.test.yaml:4");
        assert!(is_told, "{}", run.stderr);
    }
}

#[test]
fn a_refusal_that_the_case_expects_is_not_sent_again() {
    let routes = "- from: {uri: 'platform-http:/a', steps: [log: asked, setHeader: {name: CamelHttpResponseCode, constant: 400}]}";
    let suite = "cases: [{name: it, faults: {kinds: lostReply, pairs: 0}, steps: [send: POST /a, reply: {status: 400}, {log: asked, count: {$max: 2}}]}]";
    let home = folder(&[("a.camel.yaml", routes), ("a.test.yaml", suite)]);
    let run = test_in(home.path(), &["--format=json"]);
    run.assert_status(0);
    assert_eq!(run.json()["cases"][0]["search"]["runs"], 1);
}

#[test]
fn a_submission_is_searched_and_a_hidden_case_tells_nothing() {
    let (teacher, student) = (early_reply(Twin::Mended, "crash"), early_reply(Twin::Faulty, "all"));
    edit(&teacher, "cases:", "editable: [shop.camel.yaml]\ncases:");
    let submission = format!("--submission={}", student.path().display());
    let report = test_in(teacher.path(), &[&submission, "--format=json"]).json();
    assert!(finding(&report).starts_with("crash after the 202 reply"), "{report}");

    edit(&teacher, "    faults:", "    visibility: hidden\n    faults:");
    edit(&teacher, "body: \"4001\"", &format!("body: \"4001\", headers: {{Note: {CANARY}}}"));
    for flags in [&["--format=json"][..], &["--format=html"], &[REPLAY, "--trace"]] {
        let run = test_in(teacher.path(), &[flags, &[&submission]].concat());
        run.assert_status(1);
        assert!(!run.stdout.contains(CANARY) && !run.stdout.contains("crash"), "{}", run.stdout);
    }
}

#[test]
fn a_search_catches_the_mutants_that_only_a_fault_shows() {
    let survivors = |faults| {
        let mistake = Mistake::named("two writes with no transaction");
        test_in(mistake.project(Twin::Mended, "sqlite", faults).path(), &["--mutate"]).stdout
    };
    // There is no call that could get a 503.
    assert!(survivors("503").contains("transacted"), "{}", survivors("503"));
    let searched = survivors("{kinds: crash, pairs: 0}");
    assert!(searched.contains("Mistakes made") && !searched.contains("transacted"), "{searched}");
}

#[test]
fn a_search_that_takes_too_long_fails_and_says_what_to_change() {
    let home = early_reply(Twin::Mended, "{settle: 10m}");
    let busy = "- from: {uri: 'timer:busy?period=100', steps: [setBody: {constant: a}]}";
    write(home.path(), [("busy.camel.yaml", busy)]);
    edit(&home, "cases:", "limits: {search: 20ms, time: 1m}\ncases:");
    let run = test_in(home.path(), &[]);
    run.assert_status(1);
    assert!(run.stdout.contains("The search for faults ran out of time"), "{}", run.stdout);
}

#[test]
fn a_crash_empties_a_database_only_if_its_url_puts_it_in_memory() {
    let routes = "
- beans: [{name: shop, type: org.sqlite.SQLiteDataSource, properties: {url: 'jdbc:sqlite:{{place}}'}}]
- from:
    uri: direct:count
    steps:
      - to: sql:CREATE TABLE IF NOT EXISTS orders (id text PRIMARY KEY)
      - to: sql:INSERT INTO orders VALUES (:#${body}) ON CONFLICT DO NOTHING
      - to: sql:SELECT count(*) FROM orders?outputType=SelectOne";
    let steps = "{send: 'direct:count', body: a}, reply: {body: 1}, {send: 'direct:count', body: b}, reply: {body: 2}";
    for (place, status) in [("shop.db", 0), (":memory:", 1)] {
        let case = format!("{{name: it, faults: {{kinds: crash, pairs: 0}}, steps: [{steps}]}}");
        let suite = format!("properties: {{place: '{place}'}}\ncases: [{case}]");
        let home = folder(&[("a.camel.yaml", routes), ("a.test.yaml", &suite)]);
        test_in(home.path(), &[]).assert_status(status);
    }
}

/// One fault breaks nothing here and several pairs do, so the seed decides which is the finding.
#[test]
fn the_same_seed_gives_the_same_report_a_hundred_times() {
    let report = |seed: u64, jobs: usize| {
        let faults = format!("{{kinds: [crash, failedStatement], seed: {seed}}}");
        let mistake = Mistake::named("a fallback that can fail too");
        let home = mistake.project(Twin::Faulty, "sqlite", &faults);
        let run = test_in(home.path(), &["--format=json", &format!("--jobs={jobs}")]);
        run.assert_status(1);
        run.stdout
    };
    let first = report(1, 1);
    let repeat = |run: &usize| Ok::<_, ()>(report(1, 1 + run % 3));
    let reports = parallel::try_map(&Vec::from_iter(1..100), 2, |_| (), repeat).unwrap();
    reports.iter().for_each(|report| assert_eq!(*report, first));
    assert!((2..10).any(|seed| report(seed, 1) != first));
}

#[test]
fn a_report_is_the_same_however_many_workers_share_the_search() {
    for (title, twin, status) in [
        ("a fallback that can fail too", Twin::Faulty, 1),
        ("a count that is read and then written", Twin::Mended, 0),
    ] {
        let home = Mistake::named(title).project(twin, "sqlite", "{pairs: 60}");
        let [one, three] =
            ["--jobs=1", "--jobs=3"].map(|jobs| test_in(home.path(), &["--format=json", jobs]));
        three.assert_status(status);
        assert_eq!(one.stdout, three.stdout);
    }
}

#[test]
fn a_class_is_searched_for_each_input_with_the_answer_as_the_judge() {
    let mistake = Mistake::named("two writes with no transaction");
    let teacher = mistake.project(Twin::Mended, "sqlite", "{kinds: crash, pairs: 0}");
    edit(&teacher, "cases:", "editable: [shop.camel.yaml]\ncases:");
    edit(&teacher, "    steps:", "    for: {order: [a, b]}\n    steps:");
    edit(&teacher, "\"4001\"", "<order>");
    edit(&teacher, "is: [{units: 9}]", "sameAsAnswer: true");
    let class = folder(&[]);
    for (student, twin) in [("ana", Twin::Mended), ("beto", Twin::Faulty)] {
        let routes =
            fs::read(mistake.project(twin, "sqlite", "all").path().join("shop.camel.yaml"));
        write(class.path(), [(format!("{student}/shop.camel.yaml"), routes.unwrap())]);
    }
    let submissions = format!("--submissions={}", class.path().display());
    let grades = tempfile::tempdir().unwrap();
    let output = format!("--output={}", grades.path().display());
    test_in(teacher.path(), &[&submissions, &output, "--format=json"]).assert_status(1);
    let [ana, beto] = ["ana", "beto"].map(|student| {
        let report = fs::read_to_string(grades.path().join(format!("reports/{student}.json")));
        report.unwrap().parse::<serde_json::Value>().unwrap()
    });
    assert_eq!(ana["cases"][0]["search"]["kinds"], json!({"crash": 10}));
    assert!(finding(&beto).ends_with("before the UPDATE at line 10"), "{beto}");
}

#[test]
fn a_case_that_stops_its_own_service_is_searched_too() {
    let steps = "      - restart: localhost\n      - kill: localhost\n      - start: localhost\n      - wait: idle\n";
    for (twin, status) in [(Twin::Mended, 0), (Twin::Faulty, 1)] {
        let home = early_reply(twin, "{pairs: 20}");
        edit(&home, "      - wait: idle\n", steps);
        let run = test_in(home.path(), &["--format=json"]);
        run.assert_status(status);
        assert_eq!(finding(&run.json()).is_empty(), twin == Twin::Mended, "{}", run.stdout);
    }
}
