//! A YAML tree with a span on every node.
//!
//! Scalars stay text, since only the option that reads one knows whether `010` is a number.

mod blame;
mod details;
mod hints;
mod parse;

pub use details::{Stage, Tags, failed_stage};
pub use hints::warn_of_curly_quotes;
pub use parse::{parse, parse_within};

use crate::source::{Diagnostic, Problem, Span, Text};

/// A YAML value and its place.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

/// The shape of a [`Node`].
#[derive(Clone, Debug)]
pub enum Kind {
    /// Nothing was written: `key:`.
    Empty,
    /// `plain` is true when the scalar had no quotes, so that it may mean a number or null.
    Scalar {
        text: Text,
        plain: bool,
    },
    List(Vec<Node>),
    /// Entries in the order written; a repeated key stands twice.
    Map(Vec<(Text, Node)>),
    /// Already reported; whoever reads it stays quiet.
    Invalid,
}

impl Node {
    /// A scalar that was not read from YAML, such as an option in a URI.
    pub fn scalar(text: Text) -> Node {
        Node { span: text.span(), kind: Kind::Scalar { text, plain: false } }
    }

    /// A list that was not read from YAML.
    pub fn list(span: Span, items: Vec<Node>) -> Node {
        Node { span, kind: Kind::List(items) }
    }

    /// A map that was not read from YAML.
    pub fn map(span: Span, entries: Vec<(Text, Node)>) -> Node {
        Node { span, kind: Kind::Map(entries) }
    }

    /// Whether nothing was written.
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Empty)
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> &[(Text, Node)] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    /// The value that a path of keys leads to.
    pub fn at(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Calls `visit` on every scalar, at any depth.
    pub fn visit_texts(&self, visit: &mut impl FnMut(&Text)) {
        if let Some(text) = self.as_text() {
            visit(text);
        }
        let values = self.entries().iter().map(|(_, value)| value);
        for node in self.items().iter().chain(values) {
            node.visit_texts(visit);
        }
    }

    /// The text of a scalar.
    pub fn as_text(&self) -> Option<&Text> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The value of a key in a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|entry| entry.0 == *key).map(|entry| &entry.1)
    }

    /// The error for finding this node where `owner` takes `expected`; `None` if already reported.
    pub fn mismatch(&self, owner: &str, expected: &str) -> Option<Diagnostic> {
        let found = match self.kind {
            Kind::Empty => "nothing",
            Kind::Scalar { .. } => "text",
            Kind::List(_) => "a list",
            Kind::Map(_) => "a map",
            Kind::Invalid => return None,
        };
        let message = format!("`{owner}` takes {expected}, but here it has {found}");
        let error = Diagnostic::error(Problem::WrongShape, self.span, message);
        Some(match self.kind {
            Kind::Empty => {
                error.help(format!("indent what belongs to `{owner}` further than its name"))
            }
            Kind::Map(_) if expected == "a list" => error.help("start each item with `- `"),
            Kind::Map(_) if expected == "text" => {
                error.help("put text that holds `: ` or `{` in quotes")
            }
            _ => error,
        })
    }
}
