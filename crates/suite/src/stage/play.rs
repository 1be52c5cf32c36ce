//! Sending and waiting. Time passes only here and in a check's `within`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use arriero_syntax::source::Files;
use arriero_syntax::terminal::printable;
use futures_util::FutureExt;
use serde_json::Value as Json;
use tokio::time::{sleep, timeout};

use super::Stage;
use super::caller::Reply;
use crate::suite::{Action, Case, Message, Step, Subject, Target};
use crate::translated;
use crate::verdict::{Failure, Kind};

/// The shortest wait. A paused clock moves only once every task is waiting, so after it all that
/// could happen at once has happened.
pub(super) const TICK: Duration = Duration::from_millis(1);

/// What earlier steps have left for later ones.
#[derive(Default)]
struct Sent {
    reply: Option<Reply>,
    /// How many exchanges had ended when a file was dropped that no wait has seen taken.
    dropped: Option<u64>,
}

impl Stage {
    /// Plays the steps up to the first that fails.
    pub(crate) async fn play(&self, case: &Case) -> Result<(), Failure> {
        tokio::select! {
            biased;
            failure = self.journal.until_spoilt() => Err(failure),
            never = self.restart_after_crashes() => never,
            outcome = self.play_to_end(case) => outcome,
        }
    }

    async fn play_to_end(&self, case: &Case) -> Result<(), Failure> {
        sleep(TICK).await;
        self.injector.iter().for_each(|injector| injector.begin());
        let sent = &mut Sent::default();
        let is_check = |step: &&Step| matches!(step.action, Action::Check(_));
        let last_checks = case.steps.len() - case.steps.iter().rev().take_while(is_check).count();
        self.play_steps(case, 0..last_checks, sent).await?;
        let observed = self.journal.record.lock().observations.len();
        self.play_steps(case, last_checks..case.steps.len(), sent).await?;
        self.reach_end();
        if self.is_unsettled() {
            self.settle(case).await;
            self.journal.record.lock().observations.truncate(observed);
            self.play_steps(case, last_checks..case.steps.len(), sent).await?;
        }
        Ok(())
    }

    async fn play_steps(
        &self,
        case: &Case,
        indexes: Range<usize>,
        sent: &mut Sent,
    ) -> Result<(), Failure> {
        for index in indexes {
            let step = &case.steps[index];
            let needs_calm = match &step.action {
                Action::Check(check) => !matches!(check.subject, Subject::Reply),
                action => matches!(action, Action::WaitUntilIdle(_)),
            };
            let outcome = loop {
                if needs_calm {
                    self.settle(case).await;
                }
                let outcome = self.play_step(index, step, sent).await;
                // A fault may have come while the step waited.
                if !needs_calm || !self.is_unsettled() {
                    break outcome;
                }
            };
            outcome.map_err(|mismatch| self.failure(step, mismatch))?;
            let observed = self.observe(step, sent.reply.as_ref()).await;
            observed.map_err(|mismatch| self.failure(step, mismatch))?;
        }
        Ok(())
    }

