//! The suite of `routes/`, on right and wrong answers.

use super::answers::{self, Edits};
use super::{Run, test};

fn grade(edits: Edits) -> Run {
    let folder = tempfile::tempdir().unwrap();
    answers::write(folder.path(), edits, None);
    test(&["routes", "--format=json", "--submission", folder.path().to_str().unwrap()])
}

/// The numbers of the marks that failed, out of the nine.
fn failed_marks(run: &Run) -> Vec<usize> {
    (1..=9).zip(run.messages()).filter(|(_, it)| !it.is_empty()).map(|(mark, _)| mark).collect()
}

#[test]
fn the_routes_get_every_mark() {
    let run = test(&["routes", "--format=json"]);
    run.assert_status(0);
    assert_eq!((&run.json()["score"], run.messages().len()), (&9.into(), 9));
}

#[test]
fn the_starting_point_fails_on_4002_and_4003() {
    let run = test(&["routes", "--format=json", "--submission=examples/inicio"]);
    run.assert_status(1);
    assert_eq!(failed_marks(&run), [4, 5, 6, 7, 8]);
}

#[test]
fn each_mistake_fails_its_mark_with_its_own_hint() {
    let mistakes: [(Edits, &[usize], &str); 5] = [
        (answers::RANGE_BEFORE_IN, &[6, 7, 8], "has to come before the one for 400..499"),
        (answers::REFUSALS_UNKNOWN, &[2], "A 422 is a clear \"no\""),
        (answers::OTHERWISE_REFUSED, &[4, 5], "What reaches `otherwise` is no_se_sabe"),
        (answers::NO_UPDATE, &[4], "UPDATE the operation to conciliacion_pendiente"),
        (answers::NO_DELAY_HEADER, &[7], "The header CamelRedeliveryDelay"),
    ];
    for (edits, marks, hint) in mistakes {
        let run = grade(edits);
        assert_eq!(failed_marks(&run), marks, "{hint}");
        let given = &run.json()["cases"][marks[0] - 1]["failure"]["hint"];
        assert!(given.as_str().unwrap().contains(hint), "{given}");
    }
}

/// Each of these does right by the 422, 429 and 504 of the lesson's three orders.
#[test]
fn a_mistake_that_the_three_orders_do_not_show_loses_a_mark() {
    const OTHERWISE: &str = "            otherwise:";
    const OPERATION: &str = "WHERE orden = :#${variable.orden} AND canal = :#${variable.canal}?dataSource=#estado\n            - log";
    let mistakes: [(Edits, &str, &str); 7] = [
        (
            &[("in '408,425,429'\"", "in '408,429'\"")],
            "two 429s",
            "for 425 yours gives `rechazada`",
        ),
        (
            &[("in '408,425,429'\"", "== 429\"")],
            "two 429s",
            "for 408 and 425 yours gives `rechazada`, and it should be `no_se_sabe`; \
             the branch taken was `when ${variable.codigo} range '400..499'`",
        ),
        (
            &[(
                OTHERWISE,
                "              - simple: ${variable.codigo} != 504
                steps: [setVariable: {name: desenlace, constant: rechazada}]
            otherwise:",
            )],
            "it was no refusal",
            "for 300, 399, 500, 503, 505 and 599 yours gives `rechazada`",
        ),
        (&[("range '400..499'", "== 422")], "a refusal is final", "yours gives `no_se_sabe`"),
        (
            &[(
                OPERATION,
                "WHERE canal = :#${variable.canal}?dataSource=#estado\n            - log",
            )],
            "six timeouts",
            "conciliacion_pendiente",
        ),
        (
            &[(
                OPERATION,
                "WHERE orden = :#${variable.orden}?dataSource=#estado\n            - log",
            )],
            "six timeouts",
            "conciliacion_pendiente",
        ),
        (
            &[("${variable.codigo} range '400..499'", "${variable.orden} == '4001'")],
            "a refusal is final",
            "yours gives `no_se_sabe`",
        ),
    ];
    for (edits, case, message) in mistakes {
        let folder = tempfile::tempdir().unwrap();
        answers::write(folder.path(), edits, None);
        let submission = folder.path().to_str().unwrap();
        let run = test(&["routes", "--case", case, "--format=json", "--submission", submission]);
        let mark = &run.json()["cases"][0];
        assert_eq!((&mark["score"], &mark["max_score"]), (&0.into(), &1.into()), "{edits:?}");
        let given = mark["failure"]["mistakes"][0]["message"].as_str().unwrap();
        assert!(given.contains(message), "{given}");
    }
}

#[test]
fn an_answer_that_suits_only_one_channel_or_stops_backing_off_loses_a_mark() {
    let mistakes: [(Edits, &[usize]); 3] = [
        (&[("range '400..499'", "range '400..499' && ${variable.canal} == 'rest'")], &[2]),
        (
            &[(
                ":#${variable.canal}?dataSource=#estado\n            - log",
                "'rest'?dataSource=#estado\n            - log",
            )],
            &[4],
        ),
        (&[("useCollisionAvoidance: true", "maximumRedeliveryDelay: 2500")], &[4]),
    ];
    for (edits, marks) in mistakes {
        assert_eq!(failed_marks(&grade(edits)), marks, "{edits:?}");
    }
}

/// The timeline of this failure holds the random waits between six attempts.
#[test]
fn a_report_is_the_same_each_time() {
    let first = grade(answers::NO_UPDATE).stdout;
    assert!(first.contains("before retry 5"));
    (0..3).for_each(|_| assert_eq!(grade(answers::NO_UPDATE).stdout, first));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_suite_for_the_course_sets_up_its_database_and_fails_other_routes() {
    let route = "- from: {uri: 'direct:a', steps: [{log: a}]}";
    let folder = super::folder(&[("orden-router/a.camel.yaml", route)]);
    let submission = folder.path().to_str().unwrap();
    let run = test(&["examples/leccion-20", "--format=json", "--submission", submission]);
    run.assert_status(1);
    assert_eq!(failed_marks(&run), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert!(run.messages()[2].contains("obtenido  0 filas"), "{}", run.stdout);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_schema_for_the_outbox_lesson_sets_up() {
    let route = "- from: {uri: 'platform-http:/ordenes', steps: [{log: a}]}";
    let folder = super::folder(&[("orden-router/a.camel.yaml", route)]);
    let project = folder.path().to_str().unwrap();
    let case = "--case=una fila por operación";
    let run = test(&["examples/leccion-30", case, "--format=json", "--project", project]);
    run.assert_status(1);
    assert!(run.messages()[0].contains("obtenido  0 filas"), "{}", run.stdout);
}
