//! Where a broker listens, and how it and its client prove who they are.

use std::fmt;
use std::sync::Arc;

use arriero_core::options::{Loader, Secret};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_tls::key_store::{self, Passwords, Store};
use ecow::EcoString;
use rustls::pki_types::CertificateDer;

/// One port of a broker.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub host: EcoString,
    pub port: u16,
    pub tls: Option<Arc<TlsStores>>,
}

impl Address {
    /// Reads `host`, `host:port` or `[::1]:port`.
    pub fn parse(
        authority: &Text,
        default_port: u16,
        tls: Option<Arc<TlsStores>>,
    ) -> Result<Address, Diagnostic> {
        let text = authority.trim_end_matches('/');
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()),
            None => (text, Some(default_port)),
        };
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let is_legal = |letter: char| letter.is_alphanumeric() || ".-_:".contains(letter);
        match port {
            Some(port) if !host.is_empty() && host.chars().all(is_legal) => {
                Ok(Address { host: host.into(), port, tls })
            }
            _ => {
                let message = "this is not a broker's host and port";
                Err(Diagnostic::error(Problem::InvalidValue, authority.span(), message)
                    .help(format!("write them as in `broker:{default_port}`, with no login")))
            }
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

/// The location of a PKCS #12 or JKS store, and its password.
pub type StoreFile<'a> = (&'a Option<Text>, &'a Option<Secret>);

/// What a client needs for TLS. By default it trusts what the system trusts, and has no key.
#[derive(Default, PartialEq)]
pub struct TlsStores {
    pub(crate) trusted: Option<Vec<CertificateDer<'static>>>,
    /// A key in PKCS #8, and its certificates.
    pub(crate) identity: Option<(Vec<u8>, Vec<CertificateDer<'static>>)>,
}

impl TlsStores {
    /// Reads the stores that have a location.
    pub fn load(trust: StoreFile, key: StoreFile, loader: Loader) -> Option<Arc<TlsStores>> {
        let mut stores = TlsStores::default();
        if let (Some(location), password) = trust {
            stores.trusted = Some(open(location, password, loader)?.certificates);
        }
        if let (Some(location), password) = key {
            let Some(identity) = open(location, password, loader)?.identity else {
                let message = format!("`{location}` has no private key that its password opens");
                let error = Diagnostic::error(Problem::InvalidValue, location.span(), message);
                return loader.report.refuse(error);
            };
            stores.identity = Some((identity.key.secret_pkcs8_der().to_vec(), identity.chain));
        }
        Some(Arc::new(stores))
    }
}

impl fmt::Debug for TlsStores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TlsStores").finish_non_exhaustive()
    }
}

fn open(location: &Text, password: &Option<Secret>, loader: Loader) -> Option<Store> {
    let password = password.as_ref().map_or("", Secret::expose);
    let passwords = Passwords { store: password, key: password };
    // Java's clients look for a file first, and then on the class path.
    let files = &loader.config.files;
    let file = key_store::read_file(location, files.resolve(&**location))
        .or_else(|_| key_store::read_file(location, files.locate(location)));
    loader.report.ok(file.and_then(|file| key_store::open(location, &file, passwords)))
}
