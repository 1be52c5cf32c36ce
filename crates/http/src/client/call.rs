//! What Camel's HTTP client does beneath the route: redirects, logging in, one retry, timeouts.

use std::future::pending;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::exchange::{Clock, credentials};
use arriero_core::fault;
use arriero_core::options::within;
use arriero_core::value::Fault;
use bytes::Bytes;
use ecow::EcoBytes;
use http::header::{AUTHORIZATION, LOCATION, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, Method, Request, Response, StatusCode, Uri};
use http_body_util::BodyExt;
use jiff::fmt::rfc2822::DateTimeParser;
use tokio::sync::oneshot;
use tokio::time::Instant;
use url::Url;

use super::login::Login;
use super::transport::{Connecting, NetworkFailure, Transport, reply_body};
use super::{Caller, address};

const MAX_REDIRECTS: usize = 50;
/// The wait before the retry when the server names none.
const RETRY_DELAY: Duration = Duration::from_secs(1);

/// A request that is ready to go.
pub(super) struct Call {
    pub request: Request<Bytes>,
    /// Whether the client may retry it by itself.
    pub is_repeatable: bool,
    /// Whether the endpoint's login goes with it.
    pub logs_in: bool,
}

impl Caller {
    /// The final reply, after any redirects.
    pub(super) async fn complete(
        &self,
        mut call: Call,
        clock: Clock,
    ) -> Result<Response<EcoBytes>, Fault> {
        let follows = self.endpoint.inherited.follow_redirects
            && !self.endpoint.component.client.never_redirect;
        let mut visited = Vec::new();
        loop {
            let reply = self.with_retry(&call, clock).await;
            let reply = reply.map_err(|failure| failure.fault(call.request.uri()))?;
            if !follows {
                return Ok(reply);
            }
            let Some(next) = redirected(&call.request, &reply) else {
                return Ok(reply);
            };
            if visited.len() == MAX_REDIRECTS || visited.contains(next.uri()) {
                return Err(fault!(
                    "org.apache.hc.client5.http.ClientProtocolException",
                    "The redirects do not end"
                )
                .caused_by(fault!(
                    "org.apache.hc.client5.http.CircularRedirectException",
                    "Circular redirect"
                )));
            }
            visited.push(next.uri().clone());
            call.request = next;
        }
    }

    pub(super) async fn with_retry(
        &self,
        call: &Call,
        clock: Clock,
    ) -> Result<Response<EcoBytes>, NetworkFailure> {
        let outcome = self.with_login(call, clock).await;
        if self.endpoint.component.client.never_retry || !call.is_repeatable {
            return outcome;
        }
        match &outcome {
            Ok(reply) if matches!(reply.status().as_u16(), 429 | 503) => {
                let delay = retry_after(reply, clock).unwrap_or(RETRY_DELAY);
                if self.read_timeout().is_some_and(|limit| delay > limit) {
                    difference::HTTP_RETRY_WAIT
                        .announce_if(|| self.endpoint.inherited.response_timeout.0.is_none());
                    return outcome;
                }
                tokio::time::sleep(delay).await;
            }
            Err(failure) if failure.is_retried() && call.request.method().is_idempotent() => {}
            _ => return outcome,
        }
        self.with_login(call, clock).await
    }

    async fn with_login(
        &self,
        call: &Call,
        clock: Clock,
    ) -> Result<Response<EcoBytes>, NetworkFailure> {
        let request = &call.request;
        let has_own = || request.headers().contains_key(AUTHORIZATION);
        let (login, is_preemptive) = match &self.endpoint.login {
            Login::None => (None, true),
            _ if !call.logs_in || !same_origin(request.uri(), &self.endpoint.address.uri) => {
                (None, true)
            }
            Login::OAuth2(grant) => return Box::pin(self.with_token(grant, request, clock)).await,
            _ if has_own() => (None, true),
            Login::Basic { header, is_preemptive } => (Some(header), *is_preemptive),
            Login::Bearer(header) => {
                difference::HTTP_BEARER.announce();
                (Some(header), true)
            }
        };
        if !is_preemptive {
            let reply = self.once(request, None, clock).await?;
            if !asks_for_login(&reply) {
                return Ok(reply);
            }
        }
        self.once(request, login, clock).await
    }

