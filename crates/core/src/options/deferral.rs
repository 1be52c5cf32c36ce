//! Loading for `arriero test`, where what only Camel runs is no error until a case reaches it.

use std::sync::OnceLock;

use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use ecow::EcoString;

use super::Loader;
use crate::exchange::Exchange;
use crate::value::{Class, Fault, Value};

/// What a suite lets an application have that `run` would refuse. By default, nothing.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    /// Whether a step, an expression, an endpoint or a bean keeps its refusal, instead of reporting it.
    pub defers: bool,
    /// Whether code or libraries come with the routes, and may declare any bean, class or component.
    pub has_code: bool,
    /// The components that the suite has stubs for. It vouches for the beans that they connect with.
    pub stubbed: Vec<EcoString>,
    /// The application's own exception classes.
    pub exceptions: Vec<Class>,
    /// The keys and the properties that are loaded as if they were not written.
    pub left_out: Vec<Span>,
}

impl Tolerance {
    /// Whether Camel may well accept what `error` is about.
    fn can_defer(&self, error: &Diagnostic) -> bool {
        match error.problem {
            // A class that is nearly a well-known one is misspelt.
            problem if problem.is_unsupported() => {
                error.fix.as_ref().is_none_or(|fix| !fix.old.contains('.'))
            }
            Problem::UnknownClass | Problem::UnknownComponent | Problem::UnknownSimpleFunction => {
                self.has_code && !error.is_near_miss
            }
            Problem::DanglingReference
            | Problem::InvalidClassName
            | Problem::MissingComponentOption => self.has_code && error.fix.is_none(),
            _ => false,
        }
    }
}

impl Loader<'_> {
    /// Runs `load`. Under test, the errors that Camel would not have are taken out of the report, and
    /// the first is returned. The caller must then see to it that what was loaded never runs.
    pub fn deferring<T>(self, load: impl FnOnce() -> T) -> (T, Option<Diagnostic>) {
        let start = self.report.count();
        let loaded = load();
        (loaded, self.deferred_since(start))
    }

    /// The same for the errors added since the report's count was `start`.
    pub fn deferred_since(self, start: usize) -> Option<Diagnostic> {
        let tolerance = &self.config.tolerance;
        if !tolerance.defers {
            return None;
        }
        let mut errors =
            self.report.take_since(start, |it| it.is_error() && tolerance.can_defer(it));
        self.config.properties.mask_secrets(&mut errors);
        errors.into_iter().next()
    }

    /// [`Loader::deferring`], for a `load` that gives up with no error when it lacks a bean that did not load.
    pub fn deferring_with_beans<T>(
        self,
        span: Span,
        load: impl FnOnce() -> Option<T>,
    ) -> (Option<T>, Option<Diagnostic>) {
        let (loaded, refusal) = self.deferring(load);
        let of_bean = self.config.beans.first_refusal().filter(|_| loaded.is_none());
        (loaded, refusal.or_else(|| Some(Diagnostic { span, ..of_bean?.clone() })))
    }
}

/// An expression that only a stub can give a value.
#[derive(Debug)]
pub struct DeferredExpression {
    /// Where its language is named.
    pub span: Span,
    /// Its own id, or else that of the branch or the step that has no other such expression.
    pub id: OnceLock<Text>,
    /// The bean that it calls, with the method if it names one.
    pub bean: Option<(Text, Option<Text>)>,
    pub is_condition: bool,
    pub refusal: Diagnostic,
}

/// Gives the value of each [`DeferredExpression`].
pub type ExpressionStubs =
    Box<dyn Fn(&DeferredExpression, &mut Exchange) -> Result<Value, Fault> + Send + Sync>;
