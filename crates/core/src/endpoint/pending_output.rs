//! Output that a power cut could still lose, and so must be flushed before its input is
//! acknowledged.
//!
//! A consumer takes a [`Mark`] before it runs the route, and calls [`PendingOutput::flush`] with it
//! before it acknowledges. One flush can serve many inputs, with the mark of the earliest, and
//! that is what keeps it cheap: a disk takes about as long for a group as for one file.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use ecow::EcoString;
use parking_lot::Mutex;
use tokio::task::{JoinError, JoinSet};

use crate::value::Fault;

/// How many jobs may wait for a flush. Each may keep a file open.
const MAX_PENDING: usize = 128;
/// How long a job waits if nobody asks for a flush, as after a `timer`.
const MAX_WAIT: Duration = Duration::from_secs(1);
/// How many jobs run at once. A file system commits those that overlap together.
const CONCURRENT_JOBS: usize = 16;

/// A call that blocks until a write is durable.
type Job = Box<dyn FnOnce() -> Result<(), Fault> + Send>;

/// A point in the sequence of an application's writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(u64);

/// The writes of an application that are not durable yet. It is shared through the `Wiring`.
#[derive(Default)]
pub struct PendingOutput {
    writes: AtomicU64,
    is_flush_scheduled: AtomicBool,
    jobs: Mutex<HashMap<EcoString, Job>>,
    /// Locked for the length of a flush.
    flushed: Arc<tokio::sync::Mutex<Flushed>>,
}

#[derive(Default)]
struct Flushed {
    up_to: Mark,
    /// The latest flush that failed, and the last write that it covered.
    failure: Option<(Mark, Fault)>,
}

impl PendingOutput {
    /// The present point. It costs one atomic load.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.writes.load(SeqCst))
    }

    /// Whether anything has been written since `mark`. If not, there is nothing to flush.
    #[inline]
    pub fn has_writes_since(&self, mark: Mark) -> bool {
        self.mark() > mark
    }

    /// Notes a write to `target`, which `job` makes durable. It replaces any earlier job for it.
    pub fn add(
        self: &Arc<Self>,
        target: EcoString,
        job: impl FnOnce() -> Result<(), Fault> + Send + 'static,
    ) {
        let mut jobs = self.jobs.lock();
        if !self.is_flush_scheduled.swap(true, SeqCst) {
            tokio::spawn(self.clone().flush_later());
        }
        jobs.insert(target, Box::new(job));
        self.writes.fetch_add(1, SeqCst);
    }

    /// Notes another write to `target`, if its job is still waiting and so will cover that too.
    pub fn add_to_waiting(&self, target: &str) -> bool {
        let jobs = self.jobs.lock();
        let is_waiting = jobs.contains_key(target);
        if is_waiting {
            self.writes.fetch_add(1, SeqCst);
        }
        is_waiting
    }

    /// Makes everything written since `mark` durable. If it fails, some of that may be lost, and
    /// the input must be treated as failed.
    pub async fn flush(&self, mark: Mark) -> Result<(), Fault> {
        let wanted = self.mark();
        if wanted == mark {
            return Ok(());
        }
        let mut flushed = self.flushed.clone().lock_owned().await;
        if flushed.up_to < wanted {
            let (jobs, up_to) = self.take_jobs();
            // A task of its own, because others count on these jobs even if this caller gives up.
            let task = tokio::spawn(async move {
                flushed.run(jobs, up_to).await;
                flushed
            });
            flushed = task.await.map_err(cut_off)?;
        }
        match &flushed.failure {
            Some((last_write, fault)) if *last_write > mark => Err(fault.clone()),
            _ => Ok(()),
        }
    }

    /// Flushes if too many jobs are waiting. A producer calls it before it writes.
    pub async fn make_room(&self) {
        if self.jobs.lock().len() >= MAX_PENDING {
            // A failure is kept for those whose input it concerns.
            self.flush(Mark::default()).await.ok();
        }
    }

    async fn flush_later(self: Arc<Self>) {
        tokio::time::sleep(MAX_WAIT).await;
        self.is_flush_scheduled.store(false, SeqCst);
        self.flush(Mark::default()).await.ok();
    }

    fn take_jobs(&self) -> (Vec<Job>, Mark) {
        let mut jobs = self.jobs.lock();
        (jobs.drain().map(|(_, job)| job).collect(), self.mark())
    }
}

impl Flushed {
    /// Each thread takes one job after another, since a change of thread costs as much as a sync.
    async fn run(&mut self, jobs: Vec<Job>, up_to: Mark) {
        let thread_count = jobs.len().min(CONCURRENT_JOBS);
        let queue = Arc::new(Mutex::new(jobs));
        let mut threads = JoinSet::new();
        for _ in 0..thread_count {
            let queue = queue.clone();
            threads.spawn_blocking(move || run_until_empty(&queue));
        }
        while let Some(ended) = threads.join_next().await {
            if let Err(fault) = ended.unwrap_or_else(|error| Err(cut_off(error))) {
                self.failure = Some((up_to, fault));
            }
        }
        self.up_to = up_to;
    }
}

/// Goes on after a failure, so that the other writes still become durable.
fn run_until_empty(queue: &Mutex<Vec<Job>>) -> Result<(), Fault> {
    let mut outcome = Ok(());
    loop {
        let Some(job) = queue.lock().pop() else { return outcome };
        if let Err(fault) = job() {
            outcome = Err(fault);
        }
    }
}

fn cut_off(error: JoinError) -> Fault {
    crate::fault!("java.io.SyncFailedException", "The flush was cut off: {error}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_write_shares_a_job_only_until_that_has_been_flushed() {
        let pending = Arc::new(PendingOutput::default());
        assert!(!pending.add_to_waiting("a"));
        pending.add("a".into(), || Err(crate::fault!("java.io.IOException", "No space")));
        let second = pending.mark();
        assert!(pending.add_to_waiting("a"));
        assert!(pending.flush(second).await.is_err());
        assert!(!pending.add_to_waiting("a"));
    }

    #[tokio::test]
    async fn a_failed_flush_fails_every_input_that_wrote_before_it_and_no_later_one() {
        let pending = Arc::new(PendingOutput::default());
        let first = pending.mark();
        pending.add("a".into(), || Ok(()));
        let second = pending.mark();
        pending.add("b".into(), || Err(crate::fault!("java.io.IOException", "No space")));
        assert!(pending.flush(first).await.is_err());
        assert!(pending.flush(second).await.is_err());

        let third = pending.mark();
        pending.add("b".into(), || Ok(()));
        assert!(pending.flush(third).await.is_ok());
    }
}
