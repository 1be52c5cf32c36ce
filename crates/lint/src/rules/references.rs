//! Names that lead nowhere: of routes, beans, route configurations and properties.

use arriero_core::options::{BeanRef, Properties, Uri};
use arriero_model::steps::Category;
use arriero_model::{Hook, HookKind, NamePattern, StepKind, UriTemplate};
use arriero_syntax::source::{Diagnostic, Report, Span, Text};

use super::{ERROR, Rule, unproved};
use crate::analysis::{App, Site};

pub(super) static RULES: &[&Rule] = &[&NO_CONSUMER, &DANGLING_REFERENCE, &PLACEHOLDER];

static NO_CONSUMER: Rule = Rule {
    name: "no-consumer",
    level: ERROR,
    what: "A `direct:` or `seda:` name that no route reads from.",
    why: "A `direct` call waits 30 seconds and then fails. A send to `seda` fails in arriero, and \
          in Camel the messages pile up unread. Nothing is reported if Java, a template or \
          a placeholder could supply the route.",
    example: "- from:
    uri: timer:tick
    steps:
      - to: direct:sav-order
- from:
    uri: direct:save-order
    steps: [{log: saved}]",
    instead: "- from:
    uri: timer:tick
    steps:
      - to: direct:save-order
- from:
    uri: direct:save-order
    steps: [{log: saved}]",
    has_safe_fix: true,
    reports_missing_name: true,
    check: no_consumer,
};

