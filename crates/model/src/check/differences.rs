//! The differences from Camel that only the linked routes show.

use arriero_core::difference::{self, Announcement};
use arriero_core::exchange::names::CORRELATION_ID;
use arriero_core::options::Config;

use super::rest;
use crate::{HookKind, Role, Route, Step, StepKind};

/// Each of them, at the name of the step that meets it.
pub(super) fn find(routes: &[Route], has_templates: bool, config: &Config) -> Vec<Announcement> {
    let mut found = rest::calls_to_inlined(routes, config);
    for route in routes.iter().filter(|route| route.role.runs_written_steps()) {
        let mut add = |step: &Step, difference| {
            found.push(Announcement { span: step.name.span(), difference });
        };
        if let Some(first) = route.steps.first() {
            if route.role == Role::Kamelet && config.facts.mentions(&CORRELATION_ID) {
                add(first, &difference::KAMELET_EXCHANGE);
            }
            if intercepts_completion(route) {
                add(first, &difference::INTERCEPTED_STEPS);
            }
        }
        let has_generated_id = route.id.span() == route.span;
        Step::walk(&route.steps, &mut |step| {
            let contents = step.contents();
            let uses = |name: &str| contents.expressions.iter().any(|it| it.text.contains(name));
            if route.role == Role::Kamelet && (uses("${exchangeId}") || uses("${fromRouteId}")) {
                add(step, &difference::KAMELET_EXCHANGE);
            }
            if has_templates && has_generated_id && route.role == Role::Own && uses("${routeId}") {
                add(step, &difference::GENERATED_IDS);
            }
            let is_last = route.steps.last().is_some_and(|last| std::ptr::eq(last, step));
            if matches!(step.kind, StepKind::Policy(_)) && !is_last {
                add(step, &difference::POLICY_SPREADS);
            }
        });
    }
    found
}

fn intercepts_completion(route: &Route) -> bool {
    route.hooks.iter().any(|hook| matches!(hook.kind, HookKind::Intercept))
        && route.hooks.iter().any(|hook| hook.completion().is_some())
}
