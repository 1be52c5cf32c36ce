//! The writing of one file, with its temporary name and its done file.

use std::io::{self, ErrorKind};

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Fault, JavaType, Stored, ValueKind};
use arriero_lang::digest::Algorithm;

use super::naming::Upload;
use super::permissions::Permissions;
use super::{FileExist, ProducerEndpoint};
use crate::content::Content;
use crate::path;
use crate::storage::{
    Access, Flush, Mode, Operation, Stamp, Storage, cannot, failure, unless_missing, with_folder,
};

/// What became of a body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    AsAsked,
    /// Under its final name, because a temporary name or the rename was forbidden.
    WithoutRename,
    /// Not at all, because the file is already there.
    Ignored,
}

impl ProducerEndpoint {
    /// Writes the body, and then the checksum and the done file. Returns the checksum too.
    pub(super) async fn store(
        &self,
        storage: &dyn Storage,
        upload: Upload,
    ) -> Result<(Written, Option<String>), Fault> {
        let path = &upload.path;
        let written = self.store_body(storage, &upload).await;
        if written.is_err()
            && difference::is_watched()
            && self.loses_old_file(storage, &upload).await
        {
            difference::FILE_REPLACEMENT.announce();
        }
        let written = written?;
        if written == Written::Ignored {
            if self.options.file_exist == FileExist::Fail {
                let message = format_args!("File already exist: {path}. Cannot write new file.");
                return Err(failure(message));
            }
            // As in Camel, an ignored file gets its done file only when it has no temporary name.
            if self.has_temp_name() {
                return Ok((written, None));
            }
        }
        let checksum = match &self.options.checksum {
            Some(algorithm) if written != Written::Ignored => {
                Some(Box::pin(self.store_checksum(storage, algorithm, &upload)).await?)
            }
            _ => None,
        };
        if let Some(done) = self.folder.options.done_file.as_ref().map(|done| done.beside(path)) {
            let empty = Content::default();
            let write = || storage.store(&done, &empty, Mode::Replace, Flush::Later);
            self.create(storage, &done, write).await.map_err(cannot("store file", &done))?;
        }
        Ok((written, checksum))
    }

    async fn store_checksum(
        &self,
        storage: &dyn Storage,
        algorithm: &Algorithm,
        upload: &Upload,
    ) -> Result<String, Fault> {
        let path = format!("{}.{}", upload.path, algorithm.name);
        let content = self.content(upload)?;
        let mut failed = Ok(());
        let pieces = content.pieces().map_while(|piece| piece.map_err(|it| failed = Err(it)).ok());
        let checksum = algorithm.of(pieces);
        failed.map_err(cannot("store file", &path))?;
        if self.options.writes_checksum {
            let content = checksum.as_bytes().into();
            let written = self.write_hidden(storage, &path, &content, None).await;
            written.map_err(cannot("store file", &path))?;
        }
        Ok(checksum)
    }

    async fn store_body(&self, storage: &dyn Storage, upload: &Upload) -> Result<Written, Fault> {
        let Upload { path, draft, existing_to, modified, .. } = upload;
        let mode = self.mode();
        let cannot_store = cannot("store file", path);
        if mode == Mode::New
            && unless_missing(storage.stamp(path).await).map_err(&cannot_store)?.is_some()
        {
            return Ok(Written::Ignored);
        }
        let content = self.content(upload)?;
        if let Some(to) = existing_to {
            Box::pin(self.move_existing(storage, path, to)).await?;
        }
        if let Some(permissions) =
            self.options.folder_permissions.filter(|_| self.folder.options.auto_create)
        {
            Box::pin(permissions.make_folders_of(path, storage)).await.map_err(&cannot_store)?;
        }
        let permissions = self.options.permissions;
        let written = match draft {
            None if mode != Mode::Append => {
                self.write_hidden(storage, path, &content, permissions).await
            }
            Some(draft) if draft != path => {
                let written = self.write_draft(storage, draft, Mode::Replace, path, &content).await;
                written.map(|()| Written::AsAsked)
            }
            _ => self.write(storage, path, &content, mode).await.map(|()| Written::AsAsked),
        };
        if written.is_ok() {
            if let Some(time) = modified {
                storage.set_modified(path, *time).await.map_err(&cannot_store)?;
            }
            if let Some(Permissions(bits)) = permissions {
                storage.set_permissions(path, bits).await.map_err(&cannot_store)?;
            }
        }
        match written {
            // Another process took the name meanwhile.
            Err(error) if mode == Mode::New && error.kind() == ErrorKind::AlreadyExists => {
                match storage.stamp(path).await {
                    Ok(_) => Ok(Written::Ignored),
                    Err(_) => Err(cannot_store(error)),
                }
            }
            other => other.map_err(cannot_store),
        }
    }

    /// Whether Camel, when this write fails, has already emptied or deleted a file of that name.
    async fn loses_old_file(&self, storage: &dyn Storage, upload: &Upload) -> bool {
        let has_begun = upload.draft.is_some() || self.content(upload).is_ok();
        let replaces = self.mode() == Mode::Replace && upload.existing_to.is_none();
        replaces && has_begun && storage.stamp(&upload.path).await.is_ok()
    }

