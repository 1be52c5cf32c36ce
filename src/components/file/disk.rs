//! The local disk. Each operation blocks and is ready at once, so a whole job leaves the
//! runtime only once.

use std::fs::{self, File, Metadata};
use std::future::ready;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;
use jiff::Timestamp;
use tempfile::NamedTempFile;

use super::storage::{Entry, Mode, Operation, Stamp, Storage, unless_missing};
use crate::endpoint::blocking;
use crate::options::Config;

/// The files of this machine, as an application sees them.
pub struct Disk(pub Arc<Config>);

impl Disk {
    /// Runs a job that waits for nothing but this storage.
    pub async fn run<T: Send + 'static>(job: impl Future<Output = T> + Send + 'static) -> T {
        blocking(|| job.now_or_never().expect("a job on the disk never waits")).await
    }

    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        self.0.files.resolve(if path.is_empty() { "." } else { path })
    }

    fn at<T: Send + 'static>(
        &self,
        path: &str,
        operation: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Operation<'static, T> {
        Box::pin(ready(self.locate(path).and_then(|path| operation(&path))))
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

    fn write<'a>(&'a self, path: &'a str, content: &'a [u8], mode: Mode) -> Operation<'a, ()> {
        self.at(path, |path| {
            let mut options = File::options();
            match mode {
                Mode::Replace => options.write(true).create(true).truncate(true),
                Mode::Append => options.append(true).create(true),
                Mode::New => options.write(true).create_new(true),
            };
            let mut file = options.open(path)?;
            let before = if mode == Mode::Append { file.metadata()?.len() } else { 0 };
            file.write_all(content).inspect_err(|_| {
                // What part was written would pass for the whole. A device or a link is left alone.
                file.set_len(before).ok();
                if before == 0 && path.symlink_metadata().is_ok_and(|found| found.is_file()) {
                    fs::remove_file(path).ok();
                }
            })
        })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        self.at(from, |from| {
            let to = self.locate(to)?;
            match fs::rename(from, &to) {
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => carry(from, &to),
                other => other,
            }
        })
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        self.at(path, |path| fs::remove_file(path))
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        self.at(folder, |folder| fs::create_dir_all(folder))
    }
}

/// Moves a file to another disk, where it has a hidden name until it is whole.
fn carry(from: &Path, to: &Path) -> io::Result<()> {
    let draft = NamedTempFile::new_in(to.parent().unwrap_or(to))?.into_temp_path();
    fs::copy(from, &draft)?;
    draft.persist(to)?;
    fs::remove_file(from)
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
