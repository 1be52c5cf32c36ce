//! A keep-alive HTTP client that does as little as it can, since it shares the cores.

use std::net::SocketAddr;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

/// The headers that curl sends.
const HEADERS: &str = "Host: localhost\r\nUser-Agent: bench\r\nAccept: */*\r\n";

/// A GET of `target`. Each of `headers` ends with its line break.
pub fn get(target: &str, headers: &str) -> String {
    format!("GET {target} HTTP/1.1\r\n{HEADERS}{headers}\r\n")
}

pub fn post(target: &str, json: &str) -> String {
    let about = format!("Content-Type: application/json\r\nContent-Length: {}\r\n", json.len());
    format!("POST {target} HTTP/1.1\r\n{HEADERS}{about}\r\n{json}")
}

/// Runs the client on this thread.
#[tokio::main(flavor = "current_thread")]
pub async fn run<T>(client: impl Future<Output = T>) -> T {
    client.await
}

/// The status and the body of one GET, on a connection of its own.
pub fn fetch(address: SocketAddr, target: &str) -> (u16, String) {
    run(async {
        let mut connection = Connection::open(address).await;
        let (status, body) = connection.call(&get(target, "")).await;
        (status, body.to_owned())
    })
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    line: String,
    body: Vec<u8>,
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Connection {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Connection { stream: BufReader::new(stream), line: String::new(), body: vec![] }
    }

    /// Sends a request, and returns the status and the body of its reply.
    pub async fn call(&mut self, request: &str) -> (u16, &str) {
        self.stream.write_all(request.as_bytes()).await.unwrap();
        let status = self.next_line().await[9..12].parse().unwrap();
        let (mut length, mut is_chunked) = (0, false);
        while let Some((name, value)) = self.next_line().await.split_once(':') {
            is_chunked |= name.eq_ignore_ascii_case("transfer-encoding");
            if name.eq_ignore_ascii_case("content-length") {
                length = value.trim().parse().unwrap();
            }
        }
        self.body.clear();
        self.read_body(length).await;
        while is_chunked {
            let size = u64::from_str_radix(self.next_line().await, 16).unwrap();
            self.read_body(size).await;
            self.next_line().await;
            is_chunked = size > 0;
        }
        (status, str::from_utf8(&self.body).unwrap())
    }

    async fn read_body(&mut self, length: u64) {
        (&mut self.stream).take(length).read_to_end(&mut self.body).await.unwrap();
    }

    async fn next_line(&mut self) -> &str {
        self.line.clear();
        self.stream.read_line(&mut self.line).await.unwrap();
        self.line.trim_end()
    }
}
