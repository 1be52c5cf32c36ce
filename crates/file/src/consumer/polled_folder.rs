//! A running consumer's folder, and the taking of one file from it.

use std::fmt;
use std::io::ErrorKind;
use std::sync::{Arc, Weak};
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{Retained, Wiring};
use arriero_core::exchange::names::FILE_NAME;
use arriero_core::exchange::{Context, Exchange, Level};
use arriero_core::options::Secret;
use arriero_core::value::{Class, Fault, FileBody, Stored, Value};
use ecow::{EcoString, eco_format};
use parking_lot::Mutex;

use super::FileConsumer;
use super::completion::{Claim, Completion};
use super::filter::MARKER_SUFFIX;
use super::found::ListedFile;
use super::state::PollState;
use super::writers::fingerprint;
use crate::folder::Backend;
use crate::path;
use crate::remote::Remote;
use crate::storage::{
    EAGER_BYTES, Mode, Stamp, Storage, cannot, failure, unless_missing, with_folder,
};

const HOST_KEY_REFUSAL: Class = arriero_core::class!("com.jcraft.jsch.JSchHostKeyException");

/// One endpoint's folder, with what is known about its files.
pub(crate) struct PolledFolder {
    pub(super) source: Arc<FileConsumer>,
    pub backend: Backend,
    pub absolute_folder: EcoString,
    pub state: Arc<Mutex<PollState>>,
    pub context: Arc<Context>,
}

#[derive(Default)]
struct PolledFolders(Mutex<std::collections::HashMap<Secret, Weak<PolledFolder>>>);

/// Whether a server's key was refused.
pub(super) fn is_key_refused(fault: &Fault) -> bool {
    fault.is_among(&[HOST_KEY_REFUSAL])
}

impl PolledFolder {
    /// The application's one instance for this endpoint. If the routes spell its address out, the
    /// files
    /// that it has processed are remembered across a reload.
    pub(super) fn shared(
        source: Arc<FileConsumer>,
        wiring: &Wiring,
        is_fixed: bool,
    ) -> Arc<PolledFolder> {
        let folders = wiring.shared::<PolledFolders>();
        let mut folders = folders.0.lock();
        if let Some(polled) = folders.get(&source.identity).and_then(Weak::upgrade) {
            return polled;
        }
        let folder = &source.folder;
        let on_disk = wiring.context.files.resolve(folder.path.as_str());
        let absolute_folder = match on_disk.and_then(std::path::absolute) {
            Ok(absolute) if folder.login.is_none() => absolute.to_string_lossy().as_ref().into(),
            _ => folder.path.clone(),
        };
        let state = if is_fixed && source.options.idempotent == Some(true) {
            let state =
                wiring.shared::<Retained>().get::<Mutex<PollState>>(source.identity.expose());
            state.lock().pass_to(&wiring.context);
            state
        } else {
            Arc::default()
        };
        let polled = Arc::new(PolledFolder {
            backend: folder.backend(wiring),
            absolute_folder,
            state,
            context: wiring.context.clone(),
            source,
        });
        folders.retain(|_, polled| polled.strong_count() > 0);
        folders.insert(polled.source.identity.clone(), Arc::downgrade(&polled));
        polled
    }

    /// Logs a problem when it begins, and not again on every poll.
    pub(crate) fn warn_once(&self, what: fmt::Arguments, fault: &Fault) {
        // One outage fails in several ways. Only a refused key counts as a new problem during it.
        if self.state.lock().note_problem(eco_format!("{what} {}", is_key_refused(fault))) {
            self.log(Level::Warn, format_args!("{what}: {fault:#}"));
        }
    }

    /// Logs under the component's name.
    pub(crate) fn log(&self, level: Level, message: fmt::Arguments) {
        self.context.log(level, self.logger(), message);
    }

