//! The differences that a step or a consumer meets as it is written.

use arriero_core::difference;
use arriero_core::endpoint::Traits;
use arriero_lang::Usage;
use arriero_lang::simple::Kind;
use arriero_model::StepKind;
use arriero_model::steps::Store;
use arriero_syntax::source::Span;

use super::Found;
use crate::analysis::{App, Site, Unit};

pub(super) fn find(app: &App, found: Found) {
    for unit in &app.units {
        let Some((consumer, uri)) = unit.consumer().zip(unit.source()) else { continue };
        // A placeholder with no value looks like a parameter of the path.
        if !uri.path.contains("{{") {
            consumer.differences().into_iter().for_each(|row| found(row, uri.path.span()));
        }
        if let Some(row) = consumer.difference_on_failure().filter(|_| fails_unhandled(app, unit)) {
            found(row, uri.span());
        }
    }
    for site in &app.sites {
        let rows = [
            (&difference::SQL_QUERY_HEADER, sets_query_header(site)),
            (&difference::HTTP_DYNAMIC_PATH, skips_dynamic_path(site)),
            (&difference::CONVERTED_GLOBAL, converts_global(site)),
        ];
        for (row, span) in rows {
            span.into_iter().for_each(|span| found(row, span));
        }
        in_expressions(site, found);
    }
}

fn in_expressions(site: &Site, found: Found) {
    let usage = match &site.step.kind {
        StepKind::Choice(_) | StepKind::Filter(_) | StepKind::Validate(_) => Usage::Predicate,
        StepKind::Loop(repeat) if repeat.options.is_while => Usage::Predicate,
        _ => Usage::Value,
    };
    for expression in &site.expressions {
        if let Some(row) = expression.difference(usage) {
            found(row, expression.text.span());
        }
    }
    site.walk(&mut |node| {
        if matches!(&node.kind, Kind::Call(call) if call.name == "base64Encode") {
            found(&difference::BASE64_LINES, node.span);
        }
    });
}

/// Whether a route has a step that is there to fail some messages, and nothing to handle them.
fn fails_unhandled(app: &App, unit: &Unit) -> bool {
    let has_handling = unit.route().is_none_or(|route| {
        !route.recovery.clauses.is_empty() || route.recovery.dead_letter().is_some()
    });
    let sites = app.sites_of(unit);
    let may_catch =
        |site: &Site| matches!(site.step.kind, StepKind::Breaker(_) | StepKind::Balance(_));
    let fails = |site: &Site| {
        matches!(site.step.kind, StepKind::Throw(_) | StepKind::Validate(_)) && !site.in_try
    };
    !has_handling && !app.is_incomplete && !sites.iter().any(may_catch) && sites.iter().any(fails)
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

fn converts_global(site: &Site) -> Option<Span> {
    let StepKind::ConvertNamed(convert) = &site.step.kind else { return None };
    let name = &convert.to.text;
    (convert.store == Store::Variables && name.starts_with("global:")).then(|| name.span())
}
