//! Endpoints whose options do not do what they seem to.

use arriero_core::endpoint::Fails;
use arriero_core::options::Uri;
use arriero_model::StepKind;
use arriero_syntax::source::{Report, Text};

use super::references::property_as_function;
use super::{ERROR, HINT, Rule, WARNING, unproved};
use crate::analysis::sql::through_braces;
use crate::analysis::{App, Site};

use arriero_model::steps::Category;

pub(super) static RULES: &[&Rule] =
    &[&ENDPOINT_OPTION, &EXPRESSION_IN_TO, &POLL_FOREVER, &POISON_FILE];

static ENDPOINT_OPTION: Rule = Rule {
    name: "endpoint-option",
    level: ERROR,
    what: "An option that the component does not have, an option of `from` in a `to` or the \
           reverse, or a URI with both `?` and `parameters`.",
    why: "Camel refuses an unknown option. It ignores an option of the other side, so that is \
          only a warning. The query parameters of an HTTP call are not options, and are not \
          reported.",
    example: "- to: kafka:orders?brokres=localhost:9092",
    instead: "- to: kafka:orders?brokers=localhost:9092",
    has_safe_fix: true,
    reports_missing_name: false,
    check: wrong_side,
};

static EXPRESSION_IN_TO: Rule = Rule {
    name: "expression-in-to",
    level: ERROR,
    what: "`${…}` in the address of a `to`.",
    why: "Only `toD` evaluates its address; `to` uses the text as it is written. Nothing is \
          reported for components that evaluate Simple themselves, or for options such as \
          `fileName`.",
    example: "- to: http://members/cards/${header.card}",
    instead: "- toD: http://members/cards/${header.card}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: expression_in_to,
};

static POLL_FOREVER: Rule = Rule {
    name: "poll-forever",
    level: WARNING,
    what: "A `pollEnrich` with no `timeout`, or with `noop=true` and no `idempotent=false`.",
    why: "By default `pollEnrich` waits for ever. With `noop=true` it also remembers the files \
          that it has read, so the second message finds no file.",
    example: "- pollEnrich:
    constant: file:tables?fileName=fees.csv&noop=true",
    instead: "- pollEnrich:
    constant: file:tables?fileName=fees.csv&noop=true&idempotent=false
    timeout: 5000",
    has_safe_fix: false,
    reports_missing_name: false,
    check: poll_forever,
};

static POISON_FILE: Rule = Rule {
    name: "poison-file",
    level: HINT,
    what: "A route that reads files and can fail, with no `moveFailed` and no error handler.",
    why: "A file that fails stays where it is, and is tried again and again. Nothing is reported \
          with `noop=true`.",
    example: "- from:
    uri: file:inbox
    steps:
      - unmarshal: {json: {}}",
    instead: "- from:
    uri: file:inbox?moveFailed=.failed
    steps:
      - unmarshal: {json: {}}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: poison_file,
};

fn wrong_side(app: &App, report: &Report) {
    let consumers = app.units.iter().filter_map(|unit| Some((unit.source()?, true)));
    let producers = app.sites.iter().filter_map(|site| Some((site.send().and(site.uri)?, false)));
    // Both ends of a queue are often given one URI, and the first to start sets it up.
    for (uri, consumes) in consumers.chain(producers).filter(|(uri, _)| !app.is_internal(uri)) {
        for (name, _) in &uri.options {
            let Some(entry) = uri.described(name) else { continue };
            if entry.is_for_other_side(consumes) {
                let (here, there) = if consumes { ("from", "to") } else { ("to", "from") };
                let message = format!("`{name}` does nothing in a `{here}`");
                let help = format!("it is an option of `{}` in a `{there}`", uri.scheme);
                report.add(unproved(ENDPOINT_OPTION.at(name.span(), message).help(help)));
            }
        }
    }
}

fn expression_in_to(app: &App, report: &Report) {
    for site in &app.sites {
        let Some(target) = site.send().and(site.step.target()) else { continue };
        let uri = &target.uri;
        let mut texts = Vec::new();
        if !site.traits.reads_simple_in_path {
            texts.push(&uri.path);
        }
        if site.traits.calls_http() {
            texts.extend(uri.options.iter().map(|(_, value)| value));
        }
        let Some(function) = texts.into_iter().find_map(first_function) else {
            continue;
        };
        let properties = &app.program.config.properties;
        report.add(property_as_function(&function, function.span(), properties).unwrap_or_else(
            || {
                let finding = EXPRESSION_IN_TO.at(function.span(), "`to` does not evaluate `${…}`");
                finding.help("write `toD` in place of `to`")
            },
        ));
    }
}

/// The first `${…}` in a text.
pub(super) fn first_function(text: &Text) -> Option<Text> {
    let start = text.find("${")?;
    Some(text.slice(start..start + through_braces(&text[start..])))
}

fn poll_forever(app: &App, report: &Report) {
    for site in app
        .sites
        .iter()
        .filter(|site| site.step.category == Category::Poll { has_default_timeout: false })
    {
        if !site.step.has("timeout") {
            let finding = POLL_FOREVER
                .at(site.step.name.span(), "this waits without end if there is nothing to take");
            report.add(finding.help("give it a `timeout`, in milliseconds"));
        }
        let runs_once = app.units[site.unit]
            .source()
            .and_then(|uri| uri.option("repeatCount"))
            .is_some_and(|it| it == "1");
        let is_fixed = site.template.is_none_or(|template| template.functions.is_empty());
        let remembers = |uri: &&Uri| uri.is_on("noop") && uri.option("idempotent").is_none();
        if let Some(noop) = site.uri.filter(remembers).and_then(|uri| uri.option("noop"))
            && is_fixed
            && !runs_once
        {
            let finding =
                POLL_FOREVER.at(noop.span(), "with `noop`, only the first message gets the file");
            report.add(finding.help("add `idempotent=false`"));
        }
    }
}

fn poison_file(app: &App, report: &Report) {
    let can_fail = |site: &Site| {
        !site.in_try
            && (matches!(site.step.kind, StepKind::Unmarshal(_) | StepKind::Throw(_))
                || site.sends_to(|it| it.fails == Fails::OnBadData).is_some())
    };
    for (route, unit) in app.routes().filter(|(_, unit)| !unit.is_template()) {
        let Some(uri) = unit.source().filter(|uri| app.traits(uri).rereads_failed_files) else {
            continue;
        };
        let handles_failed_files =
            ["moveFailed", "preMove", "noop"].iter().any(|it| uri.option(it).is_some())
                || route.recovery.dead_letter().is_some()
                || route
                    .recovery
                    .clauses
                    .iter()
                    .any(|it| it.handled.is_some() || it.continued.is_some());
        if let Some(site) = app.sites_of(unit).iter().find(|site| can_fail(site))
            && !handles_failed_files
        {
            let finding = POISON_FILE.at(uri.span(), "a file that fails is read again and again");
            let finding = finding.related(site.step.name.span(), "this step can fail");
            report.add(finding.help("add `moveFailed=.error`"));
        }
    }
}
