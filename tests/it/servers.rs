//! Throwaway servers: the library's PostgreSQL, and the others, which `tests/server` runs.
//!
//! A test that uses one is `#[ignore = "needs …"]`; `tests/run` installs them and runs it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{fs, thread};

use arriero_suite::temp_server::TempServer;
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, PgConnection, Row, SqliteConnection};

use crate::process::free_address;
use crate::storage_servers::http;

/// The login on every server.
pub const USER: &str = "tester";
pub const PASSWORD: &str = "throwaway-secret";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Postgres,
    Mariadb,
    Sshd,
    Kafka,
    Artemis,
    Mosquitto,
    Mysql,
    /// In transaction mode with one session, before the shared PostgreSQL.
    Pgbouncer,
    Pyftpdlib,
    Vsftpd,
    Mailpit,
    /// For S3.
    Seaweedfs,
    /// For SQS.
    Elasticmq,
}

/// A server on 127.0.0.1. It ends when it is dropped, or else with the test process.
pub struct Server {
    pub port: u16,
    /// Kafka's ports for its controller, `SSL`, `SASL_PLAINTEXT` and `SASL_SSL`. The first of
    /// Artemis and of Mosquitto is for TLS, and Artemis has no AMQP on its second.
    /// `tests/server` says what the others use them for.
    pub more_ports: [u16; 7],
    kind: Kind,
    process: TempServer,
    created: AtomicU32,
}

impl Server {
    /// The server that all tests share.
    pub fn shared(kind: Kind) -> &'static Server {
        static SERVERS: [OnceLock<Server>; 16] = [const { OnceLock::new() }; 16];
        SERVERS[kind as usize].get_or_init(|| Server::private(kind))
    }

    /// A server for one test, which may stop it.
    pub fn private(kind: Kind) -> Server {
        let more_ports = [(); 7].map(|()| free_address().port());
        let process = match kind {
            Kind::Postgres => TempServer::postgres(USER, PASSWORD),
            _ => TempServer::new(|folder, port| {
                let mut command = Command::new("tests/server");
                command.arg(format!("{kind:?}").to_lowercase()).arg(folder);
                command.args([&port.to_string(), USER, PASSWORD]);
                if kind == Kind::Pgbouncer {
                    command.arg(Server::shared(Kind::Postgres).port.to_string());
                }
                command.args(more_ports.map(|port| port.to_string()));
                Ok(command)
            }),
        };
        let process =
            process.unwrap_or_else(|why| panic!("no {kind:?} ({why}): tests/run installs it"));
        let server =
            Server { port: process.port, more_ports, kind, process, created: AtomicU32::new(0) };
        server.wait_until_it_answers();
        server
    }

    /// Starts it, on the same port and with the same data, and waits until it answers.
    pub fn start(&mut self) {
        self.process.start().unwrap();
        self.wait_until_it_answers();
    }

    fn wait_until_it_answers(&self) {
        for _ in 0..6000 {
            if self.answers() {
                return;
            }
            thread::sleep(Duration::from_millis(20));
        }
        let log = fs::read_to_string(self.process.folder.join("log")).unwrap();
        panic!("{:?} did not start:\n{log}", self.kind);
    }

    /// Stops it, which closes its connections.
    pub fn stop(&mut self) {
        self.process.stop().unwrap();
    }

    /// A new, empty database on PostgreSQL or MariaDB.
    pub fn database(&self) -> Database {
        let name = self.fresh_name();
        self.first_database().query(&format!("CREATE DATABASE {name}"));
        self.database_named(&name)
    }

    /// A new, empty folder in the SFTP or FTP account's home: its name there, and its path on this machine.
    pub fn sftp_folder(&self) -> (String, PathBuf) {
        let name = self.fresh_name();
        let path = self.process.folder.join("home").join(&name);
        fs::create_dir(&path).unwrap();
        (name, path)
    }

    /// A name that no topic or queue on the broker starts with.
    pub fn topic(&self) -> String {
        format!("{}-topic", self.fresh_name())
    }

    /// A file that `tests/server` made, such as a certificate.
    pub fn file(&self, name: &str) -> PathBuf {
        self.process.folder.join(name)
    }

    /// The SFTP server's public key: `ssh-ed25519 AAAA…`.
    pub fn host_key(&self) -> String {
        fs::read_to_string(self.process.folder.join("host_key.pub")).unwrap().trim().to_owned()
    }

    /// The SFTP server's line in a `known_hosts` file.
    pub fn known_hosts(&self) -> String {
        format!("[127.0.0.1]:{} {}\n", self.port, self.host_key())
    }

    fn answers(&self) -> bool {
        match self.kind {
            Kind::Sshd => TcpStream::connect(("127.0.0.1", self.port))
                .and_then(|mut stream| stream.read_exact(&mut [0; 4]))
                .is_ok(),
            Kind::Kafka => TcpStream::connect(("127.0.0.1", self.port))
                .and_then(|mut stream| {
                    // An ApiVersions request.
                    stream.write_all(b"\0\0\0\x0a\0\x12\0\0\0\0\0\0\0\0")?;
                    stream.read_exact(&mut [0; 4])
                })
                .is_ok(),
            // Its acceptors start one by one.
            Kind::Artemis => [self.port, self.more_ports[0], self.more_ports[1]]
                .iter()
                .all(|port| TcpStream::connect(("127.0.0.1", *port)).is_ok()),
            Kind::Pgbouncer | Kind::Mosquitto => {
                TcpStream::connect(("127.0.0.1", self.port)).is_ok()
            }
            Kind::Pyftpdlib => self.listens(0),
            Kind::Vsftpd => self.listens(1),
            Kind::Mailpit => self.listens(5),
            // It listens before it can store anything.
            Kind::Seaweedfs => http(self.port, "PUT /ready", "", "")
                .and_then(|_| http(self.port, "PUT /ready/object", "", "x"))
                .is_ok_and(|(status, _)| status == 200),
            Kind::Elasticmq => self.sqs("ListQueues", serde_json::json!({})).is_some(),
            _ => self.first_database().try_query("SELECT 1").is_ok(),
        }
    }

    /// Whether its port is open, and this many of the others.
    fn listens(&self, others: usize) -> bool {
        let mut ports = [&self.port].into_iter().chain(&self.more_ports[..others]);
        ports.all(|&port| TcpStream::connect(("127.0.0.1", port)).is_ok())
    }

    /// A name that it has not given before.
    pub fn fresh_name(&self) -> String {
        format!("test{}", self.created.fetch_add(1, Ordering::Relaxed))
    }

    fn first_database(&self) -> Database {
        self.database_named(if self.kind == Kind::Postgres { "postgres" } else { "mysql" })
    }

    fn database_named(&self, name: &str) -> Database {
        let scheme = if self.kind == Kind::Postgres { "postgresql" } else { "mariadb" };
        let address = format!("127.0.0.1:{}/{name}", self.port);
        // Tests give the others certificates that sqlx cannot read.
        let tls = match self.kind {
            Kind::Postgres => "disable",
            Kind::Mysql => "required",
            _ => "disabled",
        };
        Database {
            url: format!("jdbc:{scheme}://{address}"),
            own_url: format!("{scheme}://{USER}:{PASSWORD}@{address}?ssl-mode={tls}"),
        }
    }
}

