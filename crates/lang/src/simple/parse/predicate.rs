//! Conditions. `&&` and `||` have one precedence and group from the left; there are no parentheses.

use std::ops::Range;

use arriero_core::value::{Value, strings};
use arriero_syntax::catalog::Release;
use arriero_syntax::source::{Diagnostic, Text};

use super::template::{chained, joined, with_parameter};
use super::{Parsed, Parser, error_at, init, later, scan};
use crate::simple::{Comparison, Kind, Node, Operator, functions};

#[derive(Clone, Copy, PartialEq)]
enum Infix {
    Chain { null_safe: bool },
    Compare(Operator, bool),
    Then,
    Else,
    Elvis,
    And,
    Or,
}

/// A value, and the operator that stands before it.
struct Term {
    infix: Option<(Infix, Range<usize>)>,
    node: Node,
    /// Whether `&&` and `||` accept it: a comparison or a function.
    is_condition: bool,
}

impl Parser<'_> {
    /// Parses a condition. Terms with no operator between them must all hold.
    pub(crate) fn predicate(self, text: &Text) -> Parsed {
        if init::has_block(text) {
            let (assignments, rest) =
                self.with_block(text, |parser, rest| parser.predicate(rest))?;
            // Assignments give null, so this is always the condition after them.
            let first = Node::new(text, Kind::Template(assignments));
            return Ok(Node::new(text, Kind::Elvis(Box::new([first, rest]))));
        }
        let mut terms = self.terms(text)?;
        let levels: [fn(Infix) -> bool; 5] = [
            |infix| matches!(infix, Infix::Chain { .. }),
            |infix| matches!(infix, Infix::Compare(..)),
            |infix| matches!(infix, Infix::Then | Infix::Else),
            |infix| infix == Infix::Elvis,
            |infix| matches!(infix, Infix::And | Infix::Or),
        ];
        for level in levels {
            terms = self.fold(text, terms, level)?;
        }
        let mut nodes: Vec<_> = terms.into_iter().map(|term| term.node).collect();
        Ok(match nodes.len() {
            0 => Node::new(text, Kind::Literal(false.into())),
            1 => nodes.remove(0),
            _ => Node::new(text, Kind::All(nodes)),
        })
    }

    fn terms(self, text: &Text) -> Parsed<Vec<Term>> {
        let mut terms = Vec::<Term>::new();
        let mut at = scan::spaces(text, 0);
        while at < text.len() {
            let infix = infix(text, at);
            let operator = infix.as_ref().map(|infix| infix.0);
            if let Some((_, range)) = &infix {
                at = range.end + scan::spaces(text, range.end);
                if at == range.end || at == text.len() || terms.is_empty() {
                    let message = format!(
                        "`{}` needs a space and a value on each side",
                        &text[range.clone()]
                    );
                    return Err(error_at(text, range.clone(), message));
                }
            }
            let is_condition = scan::function_start(text, at).is_some();
            let (node, end) = self.operand(text, at, operator)?;
            let mut term = Term { infix, node, is_condition };
            at = end;
            if operator.is_none()
                && let Some(step) = scan::increment(text, at)
                && at + 2 < text.len()
            {
                term = Term {
                    infix: None,
                    node: functions::increment(term.node, step),
                    is_condition: false,
                };
                at += 2;
            } else if operator.is_some() && at < text.len() && scan::spaces(text, at) == 0 {
                return Err(unexpected(text, at));
            }
            terms.push(term);
            at += scan::spaces(text, at);
        }
        Ok(terms)
    }

    /// The value at `at`, and where it ends. Which kinds may stand there depends on the operator.
    fn operand(self, text: &Text, at: usize, after: Option<Infix>) -> Parsed<(Node, usize)> {
        let operator = match after {
            Some(Infix::Compare(operator, _)) => Some(operator),
            _ => None,
        };
        if let Some(range) = scan::quoted(text, at).transpose()? {
            let inside = text.slice(at + 1..range.end - 1);
            let is_pattern = operator == Some(Operator::Regex);
            return Ok((
                if is_pattern { Node::text(&inside) } else { self.quoted(&inside)? },
                range.end,
            ));
        }
        if scan::function_start(text, at).is_some() {
            let range = scan::function(text, at)?;
            let source = text.slice(range.clone());
            let is_link = matches!(after, Some(Infix::Chain { .. }));
            return Ok((
                self.function(&if is_link { with_parameter(&source) } else { source }, true)?,
                range.end,
            ));
        }
        let keyword = scan::keyword(text, at).filter(|&word| word != "null" || after.is_some());
        // Camel takes any one character before a number for its sign.
        let signed = || operator.and(scan::number(text, at + 1)).map(|length| length + 1);
        let number = after.and(scan::number(text, at).or_else(signed));
        let length = keyword.map(str::len).or(number);
        let needs_text = matches!(operator, Some(Operator::Regex | Operator::Range | Operator::Is));
        let source = match length {
            Some(length) if !needs_text => text.slice(at..at + length),
            _ => return Err(unexpected(text, at)),
        };
        let value = match &*source {
            "null" => Value::Null,
            "true" | "false" => Value::Bool(&source == "true"),
            digits => match digits.parse::<i64>() {
                Ok(number) if digits.starts_with('+') => Value::from(&*format!("+{number}")),
                Ok(number) if number < i32::MIN.into() => {
                    return Err(super::error(
                        &source,
                        "Camel cannot read a number this far below zero",
                    )
                    .help(format!("write '{digits}'")));
                }
                Ok(number) if number < i32::MAX.into() => Value::integer(number),
                Ok(number) => Value::Long(number),
                _ if digits.contains('.') && strings::is_decimal(digits) => {
                    digits.parse::<f64>().ok().into()
                }
                _ => digits.into(),
            },
        };
        Ok((Node::new(&source, Kind::Literal(value)), at + source.len()))
    }

    /// What stands between quotes: text and functions, with no escapes and no operators.
    fn quoted(self, text: &Text) -> Parsed {
        let mut nodes = Vec::new();
        let mut literal = 0;
        let mut at = 0;
        while at < text.len() {
            if scan::starts(text, at, "}") {
                return Err(error_at(
                    text,
                    at..at + 1,
                    "Camel takes this `}` for the end of a `${…}`",
                )
                .help("put the text in a variable, and compare with that"));
            } else if scan::function_start(text, at).is_some() {
                let range = scan::function(text, at)?;
                if literal < at {
                    nodes.push(Node::text(&text.slice(literal..at)));
                }
                nodes.push(self.function(&text.slice(range.clone()), false)?);
                literal = range.end;
                at = range.end;
            } else {
                at += 1;
            }
        }
        if literal < at {
            nodes.push(Node::text(&text.slice(literal..at)));
        }
        Ok(joined(text, nodes))
    }

    /// Joins the terms around each operator of one level, from the left.
    fn fold(self, text: &Text, terms: Vec<Term>, level: fn(Infix) -> bool) -> Parsed<Vec<Term>> {
        let mut folded = Vec::<Term>::new();
        let mut terms = terms.into_iter();
        let mut nesting = self;
        let mut previous = None;
        while let Some(term) = terms.next() {
            let operator = term.infix.clone().filter(|infix| level(infix.0));
            let Some(((infix, range), left)) = operator.and_then(|it| Some((it, folded.pop()?)))
            else {
                nesting = self;
                previous = None;
                folded.push(term);
                continue;
            };
            let is_logical = matches!(infix, Infix::And | Infix::Or);
            if is_logical && !(left.is_condition && term.is_condition) {
                let message =
                    format!("`{}` needs a whole comparison on each side", &text[range.clone()]);
                return Err(error_at(text, range, message).help("write `${a} == 1 || ${a} == 2`"));
            }
            let mut span = left.node.span.to(term.node.span);
            let extends = previous == Some(infix) && is_logical
                || previous.is_some() && matches!(infix, Infix::Chain { .. });
            if !extends {
                nesting = nesting.deeper(span)?;
            }
            let kind = match infix {
                Infix::Chain { null_safe } => chained(left.node, term.node, extends, null_safe),
                Infix::Compare(operator, negated) => Kind::Compare(Box::new(Comparison::new(
                    left.node,
                    operator,
                    negated,
                    term.node,
                    &self.config.limits,
                )?)),
                Infix::Then | Infix::Else => {
                    let is_else = |next: &Term| matches!(next.infix, Some((Infix::Else, _)));
                    let no = terms.next().filter(|next| infix == Infix::Then && is_else(next));
                    let no = no.ok_or_else(|| {
                        error_at(text, range, "write `condition ? value : value`")
                    })?;
                    span = span.to(no.node.span);
                    Kind::Ternary(Box::new([left.node, term.node, no.node]))
                }
                Infix::Elvis => Kind::Elvis(Box::new([left.node, term.node])),
                Infix::And | Infix::Or => {
                    let mut nodes = match left.node.kind {
                        Kind::All(nodes) | Kind::Any(nodes) if extends => nodes,
                        _ => vec![left.node],
                    };
                    nodes.push(term.node);
                    if infix == Infix::And { Kind::All(nodes) } else { Kind::Any(nodes) }
                }
            };
            let is_condition = is_logical || matches!(infix, Infix::Compare(..));
            folded.push(Term { infix: left.infix, node: Node { span, kind }, is_condition });
            previous = Some(infix);
        }
        Ok(folded)
    }
}

