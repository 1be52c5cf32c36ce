//! The options of Camel's that nothing here reads, and that cannot change a result.

use arriero_syntax::catalog::{Kind, Scope};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::unknown::find;
use super::{Loader, check_value};

/// Options that have no effect, for one reason.
#[derive(Clone, Copy, Debug)]
pub struct InertOptions {
    /// The elements and components that have them, with spaces between. Empty for all.
    pub owners: &'static str,
    /// With spaces between. A last `*` stands for any ending.
    pub names: &'static str,
    pub reason: &'static str,
}

const MAIN: &str = "camel.main";

const fn inert(owners: &'static str, names: &'static str, reason: &'static str) -> InertOptions {
    InertOptions { owners, names, reason }
}

/// Each of these is accepted with a warning.
pub static INERT_OPTIONS: &[InertOptions] = &[
    inert("", "lazyStartProducer", "a producer always connects at its first send"),
    inert("", "autowiredEnabled browseLimit", "it tunes a part of Camel that arriero lacks"),
    inert("", "runLoggingLevel readLockLoggingLevel", "polls are not logged"),
    inert(
        "cron direct http https log platform-http quartz",
        "bridgeErrorHandler",
        "it has no input that can fail to be read",
    ),
    inert("file sftp", "forceWrites", "output is always synced before its input is given up"),
    inert(
        "file sftp",
        "bufferSize renameUsingCopy copyAndDeleteOnRenameFail autoCreateStepwise fastExistsCheck \
         synchronous",
        "arriero chooses how to copy and move a file",
    ),
    inert("file sftp", "preSort", "files are always sorted before any is taken"),
    inert("log", "marker sourceLocationLoggerName", "it only labels the line"),
    inert("quartz", "deleteJob durableJob recoverableJob", "no job is stored"),
    inert("seda", "limitConcurrentConsumers virtualThreadPerTask", "a consumer has no thread"),
    inert("sql", "fetchSize", "a result is always read whole"),
    inert("http https", "useSystemProperties", "there are no system properties"),
    inert(
        "mock",
        "assertPeriod copyOnExchange failFast resultMinimumWaitTime resultWaitTime sleepForEmptyTest",
        "a suite makes the assertions",
    ),
    inert("route", "trace messageHistory", "`run --trace` shows the way of each message"),
    inert("route", "shutdownRoute shutdownRunningTask", "a shutdown ends all the work in flight"),
    inert("defaultErrorHandler deadLetterChannel", "logName", "it only labels the line"),
    inert(
        "defaultErrorHandler deadLetterChannel",
        "level",
        "as in Camel, the levels of the `redeliveryPolicy` count",
    ),
    inert(
        "split multicast recipientList",
        "parallelAggregate synchronous",
        "results are put together one at a time, and no step holds a thread",
    ),
    inert("", "aggregationStrategyMethodAllowNull", "it is for a strategy of one's own"),
    inert("delay", "callerRunsWhenRejected", "no delay is rejected"),
    inert("json", "namingStrategy", "it renames the fields of a class, and not the keys of a map"),
    inert("json", "dateFormatPattern", "Jackson does not read it"),
    inert("xpath", "logNamespaces", "namespaces are not logged"),
    inert(MAIN, "tracing* dumpRoutes*", "`run --trace` and `graph` show the routes"),
    inert(
        MAIN,
        "autoConfigurationLogSummary description logDebugMaxChars mdcLoggingKeysPattern \
         shutdownLogInflightExchangesOnTimeout shutdownSuppressLoggingOnTimeout startupSummaryLevel \
         threadNamePattern useMdcLogging yamlDslCompactNotationWarn",
        "it only shapes Camel's own log",
    ),
    inert(
        MAIN,
        "basePackageScan* beanIntrospection* camelEventsTimestampEnabled consumerTemplateCacheSize \
         devConsoleEnabled endpointLazyStartProducer endpointRuntimeStatisticsEnabled exchangeFactory* \
         extraShutdownTimeout inflightRepositoryBrowseEnabled jmx* loadHealthChecks \
         loadStatisticsEnabled loadTypeConverters producerTemplateCacheSize shutdownRoutesInReverseOrder \
         startupRecorder* streamCachingBufferSize streamCachingSpool* streamCachingStatisticsEnabled \
         typeConverterStatisticsEnabled virtualThreadsEnabled",
        "it tunes a part of Camel that arriero lacks",
    ),
];

impl InertOptions {
    fn includes(&self, owner: &str, name: &str) -> bool {
        let is_named = |known: &str| {
            known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start))
        };
        (self.owners.is_empty() || self.owners.split(' ').any(|known| known == owner))
            && self.names.split(' ').any(is_named)
    }
}

/// The warning for an option that is accepted and does nothing.
pub fn no_effect(key: &Text, reason: &str) -> Diagnostic {
    let message = format!("`{key}` has no effect: {reason}");
    Diagnostic::warning(Problem::UnusedOption, key.span(), message).help("leave it out")
}

impl Loader<'_> {
    /// Whether an option that nothing reads may stand: it has Camel's default for a value, or it
    /// is among the [`INERT_OPTIONS`] and gets a warning.
    pub fn accepts_unread(self, scope: Option<Scope>, key: &Text, value: &Text) -> bool {
        let Some(entry) = find(scope, key) else { return false };
        if entry.defaults_to(value) {
            return true;
        }
        let (owner, name) = match scope {
            Some(Scope::Element(owner) | Scope::Endpoint(owner) | Scope::Component(owner)) => {
                (owner, entry.name)
            }
            _ => entry.name.rsplit_once('.').unwrap_or_default(),
        };
        let Some(options) = INERT_OPTIONS.iter().find(|it| it.includes(owner, name)) else {
            return false;
        };
        // Camel takes more words than the catalog lists, such as `dumpRoutes=true`.
        if entry.kind() != Kind::Enum || owner != MAIN {
            self.report.ok(check_value(entry, value));
        }
        self.report.add(no_effect(key, options.reason));
        true
    }
}
