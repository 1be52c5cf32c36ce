//! What the workers of one submission are to play, and what they have found so far.

use std::collections::VecDeque;

use super::answer::Expected;
use super::difference::first_difference;
use crate::mutate::{Mutant, Mutation};
use crate::search::FaultTask;
use crate::suite::{Boundaries, Trial};
use crate::verdict::{CaseTrace, Failure};

/// The state that lasts from one worker of a submission to the next.
#[derive(Default)]
pub(crate) struct Run {
    pub waiting: VecDeque<Trial>,
    pub outcomes: Vec<Outcome>,
    /// What the answer gives in the trials that ask.
    pub expected: Expected,
    pub faults: FaultTask,
    /// A mistake to make in the files. With one, the run ends at its first failure.
    pub mutation: Option<Mutation>,
    /// Whether the worker is to list the mistakes that could be made.
    pub lists_mutants: bool,
    pub mutants: Vec<Mutant>,
    pub boundaries: Boundaries,
}

/// How one trial ended.
pub(crate) struct Outcome {
    pub trial: Trial,
    pub failure: Option<Failure>,
    pub trace: CaseTrace,
}

impl Run {
    pub(crate) fn of(trials: impl IntoIterator<Item = Trial>) -> Run {
        Run { waiting: trials.into_iter().collect(), ..Run::default() }
    }

    /// Ends the next trial.
    pub(crate) fn record(&mut self, failure: Option<Failure>, trace: CaseTrace) {
        let Some(trial) = self.waiting.pop_front() else { return };
        // A check that differs from the answer came before the step that failed.
        let difference =
            self.expected.get(&trial).and_then(|it| first_difference(&trace.observations, it));
        self.outcomes.push(Outcome { trial, failure: difference.or(failure), trace });
        if self.is_settled() {
            self.waiting.clear();
        }
    }

    /// Ends the next trial, and the rest of its case, after a worker was stopped in it.
    pub(crate) fn record_stop(&mut self, failure: &Failure) {
        let Some(case) = self.waiting.front().map(|trial| trial.case) else { return };
        let trace = CaseTrace { timeline: failure.timeline.clone(), ..CaseTrace::default() };
        self.record(Some(failure.clone()), trace);
        self.waiting.retain(|trial| trial.case != case);
    }

    /// Whether a mutant has been caught, so that nothing more need be played.
    pub(crate) fn is_settled(&self) -> bool {
        self.mutation.is_some() && self.outcomes.last().is_some_and(|it| it.failure.is_some())
    }
}
