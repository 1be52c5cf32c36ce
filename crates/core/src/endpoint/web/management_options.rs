//! The properties that turn on the health checks and the metrics.

use ecow::EcoString;

use super::{AuthenticationOptions, ServerOptions};
use crate::options::Loader;
use crate::{choices, options};

choices! {
    /// How much a health check says besides its status.
    pub enum Exposure { Full = "full", Failing = "default", Status = "oneline" }
}

choices! {
    /// What a consumer counts as until it has reached its source.
    pub enum InitialState { Up = "UP", Down = "DOWN" }
}

options! {
    /// The `camel.management.*`, `camel.health.*` and `camel.metrics.*` properties.
    pub struct ManagementOptions {
        /// Whether there is a management server. `--observe` turns it on, with all its pages.
        "camel.management.enabled" => enabled: bool = "false",
        /// The address of the management server, with the same default as `camel.server.host`.
        "camel.management.host" => host: Option<EcoString>,
        /// The port of the management server, which may be that of the routes. `--observe` sets
        /// 9876.
        "camel.management.port" => port: u16 = "8080",
        /// Whether a management server on its own port uses TLS. The default is
        /// `camel.ssl.enabled`.
        "camel.management.useGlobalSslContextParameters" => uses_tls: Option<bool>,
        /// Whether the management server serves the health checks.
        "camel.management.healthCheckEnabled" => serves_health: bool = "false",
        /// The path of the health checks. `live` and `ready` are under it.
        "camel.management.healthPath" => health_path: EcoString = "/observe/health",
        /// Whether the management server serves the metrics, and the page that `arriero get` reads.
        "camel.management.metricsEnabled" => serves_metrics: bool = "false",
        /// Whether there are health checks to serve.
        "camel.health.enabled" => has_health: bool = "true",
        /// Whether readiness fails while a route that started with the application is stopped.
        "camel.health.routesEnabled" => checks_routes: bool = "true",
        /// Whether readiness fails while a consumer cannot reach its source.
        "camel.health.consumersEnabled" => checks_consumers: bool = "true",
        /// Whether a consumer is ready before its first connection or poll.
        "camel.health.initialState" => initial_state: InitialState = "DOWN",
        /// Whether a health report lists every check, those that fail, or none.
        "camel.health.exposureLevel" => exposure: Exposure = "default",
        /// Whether there are metrics to serve.
        "camel.metrics.enabled" => has_metrics: bool = "false",
        /// The path of the metrics.
        "camel.metrics.path" => metrics_path: EcoString = "/observe/metrics",
    }
    with {
        /// Who may call it; `None` for anybody.
        authentication: Option<AuthenticationOptions>
    }
}

impl ManagementOptions {
    /// The prefixes of these properties.
    pub const PREFIXES: &[&str] = &["camel.management.", "camel.health.", "camel.metrics."];

    /// Reads these properties, and reports any other key with one of their prefixes.
    pub fn load(loader: Loader) -> Option<ManagementOptions> {
        loader.group(Self::PREFIXES, |settings| {
            let authentication = AuthenticationOptions::load("camel.management.", settings);
            let options = Self::read(settings)?;
            Some(ManagementOptions { authentication: authentication?, ..options })
        })
    }

    /// Where the management server listens.
    pub fn address(&self) -> ServerOptions {
        let host = self.host.clone();
        let port = self.port;
        let uses_tls = self.uses_tls;
        let authentication = self.authentication.clone();
        let path = "/".into();
        ServerOptions {
            enabled: true,
            host,
            port,
            path,
            uses_tls,
            max_body_size: 0,
            authentication,
        }
    }
}
