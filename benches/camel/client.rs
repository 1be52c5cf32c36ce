//! A keep-alive HTTP client that does as little as it can, since it shares the cores.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

/// A GET of `target`, with the headers that curl sends.
pub fn get(target: &str) -> Vec<u8> {
    format!("GET {target} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: bench\r\nAccept: */*\r\n\r\n")
        .into()
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    line: String,
    body: Vec<u8>,
    pub status: u16,
}

impl Connection {
    pub fn open(address: SocketAddr) -> io::Result<Connection> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        Ok(Connection {
            stream: BufReader::new(stream),
            line: String::new(),
            body: vec![],
            status: 0,
        })
    }

    /// Sends a request and returns the body of its reply, which must be a success.
    pub fn call(&mut self, request: &[u8]) -> &[u8] {
        self.send(request);
        self.receive();
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.body));
        &self.body
    }

    pub fn send(&mut self, request: &[u8]) {
        self.stream.get_mut().write_all(request).unwrap();
    }

    pub fn receive(&mut self) {
        self.status = self.next_line()[9..12].parse().unwrap();
        let (mut length, mut is_chunked) = (0, false);
        while let Some((name, value)) = self.next_line().split_once(": ") {
            is_chunked |= name.eq_ignore_ascii_case("transfer-encoding");
            if name.eq_ignore_ascii_case("content-length") {
                length = value.parse().unwrap();
            }
        }
        self.body.clear();
        self.read_body(length);
        while is_chunked {
            let size = u64::from_str_radix(self.next_line(), 16).unwrap();
            self.read_body(size);
            self.next_line();
            is_chunked = size > 0;
        }
    }

    fn read_body(&mut self, length: u64) {
        self.stream.by_ref().take(length).read_to_end(&mut self.body).unwrap();
    }

    fn next_line(&mut self) -> &str {
        self.line.clear();
        self.stream.read_line(&mut self.line).unwrap();
        self.line.trim_end()
    }
}
