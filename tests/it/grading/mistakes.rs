//! The search for faults on the twins in `tests/mistakes`, whose format `tests/README.md` describes.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value as Json;
use tempfile::TempDir;

use super::test_in;
use crate::folders::{folder, write};
use crate::servers::{Database, Kind, Server};
use crate::variants::{titled_cases, variant};

/// The tables that every case has.
pub const TABLES: &str = include_str!("shop.sql");

/// One of the two versions of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twin {
    Faulty,
    Mended,
}

/// A mistake that works until something fails.
pub struct Mistake {
    title: String,
    /// The kinds of fault to search for, each with a part of its finding.
    findings: Vec<(String, String)>,
    files: String,
}

impl Mistake {
    fn all() -> Vec<Mistake> {
        let parse = |text: String| {
            let (heading, files) = text.split_once("\n=== ").unwrap();
            let mut lines = heading.lines();
            let title = lines.next().unwrap().into();
            let findings = lines.map(|line| line.split_once(": ").unwrap());
            let findings = findings.map(|(kinds, words)| (kinds.into(), words.into())).collect();
            Mistake { title, findings, files: files.into() }
        };
        titled_cases("tests/mistakes").into_iter().map(parse).collect()
    }

    pub fn named(title: &str) -> Mistake {
        Mistake::all().into_iter().find(|mistake| mistake.title == title).unwrap()
    }

    fn sections(&self, twin: Twin) -> BTreeMap<String, String> {
        let text = variant(&self.files, twin as usize);
        let sections = text.split("\n=== ").map(|section| section.split_once('\n').unwrap());
        sections.map(|(name, text)| (name.into(), format!("{}\n", text.trim_end()))).collect()
    }

    /// A folder with the routes of a twin, whose services all use `database`.
    pub fn routes(&self, twin: Twin, database: &Database) -> TempDir {
        let mut files = self.sections(twin);
        files.retain(|name, _| name.ends_with(".camel.yaml"));
        let home = folder(&files);
        let beans = files.keys().map(|name| Path::new(name).with_file_name("beans.camel.yaml"));
        write(home.path(), beans.map(|name| (name, database.beans())));
        home
    }

    /// The same with a suite, whose one case is named `it`.
    pub(super) fn project(&self, twin: Twin, engine: &str, faults: &str) -> TempDir {
        let home = self.routes(twin, &Database::sqlite_file(Path::new("unused.db")));
        let sections = self.sections(twin);
        let steps: String =
            sections["steps"].lines().map(|line| format!("      {line}\n")).collect();
        let keys = sections.get("suite").map_or("", String::as_str);
        let suite = format!(
            "databases: {{dataSource: {{engine: {engine}, setup: shop.sql}}}}\n\
             {keys}cases:\n  - name: it\n    faults: {faults}\n    steps:\n{steps}"
        );
        write(home.path(), [("shop.test.yaml", &*suite), ("shop.sql", TABLES)]);
        home
    }

    /// Holds the search to each finding, and to a pass of the mended twin.
    fn check(&self, engine: &str, arguments: &[&str]) {
        let grade = |twin, faults: &str| {
            let home = self.project(twin, engine, faults);
            test_in(home.path(), &[arguments, &["--format=json"]].concat())
        };
        let title = &self.title;
        for (kinds, words) in &self.findings {
            let run = grade(Twin::Faulty, kinds);
            assert!(finding(&run.json()).contains(words), "{title}, {kinds}: {}", run.stdout);
            run.assert_status(1);
        }
        // Pairs take most of the time, so all are tried only where one is the finding.
        let needs_pair = self.findings.iter().any(|(_, words)| words.contains("; "));
        let run = grade(Twin::Mended, if needs_pair { "all" } else { "{pairs: 5}" });
        assert_eq!(run.status, 0, "{title}: {}{}", run.stdout, run.stderr);
        assert!(run.json()["cases"][0]["search"]["pairs"].as_u64() >= Some(5), "{title}");
    }
}

/// The faults that made the first case of a report fail.
pub(super) fn finding(report: &Json) -> String {
    let faults =
        report["cases"][0]["failure"]["finding"]["faults"].as_array().into_iter().flatten();
    Vec::from_iter(faults.map(|fault| fault.as_str().unwrap())).join("; ")
}

#[test]
fn each_faulty_twin_fails_and_each_mended_one_passes() {
    let mistakes = Mistake::all();
    assert!(mistakes.len() >= 12);
    mistakes.iter().for_each(|mistake| mistake.check("sqlite", &[]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn so_they_do_on_postgres() {
    let url = Server::shared(Kind::Postgres).database().url;
    let login = format!("user={}&password={}", crate::servers::USER, crate::servers::PASSWORD);
    let url = format!("--database-url={url}{}{login}", if url.contains('?') { '&' } else { '?' });
    for title in [
        "retry without a key",
        "two writes with no transaction",
        "a transaction that is repeated after it has committed",
        "a count that is read and then written",
    ] {
        Mistake::named(title).check("postgres", &[&url]);
    }
}
