//! `pollEnrich`: a `toD` whose endpoint is a consumer, which puts one message in place of this one.

use super::{Address, DynamicOptions, Send, SendOptions, StepKind, StepType};
use crate::lang::Usage;
use crate::model::{Target, UriTemplate};
use crate::options;
use crate::options::{Loader, Millis, Settings, Uri};
use crate::source::{Diagnostic, Report, Text};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "pollEnrich",
    help: "Replaces the body with one file from the endpoint that an expression names.",
    options: &[PollOptions::OPTIONS, DynamicOptions::OPTIONS],
    load,
}];

options! {
    struct PollOptions {
        /// How long to wait for a file; a negative time is no limit. Without one, the body is null.
        "timeout" => timeout: Millis = "-1",
        /// The variable that takes the file, which then leaves the message as it was.
        "variableReceive" => variable_receive: Option<Text>,
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let (poll, dynamic) = (PollOptions::read(settings), DynamicOptions::read(settings));
    let (expression, loader) = (settings.expression(Usage::Value)?, settings.loader);
    let PollOptions { timeout, variable_receive } = poll?;
    let address = if expression.constant().is_some() {
        let uri = loader.report.ok(Uri::parse(&expression.text, vec![]))?;
        Address::Fixed(Target::polled(uri, timeout, loader))
    } else {
        let template = UriTemplate::of(expression, loader)?;
        if template.check(loader).is_some() {
            refuse_unsupported(&template, loader);
        }
        Address::Dynamic(template, dynamic?)
    };
    let options = SendOptions { pattern: None, variable_send: None, variable_receive };
    Some(StepKind::Send(Box::new(Send { address, options, poll_timeout: Some(timeout) })))
}

/// Loads the endpoint once with made-up data, to learn now whether it can be polled at all.
fn refuse_unsupported(template: &UriTemplate, loader: Loader) {
    let sample = vec!["1".into(); template.functions.len()];
    let (Some(_), Ok(uri)) = (template.uri(), template.fill(&sample)) else { return };
    let (span, report) = (uri.scheme.span(), Report::default());
    Target::polled(uri, Millis(0), Loader { report: &report, ..loader });
    let mut refusals = report.finish();
    refusals.retain(|error| error.rule == Diagnostic::UNSUPPORTED && error.span == span);
    refusals.into_iter().for_each(|error| loader.report.add(error));
}
