//! One client's connection: its time limits, and when a shutdown must wait for it.

use std::convert::Infallible;
use std::io::{Cursor, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use arriero_core::endpoint::{Busy, Lifecycle};
use ecow::{EcoBytes, eco_format};
use http::header::CONNECTION;
use http::{HeaderValue, Request, Response};
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::io::{self, AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio_rustls::TlsAcceptor;

use super::capacity::{BodyReservation, Capacity};
use super::refusal::Refusal;
use super::request::{Addresses, read_body};
use super::tls::{self, Socket};
use super::{STOPPING, Service};

/// The least that hyper may buffer. Its default would let each connection hold 400 KB.
const BUFFER: usize = 64 << 10;
/// How much of a body counts as progress, so that a very slow client cannot keep a connection.
const MIN_PROGRESS_BYTES: usize = 1024;
/// Longer than clients keep a connection, so that it is they who close it.
const MAX_IDLE: Duration = Duration::from_secs(15 * 60);
/// How often in one wait the limits are checked. One slow timer costs less than one a request.
const TICKS: u32 = 6;

/// The most bytes of a reply that are joined before they are written.
const SMALL_REPLY: usize = 1_024;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Head,
    Body,
    Routing,
    Reply,
}

struct State<'a> {
    phase: Phase,
    waited: Duration,
    /// The bytes of a body that have come during that wait.
    received: usize,
    /// Held from a request's head until its reply is written.
    busy: Option<Busy<&'a Arc<Lifecycle>>>,
    reservation: Option<BodyReservation<'a>>,
}

impl<'a> State<'a> {
    fn new(phase: Phase, busy: Option<Busy<&'a Arc<Lifecycle>>>) -> Self {
        State { phase, waited: Duration::ZERO, received: 0, busy, reservation: None }
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.waited = Duration::ZERO;
        self.received = 0;
    }
}

/// Serves requests until the client leaves or takes too long.
pub(super) async fn serve(
    service: Arc<Service>,
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    _permit: OwnedSemaphorePermit,
) {
    stream.set_nodelay(true).ok();
    let text = |address: io::Result<SocketAddr>| address.ok().map(|at| eco_format!("{at}")).into();
    let remote = stream.peer_addr();
    let is_loopback = remote.as_ref().is_ok_and(|at| at.ip().to_canonical().is_loopback());
    let addresses =
        Addresses { local: text(stream.local_addr()), remote: text(remote), is_loopback };
    let Some(mut stream) = tls::accept(tls.as_ref(), stream).await else { return };
    let state = Mutex::new(State::new(Phase::Head, None));
    let limits = &service.context.config.limits;
    let timeout = Duration::from_millis(limits.http_wait.most as u64);
    let connection = http1::Builder::new()
        // With this, hyper does not drop a route half way when its client hangs up.
        .half_close(true)
        .title_case_headers(true)
        .max_header_size(limits.http_head_size.most)
        .max_buf_size(limits.http_head_size.most.max(BUFFER))
        .max_headers(limits.http_headers.most)
        .header_read_timeout(None)
        .serve_connection(
            TokioIo::new(TrackedSocket { stream: &mut stream, state: &state }),
            service_fn(|request| respond(&service, &state, &addresses, request)),
        );
    tokio::select! {
        biased;
        // A broken connection concerns only that client.
        _ = connection => {}
        () = timed_out(&state, timeout, &service.capacity) => return,
    }
    drop(state);
    // Closing on unread bytes resets the connection, and a client still sending would miss its refusal.
    tokio::time::timeout(timeout / TICKS, io::copy(&mut stream, &mut io::sink())).await.ok();
}

async fn respond<'a>(
    service: &'a Service,
    state: &Mutex<State<'a>>,
    addresses: &Addresses,
    request: Request<Incoming>,
) -> Result<Response<Full<Cursor<EcoBytes>>>, Infallible> {
    // Counted before the check, so that a shutdown either waits for the request or is seen by it.
    let busy = Busy::new(&service.lifecycle);
    let is_late = service.lifecycle.stopping.is_cancelled();
    let busy = if is_late {
        drop(busy);
        None
    } else {
        Some(busy)
    };
    *state.lock() = State::new(Phase::Body, busy);
    let (head, body) = request.into_parts();
    let mut reservation = service.capacity.reserve_body();
    // Even a late request is read: closing on unread bytes would reset the connection.
    let mut reply = match read_body(body, service.max_body_size, &mut reservation).await {
        Ok(_) if is_late => {
            let mut reply = Refusal::Stopping.reply();
            reply.headers_mut().insert(STOPPING, service.identity.clone());
            reply
        }
        Ok(body) => {
            state.lock().enter(Phase::Routing);
            service.answer(head, body, Some(addresses)).await
        }
        Err(refusal) => refusal.reply(),
    };
    if service.lifecycle.stopping.is_cancelled() || service.capacity.is_full() {
        reply.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    let mut state = state.lock();
    state.enter(Phase::Reply);
    state.reservation = Some(reservation);
    Ok(reply.map(|body| Full::new(Cursor::new(body))))
}

/// Ends when the client has kept the connection waiting for too long.
async fn timed_out(state: &Mutex<State<'_>>, timeout: Duration, capacity: &Capacity) {
    loop {
        tokio::time::sleep(timeout / TICKS).await;
        let mut state = state.lock();
        state.waited += timeout / TICKS;
        match state.phase {
            Phase::Idle
                if state.waited > MAX_IDLE
                    || (capacity.is_full() && state.waited > timeout / TICKS) =>
            {
                return;
            }
            Phase::Head | Phase::Body | Phase::Reply if state.waited > timeout => return,
            _ => {}
        }
    }
}

/// A socket that notes its progress in the connection's state.
struct TrackedSocket<'a, 'service> {
    stream: &'a mut Socket,
    state: &'a Mutex<State<'service>>,
}

impl AsyncRead for TrackedSocket<'_, '_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.stream).poll_read(task, buffer))?;
        let mut state = self.state.lock();
        state.received += buffer.filled().len();
        match state.phase {
            Phase::Idle => state.enter(Phase::Head),
            Phase::Body if state.received >= MIN_PROGRESS_BYTES => state.enter(Phase::Body),
            _ => {}
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for TrackedSocket<'_, '_> {
    fn poll_write(
        self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(task, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let stream = Pin::new(&mut self.stream);
        let written = ready!(match slices {
            // A plain `send` skips the kernel's file layer, which is worth a small copy.
            [head, body] if head.len() + body.len() <= SMALL_REPLY => {
                let mut whole = [0; SMALL_REPLY];
                let length = head.len() + body.len();
                whole[..head.len()].copy_from_slice(head);
                whole[head.len()..length].copy_from_slice(body);
                stream.poll_write(task, &whole[..length])
            }
            [whole] => stream.poll_write(task, whole),
            _ => stream.poll_write_vectored(task, slices),
        });
        let mut state = self.state.lock();
        state.waited = Duration::ZERO;
        match written {
            // An earlier, pipelined reply has failed. The route that is running ends first, and
            // wakes this task when it does.
            Err(_) if state.phase == Phase::Routing => Poll::Pending,
            written => Poll::Ready(written),
        }
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper flushes once it has written all that it holds.
    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        let flushed = ready!(Pin::new(&mut self.stream).poll_flush(task));
        let mut state = self.state.lock();
        if state.phase == Phase::Reply {
            state.enter(Phase::Idle);
            state.busy = None;
            state.reservation = None;
        }
        // As with a write, a route that is running ends first.
        if flushed.is_err() && state.phase == Phase::Routing {
            Poll::Pending
        } else {
            Poll::Ready(flushed)
        }
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
