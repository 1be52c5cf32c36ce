//! `jdbc`: runs the body as SQL, with the driver's own exceptions.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{
    AS_WRITTEN, BoxFuture, Component, Delivery, Fails, Producer, ProducerConfig, Side, SqlSource,
    Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Name, Pattern};
use arriero_core::options::{BeanClass, BeanRef, Settings, Uri};
use arriero_core::value::{Fault, ListClass, Value};
use arriero_core::{choices, options};
use arriero_lang::sql::{Query, Source};
use arriero_syntax::source::Text;
use ecow::EcoString;

use super::beans::{self, NamedSource, Reference};
use super::driver::StatementResult;
use super::generated_keys::OF_JDBC;
use super::parameters::{self};
use super::{Database, Databases, faults, producer, propagation};

static ROW_COUNT: Name = Name::known("CamelJdbcRowCount");
static UPDATE_COUNT: Name = Name::known("CamelJdbcUpdateCount");
static COLUMN_NAMES: Name = Name::known("CamelJdbcColumnNames");
static PARAMETERS: Name = Name::known("CamelJdbcParameters");

/// The `jdbc` component.
pub static JDBC: Component = Component {
    schemes: &["jdbc"],
    help: "Runs the body as SQL on the data source that the path names. Data belongs in \
        parameters, never in that text.",
    producer: Some(Side { options: &[Options::OPTIONS], load }),
    consumer: None,
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.jdbc.JdbcComponent"],
        help: "What all `jdbc` endpoints share.",
        options: &[ComponentOptions::OPTIONS],
        load: |settings| Some(Arc::new(ComponentOptions::read(settings)?)),
    }),
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits { fails: Fails::OnBadData, sql: Some(SqlSource::Body), ..Traits::LOCAL },
};

options! {
    struct ComponentOptions {
        /// The data source of every endpoint, whatever its path.
        "dataSource" => data_source: Option<Reference>,
    }
}

choices! {
    enum Output {
        SelectList = "SelectList",
        SelectOne = "SelectOne",
        StreamList = "StreamList",
    }
}

options! {
    struct Options {
        /// The form of the result: a list of rows, or one row (a bare value if it has one column).
        /// `StreamList` gives a list without the row count.
        "outputType" => output: Output = "SelectList",
        /// The most rows in a `SelectList` result; 0 means all.
        "readSize" => limit: usize = "0",
        /// Whether each `:?name` takes a header, or an entry of the header `CamelJdbcParameters`.
        "useHeadersAsParameters" => has_parameters: bool = "false",
        /// Has no effect: outside a `transacted`, each message commits.
        "resetAutoCommit" => _resets: bool = "true",
    }
}

#[derive(Debug)]
struct Jdbc {
    source: NamedSource,
    options: Options,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings)?;
    let all = &settings.loader.config.beans;
    let is_default = ["default", "dataSource"].iter().any(|it| it.eq_ignore_ascii_case(&uri.path));
    let source = match all.find::<ComponentOptions>("jdbc").and_then(|it| it.data_source.clone()) {
        Some(shared) => shared.data_source(settings)?,
        None if is_default && all.names().all(|name| uri.path != *name) => {
            beans::only_data_source(settings)?
        }
        None => NamedSource {
            name: uri.path.value().clone(),
            bean: settings.bean(&BeanRef(uri.path.clone()), "a data source")?,
        },
    };
    source.bean.require_client(settings);
    Some(Arc::new(Jdbc { source, options }))
}

impl ProducerConfig for Jdbc {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let database = wiring.shared::<Databases>().open(&self.source, &wiring.context);
        Ok(Delivery::Awaited(Arc::new(Runner { database, options: self.options.clone() })))
    }
}

struct Runner {
    database: Arc<Database>,
    options: Options,
}

