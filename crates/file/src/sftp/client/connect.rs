//! Opens a connection: the server's key, then the user's login. Failures are named as JSch names them.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::Context;
use arriero_core::options::Secret;
use arriero_core::value::{Class, Fault};
use arriero_core::{class, fault};
use arriero_syntax::source::{Files, read_text};
use base64::prelude::{BASE64_STANDARD, Engine};
use russh::client::{self, Handle, KeyboardInteractiveAuthResponse as Challenge};
use russh::keys::{HashAlg, PrivateKeyWithHashAlg, PublicKeyOrCertificate, decode_secret_key};
use russh_sftp::client::SftpSession;
use tokio::net::{TcpStream, lookup_host};

use super::remembered::RememberedKeys;
use super::session::Session;
use super::socket::{self, SocketGuard};
use super::{Login, Server, Strict, algorithms};
use crate::sftp::known_hosts::KnownHost;
use crate::sftp::network_failure;
use crate::storage::unless_missing;

/// Connects and logs in.
pub(super) async fn open(server: &Server) -> Result<Session, Fault> {
    let login = &server.login;
    let files = &server.context.files;
    let opening = async {
        let (mut ssh, _socket) = handshake(server).await?;
        log_in(&mut ssh, login, files).await?;
        let channel = ssh.channel_open_session().await?;
        channel.request_subsystem(true, "sftp").await?;
        let config = login.options.sftp_config();
        let (channel, ended) = socket::watched(channel.into_stream());
        let sftp = SftpSession::new_with_config(channel, config).await.map_err(connect_error)?;
        let options = login.options.clone();
        Ok(Session { sftp, ended, posix_channel: Default::default(), options, ssh, _socket })
    };
    let late = || Err(caused_by(class!("java.net.SocketTimeoutException"), "Connect timed out"));
    let opened = login.options.connect_timeout.within(opening).await.unwrap_or_else(late);
    opened.map_err(|ConnectError(fault)| fault)
}

async fn handshake(server: &Server) -> Result<(Handle<KeyCheck>, SocketGuard), ConnectError> {
    let login = &server.login;
    if !server.context.permissions.network {
        return Err(caused_by(
            class!("java.net.ConnectException"),
            "There is no network under test",
        ));
    }
    let known = known_host(server)?;
    let mut config = algorithms::config();
    config.keepalive_interval = login.options.alive_interval.limit();
    config.preferred.key.to_mut().sort_by_key(|algorithm| !known.has_key_of(algorithm.as_str()));

    let addresses = lookup_host((login.host.as_str(), login.port)).await;
    let addresses: Vec<_> = addresses
        .map_err(|_| caused_by(class!("java.net.UnknownHostException"), &login.host))?
        .collect();
    let (line, stream) = TcpStream::connect(&addresses[..])
        .await
        .and_then(SocketGuard::of)
        .map_err(|error| caused_by(class!("java.net.ConnectException"), error))?;
    let check = KeyCheck {
        known,
        login: login.clone(),
        remembered: server.remembered.clone(),
        context: server.context.clone(),
    };
    Ok((client::connect_stream(Arc::new(config), stream, check).await?, line))
}

/// What is listed about the server, or else what is remembered of it.
fn known_host(server: &Server) -> Result<KnownHost, ConnectError> {
    let login = &server.login;
    let files = &server.context.files;
    let (path, text) = listed_hosts(login, files)?;
    let mut known = KnownHost::find(&text, path, login);
    if login.options.strict == Strict::No {
        for (path, text) in server.remembered.read(login, files) {
            known.fall_back_on(KnownHost::find(&text, path, login));
        }
    }
    Ok(known)
}

/// A missing file lists no hosts. One that cannot be read might have listed this one.
fn listed_hosts(login: &Login, files: &Files) -> Result<(Option<PathBuf>, String), ConnectError> {
    let users = || std::env::home_dir().map(|home| home.join(".ssh/known_hosts"));
    let path = match &login.options.known_hosts_file {
        Some(path) => PathBuf::from(path.as_str()),
        None => match login.options.use_user_known_hosts.then(users).flatten() {
            Some(path) if files.resolve(&path).is_ok_and(|path| path.is_file()) => path,
            _ => return Ok((None, String::new())),
        },
    };
    let text = unless_missing(files.resolve(&path).and_then(|path| read_text(&path)));
    let text = text.map_err(|error| unreadable(&path.to_string_lossy(), &error))?;
    Ok((Some(path), text.unwrap_or_default()))
}

