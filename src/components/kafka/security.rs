//! TLS and SASL.

use ecow::EcoString;

use super::client::Properties;
use super::login::Login;
use crate::components::key_store::{self, StoreType};
use crate::options::{Secret, Settings};
use crate::source::{Diagnostic, Text};
use crate::{choices, options};

options! {
    pub struct SecurityOptions {
        /// Whether connections use TLS, a login, or both.
        "securityProtocol" => protocol: Protocol = "PLAINTEXT",
        /// `PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`.
        "saslMechanism" => mechanism: Option<Text>,
        /// The login: `…PlainLoginModule required username="…" password="…";`, or the same with `ScramLoginModule`.
        "saslJaasConfig" => login: Option<Login>,
        /// In place of those two: the mechanism for `saslUsername`. It implies TLS unless the protocol is `SASL_PLAINTEXT`.
        "saslAuthType" => auth_type: Option<Mechanism>,
        /// The user for `saslAuthType`.
        "saslUsername" => user: Option<EcoString>,
        /// That user's password.
        "saslPassword" => password: Option<Secret>,
        /// The file of certificates to trust. By default, the system's.
        "sslTruststoreLocation" => trust_store: Option<Text>,
        /// Its format. As in Java, `JKS` also opens a PKCS12 file; a true JKS file is refused.
        "sslTruststoreType" => trust_store_type: StoreType = "JKS",
        /// Its password.
        "sslTruststorePassword" => trust_store_password: Option<Secret>,
        /// The file with this client's key and certificate.
        "sslKeystoreLocation" => key_store: Option<Text>,
        /// Its format.
        "sslKeystoreType" => key_store_type: StoreType = "JKS",
        /// Its password.
        "sslKeystorePassword" => key_store_password: Option<Secret>,
        /// The password of an encrypted key in a PEM file.
        "sslKeyPassword" => key_password: Option<Secret>,
        /// Whether a broker's certificate must name its host.
        "sslEndpointAlgorithm" => host_check: HostCheck = "https",
    }
}

choices! {
    pub enum Protocol {
        Plaintext = "PLAINTEXT",
        Ssl = "SSL",
        SaslPlaintext = "SASL_PLAINTEXT",
        SaslSsl = "SASL_SSL",
    }
}

choices! {
    pub enum Mechanism { Plain = "PLAIN", Scram256 = "SCRAM-SHA-256", Scram512 = "SCRAM-SHA-512" }
}

choices! {
    pub enum HostCheck { Https = "https", None = "none", False = "false" }
}

impl SecurityOptions {
    /// Adds these options to a client's properties, or reports what is wrong with them.
    pub fn apply(&self, properties: &mut Properties, settings: &Settings) -> Option<()> {
        let auth_type = self.auth_type.filter(|_| self.login.is_none());
        let protocol = match auth_type {
            Some(_) if self.protocol != Protocol::SaslPlaintext => Protocol::SaslSsl,
            _ => self.protocol,
        };
        properties.set("security.protocol", protocol);
        let unused = |option: &str| {
            let message = format!("`{option}` has no effect with `securityProtocol: {protocol}`");
            let warning = Diagnostic::warning("unused-option", settings.owner.span(), message);
            settings.loader.report.add(warning);
        };
        if matches!(protocol, Protocol::SaslPlaintext | Protocol::SaslSsl) {
            let (mechanism, login) = self.login(auth_type, settings)?;
            properties
                .set("sasl.mechanism", mechanism)
                .set("sasl.username", login.user)
                .set("sasl.password", login.password.expose());
        } else if self.login.is_some() {
            unused("saslJaasConfig");
        }
        if matches!(protocol, Protocol::Ssl | Protocol::SaslSsl) {
            self.apply_tls(properties, settings)?;
        } else if self.trust_store.is_some() {
            unused("sslTruststoreLocation");
        }
        Some(())
    }

    fn login(
        &self,
        auth_type: Option<Mechanism>,
        settings: &Settings,
    ) -> Option<(Mechanism, Login)> {
        if let Some(mechanism) = auth_type {
            let user = self.user.clone().or_else(|| settings.missing("saslUsername"))?;
            let password = self.password.clone().or_else(|| settings.missing("saslPassword"))?;
            return Some((mechanism, Login { user, password }));
        }
        let name =
            self.mechanism.clone().unwrap_or_else(|| Text::new("GSSAPI", settings.owner.span()));
        let mechanism = Mechanism::named(&name).ok_or_else(|| {
            Diagnostic::unsupported(name.span(), format!("the SASL mechanism `{name}`"))
                .help("set `saslMechanism` to `PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`")
        });
        let mechanism = settings.loader.report.ok(mechanism)?;
        Some((mechanism, self.login.clone().or_else(|| settings.missing("saslJaasConfig"))?))
    }

    fn apply_tls(&self, properties: &mut Properties, settings: &Settings) -> Option<()> {
        let open = |location, kind, password: &Option<Secret>| {
            let password = password.as_ref().map_or("", Secret::expose);
            let files = &settings.loader.config.files;
            settings.loader.report.ok(key_store::open(
                location,
                files.resolve(&**location),
                kind,
                password,
            ))
        };
        let host_check = if self.host_check == HostCheck::Https { "https" } else { "none" };
        properties.set("ssl.endpoint.identification.algorithm", host_check);
        match &self.trust_store {
            Some(location) => {
                let store = open(location, self.trust_store_type, &self.trust_store_password)?;
                properties.set("ssl.ca.pem", store.certificates)
            }
            None => properties.set("ssl.ca.location", "probe"),
        };
        if let Some(location) = &self.key_store {
            let password = match self.key_store_type {
                StoreType::Pem => &self.key_password,
                _ => &self.key_store_password,
            };
            let store = open(location, self.key_store_type, password)?;
            let key = store.key.or_else(|| {
                let message = format!("`{location}` has no private key that its password opens");
                settings.refuse("invalid-value", location.span(), message)
            })?;
            properties.set("ssl.key.pem", key).set("ssl.certificate.pem", store.certificates);
        }
        Some(())
    }
}
