//! Writes a message's body to a file.

mod naming;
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
use arriero_syntax::source::Problem;
use ecow::EcoString;

use self::store::Written;
use super::folder::{Backend, Folder};
use super::path;
use super::storage::Storage;
use super::sweep::{Sweeps, sweep};

/// Header: the path that was last written.
pub(crate) static NAME_PRODUCED: Name = Name::known("CamelFileNameProduced");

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
        /// The name to write under until the file is complete; a hidden one otherwise. `${file:onlyname}` writes under the final name.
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
struct ProducerEndpoint {
    folder: Folder,
    options: ProducerOptions,
}

/// Loads a producer that writes into `folder`.
pub(crate) fn load(
    folder: Option<Folder>,
    settings: &mut Settings,
) -> Option<Arc<dyn ProducerConfig>> {
    let (mut options, folder) = (ProducerOptions::read(settings)?, folder?);
    let appends = options.file_exist == FileExist::Append;
    if appends && (options.temp_file_name.is_some() || options.temp_prefix.is_some()) {
        let message = "`fileExist: Append` cannot go with `tempFileName` or `tempPrefix`";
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
            let written = self.backend.with_storage(job).await.inspect_err(|fault| {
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
