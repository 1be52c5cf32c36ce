//! Fills a compiled template.

use std::borrow::Cow;
use std::fmt::{self, Write};

use arriero_core::exchange::Exchange;
use arriero_core::value::{Fault, Map, Value};
use arriero_lang::budget;
use ecow::EcoString;

/// The names that Camel gives a template.
pub(super) const ROOTS: [&str; 8] = [
    "body",
    "header",
    "headers",
    "variable",
    "variables",
    "exception",
    "exchangeProperty",
    "exchangeProperties",
];

#[derive(Debug)]
pub(super) struct Template {
    pub nodes: Vec<Node>,
    /// Those of [`ROOTS`] that it mentions; no others are gathered.
    pub roots: Vec<&'static str>,
    /// The length of its text, as a guess at that of the result.
    pub size: usize,
}

#[derive(Debug)]
pub(super) enum Node {
    Text(String),
    Value { name: Name, escaped: bool },
    Section { name: Name, inverted: bool, body: Vec<Node> },
}

/// A name, whole and cut at its dots.
#[derive(Debug)]
pub(super) struct Name {
    whole: EcoString,
    parts: Vec<EcoString>,
}

/// The value of the innermost section, and of those around it.
struct Scope<'a> {
    value: &'a Value,
    outer: Option<&'a Scope<'a>>,
}

impl Template {
    pub(super) fn render(&self, exchange: &Exchange) -> Result<String, Fault> {
        let roots = self.roots.iter().map(|&root| {
            let value = match root {
                "body" => exchange.body().loaded()?,
                "header" | "headers" => exchange.message.headers.to_map().into(),
                "variable" | "variables" => exchange.variables.to_map().into(),
                "exception" => exchange.exception().cloned().into(),
                _ => exchange.properties.to_map().into(),
            };
            Ok((root, value))
        });
        let roots = roots.collect::<Result<Map, Fault>>()?.into();
        budget::within(exchange.context.config.limits.expression_time, || {
            let mut out = String::with_capacity(self.size.max(1_024));
            render(&self.nodes, &Scope { value: &roots, outer: None }, exchange, &mut out)?;
            Ok(out)
        })
    }
}

fn render(
    nodes: &[Node],
    scope: &Scope,
    exchange: &Exchange,
    out: &mut String,
) -> Result<(), Fault> {
    budget::step();
    for node in nodes {
        match node {
            Node::Text(text) => out.push_str(text),
            Node::Value { name, escaped } => match (name.find(scope).as_deref(), escaped) {
                (None | Some(Value::Null), _) => {}
                (Some(Value::Str(text)), false) => out.push_str(text),
                (Some(Value::Str(text)), true) => Html(out).write_str(text).unwrap_or_default(),
                (Some(Value::Int(number)), _) => out.push_str(itoa::Buffer::new().format(*number)),
                (Some(value @ Value::Double(_)), _) => write!(out, "{value}").unwrap_or_default(),
                (Some(value), escaped) => {
                    value.note_java_string();
                    let text = if value.has_bytes() {
                        exchange.decoded(value)?.unwrap_or_default()
                    } else {
                        value.to_java_string()
                    };
                    if *escaped {
                        Html(out).write_str(&text).unwrap_or_default()
                    } else {
                        out.push_str(&text)
                    }
                }
            },
            Node::Section { name, inverted, body } => {
                let value = name.find(scope).unwrap_or_default();
                let items = match &*value {
                    Value::Null | Value::Bool(false) => &[],
                    Value::Str(text) if text.is_empty() => &[],
                    Value::List(items) => &items[..],
                    single => std::slice::from_ref(single),
                };
                if *inverted {
                    if items.is_empty() {
                        render(body, scope, exchange, out)?;
                    }
                    continue;
                }
                for value in items {
                    let inner = Scope { value, outer: Some(scope) };
                    render(body, if value.is_null() { scope } else { &inner }, exchange, out)?;
                }
            }
        }
    }
    Ok(())
}

impl Name {
    pub(super) fn new(name: &str) -> Name {
        Name { whole: name.into(), parts: name.split('.').map(Into::into).collect() }
    }

    /// Looks from the innermost scope outward. The first that has all but the last part decides.
    fn find<'a>(&self, scope: &Scope<'a>) -> Option<Cow<'a, Value>> {
        if self.whole == "." {
            return Some(Cow::Borrowed(scope.value));
        }
        let (last, parents) = self.parts.split_last()?;
        for scope in std::iter::successors(Some(scope), |scope| scope.outer) {
            let start = || Cow::Borrowed(scope.value);
            if let Some(found) = member(start(), &self.whole) {
                return Some(found);
            }
            if !parents.is_empty()
                && let Some(parent) =
                    parents.iter().try_fold(start(), |value, part| member(value, part))
            {
                return member(parent, last);
            }
        }
        None
    }
}

/// A key of a map, or one of the Java getters that templates use on other values.
fn member<'a>(value: Cow<'a, Value>, name: &str) -> Option<Cow<'a, Value>> {
    if let Cow::Borrowed(Value::Map(map)) = value {
        return map.get(name).map(Cow::Borrowed);
    }
    Some(Cow::Owned(match (&*value, name) {
        (Value::Map(map), _) => map.get(name)?.clone(),
        (Value::List(items), "size") => Value::integer(items.len() as i64),
        (Value::List(items), "empty" | "isEmpty") => items.is_empty().into(),
        (Value::Str(text), "length") => Value::integer(text.encode_utf16().count() as i64),
        (Value::Str(text), "empty" | "isEmpty") => text.is_empty().into(),
        (Value::Str(text), "toUpperCase") => text.to_uppercase().into(),
        (Value::Str(text), "toLowerCase") => text.to_lowercase().into(),
        (Value::Str(text), "trim") => text.trim().into(),
        (Value::Fault(fault), "message") => fault.message().cloned().into(),
        (Value::Fault(fault), "cause") => fault.cause().cloned().into(),
        (Value::Fault(fault), _) => fault.field(name)?.clone(),
        (Value::Object(object), _) => object.call(name, &[])?.ok()?,
        _ => return None,
    }))
}

/// Escapes what is written to it, as mustache.java does.
struct Html<'a>(&'a mut String);

impl Write for Html<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut written = 0;
        for (at, byte) in text.bytes().enumerate() {
            if let b'\0'..=b'\r' | b'"' | b'&' | b'\'' | b'<'..=b'>' | b'`' = byte {
                self.0.push_str(&text[written..at]);
                written = at + 1;
                match byte {
                    b'&' => self.0.push_str("&amp;"),
                    b'<' => self.0.push_str("&lt;"),
                    b'>' => self.0.push_str("&gt;"),
                    b'"' => self.0.push_str("&quot;"),
                    _ => write!(self.0, "&#{byte};")?,
                }
            }
        }
        self.0.write_str(&text[written..])
    }
}
