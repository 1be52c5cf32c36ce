//! Tells from its name and its text what a file is to an application.

use std::path::Path;

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, read_lossy};

use crate::xml;

/// The Kubernetes resources that hold routes.
const RESOURCE_KINDS: [&str; 4] = ["Kamelet", "Pipe", "KameletBinding", "Integration"];

/// Whether a file that merely lies in the folder is a part of the application.
pub(super) fn is_part_of_application(name: &str, path: &Path) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    match extension {
        _ if name.starts_with('.') => false,
        "yaml" | "yml" if stem.ends_with(".camel") => true,
        "yaml" | "yml" if stem.ends_with(".test") || stem.contains(".citrus") => false,
        "yaml" | "yml" => {
            let text = read_lossy(path);
            holds_routes(&text) || resource_kind(&text).is_some()
        }
        "properties" => stem != "application" && !stem.starts_with("application-"),
        "xml" => is_xml_route_file(path, &read_lossy(path)),
        "java" | "groovy" | "kt" => true,
        _ => false,
    }
}

/// Whether a file of XML is named as one of routes, or looks like one.
pub fn is_xml_route_file(path: &Path, text: &str) -> bool {
    path.to_string_lossy().ends_with(".camel.xml") || xml::holds_routes(text)
}

/// The `kind` of YAML text that is one Kamelet, Pipe, KameletBinding or Integration.
pub fn resource_kind(text: &str) -> Option<&str> {
    let kinds = text.lines().filter_map(|line| line.strip_prefix("kind:"));
    let kinds: Vec<_> = kinds.map(|kind| kind.trim().trim_matches(['"', '\''])).collect();
    match kinds[..] {
        [kind] if RESOURCE_KINDS.contains(&kind) && text.contains("camel.apache.org/") => {
            Some(kind)
        }
        _ => None,
    }
}

/// Whether YAML text starts as a list of Camel's top-level elements, unlike compose files or data.
pub fn holds_routes(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '%']) && *line != "---");
    let first_key = lines.next().and_then(|line| line.strip_prefix('-')?.split_once(':'));
    first_key.is_some_and(|(key, _)| catalog::find(Scope::TopLevel, key.trim()).is_some())
}

/// Whether a file is `application` or `application-<profile>`, as properties or as YAML.
pub fn is_application_properties(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let (stem, extension) = name.split_once('.').unwrap_or_default();
    (stem == "application" || stem.starts_with("application-"))
        && match extension {
            "properties" => true,
            "yaml" | "yml" => {
                let text = read_lossy(path);
                !holds_routes(&text) && resource_kind(&text).is_none()
            }
            _ => false,
        }
}

/// The warning for a file that was passed over, if its text looks like Camel's routes.
pub(super) fn unread(path: &Path, text: &str) -> Option<Diagnostic> {
    let name = path.file_name()?.to_str()?;
    let has_key =
        |key| text.lines().any(|line| line.trim_start_matches([' ', '-']).starts_with(key));
    let is_resource = || {
        let kinds = text
            .lines()
            .filter_map(|line| line.trim_start_matches([' ', '-']).strip_prefix("kind:"));
        text.contains("apiVersion: camel.apache.org/")
            && kinds.map(str::trim).any(|kind| RESOURCE_KINDS.contains(&kind))
    };
    let (what, help) = match path.extension()?.to_str()? {
        _ if name.contains(".test.") || name.contains(".citrus.") => return None,
        "xml" if text.contains("<from ") || text.contains("<rest ") => (
            "routes in XML",
            "a route file starts with `<routes>`; to see what is wrong, name it `*.camel.xml`",
        ),
        "java" | "groovy" | "kt" if text.contains("RouteBuilder") && text.contains("from(") => {
            ("routes in code", "Camel's `camel transform route` rewrites it as YAML")
        }
        "yaml" | "yml" if has_key("uri:") && has_key("steps:") => (
            "what looks like routes",
            "a route file is a list that starts with `- route:` or `- from:`; to see what is wrong, name it `*.camel.yaml`",
        ),
        "yaml" | "yml" if is_resource() => {
            ("a resource of Camel's among others", "put it in a file of its own")
        }
        _ => return None,
    };
    let message = format!("this file has {what}, and was not read");
    Some(Diagnostic::warning(Problem::UnreadFile, Span::NONE, message).help(help))
}

/// Whether routes can be written in a file of this name.
pub fn may_hold_routes(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("yaml" | "yml" | "xml" | "java" | "groovy" | "kt"))
}
