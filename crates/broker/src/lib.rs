//! What the JMS and MQTT components share: a broker's [`Address`], and the task that moves the bytes
//! of a `Protocol` over a `Socket`.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads the stores"))]

mod address;
mod clients;
mod shared;
#[cfg(feature = "client")]
mod socket;
#[cfg(feature = "client")]
mod stream;
mod subscribed;

pub use address::{Address, StoreFile, TlsStores};
pub use clients::Clients;
pub use shared::SharedConnection;
#[cfg(feature = "client")]
pub use socket::{Heartbeat, Protocol, Socket, first_that_answers};
pub use subscribed::EarlySubscription;
