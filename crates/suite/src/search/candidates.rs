//! Which faults can follow a run, and which of them are tried.

use serde::{Deserialize, Serialize};

use super::{FaultPoint, Injection, Operation, Schedule};
use crate::suite::{FaultKind, FaultPlan};

/// The runs that the next round of a search is to have.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Candidates {
    /// Each with its rank. The lowest is played first.
    ranked: Vec<(u64, Schedule)>,
    /// How many there were before those of the highest ranks were dropped.
    pub(super) possible: usize,
    /// How many are kept.
    budget: usize,
    pub(super) seed: u64,
    pub(super) points: usize,
}

impl Candidates {
    /// Adds others, within their budget. The order in which they come makes no difference.
    pub(crate) fn add(&mut self, others: Candidates) {
        self.ranked.extend(others.ranked);
        self.ranked.sort();
        self.ranked.truncate(others.budget);
        self.possible += others.possible;
        self.budget = others.budget;
    }

    pub(super) fn schedules(&self) -> Vec<Schedule> {
        self.ranked.iter().map(|(_, schedule)| schedule.clone()).collect()
    }
}

/// Finds the faults that a case allows at the points of a run.
pub(crate) struct Picker<'a> {
    pub plan: &'a FaultPlan,
    /// On a server, whoever waited for the locks of a transaction that is held up would stop the
    /// virtual clock, and so never get them.
    pub may_hold_up_transactions: bool,
}

impl Picker<'_> {
    /// Every fault at the `points` of the run with none.
    pub(crate) fn singles(&self, points: &[FaultPoint]) -> Candidates {
        let schedules = self.faults_at(points).into_iter().map(|fault| Schedule(vec![fault]));
        let ranked = Vec::from_iter((0..).zip(schedules));
        let has_faults =
            |point: &&FaultPoint| self.plan.kinds.iter().any(|&it| self.fits(it, point));
        Candidates {
            possible: ranked.len(),
            budget: ranked.len(),
            ranked,
            seed: self.plan.seed,
            points: points.iter().filter(has_faults).count(),
        }
    }

    /// `first` with each fault at the points that its run had afterwards, so that the second can
    /// hit the recovery.
    pub(crate) fn pairs(&self, first: &Injection, later_points: &[FaultPoint]) -> Candidates {
        // Ranks depend only on the seed and on `first`, whichever worker has played it.
        let name = Schedule(vec![first.clone()]).to_string();
        let mix = |seed, byte| fastrand::Rng::with_seed(seed ^ u64::from(byte)).u64(..);
        let start = fastrand::Rng::with_seed(self.plan.seed).u64(..);
        let mut random = fastrand::Rng::with_seed(name.bytes().fold(start, mix));
        let ranked = |second| (random.u64(..), Schedule(vec![first.clone(), second]));
        let ranked = Vec::from_iter(self.faults_at(later_points).into_iter().map(ranked));
        Candidates { possible: ranked.len(), budget: self.plan.pairs, ranked, ..Default::default() }
    }

    fn faults_at(&self, points: &[FaultPoint]) -> Vec<Injection> {
        let mut faults = Vec::new();
        for kind in FaultKind::ALL.into_iter().filter(|kind| self.plan.kinds.contains(kind)) {
            let mut fitting = Vec::from_iter(points.iter().filter(|point| self.fits(kind, point)));
            // A finding is clearer where it names the statement or the call that was not made.
            fitting.sort_by_key(|point| point.operation == Operation::BackgroundWork);
            faults.extend(fitting.iter().map(|it| Injection { kind, moment: it.moment.clone() }));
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
