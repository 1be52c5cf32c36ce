//! The local disk. Each operation blocks and is ready at once, so a whole job leaves the
//! runtime only once.

use std::fs::{self, File, Metadata};
use std::future::ready;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use arriero_core::endpoint::{Wiring, blocking};
use arriero_core::exchange::Context;
use arriero_runtime::operation_hook::OperationHook;
use arriero_runtime::operation_hook::ServerOperation::{
    self, RemoveLocalFile, RenameLocalFile, WriteLocalFile,
};
use futures_util::FutureExt;
use jiff::Timestamp;
use tempfile::{NamedTempFile, TempPath};

use super::content::Content;
use super::durable::Syncer;
use super::storage::{
    Access, Destination, Entry, Flush, Mode, Operation, Stamp, Storage, unless_missing,
};
use super::unnamed;

/// The files of this machine, as an application sees them.
pub(crate) struct Disk {
    context: Arc<Context>,
    syncer: Syncer,
    hook: Option<Arc<OperationHook>>,
}

impl Disk {
    /// The disk of this application.
    pub(crate) fn new(wiring: &Wiring) -> Disk {
        Disk { context: wiring.context.clone(), syncer: Syncer::new(wiring), hook: wiring.find() }
    }

    /// Waits, before a write, if too many earlier ones are still to be synced.
    pub(crate) async fn make_room(&self) {
        self.syncer.make_room().await;
    }

    /// Runs a job that waits for nothing but this storage.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let run = || job.now_or_never().expect("a job on the disk never waits");
        if !self.context.clock.is_virtual() {
            return blocking(run).await;
        }
        // On a thread of its own, it could end before or after other work from one run to the next.
        let outcome = run();
        tokio::task::yield_now().await;
        outcome
    }

    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        self.context.files.resolve(if path.is_empty() { "." } else { path })
    }

    fn at<T: Send + 'static>(
        &self,
        path: &str,
        operation: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Operation<'static, T> {
        Box::pin(ready(self.locate(path).and_then(|path| operation(&path))))
    }

    /// Makes a change to the file at `path`, if a test's hook lets it.
    fn change(
        &self,
        operation: ServerOperation,
        path: &str,
        perform: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Operation<'static, ()> {
        self.at(path, |located| match &self.hook {
            None => perform(located),
            Some(hook) => {
                let error = || io::Error::other("Input/output error");
                hook.run(
                    operation,
                    &super::path::without_hidden_name(path),
                    || perform(located),
                    error,
                )
            }
        })
    }

    fn write_file(
        &self,
        path: &Path,
        content: &Content,
        mode: Mode,
        flush: Flush,
    ) -> io::Result<()> {
        // The long copy of a large file has no name until it ends, so a crash leaves nothing of it.
        let is_long = matches!(mode, Mode::Draft(_)) && content.stored().is_some();
        let unnamed = is_long.then(|| unnamed::create_beside(path)).flatten();
        let needs_name = unnamed.is_some();
        let mut file = unnamed.map_or_else(|| open_to_write(path, mode), Ok)?;
        if let Mode::Draft(Some(access)) = mode {
            grant(&file, access);
        }
        let before = file.metadata()?;
        let mut written = content.pieces().try_for_each(|piece| file.write_all(&piece?));
        if needs_name {
            written = written.and_then(|()| unnamed::link(&file, path));
        }
        // What went to a pipe or a device can be neither synced nor taken back.
        if !before.is_file() {
            return written;
        }
        let flushed = written.and_then(|()| match flush {
            Flush::Never => Ok(()),
            Flush::Later => self.syncer.file_later(&file, &before, path),
            Flush::Now => self.syncer.file_now(&file),
        });
        let is_new = before.len() == 0;
        if flushed.is_err() {
            // The part that was written would pass for the whole. A link is not deleted.
            file.set_len(before.len()).ok();
            if is_new && !path.is_symlink() {
                fs::remove_file(path).ok();
            }
        } else if is_new && flush != Flush::Never && !matches!(mode, Mode::Draft(_)) {
            self.syncer.name_later(path);
        }
        flushed
    }

    fn move_file(&self, from: &Path, to: &Path) -> io::Result<()> {
        match fs::rename(from, to) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            other => return other,
        }
        // On the other disk it has a hidden name until it is whole.
        let draft = NamedTempFile::new_in(to.parent().unwrap_or(to))?;
        fs::copy(from, &draft)?;
        self.syncer.file_now(draft.as_file())?;
        draft.persist(to)?;
        self.syncer.name_now(to)?;
        fs::remove_file(from)
    }

    fn move_to_free_name(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut draft = TempPath::try_from_path(from)?;
        draft.disable_cleanup(true);
        match draft.persist_noclobber(to).map_err(io::Error::from) {
            // Not every file system can refuse a name and rename in one step.
            Err(_) if to.symlink_metadata().is_err() => self.move_file(from, to),
            other => other,
        }
    }
}

