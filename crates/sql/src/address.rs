//! JDBC URLs.

use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::Dialect;
use arriero_core::options::{Secret, unescape};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// How much of a connection is protected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tls {
    Off,
    IfOffered,
    Unverified,
    VerifyAuthority,
    VerifyHost,
}

/// Where a database is, and how to connect to it.
#[derive(Clone, Debug)]
pub struct Address {
    pub dialect: Dialect,
    pub host: EcoString,
    pub port: u16,
    /// The database's name. For SQLite it is its file, and empty for one in memory.
    pub database: EcoString,
    pub user: Option<EcoString>,
    pub password: Option<Secret>,
    /// The longest wait for a connection, or for another writer of an SQLite file.
    pub(super) connect_timeout: Duration,
    /// The longest that a server may stay silent during a statement.
    pub(super) socket_timeout: Duration,
    pub(super) tls: Tls,
    pub(super) root_certificate: Option<EcoString>,
    pub(super) several_statements: bool,
    /// PostgreSQL's `search_path`.
    pub(super) schema: Option<EcoString>,
    /// Settings for PostgreSQL's session, written as `-c name=value`.
    pub(super) session_options: Option<EcoString>,
    pub(super) application_name: EcoString,
    /// Whether PostgreSQL may keep a statement prepared between calls.
    pub(super) keeps_statements: bool,
    /// Whether MySQL's password may be encrypted though the URL turns TLS off.
    pub(super) encrypts_password: bool,
    /// SQLite's pragmas, by name.
    pub(super) pragmas: Vec<(&'static str, EcoString)>,
}

impl Address {
    pub(super) fn is_in_memory(&self) -> bool {
        self.dialect == Dialect::Sqlite && self.database.is_empty()
    }

    /// The driver's default address.
    pub(super) fn local(dialect: Dialect) -> Address {
        let is_postgres = dialect == Dialect::Postgres;
        Address {
            dialect,
            host: "localhost".into(),
            port: if is_postgres { 5432 } else { 3306 },
            database: EcoString::new(),
            user: None,
            password: None,
            connect_timeout: Duration::from_secs(30),
            // JDBC waits for ever. This is about when TCP gives up on a peer that has gone.
            socket_timeout: Duration::from_secs(15 * 60),
            tls: if is_postgres { Tls::IfOffered } else { Tls::Off },
            root_certificate: None,
            several_statements: dialect != Dialect::Mariadb,
            schema: None,
            session_options: None,
            application_name: "arriero".into(),
            keeps_statements: true,
            encrypts_password: false,
            pragmas: Vec::new(),
        }
    }

    /// Reads a JDBC URL. No error repeats it, since it may hold a password.
    pub fn parse(url: &Text) -> Result<Address, Diagnostic> {
        Address::with_unused_options(url).map(|(address, _)| address)
    }

