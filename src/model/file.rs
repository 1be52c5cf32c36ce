//! A route file: the list of its top-level elements.

use std::sync::Arc;

use super::element::first_key;
use super::{
    BeanDeclaration, ErrorHandler, Foreign, HOOKS, Hook, OnException, Recovery, Route,
    RouteConfiguration,
};
use crate::catalog::{self, Scope};
use crate::options::{Loader, unknown_name};
use crate::source::{Diagnostic, FileId, Text};
use crate::yaml::{self, Kind, Node};

/// The top-level elements that arriero runs.
pub const TOP_LEVEL: [&str; 10] = [
    "route",
    "from",
    "beans",
    "routeConfiguration",
    "onException",
    "errorHandler",
    HOOKS[0],
    HOOKS[1],
    HOOKS[2],
    HOOKS[3],
];

/// A parsed file, with its placeholders resolved. The beans of every file are loaded before the
/// routes of any, so that the order of files does not matter.
#[derive(Debug, Default)]
pub struct Document {
    pub beans: Vec<BeanDeclaration>,
    elements: Vec<(Text, Node)>,
    /// Whether every item of the file could be told apart.
    is_whole: bool,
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
    /// The top-level elements that only Camel has.
    pub foreign: Vec<Foreign>,
    /// Whether an error may have cost it a route or a bean, or a route its consumer.
    pub is_partial: bool,
}

impl Document {
    /// Parses a route file.
    pub fn parse(file: FileId, text: &str, loader: Loader) -> Document {
        let mut document = Document::default();
        let root = yaml::parse_within(file, text, &loader.config.limits);
        let Some(mut root) = loader.report.ok(root) else { return document };
        yaml::warn_of_curly_quotes(&root, loader.report);
        if matches!(root.kind, Kind::Empty) {
            loader.report.add(
                Diagnostic::error("wrong-shape", root.span, "Camel refuses an empty route file")
                    .help("write a route in it, or `[]` for none"),
            );
            return document;
        }
        if let Some((kind, inside)) = unwrap_resource(&root) {
            let what = format!("a resource of the kind `{kind}`");
            loader.report.add(Diagnostic::unsupported(kind.span(), what));
            root = inside;
        }
        document.is_whole = matches!(root.kind, Kind::List(_));
        for item in loader.list("a route file", root) {
            let Some((key, mut node)) = loader.named_item("a top-level item", item) else {
                document.is_whole = false;
                continue;
            };
            match &*key {
                "routeTemplate" => leave_unresolved(&node, loader),
                _ => loader.config.properties.resolve_tree(&mut node, loader.report),
            }
            if key == *"beans" {
                document.is_whole &= matches!(node.kind, Kind::List(_));
                for item in loader.list(&key, node) {
                    let bean = loader.element(
                        &Text::new("beans", first_key(&item)),
                        item,
                        BeanDeclaration::load,
                    );
                    document.is_whole &= bean.is_some();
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
        let mut file = RouteFile::default();
        let may_be_route = |key: &Text| {
            matches!(&**key, "route" | "from") || catalog::find(Scope::TopLevel, key).is_none()
        };
        let written = self.elements.iter().filter(|(key, _)| may_be_route(key)).count();
        for (key, node) in self.elements {
            let is_handler = key == *"onException" || HOOKS.contains(&&*key);
            if let Some(route) = file.routes.first().filter(|_| is_handler) {
                loader.report.add(
                    Diagnostic::error(
                        "handler-after-route",
                        key.span(),
                        format!("`{key}` must come before the file's routes"),
                    )
                    .related(route.span, "move it above this"),
                );
            }
            match &*key {
                "route" => file.routes.extend(loader.element(&key, node, Route::load)),
                "from" => file.routes.extend(loader.element(&key, node, Route::load_from)),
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
                    let (what, scope) = ("top-level element", Scope::TopLevel);
                    loader.report.add(unknown_name(&key, what, Some(scope), TOP_LEVEL));
                    file.foreign.extend(loader.foreign(scope, &key, node));
                }
            }
        }
        let loaded = file.routes.iter().filter(|route| route.from.is_some()).count();
        RouteFile { is_partial: !self.is_whole || loaded < written, ..file }
    }
}

/// The kind of a Kamelet or an Integration, and the list of top-level elements that it stands for.
fn unwrap_resource(root: &Node) -> Option<(Text, Node)> {
    let (kind, spec) = (root.get("kind")?.as_text()?, root.get("spec")?);
    let inside = match &**kind {
        "Integration" => spec.get("flows")?.clone(),
        "Kamelet" => {
            let mut template = spec.get("template")?.clone();
            let key = |name: &str| Text::new(name, kind.span());
            if let Kind::Map(entries) = &mut template.kind {
                entries.retain(|(key, _)| key != "id");
                entries.push((key("id"), Node::scalar(kind.clone())));
            }
            let span = template.span;
            let item = Node { span, kind: Kind::Map(vec![(key("routeTemplate"), template)]) };
            Node { span, kind: Kind::List(vec![item]) }
        }
        _ => return None,
    };
    Some((kind.clone(), inside))
}

/// A template's placeholders get their values only when a route is made from it.
fn leave_unresolved(node: &Node, loader: Loader) {
    match &node.kind {
        Kind::Scalar { text, .. } if text.contains("{{") => {
            loader.report.leave_unresolved(text, None)
        }
        Kind::List(items) => items.iter().for_each(|item| leave_unresolved(item, loader)),
        Kind::Map(entries) => entries.iter().for_each(|(_, node)| leave_unresolved(node, loader)),
        _ => {}
    }
}
