//! Findings as people and programs read them.

use serde_json::{Value as Json, json};

use super::{Linted, Rule};
use crate::source::{Diagnostic, Sources};

/// A way to write findings.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts
    Text,
    /// A list of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A Code Quality report for GitLab
    Gitlab,
}

/// A finding, with its place as lines and columns.
struct Located<'a> {
    finding: &'a Diagnostic,
    file: String,
    start: (usize, usize),
    end: (usize, usize),
}

impl Format {
    /// The findings of every application.
    pub fn write(self, linted: &[Linted], colour: bool) -> String {
        let all =
            linted.iter().flat_map(|it| it.findings.iter().map(|finding| (finding, &it.sources)));
        let located = all.clone().map(|(finding, sources)| Located::new(finding, sources));
        match self {
            Format::Text => all.map(|(it, sources)| sources.render(it, colour) + "\n\n").collect(),
            Format::Json => format!("{:#}\n", located.map(|it| it.json()).collect::<Json>()),
            Format::Sarif => format!("{:#}\n", sarif(located.collect())),
            Format::Github => located.map(|it| it.github()).collect(),
            Format::Gitlab => format!("{:#}\n", located.map(|it| it.gitlab()).collect::<Json>()),
        }
    }
}

impl<'a> Located<'a> {
    fn new(finding: &'a Diagnostic, sources: &Sources) -> Self {
        let (span, file) = (finding.span, sources.get(finding.span.file));
        let position = |offset| file.map_or((1, 1), |file| file.position(offset));
        let end = span.start + sources.written(span).trim_end().len() as u32;
        let path = file.map_or(String::new(), |file| file.path.display().to_string());
        let file = path.replace(std::path::MAIN_SEPARATOR, "/");
        Located { finding, file, start: position(span.start), end: position(end) }
    }

    fn json(&self) -> Json {
        json!({
            "rule": self.finding.rule,
            "level": self.finding.severity.name(),
            "file": self.file,
            "line": self.start.0,
            "column": self.start.1,
            "endLine": self.end.0,
            "endColumn": self.end.1,
            "message": self.finding.message,
            "help": self.finding.help,
        })
    }

    fn github(&self) -> String {
        let escape =
            |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let file = escape(&self.file).replace(':', "%3A").replace(',', "%2C");
        let level = self.finding.severity.pick(["error", "warning", "notice"]);
        let ((line, column), (end_line, end_column)) = (self.start, self.end);
        // GitHub takes columns only for a finding on one line.
        let columns = if line == end_line {
            format!(",col={column},endColumn={end_column}")
        } else {
            String::new()
        };
        let (rule, message) = (self.finding.rule, escape(&self.finding.advice()));
        format!(
            "::{level} file={file},line={line},endLine={end_line}{columns},title={rule}::{message}\n"
        )
    }

    fn gitlab(&self) -> Json {
        let (rule, (line, column)) = (self.finding.rule, self.start);
        json!({
            "check_name": rule,
            "description": self.finding.advice(),
            "fingerprint": format!("{}:{line}:{column}:{rule}", self.file),
            "severity": self.finding.severity.pick(["major", "minor", "info"]),
            "location": {"path": self.file, "lines": {"begin": line}},
        })
    }

    fn sarif(&self) -> Json {
        const IN_PATH: &percent_encoding::AsciiSet =
            &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
        let uri = percent_encoding::utf8_percent_encode(&self.file, IN_PATH).to_string();
        let region = json!({
            "startLine": self.start.0,
            "startColumn": self.start.1,
            "endLine": self.end.0,
            "endColumn": self.end.1,
        });
        json!({
            "ruleId": self.finding.rule,
            "level": self.finding.severity.pick(["error", "warning", "note"]),
            "message": {"text": self.finding.advice()},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        })
    }
}

fn sarif(findings: Vec<Located>) -> Json {
    let found = Rule::all().filter(|rule| findings.iter().any(|it| it.finding.rule == rule.name));
    let rules = found.map(|rule| {
        json!({"id": rule.name, "shortDescription": {"text": rule.what}, "fullDescription": {"text": rule.why}})
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "arriero",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Json>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(Located::sarif).collect::<Json>(),
        }],
    })
}
