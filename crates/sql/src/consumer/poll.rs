//! A table as an [`Input`]. A row is marked only once nothing is left of its exchange in a queue or
//! a group, and until then the polls pass over it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::exchange::{Context, Exchange, Level, Name};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_lang::sql::Query;
use arriero_runtime::driver::{
    Input, InputOptions, Nacked, OnStop, PollOutcome, PollSchedule, Read, Received,
};
use foldhash::HashMap;

use super::Table;
use super::taken::{RowKeys, row_limit};
use crate::driver::StatementResult as Reply;
use crate::{Database, OutputType, faults, parameters, producer};

/// How long held rows may fill the query's `LIMIT`, which hides the rows that they wait for.
const MAX_BLOCKED: Duration = Duration::from_secs(5);

pub(super) struct Queries {
    pub select: Query,
    pub on_success: Option<Query>,
    pub on_failure: Option<Query>,
    pub on_batch: Option<Query>,
}

/// One message of a poll.
pub(super) struct Row {
    number: u64,
    body: Value,
    /// The row or the list of rows that the body was made of.
    source: Value,
}

pub(super) struct Poller {
    table: Arc<Table>,
    database: Arc<Database>,
    queries: Queries,
    context: Arc<Context>,
    schedule: PollSchedule,
    keys: RowKeys,
    poll: Option<Poll>,
    batch: Batch,
    /// How many messages there have been.
    count: u64,
    /// How many are running or queued. The next poll waits for them.
    in_flight: usize,
    /// Those that wait for other messages, by their numbers.
    held: HashMap<u64, Value>,
    /// Those that have failed, by their keys.
    awaiting_retry: HashMap<String, Vec<Value>>,
    /// Since when the query has given its full `LIMIT` of rows, all of them taken.
    blocked_since: Option<Duration>,
}

/// The poll in progress.
struct Poll {
    started: Duration,
    size: usize,
    rows: VecDeque<Row>,
    /// Whether an empty message is still to be sent, because there were no rows.
    sends_empty: bool,
}

/// The rows since `onConsumeBatchComplete` last ran. Held rows make it span several polls.
#[derive(Default)]
struct Batch {
    has_rows: bool,
    has_failure: bool,
    /// Whether some rows were left unprocessed.
    is_broken: bool,
    /// The rows that have succeeded, if only that statement marks them.
    unmarked: Vec<Value>,
    /// Whether the statement's failure has been logged.
    is_failing: bool,
}

impl Poller {
    pub(super) fn new(
        table: Arc<Table>,
        database: Arc<Database>,
        queries: Queries,
        context: Arc<Context>,
    ) -> Poller {
        let options = &table.options;
        Poller {
            schedule: PollSchedule::new(
                context.clock,
                options.initial_delay,
                options.delay,
                options.repeat_count,
            )
            .with(&table.schedule),
            keys: RowKeys::new(queries.on_success.as_ref()),
            table,
            database,
            queries,
            context,
            poll: None,
            batch: Batch::default(),
            count: 0,
            in_flight: 0,
            held: HashMap::default(),
            awaiting_retry: HashMap::default(),
            blocked_since: None,
        }
    }

    /// Whether any statement marks rows. If none does, each poll takes them all again.
    fn marks(&self) -> bool {
        let Queries { on_success, on_failure, on_batch, .. } = &self.queries;
        on_success.is_some() || on_failure.is_some() || on_batch.is_some()
    }

    /// Whether the query leaves the rows as they are, rather than claiming them.
    fn only_reads(&self) -> bool {
        self.queries.select.statements.iter().all(|statement| !statement.returning)
    }

    fn new_exchange(&self) -> Exchange {
        Exchange::new(self.context.clone(), self.table.options.pattern)
    }

