//! What becomes of a file once its exchange has ended.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::{Exchange, Level};
use arriero_core::value::{Fault, Value};
use ecow::EcoString;
use futures_util::FutureExt;

use super::found::ListedFile;
use super::polled_folder::PolledFolder;
use crate::done_file::DoneFile;
use crate::folder::Backend;
use crate::producer::NAME_PRODUCED;
use crate::storage::{Stamp, Storage, cannot, unless_missing, with_folder};

/// A file that is taken. Dropping this lets it be taken again.
pub(crate) struct Claim {
    pub polled: Arc<PolledFolder>,
    pub file: ListedFile,
    /// The marker file, once this has created it.
    pub marker: Option<EcoString>,
    /// Whether a done file that the whole folder shares goes with this file.
    pub is_last: bool,
    /// The [`fingerprint`](super::writers::fingerprint) of what was read, unless it is very large.
    pub fingerprint: Option<u64>,
    /// Where it was listed, until its exchange has ended.
    listed_at: Option<EcoString>,
}

/// A claim whose exchange has ended. If this is dropped, the next poll does its work.
pub(crate) struct Completion {
    claim: Claim,
    disposal: Option<Disposal>,
}

/// The move or deletion of one file.
#[derive(Clone)]
pub(crate) struct Disposal {
    listed_at: EcoString,
    path: EcoString,
    /// The version that was processed; `None` if the route itself wrote over it.
    stamp: Option<Stamp>,
    action: Result<Action, Fault>,
    done_file: Option<EcoString>,
}

#[derive(Clone)]
enum Action {
    Keep,
    Delete,
    Move(EcoString),
}

impl Claim {
    /// Takes the file, unless another exchange has it.
    pub(crate) fn new(polled: &Arc<PolledFolder>, file: ListedFile) -> Option<Claim> {
        let is_free = polled.state.lock().take(&file);
        is_free.then(|| {
            let mut claim = Claim::shared(polled, file);
            claim.listed_at = Some(claim.file.path.clone());
            claim
        })
    }

    /// Borrows a file that is only read, without keeping others from it.
    pub(crate) fn shared(polled: &Arc<PolledFolder>, file: ListedFile) -> Claim {
        Claim {
            polled: polled.clone(),
            file,
            marker: None,
            is_last: true,
            fingerprint: None,
            listed_at: None,
        }
    }

    /// Whether other exchanges may have the file too.
    pub(crate) fn is_shared(&self) -> bool {
        self.listed_at.is_none()
    }

    /// Deletes the marker file.
    pub(crate) async fn delete_marker(&mut self, storage: &dyn Storage) {
        if let Some(marker) = self.marker.take()
            && let Err(error) = unless_missing(storage.remove(&marker).await)
        {
            self.polled.warn_once(
                format_args!("Cannot unlock {}", self.file.path),
                &cannot("delete file", &marker)(error),
            );
        }
    }

    /// Moves or deletes the file, as the options say for an exchange that ended this way.
    pub(crate) async fn complete(self, exchange: &Exchange, succeeded: bool) {
        Completion::finish_all(Vec::from_iter(self.into_completion(exchange, succeeded))).await;
    }

    /// The work that [`Claim::complete`] would do on the storage, if there is any.
    pub(crate) fn into_completion(
        mut self,
        exchange: &Exchange,
        succeeded: bool,
    ) -> Option<Completion> {
        let disposal = self.disposal(exchange, succeeded);
        if succeeded {
            self.file.key = None;
        }
        if matches!(disposal.action, Ok(Action::Keep))
            && disposal.done_file.is_none()
            && self.marker.is_none()
        {
            return None;
        }
        self.listed_at = None;
        Some(Completion { claim: self, disposal: Some(disposal) })
    }

