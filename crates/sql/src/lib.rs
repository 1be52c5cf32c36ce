//! `sql`: statements on PostgreSQL, MariaDB and embedded SQLite, with the results, headers and
//! exceptions that Camel gets through JDBC and Spring. `jdbc`, the data sources, transactions and
//! `JdbcMessageIdRepository` are here too.
//!
//! Start with [`COMPONENT`] below. `producer.rs` runs one message's statement on a connection from
//! `pool.rs`, `consumer/poll.rs` polls a query, and `driver` speaks to each kind of database.

#![cfg_attr(
    not(all(feature = "sqlite", feature = "postgres", feature = "mysql")),
    allow(dead_code, reason = "only a client reads some options")
)]
#![cfg_attr(
    not(any(feature = "sqlite", feature = "postgres", feature = "mysql")),
    allow(clippy::drop_non_drop, reason = "no connection can exist")
)]

mod address;
mod beans;
mod consumer;
mod data_source;
mod driver;
mod faults;
mod features;
mod generated_keys;
mod jdbc;
mod message_ids;
mod objects;
mod parameters;
mod pool;
mod pool_options;
mod pooled_connection;
mod producer;
mod propagation;
mod socket_timeout;
mod temporal;
mod transaction;

use std::sync::Arc;

pub use address::Address;
use arriero_core::difference;
use arriero_core::endpoint::{
    Component, DataMayName, DataPolicy, Dialect, Fails, ProducerConfig, Reply, Side, SqlSource,
    Traits,
};
use arriero_core::options::escapes;
use arriero_core::options::{BeanClass, Loader, Settings, Uri, unescape};
use arriero_core::{choices, options};
use arriero_lang::sql::{Query, data};
use arriero_syntax::source::{Diagnostic, Problem, Span, Text, names_resource};
pub use beans::{NamedSource, TRANSACTION_MANAGER, TRANSACTION_POLICY};
pub use data_source::{DATA_SOURCE, DBCP, DRIVER_MANAGER, DataSource, HIKARI};
use ecow::EcoString;
pub use features::{MYSQL, POSTGRES, SQLITE};
pub use jdbc::JDBC;
pub use message_ids::{JDBC_REPOSITORY, TEMPLATES};
pub use pool::{Database, Databases};

use self::beans::Reference;

/// The `sql` component.
pub static COMPONENT: Component = Component {
    schemes: &["sql"],
    help: "Runs a statement on PostgreSQL, MariaDB or SQLite. In `from`, it polls a query.",
    producer: Some(Side { options: &[Options::OPTIONS], load }),
    consumer: Some(consumer::SIDE),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.sql.SqlComponent"],
        help: "What all `sql` endpoints share.",
        options: &[ComponentOptions::OPTIONS],
        load: |settings| Some(Arc::new(ComponentOptions::read(settings)?)),
    }),
    escape: data::escape,
    bean_classes: &[
        &DATA_SOURCE,
        &DRIVER_MANAGER,
        &HIKARI,
        &DBCP,
        &TRANSACTION_MANAGER,
        &TRANSACTION_POLICY,
        &TEMPLATES[0],
        &TEMPLATES[1],
        &JDBC_REPOSITORY,
    ],
    traits: Traits {
        fetches_input: true,
        reply,
        fails: Fails::OnBadData,
        reads_simple_in_path: true,
        sql: Some(SqlSource::Uri),
        data_policy: DataPolicy::AFTER_PREFIX
            .with_options(&[("dataSource", DataMayName::AfterPrefix)]),
        ..Traits::LOCAL
    },
};

fn reply(uri: &Uri) -> Reply {
    if uri.is_on("noop") || uri.option("outputHeader").is_some() {
        return Reply::Unchanged;
    }
    match uri.option("outputType").map(|output| &**output) {
        None | Some("SelectList") => Reply::Rows,
        Some("StreamList") => Reply::RowStream,
        Some(_) => Reply::OneRow,
    }
}

options! {
    struct ComponentOptions {
        /// The data source of endpoints that name none. By default, the only one.
        "dataSource" => data_source: Option<Reference>,
        /// Whether `#` stands for JDBC's `?`, which a URI cannot hold.
        "usePlaceholder" => use_placeholder: bool = "true",
    }
}

choices! {
    enum OutputType {
        SelectList = "SelectList",
        SelectOne = "SelectOne",
        StreamList = "StreamList",
    }
}