    async fn begin_poll(&mut self, started: Duration) -> Result<(), Fault> {
        let table = self.table.clone();
        let has_failed_rows = !self.awaiting_retry.is_empty();
        let mut poll = Poll { started, size: 0, rows: VecDeque::new(), sends_empty: false };
        // No row may overtake the one that has failed.
        if table.options.is_transacted && has_failed_rows {
            self.poll = Some(poll);
            return Ok(());
        }
        let mut rows = self.select().await?;
        let found = rows.len();
        let taken = self.held.values().chain(self.awaiting_retry.values().flatten());
        self.keys.drop_taken(&mut rows, taken.chain(&self.batch.unmarked));
        let is_blocked = rows.is_empty() && !self.held.is_empty() && self.fills_limit(found);
        self.blocked_since = is_blocked.then(|| self.blocked_since.unwrap_or(started));
        if self.only_reads()
            && let Ok(limit @ 1..) = usize::try_from(table.options.max_per_poll)
        {
            rows.truncate(limit);
        }
        if found == 0 || !rows.is_empty() {
            poll.rows = self.messages(rows)?;
            poll.sends_empty = poll.rows.is_empty() && table.options.sends_when_idle;
        }
        poll.size = poll.rows.len();
        self.batch.has_rows |= poll.size > 0;
        self.batch.has_failure = has_failed_rows;
        self.batch.is_broken = false;
        self.poll = Some(poll);
        Ok(())
    }

    async fn select(&self) -> Result<Vec<Value>, Fault> {
        match self.execute(Value::Null, &self.queries.select, &mut self.new_exchange()).await? {
            Reply::Rows(rows) => Ok(rows),
            Reply::NoRows(_) => Ok(Vec::new()),
            Reply::Count(_) | Reply::Keys(..) => {
                Err(faults::translated(fault!("java.sql.SQLException", "The query gives no rows")))
            }
        }
    }

    fn fills_limit(&self, found: usize) -> bool {
        let last = self.queries.select.statements.last();
        let limit =
            last.and_then(|statement| row_limit(&statement.sql(self.database.dialect(), &[])));
        limit.is_some_and(|limit| found >= limit)
    }

    fn messages(&mut self, rows: Vec<Value>) -> Result<VecDeque<Row>, Fault> {
        let options = &self.table.options;
        let mut message = |body: Value, source: Value| {
            self.count += 1;
            Row { number: self.count, body, source }
        };
        if self.table.endpoint.options.output_type == OutputType::SelectOne {
            let source = rows.first().cloned().unwrap_or_default();
            let body = Some(producer::select_one(rows)?).filter(|one| !one.is_null());
            return Ok(body.map(|body| message(body, source)).into_iter().collect());
        }
        let is_list = !options.iterates && (!rows.is_empty() || options.sends_empty_list);
        let bodies = if is_list { vec![rows.into()] } else { rows };
        Ok(bodies.into_iter().map(|body| message(body.clone(), body)).collect())
    }

    /// Ends a poll whose rows have all ended or are held.
    async fn end_poll(&mut self, poll: Poll) -> Result<Read<Option<Row>>, Fault> {
        self.complete_batch().await;
        let options = &self.table.options;
        let batch = &self.batch;
        let went_well =
            poll.size > 0 && !batch.has_failure && !batch.is_broken && !batch.is_failing;
        if options.is_greedy && went_well {
            return Ok(Read::Again);
        }
        self.count_poll(
            poll.started,
            if poll.size == 0 { PollOutcome::Idle } else { PollOutcome::Found },
        );
        let now = self.context.clock.elapsed();
        if self.blocked_since.take_if(|since| now - *since >= MAX_BLOCKED).is_none() {
            return Ok(Read::Idle);
        }
        self.warn(format_args!(
            "Incomplete groups fill the `LIMIT` of the query on {}, so they are sent on; raise it",
            self.table.endpoint.source.name
        ));
        Ok(Read::Blocked)
    }

    fn count_poll(&mut self, started: Duration, outcome: PollOutcome) {
        let now = self.context.clock.elapsed();
        self.schedule.count_poll(if self.table.options.counts_from_end { now } else { started });
        self.schedule.back_off_after(outcome);
    }

