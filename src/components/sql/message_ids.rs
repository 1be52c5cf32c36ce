//! The keys of an `idempotentConsumer` in Camel's table, which several processes may share.

use std::collections::HashSet;
use std::sync::Arc;

use ecow::EcoString;
use parking_lot::Mutex;

use super::beans::{Manager, Reference};
use super::driver::Outcome;
use super::parameters::Call;
use super::{Database, Databases, Dialect, NamedSource, Query, propagation};
use crate::components::idempotent::{Repository, RepositoryBean, RepositoryConfig, Request};
use crate::endpoint::{BoxFuture, Wiring};
use crate::exchange::Exchange;
use crate::options::{BeanClass, Settings};
use crate::source::Text;
use crate::value::{Fault, Value};
use crate::{class, fault, options};

/// Camel's repository in a database.
pub static JDBC_REPOSITORY: BeanClass = BeanClass {
    names: &["org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository"],
    help: "Keeps the keys of an `idempotentConsumer` in a table, inside the route's transaction if \
           it has one. Its `constructors` are `0`, the data source, and `1`, the processor's name.",
    options: &[Options::OPTIONS],
    load: |settings| MessageTable::load(settings).map(RepositoryBean::of),
};

/// Spring's two templates, which Camel's repository takes in place of a data source.
pub static TEMPLATES: [BeanClass; 2] = [
    BeanClass {
        names: &["org.springframework.jdbc.core.JdbcTemplate"],
        help: "The data source of a `JdbcMessageIdRepository`.",
        options: &[JdbcTemplate::OPTIONS],
        load: |settings| {
            Some(Arc::new(JdbcTemplate::read(settings)?.data_source.data_source(settings)?))
        },
    },
    BeanClass {
        names: &["org.springframework.transaction.support.TransactionTemplate"],
        help: "The transaction manager of a `JdbcMessageIdRepository`.",
        options: &[TransactionTemplate::OPTIONS],
        load: |settings| {
            let template = TransactionTemplate::read(settings)?;
            settings.bean::<Manager>(&template.manager.0, "a transaction manager")?;
            Some(Arc::new(template))
        },
    },
];

options! {
    struct JdbcTemplate {
        /// The data source.
        "dataSource" => data_source: Reference,
    }
}

options! {
    struct TransactionTemplate {
        /// The transaction manager.
        "transactionManager" => manager: Reference,
    }
}

options! {
    struct Options {
        /// Sets these keys apart from those of other repositories in the table.
        "processorName" => processor: EcoString,
        /// The data source. Camel takes it only under `constructors`.
        "dataSource" => data_source: Option<Reference>,
        /// In place of it, a `JdbcTemplate`.
        "jdbcTemplate" => template: Option<Reference>,
        /// A `TransactionTemplate`, which Camel needs beside that.
        "transactionTemplate" => transactions: Option<Reference>,
        /// The table, with the columns `processorName`, `messageId` and `createdAt`.
        "tableName" => table: EcoString = "CAMEL_MESSAGEPROCESSED",
        /// Whether the table is made at the start, if it is missing.
        "createTableIfNotExists" => creates: bool = "true",
        /// The statement that makes it. Camel's own allows keys of 100 characters.
        "createString" => create: Option<EcoString>,
    }
}

#[derive(Debug)]
struct MessageTable {
    source: NamedSource,
    options: Options,
}

impl MessageTable {
    fn load(settings: &mut Settings) -> Option<MessageTable> {
        let options = Options::read(settings)?;
        if let Some(transactions) = &options.transactions {
            settings.bean::<TransactionTemplate>(&transactions.0, "a `TransactionTemplate`")?;
        }
        let source = match (&options.template, &options.data_source) {
            (Some(template), _) => {
                Arc::unwrap_or_clone(settings.bean(&template.0, "a `JdbcTemplate`")?)
            }
            (None, Some(source)) => source.data_source(settings)?,
            (None, None) => return settings.missing("dataSource"),
        };
        Some(MessageTable { source, options })
    }

    fn creation(&self, dialect: Dialect) -> EcoString {
        let table = &self.options.table;
        // MariaDB would take keys that differ in case for the same one.
        let exact = if dialect == Dialect::Mariadb { " BINARY" } else { "" };
        self.options.create.clone().unwrap_or_else(|| {
            ecow::eco_format!(
                "CREATE TABLE {table} (processorName VARCHAR(255), messageId VARCHAR(100){exact}, \
                 createdAt TIMESTAMP, PRIMARY KEY (processorName, messageId))"
            )
        })
    }
}

