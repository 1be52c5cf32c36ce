//! Plays each case for each of its inputs, with the teacher's answer as the judge where it asks.
//!
//! The inputs that the suite and the answer give are played first. If the submission's own
//! conditions have other boundaries, a second worker plays those.

mod answer;
mod boundaries;
mod difference;
mod mistake;
mod run;

use std::collections::HashSet;
use std::path::Path;

pub use answer::Answers;
pub(crate) use boundaries::find_boundaries;
pub(crate) use difference::first_difference;
pub use mistake::Mistake;
pub(crate) use run::{Outcome, Run};

use crate::mutate::Mutation;
use crate::search::{FaultTask, Search};
use crate::suite::{Boundaries, Suite, Trial, Visibility};
use crate::{Graded, Grader, GraderError};

/// The most trials that a submission's own boundaries can add.
const MAX_OWN_TRIALS: usize = 100;

/// The trials of some cases that are the same for every submission.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub suite: &'a Suite,
    pub cases: Vec<usize>,
    pub trials: Vec<Trial>,
    boundaries: Boundaries,
}

impl Grader {
    /// Grades a submission on some cases of one suite.
    pub(crate) fn grade_suite<'a>(
        &self,
        suite: &'a Suite,
        cases: &[usize],
        submission: Option<&Path>,
    ) -> Result<Graded<'a>, GraderError> {
        // Hidden cases come last, so that nothing they leave behind can show in a visible one.
        let mut order = cases.to_vec();
        order.sort_by_key(|&case| suite.cases[case].visibility != Visibility::Visible);
        let plan = self.plan(suite, &order)?;
        let (mut graded, mut outcomes) = self.play_plan(&plan, submission, None)?;
        for &case in cases {
            let of_case = outcomes.extract_if(.., |outcome| outcome.trial.case == case).collect();
            let (failure, trace) = mistake::conclude(&plan, of_case, &graded.points);
            graded.marks.push((&suite.cases[case], failure));
            graded.traces.push(trace);
        }
        Ok(graded)
    }

    pub(crate) fn plan<'a>(
        &self,
        suite: &'a Suite,
        cases: &[usize],
    ) -> Result<Plan<'a>, GraderError> {
        let scenarios = cases.iter().flat_map(|&case| &suite.cases[case].scenarios);
        let boundaries = if scenarios.flat_map(|it| &it.inputs).any(|it| it.uses_boundaries()) {
            self.answer_boundaries(suite)?
        } else {
            Boundaries::new()
        };
        let trials = suite.trials(cases, &boundaries);
        Ok(Plan { suite, cases: cases.to_vec(), trials, boundaries })
    }

    /// Plays a plan. Its searches for faults take many runs, so they come last.
    pub(crate) fn play_plan<'a>(
        &self,
        plan: &Plan<'a>,
        submission: Option<&Path>,
        mutation: Option<&Mutation>,
    ) -> Result<(Graded<'a>, Vec<Outcome>), GraderError> {
        let (graded, mut outcomes) = self.play_trials(plan, submission, mutation)?;
        Search { grader: self, suite: plan.suite, submission, mutation }.complete(&mut outcomes)?;
        Ok((graded, outcomes))
    }

    /// Plays a plan's trials, and then those that the submission's own boundaries add to it.
    fn play_trials<'a>(
        &self,
        plan: &Plan<'a>,
        submission: Option<&Path>,
        mutation: Option<&Mutation>,
    ) -> Result<(Graded<'a>, Vec<Outcome>), GraderError> {
        let suite = plan.suite;
        let (expected, failed) = self.ask_answer(suite, &plan.trials)?;
        // When the answer itself is graded, its own report says why it fails.
        if let Some((trial, failure)) = failed.first()
            && submission.is_some()
        {
            let (path, name) = (suite.path.display(), &suite.cases[trial.case].name);
            return Err(format!(
                "{path}: the answer cannot judge `{name}`, which it fails itself ({}); \
                 grade it alone to see why, or name its folder with --project",
                failure.summary
            )
            .into());
        }
        let mut run = Run {
            expected,
            mutation: mutation.cloned(),
            faults: self.replay.clone().map_or(FaultTask::List, FaultTask::Replay),
            ..Run::of(plan.trials.clone())
        };
        let graded = self.play(suite, submission, &mut run)?;
        if graded.load_error.is_some() || run.is_settled() {
            return Ok((graded, run.outcomes));
        }

        let planned: HashSet<_> = plan.trials.iter().collect();
        let mut own = suite.trials(&plan.cases, &(&plan.boundaries | &run.boundaries));
        let failures = run.outcomes.iter().filter(|outcome| outcome.failure.is_some());
        let failures: Vec<_> = failures.map(|outcome| &outcome.trial).collect();
        own.retain(|trial| {
            !planned.contains(trial) && !failures.iter().any(|failed| failed.settles(trial))
        });
        own.truncate(MAX_OWN_TRIALS);
        let (expected, failed) = self.ask_answer(suite, &own)?;
        // An input that the answer has no result for is not held against anybody.
        own.retain(|trial| !failed.iter().any(|(other, _)| other == trial));
        if !own.is_empty() {
            run.expected = expected;
            run.waiting = own.into();
            self.play(suite, submission, &mut run)?;
        }
        Ok((graded, run.outcomes))
    }
}
