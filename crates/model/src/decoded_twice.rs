//! The options of an address that Camel reads otherwise, since it parses the address twice.

use arriero_core::difference;
use arriero_core::options::{Loader, Uri, unescape};
use arriero_syntax::source::{Text, names_secret};

/// Announces them in `uri`, which was written as `text` with `parameters` beside it.
pub(crate) fn announce(uri: &Uri, text: &str, parameters: &[(Text, Text)], loader: Loader) {
    let calls_http = loader.config.traits(uri).calls_http();
    for (name, value) in &uri.options {
        let parameter = parameters.iter().find(|(key, _)| key.span() == name.span());
        if parameter.is_some() && calls_http && name.contains('-') && uri.described(name).is_none()
        {
            difference::PARAMETERS_AS_WRITTEN.announce_at(name.span());
        }
        let changes = value.contains('&') || *unescape(value, true) != **value;
        let written = parameter.map_or(text, |(_, value)| value);
        let is_raw =
            || ["RAW(", "RAW{"].iter().any(|raw| written.contains(&format!("{raw}{value}")));
        // Camel makes a secret `RAW` by itself, and Simple is evaluated before it is parsed again.
        // What it cuts off `queryParameters` goes into the query all the same.
        if !changes
            || name == "queryParameters"
            || is_raw()
            || names_secret(name)
            || value.contains("${")
        {
            continue;
        }
        let row = match parameter {
            Some(_) => &difference::PARAMETERS_AS_WRITTEN,
            None if calls_http => &difference::HTTP_QUERY_ESCAPES,
            None => &difference::URI_DECODED_ONCE,
        };
        row.announce_at(value.span());
    }
}
