//! `chmod` and `chmodDirectory`.

use std::io;

use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use crate::path;
use crate::storage::{Storage, unless_missing};

/// Who may do what with a file or a folder, as Unix's nine bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Permissions(pub u32);

impl OptionValue for Permissions {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let is_valid = |&bits: &u32| matches!(text.len(), 3 | 4) && bits <= 0o777;
        u32::from_str_radix(text, 8).ok().filter(is_valid).map(Permissions).ok_or_else(|| {
            let message = format!("`{text}` is not three digits from 0 to 7");
            Diagnostic::error(Problem::InvalidValue, text.span(), message).help("write, say, `640`")
        })
    }
}

impl Permissions {
    /// Makes the folders that a file lacks, each with these permissions.
    pub(super) async fn make_folders_of(self, file: &str, storage: &dyn Storage) -> io::Result<()> {
        let mut missing = Vec::new();
        let mut folder = path::split(file).0;
        while !matches!(folder, "" | "/") && unless_missing(storage.stamp(folder).await)?.is_none()
        {
            missing.push(folder);
            folder = path::split(folder).0;
        }
        for folder in missing.into_iter().rev() {
            storage.create_folder(folder).await?;
            storage.set_permissions(folder, self.0).await?;
        }
        Ok(())
    }
}
