//! The API document as YAML, laid out as Swagger's writer does it.

use serde_json::Value as Json;

/// A line is broken at the first space after this column.
const WIDTH: usize = 80;
const INDENT: usize = 2;
/// Words that YAML would not read back as text.
const RESERVED: [&str; 11] = ["", "~", "null", "true", "false", "y", "n", "yes", "no", "on", "off"];

pub(super) fn write(document: &Json) -> String {
    let mut out = String::new();
    write_value(&mut out, document, 0);
    out + "\n"
}

/// Appends a value at the end of the line. Any further lines of it start at the column `indent`.
fn write_value(out: &mut String, value: &Json, indent: usize) {
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            for (at, (key, value)) in entries.iter().enumerate() {
                if at > 0 {
                    new_line(out, indent);
                }
                write_entry(out, key, value, indent);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for (at, item) in items.iter().enumerate() {
                if at > 0 {
                    new_line(out, indent);
                }
                out.push_str("- ");
                write_value(out, item, indent + INDENT);
            }
        }
        Json::String(text) => write_text(out, text, indent),
        other => out.push_str(&other.to_string()),
    }
}

fn write_entry(out: &mut String, key: &str, value: &Json, indent: usize) {
    out.push_str(&if is_plain(key) { key.into() } else { Json::from(key).to_string() });
    out.push(':');
    // The dashes of a list stand under its key.
    let inner = if value.is_array() { indent } else { indent + INDENT };
    match value {
        Json::Object(entries) if !entries.is_empty() => new_line(out, inner),
        Json::Array(items) if !items.is_empty() => new_line(out, inner),
        _ => out.push(' '),
    }
    write_value(out, value, inner);
}

fn write_text(out: &mut String, text: &str, indent: usize) {
    if fits_block(text) {
        out.push_str(if text.ends_with('\n') { "|" } else { "|-" });
        for line in text.lines() {
            new_line(out, if line.is_empty() { 0 } else { indent });
            out.push_str(line);
        }
    } else if is_plain(text) && !text.contains(['[', ']', '{', '}', ',']) {
        write_plain(out, text, indent);
    } else {
        write_quoted(out, text, indent);
    }
}

fn write_plain(out: &mut String, text: &str, indent: usize) {
    for (at, character) in text.char_indices() {
        let is_lone_space =
            character == ' ' && !text[..at].ends_with(' ') && !text[at + 1..].starts_with(' ');
        if is_lone_space && column(out) > WIDTH {
            new_line(out, indent);
        } else {
            out.push(character);
        }
    }
}

/// JSON's escapes are YAML's too.
fn write_quoted(out: &mut String, text: &str, indent: usize) {
    for character in Json::from(text).to_string().chars() {
        if character == ' ' && column(out) > WIDTH {
            out.push('\\');
            new_line(out, indent);
            out.push('\\');
        }
        out.push(character);
    }
}

/// Whether text of several lines reads back the same from a `|` block.
fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.contains(" \n")
        && !text.contains(|character: char| character.is_control() && character != '\n')
}

/// Whether text reads back the same with no quotes.
fn is_plain(text: &str) -> bool {
    !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text))
        && text.parse::<f64>().is_err()
        && !text.starts_with(|first| "-?:,[]{}#&*!|>'\"%@` ".contains(first))
        && !text.ends_with([':', ' '])
        && ![": ", " #"].iter().any(|mark| text.contains(mark))
        && !text.contains(char::is_control)
}

fn column(out: &str) -> usize {
    out.chars().rev().take_while(|&character| character != '\n').count()
}

fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}
