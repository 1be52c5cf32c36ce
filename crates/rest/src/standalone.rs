//! Turns a schema inside an OpenAPI document into a JSON Schema of its own.

use serde_json::{Map, Value as Json, json};

/// The keywords whose value is a schema, or a list of them.
const WITH_SCHEMAS: [&str; 15] = [
    "items",
    "prefixItems",
    "contains",
    "unevaluatedItems",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "additionalItems",
];
/// The keywords whose value has a schema under each name.
const WITH_NAMED_SCHEMAS: [&str; 3] = ["properties", "patternProperties", "dependentSchemas"];

/// `schema`, with a copy of all that it refers to in `document`.
pub(crate) fn standalone(schema: &Json, document: &Json) -> Json {
    let is_3_0 = document["openapi"].as_str().is_none_or(|version| version.starts_with("3.0"));
    let mut converter = Converter { document, is_3_0, referred: Vec::new() };
    let mut root = schema.clone();
    converter.convert(&mut root);
    let mut definitions = Map::new();
    while let Some(target) = converter.referred.get(definitions.len()) {
        let mut definition = (*target).clone();
        converter.convert(&mut definition);
        definitions.insert(definitions.len().to_string(), definition);
    }
    let draft = if is_3_0 {
        "http://json-schema.org/draft-04/schema#"
    } else {
        "https://json-schema.org/draft/2020-12/schema"
    };
    json!({ "$schema": draft, "allOf": [root], "definitions": definitions })
}

struct Converter<'a> {
    document: &'a Json,
    is_3_0: bool,
    /// What each `$ref` so far leads to. Its index is its name in `definitions`.
    referred: Vec<&'a Json>,
}

impl<'a> Converter<'a> {
    fn convert(&mut self, schema: &mut Json) {
        let keywords = match schema {
            Json::Object(keywords) => keywords,
            Json::Array(several) => return several.iter_mut().for_each(|it| self.convert(it)),
            _ => return,
        };
        self.drop_read_only(keywords);
        if let Some(target) = keywords.get("$ref").and_then(|it| self.target(it)) {
            let known = self.referred.iter().position(|other| std::ptr::eq(*other, target));
            let index = known.unwrap_or(self.referred.len());
            self.referred.extend(known.is_none().then_some(target));
            keywords["$ref"] = format!("#/definitions/{index}").into();
        }
        for (keyword, value) in keywords.iter_mut() {
            if WITH_SCHEMAS.contains(&keyword.as_str()) {
                self.convert(value);
            } else if WITH_NAMED_SCHEMAS.contains(&keyword.as_str()) {
                let named = value.as_object_mut().into_iter().flat_map(Map::values_mut);
                named.for_each(|schema| self.convert(schema));
            }
        }
        if self.is_3_0 && keywords.get("nullable") == Some(&Json::Bool(true)) {
            *schema = json!({ "anyOf": [schema.take(), { "type": "null" }] });
        }
    }

    /// A property that only the server writes is not required in a request.
    fn drop_read_only(&self, keywords: &mut Map<String, Json>) {
        let Some(Json::Array(required)) = keywords.get("required") else { return };
        let is_read_only = |name: &Json| {
            let property = keywords.get("properties")?.get(name.as_str()?)?;
            let target = self.target(&property["$ref"]).unwrap_or(property);
            Some(property["readOnly"] == true || target["readOnly"] == true)
        };
        let kept: Vec<_> =
            required.iter().filter(|name| is_read_only(name) != Some(true)).cloned().collect();
        // Draft 4 refuses an empty list.
        if kept.is_empty() {
            keywords.remove("required");
        } else {
            keywords["required"] = kept.into();
        }
    }

    fn target(&self, reference: &Json) -> Option<&'a Json> {
        self.document.pointer(reference.as_str()?.strip_prefix('#')?)
    }
}
