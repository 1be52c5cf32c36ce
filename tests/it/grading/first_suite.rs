//! `arriero init --from`.

use std::path::Path;
use std::process::{Command, Output};

use super::{folder, test_in};

const ROUTES: &str = "
- onException:
    exception: [com.shop.NoStock]
    handled: { constant: true }
    steps: [to: 'couchdb:db/failed']
- rest:
    get: [{ path: '/orders/{id}', to: 'direct:find' }]
- from:
    uri: direct:find
    steps:
      - to: 'sql:SELECT * FROM orders?dataSource=#inJava'
      - bean: { ref: pricing, method: total }
- from:
    uri: couchdb:http://admin:hunter2@db/orders
    steps:
      - filter:
          groovy: body.isLarge()
          steps: [to: 'http://{{bank.host}}/pay', to: 'seda:audit']
- from: { uri: 'seda:audit', steps: [to: 'xslt:audit.xsl'] }
- from: { uri: 'timer:tick?period={{env:PERIOD}}', steps: [process: { ref: cleaner }] }
- from: { uri: 'file:inbox', steps: [to: 'kamelet:slack-sink'] }
";

fn init_from(project: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.args(["init", "--from"]).arg(project).output().unwrap()
}

#[test]
fn the_first_suite_has_a_case_for_each_entry_and_passes() {
    let project = folder(&[
        ("a.camel.yaml", ROUTES),
        ("application.properties", "camel.main.uuidGenerator=simple"),
        ("NoStock.java", "package com.shop;\npublic class NoStock extends ShopError {}"),
        ("ShopError.java", "import java.io.IOException;\nclass ShopError extends IOException{}"),
    ]);
    assert!(init_from(project.path()).status.success());
    let suite = std::fs::read_to_string(project.path().join("routes.test.yaml")).unwrap();
    assert!(!suite.contains("hunter2"));
    insta::assert_snapshot!(suite);
    assert_eq!(test_in(project.path(), &["--format=json"]).messages(), [""; 4]);

    let again = init_from(project.path());
    assert!(String::from_utf8_lossy(&again.stderr).contains("is already there"));
}

#[test]
fn routes_that_camel_refuses_get_no_suite() {
    for (routes, words) in [
        ("- from: { uri: 'direct:a', steps: [lgo: a] }", "`lgo` is not a step"),
        ("[]", "there are no routes"),
    ] {
        let project = folder(&[("a.camel.yaml", routes)]);
        let output = init_from(project.path());
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains(words));
        assert!(!project.path().join("routes.test.yaml").exists());
    }
}
