//! JSON, JUnit's XML, and Gradescope's `results.json`.

use std::fmt::Write;

use arriero_syntax::terminal::{Paint, push_line};
use serde_json::{Value as Json, json};

use super::text::{explain, own_points};
use super::{Report, earned, escape};
use crate::suite::Case;
use crate::translated;
use crate::verdict::Failure;

impl Report<'_> {
    pub(super) fn json(self) -> Json {
        let tried = self
            .suites
            .iter()
            .flat_map(|graded| (0..graded.marks.len()).map(move |index| self.tried(graded, index)));
        let cases = self.marks().zip(tried).map(|(mark @ (case, failure), tried)| {
            let mut entry = json!({
                "name": self.name(case),
                "passed": failure.is_none(),
                "score": number(earned(mark)),
                "max_score": number(case.points),
                "visibility": case.visibility.to_string(),
                "message": self.message(case, failure),
                "failure": failure.as_ref().filter(|_| self.shows(case)),
            });
            if let Some(tried) = tried {
                entry["search"] = json!(tried);
            }
            entry
        });
        let coverage = self.suites.iter().flat_map(|graded| own_points(self, graded)).map(|(point, ran)| {
            json!({"place": point.place, "what": point.label, "branch": point.is_branch, "ran": ran})
        });
        json!({
            "score": number(self.score()),
            "max_score": number(self.max_score()),
            "cases": cases.collect::<Json>(),
            "notes": self.notes(),
            "differences": self.differences_json(),
            "coverage": coverage.collect::<Json>(),
        })
    }

    /// Gradescope hides each case itself, so every message is whole.
    pub(super) fn gradescope(self) -> Json {
        // Every student sees the output at the top, whatever the teacher has asked for.
        let public = Report { shows_hidden: false, ..self };
        let mut output = self.notes();
        output.extend(self.suites.iter().flat_map(|graded| public.difference_lines(graded)));
        let tests = self.marks().map(|mark @ (case, failure)| {
            json!({
                "name": &*case.name,
                "status": if failure.is_none() { "passed" } else { "failed" },
                "score": number(earned(mark)),
                "max_score": number(case.points),
                "visibility": case.visibility.to_string(),
                "output": Report { shows_hidden: true, ..self }.message(case, failure),
                "output_format": "text",
            })
        });
        json!({
            "score": number(self.score()),
            "output": output.join("\n\n"),
            "output_format": "text",
            "tests": tests.collect::<Json>(),
        })
    }

    pub(super) fn junit(self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
        for graded in self.suites {
            let (suite, tests) = (escape(&graded.suite.name), graded.marks.len());
            let failures = graded.marks.iter().filter(|(_, failure)| failure.is_some()).count();
            push_line!(
                xml,
                r#"  <testsuite name="{suite}" tests="{tests}" failures="{failures}">"#
            );
            for (case, failure) in &graded.marks {
                let start = format!(
                    r#"    <testcase name="{}" classname="{suite}""#,
                    escape(self.name(case))
                );
                let message = escape(&self.message(case, failure));
                match message.lines().next() {
                    None => push_line!(xml, "{start}/>"),
                    Some(first) => push_line!(
                        xml,
                        "{start}>\n      <failure message=\"{first}\">{message}</failure>\n    </testcase>"
                    ),
                }
            }
            let notes = [graded.all_notes(), self.difference_lines(graded)].concat();
            if !notes.is_empty() {
                push_line!(xml, "    <system-err>{}</system-err>", escape(&notes.join("\n\n")));
            }
            xml.push_str("  </testsuite>\n");
        }
        xml + "</testsuites>\n"
    }

    fn message(self, case: &Case, failure: &Option<Failure>) -> String {
        match failure {
            None => String::new(),
            Some(failure) if self.shows(case) => {
                explain(failure, self.language(), Paint(false)).trim_end().into()
            }
            Some(_) => translated!(
                self.language(),
                "The details of this case are hidden.",
                "Los detalles de este caso están ocultos."
            ),
        }
    }

    fn notes(self) -> Vec<String> {
        self.suites.iter().flat_map(|graded| graded.all_notes()).collect()
    }
}

/// `3` rather than `3.0`.
pub(super) fn number(points: f64) -> Json {
    points.to_string().parse().unwrap_or_default()
}
