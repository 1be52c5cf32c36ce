//! `servers`: the servers that a suite keeps in memory.

use arriero_core::options;
use arriero_core::options::{Loader, Settings, Uri, same_name};
use arriero_file::ServerCredentials;
use arriero_runtime::message_server::MessageServerKind;
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

use super::data::{entries, invalid, map};
use super::{Glob, Subject, Suite, Target};

/// The kinds of server that `send` and `messages` reach by an endpoint's scheme.
static MESSAGE_SERVERS: &[&MessageServerKind] = &[
    &arriero_jms::MEMORY_BROKER,
    &arriero_mqtt::MEMORY_BROKER,
    &arriero_mail::MEMORY_SERVER,
    &arriero_aws::S3_MEMORY_SERVER,
    &arriero_aws::SQS_MEMORY_SERVER,
];

/// One entry of `servers`.
#[derive(Debug)]
pub struct ServerPlan {
    pub host: EcoString,
    pub kind: ServerKind,
    /// The endpoints of its kind. None of them needs a stub.
    pub endpoints: Vec<Glob>,
}

/// What kind of server it is, and how it is set up.
#[derive(Debug)]
pub enum ServerKind {
    /// An SFTP or an FTP server.
    Files {
        schemes: &'static [&'static str],
        credentials: ServerCredentials,
        folders: Vec<Text>,
    },
    Kafka {
        partitions: u16,
    },
    Messages(&'static MessageServerKind),
}

options! {
    /// What a `send` to a topic takes beside its headers and its body.
    pub struct RecordOptions {
        /// The record's key.
        "key" => key: Option<EcoString>,
        /// The record's partition; by default, that of its key.
        "partition" => partition: Option<i32>,
    }
}

impl ServerKind {
    fn read(settings: &mut Settings) -> Option<ServerKind> {
        let name: Text = settings.option("kind", None)?;
        if same_name(&name, "sftp") {
            let key = settings.option("key", None);
            return ServerKind::read_files(&["sftp"], key, settings);
        }
        if same_name(&name, "ftp") {
            return ServerKind::read_files(&["ftp", "ftps"], Some(None), settings);
        }
        if same_name(&name, "kafka") {
            return ServerKind::read_kafka(settings);
        }
        if let Some(kind) = MESSAGE_SERVERS.iter().find(|kind| same_name(&name, kind.name)) {
            return Some(ServerKind::Messages(kind));
        }
        let mut names = vec!["sftp", "ftp", "kafka"];
        names.extend(MESSAGE_SERVERS.iter().map(|kind| kind.name));
        let message = format!("`{name}` is not one of `{}`", names.join("`, `"));
        settings.loader.report.refuse(invalid(name.span(), message).suggest(&name, names))
    }

    fn read_files(
        schemes: &'static [&'static str],
        key: Option<Option<Text>>,
        settings: &mut Settings,
    ) -> Option<ServerKind> {
        let loader = settings.loader;
        let password = settings.option("password", None);
        let folders = settings.list("folders");
        let folders = folders.iter().filter_map(|node| loader.text("folders", node)).collect();
        let key = match key? {
            None => None,
            Some(text) => {
                Some(loader.report.ok(ServerCredentials::parse_key(&text).ok_or_else(|| {
                    let help = "write it as `known_hosts` does after the host: `ssh-ed25519 AAAA…`";
                    invalid(text.span(), "this is not a public key").help(help)
                }))?)
            }
        };
        Some(ServerKind::Files {
            schemes,
            credentials: ServerCredentials { password: password?, key },
            folders,
        })
    }

    fn read_kafka(settings: &mut Settings) -> Option<ServerKind> {
        let partitions = settings.option("partitions", Some("1"))?;
        if partitions == 0 {
            let error = invalid(settings.owner.span(), "`partitions` must be at least 1");
            return settings.loader.report.refuse(error);
        }
        Some(ServerKind::Kafka { partitions })
    }

    fn schemes(&self) -> &'static [&'static str] {
        match self {
            ServerKind::Files { schemes, .. } => schemes,
            ServerKind::Kafka { .. } => &["kafka"],
            ServerKind::Messages(kind) => kind.schemes,
        }
    }

    fn has_files(&self) -> bool {
        matches!(self, ServerKind::Files { .. })
    }

    fn is_kafka(&self) -> bool {
        matches!(self, ServerKind::Kafka { .. })
    }
}

impl Suite {
    /// Reads `servers`, once the services are known.
    pub(super) fn read_servers(&mut self, settings: &mut Settings) {
        let loader = settings.loader;
        for (host, node) in entries(settings, "servers") {
            let Some(kind) = map(loader, &host, node, ServerKind::read) else { continue };
            if let ServerKind::Messages(MessageServerKind { name, schemes, .. }) = kind
                && self.servers.iter().any(|other| other.kind.schemes() == *schemes)
            {
                let message = format!("a suite can have only one server of the kind `{name}`");
                loader.report.add(invalid(host.span(), message));
            }
            if kind.is_kafka() && self.has_broker() {
                loader.report.add(invalid(host.span(), "a suite can have only one Kafka broker"));
            }
            if self.services.iter().any(|(service, _)| service == host.value()) {
                loader
                    .report
                    .add(invalid(host.span(), format!("a service is also named `{host}`")));
            }
            let endpoints = kind.schemes().iter().map(|it| Glob::endpoint(&format!("{it}:*")));
            let (host, endpoints) = (host.value().clone(), endpoints.collect());
            self.servers.push(ServerPlan { host, kind, endpoints });
        }
    }