impl Storage for Disk {
    fn stamp<'a>(&'a self, path: &'a str) -> Operation<'a, Stamp> {
        self.at(path, |path| Ok(stamp(&fs::metadata(path)?)))
    }

    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>> {
        self.at(folder, |folder| {
            fs::read_dir(folder)?
                .filter_map(|item| item.and_then(|item| entry(folder, &item)).transpose())
                .collect()
        })
    }

    fn read<'a>(&'a self, path: &'a str, length: u64) -> Operation<'a, Vec<u8>> {
        self.at(path, |path| {
            let mut content = Vec::with_capacity(length as usize);
            File::open(path)?.take(length).read_to_end(&mut content)?;
            Ok(content)
        })
    }

    fn open(&self, path: &str) -> Option<io::Result<File>> {
        Some(self.locate(path).and_then(File::open))
    }

    fn store<'a>(
        &'a self,
        path: &'a str,
        content: &'a Content,
        mode: Mode,
        flush: Flush,
    ) -> Operation<'a, ()> {
        self.change(WriteLocalFile, path, |path| self.write_file(path, content, mode, flush))
    }

    fn destination<'a>(&'a self, path: &'a str) -> Operation<'a, Option<Destination>> {
        self.at(path, |located| {
            let Some(old) = unless_missing(located.symlink_metadata())? else {
                return Ok(Some(Destination { path: path.into(), access: None }));
            };
            if !old.is_symlink() {
                return replacing(path, located, &old);
            }
            let Some(target) = file_behind_link(located) else { return Ok(None) };
            let Some(name) = target.to_str() else { return Ok(None) };
            replacing(name, &target, &target.metadata()?)
        })
    }

    fn publish<'a>(&'a self, draft: &'a str, path: &'a str, replaces: bool) -> Operation<'a, ()> {
        self.change(RenameLocalFile, path, |path| {
            let draft = self.locate(draft)?;
            if replaces {
                self.move_file(&draft, path)?;
            } else {
                self.move_to_free_name(&draft, path)?;
            }
            self.syncer.name_later(path);
            Ok(())
        })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        self.change(RenameLocalFile, to, |to| self.move_file(&self.locate(from)?, to))
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        self.change(RemoveLocalFile, path, |path| fs::remove_file(path))
    }

    #[cfg(unix)]
    fn set_permissions<'a>(&'a self, path: &'a str, bits: u32) -> Operation<'a, ()> {
        use std::os::unix::fs::PermissionsExt;

        self.at(path, |path| fs::set_permissions(path, fs::Permissions::from_mode(bits)))
    }

    fn set_modified<'a>(&'a self, path: &'a str, time: SystemTime) -> Operation<'a, ()> {
        self.at(path, |path| File::options().append(true).open(path)?.set_modified(time))
    }

    /// Java's `FileLock` is the lock of `fcntl`.
    #[cfg(unix)]
    fn is_locked(&self, path: &str) -> bool {
        use rustix::fs::{FlockOperation::NonBlockingLockShared, fcntl_lock};
        use rustix::io::Errno;

        let Ok(file) = self.locate(path).and_then(File::open) else { return false };
        matches!(fcntl_lock(&file, NonBlockingLockShared), Err(Errno::AGAIN | Errno::ACCESS))
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        self.at(folder, |folder| {
            let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
            let missing = Vec::from_iter(folder.ancestors().take_while(is_missing));
            fs::create_dir_all(folder)?;
            for made in missing {
                self.syncer.name_later(made);
            }
            Ok(())
        })
    }
}

