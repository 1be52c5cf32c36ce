//! Routes that behave one way on Camel and another on arriero, as `docs/compatibility.md` lists.

use arriero_core::difference::{self, Announcement, Difference, LABEL};
use arriero_core::endpoint::Traits;
use arriero_model::steps::Store;
use arriero_syntax::source::{Report, Span};

use super::{Rule, WARNING};
use crate::analysis::{App, Site};

pub(super) static RULES: &[&Rule] = &[&CAMEL_DIFFERENCE];

static CAMEL_DIFFERENCE: Rule = Rule {
    name: LABEL,
    level: WARNING,
    what: "A route that depends on a difference between Camel and arriero.",
    why: "The route gives one result on Camel and another on arriero. Each finding names its row \
          in [the list of differences](compatibility.md). Differences that depend on the messages \
          cannot be seen in a route: `test` and `run --dev` announce those.",
    example: "- to: http://shop/search?text=fish%26chips",
    instead: "- setHeader: {name: CamelHttpQuery, constant: text=fish%26chips}
- to: http://shop/search",
    has_safe_fix: false,
    reports_missing_name: false,
    check,
};

fn check(app: &App, report: &Report) {
    let differs = |row: &Difference, span: Span| {
        let finding = CAMEL_DIFFERENCE.at(span, format!("`{}`. {}", row.name, row.contrast()));
        report.add(finding.help(row.remedy()));
    };
    let of_steps = app.sites.iter().flat_map(|site| &site.step.differences);
    let loaded = app.program.differences.iter().chain(&app.program.step_differences);
    for &Announcement { span, difference } in loaded.chain(of_steps) {
        differs(difference, span);
    }
    for site in &app.sites {
        if let Some(span) = sets_query_header(site) {
            differs(&difference::SQL_QUERY_HEADER, span);
        }
        if let Some(span) = skips_dynamic_path(site) {
            differs(&difference::HTTP_DYNAMIC_PATH, span);
        }
    }
}

fn sets_query_header(site: &Site) -> Option<Span> {
    let mut names = site.writes.iter().map(|(name, _)| name);
    Some(names.find(|it| it.store == Store::Headers && it.name == "CamelSqlQuery")?.span)
}

fn skips_dynamic_path(site: &Site) -> Option<Span> {
    let uri = site.sends_to(Traits::calls_http)?;
    let is_dynamic = site.template.is_some_and(|template| !template.functions.is_empty());
    let has_path = uri.path.trim_end_matches('/').contains('/');
    (is_dynamic && has_path && uri.is_on("skipControlHeaders")).then(|| uri.span())
}
