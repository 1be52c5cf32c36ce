//! Makes a route for each use of a Kamelet, and links it to the route that uses it.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use arriero_core::options::{Config, KameletUse, Loader, Port, Purpose, Within};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::{RouteGenerator, arguments};
use crate::kamelet_component::Link;
use crate::{
    ErrorHandler, HookKind, LoadSteps, Recovery, Role, Route, Source, Step, StepKind,
    leave_unresolved,
};

/// How deep Kamelets may use each other, and how many uses there may be. Both end a cycle.
const MAX_DEPTH: usize = 32;
const MAX_USES: usize = 10_000;

/// The route that uses a Kamelet.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    /// Its index among all routes.
    route: usize,
    /// Whether the route's error handler covers the step that uses the Kamelet.
    has_error_handler: bool,
}

/// A route generated for a Kamelet: its index among all routes, and the route that uses it.
pub(crate) struct KameletRoute {
    route: usize,
    caller: Option<Caller>,
    /// Whether it holds the steps of a `kamelet` step, rather than those of the Kamelet.
    holds_nested_steps: bool,
}

/// The caller of each use of a Kamelet, by the index of the use.
#[derive(Default)]
pub(super) struct Callers(HashMap<usize, Caller>);

impl Callers {
    /// Notes the uses in the route at `index`.
    pub(super) fn scan(&mut self, route: &Route, index: usize) {
        // A Kamelet within a Kamelet leaves its failures to the outer one.
        let caller = Caller { route: index, has_error_handler: !route.role.is_kamelet() };
        if let Some(Port::Out(source)) = port_read(route) {
            self.0.entry(source).or_insert(caller);
        }
        self.scan_steps(&route.steps, caller);
    }

    fn scan_steps(&mut self, steps: &[Step], caller: Caller) {
        for step in steps {
            if let Some(target) = step.target()
                && let Some(config) = &target.config
                && let Some(Port::In(index)) = Link::port_of(&**config as &dyn Any)
            {
                self.0.entry(index).or_insert(caller);
            }
            let catches = matches!(step.kind, StepKind::Try(_) | StepKind::Breaker(_));
            let caller =
                Caller { has_error_handler: caller.has_error_handler && !catches, ..caller };
            for block in step.blocks() {
                self.scan_steps(block, caller);
            }
        }
    }
}

fn port_read(route: &Route) -> Option<Port> {
    Link::port_of(&**route.from.as_ref()?.config.as_ref()? as &dyn Any)
}

