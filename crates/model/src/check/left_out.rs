//! Takes out of a route file what a suite has asked to do without.

use arriero_syntax::source::Span;
use arriero_syntax::yaml::{Kind, Node};

/// Removes each key that stands at one of `spans` or whose value does, and each such item of a list.
pub(crate) fn prune(node: &mut Node, spans: &[Span]) {
    let is_left_out = |node: &Node| node.as_text().is_some_and(|it| spans.contains(&it.span()));
    match &mut node.kind {
        Kind::Map(entries) => entries.retain_mut(|(key, value)| {
            prune(value, spans);
            !spans.contains(&key.span()) && !is_left_out(value)
        }),
        Kind::List(items) => items.retain_mut(|item| {
            let had_keys = !item.entries().is_empty();
            prune(item, spans);
            !is_left_out(item) && had_keys != item.entries().is_empty()
        }),
        Kind::Empty | Kind::Scalar { .. } | Kind::Invalid => {}
    }
}
