//! Data sources, transaction managers and transaction policies, as routes declare them.

use std::sync::Arc;

use ecow::EcoString;

use super::transaction::{Policy, Propagation};
use super::{Address, Dialect};
use crate::endpoint::TransactionPolicy;
use crate::options;
use crate::options::{
    Bean, BeanClass, BeanRef, Loader, Millis, OptionKind, OptionValue, Secret, Settings,
};
use crate::source::{Diagnostic, Text};

/// The size of the pool of a class that has none in Java, and opens a connection for each call.
const CONNECTIONS: usize = 32;

/// A data-source bean.
#[derive(Debug)]
pub struct DataSource {
    pub address: Address,
    /// The most connections that are open at once.
    pub connections: usize,
}

/// A data source and the name that it was declared with.
#[derive(Clone, Debug)]
pub struct NamedSource {
    pub name: EcoString,
    pub bean: Arc<DataSource>,
}

/// A bean as the value of a property, where Camel needs its `#`.
#[derive(Clone, Debug)]
pub struct Reference(BeanRef);

impl OptionValue for Reference {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        if !text.starts_with('#') {
            return Err(Diagnostic::error(
                "invalid-value",
                text.span(),
                "a bean's name needs a `#`",
            )
            .help(format!("write `\"#{text}\"`, in quotes, or YAML reads a comment")));
        }
        BeanRef::parse(text, loader).map(Reference)
    }
}

impl Reference {
    pub fn data_source(&self, settings: &Settings) -> Option<NamedSource> {
        let bean = settings.bean(&self.0, "a data source")?;
        Some(NamedSource { name: self.0.0.value().clone(), bean })
    }
}

impl OptionValue for Address {
    const KIND: OptionKind = OptionKind::Secret;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Address::parse(text)
    }
}

options! {
    struct DriverOptions {
        /// The JDBC URL.
        "url" => url: Option<Address>,
        /// The user to log in as.
        "user" => user: Option<EcoString>,
        /// That user's password.
        "password" => password: Option<Secret>,
        /// PostgreSQL's host, in place of a URL.
        "serverName" => server_name: Option<EcoString>,
        /// PostgreSQL's port, in place of a URL.
        "portNumber" => port_number: Option<u16>,
        /// PostgreSQL's database, in place of a URL.
        "databaseName" => database_name: Option<EcoString>,
    }
}

/// The drivers' own data sources.
pub static DATA_SOURCE: BeanClass = BeanClass {
    names: &[
        "org.postgresql.ds.PGSimpleDataSource",
        "org.mariadb.jdbc.MariaDbDataSource",
        "org.sqlite.SQLiteDataSource",
    ],
    help: "A database. Its connections are pooled, up to 32.",
    options: &[DriverOptions::OPTIONS],
    load: |settings| {
        let (dialect, foreign): (_, &[_]) = match settings.owner.split('.').rev().nth(1) {
            Some("ds") => (Dialect::Postgres, &[]),
            Some("jdbc") => (Dialect::Mariadb, &["serverName", "portNumber", "databaseName"]),
            _ => {
                (Dialect::Sqlite, &["serverName", "portNumber", "databaseName", "user", "password"])
            }
        };
        let foreign = foreign.iter().find(|name| settings.has(name));
        let options = DriverOptions::read(settings)?;
        let refuse = |rule, message| settings.refuse(rule, settings.owner.span(), message);
        let mut address = match (options.url, foreign) {
            (_, Some(name)) => refuse("unknown-name", format!("this class has no `{name}`")),
            (Some(url), _) if url.dialect != dialect => {
                refuse("invalid-value", format!("this class cannot open a {} URL", url.dialect))
            }
            (None, _) if dialect == Dialect::Mariadb => settings.missing("url"),
            (url, _) => Some(url.unwrap_or_else(|| Address::local(dialect))),
        }?;
        address.host = options.server_name.unwrap_or(address.host);
        address.port = options.port_number.unwrap_or(address.port);
        address.database = options.database_name.unwrap_or(address.database);
        address.user = options.user.or(address.user);
        address.password = options.password.or(address.password);
        Some(Arc::new(DataSource { address, connections: CONNECTIONS }))
    },
};

options! {
    struct Login {
        /// The user to log in as.
        "username" => username: Option<EcoString>,
        /// That user's password.
        "password" => password: Option<Secret>,
        /// The JDBC driver, which must be the URL's.
        "driverClassName" => driver_class_name: Option<Text>,
    }
}

impl Login {
    fn complete(
        self,
        settings: &Settings,
        mut address: Address,
        connections: usize,
    ) -> Option<Bean> {
        let drivers: &[&str] = match address.dialect {
            Dialect::Postgres => &["org.postgresql.Driver"],
            Dialect::Mariadb => &["org.mariadb.jdbc.Driver", "com.mysql.cj.jdbc.Driver"],
            Dialect::Sqlite => &["org.sqlite.JDBC"],
        };
        if let Some(driver) = self.driver_class_name.filter(|driver| !drivers.contains(&&**driver))
        {
            let message = format!("this URL's driver is `{}`", drivers[0]);
            return settings.refuse("invalid-value", driver.span(), message);
        }
        if connections == 0 {
            return settings.refuse("invalid-value", settings.owner.span(), "the pool's size is 0");
        }
        address.user = address.user.or(self.username);
        address.password = address.password.or(self.password);
        Some(Arc::new(DataSource { address, connections }))
    }
}

options! {
    struct DriverManagerOptions {
        /// The JDBC URL.
        "url" => url: Address,
    }
}

