//! `aggregate`.

use arriero_core::options;
use arriero_core::options::{Millis, Settings};
use arriero_lang::{Expression, Usage};
use arriero_syntax::source::{Diagnostic, Problem};

use super::{Category, Step, StepKind, StepType};
use crate::aggregation::MemoryGroups;
use crate::{Aggregation, ReadElement, ReadSteps};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "aggregate",
    help: "Gathers copies of messages by their `correlationExpression`, and runs its steps on each \
           complete group. `completionPredicate`, `completionSizeExpression` and \
           `completionTimeoutExpression` are expressions too.",
    options: &[AggregateOptions::OPTIONS],
    category: Category::Other,
    load,
}];

/// An `aggregate`.
#[derive(Debug)]
pub struct Aggregate {
    pub grouping: Grouping,
    pub steps: Vec<Step>,
}

/// Which messages belong together, and when a group is complete.
#[derive(Clone, Debug)]
pub struct Grouping {
    pub key: Expression,
    pub predicate: Option<Expression>,
    pub size: Option<Expression>,
    pub timeout: Option<Expression>,
    pub options: AggregateOptions,
}

options! {
    /// The options of `aggregate`.
    pub struct AggregateOptions {
        /// How the messages of a group become one: `#name` or `#class:…` of one of Camel's own
        /// strategies.
        "aggregationStrategy" => strategy: Aggregation,
        /// How many messages complete a group; zero means that size does not.
        "completionSize" => size: i32 = "0",
        /// A group is completed after this long with no new message; zero means never.
        "completionTimeout" => timeout: Millis = "0",
        /// How often all groups are completed; zero means never.
        "completionInterval" => interval: Millis = "0",
        /// Whether the last message of a poll, such as a `file` consumer's, completes all groups.
        "completionFromBatchConsumer" => follows_batches: bool = "false",
        /// Whether the first message of a group completes all the others.
        "completionOnNewCorrelationGroup" => keeps_one_group: bool = "false",
        /// Whether completion is judged on the message that arrives, rather than on the group.
        "eagerCheckCompletion" => is_eager: bool = "false",
        /// Whether a message with an empty key skips the step, instead of failing.
        "ignoreInvalidCorrelationKeys" => ignores_invalid: bool = "false",
        /// How many keys of completed groups are remembered, so that a late message for one fails;
        /// zero means up to the limit on held messages.
        "closeCorrelationKeyOnCompletion" => closed_keys: Option<i32>,
        /// Whether a group that times out is dropped.
        "discardOnCompletionTimeout" => discards_late: bool = "false",
        /// Whether a shutdown completes the open groups. By default it completes only those
        /// whose input cannot be read again. In Camel the default is `false`.
        "forceCompletionOnStop" => forces_on_stop: Option<bool>,
        /// Whether a shutdown completes every open group, as with `forceCompletionOnStop: true`.
        "completeAllOnStop" => completes_on_stop: bool = "false",
        /// Whether the steps run on ten groups at a time, rather than one.
        "parallelProcessing" => is_parallel: bool = "false",
        /// Accepted if it is a `MemoryAggregationRepository`.
        "aggregationRepository" => _repository: Option<MemoryGroups>,
        /// Accepted: a timeout is noticed at once.
        "completionTimeoutCheckerInterval" => _checker_interval: Millis = "1000",
        /// Accepted: Camel's own strategies never fail.
        "discardOnAggregationFailure" => discards_failed: bool = "false",
        /// Accepted: the groups belong to one process.
        "optimisticLocking" => _is_optimistic: bool = "false",
        /// Accepted: the groups belong to one process, so nothing is retried.
        "optimisticLockingSyncRetry" => _retries_at_once: bool = "false",
    }
}

impl Grouping {
    fn load(settings: &mut Settings) -> Option<Grouping> {
        let mut value = |name| settings.nested(name, |inner| inner.expression(Usage::Value));
        let key = value("correlationExpression");
        let size = value("completionSizeExpression");
        let timeout = value("completionTimeoutExpression");
        let predicate = settings.condition("completionPredicate");
        let options = AggregateOptions::read(settings);
        let key = key?.or_else(|| settings.missing("correlationExpression"))?;
        let predicate = predicate?;
        let size = size?;
        let timeout = timeout?;
        let options = options?;
        let grouping = Grouping { key, predicate, size, timeout, options };
        match grouping.conflict() {
            Some((problem, message, help)) => {
                let error = Diagnostic::error(problem, settings.owner.span(), message);
                settings.loader.report.refuse(error.help(help))
            }
            None => Some(grouping),
        }
    }

    /// Every expression in it.
    pub fn expressions(&self) -> Vec<&Expression> {
        let optional = [&self.predicate, &self.size, &self.timeout];
        std::iter::once(&self.key).chain(optional.into_iter().flatten()).collect()
    }

    fn conflict(&self) -> Option<(Problem, &'static str, &'static str)> {
        let options = &self.options;
        let has_timeout = options.timeout.0 > 0;
        let has_interval = options.interval.0 > 0;
        let can_complete = has_timeout
            || has_interval
            || options.size > 0
            || options.follows_batches
            || self.expressions().len() > 1;
        if !can_complete {
            return Some((
                Problem::MissingOption,
                "nothing completes the groups of this `aggregate`",
                "add `completionSize`, `completionTimeout`, `completionInterval` or `completionPredicate`",
            ));
        }
        if has_timeout && has_interval {
            return Some((
                Problem::ConflictingOptions,
                "`completionTimeout` cannot go with `completionInterval`",
                "keep one",
            ));
        }
        if options.follows_batches && options.discards_failed {
            return Some((
                Problem::ConflictingOptions,
                "`completionFromBatchConsumer` cannot go with `discardOnAggregationFailure`",
                "keep one",
            ));
        }
        if options.strategy == Aggregation::Original {
            return Some((
                Problem::InvalidValue,
                "a group has no original message, so this strategy fails every message",
                "use `UseLatestAggregationStrategy` or `GroupedBodyAggregationStrategy`",
            ));
        }
        None
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let grouping = Grouping::load(settings);
    let steps = settings.steps();
    Some(match grouping {
        Some(grouping) => StepKind::Aggregate(Box::new(Aggregate { grouping, steps })),
        None => StepKind::Invalid(steps),
    })
}
