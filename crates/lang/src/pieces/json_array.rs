//! Cuts an array of a JSON document between its items. Each run of items goes to the usual parser
//! as a small document of the same shape.

use arriero_core::value::{Fault, Value, json};
use arriero_syntax::limits::Limit;
use ecow::EcoString;

use super::{Cut, unsuited};

/// What stands for the array while the rest of the document is checked.
const MARKER: &str = "the array that arriero cuts";

/// The array at some keys. `read` gives the items of a document.
#[derive(Clone)]
pub(crate) struct JsonArray<F> {
    keys: Vec<EcoString>,
    deepest: Limit,
    read: F,
    /// The text before the array, once its bracket has been found.
    head: Option<String>,
    is_after_comma: bool,
    is_closed: bool,
}

impl<F: Fn(&Value) -> Result<Value, Fault>> JsonArray<F> {
    pub(crate) fn new(keys: Vec<EcoString>, deepest: Limit, read: F) -> Self {
        JsonArray { keys, deepest, read, head: None, is_after_comma: false, is_closed: false }
    }

    /// Where the array's bracket is, if the text gets that far.
    fn start(&self, text: &str) -> Result<Option<usize>, Fault> {
        // How many objects on the way to the array are open, and whether the next value is on it.
        let (mut entered, mut is_on_the_way) = (0, true);
        let (mut depth, mut key) = (0, "");
        for (at, token) in tokens(text) {
            match token {
                "[" if is_on_the_way && entered == self.keys.len() => return Ok(Some(at)),
                "{" if is_on_the_way && entered < self.keys.len() => {
                    (entered, depth, is_on_the_way) = (entered + 1, depth + 1, false);
                }
                _ if is_on_the_way => return Err(unsuited()),
                "[" | "{" => depth += 1,
                "]" | "}" if depth == entered => return Err(unsuited()),
                "]" | "}" => depth -= 1,
                ":" => is_on_the_way = depth == entered && self.keys[entered - 1] == key,
                "," => {}
                quoted => key = &quoted[1..quoted.len() - 1],
            }
        }
        Ok(None)
    }

    /// The items in `run`, which stands between two of the array's commas or brackets.
    fn items(&self, run: &str, touches_comma: bool) -> Result<Vec<Value>, Fault> {
        // An item that is missing beside a comma would pass for an empty array.
        let run = if touches_comma && run.trim_ascii().is_empty() { "," } else { run };
        let opening =
            self.keys.iter().map(|key| format!("{{{}:", json::to_text(&key.clone().into())));
        let (opening, closing) = (String::from_iter(opening), "}".repeat(self.keys.len()));
        let items = (self.read)(&format!("{opening}[{run}]{closing}").into())?.items();
        Ok(std::sync::Arc::unwrap_or_clone(items).into())
    }

    /// Checks what is around the array. A key that comes twice would lead to another.
    fn check_rest(&self, tail: &str) -> Result<(), Fault> {
        let head = self.head.as_deref().unwrap_or_default();
        let rest = json::parse_body(&format!("{head}\"{MARKER}\"{tail}").into(), self.deepest)?;
        let found = self.keys.iter().try_fold(&rest, |value, key| match value {
            Value::Map(map) => map.get(key),
            _ => None,
        });
        if found.and_then(Value::as_str) == Some(MARKER) { Ok(()) } else { Err(unsuited()) }
    }
}

impl<F: Fn(&Value) -> Result<Value, Fault> + Send + Sync> Cut for JsonArray<F> {
    fn cut(&mut self, text: &str, is_complete: bool) -> Result<(Vec<Value>, usize), Fault> {
        let (mut items, mut used) = (Vec::new(), 0);
        if self.head.is_none() {
            match self.start(text)? {
                Some(at) => (self.head, used) = (Some(text[..at].into()), at + 1),
                None if is_complete => return Err(unsuited()),
                None => return Ok((items, 0)),
            }
        }
        if !self.is_closed {
            let rest = &text[used..];
            match last_item_end(rest) {
                Some((at, "]")) => {
                    items = self.items(&rest[..at], self.is_after_comma)?;
                    (used, self.is_closed) = (used + at + 1, true);
                }
                // The array is never closed, and the parser says so best.
                _ if is_complete => {
                    return Err((self.read)(&format!("[{rest}").into())
                        .err()
                        .unwrap_or_else(unsuited));
                }
                Some((at, _)) => {
                    items = self.items(&rest[..at], true)?;
                    (used, self.is_after_comma) = (used + at + 1, true);
                }
                None => {}
            }
        }
        if is_complete {
            self.check_rest(&text[used..])?;
        }
        Ok((items, used))
    }
}

/// In a text that starts at an item: the bracket that closes the array, or else its last comma.
fn last_item_end(text: &str) -> Option<(usize, &str)> {
    let (mut depth, mut comma) = (0, None);
    for (at, token) in tokens(text) {
        match token.as_bytes()[0] {
            b'[' | b'{' => depth += 1,
            b']' if depth == 0 => return Some((at, token)),
            b']' | b'}' if depth > 0 => depth -= 1,
            b',' if depth == 0 => comma = Some((at, token)),
            _ => {}
        }
    }
    comma
}

/// Each bracket, comma, colon and whole string, with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let is_mark = |byte: &u8| matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"');
        let start = end + bytes.get(end..)?.iter().position(is_mark)?;
        end = if bytes[start] == b'"' { string_end(bytes, start + 1)? } else { start + 1 };
        Some((start, &text[start..end]))
    })
}

/// The offset after the quote that closes a string, from an offset inside it.
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += bytes.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
