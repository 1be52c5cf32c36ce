//! What the tree leaves out, and a reader of YAML data needs: tags, and the kind of a mistake.

use std::collections::HashMap;

use granit_parser::{ErrorKind, Event};

use super::parse::events;
use super::{Kind, Node};

/// The tags of a document, by where each value starts and whether it is a scalar. A map starts
/// where its first key does.
pub struct Tags(HashMap<(usize, bool), String>);

impl Tags {
    /// Finds them. A standard tag is spelt as in `!!str`, however it is written.
    pub fn of(text: &str) -> Tags {
        let tagged = events(text).map_while(Result::ok).filter_map(|(event, span)| {
            let (handle, suffix) = event.tag()?.parts();
            let name = format!("{handle}{suffix}").replacen("tag:yaml.org,2002:", "!!", 1);
            Some(((span.byte_range()?.start, matches!(event, Event::Scalar { .. })), name))
        });
        Tags(if text.contains('!') { tagged.collect() } else { HashMap::new() })
    }

    /// The tag of a node of that document.
    pub fn get(&self, node: &Node) -> Option<&str> {
        let is_scalar = match node.kind {
            Kind::Scalar { .. } => true,
            Kind::List(_) | Kind::Map(_) => false,
            Kind::Empty | Kind::Invalid => return None,
        };
        self.0.get(&(node.span.start as usize, is_scalar)).map(String::as_str)
    }
}

/// A stage of reading YAML, as its specification names them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// From characters to tokens.
    Scanner,
    /// From tokens to events.
    Parser,
    /// From events to the nodes of one document.
    Composer,
}

/// The stage at which a text that does not parse goes wrong.
pub fn failed_stage(text: &str) -> Stage {
    use ErrorKind::*;
    let mut documents = 0;
    for event in events(text) {
        match event.as_ref().map_err(|error| error.kind()) {
            Ok((Event::DocumentStart { .. }, _)) if documents > 0 => return Stage::Composer,
            Ok((Event::DocumentStart { .. }, _)) => documents += 1,
            Ok(_) => {}
            Err(UnknownAnchor) => return Stage::Composer,
            Err(
                UnexpectedEofFlowSequence
                | UnexpectedEofFlowMapping
                | UnexpectedEofImplicitFlowMapping
                | UnexpectedEofBlockSequence
                | UnexpectedEofBlockMapping
                | UnexpectedEof
                | ExpectedDocumentStart
                | ExpectedNodeContent
                | ExpectedBlockMappingKey
                | ExpectedBlockSequenceEntry
                | ExpectedFlowMappingSeparator
                | ExpectedFlowSequenceSeparator
                | UndeclaredTagHandle
                | UnclosedFlowCollection { .. }
                | MisplacedFlowCollectionEnd
                | MismatchedFlowCollectionEnd { .. }
                | BlockEntryInFlowCollection
                | InvalidTrailingSingleQuotedScalar
                | InvalidTrailingDoubleQuotedScalar,
            ) => break,
            Err(_) => return Stage::Scanner,
        }
    }
    Stage::Parser
}
