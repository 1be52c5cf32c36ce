//! The two rounds of a search, each shared out among workers. The single faults come first, so the
//! first run to fail is a shortest one.

use std::path::Path;

use arriero_core::parallel;

use super::{Candidates, FaultTask, Schedule, Tried};
use crate::grader::keep_to_one_core;
use crate::judge::{Outcome, Run};
use crate::mutate::Mutation;
use crate::suite::Suite;
use crate::{Grader, GraderError};

/// The fewest runs that are worth the start of another worker.
const MIN_SHARE: usize = 20;

/// The searches of one submission in one suite.
pub(crate) struct Search<'a> {
    pub grader: &'a Grader,
    pub suite: &'a Suite,
    pub submission: Option<&'a Path>,
    /// A mistake to make in the files. With one, nothing is searched after a failure.
    pub mutation: Option<&'a Mutation>,
}

impl Search<'_> {
    /// Searches each trial that has `faults` and has passed with none, and puts the result in its outcome.
    pub(crate) fn complete(&self, outcomes: &mut [Outcome]) -> Result<(), GraderError> {
        for index in 0..outcomes.len() {
            let Some(singles) = outcomes[index].trace.candidates.take() else { continue };
            let trial = &outcomes[index].trial;
            let mut failed = outcomes.iter().filter(|it| it.failure.is_some());
            if !failed.any(|it| self.mutation.is_some() || it.trial.settles(trial)) {
                self.search(&singles, &mut outcomes[index])?;
            }
        }
        Ok(())
    }

    fn search(&self, singles: &Candidates, outcome: &mut Outcome) -> Result<(), GraderError> {
        let pairs = self.play_round(singles, outcome)?;
        if outcome.failure.is_none() {
            self.play_round(&pairs, outcome)?;
        }
        outcome.trace.tried = Some(Tried::of(singles, &pairs));
        Ok(())
    }

    /// Returns the candidates for the next round. The outcome is the same for any number of workers.
    fn play_round(
        &self,
        round: &Candidates,
        outcome: &mut Outcome,
    ) -> Result<Candidates, GraderError> {
        let schedules = round.schedules();
        // Mutants already keep every core busy.
        let jobs = if self.mutation.is_some() { 1 } else { self.grader.search_jobs };
        let jobs = jobs.min(schedules.len() / MIN_SHARE).max(1);
        let shares = Vec::from_iter(schedules.chunks(schedules.len().div_ceil(jobs).max(1)));
        let time = self.suite.limits.search.duration() / jobs as u32;
        let play = |share: &&[Schedule]| {
            let mut run = Run {
                faults: FaultTask::Share { schedules: share.to_vec(), time },
                mutation: self.mutation.cloned(),
                ..Run::of([outcome.trial.clone()])
            };
            self.grader.play(self.suite, self.submission, &mut run).map(|_| run.outcomes)
        };
        let played = parallel::try_map(&shares, jobs, |job| keep_to_one_core(job, jobs), play)?;

        let mut next = Candidates::default();
        for Outcome { failure, trace, .. } in played.into_iter().flatten() {
            outcome.trace.reached.extend(trace.reached);
            outcome.trace.differences.extend(trace.differences);
            if failure.is_some() {
                (outcome.failure, outcome.trace.timeline) = (failure, trace.timeline);
                break;
            }
            trace.candidates.into_iter().for_each(|candidates| next.add(*candidates));
        }
        Ok(next)
    }
}