    /// Runs `onConsumeBatchComplete`, unless it could pass a row off as done that is not.
    async fn complete_batch(&mut self) {
        let Queries { on_success, on_failure, on_batch: Some(query), .. } = &self.queries else {
            return;
        };
        let hides_failure = self.batch.has_failure && on_success.is_none() && on_failure.is_none();
        difference::SQL_MARKED_EARLY
            .announce_if(|| self.batch.has_rows && !self.batch.is_broken && hides_failure);
        if !self.batch.has_rows || self.batch.is_broken || hides_failure || !self.held.is_empty() {
            return;
        }
        match self.execute(Value::Null, query, &mut self.new_exchange()).await {
            Ok(_) => self.batch = Batch { has_failure: self.batch.has_failure, ..Batch::default() },
            Err(_) if self.batch.is_failing => {}
            Err(fault) => {
                self.batch.is_failing = true;
                self.warn(format_args!("Cannot run `onConsumeBatchComplete`: {fault:#}"));
            }
        }
    }

    fn message(&mut self, row: Row, index: usize, size: usize) -> Received<Option<Row>> {
        let mut exchange = self.new_exchange();
        match &self.table.endpoint.options.output_header {
            Some(header) => {
                exchange.message.headers.set(&Name::new(header.clone()), row.body.clone())
            }
            None => {
                exchange.message.set_body(row.body.clone());
            }
        }
        exchange.place_in_batch(index, size);
        let token = self.marks().then_some(row);
        self.in_flight += usize::from(token.is_some());
        Received { exchange: Box::new(exchange), token }
    }

    /// Stops counting a row as held or in flight.
    fn release(&mut self, row: &Row) {
        if self.held.remove(&row.number).is_none() {
            self.in_flight -= 1;
        }
    }

    /// Leaves the rest of the poll's rows for a later one.
    fn break_batch(&mut self) {
        self.batch.is_broken = true;
        if let Some(poll) = &mut self.poll {
            poll.rows.clear();
        }
    }

    /// Runs `onConsume` or `onConsumeFailed` on a row, and says whether that worked.
    async fn mark(&self, row: &Row, query: &Query, exchange: &mut Exchange) -> bool {
        let expected = self.table.options.expected_count;
        let fault = match self.execute(row.body.clone(), query, exchange).await {
            Ok(Reply::Count(count)) if expected >= 0 && count != expected => {
                fault!("java.sql.SQLException", "Expected update count {expected} but was {count}")
            }
            Ok(_) => return true,
            Err(fault) => fault,
        };
        self.warn(format_args!("Cannot mark the row of exchange {}: {fault:#}", exchange.id()));
        false
    }

    fn on_mark_failure(&mut self) {
        self.batch.has_failure = true;
        if self.table.options.breaks {
            self.break_batch();
        }
    }

    /// Has the polls pass over a row until its back-off is over, and returns its key.
    fn await_retry(&mut self, row: Row) -> String {
        let key = self.keys.key(&row.source);
        self.awaiting_retry.entry(key.clone()).or_default().push(row.source);
        key
    }

    /// Runs a statement whose parameters look at `row` where they would look at the body.
    async fn execute(
        &self,
        row: Value,
        query: &Query,
        exchange: &mut Exchange,
    ) -> Result<Reply, Fault> {
        let dialect = self.database.dialect();
        let separator = self.table.endpoint.separator;
        let mut calls = Vec::new();
        parameters::bind_to(&row, query, dialect, separator, exchange, &mut calls)?;
        self.database.run(&calls, false).await
    }

    fn warn(&self, line: std::fmt::Arguments) {
        self.context.log(Level::Warn, "sql", line);
    }
}

impl Input for Poller {
    /// `None` if there is no row, or nothing to mark it with.
    type Token = Option<Row>;
    type Id = String;
    const IS_POLLED: bool = true;

