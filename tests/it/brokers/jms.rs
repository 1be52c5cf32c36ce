//! JMS on Artemis.

use std::io::Write;
use std::net::TcpListener;
use std::thread;

use super::{no_order_is_lost, sender};
use crate::faults::app::{App, home};
use crate::process::Runtime;
use crate::servers::{Kind, PASSWORD, Server, USER};

fn factory(url: &str) -> String {
    format!(
        "
- beans:
    - name: factory
      type: org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory
      properties: {{ brokerURL: '{url}', user: {USER}, password: {PASSWORD} }}
"
    )
}

fn plain(broker: &Server) -> String {
    factory(&format!("tcp://127.0.0.1:{}", broker.port))
}

/// What comes of one send through a factory with this URL.
fn outcome(url: &str) -> String {
    let home = home(&(factory(url) + &sender("to: 'jms:unread'")));
    App::start(&home).call("/send", "a")
}

#[test]
#[ignore = "needs Artemis"]
fn a_queue_loses_nothing_through_a_kill_and_a_restart() {
    let broker = Server::private(Kind::Artemis);
    let beans = plain(&broker);
    no_order_is_lost(broker, &beans, "jms:orders", "jms:orders");
}

#[test]
#[ignore = "needs Artemis"]
fn a_durable_subscription_collects_while_its_consumer_is_away() {
    let broker = Server::shared(Kind::Artemis);
    let (beans, topic) = (plain(broker), broker.topic());
    let from = format!("jms:topic:{topic}?clientId={topic}&durableSubscriptionName=news");
    let reader_home =
        home(&format!("{beans}- from: {{ uri: '{from}', steps: [log: 'read ${{body}}'] }}"));
    let writer_home = home(&(beans + &sender(&format!("to: 'jms:topic:{topic}'"))));
    let (mut reader, writer) = (App::start(&reader_home), App::start(&writer_home));
    for body in ["first", "second"] {
        assert_eq!(reader.end("TERM"), Some(0));
        assert_eq!(writer.call("/send", body), "sent");
        reader.start_again();
        reader.process.wait_for(&format!("read {body}"));
    }
    assert_eq!(reader.logged("read "), ["first", "second"]);
}

#[test]
#[ignore = "needs Artemis"]
fn tls_checks_both_ends() {
    let broker = Server::shared(Kind::Artemis);
    let store = |kind: &str, file: &str| {
        format!("&{kind}StorePath={}&{kind}StorePassword={PASSWORD}", broker.file(file).display())
    };
    let (trust, key) = (store("trust", "trust.p12"), store("key", "tester.p12"));
    let url = |host: &str, stores: &str| {
        format!("tcp://{host}:{}?sslEnabled=true{stores}", broker.more_ports[0])
    };
    assert_eq!(outcome(&url("127.0.0.1", &format!("{trust}{key}"))), "sent");
    assert!(outcome(&url("127.0.0.1", &key)).contains("SSLHandshakeException"));
    assert!(outcome(&url("localhost", &format!("{trust}{key}"))).contains("SSLHandshakeException"));
    assert!(outcome(&url("127.0.0.1", &trust)).contains("alert"));
}

#[test]
#[ignore = "needs Artemis"]
fn a_port_with_no_amqp_says_what_to_enable_and_a_list_goes_past_it() {
    let broker = Server::shared(Kind::Artemis);
    let core_only = format!("tcp://127.0.0.1:{}", broker.more_ports[1]);
    assert!(outcome(&core_only).contains("add `AMQP` to the acceptor's `protocols`"));
    let both = format!("({core_only},tcp://127.0.0.1:{})?reconnectAttempts=-1", broker.port);
    assert_eq!(outcome(&both), "sent");
}

#[test]
fn an_openwire_port_says_what_to_enable() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("tcp://{}", listener.local_addr().unwrap());
    // OpenWire's broker speaks first, with its `WireFormatInfo`.
    thread::spawn(move || {
        listener.accept().unwrap().0.write_all(b"\0\0\x01\x5e\x01ActiveMQ\0\0\0\x0c")
    });
    assert!(outcome(&url).contains("enable an `amqp://` or `auto://` transport connector"));
}

#[test]
#[ignore = "needs Artemis"]
fn amqp_and_activemq_need_no_bean_and_a_message_may_be_large() {
    let broker = Server::shared(Kind::Artemis);
    let (queue, port) = (broker.topic(), broker.port);
    let login = format!("username={USER}&password={PASSWORD}");
    let home = home(&format!(
        "{}- from: {{ uri: 'activemq:{queue}?{login}', steps: [log: 'read ${{body.length()}}'] }}",
        sender(&format!("to: 'amqp:{queue}?{login}'"))
    ));
    let properties = format!(
        "camel.component.amqp.host=127.0.0.1\ncamel.component.amqp.port={port}\n\
         camel.component.activemq.brokerURL=tcp://127.0.0.1:{port}\narriero.limits.brokerMessage=4000000"
    );
    std::fs::write(home.path().join("application.properties"), properties).unwrap();
    let mut app = App::start(&home);
    for size in [5_000_000, 3_000_000] {
        assert_eq!(app.call("/send", &"a".repeat(size)), "sent");
    }
    app.process.wait_for("is over the limit of 4000000 bytes");
    app.process.wait_for("read 3000000");
}

