//! The interface to the application's HTTP server, for code that configures it or adds pages.

mod authentication_options;
mod management_options;
mod server_options;

use std::sync::Arc;

pub use authentication_options::{AuthenticationOptions, KeyStoreType};
use ecow::EcoBytes;
use http::Response;
pub use management_options::{Exposure, InitialState, ManagementOptions};
pub use server_options::ServerOptions;

use super::Wiring;
use crate::options::Loader;

/// What an HTTP server does besides feeding routes.
pub struct WebServer {
    /// Reports the mistakes in the `camel.ssl.*` properties.
    pub check_tls: fn(Loader),
    /// Serves pages at an address, from the start of the application on.
    pub serve_pages: fn(Arc<dyn Pages>, ServerOptions, &Wiring),
}

/// Pages at fixed paths, such as the health checks.
pub trait Pages: Send + Sync {
    /// The answer to a GET, if the path is one of them. Only a caller who `is_known`, by a login
    /// or by being on this machine, is told the text of a failure.
    fn get(&self, path: &str, is_known: bool) -> Option<Response<EcoBytes>>;
}