    /// Reads a JDBC URL, and lists the names of its options that cannot change a result here.
    pub(super) fn with_unused_options(url: &Text) -> Result<(Address, Vec<Text>), Diagnostic> {
        let malformed = || {
            Diagnostic::error(Problem::InvalidValue, url.span(), "this is not a JDBC URL")
                .help("write `jdbc:postgresql://host:5432/name`, or `jdbc:sqlite:file.db`")
        };
        let (place, options) = url.split_once('?').unwrap_or((url, ""));
        let place = place.strip_prefix("jdbc:").and_then(|place| place.split_once(':'));
        let (driver, place) = place.ok_or_else(malformed)?;
        let mut address = Address::local(match driver {
            "postgresql" => Dialect::Postgres,
            "mariadb" | "mysql" => Dialect::Mariadb,
            "sqlite" => Dialect::Sqlite,
            _ => {
                return Err(Diagnostic::unsupported(url.span(), format!("`jdbc:{driver}`"))
                    .help("use `jdbc:postgresql`, `jdbc:mariadb` or `jdbc:sqlite`"));
            }
        });
        // MySQL's driver uses TLS where it is offered, and MariaDB's only when told to.
        if driver == "mysql" {
            address.tls = Tls::IfOffered;
        }
        match (address.dialect, place.strip_prefix("//")) {
            (Dialect::Sqlite, _) => match place.strip_prefix("file:").unwrap_or(place) {
                ":memory:" => difference::SQL_MEMORY.announce_at(url.span()),
                file if file.starts_with(":resource:") => {
                    return Err(Diagnostic::unsupported(url.span(), "`jdbc:sqlite::resource:`"));
                }
                file => address.database = file.into(),
            },
            (_, Some(place)) if place.contains(',') => {
                return Err(Diagnostic::unsupported(url.span(), "a URL with several hosts"));
            }
            (_, Some(place)) => {
                let (server, name) = place.split_once('/').unwrap_or((place, &place[..0]));
                let server: http::uri::Authority = server.parse().map_err(|_| malformed())?;
                address.host = server.host().trim_matches(['[', ']']).into();
                if server.as_str() != server.host() {
                    if server.as_str().contains('@') {
                        return Err(malformed());
                    }
                    address.port = server.port_u16().ok_or_else(malformed)?;
                }
                address.database = unescape(&url.part(name), true).value().clone();
            }
            (Dialect::Postgres, None) => address.database = place.into(),
            (Dialect::Mariadb, None) => return Err(malformed()),
        }
        let mut unused = Vec::new();
        for option in options.split('&').filter(|option| !option.is_empty()) {
            let (name, value) = option.split_once('=').unwrap_or((option, &option[..0]));
            // Only pgjdbc decodes values.
            let value = match address.dialect {
                Dialect::Postgres => unescape(&url.part(value), true),
                _ => url.part(value),
            };
            if only_tunes(driver, name, &value) {
                unused.push(url.part(name));
                continue;
            }
            address.set(name, &value).ok_or_else(|| {
                let what = format!("the {} URL option `{name}`, with this value,", address.dialect);
                let error = Diagnostic::unsupported(url.part(name).span(), what);
                match name {
                    "stringtype" => error.help("cast each parameter: `CAST(:#id AS integer)`"),
                    "serverTimezone" | "connectionTimeZone" => {
                        error.help("run arriero in that zone, with the variable `TZ`")
                    }
                    _ => error.help("leave it out, or set it on the database's user"),
                }
            })?;
        }
        // JDBC would encrypt it with a key that the server sends. TLS does that job here.
        if address.encrypts_password && address.tls == Tls::Off {
            address.tls = Tls::IfOffered;
        }
        Ok((address, unused))
    }

