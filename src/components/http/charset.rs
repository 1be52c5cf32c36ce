//! Bodies in the character set that their `Content-Type` names.

use std::borrow::Cow;

use ecow::{EcoBytes, EcoString, eco_format};
use encoding_rs::{Encoding, UTF_8};
use percent_encoding::percent_decode;

use crate::exchange::Name;
use crate::value::Value;

/// Property: the character set of the last body that arrived.
pub static CHARSET_NAME: Name = Name::known("CamelCharsetName");

/// A media type without its parameters.
pub fn essence(content_type: &str) -> &str {
    content_type.split(';').next().unwrap_or_default().trim()
}

/// The `charset` parameter of a media type.
pub fn of(content_type: &str) -> Option<&str> {
    content_type.split(';').skip(1).find_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        name.trim().eq_ignore_ascii_case("charset").then(|| value.trim().trim_matches('"'))
    })
}

/// The encoding with this name, unless it is UTF-8 or unknown.
fn foreign(charset: Option<&str>) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(charset?.as_bytes()).filter(|&encoding| encoding != UTF_8)
}

/// The body of a message. Steps read bytes as UTF-8, so anything else is decoded here.
pub fn decode(bytes: EcoBytes, charset: Option<&str>) -> Value {
    match foreign(charset).map(|encoding| encoding.decode(&bytes).0) {
        Some(text) if text.as_bytes() != &*bytes => Value::from(&*text),
        _ => Value::Bytes(bytes),
    }
}

/// A name or a value of a query or a form.
pub fn decode_parameter(encoded: &[u8], charset: Option<&str>) -> EcoString {
    let spaced: EcoBytes =
        encoded.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
    let bytes = Cow::from(percent_decode(&spaced));
    foreign(charset).unwrap_or(UTF_8).decode_without_bom_handling(&bytes).0.into()
}

/// Text as `content_type` announces it. Text that does not fit that character set goes as UTF-8,
/// and the type is corrected.
pub fn encode(text: &EcoString, content_type: &mut Option<EcoString>) -> EcoBytes {
    if let Some(announced) = content_type
        && let Some(encoding) = foreign(of(announced))
    {
        match encoding.encode(text) {
            (bytes, used, false) if used == encoding => return bytes.into(),
            _ => *announced = eco_format!("{}; charset=UTF-8", essence(announced)),
        }
    }
    text.clone().into()
}
