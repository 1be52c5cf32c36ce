//! Fixes that change the shape of YAML. Each keeps every character of the file, and adds a key or some indentation.

use std::ops::Range;

use arriero_syntax::source::{Diagnostic, FileId, Fix, Problem, Sources, Span, Text};
use arriero_syntax::yaml::{self, Node};

/// A route file as it is written, with no placeholder filled in.
pub(crate) struct Written<'a> {
    file: FileId,
    text: &'a str,
    pub root: Node,
}

impl<'a> Written<'a> {
    pub(crate) fn parse(file: FileId, sources: &'a Sources) -> Option<Written<'a>> {
        let text = &sources.get(file)?.text;
        Some(Written { file, text, root: yaml::parse(file, text).ok()? })
    }

    /// The list of its top-level elements, which in an Integration is its `flows`.
    pub(crate) fn elements(&self) -> &[Node] {
        self.root.at(&["spec", "flows"]).unwrap_or(&self.root).items()
    }

    /// Whether a list or a map is written between brackets.
    pub(crate) fn is_flow(&self, node: &Node) -> bool {
        self.text[node.span.range()].starts_with(['[', '{'])
    }

    /// Whether some value stands in two places, so that an edit for one could spoil the other.
    pub(crate) fn has_aliases(&self) -> bool {
        let (mut latest, mut goes_back) = (None, false);
        self.root.visit_texts(&mut |text| {
            goes_back |=
                latest.replace(text.span().start).is_some_and(|it| it >= text.span().start);
        });
        goes_back
    }

    /// Makes `key: value` into `key: {inner: value}`.
    pub(crate) fn nest_value(
        &self,
        key: &Text,
        value: &Node,
        inner: &str,
        in_flow: bool,
    ) -> Option<Fix> {
        let entry = self.entry(key, value)?;
        let (name, rest) = self.text[entry.clone()].split_once(':')?;
        let new = if in_flow {
            format!("{name}: {{{inner}: {}}}", rest.trim_start())
        } else {
            format!("{name}:{}{inner}:{}", self.deeper_line(entry.start), indented(rest, 2))
        };
        Some(self.fix(entry, new))
    }

    /// Makes `key: value` into `outer: {key: value}`.
    pub(crate) fn nest_entry(
        &self,
        key: &Text,
        value: &Node,
        outer: &str,
        in_flow: bool,
    ) -> Option<Fix> {
        let entry = self.entry(key, value)?;
        let old = &self.text[entry.clone()];
        let new = if in_flow {
            format!("{outer}: {{{old}}}")
        } else {
            format!("{outer}:{}{}", self.deeper_line(entry.start), indented(old, 2))
        };
        Some(self.fix(entry, new))
    }

    /// Indents the `steps` at `span` into the `from` that ends just above it.
    fn move_steps(&self, span: Span) -> Option<Fix> {
        let maps =
            self.elements().iter().flat_map(|item| [Some(item), item.get("route")]).flatten();
        let mut pairs = maps.flat_map(|map| map.entries().array_windows());
        let [(name, from), (key, steps)] =
            pairs.find(|[_, (key, _)]| key == "steps" && key.span() == span)?;
        if name != "from" || self.is_flow(from) || from.get("steps").is_some() {
            return None;
        }
        let entry = self.entry(key, steps)?;
        let level = self.column(from.entries().first()?.0.span().range().start);
        let more = level.checked_sub(self.column(entry.start))?;
        let new = " ".repeat(more) + &indented(&self.text[entry.clone()], more);
        Some(self.fix(entry, new))
    }

    /// From a key to the end of its value, unless the key has quotes or the value stands elsewhere.
    fn entry(&self, key: &Text, value: &Node) -> Option<Range<usize>> {
        let (key, end) = (key.span().range(), value.span.range().end);
        let is_plain = self.text.get(key.end..end)?.starts_with(':');
        is_plain.then(|| key.start..key.start + self.text[key.start..end].trim_end().len())
    }

    fn column(&self, at: usize) -> usize {
        at - self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// A line break, and the indentation of what is inside the key at `at`.
    fn deeper_line(&self, at: usize) -> String {
        let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        line_break.to_owned() + &" ".repeat(self.column(at) + 2)
    }

    fn fix(&self, range: Range<usize>, new: String) -> Fix {
        Fix { span: Span::new(self.file, range.clone()), old: self.text[range].into(), new }
    }
}

/// The text with spaces before each line that is not empty, but for the first.
fn indented(text: &str, spaces: usize) -> String {
    let shifted = |(number, line): (usize, &str)| match line {
        _ if number == 0 => line.to_owned(),
        "\n" | "\r\n" => line.to_owned(),
        _ => " ".repeat(spaces) + line,
    };
    text.split_inclusive('\n').enumerate().map(shifted).collect()
}

/// Adds its fix to an error about `steps` that stand beside `from`, as in Camel 3.
pub(crate) fn with_moved_steps(error: Diagnostic, sources: &Sources) -> Diagnostic {
    if error.problem != Problem::MisplacedSteps {
        return error;
    }
    let fix = Written::parse(error.span.file, sources).and_then(|it| it.move_steps(error.span));
    Diagnostic { fix: fix.map(Box::new), ..error }
}
