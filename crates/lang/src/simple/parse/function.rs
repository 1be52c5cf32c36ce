//! What stands inside `${…}`: a ternary, or a function from the tables.

use arriero_core::value::{JavaType, Value, strings};
use arriero_syntax::source::Text;

use super::{Parsed, Parser, error_at, has_function, later, scan};
use crate::simple::{Kind, Node, functions, late_parse_error};

/// `${int:header.x}` converts the value.
const CASTS: &[(&str, JavaType)] = &[
    ("int:", JavaType::PrimitiveInt),
    ("integer:", JavaType::PrimitiveInt),
    ("long:", JavaType::PrimitiveLong),
    ("boolean:", JavaType::PrimitiveBoolean),
    ("string:", JavaType::String),
];

impl Parser<'_> {
    /// Parses a whole `${…}`, braces included.
    pub(super) fn function(self, source: &Text, in_condition: bool) -> Parsed {
        let parser = self.deeper(source.span())?;
        let start = scan::function_start(source, 0).unwrap_or_default();
        let mut text = scan::unescaped(&source.slice(start..source.len() - 1));
        if in_condition {
            text = as_a_condition_reads_it(&text)?;
        } else if let Some((at, link)) =
            (0..text.len()).find_map(|at| Some((at, scan::link(&text, at)?)))
        {
            return Err(error_at(
                &text,
                at..at + link.len(),
                format!("`{link}` goes outside the braces"),
            )
            .help(format!("write `${{…}} {link} ${{…}}`")));
        }
        let parsed = parser.ternary(&text).or_else(|| parser.defined(&text));
        let parsed = parsed.unwrap_or_else(|| parser.named(&text));
        let parsed = parsed.map_err(|error| later::explain(&text, error));
        let kind = if text.is_empty() || has_function(&text) { deferred(parsed)? } else { parsed? };
        Ok(Node::new(source, kind))
    }

    fn named(self, text: &Text) -> Parsed<Kind> {
        let cast =
            CASTS.iter().find_map(|(prefix, target)| Some((text.strip_prefix(prefix)?, target)));
        let Some((rest, target)) = cast else { return functions::parse(self, text) };
        let rest = text.part(rest);
        Ok(Kind::Convert(Box::new(Node::new(&rest, functions::parse(self, &rest)?)), *target))
    }

    /// `condition ? yes : no`, if the text has that shape.
    fn ternary(self, text: &Text) -> Option<Parsed<Kind>> {
        let (condition, rest) = split_outside(text, b'?')?;
        let (yes, no) = split_outside(rest, b':')?;
        let [condition, yes, no] = [condition, yes, no].map(|part| text.part(strings::trim(part)));
        let parse = || {
            let parser = self.deeper(text.span())?;
            let condition = parser.predicate(&with_braces(&condition))?;
            Ok(Kind::Ternary(Box::new([condition, parser.branch(&yes)?, parser.branch(&no)?])))
        };
        (!condition.is_empty() && !yes.is_empty() && !no.is_empty()).then(parse)
    }

    fn branch(self, text: &Text) -> Parsed {
        let inside = strings::unquote(text);
        if inside.len() < text.len() {
            Ok(Node::text(&text.part(inside)))
        } else if text == "null" {
            Ok(Node::new(text, Kind::Literal(Value::Null)))
        } else if let Some(kind) = self.ternary(text) {
            Ok(Node::new(text, kind?))
        } else if text.starts_with("${") {
            self.template(text)
        } else {
            let braced = text.replacing([(0..0, "${"), (text.len()..text.len(), "}")]);
            self.template(&braced).map_err(|error| {
                let may_be_literal = error.help.is_none() || strings::is_decimal(text);
                if error.problem.is_in_simple() && may_be_literal {
                    return error.help(format!("write '{text}'"));
                }
                error
            })
        }
    }
}

/// Camel parses a function that holds another one only when it runs, so its mistakes fail then.
pub(super) fn deferred(parsed: Parsed<Kind>) -> Parsed<Kind> {
    match parsed {
        Err(error) if error.problem.is_in_simple() => {
            Ok(Kind::Unparsed(error.problem, late_parse_error(&error.message)))
        }
        other => other,
    }
}

/// The text around the first `separator` that is in no quotes and no `${…}`.
fn split_outside(text: &str, separator: u8) -> Option<(&str, &str)> {
    let mut depth = 0;
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'$' if scan::starts(text, at, "${") => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'\'' | b'"' if depth == 0 => quote = Some(byte),
            _ if byte == separator && depth == 0 => return Some((&text[..at], &text[at + 1..])),
            _ => {}
        }
    }
    None
}

/// `header.a > 1` stands for `${header.a} > 1`, unless the condition has a `${` of its own.
fn with_braces(condition: &Text) -> Text {
    // Camel looks for them in this order, not from the left.
    const OPERATORS: &str = ">= <= > < == != =~ !=~ contains !contains ~~ !~~ regex !regex in !in \
        is !is range !range startsWith !startsWith endsWith !endsWith";
    let operator =
        OPERATORS.split(' ').find_map(|operator| condition.find(&format!(" {operator} ")));
    let left = operator.map(|at| condition[..at].trim_end()).filter(|left| {
        let is_literal = left.starts_with(['\'', '"']) || strings::is_decimal(left);
        !is_literal && !matches!(*left, "true" | "false" | "null") && !condition.contains("${")
    });
    match left {
        Some(left) => condition.replacing([(0..0, "${"), (left.len()..left.len(), "}")]),
        None => condition.clone(),
    }
}

/// In a condition, Camel takes the end of an inner function for the end of the outer one. It then
/// refuses the operators and keywords that follow, and drops the quotes.
fn as_a_condition_reads_it(text: &Text) -> Parsed<Text> {
    let mut exposed = false;
    let mut quote = None;
    let mut quotes = Vec::new();
    let mut is_ternary = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if scan::function_start(text, at).is_some() => exposed = false,
            b'}' => exposed = has_function(&text[..at]),
            _ if !exposed => {}
            b'\'' | b'"' if quote.is_none_or(|quote| quote == byte) => {
                quote = quote.xor(Some(byte));
                quotes.push((at..at + 1, ""));
            }
            _ if quote.is_some() => {}
            b'?' if scan::is_spaced(text, at, "?") => is_ternary = true,
            _ => {
                let logical = ["&&", "||"].into_iter().find(|it| scan::starts(text, at, it));
                let word = logical.or(scan::link(text, at)).or(scan::keyword(text, at));
                if let Some(length) =
                    word.map(str::len).or(scan::comparison(text, at).map(|it| it.2))
                {
                    let message = format!(
                        "in a condition, Camel cannot read `{}` after a `${{…}}` that is inside another",
                        &text[at..at + length]
                    );
                    return Err(error_at(text, at..at + length, message)
                        .help("set a variable to the outer `${…}` first, and test that"));
                }
            }
        }
    }
    Ok(if is_ternary { text.clone() } else { text.replacing(quotes) })
}
