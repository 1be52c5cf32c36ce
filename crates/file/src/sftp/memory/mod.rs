//! SFTP and FTP servers in memory, for `arriero test`. The component's own producer and consumer run on them.

mod session;
mod tree;

use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Context};
use arriero_core::fault;
use arriero_core::options::Secret;
use arriero_core::value::Fault;
use arriero_runtime::operation_hook::OperationHook;
use arriero_syntax::source::read_text;
use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::EcoString;

use self::session::MemorySession;
pub use self::tree::{MemoryFile, MemoryTree};
use super::known_hosts::KnownHost;
use super::{Login, as_jsch_failure};
use crate::ftp;
use crate::remote::Remote;
use crate::storage::{Storage, WriteLocks};

/// The servers that there are. [Provide](Wiring::provide) it, and no endpoint reaches any other.
pub struct MemoryServers(pub Vec<Arc<MemoryServer>>);

/// A server, on any port, on which every user has the same folder.
pub struct MemoryServer {
    host: EcoString,
    credentials: ServerCredentials,
    is_up: AtomicBool,
    pub tree: Arc<MemoryTree>,
}

/// What a server and its clients must agree on. What is left out is not checked.
#[derive(Clone, Debug)]
pub struct ServerCredentials {
    pub password: Option<EcoString>,
    /// The bytes of the server's public key.
    pub key: Option<Vec<u8>>,
}

impl ServerCredentials {
    /// Reads a key as `known_hosts` has it: its type, and its bytes in Base64.
    pub fn parse_key(text: &str) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(text.split_whitespace().nth(1)?).ok()
    }
}

impl MemoryServer {
    /// A running server with no files.
    pub fn new(host: &str, credentials: ServerCredentials, clock: Clock) -> MemoryServer {
        let tree = Arc::new(MemoryTree::new(clock));
        MemoryServer { host: host.into(), credentials, is_up: true.into(), tree }
    }

    /// Starts or stops it. Its files stay.
    pub fn set_up(&self, is_up: bool) {
        self.is_up.store(is_up, Relaxed);
    }
}

/// One endpoint's client of a server in memory.
pub(crate) struct MemoryClient {
    pub locks: Arc<WriteLocks>,
    login: Remote,
    context: Arc<Context>,
    server: Option<Arc<MemoryServer>>,
    hook: Arc<OperationHook>,
}

impl MemoryClient {
    /// The client for `login`, if the application's servers are in memory.
    pub(crate) fn find(login: &Remote, wiring: &Wiring) -> Option<MemoryClient> {
        let servers = wiring.find::<MemoryServers>()?;
        let server = servers.0.iter().find(|it| it.host.eq_ignore_ascii_case(login.host()));
        Some(MemoryClient {
            locks: wiring.shared(),
            login: login.clone(),
            context: wiring.context.clone(),
            server: server.cloned(),
            hook: OperationHook::of(wiring),
        })
    }

    /// Logs in, with the same checks and the same retries as on a network.
    pub(crate) async fn connect(&self) -> Result<Arc<dyn Storage>, Fault> {
        match &self.login {
            Remote::Sftp(login) => login.connect(|| ready(self.log_in_by_sftp(login))).await,
            Remote::Ftp(login) => login.connect(|| ready(self.log_in_by_ftp(login))).await,
        }
    }

    /// The server, if it is there and runs.
    fn reach(&self) -> Result<&MemoryServer, Fault> {
        match &self.server {
            None => Err(fault!("java.net.UnknownHostException", "{}", self.login.host())),
            Some(server) if server.is_up.load(Relaxed) => Ok(server),
            Some(_) => Err(fault!("java.net.ConnectException", "Connection refused")),
        }
    }

    fn log_in_by_sftp(&self, login: &Login) -> Result<Arc<dyn Storage>, Fault> {
        let server = self.reach().map_err(as_jsch_failure)?;
        if let Some(key) = &server.credentials.key {
            let path = login.options.known_hosts_file.as_ref();
            let path = path.and_then(|path| self.context.files.resolve(path.as_str()).ok());
            let text = path.as_ref().and_then(|path| read_text(path).ok()).unwrap_or_default();
            KnownHost::find(&text, path, login).check(key)?;
        }
        self.session(server, &login.options.password).ok_or_else(|| {
            fault!("com.jcraft.jsch.JSchException", "Auth fail for methods 'password'")
        })
    }

    fn log_in_by_ftp(&self, login: &ftp::Login) -> Result<Arc<dyn Storage>, Fault> {
        let session = self.session(self.reach()?, &login.options.password);
        session.ok_or_else(|| ftp::refusal(530, "530 Login incorrect."))
    }

    /// A session, unless the password is wrong.
    fn session(&self, server: &MemoryServer, given: &Option<Secret>) -> Option<Arc<dyn Storage>> {
        let wanted = server.credentials.password.as_deref();
        if wanted.is_some() && wanted != given.as_ref().map(Secret::expose) {
            return None;
        }
        Some(Arc::new(MemorySession { tree: server.tree.clone(), hook: self.hook.clone() }))
    }
}
