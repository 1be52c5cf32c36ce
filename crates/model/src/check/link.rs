//! What only the whole application shows: ids, consumers, and which error handling a route gets.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arriero_core::options::Config;
use arriero_syntax::source::{Diagnostic, Problem, Report, Span, Text};
use ecow::{EcoString, eco_format};

use crate::{
    Hook, HookKind, NamePattern, Recovery, Role, Route, RouteConfiguration, RouteFile, Step,
    StepKind,
};

/// Takes the routes out of every file, each with its id and all of its error handling.
/// The last file holds the routes that were generated.
pub(super) fn link(
    files: &mut [RouteFile],
    template_count: usize,
    config: &Config,
    report: &Report,
) -> Vec<Route> {
    let written_count = files.iter().rev().skip(1).map(|file| file.routes.len()).sum();
    let unlinked: Vec<_> = files.iter_mut().map(|file| std::mem::take(&mut file.routes)).collect();
    let configurations: Vec<_> = files.iter().flat_map(|file| &file.configurations).collect();
    // A top-level `errorHandler` reaches the routes of every file.
    let shared_handler = files.iter().rev().find_map(|file| file.recovery.handler.clone());
    let mut routes = Vec::new();
    for (file, own) in files.iter().zip(unlinked) {
        for mut route in own {
            let chosen = configurations_of(&route, &configurations, report);
            let hooks = file.hooks.iter().chain(chosen.iter().flat_map(|it| &it.hooks));
            // A route's own `onCompletion`s take the place of the shared ones.
            let is_kept = |hook: &&Arc<Hook>| {
                route.hooks.is_empty() || !matches!(hook.kind, HookKind::OnCompletion(_))
            };
            route.hooks = hooks.filter(is_kept).chain(&route.hooks).cloned().collect();
            let configured = configured_recovery(&chosen);
            let handlers =
                [route.recovery.handler.take(), configured.handler, file.recovery.handler.clone()];
            route.recovery = Recovery {
                handler: handlers.into_iter().flatten().next().or_else(|| shared_handler.clone()),
                clauses: [&route.recovery.clauses[..], &file.recovery.clauses, &configured.clauses]
                    .concat(),
            };
            check_steps(&route, report);
            check_policies(&route, report);
            routes.push(route);
        }
    }
    check_unique(&routes, &configurations, config, report);
    super::rest::inline(&mut routes, config);
    name_routes(&mut routes, written_count, template_count);
    super::control::check(&routes, config, report);
    routes
}

/// The configurations that a route names, or else those with no id.
fn configurations_of<'a>(
    route: &Route,
    configurations: &[&'a RouteConfiguration],
    report: &Report,
) -> Vec<&'a RouteConfiguration> {
    let matching = |pattern: Option<NamePattern>| {
        configurations.iter().copied().filter(move |configuration| {
            match (&pattern, &configuration.id) {
                (Some(pattern), Some(id)) => pattern.matches(id),
                (None, id) => id.as_ref().is_none_or(|id| id == "*"),
                (Some(_), None) => false,
            }
        })
    };
    match &route.options.configuration {
        Some(ids) => {
            let patterns =
                ids.split(',').filter_map(|id| report.ok(NamePattern::new(&ids.part(id))));
            patterns.flat_map(|pattern| matching(Some(pattern))).collect()
        }
        None => matching(None).collect(),
    }
}

/// The error handling that a route gets from its route configurations.
fn configured_recovery(configurations: &[&RouteConfiguration]) -> Recovery {
    Recovery {
        handler: configurations
            .iter()
            .rev()
            .find_map(|configuration| configuration.recovery.handler.clone()),
        clauses: configurations
            .iter()
            .flat_map(|configuration| configuration.recovery.clauses.iter().cloned())
            .collect(),
    }
}

