//! Keeps a consumer off a file that is still being written, with no option asked for.
//!
//! A file counts as finished once it has stayed the same for a short while, and no other process
//! has it open for writing. A file that is old already costs no wait.

use std::hash::BuildHasher;
use std::path::Path;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::blocking;
use arriero_core::exchange::Level;
use arriero_core::options::Millis;
use ecow::{EcoString, eco_format};
use foldhash::HashSet;

use super::found::ListedFile;
use super::polled_folder::PolledFolder;
use crate::storage::Stamp;

/// The longest that a new file must stay the same, on a disk and on a server.
const MAX_LOCAL_QUIET: Duration = Duration::from_secs(1);
const MAX_REMOTE_QUIET: Duration = Duration::from_secs(2);
/// How long a file must stay the same once it has been seen to change.
const QUIET_AFTER_GROWTH: Duration = Duration::from_secs(3);
/// How far a server's clock may be behind ours.
const MAX_CLOCK_SKEW: Duration = Duration::from_secs(300);
/// The age from which a file that its writer keeps open is named in the log.
const STALLED: Duration = Duration::from_secs(10);

/// Tells a file that was appended to from another that took its name.
pub(super) fn fingerprint(content: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(content)
}

impl PolledFolder {
    /// A done file says more than any guess, and on virtual time nobody writes slowly.
    fn waits_for_writers(&self) -> bool {
        !self.source.lock.is_off
            && self.source.folder.options.done_file.is_none()
            && !self.context.clock.is_virtual()
    }

    fn age(&self, stamp: Stamp) -> Duration {
        Millis(self.context.clock.now().as_millisecond().saturating_sub(stamp.modified)).duration()
    }

    /// How long a new file must stay the same. A short `delay` keeps it short.
    pub(crate) fn quiet_period(&self) -> Duration {
        let delay = self.source.options.delay.duration();
        match self.source.folder.login {
            Some(_) => delay.saturating_mul(4).min(MAX_REMOTE_QUIET),
            None => delay.min(MAX_LOCAL_QUIET),
        }
    }

    /// How much longer to wait before taking a file. The files of one listing wait together.
    pub(crate) fn quiet_wait(
        &self,
        file: &ListedFile,
        listed_at: Duration,
        quiet: Duration,
    ) -> Duration {
        if !self.waits_for_writers() || self.source.lock.changed.is_some() {
            return Duration::ZERO;
        }
        let since_listing = self.context.clock.elapsed().saturating_sub(listed_at);
        if since_listing >= quiet {
            return Duration::ZERO;
        }
        let skew = if self.source.folder.login.is_some() { MAX_CLOCK_SKEW } else { Duration::ZERO };
        quiet.saturating_sub(since_listing.max(self.age(file.stamp).saturating_sub(skew)))
    }

    /// Notes that a file has changed since it was listed, and says whether it must be left for now.
    pub(crate) fn note_growth(&self, path: &EcoString, stamp: Stamp) -> bool {
        if self.waits_for_writers() && self.source.lock.changed.is_none() {
            difference::FILE_BEING_WRITTEN.announce();
            self.state.lock().growing.insert(path.clone(), (stamp, self.context.clock.elapsed()));
        }
        self.waits_for_writers()
    }

    /// Drops from a listing the files that are known to be unfinished. What was learnt of other
    /// processes no longer than `max_age` ago is not asked again.
    pub(crate) async fn drop_unfinished(&self, files: &mut Vec<ListedFile>, max_age: Duration) {
        if !self.waits_for_writers() || files.is_empty() {
            return;
        }
        let now = self.context.clock.elapsed();
        self.drop_growing(files, now);
        if self.source.folder.login.is_some() || files.is_empty() {
            return;
        }
        let known = self.state.lock().open_for_writing.clone();
        let open = match known.filter(|(_, at)| now.saturating_sub(*at) < max_age) {
            Some((open, _)) => open,
            None => {
                let folder = self.absolute_folder.clone();
                let open = blocking(move || open_for_writing(Path::new(folder.as_str()))).await;
                self.state.lock().open_for_writing = Some((open.clone(), now));
                open
            }
        };
        for ListedFile { path, stamp, .. } in
            files.extract_if(.., |file| open.contains(&file.relative))
        {
            difference::FILE_BEING_WRITTEN.announce_if(|| self.source.lock.changed.is_none());
            if self.age(stamp) > STALLED
                && self.state.lock().note_problem(eco_format!("{path} open"))
            {
                let line = format_args!(
                    "{path} is left until its writer closes it; `readLock=none` takes it as it is"
                );
                self.log(Level::Warn, line);
            }
        }
    }

    fn drop_growing(&self, files: &mut Vec<ListedFile>, now: Duration) {
        let growing = &mut self.state.lock().growing;
        for file in files.iter() {
            if let Some(seen) = growing.get_mut(&file.path).filter(|seen| seen.0 != file.stamp) {
                *seen = (file.stamp, now);
            }
        }
        growing.retain(|_, (_, changed_at)| now.saturating_sub(*changed_at) < QUIET_AFTER_GROWTH);
        files.retain(|file| !growing.contains_key(&file.path));
    }
}

/// The paths inside `folder` that other processes have open for writing, as far as Linux tells.
#[cfg(target_os = "linux")]
fn open_for_writing(folder: &Path) -> HashSet<EcoString> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let Ok(folder) = folder.canonicalize() else { return HashSet::default() };
    let entries = |path: &Path| fs::read_dir(path).into_iter().flatten().flatten();
    let is_other_process = |entry: &fs::DirEntry| {
        let id = entry.file_name().to_str().and_then(|name| name.parse::<u32>().ok());
        id.is_some_and(|id| id != std::process::id())
    };
    let written_path = |descriptor: fs::DirEntry| {
        let target = fs::read_link(descriptor.path()).ok()?;
        let inside = target.strip_prefix(&folder).ok()?.to_str()?;
        // The link's own mode says how the file was opened.
        let is_writable = descriptor.metadata().ok()?.permissions().mode() & 0o200 != 0;
        is_writable.then(|| EcoString::from(inside))
    };
    let processes = entries(Path::new("/proc")).filter(is_other_process);
    let descriptors = processes.flat_map(|process| entries(&process.path().join("fd")));
    descriptors.filter_map(written_path).collect()
}

#[cfg(not(target_os = "linux"))]
fn open_for_writing(_: &Path) -> HashSet<EcoString> {
    HashSet::default()
}
