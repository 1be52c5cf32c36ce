//! Functions on lists and maps. Text counts as a list of the parts between its commas.

use std::collections::HashMap;
use std::sync::Arc;

use arriero_core::value::{List, ListClass, Map, Value};
use arriero_core::{difference, fault};
use arriero_syntax::source::{Diagnostic, Problem};
use ecow::EcoString;

use super::signature::{Body, Parameter, Role, Style, VALUE, literal, template};
use super::{Arguments, Function, Run, call, checked, unary, variadic};
use crate::simple::methods::count;
use crate::simple::parse::{Parsed, Parser, Quotes};
use crate::simple::{EvalResult, Kind, Node, illegal};
use crate::{Evaluate, budget};

const SPLIT: Style = Style::Split(Quotes::Drop);
const ITEM: &[Parameter] = &[VALUE, template("item")];

pub(super) static FUNCTIONS: &[Function] = &[
    variadic("list", "A list of the values.", &[template("value")], |it| {
        checked((0..it.nodes.len()).map(|at| it.value(at)).collect::<EvalResult<Vec<_>>>()?)
    }),
    call(
        "map",
        "A map of keys and values, given in turn.",
        Style::Many,
        &["key,value,…"],
        &[template("value")],
        Body::Build(map),
    ),
    call(
        "empty",
        "An empty `string`, `list`, `set` or `map`.",
        Style::Raw,
        &["type"],
        &[literal("type", "")],
        Body::Run(empty),
    ),
    call(
        "newEmpty",
        "An empty `string`, `list`, `set` or `map`, as `empty` gives.",
        Style::Raw,
        &["type"],
        &[literal("type", "")],
        Body::Run(empty),
    ),
    unary("size", "The number of items; 1 for a single value and 0 for null.", |it| {
        Ok(count(match it.value(0)? {
            Value::Null => 0,
            Value::Bytes(bytes) => bytes.len(),
            Value::List(items) => items.len(),
            Value::Map(map) => map.len(),
            _ => 1,
        }))
    }),
    unary("isEmpty", "Whether a value is null, blank, or has no items.", |it| {
        Ok(match it.value(0)? {
            Value::Bytes(bytes) => bytes.is_empty(),
            unread if unread.as_bytes().is_some_and(|bytes| bytes.is_empty()) => {
                difference::STREAM_IN_CONDITION.announce();
                true
            }
            value => value.items().iter().all(Value::is_null),
        }
        .into())
    }),
    call(
        "join",
        "The items as one text, each after a prefix.",
        SPLIT,
        &["", "separator", "separator,prefix", "separator,prefix,value"],
        &[VALUE, literal("separator", ","), literal("prefix", "")],
        Body::Run(join),
    ),
    variadic("distinct", "The items, each once.", &[VALUE], distinct),
    variadic("reverse", "The items, last first.", &[VALUE], |it| {
        Ok(it.items()?.into_iter().rev().collect::<Vec<_>>().into())
    }),
    variadic("shuffle", "The items in a random order.", &[VALUE], |it| {
        let mut items = it.items()?;
        it.exchange.context.random(|random| random.shuffle(&mut items));
        Ok(items.into())
    }),
    call(
        "sort",
        "The items in order; `true` reverses it.",
        SPLIT,
        &["", "reverse", "value,reverse"],
        &[VALUE, literal("reverse", "false")],
        Body::Run(sort),
    ),
    call(
        "skip",
        "The items of the body, without the first few.",
        Style::Raw,
        &["count"],
        &[VALUE, template("count")],
        Body::Run(|it| {
            let skipped =
                it.value(1)?.to_int()?.ok_or_else(|| illegal("The number to skip is null"))?;
            Ok(ListClass::Iterator.of(iterated(it)?.iter().skip(skipped.max(0) as usize).cloned()))
        }),
    ),
    call(
        "collate",
        "The items of the body, in lists of so many.",
        Style::Raw,
        &["size"],
        &[VALUE, template("size")],
        Body::Run(|it| {
            let size = it.int(1)?;
            let items = iterated(it)?;
            if size <= 0 {
                return Err(fault!(
                    "org.apache.camel.RuntimeExchangeException",
                    "Group must be a positive number, was: {size}"
                ));
            }
            checked(
                items
                    .chunks(size as usize)
                    .map(|group| group.to_vec().into())
                    .collect::<Vec<Value>>(),
            )
        }),
    ),
    call(
        "forEach",
        "The result of an expression for each item, which it sees as the body.",
        Style::Rest,
        &["value,expression"],
        &[VALUE, template("expression")],
        Body::Run(|it| for_each(it, |_, result| (!result.is_null()).then_some(result))),
    ),
    call(
        "filter",
        "The items that meet a condition, which sees each as the body.",
        Style::Rest,
        &["value,condition"],
        &[VALUE, Parameter("condition", Role::Condition, "")],
        Body::Run(|it| for_each(it, |item, result| result.is_truthy().then(|| item.clone()))),
    ),
    call(
        "listAdd",
        "Adds an item to a list, and gives the list.",
        Style::Rest,
        &["item", "value,item"],
        ITEM,
        Body::Build(|_, arguments| in_place("listAdd", list_add, arguments)),
    ),
    call(
        "listRemove",
        "Removes an item, or the one at a position, and gives the list.",
        Style::Rest,
        &["item", "value,item"],
        ITEM,
        Body::Build(|_, arguments| in_place("listRemove", list_remove, arguments)),
    ),
    call(
        "mapAdd",
        "Sets a key of a map, and gives the map.",
        Style::Rest,
        &["key,item", "value,key,item"],
        &[VALUE, literal("key", ""), template("item")],
        Body::Build(|_, arguments| in_place("mapAdd", map_change, arguments)),
    ),
    call(
        "mapRemove",
        "Removes a key of a map, and gives the map.",
        SPLIT,
        &["key", "value,key"],
        &[VALUE, literal("key", "")],
        Body::Build(|_, arguments| in_place("mapRemove", map_change, arguments)),
    ),
];

