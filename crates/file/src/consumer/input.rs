//! A folder as an [`Input`]: it is listed at each poll, and its files are taken one by one.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::exchange::{Exchange, Level, names};
use arriero_core::value::{Fault, Stored};
use arriero_runtime::driver::{
    Input, InputOptions, Nacked, OnStop, PollOutcome, PollSchedule, Read, Received,
};
use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::backlog::Backlog;
use super::completion::{Claim, Completion};
use super::polled_folder::{PolledFolder, is_key_refused};
use super::writers::fingerprint;
use crate::storage::{Stamp, Storage};

/// One version of a file. A file that is mended and saved again is a new message.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Version {
    path: EcoString,
    length: u64,
    modified: i64,
}

impl Version {
    fn of(path: &EcoString, Stamp { length, modified }: Stamp) -> Version {
        Version { path: path.clone(), length, modified }
    }
}

/// A file that is being processed.
pub(super) struct Taken {
    version: Version,
    /// `None` once it is [held](FileInput::held).
    claim: Option<Claim>,
}

/// A file whose messages wait in a step such as `aggregate`.
struct HeldFile {
    version: Version,
    claim: Claim,
    exchange: Box<Exchange>,
    /// The latest version that is known to start with the one that was read.
    checked: Stamp,
}

/// The poll in progress.
struct Poll {
    /// How many files it takes, and how many of them have had their turn.
    size: usize,
    index: usize,
    /// Whether the next file is known to be complete.
    is_next_ready: bool,
}

pub(super) struct FileInput {
    polled: Arc<PolledFolder>,
    schedule: PollSchedule,
    backlog: Backlog,
    poll: Option<Poll>,
    /// When the present poll began, and how it has gone so far.
    started: Duration,
    outcome: PollOutcome,
    /// Whether it has sent a message that says it found nothing, or failed.
    has_sent_notice: bool,
    held: HashMap<EcoString, HeldFile>,
    awaiting_retry: HashSet<Version>,
    /// The files just processed, which are moved in the storage job that reads the next one.
    completions: Vec<Completion>,
}

impl FileInput {
    pub(super) fn new(polled: Arc<PolledFolder>) -> FileInput {
        let options = &polled.source.options;
        let clock = polled.context.clock;
        FileInput {
            schedule: PollSchedule::new(
                clock,
                options.initial_delay,
                options.delay,
                options.repeat_count,
            )
            .with(&polled.source.schedule),
            started: Duration::ZERO,
            outcome: PollOutcome::Idle,
            has_sent_notice: false,
            polled,
            backlog: Backlog::default(),
            poll: None,
            held: HashMap::default(),
            awaiting_retry: HashSet::default(),
            completions: Vec::new(),
        }
    }

    fn now(&self) -> Duration {
        self.polled.context.clock.elapsed()
    }

    async fn begin_poll(&mut self) -> Result<(), Fault> {
        if !self.backlog.is_worth_keeping(self.now()) {
            let mut files = self.polled.list(None).await?;
            let listed_at = self.now();
            files
                .retain(|file| !self.awaiting_retry.contains(&Version::of(&file.path, file.stamp)));
            self.polled.drop_unfinished(&mut files, Duration::ZERO).await;
            self.backlog = Backlog::new(files, listed_at);
            self.release_replaced().await;
        } else {
            difference::FILE_BACKLOG.announce();
        }
        let limit = usize::try_from(self.polled.source.options.max_per_poll).ok();
        let size = self.backlog.count().min(limit.filter(|&limit| limit > 0).unwrap_or(usize::MAX));
        self.poll = Some(Poll { size, index: 0, is_next_ready: false });
        Ok(())
    }

    fn end_poll(&mut self) {
        self.poll = None;
        let options = &self.polled.source.options;
        self.schedule.count_poll(if options.counts_from_end { self.now() } else { self.started });
        self.schedule.back_off_after(self.outcome);
    }

    /// A message that stands for no file, with the failure of the poll if there is one.
    fn notice(&mut self, fault: Option<Fault>) -> Read<Taken> {
        self.has_sent_notice = true;
        let mut exchange = self.new_exchange();
        match fault {
            Some(_) => exchange.properties.set(&names::ERROR_HANDLER_BRIDGE, true),
            None => exchange.place_in_batch(0, 1),
        }
        exchange.fault = fault;
        let version = Version { path: EcoString::new(), length: 0, modified: 0 };
        Read::Message(Received { exchange, token: Taken { version, claim: None } })
    }

    fn new_exchange(&self) -> Box<Exchange> {
        Box::new(Exchange::new(self.polled.context.clone(), self.polled.source.options.pattern))
    }

