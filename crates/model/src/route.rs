//! A route: one consumer and its steps.

use std::sync::Arc;

use arriero_core::endpoint::TransactionPolicy;
use arriero_core::options;
use arriero_core::options::{BeanRef, Loader, Settings};
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::Node;

use super::element::Labels;
use super::steps::no_steps;
use super::{ErrorHandler, Hook, OnException, Recovery, Source, Step, StepKind};
use crate::{LoadElement, LoadSteps, ReadElement, ReadSteps, ReadUri};

/// What may stand among a route's steps, and then applies to that route alone.
const OWN_HANDLERS: [&str; 2] = ["onException", "onCompletion"];

/// A route.
#[derive(Debug)]
pub struct Route {
    /// As written; linking fills in `route1`, `route2`… where none was.
    pub id: Text,
    pub span: Span,
    /// `None` if an error was reported.
    pub from: Option<Source>,
    /// The variable that takes the incoming body.
    pub variable_receive: Option<Text>,
    pub steps: Vec<Step>,
    pub options: RouteOptions,
    /// The route's own handler and clauses; linking adds what its file and its configurations give it.
    pub recovery: Recovery,
    /// Its own `onCompletion`s, and the hooks that linking gives it, in the order written.
    pub hooks: Vec<Arc<Hook>>,
    pub role: Role,
}

/// How a route came to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It was written as a route, or made from a template.
    Own,
    /// An operation of a `rest`.
    Operation,
    /// An operation of an OpenAPI contract, or the API document.
    OpenApi,
    /// An operation whose requests go straight to the route at this index. Its own steps never run.
    InlinedInto(u32),
    /// Made for one use of a Kamelet.
    Kamelet,
    /// Made for one use of a Kamelet that is built into arriero, or read from the catalog's jar.
    BuiltIn,
    /// The steps that a `kamelet` step holds.
    KameletSteps,
}

impl Role {
    /// Whether the route is that of a Kamelet.
    pub fn is_kamelet(self) -> bool {
        matches!(self, Role::Kamelet | Role::BuiltIn)
    }

    /// Whether the management pages name the route. An inlined operation has its route's id.
    pub fn is_listed(self) -> bool {
        self.is_announced() && !matches!(self, Role::InlinedInto(_))
    }

    /// Whether the log names the route as it starts.
    pub fn is_announced(self) -> bool {
        !self.is_kamelet() && self != Role::KameletSteps
    }

    /// Whether its steps stand in a file of the application, and can run.
    pub fn runs_written_steps(self) -> bool {
        !matches!(self, Role::OpenApi | Role::InlinedInto(_) | Role::BuiltIn)
    }
}

options! {
    /// The options of a `route`.
    pub struct RouteOptions {
        /// The ids of the route configurations that apply to the route, separated by commas.
        "routeConfigurationId" => configuration: Option<Text>,
        /// Whether the route's consumer starts with the application.
        "autoStartup" => starts: bool = "true",
        /// The group that the route belongs to.
        "group" => group: Option<Text>,
        /// A prefix for the ids of the route's steps, which sets them apart from those of other
        /// routes.
        "nodePrefixId" => step_prefix: Option<Text>,
        /// Routes start in the order of this number, and those with none from 1000 on.
        "startupOrder" => startup_order: Option<i32>,
        /// The bean of the route's error handler.
        "errorHandlerRef" => handler: Option<BeanRef>,
        /// Whether its `log` steps hide passwords and keys; by default, `camel.main.logMask`.
        "logMask" => masks_logs: Option<bool>,
        /// Accepted: a body can always be read again.
        "streamCache" => caches_streams: bool = "true",
        /// The older name of `streamCache`.
        "streamCaching" => _caches_streams: bool = "true",
    }
}

