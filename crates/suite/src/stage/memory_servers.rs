//! The servers in memory of one case. They outlast any stop of a service.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{self, Clock, Name};
use arriero_file::{MemoryServer, MemoryServers};
use arriero_kafka::{MemoryBroker, RecordContent};
use arriero_runtime::message_server::MessageServer;
use arriero_runtime::operation_hook::{OperationHook, ServerOperation};
use serde_json::{Value as Json, json};

use super::Stage;
use super::check::finds_file;
use super::fields::{table_fields, to_json};
use super::process::Process;
use crate::suite::{Case, Glob, Host, Message, RecordOptions, ServerKind, Suite};
use crate::verdict::Kind;
use crate::{Language, translated};

enum Server {
    Sftp(Arc<MemoryServer>),
    Kafka(Arc<MemoryBroker>),
    Messages(Arc<dyn MessageServer>),
}

/// One server for each of the suite's.
pub(super) struct Servers {
    all: Vec<Server>,
    /// How many operations the services have made on them.
    operations: AtomicU64,
}

impl Servers {
    /// Servers with no files and no records.
    pub(super) fn new(suite: &Suite, case: &Case, clock: Clock) -> Servers {
        let all = suite.servers.iter().map(|plan| match &plan.kind {
            ServerKind::Files { credentials, folders, .. } => {
                let server = MemoryServer::new(&plan.host, credentials.clone(), clock);
                for folder in folders {
                    server.tree.add_folder(folder).expect("no file is in its way yet");
                }
                Server::Sftp(Arc::new(server))
            }
            ServerKind::Kafka { partitions } => {
                Server::Kafka(Arc::new(MemoryBroker::new(&plan.host, *partitions, clock)))
            }
            ServerKind::Messages(kind) => Server::Messages((kind.new)(clock)),
        });
        let servers = Servers { all: all.collect(), operations: AtomicU64::new(0) };
        for index in 0..servers.all.len() {
            servers.set_up(index, !case.begins_stopped(Host::Server(index)));
        }
        servers
    }

    /// Has a service's endpoints use them.
    pub(super) fn provide(&self, wiring: &Wiring) {
        let sftp = (0..self.all.len()).filter_map(|index| self.sftp(index).cloned());
        wiring.provide(Arc::new(MemoryServers(sftp.collect())));
        if let Some(broker) = self.broker() {
            wiring.provide(broker.clone());
        }
        for server in (0..self.all.len()).filter_map(|index| self.message_server(index)) {
            server.clone().provide(wiring);
        }
    }

    /// Starts or stops one.
    pub(super) fn set_up(&self, index: usize, is_up: bool) {
        match &self.all[index] {
            Server::Sftp(server) => server.set_up(is_up),
            Server::Kafka(broker) => broker.set_up(is_up),
            Server::Messages(server) => server.set_up(is_up),
        }
    }

    pub(super) fn operations(&self) -> u64 {
        self.operations.load(Relaxed)
    }

    /// Whether a consumer group is about to share out its partitions again.
    pub(super) fn is_rebalancing(&self) -> bool {
        self.broker().is_some_and(|broker| broker.is_rebalancing())
    }

    pub(super) fn add_file(
        &self,
        index: usize,
        path: &str,
        message: &Message,
    ) -> Result<(), String> {
        let server = self.sftp(index).expect("the suite has checked its kind");
        server.tree.add_file(path, message.text.as_bytes()).map_err(|error| error.to_string())
    }

    pub(super) fn add_record(
        &self,
        topic: &str,
        options: &RecordOptions,
        message: &Message,
    ) -> Result<(), String> {
        let headers = message.headers.iter();
        let content = RecordContent {
            key: options.key.as_ref().map(|key| key.as_bytes().into()),
            value: message
                .body
                .as_ref()
                .filter(|it| !it.is_null())
                .map(|_| message.text.as_bytes().into()),
            headers: headers
                .map(|(name, it)| (name.value().clone(), it.as_bytes().into()))
                .collect(),
            timestamp: None,
        };
        let broker = self.broker().expect("the suite has checked that there is one");
        broker.append(topic, options.partition, content).map(drop).map_err(|fault| fault.brief())
    }

    pub(super) fn add_message(
        &self,
        index: usize,
        address: &str,
        message: &Message,
    ) -> Result<(), String> {
        let mut sent = exchange::Message::default();
        if message.body.as_ref().is_some_and(|body| !body.is_null()) {
            sent.set_body(&*message.text);
        }
        for (name, value) in &message.headers {
            sent.headers.set(&Name::new(name.value().clone()), value.value().clone());
        }
        self.message_server(index).expect("the suite has checked its kind").add(address, sent)
    }

