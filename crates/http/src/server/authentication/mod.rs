//! Checks who calls, by a password or by a token, as Vert.x does for Camel.

mod passwords;
mod tokens;
mod user;

use std::path::Path;

use arriero_core::endpoint::web::AuthenticationOptions;
use arriero_core::exchange::{Context, Name};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::source::Text;
use ecow::{EcoString, eco_format};
use http::Method;
use http::header::{ACCESS_CONTROL_REQUEST_HEADERS, AUTHORIZATION};
use http::request::Parts;

use self::passwords::Passwords;
use self::tokens::Tokens;
pub(super) use self::user::User;
use super::path::PathPattern;
use super::refusal::Refusal;

/// Header: the [`User`] who has logged in.
pub(super) static USER: Name = Name::known("CamelVertxPlatformHttpAuthenticatedUser");

/// Lets in only known callers.
pub(super) struct Authenticator {
    path: PathPattern,
    callers: Callers,
    /// The `WWW-Authenticate` of a 401.
    challenge: Option<EcoString>,
}

enum Callers {
    Passwords(Passwords),
    Tokens(Tokens),
}

impl Authenticator {
    /// Reads the users or the keys, if there are `options`.
    pub(super) fn open(
        options: Option<&AuthenticationOptions>,
        context: &Context,
    ) -> Result<Option<Authenticator>, Fault> {
        options.map(|options| Authenticator::new(options, context)).transpose().map_err(|why| {
            fault!("java.lang.IllegalArgumentException", "Cannot check callers: {why}")
        })
    }

    fn new(options: &AuthenticationOptions, context: &Context) -> Result<Authenticator, String> {
        let path = Text::unplaced(options.path.clone());
        let path =
            PathPattern::parse(&path, options.path == "/").map_err(|error| error.advice())?;
        let realm = options.realm.as_deref();
        let (callers, realm) = match &options.users_file {
            Some(file) => {
                (Callers::Passwords(Passwords::read(file, context)?), realm.or(Some("vertx-web")))
            }
            None => (Callers::Tokens(Tokens::new(options, context)?), realm),
        };
        let scheme = callers.scheme();
        let challenge =
            realm.map(|it| eco_format!("{scheme} realm=\"{}\"", it.replace('"', "\\\"")));
        Ok(Authenticator { path, callers, challenge })
    }

    /// Who makes a request for the normalised `path`; nobody if that path is open to all.
    pub(super) fn check(&self, head: &Parts, path: &str) -> Result<Option<User>, Refusal> {
        if !self.path.matches(path) {
            return Ok(None);
        }
        let unknown = || Refusal::Unauthorized(self.challenge.clone());
        let header = head.headers.get(AUTHORIZATION).ok_or_else(unknown)?;
        let words = header.to_str().ok().and_then(|text| text.split_once(' '));
        let (scheme, credentials) = words.ok_or(Refusal::Malformed)?;
        if !scheme.eq_ignore_ascii_case(self.callers.scheme()) {
            return Err(unknown());
        }
        let user = match &self.callers {
            Callers::Passwords(passwords) => passwords.user(credentials)?,
            Callers::Tokens(tokens) => tokens.user(credentials),
        };
        user.map(Some).ok_or_else(unknown)
    }
}

impl Callers {
    fn scheme(&self) -> &'static str {
        match self {
            Callers::Passwords(_) => "Basic",
            Callers::Tokens(_) => "Bearer",
        }
    }
}

/// Whether a browser asks if it may send credentials, which it does without any.
pub(super) fn is_preflight(head: &Parts) -> bool {
    let asked = head.headers.get(ACCESS_CONTROL_REQUEST_HEADERS).and_then(|it| it.to_str().ok());
    let is_login = |name: &str| name.trim().eq_ignore_ascii_case(AUTHORIZATION.as_str());
    head.method == Method::OPTIONS && asked.is_some_and(|names| names.split(',').any(is_login))
}

/// The resource that Vert.x reads for a path. To Camel, one that starts with `/` is on the class path.
fn resource(path: &str) -> String {
    if Path::new(path).is_absolute() { format!("file:{path}") } else { path.into() }
}
