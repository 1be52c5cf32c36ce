//! The syntax tree of a Simple expression, with every name and literal already resolved.

use std::fmt;
use std::sync::Arc;

use arriero_core::exchange::{Name, Variable};
use arriero_core::value::{Fault, JavaType, Object, Value};
use arriero_syntax::source::{Problem, Span, Text};
use ecow::EcoString;

use super::functions::Arguments;
use super::methods::Invocation;
use super::{Comparison, EvalResult};
use crate::Expression;

/// An expression or a part of one, and where it was written.
#[derive(Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

/// What a [`Node`] is.
#[derive(Debug)]
pub enum Kind {
    Literal(Value),
    /// Parts joined as text; null adds nothing.
    Template(Vec<Node>),
    /// `${body}`, `${header.x}`, `${variable.x}` or `${exchangeProperty.x}`.
    Read(Place),
    /// `${exception}`.
    Exception,
    /// A header, variable or property whose name is computed.
    Lookup(Store, Box<Node>),
    /// `${body[a].size()}`.
    Path(Box<Path>),
    Call(Call),
    Compare(Box<Comparison>),
    /// `a && b && …`
    All(Vec<Node>),
    /// `a || b || …`
    Any(Vec<Node>),
    /// `condition ? yes : no`, and `iif`.
    Ternary(Box<[Node; 3]>),
    /// `value ?: fallback`.
    Elvis(Box<[Node; 2]>),
    /// `a ~> b`: each link sees the value before it as the body. `?~>` stops at null.
    Chain {
        links: Vec<Node>,
        null_safe: bool,
    },
    Convert(Box<Node>, JavaType),
    /// `setHeader` and `setVariable`.
    Assign(Place, Box<Node>),
    /// An expression in another language, such as `${jsonpath(…)}`.
    Embedded(Expression),
    /// A mistake that Camel accepts at load, and that fails every time it runs.
    Fail(Fault),
    /// A function inside another that does not parse. Camel finds that out only when it runs.
    Unparsed(Problem, Fault),
}

/// Somewhere in the exchange that holds a value.
#[derive(Clone, Debug)]
pub enum Place {
    Body,
    Header(Name),
    /// What a plain `${header.x}` reads: the property of that name if there is no such header.
    HeaderOrProperty(Name),
    Variable(Variable),
    Property(Name),
}

/// A kind of [`Place`] that has names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    Header,
    HeaderOrProperty,
    Variable,
    Property,
}

/// A value, and the steps to take from it. A null root gives null.
#[derive(Debug)]
pub struct Path {
    /// Tried first: `${header.a.b}` is the header `a.b`, if there is one.
    pub whole_name: Option<Node>,
    pub root: Node,
    pub steps: Vec<Step>,
}

/// One method call or index.
#[derive(Debug)]
pub struct Step {
    pub span: Span,
    pub access: Access,
    /// After `?.`, a null *result* ends the path. A null before the step fails even so.
    pub null_safe: bool,
}

/// What a [`Step`] does.
#[derive(Debug)]
pub enum Access {
    Method(Invocation),
    /// `[key]`, `[0]` or `[last-1]`.
    Index(Key),
}

/// What stands between brackets.
#[derive(Debug)]
pub enum Key {
    Fixed(EcoString),
    Computed(Node),
}

/// A function and its arguments, with defaults filled in.
#[derive(Debug)]
pub struct Call {
    pub name: &'static str,
    pub arguments: Vec<Node>,
    pub(super) run: Run,
}

pub(super) type Run = fn(&mut Arguments) -> EvalResult;

impl Call {
    /// Whether the application makes the value, so that no sender of a message can choose it.
    pub fn is_generated(&self) -> bool {
        matches!(
            self.name,
            "camelId" | "routeId" | "fromRouteId" | "routeGroup" | "uuid" | "random" | "date"
        )
    }

    /// Whether the function is known to give the same value each time for one message.
    pub fn is_repeatable(&self) -> bool {
        self.name.starts_with("file:") || self.name == "size"
    }

