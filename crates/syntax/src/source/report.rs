//! The findings of one run, as they are collected.

use std::cell::RefCell;

use super::{Diagnostic, Problem, Span, Text};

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
        let problem = diagnostic.problem;
        let is_about_a_name = problem.is_unsupported()
            || problem.is_unknown_name()
            || problem == Problem::EndpointOption;
        match problem {
            Problem::WrongShape => false,
            _ if is_about_a_name => diagnostic.span.overlaps(self.unknown),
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
        let whole = text.span();
        let unknown = text.span_of(start..end);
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

    /// How many findings there are so far.
    pub fn count(&self) -> usize {
        self.found.borrow().len()
    }

    /// Takes out the findings that `wanted` picks, of those added since the [count](Report::count)
    /// was `start`.
    pub fn take_since(
        &self,
        start: usize,
        wanted: impl Fn(&Diagnostic) -> bool,
    ) -> Vec<Diagnostic> {
        self.found.borrow_mut().extract_if(start.., |it| wanted(it)).collect()
    }

    /// Replaces the latest finding whose message is the end of `better`'s, which adds a place to it.
    pub fn amend(&self, better: Diagnostic) {
        let mut all = self.found.borrow_mut();
        if let Some(found) = all.iter_mut().rfind(|it| better.message.ends_with(&it.message)) {
            *found = better;
        }
    }

    /// The findings in the order of their places, each once.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.found.into_inner();
        let mut unresolved = self.unresolved.into_inner();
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
