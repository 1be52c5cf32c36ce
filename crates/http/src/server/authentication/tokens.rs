//! JSON Web Tokens, checked with the keys of a key store.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::web::AuthenticationOptions;
use arriero_core::exchange::{Clock, Context};
use arriero_core::value::{Map, Value, json};
use arriero_tls::key_store::{self, Entry, Passwords};
use arriero_tls::parse_current;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ecow::EcoString;
use ring::hmac;
use ring::signature::{self, UnparsedPublicKey, VerificationAlgorithm};
use rustls::pki_types::UnixTime;

use super::{User, resource};

/// What a token must be.
pub(super) struct Tokens {
    /// By the name of its algorithm. A token only picks a key, and never how it is used.
    keys: Vec<(String, Key)>,
    issuer: Option<EcoString>,
    audiences: Option<EcoString>,
    clock: Clock,
}

enum Key {
    Secret(Box<hmac::Key>),
    Public(UnparsedPublicKey<Vec<u8>>),
}

impl Tokens {
    pub(super) fn new(
        options: &AuthenticationOptions,
        context: &Context,
    ) -> Result<Tokens, String> {
        let location = options.key_store.as_deref().unwrap_or_default();
        let password = options.key_store_password.as_ref().map_or("", |it| it.expose());
        let file = context.config.files.read_bytes(&resource(location));
        let file = file.map_err(|error| format!("cannot read `{location}`: {error}"))?;
        let store = key_store::read(&file, Passwords { store: password, key: password })
            .ok_or_else(|| format!("`{location}` is no PKCS12 or JKS store with that password"))?;
        let now = Duration::from_secs(context.clock.now().as_second().unsigned_abs());
        let keys = store.entries.iter().filter_map(|(alias, entry)| {
            let algorithm = alias.to_ascii_uppercase();
            let key = Key::new(&algorithm, entry, UnixTime::since_unix_epoch(now))?;
            Some((algorithm, key))
        });
        let keys: Vec<_> = keys.collect();
        if keys.is_empty() {
            difference::OPEN_SERVER.announce();
            return Err(format!(
                "`{location}` has no secret key named HS256, HS384 or HS512, and no current \
                 certificate named RS256, RS384, RS512, ES256 or ES384"
            ));
        }
        let issuer = options.issuer.clone();
        let audiences = options.audiences.clone();
        Ok(Tokens { keys, issuer, audiences, clock: context.clock })
    }

    /// The user of a token that is signed, current, and meant for this server.
    pub(super) fn user(&self, token: &str) -> Option<User> {
        let (signed, signature) = token.rsplit_once('.')?;
        let (header, claims) = signed.split_once('.')?;
        let header = object(header)?;
        let algorithm = header.get("alg")?.as_str()?;
        let (_, key) = self.keys.iter().find(|(name, _)| name == algorithm)?;
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?;
        // `crit` lists extensions that a reader must understand, and none is known here.
        if header.get("crit").is_some() || !key.has_signed(signed.as_bytes(), &signature) {
            return None;
        }
        let claims = object(claims)?;
        (self.is_current(&claims) && self.is_meant_for_us(&claims)).then(|| User::new(claims))
    }

    fn is_current(&self, claims: &Map) -> bool {
        let now = self.clock.now().as_second();
        let holds = |claim: &str, test: fn(i64, i64) -> bool| match claims.get(claim) {
            None => true,
            Some(Value::Int(time)) => test(now, i64::from(*time)),
            Some(Value::Long(time)) => test(now, *time),
            Some(Value::Double(time)) => test(now, *time as i64),
            Some(_) => false,
        };
        holds("exp", |now, end| now < end)
            && holds("nbf", |now, start| now >= start)
            && holds("iat", |now, issued| now >= issued)
    }

    fn is_meant_for_us(&self, claims: &Map) -> bool {
        let theirs = match claims.get("aud") {
            Some(Value::List(several)) => &several[..],
            Some(one) => std::slice::from_ref(one),
            None => &[],
        };
        let is_named = |ours: &str| theirs.iter().any(|it| it.as_str() == Some(ours.trim()));
        let issuer = claims.get("iss").and_then(Value::as_str);
        self.issuer.as_deref().is_none_or(|ours| issuer == Some(ours))
            && self.audiences.as_ref().is_none_or(|ours| ours.split(',').any(is_named))
    }
}

impl Key {
    fn new(algorithm: &str, entry: &Entry, now: UnixTime) -> Option<Key> {
        match entry {
            Entry::Secret(secret) => {
                let algorithm = match algorithm {
                    "HS256" => hmac::HMAC_SHA256,
                    "HS384" => hmac::HMAC_SHA384,
                    "HS512" => hmac::HMAC_SHA512,
                    _ => return None,
                };
                Some(Key::Secret(Box::new(hmac::Key::new(algorithm, secret))))
            }
            Entry::Certificate(certificate) => {
                let algorithm: &dyn VerificationAlgorithm = match algorithm {
                    "RS256" => &signature::RSA_PKCS1_2048_8192_SHA256,
                    "RS384" => &signature::RSA_PKCS1_2048_8192_SHA384,
                    "RS512" => &signature::RSA_PKCS1_2048_8192_SHA512,
                    "ES256" => &signature::ECDSA_P256_SHA256_FIXED,
                    "ES384" => &signature::ECDSA_P384_SHA384_FIXED,
                    _ => return None,
                };
                let certificate = parse_current(certificate, now).ok()?;
                let key = certificate.public_key().subject_public_key.data.to_vec();
                Some(Key::Public(UnparsedPublicKey::new(algorithm, key)))
            }
        }
    }

    fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            Key::Secret(key) => hmac::verify(key, message, signature).is_ok(),
            Key::Public(key) => key.verify(message, signature).is_ok(),
        }
    }
}

/// The JSON object in one part of a token.
fn object(part: &str) -> Option<Arc<Map>> {
    match json::parse(&BASE64_URL_SAFE_NO_PAD.decode(part).ok()?) {
        Ok(Value::Map(map)) => Some(map),
        _ => None,
    }
}
