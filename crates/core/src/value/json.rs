//! JSON to and from [`Value`], with no tree in between, typed and printed as Jackson does.

mod node;
mod read;
mod style;
mod write;

pub use node::{JsonNode, MissingNode, to_node};
pub use read::{parse, parse_body, parse_with_decimals};
pub use style::Style;
pub use write::{marshal, to_text, write};