    /// Begins a poll, or deals with its failure.
    async fn try_poll(&mut self) -> Result<Read<Taken>, Fault> {
        (self.started, self.outcome, self.has_sent_notice) = (self.now(), PollOutcome::Idle, false);
        let Err(fault) = self.begin_poll().await else { return Ok(Read::Again) };
        self.outcome = PollOutcome::Failed;
        if !self.polled.source.options.bridges_failures {
            self.end_poll();
            return Err(fault);
        }
        self.poll = Some(Poll { size: 0, index: 0, is_next_ready: false });
        Ok(self.notice(Some(fault)))
    }

    /// Ends a poll in which every file has had its turn.
    fn finish_poll(&mut self) -> Read<Taken> {
        let options = &self.polled.source.options;
        match self.outcome {
            PollOutcome::Idle if options.sends_when_idle && !self.has_sent_notice => {
                self.notice(None)
            }
            // As in Camel, the next poll is a part of this one, so `repeatCount` counts them once.
            PollOutcome::Found if options.is_greedy => {
                self.poll = None;
                Read::Again
            }
            _ => {
                self.end_poll();
                Read::Idle
            }
        }
    }

    /// Lets go of each held file whose name another file has taken, so that this one is read. A
    /// file that was only appended to waits, or its first lines would join their group again.
    async fn release_replaced(&mut self) {
        let relisted = std::mem::take(&mut self.polled.state.lock().relisted);
        for (path, stamp) in relisted {
            let Some(held) = self.held.get_mut(&path).filter(|held| held.checked != stamp) else {
                continue;
            };
            match is_appended_to(&held.claim, &path, stamp).await {
                Some(true) => held.checked = stamp,
                Some(false) => {
                    let Some(held) = self.held.remove(&path) else { continue };
                    held.claim.complete(&held.exchange, true).await;
                }
                None => {}
            }
        }
    }

    /// Waits until the next file is complete, or else passes over it.
    async fn wait_for_next(&mut self) -> Result<bool, Fault> {
        let listed_at = self.backlog.listed_at;
        let Some(file) = self.backlog.first_mut() else { return Ok(false) };
        let wait = self.polled.quiet_wait(file, listed_at, self.polled.quiet_period());
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        self.polled.is_complete(file, listed_at).await
    }

    /// Whether the next file can be taken with no wait.
    fn can_take_next_now(&mut self) -> bool {
        let polled = &self.polled;
        let listed_at = self.backlog.listed_at;
        let is_quiet =
            |file: &mut _| polled.quiet_wait(file, listed_at, polled.quiet_period()).is_zero();
        polled.source.lock.changed.is_none() && self.backlog.first_mut().is_some_and(is_quiet)
    }

    /// Puts the next file in a new exchange, unless it has gone or somebody else has it.
    async fn take_next(&mut self, index: usize, size: usize) -> Read<Taken> {
        let Some(file) = self.backlog.pop() else { return Read::Again };
        let path = file.path.clone();
        let Some(mut claim) = Claim::new(&self.polled, file) else { return Read::Again };
        claim.is_last = self.backlog.count() == 0;
        // Working out where to move it can fail before the storage job begins.
        if self.polled.source.options.pre_move.is_some() {
            self.finish_completions().await;
        }
        let mut exchange = self.new_exchange();
        match self.polled.take(claim, std::mem::take(&mut self.completions), &mut exchange).await {
            Ok(Some(claim)) => {
                self.outcome = PollOutcome::Found;
                exchange.place_in_batch(index, size);
                let version = Version::of(&path, claim.file.stamp);
                Read::Message(Received { exchange, token: Taken { version, claim: Some(claim) } })
            }
            Ok(None) => Read::Again,
            Err(fault) => {
                Box::pin(self.on_take_failure(&path, &fault)).await;
                Read::Again
            }
        }
    }

    async fn on_take_failure(&mut self, path: &str, fault: &Fault) {
        self.polled.warn_once(format_args!("Cannot take {path}"), fault);
        if !self.polled.backend.is_reachable().await {
            self.backlog = Backlog::default();
        }
    }

    async fn finish_completions(&mut self) {
        Completion::finish_all(std::mem::take(&mut self.completions)).await;
    }

    /// The claim on a file whose messages have ended, unless another file has taken its name.
    fn claim_of(&mut self, taken: Taken) -> Option<Claim> {
        let Taken { version, claim } = taken;
        claim.or_else(|| {
            self.held.get(&version.path).filter(|held| held.version == version)?;
            self.held.remove(&version.path).map(|held| held.claim)
        })
    }
}

