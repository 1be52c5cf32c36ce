//! A report as a student reads it.

use std::fmt::Write;

use arriero_syntax::terminal::{BOLD, DIM, GREEN, Paint, RED, YELLOW, push_line};

use super::{Part, Report, earned, parts};
use crate::coverage::Point;
use crate::verdict::Failure;
use crate::{Graded, Language, translated};

/// Where prose is wrapped.
const WIDTH: usize = 88;
/// How many steps and branches that never ran are named.
const MAX_UNREACHED: usize = 6;

impl Report<'_> {
    /// The failures come first, so that the marks are what stays on the screen.
    pub(super) fn text(self, paint: Paint) -> String {
        let mut text = String::new();
        for graded in self.suites {
            if !graded.origins.is_empty() {
                push_line!(text, "{}\n", paint.with(DIM, graded.origins.join("\n")));
            }
            graded.notes.iter().for_each(|note| push_line!(text, "{note}\n"));
            for ((case, _), trace) in graded.marks.iter().zip(&graded.traces) {
                if self.shows(case) && !trace.steps.is_empty() {
                    push_line!(text, "{}", trace.steps);
                }
            }
            for (case, failure) in graded.marks.iter().filter(|_| graded.load_error.is_none()) {
                if let Some(failure) = failure.as_ref().filter(|_| self.shows(case)) {
                    push_line!(text, "{} {}\n", paint.tick(false), paint.with(BOLD, &case.name));
                    explain(failure, graded.suite.language, paint)
                        .lines()
                        .for_each(|it| push_line!(text, "{}", format!("    {it}").trim_end()));
                    text.push('\n');
                }
            }
            push_line!(text, "{}\n", paint.with(BOLD, &graded.suite.name));
            let width = graded
                .marks
                .iter()
                .map(|(case, _)| self.name(case).chars().count())
                .max()
                .unwrap_or(0);
            for (index, mark @ (case, failure)) in graded.marks.iter().enumerate() {
                let (tick, name) = (paint.tick(failure.is_none()), self.name(case));
                let points = paint.with(DIM, format_args!("{}/{}", earned(mark), case.points));
                match case.points > 0.0 {
                    true => push_line!(text, "  {tick} {name:width$}  {points}"),
                    false => push_line!(text, "  {tick} {name}"),
                }
                let tried = self.tried(graded, index).map(|it| it.sentence(graded.suite.language));
                for line in tried.iter().flat_map(|sentence| wrap(sentence)) {
                    push_line!(text, "      {}", paint.with(DIM, line));
                }
            }
            match &graded.load_error {
                Some(why) => push_line!(text, "\n  {}\n", paint.with(RED, why)),
                None => push_line!(text, "\n{}", coverage(self, graded, paint)),
            }
            let differences = self.difference_lines(graded);
            for line in &differences {
                wrap(line).iter().for_each(|it| push_line!(text, "  {}", paint.with(YELLOW, it)));
                text.push('\n');
            }
        }
        let (score, most) = (self.score(), self.max_score());
        let score = translated!(self.language(), "{score}/{most} points", "{score}/{most} puntos");
        let score = paint.with(BOLD, score);
        let score = paint.with(if self.passed() { GREEN } else { RED }, score);
        push_line!(text, "{score}, {}", self.cases_passed());
        text
    }
}

/// Why a case failed, and its timeline.
pub(super) fn explain(failure: &Failure, language: Language, paint: Paint) -> String {
    let mut text = String::new();
    let place = failure.place.as_ref().map(|place| paint.with(DIM, format_args!("  ({place})")));
    push_line!(text, "{}{}", failure.summary, place.unwrap_or_default());
    for line in failure.mistakes.iter().flat_map(|mistake| wrap(&mistake.message)) {
        push_line!(text, "{}", paint.with(RED, line));
    }
    for (part, mut label, content) in parts(failure, language) {
        let style = match part {
            Part::Expected => GREEN,
            Part::Cause | Part::Actual => RED,
            Part::Difference => BOLD,
            Part::Hint => YELLOW,
            Part::Replay => DIM,
        };
        // Flags stay on one line, to be copied.
        let lines = if let Part::Replay = part { vec![content] } else { wrap(&content) };
        for part in lines {
            push_line!(
                text,
                "{}  {}",
                paint.with(BOLD, format_args!("{:8}", std::mem::take(&mut label))),
                paint.with(style, part)
            );
        }
    }
    let width = failure.timeline.iter().map(|entry| entry.place.chars().count()).max();
    for (index, entry) in failure.timeline.iter().enumerate() {
        let time = entry.seconds.map(|seconds| format!("{seconds:.2}s")).unwrap_or_default();
        let head =
            paint.with(DIM, format_args!("{time:>8}  {:1$}", entry.place, width.unwrap_or(0)));
        push_line!(text, "{}{head}  {}", if index == 0 { "\n" } else { "" }, entry.what);
    }
    text
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split([' ', '\n']) {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// How many of the student's steps and branches ran.
pub(super) fn extent(report: Report, graded: &Graded) -> String {
    let count = |is_branch| {
        let points = own_points(report, graded).filter(|(point, _)| point.is_branch == is_branch);
        (points.clone().filter(|(_, ran)| *ran).count(), points.count())
    };
    let ((ran, steps), (taken, branches)) = (count(false), count(true));
    let language = graded.suite.language;
    if graded.marks.iter().all(|(case, _)| report.shows(case)) {
        translated!(
            language,
            "Ran {ran} of {steps} steps and {taken} of {branches} branches.",
            "Se ejecutaron {ran} de {steps} pasos y {taken} de {branches} ramas."
        )
    } else {
        translated!(
            language,
            "The visible cases ran {ran} of {steps} steps and {taken} of {branches} branches.",
            "Los casos visibles ejecutaron {ran} de {steps} pasos y {taken} de {branches} ramas."
        )
    }
}

/// The same, and which did not.
fn coverage(report: Report, graded: &Graded, paint: Paint) -> String {
    let language = graded.suite.language;
    let mut text = format!("  {}\n", extent(report, graded));
    let mut unreached: Vec<_> =
        own_points(report, graded).filter(|(_, ran)| !ran).map(|it| it.0).collect();
    // A branch that was not taken explains the steps in it.
    if unreached.iter().any(|point| point.is_branch) {
        unreached.retain(|point| point.is_branch);
    }
    for Point { place, label, .. } in unreached.iter().take(MAX_UNREACHED) {
        let never = translated!(language, "never ran", "nunca se ejecutó");
        push_line!(text, "    {never}: {place}  {label}");
    }
    if let Some(more @ 1..) = unreached.len().checked_sub(MAX_UNREACHED) {
        push_line!(text, "    {}", translated!(language, "and {more} more", "y {more} más"));
    }
    paint.with(DIM, text.trim_end()) + "\n"
}

/// The points in editable files, each with whether it ran.
pub(super) fn own_points<'a>(
    report: Report<'a>,
    graded: &'a Graded,
) -> impl Iterator<Item = (&'a Point, bool)> + Clone {
    let points =
        graded.points.iter().enumerate().filter(|(_, it)| it.is_editable && it.is_counted());
    points.map(move |(index, point)| (point, report.reached(graded, index)))
}
