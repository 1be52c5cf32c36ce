//! The keys of an `idempotentConsumer` in Camel's table, which several processes may share.

mod lock_file;
mod table;

use std::sync::Arc;

use arriero_core::endpoint::{TransactionManager, Wiring};
use arriero_core::idempotent::{Repository, RepositoryBean, RepositoryConfig};
use arriero_core::options;
use arriero_core::options::{BeanClass, Settings};
use arriero_core::value::Fault;
use ecow::EcoString;

use self::table::Table;
use super::beans::Reference;
use super::{Databases, Dialect, NamedSource};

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
            settings.bean::<Arc<dyn TransactionManager>>(
                &template.manager.0,
                "a transaction manager",
            )?;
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
        /// The name that sets this repository's keys apart from those of other repositories in the
        /// table.
        "processorName" => processor: EcoString,
        /// The data source. Camel takes it only under `constructors`.
        "dataSource" => data_source: Option<Reference>,
        /// A `JdbcTemplate`, in place of `dataSource`.
        "jdbcTemplate" => template: Option<Reference>,
        /// A `TransactionTemplate`, which Camel needs together with `jdbcTemplate`.
        "transactionTemplate" => transactions: Option<Reference>,
        /// The table, with the columns `processorName`, `messageId` and `createdAt`.
        "tableName" => table: EcoString = "CAMEL_MESSAGEPROCESSED",
        /// Whether the table is made at the start, if it is missing.
        "createTableIfNotExists" => creates: bool = "true",
        /// The statement that creates the table. The default one allows keys of 100 characters.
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

impl RepositoryConfig for MessageTable {
    fn wire(&self, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault> {
        let database = wiring.shared::<Databases>().open(&self.source, &wiring.context);
        let table = &self.options.table;
        let dialect = database.dialect();
        if self.options.creates {
            let database = database.clone();
            let creation = self.creation(dialect);
            let probe = format!("SELECT 1 FROM {table} WHERE 1 = 0");
            wiring.before_start(async move {
                let exists = async || database.query(&probe).await.is_ok();
                if exists().await {
                    return Ok(());
                }
                match database.script(&creation).await {
                    // Another process may have made it meanwhile.
                    Err(fault) if !exists().await => Err(fault),
                    _ => Ok(()),
                }
            });
        }
        let processor = self.options.processor.clone();
        let is_ours = self.options.creates && self.options.create.is_none();
        let ignores_case_in_camel = is_ours && self.source.bean.address.dialect == Dialect::Mariadb;
        Ok(Arc::new(Table::new(
            database,
            table,
            processor,
            ignores_case_in_camel,
            &wiring.context,
        )?))
    }
}
