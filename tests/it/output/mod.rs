//! What the built binary writes, to a disk or over SFTP: whole files, synced in time, of any size.

mod large;
mod pieces;
mod reload;
mod reports;
mod sftp;
mod syncing;
mod whole_files;

use std::fs;
use std::path::Path;

use crate::faults::app::{App, post};

/// A route that sends each request for `/path` to `uri`.
fn writing(path: &str, uri: &str) -> String {
    format!("- from: {{ uri: 'platform-http:/{path}', steps: [to: '{uri}'] }}\n")
}

/// The status of the reply to a POST.
fn status(app: &App, path: &str, body: &str) -> u16 {
    post(app.address, path, body).expect("a reply").0
}

/// Every name in a folder, hidden ones too, in order.
fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// Leaves hidden files in a folder as a kill does, and returns those that a sweep must keep.
fn leave_drafts(folder: &Path) -> [&'static str; 3] {
    let [recent, aside, foreign] =
        [".arriero-00000000000000aa.tmp", ".arriero-00000000000000bb.tmp.old", ".other.tmp"];
    fs::create_dir_all(folder).unwrap();
    let now =
        fs::File::create(folder.join(recent)).unwrap().metadata().unwrap().modified().unwrap();
    for name in [".arriero-00000000000000cc.tmp", aside, foreign] {
        let file = fs::File::create(folder.join(name)).unwrap();
        file.set_modified(now - std::time::Duration::from_secs(25 * 3600)).unwrap();
    }
    [recent, aside, foreign]
}
