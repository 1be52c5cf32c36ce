//! Source files, places in them, and what is said about those places.

mod diagnostic;
mod files;
mod problem;
mod redact;
mod render;
mod report;
mod spelling;
mod text;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use files::{Files, has_byte_order_mark, names_resource, read_lossy, read_text};
pub use problem::Problem;
pub use redact::{names_secret, redact};
pub use report::Report;
pub use spelling::{distance, letters, lookalike_hint, nearest};
pub use text::{Text, range_in};

use crate::limits::Limit;

/// One of the files in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of text that stands in no file: a default, or data from a message.
    pub const NONE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    /// The bytes `range` of `file`.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`, if that is in the same file.
    pub fn to(self, last: Span) -> Span {
        if last.file == self.file { Span { end: last.end.max(self.end), ..self } } else { self }
    }

    /// Whether the two share a byte, or touch.
    pub fn overlaps(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.end && other.start <= self.end
    }

    /// The span as an index into its file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file's name and its text, without a byte order mark.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: std::sync::OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// The line and the column of a byte, both counted from 1; the column is in characters.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset as usize);
        let starts = self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, self.text[starts[line - 1]..offset].chars().count() + 1)
    }
}

/// Every file that an application was loaded from.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<SourceFile>);

impl Sources {
    /// Adds text that is already in memory.
    pub fn add(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> FileId {
        let path = path.into();
        let text = text.into();
        self.0.push(SourceFile { path, text, line_starts: Default::default() });
        FileId(self.0.len() as u32 - 1)
    }

    /// Reads a file from disk.
    pub fn read(&mut self, path: &Path) -> Result<FileId, Diagnostic> {
        Ok(self.add(path, read_text(path).map_err(|error| unreadable(path, &error))?))
    }

    /// Checks that a file is within `limit`. If it `is_unread`, its text is read now.
    pub fn fit(&mut self, file: FileId, is_unread: bool, limit: Limit) -> Result<(), Diagnostic> {
        let SourceFile { path, text, .. } = &mut self.0[file.0 as usize];
        if is_unread {
            *text =
                files::read_text_within(path, limit).map_err(|error| unreadable(path, &error))?;
        } else if text.len() > limit.most {
            return Err(unreadable(path, &files::too_large(limit)));
        }
        Ok(())
    }

    /// The file behind an id; `None` for the file of [`Span::NONE`].
    pub fn get(&self, file: FileId) -> Option<&SourceFile> {
        self.0.get(file.0 as usize)
    }

    /// The path of each file.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| &*file.path)
    }

    /// The characters at `span`, as the file has them.
    pub fn written(&self, span: Span) -> &str {
        self.get(span.file).and_then(|file| file.text.get(span.range())).unwrap_or_default()
    }

    /// Names the real cause of an error that underlines a curly quote or a non-breaking space.
    pub fn blame_lookalikes(&self, diagnostic: Diagnostic) -> Diagnostic {
        let underlined = self.written(diagnostic.span);
        match lookalike_hint(underlined) {
            Some(hint) if !underlined.contains('\n') => diagnostic.help(hint),
            _ => diagnostic,
        }
    }

    /// Names the real cause of an error about a key whose value YAML read as a comment: `key: #db`.
    pub fn blame_comment(&self, diagnostic: Diagnostic) -> Diagnostic {
        let Span { file, end, .. } = diagnostic.span;
        let after = self.get(file).and_then(|file| file.text.get(end as usize..));
        let rest = after.and_then(|after| after.strip_prefix(": "));
        let comment = rest.and_then(|rest| rest.trim_start_matches(' ').strip_prefix('#'));
        let value = comment.and_then(|comment| comment.split(char::is_whitespace).next());
        match value.filter(|value| !value.is_empty() && diagnostic.problem == Problem::InvalidValue)
        {
            Some(value) => {
                let key = self.written(diagnostic.span);
                let message = format!("`{key}` has no value, since YAML reads `#` as a comment");
                Diagnostic { message, ..diagnostic }
                    .help(format!("write `\"#{value}\"`, in quotes"))
            }
            None => diagnostic,
        }
    }

    /// `path:line`, the way logs and traces name a place.
    pub fn place(&self, span: Span) -> String {
        self.get(span.file).map_or_else(String::new, |file| {
            format!("{}:{}", file.path.display(), file.position(span.start).0)
        })
    }

    /// `name:line`, with the file's name and no folders, as Camel names a step's logger.
    pub fn short_place(&self, span: Span) -> String {
        self.place(span).rsplit(std::path::MAIN_SEPARATOR).next().unwrap_or_default().into()
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("Source file does not exist: {}", path.display()),
        _ => format!("cannot read {}: {error}", path.display()),
    };
    Diagnostic::error(Problem::UnreadableFile, Span::NONE, message)
}

impl std::ops::Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.0[file.0 as usize]
    }
}
