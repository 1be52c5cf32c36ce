//! The methods of lists, maps and iterators.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use arriero_core::fault;
use arriero_core::value::{Entry, JavaType, List, ListClass, Map, Value};
use ecow::EcoString;

use super::{Method, Receiver, count, method};
use crate::simple::{EvalResult, illegal};

pub(super) static COLLECTION: &[Method] = &[
    method("size", "", "The number of items.", |it| Ok(count(it.list().len()))),
    method("isEmpty", "", "Whether it has no items.", |it| Ok(it.list().is_empty().into())),
    method("contains", "item", "Whether it holds the item.", |it| {
        Ok(it.list().contains(&it.arguments[0]).into())
    }),
    method("containsAll", "items", "Whether it holds each of the items.", |it| {
        let own = Members::of(it.list());
        Ok(it.others()?.iter().all(|item| own.has(item)).into())
    }),
    method("iterator", "", "An iterator over the items.", |it| Ok(it.copy_as(ListClass::Iterator))),
    method("stream", "", "The items as a `Stream`.", |it| Ok(it.copy_as(ListClass::Stream))),
    method("toArray", "", "The items as an array.", |it| Ok(it.copy_as(ListClass::ObjectArray))),
];

pub(super) static ITERATOR: &[Method] = &[
    method("hasNext", "", "Whether an item is left.", |it| Ok((!it.list().is_empty()).into())),
    method("next", "", "Takes the next item.", |it| {
        let next = it.change_list(|items| (!items.is_empty()).then(|| items.remove(0)));
        next.flatten().ok_or_else(|| fault!("java.util.NoSuchElementException", "No item is left"))
    }),
];

pub(super) static STREAM: &[Method] = &[
    method("count", "", "The number of items.", |it| Ok(Value::Long(it.list().len() as i64))),
    method("toList", "", "The items as a list.", |it| Ok(it.copy_as(ListClass::ArrayList))),
    method("toArray", "", "The items as an array.", |it| Ok(it.copy_as(ListClass::ObjectArray))),
    method("iterator", "", "An iterator over the items.", |it| Ok(it.copy_as(ListClass::Iterator))),
];

pub(super) static ENTRY: &[Method] = &[
    method("getKey", "", "The key.", |it| Ok(it.object::<Entry>().key.clone().into())),
    method("getValue", "", "The value.", |it| Ok(it.object::<Entry>().value.clone())),
];

pub(super) static LIST: &[Method] = &[
    method("get", "index", "The item at a position.", |it| Ok(it.list()[it.index(0, 0)?].clone())),
    method("indexOf", "item", "Where the item first is, or -1.", |it| {
        Ok(it.found().map_or(Value::Int(-1), count))
    }),
    method("lastIndexOf", "item", "Where the item last is, or -1.", |it| {
        Ok(it
            .list()
            .iter()
            .rposition(|item| *item == it.arguments[0])
            .map_or(Value::Int(-1), count))
    }),
    method("subList", "start,end", "The items from start up to end.", |it| {
        let items = it.list().get(it.index(0, 1)?..it.index(1, 1)?);
        Ok(items.ok_or_else(|| illegal("The start is after the end"))?.to_vec().into())
    }),
    method("add", "index?,item", "Adds an item, at the end or at a position.", |it| {
        let at = (it.arguments.len() == 2).then(|| it.index(0, 1)).transpose()?;
        let item = it.arguments.pop().unwrap_or_default();
        let end = it.list().len();
        it.change_list(|items| items.insert(at.unwrap_or(end), item));
        Ok(at.is_none().then_some(true).into())
    }),
    method("set", "index,item", "Replaces an item, and gives the earlier one.", |it| {
        let at = it.index(0, 0)?;
        let item = it.arguments[1].clone();
        Ok(it.change_list(|items| std::mem::replace(&mut items[at], item)).into())
    }),
    method("remove", "item", "Removes an item, or the one at a position.", |it| {
        if it.is_int(0) {
            let at = it.index(0, 0)?;
            return Ok(it.change_list(|items| items.remove(at)).into());
        }
        Ok(it.found().and_then(|at| it.change_list(|items| items.remove(at))).is_some().into())
    }),
    method("addAll", "items", "Adds the items at the end.", |it| {
        let more = it.others()?;
        it.change_list(|items| items.extend_from_slice(&more));
        Ok((!more.is_empty()).into())
    }),
    method("removeAll", "items", "Removes each of the items.", |it| it.retain(false)),
    method("retainAll", "items", "Removes all but the items.", |it| it.retain(true)),
    method("sort", "null", "Puts the items in their natural order.", |it| {
        it.list().windows(2).try_for_each(|pair| pair[1].natural_order(&pair[0]).map(drop))?;
        it.change_list(|items| items.sort_by(|a, b| a.natural_order(b).unwrap_or(Ordering::Equal)));
        Ok(Value::Null)
    }),
    method("listIterator", "", "An iterator over the items.", |it| {
        Ok(it.copy_as(ListClass::Iterator))
    }),
    method("clone", "", "Another list of the same items.", |it| {
        Ok(it.copy_as(ListClass::ArrayList))
    }),
    method("clear", "", "Removes every item.", |it| {
        it.change_list(Vec::clear);
        Ok(Value::Null)
    }),
];

