//! The media type that Camel gives a file for its name.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The type of a file that has no other.
pub(crate) const BINARY: &str = "application/octet-stream";

/// Generated from Camel's jars: an extension and its type on each line.
static BY_EXTENSION: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("media_types.txt").lines().filter_map(|line| line.split_once(' ')).collect()
});

/// The type for a file's extension, or for its whole name if it has no dot.
pub(crate) fn of_file(path: &str) -> Option<&'static str> {
    let extension = path.rsplit(['.', '/']).next()?;
    BY_EXTENSION.get(&*extension.to_ascii_lowercase()).copied()
}
