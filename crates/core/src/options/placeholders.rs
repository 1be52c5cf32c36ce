//! `{{key}}`, `{{key:default}}`, `{{?key}}`, `{{env:NAME:default}}` and `{{boolean:key == 1}}`.

use std::ops::Range;

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Problem, Report, Span, Text};
use arriero_syntax::yaml::{Kind, Node};
use ecow::EcoString;

use super::{Properties, same_name};
use crate::difference;
use crate::exchange::constants;

/// How many placeholders one text may need, counting those inside values. It ends cycles too.
const MAX_EXPANSIONS: usize = 1_000;
const MAX_NESTING: usize = 32;
/// Camel's other functions: they reach a vault or a cluster.
const OTHER_FUNCTIONS: [&str; 8] =
    ["base64", "service", "service.host", "service.port", "aws", "azure", "gcp", "hashicorp"];

impl Properties {
    /// The text with its placeholders filled in; `None` if it is just an optional one with no value.
    pub fn resolve(&self, text: &Text) -> Result<Option<Text>, Diagnostic> {
        self.resolve_parameter(&[], text)
    }

    /// Fills in the placeholders of a template's text. Its `arguments` come before the properties.
    pub fn resolve_parameter(
        &self,
        arguments: &Arguments,
        text: &Text,
    ) -> Result<Option<Text>, Diagnostic> {
        Resolver { properties: self, arguments }.resolve_under("", text)
    }

    /// Resolves every scalar in a tree. A key whose optional placeholder has no value is dropped.
    pub fn resolve_tree(&self, node: &mut Node, report: &Report) {
        Resolver { properties: self, arguments: &[] }.resolve_node("", node, report);
    }

    /// Resolves every scalar in a template's tree. Its `arguments` come before the properties.
    pub fn resolve_template(&self, arguments: &Arguments, node: &mut Node, report: &Report) {
        let resolver = Resolver { properties: self, arguments };
        resolver.drop_unset_sends(node);
        resolver.resolve_node("", node, report);
    }
}

/// The values of a template's parameters. They hold no more placeholders.
type Arguments = [(Text, Text)];

#[derive(Clone, Copy)]
struct Resolver<'a> {
    properties: &'a Properties,
    arguments: &'a Arguments,
}

