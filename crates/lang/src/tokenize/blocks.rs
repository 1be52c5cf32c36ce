//! `tokenize` where a part is what stands between two tokens, or an XML element.

use arriero_core::exchange::Exchange;
use arriero_core::options::Config;
use arriero_core::value::{Fault, JavaType, Value, xml};
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use roxmltree::{Document, Node};

use super::{Options, convert_each};
use crate::{Evaluate, Expression, Usage, simple};

options! {
    pub struct Blocks {
        /// What ends a part, which `token` then starts. Both are plain text.
        "endToken" => end: Option<Expression>,
        /// Whether a part keeps its `token` and its `endToken`.
        "includeTokens" => keeps_tokens: bool = "false",
        /// Whether the parts are the XML elements that `token` names.
        "xml" => is_xml: bool = "false",
        /// With `xml`, the outer element whose namespaces each part gets, or `*` to wrap each part
        /// in its ancestors.
        "inheritNamespaceTagName" => outer: Option<Expression>,
    }
}

/// What to look for.
#[derive(Debug)]
pub(super) struct Block {
    start: Expression,
    options: Blocks,
    common: Options,
}

impl Blocks {
    pub(super) fn are_wanted(&self) -> bool {
        self.is_xml || self.keeps_tokens || self.end.is_some() || self.outer.is_some()
    }

    pub(super) fn compile(
        self,
        token: &Text,
        common: Options,
        config: &Config,
    ) -> Result<Block, Diagnostic> {
        let conflict = match (self.is_xml, &self.end) {
            (true, None) if !self.keeps_tokens => None,
            (false, Some(_)) if self.outer.is_none() => None,
            (true, _) => Some("`xml` excludes `endToken` and `includeTokens`"),
            _ if self.outer.is_some() => Some("`inheritNamespaceTagName` needs `xml: true`"),
            _ => Some("`includeTokens` needs `endToken`"),
        };
        match conflict {
            Some(why) => Err(Diagnostic::error(Problem::ConflictingOptions, token.span(), why)),
            None => Ok(Block {
                start: simple::compile(token, Usage::Value, config)?,
                options: self,
                common,
            }),
        }
    }
}

impl Evaluate for Block {
    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let Options { source, group_delimiter, skip_first, .. } = &self.common;
        let size = self.common.group_size(exchange)?;
        let blocks = self.find(&source.require(exchange)?, exchange)?;
        let groups = blocks.get(usize::from(*skip_first)..).unwrap_or_default().chunks(size);
        let between = group_delimiter.as_deref().unwrap_or_default();
        Ok(groups.map(|group| Value::from(group.join(between))).collect::<Vec<_>>().into())
    }

    fn convert(&self, parts: Value, target: JavaType) -> Result<Value, Fault> {
        convert_each(parts, target)
    }
}

impl Block {
    /// Each block in `input`.
    fn find(&self, input: &Value, exchange: &mut Exchange) -> Result<Vec<String>, Fault> {
        let mut token = |token: &Expression| {
            let text = token.text(exchange)?.filter(|text| !text.is_empty());
            text.ok_or_else(|| fault!("java.lang.IllegalArgumentException", "A token is empty"))
        };
        let start = token(&self.start)?;
        let Some(end) = self.options.end.as_ref().map(&mut token).transpose()? else {
            let outer = self.options.outer.as_ref().map(token).transpose()?;
            let text = xml::text(input, exchange.named_charset()?)?;
            let document = xml::parse(&text, exchange.context.config.limits.xml_depth)?;
            return Ok(elements(&document, &start, outer));
        };
        let text = exchange.text(input)?.unwrap_or_default();
        let mut rest = text.as_str();
        let mut blocks = Vec::new();
        while let Some((_, opened)) = rest.split_once(start.as_str()) {
            let (inside, after) = opened.split_once(end.as_str()).unwrap_or((opened, ""));
            blocks.push(if self.options.keeps_tokens {
                format!("{start}{inside}{end}")
            } else {
                inside.into()
            });
            rest = after;
        }
        Ok(blocks)
    }
}

/// The outermost elements of this name, as they are written.
fn elements(document: &Document, name: &str, outer: Option<EcoString>) -> Vec<String> {
    let bare = |token| str::trim_matches(token, ['<', '>']);
    let name = bare(name);
    let outer = outer.as_deref().map(bare);
    let is = |node: Node, name| {
        node.is_element() && (node.tag_name().name() == name || xml::written_name(node) == name)
    };
    let text = document.input_text();
    let mut blocks = Vec::new();
    let mut end = 0;
    let mut wrapping = None;
    for element in document.descendants().filter(|&node| is(node, name)) {
        if element.range().start < end {
            continue;
        }
        end = element.range().end;
        let written = &text[element.range()];
        let ancestors = || element.ancestors().skip(1).filter(Node::is_element);
        blocks.push(if outer == Some("*") {
            let (head, tail) = wrapping.get_or_insert_with(|| {
                let ends = ancestors().map(|it| format!("</{}>", xml::written_name(it)));
                (&text[..element.range().start], ends.collect::<String>())
            });
            format!("{head}{written}{tail}")
        } else {
            let giver = ancestors().find(|&node| outer.is_some_and(|outer| is(node, outer)));
            giver.map_or(written.into(), |giver| with_namespaces(written, element, giver))
        });
    }
    blocks
}

/// An element that also declares the namespaces of `giver`, unless it declares their prefixes.
fn with_namespaces(written: &str, element: Node, giver: Node) -> String {
    let after_attributes = element.attributes().next_back().map(|last| last.range().end);
    let from = after_attributes.map_or(0, |at| at - element.range().start);
    let tag = &written[..from + written[from..].find('>').unwrap_or_default()];
    let mut block = String::from(tag.trim_end_matches('/'));
    let rest = &written[block.len()..];
    for namespace in giver.namespaces() {
        let key = namespace.name().map_or("xmlns=".into(), |prefix| format!("xmlns:{prefix}="));
        if !tag.contains(&key) {
            xml::write_namespace(&mut block, namespace.name(), namespace.uri());
        }
    }
    block + rest
}
