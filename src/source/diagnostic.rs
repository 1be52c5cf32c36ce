//! What is wrong, where, and what to write instead.

use std::cell::RefCell;

use super::Span;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

/// One finding about a source file.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The stable name of this kind of finding.
    pub rule: &'static str,
    pub span: Span,
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
}

impl Diagnostic {
    /// The rule of everything that is valid in Camel and that arriero cannot run.
    pub const UNSUPPORTED: &str = "unsupported";

    /// Something that stops the application from starting.
    pub fn error(rule: &'static str, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Diagnostic { severity: Severity::Error, rule, span, message, help: None, related: vec![] }
    }

    /// Something that runs, though hardly as its author meant.
    pub fn warning(rule: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(rule, span, message) }
    }

    /// Refuses by name something that Camel has; `what` is like "the component \`jms\`".
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Self {
        let message = format!("{what} is valid in Camel, but arriero does not support it");
        Self::error(Self::UNSUPPORTED, span, message)
    }

    /// Says what to write instead.
    pub fn help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// Suggests the known name nearest to `name`, if one is near.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Points at a second place.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Whether this stops the application from starting.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase().replace(['-', '_'], "");
    let allowed = (name.len() / 3).clamp(1, 4);
    let distance =
        |other: &str| strsim::osa_distance(&name, &other.to_lowercase().replace(['-', '_'], ""));
    known
        .into_iter()
        .filter(|other| other.len().abs_diff(name.len()) <= allowed + 3)
        .map(|other| (distance(other), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// Collects diagnostics, so that one run reports every error.
#[derive(Debug, Default)]
pub struct Report(RefCell<Vec<Diagnostic>>);

impl Report {
    /// Records a finding.
    pub fn add(&self, diagnostic: Diagnostic) {
        self.0.borrow_mut().push(diagnostic);
    }

    /// Records a finding and gives up on the thing being loaded.
    pub fn refuse<T>(&self, diagnostic: Diagnostic) -> Option<T> {
        self.add(diagnostic);
        None
    }

    /// The value, or `None` with the error recorded.
    pub fn ok<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.add(diagnostic)).ok()
    }

    /// Whether an error has been recorded, of which a later oddity may be only the echo.
    pub fn has_errors(&self) -> bool {
        self.0.borrow().iter().any(Diagnostic::is_error)
    }

    /// The findings in the order of their places, each once.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.0.into_inner();
        all.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        all.dedup();
        all
    }
}
