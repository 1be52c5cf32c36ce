//! Routes that behave one way on Camel and another on arriero, as `docs/compatibility.md` lists.

mod constants;
mod steps;
mod types;

use arriero_core::difference::{Announcement, Difference, LABEL};
use arriero_syntax::source::{Report, Span};

use super::{Rule, WARNING};
use crate::analysis::App;

pub(super) static RULES: &[&Rule] = &[&CAMEL_DIFFERENCE];

static CAMEL_DIFFERENCE: Rule = Rule {
    name: LABEL,
    level: WARNING,
    what: "A route that depends on a difference between Camel and arriero.",
    why: "The route gives one result on Camel and another on arriero. Each finding names its row \
          in [the list of differences](compatibility.md). Lint proves one from the steps \
          and their options, from a value's type, or from the constants that the route sets. \
          `test` and `run --dev` announce those that depend on the messages.",
    example: "- to: http://shop/search?text=fish%26chips",
    instead: "- setHeader: {name: CamelHttpQuery, constant: text=fish%26chips}
- to: http://shop/search",
    has_safe_fix: false,
    reports_missing_name: false,
    check,
};

/// Takes each difference that is found, and its place.
type Found<'a> = &'a mut dyn FnMut(&'static Difference, Span);

fn check(app: &App, report: &Report) {
    let of_steps = app.sites.iter().flat_map(|site| &site.step.differences);
    let loaded = app.program.differences.iter().chain(&app.program.step_differences);
    let mut all: Vec<_> = loaded.chain(of_steps).copied().collect();
    for find in [steps::find, types::find, constants::find] {
        let earlier = all.len();
        find(app, &mut |difference, span| {
            // One place can be proved in two ways.
            let is_same = |it: &Announcement| it.difference == difference && it.span.overlaps(span);
            if !all[..earlier].iter().any(is_same) {
                all.push(Announcement { span, difference });
            }
        });
    }
    for Announcement { span, difference: row } in all {
        let finding = CAMEL_DIFFERENCE.at(span, format!("`{}`. {}", row.name, row.contrast()));
        report.add(finding.help(row.remedy()));
    }
}
