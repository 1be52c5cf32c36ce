//! Paths such as `header.order[items][0].trim()`, which Camel calls OGNL.

use arriero_core::exchange::names;
use arriero_core::fault;
use arriero_core::value::strings;
use arriero_syntax::source::{Diagnostic, Text};

use super::function::deferred;
use super::{Parsed, Parser, Quotes, error, has_function, split};
use crate::simple::methods::{Invocation, Owner};
use crate::simple::{Access, Key, Kind, Node, Path, Step, Store, illegal};

impl Parser<'_> {
    /// What follows `header`, `variable` or `exchangeProperty`: a name, and maybe a path from it.
    pub(crate) fn keyed(self, store: Store, text: &Text) -> Parsed<Kind> {
        let name = text.strip_prefix(['.', ':', '?']).unwrap_or(text);
        let name = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(name);
        let name = text.part(if store == Store::Property { name } else { strings::unquote(name) });
        check(&name)?;
        if !name.contains(['.', '[']) {
            let store = if store == Store::Header { Store::HeaderOrProperty } else { store };
            return Ok(self.read(store, &name)?.kind);
        }
        // The name is parsed twice, whole and in steps, so it counts for several levels.
        let parser = (0..3).try_fold(self, |parser, _| parser.deeper(name.span()))?;
        let first = segments(&name)?.first().copied().unwrap_or_default();
        let (key, rest) = match first.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            Some(inside) => (strings::unquote(inside), &name[first.len()..]),
            None => name.split_at(first.find('[').unwrap_or(first.len())),
        };
        let key = name.part(key);
        let root = Node::new(&key, deferred(parser.read(store, &key).map(|node| node.kind))?);
        let whole_name = Some(parser.read(store, &name)?);
        // In `header.${header.a}` the first dot cuts the inner function, and only the whole name works.
        let steps = match root.kind {
            Kind::Fail(_) => Vec::new(),
            // With no call in it, all of it may well be the name.
            _ if !rest.contains('(') && *key != *names::EXCEPTION_CAUGHT => {
                parser.steps(&root, &name.part(rest), None)?
            }
            _ => {
                let owner =
                    if *key == *names::EXCEPTION_CAUGHT { Owner::Exception } else { Owner::Value };
                parser.steps(&root, &name.part(rest), Some(owner))?
            }
        };
        Ok(Kind::Path(Box::new(Path { whole_name, root, steps })))
    }

    /// The path `text` from `root`, or `root` itself if there is none.
    pub(crate) fn path(self, root: Node, text: &Text) -> Parsed<Kind> {
        if strings::is_blank(text) {
            return Ok(root.kind);
        }
        check(text)?;
        if let Err(unclosed) = segments(text) {
            let failure = fault!(
                "org.apache.camel.language.bean.RuntimeBeanExpressionException",
                "{}",
                unclosed.message
            );
            return Ok(Kind::Fail(
                failure.caused_by(illegal("Method should end with parenthesis")),
            ));
        }
        let owner = match &root.kind {
            Kind::Exception => Owner::Exception,
            Kind::Call(call) if matches!(call.name, "exchange" | "message" | "camelContext") => {
                Owner::Exchange
            }
            _ => Owner::Value,
        };
        let steps = self.steps(&root, text, Some(owner))?;
        Ok(Kind::Path(Box::new(Path { whole_name: None, root, steps })))
    }

    /// With an `owner`, a method that arriero lacks is refused.
    fn steps(self, root: &Node, text: &Text, mut owner: Option<Owner>) -> Parsed<Vec<Step>> {
        let mut steps = Vec::<Step>::new();
        for segment in segments(text)? {
            let span = text.part(segment).span();
            let null_safe = segment.starts_with('?');
            let segment = segment.strip_prefix('?').unwrap_or(segment);
            let segment = segment.strip_prefix('.').unwrap_or(segment);
            let index = segment.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
            let (method, key) = index.unwrap_or((segment, ""));
            if !method.is_empty() || index.is_none() {
                let invocation = self.invocation(&text.part(method))?;
                if let Some(owner) = owner {
                    let name = text.part(method.split('(').next().unwrap_or(method));
                    invocation.refuse_if_lacking(&name, owner)?;
                }
                if matches!(&*invocation.name, "class" | "getClass") {
                    owner = Some(Owner::Class);
                }
                if invocation.mutates && invocation.name != "next" {
                    check_change(root, &steps).map_err(|place| {
                        Diagnostic::unsupported(span, format!("`{}` on {place}", invocation.name))
                    })?;
                }
                steps.push(Step { span, access: Access::Method(invocation), null_safe });
            }
            if !key.is_empty() {
                let key = if has_function(key) {
                    Key::Computed(self.template(&text.part(key))?)
                } else {
                    Key::Fixed(strings::unquote(strings::trim(key)).into())
                };
                steps.push(Step { span, access: Access::Index(key), null_safe });
            }
        }
        Ok(steps)
    }

    fn invocation(self, text: &Text) -> Parsed<Invocation> {
        let Some((name, rest)) = text.split_once('(') else {
            return Invocation::new(text, None, &self.config.limits);
        };
        let inside = text.part(rest.strip_suffix(')').unwrap_or(rest));
        let mut arguments = Vec::new();
        for source in split(&inside, Quotes::Keep).into_iter().filter(|source| !source.is_empty()) {
            let node = match &*source {
                "null" => Node::new(&source, Kind::Literal(Default::default())),
                _ => match (
                    strings::unquote(&source),
                    self.template(&source.part(strings::unquote(&source)))?,
                ) {
                    // In quotes, even a lone `${…}` is text.
                    (inside, node) if inside.len() < source.len() && node.literal().is_none() => {
                        Node::new(&source, Kind::Template(vec![node]))
                    }
                    (_, node) => node,
                },
            };
            arguments.push((source, node));
        }

        Invocation::new(&text.part(name), Some(arguments), &self.config.limits)
    }
}

