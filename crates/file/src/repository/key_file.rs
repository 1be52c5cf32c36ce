//! The file of a `FileIdempotentRepository`, with all its keys in memory too.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use arriero_core::idempotent::RecentKeys;
use ecow::EcoString;

use crate::Syncer;

/// Where the file is, and how it is kept.
pub(super) struct KeyFileConfig {
    pub path: PathBuf,
    /// The size past which the oldest keys are dropped, and how many of them.
    pub max_bytes: Option<usize>,
    pub dropped: usize,
    pub syncer: Syncer,
}

/// The keys of one file.
#[derive(Default)]
pub(super) struct KeyFile {
    keys: RecentKeys,
    /// The lines of those that the file has not taken yet, as on a full disk.
    unwritten: String,
    /// Open for appending, unless what it holds may end in half a line.
    file: Option<File>,
    bytes: usize,
    /// Whether it had a byte order mark or carriage returns, which Camel takes for parts of keys.
    pub is_from_windows: bool,
}

impl KeyFile {
    /// Reads the file, which is made if it is missing.
    pub(super) fn load(&mut self, config: &KeyFileConfig) -> io::Result<()> {
        config.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = open(&config.path)?;
        let mut text = String::new();
        self.bytes = file.read_to_string(&mut text)?;
        self.keys = RecentKeys::default();
        self.is_from_windows = text.contains(['\u{feff}', '\r']);
        for line in text.trim_start_matches('\u{feff}').lines().chain(self.unwritten.lines()) {
            self.keys.add(&line.into(), usize::MAX);
        }
        self.file = (text.is_empty() || text.ends_with('\n')).then_some(file);
        Ok(())
    }

    /// Whether it has this key.
    pub(super) fn contains(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// Adds a key. If that fails, the key is still known, and is written with the next.
    pub(super) fn add(&mut self, key: &EcoString, config: &KeyFileConfig) -> io::Result<()> {
        self.keys.add(key, usize::MAX);
        self.unwritten.extend([key, "\n"]);
        self.write_pending(config)
    }

    /// Writes the keys that the file lacks.
    pub(super) fn write_pending(&mut self, config: &KeyFileConfig) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        if config.max_bytes.is_some_and(|most| self.bytes + self.unwritten.len() > most) {
            for key in (0..config.dropped).map_while(|_| self.keys.pop_oldest()) {
                self.bytes = self.bytes.saturating_sub(key.len() + 1);
            }
            self.file = None;
        }
        match self.file.take() {
            Some(file) => self.append(file, config)?,
            None => self.rewrite(config)?,
        }
        self.unwritten.clear();
        Ok(())
    }

    fn append(&mut self, mut file: File, config: &KeyFileConfig) -> io::Result<()> {
        if let Err(error) = file.write_all(self.unwritten.as_bytes()) {
            // Half a key would be read as another key.
            self.file = file.set_len(self.bytes as u64).is_ok().then_some(file);
            return Err(error);
        }
        config.syncer.file_later(&file, &file.metadata()?, &config.path)?;
        if self.bytes == 0 {
            config.syncer.name_later(&config.path);
        }
        self.bytes += self.unwritten.len();
        self.file = Some(file);
        Ok(())
    }

    fn rewrite(&mut self, config: &KeyFileConfig) -> io::Result<()> {
        let text: String = self.keys.iter().flat_map(|key| [key, "\n"]).collect();
        let draft = config.path.with_added_extension("new");
        let replace = || {
            let mut file = File::create(&draft)?;
            file.write_all(text.as_bytes())?;
            config.syncer.file_now(&file)?;
            fs::rename(&draft, &config.path)
        };
        if let Err(error) = replace() {
            fs::remove_file(&draft).ok();
            return Err(error);
        }
        config.syncer.name_later(&config.path);
        self.bytes = text.len();
        self.file = Some(open(&config.path)?);
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}
