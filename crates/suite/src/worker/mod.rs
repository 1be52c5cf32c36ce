//! The process that runs one submission. It is all that a loop or a memory bomb can take down.
//!
//! It reads a [`Job`] from its input and writes a [`WorkerEvent`] line for each thing that it learns.

mod findings;
mod load;
mod other_suites;
mod player;
mod sandbox;
mod watchdog;
mod workspace;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use arriero_core::endpoint::{Dialect, Registry};
use arriero_sql::Address;
use arriero_syntax::source::Text;
use arriero_syntax::terminal::printable;
use serde::{Deserialize, Serialize};
pub use workspace::list_files;

use self::load::load;
use self::player::Player;
use self::watchdog::Watchdog;
use self::workspace::Workspace;
use super::coverage::{Point, Points};
use super::judge::find_boundaries;
use super::mutate::{Mutant, Mutation, find_mutants};
use super::search::FaultTask;
use super::stage::Submission;
use super::suite::{Boundaries, Suite, Trial};
use super::verdict::{CaseTrace, Failure};
use crate::translated;

/// How many sentences of each kind are said about the files that were handed in.
const MAX_FILE_NOTES: usize = 8;

/// What a worker is to do.
#[derive(Deserialize, Serialize)]
pub(super) struct Job {
    pub suite: PathBuf,
    pub project: PathBuf,
    pub submission: Option<PathBuf>,
    /// Folders that are no part of the project, though they may lie inside it.
    pub unseen: Vec<PathBuf>,
    /// An empty folder of its own.
    pub folder: PathBuf,
    /// The JDBC URL of each of the suite's databases.
    pub databases: Vec<String>,
    pub trials: Vec<Trial>,
    pub faults: FaultTask,
    /// A mistake to make in the files before they are loaded.
    pub mutation: Option<Mutation>,
    /// Whether to send the mistakes that could be made.
    pub lists_mutants: bool,
    /// How many of the submission's cases have been stopped so far.
    pub overruns: u32,
}

/// What a worker tells the grader.
#[derive(Deserialize, Serialize)]
pub(super) enum WorkerEvent {
    /// Something for the student to read, such as an error in a file.
    Note(String),
    /// Which file stood for which, or how it was read.
    Origin(String),
    /// The routes can run, and have these steps and branches.
    Loaded(Vec<Point>),
    /// The numbers at which their conditions change.
    Boundaries(Boundaries),
    Mutants(Vec<Mutant>),
    /// The next trial is not played, since its case has failed.
    Skipped,
    /// The next trial has ended.
    Played(Option<Failure>, CaseTrace),
    /// The worker ends here: the next case fails or, if the routes are not loaded, all do.
    Stopped(Failure),
    /// Nothing can be graded with this suite.
    BadSuite(String),
}

fn emit(event: &WorkerEvent) {
    let line = serde_json::to_string(event).expect("it is plain data");
    writeln!(std::io::stdout(), "{line}").ok();
}

fn emit_notes(notes: &[String], event: fn(String) -> WorkerEvent, language: crate::Language) {
    notes.iter().take(MAX_FILE_NOTES).for_each(|note| emit(&event(printable(note))));
    if let more @ 1.. = notes.len().saturating_sub(MAX_FILE_NOTES) {
        emit(&event(translated!(language, "And {more} more.", "Y {more} más.")));
    }
}

/// Does the job on standard input.
pub fn main(registry: &Registry) {
    // A panic in a task would otherwise pass for a message that got no reply.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{}", printable(&panic.to_string()));
        std::process::exit(1);
    }));
    work(registry)
        .unwrap_or_else(|error| emit(&WorkerEvent::Stopped(Failure::new(error.to_string()))));
}

fn work(registry: &Registry) -> Result<(), Box<dyn Error>> {
    let job: Job = serde_json::from_reader(std::io::stdin())?;
    let mut suite =
        Suite::load(&job.suite).map_err(|_| "The suite has changed since it was read")?;
    suite.use_project(&job.project);
    let cases = job.trials.iter().map(|trial| suite.instantiate(trial));
    let cases: Vec<_> = cases.collect::<Result<_, _>>()?;
    let addresses = job.databases.iter().map(|url| Address::parse(&Text::unplaced(url.as_str())));
    let addresses: Vec<_> = addresses.collect::<Result<_, _>>().map_err(|error| error.message)?;
    let (root, sqlite_folder) = (job.folder.join("project"), job.folder.join("databases"));
    [&root, &sqlite_folder].into_iter().try_for_each(std::fs::create_dir)?;

    sandbox::limit_resources(u64::from(suite.limits.megabytes) << 20)?;
    let (watchdog, language) = (Watchdog::start(&suite, &job.folder), suite.language);
    let mut workspace =
        match Workspace::read(&suite, job.submission.as_deref(), &job.unseen, root.clone()) {
            Ok(workspace) => workspace,
            Err(error) if error.kind() == other_suites::BROKEN => {
                emit(&WorkerEvent::BadSuite(printable(&error.to_string())));
                return Ok(());
            }
            Err(error) => Err(translated!(
                language,
                "The files cannot be read: {error}",
                "No se pueden leer los archivos: {error}"
            ))?,
        };
    emit_notes(&workspace.problems, WorkerEvent::Note, language);
    emit_notes(&workspace.origins, WorkerEvent::Origin, language);
    let servers = addresses.iter().filter(|it| it.dialect != Dialect::Sqlite);
    sandbox::enter_sandbox(&job.folder, servers.map(|address| address.port))?;
    workspace.restore()?;
    // So that files are named from the project's top.
    std::env::set_current_dir(&root)?;

    if let Some(mutation) = &job.mutation {
        mutation.apply(&root)?;
        workspace.keep_change(&mutation.file)?;
    }
    let (programs, findings) = load(&suite, &root, &workspace.answers, registry)?;
    let mut points = Points::default();
    let is_editable = |name: &str| suite.editable.is_empty() || suite.is_editable(name);
    programs.iter().enumerate().for_each(|(service, it)| points.add(service, it, is_editable));
    if job.lists_mutants {
        emit(&WorkerEvent::Mutants(find_mutants(&programs, is_editable)?));
    }
    emit(&WorkerEvent::Boundaries(find_boundaries(&programs, is_editable)));
    emit(&WorkerEvent::Loaded(points.all.clone()));

    let (points, time) = (Arc::new(points), suite.limits.time_after(job.overruns));
    let submission = Arc::new(Submission { suite, programs, root, sqlite_folder, addresses });
    let mut player =
        Player { submission, points: points.clone(), workspace, watchdog, time, task: job.faults };
    let mut failed: Vec<&Trial> = Vec::new();
    for (index, (trial, case)) in job.trials.iter().zip(&cases).enumerate() {
        if failed.iter().any(|failed| failed.settles(trial)) {
            emit(&WorkerEvent::Skipped);
            continue;
        }
        let (played, mut trace) = player.play(case)?;
        let mut failure = played.failure;
        // Later on, the routes may have spoilt their own database.
        if let Some(failure) = failure.take_if(|_| played.is_setup_broken && index == 0) {
            emit(&WorkerEvent::BadSuite(failure.summary));
            break;
        }
        failed.extend(failure.is_some().then_some(trial));
        let observed = trace.observations.iter_mut().map(|observation| &mut observation.failure);
        for failure in observed.chain(&mut failure) {
            failure.causes.extend(findings.for_case(&points.all, &trace.reached));
        }
        emit(&WorkerEvent::Played(failure, trace));
    }
    Ok(())
}