    /// Whether an endpoint's server is in memory.
    pub fn serves(&self, uri: &Uri) -> bool {
        self.servers.iter().any(|server| server.kind.schemes().contains(&&*uri.scheme))
    }

    fn has_broker(&self) -> bool {
        self.servers.iter().any(|server| server.kind.is_kafka())
    }

    /// The server's index and the path, for `sftp://host/path` or `ftp://…`. A user and a port may be written too.
    fn remote_path(&self, text: &Text) -> Option<Result<(usize, EcoString), Diagnostic>> {
        let (scheme, address) = text.split_once(':')?;
        let kind =
            ["sftp", "ftp"].into_iter().find(|kind| *kind == scheme.trim_end_matches('s'))?;
        let address = address.trim_start_matches('/');
        let (authority, path) = address.split_once('/').unwrap_or((address, ""));
        let host = authority.rsplit('@').next()?.split(':').next()?;
        let servers = self.servers.iter().enumerate().filter(|(_, it)| it.kind.has_files());
        Some(match servers.clone().find(|(_, it)| it.host.eq_ignore_ascii_case(host)) {
            Some(_) if path.is_empty() => {
                let help = format!("write it as in `{scheme}://{host}/folder/name`");
                Err(invalid(text.span(), "this names no file").help(help))
            }
            Some((index, _)) => Ok((index, path.into())),
            None => Err(invalid(
                text.span(),
                format!("no {} server is named `{host}`", kind.to_uppercase()),
            )
            .help(format!("add `{host}: {{kind: {kind}}}` under `servers`"))
            .suggest(host, servers.map(|(_, it)| it.host.as_str()))),
        })
    }

    /// Where a `send` goes, if that is to one of the servers.
    pub(super) fn server_target(
        &self,
        text: &Text,
        settings: &mut Settings,
    ) -> Option<Result<Target, Diagnostic>> {
        if let Some(topic) = text.strip_prefix("kafka:").filter(|_| self.has_broker()) {
            return Some(Ok(Target::Topic(topic.into(), RecordOptions::read(settings)?)));
        }
        if let Some((server, address)) = self.message_address(text) {
            return Some(Ok(Target::Address(server, address)));
        }
        if !self.servers.iter().any(|server| server.kind.has_files()) {
            return None;
        }
        Some(self.remote_path(text)?.map(|(server, path)| Target::RemoteFile(server, path)))
    }

    /// The server's index and the address there, for an endpoint such as `jms:orders`.
    fn message_address(&self, text: &str) -> Option<(usize, EcoString)> {
        let (scheme, address) = text.split_once(':')?;
        let index = self.servers.iter().position(|server| {
            matches!(server.kind, ServerKind::Messages(kind) if kind.schemes.contains(&scheme))
        })?;
        Some((index, address.strip_prefix("//").unwrap_or(address).into()))
    }

    /// What a `messages` check looks at.
    pub(super) fn messages_subject(&self, text: &Text, loader: Loader) -> Option<Subject> {
        if let Some((server, address)) = self.message_address(text) {
            return Some(Subject::Messages(server, address));
        }
        let scheme = text.split(':').next().unwrap_or_default();
        let help = match MESSAGE_SERVERS.iter().find(|kind| kind.schemes.contains(&scheme)) {
            Some(MessageServerKind { name, .. }) => {
                format!("add `{name}: {{kind: {name}}}` under `servers`")
            }
            None => "write an endpoint of a server under `servers`, as in `jms:orders`".into(),
        };
        let message = format!("the suite has no server with the messages of `{text}`");
        loader.report.refuse(invalid(text.span(), message).help(help))
    }

    /// What a `files` check looks at: the project, or a server.
    pub(super) fn files_subject(&self, text: &Text, loader: Loader) -> Option<Subject> {
        let Some(remote) = self.remote_path(text) else {
            return Some(Subject::Files(Glob::path(text)));
        };
        let (server, path) = loader.report.ok(remote)?;
        Some(Subject::RemoteFiles(server, Glob::path(&path)))
    }

    /// The topic or the group that a check names.
    pub(super) fn name_on_broker(&self, text: &Text, loader: Loader) -> Option<EcoString> {
        if !self.has_broker() {
            let error = invalid(text.span(), "the suite has no Kafka broker to look at");
            return loader.report.refuse(error.help("add `kafka: {kind: kafka}` under `servers`"));
        }
        Some(text.strip_prefix("kafka:").unwrap_or(text).into())
    }
}
