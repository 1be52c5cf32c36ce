//! `lint --fix` on the spellings of Camel 3, and with `--canonical` on the short forms.

use std::fs;
use std::process::Command;

use crate::folders::folder;

/// The text of a file once `lint` with these flags has fixed it, and finds nothing more.
fn fixed(text: &str, flags: &[&str]) -> String {
    let home = folder([("a.camel.yaml", text)]);
    let mut lint = Command::new(env!("CARGO_BIN_EXE_arriero"));
    lint.args(["lint", "--fix", "--deny=warnings"]).args(flags).current_dir(&home);
    let output = lint.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    fs::read_to_string(home.path().join("a.camel.yaml")).unwrap()
}

#[test]
fn camel_3_becomes_camel_4() {
    let old = "\
- route:
    from:
        uri: direct:a   # four spaces
    steps:
      # first
      - set-header: {name: a, constant: b}

      - tod: log:a
      - load-balance: {round-robin: {}, steps: [log: a]}
- from:
    uri: direct:b
  steps:
  - aggregate:
      strategy-ref: '#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy'
      completion-size: 2
      correlation-expression: {constant: a}
      steps: [log: a]
";
    let new = "\
- route:
    from:
        uri: direct:a   # four spaces
        steps:
          # first
          - setHeader: {name: a, constant: b}

          - toD: log:a
          - loadBalance: {roundRobinLoadBalancer: {}, steps: [log: a]}
- from:
    uri: direct:b
    steps:
    - aggregate:
        aggregationStrategy: '#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy'
        completion-size: 2
        correlation-expression: {constant: a}
        steps: [log: a]
";
    assert_eq!(fixed(old, &[]), new);

    let kamelet = "kind: Kamelet\nmetadata: {name: a}\nspec:\n  flow:\n    from: {uri: 'kamelet:source', steps: [log: a]}\n";
    assert_eq!(fixed(kamelet, &[]), kamelet.replace("flow", "template"));
}

const SHORT: &str = r#"# Greets.
- from:
    uri: direct:a
    steps:
      - setBody:  # why
          simple: |
            ¡Hola,

              ${body}!
      - log: "${body}"  # kept
      # between
      - split: {tokenize: ",", steps: [to: 'log:a'], stop-on-exception: true}
"#;

const CANONICAL: &str = r#"# Greets.
- route:
    from:
      uri: direct:a
      steps:
        - setBody:  # why
            expression:
              simple:
                expression: |
                  ¡Hola,

                    ${body}!
        - log:
            message: "${body}"  # kept
        # between
        - split: {expression: {tokenize: {token: ","}}, steps: [to: {uri: 'log:a'}], stopOnException: true}
"#;

#[test]
fn the_canonical_form_keeps_comments_and_line_endings() {
    assert_eq!(fixed(SHORT, &[]), SHORT);
    assert_eq!(fixed(SHORT, &["--canonical"]), CANONICAL);
    let [short, canonical] = [SHORT, CANONICAL].map(|text| text.replace('\n', "\r\n"));
    assert_eq!(fixed(&short, &["--canonical"]), canonical);
}

#[test]
fn a_file_with_aliases_is_reported_and_left_alone() {
    let text = "- from: {uri: 'direct:a', steps: [setBody: &a {constant: a}, validate: *a]}\n";
    let home = folder([("a.camel.yaml", text)]);
    let mut lint = Command::new(env!("CARGO_BIN_EXE_arriero"));
    let output = lint.args(["lint", "--fix", "--canonical"]).current_dir(&home).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("warning[compact-notation]"));
    assert_eq!(fs::read_to_string(home.path().join("a.camel.yaml")).unwrap(), text);
}
