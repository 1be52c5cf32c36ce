//! Functions that read and write JSON.

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::value::{Value, json, strings, xml};
use arriero_syntax::source::Text;
use ecow::EcoString;

use super::json_lookup::Lookup;
use super::signature::{Body, Style, literal, text_of};
use super::{Arguments, Function, Run, call, prefix, word};
use crate::simple::parse::{Parsed, Parser, error};
use crate::simple::{EvalResult, Kind, Node};
use crate::{Expression, Input, jq, jsonpath, xpath};

pub(super) static FUNCTIONS: &[Function] = &[
    prefix(
        "jsonpath(",
        "path)",
        "The result of a JSONPath on the body. Start with `header:name,`, `property:name,` or `variable:name,` to read that instead.",
        |parser, rest| {
            let (input, path) = input_and_path(rest)?;
            Ok(Kind::Embedded(jsonpath::compile(&path, input, parser.config)?))
        },
    ),
    prefix(
        "jq(",
        "filter)",
        "The result of a jq filter on the body. Start with `header:name,`, `property:name,` or `variable:name,` to read that instead.",
        |parser, rest| {
            let (input, filter) = input_and_path(rest)?;
            Ok(Kind::Embedded(jq::compile(&filter, input, parser.config)?))
        },
    ),
    prefix(
        "xpath(",
        "path)",
        "The nodes that an XPath picks in the body. Start with `header:name,`, `property:name,` or `variable:name,` to read that instead.",
        |parser, rest| {
            let (input, path) = input_and_path(rest)?;
            Ok(Kind::Embedded(xpath::compile(&path, input, parser.config)?))
        },
    ),
    prefix(
        "simpleJsonpath(",
        "path)",
        "A value in JSON text, by a path such as `lines[0].sku` or `shop?.name`.",
        |_, rest| {
            let (input, path) = input_and_path(rest)?;
            Ok(Kind::Embedded(Expression::new(&path, Lookup::parse(&path, input)?)))
        },
    ),
    call(
        "toJson",
        "A value as JSON; text stays as it is.",
        Style::Raw,
        &["value"],
        &[literal("value", "")],
        Body::Build(|parser, arguments| {
            of_unquoted(parser, "toJson", |it| Ok(to_json(it.value(0)?, false)), &arguments[0])
        }),
    ),
    call(
        "toPrettyJson",
        "A value as JSON over several lines.",
        Style::Raw,
        &["value"],
        &[literal("value", "")],
        Body::Build(|parser, arguments| {
            of_unquoted(parser, "toPrettyJson", |it| Ok(to_json(it.value(0)?, true)), &arguments[0])
        }),
    ),
    call(
        "pretty",
        "JSON text laid out over several lines.",
        Style::Raw,
        &["value"],
        &[literal("value", "")],
        Body::Build(|parser, arguments| of_unquoted(parser, "pretty", pretty, &arguments[0])),
    ),
    word("toJsonBody", "The body as JSON.", |it| Ok(to_json(it.body()?, false))),
    word("toPrettyJsonBody", "The body as JSON over several lines.", |it| {
        Ok(to_json(it.body()?, true))
    }),
    word("prettyBody", "A JSON or XML body laid out over several lines.", |it| {
        let body = it.body()?;
        Ok(it.exchange.text(&body)?.map(|text| indented(text, it.exchange)).into())
    }),
];

/// Reads `path)` or `header:name,path)`.
fn input_and_path(rest: &Text) -> Parsed<(Input, Text)> {
    let (inside, _) =
        rest.rsplit_once(')').ok_or_else(|| error(rest, "the path needs a `)` after it"))?;
    let inside = strings::unquote(inside);
    let has_source = ["header:", "property:", "exchangeProperty:", "variable:"]
        .iter()
        .any(|it| inside.starts_with(it));
    let (source, path) = match inside.split_once(',') {
        Some(parts) if has_source => parts,
        _ => ("", inside),
    };
    Ok((Input::named(source.trim()), rest.part(path.trim())))
}

fn of_unquoted(parser: Parser, name: &'static str, run: Run, argument: &Node) -> Parsed<Kind> {
    let text = text_of(argument);
    Ok(Kind::call(name, run, vec![parser.template(&text.part(strings::unquote(&text)))?]))
}

/// The function and the option `pretty`.
pub(crate) fn pretty(it: &mut Arguments) -> EvalResult {
    Ok(it.text(0)?.map(|text| indented(text, it.exchange)).into())
}

fn indented(text: EcoString, exchange: &Exchange) -> EcoString {
    let deepest = exchange.context.config.limits.xml_depth;
    xml::indented(&text, deepest).unwrap_or_else(|| laid_out(text))
}

fn to_json(value: Value, is_pretty: bool) -> Value {
    let text = match &value {
        Value::Null | Value::Str(_) => return value,
        Value::Time(_) | Value::Fault(_) | Value::Stream(_) | Value::File(_) => {
            value.note_java_string();
            value.to_java_string()
        }
        _ => {
            difference::PRINTED_OBJECT.announce_if(|| {
                let is_array =
                    matches!(&value, Value::List(items) if !items.iter().any(Value::hides_content));
                value.hides_content() && !is_array
            });
            // Camel's writer escapes the slash, which can only stand inside a string.
            json::to_text(&value).replace("/", "\\/")
        }
    };
    if is_pretty { laid_out(text) } else { text }.into()
}

/// JSON with a line for each item, indented with tabs. Text that is not JSON stays as it is.
fn laid_out(text: EcoString) -> EcoString {
    let is_in_brackets = [('{', '}'), ('[', ']')]
        .iter()
        .any(|&(open, close)| text.starts_with(open) && text.ends_with(close));
    if !is_in_brackets || json::parse(text.as_bytes()).is_err() {
        difference::PRETTY_TEXT.announce_if(|| is_in_brackets);
        return text;
    }
    let mut out = EcoString::new();
    let mut depth = 0;
    let mut in_string = false;
    let mut escaped = false;
    let new_line = |out: &mut EcoString, depth| {
        out.extend(['\n'].into_iter().chain(std::iter::repeat_n('\t', depth)))
    };
    for character in text.chars() {
        match character {
            _ if in_string => {
                if character == '/' && !escaped {
                    out.push('\\');
                }
                out.push(character);
                in_string = escaped || character != '"';
                escaped = !escaped && character == '\\';
            }
            '{' | '[' | ',' => {
                depth += usize::from(character != ',');
                out.push(character);
                new_line(&mut out, depth);
            }
            '}' | ']' => {
                depth -= 1;
                new_line(&mut out, depth);
                out.push(character);
            }
            ':' => out.push_str(": "),
            ' ' | '\t' | '\n' | '\r' => {}
            _ => {
                in_string = character == '"';
                out.push(character);
            }
        }
    }
    out + "\n"
}
