//! Which servers a client trusts.

use std::sync::Arc;

use rustls::client::danger::ServerCertVerifier;
use rustls::client::{WantsClientCert, WebPkiServerVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ConfigBuilder, Error, RootCertStore, WantsVerifier};
use rustls_platform_verifier::Verifier;

use crate::SelfSignedVerifier;

/// For a client that names no store. Only one that `is_secure` reads the system's certificates.
pub fn of_system(is_secure: bool) -> Result<ClientConfig, Error> {
    let builder = match is_secure {
        true => trusting(None)?,
        false => builder()?.with_root_certificates(RootCertStore::empty()),
    };
    Ok(builder.with_no_client_auth())
}

/// Trusts these certificates alone, or else those of the system.
pub fn trusting(
    certificates: Option<Vec<CertificateDer<'static>>>,
) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, Error> {
    let (verifier, trusted): (Arc<dyn ServerCertVerifier>, _) = match certificates {
        Some(certificates) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates.iter().cloned());
            let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider());
            (verifier.build().map_err(|error| Error::General(error.to_string()))?, certificates)
        }
        None => {
            (Arc::new(Verifier::new(provider())?), rustls_native_certs::load_native_certs().certs)
        }
    };
    let verifier = Arc::new(SelfSignedVerifier::new(verifier, trusted));
    Ok(builder()?.dangerous().with_custom_certificate_verifier(verifier))
}

fn builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, Error> {
    ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it is the one provider here"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
