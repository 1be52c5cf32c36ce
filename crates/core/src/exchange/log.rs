//! Where log lines go.

use std::fmt;

use tracing::field::display;

use super::{Exchange, TraceContext};
use crate::choices;

choices! {
    /// How much a log line matters.
    pub enum Level {
        Trace = "TRACE",
        Debug = "DEBUG",
        Info = "INFO",
        Warn = "WARN",
        Error = "ERROR",
        Off = "OFF",
    }
}

/// Takes the log lines of one application.
pub trait Log: Send + Sync {
    /// Whether lines of this level are wanted, so that the others are never built.
    fn is_enabled(&self, level: Level) -> bool;

    /// Writes one line. `logger` is a route's file and line, or the name of a part of the engine.
    fn write(&self, level: Level, logger: &str, message: fmt::Arguments);

    /// Writes one line that is about an exchange.
    fn write_about(&self, _: &Exchange, level: Level, logger: &str, message: fmt::Arguments) {
        self.write(level, logger, message);
    }
}

impl Exchange {
    /// Logs a line that is about this exchange.
    pub fn log(&self, level: Level, logger: &str, message: fmt::Arguments) {
        if self.context.logs(level) {
            self.context.log.write_about(self, level, logger, message);
        }
    }
}

/// Sends each line to `tracing`, as an event with a `logger` field. A line about an exchange also
/// has `route`, `exchange` and, while it is traced, `trace` and `span`.
pub struct TracingLog;

macro_rules! at_level {
    ($level:expr, $off:expr, $call:ident!($($arguments:tt)*)) => {
        match $level {
            Level::Trace => tracing::$call!(target: "arriero", tracing::Level::TRACE $($arguments)*),
            Level::Debug => tracing::$call!(target: "arriero", tracing::Level::DEBUG $($arguments)*),
            Level::Info => tracing::$call!(target: "arriero", tracing::Level::INFO $($arguments)*),
            Level::Warn => tracing::$call!(target: "arriero", tracing::Level::WARN $($arguments)*),
            Level::Error => tracing::$call!(target: "arriero", tracing::Level::ERROR $($arguments)*),
            Level::Off => $off,
        }
    };
}

impl Log for TracingLog {
    fn is_enabled(&self, level: Level) -> bool {
        at_level!(level, false, enabled!())
    }

    fn write(&self, level: Level, logger: &str, message: fmt::Arguments) {
        at_level!(level, (), event!(, logger, message));
    }

    fn write_about(&self, about: &Exchange, level: Level, logger: &str, message: fmt::Arguments) {
        let route = about.route_name();
        // Made only if the subscriber reads it.
        let exchange = display(fmt::from_fn(|text| text.write_str(&about.id())));
        let (trace, span) = TraceContext::of(about)
            .map(|it| (format!("{:032x}", it.trace), format!("{:016x}", it.span)))
            .unzip();
        let (trace, span) = (trace.as_deref(), span.as_deref());
        at_level!(level, (), event!(, logger, route, exchange, trace, span, message));
    }
}
