//! `test --watch`.

use std::process::Command;

use super::folder;
use crate::folders::write;
use crate::process::Process;

#[test]
fn a_save_of_the_routes_or_the_suite_grades_again() {
    let route = |text| format!("- from: {{uri: 'direct:a', steps: [{{log: {text}}}]}}");
    let suite =
        |text| format!("cases: [{{name: a, steps: [{{send: 'direct:a'}}, {{log: {text}}}]}}]");
    let home = folder(&[("a.camel.yaml", &route("uno")), ("a.test.yaml", &suite("dos"))]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    let mut watch =
        Process::spawn(command.args(["test", "--watch", "--output=out.txt"]), home.path());
    assert!(watch.wait_for(" points").starts_with("0/1"));
    for (name, text, score) in
        [("a.camel.yaml", route("dos"), "1/1"), ("a.test.yaml", suite("tres"), "0/1")]
    {
        write(home.path(), [(name, text)]);
        assert!(watch.wait_for(" points").starts_with(score), "{:#?}", watch.log);
    }
}
