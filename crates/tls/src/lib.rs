//! What the components that speak TLS share.
//!
//! [`key_store`] reads Java's key stores and trust stores, and [`SelfSignedVerifier`] accepts the
//! self-signed certificates that Java accepts.

#[cfg(feature = "client")]
pub mod client;
mod ec_key;
mod jks;
pub mod key_store;
mod verifier;

pub use verifier::{SelfSignedVerifier, has_only_common_name, parse_current};
