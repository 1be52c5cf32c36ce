//! `yaml`, as SnakeYAML reads and writes it.

mod quoting;
mod scalar;
mod tag;
mod write;

use std::collections::HashSet;
use std::sync::Arc;

use arriero_core::exchange::Message;
use arriero_core::value::{Charset, Fault, Map, StaticType, Value};
use arriero_core::{choices, fault, options};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Span};
use arriero_syntax::yaml;
use arriero_syntax::yaml::{Kind, Node, Stage, Tags};

use super::{Codec, Content, DataFormat, body_bytes};

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "yaml",
    help: "YAML 1.1, to and from maps and lists.",
    options: &[Yaml::OPTIONS],
    load: |settings| {
        Some(Arc::new(Yaml {
            limits: settings.loader.config.limits.clone(),
            ..Yaml::read(settings)?
        }))
    },
};

choices! {
    enum Library {
        SnakeYaml = "SnakeYAML",
    }
}

options! {
    struct Yaml {
        /// The Java library whose behaviour is followed.
        "library" => _library: Library = "SnakeYAML",
    }
    with { limits: Limits }
}

impl Codec for Yaml {
    fn gives(&self) -> Option<StaticType> {
        Some(StaticType::PARSED)
    }

    fn content(&self) -> Content {
        Content::Utf8Text
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        message.set_body(write::document(message.body())?.as_bytes());
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let text = Charset::UTF_8.decode(&body_bytes(message.body())?);
        let text =
            text.map_err(|error| refusal(Fault::from(error).message().map_or("", |it| it)))?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        if text.chars().count() > self.limits.yaml_size.most {
            return Err(refusal(&format!("The document is over {}", self.limits.yaml_size)));
        }
        let root = yaml::parse_within(Span::NONE.file, text, &self.limits);
        let root = root.map_err(|error| explain(&error, text))?;
        message.set_body(value(root, &Tags::of(text))?);
        Ok(())
    }
}

fn value(node: Node, tags: &Tags) -> Result<Value, Fault> {
    let Some(name) = tags.get(&node).filter(|name| *name != "!") else {
        return untagged(node, tags);
    };
    match node.as_text() {
        Some(text) => tag::scalar(name, text),
        None => tag::collection(name, untagged(node, tags)?),
    }
}

fn untagged(node: Node, tags: &Tags) -> Result<Value, Fault> {
    Ok(match node.kind {
        Kind::Empty | Kind::Invalid => Value::Null,
        Kind::Scalar { text, plain } => plain
            .then(|| scalar::typed(&text))
            .flatten()
            .unwrap_or_else(|| text.value().clone().into()),
        Kind::List(items) => {
            items.into_iter().map(|item| value(item, tags)).collect::<Result<Vec<_>, _>>()?.into()
        }
        Kind::Map(mut entries) => {
            // The last of a repeated key decides its place as well as its value.
            let mut seen = HashSet::with_capacity(entries.len());
            entries.reverse();
            entries.retain(|(key, _)| key == "<<" || seen.insert(key.value().clone()));
            let mut map = Map::with_capacity(entries.len());
            for (key, node) in entries.into_iter().rev() {
                match &*key {
                    "<<" => merge(&value(node, tags)?, &mut map)?,
                    _ => {
                        map.insert(key.value().clone(), value(node, tags)?);
                    }
                }
            }
            map.into()
        }
    })
}

/// Adds the keys that `map` lacks, from a map or from each of a list of maps.
fn merge(from: &Value, map: &mut Map) -> Result<(), Fault> {
    match from {
        Value::List(items) => items.iter().try_for_each(|item| merge(item, map)),
        Value::Map(from) => {
            for (key, value) in from.iter() {
                if map.get(key).is_none() {
                    map.insert(key.clone(), value.clone());
                }
            }
            Ok(())
        }
        _ => Err(refusal("`<<` takes a map or a list of maps")),
    }
}

fn explain(error: &Diagnostic, text: &str) -> Fault {
    let before = &text[..text.floor_char_boundary(error.span.start as usize)];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let line = before.split('\n').count();
    let why = format!("{} at line {line} column {column}", error.message);
    match yaml::failed_stage(text) {
        Stage::Scanner => fault!("org.yaml.snakeyaml.scanner.ScannerException", "{why}"),
        Stage::Parser => fault!("org.yaml.snakeyaml.parser.ParserException", "{why}"),
        Stage::Composer => fault!("org.yaml.snakeyaml.composer.ComposerException", "{why}"),
    }
}

fn refusal(message: &str) -> Fault {
    fault!("org.yaml.snakeyaml.error.YAMLException", "{message}")
}
