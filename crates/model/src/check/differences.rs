//! The differences from Camel that only the linked routes show.

use arriero_core::difference::{self, Announcement};
use arriero_core::exchange::names::CORRELATION_ID;
use arriero_core::options::Config;
use arriero_syntax::source::{Diagnostic, Report};

use super::rest;
use crate::{Role, Route, Step};

/// Each of them, at the name of the step that meets it.
pub(super) fn find(routes: &[Route], config: &Config) -> Vec<Announcement> {
    let mut found = rest::calls_to_inlined(routes, config);
    for route in routes.iter().filter(|route| route.role == Role::Kamelet) {
        let mut add = |step: &Step, difference| {
            found.push(Announcement { span: step.name.span(), difference });
        };
        if let Some(first) = route.steps.first()
            && config.facts.mentions(&CORRELATION_ID)
        {
            add(first, &difference::KAMELET_EXCHANGE);
        }
        Step::walk(&route.steps, &mut |step| {
            let contents = step.contents();
            let uses = |name: &str| contents.expressions.iter().any(|it| it.text.contains(name));
            if uses("${exchangeId}") || uses("${fromRouteId}") {
                add(step, &difference::KAMELET_EXCHANGE);
            }
        });
    }
    found
}

/// Refuses an application that reads the header which Camel fills with a Java object for resuming.
pub(super) fn refuse_initial_offset(routes: &[Route], config: &Config, report: &Report) {
    const HEADER: &str = "CamelFileInitialOffset";
    let Some(first) = routes.first().filter(|_| config.facts.mentions(HEADER)) else { return };
    let mut span = first.span;
    for route in routes {
        Step::walk(&route.steps, &mut |step| {
            if step.contents().expressions.iter().any(|it| it.text.contains(HEADER)) {
                span = step.name.span();
            }
        });
    }
    report.add(Diagnostic::unsupported(span, format!("the header `{HEADER}`")));
}
