//! Reads a topic's file as JSON.

use std::path::Path;

use arriero_syntax::source::Sources;
use arriero_syntax::yaml;
use arriero_syntax::yaml::{Kind, Node};
use serde_json::{Map, Value as Json};

pub fn read(path: &str) -> Json {
    let mut sources = Sources::default();
    let root =
        sources.read(Path::new(path)).and_then(|file| yaml::parse(file, &sources[file].text));
    to_json(&root.unwrap_or_else(|error| panic!("{}", sources.render(&error, false))), &sources)
}

pub fn to_json(node: &Node, sources: &Sources) -> Json {
    match &node.kind {
        Kind::Empty | Kind::Invalid => Json::Null,
        // `007` and `1.50` stay text, so that a route gets what the case says.
        Kind::Scalar { text, plain } => {
            let typed = serde_json::from_str::<Json>(text)
                .ok()
                .filter(|typed| *plain && *text == *typed.to_string());
            typed.unwrap_or_else(|| text.to_string().into())
        }
        Kind::List(items) => items.iter().map(|item| to_json(item, sources)).collect(),
        Kind::Map(entries) => {
            let mut map: Map<_, _> = entries
                .iter()
                .map(|(key, value)| (key.to_string(), to_json(value, sources)))
                .collect();
            assert!(map.len() == entries.len(), "{}: a key is repeated", sources.place(node.span));
            if let Some(Json::Object(merged)) = map.shift_remove("<<") {
                merged.into_iter().for_each(|(key, value)| _ = map.entry(key).or_insert(value));
            }
            map.into()
        }
    }
}
