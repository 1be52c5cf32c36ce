//! What SFTP and FTP have in common about reaching a server.

use std::fmt::Display;

use arriero_core::class;
use arriero_core::options::Millis;
use arriero_core::value::Fault;
use ecow::EcoString;

use crate::storage::failure_from;
use crate::{ftp, sftp};

/// A user on a server of either kind.
#[derive(Clone, Debug)]
pub(crate) enum Remote {
    Sftp(sftp::Login),
    Ftp(ftp::Login),
}

impl Remote {
    pub(crate) fn host(&self) -> &EcoString {
        match self {
            Remote::Sftp(login) => &login.host,
            Remote::Ftp(login) => &login.host,
        }
    }

    /// The component's name in the log.
    pub(crate) fn logger(&self) -> &'static str {
        match self {
            Remote::Sftp(_) => "sftp",
            Remote::Ftp(_) => "ftp",
        }
    }

    /// The code and the text with which Camel reports a transfer that has succeeded.
    pub(crate) fn success(&self) -> (i32, &'static str) {
        match self {
            Remote::Sftp(_) => (0, "OK"),
            Remote::Ftp(_) => (226, "226 Transfer complete."),
        }
    }
}

/// Opens a session with `open`, which is tried again while the network is at fault.
pub(crate) async fn connect<T, Opening: Future<Output = Result<T, Fault>>>(
    server: &impl Display,
    attempts: u32,
    pause: Millis,
    open: impl Fn() -> Opening,
) -> Result<T, Fault> {
    let mut attempt = 1;
    loop {
        match open().await {
            Ok(session) => return Ok(session),
            // A refused key or password will not get better, and retrying may lock the account.
            Err(cause) if attempt < attempts && is_network_failure(&cause) => {}
            Err(cause) => {
                return Err(failure_from(format_args!("Cannot connect to {server}"), cause));
            }
        }
        attempt += 1;
        tokio::time::sleep(pause.duration()).await;
    }
}

fn is_network_failure(fault: &Fault) -> bool {
    let lasting = [class!("java.io.FileNotFoundException"), class!("javax.net.ssl.SSLException")];
    fault.is_among(&[class!("java.io.IOException")]) && !fault.is_among(&lasting)
}
