//! `$init{ … }init$`, which sets variables and defines functions for the expression after it.

use arriero_core::value::strings;
use arriero_syntax::source::Text;

use super::template::{joined, node};
use super::{Parsed, Parser, error};
use crate::simple::{Kind, Node, Place, Store};

const START: &str = "$init{";
const END: &str = "}init$";

/// A function of the block: its name, and the expression that it applies to the body.
pub(super) type Definition = (Text, Text);

/// Whether the text starts with such a block.
pub(super) fn has_block(text: &str) -> bool {
    text.starts_with(START) && text.contains(END)
}

impl Parser<'_> {
    /// The block's assignments, then what `parse` makes of the text after it.
    pub(super) fn with_block(
        self,
        text: &Text,
        parse: fn(Parser, &Text) -> Parsed,
    ) -> Parsed<(Vec<Node>, Node)> {
        let (block, rest) = text[START.len()..].split_once(END).unwrap_or((&text[..0], text));
        let mut assignments = Vec::new();
        let mut definitions = Vec::new();
        let mut uses = Vec::new();
        for statement in block.split(";\n") {
            // Whatever stands before the name is a comment.
            let Some(start) = statement.find('$') else { continue };
            let statement = text.part(statement[start + 1..].trim_end());
            let parts = statement
                .splitn(3, ' ')
                .map(|part| statement.part(part.trim()))
                .collect::<Vec<_>>();
            match &parts[..] {
                [name, operator, value] if operator == ":=" => {
                    let value = Box::new(self.assigned(value)?);
                    assignments.push(Node::new(
                        &statement,
                        Kind::Assign(Store::Variable.fixed_place(name), value),
                    ));
                    uses.push((format!("${name}"), format!("${{variable.{name}}}")));
                }
                [name, operator, value] if operator == "~:=" => {
                    definitions.push((name.clone(), value.clone()));
                    uses.push((format!("${name}()"), format!("${{{name}()}}")));
                }
                _ => {
                    return Err(error(&statement, "this is not an assignment")
                        .help("write `$name := value;`"));
                }
            }
        }
        let mut rest = text.part(rest.strip_prefix('\n').unwrap_or(rest));
        uses.sort_by_key(|(short, _)| std::cmp::Reverse(short.len()));
        for (short, long) in uses {
            rest = rest
                .replacing(rest.match_indices(&short).map(|(at, _)| (at..at + short.len(), &long)));
        }
        let parser = Parser { definitions: &definitions, ..self.deeper(text.span())? };
        Ok((assignments, parse(parser, &rest)?))
    }

    fn assigned(self, value: &Text) -> Parsed {
        let inside = value.part(strings::unquote(value));
        Ok(joined(value, self.pieces(&inside)?.into_iter().map(node).collect()))
    }

    /// `name(value)` or `function(name,value)`, if the block defines `name`.
    pub(super) fn defined(self, text: &Text) -> Option<Parsed<Kind>> {
        let (name, argument) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some(("function", inside)) => inside.split_once(',').unwrap_or((inside, &inside[..0])),
            call => call.unwrap_or((text, &text[..0])),
        };
        let (_, body) =
            self.definitions.iter().find(|it| it.0 == *strings::unquote(name.trim()))?;
        let argument = text.part(strings::unquote(argument.trim()));
        let parse = || {
            let input = if argument.is_empty() {
                Node::new(text, Kind::Read(Place::Body))
            } else {
                self.text_or_template(&argument)?
            };
            let body = Parser { definitions: &[], ..self }.assigned(body)?;
            Ok(Kind::Chain { links: vec![input, body], null_safe: false })
        };
        Some(parse())
    }
}
