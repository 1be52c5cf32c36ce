//! The `camel.server.*` properties.

use ecow::EcoString;

use crate::options::{Config, Loader};
use crate::source::Report;
use crate::value::Fault;
use crate::{fault, options};

options! {
    /// The properties that set up the HTTP server.
    pub struct ServerOptions {
        /// Whether routes may consume from `platform-http`. The server starts only if one does.
        "camel.server.enabled" => enabled: bool = "true",
        /// The address to listen on.
        "camel.server.host" => host: EcoString = "0.0.0.0",
        /// The port to listen on; 0 picks a free one.
        "camel.server.port" => port: u16 = "8080",
        /// Whether it speaks TLS; by default as `camel.ssl.enabled` says.
        "camel.server.useGlobalSslContextParameters" => uses_tls: Option<bool>,
        /// The largest request body, in bytes; -1 for no limit. A larger one gets 413.
        "camel.server.maxBodySize" => max_body_size: i64 = "10485760",
    }
}

impl ServerOptions {
    /// Reads them, and reports every other `camel.server` key.
    pub fn load(loader: Loader) -> Option<ServerOptions> {
        loader.group(&["camel.server."], Self::read)
    }

    /// The options of a server that is about to start. Loading has reported any bad value.
    pub(super) fn of(config: &Config) -> Result<ServerOptions, Fault> {
        let options = Self::load(Loader { config, report: &Report::default() });
        options.filter(|options| options.enabled).ok_or_else(|| {
            fault!(
                "java.lang.IllegalArgumentException",
                "A route consumes from platform-http, so camel.server.enabled must be true"
            )
        })
    }
}