async fn log_in(
    ssh: &mut Handle<KeyCheck>,
    login: &Login,
    files: &Files,
) -> Result<(), ConnectError> {
    let user = login.user.as_str();
    let options = &login.options;
    let mut offered = match ssh.authenticate_none(user).await? {
        client::AuthResult::Success => return Ok(()),
        client::AuthResult::Failure { remaining_methods, .. } => {
            remaining_methods.iter().map(String::from).collect::<Vec<_>>()
        }
    };
    offered.sort_by_key(|method| options.methods.find(method.as_str()));
    for method in offered.iter().filter(|method| options.methods.contains(method.as_str())) {
        let is_accepted = match (method.as_str(), &options.private_key_file, &options.password) {
            ("publickey", Some(path), _) => {
                let text = files.resolve(path.as_str()).and_then(|path| read_text(&path));
                let text = text.map_err(|error| unreadable(path, &error))?;
                let key = decode_secret_key(&text, options.passphrase.as_ref().map(Secret::expose))
                    .map_err(|error| {
                        connect_error(format_args!("invalid privatekey {path}: {error}"))
                    })?;
                let hash = if key.algorithm().is_rsa() {
                    ssh.best_supported_rsa_hash().await?.flatten()
                } else {
                    None
                };
                let key = PrivateKeyWithHashAlg::new(Arc::new(key), hash);
                ssh.authenticate_publickey(user, key).await?.success()
            }
            ("password", _, Some(password)) => {
                ssh.authenticate_password(user, password.expose()).await?.success()
            }
            ("keyboard-interactive", _, Some(password)) => {
                let mut challenge = ssh.authenticate_keyboard_interactive_start(user, None).await?;
                let mut password = Some(password.expose().to_owned());
                // The password answers one question; servers also send rounds with none.
                while let Challenge::InfoRequest { prompts, .. } = &challenge {
                    let answers = prompts.iter().map(|_| password.take().unwrap_or_default());
                    let answers = answers.collect();
                    challenge = ssh.authenticate_keyboard_interactive_respond(answers).await?;
                }
                matches!(challenge, Challenge::Success)
            }
            _ => false,
        };
        if is_accepted {
            return Ok(());
        }
    }
    difference::SFTP_WRONG_PASSWORD
        .announce_if(|| options.password.is_some() && offered.iter().any(|it| it == "password"));
    Err(connect_error(format_args!("Auth fail for methods '{}'", offered.join(","))))
}

/// Checks the server's key, before anything secret is sent.
pub(super) struct KeyCheck {
    known: KnownHost,
    login: Login,
    remembered: Arc<RememberedKeys>,
    context: Arc<Context>,
}

impl client::Handler for KeyCheck {
    type Error = ConnectError;

    async fn check_server_key(
        &mut self,
        key: &PublicKeyOrCertificate,
    ) -> Result<bool, ConnectError> {
        // Certificates are never asked for.
        let PublicKeyOrCertificate::PublicKey { key, .. } = key else { return Ok(false) };
        let bytes = key.to_bytes().map_err(connect_error)?;
        self.known.check(&bytes).map_err(ConnectError)?;
        if self.known.is_new() {
            let text = format!("{} {}", key.algorithm(), BASE64_STANDARD.encode(&bytes));
            let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
            self.remembered.add(&self.login, &text, &fingerprint, &self.context);
        }
        Ok(true)
    }
}

/// Why there is no connection.
#[derive(Debug)]
pub(super) struct ConnectError(Fault);

impl From<russh::Error> for ConnectError {
    fn from(error: russh::Error) -> ConnectError {
        match error {
            russh::Error::IO(_) | russh::Error::Disconnect | russh::Error::HUP => {
                caused_by(class!("java.net.SocketException"), error)
            }
            _ => connect_error(error),
        }
    }
}

fn connect_error(message: impl std::fmt::Display) -> ConnectError {
    ConnectError(fault!("com.jcraft.jsch.JSchException", "{message}"))
}

fn caused_by(class: Class, message: impl std::fmt::Display) -> ConnectError {
    ConnectError(network_failure(class, message))
}

fn unreadable(path: &str, error: &io::Error) -> ConnectError {
    caused_by(class!("java.io.FileNotFoundException"), format_args!("{path} ({error})"))
}
