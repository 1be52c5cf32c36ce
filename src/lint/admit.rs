//! Sorts the front end's errors. It refuses whatever arriero cannot run here and now; lint reports
//! only what is wrong on Camel too, wherever the routes are deployed.

use std::path::Path;

use super::rules::property_as_function;
use super::{Options, Surroundings};
use crate::catalog::{self, Scope};
use crate::check::Program;
use crate::source::{Diagnostic, Span, distance, nearest};
use crate::value::Class;

/// The groups of `camel.*` properties that the catalog lists in full.
const CLOSED_GROUPS: [&str; 3] = ["camel.main.", "camel.server.", "camel.component."];

/// The properties that have Camel's launcher or a framework make beans.
const MORE_BEANS: [&str; 3] = ["spring.", "quarkus.", "forage."];
/// The properties that have Camel read more of them from elsewhere.
const MORE_PROPERTIES: [&str; 5] = [
    "camel.kubernetes-config.",
    "camel.component.properties.",
    "camel.jbang.properties",
    "camel.main.fileConfigurations",
    "camel.main.cloudPropertiesLocation",
];

/// The error as lint reports it, if it does.
pub(super) fn admit(
    error: Diagnostic,
    program: &Program,
    surroundings: Surroundings,
    options: &Options,
) -> Option<Diagnostic> {
    let written = program.sources.written(error.span);
    let is_near_miss = error.help.as_ref().is_some_and(|help| help.starts_with("did you mean"));
    let is_certain = match error.rule {
        "unset-environment" => return None,
        // Spring Boot reads these by rules of its own.
        _ if is_in_properties(&error, program)
            && line_of(error.span, program).starts_with("spring.") =>
        {
            false
        }
        // A class that is nearly one of the well-known ones is no library's.
        Diagnostic::UNSUPPORTED if error.fix.is_some() && written.contains('.') => {
            let message = format!("there is no class `{written}`");
            return Some(Diagnostic { rule: "unknown-class", message, ..error });
        }
        "placeholder" if error.message.ends_with("is not defined") => {
            error.fix.is_some() || has_all_properties(program, surroundings)
        }
        "dangling-reference" if program.files.iter().any(|file| file.is_partial) => {
            error.fix.is_some()
        }
        "dangling-reference" => {
            !surroundings.has_code && !has_key(program, &MORE_BEANS) || error.fix.is_some()
        }
        "unknown-class" => is_misspelt_class(written, surroundings),
        "missing-resource" => match near_file(written, program) {
            Some(near) => return Some(error.help(format!("did you mean `{near}`?"))),
            None => false,
        },
        "simple-syntax" => {
            let braces = Span {
                start: error.span.start.saturating_sub(2),
                end: error.span.end + 1,
                ..error.span
            };
            let properties = &program.config.properties;
            if let Some(finding) =
                property_as_function(program.sources.written(braces), braces, properties)
            {
                return Some(finding);
            }
            // Java can add functions to Simple.
            let may_be_added =
                error.message.ends_with("is not a Simple function") && error.help.is_none();
            !(may_be_added && surroundings.has_code)
        }
        "invalid-value" if error.message.ends_with("a Java class name") => !surroundings.has_code,
        // The name of an endpoint that Java declares.
        "endpoint-uri" if error.message.ends_with("not a whole endpoint") => {
            !surroundings.has_code || catalog::find(Scope::Components, written).is_some()
        }
        "missing-option" if is_of_component(&error) => has_all_properties(program, surroundings),
        "unknown-name" if written.starts_with("camel.") || is_in_properties(&error, program) => {
            let line = line_of(error.span, program);
            let is_closed = CLOSED_GROUPS.iter().any(|group| line.trim_start().starts_with(group));
            error.fix.is_some() || (is_closed && !surroundings.has_code)
        }
        "unknown-name" if error.message.ends_with("a component") => {
            is_near_miss || !surroundings.has_code
        }
        // Of a Java class, the front end knows only the properties that it reads.
        "unknown-name"
            if program
                .beans
                .iter()
                .any(|it| error.message.ends_with(&format!("`{}`", it.class))) =>
        {
            is_near_miss
        }
        _ => true,
    };
    (is_certain || options.is_runnable).then_some(error)
}

/// Whether the properties that the routes will run with are those in their folder.
fn has_all_properties(program: &Program, surroundings: Surroundings) -> bool {
    surroundings.has_properties && !surroundings.has_code && !has_key(program, &MORE_PROPERTIES)
}

/// Whether what an endpoint lacks may be given to its whole component, by a property.
fn is_of_component(error: &Diagnostic) -> bool {
    let scheme = error.message.split('`').nth(1).unwrap_or_default();
    let option = error.message.rsplit('`').nth(1).unwrap_or_default();
    catalog::find(Scope::Component(scheme), option).is_some_and(|_| {
        catalog::find(Scope::Endpoint(scheme), option).is_some_and(|it| !it.is_path())
    })
}

fn has_key(program: &Program, prefixes: &[&str]) -> bool {
    program
        .config
        .properties
        .keys()
        .any(|key| prefixes.iter().any(|prefix| key.starts_with(prefix)))
}

fn is_in_properties(error: &Diagnostic, program: &Program) -> bool {
    let file = program.sources.get(error.span.file);
    file.is_some_and(|file| file.path.extension().is_some_and(|it| it == "properties"))
}

fn line_of(span: Span, program: &Program) -> &str {
    let text = program.sources.get(span.file).map_or("", |file| &file.text);
    let start =
        text.get(..span.start as usize).and_then(|it| it.rfind('\n')).map_or(0, |at| at + 1);
    text[start..].lines().next().unwrap_or_default()
}

/// The table holds the common exceptions of Java and Camel. Any other may be real.
fn is_misspelt_class(name: &str, surroundings: Surroundings) -> bool {
    let Some((package, simple)) = name.rsplit_once('.') else {
        return !surroundings.has_code || Class::all().any(|class| class.simple_name() == name);
    };
    let is_in_wrong_package = |class: Class| {
        matches!(package, "java.lang" | "java.io" | "org.apache.camel")
            && class.simple_name() == simple
    };
    Class::all().any(|class| is_in_wrong_package(class) || distance(class.name(), name) <= 2)
}

/// A file in the folder of a missing one, with nearly its name.
fn near_file(resource: &str, program: &Program) -> Option<String> {
    let path = program.config.files.locate(resource).ok()?;
    let name = path.file_name()?.to_str()?;
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let near = nearest(name, names.iter().map(String::as_str))?;
    (near != name && distance(name, near) <= 2).then(|| near.to_owned())
}
