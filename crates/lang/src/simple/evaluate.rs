//! Runs a syntax tree against an exchange.

use std::fmt::Write;

use arriero_core::exchange::{Exchange, Variable};
use arriero_core::value::{JavaType, Shared, StaticType, Value, strings};
use ecow::EcoString;

use super::functions::Arguments;
use super::{EvalResult, Kind, Node, Place, Store, null_pointer};
use crate::Evaluate;

static NULL: Value = Value::Null;

impl Evaluate for Node {
    fn evaluate(&self, exchange: &mut Exchange) -> EvalResult {
        match &self.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Read(place) => place.get(exchange),
            Kind::Template(parts) => fill(parts, exchange),
            Kind::Exception => Ok(exchange.exception().cloned().into()),
            Kind::Lookup(store, name) => match name.text(exchange)? {
                Some(name) => store.place(&name).get(exchange),
                None if *store == Store::Property => Ok(Value::Null),
                None => Err(null_pointer("The name")),
            },
            Kind::Path(path) => path.follow(exchange),
            Kind::Call(call) => {
                (call.run)(&mut Arguments { nodes: &call.arguments, exchange, before_change: None })
            }
            Kind::Compare(_) | Kind::All(_) | Kind::Any(_) => {
                self.matches(exchange).map(Value::Bool)
            }
            Kind::Ternary(nodes) => {
                let [condition, yes, no] = &**nodes;
                let branch = if condition.matches(exchange)? { yes } else { no };
                branch.evaluate(exchange)
            }
            Kind::Elvis(nodes) => match nodes[0].evaluate(exchange)? {
                value if is_missing(&value) => nodes[1].evaluate(exchange),
                value => Ok(value),
            },
            Kind::Chain { links, null_safe } => {
                let body = exchange.body().clone();
                let result = chain(links, *null_safe, exchange);
                exchange.message.set_body(body);
                result
            }
            Kind::Convert(node, target) => node.evaluate_as(exchange, *target),
            Kind::Assign(place, node) => {
                let value = node.evaluate(exchange)?;
                place.set(exchange, value).map(|()| Value::Null)
            }
            Kind::Embedded(expression) => expression.evaluate(exchange),
            Kind::Fail(fault) | Kind::Unparsed(_, fault) => Err(fault.clone()),
        }
    }

    fn matches(&self, exchange: &mut Exchange) -> EvalResult<bool> {
        let (terms, decisive) = match &self.kind {
            Kind::Compare(comparison) => return comparison.holds(exchange),
            Kind::All(terms) => (terms, false),
            Kind::Any(terms) => (terms, true),
            _ => return Ok(self.evaluate(exchange)?.is_truthy()),
        };
        for term in terms {
            if term.matches(exchange)? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }

    fn constant(&self) -> Option<&Value> {
        self.literal()
    }

    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        match &self.kind {
            _ if let Some(target) = result_type => StaticType::converted_to(target),
            Kind::Literal(Value::Null) => Some(StaticType::NULL),
            Kind::Literal(value) => StaticType::converted_to(JavaType::of(value)?),
            Kind::Template(_) => Some(StaticType::TEXT),
            Kind::Convert(node, target) => node.gives(Some(*target)),
            Kind::Embedded(expression) => expression.gives(None),
            _ => None,
        }
    }

    fn may_read_body(&self) -> bool {
        match &self.kind {
            Kind::Read(Place::Body) | Kind::Chain { .. } => true,
            Kind::Embedded(expression) => expression.may_read_body(),
            // A function that takes the body with no argument loads it in `Arguments::body`.
            _ => self.children().into_iter().any(Node::may_read_body),
        }
    }
}

impl Node {
    /// The value, if it can be had without computing or copying anything.
    #[inline]
    pub(super) fn peek<'a>(&'a self, exchange: &'a Exchange) -> Option<&'a Value> {
        match &self.kind {
            Kind::Literal(value) => Some(value),
            Kind::Read(place) => {
                place.peek(exchange).filter(|it| it.as_object::<Shared>().is_none())
            }
            _ => None,
        }
    }
}

impl Place {
    /// `None` for a shared variable, which is behind a lock.
    #[inline]
    fn peek<'a>(&self, exchange: &'a Exchange) -> Option<&'a Value> {
        let value = match self {
            Place::Body => Some(exchange.body()),
            Place::Header(name) => exchange.message.headers.get(name),
            Place::HeaderOrProperty(name) => {
                let header = exchange.message.headers.get(name).filter(|value| !value.is_null());
                header.or_else(|| exchange.properties.get(name))
            }
            Place::Variable(Variable::Local(name)) => {
                exchange.variables.get(name).inspect(|it| it.note_rewind())
            }
            Place::Variable(_) => return None,
            Place::Property(name) => exchange.properties.get(name),
        };
        Some(value.unwrap_or(&NULL))
    }

    #[inline]
    fn get(&self, exchange: &Exchange) -> EvalResult {
        match (self, self.peek(exchange)) {
            // Text is the commonest by far, and is copied straight into the result.
            (_, Some(Value::Str(text))) => Ok(Value::Str(text.clone())),
            (Place::Variable(variable), _) => variable.get(exchange),
            (_, value) => Ok(value.map(Value::current).unwrap_or_default()),
        }
    }

    /// Stores a value; null removes a named one.
    pub(super) fn set(&self, exchange: &mut Exchange, value: Value) -> EvalResult<()> {
        match self {
            Place::Body => {
                exchange.message.set_body(value);
            }
            Place::Header(name) | Place::HeaderOrProperty(name) => {
                exchange.message.headers.set_or_remove(name, value);
            }
            Place::Variable(variable) => variable.set(exchange, value)?,
            Place::Property(name) => exchange.properties.set_or_remove(name, value),
        }
        Ok(())
    }
}

fn fill(parts: &[Node], exchange: &mut Exchange) -> EvalResult {
    let guess = |part: &Node| part.peek(exchange).and_then(Value::as_str).map_or(6, str::len);
    let mut text = EcoString::with_capacity(parts.iter().map(guess).sum());
    for part in parts {
        match part.peek(exchange) {
            Some(value) => append(value, exchange, &mut text)?,
            None => append(&part.evaluate(exchange)?, exchange, &mut text)?,
        }
    }
    Ok(text.into())
}

#[inline]
fn append(value: &Value, exchange: &Exchange, text: &mut EcoString) -> EvalResult<()> {
    match value {
        Value::Null => {}
        Value::Str(part) => text.push_str(part),
        Value::Int(number) => text.push_str(itoa::Buffer::new().format(*number)),
        bytes if bytes.has_bytes() => text.push_str(&exchange.text(bytes)?.unwrap_or_default()),
        other => {
            other.note_text();
            write!(text, "{other}").unwrap_or_default();
        }
    }
    Ok(())
}

/// What `?:` falls back on.
fn is_missing(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) => true,
        Value::Str(text) => strings::is_blank(text),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        _ => false,
    }
}

fn chain(links: &[Node], null_safe: bool, exchange: &mut Exchange) -> EvalResult {
    for link in links {
        let value = link.evaluate(exchange)?;
        if null_safe && value.is_null() {
            return Ok(value);
        }
        exchange.message.set_body(value);
    }
    Ok(exchange.body().clone())
}