    fn mode(&self) -> Mode {
        match self.options.file_exist {
            FileExist::Override | FileExist::Move | FileExist::TryRename => Mode::Replace,
            FileExist::Append => Mode::Append,
            FileExist::Fail | FileExist::Ignore => Mode::New,
        }
    }

    /// After a power cut the input comes again, and a file that was cut short is written over.
    /// That would not happen to a file that is never replaced, or that a done file vouches for.
    fn flush(&self) -> Flush {
        let is_final = self.mode() == Mode::New || self.folder.options.done_file.is_some();
        if is_final { Flush::Now } else { Flush::Later }
    }

    fn content(&self, upload: &Upload) -> Result<Content, Fault> {
        let Upload { path, body, body_charset, .. } = upload;
        if body.is_null() && !self.options.allow_null_body {
            return Err(failure(format_args!("Cannot write null body to file: {path}")));
        }
        if !body.is_null() && !ValueKind::of(body).is_payload() {
            let invalid = fault!(
                "org.apache.camel.InvalidPayloadException",
                "A {} cannot be written to a file; marshal it, or convert it to a String",
                body.class_name()
            );
            let invalid = invalid.caused_by(body.no_converter(JavaType::Bytes));
            return Err(failure(format_args!("Cannot store file: {path}")).caused_by(invalid));
        }
        let ending = if body.is_null() { None } else { self.options.append_chars.clone() };
        let ending = ending.unwrap_or_default();
        let Some(charset) = self.folder.options.charset else {
            return Content::new(body, ending.as_bytes());
        };
        // A byte order mark belongs only at the start of a file.
        let charset = if self.mode() == Mode::Append { charset.for_appending() } else { charset };
        let encode = || {
            let ending = charset.encode(&ending)?;
            if body.is_bytes() && *body_charset == charset {
                return Content::new(body, &ending);
            }
            Content::new(&body.transcode(*body_charset, charset)?.into(), &ending)
        };
        encode().map_err(|cause| {
            let why = cause.message().map_or("", |message| message);
            failure(format_args!("Cannot store file: {path}. {why}")).caused_by(cause.clone())
        })
    }

    /// Writes under a hidden name and renames, where that can be done.
    async fn write_hidden(
        &self,
        storage: &dyn Storage,
        path: &str,
        content: &Content,
        permissions: Option<Permissions>,
    ) -> io::Result<Written> {
        let Some(destination) = storage.destination(path).await? else {
            self.write(storage, path, content, self.mode()).await?;
            return Ok(Written::AsAsked);
        };
        let draft = path::hidden_beside(&destination.path);
        // A draft has its permissions from the start, so nobody else can open it meanwhile.
        let own = permissions.map(|Permissions(permissions)| Access {
            permissions,
            user: None,
            group: None,
        });
        let mode = Mode::Draft(own.or(destination.access));
        match self.write_draft(storage, &draft, mode, &destination.path, content).await {
            Ok(()) => Ok(Written::AsAsked),
            Err(error) if is_forbidden(&error) => {
                self.write(storage, path, content, self.mode()).await?;
                Ok(Written::WithoutRename)
            }
            Err(error) => Err(error),
        }
    }

    /// Writes `draft` in this mode, and gives it the name `path`.
    async fn write_draft(
        &self,
        storage: &dyn Storage,
        draft: &str,
        mode: Mode,
        path: &str,
        content: &Content,
    ) -> io::Result<()> {
        self.write(storage, draft, content, mode).await?;
        let replaces = self.mode() == Mode::Replace;
        let published = self.create(storage, path, || storage.publish(draft, path, replaces)).await;
        if published.is_err() {
            storage.remove(draft).await.ok();
        }
        published
    }

    async fn write(
        &self,
        storage: &dyn Storage,
        path: &str,
        content: &Content,
        mode: Mode,
    ) -> io::Result<()> {
        let mut content = content.clone();
        // It may be the very file that the body is in, which opening it would empty.
        if mode == Mode::Replace
            && let Some(&Stored { length, modified, .. }) = content.stored()
            && unless_missing(storage.stamp(path).await)? == Some(Stamp { length, modified })
        {
            content = content.loaded().map_err(io::Error::other)?;
        }
        self.create(storage, path, || storage.store(path, &content, mode, self.flush())).await
    }

    async fn create<'a>(
        &self,
        storage: &dyn Storage,
        path: &str,
        operation: impl Fn() -> Operation<'a, ()>,
    ) -> io::Result<()> {
        if self.folder.options.auto_create {
            with_folder(storage, path, operation).await
        } else {
            operation().await
        }
    }
}

/// Whether a new name or a rename is not allowed, though a write may be: on a server that only
/// takes uploads, in a read-only folder, or for a file that is mounted by itself in a container.
fn is_forbidden(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy, Unsupported};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy | Unsupported)
}
