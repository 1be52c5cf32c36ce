//! `# arriero: allow rule`, which turns one rule off for one step.

use std::ops::Range;

use arriero_syntax::source::{Diagnostic, FileId, Sources, Span, range_in};

use super::rules::UNUSED_ALLOW;
use super::{Options, Rule};

const MARK: &str = " arriero: allow";
/// How a comment starts, in YAML and in XML.
const COMMENT_STARTS: [&str; 2] = ["#", "<!--"];

/// One rule named in a comment, and the part of the file that the comment covers.
struct AllowComment<'a> {
    rule: &'a str,
    span: Span,
    covers: Range<usize>,
    is_used: bool,
}

/// Drops the findings that comments allow, and adds one for each comment that allows none.
pub(super) fn apply(
    mut findings: Vec<Diagnostic>,
    files: &[FileId],
    sources: &Sources,
    options: &Options,
) -> Vec<Diagnostic> {
    for &file in files {
        let mut allowances = read(file, &sources[file].text);
        if allowances.is_empty() {
            continue;
        }
        findings.retain(|finding| {
            let start = finding.span.start as usize;
            if finding.span.file != file {
                return true;
            }
            let fits =
                |it: &&mut AllowComment| it.rule == finding.rule() && it.covers.contains(&start);
            let Some(allowance) = allowances.iter_mut().rev().find(fits) else { return true };
            allowance.is_used = true;
            false
        });
        findings.extend(
            allowances.iter().filter(|it| !it.is_used).filter_map(|it| unused(it, options)),
        );
    }
    findings
}

fn unused(
    &AllowComment { rule: name, span, .. }: &AllowComment,
    options: &Options,
) -> Option<Diagnostic> {
    let Some(rule) = Rule::named(name) else {
        let finding = UNUSED_ALLOW.at(span, format!("there is no rule `{name}`"));
        return Some(finding.suggest(name, Rule::all().map(|rule| rule.name)));
    };
    let finding = UNUSED_ALLOW.at(span, format!("`{name}` finds nothing here"));
    options.is_on(rule).then(|| finding.help("remove the comment"))
}

fn read(file: FileId, text: &str) -> Vec<AllowComment<'_>> {
    let mut allowances = Vec::new();
    let is_comment = |at: &usize| COMMENT_STARTS.iter().any(|start| text[..*at].ends_with(start));
    for at in text.match_indices(MARK).map(|(at, _)| at).filter(is_comment) {
        let comment = text[at + MARK.len()..].lines().next().unwrap_or(&text[text.len()..]);
        let names = comment.split(" --").next().unwrap_or(comment);
        let covers = commented_block(text, text[..at].rfind('\n').map_or(0, |end| end + 1));
        allowances.extend(names.split(',').map(str::trim).map(|rule| {
            let span = Span::new(file, range_in(text, rule));
            AllowComment { rule, span, covers: covers.clone(), is_used: false }
        }));
    }
    allowances
}

/// The first line that is no comment from `start` on, with all that is indented under it.
pub fn commented_block(text: &str, start: usize) -> Range<usize> {
    let mut end = start;
    let mut head = None;
    for line in text[start..].split_inclusive('\n') {
        let content = line.trim_start();
        if !content.is_empty() && !COMMENT_STARTS.iter().any(|it| content.starts_with(it)) {
            let indent = line.len() - content.len();
            let is_item = content.starts_with("- ");
            match head {
                None => head = Some((indent, is_item)),
                // A key's list may stand level with it.
                Some((level, was_item))
                    if indent > level || (indent == level && is_item && !was_item) => {}
                Some(_) => break,
            }
        }
        end += line.len();
    }
    start..end
}
