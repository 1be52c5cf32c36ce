//! What a consumer remembers from one poll to the next.

use std::cmp::Reverse;
use std::sync::{Arc, Weak};
use std::time::Duration;

use arriero_core::difference;
use arriero_core::exchange::Context;
use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::backlog::Backlog;
use super::completion::Disposal;
use super::found::ListedFile;
use crate::storage::Stamp;

/// How many processed files are remembered after they have left the folder.
const MAX_REMOVED_KEYS: usize = 1000;

/// It grows with the folder, not with time.
#[derive(Default)]
pub(crate) struct PollState {
    /// The paths of files that are taken and not yet moved or deleted.
    pub taken: HashSet<EcoString>,
    /// The versions of those files that the last listing found.
    pub relisted: Vec<(EcoString, Stamp)>,
    /// The files that were seen to change, and when each was last seen to.
    pub growing: HashMap<EcoString, (Stamp, Duration)>,
    /// The files that other processes had open for writing, and when that was.
    pub open_for_writing: Option<(HashSet<EcoString>, Duration)>,
    /// What is left of the last listing of a `pollEnrich`.
    pub backlog: Backlog,
    /// The files that `pollEnrich` only reads, while their exchanges last, if somebody watches.
    pub readers: HashMap<EcoString, Weak<()>>,
    /// Moves and deletions that failed, to be tried again, under the same paths.
    pub pending_disposals: HashMap<EcoString, Disposal>,
    /// The files that an earlier run left where `preMove` put them, until they are taken.
    pub leftovers: HashMap<EcoString, ListedFile>,
    /// Whether the folder has been listed since the start.
    pub has_listed: bool,
    /// The key of each file that an idempotent consumer took, with the last poll that saw it.
    seen: HashMap<EcoString, u64>,
    /// Each problem that was logged, with the last poll that met it.
    logged: HashMap<EcoString, u64>,
    poll: u64,
    /// The application that it belongs to, if it outlasts a reload.
    owner: Weak<Context>,
}

impl PollState {
    /// Gives it to a new consumer. After a reload that one remembers; after a restart of its route
    /// it does not, as in Camel.
    pub(crate) fn pass_to(&mut self, application: &Arc<Context>) {
        let owner = Arc::downgrade(application);
        if self.owner.ptr_eq(&owner) {
            *self = PollState::default();
        }
        self.owner = owner;
    }

    /// Starts a poll, forgetting the problems that are over.
    pub(crate) fn next_poll(&mut self) {
        let last = self.poll;
        self.logged.retain(|_, met| *met == last);
        self.poll += 1;
    }

    /// Drops from a listing the files that are taken or were processed before.
    pub(crate) fn keep_new(&mut self, files: &mut Vec<ListedFile>) {
        let listed = files.len();
        let taken = files.iter().filter(|file| self.taken.contains(&file.path));
        self.relisted = taken.map(|file| (file.path.clone(), file.stamp)).collect();
        files.retain(|file| {
            if let Some(last_poll) = file.key.as_ref().and_then(|key| self.seen.get_mut(key)) {
                *last_poll = self.poll;
                return false;
            }
            !self.taken.contains(&file.path)
        });
        difference::FILE_NOOP_LIMIT.announce_if(|| {
            self.seen.values().filter(|&&poll| poll == self.poll).count() > MAX_REMOVED_KEYS
        });
        if self.seen.len() > listed + 2 * MAX_REMOVED_KEYS {
            let mut keys: Vec<_> = self.seen.drain().collect();
            keys.sort_unstable_by_key(|&(_, poll)| Reverse(poll));
            self.seen = keys.into_iter().take(listed + MAX_REMOVED_KEYS).collect();
        }
    }

    /// Marks a file as taken, unless it or another with its key already is.
    pub(crate) fn take(&mut self, file: &ListedFile) -> bool {
        let is_free = !file.key.as_ref().is_some_and(|key| self.seen.contains_key(key))
            && self.taken.insert(file.path.clone());
        if is_free && let Some(key) = &file.key {
            self.seen.insert(key.clone(), self.poll);
        }
        is_free
    }

    /// Lets a file with this key be taken again.
    pub(crate) fn forget(&mut self, key: &str) {
        self.seen.remove(key);
    }

    /// Records a problem, and says whether it is new: the last poll did not meet it.
    pub(crate) fn note_problem(&mut self, problem: EcoString) -> bool {
        self.logged.insert(problem, self.poll).is_none()
    }
}
