//! An SFTP server, and how to log in to it.

#[cfg(feature = "sftp")]
mod client;
#[cfg(not(feature = "sftp"))]
#[path = "no_client.rs"]
mod client;
mod known_hosts;
pub(crate) mod memory;

use std::fmt;

use arriero_core::endpoint::Feature;
use arriero_core::options::{Millis, Secret, ServerAddress, Settings};
use arriero_core::value::{Class, Fault};
use arriero_core::{choices, fault, options};
use arriero_syntax::source::Text;
use ecow::{EcoString, eco_format};

pub(crate) use self::client::Server;
use super::{path, remote};

/// The feature with the SFTP client.
pub static SFTP_FEATURE: Feature =
    Feature { name: "sftp", server: "SFTP", is_built: cfg!(feature = "sftp") };

choices! {
    /// Whether a server must be listed among the known hosts.
    #[derive(Hash)]
    pub enum Strict {
        Yes = "yes",
        No = "no",
    }
}

options! {
    /// The options of a connection.
    #[derive(PartialEq, Eq, Hash)]
    pub struct LoginOptions {
        /// The user, unless the URI names one.
        "username" => username: Option<EcoString>,
        /// The user's password.
        "password" => password: Option<Secret>,
        /// The file of the user's private key, as OpenSSH, OpenSSL or PuTTY writes it.
        "privateKeyFile" => private_key_file: Option<EcoString>,
        /// The passphrase of `privateKeyFile`, if it has one.
        "privateKeyPassphrase" => passphrase: Option<Secret>,
        /// The SSH authentication methods to try, in order.
        "preferredAuthentications" => methods: EcoString = "publickey,password,keyboard-interactive",
        /// The file that lists servers' keys. It is read on each connection, and a server that it lacks is added.
        "knownHostsFile" => known_hosts_file: Option<EcoString>,
        /// Whether `~/.ssh/known_hosts` is read when there is no `knownHostsFile`.
        "useUserKnownHostsFile" => use_user_known_hosts: bool = "true",
        /// Whether a server that is not listed is refused. If not, its first key is remembered. A changed key is always refused.
        "strictHostKeyChecking" => strict: Strict = "no",
        /// How long connecting and logging in may take.
        "connectTimeout" => connect_timeout: Millis = "10000",
        /// How long the server may take to answer a request, rounded up to seconds.
        "soTimeout" => reply_timeout: Millis = "300000",
        /// How often an idle connection is tested; 0 means never.
        "serverAliveInterval" => alive_interval: Millis = "0",
        /// How many times a server that cannot be reached is tried.
        "maximumReconnectAttempts" => attempts: u32 = "3",
        /// The pause between two tries to reach a server.
        "reconnectDelay" => reconnect_delay: Millis = "1000",
        /// Whether the connection is closed after each use.
        "disconnect" => disconnect: bool = "false",
        /// Makes no difference over SFTP, which never converts a file.
        "binary" => _binary: bool = "false",
        /// Makes no difference over SFTP, which has one connection.
        "passiveMode" => _passive_mode: bool = "false",
        /// Makes no difference: paths are always sent whole.
        "stepwise" => _stepwise: bool = "true",
    }
}

/// A user on a server.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Login {
    pub host: EcoString,
    port: u16,
    user: EcoString,
    options: LoginOptions,
}

impl Login {
    /// Loads `user:password@host:port`, of which only the host is required.
    pub(crate) fn load(authority: &Text, settings: &mut Settings) -> Option<Login> {
        let mut options = LoginOptions::read(settings)?;
        let address = ServerAddress::parse(authority, 22, "sftp://user@host:22/folder");
        let ServerAddress { host, port, user, password } = settings.loader.report.ok(address)?;
        options.password = options.password.or(password);
        let user = options.username.clone().or(user).unwrap_or_default();
        Some(Login { host, port, user, options })
    }

    /// Opens a session with `open`, which is tried again while the network is at fault.
    async fn connect<T, Opening: Future<Output = Result<T, Fault>>>(
        &self,
        open: impl Fn() -> Opening,
    ) -> Result<T, Fault> {
        remote::connect(self, self.options.attempts, self.options.reconnect_delay, open).await
    }

    /// The server as a `known_hosts` file names it.
    fn known_as(&self) -> EcoString {
        match self.port {
            22 => self.host.clone(),
            port => eco_format!("[{}]:{port}", self.host),
        }
    }
}

impl fmt::Display for Login {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sftp://{}@{}:{}", self.user, self.host, self.port)
    }
}

/// An exception of Java's own, as JSch wraps it.
fn network_failure(class: Class, message: impl fmt::Display) -> Fault {
    as_jsch_failure(Fault::new(class, Some(message.to_string().into())))
}

fn as_jsch_failure(cause: Fault) -> Fault {
    fault!("com.jcraft.jsch.JSchException", "{cause}").caused_by(cause)
}

/// In the user, host or port, message data is one plain word, so it cannot pick another part.
pub(crate) fn escape(written: &mut String, data: &str) -> Result<(), Fault> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    if !written.contains('/') && !data.chars().all(is_plain) {
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "A user, host or port that comes from the message may hold only letters, digits, `-`, `.` and `_`"
        ));
    }
    path::escape(written, data)
}
