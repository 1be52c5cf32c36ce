//! Signed requests, tried again where Amazon's own client would.

mod payload;
mod signer;

use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::Context;
use arriero_core::fault;
use arriero_core::value::Fault;
use bytes::Bytes;
use http::header::CONTENT_LENGTH;
use http::request::Parts;
use http::{HeaderValue, Request};
use reqsign_aws_v4::Credential;
use reqsign_core::Signer;
use reqwest::Response;

pub(crate) use self::payload::Payload;
use crate::account::Account;
use crate::faults::{Service, client_failure, network_failure};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE_MILLIS: u64 = 100;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a server may stay silent.
const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// An upload is given up if it is slower than this.
const MIN_BYTES_PER_SECOND: u64 = 32 << 10;
/// The largest reply that is not an object. Ten messages of 1 MiB fit, however they are escaped.
const MAX_REPLY: usize = 64 << 20;
/// The codes with which a server asks for another try, whatever the status.
const PASSING_CODES: [&str; 4] = ["RequestTimeout", "RequestThrottled", "SlowDown", "Throttling"];

/// The code and the message in the body of a refusal.
pub(crate) type ReadRefusal = fn(&[u8]) -> Option<(String, String)>;

/// The connections and the keys that every endpoint with the same account shares.
pub(crate) struct Client {
    service: Service,
    context: Arc<Context>,
    signer: Signer<Credential>,
    is_secure: bool,
    /// Made on first use, since TLS reads the system's certificates.
    http: OnceLock<Result<reqwest::Client, Fault>>,
    read_refusal: ReadRefusal,
}

impl Client {
    /// The application's client for this service and account. Nothing is opened yet.
    pub(crate) fn shared(
        service: Service,
        account: &Account,
        read_refusal: ReadRefusal,
        wiring: &Wiring,
    ) -> Result<Arc<Client>, Fault> {
        let region = account.region()?;
        Ok(wiring.shared_by(&(service, account.clone()), || Client {
            service,
            context: wiring.context.clone(),
            signer: signer::new(service, &region, &account.keys),
            is_secure: account.endpoint.as_ref().is_none_or(|url| url.scheme() == "https"),
            http: OnceLock::new(),
            read_refusal,
        }))
    }

    /// Sends a request, and waits for the head of a successful reply. The server may `wait` this
    /// long on purpose.
    pub(crate) async fn send(
        &self,
        request: Request<Payload>,
        wait: Duration,
    ) -> Result<Response, Fault> {
        let (mut head, payload) = request.into_parts();
        head.headers.insert("x-amz-content-sha256", payload.hash());
        if payload.len() > 0 || [http::Method::PUT, http::Method::POST].contains(&head.method) {
            head.headers.insert(CONTENT_LENGTH, HeaderValue::from(payload.len()));
        }
        let limit = wait + READ_TIMEOUT + Duration::from_secs(payload.len() / MIN_BYTES_PER_SECOND);
        let mut attempt = 1;
        loop {
            let request = self.signed(head.clone(), &payload).await?;
            let (fault, may_pass) = match self.attempt(request, limit).await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => self.refusal(response).await,
                Err(fault) => (fault, true),
            };
            if !may_pass || attempt == ATTEMPTS {
                return Err(fault);
            }
            let pause = self.context.random(|it| it.u64(..=FIRST_PAUSE_MILLIS << (attempt - 1)));
            tokio::time::sleep(Duration::from_millis(pause)).await;
            attempt += 1;
        }
    }

    async fn signed(&self, mut head: Parts, payload: &Payload) -> Result<reqwest::Request, Fault> {
        let signed = self.signer.sign(&mut head, None).await;
        signed.map_err(|error| client_failure(format_args!("Cannot sign the request: {error}")))?;
        Request::from_parts(head, payload.body()).try_into().map_err(failure)
    }

    async fn attempt(&self, request: reqwest::Request, limit: Duration) -> Result<Response, Fault> {
        let http = self.http.get_or_init(|| http_client(self.is_secure));
        within(limit, http.as_ref().map_err(Fault::clone)?.execute(request)).await
    }

    /// The failure that a reply stands for, and whether another try may succeed.
    async fn refusal(&self, response: Response) -> (Fault, bool) {
        let status = response.status();
        let body = whole_body(response).await.unwrap_or_default();
        let reason = || (String::new(), status.canonical_reason().unwrap_or_default().into());
        let (code, message) = (self.read_refusal)(&body).unwrap_or_else(reason);
        let may_pass = matches!(status.as_u16(), 429 | 500 | 502..=504)
            || PASSING_CODES.iter().any(|passing| code.starts_with(passing));
        (self.service.refusal(status.as_u16(), &code, &message), may_pass)
    }
}

fn http_client(is_secure: bool) -> Result<reqwest::Client, Fault> {
    let tls = arriero_tls::client::of_system(is_secure);
    reqwest::Client::builder()
        .tls_backend_preconfigured(tls.map_err(client_failure)?)
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(CONNECT_TIMEOUT)
        // S3 closes a connection that is idle for about 20 seconds.
        .pool_idle_timeout(Duration::from_secs(15))
        .build()
        .map_err(failure)
}

/// The next piece of a reply's body.
pub(crate) async fn next_piece(response: &mut Response) -> Result<Option<Bytes>, Fault> {
    within(READ_TIMEOUT, response.chunk()).await
}

/// The body of a reply that is not an object.
pub(crate) async fn whole_body(mut response: Response) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(piece) = next_piece(&mut response).await? {
        if body.len() + piece.len() > MAX_REPLY {
            return Err(client_failure("The server's reply is too large"));
        }
        body.extend_from_slice(&piece);
    }
    Ok(body)
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = reqwest::Result<T>>,
) -> Result<T, Fault> {
    let timed_out =
        |_| network_failure(fault!("java.net.SocketTimeoutException", "Read timed out"));
    tokio::time::timeout(limit, work).await.map_err(timed_out)?.map_err(failure)
}

fn failure(error: reqwest::Error) -> Fault {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    let why = causes.last().map(ToString::to_string).unwrap_or_default();
    network_failure(match error {
        _ if error.is_dns() => fault!("java.net.UnknownHostException", "{why}"),
        _ if error.is_connect() => fault!("java.net.ConnectException", "{why}"),
        _ => fault!("java.net.SocketException", "{why}"),
    })
}
