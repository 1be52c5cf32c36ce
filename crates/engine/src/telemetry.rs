//! Makes a span of each route that an exchange enters, and of each call to another system.
//! Without traces, none of this is in a route.

use std::sync::Arc;

use arriero_core::class;
use arriero_core::endpoint::telemetry::{Span, SpanKind, SpanSink, TraceOptions};
use arriero_core::endpoint::{BoxFuture, Reach, Wiring};
use arriero_core::exchange::{Clock, Exchange, TraceContext, names};
use arriero_core::options::Uri;
use arriero_core::value::{Fault, Value};
use arriero_model::Route;
use arriero_model::check::Program;
use ecow::{EcoString, eco_format};

use crate::code::{Block, Op, Scope};
use crate::machine::Machine;
use crate::steps::perform;

/// It is in the wiring if traces are on.
pub(crate) struct Telemetry {
    options: TraceOptions,
    /// `None` under test, where messages still carry `traceparent`.
    sink: Option<Arc<dyn SpanSink>>,
}

/// Starts the exporter, if the program asks for traces.
pub(crate) fn wire(program: &Program, wiring: &Wiring) -> Result<(), Fault> {
    let Some(options) = program.traces.clone() else { return Ok(()) };
    let exporter = program.config.registry.trace_exporter();
    let exporter = exporter.filter(|_| wiring.context.permissions.network);
    let sink = exporter.map(|exporter| (exporter.start)(&options, wiring)).transpose()?;
    wiring.provide(Arc::new(Telemetry { options, sink }));
    Ok(())
}

impl Telemetry {
    /// Runs the `block` of a route in a span.
    pub(crate) fn around_route(
        self: Arc<Self>,
        route: &Route,
        block: Block,
        machine: &Machine,
    ) -> Op {
        let uri = route.from.as_ref().map(|from| &from.uri);
        let kind = match uri.map(|uri| (machine.wiring.context.config.traits(uri), uri)) {
            Some((traits, _)) if traits.link.is_some() => SpanKind::Internal,
            Some((traits, uri)) if (traits.arrival)(uri).is_awaited => SpanKind::Server,
            _ => SpanKind::Consumer,
        };
        let name = route.id.value().clone();
        let uri = uri.map(|uri| eco_format!("{uri}"));
        Op::Scope(Box::new(TracedRoute(Site { telemetry: self, name, kind, uri }, block)))
    }

    /// Sends the last spans.
    pub(crate) async fn flush(&self) {
        if let Some(sink) = &self.sink {
            sink.flush().await;
        }
    }
}

/// `op` in a span, if traces are on and it reaches something outside the routes.
pub(crate) fn around_call(op: Op, uri: &Uri, is_polled: bool, machine: &Machine) -> Op {
    let (Op::Send(_), Some(telemetry)) = (&op, machine.wiring.find::<Telemetry>()) else {
        return op;
    };
    let traits = machine.wiring.context.config.traits(uri);
    let kind = match traits.reach {
        _ if traits.link.is_some() => return op,
        Reach::Remote if !is_polled => SpanKind::Producer,
        _ => SpanKind::Client,
    };
    let propagates = traits.calls_http() || kind == SpanKind::Producer;
    // An address that is made once the routes run may hold data.
    let written = machine.routes.is_empty().then(|| eco_format!("{uri}"));
    let site = Site { telemetry, name: uri.scheme.value().clone(), kind, uri: written };
    Op::Scope(Box::new(TracedCall { site, op, propagates, is_http: traits.calls_http() }))
}

/// What all the spans of one route or one call have in common.
struct Site {
    telemetry: Arc<Telemetry>,
    name: EcoString,
    kind: SpanKind,
    uri: Option<EcoString>,
}

