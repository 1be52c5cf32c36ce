//! What each step does. Every function here turns a step of the model into an operation.

mod aggregate;
mod breaker;
mod catch;
mod claim_check;
mod copies;
mod dynamic;
mod fan_out;
mod flow;
mod holding;
mod idempotent;
mod message;
mod multicast;
mod resequence;
mod saga;
mod sample;
mod send;
mod sort;
mod split;
mod threads;
mod throttle;

pub use aggregate::aggregate;
pub use breaker::breaker;
pub use catch::attempt;
pub use claim_check::claim_check;
pub use flow::{delay, log, stop, throw, transaction};
pub use idempotent::idempotent;
pub use message::{
    convert, evaluate, marshal, remove, remove_matching, set, set_pattern, unmarshal,
};
pub use multicast::multicast;
pub use resequence::resequence;
pub use saga::saga;
pub use sample::sample;
pub use send::{receive_around, send, send_one_way};
pub use sort::sort;
pub use split::split;
pub use threads::threads;
pub use throttle::throttle;
