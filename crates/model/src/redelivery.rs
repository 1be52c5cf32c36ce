//! How often a failed step is tried again, and after how long.

use std::ops::Deref;
use std::sync::Arc;

use arriero_core::exchange::Level;
use arriero_core::options;
use arriero_core::options::{BeanRef, Loader, Millis, OptionKind, OptionValue, Settings};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::Kind;

const LONGEST_WAIT: Millis = Millis(60_000);

options! {
    /// A `redeliveryPolicy`.
    pub struct RedeliveryPolicy {
        /// How many times a failed step is tried again; a negative number means for ever.
        "maximumRedeliveries" => maximum: i32 = "0",
        /// The wait before the first redelivery.
        "redeliveryDelay" => delay: Millis = "1000",
        /// The longest wait; zero means no limit. By default a minute, or `redeliveryDelay` if longer.
        "maximumRedeliveryDelay" => maximum_delay: Option<Millis>,
        /// Whether each wait is the one before times `backOffMultiplier`.
        "useExponentialBackOff" => backs_off: bool = "false",
        /// What each wait is multiplied by, with `useExponentialBackOff`.
        "backOffMultiplier" => multiplier: f64 = "2",
        /// Whether each wait is changed at random, by up to `collisionAvoidanceFactor`.
        "useCollisionAvoidance" => jitters: bool = "false",
        /// The largest share of a wait that `useCollisionAvoidance` adds or takes away at random.
        "collisionAvoidanceFactor" => jitter: f64 = "0.15",
        /// The wait from each attempt on, as in `1:500;4:2000`. It replaces `redeliveryDelay` and
        /// the options that change that wait.
        "delayPattern" => pattern: Option<DelayPattern>,
        /// Whether to turn redelivery off.
        "disableRedelivery" => disabled: bool = "false",
        /// Whether redelivery goes on during a shutdown.
        "allowRedeliveryWhileStopping" => while_stopping: bool = "true",
        /// Whether a `seda`, `timer` or `file` consumer takes its next message during the wait.
        "asyncDelayedRedelivery" => is_async: bool = "false",
        /// The level at which each failed attempt is logged.
        "retryAttemptedLogLevel" => attempt_level: Level = "DEBUG",
        /// Logs one failed attempt in every so many.
        "retryAttemptedLogInterval" => attempt_interval: i32 = "1",
        /// The level at which the last failure is logged.
        "retriesExhaustedLogLevel" => exhausted_level: Level = "ERROR",
        /// Whether failed attempts are logged.
        "logRetryAttempted" => logs_attempts: bool = "true",
        /// Whether the last failure is logged.
        "logExhausted" => logs_exhausted: bool = "true",
        /// Whether a failure that is handled is logged too.
        "logHandled" => logs_handled: bool = "false",
        /// Whether a failure that is continued is logged too.
        "logContinued" => logs_continued: bool = "false",
        /// Whether a failure inside the error handling is logged.
        "logNewException" => logs_new_exception: bool = "true",
        /// Whether the log of the last failure lists its causes.
        "logStackTrace" => logs_causes: bool = "true",
        /// Whether the log of each failed attempt lists its causes.
        "logRetryStackTrace" => logs_attempt_causes: bool = "false",
        /// Whether the log of the last failure names the step that failed.
        "logExhaustedMessageHistory" => logs_place: bool = "true",
        /// Whether the log of the last failure holds the body.
        "logExhaustedMessageBody" => logs_body: bool = "false",
    }
    with {
        /// The keys that were written.
        keys: ecow::EcoVec<Text>
    }
}

impl Default for RedeliveryPolicy {
    fn default() -> Self {
        let config = arriero_core::options::Config::default();
        let report = arriero_syntax::source::Report::default();
        let loader = Loader { config: &config, report: &report };
        Self::read(&mut Settings::of_options(loader, &Text::unplaced(""), None, vec![]))
            .expect("the defaults are valid")
    }
}

impl RedeliveryPolicy {
    pub(super) fn load(settings: &mut Settings) -> Option<Self> {
        settings.entry("id");
        let keys = settings.keys().map(|(key, _)| key.clone()).collect();
        let policy = Self { keys, ..Self::read(settings)? };
        Some(if policy.disabled { Self { maximum: 0, ..policy } } else { policy })
    }

    /// The bean that `redeliveryPolicyRef` names: `Some(None)` if that is absent.
    pub(super) fn referred_to(settings: &mut Settings) -> Option<Option<Self>> {
        match settings.option::<Option<BeanRef>>("redeliveryPolicyRef", None)? {
            Some(name) => {
                settings.bean(&name, "a redelivery policy").map(Arc::unwrap_or_clone).map(Some)
            }
            None => Some(None),
        }
    }

