//! Builds the tree from parser events.

use std::collections::HashMap;

use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};

use super::{Kind, Node, hints};
use crate::limits::Limits;
use crate::source::{Diagnostic, FileId, Problem, Span, Text};

/// Parses the one document in `text`. A file with no content gives [`Kind::Empty`].
pub fn parse(file: FileId, text: &str) -> Result<Node, Diagnostic> {
    parse_within(file, text, &Limits::DEFAULT)
}

/// Like [`parse`], under an application's own limits.
pub fn parse_within(file: FileId, text: &str, limits: &Limits) -> Result<Node, Diagnostic> {
    let mut builder = Builder {
        file,
        text,
        limits,
        open: vec![],
        anchors: HashMap::new(),
        copied: 0,
        root: None,
    };
    for event in events(text) {
        let (event, span) = event.map_err(|error| hints::explain(&error, file, text))?;
        builder.take(event, Span::new(file, span.byte_range().unwrap_or_default()))?;
    }
    Ok(builder.root.unwrap_or(Node { span: Span::new(file, 0..0), kind: Kind::Empty }))
}

/// The parser, without limits of its own: it would refuse 256 levels, or 1,025 comments in a row.
pub(super) fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    let deeper_than_ours = Limits::DEFAULT.yaml_depth.spec.ceiling + 1;
    options.flow_nesting_limit = deeper_than_ours;
    options.block_nesting_limit = deeper_than_ours;
    Parser::new_from_str_with_options(text, options)
}

struct Builder<'a> {
    file: FileId,
    text: &'a str,
    limits: &'a Limits,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    copied: usize,
    root: Option<Node>,
}

/// A list or map whose end has not been read yet.
struct Collection {
    node: Node,
    anchor: usize,
    key: Option<Text>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event, span: Span) -> Result<(), Diagnostic> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.add(self.scalar(&value, style, tag.is_some(), span), anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => {
                self.begin(Kind::List(vec![]), span, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => self.begin(Kind::Map(vec![]), span, anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Collection { mut node, anchor, .. }) = self.open.pop() else {
                    return Ok(());
                };
                if matches!(&self.text[span.range()], "]" | "}") {
                    node.span = node.span.to(span);
                }
                self.add(node, anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let node = self.anchors.get(&anchor_id).cloned();
                let node =
                    node.ok_or_else(|| syntax(span, "this alias stands inside its own anchor"))?;
                self.count_copy(&node, self.open.len(), span)?;
                self.add(node, 0)
            }
            _ => Ok(()),
        }
    }

    fn scalar(&self, value: &str, style: ScalarStyle, has_tag: bool, span: Span) -> Node {
        let plain = matches!(style, ScalarStyle::Plain { .. });
        if plain && !has_tag && span.range().is_empty() {
            return Node { span, kind: Kind::Empty };
        }
        let quotes = usize::from(matches!(
            style,
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. }
        ));
        let inside = span.start as usize + quotes..span.end as usize - quotes;
        let text = Text::decoded(value, &self.text[inside.clone()], Span::new(self.file, inside));
        Node { span, kind: Kind::Scalar { text, plain } }
    }

    fn begin(&mut self, kind: Kind, span: Span, anchor: usize) -> Result<(), Diagnostic> {
        if self.open.len() == self.limits.yaml_depth.most {
            return Err(self.too_deep(span));
        }
        self.open.push(Collection { node: Node { span, kind }, anchor, key: None });
        Ok(())
    }

    fn add(&mut self, mut node: Node, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.count_copy(&node, 0, node.span)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else { return self.set_root(node) };
        parent.node.span = parent.node.span.to(node.span);
        match (&mut parent.node.kind, parent.key.take()) {
            (Kind::List(items), _) => items.push(node),
            (Kind::Map(entries), Some(key)) => {
                if matches!(node.kind, Kind::Empty) {
                    node.span = key.span();
                }
                entries.push((key, node));
            }
            _ => match node.kind {
                Kind::Scalar { text, .. } => parent.key = Some(text),
                _ => return Err(hints::key_is_not_text(node.span, self.text)),
            },
        }
        Ok(())
    }

    fn set_root(&mut self, node: Node) -> Result<(), Diagnostic> {
        match (&self.root, &node.kind) {
            (_, Kind::Empty) => {}
            (None, _) => self.root = Some(node),
            (Some(_), _) => {
                let start = Span { end: node.span.start + 1, ..node.span };
                return Err(syntax(start, "a second YAML document starts here")
                    .help("remove the `---` above, or move the rest to a file of its own"));
            }
        }
        Ok(())
    }

    /// Counts a copy of `node`, made `depth` levels down, against the limits.
    fn count_copy(&mut self, node: &Node, depth: usize, at: Span) -> Result<(), Diagnostic> {
        self.copied += 1 + node.as_text().map_or(0, |text| text.len() / 16);
        let limit = self.limits.yaml_aliases;
        if self.copied > limit.most {
            return Err(syntax(at, format!("aliases expand to over {limit}")));
        }
        if depth > self.limits.yaml_depth.most {
            return Err(self.too_deep(at));
        }
        match &node.kind {
            Kind::List(items) => {
                items.iter().try_for_each(|item| self.count_copy(item, depth + 1, at))
            }
            Kind::Map(entries) => entries.iter().try_for_each(|(key, value)| {
                self.copied += key.len() / 16;
                self.count_copy(value, depth + 1, at)
            }),
            _ => Ok(()),
        }
    }

    fn too_deep(&self, span: Span) -> Diagnostic {
        syntax(span, format!("this nests deeper than {}", self.limits.yaml_depth))
    }
}

pub(super) fn syntax(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Problem::YamlSyntax, span, message)
}
