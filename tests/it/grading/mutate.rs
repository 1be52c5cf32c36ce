//! `arriero test --mutate`.

use super::judge::{RIGHT, sorter, suite};
use super::{Run, folder, test_in};

fn mutate(suite: &str, routes: &str) -> Run {
    let folder = folder(&[("sort.test.yaml", suite), ("sort.camel.yaml", routes)]);
    test_in(folder.path(), &["--mutate"])
}

/// Each survivor's line and change.
fn survivors(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| line.strip_prefix("✗ sort.camel.yaml:")).collect()
}

/// It passes whatever the routes do.
const BLIND: &str = "cases: [{name: blind, steps: [{log: nothing like this, count: 0}]}]";

#[test]
fn a_weak_suite_is_told_which_mistakes_earn_full_marks() {
    let run = mutate(&suite("[200, 422, 429]"), &sorter(RIGHT));
    run.assert_status(1);
    assert_eq!(
        survivors(&run),
        [
            "6  drop 408 from `in '408,425,429'`",
            "6  drop 425 from `in '408,425,429'`",
            "6  add 409 to `in '408,425,429'`",
            "8  change `range '400..499'` to '399..499'",
            "8  change `range '400..499'` to '401..499'",
            "8  change `range '400..499'` to '400..498'",
            "8  change `range '400..499'` to '400..500'",
        ]
    );
}

#[test]
fn a_suite_that_tries_the_boundaries_leaves_no_survivor() {
    let run = mutate(&suite("{boundaries: 200..599}"), &sorter(RIGHT));
    run.assert_status(0);
    assert_eq!(run.stdout, "Mistakes made: 18. Earn full marks: 0. Lose points: 18. Excused: 0.\n");
}

#[test]
fn each_kind_of_mistake_is_made() {
    let routes = r#"- onException:
    exception: [java.io.IOException]
    redeliveryPolicy: {maximumRedeliveries: 2, redeliveryDelay: 300, backOffMultiplier: 2}
    handled: {constant: true}
- beans:
    - {name: db, type: com.zaxxer.hikari.HikariDataSource, properties: {jdbcUrl: "jdbc:sqlite:a.db"}}
- from:
    uri: direct:sort
    steps:
      - log: not a mistake to leave out
      - to: http://bank/pay?httpMethod=POST&throwExceptionOnFailure=true
      - filter:
          simple: "${header.n} > 5 && ${header.kind} == 'a'"
          steps:
            - to: >-
                sql:DELETE FROM t WHERE id = :#id
                AND kind IN ('a', 'b')
"#;
    insta::assert_snapshot!("kinds", mutate(BLIND, routes).stdout);
}

#[test]
fn a_change_that_cannot_matter_is_not_listed() {
    let whens = [("range '1..5'", "low"), ("range '5..9'", "high"), ("== 20", "other")];
    let run = mutate(BLIND, &sorter(&whens));
    let is_listed = |change: &str| survivors(&run).iter().any(|it| it.contains(change));
    assert!(
        is_listed("swap `when ${body} range '1..5'`") && is_listed("'5..10'"),
        "{}",
        run.stdout
    );
    // The first `when` hides the second one's lower end, and the third does what `otherwise` does.
    for change in ["'4..9'", "swap `when ${body} range '5..9'`", "drop `when ${body} == 20", "21"] {
        assert!(!is_listed(change), "{change}:\n{}", run.stdout);
    }
}

#[test]
fn a_breakers_option_that_has_its_default_is_not_dropped() {
    let routes = "- from:
    uri: direct:sort
    steps:
      - circuitBreaker:
          resilience4jConfiguration: {failureRateThreshold: 50, slidingWindowSize: 4}
          steps: [log: a]
";
    let run = mutate(BLIND, routes);
    assert_eq!(survivors(&run), ["5  drop the option `slidingWindowSize`"]);
}

#[test]
fn a_check_on_the_route_file_sees_the_mistake() {
    let routes = "- from: {uri: 'timer:a?delay=5&period=7', steps: [log: a]}";
    let check = "{files: sort.camel.yaml, is: {body: {$contains: period}}}";
    let run = mutate(&format!("cases: [{{name: reads, steps: [{check}]}}]"), routes);
    assert_eq!(survivors(&run), ["1  drop the option `delay`"]);
}

#[test]
fn a_comment_or_the_suite_excuses_a_mistake_with_a_reason() {
    let weak = suite("[200, 422, 429]");
    let with_comment = |comment: &str| {
        sorter(RIGHT).replace("'400..499'\"", &format!("'400..499'\" # arriero: excuse {comment}"))
    };
    let run = mutate(&weak, &with_comment("399 -- no reply has that status"));
    assert_eq!(survivors(&run).len(), 6);
    assert!(!run.stdout.contains("399"), "{}", run.stdout);

    let excuses = "excuses: {'408,425,429': out of scope, drop 999: gone}";
    let run = mutate(&format!("{excuses}\n{weak}"), &with_comment("-- out of scope"));
    run.assert_status(0);
    assert!(run.stdout.contains("sort.test.yaml:1  this excuses nothing"), "{}", run.stdout);

    let run = mutate(&weak, &with_comment("399"));
    run.assert_status(2);
    assert!(run.stderr.contains("sort.camel.yaml:8: an excuse needs a reason"), "{}", run.stderr);
}

#[test]
fn a_spanish_suite_reads_its_survivors_in_spanish_and_excuses_them_in_either_language() {
    let settings = "language: es\nexcuses: {cambiar `range: no importa, drop 408: no importa}";
    let run = mutate(&format!("{settings}\n{}", suite("[200, 422, 429]")), &sorter(RIGHT));
    assert_eq!(
        survivors(&run),
        ["6  quitar 425 de `in '408,425,429'`", "6  agregar 409 a `in '408,425,429'`"]
    );
}

#[test]
fn a_case_that_is_worth_nothing_catches_nothing() {
    let free = suite("{boundaries: 200..599}").replace("    for:", "    points: 0\n    for:");
    let suite = format!("{free}  - {{name: starts, steps: [log: Started]}}");
    assert!(survivors(&mutate(&suite, &sorter(&RIGHT[1..]))).len() > 4);
}

#[test]
fn an_answer_that_fails_is_not_mutated() {
    let run = mutate("cases: [{name: logs, steps: [log: never]}]", &sorter(RIGHT));
    run.assert_status(2);
    assert!(run.stderr.contains("needs an answer that passes. It fails `logs`"), "{}", run.stderr);
}

#[test]
fn the_lesson_leaves_no_survivor() {
    assert_no_survivor("routes");
}

#[test]
fn the_examples_and_a_new_project_leave_no_survivor() {
    for theme in crate::examples::THEMES {
        assert_no_survivor(&format!("examples/{theme}"));
    }
    assert_no_survivor("src/cli/init");
}

fn assert_no_survivor(project: &str) {
    let run = super::test(&[project, "--mutate", "--format=json"]);
    run.assert_status(0);
    assert_ne!(run.json()["caught"], 0, "{project}");
    assert_eq!(run.json()["idle_excuses"], serde_json::json!([]), "{project}");
}
