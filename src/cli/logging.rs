//! Log lines on standard output, in the shape that `camel run` gives them.

use std::fmt::{self, Write as _};
use std::io;

use arriero_core::exchange::{Clock, Level};
use arriero_runtime::console::STDOUT;
use jiff::tz::TimeZone;
use tracing::Event;
use tracing::field::{Field, Visit};
use tracing_subscriber::Registry;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::fmt::{FmtContext, FormatEvent};
use tracing_subscriber::layer::SubscriberExt;

use super::log_filter;

/// Sends this process's events at `level` and above to standard output.
pub(super) fn install(level: Option<Level>, is_json: bool) {
    log_filter::set(level, None);
    // Only our own events: a library's may hold SQL or headers.
    let filter =
        filter_fn(|event| event.target() == "arriero" && log_filter::allows(event.level(), None));
    let layout =
        Layout { is_json, clock: Clock::real(), zone: local_zone(), process: std::process::id() };
    let lines = tracing_subscriber::fmt::layer().event_format(layout).with_writer(|| QueuedStdout);
    let subscriber = Registry::default().with(lines).with(filter);
    tracing::subscriber::set_global_default(subscriber).ok();
}

/// Reads the zone's own file where that decides, since jiff would first list every zone there is.
fn local_zone() -> TimeZone {
    let file = std::env::var_os("TZ").is_none().then(|| std::fs::read("/etc/localtime"));
    file.and_then(|file| TimeZone::tzif("local", &file.ok()?).ok()).unwrap_or_else(TimeZone::system)
}

struct Layout {
    is_json: bool,
    clock: Clock,
    zone: TimeZone,
    process: u32,
}

#[derive(Default)]
struct Fields {
    logger: String,
    message: String,
    /// What the line is about, by the keys of Camel's MDC. Only JSON has these.
    about: Option<Vec<(&'static str, String)>>,
}

impl Fields {
    fn record_about(&mut self, field: &Field, value: fmt::Arguments) {
        let Some(about) = &mut self.about else { return };
        let key = match field.name() {
            "route" => "camel.routeId",
            "exchange" => "camel.exchangeId",
            "trace" => "trace_id",
            "span" => "span_id",
            other => other,
        };
        about.push((key, value.to_string()));
    }
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, text: &str) {
        match field.name() {
            "logger" => self.logger.push_str(text),
            _ => self.record_about(field, format_args!("{text}")),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => write!(self.message, "{value:?}").unwrap_or_default(),
            _ => self.record_about(field, format_args!("{value:?}")),
        }
    }
}

impl FormatEvent<Registry, DefaultFields> for Layout {
    fn format_event(
        &self,
        _: &FmtContext<Registry, DefaultFields>,
        mut line: Writer,
        event: &Event,
    ) -> fmt::Result {
        let mut fields = Fields { about: self.is_json.then(Vec::new), ..Fields::default() };
        event.record(&mut fields);
        let Fields { logger, message, about } = fields;
        if !log_filter::allows(event.metadata().level(), Some(&logger)) {
            return Ok(());
        }
        let level = event.metadata().level().as_str();
        let thread = std::thread::current();
        let thread = thread.name().unwrap_or_default();
        if let Some(about) = about {
            // The fields of Log4j's `EcsLayout.json`, which `camel run --logging-json` uses.
            let mut object = serde_json::json!({
                "@timestamp": format!("{:.3}", self.clock.now()),
                "ecs.version": "1.2.0",
                "log.level": level,
                "message": message,
                "process.thread.name": thread,
                "log.logger": logger,
            });
            for (key, value) in about {
                object[key] = value.into();
            }
            return writeln!(line, "{object}");
        }
        let now = self.zone.to_datetime(self.clock.now());
        let date = now.date();
        let time = now.time();
        let process = self.process;
        writeln!(
            line,
            "{date} {time:.3} {level:>5} {process} --- [{thread:>15}] {logger:<40} : {message}"
        )
    }
}

/// Takes each line in one call.
struct QueuedStdout;

impl io::Write for QueuedStdout {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        STDOUT.queue(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
