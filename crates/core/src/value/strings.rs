//! Java's view of a string: what white space is, and positions counted in UTF-16 units.

use std::cmp::Ordering;

use ecow::EcoString;

/// `String.trim()`, which drops control characters too.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character| character <= ' ')
}

/// `Character.isWhitespace`, which leaves out the spaces that do not break.
pub fn is_space(character: char) -> bool {
    match character {
        '\u{1c}'..='\u{1f}' => true,
        '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}' => false,
        other => other.is_whitespace(),
    }
}

/// `String.isBlank()`.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}

/// `String.length()`.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// `String.substring`; `None` if the positions are out of bounds.
pub fn substring(text: &str, start: usize, end: usize) -> Option<EcoString> {
    if text.is_ascii() {
        return text.get(start..end).map(Into::into);
    }
    let units: Vec<u16> = text.encode_utf16().collect();
    Some(String::from_utf16_lossy(units.get(start..end)?).into())
}

/// The offset in bytes of the first character at or after a position.
pub fn offset(text: &str, position: usize) -> usize {
    let mut units = 0;
    let reached = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units - character.len_utf16() >= position
    });
    reached.map_or(text.len(), |(at, _)| at)
}

/// The order of `String.compareTo`.
pub fn compare(left: &str, right: &str) -> Ordering {
    left.encode_utf16().cmp(right.encode_utf16())
}

/// `Character.toUpperCase`, which leaves alone what would become two characters.
pub fn upper(character: char) -> char {
    let mut upper = character.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(character) } else { character }
}

/// `String.equalsIgnoreCase`.
pub fn equal_ignoring_case(left: &str, right: &str) -> bool {
    let fold = |character| upper(character).to_lowercase().next();
    left.chars().map(fold).eq(right.chars().map(fold))
}

/// The text inside its single or double quotes, or the text itself if it has none.
pub fn unquote(text: &str) -> &str {
    let inside = |quote| trim(text).strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(text)
}

/// Whether the text is one or more digits and nothing else.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether Camel takes the text for a whole number.
pub fn is_integer(text: &str) -> bool {
    is_digits(text.strip_prefix('-').unwrap_or(text))
}

/// Whether Camel takes the text for a number, with or without decimals.
pub fn is_decimal(text: &str) -> bool {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
    is_integer(whole) && is_digits(decimals)
}

/// Whether `text` is these pieces in order, with anything between each and the next.
pub fn fits_pieces<'a>(text: &str, mut pieces: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    let first = pieces.next().unwrap_or_default();
    let Some(last) = pieces.next_back() else { return text == first };
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside.and_then(|rest| pieces.try_fold(rest, |rest, it| Some(rest.split_once(it)?.1))).is_some()
}

/// Whether `text` starts with `start`, whatever the case of its ASCII letters.
#[inline]
pub fn starts_ignoring_case(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
}

/// Text, in any superset of ASCII, with each `\n` or `\r\n` replaced by `ending`.
pub fn with_line_endings(text: &[u8], ending: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let content = line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n"));
        converted.extend_from_slice(content.unwrap_or(line));
        if content.is_some() {
            converted.extend_from_slice(ending);
        }
    }
    converted
}

/// A line of a log, cut to `max` characters and marked if it was longer. Zero means no limit.
pub fn clip(line: &str, max: usize) -> String {
    match line.char_indices().nth(max) {
        Some((end, _)) if max > 0 => format!("{}...", &line[..end]),
        _ => line.to_owned(),
    }
}
