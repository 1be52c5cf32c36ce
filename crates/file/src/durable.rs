//! Making local writes outlast a power cut.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arriero_core::endpoint::{PendingOutput, Wiring};
use arriero_core::fault;
use ecow::{EcoString, eco_format};

/// Syncs files and folders, at once or with the application's [`PendingOutput`].
#[derive(Clone)]
pub struct Syncer(Option<Arc<PendingOutput>>);

impl Syncer {
    /// Under test nothing is synced, since the files are thrown away.
    pub fn new(wiring: &Wiring) -> Syncer {
        Syncer(wiring.context.permissions.durable_files.then(|| wiring.shared()))
    }

    /// See [`PendingOutput::make_room`].
    pub async fn make_room(&self) {
        if let Some(pending) = &self.0 {
            pending.make_room().await;
        }
    }

    /// Syncs a file now. This blocks.
    pub fn file_now(&self, file: &File) -> io::Result<()> {
        if self.0.is_some() { unless_unsupported(file.sync_data()) } else { Ok(()) }
    }

    /// Has `file`, which is open at `path`, synced before any input is acknowledged.
    #[cfg(unix)]
    pub fn file_later(&self, file: &File, metadata: &Metadata, path: &Path) -> io::Result<()> {
        use std::os::unix::fs::MetadataExt;

        let Some(pending) = &self.0 else { return Ok(()) };
        let identity = |metadata: &Metadata| (metadata.dev(), metadata.ino());
        let (device, inode) = identity(metadata);
        let target = eco_format!("{device:x}:{inode:x}");
        if pending.add_to_waiting(&target) {
            return Ok(());
        }
        // A handle follows the file if it is moved. This one only reads, because other programs
        // take a file that is open for writing to be incomplete.
        match File::open(path) {
            Ok(reader) if identity(&reader.metadata()?) == (device, inode) => {
                let sync = move || unless_unsupported(reader.sync_data());
                self.later(target, path.into(), sync);
                Ok(())
            }
            _ => self.file_now(file),
        }
    }

    /// Here only a handle that writes can sync, and it would keep others from moving the file.
    #[cfg(not(unix))]
    pub fn file_later(&self, file: &File, _: &Metadata, _: &Path) -> io::Result<()> {
        self.file_now(file)
    }

    /// Has the name `path` synced, which its folder holds, before any input is acknowledged.
    pub fn name_later(&self, path: &Path) {
        let folder = folder_of(path);
        let own = folder.to_owned();
        self.later(eco_format!("{}/", folder.display()), folder.into(), move || sync_folder(&own));
    }

    /// Syncs the name `path` now. This blocks.
    pub fn name_now(&self, path: &Path) -> io::Result<()> {
        if self.0.is_some() { sync_folder(folder_of(path)) } else { Ok(()) }
    }

    fn later(
        &self,
        target: EcoString,
        path: PathBuf,
        sync: impl FnOnce() -> io::Result<()> + Send + 'static,
    ) {
        let Some(pending) = &self.0 else { return };
        pending.add(target, move || {
            sync().map_err(|error| {
                fault!("java.io.SyncFailedException", "Cannot sync {}: {error}", path.display())
            })
        });
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A folder that has gone, or that may only be written to, cannot be opened to be synced.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder) {
        Ok(folder) => unless_unsupported(folder.sync_all()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            Ok(())
        }
        Err(error) => Err(error),
    }
}

/// Some network and virtual file systems have no sync.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        other => other,
    }
}
