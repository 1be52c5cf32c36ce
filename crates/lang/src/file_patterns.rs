//! The patterns that pick files by name or by path.

use std::sync::Arc;

use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::regex::{Regex, RegexError};

/// A regular expression for a whole name.
#[derive(Clone, Debug)]
pub struct FileNamePattern(Arc<Regex>);

impl FileNamePattern {
    /// Whether a whole name matches it.
    pub fn matches(&self, name: &str) -> bool {
        matches(&self.0, name)
    }
}

impl OptionValue for FileNamePattern {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        whole(&format!("(?i:{text})"), text, loader).map(FileNamePattern)
    }
}

/// Patterns in which `?` and `*` stay inside a name, and `**` crosses folders.
#[derive(Clone, Debug)]
pub struct AntPatterns {
    exact: Arc<Regex>,
    in_any_case: Arc<Regex>,
}

impl AntPatterns {
    /// Whether a path matches one of them.
    pub fn matches(&self, path: &str) -> bool {
        matches(&self.exact, path)
    }

    /// Whether a path matches one of them, whatever its case.
    pub fn matches_in_any_case(&self, path: &str) -> bool {
        matches(&self.in_any_case, path)
    }
}

impl OptionValue for AntPatterns {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let translate = |piece| match piece {
            "**/" => "(?:.*/)?".into(),
            "**" => ".*".into(),
            name => regex::escape(name).replace("\\*", "[^/]*").replace("\\?", "[^/]"),
        };
        let patterns = text.split(',').map(|ant| ant.split_inclusive('/').map(translate).collect());
        let pattern = patterns.collect::<Vec<String>>().join("|");
        Ok(AntPatterns {
            exact: whole(&pattern, text, loader)?,
            in_any_case: whole(&format!("(?i:{pattern})"), text, loader)?,
        })
    }
}

fn matches(regex: &Regex, text: &str) -> bool {
    regex.is_match(text).unwrap_or(false)
}

fn whole(pattern: &str, text: &Text, loader: Loader) -> Result<Arc<Regex>, Diagnostic> {
    Regex::whole(pattern, &loader.config.limits).map(Arc::new).map_err(|error| match error {
        RegexError::Unsupported(what) => Diagnostic::unsupported(text.span(), what),
        RegexError::Invalid(why) => {
            let message = format!("`{text}` is not a regular expression: {why}");
            Diagnostic::error(Problem::InvalidValue, text.span(), message)
                .help("for names that end in `.txt`, write `.*[.]txt`, or use `includeExt`")
        }
    })
}
