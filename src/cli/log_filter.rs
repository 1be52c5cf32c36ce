//! Which log lines are written, by `--logging-level` and by the `logging.level.*` properties.

use std::sync::{PoisonError, RwLock};

use arriero_core::exchange::Level;
use arriero_core::options::Loader;
use arriero_model::check::{LogLevels, Program};
use arriero_syntax::source::Report;

/// The process has one log, and a reload may change its levels.
static FILTER: RwLock<Option<(Level, LogLevels)>> = RwLock::new(None);

/// Takes the levels from the flag, and from the properties of a program once there is one.
pub(super) fn set(flag: Option<Level>, program: Option<&Program>) {
    let load =
        |it: &Program| LogLevels::load(Loader { config: &it.config, report: &Report::default() });
    let levels = program.map(load).unwrap_or_default();
    let root = flag.or(levels.root).unwrap_or(Level::Info);
    *FILTER.write().unwrap_or_else(PoisonError::into_inner) = Some((root, levels));
    tracing::callsite::rebuild_interest_cache();
}

/// Whether a line of this level is written by `logger`, or with none by any logger.
pub(super) fn allows(level: &tracing::Level, logger: Option<&str>) -> bool {
    let filter = FILTER.read().unwrap_or_else(PoisonError::into_inner);
    let Some((root, levels)) = &*filter else { return false };
    let lowest = match logger {
        Some(logger) => levels.of(logger).unwrap_or(*root),
        None => levels.lowest().map_or(*root, |lowest| lowest.min(*root)),
    };
    let level = match *level {
        tracing::Level::TRACE => Level::Trace,
        tracing::Level::DEBUG => Level::Debug,
        tracing::Level::INFO => Level::Info,
        tracing::Level::WARN => Level::Warn,
        tracing::Level::ERROR => Level::Error,
    };
    level >= lowest
}
