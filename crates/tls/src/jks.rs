//! Reads JKS, the format of Java's key stores until Java 9.

use bytes::Buf;
use rustls::pki_types::CertificateDer;
use sha1::{Digest, Sha1};
use x509_parser::der_parser::parse_der;

use super::key_store::{Entry, Identity, Passwords, Store};

/// The first bytes of such a file.
pub(crate) const MAGIC: [u8; 4] = [0xfe, 0xed, 0xfe, 0xed];
const VERSION: u32 = 2;
const PRIVATE_KEY_ENTRY: u32 = 1;
const CERTIFICATE_ENTRY: u32 = 2;
const SHA1_LENGTH: usize = 20;
/// The format puts these words between the password and the content in its checksum.
const CHECKSUM_SALT: &[u8] = b"Mighty Aphrodite";

/// `None` if the file is damaged or the store's password is wrong.
pub(crate) fn read(file: &[u8], passwords: Passwords) -> Option<Store> {
    let (content, checksum) = file.split_last_chunk::<SHA1_LENGTH>()?;
    // As in Java, a store opens unchecked with no password.
    if !passwords.store.is_empty()
        && sha1(&[&utf16(passwords.store), CHECKSUM_SALT, content]) != *checksum
    {
        return None;
    }
    let mut input = content.strip_prefix(&MAGIC)?;
    if input.try_get_u32().ok()? != VERSION {
        return None;
    }
    let mut store = Store::default();
    for _ in 0..input.try_get_u32().ok()? {
        let kind = input.try_get_u32().ok()?;
        let alias = String::from_utf8_lossy(read_text(&mut input)?);
        let earlier = store.certificates.len();
        let _created = input.try_get_u64().ok()?;
        match kind {
            CERTIFICATE_ENTRY => store.certificates.push(read_certificate(&mut input)?),
            PRIVATE_KEY_ENTRY => {
                let key = decrypt_key(read_bytes(&mut input)?, passwords.key);
                let length = input.try_get_u32().ok()?;
                let chain = (0..length).map(|_| read_certificate(&mut input));
                let chain: Vec<_> = chain.collect::<Option<_>>()?;
                store.certificates.extend(chain.first().cloned());
                if store.identity.is_none() {
                    store.identity = key.map(|key| Identity::new(key, chain));
                }
            }
            _ => return None,
        }
        let own = store.certificates.get(earlier).cloned();
        store.entries.extend(own.map(|own| (alias.into(), Entry::Certificate(own))));
    }
    Some(store)
}

fn read_text<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::from(input.try_get_u16().ok()?);
    input.split_off(..length)
}

fn read_bytes<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = input.try_get_u32().ok()? as usize;
    input.split_off(..length)
}

fn read_certificate(input: &mut &[u8]) -> Option<CertificateDer<'static>> {
    let _format = read_text(input)?;
    Some(read_bytes(input)?.to_vec().into())
}

/// The PKCS #8 key in an `EncryptedPrivateKeyInfo`. Java masks it with a chain of SHA-1 hashes.
fn decrypt_key(key_info: &[u8], password: &str) -> Option<Vec<u8>> {
    let (_, key_info) = parse_der(key_info).ok()?;
    let encrypted = key_info.as_sequence().ok()?.get(1)?.as_slice().ok()?;
    let (salt, rest) = encrypted.split_first_chunk::<SHA1_LENGTH>()?;
    let (masked, checksum) = rest.split_last_chunk::<SHA1_LENGTH>()?;
    let password = utf16(password);
    let mut mask = *salt;
    let mut key = Vec::with_capacity(masked.len());
    for block in masked.chunks(SHA1_LENGTH) {
        mask = sha1(&[&password, &mask]);
        key.extend(block.iter().zip(mask).map(|(byte, mask)| byte ^ mask));
    }
    (sha1(&[&password, &key]) == *checksum).then_some(key)
}

fn sha1(parts: &[&[u8]]) -> [u8; SHA1_LENGTH] {
    Sha1::digest(parts.concat()).into()
}

fn utf16(password: &str) -> Vec<u8> {
    password.encode_utf16().flat_map(u16::to_be_bytes).collect()
}
