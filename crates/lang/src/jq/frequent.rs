//! Frequent functions that jaq defines in jq itself. In Rust they take a fraction of the time.

use std::iter::{empty, once};

use arriero_core::difference;
use arriero_core::value::{Map, Value};
use ecow::EcoString;
use jaq_core::box_iter::box_once;
use jaq_core::native::{Fun, run, v};
use jaq_core::path::Opt;
use jaq_core::{Bind, Cv, Error, Native, ValT, ValX};

use super::functions::functions;
use super::value::{JqResult, Json};
use super::{Kinds, check_stack};
use crate::budget;

/// Characters, each with what is written in its place.
type Escapes = &'static [(char, &'static str)];

const CSV_ESCAPES: Escapes = &[('"', "\"\"")];
const TSV_ESCAPES: Escapes = &[('\\', r"\\"), ('\t', r"\t"), ('\r', r"\r"), ('\n', r"\n")];
const HTML_ESCAPES: Escapes =
    &[('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('\'', "&apos;"), ('"', "&quot;")];

/// The functions.
pub(super) fn natives() -> impl Iterator<Item = Fun<Kinds>> {
    let simple = functions! { it, _run;
        "null"() => Json(Value::Null),
        "true"() => true.into(),
        "false"() => false.into(),
        "not"() => (!it.as_bool()).into(),
        "isstring"() => (it.kind() == "string").into(),
        "isnumber"() => (it.kind() == "number").into(),
        "isarray"() => (it.kind() == "array").into(),
        "isobject"() => (it.kind() == "object").into(),
        "add"() => it.values().try_fold(Json(Value::Null), |sum, item| sum + item?)?,
        "to_entries"() => it.key_values().map(|entry| entry.map(to_entry)).collect::<JqResult>()?,
        "from_entries"() => {
            Json::from_map(it.values().map(|entry| from_entry(entry?)).collect::<JqResult<Vec<_>>>()?)?
        },
        "tostring"() => it.into_string(),
        "join"(separator) => join(it, &separator, EcoString::push_str)?,
        "@csv"() => join(it, &Json::of(","), push_quoted)?,
        "@tsv"() => {
            join(it, &Json::of("\t"), |line, text| push_escaped(line, text, TSV_ESCAPES))?
        },
        "@html"() => {
            let mut html = EcoString::new();
            push_escaped(&mut html, it.into_string().text()?, HTML_ESCAPES);
            Json::of(html)
        },
    };
    let nothing = Native::new(|_| Box::new(empty()))
        .with_paths(|_| Box::new(empty()))
        .with_update(|(_, input), _| box_once(Ok(input)));
    let two_filters = || [Bind::Fun(()), Bind::Fun(())].into();
    simple.into_iter().chain([
        ("empty", v(0), nothing),
        run::<Kinds>(("any", two_filters(), |called| {
            box_once(finds(true, called).map(Json::from))
        })),
        run::<Kinds>(("all", two_filters(), |called| {
            box_once(finds(false, called).map(|is_found| Json::from(!is_found)))
        })),
        run::<Kinds>(("delpaths", v(1), |(mut context, input)| {
            box_once(delete_paths(input, context.pop_var()))
        })),
    ])
}

