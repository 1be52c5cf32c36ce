//! `--format html`, as headless Chromium shows it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value as Json, json};

use super::{CANARY, folder, test, test_in};

const MARKUP: &str = "<img src=x onerror=\"document.title='run'\">&amp;";

/// Opens `page` in a frame, and returns what `script`, the body of a function, makes of it.
fn inspect(home: &Path, page: &str, script: &str) -> Json {
    let harness = format!(
        r#"<meta charset=utf-8><iframe width=1280 height=800 src="{page}"></iframe><script>
        onload = () => {{
          const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
          const texts = selector => all(selector).map(it => it.innerText.replace(/\s+/g, " ").trim());
          const found = (() => {{ {script} }})();
          document.body.textContent = "FOUND=" + encodeURIComponent(JSON.stringify(found)) + "&";
        }}</script>"#
    );
    fs::write(home.join("harness.html"), harness).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
            .split(' '),
    );
    #[cfg(unix)]
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", home.join("profile").display()));
    let output = chromium.arg(home.join("harness.html")).output().expect("chromium is on the path");
    let dom = String::from_utf8(output.stdout).unwrap();
    let found = dom.split_once("<body>FOUND=").and_then(|(_, rest)| rest.split_once('&'));
    let found = found.unwrap_or_else(|| panic!("{dom}{}", String::from_utf8_lossy(&output.stderr)));
    percent_encoding::percent_decode_str(found.0).decode_utf8().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn opening_a_case_shows_its_timeline_and_lights_up_its_path() {
    let run = test(&["tests/grading/failures", "--format=html"]);
    run.assert_status(1);
    let script = r#"
        const green = frames[0].getComputedStyle(all(".legend .lit")[0]).backgroundColor;
        const lit = () => all(".step").filter(it => frames[0].getComputedStyle(it).backgroundColor == green);
        const now = () => [texts("[open] summary span"), lit().map(it => it.querySelector("b").innerText)];
        const first = now(), hint = texts("[open] .hint");
        all("summary")[2].click();
        return {
          score: texts(".score"), first, hint, then: now(), waits: texts("[open] .wait"),
          bars: all("[open] .wait i").map(it => it.style.width), never: texts(".step.never span"),
          hidden: texts("p.mark"), fits: page.documentElement.scrollWidth <= 1280,
        };"#;
    let expected = json!({
        "score": ["0.1 / 4.3 1 of 6 cases passed"],
        "first": [["a wrong <reply>"], ["choice", "when", "setBody"]],
        "hint": ["Rare books are lent too."],
        "then": [["a failure that nobody asked about"], ["choice", "otherwise", "to", "onException"]],
        "waits": [
            "0.00 s waits 30.00s before retry 1 loans:18",
            "30.00 s waits 30.00s before retry 2 loans:18",
        ],
        "bars": ["50%", "50%"],
        "never": ["when ${body} == 'lost'", "stop"],
        "hidden": ["✗ too many calls details hidden 0 / 1"],
        "fits": true,
    });
    assert_eq!(inspect(folder(&[("a.html", &run.stdout)]).path(), "a.html", script), expected);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium"]
fn a_class_has_its_table_and_what_students_write_stays_text() {
    let route = |body: &str| {
        json!([{"route": {"id": MARKUP, "from": {"uri": "direct:a", "steps": [{"setBody": {"constant": body}}]}}}])
            .to_string()
            .replacen('[', "- ", 1)
            .trim_end_matches(']')
            .to_owned()
    };
    let suite = format!(
        "editable: [a.camel.yaml]\ncases:
  - {{name: easy, steps: [{{send: 'direct:a'}}, {{reply: {{body: {{$not: x}}}}}}]}}
  - {{name: hard, steps: [{{send: 'direct:a'}}, {{reply: {{body: ok}}, hint: Say ok.}}]}}
  - {{name: secret, visibility: hidden, steps: [{{send: 'direct:a'}}, {{log: no {CANARY}, hint: {CANARY}}}]}}"
    );
    let home = folder(&[
        ("project/a.test.yaml", &suite),
        (
            "project/own.camel.yaml",
            &format!("- from: {{uri: 'direct:{CANARY}', steps: [{{log: a}}]}}"),
        ),
        ("class/Ñu/a.camel.yaml", &route("ok")),
        (&format!("class/{MARKUP}#?/a.camel.yaml"), &route(MARKUP)),
        ("class/broken/a.camel.yaml", &format!("- {MARKUP}: 1")),
    ]);
    let arguments = ["project", "--submissions=class", "--format=html", "--output=out"];
    test_in(home.path(), &arguments).assert_status(1);
    let look = |page: &str, script: &str| {
        let script = format!(
            "return [all('img, script').length, page.body.innerHTML.includes('{CANARY}'), {script}]"
        );
        let mut found = inspect(home.path(), page, &script);
        assert_eq!((&found[0], &found[1]), (&json!(0), &json!(false)), "{page}");
        found[2].take()
    };
    let class =
        look("out/index.html", "[texts('tbody tr'), texts('.hard'), all('a').map(it => it.href)]");
    let rows =
        [&format!("{MARKUP}#? 1 ✓ ✗ ✗"), "broken 0 ✗ ✗ ✗ The routes do not load", "Ñu 2 ✓ ✓ ✗"];
    assert_eq!(class[0], json!(rows));
    let hardest: Vec<_> =
        class[1].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(hardest[..2], ["3 secret 3 of 3", "2 hard 2 of 3 1 of them: Say ok."]);
    let page = |row: usize| class[2][row].as_str().unwrap();
    let student = look(page(0), "[texts('h1'), texts('.step span')]");
    let steps = [format!("{MARKUP} from direct:a"), format!("setBody {MARKUP}")];
    assert_eq!(student, json!([[format!("{MARKUP}#?")], steps]));
    assert!(look(page(1), "texts('pre')[0]").as_str().unwrap().contains(MARKUP));
}
