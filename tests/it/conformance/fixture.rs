//! The surroundings of one run of a route case: a folder, addresses, a peer and a database.

use std::collections::BTreeMap;
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};
use tempfile::TempDir;
use tokio::net::TcpSocket;

use super::case::{self, Content, DatabaseKind, Scenario};
use super::peer::Peer;
use crate::process::reserve_port;
use crate::servers::{Database, Kind, PASSWORD, Rows, Server, USER};

pub struct Fixture {
    /// Holds what the case itself does not see: its route file, a SQLite database.
    root: TempDir,
    /// `<dir>`.
    folder: PathBuf,
    pub server: SocketAddr,
    pub peer: Peer,
    pub database: Option<Database>,
    /// What each placeholder stands for. A value that may contain another comes before it.
    placeholders: Vec<(&'static str, String)>,
    _reserved: [Option<TcpSocket>; 2],
}

impl Fixture {
    pub fn new(scenario: &Scenario) -> Self {
        let root = tempfile::Builder::new().prefix("case").tempdir().unwrap();
        let database =
            scenario.database.as_ref().map(|wanted| create_database(wanted, root.path()));
        let mut placeholders =
            Vec::from_iter(database.as_ref().map(|database| ("<db.url>", database.url.clone())));
        let folder = if scenario.sftp {
            let sshd = Server::shared(Kind::Sshd);
            let (name, folder) = sshd.sftp_folder();
            let known_hosts = root.path().join("known_hosts");
            fs::write(&known_hosts, sshd.known_hosts()).unwrap();
            placeholders.extend([
                ("<dir>", folder.display().to_string()),
                ("<sftp>", format!("127.0.0.1:{}", sshd.port)),
                ("<sftp.dir>", name),
                ("<known_hosts>", known_hosts.display().to_string()),
            ]);
            folder
        } else if scenario.ftp || scenario.ftps {
            let server = Server::shared(if scenario.ftps { Kind::Vsftpd } else { Kind::Pyftpdlib });
            let (name, folder) = server.sftp_folder();
            placeholders.extend([
                ("<dir>", folder.display().to_string()),
                ("<ftp.trust>", server.file("trust.p12").display().to_string()),
                ("<ftp>", format!("127.0.0.1:{}", server.port)),
                ("<ftp.by_name>", format!("localhost:{}", server.port)),
                ("<ftp.dir>", name),
            ]);
            folder
        } else {
            let folder = root.path().join("files");
            fs::create_dir(&folder).unwrap();
            placeholders.push(("<dir>", folder.display().to_string()));
            folder
        };
        let brokers = [
            (scenario.kafka, Kind::Kafka, "<kafka>"),
            (scenario.jms, Kind::Artemis, "<jms>"),
            (scenario.mqtt, Kind::Mosquitto, "<mqtt>"),
        ];
        if let Some((_, kind, name)) = brokers.into_iter().find(|(is_wanted, ..)| *is_wanted) {
            let broker = Server::shared(kind);
            let address = format!("127.0.0.1:{}", broker.port);
            placeholders.extend([(name, address), ("<topic>", broker.topic())]);
        }
        if scenario.smtp {
            let server = Server::shared(Kind::Mailpit);
            let address = format!("127.0.0.1:{}", server.port);
            placeholders.extend([("<smtp>", address), ("<domain>", server.domain())]);
        }
        if scenario.s3 {
            let server = Server::shared(Kind::Seaweedfs);
            placeholders.extend([("<s3>", server.aws_options()), ("<bucket>", server.bucket())]);
        }
        if scenario.sqs {
            let server = Server::shared(Kind::Elasticmq);
            placeholders.extend([("<sqs>", server.aws_options()), ("<queue>", server.queue())]);
        }
        let (server, server_socket) = reserve_port();
        let (closed, closed_socket) = reserve_port();
        let peer = Peer::start();
        placeholders.extend(
            [("<server>", server), ("<peer>", peer.address), ("<closed>", closed)]
                .map(|(name, address)| (name, address.to_string())),
        );
        // Linux lets a server bind a port that is reserved but not listened on.
        let _reserved = [cfg!(target_os = "linux").then_some(server_socket), Some(closed_socket)];
        Self { root, folder, server, peer, database, placeholders, _reserved }
    }

