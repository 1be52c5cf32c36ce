//! What a worker finds out, in the form in which it tells the grader.

use serde::{Deserialize, Serialize};

use crate::value::Fault;

/// How long a line of a report may be, in characters.
const MAX_LINE: usize = 400;

/// Why a case failed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Failure {
    /// The step that failed, or what stopped the case.
    pub summary: String,
    /// That step's file and line.
    pub place: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub hint: Option<String>,
    pub timeline: Vec<Moment>,
}

/// One line of a timeline.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Moment {
    /// Virtual seconds since the case began; absent on the line that stands for those left out.
    pub seconds: Option<f64>,
    pub place: String,
    pub what: String,
}

impl Failure {
    /// A failure that belongs to no step.
    pub fn new(summary: impl Into<String>) -> Failure {
        Failure { summary: printable(&summary.into()), ..Failure::default() }
    }
}

/// An exception's class, with the message of its root cause, which is the one that says why.
pub fn brief(fault: &Fault) -> String {
    let message = fault.chain().filter_map(Fault::message).last();
    format!("{}: {}", fault.class().simple_name(), message.map_or("", |message| message))
}

/// A line of text that a student may have written, made safe to show: short, and with nothing in
/// it that a terminal or an XML parser would act on.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for (count, letter) in text.chars().enumerate() {
        match letter {
            _ if count == MAX_LINE => return line + "…",
            '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                line.extend(letter.escape_default());
            }
            _ if letter.is_control() => line.extend(letter.escape_default()),
            _ => line.push(letter),
        }
    }
    line
}
