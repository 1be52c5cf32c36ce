//! `tokenize` where a part is what stands between two tokens, or an XML element.

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::options::Config;
use arriero_core::value::{Fault, JavaType, StaticType, Stored, Value, ValueKind, xml};
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use super::elements::Elements;
use super::{Options, convert_each};
use crate::pieces::{Cut, StoredItems};
use crate::{Evaluate, Expression, Input, Usage, simple};

/// How many bytes of a file hold its XML declaration.
const DECLARATION: u64 = 1024;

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
    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        result_type.is_none().then_some(StaticType::list_of(ValueKind::Text))
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let input = self.common.source.require(exchange)?;
        if input.is_null() {
            return Err(arriero_core::fault!(
                "org.apache.camel.InvalidPayloadException",
                "There is no text for `tokenize` to cut"
            ));
        }
        let mut cutter = self.cutter(exchange)?;
        let text = match cutter.finder {
            Finder::Elements(_) => xml::text(&input, exchange.named_charset()?)?,
            Finder::Between(_) => exchange.text(&input)?.unwrap_or_default(),
        };
        Ok(cutter.cut(&text, true)?.0.into())
    }

    fn stored_items(&self, exchange: &mut Exchange) -> Result<Option<StoredItems>, Fault> {
        let cutter = self.cutter(exchange)?;
        let (Input::Body, Some(stored)) = (&self.common.source, Stored::inside(exchange.body()))
        else {
            return Ok(None);
        };
        let charset = match cutter.finder {
            Finder::Elements(_) => {
                xml::charset(&stored.read(0..DECLARATION)?, exchange.named_charset()?)?
            }
            Finder::Between(_) => exchange.charset()?,
        };
        Ok(StoredItems::of(exchange.body(), charset, cutter))
    }

    fn convert(&self, parts: Value, target: JavaType) -> Result<Value, Fault> {
        convert_each(parts, target)
    }
}

impl Block {
    fn cutter(&self, exchange: &mut Exchange) -> Result<BlockCutter, Fault> {
        let size = self.common.group_size(exchange)?;
        let deepest = exchange.context.config.limits.xml_depth;
        let mut token = |token: &Expression| {
            let text = token.text(exchange)?.filter(|text| !text.is_empty());
            text.ok_or_else(|| fault!("java.lang.IllegalArgumentException", "A token is empty"))
        };
        let (start, keeps_tokens) = (token(&self.start)?, self.options.keeps_tokens);
        let finder = match &self.options.end {
            Some(end) => Finder::Between(Between { start, end: token(end)?, keeps_tokens }),
            None => {
                let outer = self.options.outer.as_ref().map(token).transpose()?;
                Finder::Elements(Elements::new(&start, outer.as_deref(), deepest))
            }
        };
        let between = self.common.group_delimiter.clone().unwrap_or_default();
        let skips_next = self.common.skip_first;
        Ok(BlockCutter { finder, size, between, skips_next, waiting: Vec::new() })
    }
}

/// Finds the blocks, and joins them in groups.
#[derive(Clone)]
struct BlockCutter {
    finder: Finder,
    size: usize,
    between: EcoString,
    skips_next: bool,
    /// The blocks of a group that is not full yet.
    waiting: Vec<String>,
}

#[derive(Clone)]
enum Finder {
    Between(Between),
    Elements(Elements),
}

impl Cut for BlockCutter {
    fn cut(&mut self, text: &str, is_complete: bool) -> Result<(Vec<Value>, usize), Fault> {
        let (blocks, used) = match &mut self.finder {
            Finder::Between(between) => between.find(text, is_complete),
            Finder::Elements(elements) => elements.find(text, is_complete)?,
        };
        let skipped = usize::from(self.skips_next);
        self.skips_next &= blocks.is_empty();
        self.waiting.extend(blocks.into_iter().skip(skipped));
        let left = if is_complete { 0 } else { self.waiting.len() % self.size };
        let ready = self.waiting.len() - left;
        let groups = self.waiting[..ready].chunks(self.size);
        let groups = groups.map(|group| Value::from(group.join(&self.between))).collect();
        self.waiting.drain(..ready);
        Ok((groups, used))
    }

    fn takes_any_text(&self) -> bool {
        matches!(self.finder, Finder::Between(_))
    }
}

/// What stands between two tokens.
#[derive(Clone)]
struct Between {
    start: EcoString,
    end: EcoString,
    keeps_tokens: bool,
}

impl Between {
    /// The blocks in `text`, and how many of its bytes are done with.
    fn find(&self, text: &str, is_complete: bool) -> (Vec<String>, usize) {
        let Between { start, end, keeps_tokens } = self;
        let (mut blocks, mut rest) = (Vec::new(), text);
        while let Some((skipped, opened)) = rest.split_once(start.as_str()) {
            difference::TOKENIZE_BLOCKS.announce_if(|| skipped.contains(end.as_str()));
            let (inside, after) = match opened.split_once(end.as_str()) {
                Some(halves) => halves,
                None if is_complete => (opened, ""),
                None => return (blocks, text.len() - opened.len() - start.len()),
            };
            blocks.push(if *keeps_tokens {
                format!("{start}{inside}{end}")
            } else {
                inside.into()
            });
            rest = after;
        }
        // The text may end in half a token.
        let passed = rest.floor_char_boundary(rest.len().saturating_sub(start.len()));
        (blocks, text.len() - rest.len() + passed)
    }
}