impl<'a> Resolver<'a> {
    /// The argument that a placeholder's `key` names.
    fn argument(self, key: &str) -> Option<&'a Text> {
        let name = key.trim_start_matches('?').split(':').next()?;
        self.arguments.iter().find(|(other, _)| same_name(other, name)).map(|(_, value)| value)
    }

    /// Resolves the value of `key`, and says whether any is left.
    fn resolve_node(&self, key: &str, node: &mut Node, report: &Report) -> bool {
        if key == "choice" && node.get("precondition").is_some() {
            self.show_arguments(node);
        }
        match &mut node.kind {
            Kind::Scalar { text, .. } if text.contains("{{") => match self.resolve_under(key, text)
            {
                Ok(Some(resolved)) => *text = resolved,
                Ok(None) => return false,
                Err(error) => report.leave_unresolved(text, Some(error)),
            },
            Kind::Scalar { text, .. } => {
                if let Some(constant) = exchange_constant(key, text).and_then(|it| report.ok(it)) {
                    *text = constant;
                }
            }
            Kind::List(items) => items.retain_mut(|item| self.resolve_node(key, item, report)),
            Kind::Map(entries) => entries.retain_mut(|(key, value)| {
                let is_prose = matches!(&**key, "description" | "note");
                if matches!(&**key, "constant" | "simple") && self.is_unset(value, "expression") {
                    *value = Node::scalar(Text::new("${null}", value.span));
                    *key = Text::new("simple", key.span());
                }
                is_prose || self.resolve_node(key, value, report)
            }),
            _ => {}
        }
        true
    }

    /// Whether `node`, or its `main` key, is only an optional placeholder with no value.
    fn is_unset(&self, node: &Node, main: &str) -> bool {
        matches!(&node.get(main).unwrap_or(node).kind, Kind::Scalar { text, .. }
            if text.starts_with("{{?") && matches!(self.resolve_under("", text), Ok(None)))
    }

    /// Takes out of a template each step whose address is optional and not given.
    fn drop_unset_sends(&self, node: &mut Node) {
        match &mut node.kind {
            Kind::List(items) => items.retain_mut(|item| {
                self.drop_unset_sends(item);
                let mut sends = ["to", "toD", "wireTap"].into_iter().filter_map(|it| item.get(it));
                !sends.any(|send| self.is_unset(send, "uri"))
            }),
            Kind::Map(entries) => entries.iter_mut().for_each(|(_, it)| self.drop_unset_sends(it)),
            _ => {}
        }
    }

    /// Lets the conditions of a `precondition` see the template's arguments as properties.
    fn show_arguments(&self, node: &mut Node) {
        match &mut node.kind {
            Kind::Scalar { text, .. } => *text = self.with_arguments(text),
            Kind::List(items) => items.iter_mut().for_each(|item| self.show_arguments(item)),
            Kind::Map(entries) => {
                let conditions = entries.iter_mut().filter(|(key, _)| key != "steps");
                conditions.for_each(|(_, value)| self.show_arguments(value));
            }
            _ => {}
        }
    }

    /// Simple with a literal in place of each `properties` or `propertiesExist` of an argument.
    fn with_arguments(&self, text: &Text) -> Text {
        let literal = |call: &str| {
            let (function, key) = call.split_once(':')?;
            let value = self.argument(key.trim_start_matches('!'))?;
            match function {
                "properties" => Some(format!("${{val({value})}}")),
                "propertiesExist" => Some(format!("${{val({})}}", !key.starts_with('!'))),
                _ => None,
            }
        };
        let edits = text.match_indices("${properties").filter_map(|(start, _)| {
            let end = start + text[start..].find('}')?;
            Some((start..end + 1, literal(&text[start + 2..end])?))
        });
        text.replacing(edits)
    }

    fn resolve_under(&self, key: &str, text: &Text) -> Result<Option<Text>, Diagnostic> {
        let is_uri = matches!(key, "uri" | "to" | "toD" | "deadLetterUri");
        // `${properties:…}` comes here for each message, with no key, and is spared the search.
        let is_language = !key.is_empty() && catalog::find(Scope::Languages, key).is_some();
        let is_expression = key == "expression" || is_language;
        let resolved =
            Expansion { resolver: *self, budget: MAX_EXPANSIONS, copied: 0, is_uri, is_expression }
                .expand(text, 0)?;
        if resolved.is_none() && is_expression {
            return Err(Diagnostic::unsupported(
                text.span(),
                "an expression that is only an optional placeholder with no value",
            )
            .help("give a default, as in `{{name:value}}`"));
        }
        Ok(resolved)
    }
}

/// The value of a text such as `Exchange.FILE_NAME`, which Camel resolves along with placeholders.
fn exchange_constant(key: &str, text: &Text) -> Option<Result<Text, Diagnostic>> {
    let name = text.strip_prefix("Exchange.")?;
    if let Some((_, value)) = constants::all().find(|(known, _)| *known == name) {
        return Some(Ok(Text::new(value, text.span())));
    }
    (key == "name").then(|| {
        let message = format!("Camel's `Exchange` has no constant `{name}`");
        let error = Diagnostic::error(Problem::InvalidValue, text.part(name).span(), message);
        Err(error.suggest(name, constants::all().map(|(known, _)| known)))
    })
}

struct Expansion<'a> {
    resolver: Resolver<'a>,
    budget: usize,
    /// The bytes of the values so far, which may add up to as much as a file.
    copied: usize,
    /// Whether an option whose optional placeholder has no value is dropped from the text.
    is_uri: bool,
    /// Whether the quotes around a placeholder give way to those in its value.
    is_expression: bool,
}

