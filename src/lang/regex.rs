//! Java's regular expressions.

use crate::fault;
use crate::value::Fault;

/// A compiled regular expression.
#[derive(Debug)]
pub struct Regex(fancy_regex::Regex);

impl Regex {
    /// Compiles a pattern that must match the whole text, as in Java's `matches`.
    pub fn whole(pattern: &str) -> Result<Regex, String> {
        let anchored = fancy_regex::Regex::new(&format!(r"\A(?:{pattern})\z"));
        anchored.map(Regex).map_err(|error| error.to_string())
    }

    /// Compiles a pattern that may match anywhere.
    pub fn new(pattern: &str) -> Result<Regex, String> {
        fancy_regex::Regex::new(pattern).map(Regex).map_err(|error| error.to_string())
    }

    /// Where each match is.
    pub fn find_all(
        &self,
        text: &str,
    ) -> impl Iterator<Item = Result<std::ops::Range<usize>, Fault>> {
        self.0.find_iter(text).map(|found| {
            found
                .map(|found| found.range())
                .map_err(|error| fault!("java.lang.IllegalStateException", "{error}"))
        })
    }

    /// Whether the text matches.
    pub fn is_match(&self, text: &str) -> Result<bool, Fault> {
        self.0.is_match(text).map_err(|error| fault!("java.lang.IllegalStateException", "{error}"))
    }
}
