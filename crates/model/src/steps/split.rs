//! `split`.

use arriero_core::options;
use arriero_core::options::Settings;
use arriero_lang::{Expression, Usage};
use arriero_syntax::source::Problem;
use ecow::EcoString;

use super::{Category, FanOut, Step, StepKind, StepType};
use crate::{ReadElement, ReadSteps};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "split",
    help: "Runs its steps on each part of a list, a map or a text, then goes on with the whole message.",
    options: &[SplitOptions::OPTIONS, FanOut::OPTIONS],
    category: Category::Other,
    load,
}];

/// A `split`.
#[derive(Debug)]
pub struct Split {
    pub parts: Expression,
    pub options: SplitOptions,
    pub fan_out: FanOut,
    pub steps: Vec<Step>,
}

impl Split {
    /// Whether it may take its parts from a file as it goes. A `timeout` is for all of them at once.
    pub fn reads_in_pieces(&self) -> bool {
        self.fan_out.is_streaming
            && self.fan_out.timeout.limit().is_none()
            && !self.options.delimiter.eq_ignore_ascii_case("single")
    }
}

options! {
    /// The options of `split`.
    pub struct SplitOptions {
        /// What separates the parts of a text. `false` keeps a text whole, and `single` keeps any
        /// value whole.
        "delimiter" => delimiter: EcoString = ",",
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let parts = settings.expression(Usage::Value);
    let options = SplitOptions::read(settings);
    let fan_out = FanOut::load(settings);
    let steps = settings.steps();
    let options = options.and_then(|options| {
        if options.delimiter.trim().is_empty() {
            settings.refuse(
                Problem::InvalidValue,
                settings.owner.span(),
                "`delimiter` cannot be empty or white space; split with `tokenize` instead",
            )
        } else {
            Some(options)
        }
    });
    Some(match (parts, options, fan_out) {
        (Some(parts), Some(options), Some(fan_out)) => {
            StepKind::Split(Split { parts, options, fan_out, steps })
        }
        _ => StepKind::Invalid(steps),
    })
}
