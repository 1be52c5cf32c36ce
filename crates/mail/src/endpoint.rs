//! An endpoint's options, and the server that it names.

use std::fmt;

use arriero_core::options;
use arriero_core::options::{
    EndpointDefaults, Millis, OptionTables, Secret, ServerAddress, Settings, Uri,
};
use ecow::EcoString;

use crate::address::{Mailbox, Mailboxes};

pub(crate) const OPTIONS: OptionTables = &[MailOptions::OPTIONS, ServerOptions::OPTIONS];

options! {
    /// What goes in a mail.
    pub struct MailOptions {
        /// The recipients, between commas or semicolons.
        "to" => to: Mailboxes,
        /// Those who get a copy.
        "cc" => cc: Mailboxes,
        /// Those who get a copy, and whom the mail does not name.
        "bcc" => bcc: Mailboxes,
        /// The sender.
        "from" => from: Mailbox = "camel@localhost",
        /// Where replies go, if not to the sender.
        "replyTo" => reply_to: Mailboxes,
        /// The subject.
        "subject" => subject: Option<EcoString>,
        /// The body's media type, unless the header `contentType` or `Content-Type` gives one.
        "contentType" => content_type: EcoString = "text/plain",
        /// The header with a plain text that readers may show instead of the body.
        "alternativeBodyHeader" => alternative_header: EcoString = "CamelMailAlternativeBody",
        /// Whether the headers `To`, `Cc` and `Bcc`, if there is any, replace those three options.
        "useHeaderRecipients" => uses_header_recipients: bool = "false",
        /// Whether the headers `From` and `Sender` name the sender.
        "useHeaderFrom" => uses_header_from: bool = "false",
        /// Whether the header `Reply-To` replaces `replyTo`.
        "useHeaderReplyTo" => uses_header_reply_to: bool = "false",
        /// Whether the header `Subject` replaces `subject`.
        "useHeaderSubject" => uses_header_subject: bool = "false",
    }
}

options! {
    /// The options of a connection.
    pub struct ServerOptions {
        /// The user, unless the URI names one.
        "username" => username: Option<EcoString>,
        /// The user's password.
        "password" => password: Option<Secret>,
        /// How long connecting, and then each reply, may take.
        "connectionTimeout" => timeout: Millis = "30000",
        /// Whether `smtp` changes to TLS before it logs in.
        "mail.smtp.starttls.enable" => starts_tls: bool = "false",
        /// Whether a server that does not offer STARTTLS is refused. By default it is, if STARTTLS is enabled.
        "mail.smtp.starttls.required" => requires_tls: Option<bool>,
        /// Whether `smtp` uses TLS from the start, as `smtps` does.
        "mail.smtp.ssl.enable" => has_tls: bool = "false",
        /// Makes no difference: it logs in whenever it has a user and a password.
        "mail.smtp.auth" => _logs_in: Option<bool>,
        /// The same, for `smtps`.
        "mail.smtps.auth" => _logs_in_over_tls: Option<bool>,
    }
}

/// When a connection changes to TLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tls {
    Never,
    FromStart,
    /// After STARTTLS, if the server offers that.
    IfOffered,
    /// After STARTTLS. Unless that `is_written`, Camel would go on without it.
    Required {
        is_written: bool,
    },
}

/// A mail server, and how to log in to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Server {
    pub host: EcoString,
    pub port: u16,
    pub tls: Tls,
    pub login: Option<(EcoString, Secret)>,
    pub timeout: Millis,
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

/// A loaded `to: smtp:…`.
#[derive(Debug)]
pub(crate) struct Endpoint {
    pub server: Server,
    pub options: MailOptions,
}

pub(crate) fn read_tables(settings: &mut Settings) -> Option<(MailOptions, ServerOptions)> {
    let (mail, server) = (MailOptions::read(settings), ServerOptions::read(settings));
    mail.zip(server)
}

impl Endpoint {
    pub(crate) fn load(uri: &Uri, settings: &mut Settings) -> Option<Endpoint> {
        let is_secure = &uri.scheme == "smtps";
        let (scheme, usual_port) = if is_secure { ("smtps", 465) } else { ("smtp", 25) };
        let loader = settings.loader;
        let defaults = loader.config.beans.find::<EndpointDefaults>(scheme).unwrap_or_default();
        let tables = defaults.apply(scheme, settings).read(read_tables);
        let authority = uri.path.part(uri.path.trim_end_matches('/'));
        let address = ServerAddress::parse(&authority, usual_port, "smtp://user@host:25");
        let ServerAddress { host, port, user, password } = loader.report.ok(address)?;
        let (options, connection) = tables?;
        let tls = match (connection.starts_tls, connection.requires_tls) {
            _ if is_secure || connection.has_tls => Tls::FromStart,
            (_, Some(true)) => Tls::Required { is_written: true },
            (true, None) => Tls::Required { is_written: false },
            (true, Some(false)) => Tls::IfOffered,
            (false, _) => Tls::Never,
        };
        let login = connection.username.or(user).zip(connection.password.or(password));
        let server = Server { host, port, tls, login, timeout: connection.timeout };
        Some(Endpoint { server, options })
    }
}
