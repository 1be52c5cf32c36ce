//! `{{key}}`, `{{key:default}}`, `{{?key}}` and `{{env:NAME:default}}`.

use std::ops::Range;

use super::Properties;
use crate::source::{Diagnostic, Report, Span, Text};
use crate::yaml::{Kind, Node};

/// How many placeholders one text may need, counting those inside values. It ends cycles too.
const MAX_EXPANSIONS: usize = 1_000;
const MAX_NESTING: usize = 32;
/// Camel's other functions: they reach a JVM, a vault or a cluster.
const OTHER_FUNCTIONS: [&str; 11] = [
    "bean",
    "base64",
    "service",
    "service.host",
    "service.port",
    "secret",
    "configmap",
    "aws",
    "azure",
    "gcp",
    "hashicorp",
];

impl Properties {
    /// The text with its placeholders filled in; `None` if it is just an optional one with no value.
    pub fn resolve(&self, text: &Text) -> Result<Option<Text>, Diagnostic> {
        Expansion { properties: self, budget: MAX_EXPANSIONS }.expand(text, 0)
    }

    /// Resolves every scalar in a tree. A key whose optional placeholder has no value is dropped.
    pub fn resolve_tree(&self, node: &mut Node, report: &Report) -> bool {
        match &mut node.kind {
            Kind::Scalar { text, .. } if text.contains("{{") => match self.resolve(text) {
                Ok(Some(resolved)) => *text = resolved,
                Ok(None) => return false,
                Err(error) => {
                    report.add(error);
                    node.kind = Kind::Invalid;
                }
            },
            Kind::List(items) => items.retain_mut(|item| self.resolve_tree(item, report)),
            Kind::Map(entries) => entries.retain_mut(|(key, value)| {
                let is_prose = matches!(&**key, "description" | "note");
                is_prose || self.resolve_tree(value, report)
            }),
            _ => {}
        }
        true
    }
}

struct Expansion<'a> {
    properties: &'a Properties,
    budget: usize,
}

impl Expansion<'_> {
    fn expand(&mut self, text: &Text, depth: usize) -> Result<Option<Text>, Diagnostic> {
        if !text.contains("{{") {
            return Ok(Some(text.clone()));
        }
        let mut edits = Vec::new();
        for range in placeholders(text)? {
            let span = text.span_of(range.clone());
            if self.budget == 0 || depth > MAX_NESTING {
                return Err(error(
                    span,
                    "this placeholder refers to itself, or expands without end",
                ));
            }
            self.budget -= 1;
            let key = self.expand(&text.slice(range.start + 2..range.end - 2), depth + 1)?;
            let value = match key.map(|key| self.look_up(&key, span)).transpose()?.flatten() {
                Some(value) => {
                    self.expand(&value, depth + 1).map_err(|error| Diagnostic { span, ..error })?
                }
                None => None,
            };
            if value.is_none() && range.len() == text.len() {
                return Ok(None);
            }
            edits.push((range, value.map(|value| value.value().clone()).unwrap_or_default()));
        }
        let resolved = text.replacing(edits);
        let escapes = resolved.match_indices('\\').map(|(at, _)| at);
        let escapes = escapes.filter(|&at| {
            resolved[at + 1..].starts_with("{{") || resolved[at + 1..].starts_with("}}")
        });
        Ok(Some(resolved.replacing(escapes.filter(|_| depth == 0).map(|at| (at..at + 1, "")))))
    }

    fn look_up(&self, key: &str, span: Span) -> Result<Option<Text>, Diagnostic> {
        if let Some(key) = key.strip_prefix('!') {
            let negate = |value: Text| match value.to_ascii_lowercase().parse::<bool>() {
                Ok(flag) => Text::new((!flag).to_string(), span),
                Err(_) => value,
            };
            return Ok(self.look_up(key, span)?.map(negate));
        }
        let (is_optional, key) = key.strip_prefix('?').map_or((false, key), |key| (true, key));
        let (function, key) = match key.split_once(':') {
            Some((function @ ("env" | "sys"), rest)) => (Some(function), rest),
            Some((function, _)) if OTHER_FUNCTIONS.contains(&function) => {
                return Err(Diagnostic::unsupported(
                    span,
                    format!("the placeholder function `{function}:`"),
                ));
            }
            _ => (None, key),
        };
        let (name, default) =
            key.split_once(':').map_or((key, None), |(name, default)| (name, Some(default)));
        let value = match function {
            Some("env") => self.properties.variable(name),
            // There is no JVM, so no system property is ever set.
            Some(_) => None,
            None => self.properties.get(name),
        };
        match (value.or(default), function) {
            (Some(value), _) => Ok(Some(Text::new(value, span))),
            (None, _) if is_optional => Ok(None),
            (None, Some(function)) => {
                Err(Diagnostic::error("unset-environment", span, format!("`{function}:{name}` is not set"))
                    .help(format!("set it, or give a default: `{{{{{function}:{name}:value}}}}`")))
            }
            (None, None) => Err(error(span, format!("the property `{name}` is not defined"))
                .help(format!("add it to application.properties, pass `--prop={name}=…`, or give a default: `{{{{{name}:value}}}}`"))
                .suggest(name, self.properties.keys())),
        }
    }
}

/// The outermost placeholders, braces included.
fn placeholders(text: &Text) -> Result<Vec<Range<usize>>, Diagnostic> {
    let bytes = text.as_bytes();
    let (mut found, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    while at + 1 < bytes.len() {
        let (before, after) =
            (at.checked_sub(1).map(|before| bytes[before]), bytes.get(at + 2).copied());
        let is_literal =
            before == Some(b'\\') || (before == after && matches!(before, Some(b'"' | b'\'')));
        match &bytes[at..at + 2] {
            b"{{" | b"}}" if is_literal => {}
            b"{{" if after != Some(b'{') => open.push(at),
            b"}}" => match open.pop() {
                Some(start) if open.is_empty() => found.push(start..at + 2),
                Some(_) => {}
                None => {
                    return Err(error(text.span_of(at..at + 2), "this `}}` closes no placeholder")
                        .help(
                            "in text that has a placeholder, put a space between the two braces",
                        ));
                }
            },
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    match open.first() {
        Some(&start) => {
            Err(error(text.span_of(start..start + 2), "this placeholder has no closing `}}`"))
        }
        None => Ok(found),
    }
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("placeholder", span, message)
}
