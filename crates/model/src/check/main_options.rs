//! The `camel.*` properties that steer the application as a whole.

use arriero_core::endpoint::telemetry::TraceOptions;
use arriero_core::options;
use arriero_core::options::{Loader, Settings, no_effect};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::Text;
use ecow::EcoString;

use super::templates::ROUTE_PROPERTIES;
use super::{mounts, other_groups};

/// Prefixes that are read elsewhere, or that only tell Camel's launcher what to download.
const READ_ELSEWHERE: &[&str] = &[
    "camel.beans.",
    "camel.component.",
    "camel.variable.",
    "camel.rest.",
    "camel.kamelet.",
    ROUTE_PROPERTIES[0],
    ROUTE_PROPERTIES[1],
    mounts::PLAIN,
    mounts::NAMED[0].0,
    mounts::NAMED[1].0,
    "camel.server.",
    "camel.servlet.mapping.",
    "camel.ssl.",
    "camel.management.",
    "camel.health.",
    "camel.metrics.",
    TraceOptions::PREFIXES[0],
    TraceOptions::PREFIXES[1],
    "camel.resilience4j.",
    "camel.jbang.",
    "camel.main.profile",
];

options! {
    /// The `camel.main.*` properties.
    pub struct MainOptions {
        /// The application's name.
        "camel.main.name" => name: EcoString = "camel-1",
        /// The application's name, in place of `camel.main.name`.
        "camel.context.name" => context_name: Option<EcoString>,
        /// Has no effect: there is no console.
        "camel.context.devConsole" => _has_console: bool = "false",
        /// Whether routes start with the application.
        "camel.main.autoStartup" => starts_routes: bool = "true",
        /// Whether `log` steps and endpoints hide passwords and keys.
        "camel.main.logMask" => masks_logs: bool = "false",
        /// Seconds that a shutdown waits for the work in flight.
        "camel.main.shutdownTimeout" => shutdown_seconds: u32 = "45",
        /// Stops after this many seconds; zero or less means never.
        "camel.main.durationMaxSeconds" => max_seconds: i32 = "0",
        /// Stops after this many seconds with no message; zero or less means never.
        "camel.main.durationMaxIdleSeconds" => max_idle_seconds: i32 = "0",
        /// Stops after this many messages; zero or less means never.
        "camel.main.durationMaxMessages" => max_messages: i32 = "0",
        /// Whether an `onException` may use `useOriginalBody` when nothing uses the whole message.
        "camel.main.allowUseOriginalMessage" => allows_original: bool = "false",
        /// Whether a message that has no header `breadcrumbId` gets its exchange's id as one.
        "camel.main.useBreadcrumb" => leaves_breadcrumb: bool = "false",
        /// Which files hold the routes of a folder, as patterns with commas between them. Files
        /// that the command names are loaded whatever it says.
        "camel.main.routesIncludePattern" => _included: Option<EcoString>,
        /// Which of those files are left out.
        "camel.main.routesExcludePattern" => _excluded: Option<EcoString>,
        /// Accepted: the file and line of each step are always known.
        "camel.main.sourceLocationEnabled" => _knows_places: bool = "true",
        /// Has no effect: there is no JMX.
        "camel.main.jmxEnabled" => _has_jmx: bool = "true",
        /// Has no effect: the log of a failure names its step, and lists no earlier ones.
        "camel.main.messageHistory" => _keeps_history: bool = "false",
    }
}

impl MainOptions {
    pub(super) fn load(loader: Loader) -> Option<MainOptions> {
        let properties = &loader.config.properties;
        let is_ours = |key: &Text| {
            key.starts_with("camel.")
                && !READ_ELSEWHERE.iter().any(|prefix| key.starts_with(prefix))
        };
        let mut entries: Vec<_> = properties.under("").filter(|(key, _)| is_ours(key)).collect();
        // A flag may spell a key otherwise than a file does, and the later one wins.
        let keys: Vec<_> = entries.iter().map(|(key, _)| key.clone()).collect();
        entries.retain(|(key, _)| {
            keys.iter().rfind(|it| options::same_name(it, key)).is_some_and(|it| it == &**key)
        });
        other_groups::pass_over(&mut entries, loader.report);
        for (key, _) in entries.extract_if(.., |(key, _)| key.starts_with("camel.globalOptions[")) {
            loader.report.add(no_effect(&key, "Camel does not read a key of this form"));
        }
        let entries = entries.into_iter().filter_map(|it| loader.resolved_entry(it));
        Settings::of_options(
            loader,
            &Text::unplaced("camel.main"),
            Some(Scope::Main),
            entries.collect(),
        )
        .read(|settings| {
            let options = Self::read(settings)?;
            Some(MainOptions {
                name: options.context_name.clone().unwrap_or(options.name),
                ..options
            })
        })
    }
}
