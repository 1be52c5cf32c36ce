//! Steps that take the body for something that it is not.

use arriero_core::endpoint;
use arriero_core::endpoint::Traits;
use arriero_lang::simple::{Access, Key, Kind, Place};
use arriero_lang::{Input, jsonpath, simple};
use arriero_model::steps::{Category, Store};
use arriero_syntax::source::{Report, Span};

use super::{ERROR, Rule, WARNING, unproved};
use crate::analysis::state::Body;
use crate::analysis::{App, Site};

pub(super) static RULES: &[&Rule] =
    &[&NO_BODY, &FIELD_ON_TEXT, &FIELD_AS_METHOD, &SQL_RESULT_SHAPE, &BODY_NOT_SENDABLE];

static NO_BODY: Rule = Rule {
    name: "no-body",
    level: ERROR,
    what: "A JSONPath, a mapping or an `unmarshal` that runs before anything has set a body.",
    why: "A message from a timer or an HTTP GET has a null body, so every message fails.",
    example: "- setVariable: {name: id, jsonpath: $.id}",
    instead: "- to: http://shop/orders/latest
- setVariable: {name: id, jsonpath: $.id}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: no_body,
};

static FIELD_ON_TEXT: Rule = Rule {
    name: "field-on-text",
    level: ERROR,
    what: "`${body[x]}` while the body is still text.",
    why: "JSON stays text until `unmarshal` parses it, so every message fails. For the body of an \
          HTTP request this is only a warning, because a posted form does arrive as a map.",
    example: "- to: http://stock/items/7
- log: \"${body[sku]}\"",
    instead: "- to: http://stock/items/7
- unmarshal: {json: {}}
- log: \"${body[sku]}\"",
    has_safe_fix: false,
    reports_missing_name: false,
    check: field_on_text,
};

static FIELD_AS_METHOD: Rule = Rule {
    name: "field-as-method",
    level: ERROR,
    what: "`${body.x}` on the map that `unmarshal` made.",
    why: "In Camel 4.22 a dot calls a Java method, and a map has no method of that name. Square \
          brackets read a key.",
    example: "- setBody: {constant: '{\"sku\": 7}'}
- unmarshal: {json: {}}
- log: \"${body.sku}\"",
    instead: "- setBody: {constant: '{\"sku\": 7}'}
- unmarshal: {json: {}}
- log: \"${body[sku]}\"",
    has_safe_fix: true,
    reports_missing_name: false,
    check: field_as_method,
};

static SQL_RESULT_SHAPE: Rule = Rule {
    name: "sql-result-shape",
    level: WARNING,
    what: "The result of a `SELECT` read as one row or as the earlier body, or `size()` on a \
           `StreamList`.",
    why: "A `SELECT` replaces the body with a list of rows, even if it finds only one. Nothing is \
          reported if the step has `outputHeader`, `variableReceive` or `outputType=SelectOne`.",
    example: "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:price
    steps:
      - to: sql:SELECT price FROM item WHERE sku = :#sku
      - log: \"It costs ${body[price]}\"",
    instead: "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:price
    steps:
      - to: sql:SELECT price FROM item WHERE sku = :#sku
      - log: \"It costs ${body[0][price]}\"",
    has_safe_fix: false,
    reports_missing_name: false,
    check: sql_result_shape,
};

static BODY_NOT_SENDABLE: Rule = Rule {
    name: "body-not-sendable",
    level: WARNING,
    what: "A map or a list of rows that is sent to a file, to an HTTP call or as the reply.",
    why: "Nothing turns it into JSON automatically, so the step fails. Nothing is reported under \
          `rest`, whose binding may do that.",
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

/// Each step that the message's own body reaches, with what the body is and what made it so.
fn known<'a>(app: &'a App) -> impl Iterator<Item = (&'a Site<'a>, Body, Span)> {
    let reached =
        app.sites.iter().filter(|it| !it.before.is_unreachable && !it.step.has("variableSend"));
    reached.filter_map(|site| site.before.body.known().map(|(body, span)| (site, body, span)))
}

/// Visits the first step of each path from the body, with the place of the whole path.
fn body_paths<'a>(site: &'a Site, mut visit: impl FnMut(&'a Access, Span)) {
    site.walk(&mut |node| {
        if let Kind::Path(path) = &node.kind
            && let (Kind::Read(Place::Body), Some(step)) = (&path.root.kind, path.steps.first())
        {
            visit(&step.access, node.span);
        }
    });
}

/// The key of `[key]`, unless it is a position in a list.
fn field(access: &Access) -> Option<&str> {
    let Access::Index(Key::Fixed(key)) = access else { return None };
    let offset = key.strip_prefix("last").unwrap_or(key);
    (!offset.is_empty() && offset.parse::<i64>().is_err()).then_some(key)
}

