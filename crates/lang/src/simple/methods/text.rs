//! The methods of `String`.

use arriero_core::fault;
use arriero_core::value::{Charset, ListClass, Value, strings};
use arriero_syntax::limits::Limits;
use ecow::EcoString;

use super::{Method, Receiver, count, format, method};
use crate::simple::{EvalResult, bounded, illegal};

pub(super) static METHODS: &[Method] = &[
    method("length", "", "The number of characters.", |it| Ok(count(strings::length(it.string())))),
    method("isEmpty", "", "Whether the string has no characters.", |it| {
        Ok(it.string().is_empty().into())
    }),
    method("isBlank", "", "Whether the string is all white space.", |it| {
        Ok(strings::is_blank(it.string()).into())
    }),
    method("trim", "", "The string without spaces around it.", |it| {
        Ok(strings::trim(it.string()).into())
    }),
    method("strip", "", "The string without any white space around it.", |it| {
        Ok(it.string().trim_matches(strings::is_space).into())
    }),
    method("stripLeading", "", "The string without white space before it.", |it| {
        Ok(it.string().trim_start_matches(strings::is_space).into())
    }),
    method("stripTrailing", "", "The string without white space after it.", |it| {
        Ok(it.string().trim_end_matches(strings::is_space).into())
    }),
    method("toUpperCase", "", "The string in upper case.", |it| {
        Ok(it.string().to_uppercase().into())
    }),
    method("toLowerCase", "", "The string in lower case.", |it| {
        Ok(it.string().to_lowercase().into())
    }),
    method("contains", "text", "Whether the string holds the text.", |it| {
        Ok(it.string().contains(&*it.characters(0)?).into())
    }),
    method("startsWith", "text,from?", "Whether the string starts with the text.", |it| {
        let this = it.string();
        let from = usize::try_from(it.optional_int(1)?.unwrap_or(0)).ok();
        let rest = from
            .filter(|&from| from <= strings::length(this))
            .map(|from| &this[strings::offset(this, from)..]);
        let prefix = it.text(0)?;
        Ok(rest.is_some_and(|rest| rest.starts_with(&*prefix)).into())
    }),
    method("endsWith", "text", "Whether the string ends with the text.", |it| {
        Ok(it.string().ends_with(&*it.text(0)?).into())
    }),
    method(
        "equalsIgnoreCase",
        "text",
        "Whether the string equals the text, whatever the case.",
        |it| {
            let other = it.exchange.text(&it.arguments[0])?;
            Ok(other.is_some_and(|other| strings::equal_ignoring_case(it.string(), &other)).into())
        },
    ),
    method(
        "compareTo",
        "text",
        "A number below, at or above zero, as the string sorts before, with or after the text.",
        |it| Ok(difference(it.string(), &it.text(0)?)),
    ),
    method("compareToIgnoreCase", "text", "As `compareTo`, whatever the case.", |it| {
        Ok(difference(&it.string().to_lowercase(), &it.text(0)?.to_lowercase()))
    }),
    method("contentEquals", "text", "Whether the string equals the text.", |it| {
        Ok((it.string() == it.characters(0)?).into())
    }),
    method(
        "regionMatches",
        "start,text,from,length",
        "Whether a part of the string equals a part of the text.",
        |it| {
            let length = it.int(3)?;
            let part =
                |text: &str, start: i32| substring(text, start, start.saturating_add(length)).ok();
            let (own, other) = (part(it.string(), it.int(0)?), part(&it.text(1)?, it.int(2)?));
            Ok((own.is_some() && own == other).into())
        },
    ),
    method("indexOf", "text,from?", "Where the text first appears, or -1.", |it| {
        let this = it.string();
        let wanted = sought(it)?;
        let from = strings::offset(this, it.optional_int(1)?.unwrap_or(0).max(0) as usize);
        Ok(position(this, this[from..].find(&*wanted).map(|at| from + at)))
    }),
    method("lastIndexOf", "text,from?", "Where the text last appears, or -1.", |it| {
        let this = it.string();
        let wanted = sought(it)?;
        let from = usize::try_from(it.optional_int(1)?.unwrap_or(i32::MAX)).ok();
        let end =
            from.map(|from| this.floor_char_boundary(strings::offset(this, from) + wanted.len()));
        Ok(position(this, end.and_then(|end| this[..end].rfind(&*wanted))))
    }),
    method("charAt", "index", "The character at a position.", |it| {
        let at = it.int(0)?;
        substring(it.string(), at, at.saturating_add(1))
    }),
    method("substring", "start,end?", "The characters from start up to end.", |it| {
        let start = it.int(0)?;
        let length = strings::length(it.string()) as i32;
        substring(it.string(), start, it.optional_int(1)?.unwrap_or(length))
    }),
    method("subSequence", "start,end", "The characters from start up to end.", |it| {
        substring(it.string(), it.int(0)?, it.int(1)?)
    }),
    method("codePointAt", "index", "The code of the character at a position.", |it| {
        code_point(it.string(), it.int(0)?)
    }),
    method("codePointBefore", "index", "The code of the character before a position.", |it| {
        let before = substring(it.string(), 0, it.int(0)?)?;
        let last = before.as_str().and_then(|text| text.chars().next_back());
        last.map_or_else(|| code_point("", -1), |last| Ok(Value::Int(last as i32)))
    }),
    method(
        "codePointCount",
        "start,end",
        "The number of whole characters from start up to end.",
        |it| {
            Ok(substring(it.string(), it.int(0)?, it.int(1)?)?
                .as_str()
                .map(|text| count(text.chars().count()))
                .into())
        },
    ),
    method("chars", "", "The UTF-16 codes as a `Stream`.", |it| {
        Ok(ListClass::Stream.of(it.string().encode_utf16().map(|unit| Value::Int(unit.into()))))
    }),
    method("codePoints", "", "The codes of the characters as a `Stream`.", |it| {
        Ok(ListClass::Stream.of(it.string().chars().map(|code| Value::Int(code as i32))))
    }),
    method("lines", "", "The lines as a `Stream`.", |it| {
        Ok(ListClass::Stream.of(it.string().lines().map(Value::from)))
    }),
    method("getBytes", "charset?", "The bytes of the string, by default in UTF-8.", |it| {
        it.need_parentheses()?;
        let name = if it.arguments.is_empty() { "UTF-8".into() } else { it.text(0)? };
        let charset = Charset::named(&name)
            .ok_or_else(|| fault!("java.io.UnsupportedEncodingException", "{name}"))?;
        Ok(it.this.to_bytes_in(charset)?.into())
    }),
    method("intern", "", "The string itself.", |it| Ok(it.this.clone())),
    method("indent", "spaces", "The lines with so many more spaces before each, or fewer.", |it| {
        format::indent(it.string(), it.int(0)?, it.limits)
    }),
    method("stripIndent", "", "The lines without the spaces that all start with.", |it| {
        Ok(format::strip_indent(it.string()).into())
    }),
    method(
        "translateEscapes",
        "",
        "The string with `\\n` and the like as the characters that they stand for.",
        |it| format::translate_escapes(it.string()),
    ),
    method(
        "formatted",
        "value",
        "The string with the value in the place of a `%s`, `%d`, `%x` or `%f`.",
        |it| format::formatted(it.string(), &it.arguments[0], it.limits),
    ),
    method("concat", "text", "The string with the text after it.", |it| {
        Ok([it.string(), &it.text(0)?].concat().into())
    }),
    method("repeat", "times", "The string repeated so many times.", |it| {
        let times = usize::try_from(it.int(0)?).map_err(|_| illegal("count is negative"))?;
        bounded(it.limits, it.string().len().saturating_mul(times))?;
        Ok(it.string().repeat(times).into())
    }),
    method("replace", "from,to", "The string with each `from` replaced by `to`.", |it| {
        replace(it.string(), &it.characters(0)?, &it.characters(1)?, it.limits)
    }),
    method(
        "replaceAll",
        "regex,to",
        "The string with each match replaced; `$1` in `to` is a group.",
        |it| replace_matches(it, true),
    ),
    method("replaceFirst", "regex,to", "The string with the first match replaced.", |it| {
        replace_matches(it, false)
    }),
    method("matches", "regex", "Whether the whole string matches the regular expression.", |it| {
        Ok(it.pattern()?.is_match(it.string())?.into())
    }),
    method("split", "regex,limit?", "The parts between matches of the regular expression.", |it| {
        let parts = it.pattern()?.split(it.string(), it.optional_int(1)?.unwrap_or(0))?;
        Ok(ListClass::StringArray.of(parts.into_iter().map(Value::from)))
    }),
];

