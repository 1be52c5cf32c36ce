//! A whole class at once.

use std::fs;

use super::{answers, folder, test, test_in};

#[test]
fn a_broken_submission_costs_only_its_author() {
    let home = tempfile::tempdir().unwrap();
    let (class, grades) = (home.path().join("class"), home.path().join("grades"));
    answers::write_class(&class, 10);
    let (class, output) = (class.to_str().unwrap(), grades.to_str().unwrap());
    let run = test(&[
        "routes",
        "--case=4002: six",
        "--submissions",
        class,
        "--output",
        output,
        "--format=junit",
    ]);
    run.assert_status(1);
    insta::assert_snapshot!("class", run.stdout);
    assert_eq!(fs::read_to_string(grades.join("grades.csv")).unwrap().lines().count(), 11);
    let report = fs::read_to_string(grades.join("reports/student-007.xml")).unwrap();
    assert!(report.contains("did you mean `choice`?"), "{report}");
}

#[test]
#[cfg(unix)]
fn names_stay_text_in_a_terminal_and_in_a_spreadsheet() {
    let route = "- from: {uri: 'direct:a', steps: [{log: a}]}";
    let folder = folder(&[
        ("project/a.test.yaml", "editable: ['*']\ncases: [{name: -a, steps: [{log: Started}]}]"),
        ("class/=1+1/a.camel.yaml", route),
        ("class/Ñu \"b\",\u{1b}[2J\n/a.camel.yaml", route),
    ]);
    let run = test_in(folder.path(), &["project", "--submissions=class", "--format=csv"]);
    run.assert_status(0);
    let lines: Vec<_> = run.stdout.lines().collect();
    let expected = [
        r#"student,score,max_score,"'-a",note"#,
        r#""'=1+1",1,1,1,"""#,
        r#""Ñu ""b"",\u{1b}[2J\n",1,1,1,"""#,
    ];
    assert_eq!(lines, expected);
    assert!(!test_in(folder.path(), &["project", "--submissions=class"]).stdout.contains('\u{1b}'));
}
