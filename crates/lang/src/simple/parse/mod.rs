//! Parses Simple. It accepts what Camel's tokenizer and parsers accept, quirks included.

mod arguments;
mod function;
mod init;
mod later;
mod path;
mod predicate;
mod scan;
mod template;

use std::ops::Range;

use arriero_core::options::Config;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};

pub(super) use self::arguments::{Quotes, split, without_quotes};
pub use self::scan::has_function;
use super::{Kind, Node, Store};

/// How deep functions and operators may nest.
const MAX_DEPTH: usize = 32;

pub(super) type Parsed<T = Node> = Result<T, Diagnostic>;

/// What parsing may consult, and how deep it is.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub config: &'a Config,
    depth: usize,
    definitions: &'a [init::Definition],
}

impl<'a> Parser<'a> {
    pub(super) fn new(config: &'a Config) -> Parser<'a> {
        Parser { config, depth: 0, definitions: &[] }
    }

    /// The parser for something one level further in.
    fn deeper(self, span: Span) -> Parsed<Parser<'a>> {
        if self.depth < MAX_DEPTH {
            Ok(Parser { depth: self.depth + 1, ..self })
        } else {
            Err(too_deep(span))
        }
    }

    /// A template if the text has a `${…}`, and otherwise the text as it stands.
    pub(super) fn text_or_template(self, text: &Text) -> Parsed {
        if has_function(text) { self.template(text) } else { Ok(Node::text(text)) }
    }

    /// Reads the header, variable or property called `name`.
    pub(super) fn read(self, store: Store, name: &Text) -> Parsed {
        let kind = if has_function(name) {
            Kind::Lookup(store, Box::new(self.template(name)?))
        } else {
            Kind::Read(store.fixed_place(name))
        };
        Ok(Node::new(name, kind))
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::unsupported(span, "a Simple expression nested this deep")
        .help("set a variable to a part of it first")
}

/// A syntax error that covers `text`.
pub(super) fn error(text: &Text, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Problem::SimpleSyntax, text.span(), message)
}

fn error_at(text: &Text, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Problem::SimpleSyntax, text.span_of(range), message)
}