pub(super) static MAP: &[Method] = &[
    method("size", "", "The number of entries.", |it| Ok(count(it.entries().count()))),
    method("isEmpty", "", "Whether the map has no entries.", |it| {
        Ok(it.entries().next().is_none().into())
    }),
    method("get", "key", "The value under a key, or null.", |it| {
        Ok(it.under_key().cloned().into())
    }),
    method("getOrDefault", "key,default", "The value under a key, or the default.", |it| {
        Ok(it.under_key().unwrap_or(&it.arguments[1]).clone())
    }),
    method("containsKey", "key", "Whether the map has the key.", |it| {
        Ok(it.under_key().is_some().into())
    }),
    method("containsValue", "value", "Whether the map has the value.", |it| {
        Ok(it.entries().any(|(_, value)| *value == it.arguments[0]).into())
    }),
    method("keySet", "", "The keys.", |it| {
        Ok(ListClass::Set.of(it.entries().map(|(key, _)| key.into())))
    }),
    method("values", "", "The values.", |it| {
        Ok(ListClass::Set.of(it.entries().map(|(_, value)| value.clone())))
    }),
    method("entrySet", "", "The entries, each with a `key` and a `value`.", |it| {
        Ok(ListClass::Set.of(it.this.items().to_vec()))
    }),
    method("put", "key,value", "Sets a key, and gives its earlier value.", put),
    method("putIfAbsent", "key,value", "Sets a key that has no value.", |it| {
        it.under_key().filter(|value| !value.is_null()).cloned().map_or_else(|| put(it), Ok)
    }),
    method(
        "replace",
        "key,value",
        "Sets a key that is there, and gives its earlier value.",
        |it| {
            if it.under_key().is_some() { put(it) } else { Ok(Value::Null) }
        },
    ),
    method("putAll", "map", "Sets each key of another map.", |it| {
        let Value::Map(more) = it.bound(0, JavaType::Map)? else { return Ok(Value::Null) };
        Ok(it.change_map(|map| {
            more.iter().for_each(|(key, value)| drop(map.insert(key.clone(), value.clone())));
            None
        }))
    }),
    method("clone", "", "Another map of the same entries.", |it| Ok(it.map().cloned().into())),
    method("remove", "key", "Removes a key, and gives its value.", |it| {
        let key = it.text(0)?;
        Ok(it.change_map(|map| map.remove(&key)))
    }),
    method("clear", "", "Removes every entry.", |it| {
        *it.this = Map::default().into();
        Ok(Value::Null)
    }),
];

fn put(it: &mut Receiver) -> EvalResult {
    let key = it.text(0)?;
    let value = it.arguments[1].clone();
    Ok(it.change_map(|map| map.insert(key, value)))
}

/// Values by their text, so that a search for one does not compare it with all.
struct Members<'a>(HashMap<Option<EcoString>, Vec<&'a Value>>);

impl<'a> Members<'a> {
    fn of(values: &'a [Value]) -> Members<'a> {
        let mut members = HashMap::<_, Vec<_>>::new();
        for value in values {
            members.entry(Members::key(value)).or_default().push(value);
        }
        Members(members)
    }

    /// Maps are equal in any order, so their text tells nothing.
    fn key(value: &Value) -> Option<EcoString> {
        if matches!(value, Value::Map(_) | Value::List(_) | Value::Object(_)) {
            None
        } else {
            value.to_text()
        }
    }

    fn has(&self, value: &Value) -> bool {
        self.0.get(&Members::key(value)).is_some_and(|alike| alike.contains(&value))
    }
}

impl Receiver<'_> {
    fn list(&self) -> &[Value] {
        if let Value::List(items) = &*self.this { items } else { &[] }
    }

    fn copy_as(&self, class: ListClass) -> Value {
        class.of(self.list().to_vec())
    }

    /// The items of the first argument.
    fn others(&self) -> EvalResult<Arc<List>> {
        Ok(self.bound(0, JavaType::List)?.items())
    }

    /// Keeps the items that are in the first argument, or else those that are not.
    fn retain(&mut self, are_in_argument: bool) -> EvalResult {
        let (others, before) = (self.others()?, self.list().len());
        let others = Members::of(&others);
        self.change_list(|items| items.retain(|item| others.has(item) == are_in_argument));
        Ok((self.list().len() < before).into())
    }

    fn found(&self) -> Option<usize> {
        self.list().iter().position(|item| *item == self.arguments[0])
    }

    /// An argument as a position in the list, or up to `past` beyond its last item.
    fn index(&self, argument: usize, past: usize) -> EvalResult<usize> {
        let at = self.int(argument)?;
        let length = self.list().len();
        usize::try_from(at).ok().filter(|&at| at < length + past).ok_or_else(|| {
            fault!(
                "java.lang.IndexOutOfBoundsException",
                "Index {at} out of bounds for length {length}"
            )
        })
    }

    fn change_list<T>(&mut self, change: impl FnOnce(&mut Vec<Value>) -> T) -> Option<T> {
        if let Value::List(items) = self.this {
            Some(change(Arc::<List>::make_mut(items)))
        } else {
            None
        }
    }

    fn map(&self) -> Option<&Map> {
        if let Value::Map(map) = &*self.this { Some(map) } else { None }
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.map().into_iter().flat_map(Map::iter).map(|(key, value)| (key.as_str(), value))
    }

    fn under_key(&self) -> Option<&Value> {
        self.map()?.get(self.arguments[0].as_str()?)
    }

    fn change_map(&mut self, change: impl FnOnce(&mut Map) -> Option<Value>) -> Value {
        if let Value::Map(map) = self.this {
            change(Arc::make_mut(map)).into()
        } else {
            Value::Null
        }
    }
}
