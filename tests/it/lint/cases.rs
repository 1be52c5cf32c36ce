//! The cases in `tests/lint`, whose format `tests/README.md` describes.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use arriero_lint::{Rule, example};
use serde_json::json;
use tempfile::TempDir;

use super::lint;
use crate::folders::write;
use crate::judge::Judge;
use crate::process::free_address;
use crate::variants::{titled_cases, variant};

const DATABASE: &str = "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: 'jdbc:sqlite:DIR/shop.db'}
";

struct Case {
    rule: &'static Rule,
    title: String,
    /// The lines `says:`, `camel:`, `send:` and `body:`.
    heading: Vec<(String, String)>,
    text: String,
}

fn cases() -> Vec<Case> {
    titled_cases("tests/lint").iter().map(|text| Case::parse(text)).collect()
}

impl Case {
    fn parse(text: &str) -> Case {
        let mut lines = text.trim_end().lines().peekable();
        let title = lines.next().unwrap().to_owned();
        let rule = Rule::named(title.split(':').next().unwrap()).expect(&title);
        let is_heading = |line: &&str| {
            ["says: ", "camel: ", "send: ", "body: "].iter().any(|it| line.starts_with(it))
        };
        let heading = std::iter::from_fn(|| lines.next_if(is_heading)?.split_once(": "));
        let heading = heading.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Case { rule, title, heading, text: lines.collect::<Vec<_>>().join("\n") }
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.heading.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    fn variants(&self) -> usize {
        self.text
            .split('«')
            .skip(1)
            .map(|rest| rest.split('»').next().unwrap().split('¦').count())
            .max()
            .unwrap_or(1)
    }

    fn write(&self, number: usize, port: u16) -> TempDir {
        let (home, text) = (tempfile::tempdir().unwrap(), variant(&self.text, number));
        let mut files = example::files(&text);
        if text.contains("sql:")
            && !text.contains("beans")
            && !self.title.contains("no data source")
        {
            files.push(("shop.camel.yaml", DATABASE.into()));
        }
        let fill = |text: String| {
            text.replace("DIR", home.path().to_str().unwrap()).replace("PORT", &port.to_string())
        };
        write(home.path(), files.into_iter().map(|(name, text)| (name, fill(text))));
        home
    }

    fn check(&self, number: usize) -> Result<(), String> {
        let home = self.write(number, 8080);
        let linted = lint(home.path(), Some(self.rule));
        let rendered: String =
            linted.findings.iter().map(|it| linted.sources.render(it, false) + "\n").collect();
        let own = || linted.findings.iter().filter(|finding| finding.rule() == self.rule.name);
        let is_marked = |finding: &arriero_syntax::source::Diagnostic| {
            let file = &linted.sources[finding.span.file];
            let line = file.text.lines().nth(file.position(finding.span.start).0 - 1);
            line.is_some_and(|line| line.contains("# here"))
        };
        let marks = variant(&self.text, 0).matches("# here").count();
        let is_right = match number {
            0 if marks > 0 => {
                own().count() == marks
                    && own().all(is_marked)
                    && self.get("says").is_none_or(|it| rendered.contains(it))
            }
            // A near miss is free of errors of any rule, so that it is not quiet merely for being broken.
            _ => own().count() == 0 && !linted.findings.iter().any(|finding| finding.is_error()),
        };
        is_right
            .then_some(())
            .ok_or_else(|| format!("## {}, variant {number}\n{rendered}", self.title))
    }

    /// What Camel says as it starts, answers and logs; it is given more time if `awaited` is to come.
    fn transcript(&self, number: usize, sign: &str, is_awaited: bool, judge: &mut Judge) -> String {
        let port = free_address().port();
        let home = self.write(number, port);
        let paths = fs::read_dir(home.path()).unwrap().map(|entry| entry.unwrap().path());
        let is_loaded =
            |path: &Path| path.extension().is_some_and(|it| it == "yaml" || it == "properties");
        let mut files: Vec<_> = paths.filter(|path| is_loaded(path)).collect();
        files.sort();
        let properties = json!({
            "camel.server.enabled": self.text.contains("platform-http").to_string(),
            "camel.server.host": "127.0.0.1",
            "camel.server.port": port.to_string(),
        });
        let start = judge.ask(&json!({"op": "start", "files": files, "properties": properties}));
        let mut transcript = start.to_string();
        if let Some(uri) = self.get("send").filter(|_| start.get("refused").is_none()) {
            let (uri, message) =
                (uri.replace("PORT", &port.to_string()), json!({"body": self.get("body")}));
            transcript +=
                &judge.ask(&json!({"op": "send", "uri": uri, "message": message})).to_string();
        }
        for _ in 0..if is_awaited { 100 } else { 20 } {
            if transcript.contains(sign) || start.get("refused").is_some() {
                break;
            }
            thread::sleep(Duration::from_millis(50));
            transcript +=
                &judge.ask(&json!({"op": "logs"})).to_string().replace(r#"{"logs":[]}"#, "");
        }
        judge.ask(&json!({"op": "stop"}));
        transcript
    }
}

#[test]
fn rules_fire_where_marked_and_not_on_near_misses() {
    let cases = cases();
    let checks =
        cases.iter().flat_map(|case| (0..case.variants()).map(move |number| case.check(number)));
    let failures: Vec<_> = checks.filter_map(Result::err).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_has_a_case_that_fires_and_a_near_miss() {
    let cases = cases();
    // A case is text, so the test of the command line has the file that is not.
    for rule in Rule::all().filter(|rule| rule.name != "unreadable-file") {
        let is_whole = |case: &Case| {
            case.rule.name == rule.name && case.text.contains("# here") && case.variants() > 1
        };
        assert!(cases.iter().any(is_whole), "{}", rule.name);
    }
}

#[test]
#[ignore = "needs a JVM and Camel's jars"]
fn findings_show_on_camel() {
    let (mut judge, mut failures, mut shown) = (Judge::start(), Vec::new(), Vec::new());
    let only = std::env::var("ARRIERO_CASES").unwrap_or_default();
    for case in cases().iter().filter(|case| only.split(',').any(|part| case.title.contains(part)))
    {
        let Some(claim) = case.get("camel") else { continue };
        let sign = claim.trim_start_matches("not ");
        for (number, is_awaited) in [(0, sign == claim), (1, sign != claim)] {
            let transcript = case.transcript(number, sign, is_awaited, &mut judge);
            let is_sound = number == 0 || !transcript.starts_with(r#"{"refused""#);
            if transcript.contains(sign) != is_awaited || !is_sound {
                failures.push(format!("## {}, variant {number}\n{transcript}", case.title));
            }
        }
        shown.push(case.rule.name);
    }
    let unshown: Vec<_> =
        Rule::all().map(|rule| rule.name).filter(|it| !shown.contains(it)).collect();
    println!("{} cases; none for {unshown:?}", shown.len());
    assert!(failures.is_empty() && !shown.is_empty(), "{}", failures.join("\n"));
}
