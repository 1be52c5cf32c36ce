//! `circuitBreaker`, with its `onFallback` and Resilience4j's options.

use arriero_core::options::{Loader, Millis, OptionKind, OptionValue, Settings, same_name};
use arriero_core::value::Class;
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::{Kind, Node};

use super::{Category, Step, StepKind, StepType};
use crate::element::Labels;
use crate::{LoadElement, ReadElement, ReadSteps};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "circuitBreaker",
    help: "Runs its steps unless too many calls have failed; `onFallback` runs if they fail or are \
           skipped. Resilience4j's options go under `resilience4jConfiguration`, or in `camel.resilience4j.*`.",
    options: &[BreakerOptions::OPTIONS, Resilience::OPTIONS],
    category: Category::Other,
    load,
}];

/// A `circuitBreaker`.
#[derive(Debug)]
pub struct Breaker {
    pub options: BreakerOptions,
    pub policy: BreakerPolicy,
    pub steps: Vec<Step>,
    /// Where `onFallback` is written, and its steps.
    pub fallback: Option<(Span, Vec<Step>)>,
}

options! {
    /// The options of the step itself.
    pub struct BreakerOptions {
        /// Whether the route's error handler takes a failure of the step as a whole.
        "inheritErrorHandler" => inherits_error_handler: bool = "false",
    }
}

/// A `resilience4jConfiguration`.
#[derive(Clone, Debug)]
pub struct BreakerPolicy {
    pub options: Resilience,
    /// `recordException`: if there are any, only these are failures.
    pub recorded: Vec<Class>,
    /// `ignoreException`: these are neither failures nor successes.
    pub ignored: Vec<Class>,
    /// Whether the route says what a skipped call does, for which Camel has another default.
    pub says_if_open_fails: bool,
}

choices! {
    /// What the size of a sliding window counts.
    pub enum WindowKind {
        Calls = "COUNT_BASED",
        Seconds = "TIME_BASED",
    }
}

options! {
    /// Resilience4j's options.
    pub struct Resilience {
        /// The percentage of failed calls that opens the circuit.
        "failureRateThreshold" => failure_rate: Percent = "50",
        /// The percentage of slow calls that opens the circuit.
        "slowCallRateThreshold" => slow_rate: Percent = "100",
        /// A call that takes longer than this counts as slow.
        "slowCallDurationThreshold" => slow_after: Positive<Millis> = "60000",
        /// Whether the failure and slow rates are measured over the last calls or the last seconds.
        "slidingWindowType" => window_kind: WindowKind = "COUNT_BASED",
        /// How many calls or seconds the failure and slow rates are measured over.
        "slidingWindowSize" => window_size: Positive<u32> = "100",
        /// How many calls the sliding window must hold before the circuit can open.
        "minimumNumberOfCalls" => minimum_calls: Positive<u32> = "100",
        /// How long the circuit stays open.
        "waitDurationInOpenState" => open_for: Positive<Millis> = "60000",
        /// Whether the circuit becomes half open after `waitDurationInOpenState` even if no call
        /// arrives.
        "automaticTransitionFromOpenToHalfOpenEnabled" => half_opens_alone: bool = "false",
        /// How many calls are tried while the circuit is half open.
        "permittedNumberOfCallsInHalfOpenState" => trial_calls: Positive<u32> = "10",
        /// How long the circuit stays half open before it opens again; zero means no limit.
        "maxWaitDurationInHalfOpenState" => half_open_for: Millis = "0",
        /// Whether a skipped call fails when there is no `onFallback`.
        "throwExceptionWhenHalfOpenOrOpenState" => fails_when_open: bool = "true",
        /// Whether a call that takes over `timeoutDuration` fails. Calls then run outside any
        /// transaction.
        "timeoutEnabled" => has_timeout: bool = "false",
        /// How long a call may take, with `timeoutEnabled`. A late call still runs to its end.
        "timeoutDuration" => timeout: Millis = "1000",
        /// Whether the number of calls that run at once is limited.
        "bulkheadEnabled" => has_bulkhead: bool = "false",
        /// How many calls may run at once, with `bulkheadEnabled`.
        "bulkheadMaxConcurrentCalls" => bulkhead_size: u32 = "25",
        /// How long a call waits for room in the bulkhead before it fails.
        "bulkheadMaxWaitDuration" => bulkhead_wait: Millis = "0",
        /// Accepted: calls always enter in the order they came.
        "bulkheadFairCallHandlingEnabled" => _is_fair: bool = "true",
        /// Accepted: Camel does not interrupt a late call either way.
        "timeoutCancelRunningFuture" => _cancels: bool = "true",
        /// Accepted: a call never holds a thread.
        "asynchronous" => _is_async: bool = "false",
        /// Accepted: there are no stack traces.
        "writableStackTraceEnabled" => _has_traces: bool = "true",
    }
}