    /// The wait in milliseconds before redelivery number `attempt`, given the one before it.
    /// `chance` draws a number between -1 and 1.
    pub fn next_delay(&self, previous: i64, attempt: i32, chance: impl FnOnce() -> f64) -> i64 {
        if let Some(DelayPattern(groups)) = &self.pattern {
            return groups
                .iter()
                .take_while(|(from, _)| *from <= attempt)
                .last()
                .map_or(0, |(_, delay)| *delay);
        }
        let mut delay = match previous {
            0 => self.delay.0,
            _ if self.backs_off && self.multiplier > 1.0 => {
                (self.multiplier * previous as f64).round() as i64
            }
            _ => previous,
        };
        if self.jitters {
            delay = delay.saturating_add((delay as f64 * self.jitter * chance()) as i64);
        }
        let limit = self.maximum_delay.unwrap_or(self.delay.max(LONGEST_WAIT)).0;
        if limit > 0 { delay.min(limit) } else { delay }
    }
}

/// The `redeliveryPolicy` of an `onException`. It dereferences to the options as written.
#[derive(Clone, Debug)]
pub struct ClausePolicy {
    own: RedeliveryPolicy,
    inherited: Vec<Inherit>,
}

type Inherit = fn(&mut RedeliveryPolicy, &RedeliveryPolicy);

/// The options that a clause takes from the handler if it leaves them out; the rest go back to
/// their defaults.
const INHERITED: [(&str, Inherit); 9] = [
    ("maximumRedeliveries", |own, handler| {
        own.maximum = if own.disabled { 0 } else { handler.maximum }
    }),
    ("useExponentialBackOff", |own, handler| own.backs_off = handler.backs_off),
    ("useCollisionAvoidance", |own, handler| own.jitters = handler.jitters),
    ("delayPattern", |own, handler| own.pattern.clone_from(&handler.pattern)),
    ("logHandled", |own, handler| own.logs_handled = handler.logs_handled),
    ("logContinued", |own, handler| own.logs_continued = handler.logs_continued),
    ("logRetryStackTrace", |own, handler| own.logs_attempt_causes = handler.logs_attempt_causes),
    ("logExhaustedMessageHistory", |own, handler| own.logs_place = handler.logs_place),
    ("logExhaustedMessageBody", |own, handler| own.logs_body = handler.logs_body),
];

impl ClausePolicy {
    pub(super) fn load(settings: &mut Settings) -> Option<Self> {
        // Camel loads a time with a unit here, and then fails on it at each failure.
        for name in ["redeliveryDelay", "maximumRedeliveryDelay"] {
            if let Some(Kind::Scalar { text, .. }) = settings.peek(name).map(|node| &node.kind)
                && let (Err(_), Some(Millis(millis))) = (text.parse::<i64>(), Millis::parse(text))
            {
                let message = format!("in an `onException`, `{name}` takes only milliseconds");
                let error = Diagnostic::error(Problem::InvalidValue, text.span(), message);
                settings.loader.report.add(error.help(format!("write `{millis}`")));
            }
        }
        let left_out = INHERITED.iter().filter(|(name, _)| !settings.has(name));
        let inherited = left_out.map(|&(_, inherit)| inherit).collect();
        let mut own = RedeliveryPolicy::load(settings)?;
        // Here a longer `redeliveryDelay` does not raise the limit.
        own.maximum_delay.get_or_insert(LONGEST_WAIT);
        Some(ClausePolicy { own, inherited })
    }

    /// A policy that takes nothing from the handler's.
    pub(super) fn whole(own: RedeliveryPolicy) -> Self {
        ClausePolicy { own, inherited: vec![] }
    }

    /// The policy that results when the clause takes a failure from under `handler`.
    pub fn over(&self, handler: &RedeliveryPolicy) -> RedeliveryPolicy {
        let mut policy = self.own.clone();
        for inherit in &self.inherited {
            inherit(&mut policy, handler);
        }
        policy
    }
}

impl Deref for ClausePolicy {
    type Target = RedeliveryPolicy;

    fn deref(&self) -> &RedeliveryPolicy {
        &self.own
    }
}

/// Pairs of an attempt and the wait, in milliseconds, from that attempt on.
#[derive(Clone, Debug)]
pub struct DelayPattern(pub Vec<(i32, i64)>);

impl OptionValue for DelayPattern {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let group = |group: &str| {
            let parsed = group
                .split_once(':')
                .and_then(|(from, delay)| Some((from.parse().ok()?, delay.parse().ok()?)));
            parsed.ok_or_else(|| {
                Diagnostic::error(
                    Problem::InvalidValue,
                    text.part(group).span(),
                    format!("`{group}` is not `attempt:milliseconds`"),
                )
                .help("write groups such as `1:500;4:2000`")
            })
        };
        text.split_terminator(';').map(group).collect::<Result<_, _>>().map(DelayPattern)
    }
}
