//! Where an application's paths lead, and how its text files are read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The most that a route, properties or template file may hold.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a UTF-8 file and drops its byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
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
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Where `file:` paths start. Empty means the process's own working directory.
    pub working_dir: PathBuf,
    /// Where a `classpath:` or bare resource is looked for after the working directory.
    pub class_path: Vec<PathBuf>,
}

impl Files {
    /// The place on disk of a path written in a route. Every file access goes through here.
    pub fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        Ok(self.working_dir.join(path))
    }

    /// The place on disk of a resource: `file:x`, `classpath:x` or a bare `x`.
    pub fn locate(&self, resource: &str) -> io::Result<PathBuf> {
        if let Some(path) = resource.strip_prefix("file:") {
            return self.resolve(path);
        }
        let name = resource.strip_prefix("classpath:").unwrap_or(resource).trim_start_matches('/');
        let nearest = self.resolve(name)?;
        let elsewhere = self.class_path.iter().filter_map(|dir| self.resolve(dir.join(name)).ok());
        let mut candidates = std::iter::once(nearest.clone()).chain(elsewhere);
        Ok(candidates.find(|path| path.is_file()).unwrap_or(nearest))
    }

    /// The text of a resource.
    pub fn read(&self, resource: &str) -> io::Result<String> {
        read_text(&self.locate(resource)?)
    }
}
