//! Plays one trial: once as it is written, and then with the faults that it asks for.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Dialect;

use super::watchdog::Watchdog;
use super::workspace::Workspace;
use crate::coverage::Points;
use crate::search::{Candidates, FaultTask, Picker, Replay, Schedule, Tried};
use crate::stage::{FaultRun, Journal, Stage, StartError, Submission};
use crate::suite::Case;
use crate::verdict::{CaseTrace, Failure};
use crate::{differences, judge, translated};

/// What the trials of one worker share.
pub(super) struct Player {
    pub submission: Arc<Submission>,
    pub points: Arc<Points>,
    pub workspace: Workspace,
    pub watchdog: Arc<Watchdog>,
    /// The processor time for one run.
    pub time: Duration,
    pub task: FaultTask,
}

/// How one run ended.
pub(super) struct Played {
    pub failure: Option<Failure>,
    /// Whether the failure is that of a database's set-up script.
    pub is_setup_broken: bool,
    journal: Arc<Journal>,
}

impl Player {
    /// The run that decides a trial, and its trace: the first to fail, or else the one with no fault.
    pub(super) fn play(&mut self, case: &Case) -> io::Result<(Played, CaseTrace)> {
        let plain = self.run(case, case.faults.as_ref().map(|_| FaultRun::default()))?;
        self.watchdog.check_disk();
        let mut trace = plain.journal.trace();
        trace.differences = plain.journal.differences(&self.submission.programs);
        let Some(plan) = case.faults.as_ref().filter(|_| plain.failure.is_none()) else {
            return Ok((plain, trace));
        };
        let databases = &self.submission.suite.databases;
        let is_all_sqlite = databases.iter().all(|it| it.dialect == Dialect::Sqlite);
        let picker = Picker { plan, may_hold_up_transactions: is_all_sqlite };
        let decisive = match self.task.clone() {
            FaultTask::List => {
                let singles = picker.singles(&plain.journal.record.lock().faults.points);
                trace.candidates = Some(Box::new(singles));
                None
            }
            FaultTask::Share { schedules, time } => {
                self.watchdog.limit_search(time);
                self.play_share(case, &picker, schedules, &plain, &mut trace)?
            }
            FaultTask::Replay(Replay { schedule, is_traced }) => {
                let run = FaultRun { schedule: schedule.clone(), is_traced, ..plain.as_model() };
                let played = self.run_with_faults(case, run, &mut trace)?;
                let is_same_run = played.journal.record.lock().faults.injected == schedule;
                trace.tried = is_same_run.then(|| Tried { runs: 1, ..Tried::default() });
                is_same_run.then_some(played)
            }
        };
        let Some(decisive) = decisive else { return Ok((plain, trace)) };
        let CaseTrace { timeline, steps, .. } = decisive.journal.trace();
        Ok((decisive, CaseTrace { timeline, steps, ..trace }))
    }

    /// The first run to fail, if any does. The pairs that can follow the others go to `trace`.
    fn play_share(
        &mut self,
        case: &Case,
        picker: &Picker,
        schedules: Vec<Schedule>,
        plain: &Played,
        trace: &mut CaseTrace,
    ) -> io::Result<Option<Played>> {
        let mut pairs = Candidates::default();
        for schedule in schedules {
            let run = FaultRun { schedule: schedule.clone(), ..plain.as_model() };
            let played = self.run_with_faults(case, run, trace)?;
            if played.failure.is_some() {
                return Ok(Some(played));
            }
            if let [first] = &schedule.0[..] {
                pairs.add(picker.pairs(first, &played.journal.record.lock().faults.points));
            }
        }
        trace.candidates = Some(Box::new(pairs));
        Ok(None)
    }

    /// A run after the one with no fault, to whose `trace` it adds what it reaches and meets.
    fn run_with_faults(
        &mut self,
        case: &Case,
        run: FaultRun,
        trace: &mut CaseTrace,
    ) -> io::Result<Played> {
        let mut played = self.run(case, Some(run))?;
        trace.differences.extend(played.journal.differences(&self.submission.programs));
        let record = played.journal.record.lock();
        trace.reached.extend(&record.reached);
        // The grader compares the run with no fault with the answer's, and this one is held to that.
        let usual = Vec::from_iter(trace.observations.iter().map(|it| it.value.clone()));
        played.failure = judge::first_difference(&record.observations, &usual).or(played.failure);
        drop(record);
        if let Some(failure) = &mut played.failure {
            failure.finding = played.journal.finding();
        }
        Ok(played)
    }

    fn run(&mut self, case: &Case, faults: Option<FaultRun>) -> io::Result<Played> {
        let Submission { suite, programs, .. } = &*self.submission;
        let journal = Arc::new(Journal::new(self.points.clone(), &case.name, suite.language));
        self.watchdog.begin(self.time, journal.clone());
        self.workspace.restore()?;
        let outcome = self.play_on_own_runtime(case, faults, &journal)?;
        let is_setup_broken = matches!(outcome, Err(StartError::Setup(_)));
        let mut failure = outcome.unwrap_or_else(|error| {
            Some(Failure::new(match error {
                StartError::Setup(why) => why,
                StartError::Start(fault) => translated!(
                    suite.language,
                    "The routes did not start: {fault}",
                    "Las rutas no arrancaron: {fault}"
                ),
            }))
        });
        failure = journal.spoilt().or(failure);
        differences::judge(suite, &journal.differences(programs), &mut failure);
        Ok(Played { failure, is_setup_broken, journal })
    }

    /// The runtime takes every task with it.
    fn play_on_own_runtime(
        &self,
        case: &Case,
        faults: Option<FaultRun>,
        journal: &Arc<Journal>,
    ) -> io::Result<Result<Option<Failure>, StartError>> {
        arriero_lang::budget::use_virtual_time();
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        // A reply from a database or the disk is taken only when no task can run, so tasks run in the
        // same order however fast that reply comes.
        runtime
            .enable_all()
            .start_paused(true)
            .event_interval(u32::MAX)
            .global_queue_interval(u32::MAX);
        let watchdog = self.watchdog.clone();
        let abort = Arc::new(move |why| -> () { watchdog.abort(why) });
        Ok(runtime.build()?.block_on(async {
            let submission = self.submission.clone();
            let stage = Stage::open(submission, case, faults, journal.clone(), abort).await?;
            let outcome = stage.play(case).await;
            stage.close().await;
            Ok(outcome.err())
        }))
    }
}

impl Played {
    /// What later runs learn from this one, which had no fault.
    fn as_model(&self) -> FaultRun {
        let usual_replies = self.journal.record.lock().faults.replies.clone();
        FaultRun { usual_replies, ..FaultRun::default() }
    }
}
