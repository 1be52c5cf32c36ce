//! What a worker finds out, in the form in which it tells the grader.

use std::collections::BTreeSet;

use arriero_syntax::terminal::printable;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::differences::MetDifference;
use crate::judge::Mistake;
use crate::search::{Candidates, Tried};

/// Why a case failed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Failure {
    /// The step that failed, or what stopped the case.
    pub summary: String,
    /// That step's file and line.
    pub place: Option<String>,
    /// The faults that made it fail, in a case that passes with none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Box<Finding>>,
    /// What probably made it fail, which is shown before any hint.
    pub causes: Vec<Cause>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The first field that differs, where there are several.
    pub difference: Option<String>,
    pub hint: Option<String>,
    /// In a case with `for`, the inputs that fail, grouped by what they give.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    pub timeline: Vec<TimelineEntry>,
}

/// The faults of a run that failed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Finding {
    /// Each in words, in order.
    pub faults: Vec<String>,
    /// The flags that play that run again.
    pub replay: String,
}

/// A fault in the routes, at its file and line.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Cause {
    pub kind: CauseKind,
    pub place: String,
    pub what: String,
}

/// How a [`Cause`] was found.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CauseKind {
    /// A message ended with it.
    Exception,
    Lint,
    /// A message met a difference from Camel there.
    Difference,
}

/// What happened in a case, whether it passed or not.
#[derive(Default, Deserialize, Serialize)]
pub struct CaseTrace {
    pub timeline: Vec<TimelineEntry>,
    /// The indexes of the points that it reached.
    pub reached: BTreeSet<usize>,
    pub observations: Vec<Observation>,
    pub differences: BTreeSet<MetDifference>,
    /// What its search for faults is to try next.
    pub candidates: Option<Box<Candidates>>,
    /// What its search for faults tried, if it had one.
    pub tried: Option<Tried>,
    /// With `--trace`, a line for each step that a message took.
    pub steps: String,
}

/// What a check with `sameAsAnswer` found.
#[derive(Clone, Deserialize, Serialize)]
pub struct Observation {
    pub value: Json,
    /// What to report if the answer gives something else.
    pub failure: Failure,
}

/// One line of a timeline.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct TimelineEntry {
    /// Virtual seconds since the case began; absent on the line that stands for those left out.
    pub seconds: Option<f64>,
    pub place: String,
    pub kind: Kind,
    pub what: String,
}

/// What a [`TimelineEntry`] records.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A `send` of the suite.
    Send,
    Call,
    Branch,
    Failure,
    Wait,
    /// A fault of a search.
    Fault,
    /// Lines that were left out.
    Gap,
}

impl Failure {
    /// A failure that belongs to no step.
    pub fn new(summary: impl Into<String>) -> Failure {
        Failure { summary: printable(&summary.into()), ..Failure::default() }
    }
}
