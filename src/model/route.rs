//! A route: one consumer and its steps.

use std::sync::Arc;

use super::element::Labels;
use super::{ErrorHandler, Hook, Recovery, Source, Step, StepKind};
use crate::endpoint::TransactionPolicy;
use crate::options;
use crate::options::Settings;
use crate::source::{Diagnostic, Span, Text};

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
    /// The route's own handler; linking adds what its file and its configurations give it.
    pub recovery: Recovery,
    /// The interceptors and `onCompletion`s that linking gives it, in the order written.
    pub hooks: Vec<Arc<Hook>>,
}

options! {
    /// The options of a `route`.
    pub struct RouteOptions {
        /// The route configurations that it takes, separated by commas.
        "routeConfigurationId" => configuration: Option<Text>,
        /// Whether its consumer starts with the application.
        "autoStartup" => starts: bool = "true",
        /// The group that it belongs to.
        "group" => group: Option<Text>,
        /// Accepted: a body can always be read again.
        "streamCache" => caches_streams: bool = "true",
        /// The older name of `streamCache`.
        "streamCaching" => _caches_streams: bool = "true",
    }
}

impl Route {
    /// Loads a `route` element.
    pub(super) fn load(settings: &mut Settings) -> Option<Route> {
        let (labels, options) = (Labels::read(settings), RouteOptions::read(settings));
        let handler = settings.nested("errorHandler", ErrorHandler::load).flatten();
        let beside = settings.take_where(|key| key == "steps").pop();
        if let Some((key, _)) = &beside {
            let error =
                Diagnostic::error("misplaced-steps", key.span(), "`steps` belongs inside `from`");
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
        let (span, loader) = (settings.owner.span(), settings.loader);
        Some(Route {
            id: Text::new("", span),
            span,
            from: settings.uri().map(|uri| Source::consumer(uri, loader)),
            variable_receive: settings.option("variableReceive", None).flatten(),
            steps: if steps_are_misplaced { settings.steps() } else { settings.required_steps() },
            options: RouteOptions::read(&mut Settings::of_options(
                loader,
                &settings.owner,
                None,
                vec![],
            ))?,
            recovery: Recovery::default(),
            hooks: vec![],
        })
    }

    /// The policy of the route's `transacted` step. As in Camel, it covers the whole route,
    /// wherever the step stands.
    pub fn transaction(&self) -> Option<&Arc<dyn TransactionPolicy>> {
        self.steps.iter().find_map(|step| match &step.kind {
            StepKind::Transacted(transacted) => Some(&transacted.policy),
            _ => None,
        })
    }
}
