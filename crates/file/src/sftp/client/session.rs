//! The storage operations, over one open connection.

use std::fmt::Display;
use std::io::{self, SeekFrom};

use arriero_core::fault;
use russh::client::Handle;
use russh_sftp::client::error::Error;
use russh_sftp::client::fs::File;
use russh_sftp::client::{RawSftpSession, SftpSession};
use russh_sftp::protocol::{FileAttributes, OpenFlags, StatusCode};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::LoginOptions;
use super::connect::KeyCheck;
use super::socket::SocketGuard;
use crate::content::Content;
use crate::path;
use crate::storage::{
    Access, Destination, Entry, Flush, Mode, Operation, Stamp, Storage, unless_missing,
};

const LOST: io::ErrorKind = io::ErrorKind::ConnectionAborted;

/// A connection that is logged in. Dropping it closes it.
pub(super) struct Session {
    pub(super) sftp: SftpSession,
    pub(super) ended: CancellationToken,
    /// Opened by the first rename that needs it.
    pub(super) posix_channel: OnceCell<Option<RawSftpSession>>,
    pub(super) options: LoginOptions,
    pub(super) ssh: Handle<KeyCheck>,
    pub(super) _socket: SocketGuard,
}

impl Session {
    /// Whether the server is still there.
    pub(super) async fn answers(&self) -> bool {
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

    async fn open_to_write(&self, path: &str, mode: Mode) -> io::Result<File> {
        let if_present = match mode {
            Mode::Replace => OpenFlags::TRUNCATE,
            Mode::Append => OpenFlags::APPEND,
            Mode::New | Mode::Draft(_) => OpenFlags::EXCLUDE,
        };
        let flags = OpenFlags::WRITE | OpenFlags::CREATE | if_present;
        let Mode::Draft(Some(access)) = mode else {
            return self.sftp.open_with_flags(path, flags).await.map_err(refused);
        };
        let permitting =
            |bits| FileAttributes { permissions: Some(bits), ..FileAttributes::empty() };
        let attributes = permitting(access.permissions);
        let file = self.sftp.open_with_flags_and_attributes(path, flags, attributes).await;
        let file = file.map_err(refused)?;
        // The server's umask has had its say. Many servers allow neither of these changes.
        let owner =
            FileAttributes { uid: access.user, gid: access.group, ..FileAttributes::empty() };
        if access.user.is_some() {
            file.set_metadata(owner).await.ok();
        }
        file.set_metadata(permitting(access.permissions)).await.ok();
        Ok(file)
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

    fn set_permissions<'a>(&'a self, path: &'a str, bits: u32) -> Operation<'a, ()> {
        let attributes = FileAttributes { permissions: Some(bits), ..FileAttributes::empty() };
        self.ask(async move { self.sftp.set_metadata(path, attributes).await.map_err(refused) })
    }

    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>> {
        self.ask(async move {
            let folder = if folder.is_empty() { "." } else { folder };
            let mut entries = Vec::new();
            for item in self.sftp.read_dir(folder).await.map_err(refused)? {
                let name = item.file_name();
                let attributes = if item.file_type().is_symlink() {
                    self.follow(folder, &name).await
                } else {
                    Some(item.metadata())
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

    fn store<'a>(
        &'a self,
        path: &'a str,
        content: &'a Content,
        mode: Mode,
        flush: Flush,
    ) -> Operation<'a, ()> {
        self.ask(async move {
            let mut file = self.open_to_write(path, mode).await?;
            // Some servers ignore the flag and write where they are told.
            let before = match mode {
                Mode::Append => file.seek(SeekFrom::End(0)).await.map_err(broken)?,
                _ => 0,
            };
            let written = async {
                for piece in content.pieces() {
                    file.write_all(&piece?).await.map_err(broken)?;
                }
                if flush != Flush::Never {
                    sync(&mut file).await?;
                }
                file.close().await.map_err(broken)
            };
            let written = written.await;
            let as_before = FileAttributes { size: Some(before), ..FileAttributes::empty() };
            match (&written, before) {
                (Ok(()), _) => {}
                (Err(error), _) if error.kind() == LOST => {}
                (Err(_), 0) => {
                    self.remove(path).await.ok();
                }
                (Err(_), _) => {
                    self.sftp.set_metadata(path, as_before).await.ok();
                }
            }
            written
        })
    }

    fn destination<'a>(&'a self, path: &'a str) -> Operation<'a, Option<Destination>> {
        self.ask(async move {
            let mut old = match self.sftp.symlink_metadata(path).await {
                Ok(old) => old,
                // Missing, or hidden by a server that only takes uploads.
                Err(Error::Status(_)) => {
                    return Ok(Some(Destination { path: path.into(), access: None }));
                }
                Err(error) => return Err(refused(error)),
            };
            let mut name = path.into();
            if old.file_type().is_symlink() {
                let target = unless_missing(self.sftp.metadata(path).await.map_err(refused))?;
                let Some(target) = target else { return Ok(None) };
                old = target;
                name = self.sftp.canonicalize(path).await.map_err(refused)?.into();
            }
            let Some(mode) = old.permissions else {
                return Ok(Some(Destination { path: name, access: None }));
            };
            // A rename would pass over a file's protection against writing.
            let is_replaceable = old.file_type().is_file() && mode & 0o222 != 0;
            let access = Access { permissions: mode & 0o777, user: old.uid, group: old.gid };
            Ok(is_replaceable.then_some(Destination { path: name, access: Some(access) }))
        })
    }

    fn publish<'a>(&'a self, draft: &'a str, path: &'a str, replaces: bool) -> Operation<'a, ()> {
        if replaces {
            return self.rename(draft, path);
        }
        self.ask(async move {
            match self.sftp.rename(draft, path).await.map_err(refused) {
                Err(error) if error.kind() != LOST && self.stamp(path).await.is_ok() => {
                    Err(io::ErrorKind::AlreadyExists.into())
                }
                other => other,
            }
        })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        self.ask(self.rename_over(from, to))
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        self.ask(async move { self.sftp.remove_file(path).await.map_err(refused) })
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        self.ask(async move {
            for parent in path::with_parents(folder) {
                if let Err(error) = self.sftp.create_dir(parent).await
                    && self.stamp(parent).await.is_err()
                {
                    return Err(refused(error));
                }
            }
            Ok(())
        })
    }
}

/// Has the server sync a file, if it offers that and the file is of a kind that can be synced.
async fn sync(file: &mut File) -> io::Result<()> {
    use StatusCode::{BadMessage, OpUnsupported, PermissionDenied};

    let Err(error) = file.flush().await else { return Ok(()) };
    match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(Error::Status(status))
            if matches!(status.status_code, BadMessage | OpUnsupported | PermissionDenied) =>
        {
            Ok(())
        }
        _ => Err(broken(error)),
    }
}

fn stamp(attributes: &FileAttributes) -> Stamp {
    Stamp { length: attributes.len(), modified: i64::from(attributes.mtime.unwrap_or(0)) * 1000 }
}

pub(super) fn refused(error: Error) -> io::Error {
    let kind = match &error {
        Error::Status(status) => match status.status_code {
            StatusCode::NoSuchFile => io::ErrorKind::NotFound,
            StatusCode::PermissionDenied => io::ErrorKind::PermissionDenied,
            StatusCode::OpUnsupported => io::ErrorKind::Unsupported,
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
