//! Reads the files of a folder: lists them, takes each one, and moves or deletes it once it is
//! processed.

mod backlog;
mod completion;
mod fetch;
mod filter;
mod found;
mod input;
mod leftovers;
mod listing;
mod lock;
mod moving;
mod order;
mod polled_folder;
mod state;
mod writers;

use std::sync::Arc;

use arriero_core::endpoint::{ConsumerConfig, Inlet, ProducerConfig, Wiring};
use arriero_core::exchange::Pattern;
use arriero_core::options::{Millis, Secret, Settings, Uri};
use arriero_core::value::Fault;
use arriero_core::{fault, options};
use arriero_lang::Expression;
use arriero_runtime::driver::{ScheduleOptions, drive};
use arriero_syntax::source::Problem;
pub(crate) use filter::FilterOptions;
use input::FileInput;
pub(crate) use lock::LockOptions;
use lock::ReadLock;
use moving::Destination;
use order::Order;
use polled_folder::PolledFolder;

use super::folder::Folder;
use super::storage::Storage;

options! {
    /// When a consumer reads, and what it does with each file afterwards.
    pub struct ConsumerOptions {
        /// The wait before the first poll.
        "initialDelay" => initial_delay: Millis = "1000",
        /// The wait between one poll and the next.
        "delay" => delay: Millis = "500",
        /// How many polls there are; 0 means no limit.
        "repeatCount" => repeat_count: i64 = "0",
        /// Whether `delay` counts from the end of a poll, and not from its start.
        "useFixedDelay" => counts_from_end: bool = "true",
        /// Whether a poll that found files is followed by another at once.
        "greedy" => is_greedy: bool = "false",
        /// Whether a poll that finds nothing sends an empty message.
        "sendEmptyMessageWhenIdle" => sends_when_idle: bool = "false",
        /// Whether the failure of a poll goes to the route's error handler, and not to the log.
        "bridgeErrorHandler" => bridges_failures: bool = "false",
        /// Whether a poll fails if the folder is missing.
        "directoryMustExist" => needs_folder: bool = "false",
        /// With `autoCreate=false`, whether a missing local folder keeps the application from starting.
        "startingDirectoryMustExist" => needs_folder_at_start: bool = "false",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
        /// Whether files are taken in random order.
        "shuffle" => shuffles: bool = "false",
        /// The most files that one poll takes, after sorting; 0 means no limit.
        "maxMessagesPerPoll" => max_per_poll: i32 = "0",
        /// Has no effect: `maxMessagesPerPoll` always applies after sorting.
        "eagerMaxMessagesPerPoll" => _eager_limit: bool = "true",
        /// The order of the files, such as `reverse:file:modified;file:name`. The default is by
        /// name.
        "sortBy" => sort_by: Option<Order>,
        /// Whether files are left where they are. Each is then read once, unless `idempotent` is false.
        "noop" => noop: bool = "false",
        /// Whether a file that was already processed is skipped, until the next start.
        "idempotent" => idempotent: Option<bool>,
        /// The key by which `idempotent` recognises a file. The default is the file's path.
        "idempotentKey" => idempotent_key: Option<Expression>,
        /// Whether a processed file is deleted.
        "delete" => delete: bool = "false",
        /// The folder or the path that a processed file moves to. Local files default to `.camel`.
        "move" => move_to: Option<Destination>,
        /// Where a file moves to if its exchange fails. Without this option the file is tried
        /// again, after a growing pause.
        "moveFailed" => move_failed: Option<Destination>,
        /// Where a file moves to before it is processed. What a crash leaves there is taken at the next start.
        "preMove" => pre_move: Option<Destination>,
    }
}

/// A loaded consumer.
#[derive(Debug)]
struct FileConsumer {
    folder: Folder,
    options: ConsumerOptions,
    filter: FilterOptions,
    lock: ReadLock,
    schedule: ScheduleOptions,
    /// The whole URI. Steps that poll the same one must know what the others have taken.
    identity: Secret,
}

/// Loads a consumer that reads from `folder`.
pub(crate) fn load(
    folder: Option<Folder>,
    uri: &Uri,
    settings: &mut Settings,
) -> Option<Arc<dyn ConsumerConfig>> {
    let schedule = ScheduleOptions::load(settings);
    let options = ConsumerOptions::read(settings);
    let filter = FilterOptions::read(settings);
    let lock = ReadLock::load(&uri.scheme != "file", settings);
    let (folder, mut options) = (folder?, options?);
    if options.delete && options.move_to.is_some() {
        let message = "`delete: true` cannot go with `move`";
        return settings.refuse(Problem::ConflictingOptions, settings.owner.span(), message);
    }
    if options.noop {
        options.move_to = None;
        options.idempotent.get_or_insert(true);
    } else if folder.login.is_none() {
        options.move_to.get_or_insert_with(|| Destination::Folder(".camel".into()));
    }
    let written = uri.options.iter().map(|(name, value)| format!("&{name}={value}"));
    let identity = format!("{}:{}{}", uri.scheme, uri.path, written.collect::<String>());
    let identity = identity.as_str().into();
    Some(Arc::new(FileConsumer {
        folder,
        options,
        filter: filter?,
        lock: lock?,
        schedule: schedule?,
        identity,
    }))
}

impl ConsumerConfig for FileConsumer {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let polled = PolledFolder::shared(self, wiring, true);
        let folder = &polled.source.folder;
        let backend = polled.backend.clone();
        let is_missing =
            || !wiring.context.files.resolve(folder.path.as_str()).is_ok_and(|it| it.is_dir());
        if polled.source.options.needs_folder_at_start
            && !folder.options.auto_create
            && folder.login.is_none()
            && is_missing()
        {
            return Err(fault!(
                "java.io.FileNotFoundException",
                "Starting directory does not exist: {}",
                folder.path
            ));
        }
        // A script may drop a file in as soon as the route has started. A server is not waited for.
        if folder.options.auto_create && folder.login.is_none() {
            let path = folder.path.clone();
            // If this fails, the first poll tries again and says why.
            let create = async move |disk: Arc<dyn Storage>| {
                disk.create_folder(&path).await.ok();
                Ok(())
            };
            wiring.before_start(async move { backend.with_storage(create).await });
        }
        drive(FileInput::new(polled), inlet, wiring);
        Ok(())
    }

    fn polled(self: Arc<Self>, timeout: Millis) -> Result<Arc<dyn ProducerConfig>, &'static str> {
        match self.options.max_per_poll {
            ..=1 => Ok(Arc::new(fetch::PollEnrichConfig { source: self, timeout })),
            _ => Err("`maxMessagesPerPoll`"),
        }
    }
}

impl FileConsumer {
    /// Whether taking a file leaves no trace, so that many exchanges can have it at once.
    fn only_reads(&self) -> bool {
        let options = &self.options;
        let moves = options.delete || options.move_failed.is_some() || options.pre_move.is_some();
        options.noop && options.idempotent == Some(false) && !moves && !self.lock.uses_marker
    }
}