impl Producer for Runner {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let query = self.parse(exchange)?;
            difference::JDBC_TRANSACTED
                .announce_if(|| propagation::current(exchange, &self.database).is_some());
            let outcome = self.run(&query, exchange).await.map_err(without_spring)?;
            self.deliver(outcome, exchange)
        })
    }
}

impl Runner {
    fn parse(&self, exchange: &Exchange) -> Result<Query, Fault> {
        let dialect = self.database.dialect();
        let refusal = |why: &str| faults::driver(dialect, "42000", 0, why.into());
        let text =
            exchange.text(exchange.body())?.ok_or_else(|| refusal("The body holds no SQL"))?;
        let text = Text::unplaced(text.trim_start_matches('\u{feff}'));
        let query = Query::parse(&text, dialect, None, &exchange.context.config)
            .map_err(producer::unreadable)?;
        let mut parameters = query.statements.iter().flat_map(|statement| &statement.parameters);
        if !self.options.has_parameters && parameters.clone().next().is_some() {
            Err(refusal("Parameters need useHeadersAsParameters=true"))
        } else if parameters.any(|(_, it)| it.is_list || matches!(it.source, Source::Simple(_))) {
            Err(refusal("A parameter of jdbc is only a name"))
        } else if query.statements.len() > 1 && !self.database.address().several_statements {
            Err(without_spring(faults::several_statements()))
        } else if query.is_tainted {
            Err(super::data::refusal(dialect))
        } else {
            Ok(query)
        }
    }

    async fn run(&self, query: &Query, exchange: &Exchange) -> Result<StatementResult, Fault> {
        let mut values = Exchange::new(exchange.context.clone(), Pattern::InOnly);
        let mut calls = Vec::new();
        match exchange.message.headers.get(&PARAMETERS) {
            Some(map @ Value::Map(_)) => {
                values.message.set_body(map.clone());
            }
            _ => values.message.headers = exchange.message.headers.clone(),
        }
        parameters::bind(query, self.database.dialect(), ',', &mut values, &mut calls)?;
        OF_JDBC.ask(&mut calls, exchange)?;
        propagation::run(exchange, &self.database, &calls, false).await
    }

    fn deliver(&self, outcome: StatementResult, exchange: &mut Exchange) -> Result<(), Fault> {
        if matches!(outcome, StatementResult::Keys(..)) {
            OF_JDBC.deliver(&outcome, exchange);
        }
        let message = &mut exchange.message;
        let (names, mut rows) = match outcome {
            StatementResult::Rows(rows) => (column_names(&rows), rows),
            StatementResult::NoRows(names) => (names, Vec::new()),
            StatementResult::Count(count) | StatementResult::Keys(count, _) => {
                message.headers.set(&UPDATE_COUNT, Value::integer(count));
                return Ok(());
            }
        };
        // Unlike those of `sql`, these rows are plain maps.
        for row in &mut rows {
            if let Value::Map(row) = row {
                Arc::make_mut(row).mind_case();
            }
        }
        let body = match self.options.output {
            Output::SelectOne => producer::select_one(rows).map_err(without_spring)?,
            Output::StreamList => rows.into(),
            Output::SelectList => {
                rows.truncate(if self.options.limit == 0 {
                    usize::MAX
                } else {
                    self.options.limit
                });
                message.headers.set(&ROW_COUNT, Value::integer(rows.len() as i64));
                rows.into()
            }
        };
        message.headers.set(&COLUMN_NAMES, ListClass::Set.of(names.into_iter().map(Value::from)));
        message.set_body(body);
        Ok(())
    }
}

fn column_names(rows: &[Value]) -> Vec<EcoString> {
    let Some(Value::Map(row)) = rows.first() else { return Vec::new() };
    row.iter().map(|(name, _)| name.clone()).collect()
}

fn without_spring(fault: Fault) -> Fault {
    let is_springs = fault.class().name().starts_with("org.springframework.");
    match fault.cause() {
        Some(cause) if is_springs => cause.clone(),
        _ => fault,
    }
}
