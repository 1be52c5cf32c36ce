//! The part of a URI that names a server and a user on it.

use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use super::{Secret, unescape};

/// `user:password@host:port`, of which only the host is required.
#[derive(Debug)]
pub struct ServerAddress {
    /// An IPv6 address has no brackets here.
    pub host: EcoString,
    pub port: u16,
    pub user: Option<EcoString>,
    pub password: Option<Secret>,
}

impl ServerAddress {
    /// Takes it apart. The error shows `example` as what to write.
    pub fn parse(text: &Text, usual_port: u16, example: &str) -> Result<Self, Diagnostic> {
        let (account, address) = text.rsplit_once('@').unwrap_or((&text[..0], text));
        let decoded = |part| unescape(&text.part(part), false).value().clone();
        let (user, password) = account.split_once(':').unzip();
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => (host, port.parse().ok()),
            _ => (address, Some(usual_port)),
        };
        let (Some(port), false) = (port, host.is_empty()) else {
            let error =
                Diagnostic::error(Problem::EndpointUri, text.span(), "this names no server");
            return Err(error.help(format!("write `{example}`")));
        };
        Ok(ServerAddress {
            host: host.trim_matches(['[', ']']).into(),
            port,
            user: Some(decoded(user.unwrap_or(account))).filter(|user| !user.is_empty()),
            password: password.map(|password| decoded(password).as_str().into()),
        })
    }
}
