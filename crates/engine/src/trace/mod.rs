//! An observer that prints what happens to each message, a line at a time.

mod changes;
mod labels;
mod operands;

use std::collections::HashMap;
use std::fmt::Write as _;
use std::time::Duration;

use arriero_core::exchange::{Exchange, names};
use arriero_model::check::Program;
use arriero_runtime::console::STDOUT;
use arriero_syntax::source::{Span, redact};
use arriero_syntax::terminal::{BOLD, DIM, GREEN, Paint, RED, YELLOW, printable, push_line};
use ecow::EcoString;
use jiff::tz::TimeZone;
use parking_lot::Mutex;

use self::changes::Snapshot;
use self::labels::{Label, Labels};
use self::operands::Operands;
use super::{Event, Observer};

/// A step that takes this long is said to have waited.
const MIN_SHOWN_WAIT: Duration = Duration::from_millis(20);
/// No event marks the end of a copy, so past this many traces those of idle copies are dropped.
const MAX_TRACES: usize = 1_000;
const MAX_INDENT: usize = 24;

/// Writes the trace of one program, by default to standard output.
pub struct Tracer {
    labels: Labels,
    operands: Operands,
    /// Whether it leaves out the changes, and the steps that neither decide nor call out.
    is_brief: bool,
    paint: Paint,
    zone: TimeZone,
    traces: Mutex<HashMap<EcoString, ExchangeTrace>>,
    write: Box<dyn Fn(&str) + Send + Sync>,
}

/// How far one exchange has got.
#[derive(Default)]
struct ExchangeTrace {
    seen: Snapshot,
    /// The steps that have begun and not ended, each with its indent.
    open: Vec<(Span, usize)>,
    /// The indent outside them.
    margin: usize,
    began: Duration,
    /// The step that began last, if nothing has happened since, and when.
    latest: Option<(Span, Duration)>,
    /// The exchange that it is a copy of, if it has no end of its own.
    parent: Option<EcoString>,
}

impl Tracer {
    /// A tracer for `program`.
    pub fn new(program: &Program, is_brief: bool, colour: bool) -> Tracer {
        let labels = Labels::of(program);
        let zone = TimeZone::system();
        Tracer {
            labels,
            operands: Operands::of(program),
            is_brief,
            paint: Paint(colour),
            zone,
            traces: Mutex::default(),
            write: Box::new(|lines| STDOUT.queue(lines.as_bytes())),
        }
    }

    /// This tracer, with its lines given to `write`.
    pub fn writing_to(self, write: impl Fn(&str) + Send + Sync + 'static) -> Tracer {
        Tracer { write: Box::new(write), ..self }
    }

    /// Starts the trace of a copy from the state of its original's.
    fn start_copy_trace(
        &self,
        traces: &mut HashMap<EcoString, ExchangeTrace>,
        out: &mut EventLines,
    ) -> ExchangeTrace {
        if traces.len() >= MAX_TRACES && traces.len().is_multiple_of(MAX_TRACES) {
            traces.retain(|_, trace| trace.parent.is_none() || !trace.open.is_empty());
        }
        let parent = parent_of(out.exchange).unwrap_or_default();
        let mut trace = ExchangeTrace { margin: 1, ..ExchangeTrace::default() };
        trace.seen.catch_up(out.exchange);
        if let Some(original) = traces.get_mut(&parent) {
            original.latest = None;
            trace.seen = original.seen.clone();
            trace.margin = original.indent();
        }
        let origin = if parent.is_empty() {
            format!("goes on in route {}", out.exchange.route_name())
        } else {
            format!("copy of {}", number(&parent))
        };
        out.line("", trace.margin, DIM, &origin);
        ExchangeTrace { parent: Some(parent), ..trace }
    }

