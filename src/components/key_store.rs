//! Java's key stores and trust stores, read into the PEM text that librdkafka and rustls take.

use std::path::PathBuf;
use std::{fs, io};

use openssl::error::ErrorStack;
use openssl::pkcs12::Pkcs12;
use openssl::pkey::PKey;
use openssl::x509::X509;

use crate::choices;
use crate::source::{Diagnostic, Text};

const JKS_MARK: [u8; 4] = [0xfe, 0xed, 0xfe, 0xed];

choices! {
    pub enum StoreType { Jks = "JKS", Pkcs12 = "PKCS12", Pem = "PEM" }
}

/// The content of a store, in PEM.
pub struct Store {
    /// At least one; the key's own comes first.
    pub certificates: String,
    pub key: Option<String>,
}

/// Reads the store at `path`, which is where `location` leads.
pub fn open(
    location: &Text,
    path: io::Result<PathBuf>,
    kind: StoreType,
    password: &str,
) -> Result<Store, Diagnostic> {
    let span = location.span();
    let bytes = path.and_then(fs::read).map_err(|error| {
        Diagnostic::error("missing-resource", span, format!("cannot read `{location}`: {error}"))
    })?;
    if bytes.starts_with(&JKS_MARK) {
        return Err(Diagnostic::unsupported(span, "a store in the JKS format").help(format!(
            "convert it: keytool -importkeystore -srckeystore {location} -destkeystore store.p12"
        )));
    }
    // OpenSSL's bindings panic at a password with a zero byte.
    let store = (!password.contains('\0')).then(|| decode(&bytes, kind, password).ok()).flatten();
    store.filter(|store| !store.certificates.is_empty()).ok_or_else(|| {
        let message = format!("`{location}` is not a {kind} store with a certificate in it");
        Diagnostic::error("invalid-value", span, message).help("check its type and its password")
    })
}

fn decode(bytes: &[u8], kind: StoreType, password: &str) -> Result<Store, ErrorStack> {
    let (certificates, key) = if kind == StoreType::Pem {
        let key = PKey::private_key_from_pem_passphrase(bytes, password.as_bytes());
        (X509::stack_from_pem(bytes)?, key.ok())
    } else {
        let store = Pkcs12::from_der(bytes)?.parse2(password)?;
        (store.cert.into_iter().chain(store.ca.into_iter().flatten()).collect(), store.pkey)
    };
    let text = |pem: Vec<u8>| String::from_utf8_lossy(&pem).into_owned();
    Ok(Store {
        certificates: certificates
            .iter()
            .map(|one| one.to_pem().map(text))
            .collect::<Result<_, _>>()?,
        key: key.map(|key| key.private_key_to_pem_pkcs8().map(text)).transpose()?,
    })
}