/// Whether the file at `path` starts with the one that was read; `None` if it cannot be read now.
async fn is_appended_to(claim: &Claim, path: &EcoString, stamp: Stamp) -> Option<bool> {
    let length = claim.file.stamp.length;
    if claim.file.path != *path || stamp.length <= length {
        return Some(false);
    }
    let Some(expected) = claim.fingerprint else { return Some(true) };
    let path = path.clone();
    let read = async move |storage: Arc<dyn Storage>| Ok(storage.read(&path, length).await.ok());
    let start = claim.polled.backend.with_storage(read).await.ok()??;
    Some(fingerprint(&start) == expected)
}

impl Input for FileInput {
    type Token = Taken;
    type Id = Version;
    const IS_POLLED: bool = true;

    fn options(&self) -> InputOptions {
        let source = &self.polled.source;
        InputOptions {
            // A file that was moved aside is not always found again.
            is_replayable: source.options.pre_move.is_none(),
            ..InputOptions::new(self.polled.logger(), &source.folder.path)
        }
    }

    async fn wait(&mut self) {
        if !self.schedule.is_over() {
            self.schedule.wait().await;
        }
    }

    async fn read(&mut self) -> Result<Read<Taken>, Fault> {
        let Some(Poll { size, index, is_next_ready }) = self.poll else {
            if self.schedule.is_over() {
                return Ok(Read::End);
            }
            return Box::pin(self.try_poll()).await;
        };
        if index == size || self.backlog.count() == 0 {
            self.finish_completions().await;
            return Ok(self.finish_poll());
        }
        // Taking a file must not be cancelled, so each wait is a `read` of its own.
        if is_next_ready {
            let read = self.take_next(index, size).await;
            let is_next_ready = index + 1 < size && self.can_take_next_now();
            self.poll = Some(Poll { size, index: index + 1, is_next_ready });
            return Ok(read);
        }
        if !self.completions.is_empty() {
            self.finish_completions().await;
            return Ok(Read::Again);
        }
        let is_ready = self.wait_for_next().await;
        if matches!(is_ready, Ok(true)) {
            self.poll = Some(Poll { size, index, is_next_ready: true });
            return Ok(Read::Again);
        }
        self.poll = Some(Poll { size, index: index + 1, is_next_ready: false });
        if let (Some(file), Err(fault)) = (self.backlog.pop(), is_ready) {
            Box::pin(self.on_take_failure(&file.path, &fault)).await;
        }
        Ok(Read::Again)
    }

    fn on_stop(&self) -> OnStop {
        let takes_file = self.poll.as_ref().is_some_and(|poll| poll.is_next_ready);
        if takes_file || !self.completions.is_empty() {
            OnStop::FinishRead
        } else {
            OnStop::CancelRead
        }
    }

    /// One outage fails in several ways. Only a refused key counts as a new problem during it.
    fn is_same_outage(logged: &Fault, new: &Fault) -> bool {
        is_key_refused(logged) == is_key_refused(new)
    }

    fn id(&self, taken: &Taken) -> Version {
        taken.version.clone()
    }

    fn on_held(&mut self, message: &mut Received<Taken>) {
        let Some(claim) = message.token.claim.take() else { return };
        let version = message.token.version.clone();
        let exchange = message.exchange.clone();
        let held = HeldFile { checked: claim.file.stamp, version, claim, exchange };
        self.held.insert(held.version.path.clone(), held);
    }

    async fn ack(&mut self, files: &mut Vec<Received<Taken>>, reads_next: bool) -> Vec<Version> {
        for Received { exchange, token } in files.drain(..) {
            let Some(mut claim) = self.claim_of(token) else { continue };
            // Without the folder's done file, a file that has failed would never be tried again.
            claim.is_last &= self.awaiting_retry.is_empty();
            self.completions.extend(claim.into_completion(&exchange, true));
        }
        if !reads_next || self.poll.is_none() {
            self.finish_completions().await;
        }
        Vec::new()
    }

    async fn nack(&mut self, failed: Received<Taken>, fault: Fault) -> Nacked {
        let version = failed.token.version.clone();
        let Some(claim) = self.claim_of(failed.token) else { return Nacked::Disposed };
        claim.complete(&failed.exchange, false).await;
        if self.polled.source.options.move_failed.is_some() {
            return Nacked::Disposed;
        }
        let path = version.path.clone();
        self.awaiting_retry.insert(version.clone());
        if Stored::is_too_large(&fault) {
            // Another try would repeat the steps before the one that failed, and fail there again.
            let line =
                format_args!("{path} is too large for its route, and is left until it changes");
            self.polled.log(Level::Error, line);
            return Nacked::Disposed;
        }
        if self.schedule.is_limited() {
            self.awaiting_retry.remove(&version);
            return Nacked::Disposed;
        }
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, version: Version) {
        self.awaiting_retry.remove(&version);
    }

    async fn give_back(&mut self, taken: Taken) {
        drop(self.claim_of(taken));
    }

    async fn close(mut self) {
        self.finish_completions().await;
    }
}
