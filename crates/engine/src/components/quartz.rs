//! `quartz`: an empty message at the times of a cron expression, or every so often.

use std::sync::Arc;

use arriero_core::endpoint::{Component, ConsumerConfig, Side};
use arriero_core::exchange::Pattern;
use arriero_core::options;
use arriero_core::options::{Millis, Settings, Uri};
use arriero_runtime::cron::Schedule;
use arriero_syntax::source::{Problem, Text};
use jiff::tz::TimeZone;

use super::cron::{self, Times, Trigger};

pub static COMPONENT: Component = Component {
    schemes: &["quartz"],
    help: "Sends an empty message at set times, or every so often. The path is a name, or `group/name`.",
    consumer: Some(Side { options: &[Options::OPTIONS], load }),
    producer: None,
    ..cron::COMPONENT
};

options! {
    struct Options {
        /// Second, minute, hour, day, month, weekday (1 is Sunday) and year (optional). Either the
        /// day or the weekday is `?`.
        "cron" => cron: Option<Text>,
        /// The time zone of `cron`; by default the system's.
        "trigger.timeZone" => zone: Option<TimeZone>,
        /// With no `cron`, the time between ticks.
        "trigger.repeatInterval" => interval: Millis = "1000",
        /// With no `cron`, how many ticks follow the first; a negative number means no end.
        "trigger.repeatCount" => repeats: i64 = "-1",
        /// With no `cron`, the wait before the first tick.
        "triggerStartDelay" => delay: Millis = "500",
        /// Whether a tick waits until the last one has ended.
        "stateful" => is_stateful: bool = "false",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
    }
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let Options { cron, zone, interval, repeats, delay, is_stateful, pattern } =
        Options::read(settings)?;
    let loader = settings.loader;
    let times = match cron {
        Some(text) => {
            Times::Cron(loader.report.ok(Schedule::with_seconds(&text, loader))?.into(), zone)
        }
        None if interval.limit().is_none() && repeats != 0 => {
            let message = "`trigger.repeatInterval` must be above zero";
            return settings.refuse(Problem::InvalidValue, uri.span(), message);
        }
        None => Times::Every { delay: delay.duration(), interval: interval.duration(), repeats },
    };
    let (group, name) = match uri.path.split_once('/') {
        Some((group, name)) => (Some(group.into()), name),
        None => (None, &*uri.path),
    };
    Some(Arc::new(Trigger { name: name.into(), group, times, overlaps: !is_stateful, pattern }))
}
