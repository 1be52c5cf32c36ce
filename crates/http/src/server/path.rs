//! Paths as Vert.x, Camel's server, matches them.

use std::borrow::Cow;

use arriero_core::exchange::Name;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use percent_encoding::percent_decode_str;
use regex::Regex;

/// The parameter that holds what follows a prefix.
static REST: Name = Name::known("*");

/// The path of an endpoint. A last slash is optional in a request unless the endpoint has one.
#[derive(Debug)]
pub(super) enum PathPattern {
    Exact(EcoString),
    Prefix(EcoString),
    /// A path with `{name}` or `:name` in it, and one group for each name.
    Template(Regex, Vec<Name>),
}

impl PathPattern {
    pub(super) fn parse(path: &Text, is_prefix: bool) -> Result<PathPattern, Diagnostic> {
        let error = |message: &str| Diagnostic::error(Problem::EndpointUri, path.span(), message);
        if !path.starts_with('/') {
            return Err(error("the path must start with `/`")
                .help(format!("write `platform-http:/{path}`")));
        }
        let (mut rest, is_prefix) =
            path.strip_suffix('*').map_or((&**path, is_prefix), |start| (start, true));
        let mut pattern = String::from("^");
        let mut names = Vec::<Name>::new();
        while let Some((before, name, after)) = next_parameter(rest) {
            if names.iter().any(|other| **other == *name) {
                return Err(error(&format!("the path has two parameters named `{name}`")));
            }
            pattern += &(regex::escape(before) + "([^/]+)");
            names.push(Name::new(name));
            rest = after;
        }
        if names.is_empty() {
            return Ok(if is_prefix {
                Self::Prefix(rest.into())
            } else {
                Self::Exact(rest.into())
            });
        }
        pattern += &regex::escape(rest);
        pattern += if is_prefix { "(.*)$" } else { "/?$" };
        if is_prefix {
            names.push(REST.clone());
        }
        let regex = Regex::new(&pattern).map_err(|_| error("the path is too long"))?;
        Ok(Self::Template(regex, names))
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        match self {
            Self::Exact(exact) => exact == path || path.strip_suffix('/') == Some(exact),
            Self::Prefix(start) => {
                path.starts_with(start.as_str()) || start.strip_suffix('/') == Some(path)
            }
            Self::Template(regex, _) => regex.is_match(path),
        }
    }

    /// Gives `found` each parameter of a path that matches, decoded.
    pub(super) fn parameters(&self, path: &str, mut found: impl FnMut(&Name, &str)) {
        let mut decoded = |name, raw| found(name, &percent_decode_str(raw).decode_utf8_lossy());
        match self {
            Self::Exact(_) => {}
            Self::Prefix(start) => decoded(&REST, path.get(start.len()..).unwrap_or_default()),
            Self::Template(regex, names) => {
                let Some(groups) = regex.captures(path) else { return };
                for (name, group) in names.iter().zip(groups.iter().skip(1).flatten()) {
                    decoded(name, group.as_str());
                }
            }
        }
    }

    /// Whether Vert.x would end a parameter's name before its end.
    pub(super) fn has_odd_name(&self) -> bool {
        let is_odd = |name: &Name| **name != *REST && name.contains(ends_name);
        matches!(self, Self::Template(_, names) if names.iter().any(is_odd))
    }

    pub(super) fn has_parameter(&self, name: &str) -> bool {
        match self {
            Self::Exact(_) => false,
            Self::Prefix(_) => *name == *REST,
            Self::Template(_, names) => names.iter().any(|other| other.eq_ignore_ascii_case(name)),
        }
    }
}

fn ends_name(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

/// What stands before the first parameter, its name, and what follows it.
fn next_parameter(path: &str) -> Option<(&str, &str, &str)> {
    path.match_indices(['{', ':']).find_map(|(at, mark)| {
        let rest = &path[at + 1..];
        let (name, after) = match mark {
            "{" => rest.split_once('}')?,
            _ => rest.split_at(rest.find(ends_name).unwrap_or(rest.len())),
        };
        (!name.is_empty()).then_some((&path[..at], name, after))
    })
}

/// Whether every `%` starts an escape.
pub(super) fn is_well_escaped(text: &[u8]) -> bool {
    let mut escapes = text.split(|&byte| byte == b'%').skip(1);
    escapes.all(|after| after.get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit)))
}

/// A request's path with no needless escapes and no empty, `.` or `..` segments; `None` if an
/// escape is broken.
pub(super) fn normalise(path: &str) -> Option<Cow<'_, str>> {
    let is_odd = |pair: &[u8]| matches!(pair, [b'/', b'/' | b'.'] | [_, b'%']);
    if !path.as_bytes().windows(2).any(is_odd) {
        return Some(path.into());
    }
    let mut pieces = path.split('%');
    let mut plain = String::from(pieces.next()?);
    if !is_well_escaped(path.as_bytes()) {
        return None;
    }
    for piece in pieces {
        match u8::from_str_radix(&piece[..2], 16).ok()? {
            byte if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                plain.push(byte.into())
            }
            _ => plain.extend(["%", &piece[..2]]),
        }
        plain += &piece[2..];
    }
    let mut segments = vec![];
    for segment in plain.split('/') {
        match segment {
            "" | "." => {}
            ".." => {
                segments.pop();
            }
            name => segments.push(name),
        }
    }
    if matches!(plain.rsplit('/').next(), Some("" | "." | "..")) {
        segments.push("");
    }
    Some(format!("/{}", segments.join("/")).into())
}
