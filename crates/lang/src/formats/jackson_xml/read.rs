//! From XML to maps, lists and text. Prefixes are dropped, and an attribute is like an element.

use std::borrow::Cow;
use std::sync::Arc;

use arriero_core::fault;
use arriero_core::value::{Fault, Map, Value, xml};
use arriero_syntax::limits::Limit;
use ecow::EcoString;
use roxmltree::Node;

const SCHEMA_INSTANCE: &str = "http://www.w3.org/2001/XMLSchema-instance";

/// Names with their values, in the order written. Text beside other content has the empty name.
type Entries = Vec<(EcoString, Value)>;

/// What the root element of a body holds.
pub(super) fn root_entries(body: &Value, deepest: Limit) -> Result<Entries, Fault> {
    let as_jackson = |fault: Fault| {
        let why = fault.message().cloned().unwrap_or_default();
        fault!("com.fasterxml.jackson.core.JsonParseException", "{why}")
    };
    let text = match body {
        Value::Str(text) => text.clone(),
        other => xml::text(&other.to_payload()?.into(), None).map_err(as_jackson)?,
    };
    let text = without_doctype(&text);
    let document = xml::parse(&text, deepest).map_err(as_jackson)?;
    Ok(entries(document.root_element(), true))
}

/// A map in which a repeated name has a list.
pub(super) fn map_of(entries: Entries) -> Value {
    let mut map = Map::with_capacity(entries.len());
    for (name, value) in entries {
        let Some(earlier) = map.insert(name.clone(), value) else { continue };
        let value = map.insert(name.clone(), Value::Null).unwrap_or_default();
        // No element is a list by itself.
        let items = match earlier {
            Value::List(mut items) => {
                Arc::make_mut(&mut items).push(value);
                Value::List(items)
            }
            first => vec![first, value].into(),
        };
        map.insert(name, items);
    }
    map.into()
}

fn value(element: Node) -> Value {
    match nil(element) {
        Some("true") => Value::Null,
        nil if element.attributes().len() == usize::from(nil.is_some())
            && !element.children().any(|child| child.is_element()) =>
        {
            let mut text = EcoString::new();
            text.extend(element.children().filter(Node::is_text).filter_map(|it| it.text()));
            text.into()
        }
        nil => map_of(entries(element, nil.is_none())),
    }
}

/// The value of `xsi:nil`, which Jackson looks for only in the first attribute.
fn nil<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let first = element.attributes().next()?;
    (first.name() == "nil" && first.namespace() == Some(SCHEMA_INSTANCE)).then(|| first.value())
}

fn entries(element: Node, has_first_attribute: bool) -> Entries {
    let attributes = element.attributes().skip(usize::from(!has_first_attribute));
    let mut entries: Entries = attributes.map(|it| (it.name().into(), it.value().into())).collect();
    let mut text = String::new();
    for child in element.children() {
        if child.is_text() {
            text += child.text().unwrap_or_default();
        } else if child.is_element() {
            end_text(&mut text, &mut entries);
            entries.push((child.tag_name().name().into(), value(child)));
        }
    }
    end_text(&mut text, &mut entries);
    entries
}

/// Moves text into `entries`, unless it is only white space.
fn end_text(text: &mut String, entries: &mut Entries) {
    if !text.trim_ascii().is_empty() {
        entries.push((EcoString::new(), text.as_str().into()));
    }
    text.clear();
}

/// Jackson passes over a document type, so nothing is fetched and no entity is defined.
fn without_doctype(text: &str) -> Cow<'_, str> {
    let mut rest = text;
    let doctype = loop {
        let tag = rest.find('<').map_or("", |at| &rest[at..]);
        let end = match tag.as_bytes() {
            [_, b'?', ..] => "?>",
            [_, b'!', b'-', ..] => "-->",
            _ => break tag.strip_prefix("<!DOCTYPE"),
        };
        rest = tag.split_once(end).map_or("", |(_, after)| after);
    };
    let Some(doctype) = doctype else { return text.into() };
    let declarations = doctype.find(['[', '>']).filter(|&at| doctype[at..].starts_with('['));
    let last = declarations.and_then(|_| doctype.find(']')).unwrap_or(0);
    let Some((_, after)) = doctype[last..].split_once('>') else { return text.into() };
    let before = &text[..text.len() - doctype.len() - "<!DOCTYPE".len()];
    [before, after].concat().into()
}
