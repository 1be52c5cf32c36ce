//! Paths such as `${body[sku]}` and `${body.size()}` that the body does not have.

use arriero_core::value::{StaticType, ValueKind};
use arriero_lang::simple::{Access, Key, Kind, Step};
use arriero_syntax::catalog::Release;
use arriero_syntax::source::{Diagnostic, Report, Span};

use super::body::BODY_TYPE;
use super::{ERROR, Rule, WARNING, unproved};
use crate::analysis::App;
use crate::analysis::body::{Body, Made, is_body};

pub(super) static RULES: &[&Rule] = &[&FIELD_ON_TEXT, &FIELD_AS_METHOD, &SQL_RESULT_SHAPE];

static FIELD_ON_TEXT: Rule = Rule {
    name: "field-on-text",
    level: ERROR,
    what: "`${body[x]}` or `${body.x}` while the body is still text, a stream or a file.",
    why: "JSON stays text until `unmarshal` parses it, so every message fails. For the body of an \
          HTTP request this is only a warning, because a posted form does arrive as a map.",
    example: "- to: http://stock/items/7
- log: \"${body[sku]}\"",
    instead: "- to: http://stock/items/7
- unmarshal: {json: {}}
- log: \"${body[sku]}\"",
    has_safe_fix: false,
    reports_missing_name: false,
    check: |app, report| check(app, &FIELD_ON_TEXT, report),
};

static FIELD_AS_METHOD: Rule = Rule {
    name: "field-as-method",
    level: ERROR,
    what: "`${body.x}` on a map, such as one that `unmarshal` made or a row of a query.",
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
    check: |app, report| check(app, &FIELD_AS_METHOD, report),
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
    check: |app, report| check(app, &SQL_RESULT_SHAPE, report),
};

/// Reports the missing paths that belong to `rule`.
pub(super) fn check(app: &App, rule: &Rule, report: &Report) {
    for (site, body, origin) in app.known_bodies() {
        site.walk(&mut |node| {
            if let Kind::Path(path) = &node.kind
                && let Some(step) = path.steps.first().filter(|_| is_body(&path.root))
                && let Some(finding) = missing(body, step, node.span, app.written(node.span))
                && finding.rule() == rule.name
            {
                report.add(finding.related(origin, "the body comes from this"));
            }
        });
    }
}

/// The finding for a path at `span` whose first step no such body can take.
fn missing(body: Body, step: &Step, span: Span, written: &str) -> Option<Diagnostic> {
    let lacks = |rule: &Rule, name: &str| {
        rule.at(span, format!("the body is {body} here, so it has no `{name}`"))
    };
    let name = match &step.access {
        Access::Method(call) if body.made == Made::RowStream && call.name == "size" => {
            let finding = SQL_RESULT_SHAPE.at(span, "a `StreamList` has no size");
            return Some(finding.help("count in SQL, or drop `outputType`"));
        }
        Access::Method(call) if body.of.is_always(|kind| !call.may_exist_on(kind)) => &call.name,
        Access::Index(Key::Fixed(key))
            if !key.contains("{{") && body.of.is_always(|kind| !has_index(kind, key)) =>
        {
            key
        }
        _ => return None,
    };
    let is_method = matches!(step.access, Access::Method(_));
    let is_field = !is_method || !written.contains('(');
    Some(if body.is_rows() && is_field {
        lacks(&SQL_RESULT_SHAPE, name).help(
            "for one row add `outputType=SelectOne`; to keep the earlier body, `variableReceive`",
        )
    } else if body.is_unparsed() {
        let is_of_text = |step: &Step| matches!(&step.access, Access::Method(call) if call.may_exist_on(ValueKind::Text));
        let finding = lacks(&FIELD_ON_TEXT, name).help(if is_of_text(step) {
            "put `- convertBodyTo: String` before this step"
        } else {
            "put `- unmarshal: {json: {}}` before this step"
        });
        // A form is a map, and so may have it.
        if body.has_exceptions { unproved(finding) } else { finding }
    } else if is_method && is_field && body.of.is(StaticType::PARSED) && may_be_map(body) {
        let [old, new] = [format!("${{body.{name}}}"), format!("${{body[{name}]}}")];
        let finding = FIELD_AS_METHOD.at(span, format!("a map has no method `{name}`"));
        let help = format!("write `{new}`; a dot for a key is {}", Release::V4_23);
        finding.help(help).fix(span, &old, new)
    } else {
        let finding = lacks(&BODY_TYPE, name);
        let finding = match body.of.kinds().next() {
            Some(ValueKind::JsonNode) if is_field => {
                finding.help(format!("write `${{jq(.{name})}}`, or `unmarshal` the node as JSON"))
            }
            Some(ValueKind::List) if is_field => {
                finding.help(format!("`split` the list, or write `${{body[0][{name}]}}`"))
            }
            _ => finding,
        };
        if body.has_exceptions { unproved(finding) } else { finding }
    })
}

fn may_be_map(body: Body) -> bool {
    body.of.kinds().any(|kind| kind == ValueKind::Map)
}

/// Whether a value of this kind may have `[key]`.
fn has_index(kind: ValueKind, key: &str) -> bool {
    let offset = key.strip_prefix("last").unwrap_or(key);
    let is_position = offset.is_empty() || offset.parse::<i64>().is_ok();
    match kind {
        ValueKind::Map | ValueKind::Other => true,
        ValueKind::List | ValueKind::Bytes | ValueKind::Xml => is_position,
        _ => false,
    }
}