    fn options(&self) -> InputOptions {
        let usual = InputOptions::new("sql", &self.table.endpoint.source.name);
        InputOptions {
            is_replayable: self.only_reads() && self.queries.on_success.is_some(),
            detaches: false,
            max_ack_group: if self.table.options.breaks { 1 } else { usual.max_ack_group },
            ..usual
        }
    }

    async fn wait(&mut self) {
        if self.in_flight > 0 {
            std::future::pending().await
        }
        if self.poll.is_none() && !self.schedule.is_over() {
            self.schedule.wait().await;
        }
    }

    async fn read(&mut self) -> Result<Read<Option<Row>>, Fault> {
        let Some(poll) = &mut self.poll else {
            if self.schedule.is_over() {
                return Ok(Read::End);
            }
            let started = self.context.clock.elapsed();
            let begun = Box::pin(self.begin_poll(started)).await;
            return begun
                .map(|()| Read::Again)
                .inspect_err(|_| self.count_poll(started, PollOutcome::Failed));
        };
        if let Some(row) = poll.rows.pop_front() {
            let index = poll.size - poll.rows.len() - 1;
            let size = poll.size;
            return Ok(Read::Message(self.message(row, index, size)));
        }
        if std::mem::take(&mut poll.sends_empty) {
            return Ok(Read::Message(Received {
                exchange: Box::new(self.new_exchange()),
                token: None,
            }));
        }
        match self.poll.take_if(|_| self.in_flight == 0) {
            Some(poll) => Box::pin(self.end_poll(poll)).await,
            None => Ok(Read::Idle),
        }
    }

    fn on_stop(&self) -> OnStop {
        // Rows that are marked all at once, before or after, must all be processed.
        let is_all_or_nothing = self.queries.on_batch.is_some() || !self.only_reads();
        match &self.poll {
            Some(poll) if is_all_or_nothing && !poll.rows.is_empty() => OnStop::KeepReading,
            None if self.only_reads() => OnStop::CancelRead,
            _ => OnStop::FinishRead,
        }
    }

    fn id(&self, row: &Option<Row>) -> String {
        row.as_ref().map(|row| self.keys.key(&row.source)).unwrap_or_default()
    }

    fn on_held(&mut self, message: &mut Received<Option<Row>>) {
        if let Some(row) = &message.token {
            self.in_flight -= 1;
            self.held.insert(row.number, row.source.clone());
        }
    }

    async fn ack(&mut self, rows: &mut Vec<Received<Option<Row>>>, _: bool) -> Vec<String> {
        let mut unmarked = Vec::new();
        for Received { mut exchange, token } in rows.drain(..) {
            let Some(row) = token else { continue };
            self.release(&row);
            if let Some(query) = &self.queries.on_success {
                if !self.mark(&row, query, &mut exchange).await {
                    self.on_mark_failure();
                    unmarked.push(self.await_retry(row));
                }
            } else if self.queries.on_batch.is_some() {
                self.batch.unmarked.push(row.source);
            }
        }
        unmarked
    }

    async fn nack(&mut self, failed: Received<Option<Row>>, _: Fault) -> Nacked {
        let Received { mut exchange, token: Some(row) } = failed else { return Nacked::Disposed };
        self.release(&row);
        // Only a copy of it has failed, which Camel does not wait for.
        difference::SQL_MARKED_EARLY.announce_if(|| exchange.fault.is_none());
        self.batch.has_failure = true;
        if self.table.options.is_transacted {
            self.break_batch();
        } else if let Some(query) = &self.queries.on_failure {
            if self.mark(&row, query, &mut exchange).await {
                return Nacked::Disposed;
            }
            self.on_mark_failure();
        }
        if self.schedule.is_limited() {
            return Nacked::Disposed;
        }
        self.await_retry(row);
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, key: String) {
        self.awaiting_retry.remove(&key);
    }

    async fn give_back(&mut self, row: Option<Row>) {
        if let Some(row) = row {
            self.release(&row);
            self.batch.is_broken = true;
        }
    }

    async fn close(mut self) {
        self.complete_batch().await;
    }
}
