//! One service's session with a server in memory.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use arriero_runtime::operation_hook::OperationHook;
use arriero_runtime::operation_hook::ServerOperation::{self, RemoveFile, RenameFile, WriteFile};

use super::tree::{MemoryFile, MemoryTree, normal};
use crate::content::Content;
use crate::path;
use crate::storage::{Destination, Entry, Flush, Mode, Operation, Stamp, Storage};

pub(super) struct MemorySession {
    pub tree: Arc<MemoryTree>,
    pub hook: Arc<OperationHook>,
}

impl MemorySession {
    /// Makes a change to the file at `path`, if the hook lets it.
    fn change(
        &self,
        operation: ServerOperation,
        path: &str,
        perform: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let shown = path::without_hidden_name(&normal(path));
        self.hook.run(operation, &shown, perform, || ErrorKind::ConnectionReset.into())
    }
}

impl Storage for MemorySession {
    fn stamp<'a>(&'a self, path: &'a str) -> Operation<'a, Stamp> {
        Box::pin(async move { self.tree.stamp(path) })
    }

    /// The tree has one user, who may do anything.
    fn set_permissions<'a>(&'a self, _: &'a str, _: u32) -> Operation<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>> {
        Box::pin(async move { self.tree.entries(folder) })
    }

    fn read<'a>(&'a self, path: &'a str, length: u64) -> Operation<'a, Vec<u8>> {
        let start =
            move |file: &MemoryFile| file.bytes.iter().take(length as usize).copied().collect();
        Box::pin(async move { self.tree.with_file(path, start) })
    }

    fn store<'a>(
        &'a self,
        path: &'a str,
        content: &'a Content,
        mode: Mode,
        _: Flush,
    ) -> Operation<'a, ()> {
        let write = move || self.tree.write_file(path, content, mode);
        Box::pin(async move { self.change(WriteFile, path, write) })
    }

    fn destination<'a>(&'a self, path: &'a str) -> Operation<'a, Option<Destination>> {
        Box::pin(async move { Ok(Some(Destination { path: path.into(), access: None })) })
    }

    fn publish<'a>(&'a self, draft: &'a str, path: &'a str, replaces: bool) -> Operation<'a, ()> {
        let note_name = move |file: &mut MemoryFile| {
            file.temporary_name = (!file.is_hidden_draft).then(|| normal(draft));
        };
        let rename = move || self.tree.move_file(draft, path, replaces, note_name);
        Box::pin(async move { self.change(RenameFile, path, rename) })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        let rename = move || self.tree.move_file(from, to, true, |_| {});
        Box::pin(async move { self.change(RenameFile, to, rename) })
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        let remove = move || self.tree.take_file(path).map(drop);
        Box::pin(async move { self.change(RemoveFile, path, remove) })
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        Box::pin(async move { self.tree.add_folder(folder) })
    }
}
