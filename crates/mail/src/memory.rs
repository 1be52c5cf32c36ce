//! A mail server in memory, for `arriero test`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::endpoint::{BoxFuture, Wiring};
use arriero_core::exchange::{Message, Name};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_runtime::message_server::{MessageServer, MessageServerKind, StoredMessage};
use arriero_runtime::operation_hook::{OperationHook, ServerOperation, unless_crashed};
use parking_lot::Mutex;

use crate::address::Mailbox;
use crate::endpoint::Server;
use crate::mail::Mail;
use crate::producer::{Transport, cannot_connect, connection_lost};

/// A server for every host. An address is a recipient's, or `*` for all of them.
pub static MEMORY_SERVER: MessageServerKind = MessageServerKind {
    name: "smtp",
    schemes: &["smtp", "smtps"],
    new: |_| Arc::new(MemoryServer::default()),
};

#[derive(Default)]
struct MemoryServer {
    is_down: AtomicBool,
    mails: Mutex<Vec<Mail>>,
}

impl MessageServer for MemoryServer {
    fn provide(self: Arc<Self>, wiring: &Wiring) {
        wiring.provide(self);
    }

    fn set_up(&self, is_up: bool) {
        self.is_down.store(!is_up, Relaxed);
    }

    fn add(&self, _: &str, _: Message) -> Result<(), String> {
        Err("no route can read mail, so a suite cannot send any".into())
    }

    fn messages(&self, address: &str) -> Vec<StoredMessage> {
        let is_wanted = |it: &Mailbox| address == "*" || it.address.eq_ignore_ascii_case(address);
        let mails = self.mails.lock();
        let mails = mails.iter().filter(|mail| mail.recipients().any(is_wanted));
        mails.map(|mail| StoredMessage { message: as_message(mail), is_pending: true }).collect()
    }
}

fn as_message(mail: &Mail) -> Message {
    let mut message = Message::default();
    message.set_body(&*String::from_utf8_lossy(&mail.body));
    let headers = &mut message.headers;
    for (name, value) in &mail.headers {
        headers.set(&Name::new(name.clone()), value.clone());
    }
    for (name, mailboxes) in [
        ("From", std::slice::from_ref(&mail.from)),
        ("To", &mail.to),
        ("Cc", &mail.cc),
        ("Bcc", &mail.bcc),
        ("Reply-To", &mail.reply_to),
    ] {
        if !mailboxes.is_empty() {
            let text = Vec::from_iter(mailboxes.iter().map(Mailbox::to_string)).join(", ");
            headers.set(&Name::new(name), text);
        }
    }
    headers.set_or_remove(&Name::new("Subject"), mail.subject.clone().into());
    headers.set(&Name::new("Content-Type"), mail.content_type.clone());
    message
}

/// One endpoint's client of the server in memory.
pub(crate) struct MemoryTransport {
    wanted: Server,
    server: Arc<MemoryServer>,
    hook: Arc<OperationHook>,
}

impl MemoryTransport {
    /// The client for `wanted`, if the application's mail server is in memory.
    pub(crate) fn find(wanted: &Server, wiring: &Wiring) -> Option<MemoryTransport> {
        let server = wiring.find()?;
        Some(MemoryTransport { wanted: wanted.clone(), server, hook: OperationHook::of(wiring) })
    }

    fn deliver(&self, mail: &Mail) -> Result<(), Fault> {
        let MemoryTransport { wanted, server, hook } = self;
        if server.is_down.load(Relaxed) {
            let cause = fault!("java.net.ConnectException", "Connection refused");
            return Err(cannot_connect(wanted, cause));
        }
        let keep = || {
            server.mails.lock().push(mail.clone());
            Ok(())
        };
        let lost = || connection_lost(wanted, "Connection reset");
        hook.run(ServerOperation::SendMessage, &format!("smtp:{}", wanted.host), keep, lost)
    }
}

impl Transport for MemoryTransport {
    fn send<'a>(&'a self, mail: &'a Mail) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move { unless_crashed(self.deliver(mail)).await })
    }
}
