//! The names and texts of XML, each with the place where it is written.

use std::ops::Range;

use arriero_core::value::xml::written_name;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text, range_in};
use arriero_syntax::yaml::Node;
use roxmltree::Attribute;

use super::{Entry, Reader};

pub(super) type Element<'a> = roxmltree::Node<'a, 'a>;

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// An element's name, without its prefix.
pub(super) fn name<'a>(element: Element<'a>) -> &'a str {
    element.tag_name().name()
}

pub(super) fn children(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    element.children().filter(Element::is_element)
}

impl Reader<'_> {
    pub(super) fn span(self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    pub(super) fn name(self, element: Element) -> Text {
        let end = range_in(self.text, written_name(element)).end;
        Text::new(name(element), self.span(end - name(element).len()..end))
    }

    /// A key that only YAML has. It is blamed on the name of an element.
    pub(super) fn key(self, key: &str, element: Element) -> Text {
        Text::new(key, self.name(element).span())
    }

    pub(super) fn map(self, element: Element, entries: Vec<Entry>) -> Node {
        Node::map(self.span(element.range()), entries)
    }

    pub(super) fn list(self, element: Element, items: impl IntoIterator<Item = Node>) -> Node {
        Node::list(self.span(element.range()), items.into_iter().collect())
    }

    /// The attributes with no prefix. One with a prefix, such as `xsi:schemaLocation`, is not Camel's.
    pub(super) fn attributes(self, element: Element) -> Vec<(Text, Text)> {
        let own = element.attributes().filter(|attribute| attribute.namespace().is_none());
        own.map(|it| (Text::new(it.name(), self.span(it.range_qname())), self.value(it))).collect()
    }

    /// An attribute that must be there.
    pub(super) fn required(self, element: Element, attribute: &str) -> Option<Text> {
        element.attribute_node(attribute).map(|it| self.value(it)).or_else(|| {
            let name = self.name(element);
            let message = format!("`<{name}>` needs the attribute `{attribute}`");
            self.report.refuse(Diagnostic::error(Problem::MissingOption, name.span(), message))
        })
    }

    pub(super) fn value(self, attribute: Attribute) -> Text {
        self.placed(attribute.value(), attribute.range_value())
    }

    /// The text in an element that has no elements in it.
    pub(super) fn content(self, element: Element) -> Text {
        let texts = element.children().filter(Element::is_text).filter_map(|text| text.text());
        let whole = element.range();
        let end_tag = self.text[whole.clone()].rfind("</").map(|at| whole.start + at);
        // An attribute cannot hold a `<`, but it can hold a `>`.
        let attributes_end = element.attributes().map(|it| it.range().end).max();
        let search_from = attributes_end.unwrap_or(whole.start);
        match (self.text[search_from..].find('>'), end_tag) {
            (Some(at), Some(end)) => {
                self.placed(&String::from_iter(texts), search_from + at + 1..end)
            }
            _ => self.key("", element),
        }
    }

    /// The children of an element that holds only one kind of them. Any other is reported.
    pub(super) fn children_named<'a>(
        self,
        element: Element<'a>,
        wanted: &str,
    ) -> impl Iterator<Item = Element<'a>> + use<'a> {
        let (named, others): (Vec<_>, Vec<_>) =
            children(element).partition(|&child| name(child) == wanted);
        for other in others {
            self.report.add(self.misplaced(other).suggest(name(other), [wanted]));
        }
        named.into_iter()
    }

    pub(super) fn misplaced(self, element: Element) -> Diagnostic {
        let own = self.name(element);
        let message = match element.parent_element() {
            Some(parent) => format!("`<{}>` cannot hold `<{own}>`", name(parent)),
            None => format!("`<{own}>` cannot be a whole file"),
        };
        Diagnostic::error(Problem::WrongShape, own.span(), message)
    }

    /// `value`, as the parser has decoded it from the characters at `range`.
    fn placed(self, value: &str, range: Range<usize>) -> Text {
        let written = &self.text[range.clone()];
        let mut letters = value.split_inclusive(|_| true);
        let mut edits = Vec::new();
        let mut in_cdata = false;
        let mut at = 0;
        while let Some(first) = written[at..].chars().next() {
            let rest = &written[at..];
            let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
            let (length, decoded) = match first {
                ']' if in_cdata && rest.starts_with(CDATA_END) => {
                    in_cdata = false;
                    (CDATA_END.len(), None)
                }
                '<' if !in_cdata && rest.starts_with(CDATA_START) => {
                    in_cdata = true;
                    (CDATA_START.len(), None)
                }
                '<' if !in_cdata && rest.starts_with("<!--") => (through("-->"), None),
                '<' if !in_cdata => (through("?>"), None),
                '&' if !in_cdata => (through(";"), letters.next()),
                '\r' if rest.starts_with("\r\n") => (2, letters.next()),
                _ => (first.len_utf8(), letters.next()),
            };
            if first == '&' && decoded.is_some_and(|letter| letter.encode_utf16().count() > 1) {
                let span = self.span(range.start + at..range.start + at + length);
                let error = Diagnostic::unsupported(span, "a character's number above 65535");
                self.report.add(error.help("Camel reads another character: write it as it is"));
            }
            if decoded != Some(&rest[..length]) {
                edits.push((at..at + length, decoded.unwrap_or_default()));
            }
            at += length;
        }
        let span = self.span(range);
        let placed = Text::new(written, span).replacing(edits);
        // The parser decides what the text is. The walk above only finds where its parts stand.
        if placed == *value { placed } else { Text::new(value, span) }
    }
}
