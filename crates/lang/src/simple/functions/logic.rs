//! Functions that decide, convert and fail.

use arriero_core::value::{Class, Fault, JavaType, Value};
use arriero_core::{class, fault};
use arriero_syntax::source::{Diagnostic, Text};

use super::signature::{Body, Parameter, Role, Style, each, literal, template, text_of};
use super::{Arguments, Function, call, prefix, unary};
use crate::Evaluate;
use crate::simple::parse::{Parsed, Parser, Quotes, error, has_function, split, without_quotes};
use crate::simple::{
    EvalResult, Kind, Node, Place, execution_failure, late_parse_error, runtime_failure,
};

const CONDITION: Parameter = Parameter("condition", Role::Condition, "${body}");
const KEEP: Style = Style::Split(Quotes::Keep);

pub(super) static FUNCTIONS: &[Function] = &[
    prefix("null", "", "Null.", |_, rest| {
        if rest.is_empty() {
            Ok(Kind::Literal(Value::Null))
        } else {
            Err(error(rest, "nothing can follow `null`"))
        }
    }),
    call(
        "val",
        "The value itself.",
        Style::Raw,
        &["value"],
        &[literal("value", "")],
        Body::Build(|parser, arguments| Ok(parser.text_or_template(&text_of(&arguments[0]))?.kind)),
    ),
    call(
        "not",
        "Whether a condition is false.",
        Style::Raw,
        &["", "condition"],
        &[CONDITION],
        Body::Run(|it| Ok((!it.nodes[0].matches(it.exchange)?).into())),
    ),
    call(
        "iif",
        "One of two values, by a condition.",
        KEEP,
        &["condition,yes,no"],
        &[CONDITION, template("yes"), template("no")],
        Body::Build(|_, arguments| Ok(Kind::Ternary(Box::new(each(arguments))))),
    ),
    call(
        "assert",
        "Fails unless a condition holds.",
        KEEP,
        &["condition,message"],
        &[CONDITION, literal("message", "")],
        Body::Run(|it| {
            if it.nodes[0].matches(it.exchange)? {
                Ok(Value::Null)
            } else {
                Err(fault!(
                    "org.apache.camel.language.simple.SimpleAssertionException",
                    "{}",
                    it.required(1)?.replace("'", "").replace("\"", "")
                ))
            }
        }),
    ),
    call(
        "throwException",
        "Fails with an exception.",
        Style::Unquoted,
        &["message", "message,class"],
        &[template("message"), literal("class", "java.lang.IllegalArgumentException")],
        Body::Build(throw),
    ),
    prefix(
        "convertTo(",
        "value,type)",
        "A value, or the body, converted to a type. A path may follow.",
        convert_to,
    ),
    unary(
        "kindOfType",
        "The kind of a value: `null`, `number`, `boolean`, `string`, `array` or `object`.",
        |it| {
            Ok(Value::from(match it.value(0)? {
                Value::Null => "null",
                Value::Short(_)
                | Value::Int(_)
                | Value::Long(_)
                | Value::Float(_)
                | Value::Double(_) => "number",
                Value::List(items) if items.class.is_array() => "object",
                Value::Bool(_) => "boolean",
                Value::Str(_) => "string",
                Value::Bytes(_) | Value::List(_) | Value::Map(_) => "array",
                _ => "object",
            }))
        },
    ),
];

/// `value` converted to the type called `name`. Camel looks for the class only when it runs.
pub(super) fn converted(value: Node, name: &Text) -> Parsed {
    let span = value.span;
    let kind = match JavaType::named(name.trim()) {
        Some(JavaType::Object) => return Ok(value),
        Some(
            target @ (JavaType::PrimitiveInt
            | JavaType::PrimitiveLong
            | JavaType::PrimitiveFloat
            | JavaType::PrimitiveDouble),
        ) if matches!(value.kind, Kind::Read(_)) => {
            // Here, unlike in `resultType`, null does not become zero.
            let body = Node { span, kind: Kind::Read(Place::Body) };
            let convert = Node { span, kind: Kind::Convert(Box::new(body), target) };
            Kind::Chain { links: vec![value, convert], null_safe: true }
        }
        Some(target) => Kind::Convert(Box::new(value), target),
        None if JavaType::may_exist(name.trim()) => {
            return Err(Diagnostic::unsupported(name.span(), format!("converting to `{name}`")));
        }
        None => Kind::Fail(execution_failure(fault!("java.lang.ClassNotFoundException", "{name}"))),
    };
    Ok(Node { span, kind })
}

fn convert_to(parser: Parser, rest: &Text) -> Parsed<Kind> {
    let misuse = || {
        error(rest, "these are not the arguments of `convertTo`")
            .help("write `${convertTo(value,type)}`")
    };
    let (inside, path) = rest.split_once(')').ok_or_else(misuse)?;
    let arguments: Vec<_> =
        split(&rest.part(inside), Quotes::Keep).iter().map(without_quotes).collect();
    let (value, name) = match &arguments[..] {
        [name] => (Node::new(rest, Kind::Read(Place::Body)), name),
        [value, name] => (parser.template(value)?, name),
        _ => return Err(misuse()),
    };
    if JavaType::named(name).is_none() && !JavaType::may_exist(name) {
        return Err(error(name, format!("there is no class `{name}`"))
            .help("write its package too, as in `java.util.List`"));
    }
    parser.path(converted(value, name)?, &rest.part(path))
}

fn throw(_: Parser, arguments: Vec<Node>) -> Parsed<Kind> {
    let [message, name] = each(arguments);
    let name = text_of(&name);
    let class = Class::named(&name)
        .ok_or_else(|| error(&name, format!("there is no exception class `{name}`")))?;
    let run = |it: &mut Arguments| {
        let class = *it.nodes[1].as_prepared::<Class>().expect("prepared at load");
        let fault = Fault::new(class, it.text(0)?).authored();
        Err(if class.is_a(class!("java.lang.RuntimeException")) {
            fault
        } else {
            runtime_failure(fault)
        })
    };
    Ok(Kind::call("throwException", run, vec![message, Node::prepared(&name, class)]))
}

/// The option `nested`: a result that holds `${…}` is evaluated once more.
pub(crate) fn nested(it: &mut Arguments) -> EvalResult {
    let value = it.value(0)?;
    let Some(text) = value.as_str().filter(|text| has_function(text)) else { return Ok(value) };
    let node = Parser::new(&it.exchange.context.config)
        .template(&Text::unplaced(text))
        .map_err(|_| late_parse_error("The nested expression is not valid"))?;
    node.evaluate(it.exchange)
}
