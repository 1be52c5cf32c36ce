//! When a consumer polls.

use arriero_core::exchange::Clock;
use arriero_core::options;
use arriero_core::options::Millis;
use arriero_runtime::driver::PollSchedule;

options! {
    /// The options of a consumer that polls.
    pub struct PollOptions {
        /// The wait before the first poll.
        "initialDelay" => initial_delay: Millis = "1000",
        /// The wait between one poll and the next.
        "delay" => delay: Millis = "500",
        /// Whether a poll that found messages is followed by another at once.
        "greedy" => is_greedy: bool = "false",
        /// How many polls there are; 0 means no limit.
        "repeatCount" => repeat_count: i64 = "0",
    }
}

/// A [`PollSchedule`] that may be greedy.
pub(crate) struct Polls {
    schedule: PollSchedule,
    clock: Clock,
    is_greedy: bool,
    is_due: bool,
}

impl Polls {
    pub(crate) fn new(options: &PollOptions, clock: Clock) -> Polls {
        let PollOptions { initial_delay, delay, is_greedy, repeat_count } = *options;
        let schedule = PollSchedule::new(clock, initial_delay, delay, repeat_count);
        Polls { schedule, clock, is_greedy, is_due: false }
    }

    /// Waits until the next poll is due. It may be dropped and called again.
    pub(crate) async fn wait(&mut self) {
        if !self.is_due && !self.is_over() {
            self.schedule.wait().await;
            self.is_due = true;
        }
    }

    /// Notes that a poll has ended, with this many messages.
    pub(crate) fn end(&mut self, messages: usize) {
        self.is_due = self.is_greedy && messages > 0;
        if !self.is_due {
            self.schedule.count_poll(self.clock.elapsed());
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.schedule.is_over()
    }
}
