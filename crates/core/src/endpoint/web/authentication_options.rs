//! The properties by which a server checks its callers.

use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use ecow::EcoString;

use crate::options::{Secret, Settings, same_name};
use crate::{choices, difference, options};

/// The group whose keys the table spells out.
const SERVER: &str = "camel.server.";

choices! {
    /// Java reads both formats under either name.
    pub enum KeyStoreType { Pkcs12 = "PKCS12", Jks = "JKS" }
}

options! {
    /// Who may call a server.
    pub struct AuthenticationOptions {
        /// Whether callers must log in. The management server has this property and the next nine
        /// under `camel.management`.
        "camel.server.authenticationEnabled" => enabled: bool = "false",
        /// The path that needs a login. A last `*` matches any ending.
        "camel.server.authenticationPath" => path: EcoString = "/*",
        /// The realm that a 401 names.
        "camel.server.authenticationRealm" => realm: Option<EcoString>,
        /// The file of users for basic authentication, with lines of `user.NAME=PASSWORD`.
        "camel.server.basicPropertiesFile" => users_file: Option<EcoString>,
        /// Turns on JWT authentication. The key store's format is read from its content.
        "camel.server.jwtKeystoreType" => key_store_type: Option<KeyStoreType>,
        /// The key store, in which each key has the name of its algorithm, such as `RS256`.
        "camel.server.jwtKeystorePath" => key_store: Option<EcoString>,
        /// The password of that key store.
        "camel.server.jwtKeystorePassword" => key_store_password: Option<Secret>,
        /// The `iss` that a token must have.
        "camel.server.jwtIssuer" => issuer: Option<EcoString>,
        /// The audiences, separated by commas, one of which a token's `aud` must have.
        "camel.server.jwtAudience" => audiences: Option<EcoString>,
        /// Whether both `jwtIssuer` and `jwtAudience` may be left out.
        "camel.server.jwtAllowMissingIssuerAndAudience" => allows_any_issuer: bool = "false",
    }
}

impl AuthenticationOptions {
    /// Takes these properties out of those of `group`. `Some(None)` if nobody has to log in.
    pub(super) fn load(group: &str, settings: &mut Settings) -> Option<Option<Self>> {
        let as_server = |key: &str| key.replacen(group, SERVER, 1);
        let is_ours =
            |key: &str| Self::OPTIONS.iter().any(|it| same_name(it.name, &as_server(key)));
        let entries = settings.take_where(is_ours).into_iter();
        let entries: Vec<_> =
            entries.map(|(key, node)| (Text::new(as_server(&key), key.span()), node)).collect();
        let span = entries.first().map_or(Span::NONE, |(key, _)| key.span());
        let options = Settings::of_options(settings.loader, &settings.owner, None, entries)
            .read(Self::read)?;
        if !options.enabled {
            return Some(None);
        }
        match options.check(group, span) {
            Ok(()) => Some(Some(options)),
            Err(error) => settings.loader.report.refuse(error),
        }
    }

    fn check(&self, group: &str, span: Span) -> Result<(), Diagnostic> {
        let needs = |key: &str, other: &str| {
            Diagnostic::error(Problem::MissingOption, span, format!("`{group}{key}` needs {other}"))
        };
        if !self.path.starts_with('/') {
            return Err(needs("authenticationPath", "a `/` at its start"));
        }
        match (&self.users_file, self.key_store_type) {
            (Some(_), None) => Ok(()),
            (None, None) => {
                let error =
                    needs("authenticationEnabled", "`basicPropertiesFile` or `jwtKeystoreType`");
                Err(difference::OPEN_SERVER.refusal(error))
            }
            (Some(_), Some(_)) => {
                let message = "a server takes either passwords or tokens";
                let error = Diagnostic::error(Problem::InvalidValue, span, message)
                    .help("remove `basicPropertiesFile` or `jwtKeystoreType`");
                Err(difference::IGNORED_MISTAKES.refusal(error))
            }
            _ if self.key_store.is_none() || self.key_store_password.is_none() => {
                Err(needs("jwtKeystoreType", "`jwtKeystorePath` and `jwtKeystorePassword`"))
            }
            _ if self.issuer.is_none() && self.audiences.is_none() && !self.allows_any_issuer => {
                Err(needs("jwtKeystoreType", "`jwtIssuer` or `jwtAudience`")
                    .help("to take any signed token, set `jwtAllowMissingIssuerAndAudience=true`"))
            }
            _ => Ok(()),
        }
    }
}
