//! Requests and replies on one connection.

use std::io;

use arriero_core::difference;
use bytes::BytesMut;
use ecow::{EcoString, eco_format};
use fallible_iterator::FallibleIterator;
use postgres_protocol::Oid;
use postgres_protocol::message::backend::{DataRowBody, ErrorResponseBody, Message};
use postgres_protocol::message::frontend;
use sqlx::error::BoxDynError;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::driver::ServerFailure;
use crate::{Dialect, faults};

/// The least room that a read is given.
const READ_SIZE: usize = 8 << 10;

/// A TCP stream, with or without TLS.
pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(super) struct Wire {
    stream: Box<dyn Stream>,
    received: BytesMut,
    pub status: TransactionStatus,
    /// The server's process, as the login named it.
    pub process_id: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TransactionStatus {
    Usable,
    /// The server refuses every statement but a rollback.
    Failed,
}

/// The result of the last statement of a request.
#[derive(Default)]
pub(super) struct Reply {
    pub columns: Vec<Column>,
    pub rows: Vec<DataRowBody>,
    /// How many rows it changed.
    pub count: i64,
}

pub(super) struct Column {
    pub name: EcoString,
    pub oid: Oid,
}

impl Wire {
    pub(super) fn new(stream: Box<dyn Stream>) -> Wire {
        Wire { stream, received: BytesMut::new(), status: TransactionStatus::Usable, process_id: 0 }
    }

    pub(super) async fn send(&mut self, request: &[u8]) -> io::Result<()> {
        self.stream.write_all(request).await?;
        self.stream.flush().await
    }

    pub(super) async fn receive(&mut self) -> io::Result<Message> {
        loop {
            if let Some(message) = Message::parse(&mut self.received)? {
                return Ok(message);
            }
            self.received.reserve(READ_SIZE);
            if self.stream.read_buf(&mut self.received).await? == 0 {
                let message = "the server closed the connection";
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
            }
        }
    }

    /// Runs text as it is, with any number of statements.
    pub(super) async fn query(&mut self, sql: &str) -> sqlx::Result<Reply> {
        let mut request = BytesMut::new();
        frontend::query(sql, &mut request).map_err(|error| sqlx::Error::Encode(error.into()))?;
        self.exchange(&request).await
    }

    /// Sends a request and reads its reply to the end, so that the connection is free afterwards.
    pub(super) async fn exchange(&mut self, request: &[u8]) -> sqlx::Result<Reply> {
        self.send(request).await?;
        let mut reply = Reply::default();
        let mut failure = None;
        loop {
            match self.receive().await? {
                Message::BindComplete => reply = Reply::default(),
                Message::RowDescription(description) => {
                    let columns = description.fields().map(|field| {
                        Ok(Column { name: field.name().into(), oid: field.type_oid() })
                    });
                    reply = Reply { columns: columns.collect()?, ..Reply::default() };
                }
                Message::DataRow(row) => reply.rows.push(row),
                Message::CommandComplete(done) => {
                    let last_word = done.tag()?.rsplit(' ').next().unwrap_or_default();
                    reply.count = last_word.parse().unwrap_or(0);
                }
                Message::ErrorResponse(body) => match read_failure(&body)? {
                    error if error.is_fatal => return Err(error.into()),
                    error => failure = Some(error),
                },
                Message::CopyInResponse(_) | Message::CopyOutResponse(_) => {
                    let refusal = "arriero does not support COPY with STDIN or STDOUT";
                    return Err(sqlx::Error::Decode(refusal.into()));
                }
                Message::ReadyForQuery(ready) => {
                    self.status = match ready.status() {
                        b'E' => TransactionStatus::Failed,
                        _ => TransactionStatus::Usable,
                    };
                    return failure.map_or(Ok(reply), |error| Err(error.into()));
                }
                _ => {}
            }
        }
    }
}

/// The text of each column of a row, or `None` for a null.
pub(super) fn cells(row: &DataRowBody) -> impl Iterator<Item = Result<Option<&str>, BoxDynError>> {
    row.ranges().iterator().map(|range| match range? {
        Some(range) => Ok(Some(str::from_utf8(&row.buffer()[range])?)),
        None => Ok(None),
    })
}

/// An error that the server sent. Its detail is left out, since that repeats a row's values and
/// this text gets logged.
pub(super) fn read_failure(body: &ErrorResponseBody) -> io::Result<ServerFailure> {
    let mut is_fatal = false;
    let mut state = String::new();
    let mut message = String::new();
    let mut hint = String::new();
    let mut has_detail = false;
    let mut fields = body.fields();
    while let Some(field) = fields.next()? {
        let text = String::from_utf8_lossy(field.value_bytes()).into_owned();
        match field.type_() {
            // `S` is in the server's language and `V` never is. A pooler sends only `S`.
            b'S' | b'V' => is_fatal = matches!(text.as_str(), "FATAL" | "PANIC"),
            b'C' => state = text,
            b'M' => message = text,
            b'D' => has_detail = true,
            b'H' => hint = format!("\n  Hint: {text}"),
            _ => {}
        }
    }
    let severity = if is_fatal { "FATAL" } else { "ERROR" };
    let message = eco_format!("{severity}: {message}{hint}");
    let mut fault = faults::driver(Dialect::Postgres, &state, 0, message);
    if has_detail {
        fault = fault.with_other_message_in_camel(&difference::SQL_ERROR_DETAIL);
    }
    Ok(ServerFailure { fault, is_fatal, undid_transaction: false })
}
