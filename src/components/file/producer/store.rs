//! The writing of one file, with its temporary name and its done file.

use std::io;

use ecow::EcoBytes;

use super::naming::Upload;
use super::{FileExist, Target};
use crate::components::file::storage::{
    Mode, Operation, Storage, cannot, failure, unless_missing, with_folder,
};
use crate::fault;
use crate::value::{Fault, JavaType, Value};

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
                self.write(storage, path, &content, mode).await.map_err(cannot_store)?;
            }
            Some(draft) => {
                let content = self.content(body, path)?;
                let stored = async {
                    self.write(storage, draft, &content, Mode::Replace).await?;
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

    fn content(&self, body: &Value, path: &str) -> Result<EcoBytes, Fault> {
        if body.is_null() && !self.options.allow_null_body {
            return Err(failure(format_args!("Cannot write null body to file: {path}")));
        }
        if !matches!(body, Value::Null | Value::Str(_) | Value::Bytes(_)) {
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
        Ok(content)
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
