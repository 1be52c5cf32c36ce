//! Cuts the pieces of a stream into lines, wherever the pieces happen to end.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Charset, Fault, Value};
use arriero_syntax::limits::Limit;
use ecow::EcoBytes;

pub(crate) fn too_long(limit: Limit) -> Fault {
    fault!("java.io.IOException", "A message of the stream is over {limit}")
}

/// The bytes that have arrived and have not been taken.
pub(crate) struct Lines {
    /// For UTF-16, this has the stream's byte order once the first bytes have arrived.
    pub charset: Charset,
    limit: Limit,
    bytes: Vec<u8>,
    /// Where the next line starts, and up to where it is known not to end.
    start: usize,
    searched: usize,
    /// A byte order mark may still be arriving.
    is_at_start: bool,
    /// The last line ended in a CR, to which an LF may still belong.
    is_after_return: bool,
    /// The line is too long, and is being dropped.
    is_skipping: bool,
}

impl Lines {
    pub(crate) fn new(charset: Charset, limit: Limit) -> Lines {
        Lines {
            charset,
            limit,
            bytes: Vec::new(),
            start: 0,
            searched: 0,
            is_at_start: true,
            is_after_return: false,
            is_skipping: false,
        }
    }

    /// Adds a piece. Fails once for each line that is dropped.
    pub(crate) fn push(&mut self, piece: &[u8]) -> Result<(), Fault> {
        let overflows = self.searched - self.start > self.limit.most;
        let starts_skipping = overflows && !self.is_skipping;
        self.is_skipping |= overflows;
        let taken = if self.is_skipping { self.searched } else { self.start };
        self.bytes.drain(..taken);
        self.start = 0;
        self.searched -= taken;
        self.bytes.extend_from_slice(piece);
        self.is_at_start &= taken == 0;
        if self.is_at_start && self.bytes.len() >= 2 {
            self.skip_mark();
        }
        if starts_skipping { Err(too_long(self.limit)) } else { Ok(()) }
    }

    fn skip_mark(&mut self) {
        self.charset = self.charset.after(&self.bytes);
        let mark = self.charset.byte_order_mark();
        if self.bytes.starts_with(mark) {
            difference::STREAM_LINES.announce_if(|| self.charset.is_utf8());
            self.start = mark.len();
            self.searched = self.searched.max(mark.len());
        }
        self.is_at_start = self.bytes.len() < mark.len();
    }

    /// The next whole line. With `looks_ahead`, only once it is known whether it is the last. A line
    /// that is not text stays bytes, and so fails its own exchange at a step that reads it.
    pub(crate) fn next(&mut self, looks_ahead: bool, has_ended: bool) -> Option<Value> {
        let cr = self.charset.ascii(b'\r');
        let lf = self.charset.ascii(b'\n');
        let (cr, lf, width) = (&cr[..], &lf[..], lf.len());
        loop {
            if self.bytes.len() >= self.start + width && std::mem::take(&mut self.is_after_return) {
                self.start += if self.bytes[self.start..].starts_with(lf) { width } else { 0 };
                self.searched = self.start;
            }
            let units = self.bytes[self.searched..].chunks_exact(width);
            self.searched += width * units.take_while(|&unit| unit != cr && unit != lf).count();
            let rest = &self.bytes[self.searched..];
            let ending = match rest.strip_prefix(cr) {
                Some(after) if after.starts_with(lf) => 2 * width,
                _ if rest.len() >= width => width,
                _ => 0,
            };
            let is_known = ending > 0 && !(looks_ahead && rest.len() < ending + width);
            if self.is_empty() || !(is_known || has_ended) {
                return None;
            }
            let end = if ending > 0 { self.searched } else { self.bytes.len() };
            let line = EcoBytes::from(&self.bytes[self.start..end]);
            self.is_after_return = ending == width && rest.starts_with(cr);
            self.start = end + ending;
            self.searched = end + ending;
            if !std::mem::take(&mut self.is_skipping) {
                return Some(self.charset.decode(&line).map_or(Value::Bytes(line), Value::Str));
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.start == self.bytes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Limit = Limit { most: 10, ..arriero_syntax::limits::Limits::DEFAULT.stream_size };

    #[test]
    fn the_lines_do_not_depend_on_the_pieces() {
        let text = "\u{feff}año\r\n\r\nb\rĊ\n\nlast";
        let little_endian: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (charset, bytes) in [("UTF-8", text.as_bytes()), ("UTF-16", &little_endian)] {
            for (size, looks_ahead) in (1..=bytes.len()).flat_map(|it| [(it, true), (it, false)]) {
                let mut lines = Lines::new(Charset::named(charset).unwrap(), LIMIT);
                let mut found = Vec::new();
                for piece in bytes.chunks(size).chain([&[][..]]) {
                    lines.push(piece).unwrap();
                    found.extend(std::iter::from_fn(|| lines.next(looks_ahead, piece.is_empty())));
                }
                let wanted = ["año", "", "b", "Ċ", "", "last"].map(Value::from);
                assert_eq!(found, wanted, "{charset} in pieces of {size}");
            }
        }
    }

    #[test]
    fn a_line_past_the_limit_is_dropped_and_the_next_is_read() {
        let mut lines = Lines::new(Charset::UTF_8, LIMIT);
        let piece = vec![b'x'; LIMIT.most + 1];
        lines.push(&piece).unwrap();
        assert_eq!(lines.next(false, false), None);
        assert!(lines.push(b"x\nnext\n").is_err());
        assert_eq!(lines.next(false, false), Some("next".into()));
    }
}
