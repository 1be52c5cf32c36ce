//! Checks the parameters and the body of a request against the schemas of its contract.

use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::options::Loader;
use arriero_core::value::{Fault, Value, json};
use arriero_schema::{FEATURE, Schema, Violation};
use arriero_syntax::source::Text;
use serde_json::Value as Json;

use super::contract::ContractOperation;
use super::standalone::standalone;
use super::validation::{header, is_blank};

/// The schemas of one operation.
#[derive(Default)]
pub struct RequestSchemas {
    parameters: Vec<Parameter>,
    /// By media type, for those that are JSON.
    bodies: Vec<(String, Schema)>,
    /// The other media types that the operation takes.
    other_types: Vec<String>,
}

struct Parameter {
    name: Name,
    schema: Schema,
    is_list: bool,
    /// Whether its text, or that of each item, stands for a number or a boolean.
    is_typed: bool,
}

impl ContractOperation<'_> {
    /// Compiles its schemas. `name` is that of the contract.
    pub fn schemas(&self, name: &Text, loader: Loader) -> Option<RequestSchemas> {
        let compile = |schema: &Json| {
            FEATURE.require(name.span(), loader.config);
            let document = standalone(schema, &self.contract.document);
            loader.report.ok(Schema::new(document, name, &loader.config.files, name.span()))
        };
        let mut schemas = RequestSchemas::default();
        for parameter in self.parameters().filter(|it| it["in"] != "cookie") {
            let (Some(own_name), Some(schema)) =
                (parameter["name"].as_str(), parameter.get("schema"))
            else {
                continue;
            };
            // An operation's own parameter replaces the one of its path.
            schemas.parameters.retain(|earlier| *earlier.name != *own_name);
            let whole = self.contract.follow(schema);
            let is_list = has_type(whole, "array");
            let item = if is_list { self.contract.follow(&whole["items"]) } else { whole };
            let is_typed = ["integer", "number", "boolean"].iter().any(|it| has_type(item, it));
            // Only these can be read back from the text of a request.
            let is_plain = parameter.get("style").is_none_or(|it| it == "form" || it == "simple");
            if is_plain && (is_typed || has_type(item, "string") || item.get("enum").is_some()) {
                let schema = compile(schema)?;
                schemas.parameters.push(Parameter {
                    name: Name::new(own_name),
                    schema,
                    is_list,
                    is_typed,
                });
            }
        }
        for (media_type, content) in self.body()["content"].as_object().into_iter().flatten() {
            match content.get("schema").filter(|_| media_type.contains("json")) {
                Some(schema) => schemas.bodies.push((essence(media_type), compile(schema)?)),
                None => schemas.other_types.push(essence(media_type)),
            }
        }
        Some(schemas)
    }
}

impl RequestSchemas {
    /// What is wrong with a request, with one line for each thing, if anything is.
    pub(crate) fn check(&self, exchange: &mut Exchange) -> Result<Option<String>, Fault> {
        let mut violations = Vec::new();
        for parameter in &self.parameters {
            let Some(value) = exchange.message.headers.get(&parameter.name) else { continue };
            let found = parameter.schema.check(&parameter.read(value))?.into_iter();
            violations.extend(found.map(|violation| Violation {
                message: violation.message.replacen("$", &parameter.name, 1),
                ..violation
            }));
        }
        if let Some(schema) = self.body_schema(exchange) {
            let deepest = exchange.context.config.limits.json_depth;
            match exchange.json(|body| json::parse_body(body, deepest)) {
                Ok(body) => violations.extend(schema.check(body)?),
                Err(_) => return Ok(Some("Invalid JSon payload.".into())),
            }
        }
        Ok((!violations.is_empty()).then(|| Violation::lines(&violations)))
    }

    /// Leaving out the type, or naming a vague one, does not avoid the check.
    fn body_schema(&self, exchange: &Exchange) -> Option<&Schema> {
        let first = self.bodies.first().filter(|_| !is_blank(exchange.body()))?;
        let stated = essence(header(exchange, &names::CONTENT_TYPE).unwrap_or_default());
        let own = self.bodies.iter().find(|(media_type, _)| *media_type == stated);
        let is_other = self.other_types.contains(&stated);
        own.or((!is_other).then_some(first)).map(|(_, schema)| schema)
    }
}

impl Parameter {
    /// The JSON that a header's text stands for.
    fn read(&self, value: &Value) -> Value {
        let item = |text: &str| {
            let typed = self.is_typed.then(|| json::parse(text.as_bytes()).ok());
            typed.flatten().unwrap_or_else(|| text.into())
        };
        match value {
            Value::Str(text) if self.is_list => {
                text.split(',').map(item).collect::<Vec<_>>().into()
            }
            Value::List(items) => {
                items.iter().map(|it| item(&it.to_string())).collect::<Vec<_>>().into()
            }
            other => item(&other.to_string()),
        }
    }
}

fn has_type(schema: &Json, name: &str) -> bool {
    let types = &schema["type"];
    types == name || types.as_array().is_some_and(|types| types.iter().any(|it| it == name))
}

fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}
