//! Properties: from `.properties` files, from `--prop`, and from the environment.

use std::collections::{HashMap, HashSet};
use std::fmt;

use arriero_syntax::source::{Diagnostic, FileId, Problem, Report, Span, Text, names_secret};
use arriero_syntax::source::{SourceFile, Sources, has_byte_order_mark};
use ecow::EcoString;
use indexmap::IndexMap;

use crate::difference;

/// The properties of an application. A later one replaces an earlier one with the same key.
#[derive(Clone, Default)]
pub struct Properties {
    entries: IndexMap<EcoString, (Text, Text)>,
    /// Those that only placeholders read.
    left_out: IndexMap<EcoString, (Text, Text)>,
    /// The keys whose lines Camel reads otherwise, since it takes a file for Latin-1.
    misread: HashSet<EcoString>,
    /// The environment variables that routes may see.
    pub environment: HashMap<String, String>,
    /// Decides `{{boolean:key condition}}`. The front end sets it, since that takes Simple.
    pub tester: Option<PropertyTest>,
}

/// Whether a property's value meets the rest of a Simple condition, such as `== 'prod'`.
pub type PropertyTest = fn(value: &str, condition: &Text) -> Result<bool, Diagnostic>;

impl Properties {
    /// Sets one property.
    pub fn set(&mut self, key: Text, value: Text) {
        self.misread.remove(key.value());
        self.entries.insert(key.value().clone(), (key, value));
    }

    /// Adds the properties in a file of Java's format.
    pub fn load(&mut self, file: FileId, sources: &Sources, report: &Report) {
        let SourceFile { path, text, .. } = &sources[file];
        let mut start = 0;
        while start < text.len() {
            let end = start + logical_line(&text[start..]);
            let line = Text::new(&text[start..end], Span::new(file, start..end));
            let is_first = start == 0;
            start = end;
            if let Some(content) = content(&line) {
                let (key, value) = split(content);
                if key.contains(['\u{a0}', '\0']) {
                    let message = "the name of this property has an invisible character";
                    let error =
                        Diagnostic::error(Problem::InvalidValue, line.part(key).span(), message);
                    report.add(error.help("save the file as UTF-8"));
                }
                let decode = |part| unescape(&line.part(part), report);
                let key = decode(key);
                self.set(key.clone(), decode(value.trim_end()));
                if !content.is_ascii() || (is_first && has_byte_order_mark(path)) {
                    self.misread.insert(key.value().clone());
                }
            }
        }
    }

    /// The raw value of a key. As in Camel, a matching environment variable comes first.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.variable(key).or_else(|| {
            let (_, value) = self.entries.get(key).or_else(|| self.left_out.get(key))?;
            if self.misread.contains(key) {
                difference::UTF8_PROPERTIES.announce_at(value.span());
            }
            Some(&**value)
        })
    }

    /// An environment variable by its name, or by the property key that it stands for.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let mut words = String::new();
        for (at, letter) in name.char_indices() {
            if letter.is_uppercase() && name[..at].ends_with(char::is_lowercase) {
                words.push('_');
            }
            words.push(letter);
        }
        let upper_snake_case = |name: &str| name.to_uppercase().replace(['.', '-'], "_");
        let spellings = [name.to_uppercase(), upper_snake_case(name), upper_snake_case(&words)];
        spellings.iter().find_map(|name| self.environment.get(name)).map(String::as_str)
    }

    /// The properties whose key starts with `prefix`, each with the rest of its key.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (Text, Text)> + 'a {
        self.entries.values().filter_map(move |(key, value)| {
            let rest = key.part(key.strip_prefix(prefix)?);
            let value = self
                .variable(key)
                .map_or_else(|| value.clone(), |value| Text::new(value, key.span()));
            Some((rest, value))
        })
    }

    /// Takes the values of secret-named properties out of a message that has come to quote one.
    pub fn mask_secrets(&self, diagnostics: &mut [Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let keys = self.keys().chain(self.environment.keys().map(String::as_str));
        let secrets = keys.filter(|key| names_secret(key)).filter_map(|key| self.get(key));
        for secret in secrets.filter(|secret| !secret.is_empty()) {
            let quoted = format!("`{secret}`");
            for Diagnostic { message, .. } in diagnostics.iter_mut() {
                *message = message.replace(&quoted, "`xxxxxx`");
            }
        }
    }

    /// The key of the property that is written at `span`.
    pub fn key_at(&self, span: Span) -> Option<&Text> {
        self.entries.values().find(|entry| is_at(entry, span)).map(|(key, _)| key)
    }

    /// Has the properties that are written at these places configure nothing. Placeholders still
    /// read them.
    pub fn leave_out(&mut self, spans: &[Span]) {
        let is_left_out = |entry: &(Text, Text)| spans.iter().any(|&span| is_at(entry, span));
        let left_out = self.entries.extract_if(.., |_, entry| is_left_out(entry));
        self.left_out.extend(left_out);
    }

    /// Every key.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(EcoString::as_str)
    }
}