fn open_to_write(path: &Path, mode: Mode) -> io::Result<File> {
    let mut options = File::options();
    match mode {
        Mode::Replace => options.write(true).create(true).truncate(true),
        Mode::Append => options.append(true).create(true),
        Mode::New | Mode::Draft(_) => options.write(true).create_new(true),
    };
    // Nobody else may open it before it has the permissions of the file that it replaces.
    #[cfg(unix)]
    if let Mode::Draft(Some(_)) = mode {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.open(path)
}

/// Only root can give a file away, and some file systems have no owners or permissions.
#[cfg(unix)]
fn grant(file: &File, Access { permissions, user, group }: Access) {
    use std::os::unix::fs::{PermissionsExt, fchown};

    fchown(file, user, group).or_else(|_| fchown(file, None, group)).ok();
    file.set_permissions(fs::Permissions::from_mode(permissions)).ok();
}

#[cfg(not(unix))]
fn grant(_: &File, _: Access) {}

/// The destination that `old` is, which the route calls `name`. A rename would pass over a file's
/// protection against writing, so that is checked here.
fn replacing(name: &str, located: &Path, old: &Metadata) -> io::Result<Option<Destination>> {
    if !old.is_file() {
        return Ok(None);
    }
    #[cfg(unix)]
    let access = {
        use std::os::unix::fs::MetadataExt;

        let allowed = rustix::fs::access(located, rustix::fs::Access::WRITE_OK);
        unless_missing(allowed.map_err(io::Error::from))?;
        Some(Access {
            permissions: old.mode() & 0o777,
            user: Some(old.uid()),
            group: Some(old.gid()),
        })
    };
    #[cfg(not(unix))]
    let access = File::options().write(true).open(located).map(|_| None::<Access>)?;
    Ok(Some(Destination { path: name.into(), access }))
}

/// Where a chain of symbolic links ends. `None` if that is nowhere, or if the chain stands for an
/// open file, as `/dev/stdout` does.
fn file_behind_link(link: &Path) -> Option<PathBuf> {
    // This fails for a circle, so the loop ends.
    let target = link.canonicalize().ok()?;
    let mut link = std::path::absolute(link).ok()?;
    while let Ok(next) = link.read_link() {
        let folder = link.parent()?.canonicalize().ok()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev") {
            return None;
        }
        link = folder.join(next);
    }
    Some(target)
}

/// Leaves out what has just gone, pipes and devices, and links that lead nowhere or in a circle.
fn entry(folder: &Path, item: &fs::DirEntry) -> io::Result<Option<Entry>> {
    let Some(mut metadata) = unless_missing(item.metadata())? else { return Ok(None) };
    if metadata.is_symlink() {
        match item.path().canonicalize() {
            Ok(target) if !folder.canonicalize()?.starts_with(&target) => {
                metadata = fs::metadata(target)?;
            }
            _ => return Ok(None),
        }
    }
    Ok((metadata.is_file() || metadata.is_dir()).then(|| Entry {
        name: item.file_name().to_string_lossy().as_ref().into(),
        stamp: metadata.is_file().then(|| stamp(&metadata)),
    }))
}

fn stamp(metadata: &Metadata) -> Stamp {
    let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    Stamp { length: metadata.len(), modified: modified.map_or(0, Timestamp::as_millisecond) }
}
