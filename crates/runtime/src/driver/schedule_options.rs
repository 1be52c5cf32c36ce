//! The rarer options of an input that polls: its unit of time, its back-off and its scheduler.

use arriero_core::options::{Millis, Settings};
use arriero_core::source::{Problem, Text};
use arriero_core::{choices, options};
use jiff::tz::TimeZone;

use crate::cron::Schedule;

choices! {
    /// The unit of a delay.
    pub enum TimeUnit {
        Milliseconds = "MILLISECONDS",
        Seconds = "SECONDS",
        Minutes = "MINUTES",
        Hours = "HOURS",
        Days = "DAYS",
    }
}

choices! {
    /// Whose cron expression says when to poll.
    pub enum Scheduler {
        None = "none",
        Quartz = "quartz",
        Spring = "spring",
    }
}

options! {
    /// What a [`PollSchedule`](super::PollSchedule) takes besides its delays and its count.
    pub struct ScheduleOptions {
        /// The unit of an `initialDelay` or a `delay` that is written.
        "timeUnit" => unit: TimeUnit = "MILLISECONDS",
        /// How many polls are skipped once a threshold is reached.
        "backoffMultiplier" => skipped_polls: u32 = "0",
        /// How many polls in a row must find nothing before some are skipped; 0 means never.
        "backoffIdleThreshold" => idle_threshold: u32 = "0",
        /// How many polls in a row must fail before some are skipped; 0 means never.
        "backoffErrorThreshold" => error_threshold: u32 = "0",
        /// With `quartz` or `spring`, polls follow `scheduler.cron` and not the delays.
        "scheduler" => scheduler: Scheduler = "none",
        /// The times of the polls, as that scheduler writes them.
        "scheduler.cron" => cron: Option<Text>,
        /// The time zone of `scheduler.cron`; by default the system's.
        "scheduler.timeZone" => zone: Option<TimeZone>,
        /// Whether it polls at all.
        "startScheduler" => starts: bool = "true",
    }
    with {
        /// What the options above come to.
        timing: Timing
    }
}

/// The parsed schedule, and the milliseconds in one unit of each delay.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    pub(super) cron: Option<Schedule>,
    initial_delay_unit: i64,
    delay_unit: i64,
}

impl Timing {
    /// The initial delay and the delay, in milliseconds.
    pub(super) fn scaled(&self, initial_delay: Millis, delay: Millis) -> [Millis; 2] {
        [(initial_delay, self.initial_delay_unit), (delay, self.delay_unit)]
            .map(|(time, unit)| Millis(time.0.saturating_mul(unit)))
    }
}

impl ScheduleOptions {
    /// Reads these options. It must come before `initialDelay` and `delay` are read.
    pub fn load(settings: &mut Settings) -> Option<ScheduleOptions> {
        let options = Self::read(settings)?;
        let (loader, span) = (settings.loader, settings.owner.span());
        if options.skipped_polls > 0 && options.idle_threshold == 0 && options.error_threshold == 0
        {
            let message =
                "`backoffMultiplier` needs `backoffIdleThreshold` or `backoffErrorThreshold`";
            return settings.refuse(Problem::MissingOption, span, message);
        }
        let cron = match (options.scheduler, &options.cron) {
            (Scheduler::None, None) => None,
            (Scheduler::None, Some(_)) => {
                let message = "`scheduler.cron` needs `scheduler=quartz` or `scheduler=spring`";
                return settings.refuse(Problem::MissingOption, span, message);
            }
            (_, None) => return settings.missing("scheduler.cron"),
            (Scheduler::Quartz, Some(text)) => Some(Schedule::with_seconds(text, loader)),
            (Scheduler::Spring, Some(text)) => Some(Schedule::of_spring(text, loader)),
        };
        let unit = match options.unit {
            TimeUnit::Milliseconds => 1,
            TimeUnit::Seconds => 1_000,
            TimeUnit::Minutes => 60_000,
            TimeUnit::Hours => 3_600_000,
            TimeUnit::Days => 86_400_000,
        };
        let unit_of = |name| if settings.has(name) { unit } else { 1 };
        let timing = Timing {
            cron: loader.report.ok(cron.transpose())?,
            initial_delay_unit: unit_of("initialDelay"),
            delay_unit: unit_of("delay"),
        };
        Some(ScheduleOptions { timing, ..options })
    }
}