    pub(super) async fn once(
        &self,
        request: &Request<Bytes>,
        login: Option<&HeaderValue>,
        clock: Clock,
    ) -> Result<Response<EcoBytes>, NetworkFailure> {
        let copy = || {
            let mut copy = request.clone();
            if let Some(login) = login {
                copy.headers_mut().insert(AUTHORIZATION, login.clone());
            }
            copy
        };
        if let Some(stub) = &self.stub {
            return self.with_timeouts(&***stub, copy()).await;
        }
        let (network, proxy) = match &self.proxied {
            Some((proxy, network)) if proxy.takes(request.uri()) => (network, Some(proxy)),
            _ => (&self.network, None),
        };
        difference::HTTP_PROXY_LOGIN.announce_if(|| proxy.is_some_and(|it| it.login.is_some()));
        let reply = clock.hold(self.with_timeouts(&**network, copy())).await;
        let reply = reply.map_err(|failure| match proxy {
            Some(proxy) if failure.is_unconnected() => failure.at(&proxy.uri),
            _ => failure,
        })?;
        // A draining application takes no more requests from its port, yet must serve its own.
        if reply.status() == StatusCode::SERVICE_UNAVAILABLE
            && let Some(server) =
                self.server.upgrade().filter(|server| server.refused_while_stopping(&reply))
        {
            let reply = within(self.read_timeout(), server.call(copy())).await;
            return self.read(reply.ok_or(NetworkFailure::ReadTimeout)??.map(reply_body)).await;
        }
        Ok(reply)
    }

    async fn with_timeouts(
        &self,
        transport: &dyn Transport,
        request: Request<Bytes>,
    ) -> Result<Response<EcoBytes>, NetworkFailure> {
        let (connecting, connected) = oneshot::channel::<Instant>();
        let connect = self.endpoint.inherited.connect_timeout.0;
        let read = self.read_timeout();
        let expired = async {
            // Most calls end before either limit can, with one timer set and no wake-up.
            let least = connect.into_iter().chain(read).min().unwrap_or_default();
            tokio::time::sleep(least).await;
            let Some(Ok(since)) = within(connect.map(|limit| limit - least), connected).await
            else {
                return Err(NetworkFailure::ConnectTimeout);
            };
            within(read.map(|limit| limit.saturating_sub(since.elapsed())), pending())
                .await
                .ok_or(NetworkFailure::ReadTimeout)
        };
        let reply = tokio::select! {
            biased;
            reply = transport.send(request, Connecting(Some(connecting))) => reply?,
            failure = expired => failure?,
        };
        let read = self.read(reply).await;
        difference::HTTP_BROKEN_REPLY.announce_if(|| {
            read.as_ref().is_err_and(|it| !matches!(it, NetworkFailure::TooLarge(_)))
        });
        read
    }

    /// Reads the body. As in Java, the timeout is for each read and not for the whole.
    async fn read(&self, reply: super::Reply) -> Result<Response<EcoBytes>, NetworkFailure> {
        let (head, mut body) = reply.into_parts();
        let mut whole = EcoBytes::new();
        while let Some(frame) =
            within(self.read_timeout(), body.frame()).await.ok_or(NetworkFailure::ReadTimeout)?
        {
            let Ok(data) = frame?.into_data() else { continue };
            if whole.len() + data.len() > self.max_reply.most {
                return Err(NetworkFailure::TooLarge(self.max_reply));
            }
            whole.extend_from_slice(&data);
        }
        Ok(Response::from_parts(head, whole))
    }

    fn read_timeout(&self) -> Option<Duration> {
        self.endpoint.inherited.response_timeout.0.or(self.endpoint.inherited.socket_timeout.0)
    }
}

/// The wait that a reply asks for, in seconds or until a date.
fn retry_after<B>(reply: &Response<B>, clock: Clock) -> Option<Duration> {
    let text = reply.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let until = || {
        DateTimeParser::new()
            .parse_timestamp(text)
            .ok()?
            .duration_since(clock.now())
            .try_into()
            .ok()
    };
    text.parse().ok().map(Duration::from_secs).or_else(until).filter(|delay| !delay.is_zero())
}

fn asks_for_login<B>(reply: &Response<B>) -> bool {
    let challenges = reply.headers().get_all(WWW_AUTHENTICATE).iter();
    let mut words =
        challenges.filter_map(|text| text.to_str().ok()).flat_map(|text| text.split([' ', ',']));
    reply.status() == StatusCode::UNAUTHORIZED
        && words.any(|word| word.eq_ignore_ascii_case("basic"))
}

fn same_origin(a: &Uri, b: &Uri) -> bool {
    (a.scheme(), a.authority()) == (b.scheme(), b.authority())
}

/// The request that a reply redirects to. None is made that would take credentials elsewhere.
fn redirected<B>(request: &Request<Bytes>, reply: &Response<B>) -> Option<Request<Bytes>> {
    let mut next = match (reply.status().as_u16(), request.method()) {
        (303, &Method::GET | &Method::HEAD) => request.clone(),
        (301 | 302, &Method::POST) | (303, _) => Request::default(),
        (301 | 302 | 307 | 308, _) => request.clone(),
        _ => return None,
    };
    let location = reply.headers().get(LOCATION)?.to_str().ok()?;
    let url = Url::parse(&request.uri().to_string()).ok()?.join(location).ok()?;
    *next.uri_mut() = address::join(url.as_str(), None)?;
    let mut names = request.headers().keys();
    let has_credentials = names.any(|name| credentials::is_secret(name.as_str()));
    (!has_credentials || same_origin(request.uri(), next.uri())).then_some(next)
}
