//! Which names a consumer takes.

use arriero_core::options;
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_lang::file_patterns::{AntPatterns, FileNamePattern};
use arriero_lang::{Expression, Usage, simple};
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

/// The ending of the file that marks another as being read.
pub(super) const MARKER_SUFFIX: &str = ".camelLock";

options! {
    /// Which files a consumer takes.
    pub struct FilterOptions {
        /// Takes only files whose whole name matches this regular expression, ignoring case.
        "include" => include: Option<FileNamePattern>,
        /// Skips files whose whole name matches this regular expression, ignoring case.
        "exclude" => exclude: Option<FileNamePattern>,
        /// The file extensions to take, separated by commas.
        "includeExt" => include_extensions: Option<EcoString>,
        /// The file extensions to skip, separated by commas.
        "excludeExt" => exclude_extensions: Option<EcoString>,
        /// The paths to take, as Ant patterns such as `**/*.xml`, separated by commas.
        "antInclude" => ant_include: Option<AntPatterns>,
        /// The paths to skip, as Ant patterns separated by commas.
        "antExclude" => ant_exclude: Option<AntPatterns>,
        /// Whether `antInclude` and `antExclude` mind case.
        "antFilterCaseSensitive" => minds_case: bool = "true",
        /// Whether files whose names start with a dot are taken. A draft of arriero's never is.
        "includeHiddenFiles" => takes_hidden: bool = "false",
        /// With `recursive`, whether folders whose names start with a dot are read, but for `.camel`.
        "includeHiddenDirs" => enters_hidden: bool = "false",
        /// A Simple condition that a subfolder must meet.
        "filterDirectory" => folder_condition: Option<Condition>,
        /// A Simple condition that a file must meet.
        "filterFile" => condition: Option<Condition>,
        /// Whether subfolders are read too.
        "recursive" => recursive: bool = "false",
        /// With `recursive`, the minimum depth of a file. Files directly in the folder have depth
        /// 1.
        "minDepth" => min_depth: u32 = "0",
        /// With `recursive`, the maximum depth of a file. Files directly in the folder have depth
        /// 1.
        "maxDepth" => max_depth: Option<u32>,
    }
}

impl FilterOptions {
    /// Whether a folder found at `depth` is read.
    pub(crate) fn enters(&self, name: &str, depth: u32) -> bool {
        let is_hidden = name.starts_with('.') && (!self.enters_hidden || name == ".camel");
        self.recursive && !is_hidden && self.max_depth.is_none_or(|max| depth < max)
    }

    /// Whether the file with this name, at this path inside the folder, is taken.
    pub(crate) fn takes(&self, name: &str, relative: &str, depth: u32) -> bool {
        let by_name = |pattern: &FileNamePattern| pattern.matches(name);
        let by_path = |patterns: &AntPatterns| {
            if self.minds_case {
                patterns.matches(relative)
            } else {
                patterns.matches_in_any_case(relative)
            }
        };
        let by_extension = |extensions: &EcoString| {
            let name = name.to_lowercase();
            let extensions = extensions.to_lowercase();
            let mut stems = extensions.split(',').filter_map(|ending| name.strip_suffix(ending));
            stems.any(|stem| stem.ends_with('.'))
        };
        depth >= self.min_depth
            && (!name.starts_with('.') || (self.takes_hidden && !crate::is_draft(name)))
            && self.include.as_ref().is_none_or(by_name)
            && !self.exclude.as_ref().is_some_and(by_name)
            && self.include_extensions.as_ref().is_none_or(by_extension)
            && !self.exclude_extensions.as_ref().is_some_and(by_extension)
            && self.ant_include.as_ref().is_none_or(by_path)
            && !self.ant_exclude.as_ref().is_some_and(by_path)
    }
}

/// Simple, read as a condition.
#[derive(Clone, Debug)]
pub(crate) struct Condition(pub Expression);

impl OptionValue for Condition {
    const KIND: OptionKind = OptionKind::Expression;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        simple::compile(text, Usage::Predicate, loader.config).map(Condition)
    }
}
