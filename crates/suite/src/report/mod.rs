//! Results, for people and for other programs.

mod class;
mod differences;
mod formats;
mod html;
mod same_mistake;
mod text;

use arriero_syntax::terminal::Paint;
pub use class::{Class, Row};

use super::search::Tried;
use super::suite::{Case, Visibility};
use super::verdict::{CauseKind, Failure};
use super::{Graded, Language};
use crate::translated;

/// How a report is written.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Gradescope,
    Csv,
    Html,
}

impl Format {
    /// The extension of a file in this format.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Text => "txt",
            Format::Json | Format::Gradescope => "json",
            Format::Junit => "xml",
            Format::Csv => "csv",
            Format::Html => "html",
        }
    }
}

/// The results of one submission.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub student: &'a str,
    pub suites: &'a [Graded<'a>],
    /// Whether it tells why the cases that are not `visible` failed.
    pub shows_hidden: bool,
}

impl<'a> Report<'a> {
    /// The whole report. Only text is ever coloured.
    pub fn render(self, format: Format, colour: bool) -> String {
        match format {
            Format::Text => self.text(Paint(colour)),
            Format::Json => format!("{:#}\n", self.json()),
            Format::Gradescope => format!("{:#}\n", self.gradescope()),
            Format::Junit => self.junit(),
            Format::Csv => {
                let cases = self.marks().map(|it| it.0);
                let class = Class::new(String::new(), self.language(), cases, vec![self.row()]);
                class.csv_with(self.marks().map(|(case, _)| self.name(case)))
            }
            Format::Html => self.html(),
        }
    }

    /// Whether every case passed.
    pub fn passed(self) -> bool {
        self.marks().all(|(_, failure)| failure.is_none())
    }

    fn marks(self) -> impl Iterator<Item = &'a (&'a Case, Option<Failure>)> {
        self.suites.iter().flat_map(|graded| &graded.marks)
    }

    fn score(self) -> f64 {
        total(self.marks().map(earned))
    }

    fn max_score(self) -> f64 {
        total(self.marks().map(|(case, _)| case.points))
    }

    /// That of the first suite.
    fn language(self) -> Language {
        self.suites.first().map_or(Language::English, |graded| graded.suite.language)
    }

    /// A case's name, without the row of its table if the case is hidden.
    fn name(self, case: &Case) -> &str {
        case.masked_name.as_deref().filter(|_| !self.shows(case)).unwrap_or(&case.name)
    }

    /// Whether a case that may be explained reached a point. The path of a hidden one would tell its input.
    fn reached(self, graded: &Graded, point: usize) -> bool {
        let mut cases = graded.marks.iter().zip(&graded.traces);
        cases.any(|((case, _), trace)| self.shows(case) && trace.reached.contains(&point))
    }

    /// Such as `3 of 4 cases passed`.
    fn cases_passed(self) -> String {
        let (cases, passed) =
            (self.marks().count(), self.marks().filter(|it| it.1.is_none()).count());
        translated!(
            self.language(),
            "{passed} of {cases} cases passed",
            "{passed} de {cases} casos aprobados"
        )
    }

    /// What the search of the mark with this index tried, if it passed and may be explained.
    fn tried(self, graded: &'a Graded, index: usize) -> Option<&'a Tried> {
        let (case, failure) = &graded.marks[index];
        graded.traces[index].tried.as_ref().filter(|_| failure.is_none() && self.shows(case))
    }

    fn shows(self, case: &Case) -> bool {
        self.shows_hidden || case.visibility == Visibility::Visible
    }
}

/// What a labelled line of a failure's explanation is about.
#[derive(Clone, Copy)]
enum Part {
    Cause,
    Expected,
    Actual,
    Difference,
    Hint,
    Replay,
}

/// The lines that explain a failure, each with its label. Faults and causes come first.
fn parts(failure: &Failure, language: Language) -> Vec<(Part, String, String)> {
    let faults = failure.finding.iter().flat_map(|finding| &finding.faults).enumerate();
    let faults = faults.map(|(index, fault)| {
        let label = match index {
            0 => translated!(language, "fault", "falla"),
            _ => translated!(language, "and then", "y luego"),
        };
        (Part::Cause, label, fault.clone())
    });
    let replay = failure.finding.as_ref().map(|finding| finding.replay.clone());
    let causes = failure.causes.iter().map(|cause| {
        let label = match cause.kind {
            CauseKind::Exception => translated!(language, "cause", "causa"),
            CauseKind::Lint => "lint".into(),
            CauseKind::Difference => "Camel".into(),
        };
        (Part::Cause, label, format!("{}: {}", cause.place, cause.what))
    });
    let others = [
        (Part::Expected, translated!(language, "expected", "esperado"), &failure.expected),
        (Part::Actual, translated!(language, "actual", "obtenido"), &failure.actual),
        (Part::Difference, translated!(language, "differs", "difiere"), &failure.difference),
        (Part::Hint, translated!(language, "hint", "pista"), &failure.hint),
        (Part::Replay, translated!(language, "replay", "repetir"), &replay),
    ];
    let others =
        others.into_iter().filter_map(|(part, label, text)| Some((part, label, text.clone()?)));
    faults.chain(causes).chain(others).collect()
}

fn earned((case, failure): &(&Case, Option<Failure>)) -> f64 {
    if failure.is_none() { case.points } else { 0.0 }
}

/// A sum of points, without the dust that 0.1 + 0.2 leaves.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, more| sum + more) * 1e6).round() / 1e6
}

/// Text that stays text in JUnit's XML, inside double quotes too.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
