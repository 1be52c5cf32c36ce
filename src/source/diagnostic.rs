//! What is wrong, where, and what to write instead.

use std::cell::RefCell;

use super::redact::redact_quoted;
use super::{Sources, Span, Text};

const NEEDS_JVM: &str = " needs a JVM, which arriero does not have";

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
    /// The one way to mend it, if there is no doubt about that.
    pub fix: Option<Box<Fix>>,
}

/// Text to put in the place of other text. It applies only where the file spells `old` at `span`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub old: String,
    pub new: String,
}

impl Fix {
    /// Whether the file spells what is to be replaced, and not a placeholder or an escape for it.
    pub fn applies(&self, sources: &Sources) -> bool {
        sources.written(self.span).trim_end() == self.old
    }
}

impl Diagnostic {
    /// The rule of everything that is valid in Camel and that arriero cannot run.
    pub const UNSUPPORTED: &str = "unsupported";

    /// Something that stops the application from starting.
    pub fn error(rule: &'static str, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, redact_quoted(message.into()));
        Diagnostic { severity, rule, span, message, help: None, related: vec![], fix: None }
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

    /// Refuses something that is Java code or needs some, and names what comes nearest `instead`.
    pub fn needs_jvm(span: Span, what: impl std::fmt::Display, instead: &str) -> Self {
        Self::error(Self::UNSUPPORTED, span, format!("{what}{NEEDS_JVM}")).help(instead)
    }

    /// What needs a JVM, if [that](Diagnostic::needs_jvm) is what this says.
    pub fn jvm_part(&self) -> Option<&str> {
        self.message.strip_suffix(NEEDS_JVM)
    }

    /// Says what to write instead.
    pub fn help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// Suggests the known name nearest to `name`, if one is near.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let Some(near) = nearest(name, known.iter().copied()) else { return self };
        let is_slip = |other: &str| distance(name, other) <= 1;
        let is_certain = is_slip(near) && known.iter().all(|&it| it == near || !is_slip(it));
        let (span, suggested) = (self.span, self.help(format!("did you mean `{near}`?")));
        if is_certain { suggested.fix(span, name, near) } else { suggested }
    }

    /// Offers to replace `old`, at `span`, with `new`.
    pub fn fix(self, span: Span, old: &str, new: impl Into<String>) -> Self {
        Diagnostic { fix: Some(Box::new(Fix { span, old: old.into(), new: new.into() })), ..self }
    }

    /// Points at a second place.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Starts the message with `name:line`, for a finding in the [text of a resource](super::Text::of_resource).
    pub fn in_resource(self, name: &str, text: &str) -> Self {
        let breaks = text.bytes().take(self.span.start as usize).filter(|&byte| byte == b'\n');
        let name = name.trim_start_matches("file:").trim_start_matches("classpath:");
        Diagnostic { message: format!("{name}:{}: {}", breaks.count() + 1, self.message), ..self }
    }

    /// The message and its help, for formats with one place for both.
    pub fn advice(&self) -> String {
        let Diagnostic { message, help, .. } = self;
        help.as_ref().map_or(message.clone(), |help| format!("{message}; {help}"))
    }

    /// Whether this stops the application from starting.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = letters(name).len();
    let allowed = (length / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|other| other.len().abs_diff(length) <= allowed + 3)
        .map(|other| (distance(name, other), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// How many slips of the hand lie between two names. Case, `-` and `_` do not count.
pub fn distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&letters(one), &letters(other))
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// What to write instead of the characters that a word processor puts in, if `text` has any.
pub fn lookalike_hint(text: &str) -> Option<&'static str> {
    if text.contains('\u{a0}') {
        return Some("this line holds a non-breaking space; type a plain space");
    }
    text.contains(['“', '”', '‘', '’']).then_some("this line has curly quotes; type straight ones")
}

/// Collects diagnostics, so that one run reports every error.
#[derive(Debug, Default)]
pub struct Report {
    found: RefCell<Vec<Diagnostic>>,
    unresolved: RefCell<Vec<Unresolved>>,
}

/// Text whose placeholders have no value.
#[derive(Debug)]
struct Unresolved {
    whole: Span,
    /// From the first placeholder to the last.
    unknown: Span,
    error: Option<Diagnostic>,
}

impl Unresolved {
    /// Whether `diagnostic` may be due only to the missing value.
    fn explains(&self, diagnostic: &Diagnostic) -> bool {
        match diagnostic.rule {
            "wrong-shape" => false,
            Diagnostic::UNSUPPORTED | "unknown-name" | "endpoint-option" => {
                diagnostic.span.overlaps(self.unknown)
            }
            _ => diagnostic.span.overlaps(self.whole),
        }
    }
}

impl Report {
    /// Records a finding.
    pub fn add(&self, diagnostic: Diagnostic) {
        self.found.borrow_mut().push(diagnostic);
    }

    /// Records that the placeholders in `text` have no value, and why if that is a mistake. The text
    /// is then loaded as it stands, and errors that a value might cure are dropped.
    pub fn leave_unresolved(&self, text: &Text, error: Option<Diagnostic>) {
        let start = text.find("{{").unwrap_or(0);
        let end = text[start..].rfind("}}").map_or(text.len(), |at| start + at + 2);
        let (whole, unknown) = (text.span(), text.span_of(start..end));
        self.unresolved.borrow_mut().push(Unresolved { whole, unknown, error });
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

    /// Puts `better` in the place of the latest finding that says the same in the end.
    pub fn amend(&self, better: Diagnostic) {
        let mut all = self.found.borrow_mut();
        if let Some(found) = all.iter_mut().rfind(|it| better.message.ends_with(&it.message)) {
            *found = better;
        }
    }

    /// Whether an error has been recorded, of which a later oddity may be only the echo.
    pub fn has_errors(&self) -> bool {
        self.found.borrow().iter().any(Diagnostic::is_error)
            || self.unresolved.borrow().iter().any(|text| text.error.is_some())
    }

    /// The findings in the order of their places, each once.
    pub fn finish(self) -> Vec<Diagnostic> {
        let (mut all, mut unresolved) = (self.found.into_inner(), self.unresolved.into_inner());
        unresolved.sort_by_key(|text| text.whole);
        all.retain(|diagnostic| {
            let Span { file, start, end } = diagnostic.span;
            let before = |text: &Unresolved| (text.whole.file, text.whole.end) < (file, start);
            let from = unresolved[unresolved.partition_point(before)..].iter();
            !from
                .take_while(|text| (text.whole.file, text.whole.start) <= (file, end))
                .any(|text| text.explains(diagnostic))
        });
        all.extend(unresolved.into_iter().filter_map(|text| text.error));
        all.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        all.dedup();
        all
    }
}
