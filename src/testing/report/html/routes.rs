//! The editable routes as trees, marked with what ran. CSS alone lights up the open case's path.

use std::fmt::Write;

use crate::outline::Role;
use crate::terminal::push_line;
use crate::testing::Graded;
use crate::testing::report::escape;
use crate::testing::report::text::extent;

/// The rule that lights a step up while a case that reached it is open.
pub fn style(cases: usize) -> String {
    let lit: Vec<_> = (0..cases).map(|at| format!("main:has(.case{at}[open]) .in{at}")).collect();
    format!(
        "{} {{ --dot: var(--good); --fill: var(--good-fill); --text: var(--ink) }}\n",
        lit.join(",\n")
    )
}

/// `shown` are the cases whose path may be told.
pub fn html(graded: &Graded, shown: &[usize]) -> String {
    let points = graded.points.iter().enumerate().filter(|(_, point)| point.is_editable);
    // A `filter` is shown once, as its branch.
    let mut points = points.filter(|(_, it)| it.role != Role::Filter || it.is_branch).peekable();
    if points.peek().is_none() {
        return String::new();
    }
    let mut html = format!(
        "<section class=routes>\n<h2>Routes <small>{}</small></h2>\n\
         <p class=legend><span class=lit>ran in the open case</span><span>ran</span>\
         <span class=never>never ran</span></p>\n<div class=scroll>\n",
        extent(graded)
    );
    while let Some((index, point)) = points.next() {
        let (name, detail) = point.label.split_once(' ').unwrap_or((&point.label, ""));
        let cases = shown.iter().filter(|&&at| graded.stories[at].reached.contains(&index));
        let classes = match point.is_counted() {
            true if graded.reached(index) => cases.map(|at| format!(" in{at}")).collect(),
            true => " never".to_owned(),
            false => " holder".to_owned(),
        };
        let place = match point.depth {
            0 => &point.place,
            _ => point.place.rsplit(':').next().unwrap_or_default(),
        };
        let (name, detail, place) = (escape(name), escape(detail), escape(place));
        let list = if point.depth == 0 { "<ul class=card>" } else { "" };
        let kind = if point.is_branch { "fork" } else { "plain" };
        html += &format!(
            "{list}<li><p class=\"step {kind}{classes}\">\
             <span title=\"{detail}\"><b>{name}</b> {detail}</span><small>{place}</small></p>"
        );
        match points.peek().map_or(0, |(_, next)| next.depth) {
            next if next > point.depth => html.push_str("<ul>"),
            0 => html.push_str(&"</ul>".repeat(point.depth + 1)),
            next => html.push_str(&"</ul>".repeat(point.depth - next)),
        }
        html.push('\n');
    }
    push_line!(html, "</div>\n</section>");
    html
}
