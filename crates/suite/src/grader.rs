//! Grades a submission: starts a worker, and another for the remaining cases whenever one dies.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use arriero_core::parallel;

use super::Servers;
use super::coverage::Point;
use super::judge::{Answers, Run};
use super::search::Replay;
use super::suite::{Case, Suite};
use super::verdict::{CaseTrace, Failure};
use super::worker::{Job, WorkerEvent};
use crate::translated;

/// What stops a whole run: never something that a submission did.
pub type GraderError = Box<dyn Error + Send + Sync>;

/// Suites that are ready to grade with.
pub struct Grader {
    /// Each with the indexes of the cases to play.
    pub suites: Vec<(Suite, Vec<usize>)>,
    pub servers: Servers,
    /// Folders that no submission may see: the submissions, and their reports.
    pub unseen: Vec<PathBuf>,
    pub answers: Answers,
    /// The one run to play, in place of each search for faults.
    pub replay: Option<Replay>,
    /// How many workers one search may have.
    pub search_jobs: usize,
}

/// How one submission did in one suite.
pub struct Graded<'a> {
    pub suite: &'a Suite,
    /// Each case, and why it failed if it did.
    pub marks: Vec<(&'a Case, Option<Failure>)>,
    /// What is wrong with the files.
    pub notes: Vec<String>,
    /// Which file stood for which, or how it was read.
    pub origins: Vec<String>,
    /// Why no case could be played, if none could.
    pub load_error: Option<String>,
    pub points: Vec<Point>,
    /// One for each mark.
    pub traces: Vec<CaseTrace>,
}

impl Graded<'_> {
    /// Whether some case was played with faults.
    pub fn had_faults(&self) -> bool {
        self.traces.iter().any(|trace| trace.tried.is_some())
    }

    /// Everything that is said about the files.
    pub fn all_notes(&self) -> Vec<String> {
        [&self.origins[..], &self.notes[..]].concat()
    }
}

impl Grader {
    /// Grades a submission, or with none the project as it is.
    pub fn grade(&self, submission: Option<&Path>) -> Result<Vec<Graded<'_>>, GraderError> {
        self.suites
            .iter()
            .map(|(suite, cases)| self.grade_suite(suite, cases, submission))
            .collect()
    }

    /// Plays the waiting trials, or with none just loads the routes. The result has no marks yet.
    pub(crate) fn play<'a>(
        &self,
        suite: &'a Suite,
        submission: Option<&Path>,
        run: &mut Run,
    ) -> Result<Graded<'a>, GraderError> {
        let (marks, notes, origins, points, traces) = Default::default();
        let mut graded = Graded { suite, marks, notes, origins, load_error: None, points, traces };
        for overruns in 0.. {
            self.run_worker(submission, run, overruns, &mut graded)?;
            if run.waiting.is_empty() {
                break;
            }
        }
        Ok(graded)
    }

    /// Grades each submission, `jobs` at a time, and returns what `keep` makes of each, in order.
    pub fn grade_all<S: AsRef<Path> + Sync, T: Send>(
        &self,
        submissions: &[S],
        jobs: usize,
        keep: impl Fn(&S, &[Graded]) -> Result<T, GraderError> + Sync,
    ) -> Result<Vec<T>, GraderError> {
        let begin = |job| keep_to_one_core(job, jobs.min(submissions.len()));
        parallel::try_map(submissions, jobs, begin, |it| keep(it, &self.grade(Some(it.as_ref()))?))
    }

    /// Runs one worker, which settles at least one of the waiting trials.
    fn run_worker<'a>(
        &self,
        submission: Option<&Path>,
        run: &mut Run,
        overruns: u32,
        graded: &mut Graded<'a>,
    ) -> Result<(), GraderError> {
        let suite = graded.suite;
        let scratch = tempfile::Builder::new().prefix("arriero-test-").tempdir()?;
        let folder = scratch.path().canonicalize()?;
        let _connections = self.servers.reserve_connections(&suite.databases)?;
        let plans = suite.databases.iter().enumerate().filter(|_| !run.waiting.is_empty());
        let databases =
            plans.map(|(number, plan)| self.servers.create_database(plan.dialect, number));
        let databases: Vec<_> = databases.collect::<Result<_, _>>()?;
        let job = Job {
            suite: suite.path.clone(),
            project: suite.folder.clone(),
            submission: submission.map(Into::into),
            unseen: self.unseen.clone(),
            folder: folder.clone(),
            databases: databases.iter().map(|database| database.url.clone()).collect(),
            trials: run.waiting.iter().cloned().collect(),
            faults: run.faults.clone(),
            mutation: run.mutation.clone(),
            lists_mutants: run.lists_mutants,
            overruns,
        };
        let mut worker = worker(&folder)?.spawn()?;
        worker.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(&job)?)?;

        // The folder's name is new each time, and a report must not be.
        let private = folder.join("project").display().to_string();
        let (mut is_loaded, mut stopped, mut reason) = (false, None, None);
        graded.notes.clear();
        graded.origins.clear();
        for line in BufReader::new(worker.stdout.take().expect("it is piped")).lines() {
            // A worker that is killed may leave half a line.
            let event =
                line.ok().and_then(|line| serde_json::from_str(&line.replace(&private, "")).ok());
            match event {
                Some(WorkerEvent::Note(note)) => graded.notes.push(note),
                Some(WorkerEvent::Origin(note)) => graded.origins.push(note),
                Some(WorkerEvent::Loaded(points)) => (graded.points, is_loaded) = (points, true),
                Some(WorkerEvent::Played(failure, trace)) if stopped.is_none() => {
                    run.record(failure, trace);
                    if run.is_settled() {
                        worker.kill()?;
                        break;
                    }
                }
                Some(WorkerEvent::Skipped) => drop(run.waiting.pop_front()),
                Some(WorkerEvent::Boundaries(boundaries)) => run.boundaries = boundaries,
                Some(WorkerEvent::Mutants(mutants)) => run.mutants = mutants,
                Some(WorkerEvent::Stopped(failure)) => stopped = stopped.or(Some(failure)),
                Some(WorkerEvent::BadSuite(why)) => reason = Some(why),
                Some(WorkerEvent::Played(..)) | None => {}
            }
        }
        let ending = worker.wait_with_output()?;
        if let Some(why) = reason {
            return Err(format!("{}: {why}", suite.path.display()).into());
        }
        let failure = stopped.unwrap_or_else(|| crash_failure(&ending, suite));
        if !is_loaded && run.outcomes.is_empty() {
            graded.load_error = Some(failure.summary.clone());
        }
        run.record_stop(&failure);
        while !is_loaded && !run.waiting.is_empty() {
            run.record_stop(&failure);
        }
        Ok(())
    }
}

