//! A file as the body of a message.

use std::fmt;

use ecow::{EcoBytes, EcoString};

use super::Value;
use crate::exchange::{Headers, names};

/// A `GenericFile`: its content, and where a consumer found it.
#[derive(Debug)]
pub struct FileBody {
    pub bytes: EcoBytes,
    /// Its path inside the consumer's folder.
    pub name: EcoString,
    /// Its path, which starts as that of the consumer's folder does.
    pub path: EcoString,
    pub absolute_path: EcoString,
    /// Milliseconds since 1970.
    pub modified: i64,
}

impl FileBody {
    pub(super) const CLASS: &str = "org.apache.camel.component.file.GenericFile";

    /// The file that a consumer has described in `headers`.
    pub fn described(bytes: EcoBytes, headers: &Headers) -> FileBody {
        let text = |name| headers.get(name).and_then(Value::to_text).unwrap_or_default();
        let modified = match headers.get(&names::FILE_LAST_MODIFIED) {
            Some(Value::Long(millis)) => *millis,
            _ => 0,
        };
        FileBody {
            bytes,
            name: text(&names::FILE_NAME),
            path: text(&names::FILE_PATH),
            absolute_path: text(&names::FILE_ABSOLUTE_PATH),
            modified,
        }
    }
}

/// Java's `toString()`.
impl fmt::Display for FileBody {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.starts_with('/') { &self.path } else { &self.name };
        write!(formatter, "GenericFile[{path}]")
    }
}