impl Site {
    /// Opens a span inside the exchange's own, or else inside the one that its sender names.
    fn open(&self, kind: SpanKind, exchange: &Exchange) -> (TraceContext, OpenSpan<'_>) {
        let own = TraceContext::of(exchange);
        let parent = own.or_else(|| {
            TraceContext::parse(&exchange.message.headers.get(&TraceContext::HEADER)?.to_text()?)
        });
        let (trace, span) = exchange.context.random(|random| (random.u128(1..), random.u64(1..)));
        let trace = parent.map_or(trace, |parent| parent.trace);
        let is_sampled = match own {
            Some(own) => own.is_sampled,
            None => self.telemetry.options.samples(trace, parent.map(|it| it.is_sampled)),
        };
        let context = TraceContext { trace, span, is_sampled };
        let clock = exchange.context.clock;
        let span = is_sampled.then(|| {
            let ids = [
                ("camel.routeId", exchange.route_name().into()),
                ("camel.exchangeId", exchange.id()),
            ];
            let now = clock.now();
            Span {
                context,
                parent: parent.map(|parent| parent.span),
                name: self.name.clone(),
                kind,
                start: now,
                end: now,
                attributes: ids
                    .into_iter()
                    .chain(self.uri.clone().map(|it| ("camel.uri", it)))
                    .collect(),
                http_status: None,
                failure: Some(class!("java.util.concurrent.CancellationException")),
            }
        });
        (context, OpenSpan { telemetry: &self.telemetry, clock, span })
    }
}

/// Ends its span when it is dropped. Unless it is closed first, the work was cut off.
struct OpenSpan<'a> {
    telemetry: &'a Telemetry,
    clock: Clock,
    span: Option<Span>,
}

impl OpenSpan<'_> {
    fn close(mut self, failure: Option<&Fault>, http_status: Option<&Value>) {
        if let Some(span) = &mut self.span {
            span.failure = failure.map(Fault::class);
            span.http_status = http_status.and_then(|status| status.to_long().ok()?);
        }
    }
}

impl Drop for OpenSpan<'_> {
    fn drop(&mut self) {
        if let Some((sink, span)) = self.telemetry.sink.as_ref().zip(self.span.take()) {
            sink.take(Span { end: self.clock.now(), ..span });
        }
    }
}

struct TracedRoute(Site, Block);

impl Scope for TracedRoute {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let outer = exchange.properties.get(&TraceContext::PROPERTY).cloned();
            // A `rest` operation enters its `direct` route with no span before it.
            let is_request =
                outer.is_none() && exchange.message.headers.get(&names::HTTP_METHOD).is_some();
            let kind = if is_request { SpanKind::Server } else { self.0.kind };
            let (context, span) = self.0.open(kind, exchange);
            exchange.properties.set(&TraceContext::PROPERTY, eco_format!("{context}"));
            machine.run_first(&self.1, exchange).await;
            let handled = exchange.exception().filter(|_| exchange.progress.is_ended_by_handler());
            span.close(exchange.fault.as_ref().or(handled), None);
            // The first route's span stays, for the work that follows the end of the exchange.
            if let Some(outer) = outer {
                exchange.properties.set(&TraceContext::PROPERTY, outer);
            }
            Ok(())
        })
    }

    fn takes_failed_exchange(&self) -> bool {
        true
    }
}

struct TracedCall {
    site: Site,
    op: Op,
    /// Whether the other system is told of the span.
    propagates: bool,
    is_http: bool,
}

impl Scope for TracedCall {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let (context, span) = self.site.open(self.site.kind, exchange);
            let headers = &mut exchange.message.headers;
            let earlier = self.propagates.then(|| headers.remove_entry(&TraceContext::HEADER));
            if self.propagates {
                headers.set(&TraceContext::HEADER, eco_format!("{context}"));
            }
            let outcome = perform(&self.op, machine, exchange).await;
            let headers = &mut exchange.message.headers;
            match earlier {
                Some(Some((name, value))) => headers.set(&name, value),
                Some(None) => drop(headers.remove(&TraceContext::HEADER)),
                None => {}
            }
            let status = match &outcome {
                Ok(()) => headers.get(&names::HTTP_RESPONSE_CODE).filter(|_| self.is_http),
                Err(fault) => fault.field("statusCode"),
            };
            span.close(outcome.as_ref().err(), status);
            outcome
        })
    }
}