    /// What a `messages` check finds.
    pub(super) fn messages(&self, index: usize, address: &str) -> Vec<Json> {
        let found = self.message_server(index).into_iter().flat_map(|it| it.messages(address));
        let found = found.map(|it| {
            json!({
                "headers": table_fields(&it.message.headers, str::to_ascii_lowercase),
                "body": to_json(it.message.body()),
                "pending": it.is_pending,
            })
        });
        found.collect()
    }

    /// What a `files` check finds on a server.
    pub(super) fn files(&self, index: usize, pattern: &Glob) -> Vec<Json> {
        let files = self.sftp(index).map(|it| it.tree.files(|path| finds_file(pattern, path)));
        let files = files.into_iter().flatten().map(|(name, file)| {
            let (body, temporary) = (String::from_utf8_lossy(&file.bytes), &file.temporary_name);
            json!({"name": &*name, "body": body, "temporaryName": temporary.as_deref()})
        });
        files.collect()
    }

    /// What a `records` check finds.
    pub(super) fn records(&self, topic: &str) -> Vec<Json> {
        let records = self.broker().into_iter().flat_map(|broker| broker.records(topic));
        let records = records.map(|record| {
            let RecordContent { key, value, headers, .. } = &record.content;
            let headers = headers.iter().map(|(name, it)| {
                (name.to_ascii_lowercase().to_string(), String::from_utf8_lossy(it))
            });
            json!({
                "key": key.as_deref().map(String::from_utf8_lossy),
                "headers": headers.collect::<Json>(),
                "body": value.as_deref().map(String::from_utf8_lossy),
                "partition": record.partition,
                "offset": record.offset,
            })
        });
        records.collect()
    }

    /// What an `offsets` check finds.
    pub(super) fn offsets(&self, group: &str) -> Vec<Json> {
        let offsets = self.broker().into_iter().flat_map(|broker| broker.offsets(group));
        let offsets = offsets.map(|it| {
            json!({
                "topic": &*it.topic,
                "partition": it.partition,
                "committed": it.committed,
                "end": it.end,
                "lag": it.end - it.committed.unwrap_or(0),
            })
        });
        offsets.collect()
    }

    fn sftp(&self, index: usize) -> Option<&Arc<MemoryServer>> {
        match &self.all[index] {
            Server::Sftp(server) => Some(server),
            _ => None,
        }
    }

    fn message_server(&self, index: usize) -> Option<&Arc<dyn MessageServer>> {
        match &self.all[index] {
            Server::Messages(server) => Some(server),
            _ => None,
        }
    }

    fn broker(&self) -> Option<&Arc<MemoryBroker>> {
        self.all.iter().find_map(|server| match server {
            Server::Kafka(broker) => Some(broker),
            _ => None,
        })
    }
}

impl Stage {
    /// The hook that puts one service's operations on the timeline, or before the injector.
    pub(super) fn operation_hook(
        &self,
        service: usize,
        process: Option<Arc<Process>>,
    ) -> OperationHook {
        let suite = &self.submission.suite;
        let (host, language) = (suite.services[service].0.clone(), suite.language);
        let (servers, clock) = (self.servers.clone(), self.clock);
        let journal = self.journal.clone();
        OperationHook(Box::new(move |operation, subject| {
            servers.operations.fetch_add(1, Relaxed);
            if let Some(process) = &process {
                return process.server_fault(operation, subject);
            }
            journal.note(
                clock.elapsed(),
                &host,
                Kind::Call,
                &describe(operation, subject, language)?,
            );
            None
        }))
    }
}

/// An operation on a server in memory, in words.
fn describe(operation: ServerOperation, subject: &str, language: Language) -> Option<String> {
    Some(match operation {
        ServerOperation::WriteFile => {
            translated!(language, "writes {subject}", "escribe {subject}")
        }
        ServerOperation::RenameFile => {
            translated!(language, "renames a file to {subject}", "renombra un archivo a {subject}")
        }
        ServerOperation::RemoveFile => {
            translated!(language, "deletes {subject}", "borra {subject}")
        }
        ServerOperation::SendRecord => {
            translated!(language, "sends a record to {subject}", "publica un registro en {subject}")
        }
        ServerOperation::SendMessage => {
            translated!(language, "sends a message to {subject}", "envía un mensaje a {subject}")
        }
        ServerOperation::AcknowledgeMessage => {
            translated!(language, "acknowledges {subject}", "confirma {subject}")
        }
        ServerOperation::ReceiveRecord | ServerOperation::ReceiveMessage => {
            translated!(language, "receives {subject}", "recibe {subject}")
        }
        ServerOperation::CommitOffsets => {
            translated!(language, "commits {subject}", "confirma {subject}")
        }
        _ => return None,
    })
}
