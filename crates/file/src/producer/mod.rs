//! Writes a message's body to a file.

mod existing;
mod naming;
mod permissions;
mod store;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Level, Name};
use arriero_core::options::Settings;
use arriero_core::value::Fault;
use arriero_core::{choices, options};
use arriero_lang::Expression;
use arriero_lang::digest::Algorithm;
use arriero_syntax::source::Problem;
use arriero_syntax::yaml::Kind;
use ecow::EcoString;

use self::permissions::Permissions;
use self::store::Written;
use super::folder::{Backend, Folder};
use super::path;
use super::storage::Storage;
use super::sweep::{Sweeps, sweep};

/// Header: the path that was last written.
pub(crate) static NAME_PRODUCED: Name = Name::known("CamelFileNameProduced");

static CHECKSUM: Name = Name::known("CamelFileChecksum");

choices! {
    /// What to do when the file is already there.
    pub enum FileExist {
        Override = "Override",
        Append = "Append",
        Fail = "Fail",
        Ignore = "Ignore",
        Move = "Move",
        TryRename = "TryRename",
    }
}

options! {
    /// The options of a producer.
    pub struct ProducerOptions {
        /// What to do when the file is already there.
        "fileExist" => file_exist: FileExist = "Override",
        /// With `fileExist=Move`, where the old file goes: a folder beside it, or Simple for its
        /// path, which sees only the file's name.
        "moveExisting" => move_existing: Option<Expression>,
        /// With `fileExist=Move`, whether the old file may replace one that was moved earlier.
        "eagerDeleteTargetFile" => replaces_moved: bool = "true",
        /// The name to write under until the file is complete; a hidden one otherwise. `${file:onlyname}` writes under the final name.
        "tempFileName" => temp_file_name: Option<Expression>,
        /// Makes the temporary name by putting this before the final one.
        "tempPrefix" => temp_prefix: Option<Expression>,
        /// Whether a null body makes an empty file instead of a failure.
        "allowNullBody" => allow_null_body: bool = "false",
        /// Text written after each appended body; `\n`, `\r` and `\t` work.
        "appendChars" => append_chars: Option<EcoString>,
        /// The permissions of the file, such as `640`.
        "chmod" => permissions: Option<Permissions>,
        /// The permissions of each folder that is made for it.
        "chmodDirectory" => folder_permissions: Option<Permissions>,
        /// Whether a local file gets the time in the header `CamelFileLastModified`.
        "keepLastModified" => keeps_time: bool = "false",
        /// The digest, such as `MD5` or `SHA-256`, of the checksum in the header `CamelFileChecksum`.
        "checksumFileAlgorithm" => checksum: Option<Algorithm>,
        /// Whether that checksum is also written to a file, with the digest's name as its extension.
        "checksumWriteFile" => writes_checksum: bool = "true",
        /// Whether a name that leads out of the folder is refused.
        "jailStartingDirectory" => jail: bool = "true",
    }
}

#[derive(Debug)]
struct ProducerEndpoint {
    folder: Folder,
    options: ProducerOptions,
}

/// Loads a producer that writes into `folder`.
pub(crate) fn load(
    folder: Option<Folder>,
    settings: &mut Settings,
) -> Option<Arc<dyn ProducerConfig>> {
    if let Some(Kind::Scalar { text, .. }) = settings.peek("fileExist").map(|node| &node.kind)
        && text.contains(['-', '_'])
    {
        let message = "Camel takes no `-` or `_` in a value of `fileExist`";
        return settings.refuse(Problem::InvalidValue, text.span(), message);
    }
    let (mut options, folder) = (ProducerOptions::read(settings)?, folder?);
    let appends = options.file_exist == FileExist::Append;
    if appends && (options.temp_file_name.is_some() || options.temp_prefix.is_some()) {
        let message = "`fileExist: Append` cannot go with `tempFileName` or `tempPrefix`";
        return settings.refuse(Problem::ConflictingOptions, settings.owner.span(), message);
    }
    if (options.file_exist == FileExist::Move) != options.move_existing.is_some() {
        let message = "`fileExist: Move` and `moveExisting` go together";
        return settings.refuse(Problem::ConflictingOptions, settings.owner.span(), message);
    }
    options.append_chars = options
        .append_chars
        .filter(|_| appends)
        .map(|chars| chars.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t"));
    Some(Arc::new(ProducerEndpoint { folder, options }))
}

impl ProducerEndpoint {
    fn has_temp_name(&self) -> bool {
        self.options.temp_file_name.is_some() || self.options.temp_prefix.is_some()
    }

    fn uses_hidden_name(&self) -> bool {
        !self.has_temp_name() && self.options.file_exist != FileExist::Append
    }
}

impl ProducerConfig for ProducerEndpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let backend = self.folder.backend(wiring);
        let sweeps = match &backend {
            Backend::Disk(..) | Backend::Memory(_) => wiring.shared(),
            Backend::Sftp(server) => server.sweeps.clone(),
            Backend::Ftp(server) => server.sweeps.clone(),
        };
        let writer = Writer { backend, sweeps, endpoint: self, cannot_rename: false.into() };
        Ok(Delivery::Awaited(Arc::new(writer)))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct Writer {
    endpoint: Arc<ProducerEndpoint>,
    backend: Backend,
    sweeps: Arc<Sweeps>,
    /// Whether a file has had to be written with no rename.
    cannot_rename: AtomicBool,
}

impl Producer for Writer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let mut upload = self.endpoint.prepare(exchange)?;
            let (endpoint, path) = (self.endpoint.clone(), upload.path.clone());
            // Finding it out again would send each file to the server twice.
            if endpoint.folder.login.is_some() && self.cannot_rename.load(Relaxed) {
                upload.draft = Some(path.clone());
            }
            self.backend.make_room().await;
            let turn =
                self.backend.locks().lock([&path, upload.draft.as_ref().unwrap_or(&path)]).await;
            let job = move |storage: Arc<dyn Storage>| async move {
                let _turn = turn;
                endpoint.store(&*storage, upload).await
            };
            let (written, checksum) =
                self.backend.with_storage(job).await.inspect_err(|fault| {
                    self.endpoint.folder.report_failure(fault, &mut exchange.message.headers)
                })?;
            if written == Written::WithoutRename && !self.cannot_rename.swap(true, Relaxed) {
                let line = format_args!(
                    "{path} cannot be written under a temporary name and renamed, so a reader may see a part of it. \
                     To say that this is meant, write `tempFileName=${{file:onlyname}}`"
                );
                exchange.log(Level::Warn, "file", line);
            }
            let (folder, clock) = (path::split(&path).0, exchange.context.clock);
            if self.endpoint.uses_hidden_name() && self.sweeps.begin(folder, clock) {
                Box::pin(sweep(&self.backend, folder.into(), clock)).await;
            }
            let headers = &mut exchange.message.headers;
            if let Some(checksum) = checksum {
                headers.set(&CHECKSUM, checksum);
            }
            if written != Written::Ignored {
                self.endpoint.folder.report_transfer(headers);
            }
            // As in Camel, an ignored file is reported only when there is no temporary name.
            if written != Written::Ignored || !self.endpoint.has_temp_name() {
                headers.set(&NAME_PRODUCED, path);
            }
            Ok(())
        })
    }
}
