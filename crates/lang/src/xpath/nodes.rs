//! Copies the nodes that an XPath selects out of their document.

use std::sync::Arc;

use arriero_core::fault;
use arriero_core::value::xml::{XmlNode, XmlNodes};
use arriero_core::value::{Fault, List, Value};
use xpath_eval::{Node, NodeKind};

use super::tree::Item;

/// How much the copies of one selection may hold: nested elements repeat each other.
const MAX_GROWTH: usize = 16;
const ALWAYS_ALLOWED: usize = 64 << 20;

/// A selection, as a value.
pub(super) fn list(items: &[Item]) -> Result<Value, Fault> {
    let input = items.first().map_or(0, |item| item.node.document().input_text().len());
    let mut room = ALWAYS_ALLOWED.max(input * MAX_GROWTH);
    let mut nodes = List::default();
    for &item in items {
        let copied = node(item);
        let size = copied.text.len() + copied.markup.as_ref().map_or(0, String::len);
        room = room.checked_sub(size).ok_or_else(|| {
            fault!("java.lang.IllegalStateException", "The XPath selects too many nested elements")
        })?;
        nodes.push(copied.into());
    }
    Ok(XmlNodes(Arc::new(nodes)).into())
}

/// A copy of one node.
pub(super) fn node(item: Item) -> XmlNode {
    if matches!(item.kind(), NodeKind::Root | NodeKind::Element | NodeKind::Text) {
        return XmlNode::of(item.node);
    }
    let name = item.expanded_name().map(|name| name.local_name);
    XmlNode::attribute(&name.unwrap_or_default(), &item.string_value())
}
