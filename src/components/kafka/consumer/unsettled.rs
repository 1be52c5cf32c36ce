//! Records whose routes have run, while a queue or a step such as `aggregate` may still have a
//! copy. They end in order, so that no offset overtakes an earlier one.

use std::collections::VecDeque;
use std::future::pending;
use std::time::Duration;

use tokio::time::timeout;

use super::partitions::Place;
use crate::endpoint::{Lifecycle, Release};
use crate::exchange::Outcome;
use crate::value::Fault;

/// How far a member reads past a record that a step holds, before it has that record sent on.
const MAX_HELD: usize = 250_000;
/// How often a recall is repeated, since one holder may feed another.
const RECALL_PAUSE: Duration = Duration::from_millis(50);

/// A record that nothing has a copy of any more.
pub struct Ended {
    pub place: Place,
    pub offset: i64,
    pub outcome: Result<(), Fault>,
}

type Record = (Place, i64, Outcome);

#[derive(Default)]
pub struct Unsettled {
    /// The older ones: the first is held by a step, and none is in a queue.
    resting: VecDeque<Record>,
    moving: VecDeque<Record>,
}

impl Unsettled {
    pub fn add(&mut self, place: Place, offset: i64, outcome: Outcome) {
        self.moving.push_back((place, offset, outcome));
    }

    /// Whether another record may start. Those that wait for later ones do not count as a batch.
    pub fn has_room(&self, batch: usize, lifecycle: &Lifecycle) -> bool {
        if self.resting.len() >= MAX_HELD {
            self.resting.iter().take(MAX_HELD / 2).for_each(|(.., outcome)| outcome.recall());
            lifecycle.holders.release(Release::Recall);
            return false;
        }
        self.moving.len() < batch
    }

    /// Waits until the oldest record ends, or one more makes room. With none, it waits for ever.
    pub async fn advance(&mut self) -> Option<Ended> {
        let ended = async {
            let Some((.., outcome)) = self.resting.front_mut() else { return pending().await };
            outcome.await
        };
        let rested = async {
            let Some((.., outcome)) = self.moving.front_mut() else { return pending().await };
            outcome.rested().await
        };
        tokio::select! {
            biased;
            outcome = ended => {
                self.resting.pop_front().map(|(place, offset, _)| Ended { place, offset, outcome })
            }
            _ = rested => {
                self.resting.extend(self.moving.pop_front());
                None
            }
        }
    }

    /// The oldest record, if there is any. No later one is coming, so steps must not hold it.
    pub async fn next_at_once(&mut self, lifecycle: &Lifecycle) -> Option<Ended> {
        while !(self.resting.is_empty() && self.moving.is_empty()) {
            match timeout(RECALL_PAUSE, self.advance()).await {
                Ok(Some(ended)) => return Some(ended),
                // A shutdown releases them itself, once the other consumers have finished too.
                Err(_) if self.moving.is_empty() && !lifecycle.stopping.is_cancelled() => {
                    self.resting.iter().for_each(|(.., outcome)| outcome.recall());
                    lifecycle.holders.release(Release::Recall);
                }
                _ => {}
            }
        }
        None
    }
}