    fn disposal(&self, exchange: &Exchange, succeeded: bool) -> Disposal {
        let source = &self.polled.source;
        let file = &self.file;
        let options = &source.options;
        let destination = if succeeded { &options.move_to } else { &options.move_failed };
        let action = match destination {
            _ if succeeded && options.delete => Ok(Action::Delete),
            Some(to) => to.of(file, &self.polled, exchange).map(Action::Move),
            None => Ok(Action::Keep),
        };
        let listed_at = self.listed_at.clone().unwrap_or_default();
        let is_over = !options.noop && (succeeded || options.move_failed.is_some());
        let done_file = source.folder.options.done_file.as_ref();
        let done_file = done_file
            .filter(|done| is_over && (self.is_last || matches!(done, DoneFile::Own { .. })))
            .map(|done| done.beside(&listed_at));
        let produced = exchange.message.headers.get(&NAME_PRODUCED).and_then(Value::as_str);
        let stamp = (produced != Some(&file.path)).then_some(file.stamp);
        Disposal { listed_at, path: file.path.clone(), stamp, action, done_file }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Only a disk has markers, and what it is asked is done at once.
        if let (Some(marker), Backend::Disk(disk, _)) = (&self.marker, &self.polled.backend) {
            disk.remove(marker).now_or_never();
        }
        let mut state = self.polled.state.lock();
        if let Some(path) = &self.listed_at {
            state.taken.remove(path);
        }
        if let Some(key) = &self.file.key {
            state.forget(key);
        }
    }
}

impl Completion {
    /// Does the work of all these, which are of one folder, in one storage job.
    pub(crate) async fn finish_all(completions: Vec<Completion>) {
        let Some(backend) = completions.first().map(|first| first.claim.polled.backend.clone())
        else {
            return;
        };
        let job = async move |storage: Arc<dyn Storage>| {
            for completion in completions {
                completion.run(&*storage).await;
            }
            Ok(())
        };
        // If the server is away, the work stays pending, and the next poll says so.
        backend.with_storage(job).await.ok();
    }

    /// Does the work as a part of another job.
    pub(crate) async fn run(mut self, storage: &dyn Storage) {
        let Some(disposal) = &self.disposal else { return };
        let outcome = disposal.apply(storage, &self.claim.polled).await;
        self.claim.delete_marker(storage).await;
        // Taken only now, so that it is still pending if this is dropped half way.
        if let Some(disposal) = self.disposal.take() {
            self.claim.polled.record_disposal(disposal, outcome);
        }
    }
}

impl Drop for Completion {
    fn drop(&mut self) {
        if let Some(disposal) = self.disposal.take() {
            self.claim
                .polled
                .state
                .lock()
                .pending_disposals
                .insert(disposal.listed_at.clone(), disposal);
        }
    }
}

impl Disposal {
    async fn apply(&self, storage: &dyn Storage, polled: &PolledFolder) -> Result<(), Fault> {
        let path = &self.path;
        let now = unless_missing(storage.stamp(path).await).map_err(cannot("find file", path))?;
        if now.zip(self.stamp).is_some_and(|(now, read)| now != read) && *path == self.listed_at {
            difference::FILE_CHANGED_IN_FLIGHT.announce();
            let message =
                format_args!("{path} changed while it was processed, so it is read again");
            polled.log(Level::Warn, message);
            return Ok(());
        }
        match now.map_or(Ok(Action::Keep), |_| self.action.clone())? {
            Action::Keep => {}
            Action::Delete => storage.remove(path).await.map_err(cannot("delete file", path))?,
            Action::Move(to) => with_folder(storage, &to, || storage.rename(path, &to))
                .await
                .map_err(cannot("move file to", &to))?,
        }
        if let Some(done) = &self.done_file {
            unless_missing(storage.remove(done).await).map_err(cannot("delete file", done))?;
        }
        Ok(())
    }
}

impl PolledFolder {
    /// Tries again the moves and deletions that failed. Their files are not processed a second
    /// time.
    pub(crate) async fn retry_disposals(self: &Arc<Self>) {
        let pending_disposals: Vec<_> =
            self.state.lock().pending_disposals.values().cloned().collect();
        for disposal in pending_disposals {
            let polled = self.clone();
            let planned = disposal.clone();
            let job =
                async move |storage: Arc<dyn Storage>| Ok(planned.apply(&*storage, &polled).await);
            // If the server is away, the listing that follows says so.
            let Ok(outcome) = self.backend.with_storage(job).await else { return };
            self.record_disposal(disposal, outcome);
        }
    }

    fn record_disposal(&self, disposal: Disposal, outcome: Result<(), Fault>) {
        let path = disposal.listed_at.clone();
        let mut state = self.state.lock();
        state.pending_disposals.remove(&path);
        match outcome {
            Ok(()) => {
                state.taken.remove(&path);
            }
            Err(fault) => {
                state.pending_disposals.insert(path.clone(), disposal);
                drop(state);
                difference::FILE_MOVE_RETRY
                    .announce_if(|| self.source.options.idempotent != Some(true));
                self.warn_once(format_args!("{path} was processed, but is still there"), &fault);
            }
        }
    }
}
