//! `tokenize`: cuts text into a list of parts, usually for `split`.

use std::ops::Range;

use ecow::EcoString;

use super::regex::Regex;
use super::simple::{self, Part};
use super::{Evaluate, Expression, Input, Language};
use crate::exchange::Exchange;
use crate::options::Settings;
use crate::source::{Diagnostic, Text};
use crate::value::{Fault, JavaType, Value};
use crate::{fault, options};

pub static LANGUAGE: Language = Language {
    name: "tokenize",
    help: "Cuts text into parts.",
    options: &[Options::OPTIONS],
    compile: |token, _, settings| compile(Some(token.clone()), settings),
};

options! {
    struct Options {
        /// What stands between the parts. As in Camel, it is always a regular expression.
        "token" => token: Option<Text>,
        /// Whether `${…}` in the token is part of the regular expression, and not Simple.
        "regex" => regex: bool = "false",
        /// How many parts to keep together in each item.
        "group" => group: Option<Expression>,
        /// What stands between the parts of a group, in place of what stood there.
        "groupDelimiter" => group_delimiter: Option<EcoString>,
        /// Whether the first part is dropped.
        "skipFirst" => skip_first: bool = "false",
        /// What to read in place of the body: `header:x`, `property:x` or `variable:x`.
        "source" => source: Input,
    }
}

#[derive(Debug)]
struct Tokenize {
    token: Token,
    options: Options,
}

#[derive(Debug)]
enum Token {
    Fixed(Regex),
    Computed(Vec<Part>),
}

/// Compiles the `token` option, or else the text that stands for it in the short form.
pub(super) fn compile(short: Option<Text>, settings: &mut Settings) -> Option<Expression> {
    let (options, loader) = (Options::read(settings)?, settings.loader);
    let text = options.token.clone().or(short).or_else(|| settings.missing("token"))?;
    let token = match &*text {
        _ if text.contains("${") && !options.regex => {
            simple::parts(&text, loader.config).map(Token::Computed)
        }
        pattern => {
            let pattern = if matches!(pattern, "\n" | r"\n") { r"\r?\n" } else { pattern };
            let invalid =
                |error| Diagnostic::error("invalid-value", text.span(), format!("{error}"));
            Regex::new(pattern, &loader.config.limits).map(Token::Fixed).map_err(invalid)
        }
    };
    Some(Expression::new(&text, Tokenize { token: loader.report.ok(token)?, options }))
}

impl Evaluate for Tokenize {
    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let Options { source, group, group_delimiter, skip_first, .. } = &self.options;
        let text = source.require(exchange)?.to_text().unwrap_or_default();
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let parts = match &self.token {
            Token::Fixed(regex) => cut(text, regex),
            Token::Computed(parts) => cut(text, &fill(parts, exchange)?),
        }?;
        let size = match group {
            Some(group) => {
                group.evaluate(exchange)?.to_long()?.and_then(|size| size.try_into().ok())
            }
            None => Some(1),
        };
        let size = size.filter(|&size| size > 0).ok_or_else(|| {
            fault!("org.apache.camel.RuntimeExchangeException", "Group must be a positive number")
        })?;
        let groups = parts.get(usize::from(*skip_first)..).unwrap_or_default().chunks(size);
        let join = |group: &[Range<usize>]| match group_delimiter {
            Some(between) => group
                .iter()
                .map(|part| &text[part.clone()])
                .collect::<Vec<_>>()
                .join(between)
                .into(),
            None => text[group[0].start..group[group.len() - 1].end].into(),
        };
        Ok(groups.map(join).collect::<Vec<Value>>().into())
    }

    fn convert(&self, parts: Value, target: JavaType) -> Result<Value, Fault> {
        let Value::List(parts) = parts else { return Ok(parts) };
        let converted = parts.iter().map(|part| part.clone().convert(target));
        Ok(converted.collect::<Result<Vec<_>, _>>()?.into())
    }
}

/// The token for this exchange. Message data in it matches only itself.
fn fill(parts: &[Part], exchange: &mut Exchange) -> Result<Regex, Fault> {
    let mut pattern = String::new();
    for part in parts {
        match part {
            Part::Literal(text) => pattern.push_str(text),
            Part::Function(data) => {
                pattern += &regex::escape(&data.evaluate(exchange)?.to_text().unwrap_or_default())
            }
        }
    }
    Regex::new(&pattern, &exchange.context.config.limits)
        .map_err(|error| fault!("java.util.regex.PatternSyntaxException", "{error}"))
}

/// Where the parts are. A token at either end of the text makes no empty part there.
fn cut(text: &str, token: &Regex) -> Result<Vec<Range<usize>>, Fault> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in token.find_all(text) {
        let found = found?;
        if found.start > 0 && !(found.is_empty() && found.start == start) {
            parts.push(start..found.start);
        }
        start = found.end;
    }
    parts.extend((start < text.len()).then_some(start..text.len()));
    Ok(parts)
}
