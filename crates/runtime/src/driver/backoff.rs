//! The growing pauses after failures.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// The longest pause before the next attempt to connect or read.
pub(super) const MAX_RECONNECT_PAUSE: Duration = Duration::from_secs(8);
/// The longest pause before a failed message is read again.
const MAX_RETRY_PAUSE: Duration = Duration::from_secs(30);
/// How long the failures of a message are remembered, in case it has been taken away.
const FAILURE_RETENTION: Duration = Duration::from_secs(3600);

/// The pause that follows `last`, which is zero before the first failure.
pub(super) fn next_pause(last: Duration, max: Duration) -> Duration {
    (2 * last).clamp(FIRST_PAUSE, max)
}

/// The pause before a failed message is tried again. `last` is zero after its first failure.
pub fn next_retry_pause(last: Duration) -> Duration {
    next_pause(last, MAX_RETRY_PAUSE)
}

/// The messages that have failed, and when each may be read again.
pub(super) struct Retries<Id> {
    /// The last pause of each message, and when that pause began.
    failures: HashMap<Id, (Duration, Duration)>,
    /// By the time when they are due, and then in the order of their failures.
    waiting: BTreeMap<(Duration, u64), Id>,
    count: u64,
    next_cleanup: Duration,
}

impl<Id: Clone + Eq + Hash> Retries<Id> {
    pub(super) fn new() -> Self {
        Retries {
            failures: HashMap::new(),
            waiting: BTreeMap::new(),
            count: 0,
            next_cleanup: FAILURE_RETENTION,
        }
    }

    /// Notes one more failure of a message.
    pub(super) fn schedule(&mut self, id: Id, now: Duration) -> Duration {
        if now >= self.next_cleanup {
            self.failures.retain(|_, (_, failed_at)| now - *failed_at < FAILURE_RETENTION);
            self.next_cleanup = now + FAILURE_RETENTION;
        }
        let last = self.failures.get(&id).map_or(Duration::ZERO, |(pause, _)| *pause);
        let pause = next_retry_pause(last);
        self.failures.insert(id.clone(), (pause, now));
        self.count += 1;
        self.waiting.insert((now + pause, self.count), id);
        pause
    }

    /// Whether any failure is remembered.
    pub(super) fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Forgets the failures of a message that has succeeded.
    pub(super) fn forget(&mut self, id: &Id) {
        self.failures.remove(id);
    }

    /// When the first pause ends.
    pub(super) fn next_due(&self) -> Option<Duration> {
        self.waiting.keys().next().map(|(due, _)| *due)
    }

    /// Takes a message whose pause has ended.
    pub(super) fn pop_due(&mut self, now: Duration) -> Option<Id> {
        Some(self.waiting.first_entry().filter(|first| first.key().0 <= now)?.remove())
    }
}
