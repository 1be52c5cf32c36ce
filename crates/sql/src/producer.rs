//! One message through an `sql` endpoint.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{
    BoxFuture, Delivery, LoadedStatement, Producer, ProducerConfig, Wiring,
};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::fault;
use arriero_core::options::Facts;
use arriero_core::value::{Fault, Value};
use arriero_lang::sql::{Query, Source};
use arriero_syntax::source::{Diagnostic, Text};

use super::driver::StatementResult;
use super::generated_keys::OF_SQL;
use super::parameters::{self, Call};
use super::{Database, Databases, OutputType, SqlEndpoint, data, faults, propagation};

static ROW_COUNT: Name = Name::known("CamelSqlRowCount");
static UPDATE_COUNT: Name = Name::known("CamelSqlUpdateCount");
static QUERY: Name = Name::known("CamelSqlQuery");
static PARAMETERS: Name = Name::known("CamelSqlParameters");

struct SqlProducer {
    endpoint: Arc<SqlEndpoint>,
    database: Arc<Database>,
    query: Option<Arc<Query>>,
    output_header: Option<Name>,
}

impl ProducerConfig for SqlEndpoint {
    fn statement(&self) -> Option<LoadedStatement<'_>> {
        Some(LoadedStatement {
            text: self.statement.as_ref()?,
            dialect: self.source.bean.address.dialect,
        })
    }

    fn add_facts(&self, facts: &mut Facts) {
        for expression in self.query.iter().flat_map(|query| query.expressions()) {
            expression.add_facts(facts);
        }
    }

    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let database = wiring.shared::<Databases>().open(&self.source, &wiring.context);
        let query = match &self.statement {
            // A test has put another kind of database in the bean's place.
            Some(text) if database.dialect() != self.source.bean.address.dialect => {
                let config = &wiring.context.config;
                let query = difference::unwatched(|| {
                    Query::parse(text, database.dialect(), self.placeholder, config)
                });
                Some(Arc::new(query.map_err(unreadable)?))
            }
            _ => self.query.clone(),
        };
        let output_header = self.options.output_header.clone().map(Name::new);
        Ok(Delivery::Awaited(Arc::new(SqlProducer {
            endpoint: self,
            database,
            query,
            output_header,
        })))
    }

    /// A `:#name` finds nothing in a file, and a `:#${…}` loads the body if it reads it.
    fn takes_stored_body(&self) -> bool {
        if self.options.batch {
            return false;
        }
        let Some(query) = &self.query else { return false };
        let mut parameters = query.statements.iter().flat_map(|it| &it.parameters);
        parameters.all(|(_, parameter)| !matches!(parameter.source, Source::Position))
    }
}

impl Producer for SqlProducer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            difference::SQL_QUERY_HEADER.announce_if(|| {
                self.query.is_some() && exchange.message.headers.get(&QUERY).is_some()
            });
            let query = match &self.query {
                Some(query) => &**query,
                None => &self.query_in_body(exchange)?,
            };
            let mut calls = self.bind(query, exchange)?;
            let wants_keys = OF_SQL.ask(&mut calls, exchange)?;
            let is_batch = self.endpoint.options.batch;
            let outcome = propagation::run(exchange, &self.database, &calls, is_batch).await?;
            if wants_keys {
                OF_SQL.deliver(&outcome, exchange);
            }
            self.deliver(outcome, exchange)
        })
    }
}

impl SqlProducer {
    fn query_in_body(&self, exchange: &Exchange) -> Result<Query, Fault> {
        let text = exchange.text(exchange.body())?.ok_or_else(|| {
            fault!("java.lang.NullPointerException", "The body, which holds the SQL, is null")
        })?;
        let text = Text::unplaced(text.trim_start_matches('\u{feff}'));
        Query::parse(&text, self.database.dialect(), None, &exchange.context.config)
            .map_err(unreadable)
    }

    fn bind<'a>(&self, query: &'a Query, exchange: &mut Exchange) -> Result<Vec<Call<'a>>, Fault> {
        let dialect = self.database.dialect();
        let separator = self.endpoint.separator;
        if query.is_tainted {
            return Err(data::refusal(dialect));
        }
        if query.statements.len() > 1 && !self.database.address().several_statements {
            return Err(faults::several_statements());
        }
        let mut calls = Vec::new();
        let source = match self.query {
            Some(_) if !self.endpoint.options.batch => {
                parameters::bind(query, dialect, separator, exchange, &mut calls)?;
                return Ok(calls);
            }
            Some(_) => exchange.body().clone(),
            None => exchange.message.headers.get(&PARAMETERS).cloned().unwrap_or_default(),
        };
        let bodies = match source {
            Value::Map(_) => vec![source],
            _ if self.endpoint.options.batch => parameters::items(&source, ','),
            Value::Null => vec![exchange.body().clone()],
            _ => vec![source],
        };
        for body in bodies {
            let original = exchange.message.set_body(body);
            let bound = parameters::bind(query, dialect, separator, exchange, &mut calls);
            exchange.message.set_body(original);
            bound?;
        }
        Ok(calls)
    }

    fn deliver(&self, outcome: StatementResult, exchange: &mut Exchange) -> Result<(), Fault> {
        let options = &self.endpoint.options;
        let selected = |rows: Vec<Value>| -> Result<_, Fault> {
            if options.output_type == OutputType::StreamList {
                return Ok((None, 0, Some(rows.into())));
            }
            if options.output_type == OutputType::SelectList {
                return Ok((Some(&ROW_COUNT), rows.len() as i64, Some(rows.into())));
            }
            let one = select_one(rows)?;
            Ok((Some(&ROW_COUNT), i64::from(!one.is_null()), Some(one)))
        };
        let (header, count, result) = match outcome {
            StatementResult::Count(count) | StatementResult::Keys(count, _) => {
                (Some(&UPDATE_COUNT), count, None)
            }
            StatementResult::Rows(rows) => selected(rows)?,
            StatementResult::NoRows(_) => selected(Vec::new())?,
        };
        if let Some(header) = header {
            exchange.message.headers.set(header, Value::integer(count));
        }
        match (&self.output_header, result) {
            (Some(header), result) => exchange.message.headers.set(header, result),
            (None, Some(result)) if !options.noop => {
                exchange.message.set_body(result);
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn select_one(mut rows: Vec<Value>) -> Result<Value, Fault> {
    if rows.len() > 1 {
        return Err(faults::translated(fault!(
            "java.sql.SQLDataException",
            "Query result not unique for outputType=SelectOne. Got {} count instead.",
            rows.len()
        )));
    }
    Ok(match rows.pop().unwrap_or_default() {
        Value::Map(row) if row.len() == 1 => row.iter().next().map(|(_, one)| one.clone()).into(),
        row => row,
    })
}

pub(super) fn unreadable(error: Diagnostic) -> Fault {
    fault!("java.lang.IllegalArgumentException", "In the SQL, {}", error.message)
}
