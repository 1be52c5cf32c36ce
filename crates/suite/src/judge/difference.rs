//! Compares what a submission gave with what the answer gave.

use arriero_syntax::terminal::printable;
use serde_json::Value as Json;

use crate::suite::{Pattern, parsed};
use crate::verdict::{Failure, Observation};

/// The failure of the first check that found something else than it does with the answer.
pub(crate) fn first_difference(observations: &[Observation], answer: &[Json]) -> Option<Failure> {
    observations.iter().zip(answer).find_map(|(observation, expected)| {
        let (expected, actual) = difference(expected, &observation.value)?;
        let mut failure = observation.failure.clone();
        failure.expected = Some(printable(&expected));
        failure.actual = Some(printable(&actual));
        Some(failure)
    })
}

/// The first part in which two values differ, as each has it. Text counts as the JSON that it
/// spells. A part is named only where there is another that it could be taken for.
fn difference(expected: &Json, actual: &Json) -> Option<(String, String)> {
    let (expected, actual) = (parsed(expected), parsed(actual));
    let named = |name: String, siblings: usize, (expected, actual): (String, String)| {
        if siblings == 1 {
            return (expected, actual);
        }
        (format!("{name}: {expected}"), format!("{name}: {actual}"))
    };
    match (&*expected, &*actual) {
        (Json::Array(ours), Json::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).enumerate().find_map(|(index, (one, other))| {
                Some(named(format!("#{}", index + 1), ours.len(), difference(one, other)?))
            })
        }
        (Json::Object(ours), Json::Object(theirs))
            if ours.len() == theirs.len() && ours.keys().all(|key| theirs.contains_key(key)) =>
        {
            ours.iter().find_map(|(key, value)| {
                Some(named(key.clone(), ours.len(), difference(value, &theirs[key])?))
            })
        }
        (ours, theirs) if Pattern::Exactly(ours.clone()).matches(theirs) => None,
        (ours, theirs) => Some((Pattern::of(ours).to_string(), Pattern::of(theirs).to_string())),
    }
}
