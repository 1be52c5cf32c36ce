//! The differences that follow from the type of a body, a header or a variable.

use arriero_core::difference;
use arriero_core::endpoint::Input;
use arriero_core::value::{JavaType, StaticType, Value, ValueKind};
use arriero_lang::Expression;
use arriero_lang::simple::{Comparison, Kind, Node, Operator};
use arriero_model::StepKind;

use super::Found;
use crate::analysis::body::{Body, is_body};
use crate::analysis::values::key_of;
use crate::analysis::{App, Site};

/// What is read only when something asks for it.
const UNREAD: StaticType = StaticType::of(&[ValueKind::Stream, ValueKind::File]);

pub(super) fn find(app: &App, found: Found) {
    for (span, body, _) in app.raw_replies() {
        if body.of.is(StaticType::of(&[ValueKind::Number])) {
            found(&difference::HTTP_REPLY_BODY, span);
        }
    }
    for (site, body, _) in app.known_bodies() {
        of_body(site, body, found);
    }
    for unit in &app.units {
        changes_after_copy(app.sites_of(unit), found);
    }
    for site in &app.sites {
        site.walk(&mut |node| match &node.kind {
            Kind::Compare(test) if cuts_decimals(app, site, test) => {
                found(&difference::DECIMAL_COMPARISON, node.span)
            }
            Kind::Call(call)
                if matches!(call.name, "sum" | "min" | "max" | "average" | "abs")
                    && call.arguments.iter().any(|it| is_decimal(app, site, it)) =>
            {
                found(&difference::DECIMAL_ARITHMETIC, node.span)
            }
            _ => {}
        });
    }
}

fn of_body(site: &Site, body: Body, found: Found) {
    let is_whole_body =
        |it: &Expression| it.result_type().is_none() && it.downcast::<Node>().is_some_and(is_body);
    if let StepKind::Split(split) = &site.step.kind
        && body.of.is(StaticType::of(&[ValueKind::Bytes]))
        && is_whole_body(&split.parts)
        && !site.step.has("delimiter")
    {
        found(&difference::SPLIT_BYTES, split.parts.text.span());
    }
    if !body.of.is(UNREAD) {
        return;
    }
    site.walk(&mut |node| {
        if matches!(&node.kind, Kind::Compare(test) if needs_text(test, body)) {
            found(&difference::STREAM_IN_CONDITION, node.span);
        }
    });
    let parameters = site.sql.iter().flat_map(|sql| sql.query.expressions());
    for parameter in parameters.filter(|it| is_whole_body(it)) {
        found(&difference::PRINTED_OBJECT, parameter.text.span());
    }
    if let Some(name) = site.uri.and_then(|uri| uri.option("fileName"))
        && site.input() == Some(Input::Bytes)
        && body.of.is(StaticType::STREAM)
        && name.contains("${jsonpath($")
    {
        found(&difference::STREAM_READ_ONCE, name.span());
    }
}

/// Whether a test of a stream or a file holds only where its text is compared.
fn needs_text(test: &Comparison, body: Body) -> bool {
    let Some(right) = test.right.literal().filter(|_| is_body(&test.left)) else { return false };
    match test.operator {
        Operator::Equal => right.is_number() || matches!(right, Value::Bool(_)),
        Operator::In => true,
        Operator::Contains => body.of.is(StaticType::of(&[ValueKind::File])),
        _ => false,
    }
}

/// Finds each change in place to a body that a `wireTap` or a queue has been handed.
fn changes_after_copy(sites: &[Site], found: Found) {
    let collection =
        |site: &Site| site.before.known_body().filter(|it| it.0.of.is(StaticType::PARSED));
    let mut shared = Vec::new();
    for (site, (_, origin)) in sites.iter().filter_map(|site| Some((site, collection(site)?))) {
        if let Some(&(_, copy)) = shared.iter().find(|(other, _)| *other == origin) {
            site.walk(&mut |node| {
                if node.changes_body() {
                    found(&difference::SHARED_LISTS, copy);
                }
            });
        }
        let is_queued = site.traits.is_queue() && site.sends_without_waiting();
        if is_queued || matches!(site.step.kind, StepKind::WireTap(_)) {
            shared.push((origin, site.step.name.span()));
        }
    }
}

/// Whether a comparison has decimals on one side, and a whole number on the other.
fn cuts_decimals(app: &App, site: &Site, test: &Comparison) -> bool {
    let is_whole = matches!(test.right.literal(), Some(Value::Int(_) | Value::Long(_)));
    // Cutting a positive number never takes it below a whole one, so `<` and `>=` agree.
    let is_affected =
        matches!(test.operator, Operator::Equal | Operator::Greater | Operator::AtMost);
    is_whole && is_affected && is_decimal(app, site, &test.left)
}

/// Whether a value is a literal with decimals, or is declared as a type that has them.
fn is_decimal(app: &App, site: &Site, node: &Node) -> bool {
    use JavaType::*;
    let has_decimals = |target| matches!(target, Double | Float | BigDecimal | PrimitiveDouble);
    match &node.kind {
        Kind::Literal(value) => {
            let number = value.to_text().and_then(|text| text.parse::<f64>().ok());
            number.is_some_and(|number| number.is_finite() && number.fract() != 0.0)
        }
        Kind::Convert(_, target) => has_decimals(*target),
        _ => key_of(node, &app.names).is_some_and(|key| {
            let is_ours = site.before.set.contains(key) && !site.before.may_have_any_name;
            is_ours && app.values.declared_type(key).is_some_and(has_decimals)
        }),
    }
}
