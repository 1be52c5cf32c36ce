//! What is known of a value before any message exists.

use std::fmt;

use super::{JavaType, ValueKind};

/// The kinds that a value may have, and that of its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticType {
    /// A bit for each [`ValueKind`].
    kinds: u32,
    /// The kind of each part that `split` makes of it, if that is known.
    pub parts: Option<ValueKind>,
}

impl StaticType {
    /// No body at all.
    pub const NULL: StaticType = StaticType::of(&[ValueKind::Null]);
    /// A `String`.
    pub const TEXT: StaticType = StaticType::of(&[ValueKind::Text]).with_parts(ValueKind::Text);
    /// A stream, such as `marshal` makes.
    pub const STREAM: StaticType = StaticType::of(&[ValueKind::Stream]);
    /// Content that nothing has parsed, in any of its forms.
    pub const UNPARSED: StaticType =
        StaticType::of(&[ValueKind::Text, ValueKind::Bytes, ValueKind::Stream, ValueKind::File]);
    /// What a parser makes of a document.
    pub const PARSED: StaticType = StaticType::of(&[ValueKind::Map, ValueKind::List]);

    /// A value of one of these kinds.
    pub const fn of(mut kinds: &[ValueKind]) -> StaticType {
        let mut bits = 0;
        while let [first, rest @ ..] = kinds {
            bits |= 1 << *first as u32;
            kinds = rest;
        }
        StaticType { kinds: bits, parts: None }
    }

    /// A list whose items are of this kind.
    pub const fn list_of(items: ValueKind) -> StaticType {
        StaticType::of(&[ValueKind::List]).with_parts(items)
    }

    /// A value that was converted to `target`; `None` for `Object`.
    pub fn converted_to(target: JavaType) -> Option<StaticType> {
        let kind = target.kind()?;
        Some(if kind == ValueKind::Text { StaticType::TEXT } else { StaticType::of(&[kind]) })
    }

    /// This type, whose parts are of this kind.
    pub const fn with_parts(self, parts: ValueKind) -> StaticType {
        StaticType { parts: Some(parts), ..self }
    }

    /// A value of either type.
    pub fn or(self, other: StaticType) -> StaticType {
        let parts = self.parts.filter(|_| self.parts == other.parts);
        StaticType { kinds: self.kinds | other.kinds, parts }
    }

    /// The kinds that the value has when it is not null.
    pub fn kinds(self) -> impl Iterator<Item = ValueKind> {
        let is_possible = move |kind: &ValueKind| self.kinds & 1 << *kind as u32 != 0;
        ValueKind::NOT_NULL.into_iter().filter(is_possible)
    }

    /// Whether the value is always null.
    pub fn is_null(self) -> bool {
        self.kinds().next().is_none()
    }

    /// Whether the value can be other than null, and `holds` of its kind whenever it is.
    pub fn is_always(self, holds: impl FnMut(ValueKind) -> bool) -> bool {
        !self.is_null() && self.kinds().all(holds)
    }

    /// Whether the value, unless it is null, has a kind of `other`'s.
    pub fn is(self, other: StaticType) -> bool {
        self.is_always(|kind| other.kinds().any(|it| it == kind))
    }
}

/// How a message names it.
impl fmt::Display for StaticType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.kinds().map(|kind| kind.to_string()).collect();
        match &names[..] {
            [] => formatter.write_str("null"),
            _ if self.kinds().eq(StaticType::UNPARSED.kinds()) => {
                formatter.write_str("text or bytes")
            }
            [only] => formatter.write_str(only),
            [others @ .., last] => write!(formatter, "{} or {last}", others.join(", ")),
        }
    }
}
