//! `arriero lsp`, as Neovim sees it.

use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

use crate::folders::folder;
use crate::process::repository;

const MAIN: &str = "main.camel.yaml";
const XML: &str = "more.camel.xml";
const FILES: [(&str, &str); 3] = [
    (
        MAIN,
        r##"- route:
    routeConfigurationId: retry
    from:
      uri: timer:tick
      parameters:
        period: 500
      steps:
        - setVariable: {name: código, constant: 429}
        - log: {message: "😀 ${variable.código} ${uppercase()}", loggingLevel: WARN}
        - to: direct:save
"##,
    ),
    (
        "my orders.camel.yaml",
        r##"- beans:
    - name: orders
      type: "#class:org.springframework.jdbc.datasource.DriverManagerDataSource"
      properties: {url: "jdbc:sqlite:orders.db"}
- routeConfiguration:
    id: retry
    errorHandler: {defaultErrorHandler: {}}
- from:
    uri: direct:save
    steps:
      - to: "sql:delete from orders?dataSource=#orders"
"##,
    ),
    (XML, r#"<route><from uri="timer:xml"/><to uri="direct:save"/></route>"#),
];

/// What the editor shows after each action; `client.lua` says what one is.
fn in_neovim<const N: usize>(actions: [Json; N]) -> [Json; N] {
    let project = folder(FILES);
    let output = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-S"])
        .arg(repository("tests/it/editor/client.lua"))
        .env("ARRIERO", env!("CARGO_BIN_EXE_arriero"))
        .env("ARRIERO_SCRIPT", Json::from_iter(actions).to_string())
        .current_dir(&project)
        .stdin(Stdio::null())
        .output()
        .expect("Neovim should be on the path");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let shown = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    shown.map(Result::unwrap).collect::<Vec<_>>().try_into().unwrap()
}

#[test]
#[ignore = "needs Neovim"]
fn findings_follow_unsaved_edits_in_any_file_and_can_be_fixed() {
    let other = FILES[1].0;
    let [misspelt, fixed, none, broken, mended] = in_neovim([
        json!({"act": "findings", "file": MAIN, "old": "loggingLevel", "new": "logingLevel", "count": 1}),
        json!({"act": "fix", "file": MAIN, "new": "log‸ingLevel"}),
        json!({"act": "findings", "file": MAIN, "new": "", "count": 0}),
        json!({"act": "findings", "file": other, "old": "id: retry", "new": "id: other", "count": 1}),
        json!({"act": "findings", "file": other, "old": "id: other", "new": "id: retry", "count": 0}),
    ]);
    assert!(
        misspelt[0][0].as_str().unwrap().ends_with("did you mean `loggingLevel`?"),
        "{misspelt}"
    );
    assert_eq!(misspelt[0][1], "logingLevel");
    assert_eq!(fixed, FILES[0].1.lines().nth(8).unwrap().trim());
    assert_eq!((none, &broken[0][1], mended), (json!([]), &json!("retry"), json!([])));
}

#[test]
#[ignore = "needs Neovim"]
fn half_written_routes_are_completed() {
    let last = "- to: direct:save";
    let cases = [
        (last, "- setB‸", "setBody: ", "uri"),
        (last, "- to: direct:‸", "save", "tick"),
        (last, "- to: se‸", "seda", "timer"),
        (last, "- to: seda:a?size=1&block‸", "blockWhenFull", "concurrentConsumers"),
        (last, "- to: \"sql:x?dataSource=#‸", "orders", "retry"),
        (last, "- log: \"${upp‸", "uppercase", "código"),
        (last, "- log: a ${variable.‸", "código", "uppercase"),
        (last, "- log: {message: a, ‸", "logName: ", "message: "),
        (last, "- setHeader:\n            name: a\n            ‸", "simple: ", "name: "),
        ("WARN", "‸", "DEBUG", "true"),
        ("period: 500", "period: 500\n        rep‸", "repeatCount: ", "period: "),
        ("Id: retry", "Id: ‸", "retry", "orders"),
    ];
    for (old, new, offered, not_offered) in cases {
        let [items] =
            in_neovim([json!({"act": "completion", "file": MAIN, "old": old, "new": new})]);
        let items = items.as_array().unwrap_or_else(|| panic!("nothing for {new}"));
        let offers = |text| items.iter().any(|item| item["textEdit"]["newText"] == text);
        assert!(offers(offered) && !offers(not_offered), "{new}: {items:?}");
    }
}

#[test]
#[ignore = "needs Neovim"]
fn xml_has_findings_and_its_values_are_completed() {
    let [items, findings] = in_neovim([
        json!({"act": "completion", "file": XML, "old": "direct:save", "new": "direct:‸"}),
        json!({"act": "findings", "file": XML, "old": "direct:", "new": "drect:save", "count": 1}),
    ]);
    let offered = items.as_array().unwrap().iter().map(|item| &item["textEdit"]["newText"]);
    assert_eq!(Vec::from_iter(offered), ["save"]);
    assert_eq!(findings[0][1], "drect");
}

#[test]
#[ignore = "needs Neovim"]
fn hovering_explains_steps_options_functions_and_variables() {
    let cases = [
        ("set‸Variable", "**setVariable**"),
        ("set‸Variable", "The body is null here."),
        ("per‸iod", "The default is `1000`"),
        ("ti‸mer", "every so often"),
        ("upper‸case", "`${uppercase()}`"),
        ("variable.có‸digo", "Set in `main.camel.yaml:8`"),
    ];
    let shown = in_neovim(cases.map(|(new, _)| json!({"act": "hover", "file": MAIN, "new": new})));
    for (hover, (place, text)) in shown.iter().zip(cases) {
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|it| it.contains(text)),
            "{place}: {hover}"
        );
    }
}

#[test]
#[ignore = "needs Neovim"]
fn routes_beans_and_configurations_lead_to_their_definitions() {
    let cases = [(MAIN, "direct:sa‸ve", 8), (MAIN, "re‸try", 5), (FILES[1].0, "#ord‸ers", 1)];
    let shown = in_neovim(
        cases.map(|(file, new, _)| json!({"act": "definition", "file": file, "new": new})),
    );
    for (places, (_, name, line)) in shown.iter().zip(cases) {
        assert!(
            places[0]["uri"].as_str().is_some_and(|it| it.ends_with("/my%20orders.camel.yaml")),
            "{name}: {places}"
        );
        assert_eq!(places[0]["range"]["start"]["line"], line, "{name}");
    }
}
