//! The rules. Each is declared beside its check, and each file is one entry of [`RULE_GROUPS`].

mod body;
mod branches;
mod differences;
mod endpoints;
mod expressions;
mod fields;
mod groups;
mod handlers;
mod http;
mod json_splice;
mod lists;
mod literals;
mod loading;
mod names;
mod notation;
mod queues;
mod reachability;
mod references;
mod retries;
mod secrets;
mod sql;

use arriero_syntax::source::{Diagnostic, Problem, Report, Severity, Span};
pub(super) use loading::UNUSED_ALLOW;
pub use notation::COMPACT_NOTATION;
pub(super) use references::property_as_function;
pub(super) use sql::SQL_URI;

use super::analysis::App;

static RULE_GROUPS: &[&[&Rule]] = &[
    loading::RULES,
    references::RULES,
    endpoints::RULES,
    expressions::RULES,
    json_splice::RULES,
    names::RULES,
    literals::RULES,
    lists::RULES,
    body::RULES,
    fields::RULES,
    branches::RULES,
    reachability::RULES,
    handlers::RULES,
    retries::RULES,
    http::RULES,
    sql::RULES,
    queues::RULES,
    groups::RULES,
    secrets::RULES,
    differences::RULES,
    notation::RULES,
];

/// One kind of mistake.
pub struct Rule {
    /// The stable name that output, comments and the config file use.
    pub name: &'static str,
    /// Its level; `None` if it is off until the config file gives it one.
    pub level: Option<Severity>,
    /// What it finds, in one line.
    pub what: &'static str,
    /// Why that matters, and what the rule does not report.
    pub why: &'static str,
    /// An input that it reports, as [`super::example::files`] reads it.
    pub example: &'static str,
    /// The example with its mistake corrected. If `example` is empty, a sentence that says what to do.
    pub instead: &'static str,
    /// Whether `--fix` applies its fixes: the route cannot work as written, and one edit corrects it.
    pub has_safe_fix: bool,
    /// Whether it reports a name that nothing defines, which the config file may list as `provided`.
    pub reports_missing_name: bool,
    pub(super) check: fn(&App, &Report),
}

const ERROR: Option<Severity> = Some(Severity::Error);
const WARNING: Option<Severity> = Some(Severity::Warning);
const HINT: Option<Severity> = Some(Severity::Hint);

/// The check of a rule whose findings are made elsewhere, most of them by the front end.
const REPORTED_ELSEWHERE: fn(&App, &Report) = |_, _| {};

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = &'static Rule> {
        RULE_GROUPS.iter().copied().flatten().copied()
    }

    /// The rule with this name.
    pub fn named(name: &str) -> Option<&'static Rule> {
        Rule::all().find(|rule| rule.name == name)
    }

    /// A finding of this rule.
    pub(super) fn at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let severity = self.level.unwrap_or(Severity::Hint);
        Diagnostic { severity, ..Diagnostic::error(Problem::Lint(self.name), span, message) }
    }
}

/// Lowers a finding to a warning, for a case that the rule cannot prove.
pub(super) fn unproved(finding: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..finding }
}
