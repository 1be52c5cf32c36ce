//! Cuts the pieces of a stream into lines, wherever the pieces happen to end.

use ecow::EcoString;
use encoding_rs::{Decoder, Encoding};

use crate::fault;
use crate::limits::Limit;
use crate::value::Fault;

pub fn too_long(limit: Limit) -> Fault {
    fault!("java.io.IOException", "A message of the stream is over {limit}")
}

/// The text that has arrived and has not been taken.
pub struct Lines {
    decoder: Decoder,
    limit: Limit,
    text: String,
    /// Where the next line starts, and up to where it is known not to end.
    start: usize,
    searched: usize,
    /// The last line ended in a CR, to which an LF may still belong.
    is_after_return: bool,
    /// The line is too long, and is being dropped.
    is_skipping: bool,
}

impl Lines {
    pub fn new(encoding: &'static Encoding, limit: Limit) -> Lines {
        let (decoder, text) = (encoding.new_decoder(), String::new());
        Lines {
            decoder,
            limit,
            text,
            start: 0,
            searched: 0,
            is_after_return: false,
            is_skipping: false,
        }
    }

    /// Adds a piece; an empty one is the last. Fails once for each line that is dropped.
    pub fn push(&mut self, piece: &[u8]) -> Result<(), Fault> {
        let overflows = self.searched - self.start > self.limit.most;
        let is_news = overflows && !self.is_skipping;
        self.is_skipping |= overflows;
        let taken = if self.is_skipping { self.searched } else { self.start };
        self.text.drain(..taken);
        (self.start, self.searched) = (0, self.searched - taken);
        self.text.reserve(self.decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
        _ = self.decoder.decode_to_string(piece, &mut self.text, piece.is_empty());
        if is_news { Err(too_long(self.limit)) } else { Ok(()) }
    }

    /// The next whole line. With `looks_ahead`, only once it is known whether it is the last.
    pub fn next(&mut self, looks_ahead: bool, has_ended: bool) -> Option<EcoString> {
        loop {
            if !self.is_empty() && std::mem::take(&mut self.is_after_return) {
                self.start += usize::from(self.text[self.start..].starts_with('\n'));
                self.searched = self.start;
            }
            let rest = &self.text[self.searched..];
            self.searched += rest.find(['\r', '\n']).unwrap_or(rest.len());
            let (end, rest) = (self.searched, &self.text[self.searched..]);
            let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
            let is_known = ending > 0 && !(looks_ahead && ending == rest.len());
            if self.is_empty() || !(is_known || has_ended) {
                return None;
            }
            let line = self.text[self.start..end].into();
            self.is_after_return = rest == "\r";
            (self.start, self.searched) = (end + ending, end + ending);
            if !std::mem::take(&mut self.is_skipping) {
                return Some(line);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.text.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Limit = Limit { most: 10, ..crate::limits::Limits::DEFAULT.stream_size };

    #[test]
    fn the_lines_do_not_depend_on_the_pieces() {
        let text = "\u{feff}año\r\n\r\nb\rc\n\nlast".as_bytes();
        for (size, looks_ahead) in (1..=text.len()).flat_map(|size| [(size, true), (size, false)]) {
            let (mut lines, mut found) = (Lines::new(encoding_rs::UTF_8, LIMIT), Vec::new());
            for piece in text.chunks(size).chain([&[][..]]) {
                lines.push(piece).unwrap();
                found.extend(std::iter::from_fn(|| lines.next(looks_ahead, piece.is_empty())));
            }
            assert_eq!(found, ["año", "", "b", "c", "", "last"], "pieces of {size}");
        }
    }

    #[test]
    fn a_line_past_the_limit_is_dropped_and_the_next_is_read() {
        let (mut lines, piece) =
            (Lines::new(encoding_rs::UTF_8, LIMIT), vec![b'x'; LIMIT.most + 1]);
        lines.push(&piece).unwrap();
        assert_eq!(lines.next(false, false), None);
        assert!(lines.push(b"x\nnext\n").is_err());
        assert_eq!(lines.next(false, false).unwrap(), "next");
    }
}
