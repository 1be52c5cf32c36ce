//! Finds keys and signs with them. reqsign does both, with what is lent to it here.

use std::sync::OnceLock;
use std::time::Duration;

use arriero_core::value::Fault;
use bytes::Bytes;
use reqsign_aws_v4::{
    Credential, DefaultCredentialProvider, ProfileCredentialProvider, RequestSigner,
    StaticCredentialProvider,
};
use reqsign_core::crypto::CryptoProvider;
use reqsign_core::{Context, Error, FileRead, HttpSend, OsEnv, Result, Signer, Sleep};
use ring::{digest, hmac};

use crate::account::Keys;
use crate::faults::Service;

/// How long a server that hands out keys may take.
const KEYS_TIMEOUT: Duration = Duration::from_secs(10);

/// Only [`Keys::DefaultChain`] is given the network, so nothing else can ask a metadata address.
pub(super) fn new(service: Service, region: &str, keys: &Keys) -> Signer<Credential> {
    let context = Context::new().with_crypto(Ring);
    let signer = RequestSigner::new(service.name(), region);
    match keys {
        Keys::Written { id, secret, token } => {
            let mut written = StaticCredentialProvider::new(id.expose(), secret.expose());
            if let Some(token) = token {
                written = written.with_session_token(token.expose());
            }
            Signer::new(context, written, signer)
        }
        Keys::Profile(name) => {
            let mut profile = ProfileCredentialProvider::new();
            if let Some(name) = name {
                profile = profile.with_profile(name.as_str());
            }
            Signer::new(context.with_env(OsEnv).with_file_read(Tokio), profile, signer)
        }
        Keys::DefaultChain => {
            let context = context.with_env(OsEnv).with_file_read(Tokio).with_sleep(Tokio);
            let context = context.with_http_send(Network::default());
            Signer::new(context, DefaultCredentialProvider::new(), signer)
        }
    }
}

#[derive(Debug)]
struct Ring;

fn to_array<const N: usize>(bytes: impl AsRef<[u8]>) -> Result<[u8; N]> {
    Ok(bytes.as_ref().try_into().expect("an algorithm gives its own length"))
}

impl CryptoProvider for Ring {
    fn sha1(&self, input: &[u8]) -> Result<[u8; 20]> {
        to_array(digest::digest(&digest::SHA1_FOR_LEGACY_USE_ONLY, input))
    }

    fn sha256(&self, input: &[u8]) -> Result<[u8; 32]> {
        to_array(digest::digest(&digest::SHA256, input))
    }

    fn hmac_sha1(&self, key: &[u8], input: &[u8]) -> Result<[u8; 20]> {
        to_array(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, key), input))
    }

    fn hmac_sha256(&self, key: &[u8], input: &[u8]) -> Result<[u8; 32]> {
        to_array(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), input))
    }
}

#[derive(Debug)]
struct Tokio;

impl FileRead for Tokio {
    async fn file_read(&self, path: &str) -> Result<Vec<u8>> {
        Ok(tokio::fs::read(path).await?)
    }
}

impl Sleep for Tokio {
    async fn sleep(&self, duration: Duration) -> Result<()> {
        tokio::time::sleep(duration).await;
        Ok(())
    }
}

#[derive(Debug, Default)]
struct Network(OnceLock<std::result::Result<reqwest::Client, Fault>>);

impl HttpSend for Network {
    async fn http_send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>> {
        let call = async {
            let client = self.0.get_or_init(|| super::http_client(true)).clone()?;
            let request = request.try_into().map_err(super::failure)?;
            let reply = super::within(KEYS_TIMEOUT, client.execute(request)).await?;
            let mut response = http::Response::new(Bytes::new());
            *response.status_mut() = reply.status();
            *response.headers_mut() = reply.headers().clone();
            *response.body_mut() = super::whole_body(reply).await?.into();
            Ok(response)
        };
        call.await.map_err(|fault: Fault| Error::unexpected(fault.brief()))
    }
}
