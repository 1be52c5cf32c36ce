//! `sql` in `from`: a query that is run again and again, and the statements that mark its rows.

mod poll;
mod taken;

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{ConsumerConfig, Inlet, Side, Wiring};
use arriero_core::exchange::Pattern;
use arriero_core::options;
use arriero_core::options::{Config, Millis, OptionSpec, Settings, Uri};
use arriero_core::value::Fault;
use arriero_runtime::driver::{ScheduleOptions, drive};
use arriero_syntax::source::{Diagnostic, Text};

use super::{Databases, Dialect, Query, SqlEndpoint, producer};

pub(super) const SIDE: Side<dyn ConsumerConfig> =
    Side { options: &[SHARED, Options::OPTIONS, ScheduleOptions::OPTIONS], load };

/// `dataSource`, `query`, `outputType` and `outputHeader`, which mean what they do in `to`.
const SHARED: &[OptionSpec] = super::Options::OPTIONS.split_at(4).0;

options! {
    struct Options {
        /// The statement to run once a row's exchange has succeeded. Its parameters take the row's
        /// columns as they were read, or else headers. Without it, each poll takes the row again.
        "onConsume" => on_success: Option<Text>,
        /// The statement to run once a row's exchange has failed.
        "onConsumeFailed" => on_failure: Option<Text>,
        /// The statement to run after all the rows of a poll.
        "onConsumeBatchComplete" => on_batch: Option<Text>,
        /// How many rows `onConsume` or `onConsumeFailed` must change, or else a warning is logged;
        /// -1 means any.
        "expectedUpdateCount" => expected_count: i64 = "-1",
        /// Whether a poll ends when `onConsume` or `onConsumeFailed` fails.
        "breakBatchOnConsumeFail" => breaks: bool = "false",
        /// Whether a poll ends when an exchange fails.
        "transacted" => is_transacted: bool = "false",
        /// Whether each row is a message. If not, one message holds the list of a poll's rows.
        "useIterator" => iterates: bool = "true",
        /// With `useIterator=false`, whether an empty list of rows is sent.
        "routeEmptyResultSet" => sends_empty_list: bool = "false",
        /// Whether a poll that finds nothing sends an empty message.
        "sendEmptyMessageWhenIdle" => sends_when_idle: bool = "false",
        /// How many rows a poll takes; zero or less means all. For a large table, write `LIMIT`.
        "maxMessagesPerPoll" => max_per_poll: i32 = "0",
        /// The wait before the first poll.
        "initialDelay" => initial_delay: Millis = "1000",
        /// The wait between polls.
        "delay" => delay: Millis = "500",
        /// Whether `delay` counts from the end of a poll, and not from its start.
        "useFixedDelay" => counts_from_end: bool = "true",
        /// Whether a poll that found rows is followed by another at once.
        "greedy" => is_greedy: bool = "false",
        /// How many polls there are; zero or less means no end.
        "repeatCount" => repeat_count: i64 = "0",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
    }
}

#[derive(Debug)]
struct Table {
    endpoint: SqlEndpoint,
    /// The query, then `onConsume`, `onConsumeFailed` and `onConsumeBatchComplete`.
    statements: [Option<Text>; 4],
    options: Options,
    schedule: ScheduleOptions,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let schedule = ScheduleOptions::load(settings);
    let options = Options::read(settings);
    let loader = settings.loader;
    let (endpoint, options) = super::load_endpoint(uri, settings).zip(options)?;
    let super::Options { noop, batch, use_message_body_for_sql, .. } = endpoint.options;
    let is_stream = endpoint.options.output_type == super::OutputType::StreamList;
    if noop || batch || use_message_body_for_sql || is_stream {
        let what = "`noop`, `batch`, `useMessageBodyForSql` or `StreamList` in `from`";
        return loader.report.refuse(Diagnostic::unsupported(uri.span(), what));
    }
    let read = |text: &Option<Text>| match text {
        Some(text) => super::read_statement(text, loader).map(Some),
        None => Some(None),
    };
    let Options { on_success, on_failure, on_batch, .. } = &options;
    let statements =
        [endpoint.statement.clone(), read(on_success)?, read(on_failure)?, read(on_batch)?];
    let table = Table { endpoint, statements, options, schedule: schedule? };
    loader.report.ok(table.parse(table.endpoint.source.bean.address.dialect, loader.config))?;
    Some(Arc::new(table))
}

impl Table {
    fn parse(&self, dialect: Dialect, config: &Config) -> Result<[Option<Query>; 4], Diagnostic> {
        let parse = |text| Query::parse(text, dialect, self.endpoint.placeholder, config);
        let [a, b, c, d] =
            self.statements.each_ref().map(|text| text.as_ref().map(parse).transpose());
        Ok([a?, b?, c?, d?])
    }
}

impl ConsumerConfig for Table {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let database = wiring.shared::<Databases>().open(&self.endpoint.source, &wiring.context);
        // A test may have put another kind of database in the bean's place.
        let queries =
            difference::unwatched(|| self.parse(database.dialect(), &wiring.context.config));
        let [select, on_success, on_failure, on_batch] = queries.map_err(producer::unreadable)?;
        let select = select.unwrap_or_default();
        let queries = poll::Queries { select, on_success, on_failure, on_batch };
        drive(poll::Poller::new(self, database, queries, wiring.context.clone()), inlet, wiring);
        Ok(())
    }
}
