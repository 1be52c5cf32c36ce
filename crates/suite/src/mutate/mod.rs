//! `arriero test --mutate`: makes plausible mistakes in the answer, one at a time, and finds those
//! that still earn full marks.

mod change;
mod edit;
mod excuse;
mod find;
mod report;
mod simple;
mod sql;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use arriero_core::parallel;
pub(crate) use edit::Mutation;
pub(crate) use find::find_mutants;
pub use report::MutationReport;
use serde::{Deserialize, Serialize};

use self::change::Change;
use crate::coverage::Point;
use crate::grader::keep_to_one_core;
use crate::judge::{Outcome, Plan, Run};
use crate::suite::{Glob, Suite, Trial};
use crate::{Grader, GraderError, Language};

/// The answer with one mistake in it.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Mutant {
    mutation: Mutation,
    line: usize,
    change: Change,
    /// Whether a comment in its file excuses it.
    is_excused: bool,
}

/// An expression or a statement with one mistake in it.
struct Variant {
    change: Change,
    text: String,
    /// The offset of the change in the original text.
    at: usize,
}

/// What the suites make of a mutant.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Survived,
    Caught,
    Excused,
    /// Its routes do not load, so any suite would catch it.
    Invalid,
}

/// One suite, and how the answer ran in it.
struct Baseline<'a> {
    plan: Plan<'a>,
    points: Vec<Point>,
    outcomes: Vec<Outcome>,
    mutants: Vec<Mutant>,
}

impl Variant {
    fn replacing(text: &str, range: Range<usize>, new: &str, change: Change) -> Variant {
        let (mut text, at) = (text.to_owned(), range.start);
        text.replace_range(range, new);
        Variant { change, text, at }
    }
}

impl Mutant {
    /// `file:line  change`.
    fn describe(&self, language: Language) -> String {
        format!("{}:{}  {}", self.mutation.file, self.line, self.change.text(language))
    }

    /// Whether one of a suite's `excuses` is a part of its description.
    fn fits(&self, excuse: &Glob) -> bool {
        [Language::English, Language::Spanish].iter().any(|&it| excuse.matches(&self.describe(it)))
    }
}

impl Grader {
    /// Grades each mutant, `jobs` at a time. `progress` is told how many are done, and of how many.
    pub fn mutate(
        &self,
        jobs: usize,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<MutationReport, GraderError> {
        let baselines = self.suites.iter().map(|(suite, cases)| self.baseline(suite, cases));
        let baselines: Vec<_> = baselines.collect::<Result<_, _>>()?;

        // A file may be editable in several suites, and any of them may catch its mistakes.
        let mut mutants: Vec<(&Mutant, Vec<&Baseline>)> = Vec::new();
        let mut indexes = HashMap::new();
        for baseline in &baselines {
            for mutant in &baseline.mutants {
                let index = *indexes.entry(&mutant.mutation).or_insert_with(|| {
                    mutants.push((mutant, Vec::new()));
                    mutants.len() - 1
                });
                mutants[index].1.push(baseline);
            }
        }
        let done = AtomicUsize::new(0);
        let begin = |job| keep_to_one_core(job, jobs.min(mutants.len()));
        let verdicts = parallel::try_map(&mutants, jobs, begin, |(mutant, baselines)| {
            let verdict = self.try_mutant(mutant, baselines)?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, mutants.len());
            Ok::<_, GraderError>((Mutant::clone(mutant), verdict))
        })?;

        let mut idle_excuses = Vec::new();
        for Baseline { plan, mutants, .. } in &baselines {
            for (words, pattern) in &plan.suite.excuses {
                if !mutants.iter().any(|mutant| mutant.fits(pattern)) {
                    idle_excuses.push(plan.suite.sources.place(words.span()));
                }
            }
        }
        Ok(MutationReport { language: self.suites[0].0.language, verdicts, idle_excuses })
    }

    /// Sees that the answer passes, and lists its mutants.
    fn baseline<'a>(&self, suite: &'a Suite, cases: &[usize]) -> Result<Baseline<'a>, GraderError> {
        // A case that is worth nothing takes nothing from a wrong answer, unless all are like it.
        let mut cases = cases.to_vec();
        if cases.iter().any(|&case| suite.cases[case].points > 0.0) {
            cases.retain(|&case| suite.cases[case].points > 0.0);
        }
        let plan = self.plan(suite, &cases)?;
        let (graded, outcomes) = self.play_plan(&plan, None, None)?;
        if let Some(outcome) = outcomes.iter().find(|outcome| outcome.failure.is_some()) {
            let name = &suite.cases[outcome.trial.case].name;
            let why = graded.load_error.unwrap_or_else(|| format!("It fails `{name}`"));
            return Err(format!(
                "{}: --mutate needs an answer that passes. {why}; \
                 grade it alone to see why, or name its folder with --project",
                suite.path.display()
            )
            .into());
        }
        let mut run = Run { lists_mutants: true, ..Run::default() };
        if let Some(why) = self.play(suite, None, &mut run)?.load_error {
            return Err(why.into());
        }
        Ok(Baseline { plan, points: graded.points, outcomes, mutants: run.mutants })
    }

    fn try_mutant(&self, mutant: &Mutant, baselines: &[&Baseline]) -> Result<Verdict, GraderError> {
        let mut excuses = baselines.iter().flat_map(|baseline| &baseline.plan.suite.excuses);
        if mutant.is_excused || excuses.any(|(_, pattern)| mutant.fits(pattern)) {
            return Ok(Verdict::Excused);
        }
        for baseline in baselines {
            let mut plan = baseline.plan.clone();
            plan.trials = baseline.likeliest_first(mutant);
            let (graded, outcomes) = self.play_plan(&plan, None, Some(&mutant.mutation))?;
            if graded.load_error.is_some() {
                return Ok(Verdict::Invalid);
            }
            if outcomes.iter().any(|outcome| outcome.failure.is_some()) {
                return Ok(Verdict::Caught);
            }
        }
        Ok(Verdict::Survived)
    }
}

impl Baseline<'_> {
    /// Every trial: first those whose input the change names, then those that reach its line.
    fn likeliest_first(&self, mutant: &Mutant) -> Vec<Trial> {
        let line_of = |point: &Point| {
            let (file, line) = point.place.rsplit_once(':')?;
            line.parse::<usize>()
                .ok()
                .filter(|line| file == mutant.mutation.file && *line <= mutant.line)
        };
        let counted = self.points.iter().enumerate().filter(|(_, point)| point.is_counted());
        let nearest = counted.filter_map(|(index, point)| Some((line_of(point)?, index))).max();
        let words: Vec<_> =
            mutant.change.english.split(|letter: char| !letter.is_alphanumeric()).collect();
        let mut outcomes: Vec<_> = self.outcomes.iter().collect();
        outcomes.sort_by_key(|Outcome { trial, trace, .. }| {
            let is_named = trial.values.iter().any(|value| words.contains(&value.as_str()));
            let is_reached = nearest.is_some_and(|(_, point)| trace.reached.contains(&point));
            (!is_named, !is_reached)
        });
        outcomes.into_iter().map(|outcome| outcome.trial.clone()).collect()
    }
}
