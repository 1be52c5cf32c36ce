//! A file that a consumer has found, and the headers that describe it.

use arriero_core::exchange::{Headers, Name, names};
use ecow::EcoString;

use super::polled_folder::PolledFolder;
use crate::path;
use crate::storage::Stamp;

static NAME_CONSUMED: Name = Name::known("CamelFileNameConsumed");
static RELATIVE_PATH: Name = Name::known("CamelFileRelativePath");
static HOST: Name = Name::known("CamelFileHost");

/// A file in or near the consumer's folder.
#[derive(Clone, Debug)]
pub(crate) struct ListedFile {
    /// Its path, which starts as the folder's does.
    pub path: EcoString,
    /// Its path inside the folder.
    pub relative: EcoString,
    /// `${file:name}`: the path inside the folder or, after `preMove`, only the last name.
    pub name: EcoString,
    pub stamp: Stamp,
    /// What the consumer remembers it by, if it is idempotent.
    pub key: Option<EcoString>,
    /// Where it really is, if an earlier run's `preMove` has left it there.
    pub pre_moved: Option<EcoString>,
}

impl ListedFile {
    /// Returns the file as it is once `preMove` has put it at `path`, with the names Camel gives it.
    pub(crate) fn moved_to(&self, path: EcoString, folder: &str) -> ListedFile {
        let inside = if path.starts_with('/') { None } else { path::below(folder, &path) };
        let relative = inside.unwrap_or(&path).into();
        let name = path::split(&path).1.into();
        ListedFile {
            path,
            relative,
            name,
            stamp: self.stamp,
            key: self.key.clone(),
            pre_moved: None,
        }
    }

    /// Whether its last name is `name`.
    pub(crate) fn is_called(&self, name: Option<&str>) -> bool {
        name == Some(path::split(&self.path).1)
    }

    /// Sets Camel's headers.
    pub(crate) fn describe(&self, polled: &PolledFolder, headers: &mut Headers) {
        let (parent, name_only) = path::split(&self.path);
        let is_absolute = self.path.starts_with('/');
        headers.reserve(14);
        headers.set(&names::FILE_NAME_ONLY, name_only);
        headers.set(&names::FILE_NAME, self.name.clone());
        headers.set(&NAME_CONSUMED, self.name.clone());
        headers.set(&names::FILE_ABSOLUTE, is_absolute);
        headers.set(
            &names::FILE_ABSOLUTE_PATH,
            if is_absolute {
                self.path.clone()
            } else {
                path::join(&polled.absolute_folder, &self.relative)
            },
        );
        headers.set(&names::FILE_PATH, self.path.clone());
        headers.set(&RELATIVE_PATH, self.relative.clone());
        headers.set(&names::FILE_PARENT, if parent.is_empty() { "." } else { parent });
        headers.set(&names::FILE_LENGTH, self.stamp.length as i64);
        headers.set(&names::FILE_LAST_MODIFIED, self.stamp.modified);
        headers.set(&names::MESSAGE_TIMESTAMP, self.stamp.modified);
        if let Some(login) = &polled.source.folder.login {
            headers.set(&HOST, login.host().clone());
        }
    }
}
