//! Steps that take the body for something that it is not.

use arriero_core::endpoint;
use arriero_core::endpoint::Traits;
use arriero_core::options::Uri;
use arriero_core::value::{JavaType, ValueKind};
use arriero_lang::Expression;
use arriero_lang::simple::Kind;
use arriero_model::StepKind;
use arriero_model::steps::{Category, Store};
use arriero_syntax::source::{Report, Span};

use super::{ERROR, Rule, WARNING, unproved};
use crate::analysis::body::Body;
use crate::analysis::{App, Site};

pub(super) static RULES: &[&Rule] = &[&NO_BODY, &BODY_TYPE, &BODY_NOT_SENDABLE];

static NO_BODY: Rule = Rule {
    name: "no-body",
    level: ERROR,
    what: "A JSONPath, a jq filter, a mapping, an `unmarshal` or the writing of a file before \
           anything has set a body.",
    why: "A message from a timer or an HTTP GET has a null body, so every message fails.",
    example: "- setVariable: {name: id, jsonpath: $.id}",
    instead: "- to: http://shop/orders/latest
- setVariable: {name: id, jsonpath: $.id}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: no_body,
};

pub(super) static BODY_TYPE: Rule = Rule {
    name: "body-type",
    level: ERROR,
    what: "A conversion, a data format, a language or a path that cannot take the body that \
           reaches it.",
    why: "Camel has no converter for that pair of types, so every message with a body fails. \
          Nothing is reported if some branch or some caller brings a type that works. Where a \
          rare message or a converter in Java could differ, this is a warning.",
    example: "- setBody: {constant: '{\"sku\": 7}'}
- marshal: {base64: {}}
- marshal: {json: {}}",
    instead: "- setBody: {constant: '{\"sku\": 7}'}
- marshal: {base64: {}}
- convertBodyTo: String
- marshal: {json: {}}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: |app, report| {
        wrong_type(app, report);
        super::fields::check(app, &BODY_TYPE, report);
    },
};

static BODY_NOT_SENDABLE: Rule = Rule {
    name: "body-not-sendable",
    level: WARNING,
    what: "A map, a list or a number that is sent to a file, to an HTTP call or as the reply.",
    why: "Nothing turns it into JSON or text automatically, so the step fails. Nothing is \
          reported for the reply of a `rest` whose binding does that.",
    example: "- from:
    uri: platform-http:/echo
    steps:
      - unmarshal: {json: {}}",
    instead: "- from:
    uri: platform-http:/echo
    steps:
      - unmarshal: {json: {}}
      - marshal: {json: {}}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: body_not_sendable,
};

/// The first expression of a step, in Simple or by itself, that `fails`.
fn failing_expression(site: &Site, fails: impl Fn(&Expression) -> bool) -> Option<Span> {
    let mut all: Vec<_> = site.expressions.iter().collect();
    site.walk(&mut |node| {
        if let Kind::Embedded(expression) = &node.kind {
            all.push(expression);
        }
    });
    all.into_iter().find(|it| fails(it)).map(|it| it.text.span())
}

fn no_body(app: &App, report: &Report) {
    for (site, _, origin) in app.known_bodies().filter(|(_, body, _)| body.of.is_null()) {
        let path = failing_expression(site, |it| !it.takes_body(ValueKind::Null));
        let parses = (site.step.category == Category::Parse && !site.step.has("allowNullBody"))
            || site.input() == Some(endpoint::Input::Document);
        let refuses_null = |uri: &Uri| {
            uri.described("allowNullBody").is_some() && uri.option("allowNullBody").is_none()
        };
        let writes =
            site.input() == Some(endpoint::Input::Bytes) && site.uri.is_some_and(refuses_null);
        if let Some(span) = path.or((parses || writes).then(|| site.step.name.span())) {
            let finding = NO_BODY.at(span, "there is no body to read here");
            report.add(finding.related(origin, "a message from this has none"));
        }
    }
}

