//! Text in which `*` stands for anything.

use std::fmt;

use arriero_core::value::strings::fits_pieces;
use ecow::EcoString;

/// A pattern for endpoints, paths or log lines.
#[derive(Clone, Debug)]
pub struct Glob(EcoString);

impl Glob {
    /// Matches paths inside a project.
    pub fn path(text: &str) -> Glob {
        Glob(text.trim_start_matches("./").into())
    }

    /// Matches text that holds `text` anywhere.
    pub fn anywhere(text: &str) -> Glob {
        Glob(format!("*{text}*").into())
    }

    /// Matches endpoints, through [`Glob::matches_endpoint`].
    pub fn endpoint(text: &str) -> Glob {
        Glob(normal_endpoint(text).into())
    }

    /// Whether all of `text` matches.
    pub fn matches(&self, text: &str) -> bool {
        fits_pieces(text, self.0.split('*'))
    }

    /// Whether a call matches, with its HTTP method or without it.
    pub fn matches_endpoint(&self, method: Option<&str>, endpoint: &str) -> bool {
        let endpoint = normal_endpoint(endpoint);
        self.matches(&endpoint)
            || method.is_some_and(|method| self.matches(&format!("{method} {endpoint}")))
    }

    /// Whether a call matches by any of its names.
    pub fn matches_any(&self, method: Option<&str>, names: &[String]) -> bool {
        names.iter().any(|name| self.matches_endpoint(method, name))
    }

    /// The scheme of the endpoints that it matches, if they all have the same.
    pub fn scheme(&self) -> Option<&str> {
        let scheme = self.0.split_once(':')?.0.rsplit(' ').next()?;
        (!scheme.contains('*')).then_some(scheme)
    }

    /// The same, unless it is `http` or `https`.
    pub fn scheme_besides_http(&self) -> Option<&str> {
        self.scheme().filter(|scheme| !scheme.starts_with("http"))
    }

    /// The one text that it matches, if it has no `*`.
    pub fn literal(&self) -> Option<&str> {
        (!self.0.contains('*')).then_some(&self.0)
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// With no `//` after the scheme, and with single spaces, however a statement was folded.
fn normal_endpoint(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replacen("://", ":", 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_anything() {
        let matches = |glob, text| Glob::path(glob).matches(text);
        assert!(matches("a*b*c", "abc") && matches("a*b*c", "a/cb/bc") && matches("*", ""));
        assert!(!matches("ab*ba", "aba") && !matches("a*b*c", "ac") && !matches("a", "ab"));
    }

    #[test]
    fn endpoints_match_however_they_are_spelt() {
        let post = Glob::endpoint("POST http://api/*");
        assert!(post.matches_endpoint(Some("POST"), "http://api/x"));
        assert!(!post.matches_endpoint(Some("GET"), "http://api/x"));
        assert!(
            Glob::endpoint("sql:UPDATE t SET *").matches_endpoint(None, "sql://UPDATE t\n SET a")
        );
    }
}
