//! The few operations that a local disk and a server have in common.

use std::hash::BuildHasher;
use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use arriero_core::endpoint::BoxFuture;
use arriero_core::value::Fault;
use arriero_core::{class, fault};
use ecow::EcoString;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::content::Content;
use super::path;

/// A larger local file is not read until a step needs it.
pub(crate) const EAGER_BYTES: u64 = 8 << 20;

/// The field of a [`failure`] that holds the code with which an FTP server has refused.
pub(crate) const REPLY_CODE: &str = "code";

/// An operation under way.
pub(crate) type Operation<'a, T> = BoxFuture<'a, io::Result<T>>;

/// Somewhere that keeps files. A path that does not exist fails with [`io::ErrorKind::NotFound`].
pub(crate) trait Storage: Send + Sync {
    /// The size and age of a file.
    fn stamp<'a>(&'a self, path: &'a str) -> Operation<'a, Stamp>;
    /// The plain files and the folders in a folder.
    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>>;
    /// The first `length` bytes of a file.
    fn read<'a>(&'a self, path: &'a str, length: u64) -> Operation<'a, Vec<u8>>;
    /// Opens a file to be read later; `None` where that cannot be done.
    fn open(&self, _path: &str) -> Option<io::Result<std::fs::File>> {
        None
    }
    /// Writes a file, in a folder that exists. A write that fails is taken back, if it can be.
    fn store<'a>(
        &'a self,
        path: &'a str,
        content: &'a Content,
        mode: Mode,
        flush: Flush,
    ) -> Operation<'a, ()>;
    /// Writes a small file that need not outlast a power cut, such as a lock's marker.
    fn write<'a>(&'a self, path: &'a str, bytes: &'a [u8], mode: Mode) -> Operation<'a, ()> {
        Box::pin(async move { self.store(path, &bytes.into(), mode, Flush::Never).await })
    }
    /// Where a draft must be renamed to, to take the place of `path`. `None` if what is there can
    /// only be written to, such as a pipe or a device.
    fn destination<'a>(&'a self, path: &'a str) -> Operation<'a, Option<Destination>>;
    /// Gives a draft its final name. Unless it `replaces`, a file of that name makes it fail with
    /// [`io::ErrorKind::AlreadyExists`].
    fn publish<'a>(&'a self, draft: &'a str, path: &'a str, replaces: bool) -> Operation<'a, ()>;
    /// Renames a file, over any other of that name.
    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()>;
    /// Deletes a file.
    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()>;
    /// Sets the permissions of a file or a folder, in Unix's terms.
    fn set_permissions<'a>(&'a self, _path: &'a str, _bits: u32) -> Operation<'a, ()> {
        Box::pin(async { Err(io::Error::other("its permissions cannot be set")) })
    }
    /// Sets when a file last changed. As in Camel, on a server it stays as it is.
    fn set_modified<'a>(&'a self, _path: &'a str, _time: SystemTime) -> Operation<'a, ()> {
        Box::pin(async { Ok(()) })
    }
    /// Whether another process holds a lock for writing on a file.
    fn is_locked(&self, _path: &str) -> bool {
        false
    }
    /// Makes sure that a folder and its parents exist.
    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()>;
}

/// What a write does about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Replace,
    Append,
    /// Fails.
    New,
    /// Fails. The new file is to replace one with this access, and gets the same.
    Draft(Option<Access>),
}

/// When what was written is made to outlast a power cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flush {
    Never,
    /// At the latest, before an input is acknowledged.
    Later,
    Now,
}

/// The name that a draft is to get.
pub(crate) struct Destination {
    /// With any symbolic link followed, so that the link stays.
    pub path: EcoString,
    /// That of the file which has the name now.
    pub access: Option<Access>,
}

/// Who may do what with a file, in Unix's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access {
    pub permissions: u32,
    pub user: Option<u32>,
    pub group: Option<u32>,
}

/// What tells one version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub length: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
}

/// A name in a folder.
pub(crate) struct Entry {
    pub name: EcoString,
    /// `None` for a folder.
    pub stamp: Option<Stamp>,
}

/// Runs an operation that creates `path`. Its folder is made only if that turns out to be needed.
pub(crate) async fn with_folder<'a>(
    storage: &dyn Storage,
    path: &str,
    operation: impl Fn() -> Operation<'a, ()>,
) -> io::Result<()> {
    if unless_missing(operation().await)?.is_none() {
        storage.create_folder(path::split(path).0).await?;
        operation().await?;
    }
    Ok(())
}

/// `None` for a path that does not exist.
pub(crate) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The exception that Camel's file components throw for everything.
pub(crate) fn failure(message: std::fmt::Arguments) -> Fault {
    fault!("org.apache.camel.component.file.GenericFileOperationFailedException", "{message}")
}

/// A [`failure`] for this reason. As in Camel, an FTP server's refusal is part of it, and no cause.
pub(crate) fn failure_from(message: std::fmt::Arguments, cause: Fault) -> Fault {
    match (cause.field(REPLY_CODE), cause.message()) {
        (Some(code), Some(reply)) => {
            failure(format_args!("{message}: {reply}")).with(REPLY_CODE, code.clone())
        }
        _ => failure(message).caused_by(cause),
    }
}

/// Turns an error into a [`failure`] to do `action` ("store file") on `path`.
pub(crate) fn cannot<'a>(action: &'a str, path: &'a str) -> impl Fn(io::Error) -> Fault + 'a {
    move |error| {
        let cause = error.downcast::<Fault>().unwrap_or_else(|error| {
            let class = match error.kind() {
                io::ErrorKind::NotFound => class!("java.nio.file.NoSuchFileException"),
                io::ErrorKind::PermissionDenied => class!("java.nio.file.AccessDeniedException"),
                _ => class!("java.nio.file.FileSystemException"),
            };
            Fault::new(class, Some(error.to_string().into()))
        });
        failure_from(format_args!("Cannot {action}: {path}"), cause)
    }
}

/// Makes writes to one name take turns. Names share a fixed number of locks.
pub(crate) struct WriteLocks([Arc<Mutex<()>>; 32]);

impl Default for WriteLocks {
    fn default() -> Self {
        WriteLocks(std::array::from_fn(|_| Arc::default()))
    }
}

impl WriteLocks {
    /// Waits for two names, which may be the same one.
    pub(crate) async fn lock(&self, paths: [&str; 2]) -> [Option<OwnedMutexGuard<()>>; 2] {
        let hasher = foldhash::quality::FixedState::default();
        let [a, b] = paths.map(|path| hasher.hash_one(path) as usize % self.0.len());
        let lock = |index: usize| self.0[index].clone().lock_owned();
        // Always in one order, so that two writers never wait for each other.
        let first = lock(a.min(b)).await;
        let second = if a == b { None } else { Some(lock(a.max(b)).await) };
        [Some(first), second]
    }
}
