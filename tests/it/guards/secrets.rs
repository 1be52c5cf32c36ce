//! A password, planted where things go wrong, is in no log, error or report.

use super::{RUN, once, output};
use crate::process::reserve_port;

const SECRET: &str = "s3cr3tPw";

/// `<secret>` is the password and `<closed>` a port of ours where nothing listens.
#[track_caller]
fn check(routes: &str, properties: &str, evidence: &str) {
    let (closed, _reserved) = reserve_port();
    let fill =
        |text: &str| text.replace("<secret>", SECRET).replace("<closed>", &closed.to_string());
    let suite = "cases: [{name: a, steps: [log: never]}]".to_owned();
    let files = [
        ("a.camel.yaml", fill(routes)),
        ("application.properties", fill(properties)),
        ("a.test.yaml", suite),
    ];
    let logged = output(&files, &format!("{RUN} --logging-level=trace"));
    assert!(logged.contains(evidence), "{logged}");
    for said in [logged, output(&files, "lint . --format=json"), output(&files, "test .")] {
        assert!(!said.contains(SECRET), "{said}");
    }
}

#[test]
fn in_a_uri() {
    for (uri, evidence) in [
        ("http://ana:<secret>@<closed>/a", "a login in the address"),
        ("http://<closed>/a?token=<secret>&authUsername=ana&authPassword=<secret>", "refused"),
        ("http://ana:<secret>/x@<closed>/a", "is not an address"),
        (
            "sftp://ana@<closed>/a?password=RAW(<secret>)&maximumReconnectAttempts=0",
            "Cannot connect",
        ),
        ("sftp://ana@<closed>/a?pasword=<secret>", "did you mean `password`"),
        ("sftp://ana@<closed>/a?disconnect=true?password=<secret>", "is not `true` or `false`"),
        ("direct:nobody?password=<secret>", "not an option"),
    ] {
        check(&once(&format!("to: '{uri}'")), "", evidence);
    }
    check(&once("toD: 'http://<closed>/${id}?apiKey=<secret>'"), "", "refused");
}

#[test]
fn in_a_bean() {
    for (url, evidence) in [
        ("jdbc:postgresql://<closed>/a?password=<secret>", "CannotGetJdbcConnection"),
        ("jdbc:sqlserver://<closed>;pwd=<secret>", "sqlserver"),
    ] {
        let class = "org.postgresql.ds.PGSimpleDataSource";
        let properties = format!("{{url: '{url}', user: ana, password: <secret>}}");
        let beans = format!("- beans: [{{name: db, type: {class}, properties: {properties}}}]\n");
        check(&(beans + &once("to: 'sql:SELECT 1'")), "", evidence);
    }
}

#[test]
fn in_a_property() {
    check(&once("to: 'log:a?showAll={{db.password}}'"), "db.password=<secret>", "`xxxxxx` is not");
    check(&once("log: a"), r"db.contraseña.prod=\u<secret>", "four hex digits");
}

#[test]
fn masking_takes_no_longer_than_reading() {
    for piece in ["password=", "password=a&", "://"] {
        let routes = once(&format!("lgo: '{}'", piece.repeat(40_000)));
        assert!(output(&[("a.camel.yaml", routes)], RUN).contains("`lgo` is not a step"));
    }
}
