//! `arriero lint`: finds mistakes in route files without running them. It reports the load errors
//! that Camel would have too, and then the findings of its own rules.
//!
//! Start reading at [`lint`]. `rules/` has the rules, and `analysis/` works out what they need to
//! know about each step and the message that reaches it.

mod allow;
mod analysis;
mod config;
mod discover;
pub mod example;
mod fix;
mod load_errors;
mod loaded;
mod output;
mod rewrite;
mod rules;

use std::convert::Infallible;

pub use allow::commented_block;
pub use analysis::choices::Choice;
use arriero_core::endpoint::Registry;
use arriero_core::parallel;
use arriero_model::check::{Program, Project, analyze};
use arriero_syntax::source::{Diagnostic, Problem, Report, Sources, Span};
pub use config::Options;
pub use discover::{Application, Surroundings, discover};
pub use fix::fixed_files;
pub use load_errors::camel_may_accept;
pub use loaded::check_loaded;
pub use output::Format;
pub use rules::{COMPACT_NOTATION, Rule};

use self::analysis::names::Mention;
use self::analysis::state::State;
use self::analysis::{App, Site};

/// The findings of one application, in the order of their places.
pub struct Linted {
    pub sources: Sources,
    pub findings: Vec<Diagnostic>,
    /// How many route files were checked.
    pub files: usize,
}

/// Lints one application that has been read.
pub fn lint(
    project: Project,
    surroundings: Surroundings,
    options: &Options,
    registry: &Registry,
) -> Linted {
    let route_files = project.route_files.clone();
    let (program, mut errors) = analyze(project, registry);
    if options.is_runnable {
        errors.extend(program.config.missing_clients());
    }
    let errors: Vec<_> = errors
        .into_iter()
        .filter_map(|it| load_errors::as_finding(it, &program, surroundings, options))
        .map(|it| rewrite::with_moved_steps(it, &program.sources))
        .collect();

    let is_incomplete = surroundings.has_code
        || errors.iter().any(|error| error.problem == Problem::UnreadableFile);
    let mut app = App::new(&program, &errors, is_incomplete);
    app.route_files = &route_files;
    let report = Report::default();
    for rule in Rule::all().filter(|rule| options.is_on(rule)) {
        (rule.check)(&app, &report);
    }
    drop(app);

    let all = Report::default();
    let mut findings = report.finish();
    // A rule that explains an error of the front end says it better.
    let explained: Vec<_> =
        findings.iter().filter(|it| it.rule() == rules::SQL_URI.name).map(|it| it.span).collect();
    let is_explained = |it: &Diagnostic| {
        it.problem == Problem::EndpointOption && explained.iter().any(|span| span.overlaps(it.span))
    };
    // Of a file that is refused whole, it need not be said that it was not read.
    let path = |it: &Diagnostic| program.sources.get(it.span.file).map(|file| &file.path);
    let refused: Vec<_> =
        errors.iter().filter(|it| it.problem.is_unsupported()).map(path).collect();
    let is_explained = |it: &Diagnostic| {
        is_explained(it) || (it.problem == Problem::UnreadFile && refused.contains(&path(it)))
    };
    findings.extend(errors.into_iter().filter(|it| !is_explained(it)));
    let allowed = allow::apply(findings, &route_files, &program.sources, options);
    for finding in allowed {
        if let Some(finding) = options.with_configured_level(finding, &program.sources) {
            all.add(finding);
        }
    }
    Linted { findings: all.finish(), sources: program.sources, files: route_files.len() }
}

/// Each place where a step sets a header, a variable or an exchange property.
pub fn writes(program: &Program) -> Vec<Mention> {
    let sites = App::new(program, &[], true).sites;
    sites.into_iter().flat_map(|site| site.writes).map(|(name, _)| name).collect()
}

/// What is known of the body around one step, in words.
pub struct BodyTypes {
    /// The step's name.
    pub step: Span,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The type of the body at each step. A step of a template is listed once for each use.
pub fn body_types(program: &Program, surroundings: Surroundings) -> Vec<BodyTypes> {
    let named = |state: &State| state.known_body().map(|(body, _)| body.to_string());
    let sites = App::new(program, &[], surroundings.has_code).sites;
    let types = |site: &Site| BodyTypes {
        step: site.step.name.span(),
        before: named(&site.before),
        after: site.body_after.map(|body| body.to_string()),
    };
    sites.iter().map(types).collect()
}

/// Reads and lints applications on every core. The results keep their order.
pub fn lint_all(
    applications: &[Application],
    options: &Options,
    registry: &Registry,
) -> Vec<Linted> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let lint = |application: &Application| Ok::<_, Infallible>(application.lint(options, registry));
    let Ok(linted) = parallel::try_map(applications, cores, |_| {}, lint);
    linted
}
