//! Turns the trials of one case into its mark, with the failing inputs grouped by what went wrong.

use arriero_model::outline::Role;
use serde::{Deserialize, Serialize};

use super::{Outcome, Plan};
use crate::coverage::Point;
use crate::search::Tried;
use crate::verdict::{CaseTrace, Failure, Kind, TimelineEntry};
use crate::{Language, translated};

/// How many different mistakes one case shows.
const MAX_MISTAKES: usize = 4;
/// How many inputs one mistake names.
const MAX_LISTED: usize = 8;

/// Inputs for which a submission gives the same wrong result.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Mistake {
    pub inputs: Vec<String>,
    pub actual: String,
    pub expected: String,
    /// The `when` or `otherwise` that they took: its label and its place.
    pub branch: Option<(String, String)>,
    /// All of that in a sentence.
    pub message: String,
    /// The same in words that fit every student who made it: no branch, and no input of her own.
    #[serde(skip)]
    pub(crate) gist: String,
}

impl Mistake {
    fn sentence(&self, inputs: &[String], language: Language) -> String {
        let (inputs, Mistake { actual, expected, .. }) = (list(inputs, language), self);
        translated!(
            language,
            "for {inputs} yours gives `{actual}`, and it should be `{expected}`",
            "para {inputs} el tuyo da `{actual}`, y debería ser `{expected}`",
        )
    }
}

/// `408, 425 and 429`, with three or more numbers in a row as `500 to 599`.
fn list(inputs: &[String], language: Language) -> String {
    let follows = |one: &String, next: &String| match (one.parse::<i64>(), next.parse::<i64>()) {
        (Ok(one), Ok(next)) => one.checked_add(1) == Some(next),
        _ => false,
    };
    let mut items = Vec::new();
    for run in inputs.chunk_by(follows) {
        match run {
            [first, _, .., last] => {
                items.push(translated!(language, "{first} to {last}", "{first} a {last}"));
            }
            _ => items.extend_from_slice(run),
        }
    }
    if let Some(more @ 2..) = items.len().checked_sub(MAX_LISTED) {
        items.truncate(MAX_LISTED);
        items.push(translated!(language, "{more} more", "{more} más"));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => {
            let others = others.join(", ");
            translated!(language, "{others} and {last}", "{others} y {last}")
        }
        _ => items.concat(),
    }
}

/// The failure of a case, which is that of its first scenario to fail, and its trace.
pub(super) fn conclude(
    plan: &Plan,
    mut outcomes: Vec<Outcome>,
    points: &[Point],
) -> (Option<Failure>, CaseTrace) {
    let reached = outcomes.iter().flat_map(|it| it.trace.reached.iter().copied()).collect();
    let differences = outcomes.iter().flat_map(|it| it.trace.differences.clone()).collect();
    let tried = outcomes.iter().filter_map(|it| it.trace.tried.clone()).reduce(Tried::plus);
    outcomes.sort_by_key(|it| it.trace.steps.is_empty());
    let failed = outcomes.iter().filter(|it| it.failure.is_some()).map(|it| it.trial.scenario);
    if let Some(scenario) = failed.min() {
        outcomes.retain(|it| it.trial.scenario == scenario && it.failure.is_some());
    }
    let mistakes = group(plan, &outcomes, points);
    let Some(Outcome { trial, mut failure, trace }) = outcomes.into_iter().next() else {
        return (None, CaseTrace::default());
    };
    if let Some(failure) = &mut failure {
        failure.mistakes = mistakes;
        // A trial that was stopped has no result to name its input beside.
        if failure.actual.is_none() && !trial.values.is_empty() && !points.is_empty() {
            let input = plan.suite.scenario(&trial).describe(&trial.values);
            failure.summary = format!("{} ({input})", failure.summary);
        }
    }
    (failure, CaseTrace { reached, differences, tried, ..trace })
}

fn group(plan: &Plan, outcomes: &[Outcome], points: &[Point]) -> Vec<Mistake> {
    let mut mistakes: Vec<Mistake> = Vec::new();
    for Outcome { trial, failure, trace } in outcomes {
        let Some(Failure { actual: Some(actual), expected: Some(expected), .. }) = failure else {
            continue;
        };
        if trial.values.is_empty() {
            continue;
        }
        let scenario = plan.suite.scenario(trial);
        let input = scenario.describe(&trial.values);
        // An id only tells one message from another, so no branch was taken because of it.
        let is_decisive = scenario.inputs.iter().any(|input| !input.is_ids());
        let branch =
            deciding_branch(&trace.timeline, &trial.values, points).filter(|_| is_decisive);
        let is_same = |it: &&mut Mistake| {
            it.actual == *actual && it.expected == *expected && it.branch == branch
        };
        match mistakes.iter_mut().find(is_same) {
            Some(mistake) if mistake.inputs.contains(&input) => {}
            Some(mistake) => mistake.inputs.push(input),
            None => mistakes.push(Mistake {
                inputs: vec![input],
                actual: actual.clone(),
                expected: expected.clone(),
                branch,
                message: String::new(),
                gist: String::new(),
            }),
        }
    }
    mistakes.truncate(MAX_MISTAKES);
    let planned = outcomes.iter().map(|it| &it.trial).filter(|trial| plan.trials.contains(trial));
    let planned: Vec<_> = planned.map(|it| plan.suite.scenario(it).describe(&it.values)).collect();
    let language = plan.suite.language;
    for mistake in &mut mistakes {
        mistake.inputs.sort_by_key(|input| input.parse::<i64>().ok());
        mistake.message = mistake.sentence(&mistake.inputs, language);
        let shared =
            Vec::from_iter(mistake.inputs.iter().filter(|it| planned.contains(it)).cloned());
        mistake.gist =
            mistake.sentence(if shared.is_empty() { &mistake.inputs } else { &shared }, language);
        if let Some((label, place)) = &mistake.branch {
            mistake.message += &translated!(
                language,
                "; the branch taken was `{label}` ({place})",
                "; la rama elegida fue `{label}` ({place})",
            );
        }
    }
    mistakes
}

/// The innermost `when` or `otherwise` that the message took next, once the input had come in.
fn deciding_branch(
    timeline: &[TimelineEntry],
    values: &[String],
    points: &[Point],
) -> Option<(String, String)> {
    // A stub's reply ends its line. Any other input came with a `send`.
    let brings_input = |entry: &TimelineEntry| {
        let last_word = entry.what.rsplit(' ').next().unwrap_or_default();
        entry.kind == Kind::Call && values.iter().any(|value| value == last_word)
    };
    let is_choice = |entry: &&TimelineEntry| {
        let is_it = |point: &Point| point.place == entry.place && point.label == entry.what;
        points.iter().any(|point| point.role == Role::Branch && is_it(point))
    };
    let after = &timeline[timeline.iter().position(brings_input).unwrap_or(0)..];
    let from_first = after.iter().skip_while(|entry| !is_choice(entry));
    let last =
        from_first.take_while(|entry| entry.kind == Kind::Branch).filter(is_choice).last()?;
    Some((last.what.clone(), last.place.clone()))
}
