//! Loads one service of a suite, with all that a test tolerates and `run` does not.

use std::path::{Path, PathBuf};

use arriero_core::endpoint::{Reach, Registry};
use arriero_core::options::{BeanRef, Tolerance};
use arriero_lint::{Surroundings, camel_may_accept};
use arriero_model::check::{Program, Project, analyze};
use arriero_model::{Route, Step};
use arriero_syntax::source::{Diagnostic, Problem, Span};

use crate::stub_names::{Names, address, pattern_for, quoted};
use crate::suite::{Glob, Suite};
use crate::worker::list_files;

const CODE: [&str; 5] = ["java", "groovy", "kt", "jar", "class"];
const BUILDS: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
/// The properties that bring libraries or a framework, and so beans that no file declares.
const LIBRARIES: [&str; 4] = ["camel.jbang.dependencies", "spring.", "quarkus.", "forage."];

/// A service's folder, in a project that is the working directory.
pub(crate) struct Service<'a> {
    pub suite: &'a Suite,
    root: &'a Path,
    folder: &'a Path,
    registry: &'a Registry,
    /// Its files of code, of libraries and of builds.
    pub code: Vec<PathBuf>,
}

impl<'a> Service<'a> {
    pub(crate) fn new(
        suite: &'a Suite,
        root: &'a Path,
        folder: &'a Path,
        registry: &'a Registry,
    ) -> Self {
        let is_visible = |name: &str, _: &Path| !name.split('/').any(|it| it.starts_with('.'));
        let files = list_files(&root.join(folder), &is_visible).unwrap_or_default();
        let builds = folder.ancestors().flat_map(|up| BUILDS.map(|it| root.join(up).join(it)));
        let is_code =
            |path: &PathBuf| path.extension().is_some_and(|it| CODE.iter().any(|c| it == *c));
        let code = files.into_iter().map(|file| file.path).filter(is_code);
        let code = code.chain(builds.filter(|build| build.is_file())).collect();
        Service { suite, root, folder, registry, code }
    }

    /// Its files, picked as `arriero run .` would pick them in its folder.
    pub(crate) fn project(&self) -> Project {
        let Service { suite, root, folder, .. } = *self;
        let mut project = Project::default();
        (project.files.working_dir, project.files.root) = (root.join(folder), Some(root.into()));
        let environment = suite.environment.iter();
        project.properties.environment =
            environment.map(|(key, it)| (key.to_string(), it.to_string())).collect();
        project.add_path(&Path::new(".").join(folder), "dev");
        for (key, value) in &suite.properties {
            project.set_property(&format!("{key}={value}"));
        }
        let brings_library = |key: &str| LIBRARIES.iter().any(|start| key.starts_with(start));
        let has_code = !self.code.is_empty() || project.properties.keys().any(brings_library);
        let exceptions = suite.exceptions.clone();
        let stubbed = suite.stub_patterns().filter_map(Glob::scheme).map(Into::into).collect();
        project.tolerance =
            Tolerance { defers: true, has_code, stubbed, exceptions, left_out: vec![] };
        project
    }

    /// Loads it without what the suite leaves out. What only Camel runs is kept for stubs if it `defers`.
    pub(crate) fn analyze(&self, defers: bool) -> (Program, Vec<Diagnostic>) {
        let load = |defers, left_out: &[Span]| {
            let mut project = self.project();
            (project.tolerance.defers, project.tolerance.left_out) = (defers, left_out.to_vec());
            analyze(project, self.registry)
        };
        let mut left_out = Vec::new();
        // One refusal can hide the next.
        while !self.suite.without.is_empty() {
            let (program, errors) = load(false, &left_out);
            let is_listed = |name: String| self.suite.without.iter().any(|it| it.matches(&name));
            let more = errors.iter().filter(|it| !left_out.contains(&it.span));
            let more = more.filter(|it| name_to_leave_out(it, &program).is_some_and(is_listed));
            let more: Vec<_> = more.map(|error| error.span).collect();
            if more.is_empty() {
                break;
            }
            left_out.extend(more);
        }
        load(defers, &left_out)
    }

