//! The search for a fault that breaks a case: each fault at each point, and then seeded pairs.
//!
//! This module only picks the [`Schedule`]s. The stage's injector makes their faults happen.

mod point;
mod schedule;
mod tried;
mod words;

use std::collections::BinaryHeap;

pub(crate) use point::{FaultPoint, Operation};
pub use schedule::Schedule;
pub(crate) use schedule::{Injection, Moment};
use serde::{Deserialize, Serialize};
pub use tried::Tried;

use crate::suite::{FaultKind, FaultPlan};

/// What is done with the cases that have `faults`.
#[derive(Clone, Default, Deserialize, Serialize)]
pub enum FaultMode {
    /// They are played with no fault.
    #[default]
    Skip,
    Search,
    /// They are played with this schedule alone. With `is_traced`, each step is written down.
    Replay {
        schedule: Schedule,
        is_traced: bool,
    },
}

/// The runs of one search. Those with one fault come first, so the first to fail is a shortest one.
pub(crate) struct Search<'a> {
    plan: &'a FaultPlan,
    /// Whether a transaction can be held up. On a server, whoever waited for its locks would stop
    /// the virtual clock, and so never get them.
    may_hold_up_transactions: bool,
    singles: std::vec::IntoIter<Injection>,
    /// The pairs that have drawn the lowest lots so far.
    pairs: BinaryHeap<(u64, Schedule)>,
    random: fastrand::Rng,
    pub tried: Tried,
}

impl<'a> Search<'a> {
    /// A search of the `points` that the run with no fault had.
    pub(crate) fn new(
        plan: &'a FaultPlan,
        points: &[FaultPoint],
        may_hold_up_transactions: bool,
    ) -> Search<'a> {
        let mut search = Search {
            plan,
            may_hold_up_transactions,
            singles: Vec::new().into_iter(),
            pairs: BinaryHeap::new(),
            random: fastrand::Rng::with_seed(plan.seed),
            tried: Tried { seed: plan.seed, ..Tried::default() },
        };
        search.singles = search.faults_at(points).into_iter();
        let has_faults = |point: &&FaultPoint| plan.kinds.iter().any(|&it| search.fits(it, point));
        search.tried.points = points.iter().filter(has_faults).count();
        search
    }

    /// The faults of the next run.
    pub(crate) fn next_schedule(&mut self) -> Option<Schedule> {
        let schedule = match self.singles.next() {
            Some(single) => {
                *self.tried.kinds.entry(single.kind.to_string()).or_default() += 1;
                Schedule(vec![single])
            }
            None => {
                let (_, pair) = self.pairs.pop()?;
                self.tried.pairs += 1;
                pair
            }
        };
        self.tried.runs += 1;
        Some(schedule)
    }

    /// Takes the points that a run had after its faults, so that a second can hit the recovery.
    pub(crate) fn passed(&mut self, schedule: &Schedule, later_points: &[FaultPoint]) {
        let ([first], 1..) = (&schedule.0[..], self.plan.pairs) else { return };
        for second in self.faults_at(later_points) {
            self.tried.possible_pairs += 1;
            self.pairs.push((self.random.u64(..), Schedule(vec![first.clone(), second])));
            if self.pairs.len() > self.plan.pairs {
                self.pairs.pop();
            }
        }
    }

    fn faults_at(&self, points: &[FaultPoint]) -> Vec<Injection> {
        let mut faults = Vec::new();
        for kind in FaultKind::ALL.into_iter().filter(|kind| self.plan.kinds.contains(kind)) {
            let mut fitting = Vec::from_iter(points.iter().filter(|point| self.fits(kind, point)));
            // A finding is clearer where it names the statement or the call that was not made.
            fitting.sort_by_key(|point| point.operation == Operation::BackgroundWork);
            faults.extend(
                fitting.into_iter().map(|point| Injection { kind, moment: point.moment.clone() }),
            );
        }
        faults
    }

    fn fits(&self, kind: FaultKind, point: &FaultPoint) -> bool {
        let would_hang = kind == FaultKind::Reorder
            && point.operation.holds_locks()
            && !self.may_hold_up_transactions;
        point.operation.can_have(kind) && !would_hang && self.plan.covers(&point.moment.place)
    }
}
