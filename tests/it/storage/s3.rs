use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};

use super::relay;
use crate::faults::app::{App, home};
use crate::folders::write;
use crate::process::{Runtime, eventually, free_address};
use crate::servers::{Kind, PASSWORD, Server, USER};

#[test]
#[ignore = "needs SeaweedFS"]
fn a_consumer_that_deletes_nothing_reads_past_the_first_thousand_keys() {
    let server = Server::shared(Kind::Seaweedfs);
    let bucket = server.bucket();
    server.fill_bucket(&bucket, 1005, |number| number.to_string());
    let options =
        "deleteAfterRead=false&maxMessagesPerPoll=5000&initialDelay=0&delay=1&repeatCount=2";
    let uri = format!("aws2-s3:{bucket}?{}&{options}", server.aws_options());
    let home = home(&format!("- from: {{uri: '{uri}', steps: [log: 'read ${{body}}']}}"));
    let mut app = App::start(&home);
    app.process.wait_for("read 1004");
    assert_eq!(app.logged("read ").len(), 1005);
    assert_eq!(BTreeSet::from_iter(app.logged("read ")).len(), 1005);
}

/// `ARRIERO_MEGABYTES=1024` gives the full size.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs SeaweedFS"]
fn a_large_object_is_never_in_memory() {
    let megabytes = std::env::var("ARRIERO_MEGABYTES").map_or(120, |it| it.parse().unwrap());
    let server = Server::private(Kind::Seaweedfs);
    let (first, second, options) = (server.bucket(), server.bucket(), server.aws_options());
    let home = home(&format!(
        "
- from:
    uri: file:in?delete=true&initialDelay=0
    steps: [to: 'aws2-s3:{first}?{options}&keyName=large', log: uploaded]
- from:
    uri: aws2-s3:{first}?{options}&initialDelay=0&delay=50
    steps: [to: 'aws2-s3:{second}?{options}&multiPartUpload=true', log: copied]
- from:
    uri: aws2-s3:{second}?{options}&initialDelay=0&delay=50
    steps: [to: 'file:out?fileName=large', log: arrived]
"
    ));
    let megabyte = |number: u64| {
        let mut bytes = vec![0; 1 << 20];
        fastrand::Rng::with_seed(number).fill(&mut bytes[..4096]);
        bytes
    };
    fs::create_dir(home.path().join("in")).unwrap();
    let mut file = File::create(home.path().join("in/large")).unwrap();
    (0..megabytes).for_each(|number| file.write_all(&megabyte(number)).unwrap());
    drop(file);

    let mut app = App::start(&home);
    for stage in ["uploaded", "copied", "arrived"] {
        app.process.wait_for(stage);
    }
    let status = fs::read_to_string(format!("/proc/{}/status", app.process.id())).unwrap();
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    let peak = peak.parse::<u64>().unwrap() / 1024;
    println!("{megabytes} MB crossed four times, with a peak of {peak} MB");
    assert!(peak < 100, "{peak} MB");
    let mut arrived = File::open(home.path().join("out/large")).unwrap();
    assert_eq!(arrived.metadata().unwrap().len(), megabytes << 20);
    let mut piece = vec![0; 1 << 20];
    for number in 0..megabytes {
        arrived.read_exact(&mut piece).unwrap();
        assert!(piece == megabyte(number), "megabyte {number} has changed");
    }
    eventually(|| server.keys(&first).is_empty() && server.keys(&second).is_empty());
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_key_from_a_message_is_only_a_key() {
    let server = Server::shared(Kind::Seaweedfs);
    let bucket = server.bucket();
    let uri = format!("aws2-s3:{bucket}?{}&keyName=${{body}}", server.aws_options());
    let home = home(&relay("put", &uri).replace("[to:", "[toD:"));
    let app = App::start(&home);
    let keys = ["a b+c%2Fd", "a?acl#b", "año=1"];
    for key in keys {
        assert_eq!(app.call("/put", key), key);
    }
    let reply = app.call("/put", "${exchangeId}");
    assert!(reply.contains("message data would be evaluated as Simple"), "{reply}");
    assert_eq!(server.keys(&bucket), keys);
}

#[test]
#[ignore = "needs SeaweedFS"]
fn keys_come_from_a_profile_and_a_wrong_one_is_refused() {
    let server = Server::shared(Kind::Seaweedfs);
    let bucket = server.bucket();
    let uri =
        format!("aws2-s3:{bucket}?{}&useProfileCredentialsProvider=true", server.aws_options());
    let profile =
        |name: &str| relay(name, &format!("{uri}&profileCredentialsName={name}&keyName={name}"));
    let (home, address) = (home(&(profile("right") + &profile("wrong"))), free_address());
    let section = |name, secret| {
        format!("[{name}]\naws_access_key_id={USER}\naws_secret_access_key={secret}\n")
    };
    write(home.path(), [("keys", section("right", PASSWORD) + &section("wrong", "other"))]);
    let mut command = Runtime::Arriero.command(home.path(), address, &[]);
    command
        .env_clear()
        .env("HOME", home.path())
        .env("AWS_SHARED_CREDENTIALS_FILE", home.path().join("keys"));
    let app = App::of(command, address, home.path());
    assert_eq!(app.call("/right", "x"), "x");
    let reply = app.call("/wrong", "x");
    assert!(reply.contains("SignatureDoesNotMatch"), "{reply}");
    assert_eq!(server.keys(&bucket), ["right"]);
}
