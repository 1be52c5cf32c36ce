//! Reads XML, for `xpath` and `tokenize`. A document type is refused, so no entity is expanded
//! and nothing is fetched.

use ecow::EcoString;
use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Error};

use crate::fault;
use crate::limits::Limit;
use crate::value::{Fault, Value};

/// The text of a document. Bytes are in the encoding that they declare.
pub fn text(value: &Value) -> Result<EcoString, Fault> {
    if let Value::Str(text) = value {
        return Ok(text.clone());
    }
    let bytes = value.to_bytes()?;
    let declared = declared_encoding(&bytes).unwrap_or(UTF_8);
    match declared.decode(&bytes) {
        (text, _, false) => Ok(text.into()),
        (_, encoding, true) => Err(malformed(format!("The XML is not {}", encoding.name()))),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    // A declaration that could be read byte by byte is not in UTF-16.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// Parses a document. No error quotes it.
pub fn parse(text: &str, max_depth: Limit) -> Result<Document<'_>, Fault> {
    let document = Document::parse(text).map_err(|error| match error {
        Error::DtdDetected => malformed("DOCTYPE is disallowed".into()),
        Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            malformed("The XML ends too early".into())
        }
        other => malformed(format!("The XML is not well formed at {}", other.pos())),
    })?;
    let mut depths: Vec<usize> = Vec::new();
    for node in document.descendants() {
        let depth = node.parent().map_or(0, |parent| depths[parent.id().get_usize()] + 1);
        if depth > max_depth.most {
            return Err(malformed(format!("The XML nests over {max_depth}")));
        }
        depths.push(depth);
    }
    Ok(document)
}

fn malformed(why: String) -> Fault {
    fault!("org.xml.sax.SAXParseException", "{why}")
}

/// An element's name as it is written, with its prefix.
pub fn written_name<'a>(element: roxmltree::Node<'_, 'a>) -> &'a str {
    let tag = &element.document().input_text()[element.range().start + 1..];
    tag.split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default()
}

/// Appends ` name="value"`.
pub fn write_attribute(out: &mut String, name: &str, value: &str) {
    out.extend([" ", name, "=\""]);
    write_text(out, value, true);
    out.push('"');
}

/// Appends the declaration of a prefix, or of the default namespace.
pub fn write_namespace(out: &mut String, prefix: Option<&str>, uri: &str) {
    write_attribute(out, &prefix.map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}")), uri);
}

/// Appends text so that it reads back the same.
pub fn write_text(out: &mut String, text: &str, is_attribute: bool) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\r' => out.push_str("&#13;"),
            '"' if is_attribute => out.push_str("&quot;"),
            '\n' if is_attribute => out.push_str("&#10;"),
            '\t' if is_attribute => out.push_str("&#9;"),
            plain => out.push(plain),
        }
    }
}
