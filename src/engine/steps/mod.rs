//! What each step does. Every function here turns a step of the model into an operation.

mod catch;
mod dynamic;
mod flow;
mod message;
mod send;
mod split;

pub use catch::attempt;
pub use flow::{delay, log, stop, throw, transaction};
pub use message::{
    convert, evaluate, marshal, remove, remove_matching, set, set_pattern, unmarshal,
};
pub use send::{receive_around, send, send_one_way};
pub use split::split;
