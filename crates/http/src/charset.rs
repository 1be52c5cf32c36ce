//! Bodies in the character set that their `Content-Type` names.

use arriero_core::difference;
use arriero_core::value::{Charset, Value};
use ecow::{EcoBytes, EcoString, eco_format};
use percent_encoding::percent_decode;

/// A media type without its parameters.
pub(crate) fn essence(content_type: &str) -> &str {
    content_type.split(';').next().unwrap_or_default().trim()
}

/// The `charset` parameter of a media type.
pub(crate) fn of(content_type: &str) -> Option<&str> {
    content_type.split(';').skip(1).find_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        name.trim().eq_ignore_ascii_case("charset").then(|| value.trim().trim_matches('"'))
    })
}

/// The character set of a media type. A name that means none, such as `binary`, counts as no name.
pub(crate) fn announced(content_type: &str) -> Charset {
    of(content_type).and_then(Charset::named).unwrap_or(Charset::UTF_8)
}

/// The name of a media type's character set, as the media type spells it.
pub(crate) fn announced_name(content_type: &str) -> &str {
    of(content_type).filter(|name| Charset::named(name).is_some()).unwrap_or("UTF-8")
}

/// Servers put a `charset` on any media type, but only these are text.
fn is_text(content_type: &str) -> bool {
    let essence = essence(content_type).to_ascii_lowercase();
    essence.starts_with("text/")
        || matches!(essence.rsplit(['/', '+']).next(), Some("json" | "xml" | "yaml" | "csv"))
}

/// The body of a message. Text in another character set than UTF-8 is decoded, so that it can be
/// sent on under another type. All else stays bytes, and fails only a step that reads it as text.
pub(crate) fn body(bytes: EcoBytes, content_type: &str, undecoded: fn(EcoBytes) -> Value) -> Value {
    let charset = announced(content_type);
    if !charset.is_utf8()
        && is_text(content_type)
        && let Ok(text) = charset.decode(&bytes)
        && text.as_bytes() != &*bytes
    {
        difference::HTTP_CHARSET.announce();
        return text.strip_prefix('\u{feff}').map_or_else(|| text.clone().into(), Value::from);
    }
    undecoded(bytes)
}

/// A name or a value of a query or a form; `None` if it is not text in `charset`.
pub(crate) fn decode_parameter(encoded: &[u8], charset: Charset) -> Option<EcoString> {
    let spaced: EcoBytes =
        encoded.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
    let text = charset.decode(&percent_decode(&spaced).collect());
    let text = text.inspect_err(|_| difference::STRICT_TEXT.announce()).ok()?;
    difference::HTTP_CHARSET.announce_if(|| !charset.is_utf8() && !text.is_ascii());
    Some(text)
}

/// Text as `content_type` announces it. Text that does not fit that character set goes as UTF-8,
/// and the type is corrected.
pub(crate) fn encode(text: &EcoString, content_type: &mut Option<EcoString>) -> EcoBytes {
    if let Some(media_type) = content_type
        && let Some(name) = of(media_type)
    {
        match Charset::named(name).map(|charset| charset.encode(text)) {
            Some(Ok(bytes)) => return bytes,
            _ => *media_type = eco_format!("{}; charset=UTF-8", essence(media_type)),
        }
    }
    text.clone().into()
}
