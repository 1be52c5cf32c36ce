//! Ends a worker whose case runs for too long or writes too much, after saying where it had got to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use arriero_core::exchange::Clock;
use parking_lot::Mutex;

use super::sandbox::processor_time;
use super::{WorkerEvent, emit};
use crate::stage::Journal;
use crate::suite::Suite;
use crate::verdict::Failure;
use crate::{Language, translated};

/// Real time may be this many times the limit on processor time: the machine may be busy, and a
/// database server's work is not the worker's.
const REAL_TIME_FACTOR: u32 = 10;
const INTERVAL: Duration = Duration::from_millis(10);
/// The most that one interval counts for. A longer one means that the process was suspended.
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);
/// How often the files of a case are measured while it runs.
const DISK_INTERVAL: Duration = Duration::from_millis(50);
/// What a file or a folder takes on disk, however little it holds.
const BLOCK_BYTES: u64 = 4096;

/// The limits on the case in progress.
pub(super) struct Watchdog {
    budget: Mutex<Budget>,
    /// For all the runs of this worker's share of a search.
    search: Mutex<Option<Budget>>,
    /// Holds all that the routes can write.
    folder: PathBuf,
    disk_megabytes: u32,
    language: Language,
}

struct Budget {
    limit: Duration,
    /// The real time that the case has taken.
    real: Duration,
    processor: Option<Duration>,
    journal: Option<Arc<Journal>>,
}

impl Budget {
    fn new(limit: Duration, journal: Option<Arc<Journal>>) -> Budget {
        Budget { limit, real: Duration::ZERO, processor: processor_time(), journal }
    }

    /// Adds an interval of real time, and tells whether the time is up.
    fn is_over_after(&mut self, interval: Duration) -> bool {
        self.real += interval.min(LONGEST_INTERVAL);
        let used = processor_time().zip(self.processor).map(|(now, start)| now - start);
        used.is_some_and(|used| used > self.limit) || self.real > self.limit * REAL_TIME_FACTOR
    }
}

impl Watchdog {
    /// Starts to watch, from a thread of its own.
    pub(super) fn start(suite: &Suite, folder: &Path) -> Arc<Watchdog> {
        let watchdog = Arc::new(Watchdog {
            budget: Mutex::new(Budget::new(suite.limits.time_after(0), None)),
            search: Mutex::default(),
            folder: folder.into(),
            disk_megabytes: suite.limits.disk_megabytes,
            language: suite.language,
        });
        let watcher = watchdog.clone();
        std::thread::spawn(move || watcher.watch());
        watchdog
    }

    fn watch(&self) -> ! {
        let clock = Clock::real();
        let (mut looked, mut measured) = (Duration::ZERO, Duration::ZERO);
        loop {
            std::thread::sleep(INTERVAL);
            let now = clock.elapsed();
            let is_over = self.budget.lock().is_over_after(now - looked);
            if is_over {
                self.abort(translated!(
                    self.language,
                    "The routes ran out of time",
                    "A las rutas se les acabó el tiempo"
                ));
            }
            if self.search.lock().as_mut().is_some_and(|it| it.is_over_after(now - looked)) {
                self.stop_search();
            }
            if now - measured > DISK_INTERVAL {
                self.check_disk();
                measured = clock.elapsed();
            }
            looked = now;
        }
    }

    /// Starts the time again, for a new case. Call it outside any paused runtime.
    pub(super) fn begin(&self, limit: Duration, journal: Arc<Journal>) {
        *self.budget.lock() = Budget::new(limit, Some(journal));
    }

    /// Starts the time for a share of a search, which is the last thing that a worker plays.
    pub(super) fn limit_search(&self, limit: Duration) {
        *self.search.lock() = Some(Budget::new(limit, None));
    }

    fn stop_search(&self) -> ! {
        let mut failure = Failure::new(translated!(
            self.language,
            "The search for faults ran out of time",
            "A la búsqueda de fallas se le acabó el tiempo"
        ));
        failure.hint = Some(translated!(
            self.language,
            "The suite can narrow its `faults`, or raise `search` under `limits`.",
            "La suite puede acotar sus `faults`, o subir `search` en `limits`."
        ));
        stop(failure)
    }

    /// Ends the case if its files are over the limit.
    pub(super) fn check_disk(&self) {
        let most = self.disk_megabytes;
        if bytes_under(&self.folder) > u64::from(most) << 20 {
            self.abort(translated!(
                self.language,
                "The routes wrote over {most} MB of files",
                "Las rutas escribieron más de {most} MB de archivos"
            ));
        }
    }

    /// Fails the case in progress and ends the process, which is the one way to stop any loop.
    pub(super) fn abort(&self, why: String) -> ! {
        let budget = self.budget.lock();
        let mut failure = Failure::new(why);
        if let Some(journal) = &budget.journal {
            failure.place = Some(journal.current().0.to_owned()).filter(|place| !place.is_empty());
            failure.finding = journal.finding();
            failure.causes = journal.unhandled();
            failure.timeline = journal.timeline();
            failure.hint = Some(translated!(
                self.language,
                "Look for a loop, or for retries that never end.",
                "Busca un ciclo, o reintentos que nunca terminan."
            ));
        }
        stop(failure)
    }
}

fn stop(failure: Failure) -> ! {
    emit(&WorkerEvent::Stopped(failure));
    std::process::exit(1)
}

/// The routes may be moving their files meanwhile, so one that cannot be read is passed over.
fn bytes_under(folder: &Path) -> u64 {
    let (mut bytes, mut folders) = (0, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            bytes += metadata.len().max(BLOCK_BYTES);
            folders.extend(metadata.is_dir().then(|| entry.path()));
        }
    }
    bytes
}