    fn set(&mut self, name: &str, text: &Text) -> Option<()> {
        use Dialect::{Mariadb, Postgres, Sqlite};
        let value = text.value().clone();
        let lower = text.to_ascii_lowercase();
        let wait = |unit: u64| match value.parse::<u32>().ok()? {
            0 => Some(Duration::MAX),
            count => Some(Duration::from_millis(u64::from(count) * unit)),
        };
        let is_word = lower.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match (self.dialect, name, lower.as_str()) {
            (Postgres | Mariadb, "user", _) => self.user = Some(value),
            (Postgres | Mariadb, "password", _) => self.password = Some(value.as_str().into()),
            (Postgres, "sslmode", mode) | (Mariadb, "sslMode", mode) => {
                self.tls = match mode.replace('_', "-").as_str() {
                    "disable" | "disabled" => Tls::Off,
                    "prefer" | "preferred" => Tls::IfOffered,
                    "require" | "required" | "trust" => Tls::Unverified,
                    "verify-ca" => Tls::VerifyAuthority,
                    "verify-full" | "verify-identity" => Tls::VerifyHost,
                    _ => return None,
                }
            }
            (Postgres, "ssl", "true" | "") if self.tls == Tls::IfOffered => {
                self.tls = Tls::VerifyHost
            }
            (Mariadb, "useSsl" | "useSSL", "true") => self.tls = Tls::VerifyHost,
            (Mariadb, "useSsl" | "useSSL", "false") if self.tls == Tls::IfOffered => {
                self.tls = Tls::Off
            }
            (Mariadb, "allowPublicKeyRetrieval", truth) => {
                self.encrypts_password = truth.parse().ok()?
            }
            (Postgres, "sslrootcert", _) | (Mariadb, "serverSslCert", _) => {
                self.root_certificate = Some(value);
            }
            (Postgres, "connectTimeout" | "loginTimeout", _) => self.connect_timeout = wait(1000)?,
            (Mariadb, "connectTimeout", _) | (Sqlite, "busy_timeout", _) => {
                self.connect_timeout = wait(1)?
            }
            (Postgres, "socketTimeout", _) => self.socket_timeout = wait(1000)?,
            (Mariadb, "socketTimeout", _) => self.socket_timeout = wait(1)?,
            (Postgres, "currentSchema", _) => self.schema = Some(value),
            (Postgres, "options", _) => self.session_options = Some(value),
            (Postgres, "ApplicationName", _) => self.application_name = value,
            (Postgres, "prepareThreshold", count) => {
                self.keeps_statements = count.parse::<i32>().ok()? != 0
            }
            (Mariadb, "allowMultiQueries", truth) => {
                self.several_statements = truth.parse().ok()?
            }
            (Sqlite, "foreign_keys", _) if is_word => self.pragmas.push(("foreign_keys", value)),
            (Sqlite, "journal_mode", _) if is_word => self.pragmas.push(("journal_mode", value)),
            (Sqlite, "synchronous", _) if is_word => self.pragmas.push(("synchronous", value)),
            // These ask for what is done anyway.
            (Postgres, "stringtype", "varchar")
            | (Postgres, "ssl", "true" | "false")
            | (Postgres, "logServerErrorDetail", "false")
            | (Mariadb, "useSsl" | "useSSL", "false")
            | (Mariadb, "useUnicode" | "useServerPrepStmts" | "cachePrepStmts", "true")
            | (Mariadb, "characterEncoding", "utf8" | "utf-8")
            | (Sqlite, "cache", "shared") => {}
            _ => return None,
        }
        Some(())
    }
}

/// Whether an option of a driver only changes how fast it is, or asks for what holds anyway.
fn only_tunes(driver: &str, name: &str, value: &str) -> bool {
    let names = match (driver, name) {
        // With one host, there is nothing to choose among.
        ("postgresql", "targetServerType") => return !matches!(value, "secondary" | "slave"),
        ("mysql", "serverTimezone" | "connectionTimeZone") => return is_local_zone(value),
        ("postgresql", _) => {
            "tcpKeepAlive tcpNoDelay reWriteBatchedInserts defaultRowFetchSize loadBalanceHosts \
             preparedStatementCacheQueries preparedStatementCacheSizeMiB assumeMinServerVersion"
        }
        // MariaDB's driver does not read the time zone of MySQL's.
        ("mariadb" | "mysql", _) => {
            "tcpKeepAlive rewriteBatchedStatements autoReconnect prepStmtCacheSize \
             prepStmtCacheSqlLimit useLegacyDatetimeCode serverTimezone"
        }
        _ => "",
    };
    names.split_whitespace().any(|known| known == name)
}

/// Whether this machine's clock shows the time of a zone, in winter and in summer.
fn is_local_zone(name: &str) -> bool {
    let Ok(zone) = TimeZone::get(&name.replace("%2F", "/")) else { return false };
    let days_of_2026 = [1_768_435_200, 1_784_073_600].map(Timestamp::from_second);
    days_of_2026
        .into_iter()
        .flatten()
        .all(|day| zone.to_offset(day) == TimeZone::system().to_offset(day))
}
