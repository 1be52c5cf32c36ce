//! `mustache`: fills a template kept in a file.
//!
//! The renderer is our own because the output must match mustache.java byte for byte. That library
//! departs from the Mustache specification, which the crates follow, in white space and escaping.

mod parse;
mod render;

use std::sync::Arc;

use arriero_core::endpoint::{
    Component, Delivery, Processor, ProducerConfig, Reply, Side, Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options;
use arriero_core::options::{Settings, Uri};
use arriero_core::value::{Charset, Fault};
use arriero_syntax::source::Text;

use self::parse::Syntax;
use super::resource::{self, Resource, ResourceOptions};

pub static COMPONENT: Component = Component {
    schemes: &["mustache"],
    help: "Sets the body to a Mustache template in a file, filled from the message.",
    producer: Some(Side { options: &[Options::OPTIONS, ResourceOptions::OPTIONS], load }),
    consumer: None,
    bean: None,
    escape: resource::escape,
    bean_classes: &[],
    traits: Traits { reply: |_| Reply::Text, ..Traits::LOCAL },
};

static RESOURCE_URI: Name = Name::known("MustacheResourceUri");

options! {
    struct Options {
        /// The one or two characters that open a tag.
        "startDelimiter" => open: Option<Text>,
        /// The one or two characters that close a tag.
        "endDelimiter" => close: Option<Text>,
        /// The character set that the template is saved in.
        "encoding" => charset: Charset = "UTF-8",
        /// Whether the template also sees `exchangeProperty`.
        "allowContextMapAll" => with_properties: bool = "false",
    }
}

#[derive(Debug)]
struct MustacheProducer(Resource<Syntax>);

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings);
    let reading = ResourceOptions::read(settings);
    let Options { open, close, charset, with_properties } = options?;
    let loader = settings.loader;
    let delimiters = match (open, close) {
        (None, None) => ["{{".into(), "}}".into()],
        (Some(open), Some(close)) => loader.report.ok(parse::delimiters(&open, &close))?,
        (None, _) => return settings.missing("startDelimiter"),
        (_, None) => return settings.missing("endDelimiter"),
    };
    let syntax = Syntax { delimiters, with_properties, charset };
    Some(Arc::new(MustacheProducer(Resource::load(syntax, &uri.path, &reading?, loader)?)))
}

impl ProducerConfig for MustacheProducer {
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Inline(self))
    }

    /// Only a template that names the body reads it.
    fn takes_stored_body(&self) -> bool {
        true
    }
}

impl Processor for MustacheProducer {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let MustacheProducer(resource) = self;
        let other = resource.chosen_by(&RESOURCE_URI, exchange).and_then(|name| name.to_text());
        let template = match other {
            Some(name) => resource.read(&name, &exchange.context.config)?,
            None => resource.get(exchange)?,
        };
        let text = template.render(exchange)?;
        exchange.message.set_body(text);
        if resource.from_header {
            exchange.message.headers.remove(&RESOURCE_URI);
        }
        resource.forget_header(exchange);
        Ok(())
    }
}
