//! Where `move`, `moveFailed` and `preMove` send a file.

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::value::Fault;
use arriero_lang::{Expression, simple};
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

use super::found::ListedFile;
use super::polled_folder::PolledFolder;
use crate::path;

/// A place to move a file to.
#[derive(Clone, Debug)]
pub(crate) enum Destination {
    /// A folder, which starts beside the file. The file keeps its name.
    Folder(EcoString),
    /// A whole path, which starts in the consumer's folder.
    Path(Expression),
}

impl Destination {
    /// The new path of `file`. Only the route's author can make it lead out of the folder.
    pub(crate) fn of(
        &self,
        file: &ListedFile,
        polled: &PolledFolder,
        exchange: &Exchange,
    ) -> Result<EcoString, Fault> {
        let (parent, name) = path::split(&file.path);
        let template = match self {
            Destination::Folder(to) if to.starts_with('/') => return Ok(path::join(to, name)),
            Destination::Folder(to) => return Ok(path::join(&path::join(parent, to), name)),
            Destination::Path(template) => template,
        };
        // Whatever the route did to the headers, `${file:…}` means the file that was read.
        let mut exchange = exchange.clone();
        file.describe(polled, &mut exchange.message.headers);
        let written = template.evaluate(&mut exchange)?.to_text().unwrap_or_default();

        let folder = &polled.source.folder.path;
        let beside_file = template.text.starts_with("${file:parent}").then_some(parent);
        let starts = beside_file.into_iter().chain([folder.as_str(), &polled.absolute_folder]);
        let (start, rest) = starts
            .filter_map(|start| Some((start, path::below(start, &written)?)))
            .next()
            .unwrap_or((if template.text.starts_with('/') { "" } else { folder }, &written));
        let from_root = written.starts_with('/') && rest.len() == written.len();
        if path::climbs(rest) > path::climbs(&template.text)
            || (from_root && !template.text.starts_with('/'))
        {
            difference::FILE_ESCAPE.announce();
            return Err(path::jailed(&written, folder));
        }
        Ok(path::join(start, rest))
    }
}

impl OptionValue for Destination {
    const KIND: OptionKind = OptionKind::Expression;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        if simple::has_function(text) {
            Expression::parse(text, loader).map(Destination::Path)
        } else {
            Ok(Destination::Folder(path::tidy(text)))
        }
    }
}
