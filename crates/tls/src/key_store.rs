//! Java's key stores and trust stores, in PKCS #12 or JKS.

use std::path::PathBuf;
use std::{fs, io};

use arriero_syntax::source::{Diagnostic, Problem, Text};
use p12_keystore::{Certificate, Pkcs12Archive};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};

use super::{ec_key, jks};

/// The content of a store.
#[derive(Default)]
pub struct Store {
    /// The certificates that it trusts, as a trust store. There is at least one.
    pub certificates: Vec<CertificateDer<'static>>,
    /// Its first key that the password opens.
    pub identity: Option<Identity>,
    /// Its certificates and secret keys that have an alias.
    pub entries: Vec<(String, Entry)>,
}

/// What an alias names.
pub enum Entry {
    Certificate(CertificateDer<'static>),
    /// A secret key, which only PKCS #12 can hold.
    Secret(Vec<u8>),
}

/// A private key and its certificates.
pub struct Identity {
    pub key: PrivatePkcs8KeyDer<'static>,
    /// The key's own certificate, then the issuer of each.
    pub chain: Vec<CertificateDer<'static>>,
}

impl Identity {
    pub(crate) fn new(key: Vec<u8>, chain: Vec<CertificateDer<'static>>) -> Identity {
        let completed = chain.first().and_then(|own| ec_key::with_public_key(&key, own));
        Identity { key: completed.unwrap_or(key).into(), chain }
    }
}

/// The password of a store, and that of its key, which only JKS keeps apart.
#[derive(Clone, Copy)]
pub struct Passwords<'a> {
    pub store: &'a str,
    pub key: &'a str,
}

/// Reads the file at `path`, which is where `location` leads.
pub fn read_file(location: &Text, path: io::Result<PathBuf>) -> Result<Vec<u8>, Diagnostic> {
    path.and_then(fs::read).map_err(|error| {
        let message = format!("cannot read `{location}`: {error}");
        Diagnostic::error(Problem::MissingResource, location.span(), message)
    })
}

/// Opens the `file` read from `location`. As in Java, its content tells the format.
pub fn open(location: &Text, file: &[u8], passwords: Passwords) -> Result<Store, Diagnostic> {
    read(file, passwords).filter(|store| !store.certificates.is_empty()).ok_or_else(|| {
        let message = format!("`{location}` is not a PKCS12 or JKS store with a certificate in it");
        Diagnostic::error(Problem::InvalidValue, location.span(), message)
            .help("check its type and its password")
    })
}

/// The content of a store that need hold no certificate; `None` if it does not open.
pub fn read(file: &[u8], passwords: Passwords) -> Option<Store> {
    if file.starts_with(&jks::MAGIC) {
        jks::read(file, passwords)
    } else {
        read_pkcs12(file, passwords.store)
    }
}

fn read_pkcs12(file: &[u8], password: &str) -> Option<Store> {
    let archive = Pkcs12Archive::from_pkcs12(file, password).ok()?;
    let certificates: Vec<_> = archive.certs.iter().map(|bag| &bag.cert).collect();
    let identity = archive.keys.first().and_then(|key| {
        let id = key.local_key_id.as_ref().map(|id| &id.0);
        let own = archive.certs.iter().find(|bag| bag.local_key_id.as_ref() == id);
        let chain = chain_of(&own.or(archive.certs.first())?.cert, &certificates);
        Some(Identity::new(key.key.as_der().to_vec(), chain))
    });
    let secrets = archive.secrets.iter();
    let entries = (archive.certs.iter())
        .map(|bag| (&bag.friendly_name, Entry::Certificate(der(&bag.cert))))
        .chain(secrets.map(|bag| (&bag.friendly_name, Entry::Secret(bag.key.key().into()))))
        .filter_map(|(alias, entry)| Some((alias.clone()?, entry)))
        .collect();
    Some(Store { certificates: certificates.into_iter().map(der).collect(), identity, entries })
}

/// `own`, then the issuer of each certificate, for as long as it is among `all`.
fn chain_of(own: &Certificate, all: &[&Certificate]) -> Vec<CertificateDer<'static>> {
    let mut chain = vec![own];
    let mut last = own;
    while last.issuer() != last.subject()
        && let Some(&issuer) = all.iter().find(|other| other.subject() == last.issuer())
        && !chain.contains(&issuer)
    {
        chain.push(issuer);
        last = issuer;
    }
    chain.into_iter().map(der).collect()
}

fn der(certificate: &Certificate) -> CertificateDer<'static> {
    certificate.as_der().to_vec().into()
}
