//! A route file: the list of its top-level elements.

use super::{BeanDeclaration, ErrorHandler, OnException, Recovery, Route, RouteConfiguration};
use crate::catalog::Scope;
use crate::options::{Loader, unknown_name};
use crate::source::{Diagnostic, FileId, Text};
use crate::yaml::{self, Kind, Node};

/// The top-level elements that arriero runs.
pub const TOP_LEVEL: [&str; 6] =
    ["route", "from", "beans", "routeConfiguration", "onException", "errorHandler"];

/// A parsed file, with its placeholders resolved. The beans of every file are loaded before the
/// routes of any, so that the order of files does not matter.
#[derive(Debug, Default)]
pub struct Document {
    pub beans: Vec<BeanDeclaration>,
    elements: Vec<(Text, Node)>,
}

/// The routes and the error handling of one file.
#[derive(Debug, Default)]
pub struct RouteFile {
    pub routes: Vec<Route>,
    pub configurations: Vec<RouteConfiguration>,
    /// The top-level `errorHandler` and `onException`s.
    pub recovery: Recovery,
}

impl Document {
    /// Parses a route file.
    pub fn parse(file: FileId, text: &str, loader: Loader) -> Document {
        let mut document = Document::default();
        let Some(mut root) = loader.report.ok(yaml::parse(file, text)) else { return document };
        if matches!(root.kind, Kind::Empty) {
            loader.report.add(
                Diagnostic::error("wrong-shape", root.span, "Camel refuses an empty route file")
                    .help("write a route in it, or `[]` for none"),
            );
            return document;
        }
        loader.config.properties.resolve_tree(&mut root, loader.report);
        let items = loader.list("a route file", root).into_iter();
        for (key, node) in items.filter_map(|item| loader.named_item("a top-level item", item)) {
            if key == *"beans" {
                let beans = loader.list(&key, node).into_iter();
                document.beans.extend(
                    beans.filter_map(|bean| loader.element(&key, bean, BeanDeclaration::load)),
                );
            } else {
                document.elements.push((key, node));
            }
        }
        document
    }

    /// Loads everything but the beans.
    pub fn load(self, loader: Loader) -> RouteFile {
        let mut file = RouteFile::default();
        for (key, node) in self.elements {
            if let ("onException", Some(route)) = (&*key, file.routes.first()) {
                loader.report.add(
                    Diagnostic::error(
                        "handler-after-route",
                        key.span(),
                        "`onException` must come before the file's routes",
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
                _ => loader.report.add(unknown_name(
                    &key,
                    "top-level element",
                    Some(Scope::TopLevel),
                    TOP_LEVEL,
                )),
            }
        }
        file
    }
}
