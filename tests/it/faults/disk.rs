//! A full disk: a small file system that only the process under test has.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::app::{App, home, visible};
use crate::folders::write;
use crate::process::eventually;

const ORDER_BYTES: usize = 60_000;

/// Starts the routes with `small` as a disk that has room for half an order until the file
/// `small/.filler` is deleted. Returns the path of that disk from outside.
fn start_with_small_disk(home: &TempDir) -> (App, PathBuf) {
    let script = "mkdir small; mount -t tmpfs -o size=256k small small
        head -c 228k /dev/zero >small/.filler; exec \"$@\"";
    let app =
        App::under(&["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "-"], home);
    let disk = PathBuf::from(format!("/proc/{}/cwd/small", app.process.id()));
    (app, disk)
}

#[test]
#[ignore = "needs unshare"]
fn a_full_disk_fails_the_exchange_keeps_the_input_and_leaves_no_part() {
    for options in ["", "tempPrefix=.", "fileExist=Append", "fileExist=Ignore"] {
        // A failed file waits in `failed`, so that the test sees the disk at rest.
        let from = "file:in?initialDelay=0&delay=20&moveFailed=../failed";
        let home =
            home(&format!("- from: {{ uri: '{from}', steps: [to: 'file:small?{options}'] }}"));
        let (order, failed) = ("x".repeat(ORDER_BYTES), home.path().join("failed/order"));
        write(home.path(), [("in/order", &order)]);
        let (mut app, disk) = start_with_small_disk(&home);
        app.process.wait_for("GenericFileOperationFailedException");
        eventually(|| failed.exists());
        assert_eq!(fs::read_dir(&disk).unwrap().count(), 1, "{options}: only the filler");

        fs::remove_file(disk.join(".filler")).unwrap();
        fs::rename(failed, home.path().join("in/order")).unwrap();
        eventually(|| home.path().join("in/.camel/order").exists());
        assert!(fs::read_to_string(disk.join("order")).unwrap() == order, "{options}");
    }
}

#[test]
#[ignore = "needs unshare"]
fn a_failed_append_is_taken_back() {
    let steps = "to: 'file:small?fileName=all&fileExist=Append'";
    let home = home(&format!("- from: {{ uri: 'platform-http:/add', steps: [{steps}] }}"));
    let (app, disk) = start_with_small_disk(&home);
    for record in ["first,", &"x".repeat(ORDER_BYTES), "last"] {
        app.call("/add", record);
    }
    assert!(fs::read_to_string(disk.join("all")).unwrap() == "first,last");
}

#[test]
#[ignore = "needs unshare"]
fn a_move_to_another_disk_is_whole_or_absent() {
    let from = "file:in?initialDelay=0&delay=20&repeatCount=1&move=../small";
    let home = home(&format!("- from: {{ uri: '{from}', steps: [log: read] }}"));
    write(home.path(), [("in/large", "x".repeat(ORDER_BYTES)), ("in/little", "x".into())]);
    let (mut app, disk) = start_with_small_disk(&home);
    app.process.wait_for("large was processed, but is still there");
    assert!(!disk.join("large").exists());
    eventually(|| visible(home.path().join("in")) == ["large"]);
    assert_eq!(visible(disk), ["little"]);
}