/// Whether the second filter gives `wanted` for some output of the first.
fn finds<'a>(wanted: bool, (mut context, input): Cv<'a, Kinds>) -> ValX<'a, bool, Json> {
    let (condition, condition_context) = context.pop_fun();
    let (generator, generator_context) = context.pop_fun();
    let mut items = generator.run((generator_context, input));
    while let Some(item) = items.next() {
        let mut truths = condition.run((condition_context.clone(), item?));
        while let Some(truth) = truths.next() {
            if truth?.as_bool() == wanted {
                difference::JQ_ANY.announce_if(|| wanted && truths.next().is_some());
                // As in Camel, the first filter gives one more output, and so may still fail.
                items.next().transpose()?;
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn to_entry((key, value): (Json, Json)) -> Json {
    Json::of(Map::from_distinct(vec![("key".into(), key.0), ("value".into(), value.0)]))
}

fn from_entry(entry: Json) -> JqResult<(Json, Json)> {
    let Value::Map(fields) = &entry.0 else { return Err(Error::typ(entry, "an object")) };
    let field = |name| fields.get(name).cloned().map(Json::of);
    let key = ["key", "Key", "name", "Name"].into_iter().filter_map(field).find(Json::as_bool);
    let value = field("value").or_else(|| field("Value"));
    Ok((key.unwrap_or(Json(Value::Null)), value.unwrap_or(Json(Value::Null))))
}

/// Joins plain values, of which the strings are written by `push_string`.
fn join(items: Json, separator: &Json, push_string: fn(&mut EcoString, &str)) -> JqResult {
    let mut joined = EcoString::new();
    for (index, item) in items.values().enumerate() {
        budget::step();
        if index > 0 && !separator.0.is_null() {
            joined.push_str(separator.text()?);
        }
        let item = item?;
        match &item.0 {
            Value::Null => {}
            Value::Str(text) => push_string(&mut joined, text),
            Value::List(_) | Value::Map(_) => {
                return Err(Error::str(format_args!("cannot write {item} as text")));
            }
            _ => joined.push_str(item.into_string().text()?),
        }
    }
    Ok(Json::of(joined))
}

fn push_quoted(line: &mut EcoString, text: &str) {
    line.push('"');
    push_escaped(line, text, CSV_ESCAPES);
    line.push('"');
}

fn push_escaped(out: &mut EcoString, text: &str, escapes: Escapes) {
    let mut written = 0;
    for (at, letter) in text.char_indices() {
        if let Some((_, escape)) = escapes.iter().find(|(special, _)| *special == letter) {
            out.extend([&text[written..at], escape]);
            written = at + letter.len_utf8();
        }
    }
    out.push_str(&text[written..]);
}

fn delete_paths<'a>(whole: Json, paths: Json) -> ValX<'a, Json> {
    let steps = |path: JqResult| path?.values().collect::<JqResult<Vec<_>>>();
    let mut paths = paths.values().map(steps).collect::<JqResult<Vec<_>>>()?;
    paths.sort();
    match paths.first() {
        Some(shortest) if shortest.is_empty() => Ok(Json(Value::Null)),
        _ => delete_sorted(whole, &paths, 0),
    }
}

/// Deletes what the paths lead to, from their step number `depth` on. Each has that step. An array
/// or an object loses all its own keys at once, so that no index moves before it is used.
fn delete_sorted<'a>(mut whole: Json, paths: &[Vec<Json>], depth: usize) -> ValX<'a, Json> {
    check_stack();
    let mut own_keys = Vec::new();
    for alike in paths.chunk_by(|one, other| one[depth] == other[depth]) {
        let key = &alike[0][depth];
        if alike[0].len() == depth + 1 {
            own_keys.push(key);
        } else if !whole.clone().index(key)?.0.is_null() {
            let delete_inside = |inner| once(delete_sorted(inner, alike, depth + 1));
            whole = whole.map_index(key, Opt::Essential, delete_inside)?;
        }
    }
    Ok(without(whole, &own_keys)?)
}

fn without(whole: Json, keys: &[&Json]) -> JqResult {
    match &whole.0 {
        _ if keys.is_empty() => Ok(whole),
        Value::Null => Ok(whole),
        Value::Map(map) => {
            let names = keys.iter().map(|key| key.text()).collect::<JqResult<Vec<_>>>()?;
            // They are in the order of the paths.
            let kept = map.iter().filter(|(name, _)| names.binary_search(&name.as_str()).is_err());
            let kept = kept.map(|(name, value)| (name.clone(), value.clone()));
            Ok(Json::of(Map::from_distinct(kept.collect())))
        }
        Value::List(items) => {
            let mut is_kept = vec![true; items.len()];
            for key in keys {
                is_kept[key.covered(items.len())?].fill(false);
            }
            let kept = items.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
            Ok(Json::of(Vec::from_iter(kept.map(|(item, _)| item.clone()))))
        }
        _ => Err(Error::index(whole.clone(), keys[0].clone())),
    }
}