fn map(_: Parser, arguments: Vec<Node>) -> Parsed<Kind> {
    if let Some(last) = arguments.last()
        && arguments.len() % 2 == 1
    {
        return Err(Diagnostic::error(Problem::SimpleSyntax, last.span, "this key has no value")
            .help("write `${map(key,value,…)}`"));
    }
    let run = |it: &mut Arguments| {
        let entries = (0..it.nodes.len())
            .step_by(2)
            .map(|at| Ok((it.text(at)?.unwrap_or_else(|| "null".into()), it.value(at + 1)?)));
        checked(entries.collect::<EvalResult<Map>>()?)
    };
    Ok(Kind::call("map", run, arguments))
}

fn empty(it: &mut Arguments) -> EvalResult {
    match &*it.required(0)?.to_ascii_lowercase() {
        "string" => Ok("".into()),
        "list" | "set" => Ok(Vec::new().into()),
        "map" => Ok(Map::default().into()),
        other => Err(illegal(&format!("function empty({other}) has unknown type"))),
    }
}

/// The items of the first argument, which must not be null.
fn iterated(it: &mut Arguments) -> EvalResult<Arc<List>> {
    match it.value(0)? {
        Value::Null => Err(illegal("There are no items to go through: the value is null")),
        value => Ok(value.items()),
    }
}

fn join(it: &mut Arguments) -> EvalResult {
    let separator = it.required(1)?;
    let prefix = it.required(2)?;
    let mut joined = EcoString::new();
    for item in iterated(it)?.iter() {
        let Some(text) = it.exchange.text(item)? else { continue };
        joined.push_str(if joined.is_empty() { "" } else { &separator });
        joined.push_str(&prefix);
        joined.push_str(&text);
    }
    Ok(joined.into())
}

fn distinct(it: &mut Arguments) -> EvalResult {
    let mut items = it.items()?;
    let mut seen = HashMap::<_, Vec<Value>>::new();
    items.retain(|item| {
        let alike = seen.entry(item.to_text()).or_default();
        let is_new = !alike.contains(item);
        if is_new {
            alike.push(item.clone());
        }
        is_new
    });
    Ok(items.into())
}

