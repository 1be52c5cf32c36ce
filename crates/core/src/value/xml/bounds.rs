//! Refuses a document that is too costly to parse, in one quick pass over its tags. Whether it is
//! well formed is left to the parser.

use arriero_syntax::limits::Limit;

/// Java's `jdk.xml.elementAttributeLimit`. The parser compares each attribute with all the others.
const MAX_ATTRIBUTES: usize = 10_000;
/// Java's `jdk.xml.maxXMLNameLimit`, which also holds for the name of a namespace.
const MAX_NAME: usize = 1000;
/// The parser compares all the prefixes in scope with each other, in each element that declares one.
const MAX_NAMESPACES: usize = 200;

/// Says which limit the document is over, if any.
pub fn check_bounds(text: &str, max_depth: Limit) -> Result<(), String> {
    // The prefixes in scope, and how many of them there were outside each open element.
    let mut prefixes = Vec::new();
    let mut open = Vec::new();
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'<', rest.as_bytes()) {
        let tag = &rest[at + 1..];
        let after = |end: &str| tag.split_once(end).map_or("", |(_, after)| after);
        rest = match tag.as_bytes() {
            [b'!', b'-', ..] => after("-->"),
            [b'!', b'[', ..] => after("]]>"),
            // The parser stops at a document type.
            [b'!', ..] => "",
            [b'?', ..] => after("?>"),
            [b'/', ..] => {
                prefixes.truncate(open.pop().unwrap_or_default());
                tag
            }
            _ if open.len() == max_depth.most => {
                return Err(format!("The XML nests over {max_depth}"));
            }
            _ => {
                let outside = prefixes.len();
                let end = start_tag(tag, &mut prefixes)?;
                if end.starts_with('/') {
                    prefixes.truncate(outside);
                } else {
                    open.push(outside);
                }
                end
            }
        };
    }
    Ok(())
}

/// Checks the name and the attributes at the start of `tag`, and returns what follows them.
fn start_tag<'a>(tag: &'a str, prefixes: &mut Vec<&'a str>) -> Result<&'a str, String> {
    let (_, mut rest) = name(tag)?;
    for _ in 0..=MAX_ATTRIBUTES {
        let (key, after_key) = name(rest.trim_ascii_start())?;
        let Some((value, after_value)) = value(after_key) else { return Ok(after_key) };
        if key == "xmlns" || key.starts_with("xmlns:") {
            check_length(value)?;
            if !prefixes.contains(&key) {
                prefixes.push(key);
            }
            if prefixes.len() > MAX_NAMESPACES {
                return Err(format!("The XML has over {MAX_NAMESPACES} namespaces in scope"));
            }
        }
        rest = after_value;
    }
    Err(format!("An element of the XML has over {MAX_ATTRIBUTES} attributes"))
}

/// The name that `text` starts with, and what follows it.
fn name(text: &str) -> Result<(&str, &str), String> {
    let ends = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'=' | b'/' | b'>' | b'<');
    let (name, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
    check_length(name)?;
    Ok((name, rest))
}

/// The value in the `="value"` that `text` starts with, and what follows it.
fn value(text: &str) -> Option<(&str, &str)> {
    let quoted = text.trim_ascii_start().strip_prefix('=')?.trim_ascii_start();
    let quote = quoted.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    quoted[1..].split_once(quote)
}

fn check_length(name: &str) -> Result<(), String> {
    if name.len() > MAX_NAME && name.chars().count() > MAX_NAME {
        return Err(format!("A name in the XML is over {MAX_NAME} characters long"));
    }
    Ok(())
}
