//! Simple's functions, in one table for each theme.

mod collections;
mod dates;
mod exchange;
mod files;
mod json;
mod json_lookup;
mod logic;
mod numbers;
mod signature;
mod system;
mod text;

use arriero_core::exchange::Exchange;
use arriero_core::value::Value;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

pub(super) use self::json::pretty;
pub(super) use self::logic::nested;
pub(super) use self::numbers::increment;
use self::signature::{Body, Parameter, Style};
pub(super) use self::text::trim_result;
use super::parse::{Parsed, Parser};
use super::syntax::Run;
use super::{EvalResult, Kind, Node, null_pointer};
use crate::Evaluate;

/// Something that can stand inside `${…}`.
#[derive(Debug)]
pub struct Function {
    /// How it starts: `routeId`, `uppercase` or `date:`.
    pub name: &'static str,
    pub help: &'static str,
    syntax: Syntax,
}

#[derive(Debug)]
enum Syntax {
    /// The name alone.
    Word(Run),
    /// The name, then a rest that it parses itself; with an example of that rest.
    Prefix(&'static str, fn(Parser, &Text) -> Parsed<Kind>),
    /// `name(…)`. Each form lists the parameters that a call with so many arguments sets.
    Call {
        style: Style,
        forms: &'static [&'static str],
        parameters: &'static [Parameter],
        body: Body,
    },
}

const fn word(name: &'static str, help: &'static str, run: Run) -> Function {
    Function { name, help, syntax: Syntax::Word(run) }
}

const fn prefix(
    name: &'static str,
    rest: &'static str,
    help: &'static str,
    parse: fn(Parser, &Text) -> Parsed<Kind>,
) -> Function {
    Function { name, help, syntax: Syntax::Prefix(rest, parse) }
}

/// A function of one value, which is the body if it is left out.
const fn unary(name: &'static str, help: &'static str, run: Run) -> Function {
    call(name, help, Style::Whole, &["", "value"], &[signature::VALUE], Body::Run(run))
}

/// A function of any number of values, which are the body if there are none.
const fn variadic(
    name: &'static str,
    help: &'static str,
    parameter: &'static [Parameter],
    run: Run,
) -> Function {
    call(name, help, Style::Many, &["value,…"], parameter, Body::Run(run))
}

const fn call(
    name: &'static str,
    help: &'static str,
    style: Style,
    forms: &'static [&'static str],
    parameters: &'static [Parameter],
    body: Body,
) -> Function {
    Function { name, help, syntax: Syntax::Call { style, forms, parameters, body } }
}

static THEMES: &[(&str, &[Function])] = &[
    ("The exchange", exchange::FUNCTIONS),
    ("Text", text::FUNCTIONS),
    ("Numbers", numbers::FUNCTIONS),
    ("Lists and maps", collections::FUNCTIONS),
    ("Conditions and types", logic::FUNCTIONS),
    ("JSON", json::FUNCTIONS),
    ("Dates", dates::FUNCTIONS),
    ("Files", files::FUNCTIONS),
    ("The application", system::FUNCTIONS),
];

/// How the functions start that need a JVM, a component that arriero lacks, or Camel's own objects.
const UNSUPPORTED: &str = "bean: ref: function( a2a: attachment \
    setAttachment clearAttachments htmlClean htmlParse htmlDecode";

/// Every function, with its theme.
pub fn functions() -> impl Iterator<Item = (&'static str, &'static Function)> {
    THEMES.iter().flat_map(|(theme, table)| table.iter().map(move |function| (*theme, function)))
}

impl Function {
    /// The ways to write it, such as `${substring(head,tail)}`.
    pub fn usages(&self) -> Vec<String> {
        let name = self.name;
        match &self.syntax {
            Syntax::Word(_) => vec![format!("${{{name}}}")],
            Syntax::Prefix(rest, _) => vec![format!("${{{name}{rest}}}")],
            Syntax::Call { forms, .. } => {
                forms.iter().map(|form| format!("${{{name}({form})}}")).collect()
            }
        }
    }
}

