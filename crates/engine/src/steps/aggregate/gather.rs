//! Camel's own strategies, on a group that grows one message at a time. As in Camel, what they have
//! gathered is in a property until the group is complete, where a `completionPredicate` can read it.

use std::sync::Arc;

use arriero_core::exchange::Exchange;
use arriero_core::value::{ListClass, Value};
use arriero_model::Aggregation;
use ecow::EcoString;

use crate::steps::fan_out::grouped::GATHERED;

/// What a group starts from, given its first message.
pub(super) fn start(strategy: &Aggregation, first: &Exchange) -> Exchange {
    let mut group = first.clone();
    if matches!(strategy, Aggregation::Messages | Aggregation::Exchanges) {
        group = Exchange::new(first.context.clone(), first.pattern);
        group.progress = first.progress;
    }
    match strategy {
        Aggregation::Latest | Aggregation::Original => {}
        Aggregation::Joined(_) => group.properties.set(&GATHERED, ""),
        _ => group.properties.set(&GATHERED, ListClass::Grouped.of([])),
    }
    group
}

/// Adds the item of a message, and returns how much had been gathered before, for [`undo`].
pub(super) fn add(
    strategy: &Aggregation,
    group: &mut Exchange,
    item: Value,
    is_first: bool,
) -> usize {
    edit(group, |gathered| match (gathered, strategy) {
        (Value::Str(text), Aggregation::Joined(delimiter)) => {
            let before = text.len();
            if let Some(item) = item.to_text() {
                text.push_str(if is_first { "" } else { delimiter });
                text.push_str(&item);
            }
            before
        }
        (Value::List(items), _) => {
            let before = items.len();
            let items = Arc::make_mut(items);
            // Most open groups hold one message, and a list would start with room for four.
            if is_first {
                items.reserve_exact(1);
            }
            items.extend(Some(item).filter(|item| !item.is_null()));
            before
        }
        _ => 0,
    })
}

/// Takes the last message out again.
pub(super) fn undo(group: &mut Exchange, before: usize) {
    edit(group, |gathered| match gathered {
        Value::Str(text) => *text = EcoString::from(text.get(..before).unwrap_or(text)),
        Value::List(items) => Arc::make_mut(items).truncate(before),
        _ => {}
    });
}

/// Makes what was gathered the body.
pub(super) fn finish(strategy: &Aggregation, group: &mut Exchange) {
    if *strategy != Aggregation::Latest
        && let Some(gathered) = group.properties.remove(&GATHERED)
    {
        group.message.set_body(gathered);
    }
}

/// Changes it in place, so that it is not copied.
fn edit<T>(group: &mut Exchange, change: impl FnOnce(&mut Value) -> T) -> T {
    change(group.properties.get_mut(&GATHERED).unwrap_or(&mut Value::Null))
}
