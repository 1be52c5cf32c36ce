//! A mapping as an expression over a JSON body, which is how `arriero eval` tries one.

use arriero_core::exchange::Exchange;
use arriero_core::options::Loader;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, Value, json};
use arriero_lang::{Evaluate, Expression};
use arriero_syntax::source::{Diagnostic, Text};

use super::mapping::{Jsonata, Mapping};
use crate::resource::Compiler;

/// Compiles a mapping, or `resource:` and the file that holds one.
pub fn expression(text: &Text, loader: Loader) -> Option<Expression> {
    let mapping = match text.strip_prefix("resource:").map(|name| text.part(name)) {
        Some(name) => {
            let source = loader.resource(&name)?;
            let mapping = Jsonata.compile(&Text::of_resource(&source), loader.config);
            mapping.map_err(|it| Diagnostic { span: name.span(), ..it.in_resource(&name, &source) })
        }
        None => Jsonata.compile(text, loader.config),
    };
    Some(Expression::new(text, loader.report.ok(mapping)?))
}

impl Evaluate for Mapping {
    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let deepest = exchange.context.config.limits.json_depth;
        let input = match exchange.body() {
            body if body.is_text_or_bytes() => {
                json::parse_body(&exchange.readable(body.clone())?, deepest)?
            }
            body => body.clone(),
        };
        Ok(JsonNode(Mapping::evaluate(self, &input, &exchange.context)?).into())
    }
}
