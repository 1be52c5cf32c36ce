//! The commands that send one mail.

use arriero_core::value::{Class, Fault};
use arriero_core::{class, fault};
use ecow::eco_format;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::client::AsyncSmtpConnection;
use lettre::transport::smtp::extension::Extension;
use lettre::transport::smtp::response::Response;

use crate::endpoint::Server;
use crate::mail::Mail;
use crate::producer::connection_lost;

const SEND_FAILED: Class = class!("org.eclipse.angus.mail.smtp.SMTPSendFailedException");
const ADDRESS_FAILED: Class = class!("org.eclipse.angus.mail.smtp.SMTPAddressFailedException");
/// A timeout is for each reply, so a large mail gets one more for each this many bytes.
const BYTES_PER_TIMEOUT: usize = 1 << 20;

/// A connection that is logged in. Dropping it closes it.
pub(super) struct Session {
    pub connection: AsyncSmtpConnection,
    pub server: Server,
}

impl Session {
    /// Names the sender.
    pub(super) async fn begin(&mut self, mail: &Mail) -> Result<(), Fault> {
        let mut named =
            mail.recipients().chain([&mail.from]).chain(&mail.reply_to).chain(&mail.sender);
        let is_ascii = named.all(|mailbox| mailbox.address.is_ascii());
        if !is_ascii && !self.connection.server_info().supports_feature(Extension::SmtpUtfEight) {
            let message = "An address is not ASCII, and the server takes no others";
            return Err(fault!("jakarta.mail.internet.AddressException", "{message}"));
        }
        let extension = if is_ascii { "" } else { " SMTPUTF8" };
        self.command(&format!("MAIL FROM:<{}>{extension}\r\n", mail.from.address), SEND_FAILED)
            .await
    }

    /// Names the recipients, and sends the `content` if the server accepts them all.
    pub(super) async fn finish(&mut self, mail: &Mail, content: &[u8]) -> Result<(), Fault> {
        for recipient in mail.recipients() {
            let line = format!("RCPT TO:<{}>\r\n", recipient.address);
            self.command(&line, ADDRESS_FAILED).await.map_err(|cause| {
                if cause.class() != ADDRESS_FAILED {
                    return cause;
                }
                fault!("jakarta.mail.SendFailedException", "Invalid Addresses").caused_by(cause)
            })?;
        }
        self.command("DATA\r\n", SEND_FAILED).await?;
        let mut timeout = self.server.timeout;
        timeout.0 = timeout.0.saturating_mul(1 + (content.len() / BYTES_PER_TIMEOUT) as i64);
        let reply = timeout.within(self.connection.message(content)).await;
        self.check(reply, SEND_FAILED)
    }

    async fn command(&mut self, line: &str, refusal: Class) -> Result<(), Fault> {
        let reply = self.server.timeout.within(self.connection.command(line)).await;
        self.check(reply, refusal)
    }

    /// A reply that refuses is an exception of the class `refusal`. `None` is a timeout.
    fn check(&self, reply: Option<Result<Response, Error>>, refusal: Class) -> Result<(), Fault> {
        let Some(reply) = reply else {
            return Err(fault!("jakarta.mail.MessagingException", "Exception reading response")
                .caused_by(fault!("java.net.SocketTimeoutException", "Read timed out")));
        };
        reply.map(drop).map_err(|error| match error.status() {
            Some(code) => Fault::new(refusal, Some(eco_format!("{error}")))
                .with("returnCode", i32::from(u16::from(code))),
            None => connection_lost(&self.server, error),
        })
    }
}

/// The failure of a command that comes before any mail.
pub(super) fn failure(server: &Server, error: &Error) -> Fault {
    match error.status() {
        Some(_) => fault!("jakarta.mail.MessagingException", "{server} answered: {error}"),
        None => connection_lost(server, error),
    }
}
