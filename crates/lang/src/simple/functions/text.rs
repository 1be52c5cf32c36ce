//! Functions on text.

use arriero_core::value::{JavaType, ListClass, Value, ValueKind, strings};
use arriero_core::{difference, fault};
use arriero_syntax::source::Diagnostic;
use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::{EcoString, eco_format};

use super::signature::{Body, Parameter, Role, Style, VALUE, each, literal, template, text_of};
use super::{Arguments, Function, call, unary};
use crate::Evaluate;
use crate::digest::Algorithm;
use crate::regex::{Regex, RegexError};
use crate::simple::methods::count;
use crate::simple::parse::{Parsed, Parser, Quotes};
use crate::simple::{
    EvalResult, Kind, Node, Operator, bounded, execution_failure, illegal, methods,
};

const SPLIT: Style = Style::Split(Quotes::Drop);

pub(super) static FUNCTIONS: &[Function] = &[
    unary("uppercase", "The text in upper case.", |it| it.map_text(str::to_uppercase)),
    unary("lowercase", "The text in lower case.", |it| it.map_text(str::to_lowercase)),
    unary("capitalize", "The text with a capital at the start of each word.", capitalize),
    unary("trim", "The text without spaces around it.", |it| {
        it.map_text(|text| Value::from(strings::trim(text)))
    }),
    unary("normalizeWhitespace", "The text trimmed, with each run of spaces as one.", |it| {
        it.map_text(normalize)
    }),
    unary("quote", "The text in double quotes.", |it| it.map_text(quote)),
    call(
        "safeQuote",
        "The value in double quotes, unless it is a number or a boolean.",
        Style::Whole,
        &["", "value"],
        &[Parameter("value", Role::Template, "${body == null ? 'null' : body}")],
        Body::Run(safe_quote),
    ),
    unary("unquote", "The text without the quotes around it.", |it| {
        it.map_text(|text| Value::from(strings::unquote(text)))
    }),
    unary("length", "The number of bytes in the value as text.", |it| {
        Ok(match it.value(0)? {
            Value::Str(text) => count(text.len()),
            ref value if let Some(bytes) = value.as_bytes() => count(bytes.len()),
            Value::List(items) if items.class.is_array() => count(items.len()),
            node if ValueKind::of(&node).is_payload() => count(it.exchange.bytes(&node)?.len()),
            other => it.exchange.text(&other)?.map(|text| count(strings::length(&text))).into(),
        })
    }),
    unary("isAlpha", "Whether the text is all letters.", |it| consists_of(it, char::is_alphabetic)),
    unary("isNumeric", "Whether the text is all digits.", |it| {
        consists_of(it, |it| it.is_ascii_digit())
    }),
    unary("isAlphaNumeric", "Whether the text is all letters and digits.", |it| {
        consists_of(it, |it| it.is_alphabetic() || it.is_ascii_digit())
    }),
    call(
        "contains",
        "Whether the value holds the text, whatever the case.",
        SPLIT,
        &["text", "value,text"],
        &[VALUE, template("text")],
        Body::Run(|it| {
            Ok(Operator::ContainsIgnoringCase
                .test(&it.value(0)?, &it.value(1)?, it.exchange)?
                .into())
        }),
    ),
    call(
        "concat",
        "Two texts joined.",
        Style::Unquoted,
        &["text", "value,text", "value,text,separator"],
        &[VALUE, template("text"), literal("separator", "")],
        Body::Run(|it| {
            Ok(match (it.text(0)?, it.text(1)?) {
                (Some(first), Some(second)) => {
                    eco_format!("{first}{}{second}", it.required(2)?).into()
                }
                (first, second) => first.or(second).into(),
            })
        }),
    ),
    call(
        "replace",
        "The text with each `from` replaced by `to`; `&empty;` stands for no text.",
        SPLIT,
        &["from,to", "from,to,value"],
        &[VALUE, literal("from", ""), literal("to", "")],
        Body::Build(replace),
    ),
    call(
        "substring",
        "The text without its first `head` and last `tail` characters.",
        SPLIT,
        &["head", "head,tail", "head,tail,value"],
        &[VALUE, template("head"), Parameter("tail", Role::Template, "0")],
        Body::Run(substring),
    ),
    call(
        "substringBefore",
        "What comes before the text, or null.",
        SPLIT,
        &["text", "value,text"],
        &[VALUE, template("text")],
        Body::Run(|it| between(it, None, Some(1))),
    ),
    call(
        "substringAfter",
        "What comes after the text, or null.",
        SPLIT,
        &["text", "value,text"],
        &[VALUE, template("text")],
        Body::Run(|it| between(it, Some(1), None)),
    ),
    call(
        "substringBetween",
        "What lies between two texts, or null.",
        SPLIT,
        &["after,before", "value,after,before"],
        &[VALUE, template("after"), template("before")],
        Body::Run(|it| between(it, Some(1), Some(2))),
    ),
    call(
        "pad",
        "The text filled to a width: on the right, or on the left if the width is negative.",
        Style::Unquoted,
        &["value,width", "value,width,filler"],
        &[VALUE, template("width"), literal("filler", "")],
        Body::Run(pad),
    ),
    call(
        "split",
        "The parts between matches of a regular expression.",
        SPLIT,
        &["", "regex", "value,regex"],
        &[VALUE, literal("regex", ",")],
        Body::Build(split),
    ),
    call(
        "hash",
        "The digest in hexadecimal: SHA-256, SHA-384, SHA-512, SHA-1 or MD5.",
        Style::Split(Quotes::Keep),
        &["value", "value,algorithm"],
        &[VALUE, literal("algorithm", "SHA-256")],
        Body::Build(hash),
    ),
    unary("base64Encode", "The bytes of the value, in Base64.", |it| {
        let Value::Bytes(bytes) = it.nodes[0].evaluate_as(it.exchange, JavaType::Bytes)? else {
            return Ok(Value::Null);
        };
        difference::BASE64_LINES.announce_if(|| !bytes.is_empty());
        Ok(BASE64_STANDARD.encode(bytes).into())
    }),
    unary("base64Decode", "The bytes that Base64 text stands for.", |it| {
        let bytes = it.text(0)?.map(|text| BASE64_STANDARD.decode(&*text)).transpose();
        Ok(bytes.map_err(|_| illegal("The text is not Base64"))?.as_deref().into())
    }),
];