/// This program again, with none of its environment.
fn worker(folder: &Path) -> std::io::Result<Command> {
    let mut worker = Command::new(std::env::current_exe()?);
    worker.args(["test", "--worker"]).env_clear().env("TZ", "UTC").env("TMPDIR", folder);
    // Otherwise the allocator takes a gigabyte at the start, which no later limit can take back.
    worker.env("MIMALLOC_ARENA_EAGER_COMMIT", "0");
    // Each SQLite connection has a thread, whose whole stack counts against the limit.
    worker.env("RUST_MIN_STACK", "524288");
    // Windows cannot open a socket without it.
    worker.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    worker.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(worker)
}

fn crash_failure(ending: &Output, suite: &Suite) -> Failure {
    let stderr = String::from_utf8_lossy(&ending.stderr);
    let (language, most, status) = (suite.language, suite.limits.megabytes, ending.status);
    Failure::new(if ["memory allocation", "allocate memory"].iter().any(|it| stderr.contains(it)) {
        translated!(
            language,
            "The routes used over {most} MB of memory",
            "Las rutas usaron más de {most} MB de memoria"
        )
    } else if stderr.contains("overflowed its stack") {
        translated!(
            language,
            "The routes or their data nest too deeply",
            "Las rutas o sus datos tienen demasiados niveles"
        )
    } else if stderr.starts_with("panicked") {
        format!("arriero itself {}", stderr.trim())
    } else {
        translated!(
            language,
            "The routes were stopped by the system ({status})",
            "El sistema detuvo las rutas ({status})"
        )
    })
}

/// If there is a job for every core, keeps this one, and the workers that it starts, on a core of its
/// own. A worker's threads only take turns, and waking one on another core costs a quarter of a run.
#[cfg(target_os = "linux")]
pub(crate) fn keep_to_one_core(job: usize, jobs: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let Ok(allowed) = sched_getaffinity(None) else { return };
    let cores: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    if let Some(&core) = cores.get(job).filter(|_| jobs == cores.len()) {
        let mut own = CpuSet::new();
        own.set(core);
        sched_setaffinity(None, &own).ok();
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn keep_to_one_core(_: usize, _: usize) {}
