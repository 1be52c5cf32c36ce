//! Where an application's paths lead, and how its text files are read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Weak;

use parking_lot::Mutex;

use crate::limits::{Limit, Limits};

/// Reads a UTF-8 file and drops its byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_text_within(path, Limits::DEFAULT.source_size)
}

/// Reads enough of a file to tell what kind it is. Bytes that are not UTF-8 are replaced, and a
/// file that cannot be read gives empty text.
pub fn read_lossy(path: &Path) -> String {
    let bytes = read_start(path, Limits::DEFAULT.source_size.most).unwrap_or_default();
    encoding_rs::UTF_8.decode(&bytes).0.into()
}

/// Whether a file starts with UTF-8's byte order mark, which reading it as text drops.
pub fn has_byte_order_mark(path: &Path) -> bool {
    read_start(path, 3).is_ok_and(|start| start == "\u{feff}".as_bytes())
}

fn read_start(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn too_large(limit: Limit) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {limit}"))
}

fn read_within(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    let bytes = read_start(path, limit.most + 1)?;
    if bytes.len() > limit.most {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

pub(super) fn read_text_within(path: &Path, limit: Limit) -> io::Result<String> {
    let mut text = String::from_utf8(read_within(path, limit)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// The folders that an application's relative paths start from.
#[derive(Clone, Debug)]
pub struct Files {
    /// Where `file:` paths start. Empty means the process's own working directory.
    pub working_dir: PathBuf,
    /// Where a `classpath:` or bare resource is looked for after the working directory.
    pub class_path: Vec<PathBuf>,
    /// For routes that are not trusted, the folder that stands for `/`. It holds no symbolic link.
    pub root: Option<PathBuf>,
    /// Records each path where a resource is looked for, as long as the list has an owner.
    pub consulted: Weak<Mutex<Vec<PathBuf>>>,
    /// How large a resource may be.
    pub max_size: Limit,
}

impl Default for Files {
    fn default() -> Self {
        Files {
            working_dir: PathBuf::new(),
            class_path: Vec::new(),
            root: None,
            consulted: Weak::new(),
            max_size: Limits::DEFAULT.source_size,
        }
    }
}

impl Files {
    /// The place on disk of a path written in a route. Every file access goes through here.
    pub fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.working_dir.join(path);
        let Some(root) = &self.root else { return Ok(path) };
        let mut inside = PathBuf::new();
        for part in path.strip_prefix(root).unwrap_or(&path).components() {
            match part {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir if !inside.pop() => {
                    let message = "under test, a path cannot leave the project's folder";
                    return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
                }
                _ => {}
            }
        }
        Ok(root.join(inside))
    }

    /// The place on disk of a resource: `file:x`, `classpath:x` or a bare `x`.
    pub fn locate(&self, resource: &str) -> io::Result<PathBuf> {
        let consulted = self.consulted.upgrade();
        let note = |path: &PathBuf| {
            if let Some(consulted) = &consulted {
                consulted.lock().push(path.clone());
            }
        };
        if let Some(path) = resource.strip_prefix("file:") {
            return self.resolve(path).inspect(note);
        }
        let name = resource.strip_prefix("classpath:").unwrap_or(resource).trim_start_matches('/');
        let nearest = self.resolve(name)?;
        let elsewhere = self.class_path.iter().filter_map(|dir| self.resolve(dir.join(name)).ok());
        let mut candidates = std::iter::once(nearest.clone()).chain(elsewhere).inspect(note);
        Ok(candidates.find(|path| path.is_file()).unwrap_or(nearest))
    }

    /// The bytes of a resource.
    pub fn read_bytes(&self, resource: &str) -> io::Result<Vec<u8>> {
        read_within(&self.locate(resource)?, self.max_size)
    }

    /// The text of a resource.
    pub fn read(&self, resource: &str) -> io::Result<String> {
        read_text_within(&self.locate(resource)?, self.max_size)
    }
}

/// Whether the text names a file, where a script could stand as well.
pub fn names_resource(text: &str) -> bool {
    text.starts_with("file:") || text.starts_with("classpath:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confined_path_stays_under_the_root() {
        let working_dir = "/p/service".into();
        let root = Some("/p".into());
        let files = Files { working_dir, root, ..Files::default() };
        for (written, resolved) in
            [("a/./b", "/p/service/a/b"), ("../x", "/p/x"), ("/p/x", "/p/x"), ("/pp/x", "/p/pp/x")]
        {
            assert_eq!(files.resolve(written).unwrap(), Path::new(resolved));
        }
        for written in ["../..", "a/../../../p/x", "/p/../x", "/../x"] {
            assert!(files.resolve(written).is_err(), "{written}");
        }
    }
}