impl Expansion<'_> {
    fn expand(&mut self, text: &Text, depth: usize) -> Result<Option<Text>, Diagnostic> {
        if !text.contains("{{") {
            return Ok(Some(text.clone()));
        }
        let mut edits = Vec::new();
        let mut ends_in_separator = false;
        for range in placeholders(text)? {
            let span = text.span_of(range.clone());
            let is_huge = self.copied > Limits::DEFAULT.source_size.most;
            if self.budget == 0 || is_huge || depth > MAX_NESTING {
                return Err(error(
                    span,
                    "this placeholder refers to itself, or expands without end",
                ));
            }
            self.budget -= 1;
            let key = self.expand(&text.slice(range.start + 2..range.end - 2), depth + 1)?;
            if let Some(test) = key.as_deref().and_then(|key| key.strip_prefix("boolean:")) {
                edits.push((range, self.test(test, span, depth)?.to_string().into()));
                continue;
            }
            let verbatim = key.as_deref().and_then(|key| key.strip_suffix("?nested=false"));
            let name = verbatim.or(key.as_deref().map(|key| key.trim_end_matches("?nested=true")));
            match name.and_then(|name| self.resolver.argument(name)) {
                // It keeps its own place, so that a bad value is blamed where it was written.
                Some(value) if range.len() == text.len() => return Ok(Some(value.clone())),
                Some(value) => {
                    edits.push((range, value.value().clone()));
                    continue;
                }
                None => {}
            }
            let value = match name.map(|name| self.look_up(name, span)).transpose()?.flatten() {
                Some(value) if verbatim.is_none() => {
                    if value.contains("}}") && !value.contains("{{") {
                        difference::BRACES_IN_PROPERTY.announce_at(span);
                    }
                    self.expand(&value, depth + 1).map_err(|error| Diagnostic { span, ..error })?
                }
                value => value,
            };
            if self.is_expression
                && let Some(value) = &value
                && let Some(quoted) = requoted(text, &range, value)
            {
                self.copied += value.len();
                edits.push(quoted);
                continue;
            }
            self.copied += value.as_ref().map_or(0, |value| value.len());
            edits.push(match value {
                Some(value) => (range, value.value().clone()),
                None if range.len() == text.len() => return Ok(None),
                None if self.is_uri
                    && let Some(option) = whole_option(text, &range) =>
                {
                    ends_in_separator |= option.end == text.len();
                    (option, EcoString::new())
                }
                None => (range, EcoString::new()),
            });
        }
        let mut resolved = text.replacing(edits);
        if ends_in_separator {
            resolved = resolved.slice(0..resolved.len() - 1);
        }
        let escapes = resolved.match_indices('\\').map(|(at, _)| at);
        let escapes = escapes.filter(|&at| {
            resolved[at + 1..].starts_with("{{") || resolved[at + 1..].starts_with("}}")
        });
        Ok(Some(resolved.replacing(escapes.filter(|_| depth == 0).map(|at| (at..at + 1, "")))))
    }

    /// Whether the property that `test` starts with meets the condition after it.
    fn test(&mut self, test: &str, span: Span, depth: usize) -> Result<bool, Diagnostic> {
        let (key, condition) = test.split_once(' ').unwrap_or((test, ""));
        let value = self.look_up(key, span)?.unwrap_or(Text::new("", span));
        let value = self.expand(&value, depth + 1)?;
        let lacking = || Diagnostic::unsupported(span, "the placeholder function `boolean:` here");
        let tester = self.resolver.properties.tester.ok_or_else(lacking)?;
        tester(value.as_deref().unwrap_or_default(), &Text::new(condition.trim(), span))
    }

    /// The value of `secret:` or `configmap:`, which the front end has read from its folder.
    fn mounted(
        &self,
        function: &str,
        rest: &str,
        is_optional: bool,
        span: Span,
    ) -> Result<Option<Text>, Diagnostic> {
        let (name, default) =
            rest.split_once(':').map_or((rest, None), |(name, it)| (name, Some(it)));
        let mounted = self.resolver.properties.get(&format!("{function}:{name}"));
        let folder = format!("camel.kubernetes-config.mount-path-{function}s");
        let is_mounted = self.resolver.properties.get(&folder).is_some();
        match mounted.or(default.filter(|_| is_mounted)) {
            None if is_mounted && !is_optional => Err(Diagnostic::error(
                Problem::UnsetEnvironment,
                span,
                format!("`{name}` is not a file in `{folder}`"),
            )),
            None if !is_mounted => {
                let what = format!("reading a `{function}:` from the cluster");
                Err(Diagnostic::unsupported(span, what)
                    .help(format!("mount it, and set `{folder}`")))
            }
            value => Ok(value.map(|value| Text::new(value, span))),
        }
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
            Some((function @ ("secret" | "configmap"), rest)) => {
                return self.mounted(function, rest, is_optional, span);
            }
            // A property with the whole name stands for a vault.
            Some((function, _))
                if OTHER_FUNCTIONS.contains(&function)
                    && let Some(value) = self.resolver.properties.get(key) =>
            {
                return Ok(Some(Text::new(value, span)));
            }
            Some(("bean", _)) => {
                let instead = "use a property, or `env:`";
                return Err(Diagnostic::needs_jvm(
                    span,
                    "the placeholder function `bean:`",
                    instead,
                ));
            }
            Some((function, _)) if OTHER_FUNCTIONS.contains(&function) => {
                return Err(Diagnostic::unsupported(
                    span,
                    format!("the placeholder function `{function}:`"),
                )
                .help("have the deployment set a variable, and write `{{env:NAME}}`"));
            }
            _ => (None, key),
        };
        let (name, default) =
            key.split_once(':').map_or((key, None), |(name, default)| (name, Some(default)));
        let properties = self.resolver.properties;
        let system = function.and_then(|_| properties.system(name));
        let value = match function {
            Some("env") => properties.variable(name),
            Some(_) => system.as_deref(),
            None => self.resolver.argument(name).map(|it| &**it).or_else(|| properties.get(name)),
        };
        match (value.or(default), function) {
            (Some(value), _) => Ok(Some(Text::new(value, span))),
            (None, _) if is_optional => Ok(None),
            (None, Some(function)) => {
                Err(Diagnostic::error(Problem::UnsetEnvironment, span, format!("`{function}:{name}` is not set"))
                    .help(format!("set it, or give a default: `{{{{{function}:{name}:value}}}}`")))
            }
            (None, None) => Err(Diagnostic::error(Problem::UndefinedProperty, span, format!("the property `{name}` is not defined"))
                .help(format!("add it to application.properties, pass `--prop={name}=…`, or give a default: `{{{{{name}:value}}}}`"))
                .suggest(name, properties.keys().chain(self.resolver.arguments.iter().map(|(name, _)| &**name)))),
        }
    }
}

