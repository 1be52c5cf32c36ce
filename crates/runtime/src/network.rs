//! Opens a connection to a server.

use arriero_core::fault;
use arriero_core::value::Fault;
use tokio::net::{TcpStream, lookup_host};

/// A socket that sends small writes at once. A failure is the exception that Java would throw.
pub async fn reach(host: &str, port: u16) -> Result<TcpStream, Fault> {
    let addresses = lookup_host((host, port)).await;
    let addresses = addresses.map_err(|_| fault!("java.net.UnknownHostException", "{host}"))?;
    let socket = TcpStream::connect(&Vec::from_iter(addresses)[..]).await;
    let socket = socket.and_then(|socket| socket.set_nodelay(true).map(|()| socket));
    socket.map_err(|error| fault!("java.net.ConnectException", "{error}"))
}
