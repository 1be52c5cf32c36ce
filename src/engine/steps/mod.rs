//! What each step does. Every function here turns a step of the model into an operation.

mod breaker;
mod catch;
mod copies;
mod dynamic;
mod fan_out;
mod flow;
mod message;
mod multicast;
mod send;
mod split;
mod throttle;

pub use breaker::breaker;
pub use catch::attempt;
pub use flow::{delay, log, stop, throw, transaction};
pub use message::{
    convert, evaluate, marshal, remove, remove_matching, set, set_pattern, unmarshal,
};
pub use multicast::multicast;
pub use send::{receive_around, send, send_one_way};
pub use split::split;
pub use throttle::throttle;
