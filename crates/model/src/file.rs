//! A route file: the list of its top-level elements.

use std::sync::Arc;

use arriero_core::options::{Loader, unknown_name};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, FileId, Problem, Text};
use arriero_syntax::yaml::{Kind, Node};
use arriero_syntax::{catalog, yaml};

use super::rest::Rest;
use super::{
    BeanDeclaration, ContractFirst, ErrorHandler, Foreign, HOOKS, Hook, OnException, Recovery,
    Route, RouteConfiguration, Template, TemplatedRoute, pipe, precondition,
};
use crate::{LoadElement, LoadForeign, xml};

/// The top-level elements that arriero runs.
pub const TOP_LEVEL: [&str; 15] = [
    "route",
    "from",
    "beans",
    "dataFormats",
    "routeConfiguration",
    "onException",
    "errorHandler",
    HOOKS[0],
    HOOKS[1],
    HOOKS[2],
    HOOKS[3],
    "rest",
    "restConfiguration",
    "routeTemplate",
    "templatedRoute",
];

/// A parsed file, with its placeholders resolved. The beans of every file are loaded before the
/// routes of any, so that the order of files does not matter.
#[derive(Debug, Default)]
pub struct Document {
    pub beans: Vec<BeanDeclaration>,
    pub templates: Vec<Template>,
    pub rest_configurations: Vec<(Text, Node)>,
    /// The items of its `dataFormats`.
    pub data_formats: Vec<Node>,
    elements: Vec<(Text, Node)>,
    /// False if an error may have hidden a top-level item of the file.
    is_complete: bool,
}

/// The routes and the error handling of one file.
#[derive(Debug, Default)]
pub struct RouteFile {
    pub routes: Vec<Route>,
    pub configurations: Vec<RouteConfiguration>,
    /// The top-level `errorHandler` and `onException`s.
    pub recovery: Recovery,
    /// The top-level interceptors and `onCompletion`s.
    pub hooks: Vec<Arc<Hook>>,
    pub templates: Vec<Template>,
    pub templated: Vec<TemplatedRoute>,
    /// The routes of the templates that nothing uses, with their placeholders still in them.
    pub unused: Vec<Route>,
    /// Each `rest` as it was written, for the API document.
    pub rests: Vec<Node>,
    pub contracts: Vec<ContractFirst>,
    /// The top-level elements that only Camel has.
    pub foreign: Vec<Foreign>,
    /// Whether a route, a bean or a route's consumer may be missing because of an error.
    pub is_partial: bool,
}

impl Document {
    /// Parses a route file in YAML.
    pub fn parse(file: FileId, text: &str, loader: Loader) -> Document {
        let root = loader.report.ok(yaml::parse_within(file, text, &loader.config.limits));
        root.map_or_else(Document::default, |root| Document::of_tree(root, loader))
    }

    /// Parses a route file in XML.
    pub fn parse_xml(file: FileId, text: &str, loader: Loader) -> Document {
        let root = xml::parse(file, text, &loader.config.limits, loader.report);
        root.map_or_else(Document::default, |root| Document::of_tree(root, loader))
    }