fn sort(it: &mut Arguments) -> EvalResult {
    let mut items = it.value(0)?.items().to_vec();
    // Once neighbours compare, all are of one class and the order is total.
    for pair in items.windows(2) {
        pair[1].natural_order(&pair[0])?;
    }
    items.sort_by(|left, right| left.natural_order(right).unwrap_or(std::cmp::Ordering::Equal));
    if it.required(1)?.eq_ignore_ascii_case("true") {
        items.reverse();
    }
    Ok(items.into())
}

/// Evaluates the second argument on a copy of the exchange for each item of the first.
fn for_each(it: &mut Arguments, keep: fn(&Value, Value) -> Option<Value>) -> EvalResult {
    let sharing = it.exchange.share_collections();
    let kept = budget::within(it.limits().expression_time, || {
        let mut kept = Vec::new();
        for item in it.value(0)?.items().iter() {
            budget::step();
            let mut copy = it.exchange.clone();
            copy.message.set_body(item.clone());
            kept.extend(keep(item, it.nodes[1].evaluate(&mut copy)?));
        }
        checked(kept)
    });
    sharing.end(it.exchange);
    kept
}

/// A call that changes its first argument where it is stored.
fn in_place(name: &'static str, run: Run, arguments: Vec<Node>) -> Parsed<Kind> {
    let first = &arguments[0];
    let what = match first.kind {
        Kind::Path(_) if first.is_of_application() => "inside a global variable",
        Kind::Lookup(..) => "whose name is computed",
        _ => return Ok(Kind::call(name, run, arguments)),
    };
    Err(Diagnostic::unsupported(first.span, format!("`{name}` on a value {what}")))
}

/// Changes the first argument where it is stored, or else its `value`, and gives the result.
fn change_first(
    it: &mut Arguments,
    mut value: Value,
    change: impl FnOnce(&mut Value),
) -> EvalResult {
    let Some(place) = it.nodes[0].origin() else {
        let old = value.clone();
        change(&mut value);
        it.exchange.spread_change(&old, &value);
        return Ok(value);
    };
    // With another holder, the list or the map would be copied.
    drop(value);
    if let Some(before_change) = it.before_change {
        before_change(it.exchange);
    }
    place.change(it.exchange, |stored, _| {
        change(stored);
        stored.clone()
    })
}

fn list_add(it: &mut Arguments) -> EvalResult {
    let list = match it.value(0)? {
        list @ Value::List(_) => list,
        Value::Map(_) => {
            return Err(fault!("java.lang.UnsupportedOperationException", "A map is not a list"));
        }
        _ => return Ok(Value::Null),
    };
    let item = it.value(1)?;
    item.check_depth_as_item()?;
    change_first(it, list, |list| {
        if let Value::List(items) = list
            && !item.is_null()
        {
            Arc::make_mut(items).push(item);
        }
    })
}

fn list_remove(it: &mut Arguments) -> EvalResult {
    let list @ Value::List(_) = it.value(0)? else { return Ok(Value::Null) };
    let item = it.value(1)?;
    change_first(it, list, |list| {
        let Value::List(items) = list else { return };
        let position = || match item.as_str() {
            Some("last") => items.len().checked_sub(1),
            _ => usize::try_from(item.to_int().ok()??).ok().filter(|&at| at < items.len()),
        };
        if let Some(at) =
            items.iter().position(|other| *other == item && !item.is_null()).or_else(position)
        {
            Arc::make_mut(items).remove(at);
        }
    })
}

/// Sets the key to the third argument, or removes it if there is no such argument.
fn map_change(it: &mut Arguments) -> EvalResult {
    let map @ Value::Map(_) = it.value(0)? else { return Ok(Value::Null) };
    let key = it.required(1)?;
    let item = (it.nodes.len() > 2).then(|| it.value(2)).transpose()?;
    if let Some(item) = &item {
        item.check_depth_as_item()?;
    }
    change_first(it, map, |map| {
        let Value::Map(map) = map else { return };
        match item {
            Some(Value::Null) => None,
            Some(item) => Arc::make_mut(map).insert(key, item),
            None => Arc::make_mut(map).remove(&key),
        };
    })
}