/// As in Camel, `'{{key}}'` gets double quotes if its value has a single one, and the other way round.
fn requoted(text: &str, range: &Range<usize>, value: &str) -> Option<(Range<usize>, EcoString)> {
    let (_, other) = [('\'', '"'), ('"', '\'')].into_iter().find(|&(quote, other)| {
        text[..range.start].ends_with(quote)
            && text[range.end..].starts_with(quote)
            && value.contains(quote)
            && !value.contains(other)
    })?;
    Some((range.start - 1..range.end + 1, ecow::eco_format!("{other}{value}{other}")))
}

/// `name=value&` in a URI's query, if `value` is the whole value of an option.
fn whole_option(uri: &str, value: &Range<usize>) -> Option<Range<usize>> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || ".-_".contains(letter);
    let before = uri[..value.start].strip_suffix('=')?.trim_end_matches(is_in_name);
    let after = &uri[value.end..];
    let after = after.strip_prefix('&').or(after.is_empty().then_some(after))?;
    before.ends_with(['?', '&']).then_some(before.len()..uri.len() - after.len())
}

/// The outermost placeholders, braces included.
fn placeholders(text: &Text) -> Result<Vec<Range<usize>>, Diagnostic> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut open = Vec::new();
    let mut at = 0;
    let braces_at = |at: usize| bytes[at..].iter().take_while(|&&byte| byte == b'{').count();
    while at + 1 < bytes.len() {
        let before = at.checked_sub(1).map(|before| bytes[before]);
        let after = bytes.get(at + 2).copied();
        let is_literal =
            before == Some(b'\\') || (before == after && matches!(before, Some(b'"' | b'\'')));
        match &bytes[at..at + 2] {
            b"{{" | b"}}" if is_literal => {}
            // In a run of braces the pairs are counted from the right, as in `{{{key}}: 1}`.
            b"{{" if before == Some(b'{') || braces_at(at) % 2 == 0 => open.push(at),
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
    Diagnostic::error(Problem::Placeholder, span, message)
}
