//! What happened in a case, in order, and how it is made short enough to read.

use std::collections::HashSet;

use crate::verdict::{Kind, TimelineEntry};
use crate::{Language, translated};

/// How many lines are kept at each end while a case runs.
const KEPT_AT_EACH_END: usize = 300;
/// The most lines in one round of a retry or a loop that is folded.
const MAX_PERIOD: usize = 16;
/// How many different failures are kept from the middle that is left out.
const MAX_KEPT_FAILURES: usize = 5;
/// How many lines are kept on each side of a fault.
const AROUND_FAULT: usize = 3;

/// The lines of one case.
#[derive(Default)]
pub(super) struct Timeline(Vec<Line>);

#[derive(Clone)]
enum Line {
    Entry(TimelineEntry),
    /// The `period` lines before this one happened `times` more.
    Repeated {
        period: usize,
        times: usize,
    },
    LeftOut(usize),
}

impl Timeline {
    pub(super) fn push(&mut self, entry: TimelineEntry) {
        self.0.push(Line::Entry(entry));
        if self.0.len() > 4 * KEPT_AT_EACH_END {
            self.0 =
                without_middle(std::mem::take(&mut self.0), KEPT_AT_EACH_END, KEPT_AT_EACH_END);
        }
    }

    /// Its `first` and `last` lines once repeats are folded, and each new failure between them.
    pub(super) fn ends(&self, first: usize, last: usize, language: Language) -> Vec<TimelineEntry> {
        let lines = without_middle(folded(&self.0), first, last);
        lines.into_iter().map(|line| line.into_entry(language)).collect()
    }
}

impl Line {
    /// Waits are alike whatever their length, which grows from one retry to the next.
    fn is_like(&self, other: &Line) -> bool {
        let (Line::Entry(a), Line::Entry(b)) = (self, other) else { return false };
        a.kind == b.kind && a.place == b.place && (a.kind == Kind::Wait || a.what == b.what)
    }

    /// How many events it stands for.
    fn events(&self) -> usize {
        match *self {
            Line::Entry(_) => 1,
            Line::Repeated { period, times } => period * times,
            Line::LeftOut(count) => count,
        }
    }

    fn into_entry(self, language: Language) -> TimelineEntry {
        let what = match self {
            Line::Entry(entry) => return entry,
            Line::Repeated { period: 1, times } => {
                translated!(
                    language,
                    "… the same {times} more times",
                    "… lo mismo {times} veces más"
                )
            }
            Line::Repeated { period, times: 1 } => translated!(
                language,
                "… those {period} lines once more",
                "… esas {period} líneas una vez más"
            ),
            Line::Repeated { period, times } => translated!(
                language,
                "… those {period} lines {times} more times",
                "… esas {period} líneas {times} veces más"
            ),
            Line::LeftOut(count) => translated!(language, "… {count} more", "… {count} más"),
        };
        TimelineEntry { seconds: None, place: String::new(), kind: Kind::Gap, what }
    }
}

/// Keeps the first and the last round of whatever repeats, and counts those between.
fn folded(mut rest: &[Line]) -> Vec<Line> {
    let mut lines = Vec::new();
    while let Some(next) = rest.first() {
        let repeats = (1..=MAX_PERIOD).map(|period| {
            let pairs = rest.iter().zip(rest.iter().skip(period));
            let rounds = 1 + pairs.take_while(|(a, b)| a.is_like(b)).count() / period;
            (period, rounds.saturating_sub(2))
        });
        match repeats.max_by_key(|(period, times)| period * times) {
            Some((period, times)) if period * times > 1 => {
                lines.extend_from_slice(&rest[..period]);
                lines.push(Line::Repeated { period, times });
                rest = &rest[period * (1 + times)..];
            }
            _ => {
                lines.push(next.clone());
                rest = &rest[1..];
            }
        }
    }
    lines
}

fn without_middle(lines: Vec<Line>, first: usize, last: usize) -> Vec<Line> {
    let middle = first..lines.len().saturating_sub(last);
    let (mut kept, mut failures) = (Vec::new(), HashSet::new());
    let mut is_near_fault = vec![false; lines.len() + AROUND_FAULT + 1];
    for (index, line) in lines.iter().enumerate() {
        if matches!(line, Line::Entry(entry) if entry.kind == Kind::Fault) {
            is_near_fault[index.saturating_sub(AROUND_FAULT)..=index + AROUND_FAULT].fill(true);
        }
    }
    let mut room = MAX_KEPT_FAILURES;
    for (index, line) in lines.into_iter().enumerate() {
        let is_new_failure = matches!(&line, Line::Entry(entry)
            if entry.kind == Kind::Failure && failures.insert((entry.place.clone(), entry.what.clone())));
        if !middle.contains(&index) || is_near_fault[index] {
            kept.push(line);
        } else if is_new_failure && room > 0 {
            room -= 1;
            kept.push(line);
        } else if let Some(Line::LeftOut(count)) = kept.last_mut() {
            *count += line.events();
        } else {
            kept.push(Line::LeftOut(line.events()));
        }
    }
    kept
}