/// The option `trimResult`.
pub(crate) fn trim_result(it: &mut Arguments) -> EvalResult {
    let value = it.value(0)?;
    Ok(value.as_str().map(|text| strings::trim(text).into()).unwrap_or(value))
}

fn capitalize(it: &mut Arguments) -> EvalResult {
    let Some(text) = it.text(0)? else { return Ok(Value::Null) };
    if text.is_empty() {
        return Err(fault!(
            "java.lang.ArrayIndexOutOfBoundsException",
            "Index 0 out of bounds for length 0"
        ));
    }
    let before = [' '].into_iter().chain(text.chars());
    // Camel skips the second character.
    let capital = |(at, (character, before))| {
        if before == ' ' && at != 1 { strings::upper(character) } else { character }
    };
    Ok(text.chars().zip(before).enumerate().map(capital).collect::<EcoString>().into())
}

fn normalize(text: &str) -> EcoString {
    let mut characters: Vec<_> = text.chars().collect();
    if text.contains("  ") {
        characters.dedup_by(|next, kept| strings::is_space(*next) && strings::is_space(*kept));
    }
    strings::trim(&String::from_iter(characters)).into()
}

fn quote(text: &str) -> EcoString {
    eco_format!("\"{}\"", strings::unquote(text))
}

fn safe_quote(it: &mut Arguments) -> EvalResult {
    Ok(match it.value(0)? {
        value @ (Value::Bool(_) | Value::Int(_) | Value::Long(_) | Value::Double(_)) => value,
        value => it.exchange.text(&value)?.map(|text| quote(&text)).into(),
    })
}

fn consists_of(it: &mut Arguments, allowed: fn(char) -> bool) -> EvalResult {
    Ok(it.text(0)?.is_some_and(|text| !text.is_empty() && text.chars().all(allowed)).into())
}

