//! The built binary under faults: signals, kills, full disks and peers that fail.
//! `docs/reliability.md` states what must hold.

pub mod app;
#[cfg(feature = "kafka")]
mod broker;
#[cfg(feature = "kafka")]
mod combinations;
mod consumers;
mod crash;
mod disk;
mod findings;
mod lesson;
mod peers;
pub mod proxy;
mod sessions;
mod shutdown;
