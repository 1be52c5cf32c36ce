//! Expressions that are text where a value was meant, or that fail whenever they run.

use arriero_core::class;
use arriero_lang::simple::{Kind, Node, Operator};
use arriero_lang::{Constant, Expression, Usage, simple};
use arriero_model::StepKind;
use arriero_model::steps::Place;
use arriero_syntax::catalog::Release;
use arriero_syntax::source::{Problem, Report};

use super::endpoints::first_function;
use super::references::property_as_function;
use super::{ERROR, Rule, WARNING};
use crate::analysis::App;
use crate::analysis::names::noun;

pub(super) static RULES: &[&Rule] = &[&SIMPLE_SYNTAX, &SIMPLE_IS_TEXT, &EXPRESSION_IN_CONSTANT];

static SIMPLE_SYNTAX: Rule = Rule {
    name: "simple-syntax",
    level: ERROR,
    what: "A Simple expression that does not parse, as with an unknown function, an operator \
           inside the braces or a bad range.",
    why: "Camel refuses to start for most of these. The rest fail every message that reaches \
          them.",
    example: "- filter:
    simple: \"${header.code} range '400-499'\"
    steps: [{log: refused}]",
    instead: "- filter:
    simple: \"${header.code} range '400..499'\"
    steps: [{log: refused}]",
    has_safe_fix: false,
    reports_missing_name: false,
    check: fails_at_run_time,
};

