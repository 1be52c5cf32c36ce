//! `pollEnrich` and `poll`: a `toD` whose endpoint is a consumer, which puts one message in place of this one.

use arriero_core::options;
use arriero_core::options::{Loader, Millis, Settings, Uri};
use arriero_lang::Usage;
use arriero_syntax::source::{Report, Text};

use super::{
    Address, Category, DynamicOptions, Enrich, EnrichOptions, Send, SendOptions, StepKind, StepType,
};
use crate::{Aggregation, ReadElement, Target, UriTemplate};

pub(super) const STEPS: &[StepType] = &[
    StepType {
        name: "pollEnrich",
        help: "Replaces the body with one file, one message of a `seda` queue or the reply to a GET, from the endpoint that an expression names.",
        options: &[PollOptions::OPTIONS, MergeOptions::OPTIONS, DynamicOptions::OPTIONS],
        category: Category::Poll { has_default_timeout: false },
        load,
    },
    StepType {
        name: "poll",
        help: "Replaces the body with one file, one message of a `seda` queue or the reply to a GET, from a `uri` that may hold Simple.",
        options: &[UriPollOptions::OPTIONS],
        category: Category::Poll { has_default_timeout: true },
        load: poll,
    },
];

options! {
    struct PollOptions {
        /// How long to wait for a message; a negative time is no limit. If none arrives, the body
        /// is null.
        "timeout" => timeout: Millis = "-1",
        /// The variable that takes what arrives, which then leaves the message as it was.
        "variableReceive" => variable_receive: Option<Text>,
    }
}

options! {
    struct UriPollOptions {
        /// How long to wait for a message; a negative time is no limit. If none arrives, the body
        /// is null.
        "timeout" => timeout: Millis = "20000",
        /// The variable that takes what arrives, which then leaves the message as it was.
        "variableReceive" => variable_receive: Option<Text>,
    }
}

options! {
    struct MergeOptions {
        /// What to make of what arrives, as in `enrich`.
        "aggregationStrategy" => aggregation: Option<Aggregation>,
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let merge = MergeOptions::read(settings);
    let poll = PollOptions::read(settings);
    let dynamic = DynamicOptions::read(settings);
    let expression = settings.expression(Usage::Value)?;
    let loader = settings.loader;
    let PollOptions { timeout, variable_receive } = poll?;
    let address = if expression.constant().is_some() {
        let uri = loader.report.ok(Uri::parse(&expression.text, vec![]))?;
        Address::Fixed(Target::polled(uri, timeout, loader))
    } else {
        Address::Dynamic(checked(UriTemplate::of(expression, loader)?, loader), dynamic?)
    };
    let MergeOptions { aggregation } = merge?;
    if aggregation.is_none() {
        return Some(StepKind::Send(Box::new(polling(address, timeout, variable_receive))));
    }
    let options = EnrichOptions {
        aggregation,
        aggregates_failures: false,
        // What was polled is given up only when this exchange ends.
        shares_work: true,
        variable_send: None,
        variable_receive,
    };
    Some(StepKind::Enrich(Box::new(Enrich { send: polling(address, timeout, None), options })))
}

fn poll(settings: &mut Settings) -> Option<StepKind> {
    let options = UriPollOptions::read(settings);
    let loader = settings.loader;
    let text = settings.option::<Text>("uri", None);
    let parameters = settings.pairs("parameters");
    let template = UriTemplate::parse(&text?, parameters?, loader)?;
    let UriPollOptions { timeout, variable_receive } = options?;
    let address = if let Some(uri) = template.uri()
        && template.functions.is_empty()
    {
        Address::Fixed(Target::polled(uri.clone(), timeout, loader))
    } else {
        let mut defaults = Settings::of_options(loader, &settings.owner, None, vec![]);
        Address::Dynamic(checked(template, loader), DynamicOptions::read(&mut defaults)?)
    };
    Some(StepKind::Send(Box::new(polling(address, timeout, variable_receive))))
}

fn polling(address: Address, timeout: Millis, variable_receive: Option<Text>) -> Send {
    let options = SendOptions { pattern: None, variable_send: None, variable_receive };
    Send { address, options, poll_timeout: Some(timeout) }
}

fn checked(template: UriTemplate, loader: Loader) -> UriTemplate {
    if template.check(loader).is_some() {
        refuse_unsupported(&template, loader);
    }
    template
}

/// Loads the endpoint once with made-up data, to learn now whether it can be polled at all.
fn refuse_unsupported(template: &UriTemplate, loader: Loader) {
    let sample = vec!["1".into(); template.functions.len()];
    let (Some(_), Ok(uri)) = (template.uri(), template.fill(&sample, loader.config)) else {
        return;
    };
    let span = uri.scheme.span();
    let report = Report::default();
    Target::polled(uri, Millis(0), Loader { report: &report, ..loader });
    let mut refusals = report.finish();
    refusals.retain(|error| error.problem.is_unsupported() && error.span == span);
    for error in refusals {
        loader.report.add(error);
    }
}