    /// The errors that only a stub in the suite can cure.
    pub(crate) fn unstubbed(&self, program: &Program) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for route in &program.routes {
            if let Some((pattern, refusal)) = blocking_consumer(route, program, self.suite)
                && !self.suite.stubs.iter().any(|it| it.endpoint.matches_endpoint(None, &pattern))
            {
                errors.push(refusal.clone().help(format!(
                    "this consumer would start with every case. Add `{}: {{}}` to the suite's \
                     `stubs`, and it takes only what a case sends to it",
                    quoted(&pattern)
                )));
            }
        }
        for (names, error) in undeclared_beans(program) {
            if !self.suite.stub_patterns().any(|it| it.matches_any(None, &names.0)) {
                errors.push(error.help(format!(
                    "Camel would not start. If code elsewhere declares it, add `{}: {{}}` to `stubs`",
                    quoted(&names.pattern())
                )));
            }
        }
        errors.dedup();
        errors
    }
}

/// What `without` calls the key or the property that an error is about, if it can be left out.
pub(crate) fn name_to_leave_out(error: &Diagnostic, program: &Program) -> Option<String> {
    let config = &program.config;
    let surroundings = Surroundings { has_code: config.tolerance.has_code, has_properties: true };
    let is_about_a_name = error.problem.is_unsupported() || error.problem.is_unknown_name();
    if !error.is_error() || !is_about_a_name || !camel_may_accept(error, program, surroundings) {
        return None;
    }
    let written = program.sources.written(error.span).trim_matches(['"', '\'']);
    let name = config.properties.key_at(error.span).map_or(written, |key| key);
    (!name.is_empty() && !name.contains(['\n', '{'])).then(|| pattern_for(name))
}

/// The pattern and the refusal of a route's consumer, if it would run under test and cannot.
pub(crate) fn blocking_consumer<'a>(
    route: &'a Route,
    program: &Program,
    suite: &Suite,
) -> Option<(String, &'a Diagnostic)> {
    let from = route.from.as_ref().filter(|_| route.options.starts)?;
    let refusal = from.refusal().filter(|_| runs_under_test(route, program, suite))?;
    Some((pattern_for(&address(&from.uri)), refusal))
}

/// Whether a route's consumer needs no server but those of the suite.
pub(crate) fn runs_under_test(route: &Route, program: &Program, suite: &Suite) -> bool {
    route.from.as_ref().is_some_and(|from| {
        program.config.traits(&from.uri).reach == Reach::Local || suite.serves(&from.uri)
    })
}

/// The beans that steps call and that nothing in the project can declare.
pub(crate) fn undeclared_beans(program: &Program) -> Vec<(Names, Diagnostic)> {
    let config = &program.config;
    let mut found = Vec::new();
    let mut check = |step: &Step| {
        let uri = step.target().map(|it| &it.uri).filter(|uri| config.traits(uri).names_a_bean);
        let (bean, names) = match (step.called_bean(), uri) {
            (Some((bean, _)), _) => (bean, Names::of_step(step, &program.sources)),
            (None, Some(uri)) => (&uri.path, Names::of_refused(uri, config.traits(uri))),
            (None, None) => return,
        };
        let name = BeanRef::name_in(bean);
        // With a dot or a colon it may be a class, which needs no declaration.
        if !name.contains(['.', ':']) && !config.beans.names().any(|known| known == name) {
            let message = format!("no bean is named `{name}`");
            found
                .push((names, Diagnostic::error(Problem::DanglingReference, bean.span(), message)));
        }
    };
    for route in program.routes.iter().filter(|_| !config.tolerance.has_code) {
        route.step_lists().for_each(|steps| Step::walk(steps, &mut check));
    }
    found
}
