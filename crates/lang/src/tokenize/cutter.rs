//! Cuts a text at each token, whole or as it is read from its file.

use std::ops::Range;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::{Fault, Value};
use ecow::EcoString;

use crate::pieces::Cut;
use crate::regex::Regex;

#[derive(Clone)]
pub(super) struct Cutter {
    pub token: Arc<Regex>,
    /// The token as it was written.
    pub written: EcoString,
    /// How many parts make an item.
    pub size: usize,
    pub between: Option<EcoString>,
    pub skips_first: bool,
    /// Whether nothing has been cut off yet.
    pub is_at_start: bool,
}

impl Cut for Cutter {
    /// Unless the text is complete, the last item is left, since more of it may follow.
    fn cut(&mut self, text: &str, is_complete: bool) -> Result<(Vec<Value>, usize), Fault> {
        let parts = self.parts(text)?;
        let skipped = usize::from(self.skips_first && self.is_at_start);
        let mut groups = parts.get(skipped..).unwrap_or_default().chunks(self.size);
        let used = if is_complete {
            text.len()
        } else {
            groups.next_back().map_or(0, |last| last[0].start)
        };
        if groups.len() == 0 {
            return Ok((vec![], 0));
        }
        self.is_at_start = false;
        let join = |group: &[Range<usize>]| match &self.between {
            Some(between) => group
                .iter()
                .map(|part| &text[part.clone()])
                .collect::<Vec<_>>()
                .join(between)
                .into(),
            None => text[group[0].start..group[group.len() - 1].end].into(),
        };
        Ok((groups.map(join).collect(), used))
    }

    fn takes_any_text(&self) -> bool {
        true
    }
}

impl Cutter {
    /// Whether Camel leaves a part of this `token` in a part, or joins a group with other text.
    fn differs_at(&self, token: &str) -> bool {
        if matches!(&*self.written, "\n" | r"\n") {
            return token != "\n";
        }
        self.size > 1 && self.between.is_none() && token != self.written
    }

    /// Where the parts are. A token at either end of the whole text makes no empty part there.
    fn parts(&self, text: &str) -> Result<Vec<Range<usize>>, Fault> {
        let mut parts = Vec::new();
        let mut start = 0;
        let is_watched = difference::is_watched();
        for found in self.token.find_all(text) {
            let found = found?;
            if is_watched && self.differs_at(&text[found.clone()]) {
                difference::TOKENIZE_TEXT.announce();
            }
            let is_leading = found.start == 0 && self.is_at_start;
            let is_repeat = found.is_empty() && found.start == start;
            if !is_leading && !is_repeat {
                parts.push(start..found.start);
            }
            start = found.end;
        }
        parts.extend((start < text.len()).then_some(start..text.len()));
        Ok(parts)
    }
}
