//! `examples/partner-orders`, unedited, on real servers.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::traces::Collector;
use crate::faults::app::{App, home, visible};
use crate::process::{Process, Runtime, eventually, free_address, repository};
use crate::servers::{Kind, PASSWORD, Server, USER};

/// The API with its token endpoint, and a reader of the warehouse's notes.
const NEIGHBOURS: &str = r#"
- from:
    uri: platform-http:/token
    steps:
      - validate: { simple: "${header.Authorization} == 'Basic c2hvcDpodW50ZXIy'" }
      - log: gave a token
      - setBody: { constant: '{"access_token":"t0k3n","expires_in":600}' }
- route:
    id: crm
    from:
      uri: platform-http:/customers/ana
      steps:
        - validate: { simple: "${header.Authorization} == 'Bearer t0k3n'" }
        - setBody: { constant: '{"address":"7 Mule Street"}' }
- from: { uri: "paho-mqtt5:{{warehouse.topic}}", steps: [log: "noted ${body}"] }
"#;

fn order(id: &str, customer: &str) -> Json {
    json!({"id": id, "customer": customer, "lines": [{"sku": "TEA", "units": 2}]})
}

fn upload(folder: &Path, name: &str, content: &Json) {
    fs::write(folder.join("draft"), content.to_string()).unwrap();
    fs::rename(folder.join("draft"), folder.join(name)).unwrap();
}

/// Sends one good order and two bad ones, and returns the log.
fn play(runtime: Runtime, more: &[String]) -> Vec<String> {
    let kinds = [
        Kind::Sshd,
        Kind::Seaweedfs,
        Kind::Artemis,
        Kind::Pyftpdlib,
        Kind::Mosquitto,
        Kind::Mailpit,
    ];
    let [sftp, s3, broker, ftp, mqtt, mail] = std::thread::scope(|scope| {
        kinds.map(|kind| scope.spawn(move || Server::shared(kind))).map(|it| it.join().unwrap())
    });
    let ((inbox_name, inbox), (picking_name, picking)) = (sftp.sftp_folder(), ftp.sftp_folder());
    let (bucket, domain, api) = (s3.bucket(), mail.domain(), free_address());
    let mut shared = vec![
        format!("warehouse.topic={}", mqtt.topic()),
        format!("camel.component.paho-mqtt5.brokerUrl=tcp://127.0.0.1:{}", mqtt.port),
        format!("camel.component.paho-mqtt5.userName={USER}"),
        format!("camel.component.paho-mqtt5.password={PASSWORD}"),
    ];
    shared.extend_from_slice(more);
    let next_door = home(NEIGHBOURS);
    let command = Runtime::Arriero.command(next_door.path(), api, &shared);
    let mut neighbours = App::of(command, api, next_door.path());

    let mut properties = vec![
        format!("sftp.address={USER}@127.0.0.1:{}/{inbox_name}", sftp.port),
        format!("crm.url=http://{api}"),
        format!("crm.tokenUrl=http://{api}/token"),
        "crm.secret=hunter2".into(),
        format!("archive.bucket={bucket}"),
        format!("broker.url=tcp://127.0.0.1:{}", broker.port),
        format!("broker.user={USER}"),
        format!("broker.queue={}", broker.topic()),
        format!("warehouse.address={USER}@127.0.0.1:{}/{picking_name}", ftp.port),
        format!("mail.server=127.0.0.1:{}", mail.port),
        format!("mail.to=sales@{domain}"),
    ];
    properties
        .extend(["sftp", "broker", "warehouse"].map(|it| format!("{it}.password={PASSWORD}")));
    let of_s3 = s3.aws_options() + "&forcePathStyle=true";
    properties.extend(of_s3.split('&').map(|option| format!("camel.component.aws2-s3.{option}")));
    properties.extend(shared);
    if runtime == Runtime::Camel {
        // In the `prod` profile it refuses a password that no placeholder gives.
        properties.push("camel.security.policy=warn".into());
    }
    let folder = crate::folders::folder([("known_hosts", sftp.known_hosts())]);
    for name in ["orders.camel.yaml", "order.schema.json", "application.properties"] {
        fs::copy(repository("examples/partner-orders").join(name), folder.path().join(name))
            .unwrap();
    }
    upload(&inbox, "good.json", &order("4001", "ana"));
    let mut command = runtime.command(folder.path(), free_address(), &properties);
    let mut shop = Process::spawn(&mut command, folder.path());

    neighbours.process.wait_for("noted 4001");
    let enriched = json!({"order": order("4001", "ana"), "address": "7 Mule Street"});
    let stored = s3.s3(&format!("GET /{bucket}/4001.json"), "");
    for copy in [stored, fs::read_to_string(picking.join("4001.json")).unwrap()] {
        assert_eq!(serde_json::from_str::<Json>(&copy).unwrap(), enriched);
    }
    upload(&inbox, "stranger.json", &order("4002", "bo"));
    upload(&inbox, "wrong.json", &order("../4003", "ana"));
    eventually(|| visible(inbox.join("rejected")) == ["stranger.json", "wrong.json"]);
    assert_eq!(visible(inbox.join("accepted")), ["good.json"]);
    let mails = mail.mails(&domain, 0);
    for (file, reason) in [("stranger", "no customer bo"), ("wrong", "$.id: does not match")] {
        let subject = format!("The order in {file}.json was rejected");
        let mail = mails.iter().find(|mail| mail["Subject"] == *subject).unwrap();
        assert!(mail["Text"].as_str().unwrap().contains(reason), "{mail}");
    }
    assert_eq!((mails.len(), s3.keys(&bucket).len(), visible(&picking).len()), (2, 1, 1));
    shop.signal("TERM");
    shop.wait();
    assert_eq!(neighbours.end("TERM"), Some(0));
    // Camel keeps a token for each customer's address.
    let tokens = if runtime == Runtime::Camel { 2 } else { 1 };
    assert_eq!(neighbours.logged("gave a token").len(), tokens);
    std::mem::take(&mut shop.log)
}

#[test]
#[ignore = "needs sshd, SeaweedFS, Artemis, pyftpdlib, mosquitto and Mailpit"]
fn an_order_goes_all_the_way_and_its_trace_follows_it_through_the_queue() {
    let collector = Collector::start();
    let log = play(Runtime::Arriero, &collector.properties()).join("\n");
    let names = |last, length| {
        Vec::from_iter(collector.ancestry(last, length).into_iter().map(|span| span.name))
    };
    assert_eq!(names("ftp", 5), ["ftp", "warehouse", "jms", "accept", "intake"]);
    assert_eq!(names("crm", 3), ["crm", "http", "intake"]);
    for private in ["hunter2", "t0k3n", PASSWORD, "Mule Street"] {
        assert!(!log.contains(private) && !collector.has_seen(private), "{private} in\n{log}");
    }
}

#[test]
#[ignore = "needs a JVM and those servers"]
fn an_order_goes_all_the_way_on_camel() {
    play(Runtime::Camel, &[]);
}
