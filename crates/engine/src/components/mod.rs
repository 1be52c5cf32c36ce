//! The components that need nothing but the engine.

pub mod controlbus;
pub mod cron;
pub mod direct;
pub mod log;
pub mod mock;
pub mod quartz;
pub mod saga;
pub mod seda;
pub mod timer;
