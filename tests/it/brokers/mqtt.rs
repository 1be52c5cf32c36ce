//! MQTT on Mosquitto.

use std::process::Command;

use super::{no_order_is_lost, sender};
use crate::faults::app::{App, home};
use crate::servers::{Kind, PASSWORD, Server, USER};

fn login(url: &str) -> String {
    format!("brokerUrl={url}&userName={USER}&password={PASSWORD}")
}

fn plain(broker: &Server) -> String {
    login(&format!("tcp://127.0.0.1:{}", broker.port))
}

fn session_loses_nothing(scheme: &str, session: &str) {
    let broker = Server::private(Kind::Mosquitto);
    let to = format!("{scheme}:orders?{}", plain(&broker));
    no_order_is_lost(broker, "", &format!("{to}&clientId=reader&{session}"), &to);
}

#[test]
#[ignore = "needs Mosquitto"]
fn a_session_of_mqtt_3_loses_nothing_through_a_kill_and_a_restart() {
    session_loses_nothing("paho", "cleanSession=false");
}

#[test]
#[ignore = "needs Mosquitto"]
fn a_session_of_mqtt_5_loses_nothing_through_a_kill_and_a_restart() {
    session_loses_nothing("paho-mqtt5", "cleanStart=false&sessionExpiryInterval=600&qos=1");
}

#[test]
#[ignore = "needs Mosquitto"]
fn tls_carries_a_large_message() {
    let broker = Server::shared(Kind::Mosquitto);
    let login = login(&format!("ssl://127.0.0.1:{}", broker.more_ports[0]));
    let uri = format!("paho:{}?{login}", broker.topic());
    let reader = format!("- from: {{ uri: '{uri}', steps: [log: 'read ${{body.length}}'] }}");
    let home = home(&(sender(&format!("to: '{uri}'")) + &reader));
    let trust = format!("SSL_CERT_FILE={}", broker.file("broker.crt").display());
    let mut app = App::under(&["env", &trust], &home);
    assert_eq!(app.call("/send", &"a".repeat(3_000_000)), "sent");
    app.process.wait_for("read 3000000");
}

#[test]
#[ignore = "needs Mosquitto"]
fn a_will_follows_a_kill_and_not_a_stop() {
    let broker = Server::shared(Kind::Mosquitto);
    let (topic, login) = (broker.topic(), plain(broker));
    let watcher_home = home(&format!(
        "- from: {{ uri: 'paho:{topic}?{login}', steps: [log: 'gone: ${{body}}'] }}"
    ));
    let mut watcher = App::start(&watcher_home);
    for signal in ["TERM", "KILL"] {
        let uri = format!("paho-mqtt5:unread?{login}&willTopic={topic}&willPayload={signal}");
        App::start(home(&sender(&format!("to: '{uri}'"))).path()).end(signal);
    }
    assert!(watcher.process.wait_for("gone: ").ends_with("KILL"));
}

#[test]
#[ignore = "needs Mosquitto"]
fn the_properties_of_mqtt_5_can_be_read_and_go_on_with_the_message() {
    let broker = Server::shared(Kind::Mosquitto);
    let (topic, login) = (broker.topic(), plain(broker));
    let home = home(&format!(
        "
- from: {{ uri: 'paho-mqtt5:{topic}?{login}', steps: [to: 'paho-mqtt5:{topic}/on?{login}'] }}
- from:
    uri: paho-mqtt5:{topic}/on?{login}
    steps:
      - setBody: {{ header: CamelPahoMqtt5MsgProperties }}
      - log: read ${{body.responseTopic}} ${{body.userProperties[0].value}}"
    ));
    let mut app = App::start(&home);
    let arguments = format!(
        "-h 127.0.0.1 -p {} -u {USER} -P {PASSWORD} -V 5 -q 1 -t {topic} -m a \
         -D publish response-topic answers -D publish user-property shop año",
        broker.port
    );
    assert!(Command::new("mosquitto_pub").args(arguments.split(' ')).status().unwrap().success());
    app.process.wait_for("read answers año");
}

#[test]
#[ignore = "needs Mosquitto"]
fn a_group_may_be_larger_than_the_brokers_window() {
    let broker = Server::shared(Kind::Mosquitto);
    let uri = format!("paho:{}?{}", broker.topic(), plain(broker));
    let home = home(&format!(
        "{}
- from:
    uri: {uri}
    steps:
      - aggregate:
          correlationExpression: {{ constant: all }}
          aggregationStrategy: '#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy'
          completionSize: 50
          steps: [log: 'a group of ${{body.size()}}']",
        sender(&format!("loop: {{ constant: 50, steps: [to: '{uri}'] }}"))
    ));
    let mut app = App::start(&home);
    assert_eq!(app.call("/send", "a"), "sent");
    app.process.wait_for("a group of 50");
}
