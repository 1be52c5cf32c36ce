//! Safe fixes. Each replaces a few characters or indents some lines, so comments and layout stay.

use std::collections::BTreeMap;
use std::path::Path;

use arriero_syntax::source::{Fix, SourceFile};

use super::{Linted, Rule};

/// Each file that has fixes, with its new text and how many they are.
pub fn fixed_files(linted: &Linted) -> Vec<(&Path, String, usize)> {
    let fixes = linted
        .findings
        .iter()
        .filter(|it| Rule::named(it.rule()).is_some_and(|rule| rule.has_safe_fix))
        .filter_map(|it| it.fix.as_deref());
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for fix in fixes.filter(|fix| fix.applies(&linted.sources)) {
        by_file.entry(fix.span.file).or_default().push(fix);
    }
    let edit = |(file, mut fixes): (_, Vec<&Fix>)| {
        let file: &SourceFile = linted.sources.get(file)?;
        fixes.sort_by_key(|fix| fix.span);
        fixes.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        let mut text = String::new();
        let mut copied = 0;
        for fix in &fixes {
            text.extend([&file.text[copied..fix.span.range().start], &fix.new]);
            copied = fix.span.range().start + linted.sources.written(fix.span).trim_end().len();
        }
        Some((&*file.path, text + &file.text[copied..], fixes.len()))
    };
    by_file.into_iter().filter_map(edit).collect()
}