impl Receiver<'_> {
    fn string(&self) -> &str {
        self.this.as_str().unwrap_or_default()
    }
}

/// `String.replace`, within the limit on growth.
pub(crate) fn replace(text: &str, from: &str, to: &str, limits: &Limits) -> EvalResult {
    if to.len() > from.len() {
        bounded(limits, text.matches(from).count().saturating_mul(to.len() - from.len()))?;
    }
    Ok(text.replace(from, to).into())
}

fn replace_matches(it: &Receiver, all: bool) -> EvalResult {
    Ok(it.pattern()?.replace(it.string(), &it.text(1)?, all, it.limits.simple_size)?.into())
}

/// What `compareTo` gives.
fn difference(this: &str, other: &str) -> Value {
    let differing = this.encode_utf16().zip(other.encode_utf16()).find(|(a, b)| a != b);
    let by_length = strings::length(this) as i64 - strings::length(other) as i64;
    Value::integer(differing.map_or(by_length, |(a, b)| i64::from(a) - i64::from(b)))
}

fn code_point(text: &str, at: i32) -> EvalResult {
    substring(text, at, at.saturating_add(1))?;
    let rest = &text[strings::offset(text, at as usize)..];
    Ok(rest.chars().next().map(|code| code as i32).into())
}

/// What `indexOf` looks for: a number is the code of a character.
fn sought(it: &Receiver) -> EvalResult<EcoString> {
    if it.is_int(0) {
        Ok(char::from_u32(it.int(0)? as u32).unwrap_or(char::MAX).into())
    } else {
        it.text(0)
    }
}

fn position(text: &str, offset: Option<usize>) -> Value {
    offset.map_or(Value::Int(-1), |offset| count(strings::length(&text[..offset])))
}

fn substring(text: &str, start: i32, end: i32) -> EvalResult {
    let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
    range.and_then(|(start, end)| strings::substring(text, start, end)).map(Value::from).ok_or_else(
        || {
            let length = strings::length(text);
            fault!(
                "java.lang.StringIndexOutOfBoundsException",
                "begin {start}, end {end}, length {length}"
            )
        },
    )
}
