//! The methods of `String` that lay text out.

use arriero_core::fault;
use arriero_core::value::{Value, strings};
use arriero_syntax::limits::Limits;
use bigdecimal::{BigDecimal, RoundingMode};

use crate::simple::{EvalResult, bounded, illegal};

/// `String.indent`.
pub(super) fn indent(text: &str, spaces: i32, limits: &Limits) -> EvalResult {
    let width = spaces.unsigned_abs() as usize;
    let more = " ".repeat(if spaces > 0 { bounded(limits, width)? } else { 0 });
    bounded(limits, text.lines().count().saturating_mul(more.len()))?;
    let lines = text
        .lines()
        .flat_map(|line| [&*more, if spaces < 0 { unindented(line, width) } else { line }, "\n"]);
    Ok(lines.collect::<String>().into())
}

/// `String.stripIndent`. The last line counts even if it is blank.
pub(super) fn strip_indent(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let counted = lines.iter().filter(|line| !strings::is_blank(line)).chain(lines.last());
    let least =
        counted.map(|line| line.chars().take_while(|&it| strings::is_space(it)).count()).min();
    let stripped = lines
        .iter()
        .map(|line| unindented(line, least.unwrap_or(0)).trim_end_matches(strings::is_space));
    stripped.collect::<Vec<_>>().join("\n")
}

/// The line without up to `most` of the spaces that it starts with.
fn unindented(line: &str, most: usize) -> &str {
    let spaces = line.chars().take(most).take_while(|&it| strings::is_space(it));
    &line[spaces.map(char::len_utf8).sum()..]
}

/// `String.translateEscapes`.
pub(super) fn translate_escapes(mut text: &str) -> EvalResult {
    let mut out = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        out.push_str(before);
        let most = if escape.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
        let digits =
            escape.bytes().take(most).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        out.extend(match escape.chars().next() {
            _ if digits > 0 => u8::from_str_radix(&escape[..digits], 8).ok().map(char::from),
            Some('\n') => None,
            Some(same @ ('"' | '\'' | '\\')) => Some(same),
            Some(letter) if let Some(at) = "bfnrst".find(letter) => {
                "\u{8}\u{c}\n\r \t".chars().nth(at)
            }
            _ => return Err(illegal("Invalid escape sequence")),
        });
        text = &escape[digits.max(1)..];
    }
    Ok((out + text).into())
}

/// `String.formatted`. Camel passes one value, or the items of a list.
pub(super) fn formatted(mut pattern: &str, values: &Value, limits: &Limits) -> EvalResult {
    let mut values = match values {
        Value::List(items) => items.iter(),
        one => std::slice::from_ref(one).iter(),
    };
    let mut out = String::new();
    while let Some((before, rest)) = pattern.split_once('%') {
        out.push_str(before);
        let conversion =
            rest.trim_start_matches(|it: char| it.is_ascii_digit() || "-.".contains(it));
        let shape = &rest[..rest.len() - conversion.len()];
        let (width, precision) =
            shape.split_once('.').map_or((shape, None), |(width, it)| (width, it.parse().ok()));
        let mut next = || {
            values.next().ok_or_else(|| {
                fault!(
                    "java.util.MissingFormatArgumentException",
                    "The pattern has more places than values"
                )
            })
        };
        let text = match conversion.chars().next() {
            Some('%') => "%".into(),
            Some('n') => "\n".into(),
            Some(letter @ ('s' | 'd' | 'x' | 'f')) => {
                converted(letter, next()?, precision.map(|it| bounded(limits, it)).transpose()?)?
            }
            _ => {
                return Err(fault!(
                    "java.util.UnknownFormatConversionException",
                    "arriero formats with %s, %d, %x, %f, a width and a precision"
                ));
            }
        };
        let size = bounded(limits, width.trim_start_matches('-').parse().unwrap_or(0))?;
        let missing = size.saturating_sub(strings::length(&text));
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        match width.chars().next() {
            Some('-') => out.extend([&text, &*" ".repeat(missing)]),
            Some('0') => out.extend([sign, &"0".repeat(missing), digits]),
            _ => out.extend([&*" ".repeat(missing), &text]),
        }
        bounded(limits, out.len())?;
        pattern = &conversion[1..];
    }
    Ok((out + pattern).into())
}

fn converted(letter: char, value: &Value, precision: Option<usize>) -> EvalResult<String> {
    Ok(match (letter, value) {
        ('s', _) | (_, Value::Null) => {
            value.to_java_string().chars().take(precision.unwrap_or(usize::MAX)).collect()
        }
        ('d', Value::Short(_) | Value::Int(_) | Value::Long(_) | Value::BigInt(_)) => {
            value.to_string()
        }
        ('x', Value::Int(number)) => format!("{number:x}"),
        ('x', Value::Long(number)) => format!("{number:x}"),
        ('f', Value::Float(_) | Value::Double(_) | Value::Decimal(_)) => {
            let scale = precision.unwrap_or(6) as i64;
            let number = value
                .to_string()
                .parse::<BigDecimal>()
                .ok()
                .filter(|it| it.fractional_digit_count().abs() <= 1_000);
            number.map_or_else(
                || value.to_string(),
                |it| it.with_scale_round(scale, RoundingMode::HalfUp).to_plain_string(),
            )
        }
        _ => {
            return Err(fault!(
                "java.util.IllegalFormatConversionException",
                "{letter} != {}",
                value.class_name()
            ));
        }
    })
}
