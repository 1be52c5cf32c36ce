//! Picks the errors of loading that lint reports. Loading refuses whatever arriero cannot run here
//! and now; lint reports only what is wrong on Camel too, wherever the routes are deployed.

use std::path::Path;

use arriero_core::value::Class;
use arriero_model::check::Program;
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Severity, Span, Text, distance, nearest};

use super::rules::{property_as_function, unproved};
use super::{Options, Surroundings};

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
pub(super) fn as_finding(
    error: Diagnostic,
    program: &Program,
    surroundings: Surroundings,
    options: &Options,
) -> Option<Diagnostic> {
    // The environment in which lint runs is not that of the routes.
    let needs_url = error.problem == Problem::MissingOption
        && is_spring_property(&error, program)
        && program.config.properties.get("spring.datasource.url").is_some();
    if error.problem == Problem::UnsetEnvironment || needs_url {
        return None;
    }
    // Routes that were not read cannot run.
    if error.problem == Problem::UnreadFile && options.is_runnable && error.span.range().is_empty()
    {
        return Some(Diagnostic { severity: Severity::Error, ..error });
    }
    if !is_spring_property(&error, program) {
        if let Some(finding) = explained(&error, program) {
            return Some(finding);
        }
        if is_wrong_everywhere(&error, program, surroundings) {
            return Some(if may_be_deployed(&error, program) && !options.is_runnable {
                unproved(error)
            } else {
                error
            });
        }
    }
    options.is_runnable.then_some(error)
}

/// Whether a deployment could supply what is missing, or leave out what is wrong.
fn may_be_deployed(error: &Diagnostic, program: &Program) -> bool {
    match error.problem {
        Problem::UndefinedProperty | Problem::MissingComponentOption => error.fix.is_none(),
        // An option whose value is `{{?key}}` is there only if that key is set.
        Problem::EndpointOption => {
            let file = program.sources.get(error.span.file);
            let rest = file.and_then(|file| file.text.get(error.span.range().end..));
            rest.is_some_and(|rest| {
                rest.trim_start_matches([':', '=', ' ', '"', '\'']).starts_with("{{?")
            })
        }
        _ => false,
    }
}

/// Whether Camel may accept what an error of loading is about.
pub fn camel_may_accept(error: &Diagnostic, program: &Program, surroundings: Surroundings) -> bool {
    let finding = as_finding(error.clone(), program, surroundings, &Options::default());
    finding.is_none_or(|finding| finding.problem.is_unsupported())
}

/// A finding that names the typo behind an error, where that is plain to see.
fn explained(error: &Diagnostic, program: &Program) -> Option<Diagnostic> {
    let written = program.sources.written(error.span);
    match error.problem {
        // A class that is nearly one of the well-known ones is no library's.
        problem if problem.is_unsupported() && error.fix.is_some() && written.contains('.') => {
            let message = format!("there is no class `{written}`");
            Some(Diagnostic { problem: Problem::UnknownClass, message, ..error.clone() })
        }
        Problem::MissingResource => Some(error.clone().did_you_mean(&near_file(written, program)?)),
        problem if problem.is_in_simple() => {
            let start = error.span.start.saturating_sub(2);
            let with_braces = Span { start, end: error.span.end + 1, ..error.span };
            let function = program.sources.written(with_braces);
            property_as_function(function, with_braces, &program.config.properties)
        }
        _ => None,
    }
}

/// Whether no Java code, framework or other file could make the error go away.
fn is_wrong_everywhere(error: &Diagnostic, program: &Program, surroundings: Surroundings) -> bool {
    let written = program.sources.written(error.span);
    let has_code = surroundings.has_code;
    let has_fix = error.fix.is_some();
    let property = property_at(error.span, program);
    match error.problem {
        Problem::UndefinedProperty => has_fix || has_all_properties(program, surroundings),
        Problem::MissingComponentOption => has_all_properties(program, surroundings),
        Problem::DanglingReference => {
            let is_partial = program.files.iter().any(|file| file.is_partial);
            let may_have_more_beans = is_partial || has_code || has_key(program, &MORE_BEANS);
            has_fix || !may_have_more_beans
        }
        Problem::UnknownClass => is_misspelt_class(written, surroundings),
        // The file may be mounted where the routes are deployed.
        Problem::MissingResource => false,
        Problem::UnknownSimpleFunction => !has_code || error.help.is_some(),
        Problem::InvalidClassName => !has_code,
        // Java code can declare an endpoint under a bare name.
        Problem::IncompleteEndpoint => {
            !has_code || catalog::find(Scope::Components, written).is_some()
        }
        problem
            if problem.is_unknown_name()
                && let Some(key) = &property =>
        {
            let is_closed = CLOSED_GROUPS.iter().any(|group| key.starts_with(group));
            has_fix || (is_closed && !has_code)
        }
        Problem::UnknownComponent => error.is_near_miss || !has_code,
        // Of a Java class, arriero knows only the properties that it reads.
        Problem::UnknownOption if is_bean_property(error.span, program) => error.is_near_miss,
        _ => true,
    }
}

/// Whether the error is in a property that Spring Boot reads by rules of its own.
fn is_spring_property(error: &Diagnostic, program: &Program) -> bool {
    property_at(error.span, program).is_some_and(|key| key.starts_with("spring."))
}

fn is_bean_property(key: Span, program: &Program) -> bool {
    let mut properties = program.beans.iter().flat_map(|bean| &bean.properties);
    properties.any(|(name, _)| name.span() == key)
}

/// Whether the properties that the routes will run with are those in their folder.
fn has_all_properties(program: &Program, surroundings: Surroundings) -> bool {
    surroundings.has_properties && !surroundings.has_code && !has_key(program, &MORE_PROPERTIES)
}

fn has_key(program: &Program, prefixes: &[&str]) -> bool {
    program
        .config
        .properties
        .keys()
        .any(|key| prefixes.iter().any(|prefix| key.starts_with(prefix)))
}

/// The key of the property that is written at `span`.
fn property_at(span: Span, program: &Program) -> Option<Text> {
    let mut properties = program.config.properties.under("");
    let is_there = |text: &Text| {
        text.span().file == span.file
            && text.span().start <= span.start
            && span.start <= text.span().end
    };
    properties.find(|(key, value)| is_there(key) || is_there(value)).map(|(key, _)| key)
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
