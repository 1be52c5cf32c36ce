//! The writing of one file, with its temporary name and its done file.

use std::io;

use super::naming::Upload;
use super::{FileExist, Target};
use crate::components::file::storage::{
    Mode, Operation, Stamp, Storage, cannot, failure, unless_missing, with_folder,
};
use crate::fault;
use crate::value::{Fault, JavaType, Stored, Value};

/// How many bytes of a stored body are copied at a time.
const PIECE: u64 = 4 << 20;

impl Target {
    /// Returns whether the body was written, and not ignored.
    pub async fn store(&self, storage: &dyn Storage, upload: Upload) -> Result<bool, Fault> {
        let Upload { path, draft, body } = &upload;
        let mode = match self.options.file_exist {
            FileExist::Override => Mode::Replace,
            FileExist::Append => Mode::Append,
            FileExist::Fail | FileExist::Ignore => Mode::New,
        };
        let cannot_store = cannot("store file", path);
        let is_taken = mode == Mode::New
            && unless_missing(storage.stamp(path).await).map_err(&cannot_store)?.is_some();
        match draft {
            _ if is_taken && self.options.file_exist == FileExist::Fail => {
                let message = format_args!("File already exist: {path}. Cannot write new file.");
                return Err(failure(message));
            }
            Some(_) if is_taken => return Ok(false),
            None if is_taken => {}
            None => {
                let content = self.content(body, path)?;
                self.write_all(storage, path, &content, mode).await.map_err(cannot_store)?;
            }
            Some(draft) => {
                let content = self.content(body, path)?;
                let stored = async {
                    self.write_all(storage, draft, &content, Mode::Replace).await?;
                    self.create(storage, path, || storage.rename(draft, path)).await
                };
                if let Err(error) = stored.await {
                    storage.remove(draft).await.ok();
                    return Err(cannot_store(error));
                }
            }
        }
        if let Some(done) = self.folder.options.done_file.as_ref().map(|done| done.beside(path)) {
            let written = self.write(storage, &done, &[], Mode::Replace).await;
            written.map_err(cannot("store file", &done))?;
        }
        Ok(!is_taken)
    }

    fn content(&self, body: &Value, path: &str) -> Result<Value, Fault> {
        if Stored::inside(body).is_some() && self.options.file_exist != FileExist::Append {
            return Ok(body.clone());
        }
        if body.is_null() && !self.options.allow_null_body {
            return Err(failure(format_args!("Cannot write null body to file: {path}")));
        }
        if !matches!(body, Value::Null | Value::Str(_) | Value::Bytes(_))
            && Stored::inside(body).is_none()
        {
            let invalid = fault!(
                "org.apache.camel.InvalidPayloadException",
                "A {} cannot be written to a file; marshal it, or convert it to a String",
                body.class_name()
            );
            let invalid = invalid.caused_by(body.no_converter(JavaType::Bytes));
            return Err(failure(format_args!("Cannot store file: {path}")).caused_by(invalid));
        }
        let mut content = body.to_bytes()?;
        if let Some(chars) = self.options.append_chars.as_ref().filter(|_| !body.is_null()) {
            content.extend_from_slice(chars.as_bytes());
        }
        Ok(content.into())
    }

    /// Writes bytes, or copies a stored body piece by piece.
    async fn write_all(
        &self,
        storage: &dyn Storage,
        path: &str,
        content: &Value,
        mode: Mode,
    ) -> io::Result<()> {
        let mut stored = Stored::inside(content);
        // It may be the very file that the body is in, which the first piece would cut short.
        if let Some(&Stored { length, modified, .. }) = stored
            && unless_missing(storage.stamp(path).await)? == Some(Stamp { length, modified })
        {
            stored = None;
        }
        let Some(stored) = stored else {
            let bytes = content.to_bytes().map_err(io::Error::other)?;
            return self.write(storage, path, &bytes, mode).await;
        };
        for start in (0..stored.length).step_by(PIECE as usize) {
            let mode = if start == 0 { mode } else { Mode::Append };
            let written = match stored.read(start..start + PIECE) {
                Ok(piece) => self.write(storage, path, &piece, mode).await,
                Err(fault) => Err(io::Error::other(fault)),
            };
            if written.is_err() && start > 0 {
                storage.remove(path).await.ok();
            }
            written?;
        }
        Ok(())
    }

    async fn write(
        &self,
        storage: &dyn Storage,
        path: &str,
        content: &[u8],
        mode: Mode,
    ) -> io::Result<()> {
        self.create(storage, path, || storage.write(path, content, mode)).await
    }

    async fn create<'a>(
        &self,
        storage: &dyn Storage,
        path: &str,
        operation: impl Fn() -> Operation<'a, ()>,
    ) -> io::Result<()> {
        match self.folder.options.auto_create {
            true => with_folder(storage, path, operation).await,
            false => operation().await,
        }
    }
}
