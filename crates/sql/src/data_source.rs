//! The classes of data sources.

use std::sync::Arc;

use arriero_core::options;
use arriero_core::options::{
    Bean, BeanClass, Loader, Millis, OptionKind, OptionValue, Secret, Settings,
};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use super::{Address, Dialect, features, pool_options};

/// The size of the pool of a class that has none in Java, and opens a connection for each call.
const CONNECTIONS: usize = 32;

/// A data-source bean.
#[derive(Debug)]
pub struct DataSource {
    pub address: Address,
    /// The most connections that are open at once.
    pub connections: usize,
}

impl DataSource {
    fn declare(self, settings: &Settings) -> Bean {
        // Any `toD` may come to use it. Under `--stub`, only what is seen to use it counts.
        if settings.loader.config.stubbed.is_empty() {
            self.require_client(settings);
        }
        Arc::new(self)
    }

    /// Notes that the owner of `settings` needs the client of this database.
    pub(crate) fn require_client(&self, settings: &Settings) {
        features::of(self.address.dialect).require(settings.owner.span(), settings.loader.config);
    }
}

impl OptionValue for Address {
    const KIND: OptionKind = OptionKind::Secret;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let (address, unused) = Address::with_unused_options(text)?;
        if let Some(warning) = pool_options::no_effect(&unused, "that tunes Java's driver") {
            loader.report.add(warning);
        }
        Ok(address)
    }
}

options! {
    struct DriverOptions {
        /// The JDBC URL.
        "url" => url: Option<Address>,
        /// The user to log in as.
        "user" => user: Option<EcoString>,
        /// The password of the database user.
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
        let refuse = |problem, message| settings.refuse(problem, settings.owner.span(), message);
        let mut address = match (options.url, foreign) {
            (_, Some(name)) => refuse(Problem::UnknownName, format!("this class has no `{name}`")),
            (Some(url), _) if url.dialect != dialect => refuse(
                Problem::InvalidValue,
                format!("this class cannot open a {} URL", url.dialect),
            ),
            (None, _) if dialect == Dialect::Mariadb => settings.missing("url"),
            (url, _) => Some(url.unwrap_or_else(|| Address::local(dialect))),
        }?;
        address.host = options.server_name.unwrap_or(address.host);
        address.port = options.port_number.unwrap_or(address.port);
        address.database = options.database_name.unwrap_or(address.database);
        address.user = options.user.or(address.user);
        address.password = options.password.or(address.password);
        Some(DataSource { address, connections: CONNECTIONS }.declare(settings))
    },
};

options! {
    struct Login {
        /// The user to log in as.
        "username" => username: Option<EcoString>,
        /// The password of the database user.
        "password" => password: Option<Secret>,
        /// The class of the JDBC driver, which must match the URL.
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
            return settings.refuse(Problem::InvalidValue, driver.span(), message);
        }
        if connections == 0 {
            return settings.refuse(
                Problem::InvalidValue,
                settings.owner.span(),
                "the pool's size is 0",
            );
        }
        address.user = address.user.or(self.username);
        address.password = address.password.or(self.password);
        Some(DataSource { address, connections }.declare(settings))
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
        let options = DriverManagerOptions::read(settings);
        let login = Login::read(settings);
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
    help: "A database with a pool of connections. Options that only tune the pool, such as its \
           idle connections, are accepted with a warning.",
    options: &[HikariOptions::OPTIONS, Login::OPTIONS],
    load: |settings| {
        pool_options::pass_over(settings);
        let options = HikariOptions::read(settings);
        let login = Login::read(settings);
        let HikariOptions { url, size, wait } = options?;
        login?.complete(settings, url.with_connect_timeout(wait), size.into())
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
    help: "A database with a pool of connections. Options that only tune the pool, such as its \
           idle connections, are accepted with a warning.",
    options: &[DbcpOptions::OPTIONS, Login::OPTIONS],
    load: |settings| {
        pool_options::pass_over(settings);
        let options = DbcpOptions::read(settings);
        let login = Login::read(settings);
        let DbcpOptions { url, size, wait } = options?;
        login?.complete(settings, url.with_connect_timeout(wait), size.into())
    },
};

impl Address {
    fn with_connect_timeout(self, wait: Option<Millis>) -> Address {
        let limit = |wait: Millis| wait.limit().unwrap_or(std::time::Duration::MAX);
        Address { connect_timeout: wait.map_or(self.connect_timeout, limit), ..self }
    }
}