/// Keys only: any value may be a secret.
impl fmt::Debug for Properties {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.keys()).finish()
    }
}

fn is_at((key, value): &(Text, Text), span: Span) -> bool {
    span != Span::NONE && (key.span().overlaps(span) || value.span().overlaps(span))
}

/// The keys and values in a text of Java's format.
pub(crate) fn read_pairs(mut text: &str) -> Vec<(Text, Text)> {
    let decode = |part: &str| unescape(&Text::unplaced(part), &Report::default());
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(logical_line(text));
        text = rest;
        pairs.extend(content(line).map(split).map(|(key, value)| (decode(key), decode(value))));
    }
    pairs
}

/// What a line says, unless it is blank or a comment.
fn content(line: &str) -> Option<&str> {
    let content = line.trim_start().trim_end_matches(['\r', '\n']);
    (!content.is_empty() && !content.starts_with(['#', '!'])).then_some(content)
}

/// The length of the first line together with those that a final backslash joins to it.
fn logical_line(text: &str) -> usize {
    let mut length = 0;
    while length < text.len() {
        let rest = &text[length..];
        let end = rest
            .find(['\r', '\n'])
            .map_or(rest.len(), |at| at + if rest[at..].starts_with("\r\n") { 2 } else { 1 });
        let line = &rest[..end];
        let is_comment = length == 0 && line.trim_start().starts_with(['#', '!']);
        length += line.len();
        let backslashes =
            line.trim_end_matches(['\r', '\n']).bytes().rev().take_while(|&byte| byte == b'\\');
        if is_comment || backslashes.count() % 2 == 0 {
            break;
        }
    }
    length
}

fn split(line: &str) -> (&str, &str) {
    let is_end = |&(at, _): &(usize, &str)| !line[..at].ends_with('\\');
    let end =
        line.match_indices(['=', ':', ' ', '\t']).find(is_end).map_or(line.len(), |(at, _)| at);
    let rest = line[end..].trim_start();
    (&line[..end], rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start())
}

fn unescape(text: &Text, report: &Report) -> Text {
    let mut edits = Vec::new();
    let mut from = 0;
    while let Some(at) = text[from..].find('\\').map(|at| from + at) {
        let rest = &text[at + 1..];
        let (length, character) = match rest.chars().next() {
            None => (0, None),
            Some('\r' | '\n') => (rest.len() - rest.trim_start().len(), None),
            Some('u') if let Some(character) = unicode(&text[at..]) => {
                (character.len_utf16() * 6 - 1, Some(character))
            }
            Some('u') => {
                let error = Diagnostic::error(
                    Problem::InvalidValue,
                    text.span_of(at..at + 2),
                    "`\\u` needs the four hex digits of a character",
                );
                (1, report.refuse(error.help("write `\\\\` for a backslash")))
            }
            Some('n') => (1, Some('\n')),
            Some('r') => (1, Some('\r')),
            Some('t') => (1, Some('\t')),
            Some(other) => (other.len_utf8(), Some(other)),
        };
        from = at + 1 + length;
        edits.push((at..from, String::from_iter(character)));
    }
    text.replacing(edits)
}

/// The character of the `\uXXXX` at the start of `text`, or of the surrogate pair there.
fn unicode(text: &str) -> Option<char> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()
}

#[cfg(test)]
mod tests {
    use arriero_syntax::source::Sources;

    use super::*;

    #[test]
    fn reads_javas_format() {
        let text = "# a \\\r\na=1\r\n b : dos \\\r\n   años\r\nc\\ d=\\u00e9\\n\nempty\n";
        let mut properties = Properties::default();
        let mut sources = Sources::default();
        properties.load(sources.add("a.properties", text), &sources, &Report::default());
        let values = ["a", "b", "c d", "empty"].map(|key| properties.get(key).unwrap());
        assert_eq!(values, ["1", "dos años", "é\n", ""]);
    }
}
