//! SIGKILL, and what the next start finds.

use std::fs;
use std::path::Path;

use super::app::{App, home, sftp_folder, visible};
use crate::folders::write;
use crate::process::eventually;
use crate::servers::{Database, Kind, Server};

/// Logs each file, and never ends while the property `wait` is long.
fn reader(uri: &str) -> String {
    let steps = "{ log: 'read ${file:onlyname} ${body}' }, { delay: { constant: '{{wait}}' } }";
    format!(
        "- from: {{ uri: '{uri}&initialDelay=0&delay=20', steps: [{{ to: 'seda:work' }}] }}\n\
         - from: {{ uri: 'seda:work', steps: [{steps}] }}"
    )
}

/// Kills the routes in `home` once they log `text`. When they start again, they do not wait.
fn killed_at(text: &str, home: &Path) -> App {
    write(home, [("application.properties", "wait=600000")]);
    let mut app = App::start(home);
    app.process.wait_for(text);
    app.end("KILL");
    write(home, [("application.properties", "wait=0")]);
    app
}

#[test]
fn files_are_taken_again_after_kills_at_seeded_points() {
    const FILES: usize = 150;
    let home = home(
        "
- from:
    uri: file:in?initialDelay=0&delay=20&readLock=markerFile&move=../done
    steps: [{ to: 'seda:work' }]
- from:
    uri: seda:work?concurrentConsumers=4
    steps: [{ delay: { constant: 10 } }, { to: 'file:out?tempPrefix=.' }, { log: wrote }]",
    );
    let names = Vec::from_iter((0..FILES).map(|number| format!("{number:03}")));
    write(&home.path().join("in"), names.iter().map(|name| (name, name.repeat(1000))));
    let (mut app, mut random) = (App::start(&home), fastrand::Rng::with_seed(1));
    let (done, out) = (home.path().join("done"), home.path().join("out"));
    for _ in 0..4 {
        let enough = visible(&done).len() + random.usize(1..15);
        eventually(|| visible(&done).len() >= enough.min(FILES));
        app.end("KILL");
        let written = visible(&out);
        assert!(visible(&done).iter().all(|name| written.contains(name)));
        app.start_again();
    }
    eventually(|| visible(home.path().join("in")).is_empty());
    assert_eq!(visible(&done), names);
    for name in names {
        assert_eq!(fs::read_to_string(out.join(&name)).unwrap(), name.repeat(1000));
    }
}

#[test]
fn a_write_that_dies_half_way_leaves_nothing_under_the_final_name() {
    let home =
        home("- from: { uri: 'file:in?initialDelay=0', steps: [to: 'file:out?tempPrefix=.'] }");
    let (order, out) = ("x".repeat(100_000), home.path().join("out"));
    write(home.path(), [("in/order", &order)]);
    // The system kills a process that writes past this size.
    let mut app = App::under(&["prlimit", "--fsize=50000", "--core=0"], &home);
    assert_eq!(app.process.wait().code(), None);
    assert_eq!(visible(&out), [""; 0]);

    let _app = App::start(&home);
    eventually(|| home.path().join("in/.camel/order").exists());
    assert_eq!(fs::read_to_string(out.join("order")).unwrap(), order);
    assert_eq!(fs::read_dir(out).unwrap().count(), 1);
}

/// A newer file of the same name arrives while the process is down.
fn pre_moved_file_is_taken_again(home: &Path, inbox: &Path) {
    write(inbox, [("a.txt", "first")]);
    let mut app = killed_at("read a.txt", home);
    assert!(!inbox.join("a.txt").exists());
    write(inbox, [("a.txt", "second")]);
    app.start_again();
    app.process.wait_for(" second");
    assert_eq!(app.end("TERM"), Some(0));
    let bodies = app.logged("read ").into_iter().map(|line| line.split_once(' ').unwrap().1);
    assert_eq!(Vec::from_iter(bodies), ["first", "first", "second"]);
}

#[test]
fn a_file_left_by_pre_move_is_taken_again() {
    for options in [
        "preMove=work",
        "preMove=.work/${file:name}&delete=true&readLock=markerFile",
        "preMove=${file:name}.busy&includeExt=txt",
    ] {
        let home = home(&reader(&format!("file:in?{options}")));
        pre_moved_file_is_taken_again(home.path(), &home.path().join("in"));
    }
}

#[test]
#[ignore = "needs sshd"]
fn so_is_one_on_a_server() {
    let (uri, inbox) = sftp_folder(Server::shared(Kind::Sshd));
    let home = home(&reader(&format!("{uri}&preMove=work&move=done")));
    pre_moved_file_is_taken_again(home.path(), &inbox);
}

#[test]
fn a_pre_moved_file_that_may_be_done_or_another_routes_is_only_named() {
    for (options, left) in
        [("preMove=../work", "work/a"), ("preMove=work&move=${file:parent}/b", "in/work/a")]
    {
        let home = home(&reader(&format!("file:in?{options}")));
        write(home.path(), [("application.properties", "wait=0"), (left, "old"), ("in/z", "new")]);
        let mut app = App::start(&home);
        app.process.wait_for("read z");
        assert_eq!((app.logged("read ").len(), app.logged("work holds 1 file").len()), (1, 1));
    }
}

#[test]
#[ignore = "needs PostgreSQL and MariaDB"]
fn a_transaction_is_whole_or_absent() {
    let routes = "
- from:
    uri: file:in?initialDelay=0
    steps:
      - transacted: {}
      - to: sql:INSERT INTO t VALUES (1)
      - log: half way
      - delay: { constant: '{{wait}}' }
      - to: sql:INSERT INTO t VALUES (2)";
    let data = tempfile::tempdir().unwrap();
    let servers = [Kind::Postgres, Kind::Mariadb].map(|kind| Server::shared(kind).database());
    for database in servers.into_iter().chain([Database::sqlite(data.path())]) {
        database.query("CREATE TABLE t (id int PRIMARY KEY)");
        let home = home(&(database.beans() + routes));
        write(home.path(), [("in/order", "x")]);
        let mut app = killed_at("half way", home.path());
        assert_eq!(database.query("SELECT id FROM t").len(), 0, "{}", database.url);
        app.start_again();
        eventually(|| home.path().join("in/.camel/order").exists());
        assert_eq!(database.query("SELECT id FROM t").len(), 2, "{}", database.url);
    }
}

#[test]
fn sqlite_commits_nothing_of_a_transaction_that_it_has_undone() {
    let routes = "
- from:
    uri: platform-http:/write
    steps:
      - to: sql:CREATE TABLE IF NOT EXISTS t (id int PRIMARY KEY ON CONFLICT ROLLBACK)
      - to: direct:write
- from:
    uri: direct:write
    steps:
      - transacted: {}
      - to: sql:INSERT INTO t VALUES (1)
      - doTry:
          steps: [to: 'sql:INSERT INTO t VALUES (1)']
          doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }]
      - to: sql:INSERT INTO t VALUES (2)";
    // A full disk undoes a transaction in the same way, but only at a point of SQLite's choosing.
    let data = tempfile::tempdir().unwrap();
    let database = Database::sqlite(data.path());
    let home = home(&(database.beans() + routes));
    let mut app = App::start(&home);
    app.call("/write", "");
    app.process.wait_for("caught");
    assert_eq!(database.query("SELECT id FROM t").len(), 0);
}
