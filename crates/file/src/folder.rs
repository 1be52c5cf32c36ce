//! The folder that an endpoint names, and the backend that holds it.

use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Headers, Name};
use arriero_core::options;
use arriero_core::options::{Settings, Uri, unescape};
use arriero_core::value::{Charset, Fault, Value};
use arriero_lang::{Expression, simple};
use arriero_runtime::operation_hook::unless_crashed;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use super::disk::Disk;
use super::done_file::DoneFile;
use super::remote::Remote;
use super::sftp::memory::MemoryClient;
use super::storage::{self, Storage, WriteLocks};
use super::{ftp, path, sftp};

static REPLY_CODE: Name = Name::known("CamelFtpReplyCode");
static REPLY_TEXT: Name = Name::known("CamelFtpReplyString");

options! {
    /// The options of producers and consumers alike.
    pub struct FolderOptions {
        /// The name to write, or the only name to read.
        "fileName" => file_name: Option<Expression>,
        /// The empty file that says another is complete; it may use `${file:name}` or `${file:name.noext}`.
        "doneFileName" => done_file: Option<DoneFile>,
        /// Whether missing folders are created.
        "autoCreate" => auto_create: bool = "true",
        /// Whether the folders in a file's name are dropped.
        "flatten" => flatten: bool = "false",
        /// The character set of the files. Without it, text is UTF-8 and bytes are written as they are.
        "charset" => charset: Option<Charset>,
    }
}

/// A folder, on this machine or on a server.
#[derive(Debug)]
pub(crate) struct Folder {
    /// On a server, it starts at the login's own folder.
    pub path: EcoString,
    pub login: Option<Remote>,
    pub options: FolderOptions,
}

impl Folder {
    /// Loads `file:folder`.
    pub(crate) fn local(uri: &Uri, settings: &mut Settings) -> Option<Folder> {
        Folder::load(&uri.path, settings)
    }

    /// Loads `sftp://user@host:port/folder`.
    pub(crate) fn by_sftp(uri: &Uri, settings: &mut Settings) -> Option<Folder> {
        Folder::remote(uri, settings, |at, settings| {
            sftp::Login::load(at, settings).map(Remote::Sftp)
        })
    }

    /// Loads `ftp://user@host:port/folder`, or the same with `ftps`.
    pub(crate) fn by_ftp(uri: &Uri, settings: &mut Settings) -> Option<Folder> {
        let has_tls = &uri.scheme == "ftps";
        Folder::remote(uri, settings, |at, settings| {
            ftp::Login::load(at, has_tls, settings).map(Remote::Ftp)
        })
    }

    fn remote(
        uri: &Uri,
        settings: &mut Settings,
        load_login: impl FnOnce(&Text, &mut Settings) -> Option<Remote>,
    ) -> Option<Folder> {
        let (authority, folder) = uri.path.split_at(uri.path.find('/').unwrap_or(uri.path.len()));
        let login = load_login(&uri.path.part(authority), settings);
        let relative = uri.path.part(folder.trim_start_matches('/'));
        if folder.starts_with("//") {
            let message = format!(
                "as in Camel, `{}` is not taken from the server's root: it means `{relative}` in the login's own folder",
                &folder[1..]
            );
            let warning =
                Diagnostic::warning(Problem::InvalidValue, uri.path.part(folder).span(), message);
            let help = "write the path from that folder, after one `/`; it may climb with `..`";
            settings.loader.report.add(warning.help(help));
        }
        let folder = Folder::load(&relative, settings);
        Some(Folder { login: Some(login?), ..folder? })
    }

    fn load(written: &Text, settings: &mut Settings) -> Option<Folder> {
        let options = FolderOptions::read(settings)?;
        let report = settings.loader.report;
        if simple::has_function(written) {
            let error = Diagnostic::error(
                Problem::DynamicDirectory,
                written.span(),
                "a folder is not Simple",
            );
            return report.refuse(error.help("put the part that changes in `fileName`"));
        }
        Some(Folder { path: path::tidy(&unescape(written, false)), login: None, options })
    }

    /// The backend that holds the folder. Nothing is opened yet.
    pub(crate) fn backend(&self, wiring: &Wiring) -> Backend {
        match &self.login {
            Some(login) if let Some(client) = MemoryClient::find(login, wiring) => {
                Backend::Memory(Arc::new(client))
            }
            Some(Remote::Sftp(login)) => Backend::Sftp(sftp::Server::shared(login, wiring)),
            Some(Remote::Ftp(login)) => Backend::Ftp(ftp::Server::shared(login, wiring)),
            None => Backend::Disk(Arc::new(Disk::new(wiring)), wiring.shared()),
        }
    }

    /// Sets the headers with which Camel reports a transfer to or from a server.
    pub(crate) fn report_transfer(&self, headers: &mut Headers) {
        if let Some((code, text)) = self.login.as_ref().map(Remote::success) {
            headers.set(&REPLY_CODE, code);
            headers.set(&REPLY_TEXT, text);
        }
    }

    /// Sets the same headers for an upload to an FTP server that has failed.
    pub(crate) fn report_failure(&self, fault: &Fault, headers: &mut Headers) {
        if let Some(Remote::Ftp(_)) = self.login {
            headers.set(&REPLY_CODE, fault.field(storage::REPLY_CODE).cloned().unwrap_or(0.into()));
            headers.set(&REPLY_TEXT, Value::Null);
        }
    }
}

/// Where a folder is. Each backend lends its [`Storage`] to one job at a time.
#[derive(Clone)]
pub(crate) enum Backend {
    Disk(Arc<Disk>, Arc<WriteLocks>),
    Sftp(Arc<sftp::Server>),
    Ftp(Arc<ftp::Server>),
    Memory(Arc<MemoryClient>),
}

impl Backend {
    /// Runs a job that waits for nothing but the storage that it is given.
    pub(crate) async fn with_storage<
        T: Send + 'static,
        Job: Future<Output = Result<T, Fault>> + Send + 'static,
    >(
        &self,
        job: impl FnOnce(Arc<dyn Storage>) -> Job + Send + 'static,
    ) -> Result<T, Fault> {
        match self {
            Backend::Disk(disk, _) => {
                let storage = disk.clone();
                disk.run(async move { job(storage).await }).await
            }
            Backend::Sftp(server) => Box::pin(server.with_storage(job)).await,
            Backend::Ftp(server) => Box::pin(server.with_storage(job)).await,
            Backend::Memory(client) => {
                Box::pin(async { unless_crashed(job(client.connect().await?).await).await }).await
            }
        }
    }

    /// Waits, before a write, if too many earlier ones are still to be synced.
    pub(crate) async fn make_room(&self) {
        if let Backend::Disk(disk, _) = self {
            disk.make_room().await;
        }
    }

    /// Whether the storage can be reached at all.
    pub(crate) async fn is_reachable(&self) -> bool {
        self.with_storage(async |_| Ok(())).await.is_ok()
    }

    /// The locks of everything in the application that writes here.
    pub(crate) fn locks(&self) -> &WriteLocks {
        match self {
            Backend::Disk(_, locks) => locks,
            Backend::Sftp(server) => &server.locks,
            Backend::Ftp(server) => &server.locks,
            Backend::Memory(client) => &client.locks,
        }
    }
}