fn no_body(app: &App, report: &Report) {
    for (site, _, origin) in known(app).filter(|(_, body, _)| *body == Body::Null) {
        let mut paths: Vec<_> = site.expressions.iter().collect();
        site.walk(&mut |node| {
            if let Kind::Embedded(expression) = &node.kind {
                paths.push(expression);
            }
        });
        let path =
            paths.into_iter().find(|it| matches!(jsonpath::required_input(it), Some(Input::Body)));
        let parses = (site.step.category == Category::Parse && !site.step.has("allowNullBody"))
            || site.input() == Some(endpoint::Input::Document);
        if let Some(span) = path.map(|it| it.text.span()).or(parses.then(|| site.step.name.span()))
        {
            let finding = NO_BODY.at(span, "there is no body to read here");
            report.add(finding.related(origin, "a message from this has none"));
        }
    }
}

fn field_on_text(app: &App, report: &Report) {
    for (site, body, origin) in known(app) {
        if !matches!(body, Body::Text | Body::Spliced | Body::Request) {
            continue;
        }
        body_paths(site, |access, span| {
            let Some(key) = field(access) else { return };
            let finding = FIELD_ON_TEXT
                .at(span, format!("the body is text here, so it has no `{key}`"))
                .related(origin, "the body comes from this")
                .help("put `- unmarshal: {json: {}}` before this step");
            report.add(if body == Body::Request { unproved(finding) } else { finding });
        });
    }
}

fn field_as_method(app: &App, report: &Report) {
    for (site, _, origin) in known(app).filter(|(_, body, _)| *body == Body::Parsed) {
        body_paths(site, |access, span| {
            let Access::Method(call) = access else { return };
            let name = &call.name;
            let is_it = |method: &str| {
                let bare = method.trim_start_matches("get").trim_start_matches("is");
                method == name || bare.eq_ignore_ascii_case(name)
            };
            let is_method = simple::methods().any(|(class, it)| {
                matches!(class, "Map" | "List" | "Collection" | "Object") && is_it(it.name)
            });
            if !is_method && name != "length" && !app.written(span).contains('(') {
                let [old, new] = [format!("${{body.{name}}}"), format!("${{body[{name}]}}")];
                let finding = FIELD_AS_METHOD.at(span, format!("a map has no method `{name}`"));
                let finding = finding.related(origin, "this made the body a map or a list");
                report.add(finding.help(format!("write `{new}`")).fix(span, &old, new));
            }
        });
    }
}

fn sql_result_shape(app: &App, report: &Report) {
    for (site, body, origin) in known(app).filter(|it| matches!(it.1, Body::Rows | Body::RowStream))
    {
        body_paths(site, |access, span| {
            let (message, help) = match (field(access), access) {
                (Some(key), _) => (
                    format!("the body is a list of rows here, so it has no `{key}`"),
                    "for one row add `outputType=SelectOne`; to keep the earlier body, `variableReceive`",
                ),
                (_, Access::Method(call)) if body == Body::RowStream && call.name == "size" => {
                    ("a `StreamList` has no size".into(), "count in SQL, or drop `outputType`")
                }
                _ => return,
            };
            let finding =
                SQL_RESULT_SHAPE.at(span, message).related(origin, "this replaces the body");
            report.add(finding.help(help));
        });
    }
}

fn body_not_sendable(app: &App, report: &Report) {
    let chooses_method = app.names.find(Store::Headers, "CamelHttpMethod").is_some();
    let takes_bytes = |site: &Site| {
        let posts = |uri: &arriero_core::options::Uri| match uri.option("httpMethod") {
            Some(method) => matches!(&**method, "POST" | "PUT" | "PATCH"),
            None => uri.options.is_empty() && !chooses_method && site.template.is_none(),
        };
        site.input() == Some(endpoint::Input::Bytes)
            || site.sends_to(Traits::calls_http).is_some_and(posts)
    };
    let sent = known(app).filter(|(site, ..)| takes_bytes(site));
    let sent =
        sent.filter_map(|(site, body, origin)| Some((site.uri?.span(), "sent", body, origin)));
    let replies = app.units.iter().filter(|unit| !unit.exit.is_unreachable).filter_map(|unit| {
        unit.source().filter(|uri| app.traits(uri).replies_with_raw_body && !unit.is_template())?;
        let (body, origin) = unit.exit.body.known()?;
        Some((unit.steps.last()?.name.span(), "the reply", body, origin))
    });
    for (span, fate, body, origin) in sent.chain(replies) {
        let what = match body {
            Body::Parsed => "a map or a list",
            Body::Rows | Body::RowStream => "a list of rows",
            _ => continue,
        };
        let finding =
            BODY_NOT_SENDABLE.at(span, format!("the body is {what}, which cannot be {fate}"));
        let finding =
            if origin == span { finding } else { finding.related(origin, "it comes from this") };
        report.add(finding.help("add `- marshal: {json: {}}`"));
    }
}
