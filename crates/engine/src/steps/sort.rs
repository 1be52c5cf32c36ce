//! `sort`.

use std::cmp::Ordering;
use std::sync::Arc;

use arriero_core::fault;
use arriero_core::value::{JavaType, Value};
use arriero_lang::Expression;

use crate::code::Op;

pub(crate) fn sort(list: &Expression) -> Op {
    let list = list.clone();
    Op::from_fn(move |exchange| {
        let unsorted = list.evaluate(exchange)?.convert(JavaType::List)?;
        let Value::List(mut items) = unsorted.clone() else {
            return Err(fault!("java.lang.NullPointerException", "`sort` was given no list"));
        };
        // Values that can each be compared with the first are all of one kind.
        let mut values = items.iter().filter(|item| !item.is_null());
        if let Some(first) = values.next() {
            values.try_for_each(|item| item.natural_order(first).map(drop))?;
        }
        Arc::make_mut(&mut items).sort_by(|left, right| match (left, right) {
            (Value::Null, _) | (_, Value::Null) => right.is_null().cmp(&left.is_null()),
            _ => left.natural_order(right).unwrap_or(Ordering::Equal),
        });
        let sorted = Value::List(items);
        exchange.message.set_body(sorted.clone());
        // Camel sorts the list itself, wherever else it is held.
        exchange.spread_change(&unsorted, &sorted);
        Ok(())
    })
}
