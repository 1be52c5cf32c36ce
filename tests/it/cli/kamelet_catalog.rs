//! Kamelets from the jar of Camel's catalog.

use std::path::Path;
use std::process::Command;

use crate::folders::folder;
use crate::grading::hand_in::zip;

const ROUTES: &str = "
- from:
    uri: timer:once?delay=0&repeatCount=1
    steps: [to: 'kamelet:greet-action', to: 'kamelet:set-body-action?value=built in', log: '${body}']";

/// A catalog whose `greet-action` logs `words`.
fn write_jar(path: &Path, words: &str) {
    let kamelet = |name: &str, step: &str| {
        format!(
            "{{apiVersion: camel.apache.org/v1, kind: Kamelet, metadata: {{name: {name}}}, \
             spec: {{template: {{from: {{uri: 'kamelet:source', steps: [{step}]}}}}}}}}"
        )
    };
    let greet = kamelet("greet-action", &format!("log: {words}"));
    let set_body = kamelet("set-body-action", "log: '{{value}} {{extra}} in the jar'");
    let jar = zip(&[
        ("kamelets/greet-action.kamelet.yaml", greet.as_bytes()),
        ("kamelets/set-body-action.kamelet.yaml", set_body.as_bytes()),
    ]);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, jar).unwrap();
}

/// All that a run prints, in a folder that is the user's home too.
fn run(home: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.current_dir(home).env("HOME", home).args(["run", "a.camel.yaml", "--max-messages=1"]);
    let output = command.args(arguments).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in {text}");
}

#[test]
fn the_catalog_is_the_named_jar_or_else_the_fittest_in_maven() {
    let home = folder([("a.camel.yaml", ROUTES), ("bad.jar", "no zip")]);
    let home = home.path();
    assert_has(&run(home, &[]), "is not built in");

    let maven = home.join(".m2/repository/org/apache/camel/kamelets/camel-kamelets");
    for version in ["3.22.0", "4.9.0", "4.18.0", "4.23.0"] {
        let jar = maven.join(format!("{version}/camel-kamelets-{version}.jar"));
        write_jar(&jar, &format!("hello from v{version}"));
    }
    let log = run(home, &[]);
    assert_has(&log, "hello from v4.18.0");
    assert!(log.contains("built in") && !log.contains("in the jar"), "{log}");
    assert_has(&run(home, &["--prop=camel.jbang.kameletsVersion=4.9.0"]), "hello from v4.9.0");

    write_jar(&home.join("own.jar"), "hello from my own");
    assert_has(&run(home, &["--local-kamelet-dir=own.jar"]), "hello from my own");
    assert_has(&run(home, &["--local-kamelet-dir=bad.jar"]), "cannot read the Kamelets in");
}

#[test]
fn the_catalog_takes_over_where_a_built_in_kamelet_lacks_a_parameter() {
    let home = folder([("a.camel.yaml", &ROUTES.replace("value=built in", "value=a&extra=b"))]);
    write_jar(&home.path().join("own.jar"), "hello");
    assert_has(&run(home.path(), &["--local-kamelet-dir=own.jar"]), "a b in the jar");
}
