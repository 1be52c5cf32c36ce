//! A [`Value`] as jaq sees it. Filters run on the message's own lists and maps, with no copy.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use arriero_core::value::{List, Map, Value, json};
use ecow::EcoString;
use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::path::Opt;
use jaq_core::{Error, ValT, ValX, val};

use super::nesting::check_nesting;
use crate::budget;

/// The highest index that an assignment may pad an array up to.
const MAX_PADDED: usize = 1 << 20;
const OUT_OF_BOUNDS: &str = "the array index is out of bounds";

/// A value whose outermost level is one of JSON's kinds.
#[derive(Clone, Debug)]
pub(super) struct Json(pub Value);

pub(super) type JqResult<T = Json> = Result<T, Error<Json>>;

impl Json {
    /// The value as Jackson would write it.
    #[inline]
    pub(super) fn of(value: impl Into<Value>) -> Json {
        match value.into() {
            plain @ (Value::Int(_) | Value::Str(_) | Value::List(_) | Value::Map(_)) => Json(plain),
            other => Json::converted(other),
        }
    }

    fn converted(value: Value) -> Json {
        match value {
            Value::Object(object) => Json::of(object.to_json()),
            other @ (Value::Short(_)
            | Value::Float(_)
            | Value::Time(_)
            | Value::Bytes(_)
            | Value::Stream(_)
            | Value::File(_)
            | Value::Fault(_)) => {
                Json(json::parse(&json::write(&other, Default::default())).unwrap_or_default())
            }
            plain => Json(plain),
        }
    }

    /// What jq's `type` gives.
    pub(super) fn kind(&self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][rank(&self.0)]
    }

    /// The string that this must be.
    pub(super) fn text(&self) -> JqResult<&str> {
        self.0.as_str().ok_or_else(|| Error::typ(self.clone(), "a string"))
    }

    /// The number that this must be.
    pub(super) fn number(&self) -> JqResult<f64> {
        let number = self.0.is_number().then(|| self.0.to_double().ok()?).flatten();
        number.ok_or_else(|| Error::typ(self.clone(), "a number"))
    }

    /// Where this index is in an array of `length`, if it is not before its start.
    fn position(&self, length: usize) -> JqResult<Option<usize>> {
        let index = self.number()?;
        let index = if index < 0.0 { index + length as f64 } else { index };
        Ok((index >= 0.0).then_some(index as usize))
    }

    /// The items that this index or slice covers in an array of `length`.
    pub(super) fn covered(&self, length: usize) -> JqResult<Range<usize>> {
        if let Value::Map(slice) = &self.0 {
            let [start, end] = slice_ends(slice);
            return bounds(Some(&start)..Some(&end), length);
        }
        let at = self.position(length)?.ok_or_else(|| Error::str(OUT_OF_BOUNDS))?;
        Ok(at.min(length)..at.saturating_add(1).min(length))
    }
}

fn rank(value: &Value) -> usize {
    match value {
        Value::Null => 0,
        Value::Bool(_) => 1,
        Value::Str(_) => 3,
        Value::List(_) => 4,
        Value::Map(_) => 5,
        _ => 2,
    }
}

/// The part of a sequence that a slice covers.
fn bounds(range: val::Range<&Json>, length: usize) -> JqResult<Range<usize>> {
    let bound = |bound: Option<&Json>, open| match bound.filter(|bound| !bound.0.is_null()) {
        Some(bound) => Ok(bound.position(length)?.unwrap_or(0).min(length)),
        None => JqResult::Ok(open),
    };
    let start = bound(range.start, 0)?;
    Ok(start..bound(range.end, length)?.max(start))
}

/// The ends of a slice as it stands in a path.
fn slice_ends(slice: &Map) -> [Json; 2] {
    ["start", "end"].map(|end| Json::of(slice.get(end).cloned()))
}

impl ValT for Json {
    fn from_num(digits: &str) -> JqResult {
        match digits.parse() {
            Ok(whole) => Ok(Json(Value::integer(whole))),
            Err(_) => digits.parse::<f64>().map(Json::of).map_err(Error::str),
        }
    }

    fn from_map<I: IntoIterator<Item = (Json, Json)>>(entries: I) -> JqResult {
        let entries = entries.into_iter().map(|(key, value)| match key.0 {
            Value::Str(key) => Ok((key, value.0)),
            _ => Err(Error::typ(key, "an object's key")),
        });
        Ok(check_nesting(Json::of(entries.collect::<JqResult<Map>>()?)))
    }