impl RouteGenerator<'_> {
    /// Generates the routes of every use found so far, and of the uses inside those routes.
    pub(super) fn generate_kamelet_routes(&mut self) {
        loop {
            let index = self.uses_done;
            let Some(request) = self.config.kamelets.open().uses.get(index).cloned() else {
                return;
            };
            self.uses_done += 1;
            let kamelets = self.config.kamelets.open();
            let outer = |within: &Within| match *within {
                Within::Kamelet(outer) => Some(kamelets.uses[outer].within),
                _ => None,
            };
            let depth = std::iter::successors(Some(request.within), outer).count();
            drop(kamelets);
            if depth > MAX_DEPTH || index >= MAX_USES {
                let message = format!("`{}` leads to Kamelets without end", request.template);
                self.report.add(Diagnostic::error(
                    Problem::EndpointUri,
                    request.uri.span(),
                    message,
                ));
                self.uses_done = usize::MAX;
                return;
            }
            self.generate_for_use(index, request);
        }
    }

    fn generate_for_use(&mut self, index: usize, request: KameletUse) {
        let caller = self.callers.0.get(&index).copied();
        let numbered =
            || Text::new(format!("{}-{}", request.template, index + 1), request.uri.span());
        let id = request.route_id.clone().unwrap_or_else(numbered);
        let start = self.report.count();
        let mut route = self.kamelet(index, &request, &id, caller);
        let loader = Loader { config: self.config, report: self.report };
        // An error in a template is reported only for its first use.
        let earlier = self.refused.get(request.template.value()).cloned();
        if let Some(refusal) = loader.deferred_since(start).or(earlier) {
            self.refused.insert(request.template.value().clone(), refusal.clone());
            self.config.kamelets.open().refusals.insert(index, refusal);
            route = None;
        }
        if let Some(route) = route {
            let caller = if request.has_no_handler { None } else { caller };
            self.add_kamelet_route(route, caller, false);
        }
        if let Purpose::Step(steps) = request.purpose
            && !steps.is_empty()
        {
            let from = Source::new(request.uri, Some(Arc::new(Link(Some(Port::Out(index))))));
            let mut nested = self.within(request.within, |loader| {
                // These were resolved with the route that holds them, as far as they could be.
                if request.within != Within::Application {
                    for step in &steps {
                        leave_unresolved(step, loader);
                    }
                }
                Route::of_steps(from, steps, loader)
            });
            if request.within == Within::UnusedTemplate {
                self.generated.unused.push(nested);
                return;
            }
            nested.role = Role::KameletSteps;
            nested.id = Text::new(format!("{id} steps {index}"), id.span());
            if let Some(caller) = caller {
                nested.options = self.options[caller.route].clone();
                nested.options.starts = true;
            }
            self.add_kamelet_route(nested, caller, true);
        }
    }

    /// The route of the Kamelet itself.
    fn kamelet(
        &mut self,
        index: usize,
        request: &KameletUse,
        id: &Text,
        caller: Option<Caller>,
    ) -> Option<Route> {
        let KameletUse { template: name, parameters, purpose, .. } = request;
        let loader = Loader { config: self.config, report: self.report };
        if name.contains("{{") {
            return None;
        }
        if request.within == Within::UnusedTemplate && self.library.ids().any(|id| name == id) {
            return None;
        }
        let template = self.library.kamelet(request, self.sources, loader)?;
        let is_built_in = self.library.is_built_in(template.id.span().file);
        arguments::check_names(&template, parameters, is_built_in, loader);
        if request.within == Within::UnusedTemplate {
            return None;
        }
        let own = |key, value: &Text| (Text::new(key, name.span()), value.clone());
        let mut arguments = vec![own("routeId", id), own("templateId", name)];
        arguments
            .extend(parameters.iter().cloned().chain(arguments::of_kamelet(&template, id, loader)));

        self.config.kamelets.open().has_sunk = false;
        let within = Within::Kamelet(index);
        let mut route = self.instantiate(&template, arguments, vec![], name, within)?;
        if purpose.has_reader() && !self.config.kamelets.open().has_sunk {
            let span = route.span;
            route.steps.extend(self.within(within, |loader| loader.send_to("kamelet:sink", span)));
        }
        let is_read = matches!(purpose, Purpose::Source);
        let is_loaded = route.from.as_ref().is_some_and(|from| from.config.is_some());
        if is_loaded && is_read == (port_read(&route) == Some(Port::In(index))) {
            let message = if is_read {
                format!("`{name}` takes messages, so it cannot be used in `from`")
            } else {
                format!("`{name}` is a source, so it can only be used in `from`")
            };
            self.report.add(Diagnostic::error(Problem::EndpointUri, name.span(), message));
        }
        route.id = id.clone();
        let is_packed = self.library.is_packed(template.id.span().file);
        route.role = if is_packed { Role::BuiltIn } else { Role::Kamelet };
        if let Some(caller) = caller {
            let inherited = &self.options[caller.route];
            route.options.starts &= inherited.starts || !is_read;
            if caller.has_error_handler && !request.has_no_handler {
                route.options.configuration = inherited.configuration.clone();
            }
        }
        Some(route)
    }

    /// Adds a route that will take the error handling of `caller`.
    fn add_kamelet_route(
        &mut self,
        route: Route,
        caller: Option<Caller>,
        holds_nested_steps: bool,
    ) {
        self.kamelet_routes.push(KameletRoute {
            route: self.options.len(),
            caller,
            holds_nested_steps,
        });
        self.add(route);
    }
}

/// Gives each route made for a Kamelet its error handling, and each port its route.
pub(crate) fn link_kamelets(
    routes: &mut [Route],
    kamelet_routes: &[KameletRoute],
    config: &Config,
) {
    for &KameletRoute { route, caller, holds_nested_steps } in kamelet_routes {
        let inherited = caller
            .filter(|caller| caller.has_error_handler)
            .map(|it| routes[it.route].recovery.clone());
        let recovery = &mut routes[route].recovery;
        match inherited {
            Some(inherited) if holds_nested_steps => *recovery = inherited,
            Some(inherited) => recovery.handler = inherited.handler,
            None => {
                *recovery =
                    Recovery { handler: Some(Arc::new(ErrorHandler::None)), clauses: vec![] }
            }
        }
        if holds_nested_steps {
            // The exchange has arrived, and will complete, in the route that they were written in.
            let hooks = caller.map_or(&[][..], |caller| &routes[caller.route].hooks);
            let of_steps = hooks
                .iter()
                .filter(|hook| matches!(hook.kind, HookKind::Intercept))
                .cloned()
                .collect();
            routes[route].hooks = of_steps;
        }
        // As in Camel, the steps of a `kamelet` step run under the Kamelet's id.
        if holds_nested_steps && routes[route - 1].role.is_kamelet() {
            routes[route].id = routes[route - 1].id.clone();
        }
    }
    let mut kamelets = config.kamelets.open();
    kamelets.within = Within::Running;
    if !std::mem::take(&mut kamelets.uses).is_empty() {
        kamelets.routes =
            routes.iter().zip(0..).filter_map(|(it, at)| Some((port_read(it)?, at))).collect();
    }
}
