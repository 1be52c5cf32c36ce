//! One task for each connection, which reads while it writes, and sends all that has gathered
//! since its last turn in one write.

use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use arriero_core::fault;
use arriero_core::options::within;
use arriero_core::value::Fault;
use bytes::BytesMut;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWrite};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{Sleep, sleep, timeout};

use crate::Address;
use crate::stream::{self, Stream};

const READ_SIZE: usize = 64 << 10;
/// How long a broker gets to answer a goodbye.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

/// The state of a conversation with a broker. It does no I/O of its own.
pub trait Protocol: Send + 'static {
    /// Takes the whole packets at the start of `input`. An error ends the connection.
    fn receive(&mut self, input: &mut BytesMut) -> Result<(), Fault>;

    /// Whether it has room for more input.
    fn has_room(&self) -> bool {
        true
    }

    /// Whether it has bytes to send.
    fn has_output(&self) -> bool;

    /// The bytes to send, for the socket to take.
    fn output(&mut self) -> &mut Vec<u8>;

    /// How the connection is kept alive, once that is agreed.
    fn heartbeat(&self) -> Option<Heartbeat>;

    /// Sends a packet that only shows that the client is there.
    fn send_heartbeat(&mut self);

    /// Tells the broker that the client leaves on purpose.
    fn send_goodbye(&mut self);

    /// Fails everything that waits, since the connection has ended.
    fn end(&mut self, cause: Fault);
}

/// How often a client shows that it is there, and how long its broker may be silent.
#[derive(Clone, Copy)]
pub struct Heartbeat {
    pub period: Duration,
    pub max_silence: Duration,
}

/// A connection that speaks `P`. Dropping it closes it.
pub struct Socket<P: Protocol> {
    state: Arc<Mutex<State<P>>>,
    task: Mutex<Option<JoinHandle<()>>>,
}

struct State<P> {
    protocol: P,
    /// `None` once the connection has ended.
    stream: Option<Box<dyn Stream>>,
    input: BytesMut,
    output: Vec<u8>,
    written: usize,
    waker: Option<Waker>,
    next_heartbeat: Option<Pin<Box<Sleep>>>,
    silence: Duration,
    has_said_goodbye: bool,
}

/// Connects to each address in turn, until a broker accepts within `limit`. `begin` makes a
/// protocol, and the channel on which that tells how its handshake has ended.
pub async fn first_that_answers<P: Protocol>(
    addresses: &[Address],
    limit: Option<Duration>,
    begin: impl Fn(&Address) -> (P, oneshot::Receiver<Result<(), Fault>>),
) -> Result<Socket<P>, Fault> {
    let mut failure = closed();
    for address in addresses {
        let (protocol, handshake) = begin(address);
        let connected = within(limit, async {
            let socket = Socket::open(address, protocol).await?;
            handshake.await.unwrap_or_else(|_| Err(closed())).map(|()| socket)
        });
        failure = match connected.await {
            Some(Ok(socket)) => return Ok(socket),
            Some(Err(cause)) => cause,
            None => fault!("java.net.SocketTimeoutException", "{address} did not answer in time"),
        };
    }
    Err(failure)
}

impl<P: Protocol> Socket<P> {
    /// Connects, and sends whatever the protocol begins with.
    async fn open(address: &Address, protocol: P) -> Result<Socket<P>, Fault> {
        let state = Arc::new(Mutex::new(State {
            protocol,
            stream: Some(stream::open(address).await?),
            input: BytesMut::new(),
            output: Vec::new(),
            written: 0,
            waker: None,
            next_heartbeat: None,
            silence: Duration::ZERO,
            has_said_goodbye: false,
        }));
        let shared = state.clone();
        let task = tokio::spawn(std::future::poll_fn(move |task| {
            let mut state = shared.lock();
            let Err(cause) = state.advance(task) else { return Poll::Pending };
            state.stream = None;
            state.protocol.end(cause);
            Poll::Ready(())
        }));
        Ok(Socket { state, task: Mutex::new(Some(task)) })
    }