/// A number above 0, up to 100.
#[derive(Clone, Copy, Debug)]
pub struct Percent(pub f64);

impl OptionValue for Percent {
    const KIND: OptionKind = OptionKind::Number;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        match f64::parse(text, loader)? {
            rate if rate > 0.0 && rate <= 100.0 => Ok(Percent(rate)),
            _ => Err(out_of_range(text, "a percentage above 0, up to 100")),
        }
    }
}

/// A count or a time above zero.
#[derive(Clone, Copy, Debug)]
pub struct Positive<T>(pub T);

impl<T: OptionValue> OptionValue for Positive<T> {
    const KIND: OptionKind = T::KIND;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let value = T::parse(text, loader)?;
        match Millis::parse(text).and_then(Millis::limit) {
            Some(_) => Ok(Positive(value)),
            None => Err(out_of_range(text, "above zero")),
        }
    }
}

fn out_of_range(text: &Text, range: &str) -> Diagnostic {
    Diagnostic::error(Problem::InvalidValue, text.span(), format!("`{text}` is not {range}"))
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let written = settings.keys().map(|(key, _)| key);
    if let Some(fallback) =
        written.take_while(|key| *key != "steps").find(|key| *key == "onFallback")
        && settings.has("steps")
    {
        let message = "Camel does not start if `onFallback` is written before `steps`";
        let error = Diagnostic::error(Problem::MisplacedSteps, fallback.span(), message);
        settings.loader.report.add(error.help("move it below the `steps` of the `circuitBreaker`"));
    }
    let fallback = settings.nested("onFallback", |settings| {
        Labels::read(settings);
        Some((settings.owner.span(), settings.steps()))
    });
    let options = BreakerOptions::read(settings);
    let policy = policy(settings);
    let mut steps = settings.steps();
    let fallback = fallback.flatten().filter(|(_, steps)| !steps.is_empty());
    Some(match options.zip(policy) {
        Some((options, policy)) => {
            StepKind::Breaker(Box::new(Breaker { options, policy, steps, fallback }))
        }
        None => {
            if let Some((_, fallback_steps)) = fallback {
                steps.extend(fallback_steps);
            }
            StepKind::Invalid(steps)
        }
    })
}

/// The step's own options, over those of `camel.resilience4j.*`.
fn policy(settings: &mut Settings) -> Option<BreakerPolicy> {
    const KEY: &str = "resilience4jConfiguration";
    let loader = settings.loader;
    let span = settings.owner.span();
    let absent = || (Text::new(KEY, span), Node { span, kind: Kind::Map(vec![]) });
    let (key, mut node) = settings.entry(KEY).unwrap_or_else(absent);
    if let Kind::Map(entries) = &mut node.kind {
        let properties = &loader.config.properties;
        for (name, value) in properties.under("camel.resilience4j.") {
            if !entries.iter().any(|(written, _)| same_name(written, &name))
                && let Some(value) = loader.report.ok(properties.resolve(&value)).flatten()
            {
                entries.push((name, Node::scalar(value)));
            }
        }
    }
    loader.element(&key, node, |settings| {
        settings.entry("id");
        let mut classes = |name| {
            let items = settings.list(name).into_iter();
            let class = |item| loader.report.ok(Class::parse(&loader.text(name, &item)?, loader));
            items.filter_map(class).collect()
        };
        let recorded = classes("recordException");
        let ignored = classes("ignoreException");
        let says_if_open_fails = settings.has("throwExceptionWhenHalfOpenOrOpenState");
        Some(BreakerPolicy {
            options: Resilience::read(settings)?,
            recorded,
            ignored,
            says_if_open_fails,
        })
    })
}