/// Names the value that `steps` lead to, if a change to it would not reach all that hold it.
fn check_change(root: &Node, steps: &[Step]) -> Result<(), &'static str> {
    const VIEWS: [&str; 10] = [
        "keySet",
        "values",
        "entrySet",
        "subList",
        "iterator",
        "headers",
        "getHeaders",
        "properties",
        "getProperties",
        "getVariables",
    ];
    match steps.last().map(|step| &step.access) {
        Some(_) if root.is_of_application() => Err("a value inside a global variable"),
        Some(Access::Method(last)) if VIEWS.contains(&&*last.name) => {
            Err("a view of another value")
        }
        _ => Ok(()),
    }
}

fn check(path: &Text) -> Parsed<()> {
    match (path.matches('[').count(), path.matches(']').count()) {
        (0, 0) if path.contains("..") => Err(error(path, "a path cannot have two dots in a row")),
        (open, closed) if open != closed => {
            Err(error(path, "the brackets do not match").help("Camel counts those in quotes too"))
        }
        _ => Ok(()),
    }
}

/// Cuts a path before each `.` or `?.` and after each `]`, outside quotes and parentheses.
fn segments(path: &Text) -> Parsed<Vec<&str>> {
    let mut segments = Vec::new();
    let mut start = 0;
    let mut brackets = 0;
    let mut parentheses = 0;
    let mut quote = None;
    for (at, byte) in path.bytes().enumerate() {
        let end = match byte {
            _ if quote.is_some() => {
                quote = quote.filter(|&quote| quote != byte);
                continue;
            }
            b'.' if brackets == 0 && parentheses == 0 => {
                at - usize::from(path[start..at].ends_with('?'))
            }
            b']' if parentheses == 0 => {
                brackets -= 1;
                at + 1
            }
            _ => {
                quote = matches!(byte, b'\'' | b'"').then_some(byte);
                brackets += i32::from(byte == b'[' && parentheses == 0);
                parentheses += i32::from(byte == b'(') - i32::from(byte == b')');
                continue;
            }
        };
        if end > start {
            segments.push(&path[start..end]);
        }
        start = end;
    }
    let last = &path[start..];
    if parentheses > 0 && !last.ends_with(')') {
        return Err(error(&path.part(last), "this `(` is never closed").help("add a `)`"));
    }
    if !last.is_empty() {
        segments.push(last);
    }
    Ok(segments)
}
