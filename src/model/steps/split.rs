//! `split`.

use ecow::EcoString;

use super::{Step, StepKind, StepType};
use crate::lang::{Expression, Usage};
use crate::options;
use crate::options::Settings;

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "split",
    help: "Runs its steps on each part of a list, a map or a text, then goes on with the whole message.",
    options: &[SplitOptions::OPTIONS],
    load,
}];

/// A `split`.
#[derive(Debug)]
pub struct Split {
    pub parts: Expression,
    pub options: SplitOptions,
    pub steps: Vec<Step>,
}

options! {
    /// The options of `split`.
    pub struct SplitOptions {
        /// What separates the parts of a text; `false` keeps a text whole, and `single` anything.
        "delimiter" => delimiter: EcoString = ",",
        /// Whether the first part that fails ends the split.
        "stopOnException" => stops_on_failure: bool = "false",
        /// Whether only the last part is told how many there are.
        "streaming" => is_streaming: bool = "false",
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let (parts, options, steps) =
        (settings.expression(Usage::Value), SplitOptions::read(settings), settings.steps());
    let options = options.and_then(|options| match options.delimiter.trim().is_empty() {
        true => settings.refuse(
            "invalid-value",
            settings.owner.span(),
            "`delimiter` cannot be empty or white space; split with `tokenize` instead",
        ),
        false => Some(options),
    });
    Some(match (parts, options) {
        (Some(parts), Some(options)) => StepKind::Split(Split { parts, options, steps }),
        _ => StepKind::Invalid(steps),
    })
}
