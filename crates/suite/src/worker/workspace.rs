//! The copy of the project that the routes see: the teacher's files, and the student's over them.

use std::collections::BTreeMap;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::other_suites::OtherSuites;
use crate::hand_in::HandIn;
use crate::suite::{SUFFIX, Suite};

/// The most that a project may hold.
const MAX_FILES: usize = 5_000;
const MAX_BYTES: u64 = 32 << 20;

/// A file, a folder or a link.
pub struct Entry {
    /// Its path from that folder, with `/` between the names.
    pub name: String,
    pub path: PathBuf,
    /// Of the entry itself, so a link is a link.
    pub metadata: Metadata,
}

/// What shows that an entry has changed: its length, its time and its permissions.
type Stamp = (u64, Option<SystemTime>, Permissions);

impl Entry {
    fn stamp(&self) -> Stamp {
        (self.metadata.len(), self.metadata.modified().ok(), self.metadata.permissions())
    }
}

/// What is under `folder`, in order of name. `wanted` is asked about each file and folder, with
/// its name and its path. No link is followed.
pub fn list_files(folder: &Path, wanted: &dyn Fn(&str, &Path) -> bool) -> io::Result<Vec<Entry>> {
    let (mut files, mut folders) = (Vec::new(), vec![(String::new(), folder.to_owned())]);
    while let Some((prefix, folder)) = folders.pop() {
        for item in fs::read_dir(folder)? {
            let item = item?;
            let (name, path) = (format!("{prefix}{}", item.file_name().display()), item.path());
            if wanted(&name, &path) {
                let metadata = item.metadata()?;
                folders.extend(metadata.is_dir().then(|| (format!("{name}/"), path.clone())));
                files.push(Entry { name, path, metadata });
            }
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// The files of a project, in memory, and the folder that they are written to.
pub(super) struct Workspace {
    root: PathBuf,
    folders: Vec<PathBuf>,
    files: BTreeMap<String, Vec<u8>>,
    /// What the folder held when it was last restored.
    snapshot: Option<BTreeMap<String, Stamp>>,
    /// What the student should know about the files that were handed in.
    pub problems: Vec<String>,
    /// Which of them stood for which.
    pub origins: Vec<String>,
    /// The teacher's versions of the editable files. They are never written to the folder.
    pub answers: Vec<(String, Vec<u8>)>,
}

impl Workspace {
    /// Reads the project without its suites, their data and the `unseen` folders. With a
    /// submission, every editable file is the student's or is absent: the teacher's is an answer.
    pub(super) fn read(
        suite: &Suite,
        submission: Option<&Path>,
        unseen: &[PathBuf],
        root: PathBuf,
    ) -> io::Result<Workspace> {
        let secret = suite.data_files.iter().chain(unseen).chain([&suite.path]);
        let secret: Vec<_> = secret.filter_map(|path| path.canonicalize().ok()).collect();
        let mut entries = project_files(suite, &|name, path| {
            !name.split('/').any(|part| part.starts_with('.'))
                && !secret.iter().any(|secret| secret == path)
        })?;
        let others = OtherSuites::read(suite, &entries)?;
        entries.retain(|entry| entry.path.is_file() && !entry.name.ends_with(SUFFIX));
        let names: Vec<_> = entries.iter().map(|entry| entry.name.clone()).collect();
        entries.retain(|entry| suite.is_editable(&entry.name) || !others.withholds(&entry.name));
        let mut files = contents(entries)?;
        let (mut answers, mut hand_in) = (Vec::new(), HandIn::default());
        if let Some(submission) = submission {
            answers.extend(files.extract_if(.., |(name, _)| suite.is_editable(name)));
            hand_in = HandIn::read(suite, &names, submission)?;
        }
        let HandIn { files: handed, problems, origins } = hand_in;
        let files = files.into_iter().chain(handed).collect();
        let folders = suite.services.iter().map(|(_, folder)| root.join(folder)).collect();
        Ok(Workspace { root, folders, files, snapshot: None, problems, origins, answers })
    }

    /// Takes a file as it now is in the folder, so that `restore` does not undo the change.
    pub(super) fn keep_change(&mut self, name: &str) -> io::Result<()> {
        if let Some(content) = self.files.get_mut(name) {
            *content = fs::read(self.root.join(name))?;
        }
        Ok(())
    }

    /// Makes the folder hold these files and no others. Only what a case has changed is written again.
    pub(super) fn restore(&mut self) -> io::Result<()> {
        let stamps = |entries: &[Entry]| -> BTreeMap<_, _> {
            entries.iter().map(|entry| (entry.name.clone(), entry.stamp())).collect()
        };
        let entries = list_files(&self.root, &|_, _| true)?;
        if self.snapshot == Some(stamps(&entries)) {
            return Ok(());
        }
        // Last to first, so that what a folder holds goes before the folder does.
        for entry in entries.iter().rev().filter(|entry| !self.is_intact(entry)) {
            let path = &entry.path;
            if entry.metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        self.folders.iter().try_for_each(fs::create_dir_all)?;
        for (name, content) in &self.files {
            let path = self.root.join(name);
            if path.exists() {
                continue;
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = fs::File::create(path)?;
            io::Write::write_all(&mut file, content)?;
            // Long ago, so that any change shows, and so that routes see the same date each time.
            file.set_modified(SystemTime::UNIX_EPOCH)?;
        }
        self.snapshot = Some(stamps(&list_files(&self.root, &|_, _| true)?));
        Ok(())
    }

    /// Whether an entry is as it was restored. A file that was moved keeps its stamp, so the content
    /// counts too.
    fn is_intact(&self, entry: &Entry) -> bool {
        let before = self.snapshot.as_ref().and_then(|snapshot| snapshot.get(&entry.name));
        let Some(before @ (_, _, permissions)) = before else { return false };
        match self.files.get(&entry.name) {
            Some(content) => {
                *before == entry.stamp() && fs::read(&entry.path).is_ok_and(|now| now == *content)
            }
            None => entry.metadata.is_dir() && *permissions == entry.metadata.permissions(),
        }
    }
}

/// What is in the project, with each outside folder in the place of whatever has its name.
fn project_files(suite: &Suite, wanted: &dyn Fn(&str, &Path) -> bool) -> io::Result<Vec<Entry>> {
    let is_replaced = |name: &str| suite.outside_folders.iter().any(|it| it.name == name);
    let mut entries = list_files(&suite.folder.canonicalize()?, &|name, path| {
        wanted(name, path) && !is_replaced(name)
    })?;
    for outside in &suite.outside_folders {
        let files = list_files(&suite.folder.join(&outside.path).canonicalize()?, wanted)?;
        let renamed =
            |entry: Entry| Entry { name: format!("{}/{}", outside.name, entry.name), ..entry };
        entries.extend(files.into_iter().map(renamed));
    }
    Ok(entries)
}

fn contents(entries: Vec<Entry>) -> io::Result<Vec<(String, Vec<u8>)>> {
    let bytes = entries.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.metadata.len()));
    if entries.len() > MAX_FILES || bytes > MAX_BYTES {
        let megabytes = MAX_BYTES >> 20;
        return Err(io::Error::other(format!(
            "the suite's folder holds over {MAX_FILES} files or {megabytes} MB"
        )));
    }
    entries.into_iter().map(|entry| Ok((entry.name, fs::read(entry.path)?))).collect()
}
