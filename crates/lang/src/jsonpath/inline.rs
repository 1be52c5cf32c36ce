//! Simple inside a path. What a `${…}` gives is data: it can be a name, an index or a value to
//! compare with, but it never adds a step or a condition.

use std::fmt::Write;

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::options::Config;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Text};

use super::parse::{Parser, parse};
use super::syntax::Path;
use crate::simple;
use crate::simple::Part;

/// A path with holes. Each part comes with the quote or the `/` that is open where it stands.
#[derive(Debug)]
pub(super) struct Template(Vec<(Part, Option<char>)>);

impl Template {
    pub(super) fn compile(text: &Text, config: &Config) -> Result<Template, Diagnostic> {
        let mut parts = Vec::new();
        let mut sample = String::new();
        for part in simple::parts(text, config)? {
            let open = open_delimiter(&sample);
            match &part {
                Part::Literal(literal) => sample.push_str(literal),
                Part::Function(_) => sample.push('0'),
            }
            parts.push((part, open));
        }
        parse(&sample, &config.limits).map_err(|error| error.at(text.span()))?;
        Ok(Template(parts))
    }

    /// The path for this exchange.
    pub(super) fn fill(&self, exchange: &mut Exchange) -> Result<Path, Fault> {
        let invalid = |why: &str| fault!("com.jayway.jsonpath.InvalidPathException", "{why}");
        let mut path = String::new();
        for (part, open) in &self.0 {
            let data = match part {
                Part::Literal(literal) => {
                    path.push_str(literal);
                    continue;
                }
                Part::Function(function) => function.text(exchange)?.unwrap_or_default(),
            };
            if let Some(delimiter) = *open {
                let special = if delimiter == '/' { r".^$*+?()[]{}|" } else { "" };
                difference::DATA_IN_JSONPATH.announce_if(|| {
                    data.contains(|it| it == delimiter || it == '\\' || special.contains(it))
                });
                escape(&data, delimiter == '/', &mut path);
            } else if is_word(&data)
                || (path.ends_with([' ', '=', '<', '>', '[', ',', '(']) && is_literal(&data))
            {
                path.push_str(&data);
            } else {
                difference::DATA_IN_JSONPATH.announce_if(|| !data.is_empty());
                return Err(invalid(
                    "Outside quotes, a ${…} in a path must give one name or value",
                ));
            }
        }
        parse(&path, &exchange.context.config.limits).map_err(|error| invalid(&error.message))
    }
}

fn open_delimiter(path: &str) -> Option<char> {
    let mut open = None;
    let mut characters = path.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open, character) {
            (Some(_), '\\') => {
                characters.next();
            }
            (Some(delimiter), _) if character == delimiter => open = None,
            (None, '\'' | '"') => open = Some(character),
            (None, '/') if path[..at].trim_end().ends_with(['~', '(', '&', '|', '!']) => {
                open = Some('/')
            }
            _ => {}
        }
    }
    open
}

fn escape(data: &str, in_regex: bool, path: &mut String) {
    for character in data.chars() {
        match character {
            _ if in_regex && character.is_ascii() && !character.is_ascii_alphanumeric() => {
                write!(path, "\\x{:02x}", character as u8).ok();
            }
            '\\' | '\'' | '"' => path.extend(['\\', character]),
            _ => path.push(character),
        }
    }
}

fn is_word(data: &str) -> bool {
    !data.is_empty() && data.chars().all(|next| next.is_alphanumeric() || "-_".contains(next))
}

fn is_literal(data: &str) -> bool {
    let mut parser = Parser::new(data, &Limits::DEFAULT);
    parser.literal().is_ok() && parser.rest().is_empty()
}
