//! The one driver for consumers, and the console of a running application.

pub mod console;
pub mod cron;
pub mod driver;
pub mod message_server;
pub mod network;
pub mod operation_hook;