    fn key_values(self) -> BoxIter<'static, JqResult<(Json, Json)>> {
        let keys: Vec<Json> = match &self.0 {
            Value::List(items) => (0..items.len()).map(Json::from).collect(),
            Value::Map(map) => map.iter().map(|(key, _)| Json::of(key.clone())).collect(),
            _ => return box_once(Err(Error::typ(self, "an array or an object"))),
        };
        Box::new(keys.into_iter().zip(self.values()).map(|(key, value)| Ok((key, value?))))
    }

    fn values(self) -> Box<dyn Iterator<Item = JqResult>> {
        let items = match self.0 {
            Value::List(items) => items,
            Value::Map(map) => Arc::new(map.iter().map(|(_, value)| value.clone()).collect()),
            _ => return box_once(Err(Error::typ(self, "an array or an object"))),
        };
        Box::new((0..items.len()).map(move |index| Ok(Json::of(items[index].clone()))))
    }

    fn index(self, index: &Json) -> JqResult {
        match (&self.0, &index.0) {
            (Value::Map(map), Value::Str(key)) => {
                Ok(Json::of(map.get(key).unwrap_or(&Value::Null).clone()))
            }
            (Value::List(items), number) if number.is_number() => {
                Ok(Json::of(index.position(items.len())?.and_then(|at| items.get(at)).cloned()))
            }
            (Value::List(_) | Value::Str(_), Value::Map(slice)) => {
                let [start, end] = slice_ends(slice);
                self.range(Some(&start)..Some(&end))
            }
            (Value::List(_), Value::List(_)) => super::functions::indices(&self, index),
            (Value::Null, key) if matches!(rank(key), 2 | 3 | 5) => Ok(self),
            _ => Err(Error::index(self, index.clone())),
        }
    }

    fn range(self, range: val::Range<&Json>) -> JqResult {
        match &self.0 {
            Value::Null => Ok(self),
            Value::List(items) => Ok(Json::of(items[bounds(range, items.len())?].to_vec())),
            Value::Str(text) => {
                let part = bounds(range, text.chars().count())?;
                Ok(Json::of(text.chars().take(part.end).skip(part.start).collect::<EcoString>()))
            }
            _ => Err(Error::typ(self, "an array or a string")),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Json>>>(
        self,
        opt: Opt,
        update: impl Fn(Json) -> I,
    ) -> ValX<'a, Json> {
        let update = |value: &Value| update(Json::of(value.clone())).next();
        match &self.0 {
            Value::List(items) => items.iter().filter_map(update).collect(),
            Value::Map(map) => {
                let entries = map.iter().filter_map(|(key, value)| {
                    Some(update(value)?.map(|value| (key.clone(), value.0)))
                });
                entries.collect::<Result<Map, _>>().map(Json::of).map(check_nesting)
            }
            _ => opt.fail(self, |it| Error::typ(it, "an array or an object").into()),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Json>>>(
        mut self,
        index: &Json,
        opt: Opt,
        update: impl Fn(Json) -> I,
    ) -> ValX<'a, Json> {
        match (&mut self.0, &index.0) {
            (Value::List(_) | Value::Null, Value::Map(slice)) => {
                let [start, end] = slice_ends(slice);
                return self.map_range(Some(&start)..Some(&end), opt, update);
            }
            (Value::Null, Value::Str(_)) => {
                return Json::of(Map::default()).map_index(index, opt, update);
            }
            (Value::Null, number) if number.is_number() => {
                return Json::of(Vec::new()).map_index(index, opt, update);
            }
            (Value::Map(map), Value::Str(key)) => {
                // Taken out, the value has one owner and so changes in place.
                let map = Arc::make_mut(map);
                match update(Json::of(map.insert(key.clone(), Value::Null))).next() {
                    Some(value) => map.insert(key.clone(), value?.0),
                    None => map.remove(key),
                };
            }
            (Value::List(items), number) if number.is_number() => {
                let items: &mut Vec<Value> = Arc::<List>::make_mut(items);
                let at =
                    index.position(items.len())?.filter(|&at| at < items.len().max(MAX_PADDED));
                let at = at.ok_or_else(|| Error::str(OUT_OF_BOUNDS))?;
                match update(Json::of(items.get_mut(at).map(std::mem::take))).next() {
                    Some(value) => {
                        items.resize(items.len().max(at + 1), Value::Null);
                        items[at] = value?.0;
                    }
                    None if at < items.len() => {
                        items.remove(at);
                    }
                    None => {}
                }
            }
            _ => return opt.fail(self, |it| Error::index(it, index.clone()).into()),
        }
        Ok(check_nesting(self))
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Json>>>(
        self,
        range: val::Range<&Json>,
        opt: Opt,
        update: impl Fn(Json) -> I,
    ) -> ValX<'a, Json> {
        let mut items = match self.0 {
            Value::Null => Vec::new(),
            Value::List(items) => Arc::unwrap_or_clone(items).into(),
            _ => return opt.fail(self, |it| Error::typ(it, "an array").into()),
        };
        let part = bounds(range, items.len())?;
        let new = match update(Json::of(items[part.clone()].to_vec())).next().transpose()? {
            None => Vec::new(),
            Some(Json(Value::List(new))) => Arc::unwrap_or_clone(new).into(),
            Some(other) => return Err(Error::typ(other, "an array").into()),
        };
        items.splice(part, new);
        Ok(Json::of(items))
    }

    fn as_bool(&self) -> bool {
        !matches!(self.0, Value::Null | Value::Bool(false))
    }

    fn into_string(self) -> Json {
        if self.0.as_str().is_some() { self } else { Json::of(json::to_text(&self.0)) }
    }
}

impl jaq_std::ValT for Json {
    fn into_seq<S: FromIterator<Json>>(self) -> Result<S, Json> {
        match &self.0 {
            Value::List(items) => Ok(items.iter().cloned().map(Json::of).collect()),
            _ => Err(self),
        }
    }

    fn is_int(&self) -> bool {
        matches!(self.0, Value::Int(_) | Value::Long(_) | Value::BigInt(_))
    }

    fn as_isize(&self) -> Option<isize> {
        self.whole().or_else(|| Json::from(self.number().ok()?).whole())?.try_into().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        self.number().ok()
    }

    fn is_utf8_str(&self) -> bool {
        self.0.as_str().is_some()
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.0.as_str().map(str::as_bytes)
    }

    fn as_sub_str(&self, part: &[u8]) -> Json {
        Json::of(&*String::from_utf8_lossy(part))
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]>) -> Json {
        Json::of(&*String::from_utf8_lossy(bytes.as_ref()))
    }
}

