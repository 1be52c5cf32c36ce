//! An FTP or FTPS server, and how to log in to it.

#[cfg(feature = "ftp")]
mod client;
#[cfg(not(feature = "ftp"))]
#[path = "no_client.rs"]
mod client;

use std::fmt;

use arriero_core::endpoint::Feature;
use arriero_core::options::{Millis, Secret, ServerAddress, Settings};
use arriero_core::value::Fault;
use arriero_core::{choices, options};
use arriero_syntax::source::Text;
use arriero_tls::key_store::{self, Passwords};
use ecow::EcoString;

pub(crate) use self::client::Server;
use crate::remote;
use crate::storage::{REPLY_CODE, failure};

/// The feature with the FTP client.
pub static FTP_FEATURE: Feature =
    Feature { name: "ftp", server: "FTP", is_built: cfg!(feature = "ftp") };

options! {
    /// The options of a connection.
    #[derive(PartialEq, Eq, Hash)]
    pub struct LoginOptions {
        /// The user, unless the URI names one. The default is `anonymous`.
        "username" => username: Option<EcoString>,
        /// The user's password.
        "password" => password: Option<Secret>,
        /// Whether the client opens the connection for each transfer. Behind a firewall it must.
        "passiveMode" => is_passive: bool = "false",
        /// Whether files cross as they are, which is the default. If `false`, line endings are converted.
        "binary" => is_binary: Option<bool>,
        /// How long connecting and logging in may take.
        "connectTimeout" => connect_timeout: Millis = "10000",
        /// How long the server may take to answer a command.
        "soTimeout" => reply_timeout: Millis = "300000",
        /// How long a transfer may stand still.
        "timeout" => data_timeout: Millis = "30000",
        /// How many times a server that cannot be reached is tried.
        "maximumReconnectAttempts" => attempts: u32 = "3",
        /// The pause between two tries to reach a server.
        "reconnectDelay" => reconnect_delay: Millis = "1000",
        /// Whether the connection is closed after each use.
        "disconnect" => disconnect: bool = "false",
        /// Makes no difference: paths are always sent whole.
        "stepwise" => _stepwise: bool = "true",
    }
}

choices! {
    /// The versions of TLS that a route may name.
    pub enum TlsVersion {
        Any = "TLS",
        V12 = "TLSv1.2",
        V13 = "TLSv1.3",
    }
}

choices! {
    /// How transfers are protected.
    pub enum Protection {
        Private = "P",
    }
}

options! {
    /// The options that only `ftps` has.
    pub struct TlsOptions {
        /// With `ftps`, whether TLS starts at once, and not after `AUTH TLS`.
        "implicit" => is_implicit: bool = "false",
        /// With `ftps`, the PKCS12 or JKS file of the certificates to trust, instead of the system's.
        "ftpClient.trustStore.file" => trust_store: Option<Text>,
        /// That file's password.
        "ftpClient.trustStore.password" => trust_password: Option<Secret>,
        /// Makes no difference: the file's content tells its type.
        "ftpClient.trustStore.type" => _trust_type: Option<EcoString>,
        /// Makes no difference: the newest of TLS 1.2 and 1.3 that the server has is used.
        "securityProtocol" => _version: TlsVersion = "TLSv1.3",
        /// Makes no difference: transfers are always encrypted.
        "execProt" => _protection: Protection = "P",
        /// Makes no difference: TLS needs no buffer size.
        "execPbsz" => _buffer_size: u64 = "0",
    }
}

/// How a connection is encrypted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Tls {
    is_implicit: bool,
    /// The certificates to trust, unless they are the system's.
    trusted: Option<Vec<Vec<u8>>>,
}

impl Tls {
    fn load(settings: &mut Settings) -> Option<Tls> {
        let TlsOptions { is_implicit, trust_store, trust_password, .. } =
            TlsOptions::read(settings)?;
        let Some(location) = trust_store else { return Some(Tls { is_implicit, trusted: None }) };
        let (config, report) = (settings.loader.config, settings.loader.report);
        let file = report.ok(key_store::read_file(&location, config.files.resolve(&*location)))?;
        let password = trust_password.as_ref().map_or("", Secret::expose);
        let passwords = Passwords { store: password, key: password };
        let store = report.ok(key_store::open(&location, &file, passwords))?;
        let trusted = store.certificates.iter().map(|certificate| certificate.to_vec());
        Some(Tls { is_implicit, trusted: Some(trusted.collect()) })
    }
}

/// A user on a server.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Login {
    pub host: EcoString,
    port: u16,
    user: EcoString,
    pub options: LoginOptions,
    tls: Option<Tls>,
}

impl Login {
    /// Loads `user:password@host:port`, of which only the host is required.
    pub(crate) fn load(authority: &Text, has_tls: bool, settings: &mut Settings) -> Option<Login> {
        let options = LoginOptions::read(settings);
        let tls = if has_tls { Some(Tls::load(settings)?) } else { None };
        let address = ServerAddress::parse(authority, 21, "ftp://user@host:21/folder");
        let ServerAddress { host, port, user, password } = settings.loader.report.ok(address)?;
        let mut options = options?;
        options.password = options.password.or(password);
        let user = options.username.clone().or(user).unwrap_or_else(|| "anonymous".into());
        Some(Login { host, port, user, options, tls })
    }

    /// Opens a session with `open`, which is tried again while the network is at fault.
    pub(crate) async fn connect<T, Opening: Future<Output = Result<T, Fault>>>(
        &self,
        open: impl Fn() -> Opening,
    ) -> Result<T, Fault> {
        remote::connect(self, self.options.attempts, self.options.reconnect_delay, open).await
    }
}

impl fmt::Display for Login {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.tls.is_some() { "ftps" } else { "ftp" };
        write!(formatter, "{scheme}://{}@{}:{}", self.user, self.host, self.port)
    }
}

/// The failure that a server has answered with, such as `530 Login incorrect.`
pub(crate) fn refusal(code: u16, reply: &str) -> Fault {
    failure(format_args!("{}", reply.trim_end().replace(char::is_control, " ")))
        .with(REPLY_CODE, i32::from(code))
}
