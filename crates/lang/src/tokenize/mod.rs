//! `tokenize`: cuts text into a list of parts, usually for `split`.

mod blocks;
mod cutter;
mod elements;

use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::exchange::Exchange;
use arriero_core::options::Settings;
use arriero_core::value::{Fault, JavaType, StaticType, Value, ValueKind};
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use self::blocks::Blocks;
use self::cutter::Cutter;
use super::pieces::{Cut, StoredItems};
use super::regex::{Regex, RegexError};
use super::simple::{self, Part};
use super::{Evaluate, Expression, Form, Input, Language, Usage};

pub(super) static LANGUAGE: Language = Language {
    name: "tokenize",
    help: "Cuts text into parts.",
    options: &[Options::OPTIONS, Blocks::OPTIONS],
    form: Form::Optional(compile),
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
    /// The token as it was written.
    written: EcoString,
    token: Token,
    options: Options,
}

#[derive(Debug)]
enum Token {
    Fixed(Arc<Regex>),
    Computed(Vec<Part>),
}

/// Compiles the `token` option, or else the text that stands for it in the short form.
pub(super) fn compile(short: Option<Text>, settings: &mut Settings) -> Option<Expression> {
    let options = Options::read(settings)?;
    let loader = settings.loader;
    let text = options.token.clone().or(short).or_else(|| settings.missing("token"))?;
    let blocks = Blocks::read(settings)?;
    if blocks.are_wanted() {
        let block = loader.report.ok(blocks.compile(&text, options, loader.config))?;
        return Some(Expression::new(&text, block));
    }
    let token = match &*text {
        _ if text.contains("${") && !options.regex => {
            simple::parts(&text, loader.config).map(Token::Computed)
        }
        pattern => {
            let pattern = if matches!(pattern, "\n" | r"\n") { r"\r?\n" } else { pattern };
            let invalid = |error| match error {
                RegexError::Invalid(why) => {
                    Diagnostic::error(Problem::InvalidValue, text.span(), why)
                }
                RegexError::Unsupported(what) => Diagnostic::unsupported(text.span(), what),
            };
            Regex::new(pattern, &loader.config.limits)
                .map(|regex| Token::Fixed(regex.into()))
                .map_err(invalid)
        }
    };
    Some(Expression::new(
        &text,
        Tokenize { written: text.value().clone(), token: loader.report.ok(token)?, options },
    ))
}

impl Options {
    fn group_size(&self, exchange: &mut Exchange) -> Result<usize, Fault> {
        let size = match &self.group {
            Some(group) => {
                group.evaluate(exchange)?.to_long()?.and_then(|size| size.try_into().ok())
            }
            None => Some(1),
        };
        size.filter(|&size| size > 0).ok_or_else(|| {
            fault!("org.apache.camel.RuntimeExchangeException", "Group must be a positive number")
        })
    }
}

impl Tokenize {
    fn cutter(&self, exchange: &mut Exchange) -> Result<Cutter, Fault> {
        let Options { group_delimiter, skip_first, .. } = &self.options;
        let token = match &self.token {
            Token::Fixed(regex) => regex.clone(),
            Token::Computed(parts) => Arc::new(fill(parts, exchange)?),
        };
        let size = self.options.group_size(exchange)?;
        let between = group_delimiter.clone();
        let skips_first = *skip_first;
        let written = self.written.clone();
        Ok(Cutter { token, written, size, between, skips_first, is_at_start: true })
    }
}

impl Evaluate for Tokenize {
    fn difference(&self, _: Usage) -> Option<&'static Difference> {
        let size = self.options.group.as_ref()?.constant()?.to_long().ok()??;
        // Camel joins a group with the token as it is written, which an escape or a class is not.
        let is_pattern = self.written != r"\n" && self.written.contains(['\\', '[']);
        let is_joined = size > 1 && self.options.group_delimiter.is_none();
        (is_joined && is_pattern && matches!(self.token, Token::Fixed(_)))
            .then_some(&difference::TOKENIZE_TEXT)
    }

    fn only_picks_from_body(&self) -> bool {
        let is_whole = self.options.group.is_none();
        is_whole && matches!((&self.token, &self.options.source), (Token::Fixed(_), Input::Body))
    }

    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        result_type.is_none().then_some(StaticType::list_of(ValueKind::Text))
    }

    fn may_read_body(&self) -> bool {
        matches!(self.options.source, Input::Body)
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let text = exchange.text(&self.options.source.require(exchange)?)?;
        let text = text.ok_or_else(|| {
            fault!("java.lang.NullPointerException", "There is no text for `tokenize` to cut")
        })?;
        difference::TOKENIZE_TEXT.announce_if(|| text.starts_with('\u{feff}'));
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        Ok(self.cutter(exchange)?.cut(text, true)?.0.into())
    }

    fn stored_items(&self, exchange: &mut Exchange) -> Result<Option<StoredItems>, Fault> {
        if !matches!((&self.token, &self.options.source), (Token::Fixed(_), Input::Body)) {
            return Ok(None);
        }
        let cutter = self.cutter(exchange)?;
        Ok(StoredItems::of(exchange.body(), exchange.charset()?, cutter))
    }

    fn convert(&self, parts: Value, target: JavaType) -> Result<Value, Fault> {
        convert_each(parts, target)
    }
}

fn convert_each(parts: Value, target: JavaType) -> Result<Value, Fault> {
    let Value::List(parts) = parts else { return Ok(parts) };
    let converted = parts.iter().map(|part| part.clone().convert(target));
    Ok(converted.collect::<Result<Vec<_>, _>>()?.into())
}

/// The token for this exchange. Message data in it matches only itself.
fn fill(parts: &[Part], exchange: &mut Exchange) -> Result<Regex, Fault> {
    let mut pattern = String::new();
    for part in parts {
        match part {
            Part::Literal(text) => pattern.push_str(text),
            Part::Function(data) => {
                pattern += &regex::escape(&data.text(exchange)?.unwrap_or_default())
            }
        }
    }
    Regex::new(&pattern, &exchange.context.config.limits).map_err(Fault::from)
}
