//! Places as the protocol counts them: lines from 0, and columns in UTF-16 units.

use std::ops::Range;

use serde_json::{Value as Json, json};
use url::Url;

use crate::source::{SourceFile, Sources, Span};

/// The byte that a position stands for, or the end of its line if that comes first.
pub fn offset(text: &str, position: &Json) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap_or_default() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let mut units = 0;
    let before = text[start..].lines().next().unwrap_or_default().chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= number("character")
    });
    start + before.map(char::len_utf8).sum::<usize>()
}

/// Some bytes of a file.
pub fn range(file: &SourceFile, bytes: Range<usize>) -> Json {
    let position = |offset: usize| {
        let (line, column) = file.position(offset as u32);
        let before = file.text[..file.text.floor_char_boundary(offset)].chars().rev();
        let units: usize = before.take(column - 1).map(char::len_utf16).sum();
        json!({"line": line - 1, "character": units})
    };
    json!({"start": position(bytes.start), "end": position(bytes.end)})
}

/// The file and the range of a span, less any white space at its end.
pub fn location(sources: &Sources, span: Span) -> Option<Json> {
    let (file, start) = (sources.get(span.file)?, span.range().start);
    let bytes = start..start + sources.written(span).trim_end().len();
    Some(
        json!({"uri": Url::from_file_path(&file.path).ok()?.as_str(), "range": range(file, bytes)}),
    )
}
