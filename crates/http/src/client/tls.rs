//! Which servers a call trusts, and which certificate it shows them.

use std::error::Error;

use arriero_core::options::Config;
use arriero_tls::client::{self, trusting};
use rustls::ClientConfig;

use crate::ssl_context::SslContext;

/// For an endpoint that names no store. Only one that needs them reads the system's certificates.
pub(super) fn of_system(is_secure: bool) -> Result<ClientConfig, String> {
    client::of_system(is_secure).map_err(|error| error.to_string())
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
