//! OAuth2's client credentials: asking for a token, and keeping it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Clock;
use arriero_core::options::{Secret, Settings};
use arriero_core::value::{Value, json};
use arriero_core::{difference, options};
use arriero_syntax::source::{Problem, Text};
use bytes::Bytes;
use ecow::{EcoBytes, EcoString};
use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderValue, Method, Request, Response, StatusCode, Uri};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tokio::sync::Mutex;

use super::call::Call;
use super::transport::NetworkFailure;
use super::{Caller, address, login, request};

const FORM: &str = "application/x-www-form-urlencoded; charset=ISO-8859-1";
/// What would end a field of a form. As in Camel, a scope may be written with escapes.
const ENDS_FIELD: &AsciiSet = &CONTROLS.add(b'&');
/// What a server would not read back as it is.
const CHANGES_FIELD: &AsciiSet = &ENDS_FIELD.add(b'+').add(b'%');

options! {
    pub struct OAuth2Options {
        /// Where to ask for a token, by OAuth2's client credentials. The token goes to this
        /// endpoint's server only.
        "oauth2TokenEndpoint" => endpoint: Option<Text>,
        /// The client's id.
        "oauth2ClientId" => id: Option<EcoString>,
        /// The client's secret.
        "oauth2ClientSecret" => secret: Option<Secret>,
        /// The scopes to ask for, separated by spaces.
        "oauth2Scope" => scope: Option<EcoString>,
        /// The `resource` to ask for.
        "oauth2ResourceIndicator" => resource: Option<EcoString>,
        /// Whether the id and the secret go in the form, rather than by basic authentication.
        "oauth2BodyAuthentication" => is_in_body: bool = "false",
        /// Whether a token is used until it ends. If not, each call asks for one.
        "oauth2CacheTokens" => is_cached: bool = "false",
        /// How long a token lasts that comes with no `expires_in`.
        "oauth2CachedTokensDefaultExpirySeconds" => default_seconds: i64 = "3600",
        /// How long before its end a token is renewed.
        "oauth2CachedTokensExpirationMarginSeconds" => margin_seconds: i64 = "5",
    }
}

/// A request for a token. Endpoints whose grants are equal share their token.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Grant {
    endpoint: Uri,
    login: Option<HeaderValue>,
    form: Secret,
    /// Whether Camel would send another form.
    has_escapes: bool,
    pub is_cached: bool,
    default_seconds: i64,
    margin_seconds: i64,
}

impl OAuth2Options {
    /// `Some(None)` if they ask for no token.
    pub(super) fn grant(self, settings: &Settings) -> Option<Option<Grant>> {
        let (written, id, secret) = match (self.endpoint, self.id, self.secret) {
            (Some(endpoint), Some(id), Some(secret)) => (endpoint, id, secret),
            (None, None, None) if self.scope.is_none() && self.resource.is_none() => {
                return Some(None);
            }
            _ => {
                let all = "`oauth2TokenEndpoint`, `oauth2ClientId` and `oauth2ClientSecret`";
                return login::refuse(&format!("OAuth2 needs all of {all}"), settings);
            }
        };
        let Some(endpoint) = address::join(&written, None) else {
            let message = "`oauth2TokenEndpoint` is no address such as `https://host/token`";
            return settings.refuse(Problem::InvalidValue, written.span(), message);
        };
        let in_body = |value| Some(value).filter(|_| self.is_in_body);
        let fields = [
            ("scope", self.scope.as_deref(), ENDS_FIELD),
            ("client_id", in_body(&*id), CHANGES_FIELD),
            ("client_secret", in_body(secret.expose()), CHANGES_FIELD),
            ("resource", self.resource.as_deref(), ENDS_FIELD),
        ];
        let mut form = String::from("grant_type=client_credentials");
        let mut has_escapes = false;
        for (name, value, escaped) in fields {
            let Some(value) = value else { continue };
            let encoded = utf8_percent_encode(value, escaped).to_string();
            has_escapes |= encoded != value;
            form.extend(["&", name, "=", &encoded]);
        }
        Some(Some(Grant {
            endpoint,
            login: (!self.is_in_body).then(|| login::basic(&id, &secret)),
            form: form.as_str().into(),
            has_escapes,
            is_cached: self.is_cached,
            default_seconds: self.default_seconds,
            margin_seconds: self.margin_seconds,
        }))
    }
}

