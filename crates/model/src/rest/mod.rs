//! The REST DSL. Each operation of a `rest` becomes a route that reads from a `rest` endpoint.

mod contract;
mod document;
mod document_yaml;
mod parameter;

use std::collections::HashMap;

use arriero_core::options;
use arriero_core::options::{Config, Loader, Settings, Uri};
use arriero_core::value::JavaType;
use arriero_rest::{BindingOptions, Configuration, MediaOptions, Operation, joined};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::Node;

pub use self::contract::ContractFirst;
pub use self::document::api_route;
pub use self::parameter::ParameterOptions;
use super::element::Labels;
use super::steps::Address;
use super::{Role, Route, Source, StepKind};
use crate::{LoadForeign, ReadElement};

const VERBS: [&str; 6] = ["get", "post", "put", "patch", "delete", "head"];

options! {
    /// The options that a `rest` and each of its operations have.
    pub struct PathOptions {
        /// The path, such as `/orders/{id}`. The path of an operation is added to that of its
        /// `rest`.
        "path" => path: Option<Text>,
        /// Whether the `rest` or the operation is left out.
        "disabled" => is_disabled: bool = "false",
        /// Whether the API document describes the `rest` or the operation.
        "apiDocs" => _is_described: bool = "true",
    }
}

options! {
    /// The options of an operation alone.
    pub struct VerbOptions {
        /// The id of the operation's route; by default, its `id`.
        "routeId" => route_id: Option<Text>,
        /// What a bound request must hold, such as `java.util.Map` or `java.util.Map[]`.
        "type" => class: Option<Text>,
        /// The class of the reply, such as `java.lang.String`.
        "outType" => reply_class: Option<Text>,
        /// Whether the API document marks the operation as deprecated.
        "deprecated" => _is_deprecated: bool = "false",
        /// Accepted: a body can always be read again.
        "streamCache" => _caches_streams: bool = "true",
    }
}

/// A loaded `rest`: the routes of its operations, or its OpenAPI contract.
#[derive(Debug, Default)]
pub(crate) struct Rest {
    pub routes: Vec<Route>,
    pub contract: Option<ContractFirst>,
}

/// The options that both a `rest` and each of its operations take.
struct CommonOptions {
    id: Option<Text>,
    place: PathOptions,
    media: MediaOptions,
    binding: BindingOptions,
}

