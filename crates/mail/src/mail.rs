//! The mail that a message becomes.

use arriero_core::exchange::{Exchange, Name, Origin, credentials, names};
use arriero_core::value::{Charset, Fault, Value, strings};
use arriero_core::{difference, fault};
use ecow::{EcoBytes, EcoString, eco_format};

use crate::address::{Mailbox, Mailboxes};
use crate::endpoint::MailOptions;

static RECIPIENTS: [Name; 3] = [Name::known("To"), Name::known("Cc"), Name::known("Bcc")];
static FROM: Name = Name::known("From");
static SENDER: Name = Name::known("Sender");
static REPLY_TO: Name = Name::known("Reply-To");
static SUBJECT: Name = Name::known("Subject");
static CONTENT_TYPE: Name = Name::known("contentType");

/// The headers that are never copied as they are, since the mail has its own.
const OWN_HEADERS: [&str; 11] = [
    "to",
    "cc",
    "bcc",
    "from",
    "sender",
    "reply-to",
    "subject",
    "content-type",
    "content-transfer-encoding",
    "message-id",
    "mime-version",
];

/// A mail. None of its headers holds a line break.
#[derive(Clone, Debug)]
pub(crate) struct Mail {
    /// Its `Message-ID`, with the brackets.
    pub id: EcoString,
    pub from: Mailbox,
    pub sender: Option<Mailbox>,
    pub to: Vec<Mailbox>,
    pub cc: Vec<Mailbox>,
    pub bcc: Vec<Mailbox>,
    pub reply_to: Vec<Mailbox>,
    pub subject: Option<EcoString>,
    /// The other headers.
    pub headers: Vec<(EcoString, EcoString)>,
    pub content_type: EcoString,
    pub body: EcoBytes,
    /// Plain text that a reader may show instead of the body.
    pub alternative: Option<EcoString>,
}

impl Mail {
    pub(crate) fn compose(exchange: &Exchange, options: &MailOptions) -> Result<Mail, Fault> {
        let header = |is_used: bool, name: &Name| {
            exchange.message.headers.get(name).filter(|value| is_used && !value.is_null())
        };
        let text = |is_used, name| header(is_used, name).map_or(Ok(None), |it| exchange.text(it));
        let mailbox = |name| {
            text(options.uses_header_from, name)?.map(|text| Mailbox::parse(&text)).transpose()
        };
        let named = RECIPIENTS.each_ref().map(|name| header(options.uses_header_recipients, name));
        let [to, cc, bcc] = if named.iter().any(Option::is_some) {
            named.map(|value| value.map_or(Ok(Vec::new()), |value| mailboxes(value, exchange)))
        } else {
            [&options.to, &options.cc, &options.bcc].map(|written| Ok(written.0.clone()))
        };
        let reply_to = match header(options.uses_header_reply_to, &REPLY_TO) {
            Some(value) => mailboxes(value, exchange)?,
            None => options.reply_to.0.clone(),
        };
        let subject = text(options.uses_header_subject, &SUBJECT)?.or(options.subject.clone());
        let content_type = text(true, &CONTENT_TYPE)?.or(text(true, &names::CONTENT_TYPE)?);
        let content_type = one_line(content_type.as_ref().unwrap_or(&options.content_type));
        let (content_type, body) = content(content_type, exchange)?;
        let from = mailbox(&FROM)?.unwrap_or_else(|| options.from.clone());
        let domain = from.address.split_once('@').map(|(_, domain)| domain);
        let domain = domain.filter(|domain| domain.is_ascii()).unwrap_or("localhost");
        let alternative_header = Name::new(options.alternative_header.clone());
        let mail = Mail {
            id: eco_format!("<{}@{domain}>", exchange.context.new_id()),
            from,
            sender: mailbox(&SENDER)?,
            to: to?,
            cc: cc?,
            bcc: bcc?,
            reply_to,
            subject: subject.as_deref().map(one_line),
            headers: other_headers(exchange, options)?,
            content_type,
            body,
            alternative: text(true, &alternative_header)?,
        };
        if mail.recipients().next().is_none() {
            let message = "The mail message does not have any recipients set.";
            return Err(fault!("java.lang.IllegalArgumentException", "{message}"));
        }
        Ok(mail)
    }

    /// Everyone who gets it.
    pub(crate) fn recipients(&self) -> impl Iterator<Item = &Mailbox> {
        self.to.iter().chain(&self.cc).chain(&self.bcc)
    }
}

/// The text of each item of a list, or of any other value.
fn texts(value: &Value, exchange: &Exchange) -> Result<Vec<EcoString>, Fault> {
    let items = if let Value::List(list) = value { &list[..] } else { std::slice::from_ref(value) };
    items.iter().filter_map(|item| exchange.text(item).transpose()).collect()
}

fn mailboxes(value: &Value, exchange: &Exchange) -> Result<Vec<Mailbox>, Fault> {
    let mut all = Vec::new();
    for text in texts(value, exchange)? {
        all.extend(Mailboxes::from_text(&text)?.0);
    }
    Ok(all)
}

fn other_headers(
    exchange: &Exchange,
    options: &MailOptions,
) -> Result<Vec<(EcoString, EcoString)>, Fault> {
    let mut headers = Vec::new();
    for (name, value) in exchange.message.headers.iter() {
        let is_own = OWN_HEADERS.iter().any(|own| name.eq_ignore_ascii_case(own))
            || name.eq_ignore_ascii_case(&options.alternative_header);
        if is_own || value.is_null() || strings::starts_ignoring_case(name, "camel") {
            continue;
        }
        let is_field_name = name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':');
        if name.origin() != Origin::Route || credentials::is_secret(name) || !is_field_name {
            difference::MAIL_HEADERS.announce();
            continue;
        }
        let values = texts(value, exchange)?;
        headers.extend(values.iter().map(|text| (EcoString::from(&**name), one_line(text))));
    }
    Ok(headers)
}

/// A header's value with nothing that could end it. As in Camel, a line break is dropped.
fn one_line(text: &str) -> EcoString {
    text.chars().filter(|&letter| letter == '\t' || !letter.is_control()).collect()
}

/// The body's bytes, and their media type with the character set that they are in.
fn content(media_type: EcoString, exchange: &Exchange) -> Result<(EcoString, EcoBytes), Fault> {
    let body = exchange.body();
    let is_text_type = strings::starts_ignoring_case(&media_type, "text/");
    if let Some(bytes) = body.as_bytes().filter(|it| !is_text_type && str::from_utf8(it).is_err()) {
        difference::MAIL_CHARSET.announce();
        return Ok((media_type, bytes.clone()));
    }
    let text = exchange.text(body)?.unwrap_or_default();
    let mut parameters = media_type.split(';').filter_map(|parameter| parameter.split_once('='));
    let written = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
    if let Some((_, name)) = written {
        let name = name.trim().trim_matches('"');
        let charset = Charset::named(name)
            .ok_or_else(|| fault!("java.io.UnsupportedEncodingException", "{name}"))?;
        return Ok((media_type.clone(), charset.encode(&text)?));
    }
    let charset = match exchange.named_charset()? {
        Some(charset) => charset,
        None if text.is_ascii() || !is_text_type => return Ok((media_type, text.into())),
        None => {
            difference::MAIL_CHARSET.announce();
            Charset::UTF_8
        }
    };
    Ok((eco_format!("{media_type}; charset={}", charset.name()), charset.encode(&text)?))
}
