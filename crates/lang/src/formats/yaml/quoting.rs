//! Which of YAML's styles SnakeYAML picks for a text.

use super::scalar;

/// How a scalar is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Plain,
    Single,
    Double,
    /// A block after `|`.
    Literal,
}

pub(super) const LINE_BREAKS: [char; 4] = ['\n', '\u{85}', '\u{2028}', '\u{2029}'];

/// Whether YAML can hold the character in text.
pub(super) fn is_printable(letter: char) -> bool {
    matches!(letter, '\t' | '\n' | '\r' | ' '..='~' | '\u{85}' | '\u{a0}'..='\u{fffd}' | '\u{10000}'..)
}

impl Quoting {
    /// The style of a text, in a block or inside brackets.
    pub(super) fn of(text: &str, is_in_flow: bool) -> Quoting {
        if text.contains(['\t', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
            return Quoting::Double;
        }
        if text.contains('\n') {
            let fits_block = !text.ends_with(' ') && !text.contains(" \n");
            return if fits_block { Quoting::Literal } else { Quoting::Double };
        }
        let is_indicator = text.starts_with(|first| "#,[]{}&*!|>'\"%@`".contains(first))
            || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
            || matches!(text, "-" | "?")
            || text.ends_with(':')
            || text.contains(": ")
            || text.contains(" #");
        let needs_quotes = is_indicator
            || (is_in_flow && text.contains([',', '?', '[', ']', '{', '}', ':']))
            || text.trim_matches(' ') != text
            || matches!(text, "" | "<<")
            || scalar::typed(text).is_some();
        if needs_quotes { Quoting::Single } else { Quoting::Plain }
    }
}

/// How a character is written between double quotes, if not as it is.
pub(super) fn escape(letter: char) -> Option<&'static str> {
    Some(match letter {
        '"' => "\\\"",
        '\\' => "\\\\",
        '\t' => "\\t",
        '\n' => "\\n",
        '\r' => "\\r",
        '\u{85}' => "\\N",
        '\u{a0}' => "\\_",
        '\u{2028}' => "\\L",
        '\u{2029}' => "\\P",
        _ => return None,
    })
}