impl Route {
    /// Loads a `route` element.
    pub(super) fn load(settings: &mut Settings) -> Option<Route> {
        let labels = Labels::read(settings);
        let options = RouteOptions::read(settings);
        let handler = settings.nested("errorHandler", ErrorHandler::load).flatten();
        let named = options.as_ref().and_then(|options| options.handler.as_ref());
        let handler = named.and_then(|name| ErrorHandler::named(name, settings)).or(handler);
        let beside = settings.take_where(|key| key == "steps").pop();
        if let Some((key, _)) = &beside {
            let error = Diagnostic::error(
                Problem::MisplacedSteps,
                key.span(),
                "`steps` belongs inside `from`",
            );
            settings.loader.report.add(error.help("indent it to the level of `uri`"));
        }
        let (key, from) = settings.entry("from").or_else(|| settings.missing("from"))?;
        let load = |from: &mut Settings| Route::with_source(from, beside.is_some());
        let mut route = settings.loader.exact_element(&key, from, load)?;
        route.id = labels?.id.unwrap_or(route.id);
        route.recovery.handler = handler;
        Some(Route { span: settings.owner.span(), options: options?, ..route })
    }

    /// Loads a `from` element, which is a whole route when it stands alone.
    pub(super) fn load_from(settings: &mut Settings) -> Option<Route> {
        Route::with_source(settings, false)
    }

    fn with_source(settings: &mut Settings, steps_are_misplaced: bool) -> Option<Route> {
        Labels::read(settings);
        let span = settings.owner.span();
        let loader = settings.loader;
        let from = settings.uri().map(|uri| Source::consumer(uri, loader));
        let variable_receive = settings.option("variableReceive", None).flatten();
        let mut route = Route { from, variable_receive, ..Route::empty(span, loader) };
        let lacks_steps = settings.lacks_steps();
        let mut items = settings.list("steps");
        let is_handler = |item: &mut Node| matches!(item.entries(), [(key, _)] if OWN_HANDLERS.contains(&&**key));
        let handlers: Vec<_> = items.extract_if(.., is_handler).collect();
        if !steps_are_misplaced && (lacks_steps || (items.is_empty() && !handlers.is_empty())) {
            loader.report.add(no_steps(&settings.owner));
        }
        for (key, node) in handlers.into_iter().filter_map(|it| loader.named_item("a step", it)) {
            if key == *"onException" {
                route.recovery.clauses.extend(loader.element(&key, node, OnException::load_own));
            } else {
                route.hooks.extend(loader.element(&key, node, Hook::load));
            }
        }
        Some(Route { steps: loader.steps(items), ..route })
    }

    /// A route that was not written as one, with the items of a `steps` list.
    pub fn of_steps(from: Source, steps: Vec<Node>, loader: Loader) -> Route {
        let empty = Route::empty(from.uri.scheme.span(), loader);
        Route { from: Some(from), steps: loader.steps(steps), ..empty }
    }

    fn empty(span: Span, loader: Loader) -> Route {
        let id = Text::new("", span);
        let options = RouteOptions::read(&mut Settings::of_options(loader, &id, None, vec![]));
        Route {
            id,
            span,
            from: None,
            variable_receive: None,
            steps: vec![],
            options: options.expect("each option has a default"),
            recovery: Recovery::default(),
            hooks: vec![],
            role: Role::Own,
        }
    }

    /// Its own steps, and then those of its `onException` clauses and its hooks.
    pub fn step_lists(&self) -> impl Iterator<Item = &[Step]> {
        let of_clauses = self.recovery.clauses.iter().map(|clause| &clause.steps[..]);
        let of_hooks = self.hooks.iter().map(|hook| &hook.steps[..]);
        std::iter::once(&self.steps[..]).chain(of_clauses).chain(of_hooks)
    }

    /// The policy of the route's `transacted` step. As in Camel, it covers the whole route,
    /// wherever the step stands.
    pub fn transaction(&self) -> Option<&Arc<dyn TransactionPolicy>> {
        self.steps.iter().find_map(|step| match &step.kind {
            StepKind::Transacted(transacted) if step.refusal.is_none() => Some(&transacted.policy),
            _ => None,
        })
    }
}
