//! What the REST DSL needs of the whole application: the routes behind its operations.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arriero_core::difference::{self, Announcement};
use arriero_core::endpoint::web::ServerOptions;
use arriero_core::options::Uri;
use arriero_core::options::{Config, Loader};
use arriero_rest::{Configuration, Contract};
use arriero_syntax::source::{Diagnostic, Problem, Report};

use crate::steps::Step;
use crate::{HookKind, Role, Route, RouteFile, api_route};

/// Adds the routes of each contract, and that of the API document, to the last of `files`.
pub(super) fn add_routes(files: &mut [RouteFile], loader: Loader) {
    let mut routes = Vec::new();
    let mut document = None;
    let mut is_partial = false;
    for first in files.iter().flat_map(|file| &file.contracts) {
        let Some(contract) = Contract::load(&first.specification, loader) else {
            is_partial = true;
            continue;
        };
        let read = callable(files.iter().flat_map(|file| &file.routes), loader.config);
        routes.extend(
            first.routes(&contract, |id| read.contains_key(id), loader).into_iter().flatten(),
        );
        document.get_or_insert(contract.document);
    }
    let rests: Vec<_> = files.iter().flat_map(|file| &file.rests).collect();
    if !rests.is_empty() {
        routes.extend(api_route(&rests, document, loader));
        warn_of_port(loader);
    }
    if let Some(last) = files.last_mut() {
        last.routes.append(&mut routes);
        last.is_partial |= is_partial;
    }
}

/// Camel's own server ignores the port of `restConfiguration`, which surprises many.
fn warn_of_port(loader: Loader) {
    let Some(configuration) = Configuration::written(loader.config) else { return };
    let Some(port) = configuration.options.port.clone() else { return };
    let Some(server) = ServerOptions::load(Loader { report: &Report::default(), ..loader }) else {
        return;
    };
    let actual = server.port;
    let message =
        format!("the server listens on port {actual}; this is only where `rest:` calls go");
    let warning = Diagnostic::warning(Problem::InvalidValue, port.span(), message);
    if port != *actual.to_string() {
        loader.report.add(warning.help("set `camel.server.port`, or pass `--port`"));
    }
}

/// Lets each operation that only calls a `direct` route feed that route itself. Unlike in Camel,
/// the route can still be called by others.
pub(super) fn inline(routes: &mut [Route], config: &Config) {
    let is_operation = |route: &Route| matches!(route.role, Role::Operation | Role::OpenApi);
    if !routes.iter().any(is_operation) {
        return;
    }
    let read = callable(routes.iter(), config);
    let pairs = routes.iter().enumerate().filter(|(_, route)| is_operation(route));
    let pairs = pairs.filter_map(|(at, route)| Some((at, *read.get(&**route.delegate(config)?)?)));
    for (operation, target) in pairs.collect::<Vec<_>>() {
        let Ok([operation, route]) = routes.get_disjoint_mut([operation, target]) else { continue };
        // An `interceptFrom` with a pattern must see both endpoints, so the routes stay apart.
        if operation.hooks.iter().any(|hook| matches!(hook.kind, HookKind::InterceptFrom(Some(_))))
        {
            continue;
        }
        if operation.role == Role::Operation {
            // The error handling and the hooks of the operation's file come along.
            let own = &mut route.recovery;
            prepend(&mut own.clauses, &operation.recovery.clauses);
            prepend(&mut route.hooks, &operation.hooks);
            own.handler = own.handler.take().or(operation.recovery.handler.clone());
            if route.id.is_empty() {
                route.id = operation.id.clone();
            }
        }
        operation.role = Role::InlinedInto(target as u32);
        operation.options.starts = route.options.starts;
    }
}

/// The other calls to a route that an operation feeds, which fail in Camel.
pub(super) fn calls_to_inlined(routes: &[Route], config: &Config) -> Vec<Announcement> {
    let inlined: HashSet<_> = routes
        .iter()
        .filter_map(|route| match route.role {
            Role::InlinedInto(target) => Some(target as usize),
            _ => None,
        })
        .collect();
    let mut calls = Vec::new();
    if inlined.is_empty() {
        return calls;
    }
    let read = callable(routes.iter(), config);
    let is_inlined = |uri: &Uri| {
        config.traits(uri).is_call() && read.get(&*uri.path).is_some_and(|at| inlined.contains(at))
    };
    for route in routes.iter().filter(|route| route.role.runs_written_steps()) {
        let clauses = route.recovery.clauses.iter().map(|clause| &clause.steps);
        for steps in clauses.chain([&route.steps]) {
            Step::walk(steps, &mut |step| {
                let contents = step.contents();
                let fixed = contents.targets.iter().map(|target| &target.uri);
                if fixed.chain(contents.templates.iter().filter_map(|it| it.uri())).any(is_inlined)
                {
                    let span = step.name.span();
                    calls.push(Announcement { span, difference: &difference::REST_INLINED });
                }
            });
        }
    }
    calls
}

fn prepend<T>(own: &mut Vec<Arc<T>>, more: &[Arc<T>]) {
    let is_new = |it: &&Arc<T>| !own.iter().any(|other| Arc::ptr_eq(it, other));
    let new: Vec<_> = more.iter().filter(is_new).cloned().collect();
    own.splice(0..0, new);
}

/// The index of the route that reads from each `direct` name.
fn callable<'a>(
    routes: impl Iterator<Item = &'a Route>,
    config: &Config,
) -> HashMap<&'a str, usize> {
    let uris = routes.enumerate().filter_map(|(at, route)| Some((&route.from.as_ref()?.uri, at)));
    uris.filter(|(uri, _)| config.traits(uri).is_call()).map(|(uri, at)| (&*uri.path, at)).collect()
}
