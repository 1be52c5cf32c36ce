//! Endpoint URIs. They are not URLs: the path may be SQL, and `#` starts no fragment.

use std::fmt;

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text, redact};
use percent_encoding::percent_decode_str;

use crate::difference;

/// `scheme:path?name=value&…`, taken apart.
#[derive(Clone, Debug)]
pub struct Uri {
    pub scheme: Text,
    /// What follows `scheme:` or `scheme://`, as written; see [`unescape`].
    pub path: Text,
    /// The options in order, with their values decoded.
    pub options: Vec<(Text, Text)>,
}

impl Uri {
    /// Parses a URI together with the `parameters` written beside it.
    pub fn parse(text: &Text, parameters: Vec<(Text, Text)>) -> Result<Uri, Diagnostic> {
        let text = text.trimmed();
        let (address, query) = text.split_once('?').unwrap_or((&text, &text[text.len()..]));
        if !parameters.is_empty() && address.len() < text.len() {
            return Err(Diagnostic::error(
                Problem::EndpointOption,
                text.span_of(address.len()..text.len()),
                "a URI with `parameters` cannot have a `?` too",
            )
            .help("move these options under `parameters`"));
        }
        if let Some(at) = text.find("&&").filter(|_| !text.contains("RAW")) {
            return Err(error(text.span_of(at..at + 2), "Camel refuses `&&` in a URI")
                .help("write `%26%26`"));
        }
        let mut options = parse_query(&text.part(query))?;
        options.extend(
            parameters.into_iter().map(|(name, value)| (name, raw(&value).unwrap_or(value))),
        );
        let (scheme, path) = match address.split_once(':') {
            Some((scheme, path)) => {
                (text.part(scheme), text.part(path.strip_prefix("//").unwrap_or(path)))
            }
            None => (text.part(address), path_from_options(&text.part(address), &mut options)?),
        };
        Ok(Uri { scheme, path, options })
    }

    /// The value of an option.
    pub fn option(&self, name: &str) -> Option<&Text> {
        self.options.iter().find(|(key, _)| super::same_name(key, name)).map(|(_, value)| value)
    }

    /// Whether an option is `true`.
    pub fn is_on(&self, option: &str) -> bool {
        self.option(option).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// From the scheme to the end of the path.
    pub fn span(&self) -> Span {
        self.scheme.span().to(self.path.span())
    }
}

/// The endpoint as logs name it: no options, and no password.
impl fmt::Display for Uri {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&redact(&format!("{}://{}", self.scheme, self.path)))
    }
}

/// Where each `%XX` of `text` starts.
pub fn escapes(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('%').map(|(at, _)| at).filter(|&at| starts_escape(text, at))
}

fn starts_escape(text: &str, at: usize) -> bool {
    match text.as_bytes().get(at..at + 3) {
        Some([b'%', high, low]) => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        _ => false,
    }
}

/// Decodes `%XX`, and `+` as a space if asked. A `%` that starts no escape stays.
pub fn unescape(text: &Text, plus_is_space: bool) -> Text {
    let is_escape = |at: usize| starts_escape(text, at);
    let mut edits = Vec::new();
    let mut done = 0;
    for (at, mark) in text.match_indices(['%', '+']) {
        if mark == "+" && plus_is_space {
            edits.push((at..at + 1, " ".into()));
        } else if at >= done && is_escape(at) {
            done = (at..).step_by(3).find(|&next| !is_escape(next)).unwrap_or(at);
            // Bytes that are not UTF-8 were never an escape, as in `LIKE '%ca%'`.
            let decoded = percent_decode_str(&text[at..done]).decode_utf8();
            edits.extend(decoded.map(|decoded| (at..done, decoded)));
        }
    }
    text.replacing(edits)
}

fn parse_query(query: &Text) -> Result<Vec<(Text, Text)>, Diagnostic> {
    let mut options = Vec::new();
    let mut rest: &str = query;
    while !rest.is_empty() {
        let (name, after) = rest.split_at(rest.find(['=', '&']).unwrap_or(rest.len()));
        let after = after.strip_prefix('=').unwrap_or(after);
        let end = match after.get(..4) {
            Some("RAW(") => after.find(")&").map(|at| at + 1),
            Some("RAW{") => after.find("}&").map(|at| at + 1),
            _ => after.find('&'),
        };
        let (value, tail) = after.split_at(end.unwrap_or(after.len()));
        if tail == "&" {
            return Err(error(query.part(tail).span(), "a URI cannot end in `&`").help("remove it"));
        }
        let value = query.part(value);
        if (value.starts_with("RAW(") || value.starts_with("RAW{")) && raw(&value).is_none() {
            let error = error(value.span_of(0..4), "this `RAW` is never closed")
                .help("its closing bracket must end the URI, or stand before a `&`");
            return Err(difference::IGNORED_MISTAKES.refusal(error));
        }
        options.push((
            unescape(&query.part(name), true),
            raw(&value).unwrap_or_else(|| unescape(&value, true)),
        ));
        rest = tail.strip_prefix('&').unwrap_or(tail);
    }
    Ok(options)
}

/// What stands inside `RAW(…)` or `RAW{…}`.
fn raw(value: &Text) -> Option<Text> {
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    inside("RAW(", ')').or_else(|| inside("RAW{", '}')).map(|inside| value.part(inside))
}

/// Builds the path of `uri: direct` with `parameters: {name: x}`, which is how designers write it.
fn path_from_options(scheme: &Text, options: &mut Vec<(Text, Text)>) -> Result<Text, Diagnostic> {
    let syntax = catalog::find(Scope::Components, scheme).and_then(|component| component.syntax());
    let syntax = syntax.and_then(|syntax| syntax.split_once(':')).map_or("", |(_, path)| path);
    let mut path: Option<Text> = None;
    let mut separator = "";
    for piece in syntax.trim_start_matches('/').split_inclusive([':', '/']) {
        let name = piece.trim_end_matches([':', '/']);
        if let Some(at) = options.iter().position(|(key, _)| key == name) {
            let (_, value) = options.remove(at);
            path = Some(match path {
                Some(path) => {
                    path.replacing([(path.len()..path.len(), format!("{separator}{value}"))])
                }
                None => value,
            });
        }
        separator = &piece[name.len()..];
    }
    path.ok_or_else(|| {
        let message = format!("`{scheme}` is not a whole endpoint");
        Diagnostic::error(Problem::IncompleteEndpoint, scheme.span(), message)
            .help("write a component, a colon and a name, as in `direct:orders`")
    })
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Problem::EndpointUri, span, message)
}
