//! Where the cursor stands in a route file. YAML may be half written; in XML, it is in a value.

use arriero_model::xml;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Report, Span, Text};
use arriero_syntax::yaml;
use arriero_syntax::yaml::{Kind, Node};

/// Put at the cursor so that the real parser says where that is. No keyboard has it.
const MARK: char = '\u{e000}';

pub(crate) struct Cursor {
    /// The keys that lead to it, each with the map that it is a key of.
    pub parents: Vec<(Text, Node)>,
    /// The map whose key it is in; `None` if it is in a value.
    pub in_key_of: Option<Node>,
    /// The text of that key or value, on either side.
    pub before: String,
    pub after: String,
    /// The file, repaired so that it parses.
    pub repaired: String,
}

impl Cursor {
    /// The cursor at a byte of `text`, unless nothing around it can be made out.
    pub(crate) fn at(text: &str, offset: usize) -> Option<Cursor> {
        let (head, tail) = text.split_at(offset);
        if xml::is_xml(text) {
            let marked = format!("{head}{MARK}{tail}");
            let root = xml::parse(Span::NONE.file, &marked, &Limits::DEFAULT, &Report::default());
            return Cursor::in_file(&root?, &marked);
        }
        let (rest_of_line, below) = tail.split_at(tail.find(['\r', '\n']).unwrap_or(tail.len()));
        let line = format!("{}{rest_of_line}", head.rsplit('\n').next().unwrap_or_default());
        let is_word =
            line.trim_start_matches([' ', '-']).trim_end().chars().all(char::is_alphanumeric);
        let endings: &[&str] = if is_word { &[":", ""] } else { &["", "}", "\"", "'", "\"}", "]"] };
        // Failing all else, what is below may be broken too.
        let mut repairs =
            [below, ""].into_iter().flat_map(|below| endings.iter().map(move |end| (end, below)));
        repairs.find_map(|(ending, below)| {
            let marked = format!("{head}{MARK}{rest_of_line}{ending}{below}");
            Cursor::in_file(&yaml::parse(Span::NONE.file, &marked).ok()?, &marked)
        })
    }

    /// The cursor in the tree of the `marked` text of a file.
    fn in_file(root: &Node, marked: &str) -> Option<Cursor> {
        let mut cursor = Cursor::inside(root)?;
        cursor.parents.reverse();
        Some(Cursor { repaired: marked.replace(MARK, "x"), ..cursor })
    }

    /// The cursor in a tree that holds the mark, with its parents innermost first.
    fn inside(node: &Node) -> Option<Cursor> {
        let in_text = |text: &Text, in_key_of: Option<&Node>| {
            let (before, after) = text.split_once(MARK)?;
            let before = before.into();
            let after = after.into();
            let in_key_of = in_key_of.cloned();
            Some(Cursor { parents: vec![], in_key_of, before, after, repaired: String::new() })
        };
        match &node.kind {
            Kind::Scalar { text, .. } => in_text(text, None),
            Kind::List(items) => items.iter().find_map(Cursor::inside),
            Kind::Map(entries) => entries.iter().find_map(|(key, value)| {
                in_text(key, Some(node)).or_else(|| {
                    let mut cursor = Cursor::inside(value)?;
                    cursor.parents.push((key.clone(), node.clone()));
                    Some(cursor)
                })
            }),
            Kind::Empty | Kind::Invalid => None,
        }
    }

    /// The key that it is under, or with `1` the key that that one is under.
    pub(crate) fn key(&self, levels_up: usize) -> &str {
        self.parents.iter().rev().nth(levels_up).map_or("", |(key, _)| key)
    }
}