    fn write_event(&self, event: Event, trace: &mut ExchangeTrace, out: &mut EventLines) {
        let exchange = out.exchange;
        let latest = trace.latest.take();
        let now = exchange.context.clock.elapsed();
        let label_at = |span| self.labels.get(exchange.progress.route, span);
        let decides = |span| label_at(span).is_some_and(|label| label.decides);
        let indent_of = |trace: &ExchangeTrace, label: &Label| trace.indent() + label.nesting;
        match event {
            Event::Begin => {
                let Label { place, text, .. } =
                    &self.labels.openings[exchange.progress.route as usize];
                let parent = parent_of(exchange).map(|id| format!(", a copy of {}", number(&id)));
                out.line(place, 0, BOLD, &format!("{text}{}", parent.unwrap_or_default()));
                *trace = ExchangeTrace { began: now, margin: 1, ..ExchangeTrace::default() };
                trace.seen.catch_up(exchange);
                out.changes(trace, 1);
            }
            Event::End => {
                let time = duration(now - trace.began);
                match &exchange.fault {
                    Some(fault) => out.line(
                        "",
                        0,
                        RED,
                        &format!("failed after {time}: {}", redact(&fault.brief())),
                    ),
                    None => out.line("", 0, BOLD, &format!("ended after {time}")),
                }
            }
            Event::Step(span) => {
                let Some(label) = label_at(span) else { return };
                let indent = indent_of(trace, label);
                trace.seen.catch_up(exchange);
                out.changes(trace, indent);
                if !self.is_brief || label.decides || label.calls_out {
                    out.line(&label.place, indent, 0, &label.text);
                }
                for line in std::mem::take(&mut out.operands) {
                    out.line("", indent + 1, DIM, &line);
                }
                trace.open.push((span, indent));
                trace.latest = Some((span, now));
            }
            Event::Branch(span) => {
                let Some(label) = label_at(span) else { return };
                trace.open.pop_if(|(step, _)| latest.is_some() && decides(*step));
                // An interceptor has named itself already.
                let is_named = latest.is_some_and(|(step, _)| step == span);
                if label.decides {
                    out.line("", indent_of(trace, label) + 1, GREEN, "holds");
                } else if !is_named {
                    out.line(&label.place, indent_of(trace, label), GREEN, &label.text);
                }
            }
            Event::Failure(span) => {
                let Some(fault) = &exchange.fault else { return };
                out.line("", trace.indent(), RED, &format!("fails: {}", redact(&fault.brief())));
                trace.latest = latest.filter(|(step, _)| *step == span);
            }
            Event::Done(span) => {
                let Some(at) = trace.open.iter().rposition(|(step, _)| *step == span) else {
                    return;
                };
                // A step that a timeout cut short never ends by itself.
                trace.open.truncate(at + 1);
                let indent = trace.indent();
                trace.open.pop();
                if decides(span) && exchange.fault.is_none() {
                    out.line("", indent, DIM, "no branch taken");
                }
                match latest.filter(|(step, _)| *step == span).map(|(_, since)| now - since) {
                    Some(time) if time >= MIN_SHOWN_WAIT => {
                        out.line("", indent, YELLOW, &format!("waited {}", duration(time)));
                    }
                    Some(_) => {}
                    // The steps inside it have told of their own waits and global variables.
                    None => trace.seen.catch_up(exchange),
                }
                out.changes(trace, indent);
            }
            Event::Redelivery { step, attempt, wait, .. } => {
                let Some(label) = label_at(step) else { return };
                let text = format!("waits {} before retry {attempt}", duration(wait));
                out.line(&label.place, indent_of(trace, label), YELLOW, &text);
            }
        }
    }
}

impl ExchangeTrace {
    /// The indent of what happens inside the innermost open step.
    fn indent(&self) -> usize {
        self.open.last().map_or(self.margin, |(_, indent)| indent + 1)
    }
}

impl Observer for Tracer {
    fn observe(&self, event: Event, exchange: &mut Exchange) {
        let id = exchange.id();
        let mut traces = self.traces.lock();
        let time = self.zone.to_datetime(exchange.context.clock.now()).time();
        let head = format!("{time:.3} {:>4}", number(&id));
        let operands = match event {
            Event::Step(span) => self.operands.lines(span, exchange),
            _ => Vec::new(),
        };
        let mut out = EventLines { tracer: self, exchange, operands, head, text: String::new() };
        let mut trace = match traces.remove(&id) {
            Some(trace) => trace,
            None if event == Event::Begin => ExchangeTrace::default(),
            None => self.start_copy_trace(&mut traces, &mut out),
        };
        self.write_event(event, &mut trace, &mut out);
        if event == Event::End {
            traces.retain(|_, copy| copy.parent.as_ref() != Some(&id) || !copy.open.is_empty());
        } else {
            traces.insert(id, trace);
        }
        (self.write)(&out.text);
    }
}

/// The lines of one event.
struct EventLines<'a> {
    tracer: &'a Tracer,
    exchange: &'a Exchange,
    /// What the step that begins will compare.
    operands: Vec<String>,
    head: String,
    text: String,
}

impl EventLines<'_> {
    fn line(&mut self, place: &str, indent: usize, style: u8, what: &str) {
        let paint = self.tracer.paint;
        let place_width = self.tracer.labels.place_width;
        let head = paint.with(DIM, format_args!("{}  {place:place_width$}", self.head));
        let indent = "  ".repeat(indent.min(MAX_INDENT));
        push_line!(self.text, "{head}  {indent}{}", paint.with(style, printable(what)));
    }

    fn changes(&mut self, trace: &mut ExchangeTrace, indent: usize) {
        if self.tracer.is_brief {
            return;
        }
        for change in trace.seen.update(self.exchange) {
            self.line("", indent, DIM, &change);
        }
    }
}

fn parent_of(exchange: &Exchange) -> Option<EcoString> {
    exchange.properties.get(&names::CORRELATION_ID)?.to_text()
}

/// The end of an exchange's id, as `#1A`.
fn number(id: &str) -> String {
    let serial = id.rsplit('-').next().unwrap_or_default().trim_start_matches('0');
    format!("#{serial:0>1}")
}

fn duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}