/// Spring's plain data source.
pub static DRIVER_MANAGER: BeanClass = BeanClass {
    names: &["org.springframework.jdbc.datasource.DriverManagerDataSource"],
    help: "A database. Its connections are pooled, up to 32.",
    options: &[DriverManagerOptions::OPTIONS, Login::OPTIONS],
    load: |settings| {
        let (options, login) = (DriverManagerOptions::read(settings), Login::read(settings));
        login?.complete(settings, options?.url, CONNECTIONS)
    },
};

options! {
    struct HikariOptions {
        /// The JDBC URL.
        "jdbcUrl" => url: Address,
        /// The most connections that are open at once.
        "maximumPoolSize" => size: u16 = "10",
        /// The longest wait for a connection; by default 30 seconds.
        "connectionTimeout" => wait: Option<Millis>,
    }
}

/// HikariCP's pool.
pub static HIKARI: BeanClass = BeanClass {
    names: &["com.zaxxer.hikari.HikariDataSource"],
    help: "A database with a pool of connections.",
    options: &[HikariOptions::OPTIONS, Login::OPTIONS],
    load: |settings| {
        let (options, login) = (HikariOptions::read(settings), Login::read(settings));
        let HikariOptions { url, size, wait } = options?;
        login?.complete(settings, url.waiting(wait), size.into())
    },
};

options! {
    struct DbcpOptions {
        /// The JDBC URL.
        "url" => url: Address,
        /// The most connections that are open at once.
        "maxTotal" => size: u16 = "8",
        /// The longest wait for a connection; by default 30 seconds.
        "maxWaitMillis" => wait: Option<Millis>,
    }
}

/// Apache Commons DBCP's pool.
pub static DBCP: BeanClass = BeanClass {
    names: &["org.apache.commons.dbcp2.BasicDataSource"],
    help: "A database with a pool of connections.",
    options: &[DbcpOptions::OPTIONS, Login::OPTIONS],
    load: |settings| {
        let (options, login) = (DbcpOptions::read(settings), Login::read(settings));
        let DbcpOptions { url, size, wait } = options?;
        login?.complete(settings, url.waiting(wait), size.into())
    },
};

impl Address {
    fn waiting(self, wait: Option<Millis>) -> Address {
        let limit = |wait: Millis| wait.limit().unwrap_or(std::time::Duration::MAX);
        Address { patience: wait.map_or(self.patience, limit), ..self }
    }
}

struct Manager(NamedSource);

options! {
    struct ManagerOptions {
        /// The data source whose transactions it manages.
        "dataSource" => data_source: Reference,
    }
}

/// Spring's transaction manager.
pub static TRANSACTION_MANAGER: BeanClass = BeanClass {
    names: &["org.springframework.jdbc.datasource.DataSourceTransactionManager"],
    help: "Lets `transacted` use a data source.",
    options: &[ManagerOptions::OPTIONS],
    load: |settings| {
        Some(Arc::new(Manager(ManagerOptions::read(settings)?.data_source.data_source(settings)?)))
    },
};

options! {
    struct PolicyOptions {
        /// The transaction manager.
        "transactionManager" => manager: Reference,
        /// What happens when a transaction is already open, and when none is.
        "propagationBehaviorName" => propagation: Propagation = "PROPAGATION_REQUIRED",
    }
}

/// What `transacted` names in its `ref`.
pub static TRANSACTION_POLICY: BeanClass = BeanClass {
    names: &["org.apache.camel.spring.spi.SpringTransactionPolicy"],
    help: "How a `transacted` step begins or joins a transaction.",
    options: &[PolicyOptions::OPTIONS],
    load: |settings| {
        let options = PolicyOptions::read(settings)?;
        let manager = settings.bean::<Manager>(&options.manager.0, "a transaction manager")?;
        Some(Arc::new(manager.policy(options.propagation)))
    },
};

impl Manager {
    fn policy(&self, propagation: Propagation) -> Arc<dyn TransactionPolicy> {
        Arc::new(Policy { source: self.0.clone(), propagation })
    }
}

/// The policy of a `transacted` with no `ref`: the only one, or the one named
/// `PROPAGATION_REQUIRED`, or else a new one on the only transaction manager.
pub fn default_transaction_policy(settings: &Settings) -> Option<Arc<dyn TransactionPolicy>> {
    let beans = &settings.loader.config.beans;
    let policies: Vec<_> = beans.all::<Arc<dyn TransactionPolicy>>().collect();
    let chosen =
        policies.iter().find(|(name, _)| policies.len() == 1 || *name == "PROPAGATION_REQUIRED");
    if let Some((_, policy)) = chosen {
        return Some((**policy).clone());
    }
    let class = TRANSACTION_MANAGER.names[0];
    let (_, manager) =
        only::<Manager>(settings, "transaction manager", class, "a policy in `ref`")?;
    Some(manager.policy(Propagation::Required))
}

/// The data source of an endpoint that names none.
pub fn only_data_source(settings: &Settings) -> Option<NamedSource> {
    let (name, bean) = only(settings, "data source", DATA_SOURCE.names[0], "one in `dataSource`")?;
    Some(NamedSource { name, bean })
}

fn only<T: Send + Sync + 'static>(
    settings: &Settings,
    what: &str,
    class: &str,
    choice: &str,
) -> Option<(EcoString, Arc<T>)> {
    let (beans, owner) = (&settings.loader.config.beans, &settings.owner);
    let error = |message| Diagnostic::error("dangling-reference", owner.span(), message);
    let mut all = beans.all::<T>();
    settings.loader.report.refuse(match (all.next(), all.next()) {
        (Some((name, bean)), None) => return Some((name.value().clone(), bean)),
        (None, _) if beans.has_broken() => return None,
        (None, _) => error(format!("`{owner}` needs a {what}, and there is none"))
            .help(format!("declare one under `beans`, such as a `{class}`")),
        _ => error(format!("`{owner}` cannot choose a {what}: there are several"))
            .help(format!("name {choice}")),
    })
}
