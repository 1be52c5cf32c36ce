//! Completes the elliptic-curve keys that Java writes. They lack the public key, which ring needs.

use x509_parser::asn1_rs::{Any, FromDer};

const SEQUENCE: u8 = 0x30;
const OCTET_STRING: u8 = 0x04;
const BIT_STRING: u8 = 0x03;
/// The tag of the public key in RFC 5915's `ECPrivateKey`.
const PUBLIC_KEY: u8 = 0xa1;

/// A PKCS #8 `key` with the public key of its `certificate`; `None` if it needs none added.
pub(crate) fn with_public_key(key: &[u8], certificate: &[u8]) -> Option<Vec<u8>> {
    let (_, whole) = Any::from_der(key).ok()?;
    let (after_version, _) = Any::from_der(whole.data).ok()?;
    let (after_algorithm, _) = Any::from_der(after_version).ok()?;
    let (_, wrapped) = Any::from_der(after_algorithm).ok()?;
    let (_, inner) = Any::from_der(wrapped.data).ok()?;
    // Only such a key is a version and a secret, with nothing after them.
    let (rest, _) = Any::from_der(inner.data).ok()?;
    let (rest, _) = Any::from_der(rest).ok()?;
    if !rest.is_empty() || wrapped.data.first() != Some(&SEQUENCE) {
        return None;
    }
    let (_, certificate) = x509_parser::parse_x509_certificate(certificate).ok()?;
    let public = der(BIT_STRING, &[&[0], &certificate.public_key().subject_public_key.data]);
    let inner = der(SEQUENCE, &[inner.data, &der(PUBLIC_KEY, &[&public])]);
    let head = &whole.data[..whole.data.len() - after_algorithm.len()];
    Some(der(SEQUENCE, &[head, &der(OCTET_STRING, &[&inner])]))
}

/// One element, of up to 255 bytes. The keys of ring's curves are shorter.
fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let long_form: &[u8] = if content.len() < 0x80 { &[] } else { &[0x81] };
    [&[tag], long_form, &[content.len() as u8], &content].concat()
}
