//! Sends spans to a collector, by OTLP over HTTP. A slow or absent collector holds up no message.

mod protobuf;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::endpoint::telemetry::{Span, SpanSink, TraceExporter, TraceOptions};
use arriero_core::endpoint::{BoxFuture, Feature, Wiring};
use arriero_core::exchange::{Context, Level};
use arriero_core::fault;
use arriero_core::value::Fault;
use bytes::Bytes;
use ecow::EcoString;
use http::Request;
use http::header::CONTENT_TYPE;
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::Downloader;

static FEATURE: Feature =
    Feature { name: "opentelemetry", server: "OpenTelemetry", is_built: cfg!(feature = "otlp") };

/// This exporter, for the [`Registry`](arriero_core::endpoint::Registry).
pub static TRACE_EXPORTER: TraceExporter = TraceExporter {
    feature: &FEATURE,
    start: if cfg!(feature = "otlp") { start } else { |_, _| Err(FEATURE.fault()) },
};

const LOGGER: &str = "opentelemetry";
const BATCH: usize = 512;
const MAX_QUEUED: usize = 16 * BATCH;
/// The longest that a span waits for its batch to fill.
const INTERVAL: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(10);

struct Exporter {
    queue: Mutex<VecDeque<Span>>,
    has_batch: Notify,
    has_dropped: AtomicBool,
    /// Held while spans are being sent.
    sending: tokio::sync::Mutex<Sending>,
    client: Downloader,
    /// With no body yet.
    request: Request<()>,
    resource: Vec<(String, String)>,
    scope: EcoString,
    context: Arc<Context>,
}

#[derive(Default)]
struct Sending {
    /// The batch that the collector has not taken yet.
    batch: Option<Bytes>,
    /// Whether the last attempt failed, which has been logged.
    is_failing: bool,
}

fn start(options: &TraceOptions, wiring: &Wiring) -> Result<Arc<dyn SpanSink>, Fault> {
    let mut resource = Vec::from_iter(pairs(&options.attributes));
    let named = resource.extract_if(.., |(key, _)| key == "service.name").last().map(|it| it.1);
    let service = options.service.as_deref().or(named.as_deref()).unwrap_or(&wiring.context.name);
    resource.push(("service.name".into(), service.into()));
    let exporter = Arc::new(Exporter {
        queue: Mutex::default(),
        has_batch: Notify::new(),
        has_dropped: false.into(),
        sending: Default::default(),
        client: Downloader::new(wiring),
        request: request(options)?,
        resource,
        scope: options.scope.clone(),
        context: wiring.context.clone(),
    });
    wiring.lifecycle.spawn(exporter.clone().run());
    Ok(exporter)
}

fn request(options: &TraceOptions) -> Result<Request<()>, Fault> {
    let under_collector = format!("{}/v1/traces", options.collector.trim_end_matches('/'));
    let request = Request::post(options.address.as_deref().unwrap_or(&under_collector));
    let request = request.header(CONTENT_TYPE, "application/x-protobuf");
    let request =
        pairs(options.headers.expose()).fold(request, |it, (key, value)| it.header(key, value));
    let is_http = |it: &Request<()>| matches!(it.uri().scheme_str(), Some("http" | "https"));
    request.body(()).ok().filter(is_http).ok_or_else(|| {
        fault!(
            "java.lang.IllegalArgumentException",
            "otel.exporter.otlp.endpoint must be an http or https address, and \
             otel.exporter.otlp.headers a list of name=value"
        )
    })
}

/// Reads `name=value,name=value`, whose values may have `%` escapes.
fn pairs(list: &str) -> impl Iterator<Item = (String, String)> {
    list.split(',').filter_map(|pair| pair.split_once('=')).map(|(name, value)| {
        (name.trim().into(), percent_decode_str(value.trim()).decode_utf8_lossy().into())
    })
}

impl Exporter {
    async fn run(self: Arc<Self>) {
        loop {
            timeout(INTERVAL, self.has_batch.notified()).await.ok();
            if !self.send_all().await {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        }
    }

    /// Empties the queue, unless a batch has to be sent again later.
    async fn send_all(&self) -> bool {
        let mut sending = self.sending.lock().await;
        while let Some(batch) = sending.batch.clone().or_else(|| self.next_batch()) {
            sending.batch = Some(batch.clone());
            let reply =
                timeout(TIMEOUT, self.client.status_of(self.request.clone().map(|()| batch)));
            let (problem, is_final) = match reply.await {
                Ok(Ok(status)) if status.is_success() => (None, true),
                Ok(Ok(status)) => (
                    Some(format!("it answers {status}")),
                    !matches!(status.as_u16(), 429 | 502..=504),
                ),
                Ok(Err(fault)) => (Some(fault.to_string()), false),
                Err(_) => (Some("it does not answer".into()), false),
            };
            if let Some(why) = problem.as_ref().filter(|_| !sending.is_failing) {
                let line = format_args!("Cannot send spans to the collector: {why}");
                self.context.log(Level::Warn, LOGGER, line);
            }
            sending.is_failing = problem.is_some();
            if !is_final {
                return false;
            }
            sending.batch = None;
        }
        true
    }

    fn next_batch(&self) -> Option<Bytes> {
        let spans: Vec<_> = {
            let mut queue = self.queue.lock();
            let count = queue.len().min(BATCH);
            queue.drain(..count).collect()
        };
        (!spans.is_empty()).then(|| protobuf::request(&self.resource, &self.scope, &spans).into())
    }
}

impl SpanSink for Exporter {
    fn take(&self, span: Span) {
        let mut queue = self.queue.lock();
        if queue.len() < MAX_QUEUED {
            queue.push_back(span);
            if queue.len() == BATCH {
                self.has_batch.notify_one();
            }
        } else if !self.has_dropped.swap(true, Relaxed) {
            let line = format_args!("Spans are dropped while {MAX_QUEUED} wait for the collector");
            self.context.log(Level::Warn, LOGGER, line);
        }
    }

    fn flush(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            self.send_all().await;
        })
    }
}