    fn of_tree(mut root: Node, loader: Loader) -> Document {
        let mut document = Document::default();
        yaml::warn_of_curly_quotes(&root, loader.report);
        crate::check::left_out::prune(&mut root, &loader.config.tolerance.left_out);
        if matches!(root.kind, Kind::Empty) {
            loader.report.add(
                Diagnostic::error(
                    Problem::WrongShape,
                    root.span,
                    "Camel refuses an empty route file",
                )
                .help("write a route in it, or `[]` for none"),
            );
            return document;
        }
        match root.get("kind").and_then(Node::as_text).cloned() {
            Some(kind) if kind == *"Kamelet" => {
                document.templates.extend(Template::of_kamelet(&root, &kind, loader));
                return Document { is_complete: !document.templates.is_empty(), ..document };
            }
            Some(kind) if matches!(&*kind, "Pipe" | "KameletBinding") => {
                let Some(route) = pipe::route(&root, &kind, loader) else { return document };
                root = Node::list(root.span, vec![Node::map(root.span, vec![route])]);
            }
            Some(kind) if kind == *"Integration" => {
                let Some(flows) = crate::integration::flows(&root, &kind, loader) else {
                    return document;
                };
                root = flows;
            }
            Some(kind) if root.get("spec").is_some() => {
                let what = format!("a resource of the kind `{kind}`");
                let error = Diagnostic::unsupported(kind.span(), what);
                loader.report.add(error.help("write its routes as a plain list"));
                return document;
            }
            _ => {}
        }
        document.is_complete = matches!(root.kind, Kind::List(_));
        for item in loader.list("a route file", root) {
            let Some((key, mut node)) = loader.named_item("a top-level item", item) else {
                document.is_complete = false;
                continue;
            };
            // A template's placeholders get their values only when a route is made from it.
            if key == *"routeTemplate" {
                let template = loader.element(&key, node, Template::load);
                document.is_complete &= template.is_some();
                document.templates.extend(template);
                continue;
            }
            if matches!(&*key, "route" | "routeConfiguration")
                && let Some(condition) = precondition::take(&mut node, loader)
                && precondition::excludes(&condition, &Vec::new(), loader)
            {
                // With other properties it is there, so lint must not miss it.
                document.is_complete = false;
                continue;
            }
            loader.config.properties.resolve_tree(&mut node, loader.report);
            if key == *"restConfiguration" {
                document.rest_configurations.push((key, node));
            } else if key == *"dataFormats" {
                document.data_formats.extend(loader.list(&key, node));
            } else if key == *"beans" {
                document.is_complete &= matches!(node.kind, Kind::List(_));
                for item in loader.list(&key, node) {
                    let bean = BeanDeclaration::of_item(item, loader);
                    document.is_complete &= bean.is_some();
                    document.beans.extend(bean);
                }
            } else {
                document.elements.push((key, node));
            }
        }
        document
    }

    /// Loads everything but the beans.
    pub fn load(self, loader: Loader) -> RouteFile {
        let mut file = RouteFile { templates: self.templates, ..RouteFile::default() };
        let mut operations = Vec::new();
        let mut is_complete = self.is_complete;
        let may_be_route = |key: &Text| {
            matches!(&**key, "route" | "from") || catalog::find(Scope::TopLevel, key).is_none()
        };
        let written = self.elements.iter().filter(|(key, _)| may_be_route(key)).count();
        for (key, node) in self.elements {
            let is_handler = key == *"onException" || HOOKS.contains(&&*key);
            if let Some(route) = file.routes.first()
                && is_handler
            {
                loader.report.add(
                    Diagnostic::error(
                        Problem::HandlerAfterRoute,
                        key.span(),
                        format!("`{key}` must come before the file's routes"),
                    )
                    .related(route.span, "move it above this"),
                );
            }
            match &*key {
                "route" => file.routes.extend(loader.element(&key, node, Route::load)),
                "from" => file.routes.extend(loader.element(&key, node, Route::load_from)),
                "rest" => {
                    file.rests.push(node.clone());
                    let rest = loader.element(&key, node, Rest::load);
                    is_complete &= rest.is_some();
                    let Rest { routes, contract } = rest.unwrap_or_default();
                    operations.extend(routes);
                    file.contracts.extend(contract);
                }
                "templatedRoute" => {
                    let request = loader.element(&key, node, TemplatedRoute::load);
                    is_complete &= request.is_some();
                    file.templated.extend(request);
                }
                "routeConfiguration" => {
                    file.configurations.extend(loader.element(&key, node, RouteConfiguration::load))
                }
                "onException" => {
                    file.recovery.clauses.extend(loader.element(&key, node, OnException::load))
                }
                "errorHandler" => {
                    file.recovery.handler = loader.exact_element(&key, node, ErrorHandler::load)
                }
                _ if is_handler => file.hooks.extend(loader.element(&key, node, Hook::load)),
                _ => {
                    let what = "top-level element";
                    let scope = Scope::TopLevel;
                    loader.report.add(unknown_name(&key, what, Some(scope), TOP_LEVEL));
                    file.foreign.extend(loader.foreign(scope, &key, node));
                }
            }
        }
        let loaded = file.routes.iter().filter(|route| route.from.is_some()).count();
        file.routes.extend(operations);
        RouteFile { is_partial: !is_complete || loaded < written, ..file }
    }
}
