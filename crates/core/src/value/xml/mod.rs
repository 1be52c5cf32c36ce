//! Reads XML, and holds its nodes as values. A document type is refused, so no entity is expanded
//! and nothing is fetched.

mod bounds;
mod indent;
mod node;
mod write;

use arriero_syntax::limits::Limit;
pub use bounds::check_bounds;
use ecow::EcoString;
pub use indent::indented;
pub(super) use node::java_type;
pub use node::{XmlNode, XmlNodes, expect_element, text_content, to_node};
use roxmltree::{Document, Error};
pub use write::write_namespace;

use super::{Charset, Fault, Value};
use crate::fault;

/// The text of a document.
pub fn text(value: &Value, named: Option<Charset>) -> Result<EcoString, Fault> {
    if let Value::Str(text) = value {
        return Ok(text.clone());
    }
    let bytes = value.to_bytes()?;
    if !value.is_bytes() {
        return Ok(Charset::UTF_8.decode(&bytes)?);
    }
    charset(&bytes, named)?.decode(&bytes).map_err(|error| {
        malformed(format!(
            "In the XML, {error}. Name its character set in the `encoding` of its declaration, \
             or in the consumer's `charset` option"
        ))
    })
}

/// The character set of a document that starts with these bytes: the one that they name themselves,
/// unless the exchange has `named` another than UTF-8.
pub fn charset(bytes: &[u8], named: Option<Charset>) -> Result<Charset, Fault> {
    match (own_charset(bytes), named) {
        // A declaration is often left saying UTF-8 in a file that is saved otherwise.
        (_, Some(named)) if !named.is_utf8() => Ok(named),
        (Some(name), _) => Charset::named(name).ok_or_else(|| {
            malformed("The XML declares an `encoding` that arriero does not have".into())
        }),
        (None, _) => Ok(Charset::UTF_8),
    }
}

/// The character set that a document gives itself, as XML defines it.
fn own_charset(bytes: &[u8]) -> Option<&str> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Some("UTF-16"),
        [b'<', 0, ..] => return Some("UTF-16LE"),
        [0, b'<', ..] => return Some("UTF-16BE"),
        _ => {}
    }
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    // A declaration that could be read byte by byte is not in UTF-16.
    rest.split(['"', '\''])
        .nth(1)
        .filter(|name| !Charset::named(name).is_some_and(Charset::is_utf16))
}

/// Parses a document. No error quotes it.
pub fn parse(text: &str, max_depth: Limit) -> Result<Document<'_>, Fault> {
    check_bounds(text, max_depth).map_err(malformed)?;
    Document::parse(text).map_err(|error| match error {
        Error::DtdDetected => malformed("DOCTYPE is disallowed".into()),
        Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            malformed("The XML ends too early".into())
        }
        other => malformed(format!("The XML is not well formed at {}", other.pos())),
    })
}

fn malformed(why: String) -> Fault {
    fault!("org.xml.sax.SAXParseException", "{why}")
}

/// An element's name as it is written, with its prefix.
pub fn written_name<'a>(element: roxmltree::Node<'_, 'a>) -> &'a str {
    name_in(&element.document().input_text()[element.range().start..])
}

/// The name in the start tag that a text begins with.
pub fn name_in(tag: &str) -> &str {
    tag[1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default()
}
