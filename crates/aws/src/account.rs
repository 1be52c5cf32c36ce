//! Where a service is, and whose keys sign the requests to it.

use arriero_core::endpoint::DataMayName;
use arriero_core::options;
use arriero_core::options::{Secret, Settings};
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use url::Url;

use crate::faults::client_failure;

/// The options that message data may not fill in: they choose a server, or keys.
pub(crate) const FIXED_OPTIONS: &[(&str, DataMayName)] = &[
    ("amazonAWSHost", DataMayName::Nothing),
    ("overrideEndpoint", DataMayName::Nothing),
    ("profileCredentialsName", DataMayName::Nothing),
    ("protocol", DataMayName::Nothing),
    ("queueUrl", DataMayName::AfterPrefix),
    ("uriEndpointOverride", DataMayName::Nothing),
    ("useDefaultCredentialsProvider", DataMayName::Nothing),
    ("useProfileCredentialsProvider", DataMayName::Nothing),
];

options! {
    /// The options that all of Amazon's services have.
    pub struct AccountOptions {
        /// The region, such as `eu-west-1`. The default is that of the variable `AWS_REGION`.
        "region" => region: Option<Text>,
        /// The id of the key that signs requests.
        "accessKey" => access_key: Option<Secret>,
        /// That key's secret.
        "secretKey" => secret_key: Option<Secret>,
        /// Whether the key is a temporary one, with a `sessionToken`.
        "useSessionCredentials" => uses_session: bool = "false",
        /// The token of a temporary key.
        "sessionToken" => session_token: Option<Secret>,
        /// Whether keys are looked for in the environment, in `~/.aws`, from a web identity and at the cloud's metadata addresses. Nothing else asks those addresses.
        "useDefaultCredentialsProvider" => uses_default: bool = "false",
        /// Whether the key is that of a profile in `~/.aws`.
        "useProfileCredentialsProvider" => uses_profile: bool = "false",
        /// That profile's name.
        "profileCredentialsName" => profile: Option<EcoString>,
        /// Whether requests go to `uriEndpointOverride`, and not to Amazon.
        "overrideEndpoint" => overrides_endpoint: bool = "false",
        /// The server's URL, such as `http://localhost:9000`.
        "uriEndpointOverride" => endpoint: Option<Text>,
    }
}

/// Where the keys come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keys {
    Written { id: Secret, secret: Secret, token: Option<Secret> },
    Profile(Option<EcoString>),
    DefaultChain,
}

/// The checked options.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    pub keys: Keys,
    pub region: Option<EcoString>,
    /// The server, unless it is Amazon's.
    pub endpoint: Option<Url>,
}

impl Account {
    pub(crate) fn check(options: AccountOptions, settings: &Settings) -> Option<Account> {
        let report = settings.loader.report;
        let keys = match (options.access_key, options.secret_key) {
            _ if options.uses_default => Keys::DefaultChain,
            _ if options.uses_profile => Keys::Profile(options.profile),
            (Some(id), Some(secret)) => {
                let token = options.session_token.filter(|_| options.uses_session);
                Keys::Written { id, secret, token }
            }
            _ if settings.loader.config.beans.has_broken() => return None,
            (None, _) => settings.missing("accessKey")?,
            (_, None) => settings.missing("secretKey")?,
        };
        let region = match options.region {
            Some(region) => Some(report.ok(region_name(&region))?),
            None => None,
        };
        let endpoint = match options.endpoint {
            _ if !options.overrides_endpoint => None,
            Some(text) => Some(report.ok(server_url(&text, &text))?),
            None => settings.missing("uriEndpointOverride")?,
        };
        Some(Account { keys, region, endpoint })
    }

    /// The region that is written, or else that of the environment.
    pub(crate) fn region(&self) -> Result<EcoString, Fault> {
        let named = || std::env::var("AWS_REGION").ok().filter(|it| is_name(it)).map(Into::into);
        let region = self.region.clone().or_else(named);
        region
            .ok_or_else(|| client_failure("There is no region: write `region`, or set AWS_REGION"))
    }

    /// The URL of a service, such as `s3`.
    pub(crate) fn url_of(&self, service: &str) -> Result<Url, Fault> {
        if let Some(endpoint) = &self.endpoint {
            return Ok(endpoint.clone());
        }
        let region = self.region()?;
        let country = if region.starts_with("cn-") { ".cn" } else { "" };
        Url::parse(&format!("https://{service}.{region}.amazonaws.com{country}"))
            .map_err(client_failure)
    }
}

/// Whether it can stand in a host's name or a path, and change nothing else about a URL.
pub(crate) fn is_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    text.bytes().all(is_allowed) && text.contains(|letter| letter != '.')
}

pub(crate) fn region_name(text: &Text) -> Result<EcoString, Diagnostic> {
    if is_name(text) {
        return Ok(text.value().clone());
    }
    let error = Diagnostic::error(Problem::InvalidValue, text.span(), "this is not a region");
    Err(error.help("write one such as `eu-west-1`"))
}

/// Parses the URL that is `written` somewhere.
pub(crate) fn server_url(url: &str, written: &Text) -> Result<Url, Diagnostic> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.query().is_none()
    };
    Url::parse(url).ok().filter(is_plain).ok_or_else(|| {
        Diagnostic::error(Problem::InvalidValue, written.span(), "this is not a server's URL")
            .help("write one such as `http://localhost:9000`")
    })
}
