//! `readLock`: how a consumer keeps off a file that somebody else is writing or reading.

use std::time::Duration;

use arriero_core::options::{Millis, Settings};
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem};

use crate::storage::Stamp;

choices! {
    /// The kinds of lock.
    pub enum LockKind {
        None = "none",
        MarkerFile = "markerFile",
        Changed = "changed",
        Rename = "rename",
        FileLock = "fileLock",
    }
}

options! {
    /// The options of a read lock.
    pub struct LockOptions {
        /// `markerFile` keeps other consumers off a file; `changed` also waits until it stops growing.
        /// `rename` is `markerFile`, and `fileLock` also leaves a file that another process has locked.
        /// By default a file is left alone while it is being written; `none` takes it as it is.
        "readLock" => kind: Option<LockKind>,
        /// With `readLock=changed`, how long a file must stay unchanged. The default is 1 second,
        /// or 5 on a server.
        "readLockCheckInterval" => interval: Option<Millis>,
        /// With `readLock=changed`, how long one poll waits for a file; 0 means no limit. The
        /// default is 10 seconds, or 20 on a server.
        "readLockTimeout" => timeout: Option<Millis>,
        /// With `readLock=changed`, the minimum size in bytes of a complete file.
        "readLockMinLength" => min_length: u64 = "1",
        /// With `readLock=changed` and a value above 0, a file is complete once it has not been
        /// modified for this long.
        "readLockMinAge" => min_age: Millis = "0",
        /// Whether a local file is marked with a `.camelLock` file while it is read.
        "readLockMarkerFile" => marker_file: bool = "true",
        /// Whether the `.camelLock` files that an earlier run left are deleted at the start.
        "readLockDeleteOrphanLockFiles" => deletes_orphans: bool = "true",
    }
}

/// A loaded read lock.
#[derive(Debug)]
pub(super) struct ReadLock {
    pub uses_marker: bool,
    pub deletes_orphans: bool,
    /// Whether it leaves a file that another process has locked.
    pub minds_locks: bool,
    pub changed: Option<ChangedLock>,
    /// Whether `readLock: none` is written.
    pub is_off: bool,
}

/// How `changed` waits.
#[derive(Debug)]
pub(super) struct ChangedLock {
    pub interval: Duration,
    pub timeout: Option<Duration>,
    min_length: u64,
    min_age: Millis,
}

impl ReadLock {
    /// Reads the options, whose defaults are slower on a server.
    pub(super) fn load(is_remote: bool, settings: &mut Settings) -> Option<ReadLock> {
        let LockOptions {
            kind,
            interval,
            timeout,
            min_length,
            min_age,
            marker_file,
            deletes_orphans,
        } = LockOptions::read(settings)?;
        let is_off = kind == Some(LockKind::None);
        let kind = kind.unwrap_or(LockKind::None);
        let (usual_interval, usual_timeout) = if is_remote { (5000, 20000) } else { (1000, 10000) };
        let interval = interval.filter(|time| time.0 > 0).unwrap_or(Millis(usual_interval));
        let timeout = timeout.unwrap_or(Millis(usual_timeout));
        let span = settings.owner.span();
        if kind != LockKind::None && timeout.0 > 0 && timeout <= interval {
            let message = "`readLockTimeout` must be longer than `readLockCheckInterval`";
            return settings.refuse(Problem::ConflictingOptions, span, message);
        }
        if matches!(kind, LockKind::MarkerFile | LockKind::FileLock) && is_remote {
            let error = Diagnostic::unsupported(span, format!("`readLock: {kind}` on a server"));
            return settings.loader.report.refuse(error.help("Camel ignores it; use `changed`"));
        }
        let uses_marker = kind != LockKind::None && marker_file && !is_remote;
        let interval = interval.duration();
        let timeout = timeout.limit();
        let changed = ChangedLock { interval, timeout, min_length, min_age };
        Some(ReadLock {
            uses_marker,
            deletes_orphans: uses_marker && deletes_orphans,
            changed: (kind == LockKind::Changed).then_some(changed),
            minds_locks: kind == LockKind::FileLock,
            is_off,
        })
    }
}

impl ChangedLock {
    /// Whether a file is big enough to be worth waiting for.
    pub(super) fn has_content(&self, stamp: Stamp) -> bool {
        stamp.length >= self.min_length
    }

    /// How much longer a file must stay as it was seen `since` ago. `now` is in milliseconds.
    pub(super) fn remaining(&self, stamp: Stamp, since: Duration, now: i64) -> Duration {
        match self.min_age {
            Millis(..=0) => self.interval.saturating_sub(since),
            Millis(age) => Millis(stamp.modified.saturating_add(age) - now).duration(),
        }
    }
}