/// jq's order: by kind, and then by content.
impl Ord for Json {
    fn cmp(&self, other: &Json) -> Ordering {
        fn sorted(map: &Map) -> (Vec<&EcoString>, Vec<Json>) {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            entries.into_iter().map(|(key, value)| (key, Json::of(value.clone()))).unzip()
        }
        // The functions that loop without evaluating a term, such as `range`, all compare.
        budget::step();
        match (&self.0, &other.0) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Str(a), Value::Str(b)) => a.cmp(b),
            (Value::List(a), Value::List(b)) => {
                a.iter().cloned().map(Json::of).cmp(b.iter().cloned().map(Json::of))
            }
            // How jaq's library asks for a kind.
            (Value::Map(a), Value::Map(b)) if b.is_empty() => a.len().cmp(&0),
            (Value::Map(a), Value::Map(b)) => sorted(a).cmp(&sorted(b)),
            (a, b) if a.is_number() && b.is_number() => self.compare_numbers(other),
            (a, b) => rank(a).cmp(&rank(b)),
        }
    }
}

impl PartialOrd for Json {
    fn partial_cmp(&self, other: &Json) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Json) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Json {}

/// Only the kind: this goes into errors, which are logged.
impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind())
    }
}

impl From<bool> for Json {
    fn from(truth: bool) -> Json {
        Json::of(truth)
    }
}

impl From<String> for Json {
    fn from(text: String) -> Json {
        Json::of(text)
    }
}

impl From<val::Range<Json>> for Json {
    fn from(slice: val::Range<Json>) -> Json {
        let ends = [("start", slice.start), ("end", slice.end)];
        Json::of(Map::from_iter(ends.map(|(key, end)| (key, end.map(|end| end.0).into()))))
    }
}

impl FromIterator<Json> for Json {
    fn from_iter<I: IntoIterator<Item = Json>>(items: I) -> Json {
        check_nesting(Json::of(items.into_iter().map(|item| item.0).collect::<Vec<_>>()))
    }
}