struct MessageIds {
    database: Arc<Database>,
    processor: Value,
    find: Query,
    insert: Query,
    delete: Query,
    /// The keys of the messages in flight, which are not in the table yet.
    claimed: Mutex<HashSet<EcoString>>,
}

impl RepositoryConfig for MessageTable {
    fn wire(&self, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault> {
        let database = wiring.shared::<Databases>().open(&self.source, &wiring.context);
        let (table, dialect) = (&self.options.table, database.dialect());
        if self.options.creates {
            let (database, creation) = (database.clone(), self.creation(dialect));
            let probe = format!("SELECT 1 FROM {table} WHERE 1 = 0");
            wiring.before_start(async move {
                let exists = async || database.query(&probe).await.is_ok();
                match if exists().await { Ok(()) } else { database.script(&creation).await } {
                    // Another process may have made it meanwhile.
                    Err(fault) if !exists().await => Err(fault),
                    _ => Ok(()),
                }
            });
        }
        let parse = |sql: String| {
            Query::parse(&Text::unplaced(sql), dialect, None, &wiring.context.config)
                .map_err(|error| fault!("java.lang.IllegalArgumentException", "{}", error.message))
        };
        let row = format!("FROM {table} WHERE processorName = ? AND messageId = ?");
        Ok(Arc::new(MessageIds {
            database,
            processor: self.options.processor.clone().into(),
            find: parse(format!("SELECT 1 {row}"))?,
            insert: parse(format!(
                "INSERT INTO {table} (processorName, messageId, createdAt) VALUES (?, ?, ?)"
            ))?,
            delete: parse(format!("DELETE {row}"))?,
            claimed: Mutex::default(),
        }))
    }
}

impl MessageIds {
    async fn run(
        &self,
        query: &Query,
        key: &EcoString,
        exchange: &Exchange,
    ) -> Result<Outcome, Fault> {
        let statement = &query.statements[0];
        let now = Value::Time(exchange.context.clock.now().as_millisecond());
        let mut values = vec![self.processor.clone(), key.clone().into(), now];
        values.truncate(statement.parameters.len());
        let calls = [Call { statement, sql: statement.sql(self.database.dialect(), &[]), values }];
        propagation::run(exchange, &self.database, &calls, false).await
    }

    async fn is_new(&self, key: &EcoString, exchange: &Exchange) -> Result<bool, Fault> {
        let found = self.run(&self.find, key, exchange).await?;
        Ok(matches!(found, Outcome::Rows(rows) if rows.is_empty()))
    }

    /// Inserts a key, unless another process has just done so.
    async fn add(&self, key: &EcoString, exchange: &Exchange) -> Result<bool, Fault> {
        let lost_race = class!("org.springframework.dao.DuplicateKeyException");
        match self.run(&self.insert, key, exchange).await {
            Err(fault) if fault.class().is_a(lost_race) => Ok(false),
            inserted => inserted.and(Ok(true)),
        }
    }
}

/// Takes a key out of [`MessageIds::claimed`], however the wait for the database ends.
struct Release<'a>(&'a MessageIds, &'a EcoString);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        self.0.claimed.lock().remove(self.1);
    }
}

impl Repository for MessageIds {
    fn ask<'a>(
        &'a self,
        request: Request,
        key: &'a EcoString,
        exchange: &'a Exchange,
    ) -> BoxFuture<'a, Result<bool, Fault>> {
        Box::pin(async move {
            let is_claimed = self.claimed.lock().contains(key);
            match request {
                Request::Check => self.is_new(key, exchange).await,
                // A row that no transaction would take back must wait until its message is done.
                Request::Claim if propagation::current(exchange, &self.database).is_none() => {
                    if !self.claimed.lock().insert(key.clone()) {
                        return Ok(false);
                    }
                    let release = Release(self, key);
                    let is_new = self.is_new(key, exchange).await?;
                    if is_new {
                        std::mem::forget(release);
                    }
                    Ok(is_new)
                }
                Request::Claim | Request::Publish => Ok(!is_claimed
                    && self.is_new(key, exchange).await?
                    && self.add(key, exchange).await?),
                Request::Confirm if is_claimed => {
                    let _release = Release(self, key);
                    self.add(key, exchange).await
                }
                Request::Confirm => Ok(false),
                Request::Forget if self.claimed.lock().remove(key) => Ok(false),
                Request::Forget => self.run(&self.delete, key, exchange).await.and(Ok(false)),
            }
        })
    }
}