    async fn play_step(&self, index: usize, step: &Step, sent: &mut Sent) -> Result<(), Mismatch> {
        let language = self.submission.suite.language;
        if let Action::Send(..) | Action::Change(_) = step.action {
            self.journal.note(self.clock.elapsed(), &self.place(step), Kind::Send, &step.title);
        }
        match &step.action {
            Action::Send(target, message) => {
                if let Target::File(_) | Target::RemoteFile(..) = target {
                    sent.dropped = Some(self.finished());
                }
                let attempt = match target {
                    Target::File(path) => {
                        self.drop_file(path, message).map(|()| None).map_err(|it| it.to_string())
                    }
                    Target::RemoteFile(server, path) => {
                        self.servers.add_file(*server, path, message).map(|()| None)
                    }
                    Target::Topic(topic, options) => {
                        self.servers.add_record(topic, options, message).map(|()| None)
                    }
                    Target::Address(server, address) => {
                        self.servers.add_message(*server, address, message).map(|()| None)
                    }
                    Target::Http(method, uri) => Ok(Some(self.request(method, uri, message))),
                    Target::Route(from) => self.enter(from, message).map(Some),
                };
                let reply = attempt.map(|it| it.map(|attempt| self.send(index, step, attempt)));
                sleep(TICK).await;
                reply.map(|reply| sent.reply = reply.or(sent.reply.take())).map_err(|why| {
                    Mismatch::new(
                        translated!(language, "somewhere to send it", "un lugar adonde enviarlo"),
                        why,
                    )
                })
            }
            Action::Change(change) => {
                let changed = self.change(change).await;
                sleep(TICK).await;
                changed.map_err(|fault| {
                    Mismatch::new(
                        translated!(language, "the routes to start", "que las rutas arranquen"),
                        fault.brief(),
                    )
                })
            }
            Action::Wait(time) => sleep(*time).map(Ok).await,
            Action::WaitUntilIdle(limit) => {
                timeout(*limit, self.idle(sent.dropped.take())).await.map_err(|_| {
                    let seconds = limit.as_secs_f64();
                    Mismatch::new(
                        translated!(
                            language,
                            "every message to end",
                            "que terminen todos los mensajes"
                        ),
                        translated!(
                            language,
                            "still not after {seconds}s",
                            "siguen sin terminar tras {seconds}s"
                        ),
                    )
                })
            }
            Action::Check(check) => self.check(check, sent.reply.as_ref()).await,
        }
    }

    fn drop_file(&self, path: &Path, message: &Message) -> io::Result<()> {
        let path =
            Files { root: Some(self.submission.root.clone()), ..Files::default() }.resolve(path)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create(path)?;
        file.write_all(message.text.as_bytes())?;
        let millis = self.clock.now().as_millisecond().unsigned_abs();
        file.set_modified(UNIX_EPOCH + Duration::from_millis(millis))
    }

    pub(super) async fn idle(&self, dropped: Option<u64>) {
        let is_recovering = || self.injector.as_ref().is_some_and(|injector| injector.is_held());
        while dropped == Some(self.finished()) {
            sleep(100 * TICK).await;
        }
        loop {
            let busy = self.lifecycles().find(|lifecycle| lifecycle.in_flight() > 0);
            if let Some(busy) = busy {
                busy.stopped.run_until_cancelled(busy.idle()).await;
                sleep(TICK).await;
            } else if self.servers.is_rebalancing() || is_recovering() {
                sleep(100 * TICK).await;
            } else {
                return;
            }
        }
    }

    pub(super) fn place(&self, step: &Step) -> String {
        self.submission.suite.sources.short_place(step.span)
    }

    pub(super) fn failure(
        &self,
        step: &Step,
        Mismatch { expected, actual, difference, found }: Mismatch,
    ) -> Failure {
        let mut hints = step.hints.iter();
        let hint = hints.find(|(when, _)| {
            when.as_ref().is_none_or(|when| found.as_ref().is_some_and(|it| when.describes(it)))
        });
        Failure {
            summary: printable(&step.title),
            place: Some(self.place(step)),
            causes: self.journal.unhandled(),
            expected: Some(printable(&expected)),
            actual: Some(printable(&actual)),
            difference: difference.as_deref().map(printable),
            hint: hint.map(|(_, text)| text.trim().into()),
            timeline: self.journal.timeline(),
            ..Failure::default()
        }
    }
}

/// How a step went wrong.
pub(super) struct Mismatch {
    pub expected: String,
    pub actual: String,
    pub difference: Option<String>,
    /// What a check found, which picks the hint.
    pub found: Option<Box<Json>>,
}

impl Mismatch {
    pub(super) fn new(expected: impl Into<String>, actual: impl Into<String>) -> Mismatch {
        Mismatch { expected: expected.into(), actual: actual.into(), difference: None, found: None }
    }
}