impl CommonOptions {
    fn read(settings: &mut Settings, described: &[&'static str]) -> Option<CommonOptions> {
        let id = Labels::read(settings).and_then(|labels| labels.id);
        // These only go into the API document, so Camel's catalog has the last word on them.
        let owner = settings.owner.clone();
        for (key, node) in
            described.iter().filter_map(|name| settings.entry(name)).collect::<Vec<_>>()
        {
            settings.loader.foreign(Scope::Element(&owner), &key, node);
        }
        let place = PathOptions::read(settings);
        let media = MediaOptions::read(settings);
        let binding = BindingOptions::read(settings);
        Some(CommonOptions { id, place: place?, media: media?, binding: binding? })
    }

    fn path(&self) -> &str {
        self.place.path.as_deref().unwrap_or_default()
    }
}

impl Rest {
    pub(super) fn load(settings: &mut Settings) -> Option<Rest> {
        let loader = settings.loader;
        let outer =
            CommonOptions::read(settings, &["tag", "securityDefinitions", "securityRequirements"]);
        let contract = settings.nested("openApi", |it| ContractFirst::load(it, outer.as_ref()?));
        let outer = outer?;
        let configuration = Configuration::of(loader)?;
        // Requests are matched in the order written, whatever the verbs.
        let mut verbs = VERBS;
        verbs.sort_by_key(|verb| settings.keys().position(|(key, _)| key == *verb));
        let mut routes: Vec<Route> = Vec::new();
        for verb in verbs {
            let loaded =
                settings.each(verb, |settings| operation(settings, &outer, &configuration));
            routes.extend(loaded.into_iter().flatten());
        }
        check_unique(&routes, configuration.options.inlines, loader);
        let contract = contract?.flatten();
        if let (Some(route), Some(_)) = (routes.first(), &contract) {
            let message = "a `rest` has either `openApi` or operations of its own";
            return settings.refuse(Problem::WrongShape, route.span, message);
        }
        Some(if outer.place.is_disabled { Rest::default() } else { Rest { routes, contract } })
    }
}

/// The route of a `get`, a `post` or the like; `Some(None)` if it is disabled.
fn operation(
    settings: &mut Settings,
    outer: &CommonOptions,
    configuration: &Configuration,
) -> Option<Option<Route>> {
    let verb = settings.owner.clone();
    let loader = settings.loader;
    let own = CommonOptions::read(settings, &["security"]);
    let options = VerbOptions::read(settings);
    let expectations = parameter::expectations(settings);
    let (key, to) = settings.entry("to").or_else(|| settings.missing("to"))?;
    let own = own?;
    let options = options?;
    if own.place.is_disabled || outer.place.is_disabled {
        return Some(None);
    }
    for class in options.class.iter().chain(&options.reply_class) {
        let name = class.trim_end_matches("[]");
        if JavaType::named(name).is_none()
            && !name.starts_with("java.")
            && !name.ends_with(".JsonNode")
        {
            let instead = "leave it out: JSON is bound to maps and lists";
            loader.report.add(Diagnostic::needs_jvm(
                class.span(),
                format!("binding to `{name}`"),
                instead,
            ));
        }
    }
    let binding = own.binding.or(&outer.binding);
    // As in Camel, a class makes JSON the default where the `rest` itself asks for binding.
    let json = |class: &Option<Text>| {
        (class.is_some() && binding.is_json()).then(|| "application/json".into())
    };
    let media = MediaOptions {
        consumes: own
            .media
            .consumes
            .clone()
            .or(outer.media.consumes.clone())
            .or(json(&options.class)),
        produces: own
            .media
            .produces
            .clone()
            .or(outer.media.produces.clone())
            .or(json(&options.reply_class)),
    };
    let span = own.place.path.as_ref().map_or(verb.span(), Text::span);
    // What follows `?` only names parameters for the API document.
    let written = joined(&[outer.path(), own.path().split('?').next().unwrap_or_default()]);
    // Camel keeps a last slash only if it is all of the operation's own path.
    let last_slash = if own.path() == "/" && written != "/" { "/" } else { "" };
    let path = joined(&[&configuration.options.context_path, &written]) + last_slash;
    let path = Text::new(path, span);
    let class = options
        .class
        .filter(|class| class.starts_with("java.util.") || class.ends_with("JsonNode"));
    let operation = Operation {
        method: verb.to_uppercase(),
        path,
        media,
        options: binding,
        expectations,
        class,
        answer: None,
    };
    let steps = vec![Node::map(to.span, vec![(key, to)])];
    let mut route = route_of(operation, verb.span(), steps, configuration, loader);
    route.id = options.route_id.or(own.id).unwrap_or(route.id);
    route.role = if configuration.options.inlines { Role::Operation } else { Role::Own };
    Some(Some(route))
}

/// A route that serves an operation, which is written at `span`.
fn route_of(
    operation: Operation,
    span: Span,
    steps: Vec<Node>,
    configuration: &Configuration,
    loader: Loader,
) -> Route {
    let path = format!("{}:{}", operation.method.to_lowercase(), operation.path);
    let uri = Uri { scheme: Text::new("rest", span), path: Text::new(path, span), options: vec![] };
    let config = operation.consumer(configuration, loader);
    Route::of_steps(Source::new(uri, config), steps, loader)
}

impl Route {
    /// The name of the `direct` route that an operation only hands its requests to.
    pub fn delegate(&self, config: &Config) -> Option<&Text> {
        let [step] = &self.steps[..] else { return None };
        let StepKind::Send(send) = &step.kind else { return None };
        let Address::Fixed(target) = &send.address else { return None };
        let is_plain =
            ["pattern", "variableSend", "variableReceive"].iter().all(|key| !step.has(key));
        (is_plain && config.traits(&target.uri).is_call() && target.uri.options.is_empty())
            .then_some(&target.uri.path)
    }
}

/// Refuses what Camel refuses within one `rest`.
fn check_unique(routes: &[Route], inlines: bool, loader: Loader) {
    let mut paths = HashMap::new();
    let mut delegates = HashMap::new();
    for route in routes {
        if let Some(path) = route.from.as_ref().map(|from| &from.uri.path)
            && let Some(first) = paths.insert(&**path, route.span)
        {
            let error = Diagnostic::error(
                Problem::DuplicateId,
                route.span,
                format!("there is already an operation `{path}`"),
            );
            loader.report.add(error.related(first, "the first is here"));
        }
        if let Some(name) = route.delegate(loader.config)
            && inlines
            && let Some(first) = delegates.insert(&**name, name.span())
        {
            let message =
                format!("Camel refuses two operations of one `rest` that send to `direct:{name}`");
            let error = Diagnostic::error(Problem::DuplicateId, name.span(), message)
                .related(first, "the first is here");
            loader.report.add(error.help("set `inlineRoutes: false` in `restConfiguration`"));
        }
    }
}
