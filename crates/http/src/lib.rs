//! The HTTP components: the `platform-http` consumer, the `http` and `https` producers, and `rest`
//! and `rest-openapi`, which are built on them.
//!
//! Start with `server/mod.rs` for a request that comes in, and `client/mod.rs` for a call that goes
//! out.
//!
//! A test can do without sockets: a [`Transport`] takes the calls that routes make, and
//! [`Server::call`] hands a request to the routes.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads some options"))]

mod charset;
mod client;
mod headers;
mod media_types;
mod otlp;
mod rest;
mod server;
mod ssl_context;

pub use client::{
    Connecting, Download, Downloader, FEATURE, HTTP, NetworkFailure, Reply, ReplyBody, Transport,
    reply_body,
};
pub use headers::{QUERY, RAW_QUERY, URI};
pub use otlp::TRACE_EXPORTER;
pub use rest::{OPENAPI, REST};
pub use server::{OTHER_SERVERS, PLATFORM_HTTP, Port, Server, SslOptions, WEB_SERVER};
