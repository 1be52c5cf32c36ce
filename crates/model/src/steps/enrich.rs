//! `enrich` and `wireTap`: sends of a copy of the message.

use arriero_core::options;
use arriero_core::options::{Settings, Uri};
use arriero_lang::{Usage, simple};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::{Address, Category, DynamicOptions, Send, SendOptions, StepKind, StepType};
use crate::address_list::load_unless_ignored;
use crate::{Aggregation, ReadElement, Target, UriTemplate};

pub(super) const STEPS: &[StepType] = &[
    StepType {
        name: "enrich",
        help: "Sends a copy to the endpoint that an expression names, and takes the reply.",
        options: &[EnrichOptions::OPTIONS, DynamicOptions::OPTIONS],
        category: Category::Send,
        load: enrich,
    },
    StepType {
        name: "wireTap",
        help: "Sends a copy to an endpoint, and goes on without waiting. A shutdown waits for it.",
        options: &[TapOptions::OPTIONS, DynamicOptions::OPTIONS],
        category: Category::Send,
        load: wire_tap,
    },
];

/// An `enrich`, or a `pollEnrich` with a strategy.
#[derive(Debug)]
pub struct Enrich {
    /// What is done with the copy.
    pub send: Send,
    pub options: EnrichOptions,
}

/// A `wireTap`.
#[derive(Debug)]
pub struct WireTap {
    /// What is done with the copy.
    pub send: Send,
    pub options: TapOptions,
}

options! {
    /// The options of `enrich`.
    pub struct EnrichOptions {
        /// What to make of the reply; by default it replaces the message. The strategies that
        /// gather leave their result in the property `CamelGroupedExchange`.
        "aggregationStrategy" => aggregation: Option<Aggregation>,
        /// Whether the strategy also gets a call that has failed.
        "aggregateOnException" => aggregates_failures: bool = "false",
        /// Whether the copy's original message and completion are those of this exchange.
        "shareUnitOfWork" => shares_work: bool = "false",
        /// The variable whose value is sent as the body.
        "variableSend" => variable_send: Option<Text>,
        /// The variable that takes the reply, which then leaves the message as it was.
        "variableReceive" => variable_receive: Option<Text>,
    }
}

options! {
    /// The options of `wireTap`.
    pub struct TapOptions {
        /// Whether a copy of the message is sent; if not, an empty message is.
        "copy" => copies: bool = "true",
        /// Whether Simple in the URI is evaluated.
        "dynamicUri" => is_dynamic: bool = "true",
        /// The variable whose value is sent as the body.
        "variableSend" => variable_send: Option<Text>,
    }
}

fn enrich(settings: &mut Settings) -> Option<StepKind> {
    let options = EnrichOptions::read(settings);
    let dynamic = DynamicOptions::read(settings);
    let expression = settings.expression(Usage::Value)?;
    let loader = settings.loader;
    let options = options?;
    let dynamic = dynamic?;
    let address = match expression.constant() {
        Some(_) => fixed(Uri::parse(&expression.text, vec![]), dynamic, settings)?,
        None => Address::Dynamic(UriTemplate::of(expression, loader)?.for_sending(loader), dynamic),
    };
    let send = sending(address, &options.variable_send);
    Some(StepKind::Enrich(Box::new(Enrich { send, options })))
}

fn wire_tap(settings: &mut Settings) -> Option<StepKind> {
    let options = TapOptions::read(settings);
    let dynamic = DynamicOptions::read(settings);
    if let Some((key, _)) = settings.entry("variableReceive") {
        let message = "`wireTap` waits for no reply, so it takes no `variableReceive`";
        settings.refuse::<()>(Problem::InvalidValue, key.span(), message);
    }
    let text = settings.option::<Text>("uri", None);
    let parameters = settings.pairs("parameters");
    let options = options?;
    let dynamic = dynamic?;
    let text = text?;
    let parameters = parameters?;
    let mut texts = std::iter::once(&text).chain(parameters.iter().map(|(_, value)| value));
    let address = if options.is_dynamic && texts.any(|text| simple::has_function(text)) {
        let template = UriTemplate::parse(&text, parameters, settings.loader)?;
        Address::Dynamic(template.for_sending(settings.loader), dynamic)
    } else {
        fixed(Uri::parse(&text, parameters), dynamic, settings)?
    };
    let send = sending(address, &options.variable_send);
    Some(StepKind::WireTap(Box::new(WireTap { send, options })))
}

/// An address with no message data in it, which is loaded now.
fn fixed(
    uri: Result<Uri, Diagnostic>,
    options: DynamicOptions,
    settings: &Settings,
) -> Option<Address> {
    // A component that is not allowed fails each message, as it does in Camel.
    if let Some(uri) = uri.as_ref().ok().filter(|uri| !options.allows(&uri.scheme)) {
        return Some(Address::Dynamic(UriTemplate::fixed(uri.clone()), options));
    }
    let target = load_unless_ignored(options.ignores_invalid, settings.loader, |loader| {
        Some(Target::producer(loader.report.ok(uri)?, loader))
    });
    match target {
        None if options.ignores_invalid => Some(Address::Dynamic(UriTemplate::empty(), options)),
        target => target.map(Address::Fixed),
    }
}

fn sending(address: Address, variable: &Option<Text>) -> Send {
    let options =
        SendOptions { pattern: None, variable_send: variable.clone(), variable_receive: None };
    Send { address, options, poll_timeout: None }
}
