//! Commands and transfers on one connection, each within its time.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use arriero_core::fault;
use arriero_core::options::Millis;
use arriero_core::value::{Fault, Value};
use suppaftp::tokio::{AsyncRustlsFtpStream, AsyncRustlsStream, TransferStream};
use suppaftp::types::Response;
use suppaftp::{FtpError, Status};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::ftp::{LoginOptions, refusal};
use crate::storage::REPLY_CODE;

pub(super) const LOST: ErrorKind = ErrorKind::ConnectionAborted;
/// The code with which a server closes a connection.
const CLOSING: u16 = 421;
/// How many bytes must cross within one timeout.
const PIECE: usize = 64 << 10;

pub(super) struct Control {
    stream: AsyncRustlsFtpStream,
    pub options: LoginOptions,
    /// Whether each command has had its whole reply. If not, the next would be given the wrong one.
    is_in_step: bool,
}

/// A reply that is not a refusal.
pub(super) struct Reply {
    pub code: u16,
    /// All of its lines, with their codes.
    pub text: String,
}

impl Control {
    pub(super) fn new(stream: AsyncRustlsFtpStream, options: LoginOptions) -> Control {
        Control { stream, options, is_in_step: true }
    }

    /// Makes every later command fail.
    pub(super) fn abandon(&mut self) {
        self.is_in_step = false;
    }

    pub(super) async fn command(&mut self, verb: &str, argument: &str) -> io::Result<Reply> {
        let line = self.begin(verb, argument)?;
        // No status is expected, so that every reply comes back alike.
        let call = async {
            match self.stream.custom_command(line, &[]).await {
                Ok(response) | Err(FtpError::UnexpectedResponse(response)) => reply(&response),
                Err(error) => Err(failed(error)),
            }
        };
        let outcome = within(self.options.reply_timeout, call).await;
        self.end(outcome)
    }

    /// Runs a command that sends data. The bytes after the first `limit` are dropped.
    pub(super) async fn download(
        &mut self,
        verb: &str,
        argument: &str,
        limit: usize,
    ) -> io::Result<Vec<u8>> {
        let line = self.begin(verb, argument)?;
        let transfer = async {
            let mut data = self.open(line).await?;
            let mut bytes = Vec::new();
            loop {
                bytes.reserve(PIECE);
                let read = async { data.read_buf(&mut bytes).await.map_err(lost) };
                if within(self.options.data_timeout, read).await? == 0 {
                    return self.finish(data).await.map(|()| bytes);
                }
                bytes.truncate(limit);
            }
        };
        let outcome = transfer.await;
        self.end(outcome)
    }

    /// Runs a command that takes data.
    pub(super) async fn upload(
        &mut self,
        verb: &str,
        path: &str,
        pieces: impl Iterator<Item = io::Result<impl AsRef<[u8]>>>,
    ) -> io::Result<()> {
        let line = self.begin(verb, path)?;
        let transfer = async {
            let mut data = self.open(line).await?;
            for piece in pieces {
                for chunk in piece.map_err(lost)?.as_ref().chunks(PIECE) {
                    let write = async { data.write_all(chunk).await.map_err(lost) };
                    within(self.options.data_timeout, write).await?;
                }
            }
            self.finish(data).await
        };
        let outcome = transfer.await;
        self.end(outcome)
    }

    async fn open(&mut self, line: String) -> io::Result<TransferStream<AsyncRustlsStream>> {
        let opening =
            self.stream.custom_data_command(line, &[Status::AboutToSend, Status::AlreadyOpen]);
        let opening = async { opening.await.map(|(_, data)| data).map_err(failed) };
        within(self.options.data_timeout, opening).await
    }

    /// Waits for the server's word that a transfer was whole.
    async fn finish(&mut self, data: TransferStream<AsyncRustlsStream>) -> io::Result<()> {
        within(self.options.reply_timeout, async { data.finish().await.map_err(failed) }).await
    }

    /// The line for a command. Its argument may come from a message, and must not start another.
    fn begin(&mut self, verb: &str, argument: &str) -> io::Result<String> {
        if argument.contains(['\r', '\n', '\0']) {
            let fault = fault!("java.io.IOException", "A name cannot hold a line break or a NUL");
            return Err(io::Error::new(ErrorKind::InvalidInput, fault));
        }
        if !std::mem::take(&mut self.is_in_step) {
            return Err(lost("An earlier command had no reply"));
        }
        Ok(if argument.is_empty() { verb.into() } else { format!("{verb} {argument}") })
    }

    fn end<T>(&mut self, outcome: io::Result<T>) -> io::Result<T> {
        self.is_in_step = !outcome.as_ref().is_err_and(|error| error.kind() == LOST);
        outcome
    }
}

async fn within<T>(limit: Millis, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let timed_out =
        || io::Error::new(LOST, fault!("java.net.SocketTimeoutException", "Read timed out"));
    limit.within(work).await.unwrap_or_else(|| Err(timed_out()))
}

fn reply(response: &Response) -> io::Result<Reply> {
    let text = String::from_utf8_lossy(&response.body).into_owned();
    match text.get(..3).and_then(|code| code.parse().ok()).unwrap_or(CLOSING) {
        code @ 200..400 => Ok(Reply { code, text }),
        ..200 | CLOSING => Err(lost(text.trim_end().escape_debug())),
        code @ (500 | 502 | 504) => {
            Err(io::Error::new(ErrorKind::Unsupported, refusal(code, &text)))
        }
        code => Err(io::Error::other(refusal(code, &text))),
    }
}

/// Whether the server says that a name is "unavailable", which does not tell missing from forbidden.
pub(super) fn is_unavailable(error: &io::Error) -> bool {
    let fault = error.get_ref().and_then(|inner| inner.downcast_ref::<Fault>());
    matches!(fault.and_then(|fault| fault.field(REPLY_CODE)), Some(Value::Int(550 | 553)))
}

pub(super) fn failed(error: FtpError) -> io::Error {
    match error {
        FtpError::UnexpectedResponse(response) => reply(&response)
            .map_or_else(|refused| refused, |it| lost(it.text.trim_end().escape_debug())),
        other => lost(other),
    }
}

/// As in Java, the cause is an `IOException`, which is what routes retry on.
fn lost(why: impl Display) -> io::Error {
    io::Error::new(LOST, fault!("org.apache.commons.net.ftp.FTPConnectionClosedException", "{why}"))
}
