//! Simple, Camel's own language of templates and conditions.
//!
//! Text is parsed once into a [`Node`], which is what runs and what the linter reads:
//! `expression.downcast::<Node>()`.

mod change;
mod cut_numbers;
mod evaluate;
mod facts;
mod functions;
mod methods;
mod navigate;
mod operator;
mod parse;
mod syntax;

use arriero_core::options::Config;
use arriero_core::value::{Fault, Value};
use arriero_core::{fault, options};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Text};

pub use self::change::Change;
pub use self::functions::{Function, functions};
pub use self::methods::{Method, methods};
pub use self::operator::{Comparison, OPERATORS, Operator};
use self::parse::Parser;
pub use self::parse::has_function;
pub use self::syntax::{Access, Call, Key, Kind, Node, Path, Place, Step, Store};
use super::{Expression, Form, Language, Usage, runtime_failure};

pub static LANGUAGE: Language = Language {
    name: "simple",
    help: "Camel's language of templates and conditions.",
    options: &[Options::OPTIONS],
    form: Form::TemplateOrCondition,
    compile: |text, usage, settings| {
        let options = Options::read(settings)?;
        let mut node = settings.loader.report.ok(parse(text, usage, settings.loader.config))?;
        for (is_set, name, run) in [
            (options.nested, "nested", functions::nested as syntax::Run),
            (options.trim_result, "trimResult", functions::trim_result),
            (options.pretty, "pretty", functions::pretty),
        ] {
            if is_set && usage == Usage::Value {
                node = Node::new(text, Kind::call(name, run, vec![node]));
            }
        }
        Some(Expression::new(text, node))
    },
};

options! {
    struct Options {
        /// Whether a result that holds `${…}` is evaluated in its turn. Never set it on message data.
        "nested" => nested: bool = "false",
        /// Whether white space around a text result is dropped.
        "trimResult" => trim_result: bool = "false",
        /// Whether a JSON result is laid out over several lines.
        "pretty" => pretty: bool = "false",
    }
}

type EvalResult<T = Value> = Result<T, Fault>;

/// A piece of a template.
#[derive(Clone, Debug)]
pub enum Part {
    /// Text that the route's author wrote.
    Literal(Text),
    /// A `${…}`, whose value is message data.
    Function(Expression),
}

/// Compiles a template or a condition.
pub fn compile(text: &Text, usage: Usage, config: &Config) -> Result<Expression, Diagnostic> {
    Ok(Expression::new(text, parse(text, usage, config)?))
}

/// Splits a template, for callers that must treat the author's text and message data differently.
pub fn parts(text: &Text, config: &Config) -> Result<Vec<Part>, Diagnostic> {
    let pieces = Parser::new(config).pieces(text)?.into_iter();
    Ok(pieces
        .map(|(source, node)| match node {
            None => Part::Literal(source),
            Some(node) => Part::Function(Expression::new(&source, node)),
        })
        .collect())
}

fn parse(text: &Text, usage: Usage, config: &Config) -> Result<Node, Diagnostic> {
    match usage {
        Usage::Value => Parser::new(config).template(text),
        Usage::Predicate => Parser::new(config).predicate(text),
    }
}

/// Refuses to generate a value of too many characters or items.
fn bounded(limits: &Limits, size: usize) -> EvalResult<usize> {
    if size <= limits.simple_size.most {
        Ok(size)
    } else {
        Err(illegal(&format!("The value would be over {}", limits.simple_size)))
    }
}

fn illegal(why: &str) -> Fault {
    fault!("java.lang.IllegalArgumentException", "{why}")
}

fn null_pointer(what: &str) -> Fault {
    fault!("java.lang.NullPointerException", "{what} is null")
}

/// A mistake in an expression that Camel finds only when it runs.
fn late_syntax_error(why: &str) -> Fault {
    fault!("org.apache.camel.language.simple.types.SimpleIllegalSyntaxException", "{why}")
}

/// A mistake in text that Camel parses only when the expression runs.
fn late_parse_error(why: &str) -> Fault {
    let cause = fault!("org.apache.camel.language.simple.types.SimpleParserException", "{why}");
    late_syntax_error(why).caused_by(cause)
}

/// How Camel throws a checked exception out of an expression.
fn execution_failure(cause: Fault) -> Fault {
    fault!("org.apache.camel.CamelExecutionException", "Exception occurred during execution")
        .caused_by(cause)
}
