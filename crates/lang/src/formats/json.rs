//! `json`, as Jackson reads and writes it.

use std::sync::Arc;

use arriero_core::exchange::{Message, names};
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::value::json::{JsonNode, Style};
use arriero_core::value::{Charset, Fault, StaticType, Value, ValueKind, json};
use arriero_core::{choices, fault, options};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Text};

use super::jackson::{FeatureOptions, Features};
use super::{Codec, Content, DataFormat, body_bytes};
use crate::pieces::{JsonArray, StoredItems};

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "json",
    help: "JSON, to and from maps and lists.",
    options: &[Options::OPTIONS, FeatureOptions::OPTIONS],
    load: |settings| {
        let (options, features) = (Options::read(settings), Features::load(settings));
        let limits = settings.loader.config.limits.clone();
        Some(Arc::new(Json { options: options?, features: features?, limits }))
    },
};

choices! {
    enum Library {
        Jackson = "Jackson",
    }
}

choices! {
    enum Collection {
        List = "java.util.List",
        ArrayList = "java.util.ArrayList",
    }
}

options! {
    struct Options {
        /// The Java library whose behaviour is followed.
        "library" => _library: Library = "Jackson",
        /// Whether `marshal` indents.
        "prettyPrint" => pretty: bool = "false",
        /// Whether `marshal` sets `Content-Type` to `application/json`.
        "contentTypeHeader" => content_type: bool = "true",
        /// Whether `marshal` writes emoji as they are, and not as `\u` escapes.
        "combineUnicodeSurrogates" => combine_surrogates: bool = "false",
        /// What `unmarshal` must find: `java.util.Map`, `java.util.List`, or any JSON as
        /// `java.lang.Object` or `com.fasterxml.jackson.databind.JsonNode`.
        "unmarshalType" => shape: Shape = "java.lang.Object",
        /// Whether `unmarshal` expects a list of the `unmarshalType`.
        "useList" => use_list: bool = "false",
        /// Another way to write `useList`.
        "collectionType" => collection: Option<Collection>,
        /// Has no effect: no bean is an `ObjectMapper`.
        "autoDiscoverObjectMapper" => _finds_mapper: bool = "false",
        /// Has no effect: no bean is an `ObjectMapper`.
        "useDefaultObjectMapper" => _uses_default_mapper: bool = "true",
    }
}

#[derive(Debug)]
struct Json {
    options: Options,
    features: Features,
    limits: Limits,
}

/// The types that need no class of the user's.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Any,
    Map,
    List,
    Node,
}

impl OptionValue for Shape {
    const KIND: OptionKind = OptionKind::Class;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        match &**text {
            "java.lang.Object" => Ok(Shape::Any),
            "java.util.Map" | "java.util.LinkedHashMap" | "java.util.HashMap" => Ok(Shape::Map),
            "java.util.List" | "java.util.ArrayList" => Ok(Shape::List),
            "com.fasterxml.jackson.databind.JsonNode" => Ok(Shape::Node),
            _ => Err(Diagnostic::needs_jvm(
                text.span(),
                format!("unmarshalling to `{text}`"),
                "leave `unmarshalType` out to get maps and lists",
            )),
        }
    }
}

impl Shape {
    fn fit(self, value: Value) -> Result<Value, Fault> {
        match (self, &value) {
            (Shape::Node, _) => Ok(JsonNode(value).into()),
            (Shape::Any, _)
            | (_, Value::Null)
            | (Shape::Map, Value::Map(_))
            | (Shape::List, Value::List(_)) => Ok(value),
            _ => Err(fault!(
                "com.fasterxml.jackson.databind.exc.MismatchedInputException",
                "Cannot deserialize value of type `java.util.{self:?}` from a {}",
                value.class_name()
            )),
        }
    }
}

impl Codec for Json {
    fn content(&self) -> Content {
        Content::Utf8Text
    }

    fn marshals(&self, kind: ValueKind) -> bool {
        !matches!(kind, ValueKind::Stream | ValueKind::File)
    }

    fn gives(&self) -> Option<StaticType> {
        Some(match self.options.shape {
            Shape::Map if self.uses_list() => StaticType::list_of(ValueKind::Map),
            _ if self.uses_list() => StaticType::of(&[ValueKind::List]),
            Shape::Any => StaticType::PARSED,
            Shape::Map => StaticType::of(&[ValueKind::Map]),
            Shape::List => StaticType::of(&[ValueKind::List]),
            Shape::Node => StaticType::of(&[ValueKind::JsonNode]).with_parts(ValueKind::JsonNode),
        })
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        let Json { options, features, .. } = self;
        let pretty = options.pretty || features.indents;
        let style = Style { pretty, escape_surrogates: !options.combine_surrogates };
        let changed = features.change_writing().then(|| features.to_write(message.body()));
        let written =
            json::marshal(changed.transpose()?.as_ref().unwrap_or(message.body()), style)?;
        message.set_body(&written[..]);
        if options.content_type {
            message.headers.set(&names::CONTENT_TYPE, "application/json");
        }
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let parse = |body: &Value| json::parse_body(body, self.limits.json_depth);
        let parsed = match message.body() {
            body if self.features.reads_decimals && JsonNode::inside(body).is_none() => {
                json::parse_with_decimals(&body_bytes(body)?, self.limits.json_depth)?
            }
            body if body.is_text_or_bytes() => message.json(parse)?.clone(),
            body if let Some(json) = JsonNode::inside(body) => json.clone(),
            other => parse(&Value::Bytes(body_bytes(other)?))?,
        };
        let changed = self.features.change_reading().then(|| self.features.as_read(&parsed));
        message.set_body(self.fit(changed.unwrap_or(parsed))?);
        Ok(())
    }

    fn stored_items(self: Arc<Self>, body: &Value, charset: Charset) -> Option<StoredItems> {
        let gives_list = self.uses_list() || matches!(self.options.shape, Shape::Any | Shape::List);
        if self.features.change_reading() {
            return None;
        }
        let deepest = self.limits.json_depth;
        let read = move |text: &Value| self.fit(json::parse_body(text, deepest)?);
        StoredItems::of(body, charset, JsonArray::new(vec![], deepest, read)).filter(|_| gives_list)
    }
}

impl Json {
    fn uses_list(&self) -> bool {
        self.options.use_list || self.options.collection.is_some()
    }

    fn fit(&self, mut parsed: Value) -> Result<Value, Fault> {
        let shape = self.options.shape;
        let wants_list = self.uses_list() || matches!(shape, Shape::List);
        if wants_list
            && self.features.takes_one_for_list
            && !matches!(parsed, Value::List(_) | Value::Null)
        {
            parsed = vec![parsed].into();
        }
        if !self.uses_list() {
            return shape.fit(parsed);
        }
        let Value::List(items) = Shape::List.fit(parsed)? else { return Ok(Value::Null) };
        let items = items.iter().map(|item| shape.fit(item.clone()));
        Ok(items.collect::<Result<Vec<_>, _>>()?.into())
    }
}