options! {
    struct Options {
        /// The data source. By default the component's, or the only one.
        "dataSource" => data_source: Option<Reference>,
        /// The statement, in place of the URI's path.
        "query" => query: Option<Text>,
        /// The form of the result: a list of rows, or one row (a bare value if it has one column).
        /// In `to`, `StreamList` gives a list without the row count.
        "outputType" => output_type: OutputType = "SelectList",
        /// The header that takes the result, in place of the body.
        "outputHeader" => output_header: Option<EcoString>,
        /// Whether the body is kept and the result dropped.
        "noop" => noop: bool = "false",
        /// Whether the statement runs once for each item of the body, all or nothing.
        "batch" => batch: bool = "false",
        /// Whether the body is the statement. Its parameters are `?` and `:?name`, and take their
        /// values from the header `CamelSqlParameters`.
        "useMessageBodyForSql" => use_message_body_for_sql: bool = "false",
        /// The character that marks a parameter.
        "placeholder" => placeholder: Text = "#",
        /// The character that separates the values in a text body, for parameters with no name.
        "separator" => separator: Text = ",",
    }
}

/// A loaded `sql` endpoint.
#[derive(Debug)]
pub struct SqlEndpoint {
    pub source: NamedSource,
    /// The statement, decoded or read from its file; `None` when the body holds it.
    pub statement: Option<Text>,
    /// The statement as the data source's own database reads it.
    query: Option<Arc<Query>>,
    placeholder: Option<char>,
    separator: char,
    options: Options,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    Some(Arc::new(load_endpoint(uri, settings)?))
}

fn load_endpoint(uri: &Uri, settings: &mut Settings) -> Option<SqlEndpoint> {
    let options = Options::read(settings)?;
    let config = settings.loader.config;
    let report = settings.loader.report;
    let component = config.beans.find::<ComponentOptions>("sql");
    let shared_source = component.as_ref().and_then(|component| component.data_source.as_ref());
    let source = match options.data_source.as_ref().or(shared_source) {
        Some(reference) => reference.data_source(settings),
        None => beans::only_data_source(settings),
    }?;
    let placeholder = report.ok(plain_character(&options.placeholder))?;
    let placeholder = component.is_none_or(|all| all.use_placeholder).then_some(placeholder);
    let separator = options.separator.parse().ok().or_else(|| {
        settings.refuse(
            Problem::InvalidValue,
            options.separator.span(),
            "`separator` is one character",
        )
    })?;

    // Camel decodes the path twice.
    let decoded = || unescape(&unescape(&uri.path, false), false);
    let written = options.query.clone().unwrap_or_else(decoded);
    if options.query.is_none() {
        announce_garbled(&written);
    }
    // Only the path of a `toD` has its message data marked and escaped.
    if options.query.is_some() && written.span() == Span::NONE {
        let error = Diagnostic::unsupported(uri.span(), "the option `query` in a `toD`");
        return report.refuse(error.help("write the statement after `sql:`"));
    }
    let statement = if written.is_empty() {
        settings.missing("query")?
    } else if options.use_message_body_for_sql {
        None
    } else {
        Some(read_statement(&written, settings.loader)?)
    };
    let dialect = source.bean.address.dialect;
    let query = match &statement {
        Some(text) => {
            Some(Arc::new(report.ok(Query::parse(text, dialect, placeholder, config))?))
        }
        None => None,
    };
    Some(SqlEndpoint { source, statement, query, placeholder, separator, options })
}

/// Announces what Camel garbles in a statement that is the path of a URI. It decodes what only
/// looks like an escape, and joins the lines, so that a `--` comment has no end.
fn announce_garbled(statement: &Text) {
    let escapes = escapes(statement).map(|at| statement.span_of(at..at + 3));
    let is_commented = |line: &&str| line.split('\'').step_by(2).any(|sql| sql.contains("--"));
    let comments = statement.trim_end().lines().rev().skip(1).filter(is_commented);
    for span in escapes.chain(comments.map(|line| statement.part(line).span())) {
        difference::SQL_TEXT_AS_WRITTEN.announce_at(span);
    }
}

/// A statement as it is written, or from the file that it names.
fn read_statement(written: &Text, loader: Loader) -> Option<Text> {
    if names_resource(written) {
        loader.resource(&loader.report.ok(data::file_name(written))?)
    } else {
        Some(written.clone())
    }
}

/// Camel reads `placeholder` as a regular expression.
fn plain_character(text: &Text) -> Result<char, Diagnostic> {
    text.parse().ok().filter(|mark| "#~@!%&".contains(*mark)).ok_or_else(|| {
        Diagnostic::unsupported(text.span(), format!("`placeholder: {text}`"))
            .help("use one of `#`, `~`, `@`, `!`, `%` and `&`")
    })
}