/// Parses what stands inside `${…}`. Of the names that it starts with, the longest wins.
pub(super) fn parse(parser: Parser, text: &Text) -> Parsed<Kind> {
    let lacking = UNSUPPORTED.split(' ').find(|start| text.starts_with(start));
    if let Some(start) = lacking {
        let name = start.trim_end_matches([':', '.', '(']);
        let span = text.span();
        let what = format!("the Simple function `{name}`");
        return Err(match name {
            "bean" | "ref" => {
                Diagnostic::needs_jvm(span, what, "keep the value in a property or a variable")
            }
            _ => Diagnostic::unsupported(span, what),
        });
    }
    let fits = |function: &&Function| {
        text.strip_prefix(function.name).is_some_and(|rest| match function.syntax {
            Syntax::Word(_) => rest.is_empty(),
            Syntax::Prefix(example, _) => !rest.is_empty() || example.is_empty(),
            Syntax::Call { .. } => rest.len() > 1 && rest.starts_with('('),
        })
    };
    let function =
        functions().map(|row| row.1).filter(fits).max_by_key(|function| function.name.len());
    let function = function.ok_or_else(|| unknown(text))?;
    let rest = text.slice(function.name.len()..text.len());
    match &function.syntax {
        Syntax::Word(run) => Ok(Kind::call(function.name, *run, Vec::new())),
        Syntax::Prefix(_, parse) => parse(parser, &rest),
        Syntax::Call { .. } => signature::parse(parser, function, text, &rest),
    }
}

fn unknown(text: &Text) -> Diagnostic {
    let name = text.split(['.', '(', '[', ' ']).next().unwrap_or_default();
    let known = || functions().map(|row| row.1);
    let message = format!("`{text}` is not a Simple function");
    let error = Diagnostic::error(Problem::UnknownSimpleFunction, text.span(), message);
    if text.trim().len() < text.len() {
        error.help(format!("write `${{{}}}`, with no spaces", text.trim()))
    } else if let Some(function) =
        known().find(|function| function.name.trim_end_matches('(') == name)
    {
        error.help(format!("write `{}`", function.usages().join("` or `")))
    } else if name == "property" {
        error.help("write `exchangeProperty`")
    } else {
        error.suggest(name, known().map(|function| function.name.trim_end_matches(['(', '.'])))
    }
}

/// A new list or map, unless it nests too deep.
fn checked(collection: impl Into<Value>) -> EvalResult {
    let collection = collection.into();
    collection.check_depth()?;
    Ok(collection)
}

/// The arguments of a call, each evaluated when the function asks for it.
pub(super) struct Arguments<'a> {
    pub nodes: &'a [Node],
    pub exchange: &'a mut Exchange,
    /// What to do just before the function changes a stored list or map.
    pub before_change: Option<&'a dyn Fn(&mut Exchange)>,
}

impl Arguments<'_> {
    fn limits(&self) -> &Limits {
        &self.exchange.context.config.limits
    }

    /// The body, read into memory if it was still in its file.
    fn body(&mut self) -> EvalResult {
        self.exchange.load_body()?;
        Ok(self.exchange.body().clone())
    }

    fn value(&mut self, at: usize) -> EvalResult {
        self.nodes[at].evaluate(self.exchange)
    }

    fn text(&mut self, at: usize) -> EvalResult<Option<EcoString>> {
        self.nodes[at].text(self.exchange)
    }

    /// An argument that must not be null.
    fn required(&mut self, at: usize) -> EvalResult<EcoString> {
        self.text(at)?.ok_or_else(|| null_pointer("An argument"))
    }

    fn int(&mut self, at: usize) -> EvalResult<i32> {
        match self.nodes[at].peek(self.exchange) {
            Some(&Value::Int(number)) => Ok(number),
            _ => self.value(at)?.to_int()?.ok_or_else(|| null_pointer("A number")),
        }
    }

    /// Applies `change` to the first argument as text; null stays null.
    fn map_text<T: Into<Value>>(&mut self, change: impl FnOnce(&str) -> T) -> EvalResult {
        Ok(self.text(0)?.map(|text| change(&text)).into())
    }

    /// The items of every argument, in order.
    fn items(&mut self) -> EvalResult<Vec<Value>> {
        let mut items = Vec::new();
        for at in 0..self.nodes.len() {
            items.extend_from_slice(&self.value(at)?.items());
        }
        Ok(items)
    }
}
