//! Which servers a call trusts, and which certificate it shows them.

use std::error::Error;
use std::sync::Arc;

use arriero_core::options::Config;
use arriero_tls::SelfSignedVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::client::{WantsClientCert, WebPkiServerVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};
use rustls_platform_verifier::Verifier;

use crate::ssl_context::SslContext;

/// For an endpoint that names no store. Only one that needs them reads the system's certificates.
pub(super) fn of_system(is_secure: bool) -> Result<ClientConfig, String> {
    let builder = if is_secure {
        trusting(None)
    } else {
        builder().map(|builder| builder.with_root_certificates(RootCertStore::empty()))
    };
    builder.map(|builder| builder.with_no_client_auth()).map_err(|error| error.to_string())
}

/// For an endpoint with stores of its own.
pub(super) fn of_stores(
    stores: &SslContext,
    config: &Config,
) -> Result<ClientConfig, Box<dyn Error>> {
    let trusted = stores.trusted.as_ref().map(|store| store.open(config)).transpose()?;
    let builder = trusting(trusted.map(|store| store.certificates))?;
    let Some(own) = &stores.own else { return Ok(builder.with_no_client_auth()) };
    let identity = own.identity(config)?;
    Ok(builder.with_client_auth_cert(identity.chain, identity.key.into())?)
}

/// Trusts these certificates alone, or else those of the system.
fn trusting(
    certificates: Option<Vec<CertificateDer<'static>>>,
) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, Box<dyn Error>> {
    let (verifier, trusted): (Arc<dyn ServerCertVerifier>, _) = match certificates {
        Some(certificates) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates.iter().cloned());
            let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider());
            (verifier.build()?, certificates)
        }
        None => {
            (Arc::new(Verifier::new(provider())?), rustls_native_certs::load_native_certs().certs)
        }
    };
    let verifier = Arc::new(SelfSignedVerifier::new(verifier, trusted));
    Ok(builder()?.dangerous().with_custom_certificate_verifier(verifier))
}

fn builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, Box<dyn Error>> {
    Ok(ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?)
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it is the one provider here"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