fn infix(text: &str, at: usize) -> Option<(Infix, Range<usize>)> {
    let (infix, length) = match (scan::comparison(text, at), scan::link(text, at)) {
        (Some((operator, negated, length)), _) => (Infix::Compare(operator, negated), length),
        (_, Some("?:")) => (Infix::Elvis, 2),
        (_, Some(chain)) => (Infix::Chain { null_safe: chain == "?~>" }, chain.len()),
        _ if scan::starts(text, at, "&&") => (Infix::And, 2),
        _ if scan::starts(text, at, "||") => (Infix::Or, 2),
        _ if scan::is_spaced(text, at, "?") => (Infix::Then, 1),
        _ if scan::is_spaced(text, at, ":") => (Infix::Else, 1),
        _ => return None,
    };
    Some((infix, at..at + length))
}

fn unexpected(text: &Text, at: usize) -> Diagnostic {
    let range = scan::word(text, at);
    let word = &text[range.clone()];
    let help = match word {
        "=" | "===" | "eq" | "equals" => "write `==`".into(),
        "and" | "AND" | "&" => "write `&&`".into(),
        "or" | "OR" | "|" => "write `||`".into(),
        "<>" | "!==" | "!equals" => "write `!=`".into(),
        _ if word.starts_with(['(', ')']) => {
            "Simple has no parentheses: it groups from the left".into()
        }
        _ if word.starts_with("!$") => "write `${…} == false`".into(),
        _ if word.starts_with(['=', '!', '<', '>', '~']) => {
            "an operator needs one space, and a value, on each side".into()
        }
        _ if ["body", "header", "variable", "exchangeProperty"]
            .iter()
            .any(|it| word.starts_with(it)) =>
        {
            format!("write `${{{word}}}`")
        }
        _ => format!("text goes in quotes, as in '{word}'; a condition starts with `${{…}}`"),
    };
    let error = error_at(text, range, format!("`{word}` is not expected here")).help(help);
    match word {
        "equals" | "!equals" => later::named("this operator", Release::V4_23, error),
        _ => error,
    }
}
