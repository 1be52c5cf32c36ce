//! When an input that polls, such as a folder or a table, polls next.

use std::time::Duration;

use arriero_core::exchange::Clock;
use arriero_core::options::Millis;
use jiff::tz::TimeZone;

use super::ScheduleOptions;

/// How a poll has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum PollOutcome {
    Found,
    Idle,
    Failed,
}

/// Camel's `initialDelay`, `delay` and `repeatCount`.
pub struct PollSchedule {
    clock: Clock,
    initial_delay: Duration,
    /// Unknown until the first wait, since the application may start long after it is wired.
    next_poll: Option<Duration>,
    delay: Duration,
    polls_left: Option<u64>,
    options: Option<Box<ScheduleOptions>>,
    /// How the last polls have ended, and how many in a row have ended so.
    streak: (PollOutcome, u32),
}

impl PollSchedule {
    /// A `repeat_count` of zero or less means no end.
    pub fn new(clock: Clock, initial_delay: Millis, delay: Millis, repeat_count: i64) -> Self {
        PollSchedule {
            clock,
            initial_delay: initial_delay.duration(),
            next_poll: None,
            delay: delay.duration(),
            polls_left: u64::try_from(repeat_count).ok().filter(|&count| count > 0),
            options: None,
            streak: (PollOutcome::Found, 0),
        }
    }

    /// This schedule, as the rarer options change it.
    pub fn with(self, options: &ScheduleOptions) -> Self {
        let millis = |time: Duration| Millis(time.as_millis().try_into().unwrap_or(i64::MAX));
        let [initial_delay, delay] =
            options.timing.scaled(millis(self.initial_delay), millis(self.delay));
        PollSchedule {
            initial_delay: initial_delay.duration(),
            delay: delay.duration(),
            polls_left: if options.starts { self.polls_left } else { Some(0) },
            options: Some(Box::new(options.clone())),
            ..self
        }
    }

    /// When the poll after the one at `time` is due, which is `delay` later unless there is a cron.
    fn after(&self, time: Duration, delay: Duration) -> Duration {
        let options = self.options.as_deref();
        let Some((cron, zone)) = options.and_then(|it| Some((it.timing.cron.as_ref()?, &it.zone)))
        else {
            return time.saturating_add(delay);
        };
        let (elapsed, now) = (self.clock.elapsed(), self.clock.now());
        let from = now.checked_add(time.saturating_sub(elapsed)).ok();
        let zone = zone.clone().unwrap_or_else(TimeZone::system);
        let wait =
            from.and_then(|from| now.duration_until(cron.after(from, &zone)?).try_into().ok());
        elapsed.saturating_add(wait.unwrap_or(Duration::MAX))
    }

    /// Waits until the next poll is due. It may be dropped and called again.
    pub async fn wait(&mut self) {
        let now = self.clock.elapsed();
        let due = self.next_poll.unwrap_or_else(|| self.after(now, self.initial_delay));
        self.next_poll = Some(due);
        tokio::time::sleep(due.saturating_sub(now)).await;
    }

    /// Counts a poll, and has the next one follow the time `from` on the application's clock.
    pub fn count_poll(&mut self, from: Duration) {
        self.polls_left = self.polls_left.map(|left| left.saturating_sub(1));
        self.next_poll = Some(self.after(from, self.delay));
    }

    /// Skips some polls if too many in a row have ended like the one that was just counted.
    pub fn back_off_after(&mut self, outcome: PollOutcome) {
        let Some(options) = &self.options else { return };
        let count = if self.streak.0 == outcome { self.streak.1.saturating_add(1) } else { 1 };
        let threshold = match outcome {
            PollOutcome::Found => 0,
            PollOutcome::Idle => options.idle_threshold,
            PollOutcome::Failed => options.error_threshold,
        };
        let backs_off = threshold > 0 && count >= threshold;
        self.streak = (outcome, if backs_off { 0 } else { count });
        if backs_off {
            let skip =
                |due| (0..options.skipped_polls).fold(due, |due, _| self.after(due, self.delay));
            self.next_poll = self.next_poll.map(skip);
        }
    }

    /// Whether there have been as many polls as were asked for.
    pub fn is_over(&self) -> bool {
        self.polls_left == Some(0)
    }

    /// Whether the polls are counted. A back-off would then use up a message's few attempts.
    pub fn is_limited(&self) -> bool {
        self.polls_left.is_some()
    }
}
