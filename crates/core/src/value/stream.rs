//! A stream. Here it can be read any number of times. In Camel a second read finds it empty, unless
//! it has been rewound, so reads are noted while differences are announced.

use std::collections::VecDeque;

use ecow::EcoBytes;
use parking_lot::Mutex;

use super::Value;
use crate::difference;

/// The streams that Camel would have read to their end, oldest first. The list is outside the
/// streams so that a plain `run` allocates nothing for one.
static READ: Mutex<VecDeque<Stream>> = Mutex::new(VecDeque::new());
/// A step rewinds its body, so only streams in headers and the like stay in the list.
const MAX_READ: usize = 256;

/// An `InputStream` in Camel's stream cache.
#[derive(Clone, Debug, PartialEq)]
pub struct Stream(EcoBytes);

impl Stream {
    pub(super) const CLASS: &str = "org.apache.camel.converter.stream.InputStreamCache";

    /// A stream over these bytes.
    #[inline]
    pub fn new(bytes: EcoBytes) -> Stream {
        let stream = Stream(bytes);
        if difference::is_watched() { stream.with_own_address() } else { stream }
    }

    /// A copy that its address tells from every other stream, which is how reads are noted.
    #[cold]
    pub fn with_own_address(&self) -> Stream {
        let mut own = EcoBytes::with_capacity(self.0.len().max(EcoBytes::INLINE_LIMIT + 1));
        own.extend_from_slice(&self.0);
        Stream(own)
    }

    /// Its content. This does not count as a read.
    #[inline]
    pub fn bytes(&self) -> &EcoBytes {
        &self.0
    }

    fn is_same(&self, other: &Stream) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }

    /// Notes a read, and says whether there has been one since the last rewind.
    #[cold]
    fn is_read_again(&self) -> bool {
        let mut read = READ.lock();
        if read.iter().any(|it| it.is_same(self)) {
            return true;
        }
        if read.len() == MAX_READ {
            read.pop_front();
        }
        read.push_back(self.clone());
        false
    }
}

impl Value {
    /// If this is a stream, notes that Camel reads it to its end here.
    #[inline]
    pub fn note_read(&self) {
        if let Value::Stream(stream) = self {
            difference::STREAM_READ_ONCE
                .announce_if(|| !stream.0.is_empty() && stream.is_read_again());
        }
    }

    /// If this is a stream, notes that Camel rewinds it here.
    #[inline]
    pub fn note_rewind(&self) {
        if let Value::Stream(stream) = self
            && difference::is_watched()
        {
            READ.lock().retain(|it| !it.is_same(stream));
        }
    }
}
