//! One submission's page: its marks, and beside them its routes.

use std::fmt::Write;

use super::{header, page, prose, routes, timeline, verdict};
use crate::terminal::{printable, push_line};
use crate::testing::Graded;
use crate::testing::report::{Report, earned, escape};
use crate::testing::verdict::Failure;

impl Report<'_> {
    pub(in crate::testing::report) fn html(self) -> String {
        let names: Vec<_> = self.suites.iter().map(|graded| &*graded.suite.name).collect();
        let (student, names) = (printable(self.student), names.join(", "));
        let (title, subtitle) = if student.is_empty() { (&names, "") } else { (&student, &*names) };
        let passed = self.marks().filter(|(_, failure)| failure.is_none()).count();
        let caption = format!("{passed} of {} cases passed", self.marks().count());
        let mut body =
            header(title, subtitle, &self.score().to_string(), self.max_score(), &caption);
        for (number, graded) in self.suites.iter().enumerate() {
            if self.suites.len() > 1 {
                push_line!(body, "<h2 class=suite>{}</h2>", escape(&graded.suite.name));
            }
            if let Some(why) = &graded.unplayable {
                push_line!(body, "<p class=banner>{}</p>", escape(why));
            }
            graded.notes.iter().for_each(|it| push_line!(body, "<pre>{}</pre>", escape(it)));
            let shown = (0..graded.marks.len()).filter(|&at| self.shows(graded.marks[at].0));
            let (marks, routes) =
                (self.cases(number, graded), routes::html(graded, &shown.collect::<Vec<_>>()));
            push_line!(
                body,
                "<main>\n<section>\n<h2>Marks</h2>\n{marks}</section>\n{routes}</main>"
            );
        }
        let most = self.suites.iter().map(|graded| graded.marks.len()).max();
        page(title, &routes::style(most.unwrap_or(0)), &body)
    }

    /// One case is open at a time; at first, the first that failed.
    fn cases(self, suite: usize, graded: &Graded) -> String {
        let (mut html, mut open) = (String::from("<div class=card>\n"), " open");
        for (at, (mark @ (case, failure), story)) in
            graded.marks.iter().zip(&graded.stories).enumerate()
        {
            let (class, sign) = verdict(failure.is_none());
            let points = (case.points > 0.0).then(|| format!("{} / {}", earned(mark), case.points));
            let (name, points) = (escape(&case.name), points.unwrap_or_default());
            let line = format!("<i class={class}>{sign}</i><span>{name}</span>");
            if graded.unplayable.is_some() || !self.shows(case) {
                let why = if self.shows(case) { "" } else { "<small>details hidden</small>" };
                push_line!(html, "<p class=mark>{line}{why}<data>{points}</data></p>");
                continue;
            }
            let open = if failure.is_some() { std::mem::take(&mut open) } else { "" };
            push_line!(html, "<details name=suite{suite} class=case{at}{open}>");
            push_line!(html, "<summary class=mark>{line}<data>{points}</data></summary>");
            html.extend(failure.iter().map(explanation));
            push_line!(html, "{}</details>", timeline::html(&story.timeline));
        }
        html + "</div>\n"
    }
}

fn explanation(failure: &Failure) -> String {
    let (summary, place) = (escape(&failure.summary), failure.place.as_deref().unwrap_or_default());
    let mut html = format!("<p class=check>{summary} <small>{}</small></p>\n<dl>\n", escape(place));
    let parts =
        [("expected", &failure.expected), ("actual", &failure.actual), ("hint", &failure.hint)];
    for (name, text) in parts {
        if let Some(text) = text {
            let text = if name == "hint" { prose(text) } else { escape(text) };
            push_line!(html, "<dt>{name}</dt><dd class={name}>{text}</dd>");
        }
    }
    html + "</dl>\n"
}
