//! The spans of OpenTelemetry, and the interface to what exports them.

use std::sync::Arc;

use arriero_syntax::source::{Span as Place, Text};
use arriero_syntax::yaml::Node;
use ecow::EcoString;
use jiff::Timestamp;

use super::{BoxFuture, Feature, Wiring};
use crate::exchange::TraceContext;
use crate::options::{Loader, Secret, Settings};
use crate::value::{Class, Fault};
use crate::{choices, options};

/// What sends spans to a collector.
pub struct TraceExporter {
    pub feature: &'static Feature,
    pub start: StartExport,
}

/// Starts sending the spans of one application.
pub type StartExport = fn(&TraceOptions, &Wiring) -> Result<Arc<dyn SpanSink>, Fault>;

/// Takes the spans that have ended.
pub trait SpanSink: Send + Sync {
    /// Queues a span, or drops it. It never waits.
    fn take(&self, span: Span);

    /// Sends what is queued.
    fn flush(&self) -> BoxFuture<'_, ()>;
}

/// One exchange's time in a route or in a call. It holds nothing of the message.
pub struct Span {
    pub context: TraceContext,
    pub parent: Option<u64>,
    pub name: EcoString,
    pub kind: SpanKind,
    pub start: Timestamp,
    pub end: Timestamp,
    pub attributes: Vec<(&'static str, EcoString)>,
    pub http_status: Option<i64>,
    /// The class of its failure. A failure's message may quote data.
    pub failure: Option<Class>,
}

/// A span's part in a call, with its number in OTLP.
#[derive(Clone, Copy, PartialEq)]
pub enum SpanKind {
    Internal = 1,
    Server = 2,
    Client = 3,
    Producer = 4,
    Consumer = 5,
}

choices! {
    /// Which traces are kept.
    pub enum Sampler {
        ParentOrAll = "parentbased_always_on",
        ParentOrNone = "parentbased_always_off",
        ParentOrRatio = "parentbased_traceidratio",
        All = "always_on",
        None = "always_off",
        Ratio = "traceidratio",
    }
}

choices! {
    pub enum Protocol { Protobuf = "http/protobuf" }
}

options! {
    /// The properties that turn traces on.
    pub struct TraceSwitches {
        /// Whether messages are traced with OpenTelemetry.
        "camel.opentelemetry2.enabled" => enabled: bool = "false",
        /// Another name for `camel.opentelemetry2.enabled`.
        "camel.opentelemetry.enabled" => enabled_by_old_name: bool = "false",
        /// The instrumentation scope of the spans.
        "camel.opentelemetry2.instrumentationName" => scope: EcoString = "camel",
    }
}

options! {
    /// OpenTelemetry's own settings, as properties or as variables such as `OTEL_SERVICE_NAME`.
    pub struct TraceOptions {
        /// The collector's address for OTLP over HTTP. Spans go to `/v1/traces` under it.
        "otel.exporter.otlp.endpoint" => collector: EcoString = "http://localhost:4318",
        /// The whole address that spans go to, in place of that.
        "otel.exporter.otlp.traces.endpoint" => address: Option<EcoString>,
        /// How spans are sent.
        "otel.exporter.otlp.protocol" => _protocol: Protocol = "http/protobuf",
        /// Headers for the collector, as `name=value,name=value`.
        "otel.exporter.otlp.headers" => headers: Secret = "",
        /// The service's name in traces. The default is `camel.main.name`.
        "otel.service.name" => service: Option<EcoString>,
        /// More attributes of the service, as `name=value,name=value`.
        "otel.resource.attributes" => attributes: EcoString = "",
        /// Which traces are kept.
        "otel.traces.sampler" => sampler: Sampler = "parentbased_always_on",
        /// The share of traces that a sampler by ratio keeps.
        "otel.traces.sampler.arg" => ratio: f64 = "1",
    }
    with {
        /// The instrumentation scope of the spans.
        scope: EcoString
    }
}

impl TraceOptions {
    /// The prefixes of [`TraceSwitches`].
    pub const PREFIXES: &[&str] = &["camel.opentelemetry2.", "camel.opentelemetry."];

    /// Reads the options if traces are on, and reports any other key with those prefixes.
    pub fn load(loader: Loader) -> Option<TraceOptions> {
        let switches = loader.group(Self::PREFIXES, TraceSwitches::read)?;
        if !switches.enabled && !switches.enabled_by_old_name {
            return None;
        }
        let properties = &loader.config.properties;
        let place = |start: &str| {
            let written = properties.under("").find(|(key, _)| key.starts_with(start));
            written.map_or(Place::NONE, |(key, _)| key.span())
        };
        if let Some(exporter) = loader.config.registry.trace_exporter() {
            exporter.feature.require(place("camel.opentelemetry"), loader.config);
        }
        let entry = |name: &str| -> Option<(Text, Node)> {
            let value = properties.get(name).filter(|value| !value.is_empty())?;
            loader.resolved_entry((Text::new(name, place(name)), Text::new(value, place(name))))
        };
        let entries = Self::OPTIONS.iter().filter_map(|option| entry(option.name)).collect();
        let settings = Settings::of_options(loader, &Text::unplaced("otel"), None, entries);
        Some(TraceOptions { scope: switches.scope, ..settings.read(Self::read)? })
    }

    /// Whether a trace is kept, given what its parent in another service has decided.
    pub fn samples(&self, trace: u128, parent: Option<bool>) -> bool {
        // By the id, so that services with the same ratio keep the same traces.
        let is_in_share = || (trace as u64 as f64) < self.ratio * u64::MAX as f64;
        match self.sampler {
            Sampler::ParentOrAll => parent.unwrap_or(true),
            Sampler::ParentOrNone => parent.unwrap_or(false),
            Sampler::ParentOrRatio => parent.unwrap_or_else(is_in_share),
            Sampler::All => true,
            Sampler::None => false,
            Sampler::Ratio => is_in_share(),
        }
    }
}
