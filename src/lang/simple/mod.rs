//! Simple, Camel's own language of templates and conditions.

use super::constant::Constant;
use super::{Expression, Language, Usage};
use crate::options::Config;
use crate::source::{Diagnostic, Text};

pub static LANGUAGE: Language = Language {
    name: "simple",
    help: "Camel's language of templates and conditions.",
    options: &[],
    compile: |text, usage, settings| {
        settings.loader.report.ok(compile(text, usage, settings.loader.config))
    },
};

/// A piece of a template.
#[derive(Clone, Debug)]
pub enum Part {
    /// Text that the route's author wrote.
    Literal(Text),
    /// A `${…}`, whose value is message data.
    Function(Expression),
}

/// Compiles a template or a condition.
pub fn compile(text: &Text, _: Usage, _: &Config) -> Result<Expression, Diagnostic> {
    match text.contains("${") {
        true => Err(Diagnostic::unsupported(text.span(), "a Simple function")),
        false => Ok(Expression::new(text, Constant(text.value().clone().into()))),
    }
}

/// Splits a template, for callers that must treat the author's text and message data differently.
pub fn parts(text: &Text, config: &Config) -> Result<Vec<Part>, Diagnostic> {
    compile(text, Usage::Value, config).map(|_| vec![Part::Literal(text.clone())])
}