fn wrong_type(app: &App, report: &Report) {
    let mut keys = app.program.config.properties.keys();
    let may_have_converters = app.is_incomplete || keys.any(|key| key.contains("TypeConverter"));
    for (site, body, origin) in app.known_bodies() {
        let Some((span, refusal)) = refusal(site, body) else { continue };
        let finding = BODY_TYPE
            .at(span, format!("the body is {body} here, which {refusal}"))
            .related(origin, "the body comes from this")
            .help(remedy(site, body));
        let is_proved = !body.has_exceptions && !may_have_converters;
        report.add(if is_proved { finding } else { unproved(finding) });
    }
}

/// Where a step fails on every such body, and what it cannot do with it.
fn refusal(site: &Site, body: Body) -> Option<(Span, String)> {
    let never = |takes: &dyn Fn(ValueKind) -> bool| body.of.is_always(|kind| !takes(kind));
    let why = match &site.step.kind {
        StepKind::Convert(convert)
            if convert.is_mandatory && never(&|kind| converts(kind, convert.target)) =>
        {
            format!("does not convert to `{}`", convert.target)
        }
        StepKind::Marshal(codec) if never(&|kind| codec.marshals(kind)) => {
            "this format cannot write".into()
        }
        StepKind::Unmarshal(_) if never(&ValueKind::is_payload) => "`unmarshal` cannot read".into(),
        _ => {
            let span = failing_expression(site, |it| never(&|kind| it.takes_body(kind)))?;
            return Some((span, "this language cannot read".into()));
        }
    };
    Some((site.step.name.span(), why))
}

fn converts(kind: ValueKind, target: JavaType) -> bool {
    target.kind() == Some(kind) || kind.converts_to(target) || kind.may_convert_to_null(target)
}

fn remedy(site: &Site, body: Body) -> &'static str {
    let takes_text = match &site.step.kind {
        StepKind::Convert(convert) => converts(ValueKind::Text, convert.target),
        StepKind::Marshal(codec) => codec.marshals(ValueKind::Text),
        _ => true,
    };
    match (body.is_unparsed(), takes_text) {
        (true, true) => "`unmarshal` it first, or put `- convertBodyTo: String` before this step",
        (true, false) => "`unmarshal` it first",
        (false, _) => to_text(body),
    }
}

/// How to make text of a body that is none.
fn to_text(body: Body) -> &'static str {
    if body.of.is_always(|kind| matches!(kind, ValueKind::Map | ValueKind::List)) {
        "add `- marshal: {json: {}}`"
    } else {
        "add `- convertBodyTo: String`"
    }
}

fn body_not_sendable(app: &App, report: &Report) {
    let chooses_method = app.names.find(Store::Headers, "CamelHttpMethod").is_some();
    let takes_bytes = |site: &Site| {
        let posts = |uri: &Uri| match uri.option("httpMethod") {
            Some(method) => matches!(&**method, "POST" | "PUT" | "PATCH"),
            None => uri.options.is_empty() && !chooses_method && site.template.is_none(),
        };
        site.input() == Some(endpoint::Input::Bytes)
            || site.sends_to(Traits::calls_http).is_some_and(posts)
    };
    let sent = app.known_bodies().filter(|(site, ..)| takes_bytes(site));
    let sent =
        sent.filter_map(|(site, body, origin)| Some((site.uri?.span(), "sent", body, origin)));
    // A number is answered, though not as the same bytes on Camel.
    let replies = app
        .raw_replies()
        .filter(|(_, body, _)| body.of.is_always(|kind| kind != ValueKind::Number));
    let replies = replies.map(|(span, body, origin)| (span, "the reply", body, origin));
    for (span, fate, body, origin) in sent.chain(replies) {
        if !body.of.is_always(|kind| !kind.is_payload()) {
            continue;
        }
        let finding =
            BODY_NOT_SENDABLE.at(span, format!("the body is {body}, which cannot be {fate}"));
        let finding =
            if origin == span { finding } else { finding.related(origin, "it comes from this") };
        report.add(finding.help(to_text(body)));
    }
}
