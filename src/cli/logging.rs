//! Log lines on standard output, in the shape that `camel run` gives them.

use std::fmt::{self, Write as _};
use std::io::Write as _;

use jiff::tz::TimeZone;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::exchange::{Clock, Level};

/// Sends this process's events at `level` and above to standard output.
pub fn install(level: Level, is_json: bool) {
    let filter = level.to_string().parse().unwrap_or(LevelFilter::OFF);
    let console = Console {
        filter,
        is_json,
        clock: Clock::real(),
        zone: local_zone(),
        process: std::process::id(),
    };
    tracing::subscriber::set_global_default(console).ok();
}

/// Reads the zone's own file where that decides, since jiff would first list every zone there is.
fn local_zone() -> TimeZone {
    let file = std::env::var_os("TZ").is_none().then(|| std::fs::read("/etc/localtime"));
    file.and_then(|file| TimeZone::tzif("local", &file.ok()?).ok()).unwrap_or_else(TimeZone::system)
}

struct Console {
    filter: LevelFilter,
    is_json: bool,
    clock: Clock,
    zone: TimeZone,
    process: u32,
}

#[derive(Default)]
struct Fields {
    logger: String,
    message: String,
}

impl Visit for Fields {
    fn record_str(&mut self, _: &Field, logger: &str) {
        self.logger.push_str(logger);
    }

    fn record_debug(&mut self, _: &Field, message: &dyn fmt::Debug) {
        write!(self.message, "{message:?}").ok();
    }
}

impl Console {
    fn text(&self, level: &str, thread: &str, Fields { logger, message }: &Fields) -> String {
        let (now, process) = (self.zone.to_datetime(self.clock.now()), self.process);
        let (date, time) = (now.date(), now.time());
        format!(
            "{date} {time:.3} {level:>5} {process} --- [{thread:>15}] {logger:<40} : {message}\n"
        )
    }

    /// The fields of Log4j's `EcsLayout.json`, which `camel run --logging-json` uses.
    fn json(&self, level: &str, thread: &str, Fields { logger, message }: &Fields) -> String {
        let line = serde_json::json!({
            "@timestamp": format!("{:.3}", self.clock.now()),
            "ecs.version": "1.2.0",
            "log.level": level,
            "message": message,
            "process.thread.name": thread,
            "log.logger": logger,
        });
        format!("{line}\n")
    }
}

impl Subscriber for Console {
    /// Only our own events: a library's may hold SQL or headers.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "arriero" && *metadata.level() <= self.filter
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.filter)
    }

    fn event(&self, event: &Event) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let (thread, level) = (std::thread::current(), event.metadata().level().as_str());
        let thread = thread.name().unwrap_or_default();
        let line = match self.is_json {
            true => self.json(level, thread, &fields),
            false => self.text(level, thread, &fields),
        };
        // A closed pipe must not stop the routes.
        std::io::stdout().write_all(line.as_bytes()).ok();
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
