//! Camel K's resource of the kind `Integration`: its `flows` are a route file, and it may set properties.

use arriero_core::options::{Loader, Properties, Settings};
use arriero_syntax::source::{Diagnostic, FileId, Problem, Text};
use arriero_syntax::yaml::{self, Node};

use crate::pipe::FOR_DEPLOYMENT;

/// The traits that change what the routes see or when they run, each with what to do instead.
const LACKING_TRAITS: [(&str, &str); 6] = [
    ("environment", "set those variables where arriero runs"),
    ("mount", "put those files beside the routes"),
    ("master", "run one instance"),
    ("error-handler", "write an `errorHandler` among the flows"),
    ("openapi", "write a `rest` with `openApi` among the flows"),
    ("knative", "use `platform-http` and `http`"),
];

/// The list of an Integration's top-level elements.
pub(super) fn flows(root: &Node, kind: &Text, loader: Loader) -> Option<Node> {
    let spec = root.get("spec").cloned().unwrap_or(Node::map(kind.span(), vec![]));
    let refuse = |key: &Text, what: String, instead: &str| {
        loader.report.add(Diagnostic::unsupported(key.span(), what).help(instead));
    };
    Settings::of_map(loader, kind, None, spec)?.read(|settings| {
        settings.take_where(|key| FOR_DEPLOYMENT.contains(&key) || matches!(key, "repositories" | "profile" | "template"));
        if let Some((key, node)) = settings.entry("configuration")
            && node.items().iter().any(|item| property_in(item).is_none())
        {
            refuse(&key, "a `configuration` that is no property".into(), "put those values in `application.properties`");
        }
        if let Some((key, traits)) = settings.entry("traits") {
            for (name, _) in traits.entries() {
                if let Some((_, instead)) = LACKING_TRAITS.iter().find(|it| name == it.0) {
                    refuse(name, format!("the trait `{name}`"), instead);
                }
            }
            if traits.entries().iter().any(|(name, _)| name != "camel") {
                let message = "of the traits, only the `properties` of `camel` have an effect outside a cluster";
                loader.report.add(Diagnostic::warning(Problem::UnusedOption, key.span(), message));
            }
        }
        match (settings.entry("flows"), settings.entry("sources")) {
            (flows, Some((key, _))) => {
                refuse(&key, "`sources` in an Integration".into(), "write its routes under `flows`");
                flows.map(|(_, flows)| flows)
            }
            (flows, None) => flows.map(|(_, flows)| flows).or_else(|| settings.missing("flows")),
        }
    })
}

/// Adds the properties that an Integration sets, unless something else sets them.
pub(crate) fn add_properties(file: FileId, text: &str, properties: &mut Properties) {
    let Ok(root) = yaml::parse(file, text) else { return };
    let items = |path: &[&str]| root.at(path).map_or(&[][..], Node::items);
    let of_trait = items(&["spec", "traits", "camel", "properties"]).iter();
    let of_trait =
        of_trait.chain(items(&["spec", "traits", "camel", "configuration", "properties"]));
    let configured = items(&["spec", "configuration"]).iter().filter_map(property_in);
    for assignment in of_trait.filter_map(Node::as_text).chain(configured) {
        if let Some((key, value)) = assignment.split_once('=')
            && properties.get(key.trim()).is_none()
        {
            properties.set(assignment.part(key.trim()), assignment.part(value.trim()));
        }
    }
}

/// The `key=value` of an item of `configuration`, if it is a property.
fn property_in(item: &Node) -> Option<&Text> {
    item.get("type")?.as_text().filter(|kind| *kind == "property")?;
    item.get("value")?.as_text()
}
