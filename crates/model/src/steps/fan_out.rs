//! `multicast`, and the options that it shares with `split`.

use arriero_core::options;
use arriero_core::options::{Millis, Settings};
use arriero_syntax::source::Problem;

use super::{Category, Step, StepKind, StepType};
use crate::{Aggregation, ReadSteps};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "multicast",
    help: "Gives each of its steps a copy of the message, then goes on with the last one's result.",
    options: &[FanOut::OPTIONS],
    category: Category::Other,
    load,
}];

/// A `multicast`. Each step is a branch.
#[derive(Debug)]
pub struct Multicast {
    pub fan_out: FanOut,
    pub steps: Vec<Step>,
}

options! {
    /// How the copies of a message are run and put together again.
    pub struct FanOut {
        /// How the results of the copies become one: `#name` or `#class:…` of one of Camel's own
        /// strategies.
        "aggregationStrategy" => aggregation: Option<Aggregation>,
        /// Whether the copies run at once, and outside any transaction. A `split` runs ten at a
        /// time.
        "parallelProcessing" => is_parallel: bool = "false",
        /// Whether the first copy that fails ends the step.
        "stopOnException" => stops_on_failure: bool = "false",
        /// Whether results are aggregated as they come. Only the last part of a `split` then gets
        /// `CamelSplitSize`.
        "streaming" => is_streaming: bool = "false",
        /// Whether the copies have the original message and the completion of this exchange, which
        /// then ends after a failure that one of them has handled.
        "shareUnitOfWork" => shares_work: bool = "false",
        /// How long parallel copies are waited for; late ones still run. Zero means no limit.
        "timeout" => timeout: Millis = "0",
    }
}

impl FanOut {
    pub(super) fn load(settings: &mut Settings) -> Option<FanOut> {
        let timeout = settings.peek("timeout").map(|node| node.span);
        let fan_out = FanOut::read(settings)?;
        if let Some(span) = timeout
            && fan_out.timeout.limit().is_some()
            && !fan_out.is_parallel
        {
            return settings.refuse(
                Problem::InvalidValue,
                span,
                "`timeout` needs `parallelProcessing: true`",
            );
        }
        Some(fan_out)
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let fan_out = FanOut::load(settings);
    let steps = settings.steps();
    Some(match fan_out {
        Some(fan_out) => StepKind::Multicast(Multicast { fan_out, steps }),
        None => StepKind::Invalid(steps),
    })
}