impl Grant {
    fn request(&self) -> Request<Bytes> {
        let mut request = Request::new(Bytes::copy_from_slice(self.form.expose().as_bytes()));
        *request.method_mut() = Method::POST;
        *request.uri_mut() = self.endpoint.clone();
        let headers = request.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(FORM));
        headers.insert(USER_AGENT, request::USER_AGENT);
        headers.extend(self.login.clone().map(|login| (AUTHORIZATION, login)));
        request
    }

    /// The header with the token of a reply, and how long that may be used.
    fn read(&self, reply: &Response<EcoBytes>) -> Result<(HeaderValue, Duration), NetworkFailure> {
        if reply.status() != StatusCode::OK {
            return Err(NetworkFailure::NoToken(reply.status()));
        }
        let Ok(Value::Map(fields)) = json::parse(reply.body()) else {
            return Err(NetworkFailure::NoToken(StatusCode::OK));
        };
        let Some(token) = fields.get("access_token").and_then(Value::as_str) else {
            difference::OAUTH2_REQUEST.announce();
            return Err(NetworkFailure::NoToken(StatusCode::OK));
        };
        let stated = fields.get("expires_in").and_then(|it| it.to_long().ok().flatten());
        let seconds = stated.unwrap_or(self.default_seconds).saturating_sub(self.margin_seconds);
        Ok((login::bearer(token), Duration::from_secs(seconds.try_into().unwrap_or(0))))
    }
}

/// The token of one grant. Calls that need a new one at the same time share one request.
#[derive(Default)]
pub(super) struct TokenCache {
    latest: Mutex<Option<Result<Token, NetworkFailure>>>,
    /// How many requests have ended.
    requests: AtomicU64,
}

#[derive(Clone)]
struct Token {
    header: HeaderValue,
    /// On the application's clock.
    good_until: Duration,
    /// The call that it was first needed for.
    asked_for: Uri,
}

impl Caller {
    /// Sends a request with a token.
    pub(super) async fn with_token(
        &self,
        grant: &Grant,
        request: &Request<Bytes>,
        clock: Clock,
    ) -> Result<Response<EcoBytes>, NetworkFailure> {
        let Some(cache) = &self.tokens else {
            let token = self.ask_for_token(grant, request.uri(), clock).await?;
            return self.once(request, Some(&token.header), clock).await;
        };
        let mut refused = None;
        loop {
            let (token, is_new) =
                self.cached_token(cache, grant, request.uri(), refused.as_ref(), clock).await?;
            let reply = self.once(request, Some(&token), clock).await?;
            if reply.status() != StatusCode::UNAUTHORIZED || is_new || refused.is_some() {
                return Ok(reply);
            }
            difference::OAUTH2_CACHE.announce();
            refused = Some(token);
        }
    }

    /// A current token other than the `refused` one, and whether it is newer than this call.
    async fn cached_token(
        &self,
        cache: &TokenCache,
        grant: &Grant,
        uri: &Uri,
        refused: Option<&HeaderValue>,
        clock: Clock,
    ) -> Result<(HeaderValue, bool), NetworkFailure> {
        let requests_before = cache.requests.load(Relaxed);
        let mut latest = cache.latest.lock().await;
        let is_new = cache.requests.load(Relaxed) != requests_before;
        match &*latest {
            // Otherwise each waiting call would wait out a timeout of its own, one after another.
            Some(Err(failure)) if is_new => return Err(failure.clone()),
            Some(Ok(token))
                if is_new
                    || (clock.elapsed() < token.good_until && refused != Some(&token.header)) =>
            {
                difference::OAUTH2_CACHE.announce_if(|| token.asked_for != *uri);
                return Ok((token.header.clone(), is_new));
            }
            _ => {}
        }
        let outcome = latest.insert(self.ask_for_token(grant, uri, clock).await).clone();
        cache.requests.fetch_add(1, Relaxed);
        Ok((outcome?.header, true))
    }

    fn ask_for_token<'a>(
        &'a self,
        grant: &'a Grant,
        uri: &'a Uri,
        clock: Clock,
    ) -> BoxFuture<'a, Result<Token, NetworkFailure>> {
        Box::pin(async move {
            difference::OAUTH2_REQUEST.announce_if(|| grant.has_escapes);
            let asked_at = clock.elapsed();
            // It follows no redirect, so the secret goes nowhere else.
            let call = Call { request: grant.request(), is_repeatable: true, logs_in: false };
            let reply = self.with_retry(&call, clock).await;
            let (header, life) = grant.read(&reply.map_err(|it| it.at(&grant.endpoint))?)?;
            Ok(Token { header, good_until: asked_at.saturating_add(life), asked_for: uri.clone() })
        })
    }
}
