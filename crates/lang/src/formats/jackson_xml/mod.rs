//! `jacksonXml`: XML to and from maps and lists, as Jackson reads and writes it.

mod read;
mod write;

use std::sync::Arc;

use arriero_core::exchange::{Message, names};
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, Map, Value};
use arriero_core::{choices, options};
use arriero_syntax::limits::Limits;

use super::{Codec, Content, DataFormat};

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "jacksonXml",
    help: "XML, to and from maps and lists. Every value that it reads is text, and a repeated \
        element becomes a list.",
    options: &[JacksonXml::OPTIONS],
    load: |settings| {
        let limits = settings.loader.config.limits.clone();
        Some(Arc::new(JacksonXml { limits, ..JacksonXml::read(settings)? }))
    },
};

choices! {
    /// The types that need no class of the user's.
    enum Shape {
        Any = "java.lang.Object",
        Map = "java.util.Map",
        LinkedHashMap = "java.util.LinkedHashMap",
        HashMap = "java.util.HashMap",
        Node = "com.fasterxml.jackson.databind.JsonNode",
    }
}

options! {
    struct JacksonXml {
        /// Whether `marshal` indents.
        "prettyPrint" => pretty: bool = "false",
        /// Whether `marshal` sets `Content-Type` to `application/xml`.
        "contentTypeHeader" => content_type: bool = "true",
        /// What `unmarshal` gives.
        "unmarshalType" => shape: Shape = "java.lang.Object",
        /// Whether `unmarshal` gives a list, with an item for each element inside the root.
        "useList" => use_list: bool = "false",
    }
    with { limits: Limits }
}

impl Codec for JacksonXml {
    fn content(&self) -> Content {
        Content::Utf8Text
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        message.set_body(write::document(message.body(), self.pretty)?.as_bytes());
        if self.content_type {
            message.headers.set(&names::CONTENT_TYPE, "application/xml");
        }
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        // The result is used as JSON, so it nests no deeper than that may.
        let entries = read::root_entries(message.body(), self.limits.json_depth)?;
        message.set_body(if self.use_list {
            entries.into_iter().map(|(_, item)| self.shape.fit(item)).collect::<Vec<_>>().into()
        } else {
            self.shape.fit(read::map_of(entries))
        });
        Ok(())
    }
}

impl Shape {
    fn fit(self, value: Value) -> Value {
        match (self, &value) {
            (Shape::Node, _) => JsonNode(value).into(),
            (Shape::HashMap, Value::Map(map)) => in_hash_order(map).into(),
            _ => value,
        }
    }
}

/// The entries in the order in which Java's `HashMap` lists them.
fn in_hash_order(map: &Map) -> Map {
    let buckets = (map.len() * 4).div_ceil(3).next_power_of_two().max(16);
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    entries.sort_by_cached_key(|(key, _)| {
        let add = |hash: u32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
        let hash = key.encode_utf16().fold(0, add);
        (hash ^ (hash >> 16)) as usize % buckets
    });
    Map::from_distinct(entries)
}
