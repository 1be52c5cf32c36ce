//! `jsonata`: maps JSON to JSON with an expression kept in a file.

mod copies;
mod expression;
mod linear;
mod mapping;
mod marks;
mod replace;
mod replacements;
mod sorts;
mod values;
mod wide;

use std::sync::Arc;

use arriero_core::endpoint::{
    Component, Delivery, Fails, Input, Processor, ProducerConfig, Reply, Side, Traits, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::options::{Settings, Uri};
use arriero_core::value::json::{JsonNode, Style};
use arriero_core::value::xml::XmlNodes;
use arriero_core::value::{Fault, Value, ValueKind, json};
use arriero_core::{choices, fault, options};

pub use self::expression::expression;
use self::mapping::Jsonata;
use super::resource::{self, Resource, ResourceOptions};

pub static COMPONENT: Component = Component {
    schemes: &["jsonata"],
    help: "Transforms the body with the JSONata expression in a file.",
    producer: Some(Side { options: &[Options::OPTIONS, ResourceOptions::OPTIONS], load }),
    consumer: None,
    bean: None,
    escape: resource::escape,
    bean_classes: &[],
    traits: Traits {
        input: |uri| if is_json_text(uri, "inputType") { Input::Document } else { Input::Anything },
        reply: |uri| if is_json_text(uri, "outputType") { Reply::Text } else { Reply::Value },
        fails: Fails::OnBadData,
        ..Traits::LOCAL
    },
};

fn is_json_text(uri: &Uri, option: &str) -> bool {
    uri.option(option).is_some_and(|form| form == "JsonString")
}

choices! {
    enum Form {
        Jackson = "Jackson",
        JsonString = "JsonString",
    }
}

options! {
    struct Options {
        /// Whether the body is maps and lists (`Jackson`) or JSON text (`JsonString`).
        "inputType" => input: Form = "Jackson",
        /// Whether the result is a `JsonNode` (`Jackson`) or JSON text (`JsonString`).
        "outputType" => output: Form = "Jackson",
        /// Whether a result in text is indented.
        "prettyPrint" => pretty: bool = "false",
        /// Has no effect, as in Camel: an expression sees only the body.
        "allowContextMapAll" => _context_map: bool = "false",
    }
}

#[derive(Debug)]
struct JsonataProducer {
    mapping: Resource<Jsonata>,
    options: Options,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings);
    let reading = ResourceOptions::read(settings);
    let mapping = Resource::load(Jsonata, &uri.path, &reading?, settings.loader)?;
    Some(Arc::new(JsonataProducer { mapping, options: options? }))
}

impl ProducerConfig for JsonataProducer {
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Inline(self))
    }
}

impl Processor for JsonataProducer {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let mapping = self.mapping.get(exchange)?;
        let input = match (self.options.input, exchange.body()) {
            (Form::JsonString, body) if ValueKind::of(body).is_payload() => {
                let deepest = exchange.context.config.limits.json_depth;
                exchange.json(|body| json::parse_body(body, deepest))?
            }
            (Form::JsonString, _) => return Err(wrong_input(exchange.body(), Form::Jackson)),
            (Form::Jackson, body)
                if body.as_bytes().is_some() || body.as_object::<XmlNodes>().is_some() =>
            {
                let unwritable = json::marshal(body, Style::default()).err();
                return Err(unwritable
                    .into_iter()
                    .fold(wrong_input(body, Form::JsonString), Fault::caused_by));
            }
            (Form::Jackson, _) => exchange.body(),
        };
        let output = mapping.evaluate(&input.clone(), &exchange.context)?;
        match self.options.output {
            Form::Jackson => {
                exchange.message.set_body(JsonNode(output));
            }
            Form::JsonString => {
                let text = Style { pretty: self.options.pretty, ..Style::default() }.text(&output);
                exchange.message.set_body(text);
                // A mapping is nearly always followed by a step that parses its result.
                exchange.message.json(|_| Ok(output))?;
            }
        }
        self.mapping.forget_header(exchange);
        Ok(())
    }
}

fn wrong_input(body: &Value, needed: Form) -> Fault {
    let class = body.class_name();
    fault!("java.lang.IllegalArgumentException", "A body of {class} needs `inputType: {needed}`")
}
