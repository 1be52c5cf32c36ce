//! What a suite must say for a project to load: values, exception classes, and what to do without.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use arriero_core::endpoint::Registry;
use arriero_core::value::Class;
use arriero_model::check::Program;
use arriero_syntax::source::{Diagnostic, Problem, read_lossy};

use super::with_setup;
use crate::service::{Service, name_to_leave_out};
use crate::stub_names::quoted;

/// The values that are tried for a placeholder. The first that leaves the fewest errors is kept.
const SAMPLES: [&str; 6] =
    ["example", "1000", "false", "stub:example", "http://example", "jdbc:postgresql://example/db"];
/// How far a chain of the project's own exception classes is followed.
const MAX_ANCESTORS: usize = 16;

/// The keys of a suite that come before its stubs.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Setup {
    properties: BTreeMap<String, &'static str>,
    environment: BTreeMap<String, &'static str>,
    /// Each class comes after the one that it extends.
    exceptions: Vec<(String, String)>,
    /// Each name, with why it is refused.
    pub without: BTreeMap<String, String>,
}

impl Setup {
    /// Loads the project again and again, and cures what it can of the errors each time.
    pub(super) fn find(root: &Path, registry: &Registry) -> Setup {
        let load = |setup: &Setup, defers| {
            let suite = with_setup(setup);
            let service = Service::new(&suite, root, Path::new(""), registry);
            let (program, mut errors) = service.analyze(defers);
            errors.retain(Diagnostic::is_error);
            (program, errors, service.code)
        };
        let mut setup = Setup::default();
        loop {
            let before = setup.clone();
            let (program, errors, code) = load(&setup, false);
            for error in errors.iter().filter(|it| it.problem == Problem::UnknownClass) {
                let class = program.sources.written(error.span).trim_matches(['"', '\'']);
                setup.add_exception(class, &code, 0);
            }
            let (program, errors, _) = load(&setup, true);
            let count_errors = |setup: &Setup| load(setup, true).1.len();
            let count_mistakes = |setup: &Setup| {
                let (program, errors, _) = load(setup, true);
                errors.iter().filter(|it| name_to_leave_out(it, &program).is_none()).count()
            };
            for error in &errors {
                setup.add_value(error, &program, count_errors);
            }
            if setup == before && !errors.is_empty() {
                setup.improve_values(count_errors);
            }
            // A value may cure these too, so they wait for the last round.
            for error in errors.iter().filter(|_| setup == before).collect::<Vec<_>>() {
                let Some(name) = name_to_leave_out(error, &program) else { continue };
                let mut lighter = setup.clone();
                lighter.without.entry(name).or_insert(error.message.replace('\n', " "));
                // Some keys are required, and their refusal says more than their absence would.
                if count_mistakes(&lighter) <= count_mistakes(&setup) {
                    setup = lighter;
                }
            }
            if setup == before {
                return setup;
            }
        }
    }

    pub(super) fn made_up(&self) -> usize {
        self.properties.len() + self.environment.len()
    }

    /// Makes up a value, if `error` is about a placeholder that has none here.
    fn add_value(
        &mut self,
        error: &Diagnostic,
        program: &Program,
        errors: impl Fn(&Setup) -> usize,
    ) {
        let is_unset =
            matches!(error.problem, Problem::UndefinedProperty | Problem::UnsetEnvironment);
        let written = program.sources.written(error.span).trim_matches(['"', '\'']);
        let between = |start, end| written.strip_prefix(start)?.strip_suffix(end);
        // Spring and Quarkus write the second form in their properties.
        let key = between("{{", "}}").or_else(|| between("${", "}"));
        let Some(key) = key.filter(|key| !key.contains(['{', '=', '\n'])) else { return };
        let is_variable = error.problem == Problem::UnsetEnvironment && written.starts_with('$')
            || key.starts_with("env:");
        let key = key.trim_start_matches("env:");
        let with = |value| {
            let mut setup = self.clone();
            let values = if is_variable { &mut setup.environment } else { &mut setup.properties };
            values.entry(key.into()).or_insert(value);
            setup
        };
        // A near miss of a property that is defined is a typo, which a value would hide.
        if (is_unset || error.problem.is_unsupported()) && error.fix.is_none() && with("") != *self
        {
            let best = SAMPLES.into_iter().map(with).min_by_key(errors);
            *self = best.expect("there are samples");
        }
    }

    /// Tries the samples again, since one error can hide that a value is of the wrong kind.
    fn improve_values(&mut self, errors: impl Fn(&Setup) -> usize) {
        let mut fewest = errors(self);
        for (index, sample) in (0..self.made_up()).flat_map(|at| SAMPLES.map(|it| (at, it))) {
            if fewest == 0 {
                return;
            }
            let mut other = self.clone();
            let mut values = other.properties.values_mut().chain(other.environment.values_mut());
            *values.nth(index).expect("it is below their number") = sample;
            let count = errors(&other);
            if count < fewest {
                (*self, fewest) = (other, count);
            }
        }
    }

    /// Declares a class as its Java source does. Returns whether it is known now.
    fn add_exception(&mut self, class: &str, code: &[PathBuf], depth: usize) -> bool {
        if Class::named(class).is_some() || self.exceptions.iter().any(|(it, _)| it == class) {
            return true;
        }
        let parent = parent_in_source(class, code).filter(|_| depth < MAX_ANCESTORS);
        let Some(parent) = parent.filter(|it| self.add_exception(it, code, depth + 1)) else {
            return false;
        };
        self.exceptions.push((class.into(), parent));
        true
    }
}

/// The whole name of the class that `class` extends, by its file among `code`.
fn parent_in_source(class: &str, code: &[PathBuf]) -> Option<String> {
    let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
    let file = code.iter().find(|file| file.file_stem().is_some_and(|stem| stem == name))?;
    let source = read_lossy(file);
    let words: Vec<_> =
        source.split([' ', '\t', '\r', '\n', '{', ';']).filter(|it| !it.is_empty()).collect();
    let parent = words.windows(4).find(|it| it[..3] == ["class", name, "extends"])?[3];
    let is_import = |it: &&[&str]| it[0] == "import" && it[1].ends_with(&format!(".{parent}"));
    let of_java = Class::named(&format!("java.lang.{parent}"));
    Some(match (words.windows(2).find(is_import), of_java) {
        (Some(import), _) => import[1].into(),
        (None, Some(class)) => class.name().into(),
        (None, None) if parent.contains('.') || package.is_empty() => parent.into(),
        (None, None) => format!("{package}.{parent}"),
    })
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, values) in [("properties", &self.properties), ("environment", &self.environment)]
        {
            if !values.is_empty() {
                writeln!(
                    out,
                    "{key}: # The project has no values for these, so they are made up."
                )?;
            }
            for (name, value) in values {
                writeln!(out, "  {}: {}", quoted(name), quoted(value))?;
            }
        }
        if !self.exceptions.is_empty() {
            writeln!(out, "exceptions:")?;
        }
        for (class, parent) in &self.exceptions {
            writeln!(out, "  {}: {}", quoted(class), quoted(parent))?;
        }
        if !self.without.is_empty() {
            writeln!(out, "without: # The routes are tested as if these were not written.")?;
        }
        self.without
            .iter()
            .try_for_each(|(name, why)| writeln!(out, "  - {} # {why}", quoted(name)))
    }
}
