//! Finds the outermost XML elements of one name, as they are written.
//!
//! A large document is cut between them. Each piece goes to the usual parser inside the tags of the
//! elements that are open around it.

use std::borrow::Cow;

use arriero_core::difference;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use ecow::EcoString;
use roxmltree::{Document, Node};

use arriero_core::value::xml;

/// The `inheritNamespaceTagName` that wraps each element in its ancestors.
const WRAPS: &str = "*";

#[derive(Clone)]
pub(super) struct Elements {
    name: EcoString,
    outer: Option<EcoString>,
    deepest: Limit,
    /// The start tags of the elements that are open where the next piece begins.
    open: Vec<String>,
    /// What stands before and after each element that is wrapped.
    wrapping: Option<(String, String)>,
}

impl Elements {
    pub(super) fn new(name: &str, outer: Option<&str>, deepest: Limit) -> Elements {
        let bare = |token: &str| token.trim_matches(['<', '>']).into();
        Elements { name: bare(name), outer: outer.map(bare), deepest, open: vec![], wrapping: None }
    }

    /// The whole elements in `text`, and how many of its bytes are done with.
    pub(super) fn find(
        &mut self,
        text: &str,
        is_complete: bool,
    ) -> Result<(Vec<String>, usize), Fault> {
        let end = if is_complete { Some((text.len(), vec![])) } else { self.last_gap(text) };
        let Some((used, open)) = end else { return Ok((vec![], 0)) };
        let document = if is_complete && self.open.is_empty() {
            Cow::Borrowed(text)
        } else {
            let ends = open.iter().rev().map(|tag| format!("</{}>", xml::name_in(tag)));
            Cow::Owned([&self.open.concat(), &text[..used], &String::from_iter(ends)].concat())
        };
        self.open = open;
        Ok((self.in_document(&xml::parse(&document, self.deepest)?), used))
    }

    /// The last end of a tag that is inside the root and outside every wanted element, and the
    /// start tags that are open there.
    fn last_gap(&self, text: &str) -> Option<(usize, Vec<String>)> {
        // The start tags outside wanted elements, each with the index of its parent's.
        let parents = (0..).map(|index: usize| index.checked_sub(1));
        let mut starts: Vec<_> = self.open.iter().map(String::as_str).zip(parents).collect();
        let mut innermost = starts.len().checked_sub(1);
        // The wrapping is all that stands before the first element.
        let mut may_cut = self.outer.as_deref() != Some(WRAPS) || self.wrapping.is_some();
        let (mut depth_in_wanted, mut gap) = (0, None);
        for (end, tag) in tags(text) {
            let is_empty = tag.ends_with("/>");
            match tag.as_bytes()[1] {
                b'!' | b'?' => {}
                b'/' if depth_in_wanted > 0 => depth_in_wanted -= 1,
                b'/' => innermost = innermost.and_then(|index| starts[index].1),
                _ if depth_in_wanted > 0 || is_named(xml::name_in(tag), &self.name) => {
                    depth_in_wanted += usize::from(!is_empty);
                    may_cut = true;
                }
                _ if is_empty => {}
                _ => {
                    starts.push((tag, innermost));
                    innermost = Some(starts.len() - 1);
                }
            }
            if may_cut && depth_in_wanted == 0 && innermost.is_some() {
                gap = Some((end, innermost));
            }
        }
        let (end, innermost) = gap?;
        let outwards = std::iter::successors(innermost, |&index| starts[index].1);
        let mut open: Vec<_> = outwards.map(|index| starts[index].0.to_owned()).collect();
        open.reverse();
        Some((end, open))
    }

    fn in_document(&mut self, document: &Document) -> Vec<String> {
        let is = |node: Node, name| node.is_element() && is_named(xml::written_name(node), name);
        let (text, outer) = (document.input_text(), self.outer.as_deref());
        difference::TOKENIZE_BLOCKS.announce_if(|| {
            let mut comments = document.descendants().filter(Node::is_comment);
            comments.any(|comment| text[comment.range()].contains(&format!("<{}", self.name)))
        });
        let mut blocks = Vec::new();
        let mut end = 0;
        for element in document.descendants().filter(|&node| is(node, &self.name)) {
            if element.range().start < end {
                difference::TOKENIZE_BLOCKS.announce();
                continue;
            }
            end = element.range().end;
            let written = &text[element.range()];
            let ancestors = || element.ancestors().skip(1).filter(Node::is_element);
            blocks.push(if outer == Some(WRAPS) {
                let (head, tail) = self.wrapping.get_or_insert_with(|| {
                    let ends = ancestors().map(|it| format!("</{}>", xml::written_name(it)));
                    (text[..element.range().start].into(), ends.collect())
                });
                format!("{head}{written}{tail}")
            } else {
                let giver = ancestors().find(|&node| outer.is_some_and(|outer| is(node, outer)));
                giver.map_or(written.into(), |giver| with_namespaces(written, element, giver))
            });
        }
        blocks
    }
}

/// Whether an element's written name is `wanted`, with its prefix or without.
fn is_named(written: &str, wanted: &str) -> bool {
    written == wanted || written.split_once(':').is_some_and(|(_, local)| local == wanted)
}

/// Each whole tag, comment, CDATA section and instruction, after the offset of its end.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text.as_bytes()[end..].iter().position(|&byte| byte == b'<')?;
        let tag = &text[start..];
        let through =
            |from: usize, mark: &str| Some(from + tag.get(from..)?.find(mark)? + mark.len());
        let length = match tag.as_bytes() {
            [_, b'!', b'-', ..] => through(4, "-->"),
            [_, b'!', b'[', ..] => through(3, "]]>"),
            [_, b'?', ..] => through(2, "?>"),
            bytes => {
                let mut quote = None;
                let ends = |&byte: &u8| {
                    match quote {
                        Some(open) if open == byte => quote = None,
                        None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                        _ => {}
                    }
                    quote.is_none() && byte == b'>'
                };
                bytes.iter().position(ends).map(|at| at + 1)
            }
        };
        end = start + length?;
        Some((end, &text[start..end]))
    })
}

/// An element that also declares the namespaces of `giver`, unless it declares their prefixes.
fn with_namespaces(written: &str, element: Node, giver: Node) -> String {
    let after_attributes = element.attributes().next_back().map(|last| last.range().end);
    let from = after_attributes.map_or(0, |at| at - element.range().start);
    let tag = &written[..from + written[from..].find('>').unwrap_or_default()];
    let mut block = String::from(tag.trim_end_matches('/'));
    let rest = &written[block.len()..];
    for namespace in giver.namespaces() {
        let key = namespace.name().map_or("xmlns=".into(), |prefix| format!("xmlns:{prefix}="));
        if !tag.contains(&key) {
            xml::write_namespace(&mut block, namespace.name(), namespace.uri());
        }
    }
    block + rest
}
