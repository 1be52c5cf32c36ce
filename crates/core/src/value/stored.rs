//! A body that is too large to read until a step asks for it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use arriero_syntax::limits::Limit;
use ecow::{EcoBytes, EcoString};
use parking_lot::Mutex;

use super::{Fault, FileBody, Object, Value};
use crate::fault;

/// The field that marks the failure to hold a file in memory.
const TOO_LARGE: &str = "fileSize";

/// The content of an open file. It is read whole only for an expression, an endpoint or a step that
/// needs all of it.
#[derive(Debug)]
pub struct Stored {
    pub file: Mutex<File>,
    pub path: EcoString,
    pub length: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
    /// How much of it may be in memory.
    pub limit: Limit,
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Value {
        Value::Object(Arc::new(stored))
    }
}

impl Value {
    /// Whether its content is still in a file: the bytes of a [`Stored`], or the list that they spell.
    #[inline]
    pub fn is_stored(&self) -> bool {
        matches!(self, Value::Object(object) if object.is_stored())
    }

    /// The value, with its content in memory.
    pub fn loaded(&self) -> Result<Value, Fault> {
        let loaded = if let Value::Object(object) = self { object.load() } else { None };
        loaded.unwrap_or_else(|| Ok(self.clone()))
    }
}

impl Stored {
    /// The file in a value, if it is one.
    #[inline]
    pub fn inside(value: &Value) -> Option<&Stored> {
        value.as_object()
    }

    /// The bytes in `range`, or those of them that it has. This blocks.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Fault> {
        let size = range.end.min(self.length).saturating_sub(range.start);
        self.fits(size)?;
        let mut bytes = vec![0; size as usize];
        let mut file = self.file.lock();
        let read = file.seek(SeekFrom::Start(range.start));
        read.and_then(|_| file.read_exact(&mut bytes))
            .map_err(|error| fault!("java.io.IOException", "Cannot read {}: {error}", self.path))?;
        Ok(bytes)
    }

    /// Reads the whole file. This blocks.
    pub fn whole(&self) -> Result<EcoBytes, Fault> {
        Ok(self.read(0..self.length)?.as_slice().into())
    }

    /// Fails if `size` bytes of it are too many to hold.
    pub fn fits(&self, size: u64) -> Result<(), Fault> {
        if size <= self.limit.most as u64 {
            return Ok(());
        }
        Err(fault!(
            "java.io.IOException",
            "{} is over {}. A `split` that has `streaming: true` can cut its lines, its XML elements, \
             its CSV rows or a JSON array",
            self.path,
            self.limit
        )
        .with(TOO_LARGE, self.length as i64))
    }

    /// Whether a failure comes from a file that is too large, and so would only happen again.
    pub fn is_too_large(fault: &Fault) -> bool {
        fault.chain().any(|cause| cause.field(TOO_LARGE).is_some())
    }

    /// Copies all of it, a piece at a time. This blocks.
    pub fn copy_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        let mut file = self.file.lock();
        file.rewind()?;
        if io::copy(&mut (&*file).take(self.length), out)? < self.length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }
}

impl Object for Stored {
    fn class_name(&self) -> &'static str {
        FileBody::CLASS
    }

    fn hides_content(&self) -> bool {
        true
    }

    fn is_stored(&self) -> bool {
        true
    }

    fn load(&self) -> Option<Result<Value, Fault>> {
        Some(self.whole().map(Value::Bytes))
    }
}

/// For logs and traces, which name a file that is too large to show.
impl fmt::Display for Stored {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole() {
            Ok(bytes) => Value::Bytes(bytes).fmt(formatter),
            Err(_) => write!(formatter, "GenericFile[{}]", self.path),
        }
    }
}