    /// The component's name.
    pub(crate) fn logger(&self) -> &'static str {
        self.source.folder.login.as_ref().map_or("file", Remote::logger)
    }

    /// Waits until `readLock: changed` takes the file to be complete. The listing, made at
    /// `listed`, counts as the first look, so the files of one poll wait together.
    pub(crate) async fn is_complete(
        &self,
        file: &mut ListedFile,
        listed: Duration,
    ) -> Result<bool, Fault> {
        let (Some(lock), None) = (&self.source.lock.changed, &file.pre_moved) else {
            return Ok(true);
        };
        let clock = &self.context.clock;
        let mut seen = listed;
        let deadline = lock.timeout.map(|timeout| clock.elapsed() + timeout);
        loop {
            let now = clock.now().as_millisecond();
            let wait = lock.remaining(file.stamp, clock.elapsed() - seen, now);
            if deadline.is_some_and(|deadline| clock.elapsed() + wait > deadline) {
                return Ok(false);
            }
            if !wait.is_zero() {
                tokio::time::sleep(wait).await;
            }
            let path = file.path.clone();
            let look = async move |storage: Arc<dyn Storage>| {
                unless_missing(storage.stamp(&path).await).map_err(cannot("retrieve file", &path))
            };
            match self.backend.with_storage(look).await? {
                Some(stamp) if stamp != file.stamp => (file.stamp, seen) = (stamp, clock.elapsed()),
                same => return Ok(same.is_some_and(|stamp| lock.has_content(stamp))),
            }
        }
    }

    /// Puts a file into `exchange`, unless it has gone or somebody else has it. The same
    /// storage job moves or deletes the `previous` files, which saves a change of thread.
    pub(crate) async fn take(
        self: &Arc<Self>,
        mut claim: Claim,
        previous: Vec<Completion>,
        exchange: &mut Exchange,
    ) -> Result<Option<Claim>, Fault> {
        let source = &self.source;
        let leftovers = claim.file.pre_moved.is_some().then(|| claim.file.path.clone());
        let pre_move = match &source.options.pre_move {
            Some(to) if leftovers.is_none() => Some(to.of(&claim.file, self, exchange)?),
            _ => None,
        };
        let job = async move |storage: Arc<dyn Storage>| {
            for completion in previous {
                completion.run(&*storage).await;
            }
            let content = claim.fetch(&*storage, pre_move).await;
            if !matches!(content, Ok(Some(_))) {
                claim.delete_marker(&*storage).await;
            }
            Ok(content?.map(|content| (claim, content)))
        };
        let taken = self.backend.with_storage(job).await?;
        if let Some(path) = leftovers {
            difference::FILE_STRANDED.announce();
            self.state.lock().leftovers.remove(&path);
        }
        let Some((claim, content)) = taken else { return Ok(None) };
        let headers = &mut exchange.message.headers;
        claim.file.describe(self, headers);
        if source.folder.options.flatten {
            headers.set(&FILE_NAME, path::split(&claim.file.name).1);
        }
        source.folder.report_transfer(headers);
        let body = match content {
            Value::Bytes(bytes) => FileBody::described(bytes, headers).into(),
            stored => stored,
        };
        exchange.message.set_body(body);
        if let Some(charset) = source.folder.options.charset {
            exchange.set_charset(charset);
        }
        Ok(Some(claim))
    }
}

impl Claim {
    async fn fetch(
        &mut self,
        storage: &dyn Storage,
        pre_move: Option<EcoString>,
    ) -> Result<Option<Value>, Fault> {
        let source = self.polled.source.clone();
        if source.lock.minds_locks && storage.is_locked(&self.file.path) {
            return Ok(None);
        }
        if source.lock.uses_marker {
            let marker = eco_format!("{}{MARKER_SUFFIX}", self.file.path);
            match storage.write(&marker, &[], Mode::New).await {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(None),
                created => created.map_err(cannot("store file", &marker))?,
            }
            self.marker = Some(marker);
        }
        if let Some(pre_moved) = self.file.pre_moved.take() {
            self.file = self.file.moved_to(pre_moved, &source.folder.path);
        }
        let path = self.file.path.clone();
        let cannot_retrieve = cannot("retrieve file", &path);
        let stamp = unless_missing(storage.stamp(&path).await).map_err(&cannot_retrieve)?;
        let Some(stamp) = stamp else { return Ok(None) };
        if stamp != self.file.stamp {
            let is_guarded = !self.is_shared() && self.polled.note_growth(&path, stamp);
            if is_guarded || source.lock.changed.is_some() {
                return Ok(None);
            }
        }
        let limit = self.polled.context.config.limits.file_size;
        let opened = (stamp.length > EAGER_BYTES).then(|| storage.open(&path)).flatten();
        if opened.is_none() && stamp.length > limit.most as u64 {
            return Err(failure(format_args!(
                "Cannot retrieve file: {path} is over {limit}, and stays where it is"
            )));
        }
        self.file.stamp = stamp;
        let content = match opened {
            Some(file) => {
                let path = path.clone();
                let Stamp { length, modified } = stamp;
                file.map(|file| Stored { file: file.into(), path, length, modified, limit }.into())
            }
            None => storage.read(&path, stamp.length).await.map(|bytes| bytes.as_slice().into()),
        };
        let Some(content) = unless_missing(content).map_err(cannot_retrieve)? else {
            return Ok(None);
        };
        if let Value::Bytes(bytes) = &content {
            self.fingerprint = Some(fingerprint(bytes));
        }
        if let Some(to) = pre_move {
            let moved =
                unless_missing(with_folder(storage, &to, || storage.rename(&path, &to)).await);
            if moved.map_err(cannot("rename file", &path))?.is_none() {
                return Ok(None);
            }
            self.file = self.file.moved_to(to, &source.folder.path);
        }
        Ok(Some(content))
    }
}