fn check_steps(route: &Route, report: &Report) {
    let mut seen = Vec::new();
    Step::walk(&route.steps, &mut |step| {
        if !matches!(step.kind, StepKind::Transacted(_) | StepKind::Saga(_)) {
            return;
        }
        let name = &*step.name;
        let span = step.name.span();
        if !route.steps.iter().any(|top| std::ptr::eq(top, step)) {
            let message = format!("`{name}` cannot be inside another step");
            report.add(Diagnostic::error(Problem::MisplacedSteps, span, message));
        } else if matches!(step.kind, StepKind::Saga(_)) && route.steps.len() == 1 {
            report.add(Diagnostic::error(Problem::MissingOption, span, "`saga` has no steps"));
        } else if seen.contains(&name) {
            report.add(Diagnostic::unsupported(span, format!("a second `{name}` in one route")));
        } else {
            seen.push(name);
        }
    });
}

/// In Camel a transaction `policy` replaces the error handler of every step that is set up after
/// it, so the steps that follow it or hold it run in transactions too.
fn check_policies(route: &Route, report: &Report) {
    let last = route.steps.last();
    // The steps of a `doTry` have no error handler.
    let tried = match last.map(|step| &step.kind) {
        Some(StepKind::Try(attempt)) => &attempt.steps[..],
        _ => &[],
    };
    Step::walk(&route.steps, &mut |step| {
        let is_step = |other: &Step| std::ptr::eq(other, step);
        if matches!(step.kind, StepKind::Policy(_)) && !last.into_iter().chain(tried).any(is_step) {
            let what = "a transaction `policy` that is not the last step of its route";
            report.add(Diagnostic::unsupported(step.name.span(), what).help(
                "Camel would put the steps after it and around it in transactions too; move its \
                 steps to a route that starts with `transacted`, and call that route",
            ));
        }
    });
}

fn check_unique(
    routes: &[Route],
    configurations: &[&RouteConfiguration],
    config: &Config,
    report: &Report,
) {
    let mut seen: HashMap<(&str, EcoString), Span> = HashMap::new();
    let mut register = |what, name: EcoString, span| match seen.entry((what, name.clone())) {
        Entry::Vacant(vacant) => {
            vacant.insert(span);
        }
        Entry::Occupied(first) => report.add(
            Diagnostic::error(
                Problem::DuplicateId,
                span,
                format!("there is already a {what} `{name}`"),
            )
            .related(*first.get(), "the first is here"),
        ),
    };
    for id in configurations.iter().filter_map(|configuration| configuration.id.as_ref()) {
        register("route configuration", id.value().clone(), id.span());
    }
    for route in routes {
        if !route.id.is_empty() {
            register("route", route.id.value().clone(), route.id.span());
        }
        if let Some(order) = route.options.startup_order {
            register("route with the `startupOrder`", eco_format!("{order}"), route.span);
        }
        if let Some(uri) = route.from.as_ref().map(|from| &from.uri)
            && route.options.starts
            && config.traits(uri).has_one_consumer
            && uri.option("multipleConsumers").is_none_or(|it| it == "false")
        {
            register("consumer of", eco_format!("{}:{}", uri.scheme, uri.path), uri.span());
        }
        Step::walk(&route.steps, &mut |step| {
            let prefix = route.options.step_prefix.as_deref().unwrap_or_default();
            if let Some(id) = &step.id {
                register("step", eco_format!("{prefix}{id}"), id.span());
            }
        });
    }
}

/// Gives `route1`, `route2`… to the routes with no id. As in Camel, each template uses up a number,
/// after the written routes and before the generated ones.
fn name_routes(routes: &mut [Route], written_count: usize, template_count: usize) {
    let taken: HashSet<_> = routes.iter().map(|route| route.id.value().clone()).collect();
    let mut free =
        (1..).map(|number| eco_format!("route{number}")).filter(|id| !taken.contains(id));
    let is_unnamed =
        |route: &&mut Route| route.id.is_empty() && !matches!(route.role, Role::InlinedInto(_));
    let (written, generated) = routes.split_at_mut(written_count);
    for (routes, skipped) in [(written, 0), (generated, template_count)] {
        for (route, id) in routes.iter_mut().filter(is_unnamed).zip(free.by_ref().skip(skipped)) {
            route.id = Text::new(id, route.span);
        }
    }
    for at in 0..routes.len() {
        if let Role::InlinedInto(target) = routes[at].role {
            routes[at].id = routes[target as usize].id.clone();
        }
    }
}
