//! No consumer loses a message to a kill of arriero and a restart of its server.
//! `ARRIERO_COUNT=10000` gives the full size.

use std::collections::BTreeSet;
use std::{env, fs};

use crate::faults::app::{App, home, visible};
use crate::process::eventually;
use crate::servers::{Kind, PASSWORD, Server, USER};

fn count() -> usize {
    env::var("ARRIERO_COUNT").map_or(300, |count| count.parse().unwrap())
}

/// Reads the numbers below `count()` from `uri`, until the server `is_empty`.
fn loses_nothing(mut server: Server, uri: &str, is_empty: impl Fn(&Server) -> bool) {
    // The queue and the pause keep messages in flight, which a kill must not lose.
    let home = home(&format!(
        "
- from:
    uri: '{uri}&initialDelay=0&delay=10'
    steps:
      - delay: {{constant: 1, asyncDelayed: false}}
      - to: seda:write
- from:
    uri: seda:write
    steps:
      - delay: {{constant: 2, asyncDelayed: false}}
      - to: file:.?fileName=seen.txt&fileExist=Append&appendChars=\\n
"
    ));
    let lines = || fs::read_to_string(home.path().join("seen.txt")).unwrap_or_default();
    let reach = |wanted: usize| {
        for step in (0..wanted).step_by(100).chain([wanted]) {
            eventually(|| lines().lines().count() >= step);
        }
    };
    let mut app = App::start(&home);
    reach(count() / 4);
    app.end("KILL");
    assert!(!is_empty(&server), "the kill came too late");
    app.start_again();
    reach(count() / 2);
    server.stop();
    app.process.wait_for("WARN");
    server.start();
    reach(count());
    eventually(|| is_empty(&server));
    assert_eq!(app.end("TERM"), Some(0));

    let seen = Vec::from_iter(lines().lines().map(|line| line.parse::<usize>().unwrap()));
    let distinct = BTreeSet::from_iter(&seen);
    let lost = Vec::from_iter((0..count()).filter(|number| !distinct.contains(number)));
    assert!(lost.is_empty(), "lost {lost:?}");
    println!("{} messages, none lost, {} repeated", count(), seen.len() - distinct.len());
}

#[test]
#[ignore = "needs pyftpdlib"]
fn ftp_loses_nothing() {
    let server = Server::private(Kind::Pyftpdlib);
    let (name, folder) = server.sftp_folder();
    for number in 0..count() {
        fs::write(folder.join(format!("{number:06}")), number.to_string()).unwrap();
    }
    let options = "delete=true&passiveMode=true&maximumReconnectAttempts=1";
    let uri =
        format!("ftp://{USER}@127.0.0.1:{}/{name}?password={PASSWORD}&{options}", server.port);
    loses_nothing(server, &uri, |_| visible(&folder).is_empty());
}

#[test]
#[ignore = "needs SeaweedFS"]
fn s3_loses_nothing() {
    let server = Server::private(Kind::Seaweedfs);
    let bucket = server.bucket();
    server.fill_bucket(&bucket, count(), |number| number.to_string());
    let uri = format!("aws2-s3:{bucket}?{}&maxMessagesPerPoll=50", server.aws_options());
    loses_nothing(server, &uri, |server| server.keys(&bucket).is_empty());
}

#[test]
#[ignore = "needs Java and Maven"]
fn sqs_loses_nothing() {
    let server = Server::private(Kind::Elasticmq);
    let queue = server.queue();
    server.fill_queue(&queue, (0..count()).map(|number| number.to_string()));
    let options = "maxMessagesPerPoll=10&visibilityTimeout=3";
    let uri = format!("aws2-sqs:{queue}?{}&{options}", server.aws_options());
    loses_nothing(server, &uri, |server| server.queued(&queue) == 0);
}
