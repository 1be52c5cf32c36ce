//! The `camel.server.*` properties.

use arriero_syntax::source::Report;
use ecow::EcoString;

use super::AuthenticationOptions;
use crate::options::{Config, Loader};
use crate::value::Fault;
use crate::{fault, options};

options! {
    /// The properties that set up the HTTP server.
    pub struct ServerOptions {
        /// Whether routes may consume from `platform-http`. The server starts only if one does.
        "camel.server.enabled" => enabled: bool = "true",
        /// The address to listen on. By default `127.0.0.1`; in the image, under the name `camel`
        /// and in the `prod` profile, `0.0.0.0`.
        "camel.server.host" => host: Option<EcoString>,
        /// The port to listen on; 0 picks a free one.
        "camel.server.port" => port: u16 = "8080",
        /// What goes before the path of every endpoint.
        "camel.server.path" => path: EcoString = "/",
        /// Whether the server uses TLS. The default is `camel.ssl.enabled`.
        "camel.server.useGlobalSslContextParameters" => uses_tls: Option<bool>,
        /// The largest request body, in bytes; -1 for no limit. A larger one gets 413.
        "camel.server.maxBodySize" => max_body_size: i64 = "10485760",
    }
    with {
        /// Who may call it; `None` for anybody.
        authentication: Option<AuthenticationOptions>
    }
}

impl ServerOptions {
    /// The environment variable with the address to listen on when no property names one.
    pub const DEFAULT_HOST_VARIABLE: &str = "ARRIERO_DEFAULT_HOST";

    /// The address to listen on. Other machines get in only if something says that they should.
    pub fn host_or_default<'a>(&'a self, config: &'a Config) -> &'a str {
        let properties = &config.properties;
        let is_production = properties.get("camel.main.profile") == Some("prod");
        let of_profile = if is_production { "0.0.0.0" } else { "127.0.0.1" };
        let of_environment = properties.variable(Self::DEFAULT_HOST_VARIABLE);
        self.host.as_deref().or(of_environment).unwrap_or(of_profile)
    }

    /// What the paths of a servlet start with, as Spring Boot or Quarkus is told.
    pub fn servlet_path(config: &Config) -> EcoString {
        let keys = ["camel.servlet.mapping.contextPath", "quarkus.camel.servlet.urlPatterns"];
        let mut properties = config.properties.under("");
        let mapping = properties.find(|(key, _)| keys.iter().any(|it| options::same_name(it, key)));
        mapping.as_ref().map_or("/camel", |(_, it)| it.trim_end_matches(['/', '*'])).into()
    }

    /// Reads these properties, and reports any other `camel.server` key.
    pub fn load(loader: Loader) -> Option<ServerOptions> {
        loader.group(&["camel.server."], |settings| {
            let authentication = AuthenticationOptions::load("camel.server.", settings);
            let options = Self::read(settings)?;
            Some(ServerOptions { authentication: authentication?, ..options })
        })
    }

    /// The options of a server that is about to start. Loading has reported any bad value.
    pub fn of(config: &Config) -> Result<ServerOptions, Fault> {
        let options = Self::load(Loader { config, report: &Report::default() });
        options.filter(|options| options.enabled).ok_or_else(|| {
            fault!(
                "java.lang.IllegalArgumentException",
                "A route consumes from platform-http, so camel.server.enabled must be true"
            )
        })
    }
}