    /// Acts on the protocol. What that leaves to send goes out at the task's next turn.
    pub fn with<T>(&self, action: impl FnOnce(&mut P) -> T) -> T {
        let mut state = self.state.lock();
        let had_room = state.protocol.has_room();
        let result = action(&mut state.protocol);
        if (state.protocol.has_output() || had_room != state.protocol.has_room())
            && let Some(waker) = state.waker.take()
        {
            waker.wake();
        }
        result
    }

    /// Says goodbye, and waits until the broker has read everything before that.
    pub async fn close(&self) {
        let waker = self.state.lock().say_goodbye();
        waker.into_iter().for_each(Waker::wake);
        let Some(mut task) = self.task.lock().take() else { return };
        if timeout(CLOSE_TIMEOUT, &mut task).await.is_err() {
            task.abort();
        }
    }
}

impl<P: Protocol> Drop for Socket<P> {
    /// The runtime may be ending too, so the goodbye cannot be left to the task.
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.say_goodbye();
        let _ = state.poll_write(&mut Context::from_waker(Waker::noop()));
        state.stream = None;
        self.task.get_mut().iter().for_each(JoinHandle::abort);
    }
}

impl<P: Protocol> State<P> {
    fn say_goodbye(&mut self) -> Option<Waker> {
        if !std::mem::replace(&mut self.has_said_goodbye, true) {
            self.protocol.send_goodbye();
        }
        self.waker.take()
    }

    /// Reads and writes until neither can go on.
    fn advance(&mut self, task: &mut Context) -> Result<(), Fault> {
        self.waker = Some(task.waker().clone());
        loop {
            self.keep_alive(task)?;
            let _ = self.poll_write(task).map_err(broken)?;
            let Some(stream) = &mut self.stream else { return Err(closed()) };
            if !self.protocol.has_room() {
                self.silence = Duration::ZERO;
                return Ok(());
            }
            if self.input.capacity() - self.input.len() < READ_SIZE / 8 {
                self.input.reserve(READ_SIZE);
            }
            match pin!(stream.read_buf(&mut self.input)).poll(task).map_err(broken)? {
                Poll::Pending => return Ok(()),
                Poll::Ready(0) => return Err(closed()),
                Poll::Ready(_) => self.silence = Duration::ZERO,
            }
            self.protocol.receive(&mut self.input)?;
        }
    }

    fn poll_write(&mut self, task: &mut Context) -> Poll<io::Result<()>> {
        let Some(stream) = &mut self.stream else { return Poll::Ready(Ok(())) };
        loop {
            if self.written == self.output.len() {
                self.written = 0;
                self.output.clear();
                self.output.shrink_to(READ_SIZE);
                if !self.protocol.has_output() {
                    return Pin::new(stream).poll_flush(task);
                }
                std::mem::swap(&mut self.output, self.protocol.output());
            }
            match ready!(Pin::new(&mut *stream).poll_write(task, &self.output[self.written..]))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => self.written += count,
            }
        }
    }

    fn keep_alive(&mut self, task: &mut Context) -> Result<(), Fault> {
        let Some(Heartbeat { period, max_silence }) = self.protocol.heartbeat() else {
            return Ok(());
        };
        loop {
            let timer = self.next_heartbeat.get_or_insert_with(|| Box::pin(sleep(period)));
            if timer.as_mut().poll(task).is_pending() {
                return Ok(());
            }
            self.next_heartbeat = None;
            if self.silence >= max_silence {
                let seconds = self.silence.as_secs();
                let message = format_args!("The broker has sent nothing for {seconds} seconds");
                return Err(fault!("java.net.SocketTimeoutException", "{message}"));
            }
            self.silence += period;
            if !self.has_said_goodbye {
                self.protocol.send_heartbeat();
            }
        }
    }
}

fn broken(error: io::Error) -> Fault {
    // In TLS 1.3, a broker refuses the client's certificate only after the handshake.
    match error.kind() {
        io::ErrorKind::InvalidData => fault!("javax.net.ssl.SSLException", "{error}"),
        _ => fault!("java.net.SocketException", "{error}"),
    }
}

fn closed() -> Fault {
    fault!("java.io.EOFException", "The broker closed the connection")
}
