//! The search for a fault that breaks a case: each fault at each point, and then seeded pairs.
//!
//! A worker that plays a case lists the [`Candidates`] for the next round. The grader shares them
//! out among more workers, whose stages make the faults happen.

mod candidates;
mod point;
mod rounds;
mod schedule;
mod tried;
mod words;

use std::time::Duration;

pub use candidates::Candidates;
pub(crate) use candidates::Picker;
pub(crate) use point::{FaultPoint, Operation};
pub(crate) use rounds::Search;
pub use schedule::Schedule;
pub(crate) use schedule::{Injection, Moment};
use serde::{Deserialize, Serialize};
pub use tried::Tried;

/// One run of a search, to be played again.
#[derive(Clone, Deserialize, Serialize)]
pub struct Replay {
    pub schedule: Schedule,
    /// Whether each step is written down.
    pub is_traced: bool,
}

/// What a worker does with a case that has `faults`, once it has passed with none.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) enum FaultTask {
    /// It lists the faults that could happen.
    #[default]
    List,
    /// It plays its share of a round up to the first run that fails, in this much processor time.
    Share {
        schedules: Vec<Schedule>,
        time: Duration,
    },
    Replay(Replay),
}
