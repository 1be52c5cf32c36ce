//! Each type of body into each step that needs one. What lint reports must fail on both engines.

use std::process::Command;

use serde_json::{Value as Json, json};

use super::lint;
use crate::folders::folder;
use crate::judge::Judge;

/// Steps that leave a body of a known type.
const SOURCES: [&str; 17] = [
    "log: nothing",
    "setBody: {constant: '[{\"a\": 1}]'}",
    "setBody: {constant: '7'}",
    "setBody: {constant: '<a>1</a>'}",
    "setBody: {constant: {expression: 7, resultType: Integer}}",
    "setBody: {constant: {expression: true, resultType: Boolean}}",
    "setBody: {constant: '7'}, convertBodyTo: 'byte[]'",
    "setBody: {constant: '{\"a\": 1}'}, convertBodyTo: 'byte[]'",
    "setBody: {constant: {expression: 7, resultType: Integer}}, marshal: {json: {}}",
    "setBody: {constant: '{\"a\": 1}'}, unmarshal: {json: {}}",
    "setBody: {constant: '{\"a\": 1}'}, unmarshal: {json: {unmarshalType: java.util.Map}}",
    "setBody: {constant: 'a,b'}, unmarshal: {csv: {}}",
    "setBody: {constant: '{\"a\": {\"a\": 1}}'}, setBody: {jq: .a}",
    "setBody: {constant: '[[1]]'}, setBody: {jq: .}",
    "setBody: {constant: '<a>1</a>'}, setBody: {xpath: /a}",
    "setBody: {constant: '<a>1</a>'}, convertBodyTo: org.w3c.dom.Document",
    "setBody: {constant: 'a,b'}, setBody: {tokenize: ','}",
];

const STEPS: [&str; 28] = [
    "convertBodyTo: Integer",
    "convertBodyTo: Double",
    "convertBodyTo: Boolean",
    "convertBodyTo: 'byte[]'",
    "convertBodyTo: java.io.InputStream",
    "convertBodyTo: java.math.BigDecimal",
    "convertBodyTo: java.util.List",
    "convertBodyTo: java.util.Map",
    "convertBodyTo: java.util.Date",
    "convertBodyTo: com.fasterxml.jackson.databind.JsonNode",
    "convertBodyTo: org.w3c.dom.Document",
    "marshal: {json: {}}",
    "marshal: {csv: {}}",
    "marshal: {base64: {}}",
    "marshal: {gzipDeflater: {}}",
    "marshal: {zipFile: {}}",
    "unmarshal: {json: {}}",
    "unmarshal: {csv: {}}",
    "unmarshal: {yaml: {}}",
    "setBody: {jq: .}",
    "setBody: {jsonpath: $}",
    "setBody: {xpath: /a}",
    "log: '${body[a]}'",
    "log: '${body[0]}'",
    "log: '${body.a}'",
    "log: '${body.size()}'",
    "log: '${body.trim()}'",
    "to: 'file:DIR/out'",
];

/// A pair that works, to show that one can pass.
const CONTROL: &str = "setBody: {constant: 7}, convertBodyTo: Long";

const RULES: [&str; 5] =
    ["no-body", "body-type", "body-not-sendable", "field-on-text", "field-as-method"];

/// The steps of each pair that lint reports.
fn reported() -> Vec<String> {
    let pairs = SOURCES.iter().flat_map(|source| STEPS.map(|step| format!("{source}, {step}")));
    let pairs: Vec<_> = pairs.collect();
    let route = |(number, steps)| format!("- from: {{uri: 'timer:t{number}', steps: [{steps}]}}\n");
    let routes: String = pairs.iter().enumerate().map(route).collect();
    let linted = lint(folder([("a.camel.yaml", routes)]).path(), None);
    let findings = linted.findings.iter().filter(|finding| RULES.contains(&finding.rule()));
    let lines = findings.map(|it| linted.sources[it.span.file].position(it.span.start).0);
    let reported: Vec<_> = lines.map(|line| pairs[line - 1].clone()).collect();
    assert!(reported.len() > 200, "only {} of {} pairs", reported.len(), pairs.len());
    reported
}

/// One route that logs the steps of each pair that gets to its end.
fn trials(pairs: &[String], from: &str, folder: &str) -> String {
    let mut route = format!("- from:\n    uri: {from}\n    steps:\n");
    for steps in pairs.iter().map(String::as_str).chain([CONTROL]) {
        let passed = Json::from(format!("passed {}", steps.replace(['$', '{', '}'], "")));
        let steps = steps.replace("DIR", folder);
        route += &format!(
            "      - setBody: {{simple: '${{null}}'}}
      - doTry:
          steps: [{steps}, log: {passed}]
          doCatch: [{{exception: [java.lang.Exception], steps: [removeHeaders: '*']}}]\n"
        );
    }
    route
}

fn assert_only_control_passed(log: &str) {
    let passed: Vec<_> = log.lines().filter(|line| line.contains("passed ")).collect();
    let is_control = matches!(passed[..], [only] if only.contains("convertBodyTo: Long"));
    assert!(is_control, "{}\n{log:.500}", passed.join("\n"));
}

#[test]
fn each_reported_pair_fails() {
    let home = folder([("a.camel.yaml", trials(&reported(), "timer:t?delay=0", "."))]);
    let mut run = Command::new(env!("CARGO_BIN_EXE_arriero"));
    let output = run.args(["run", "--max-messages=1"]).current_dir(&home).output().unwrap();
    assert_only_control_passed(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
#[ignore = "needs a JVM and Camel's jars"]
fn each_reported_pair_fails_on_camel() {
    let (pairs, out) = (reported(), tempfile::tempdir().unwrap());
    let routes = trials(&pairs, "direct:in", out.path().to_str().unwrap());
    let home = folder([("a.camel.yaml", routes)]);
    let mut judge = Judge::start();
    let start = judge.ask(&json!({"op": "start", "files": [home.path().join("a.camel.yaml")]}));
    judge.ask(&json!({"op": "send", "uri": "direct:in", "message": {}}));
    println!("{} of {} pairs", pairs.len(), SOURCES.len() * STEPS.len());
    assert_only_control_passed(&format!("{start}\n{:#}", judge.ask(&json!({"op": "stop"}))));
}
