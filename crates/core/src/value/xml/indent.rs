//! Lays XML out as Camel's `pretty` does: a line for each tag and each text, with no comments.

use arriero_syntax::limits::Limit;
use ecow::EcoString;
use roxmltree::Node;

use super::write::write_text;
use super::{name_in, parse};
use crate::difference;

/// The indented document; `None` if the text is not one.
pub fn indented(text: &str, max_depth: Limit) -> Option<EcoString> {
    if !text.starts_with('<') || !text.ends_with('>') {
        return None;
    }
    let document = parse(text, max_depth).ok()?;
    let mut lines = Vec::new();
    if let Some(declaration) = text.strip_prefix("<?xml ") {
        lines.push(format!("<?xml{}?>", attributes(declaration)));
    }
    add_element(&mut lines, document.root_element(), 0);
    Some(lines.join("\n").into())
}

fn add_element(lines: &mut Vec<String>, element: Node, depth: usize) {
    let margin = "  ".repeat(depth);
    let tag = &element.document().input_text()[element.range()];
    let name = name_in(tag);
    lines.push(format!("{margin}<{name}{}>", attributes(&tag[1 + name.len()..])));
    // Camel reads only the text that comes before the first child, and none of the root's.
    let mut is_read = depth > 0;
    for child in element.children() {
        if child.is_element() {
            is_read = false;
            stacker::maybe_grow(64 << 10, 1 << 20, || add_element(lines, child, depth + 1));
        } else if let Some(text) = child.text().filter(|_| child.is_text())
            && (is_read || !text.trim().is_empty())
        {
            difference::PRETTY_TEXT.announce_if(|| !is_read || is_read_in_pieces(child));
            let mut line = format!("{margin}  ");
            write_text(&mut line, text, false);
            lines.push(line);
        }
    }
    lines.push(format!("{margin}</{name}>"));
}

/// Whether Java's parser would hand the text over in several pieces, or with its escapes undone.
fn is_read_in_pieces(text: Node) -> bool {
    let source = &text.document().input_text()[text.range()];
    let decoded = text.text().unwrap_or_default();
    source.contains(['&', '>'])
        || source.replace("\r\n", "\n") != decoded
        || decoded.split('\n').filter(|line| !line.is_empty()).count() > 2
}

/// The attributes that `rest` starts with, each after one space and in double quotes.
fn attributes(mut rest: &str) -> String {
    let mut out = String::new();
    while let Some((name, after)) = rest.split_once('=').filter(|(name, _)| !name.contains('>'))
        && let Some((quote, after)) = after.trim_start().split_at_checked(1)
        && let Some((value, after)) = after.split_once(quote)
    {
        difference::PRETTY_TEXT.announce_if(|| value.contains(['&', '"', '\n', '\t']));
        out.extend([" ", name.trim(), "=\"", &value.replace('"', "&quot;"), "\""]);
        rest = after;
    }
    out
}
