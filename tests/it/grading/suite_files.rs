//! Merge keys, set-up scripts with `DELIMITER`, and routes that lie outside the suite's folder.

use super::{folder, test_in};
use crate::servers::{Kind, PASSWORD, Server, USER};

const ECHO: &str = "- from: { uri: 'direct:a', steps: [to: 'mock:out'] }";

#[test]
fn a_merge_key_adds_the_entries_that_a_map_lacks() {
    let suite = "
cases:
  - name: merge
    steps:
      - &send { send: 'direct:a', body: &order { id: 1, shop: T1 } }
      - { <<: *send, body: &second { <<: *order, id: 2 } }
      - { <<: *send, body: { <<: [{ shop: T2 }, *second], paid: true } }
      - calls: mock:out
        is:
          - body: { $exactly: { id: 1, shop: T1 } }
          - body: { $exactly: { id: 2, shop: T1 } }
          - body: { $exactly: { id: 2, shop: T2, paid: true } }
";
    let bad = "cases: [{ <<: 3, name: a, steps: [log: a] }]";
    let home = folder(&[("a.camel.yaml", ECHO), ("a.test.yaml", suite), ("bad.test.yaml", bad)]);
    assert_eq!(test_in(home.path(), &["a.test.yaml", "--format=json"]).messages(), [""]);
    assert!(test_in(home.path(), &["bad.test.yaml"]).stderr.contains("`<<` takes a map"));
}

#[test]
fn a_missing_setup_script_is_one_error() {
    let suite = "
databases: { db: { setup: gone.sql } }
cases: [{ name: a, steps: [sql: SELECT 1] }]
";
    let run = test_in(folder(&[("a.camel.yaml", ECHO), ("a.test.yaml", suite)]).path(), &[]);
    run.assert_status(2);
    assert!(run.stderr.contains("cannot read `gone.sql`"), "{}", run.stderr);
    assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
}

#[test]
#[ignore = "needs MariaDB"]
fn a_setup_script_may_change_its_delimiter() {
    let script = "\u{feff}CREATE TABLE a (\r\n  delimiter text);\r\n-- It's a comment\r\nDELIMITER //\r\n\
        CREATE PROCEDURE p() BEGIN INSERT INTO a VALUES ('http://a'); /* // */ END //\r\n\
        delimiter $$\r\nCREATE PROCEDURE q() BEGIN CALL p(); INSERT INTO a VALUES ('\\'$$'); END;$$\r\n\
        DELIMITER ;\r\nCALL q();\r\n";
    let suite = "
databases: { db: { engine: mariadb, setup: a.sql } }
cases: [{ name: a, steps: [{ sql: SELECT * FROM a, is: [delimiter: 'http://a', delimiter: \"'$$\"] }] }]
";
    let home = folder(&[("a.camel.yaml", ECHO), ("a.test.yaml", suite), ("a.sql", script)]);
    let server = Server::private(Kind::Mariadb);
    let database = server.database();
    let url = format!("--database-url={}?user={USER}&password={PASSWORD}", database.url);
    assert_eq!(test_in(home.path(), &[&url, "--format=json"]).messages(), [""]);
}

#[test]
fn the_routes_may_lie_outside_the_suites_folder() {
    let suite = |folder: &str| {
        format!(
            "services: {{ shop: {folder} }}\neditable: [shop/edited.camel.yaml]\n\
             cases: [{{ name: a, steps: [send: 'direct:a', reply: {{ body: {{ $file: right.txt }} }}] }}]"
        )
    };
    let answer =
        |body| format!("- from: {{ uri: 'direct:b', steps: [setBody: {{ constant: {body} }}] }}");
    let home = folder(&[
        ("suites/relative.test.yaml", &suite("../course/shop")),
        ("suites/plain.test.yaml", &suite("shop")),
        ("suites/right.txt", "right"),
        ("course/shop/given.camel.yaml", "- from: { uri: 'direct:a', steps: [to: 'direct:b'] }"),
        ("course/shop/edited.camel.yaml", &answer("right")),
        ("ana/shop/edited.camel.yaml", &answer("right")),
        ("beto/shop/edited.camel.yaml", &answer("wrong")),
    ]);
    for suite in
        [&["suites/relative.test.yaml"][..], &["suites/plain.test.yaml", "--project=course"]]
    {
        test_in(home.path(), suite).assert_status(0);
        test_in(home.path(), &[suite, &["--submission=ana"]].concat()).assert_status(0);
        test_in(home.path(), &[suite, &["--submission=beto"]].concat()).assert_status(1);
    }
    let run = test_in(home.path(), &["suites/plain.test.yaml", "--project=nowhere"]);
    run.assert_status(2);
    assert!(run.stderr.contains("nowhere is not a folder"), "{}", run.stderr);
}

#[test]
fn each_case_finds_the_files_as_the_project_has_them() {
    let routes = "
- from:
    uri: direct:spoil
    steps:
      - to: file:data?fileName=changed.txt
      - to: file:data/new?fileName=added.txt
      - pollEnrich: { constant: 'file:data?fileName=moved.txt&move=${file:parent}/replaced.txt' }
";
    let suite = "
cases:
  - name: first
    steps: &steps
      - files: data/*
        is: [{body: one}, {body: six}, {body: two}, {body: ten}]
      - {files: data/new/*, count: 0}
      - {send: 'direct:spoil', body: new}
      - wait: idle
      - files: data/*.txt
        is: [{body: new}, {body: six}, {body: new}, {body: two}]
  - name: second
    steps: *steps
";
    let home = folder(&[
        ("a.camel.yaml", routes),
        ("a.test.yaml", suite),
        ("data/changed.txt", "one"),
        ("data/kept.txt", "six"),
        ("data/moved.txt", "two"),
        ("data/replaced.txt", "ten"),
    ]);
    assert_eq!(test_in(home.path(), &["--format=json"]).messages(), ["", ""]);
}
