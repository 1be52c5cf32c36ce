//! The storage operations, over one open connection.

use std::fmt::Display;
use std::io::{self, SeekFrom};

use russh::client::Handle;
use russh_sftp::client::SftpSession;
use russh_sftp::client::error::Error;
use russh_sftp::protocol::{FileAttributes, OpenFlags, StatusCode};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio_util::sync::CancellationToken;

use super::known_hosts::KnownHost;
use super::line::Line;
use crate::components::file::path;
use crate::components::file::storage::{Entry, Mode, Operation, Stamp, Storage};
use crate::fault;

const LOST: io::ErrorKind = io::ErrorKind::ConnectionAborted;

/// A connection that is logged in. Dropping it closes it.
pub struct Session {
    pub(super) sftp: SftpSession,
    pub(super) ended: CancellationToken,
    pub(super) _ssh: Handle<KnownHost>,
    pub(super) _line: Line,
}

impl Session {
    /// Whether the server is still there.
    pub async fn answers(&self) -> bool {
        let answer = self.ended.run_until_cancelled(self.sftp.canonicalize(".")).await;
        matches!(answer, Some(Ok(_) | Err(Error::Status(_))))
    }

    /// Runs an operation, which fails as soon as the connection has ended.
    fn ask<'a, T>(
        &'a self,
        operation: impl Future<Output = io::Result<T>> + Send + 'a,
    ) -> Operation<'a, T> {
        Box::pin(async move {
            let outcome = self.ended.run_until_cancelled(operation).await;
            let outcome = outcome.unwrap_or_else(|| Err(lost(&"Pipe closed")));
            // After one timeout, the requests that tidy up must not each wait for another.
            if outcome.as_ref().is_err_and(|error| error.kind() == LOST) {
                self.ended.cancel();
            }
            outcome
        })
    }

    /// What a link leads to, if that is a file inside `folder`.
    async fn follow(&self, folder: &str, name: &str) -> Option<FileAttributes> {
        let target = self.sftp.canonicalize(path::join(folder, name)).await.ok()?;
        path::below(&self.sftp.canonicalize(folder).await.ok()?, &target)?;
        self.sftp.metadata(target).await.ok().filter(|target| target.file_type().is_file())
    }
}

impl Storage for Session {
    fn stamp<'a>(&'a self, path: &'a str) -> Operation<'a, Stamp> {
        self.ask(async move { Ok(stamp(&self.sftp.metadata(path).await.map_err(refused)?)) })
    }

    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>> {
        self.ask(async move {
            let folder = if folder.is_empty() { "." } else { folder };
            let mut entries = Vec::new();
            for item in self.sftp.read_dir(folder).await.map_err(refused)? {
                let name = item.file_name();
                let attributes = match item.file_type().is_symlink() {
                    true => self.follow(folder, &name).await,
                    false => Some(item.metadata()),
                };
                entries.extend(attributes.map(|attributes| Entry {
                    name: name.into(),
                    stamp: (!attributes.file_type().is_dir()).then(|| stamp(&attributes)),
                }));
            }
            Ok(entries)
        })
    }

    fn read<'a>(&'a self, path: &'a str, length: u64) -> Operation<'a, Vec<u8>> {
        self.ask(async move {
            let mut content = Vec::with_capacity(length as usize);
            let file = self.sftp.open(path).await.map_err(refused)?;
            file.take(length).read_to_end(&mut content).await.map_err(broken)?;
            Ok(content)
        })
    }

    fn write<'a>(&'a self, path: &'a str, content: &'a [u8], mode: Mode) -> Operation<'a, ()> {
        self.ask(async move {
            let flags = OpenFlags::WRITE
                | OpenFlags::CREATE
                | match mode {
                    Mode::Replace => OpenFlags::TRUNCATE,
                    Mode::Append => OpenFlags::APPEND,
                    Mode::New => OpenFlags::EXCLUDE,
                };
            let mut file = self.sftp.open_with_flags(path, flags).await.map_err(refused)?;
            // Some servers ignore the flag and write where they are told.
            let before = match mode {
                Mode::Append => file.seek(SeekFrom::End(0)).await.map_err(broken)?,
                _ => 0,
            };
            let written = async {
                file.write_all(content).await?;
                file.close().await
            };
            let written = written.await.map_err(broken);
            let as_before = FileAttributes { size: Some(before), ..FileAttributes::empty() };
            match (&written, before) {
                (Ok(()), _) => {}
                (Err(error), _) if error.kind() == LOST => {}
                (Err(_), 0) => drop(self.remove(path).await),
                (Err(_), _) => drop(self.sftp.set_metadata(path, as_before).await),
            }
            written
        })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        self.ask(async move {
            let Err(error) = self.sftp.rename(from, to).await.map_err(refused) else {
                return Ok(());
            };
            // SFTP renames over nothing, and does not say that this is why it failed.
            if error.kind() != io::ErrorKind::Other || self.stamp(to).await.is_err() {
                return Err(error);
            }
            let source = self.sftp.canonicalize(from).await.map_err(refused)?;
            if source == self.sftp.canonicalize(to).await.map_err(refused)? {
                return Ok(());
            }
            self.remove(to).await?;
            self.sftp.rename(from, to).await.map_err(refused)
        })
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        self.ask(async move { self.sftp.remove_file(path).await.map_err(refused) })
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        self.ask(async move {
            let ends = folder.match_indices('/').map(|(at, _)| at).chain([folder.len()]);
            for end in ends.filter(|&end| end > 0) {
                if let Err(error) = self.sftp.create_dir(&folder[..end]).await
                    && self.stamp(&folder[..end]).await.is_err()
                {
                    return Err(refused(error));
                }
            }
            Ok(())
        })
    }
}

fn stamp(attributes: &FileAttributes) -> Stamp {
    Stamp { length: attributes.len(), modified: i64::from(attributes.mtime.unwrap_or(0)) * 1000 }
}

fn refused(error: Error) -> io::Error {
    let kind = match &error {
        Error::Status(status) => match status.status_code {
            StatusCode::NoSuchFile => io::ErrorKind::NotFound,
            StatusCode::PermissionDenied => io::ErrorKind::PermissionDenied,
            _ => io::ErrorKind::Other,
        },
        Error::Limited(_) => io::ErrorKind::Other,
        _ => return lost(&error),
    };
    io::Error::new(kind, fault!("com.jcraft.jsch.SftpException", "{error}"))
}

/// The failure of an open file, which is bare text if the server gave it.
fn broken(error: io::Error) -> io::Error {
    error.downcast().map_or_else(
        |error| io::Error::other(fault!("com.jcraft.jsch.SftpException", "{error}")),
        refused,
    )
}

/// As in JSch, the cause is an `IOException`, which is what routes retry on.
fn lost(why: &dyn Display) -> io::Error {
    let fault = fault!("com.jcraft.jsch.SftpException", "The connection was lost");
    io::Error::new(LOST, fault.caused_by(fault!("java.io.IOException", "{why}")))
}
