//! `json-validator`: fails a message that breaks a JSON Schema.

use std::sync::Arc;

use arriero_core::endpoint::{
    Component, Delivery, Fails, Input, Processor, ProducerConfig, Reply, Side, Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options::{Config, Settings, Uri};
use arriero_core::value::{Fault, Value, ValueKind, json};
use arriero_core::{class, difference, fault, options};
use arriero_schema::{FEATURE, Schema, Violation};
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

use super::resource::{self, Compiler, Resource, ResourceOptions};

pub static COMPONENT: Component = Component {
    schemes: &["json-validator"],
    help: "Fails a message that breaks the JSON Schema in a file.",
    producer: Some(Side { options: &[Options::OPTIONS], load }),
    consumer: None,
    bean: None,
    escape: resource::escape,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&FEATURE),
        input: |uri| match (uri.option("headerName"), uri.option("failOnNullBody")) {
            (None, None) => Input::Document,
            _ => Input::Anything,
        },
        reply: |_| Reply::Unchanged,
        fails: Fails::OnBadData,
        ..Traits::LOCAL
    },
};

options! {
    struct Options {
        /// The header to check in place of the body.
        "headerName" => header: Option<EcoString>,
        /// Whether a null body fails.
        "failOnNullBody" => needs_body: bool = "true",
        /// Whether a message without that header fails.
        "failOnNullHeader" => needs_header: bool = "true",
        /// Has no effect, as in Camel: the schema is read once.
        "contentCache" => _is_cached: bool = "true",
    }
}

/// Compiles the schema with this name.
#[derive(Debug)]
struct SchemaFile(EcoString);

impl Compiler for SchemaFile {
    type Compiled = Schema;

    /// No header replaces a schema.
    const HEADER: Name = Name::known("");

    fn compile(&self, text: &Text, config: &Config) -> Result<Schema, Diagnostic> {
        Schema::parse(text, &self.0, &config.files, text.span())
    }
}

#[derive(Debug)]
struct Validator {
    schema: Resource<SchemaFile>,
    header: Option<Name>,
    options: Options,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings);
    let once = ResourceOptions { cache: true, from_header: false };
    let schema =
        Resource::load(SchemaFile(uri.path.value().clone()), &uri.path, &once, settings.loader)?;
    let options = options?;
    Some(Arc::new(Validator { schema, header: options.header.clone().map(Name::new), options }))
}

impl ProducerConfig for Validator {
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Inline(self))
    }
}

impl Processor for Validator {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let schema = self.schema.get(exchange)?;
        let deepest = exchange.context.config.limits.json_depth;
        let parse = |content: &Value| match content {
            text if text.is_text_or_bytes() => json::parse_body(text, deepest),
            other => json::parse_body(&other.to_payload()?.into(), deepest),
        };
        let content = match &self.header {
            Some(name) => exchange.message.headers.get(name).unwrap_or(&Value::Null),
            None => exchange.body(),
        };
        if content.is_null() {
            return self.check_absence(exchange);
        }
        // The message keeps its parsed body for the steps that follow.
        let checked = if self.header.is_none() && ValueKind::of(content).is_payload() {
            exchange.json(parse).map(|json| schema.check(json))
        } else {
            parse(content).map(|json| schema.check(&json))
        };
        match checked {
            Ok(violations) => match &violations?[..] {
                [] => Ok(()),
                some => Err(broken(some, exchange)),
            },
            Err(cause) => {
                let why = cause.message().cloned().unwrap_or_default();
                let fault = failure(&why, &[], exchange);
                // To Camel, an empty document is one that breaks the schema.
                let empty = class!("com.fasterxml.jackson.databind.exc.MismatchedInputException");
                Err(if cause.class() == empty { fault } else { fault.caused_by(cause) })
            }
        }
    }
}

impl Validator {
    fn check_absence(&self, exchange: &Exchange) -> Result<(), Fault> {
        match &self.options.header {
            Some(name) if self.options.needs_header => Err(fault!(
                "org.apache.camel.component.jsonvalidator.NoJsonHeaderValidationException",
                "No JSON header \"{name}\" could be found on the input message. Exchange[{}]",
                exchange.id()
            )),
            None if self.options.needs_body => Err(fault!(
                "org.apache.camel.component.jsonvalidator.NoJsonBodyValidationException",
                "No JSON body could be found on the input message. Exchange[{}]",
                exchange.id()
            )),
            _ => Ok(()),
        }
    }
}

fn broken(violations: &[Violation], exchange: &Exchange) -> Fault {
    let count = violations.len();
    let why =
        format!("JSON validation error with {count} errors:\n{}", Violation::lines(violations));
    let fault = failure(&why, violations, exchange);
    match violations {
        [only] if only.is_worded_as_camel => fault,
        // Camel may list several in another order.
        _ => fault.with_other_message_in_camel(&difference::EXCEPTION_TEXT),
    }
}

fn failure(why: &str, violations: &[Violation], exchange: &Exchange) -> Fault {
    let errors = violations.iter().map(|violation| Value::Object(Arc::new(violation.clone())));
    fault!(
        "org.apache.camel.component.jsonvalidator.JsonValidationException",
        "{why}. Exchange[{}]",
        exchange.id()
    )
    .with("numberOfErrors", Value::integer(violations.len() as i64))
    .with("errors", errors.collect::<Vec<_>>())
}
