//! Appending to a local file, for components other than `file`.

use std::io;
use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use ecow::EcoString;

use super::content::Content;
use super::disk::Disk;
use super::storage::{Flush, Mode, Storage, WriteLocks, with_folder};

/// Appends as `fileExist=Append` does: in turn with other writers, and whole or not at all.
pub struct Appender {
    disk: Arc<Disk>,
    locks: Arc<WriteLocks>,
}

impl Appender {
    /// An appender for the files of this application.
    pub fn new(wiring: &Wiring) -> Appender {
        Appender { disk: Arc::new(Disk::new(wiring)), locks: wiring.shared() }
    }

    /// Appends to a file, which is made with its folder if it is missing.
    pub async fn append(&self, path: EcoString, content: Content) -> io::Result<()> {
        self.disk.make_room().await;
        let turn = self.locks.lock([&path, &path]).await;
        let disk = self.disk.clone();
        self.disk
            .run(async move {
                let _turn = turn;
                let append = || disk.store(&path, &content, Mode::Append, Flush::Later);
                with_folder(&*disk, &path, append).await
            })
            .await
    }
}
