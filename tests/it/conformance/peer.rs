//! The HTTP server that a case's routes call: it answers from a script and remembers every call.

use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::net::TcpSocket;

use super::case::{Content, Cut, PeerReply};
use super::wire::{self, Received};

pub struct Peer {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    replies: Vec<PeerReply>,
    calls: Vec<Received>,
    closed: bool,
}

impl Peer {
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let peer = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = peer.state.clone();
        thread::spawn(move || {
            for stream in
                listener.incoming().map_while(Result::ok).take_while(|_| !state.lock().closed)
            {
                let state = state.clone();
                thread::spawn(move || serve(stream, &state));
            }
        });
        peer
    }

    /// The replies to give, in order. The last one repeats.
    pub fn script(&self, replies: &[PeerReply]) {
        self.state.lock().replies = replies.into();
    }

    pub fn calls(&self) -> Vec<Received> {
        self.state.lock().calls.clone()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.state.lock().closed = true;
        // Wakes the thread that accepts.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let call = wire::read(&mut stream, true)?;
        let is_head = call.start_line.starts_with("HEAD ");
        let reply = {
            let mut state = state.lock();
            state.calls.push(call);
            state
                .replies
                .get(state.calls.len() - 1)
                .or(state.replies.last())
                .cloned()
                .unwrap_or_default()
        };
        thread::sleep(Duration::from_millis(reply.delay));
        let status = http::StatusCode::from_u16(reply.status.unwrap_or(200)).unwrap();
        let body = reply.body.filter(|_| !is_head).unwrap_or(Content::Text(String::new()));
        let start = format!(
            "HTTP/1.1 {} {}",
            status.as_u16(),
            status.canonical_reason().unwrap_or_default()
        );
        let bytes = wire::encode(&start, &reply.headers, Some(&body));
        match reply.cut {
            None => stream.get_mut().write_all(&bytes)?,
            Some(Cut::Body) => return stream.get_mut().write_all(&bytes[..bytes.len() - 1]),
            Some(Cut::Close) => return Ok(()),
            Some(Cut::Reset) => {
                return TcpSocket::from_std_stream(stream.into_inner()).set_zero_linger();
            }
        }
    }
}