fn replace(_: Parser, mut arguments: Vec<Node>) -> Parsed<Kind> {
    let entities =
        [("&amp;", "&"), ("&quot;", "\""), ("&apos;", "'"), ("&lt;", "<"), ("&gt;", ">")];
    for (at, node) in arguments.iter_mut().enumerate().skip(1) {
        let text = entities
            .iter()
            .fold(text_of(node).to_string(), |text, (from, to)| text.replace(from, to));
        node.kind = Kind::Literal(if at == 2 && text == "&empty;" { "" } else { &text }.into());
    }
    let run = |it: &mut Arguments| match it.text(0)? {
        Some(text) => methods::replace(&text, &it.required(1)?, &it.required(2)?, it.limits()),
        None => Ok(Value::Null),
    };
    Ok(Kind::call("replace", run, arguments))
}

fn substring(it: &mut Arguments) -> EvalResult {
    let (head, tail) = match (it.int(1)?, it.int(2)?) {
        (head @ ..0, 0) => (0, head),
        both => both,
    };
    it.map_text(|text| {
        let end = strings::length(text).saturating_sub(tail.unsigned_abs() as usize);
        strings::substring(text, head.unsigned_abs() as usize, end).unwrap_or_default()
    })
}

/// The first argument, cut at the arguments in the positions `after` and `before`.
fn between(it: &mut Arguments, after: Option<usize>, before: Option<usize>) -> EvalResult {
    let Some(text) = it.text(0)? else { return Ok(Value::Null) };
    let mut rest = Some(&*text);
    if let Some(at) = after {
        rest = text.split_once(&*it.required(at)?).map(|(_, after)| after);
    }
    if let (Some(at), Some(text)) = (before, rest) {
        rest = text.split_once(&*it.required(at)?).map(|(before, _)| before);
    }
    Ok(rest.into())
}

fn pad(it: &mut Arguments) -> EvalResult {
    let Some(text) = it.text(0)? else { return Ok(Value::Null) };
    let width =
        it.value(1)?.to_int()?.ok_or_else(|| illegal("pad length expression evaluated to null"))?;
    let filler = it.text(2)?.filter(|filler| !filler.is_empty()).unwrap_or(" ".into());
    let missing =
        bounded(it.limits(), width.unsigned_abs() as usize)?.saturating_sub(strings::length(&text));
    let padding = filler.repeat(missing.div_ceil(strings::length(&filler)));
    Ok(if width > 0 { text + &*padding } else { padding + &*text }.into())
}

fn split(parser: Parser, arguments: Vec<Node>) -> Parsed<Kind> {
    let [value, pattern] = each(arguments);
    let pattern = text_of(&pattern);
    let regex = match Regex::new(&pattern, &parser.config.limits) {
        Ok(regex) => Node::prepared(&pattern, regex),
        Err(RegexError::Unsupported(what)) => {
            return Err(Diagnostic::unsupported(pattern.span(), what));
        }
        Err(invalid) => Node::new(&pattern, Kind::Fail(invalid.into())),
    };
    let run = |it: &mut Arguments| {
        let Some(text) = it.text(0)? else { return Ok(Value::Null) };
        let Some(regex) = it.nodes[1].as_prepared::<Regex>() else { return it.value(1) };
        Ok(ListClass::StringArray.of(regex.split(&text, 0)?.into_iter().map(Value::from)))
    };
    Ok(Kind::call("split", run, vec![value, regex]))
}

fn hash(_: Parser, arguments: Vec<Node>) -> Parsed<Kind> {
    let [value, name] = each(arguments);
    let name = text_of(&name);
    let Some(algorithm) = Algorithm::named(&name)? else {
        let cause =
            fault!("java.security.NoSuchAlgorithmException", "{name} MessageDigest not available");
        return Ok(Kind::Fail(execution_failure(cause)));
    };
    let run = |it: &mut Arguments| {
        let stream = it.nodes[0].evaluate_as(it.exchange, JavaType::InputStream)?;
        let algorithm = it.nodes[1].as_prepared::<Algorithm>().expect("prepared at load");
        Ok(stream.as_bytes().map(|bytes| algorithm.of([bytes[..].into()])).into())
    };
    Ok(Kind::call("hash", run, vec![value, Node::prepared(&name, algorithm)]))
}
