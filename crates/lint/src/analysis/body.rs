//! What is known of a body, and what expressions and consumers make of it.

use std::fmt;

use arriero_core::endpoint::ArrivingBody;
use arriero_core::value::{StaticType, ValueKind};
use arriero_lang::Expression;
use arriero_lang::simple::{Kind, Node, Place};
use arriero_model::steps::Split;
use arriero_syntax::source::Span;

use super::state::{Fact, Join};
use super::values::holds_message_data;

/// What a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub of: StaticType,
    pub made: Made,
    /// Whether a rare message has another type: a posted form, or JSON that is one string.
    pub has_exceptions: bool,
}

/// How a body came to be, where some rule cares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Made {
    /// By a template, of message data.
    Spliced,
    /// By `unmarshal`.
    Parsed,
    /// By a query, as a list of rows.
    Rows,
    /// By a query, as rows that can only be gone through once.
    RowStream,
    Otherwise,
}

impl Body {
    pub(super) fn new(of: StaticType) -> Body {
        Body { of, made: Made::Otherwise, has_exceptions: false }
    }

    /// The fact that the body has this type from `span` on, if the type is known.
    pub(super) fn fact(of: Option<StaticType>, span: Span) -> Fact<Body> {
        of.map_or(Fact::Unknown, |of| Fact::Known(Body::new(of), span))
    }

    /// The rows of a query.
    pub(super) fn rows(made: Made) -> Body {
        Body { made, ..Body::new(StaticType::list_of(ValueKind::Map)) }
    }

    /// What `unmarshal` gives.
    pub(super) fn parsed(of: StaticType) -> Body {
        Body { of, made: Made::Parsed, has_exceptions: of == StaticType::PARSED }
    }

    /// The body of a new message from the consumer at `span`.
    pub(super) fn arriving(body: ArrivingBody, span: Span) -> Fact<Body> {
        let of = match body {
            ArrivingBody::Unknown => return Fact::Unknown,
            ArrivingBody::Null => StaticType::NULL,
            ArrivingBody::Text => StaticType::UNPARSED,
            ArrivingBody::File => StaticType::of(&[ValueKind::File]),
            ArrivingBody::Stream | ArrivingBody::StreamOrForm => StaticType::STREAM,
        };
        let has_exceptions = body == ArrivingBody::StreamOrForm;
        Fact::Known(Body { has_exceptions, ..Body::new(of) }, span)
    }

    /// The value of an expression, for a message whose body is `before`.
    pub(super) fn of_expression(value: &Expression, before: Fact<Body>) -> Fact<Body> {
        let node = value.downcast::<Node>();
        if value.result_type().is_none() && node.is_some_and(is_body) {
            return before;
        }
        // The placeholder that has no value here may stand for any Simple.
        if node.is_some() && value.text.starts_with("{{") {
            return Fact::Unknown;
        }
        let Some(of) = value.gives(None) else { return Fact::Unknown };
        let is_spliced = node
            .is_some_and(|node| matches!(node.kind, Kind::Template(_)) && holds_message_data(node));
        let made = if is_spliced { Made::Spliced } else { Made::Otherwise };
        Fact::Known(Body { made, ..Body::new(of) }, value.text.span())
    }

    /// The body of each part of a `split`.
    pub(super) fn of_part(split: &Split, before: Fact<Body>) -> Fact<Body> {
        let is_cut = !split.options.delimiter.eq_ignore_ascii_case("single");
        let whole = Body::of_expression(&split.parts, before).known().filter(|_| is_cut);
        let kind = whole.and_then(|(whole, _)| whole.of.parts);
        Body::fact(kind.map(|kind| StaticType::of(&[kind])), split.parts.text.span())
    }

    /// Whether it is content that nothing has parsed.
    pub(crate) fn is_unparsed(self) -> bool {
        self.of.is(StaticType::UNPARSED)
    }

    /// Whether it is the result of a query.
    pub(crate) fn is_rows(self) -> bool {
        matches!(self.made, Made::Rows | Made::RowStream)
    }
}

/// Whether `node` is a plain `${body}`.
pub(crate) fn is_body(node: &Node) -> bool {
    matches!(node.kind, Kind::Read(Place::Body))
}

impl Join for Body {
    fn join(self, other: Body) -> Body {
        Body {
            of: self.of.or(other.of),
            made: if self.made == other.made { self.made } else { Made::Otherwise },
            has_exceptions: self.has_exceptions || other.has_exceptions,
        }
    }
}

/// How a message names it.
impl fmt::Display for Body {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_rows() { formatter.write_str("a list of rows") } else { self.of.fmt(formatter) }
    }
}