static DANGLING_REFERENCE: Rule = Rule {
    name: "dangling-reference",
    level: ERROR,
    what: "A bean, data source or `routeConfigurationId` that nothing declares, or an `sql:` step \
           with no data source to use.",
    why: "Camel refuses to start if a bean is missing. If a configuration is missing, Camel runs \
          the route without its error handling, so that is a warning unless it is a likely \
          misspelling. Nothing is reported if Java code or a framework could supply the name.",
    example: "- routeConfiguration:
    id: with-retries
    errorHandler:
      defaultErrorHandler:
        redeliveryPolicy: {maximumRedeliveries: 3}
- route:
    routeConfigurationId: with-retrys
    from:
      uri: direct:send
      steps: [{to: \"log:sent\"}]",
    instead: "- routeConfiguration:
    id: with-retries
    errorHandler:
      defaultErrorHandler:
        redeliveryPolicy: {maximumRedeliveries: 3}
- route:
    routeConfigurationId: with-retries
    from:
      uri: direct:send
      steps: [{to: \"log:sent\"}]",
    has_safe_fix: true,
    reports_missing_name: true,
    check: dangling_reference,
};

static PLACEHOLDER: Rule = Rule {
    name: "placeholder",
    level: ERROR,
    what: "A `{{key}}` that no properties file defines, or `${key}` where `{{key}}` was meant.",
    why: "Camel refuses to start, unless the deployment supplies the property. So only a likely \
          misspelling is an error; the rest are warnings, and not even that beside Java code or \
          with no properties file. Nothing is reported for a placeholder that has a default, is \
          optional or starts with `env:`, or for a key that any profile defines.",
    example: "- log: \"Calling {{stock.ulr}}\"
=== application.properties
stock.url = http://stock",
    instead: "- log: \"Calling {{stock.url}}\"
=== application.properties
stock.url = http://stock",
    has_safe_fix: false,
    reports_missing_name: true,
    check: super::REPORTED_ELSEWHERE,
};

/// The finding for `${key}` at `span`, if `key` is a property.
pub(crate) fn property_as_function(
    written: &str,
    span: Span,
    properties: &Properties,
) -> Option<Diagnostic> {
    let key = written.strip_prefix("${")?.strip_suffix('}')?;
    properties.get(key)?;
    let placeholder = format!("{{{{{key}}}}}");
    let finding = PLACEHOLDER.at(span, format!("`{key}` is a property, not a Simple function"));
    Some(finding.help(format!("write `{placeholder}`")))
}

fn no_consumer(app: &App, report: &Report) {
    let sources = || app.units.iter().filter_map(|unit| unit.source());
    let has_placeholder = |uri: &Uri| uri.scheme.contains("{{") || uri.path.contains("{{");
    let takes_sends =
        |hook: &Hook| matches!(hook.kind, HookKind::InterceptSend { skips: true, .. });
    if app.is_incomplete
        || app.hooks().any(takes_sends)
        || sources()
            .any(|uri| has_placeholder(uri) && (app.is_internal(uri) || uri.scheme.contains("{{")))
    {
        return;
    }
    let is_fixed = |site: &&Site| {
        let is_computed = site.uri.is_some_and(|uri| UriTemplate::is_marked(&uri.path));
        !is_computed && !app.units[site.unit].is_template()
    };
    // What a `pollEnrich` takes from a queue needs no route.
    let (polls, sends): (Vec<_>, Vec<_>) = app
        .sites
        .iter()
        .filter(is_fixed)
        .partition(|site| matches!(site.step.category, Category::Poll { .. }));
    let has_polls = polls.iter().any(|site| site.uri.is_none_or(|uri| app.is_internal(uri)));
    let sent_to = sends.into_iter().flat_map(|site| site.uri.into_iter().chain(site.listed()));
    for uri in sent_to.chain(app.dead_letters()) {
        let is_optional = uri.is_on("discardIfNoConsumers")
            || uri.option("failIfNoConsumers").is_some_and(|it| it == "false")
            || (has_polls && app.traits(uri).is_queue());
        if !app.is_internal(uri)
            || has_placeholder(uri)
            || is_optional
            || !app.consumers(uri).is_empty()
        {
            continue;
        }
        let scheme = &uri.scheme;
        let name = &uri.path;
        let finding = NO_CONSUMER.at(name.span(), format!("no route reads from `{scheme}:{name}`"));
        let read = || sources().filter(|it| app.is_internal(it));
        report.add(match read().find(|it| it.path == **name) {
            Some(other) => finding.related(other.span(), format!("this one is `{}`", other.scheme)),
            None => {
                finding.suggest(name, read().filter(|it| it.scheme == **scheme).map(|it| &*it.path))
            }
        });
    }
}

fn dangling_reference(app: &App, report: &Report) {
    if app.is_incomplete {
        return;
    }
    let configurations = app.program.files.iter().flat_map(|file| &file.configurations);
    let ids: Vec<&str> = configurations.filter_map(|it| it.id.as_deref()).collect();
    for written in app.program.routes.iter().filter_map(|it| it.options.configuration.as_ref()) {
        for id in written.split(',').map(|id| written.part(id)).filter(|id| !id.contains("{{")) {
            let Ok(pattern) = NamePattern::new(&id) else { continue };
            if id != *"*" && !ids.iter().any(|other| pattern.matches(other)) {
                let message = format!("no route configuration is named `{id}`");
                let finding = DANGLING_REFERENCE.at(id.span(), message).suggest(&id, ids.clone());
                report.add(if finding.is_near_miss { finding } else { unproved(finding) });
            }
        }
    }
    let beans = &app.program.config.beans;
    let sites = app.sites.iter().filter(|site| !app.units[site.unit].is_template());
    for name in sites.flat_map(beans_of) {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        if is_plain && !name.is_empty() && !beans.names().any(|other| name == *other) {
            let finding = DANGLING_REFERENCE.at(name.span(), format!("no bean is named `{name}`"));
            report.add(finding.help("declare it under `beans`").suggest(&name, beans.names()));
        }
    }
}

/// The beans that a step names where the front end does not look them up.
fn beans_of(site: &Site) -> Vec<Text> {
    let bare = |name: &Text| name.part(BeanRef::name_in(name));
    let mut names = Vec::new();
    if let StepKind::Foreign(foreign) = &site.step.kind {
        names.extend(foreign.called_bean().map(bare));
        names.extend(foreign.value("aggregationStrategy").map(bare));
    }
    names.extend(site.sends_to(|it| it.names_a_bean).map(|uri| bare(&uri.path)));
    names
}
