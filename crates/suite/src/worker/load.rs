//! Loads the services of a submission, and says what is wrong with their files.

use std::path::{Path, PathBuf};

use arriero_core::endpoint::Registry;
use arriero_lint::{Options, check_loaded};
use arriero_model::check::{Program, Project, holds_routes};
use arriero_syntax::source::{Diagnostic, read_lossy};
use arriero_syntax::terminal::printable;

use super::findings::Findings;
use super::{WorkerEvent, emit};
use crate::rule_summaries::summary;
use crate::service::{Service, name_to_leave_out, runs_under_test};
use crate::stub_names::quoted;
use crate::suite::Suite;
use crate::translated;

/// How many of the errors in a submission are shown, and how many lines of each.
const MAX_ERRORS: usize = 5;
const MAX_ERROR_LINES: usize = 16;

/// Loads each service as `arriero run .` would in its folder, and tells of any errors.
/// `answers` are the teacher's versions of the editable files.
pub(super) fn load(
    suite: &Suite,
    root: &Path,
    answers: &[(String, Vec<u8>)],
    registry: &Registry,
) -> Result<(Vec<Program>, Findings), String> {
    let (mut programs, mut findings, mut errors) = (Vec::new(), Findings::default(), Vec::new());
    for (_, folder) in &suite.services {
        let service = Service::new(suite, root, folder, registry);
        let (mut program, mut diagnostics) = service.analyze(true);
        diagnostics.extend(service.unstubbed(&program));
        if diagnostics.iter().any(Diagnostic::is_error) {
            errors.extend(explained_errors(suite, &program, &diagnostics));
        } else {
            let answer = || answer(&service, folder, answers);
            note_routes_in_code(&service);
            findings.add(suite, &program, diagnostics, registry, answer);
        }
        // One that listens to the network does not start, but a `send` still reaches it.
        for index in 0..program.routes.len() {
            let route = &program.routes[index];
            let is_refused = route.from.as_ref().is_some_and(|from| from.refusal().is_some());
            let runs = !is_refused && runs_under_test(route, &program, suite);
            program.routes[index].options.starts &= runs;
        }
        programs.push(program);
    }
    if !errors.is_empty() {
        errors.into_iter().take(MAX_ERRORS).for_each(|error| emit(&WorkerEvent::Note(error)));
        return Err(translated!(suite.language, "The routes do not load", "Las rutas no cargan"));
    }
    if programs.iter().all(|program| program.routes.is_empty()) {
        return Err(translated!(suite.language, "There are no routes", "No hay rutas"));
    }
    Ok((programs, findings))
}

/// Says which files of code have routes or error handling, since a green case tells nothing of those.
fn note_routes_in_code(service: &Service) {
    let builds_routes = |file: &&PathBuf| {
        let source = read_lossy(file);
        ["RouteBuilder", "RouteConfigurationBuilder"].iter().any(|class| source.contains(class))
    };
    let names = service.code.iter().filter(builds_routes).filter_map(|file| file.file_name());
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    if !names.is_empty() {
        let names = printable(&names.join(", "));
        emit(&WorkerEvent::Note(translated!(
            service.suite.language,
            "The routes and the error handling in {names} do not run under test.",
            "Las rutas y el manejo de errores de {names} no se ejecutan en las pruebas."
        )));
    }
}

/// The service with the teacher's route files in the place of the student's, if she has any.
fn answer(service: &Service, folder: &Path, answers: &[(String, Vec<u8>)]) -> Option<Project> {
    let (suite, mut project) = (service.suite, service.project());
    let sources = &project.sources;
    project.route_files.retain(|&file| !suite.is_editable(&sources[file].path.to_string_lossy()));
    let shared = project.route_files.len();
    for (name, content) in answers {
        let text = String::from_utf8_lossy(content);
        let text = text.trim_start_matches('\u{feff}');
        if Path::new(name).parent() == Some(folder) && holds_routes(text) {
            project.add_routes(name, text);
        }
    }
    (project.route_files.len() > shared).then_some(project)
}

/// The first errors with their excerpts. Where lint has an error at the same place, it says it better.
fn explained_errors(suite: &Suite, program: &Program, diagnostics: &[Diagnostic]) -> Vec<String> {
    let findings = check_loaded(program, diagnostics, &Options::default());
    let errors = diagnostics.iter().filter(|it| it.is_error()).take(MAX_ERRORS);
    let mut texts: Vec<_> = errors
        .map(|error| {
            let better = findings.iter().find(|it| it.is_error() && it.span.overlaps(error.span));
            let mut error = better.unwrap_or(error).clone();
            if let Some(name) = name_to_leave_out(&error, program) {
                let way =
                    format!("to test without it, add `without: [{}]` to the suite", quoted(&name));
                error.help = Some(error.help.map_or(way.clone(), |help| format!("{way}; {help}")));
            }
            let text = program.sources.render(&error, false);
            let lines = summary(error.rule(), suite.language).into_iter().chain(text.lines());
            lines.take(MAX_ERROR_LINES).map(printable).collect::<Vec<_>>().join("\n")
        })
        .collect();
    texts.dedup();
    texts
}