static SIMPLE_IS_TEXT: Rule = Rule {
    name: "simple-is-text",
    level: WARNING,
    what: "A sum, a comparison, a ternary or a JSONPath where Simple only joins text.",
    why: "Outside a condition, Simple is a text template: `${variable.n} + 1` gives the text `2 + \
          1`. Log messages and ordinary sentences are not reported.",
    example: "- setVariable: {name: seen, constant: 2}
- setVariable: {name: seen, simple: \"${variable.seen} + 1\"}",
    instead: "- setVariable: {name: seen, constant: 2}
- setVariable: {name: seen, simple: \"${sum(${variable.seen},1)}\"}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: simple_is_text,
};

static EXPRESSION_IN_CONSTANT: Rule = Rule {
    name: "expression-in-constant",
    level: WARNING,
    what: "A Simple function inside `constant`.",
    why: "`constant` evaluates nothing, so the `${…}` stays in the result. Nothing is reported \
          for `resource:`, or for headers that hold a template, a script or a query.",
    example: "- setBody:
    constant: Due on ${header.due}",
    instead: "- setBody:
    simple: Due on ${header.due}",
    has_safe_fix: false,
    reports_missing_name: false,
    check: expression_in_constant,
};

fn fails_at_run_time(app: &App, report: &Report) {
    let illegal_syntax =
        class!("org.apache.camel.language.simple.types.SimpleIllegalSyntaxException");
    let is_resolved = |expression: &&Expression| !expression.text.contains("{{");
    for root in app.expressions().filter(is_resolved).filter_map(|it| it.downcast::<Node>()) {
        root.walk(&mut |node| match &node.kind {
            // Java code can add functions to Simple.
            Kind::Unparsed(Problem::UnknownSimpleFunction, _) if app.is_incomplete => {}
            Kind::Fail(fault) | Kind::Unparsed(_, fault) if fault.class() == illegal_syntax => {
                let why = fault.message().map_or("it does not parse", |message| message);
                report.add(
                    SIMPLE_SYNTAX.at(node.span, format!("this fails whenever it runs: {why}")),
                );
            }
            Kind::Compare(test)
                if test.operator == Operator::Range
                    && test.right.literal().is_some()
                    && test.bounds().is_none() =>
            {
                let finding =
                    SIMPLE_SYNTAX.at(test.right.span, "this range fails whenever it runs");
                report.add(finding.help("write two whole numbers with no sign, as in '400..499'"));
            }
            _ => {}
        });
    }
    for read in app.sites.iter().flat_map(|site| &site.reads) {
        let is_operator = |word| matches!(word, "==" | "!=" | "<" | "<=" | ">" | ">=");
        if read.name.split(' ').skip(1).any(is_operator) {
            let message = format!(
                "this reads the {} named `{}`; a comparison inside the braces is {}",
                noun(read.store),
                read.name,
                Release::V4_23
            );
            let finding = SIMPLE_SYNTAX.at(read.span, message);
            report.add(finding.help("close the braces before the operator"));
        }
    }
}

/// Each value that a step sets, with the name that it is given.
fn assignments<'a>(app: &App<'a>) -> impl Iterator<Item = (&'a str, &'a Expression)> {
    app.sites.iter().filter_map(|site| match &site.step.kind {
        StepKind::Set(Place::Named(_, name), value) => Some((&*name.text, value)),
        StepKind::Set(_, value) | StepKind::Delay(value) => Some(("", value)),
        StepKind::Split(split) => Some(("", &split.parts)),
        _ => None,
    })
}

fn simple_is_text(app: &App, report: &Report) {
    for (_, value) in assignments(app) {
        let Some((what, help)) = value.downcast::<Node>().and_then(intended_value) else {
            continue;
        };
        let finding = SIMPLE_IS_TEXT.at(value.text.span(), format!("this gives text, not {what}"));
        report.add(finding.help(help));
    }
}

/// What the author of a template seems to have meant, and how to write that.
fn intended_value(node: &Node) -> Option<(&'static str, &'static str)> {
    const FUNCTION: &str = "\0";
    let piece = |node: &Node| node.literal().map_or(Some(FUNCTION.into()), |it| it.to_text());
    let shape: String = match &node.kind {
        Kind::Template(nodes) => nodes.iter().filter_map(piece).map(String::from).collect(),
        Kind::Literal(value) => value.as_str()?.to_owned(),
        _ => return None,
    };
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
    let is_operand = |word: &str| word == FUNCTION || is_number(word);
    let is_literal =
        |word: &str| word.starts_with('\'') || matches!(word, "null" | "true" | "false");
    let is_comparison = |word| matches!(word, "==" | "!=" | "<" | "<=" | ">" | ">=");
    let words: Vec<_> = shape.split_whitespace().collect();
    Some(match words[..] {
        [path] if path.starts_with("$.") || path.starts_with("$[") => {
            ("what the JSONPath picks", "write `jsonpath` in place of `simple`")
        }
        [name]
            if name == "body"
                || ["header.", "variable.", "exchangeProperty."]
                    .iter()
                    .any(|it| name.starts_with(it)) =>
        {
            ("the value that it names", "put it between `${` and `}`")
        }
        [FUNCTION, test, _, "?", ..] if is_comparison(test) && words.contains(&":") => {
            ("one of its two branches", "write the whole ternary inside one `${…}`")
        }
        [FUNCTION, test, right] | [FUNCTION, test, right, "&&" | "||", ..]
            if is_comparison(test)
                && (is_literal(right)
                    || is_number(right)
                    || (right == FUNCTION && test.len() == 2)) =>
        {
            ("true or false", "add `resultType: java.lang.Boolean`")
        }
        [left, sign, right] | [left, sign, right, "+" | "-" | "*" | "/", _]
            if shape.contains(FUNCTION)
                && is_operand(left)
                && is_operand(right)
                && (matches!(sign, "+" | "*")
                    || (matches!(sign, "-" | "/") && is_number(right))) =>
        {
            ("a number", "Simple has no arithmetic operators; `${sum(a,b)}` adds")
        }
        _ => return None,
    })
}

fn expression_in_constant(app: &App, report: &Report) {
    let config = &app.program.config;
    for (name, value) in assignments(app).filter(|(_, it)| it.downcast::<Constant>().is_some()) {
        let is_evaluated_later =
            ["Template", "Script", "Query"].iter().any(|it| name.ends_with(it));
        if is_evaluated_later {
            continue;
        }
        let Some(function) = first_function(&value.text) else { continue };
        if !app.written(function.span()).starts_with("${") {
            continue;
        }
        if simple::compile(&function, Usage::Value, config).is_ok() {
            let finding =
                EXPRESSION_IN_CONSTANT.at(function.span(), "`constant` does not evaluate `${…}`");
            report.add(finding.help("write `simple` in place of `constant`"));
        } else if let Some(finding) =
            property_as_function(&function, function.span(), &config.properties)
        {
            report.add(super::unproved(finding));
        }
    }
}
