//! What is wrong, where, and what to write instead.

use super::redact::redact_quoted;
use super::{Problem, Sources, Span, distance, letters, nearest};

const NEEDS_JVM: &str = " needs a JVM, which arriero does not have";

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

impl Severity {
    /// Picks the value for this severity among those for an error, a warning and a hint.
    pub fn pick<T>(self, [error, warning, hint]: [T; 3]) -> T {
        match self {
            Severity::Error => error,
            Severity::Warning => warning,
            Severity::Hint => hint,
        }
    }

    /// Its name in the manual and in a config file.
    pub fn name(self) -> &'static str {
        self.pick(["error", "warning", "hint"])
    }
}

/// One finding about a source file.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub problem: Problem,
    pub span: Span,
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    /// Whether the help names something that differs only slightly from what was written.
    pub is_near_miss: bool,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
    /// The edit that fixes it, if there is no doubt about which.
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
    /// XML is never edited, since an element has its name twice and text needs escapes.
    pub fn applies(&self, sources: &Sources) -> bool {
        let path = sources.get(self.span.file).map(|file| &file.path);
        if path.is_some_and(|path| path.extension().is_some_and(|extension| extension == "xml")) {
            return false;
        }
        let written = sources.written(self.span).trim_end();
        // A key in kebab case is read as if it were in camel case.
        written == self.old || (written.contains('-') && letters(written) == letters(&self.old))
    }
}

impl Diagnostic {
    /// Something that stops the application from starting.
    pub fn error(problem: Problem, span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            problem,
            span,
            message: redact_quoted(message.into()),
            help: None,
            is_near_miss: false,
            related: vec![],
            fix: None,
        }
    }

    /// Something that runs, though hardly as its author meant.
    pub fn warning(problem: Problem, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(problem, span, message) }
    }

    /// Refuses by name something that Camel has; `what` is like "the component \`jms\`".
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Self {
        let message = format!("{what} is valid in Camel, but arriero does not support it");
        Self::error(Problem::Unsupported, span, message)
    }

    /// Refuses something that is Java code or needs some, and names what comes nearest `instead`.
    pub fn needs_jvm(span: Span, what: impl std::fmt::Display, instead: &str) -> Self {
        Self::error(Problem::NeedsJvm, span, format!("{what}{NEEDS_JVM}")).help(instead)
    }

    /// What needs a JVM, if [that](Diagnostic::needs_jvm) is what this says.
    pub fn jvm_part(&self) -> Option<&str> {
        (self.problem == Problem::NeedsJvm).then(|| self.message.trim_end_matches(NEEDS_JVM))
    }

    /// Says what to write instead.
    pub fn help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(help.into()), is_near_miss: false, ..self }
    }

    /// Names what was most likely meant.
    pub fn did_you_mean(self, name: &str) -> Self {
        Diagnostic { is_near_miss: true, ..self.help(format!("did you mean `{name}`?")) }
    }

    /// Suggests the known name nearest to `name`, if one is near.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let Some(near) = nearest(name, known.iter().copied()) else { return self };
        // `set-header` is `setHeader`, though `setHeaders` is only a letter away.
        let most = if distance(name, near) == 0 { 0 } else { 1 };
        let is_typo = |other: &str| distance(name, other) <= most;
        let is_certain = is_typo(near) && known.iter().all(|&it| it == near || !is_typo(it));
        let span = self.span;
        let suggested = self.did_you_mean(near);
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

    /// The name of its lint rule.
    pub fn rule(&self) -> &'static str {
        self.problem.rule()
    }

    /// Whether this stops the application from starting.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