    /// Replaces the placeholders with what they stand for in this run.
    pub fn fill(&self, text: &str) -> String {
        let text = text.replace("<user>", USER).replace("<password>", PASSWORD);
        let text = text.replace("<peer.port>", &self.peer.address.port().to_string());
        self.placeholders.iter().fold(text, |text, (name, value)| text.replace(name, value))
    }

    /// Puts the placeholders back for all that changes from run to run.
    pub fn unfill(&self, text: &str) -> String {
        self.placeholders.iter().fold(text.into(), |text, (name, value)| text.replace(value, name))
    }

    /// Writes the case's files and scripts its peer. Returns the files to load.
    pub fn set(&self, scenario: &Scenario, beans: Option<String>, routes: &str) -> Vec<PathBuf> {
        self.peer.script(&scenario.peer);
        let mut loaded = Vec::new();
        for (name, text) in [
            ("database.camel.yaml", beans.as_deref().unwrap_or_default()),
            (if routes.starts_with('<') { "case.camel.xml" } else { "case.camel.yaml" }, routes),
        ] {
            if !text.is_empty() {
                loaded.push(self.root.path().join(name));
                fs::write(self.root.path().join(name), text).unwrap();
            }
        }
        for (name, content) in &scenario.files {
            self.write(name, content);
            if [".camel.yaml", ".camel.xml", ".properties"].iter().any(|end| name.ends_with(end)) {
                loaded.push(self.path(name));
            }
        }
        loaded
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes a file appear whole, so that no consumer sees half of it.
    pub fn write(&self, name: &str, content: &Content) {
        let (draft, path) = (self.root.path().join("draft"), self.path(name));
        fs::write(&draft, content.bytes()).unwrap();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::rename(draft, path).unwrap();
    }

    /// The files that are not as the case began: their content, or null for one that is gone.
    pub fn changes(&self, initial: &BTreeMap<String, Content>) -> Map<String, Json> {
        let mut changes: Map<_, _> =
            initial.keys().map(|name| (name.clone(), Json::Null)).collect();
        for path in files_under(&self.folder) {
            let name = path.strip_prefix(&self.folder).unwrap().to_string_lossy().into_owned();
            let bytes = fs::read(&path).unwrap();
            if initial.get(&name).is_some_and(|content| content.bytes() == bytes) {
                changes.remove(&name);
            } else {
                changes.insert(name, json!(Content::of(&bytes)));
            }
        }
        changes.sort_keys();
        changes
    }

    /// What a placeholder stands for, if the case has it.
    fn value_of(&self, placeholder: &str) -> Option<&str> {
        self.placeholders.iter().find(|(name, _)| *name == placeholder).map(|(_, value)| &**value)
    }

    /// The mails that the case has sent.
    pub fn mails(&self) -> Option<Vec<Json>> {
        self.value_of("<domain>").map(|domain| Server::shared(Kind::Mailpit).mails(domain, 0))
    }

    /// The keys in the case's bucket.
    pub fn keys(&self) -> Option<Vec<String>> {
        self.value_of("<bucket>").map(|bucket| Server::shared(Kind::Seaweedfs).keys(bucket))
    }

    /// How many messages the case's queue holds.
    pub fn queued(&self) -> Option<usize> {
        self.value_of("<queue>").map(|queue| Server::shared(Kind::Elasticmq).queued(queue))
    }

    pub fn rows(&self, query: &str) -> Rows {
        self.database.as_ref().expect("the case has no `database`").query(query)
    }
}

fn create_database(wanted: &case::Database, folder: &Path) -> Database {
    let database = match wanted.kind {
        DatabaseKind::Sqlite => Database::sqlite(folder),
        DatabaseKind::Postgres => Server::shared(Kind::Postgres).database(),
        DatabaseKind::Mariadb => Server::shared(Kind::Mariadb).database(),
    };
    if !wanted.setup.is_empty() {
        database.query(&wanted.setup);
    }
    database
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
