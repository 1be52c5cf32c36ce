//! A TLS connection in the form that lettre takes.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};

use lettre::transport::smtp::client::AsyncTokioStream;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

#[derive(Debug)]
pub(super) struct TlsStream {
    /// What is read before anything of the server's.
    prefix: &'static [u8],
    inner: tokio_rustls::client::TlsStream<TcpStream>,
}

impl TlsStream {
    pub(super) fn new(inner: tokio_rustls::client::TlsStream<TcpStream>) -> TlsStream {
        TlsStream { prefix: b"", inner }
    }

    /// Adds the greeting that lettre waits for, since a server sends none after STARTTLS.
    pub(super) fn after_starttls(self) -> TlsStream {
        TlsStream { prefix: b"220 Ready\r\n", ..self }
    }
}

impl AsyncTokioStream for TlsStream {
    fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.inner.get_ref().0.peer_addr()
    }
}

impl AsyncRead for TlsStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.prefix.is_empty() {
            return Pin::new(&mut self.inner).poll_read(task, buffer);
        }
        Pin::new(&mut self.prefix).poll_read(task, buffer)
    }
}

impl AsyncWrite for TlsStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.inner).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(task)
    }
}