#[test]
#[ignore = "needs Artemis"]
fn message_data_stays_text_in_a_destination_and_in_a_selector() {
    let broker = Server::shared(Kind::Artemis);
    let queue = broker.topic();
    let steps = format!(
        "split: {{ tokenize: ' ', stopOnException: true, steps: [toD: 'jms:{queue}.${{body}}'] }}"
    );
    let home = home(&format!(
        "{}{}
- from: {{ uri: 'jms:{queue}.0', steps: [log: 'read ${{body}}'] }}
- from: {{ uri: 'jms:{queue}.asked', steps: [setBody: {{ simple: 're ${{body}}' }}] }}
- from:
    uri: platform-http:/ask
    steps:
      - convertBodyTo: {{ type: String }}
      - setHeader: {{ name: JMSCorrelationID, simple: '${{body}}' }}
      - to: {{ uri: 'jms:{queue}.replies', pattern: InOnly }}
      - setHeader: {{ name: JMSCorrelationID, simple: \"x' OR JMSCorrelationID='${{body}}\" }}
      - to: jms:{queue}.asked?replyTo={queue}.replies",
        plain(broker),
        sender(&steps)
    ));
    let mut app = App::start(&home);
    // There are more of them than a connection keeps links for.
    let names = Vec::from_iter((1..70).chain([0]).map(|number| number.to_string()));
    assert_eq!(app.call("/send", &names.join(" ")), "sent");
    app.process.wait_for("read 0");
    assert!(app.call("/send", "0::other").contains("cannot hold any of"));
    assert_eq!(app.call("/ask", "decoy"), "re decoy");
}

#[test]
#[ignore = "needs Artemis"]
fn a_transaction_that_the_broker_refuses_sends_nothing() {
    let broker = Server::shared(Kind::Artemis);
    let queue = broker.topic();
    let home = home(&format!(
        "{}{}
- from: {{ uri: 'jms:{queue}.out', steps: [log: 'read ${{body}}'] }}
- from:
    uri: jms:{queue}?transacted=true
    steps:
      - setBody: {{ simple: 'try ${{header.JMSXDeliveryCount}}' }}
      - to: jms:{queue}.out
      - filter: {{ simple: \"${{body}} == 'try 1'\", steps: [to: 'jms:forbidden'] }}",
        plain(broker),
        sender(&format!("to: 'jms:{queue}'"))
    ));
    let mut app = App::start(&home);
    assert_eq!(app.call("/send", "a"), "sent");
    app.process.wait_for("will come again");
    assert!(app.process.wait_for("read try").ends_with("try 2"));
}

/// Camel uses Artemis's own protocol here, so the broker converts each message.
#[test]
#[ignore = "needs Artemis and Camel"]
fn a_java_client_sees_the_same_as_on_camel() {
    let broker = Server::shared(Kind::Artemis);
    let seen = |asking: Runtime, answering: Runtime| {
        let (beans, queue) = (plain(broker), broker.topic());
        let answering_home = home(&format!(
            "{beans}
- from:
    uri: jms:{queue}
    steps:
      - setBody:
          simple: >-
            ${{body}} ${{body.class.simpleName.endsWith('Map')}}
            ${{header.order-id}} ${{header.order-id.class.simpleName}} ${{header.JMSType}} ${{header.JMSCorrelationID}}
            ${{header.JMSXGroupID}} ${{header.JMSPriority}} ${{header.JMSDeliveryMode}} ${{header.JMSMessageID.substring(0, 3)}}
            ${{header.JMSTimestamp.toString().length()}} ${{header.JMSExpiration.toString().length()}} ${{header.traceparent}};"
        ));
        let ask = format!(
            "{{ setHeader: {{ name: JMSCorrelationID, constant: c-1 }} }}, to: 'jms:{queue}?priority=7'"
        );
        let asking_home = home(&format!(
            "{beans}
- from:
    uri: platform-http:/ask
    steps:
      - removeHeaders: {{ pattern: '*' }}
      - setHeader: {{ name: order-id, simple: {{ expression: '7', resultType: java.lang.Long }} }}
      - setHeader: {{ name: JMSType, constant: order }}
      - setHeader: {{ name: JMSXGroupID, constant: g }}
      - setHeader: {{ name: traceparent, constant: 00-a-b-01 }}
      - convertBodyTo: {{ type: String }}
      - multicast:
          aggregationStrategy: '#class:org.apache.camel.processor.aggregate.StringAggregationStrategy'
          steps:
            - pipeline: {{ steps: [{ask}] }}
            - pipeline: {{ steps: [convertBodyTo: {{ type: 'byte[]' }}, {ask}] }}
            - pipeline: {{ steps: [unmarshal: {{ json: {{}} }}, {ask}] }}"
        ));
        let _answering = App::on(answering, answering_home.path());
        App::on(asking, asking_home.path()).call("/ask", r#"{"a":1}"#)
    };
    let expected = seen(Runtime::Camel, Runtime::Camel);
    assert!(
        expected.contains("{a=1} true 7 Long order c-1 g 7 2 ID: 13 13 00-a-b-01"),
        "{expected}"
    );
    assert_eq!(seen(Runtime::Arriero, Runtime::Camel), expected);
    assert_eq!(seen(Runtime::Camel, Runtime::Arriero), expected);
}
