//! `arriero run --dev`: loads the routes again after each save.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use arriero_core::exchange::{Clock, Level, Log, TracingLog};
use arriero_engine::Environment;
use arriero_model::check::{Program, Project};
use arriero_syntax::source::{Diagnostic, Severity};
use tokio_util::sync::CancellationToken;

use super::application::{Application, first_error};
use super::queue_diagnostics;
use super::watch::{INTERVAL, Watch, absolute};
use crate::cli::reload::Reloader;

/// Runs the application until `signalled` or a limit. Returns whether nothing was cut off.
pub(super) async fn serve(
    application: &Application,
    environment: impl Fn(&Program) -> Environment,
    signalled: CancellationToken,
) -> bool {
    let mut reloader = Reloader::new(fastrand::u64(..));
    let mut files = Files::new(application);
    let mut project = application.read();
    loop {
        let clock = Clock::real();
        let was_running = reloader.is_running();
        let loaded = match files.analyze(project) {
            Ok(program) => {
                let routes = program.routes.len();
                let environment = environment(&program);
                let loading = reloader.load(program, environment);
                let Some(loaded) = signalled.run_until_cancelled(loading).await else { break };
                loaded.map(|()| routes).map_err(|it| it.to_string())
            }
            Err(refusal) => Err(refusal),
        };
        let millis = clock.elapsed().as_millis();
        let (level, line) = match (loaded, was_running) {
            (Ok(routes), true) => {
                (Level::Info, format!("Routes reloaded (total:{routes}) in {millis}ms"))
            }
            (Ok(_), false) => (Level::Info, "Watching the files; a save reloads the routes".into()),
            (Err(why), true) => {
                (Level::Error, format!("Not reloaded, so the earlier routes go on: {why}"))
            }
            (Err(why), false) => {
                (Level::Error, format!("Not started, and waiting for a save: {why}"))
            }
        };
        TracingLog.write(level, "reload", format_args!("{line}"));
        project = tokio::select! {
            project = files.saved() => project,
            () = reloader.run() => break,
            () = signalled.cancelled() => break,
        };
    }
    reloader.stop().await
}

/// What `arriero lint` adds to the diagnostics of `loading`. None of it stops the routes.
fn lint_findings(program: &Program, loading: &[Diagnostic]) -> Vec<Diagnostic> {
    let options = super::lint::read_options(None).unwrap_or_default();
    let findings = arriero_lint::check_loaded(program, loading, &options).into_iter();
    // The log announces each difference once, when a message meets it.
    let findings = findings.filter(|it| it.rule() != arriero_core::difference::LABEL);
    findings.map(|it| Diagnostic { severity: it.severity.min(Severity::Warning), ..it }).collect()
}

/// The files that the application is made of, or could be.
struct Files<'a> {
    application: &'a Application,
    watch: Watch,
    /// Those that the last load read or looked for.
    used: BTreeSet<PathBuf>,
}

impl<'a> Files<'a> {
    fn new(application: &'a Application) -> Files<'a> {
        let mut watch = Watch::default();
        watch.add(application.candidates());
        Files { application, watch, used: BTreeSet::new() }
    }

    /// Loads a project, prints its diagnostics, and learns which files it uses.
    fn analyze(&mut self, mut project: Project) -> Result<Program, String> {
        let resources = Arc::default();
        project.files.consulted = Arc::downgrade(&resources);
        let (program, diagnostics) = Application::analyze_to_run(project);
        let resources = resources.lock();
        let used = program.sources.paths().chain(resources.iter().map(PathBuf::as_path));
        self.used = used.map(absolute).collect();
        self.watch.add(self.used.iter().cloned());
        queue_diagnostics(&program.sources, &diagnostics);
        if !diagnostics.iter().any(Diagnostic::is_error) {
            queue_diagnostics(&program.sources, &lint_findings(&program, &diagnostics));
        }
        first_error(&program.sources, &diagnostics).map_or(Ok(program), |(error, _)| Err(error))
    }

    /// Waits for a change to the application, and reads it. Data that routes write is no change.
    async fn saved(&mut self) -> Project {
        loop {
            tokio::time::sleep(INTERVAL).await;
            let candidates = self.application.candidates();
            let changed = self.watch.look(candidates.into_iter().chain(self.used.iter().cloned()));
            if changed.is_empty() {
                continue;
            }
            let project = self.application.read();
            if changed.iter().any(|path| self.used.contains(path))
                || project.sources.paths().any(|path| changed.contains(&absolute(path)))
            {
                return project;
            }
        }
    }
}
