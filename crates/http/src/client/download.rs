//! A GET whose reply is read as it arrives, for `stream:http`.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use bytes::Bytes;
use http::{Request, StatusCode, Uri};
use http_body_util::BodyExt;

use super::network::Network;
use super::transport::{Connecting, NetworkFailure, ReplyBody, Transport};

/// How long the head of the reply may take.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(180);

/// Starts downloads, on the network or on what a test has put in its place.
pub struct Downloader(Arc<Box<dyn Transport>>);

/// The body of a reply, on its way.
pub struct Download {
    body: ReplyBody,
    uri: Uri,
}

impl Downloader {
    /// The downloader of an application.
    pub fn new(wiring: &Wiring) -> Downloader {
        let real = || Arc::new(Box::new(Network::new(&wiring.context)) as Box<dyn Transport>);
        Downloader(wiring.find().unwrap_or_else(real))
    }

    /// Sends a request, and reads the reply only so that its connection can be used again.
    pub(crate) async fn status_of(&self, request: Request<Bytes>) -> Result<StatusCode, Fault> {
        let uri = request.uri().clone();
        let reply = self.0.send(request, Connecting(None)).await.map_err(|it| it.fault(&uri))?;
        let status = reply.status();
        let mut download = Download { body: reply.into_body(), uri };
        while download.read().await.is_ok_and(|piece| !piece.is_empty()) {}
        Ok(status)
    }

    /// Sends the request, and waits for the head of a successful reply.
    pub async fn open(&self, request: &Request<()>) -> Result<Download, Fault> {
        let uri = request.uri().clone();
        let reply = self.0.send(request.clone().map(|()| Bytes::new()), Connecting(None));
        let reply = tokio::time::timeout(RESPONSE_TIMEOUT, reply)
            .await
            .unwrap_or(Err(NetworkFailure::ReadTimeout));
        let reply = reply.map_err(|failure| failure.fault(&uri))?;
        if !reply.status().is_success() {
            let host = uri.host().unwrap_or_default();
            let status = reply.status();
            return Err(fault!("java.io.IOException", "{host} answered {status}"));
        }
        Ok(Download { body: reply.into_body(), uri })
    }
}

impl Download {
    /// The request for `url`, with headers written as `name: value, name=value`.
    pub fn request(url: &Text, headers: &str) -> Result<Request<()>, Diagnostic> {
        let pairs = headers.split(',').filter(|pair| !pair.trim().is_empty());
        let request = pairs.fold(Request::get(&**url), |request, pair| {
            let (name, value) = pair.split_once([':', '=']).unwrap_or_default();
            request.header(name.trim(), value.trim())
        });
        let is_http = |it: &Request<()>| matches!(it.uri().scheme_str(), Some("http" | "https"));
        request.body(()).ok().filter(is_http).ok_or_else(|| {
            let why = "this is no HTTP address, or `httpHeaders` is no list of `name: value`";
            Diagnostic::error(Problem::InvalidValue, url.span(), why)
        })
    }

    /// The next bytes; none at the end.
    pub async fn read(&mut self) -> Result<Bytes, Fault> {
        while let Some(frame) = self.body.frame().await {
            match frame.map_err(|failure| failure.fault(&self.uri))?.into_data() {
                Ok(piece) if !piece.is_empty() => return Ok(piece),
                _ => {}
            }
        }
        Ok(Bytes::new())
    }
}
