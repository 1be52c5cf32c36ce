//! The `logging.level.*` properties.

use arriero_core::exchange::Level;
use arriero_core::options::Loader;
use arriero_syntax::source::{Diagnostic, Problem};
use ecow::EcoString;

/// The lowest level that is logged, for the loggers that a property names.
#[derive(Debug, Default)]
pub struct LogLevels {
    /// That of `logging.level.root`.
    pub root: Option<Level>,
    named: Vec<(EcoString, Level)>,
}

impl LogLevels {
    /// Reads the properties. One that names no level is a warning, since it changes no result.
    pub fn load(loader: Loader) -> LogLevels {
        let mut levels = LogLevels::default();
        let properties = &loader.config.properties;
        for (logger, value) in properties.under("logging.level.") {
            let value = properties.resolve(&value).ok().flatten().unwrap_or(value);
            let level = match value.to_ascii_uppercase().as_str() {
                "ALL" => Some(Level::Trace),
                "FATAL" => Some(Level::Error),
                name => Level::named(name),
            };
            match level {
                Some(level) if logger.eq_ignore_ascii_case("root") => levels.root = Some(level),
                Some(level) => levels.named.push((logger.value().clone(), level)),
                // The framework that reads such a reference is not here.
                None if value.contains(['$', '{']) => {}
                None => {
                    let message = format!("`{value}` is no level, so this has no effect");
                    let warning = Diagnostic::warning(Problem::UnusedOption, value.span(), message);
                    loader.report.add(warning.help("write TRACE, DEBUG, INFO, WARN, ERROR or OFF"));
                }
            }
        }
        levels
    }

    /// The level of the longest name that is `logger`, or that it starts with up to a `.` or a `:`.
    pub fn of(&self, logger: &str) -> Option<Level> {
        let covers = |name: &str| {
            logger
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ':']))
        };
        let covering = self.named.iter().filter(|(name, _)| covers(name));
        covering.max_by_key(|(name, _)| name.len()).map(|(_, level)| *level)
    }

    /// The lowest level of any logger that is named.
    pub fn lowest(&self) -> Option<Level> {
        self.named.iter().map(|(_, level)| *level).min()
    }
}
