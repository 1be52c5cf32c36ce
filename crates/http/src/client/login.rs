//! How an endpoint logs in to its server.

use std::sync::Arc;

use arriero_core::options::{Secret, Settings};
use arriero_core::{choices, difference, options};
use arriero_syntax::source::{Diagnostic, Problem};
use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::EcoString;
use http::HeaderValue;

use super::oauth2::{Grant, OAuth2Options};
use crate::headers;

choices! {
    pub enum AuthMethod {
        Basic = "Basic",
        Bearer = "Bearer",
    }
}

options! {
    pub struct LoginOptions {
        /// The HTTP authentication scheme. If left out, it follows from the credentials.
        "authMethod" => method: Option<AuthMethod>,
        /// The user to log in as, at this endpoint's server only.
        "authUsername" => username: Option<EcoString>,
        /// The password of `authUsername`.
        "authPassword" => password: Option<Secret>,
        /// Whether to send the password without waiting for a 401.
        "authenticationPreemptive" => is_preemptive: bool = "false",
        /// The bearer token to send, to this endpoint's server only.
        "authBearerToken" => token: Option<Secret>,
    }
}

/// What goes into the `Authorization` header.
#[derive(Debug)]
pub(super) enum Login {
    None,
    Basic { header: HeaderValue, is_preemptive: bool },
    Bearer(HeaderValue),
    OAuth2(Arc<Grant>),
}

impl Login {
    pub(super) fn load(settings: &mut Settings) -> Option<Login> {
        let options = LoginOptions::read(settings);
        let grant = OAuth2Options::read(settings)?.grant(settings)?;
        let LoginOptions { method, username, password, is_preemptive, token } = options?;
        let mistake = match (username.zip(password), token, grant) {
            (None, None, Some(grant)) => return Some(Login::OAuth2(Arc::new(grant))),
            (None, Some(token), None) => return Some(Login::Bearer(bearer(token.expose()))),
            (_, None, None) if method == Some(AuthMethod::Bearer) => {
                "`authMethod=Bearer` needs `authBearerToken`"
            }
            (Some((user, password)), None, None) => {
                return Some(Login::Basic { header: basic(&user, &password), is_preemptive });
            }
            (None, None, None) => return Some(Login::None),
            _ => "an endpoint takes only one of `authPassword`, `authBearerToken` and OAuth2",
        };
        refuse(mistake, settings)
    }
}

/// Reports options that do not go together, which Camel would ignore.
pub(super) fn refuse<T>(mistake: &str, settings: &Settings) -> Option<T> {
    let error = Diagnostic::error(Problem::InvalidValue, settings.owner.span(), mistake);
    settings.loader.report.refuse(difference::IGNORED_MISTAKES.refusal(error))
}

pub(super) fn basic(user: &str, password: &Secret) -> HeaderValue {
    authorization("Basic", &BASE64_STANDARD.encode(format!("{user}:{}", password.expose())))
}

pub(super) fn bearer(token: &str) -> HeaderValue {
    authorization("Bearer", token)
}

/// It is marked sensitive, so that it is never printed.
fn authorization(scheme: &str, credentials: &str) -> HeaderValue {
    let mut header = headers::wire_value(&format!("{scheme} {credentials}"));
    header.set_sensitive(true);
    header
}