/// A database, reached without any of arriero's code.
pub struct Database {
    /// As JDBC spells it.
    pub url: String,
    /// As sqlx spells it, with the login.
    own_url: String,
}

/// Rows in the database's own text.
pub type Rows = Vec<Vec<Option<String>>>;

impl Database {
    /// An SQLite database in `folder`.
    pub fn sqlite(folder: &Path) -> Database {
        Database::sqlite_file(&folder.join("case.db"))
    }

    /// The SQLite database in `file`.
    pub fn sqlite_file(file: &Path) -> Database {
        let file = file.display();
        Database { url: format!("jdbc:sqlite:{file}"), own_url: format!("sqlite:{file}?mode=rwc") }
    }

    /// A route file with the beans `dataSource` and `transactions`.
    pub fn beans(&self) -> String {
        let login = serde_json::json!({"url": self.url, "user": USER, "password": PASSWORD});
        let (class, properties) = match self.url.split(':').nth(1) {
            Some("postgresql") => ("org.postgresql.ds.PGSimpleDataSource", login),
            Some("mariadb") => ("org.mariadb.jdbc.MariaDbDataSource", login),
            _ => ("org.sqlite.SQLiteDataSource", serde_json::json!({"url": self.url})),
        };
        let manager = "org.springframework.jdbc.datasource.DataSourceTransactionManager";
        let beans = serde_json::json!([
            {"name": "dataSource", "type": class, "properties": properties},
            {"name": "transactions", "type": manager, "properties": {"dataSource": "#bean:dataSource"}},
        ]);
        format!("- beans: {beans}\n")
    }

    /// Runs statements on a connection of their own. It blocks, inside a runtime too.
    pub fn query(&self, sql: &str) -> Rows {
        self.try_query(sql).unwrap_or_else(|error| panic!("{sql}: {error}"))
    }

    fn try_query(&self, sql: &str) -> sqlx::Result<Rows> {
        macro_rules! fetch {
            ($connection:ty) => {{
                let mut connection = <$connection>::connect(&self.own_url).await?;
                let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await?;
                connection.close().await?;
                rows.iter()
                    .map(|row| (0..row.len()).map(|column| row.try_get_unchecked(column)).collect())
                    .collect()
            }};
        }
        let rows = async {
            match self.own_url.split(':').next() {
                Some("postgresql") => fetch!(PgConnection),
                Some("mariadb") => fetch!(MySqlConnection),
                _ => fetch!(SqliteConnection),
            }
        };
        let run =
            || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(rows);
        thread::scope(|scope| scope.spawn(run).join().unwrap())
    }
}

#[test]
#[ignore = "needs sshd"]
fn a_dropped_server_leaves_nothing_behind() {
    let server = Server::private(Kind::Sshd);
    let (port, (_, path)) = (server.port, server.sftp_folder());
    assert!(server.known_hosts().starts_with(&format!("[127.0.0.1]:{port} ssh-ed25519 ")));
    let mut session = TcpStream::connect(("127.0.0.1", port)).unwrap();
    session.read_exact(&mut [0; 4]).unwrap();
    drop(server);
    session.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    session.read_to_end(&mut Vec::new()).expect("the session ends with the server");
    assert!(!path.exists());
}

#[test]
#[ignore = "needs PostgreSQL and MariaDB"]
fn a_restarted_database_keeps_its_data() {
    for kind in [Kind::Postgres, Kind::Mariadb] {
        let mut server = Server::private(kind);
        let database = server.database();
        database.query("CREATE TABLE t (a text); INSERT INTO t VALUES ('kept')");
        server.stop();
        assert!(!server.answers());
        server.start();
        assert_eq!(database.query("SELECT a FROM t"), [[Some("kept".to_owned())]]);
    }
}
