//! One submission's page: its marks, and beside them its routes.

use arriero_syntax::terminal::printable;
use maud::{Markup, html};

use super::{header, page, prose, routes, timeline, verdict};
use crate::report::{Part, Report, earned, parts};
use crate::verdict::Failure;
use crate::{Graded, Language, translated};

impl Report<'_> {
    pub(in crate::report) fn html(self) -> String {
        let names: Vec<_> = self.suites.iter().map(|graded| &*graded.suite.name).collect();
        let (student, names) = (printable(self.student), names.join(", "));
        let (title, subtitle) = if student.is_empty() { (&names, "") } else { (&student, &*names) };
        let caption = self.cases_passed();
        let body = html! {
            (header(title, subtitle, &self.score().to_string(), self.max_score(), &caption))
            @for (number, graded) in self.suites.iter().enumerate() {
                (self.suite_section(number, graded))
            }
        };
        let most_cases = self.suites.iter().map(|graded| graded.marks.len()).max();
        page(title, self.language(), &routes::style(most_cases.unwrap_or(0)), body)
    }

    fn suite_section(self, number: usize, graded: &Graded) -> Markup {
        let language = graded.suite.language;
        html! {
            @if self.suites.len() > 1 {
                h2.suite { (graded.suite.name) }
            }
            @if let Some(why) = &graded.load_error {
                p.banner { (why) }
            }
            @if !graded.origins.is_empty() {
                pre { (graded.origins.join("\n")) }
            }
            @for note in &graded.notes {
                pre { (note) }
            }
            @for line in self.difference_lines(graded) {
                p.check { (prose(&line)) }
            }
            main {
                section {
                    h2 { (translated!(language, "Marks", "Casos")) }
                    div.card { (self.cases(number, graded)) }
                }
                (routes::html(self, graded))
            }
        }
    }

    /// One case is open at a time; at first, the first that failed.
    fn cases(self, suite: usize, graded: &Graded) -> Markup {
        let language = graded.suite.language;
        let first_failed =
            graded.marks.iter().position(|(case, failure)| failure.is_some() && self.shows(case));
        html! {
            @for (index, (mark, trace)) in graded.marks.iter().zip(&graded.traces).enumerate() {
                @let (case, failure) = mark;
                @let (class, sign) = verdict(failure.is_none());
                @let line = html! {
                    i class=(class) { (sign) }
                    span { (self.name(case)) }
                    @if !self.shows(case) {
                        small { (translated!(language, "details hidden", "detalles ocultos")) }
                    }
                    data {
                        @if case.points > 0.0 { (earned(mark)) " / " (case.points) }
                    }
                };
                @if graded.load_error.is_some() || !self.shows(case) {
                    p.mark { (line) }
                } @else {
                    @let is_open = first_failed == Some(index);
                    details name={ "suite" (suite) } class={ "case" (index) } open[is_open] {
                        summary.mark { (line) }
                        @if let Some(failure) = failure { (explanation(failure, language)) }
                        @if let Some(tried) = self.tried(graded, index) {
                            p.check { small { (tried.sentence(language)) } }
                        }
                        (timeline::html(&trace.timeline, language))
                    }
                }
            }
        }
    }
}

fn explanation(failure: &Failure, language: Language) -> Markup {
    let place = failure.place.as_deref().unwrap_or_default();
    html! {
        p.check { (failure.summary) " " small { (place) } }
        @for mistake in &failure.mistakes {
            p.check { (prose(&mistake.message)) }
        }
        dl {
            @for (part, label, text) in parts(failure, language) {
                dt { (label) }
                @match part {
                    Part::Cause => { dd.cause { (prose(&text)) } }
                    Part::Expected => { dd.expected { (text) } }
                    Part::Actual => { dd.actual { (text) } }
                    Part::Difference => { dd.difference { mark { (text) } } }
                    Part::Hint => { dd.hint { (prose(&text)) } }
                    Part::Replay => { dd { code { (text) } } }
                }
            }
        }
    }
}