    /// Whether an argument is evaluated with another body than the message's own.
    pub fn replaces_body(&self) -> bool {
        matches!(self.name, "forEach" | "filter")
    }
}

impl Store {
    pub(super) fn place(self, name: &str) -> Place {
        match self {
            Store::Header => Place::Header(Name::new(name)),
            Store::HeaderOrProperty => Place::HeaderOrProperty(Name::new(name)),
            Store::Variable => Place::Variable(Variable::named(name)),
            Store::Property => Place::Property(Name::new(name)),
        }
    }

    /// The place of a name that the expression itself writes.
    pub(super) fn fixed_place(self, name: &str) -> Place {
        match self.place(name) {
            Place::Body => Place::Body,
            Place::Header(name) => Place::Header(name.interned()),
            Place::HeaderOrProperty(name) => Place::HeaderOrProperty(name.interned()),
            Place::Variable(variable) => Place::Variable(variable.interned()),
            Place::Property(name) => Place::Property(name.interned()),
        }
    }
}

impl Kind {
    pub(super) fn call(name: &'static str, run: Run, arguments: Vec<Node>) -> Kind {
        Kind::Call(Call { name, arguments, run })
    }
}

impl Node {
    pub(super) fn new(source: &Text, kind: Kind) -> Node {
        Node { span: source.span(), kind }
    }

    pub(super) fn text(text: &Text) -> Node {
        Node::new(text, Kind::Literal(text.value().clone().into()))
    }

    /// An argument that was compiled at load, such as a regular expression.
    pub(super) fn prepared(
        source: &Text,
        compiled: impl fmt::Debug + Send + Sync + 'static,
    ) -> Node {
        Node::new(source, Kind::Literal(Value::Object(Arc::new(Compiled(compiled)))))
    }

    /// What [`Node::prepared`] was given.
    pub(super) fn as_prepared<T: 'static>(&self) -> Option<&T> {
        let Value::Object(object) = self.literal()? else { return None };
        (&**object as &dyn std::any::Any).downcast_ref::<Compiled<T>>().map(|compiled| &compiled.0)
    }

    /// The value, if this is a literal.
    pub fn literal(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// The nodes directly inside this one.
    pub fn children(&self) -> Vec<&Node> {
        match &self.kind {
            Kind::Template(nodes) | Kind::All(nodes) | Kind::Any(nodes) => nodes.iter().collect(),
            Kind::Chain { links, .. } => links.iter().collect(),
            Kind::Call(call) => call.arguments.iter().collect(),
            Kind::Lookup(_, node) | Kind::Convert(node, _) | Kind::Assign(_, node) => vec![node],
            Kind::Compare(comparison) => vec![&comparison.left, &comparison.right],
            Kind::Ternary(nodes) => nodes.iter().collect(),
            Kind::Elvis(nodes) => nodes.iter().collect(),
            Kind::Path(path) => {
                let inside_steps = path.steps.iter().flat_map(|step| match &step.access {
                    Access::Method(invocation) => &invocation.arguments[..],
                    Access::Index(Key::Computed(key)) => std::slice::from_ref(key),
                    Access::Index(Key::Fixed(_)) => &[],
                });
                std::iter::once(&path.root).chain(inside_steps).collect()
            }
            Kind::Literal(_) | Kind::Read(_) | Kind::Exception => Vec::new(),
            Kind::Embedded(_) | Kind::Fail(_) | Kind::Unparsed(..) => Vec::new(),
        }
    }

    /// Visits this node and every node inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }
}

/// Something that a function compiles at load, and then holds as a literal argument.
#[derive(Debug)]
struct Compiled<T>(T);

impl<T: fmt::Debug + Send + Sync + 'static> Object for Compiled<T> {
    fn class_name(&self) -> &'static str {
        "java.lang.Object"
    }
}

impl<T: fmt::Debug> fmt::Display for Compiled<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
