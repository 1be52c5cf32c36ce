//! Writes a message's body to a file.

use std::io;
use std::sync::Arc;

use ecow::{EcoBytes, EcoString};

use super::folder::{Folder, Site};
use super::path;
use super::storage::{Mode, Operation, Storage, cannot, failure, unless_missing, with_folder};
use crate::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use crate::exchange::names::FILE_NAME;
use crate::exchange::{Exchange, Name};
use crate::lang::Expression;
use crate::options::Settings;
use crate::value::{Fault, Value};
use crate::{choices, fault, options};

static OVERRULE_NAME: Name = Name::known("CamelOverruleFileName");
/// Header: the path that was last written.
pub static NAME_PRODUCED: Name = Name::known("CamelFileNameProduced");

choices! {
    /// What to do when the file is already there.
    pub enum FileExist {
        Override = "Override",
        Append = "Append",
        Fail = "Fail",
        Ignore = "Ignore",
    }
}

options! {
    /// The options of a producer.
    pub struct ProducerOptions {
        /// What to do when the file is already there.
        "fileExist" => file_exist: FileExist = "Override",
        /// The name to write under; the file gets its final name once it is complete.
        "tempFileName" => temp_file_name: Option<Expression>,
        /// Makes the temporary name by putting this before the final one.
        "tempPrefix" => temp_prefix: Option<Expression>,
        /// Whether a null body makes an empty file instead of a failure.
        "allowNullBody" => allow_null_body: bool = "false",
        /// Text written after each appended body; `\n`, `\r` and `\t` work.
        "appendChars" => append_chars: Option<EcoString>,
        /// Whether a name that leads out of the folder is refused.
        "jailStartingDirectory" => jail: bool = "true",
    }
}

#[derive(Debug)]
struct Target {
    folder: Folder,
    options: ProducerOptions,
}

/// Loads a producer that writes into `folder`.
pub fn load(folder: Option<Folder>, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let (mut options, folder) = (ProducerOptions::read(settings)?, folder?);
    let appends = options.file_exist == FileExist::Append;
    if appends && (options.temp_file_name.is_some() || options.temp_prefix.is_some()) {
        let message = "`fileExist: Append` cannot go with `tempFileName` or `tempPrefix`";
        return settings.refuse("conflicting-options", settings.owner.span(), message);
    }
    options.append_chars = options
        .append_chars
        .filter(|_| appends)
        .map(|chars| chars.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t"));
    Some(Arc::new(Target { folder, options }))
}

impl ProducerConfig for Target {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Awaited(Arc::new(Writer { site: self.folder.site(wiring), target: self })))
    }
}

struct Writer {
    target: Arc<Target>,
    site: Site,
}

impl Producer for Writer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let upload = self.target.prepare(exchange)?;
            let (target, path) = (self.target.clone(), upload.path.clone());
            let turn =
                self.site.locks().lock([&path, upload.draft.as_ref().unwrap_or(&path)]).await;
            let job = move |storage: Arc<dyn Storage>| async move {
                let _turn = turn;
                target.store(&*storage, upload).await
            };
            let written = self.site.visit(job).await?;
            let (headers, options) = (&mut exchange.message.headers, &self.target.options);
            if written {
                self.target.folder.report_transfer(headers);
            }
            // As in Camel, an ignored file is reported only when there is no temporary name.
            if written || (options.temp_file_name.is_none() && options.temp_prefix.is_none()) {
                headers.set(&NAME_PRODUCED, path);
            }
            Ok(())
        })
    }
}

/// One file to write.
struct Upload {
    path: EcoString,
    /// The temporary path, if one was asked for.
    draft: Option<EcoString>,
    body: Value,
}

impl Target {
    /// Works out the paths. The name expressions see `CamelOverruleFileName` as the file's name.
    fn prepare(&self, exchange: &mut Exchange) -> Result<Upload, Fault> {
        let headers = &mut exchange.message.headers;
        let own_name = headers.get(&FILE_NAME).and_then(Value::to_text);
        if let Some(name) = headers.remove(&OVERRULE_NAME).and_then(|name| name.to_text()) {
            headers.set(&FILE_NAME, name);
        }
        let upload = self.path(exchange).and_then(|path| {
            let draft = self.draft(&path, exchange)?.filter(|draft| *draft != path);
            Ok(Upload { path, draft, body: exchange.body().clone() })
        });
        exchange.message.headers.set(&FILE_NAME, own_name);
        upload
    }

    fn path(&self, exchange: &mut Exchange) -> Result<EcoString, Fault> {
        let name = match &self.folder.options.file_name {
            Some(expression) => expression.evaluate(exchange)?.to_text(),
            None => exchange.message.headers.get(&FILE_NAME).and_then(Value::to_text),
        };
        let name = name.map_or_else(|| exchange.id(), |name| name.replace("\\", "/"));
        self.inside(if self.folder.options.flatten { path::split(&name).1 } else { &name })
    }

    fn draft(&self, path: &str, exchange: &mut Exchange) -> Result<Option<EcoString>, Fault> {
        let (folder, name) = path::split(path);
        let (expression, ending) = match (&self.options.temp_file_name, &self.options.temp_prefix) {
            (Some(whole), _) => (whole, ""),
            (None, Some(prefix)) => (prefix, name),
            (None, None) => return Ok(None),
        };
        let headers = &mut exchange.message.headers;
        if headers.get(&FILE_NAME).is_none_or(Value::is_null) {
            headers.set(&FILE_NAME, name);
        }
        let draft = expression.evaluate(exchange)?.to_text().unwrap_or_default() + ending;
        // The route's author may keep drafts outside the folder; the message may not.
        if self.options.jail && path::climbs(&draft) > path::climbs(&expression.text) {
            return Err(path::jailed(&draft, &self.folder.path));
        }
        Ok(Some(path::join(folder, draft.trim_start_matches('/'))))
    }

    fn inside(&self, name: &str) -> Result<EcoString, Fault> {
        let folder = &self.folder.path;
        if self.options.jail && (path::leaves(name) || folder.is_empty() && name.starts_with('/')) {
            return Err(path::jailed(name, folder));
        }
        Ok(path::join(folder, name))
    }

    /// Returns whether the body was written, and not ignored.
    async fn store(&self, storage: &dyn Storage, upload: Upload) -> Result<bool, Fault> {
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
        let mut content = body.to_bytes().map_err(|cause| {
            let invalid = fault!(
                "org.apache.camel.InvalidPayloadException",
                "A {} cannot be written to a file; marshal it first",
                body.class_name()
            );
            failure(format_args!("Cannot store file: {path}")).caused_by(invalid.caused_by(cause))
        })?;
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
