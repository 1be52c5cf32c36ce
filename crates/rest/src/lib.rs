//! The REST DSL: its configuration, OpenAPI contracts, and the binding around each operation.
//!
//! It opens no port. An operation listens through whichever component serves `platform-http`.
//!
//! Start reading at [`Operation`]. `binding.rs` has what happens to each request and reply.

mod binding;
mod configuration;
mod contract;
mod mock;
mod openapi_options;
mod request_schema;
mod service;
mod standalone;
mod validation;

use arriero_core::options;
pub use configuration::{BindingOptions, Client, Configuration, Mode, RestOptions};
pub use contract::Contract;
use ecow::EcoString;
pub use mock::Mocks;
pub use openapi_options::{MissingOperation, OpenApiOptions, ServingOptions, SharedOptions};
pub use request_schema::RequestSchemas;
pub use service::{Answer, Operation, listener};
pub use validation::{ACCEPT, Expectations, header};

options! {
    /// The media types of an operation.
    pub struct MediaOptions {
        /// The media types that the operation takes, separated by commas. A call sends them as
        /// `Accept`.
        "consumes" => consumes: Option<EcoString>,
        /// The media types that the operation gives. A call sends them as `Content-Type`.
        "produces" => produces: Option<EcoString>,
    }
}

/// Parts of a path, each after one slash.
pub fn joined(parts: &[&str]) -> String {
    let parts = parts.iter().map(|part| part.trim_matches('/')).filter(|part| !part.is_empty());
    format!("/{}", parts.collect::<Vec<_>>().join("/"))
}
