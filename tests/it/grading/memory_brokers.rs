//! JMS and MQTT brokers in memory, with the real producers and consumers on them.

use super::{folder, test_in};

const JMS: &str = "
- beans: [{ name: factory, type: org.apache.qpid.jms.JmsConnectionFactory }]
- from: { uri: 'direct:ask', steps: [to: 'jms:prices?requestTimeout=5000'] }
- from: { uri: 'direct:ask-shared', steps: [to: 'sjms:prices?replyTo=answers'] }
- from: { uri: 'jms:prices', steps: [setBody: { simple: 'price of ${body}' }] }
- from: { uri: 'direct:later', steps: [to: { uri: 'jms:orders?deliveryDelay=60000', pattern: InOnly }] }
- from: { uri: 'jms:orders', parameters: { selector: 'total > 10 OR total IS NULL' }, steps: [to: 'mock:large'] }
- from: { uri: 'amqp:topic:news', steps: [to: 'mock:live'] }
- from: { uri: 'jms:topic:news?clientId=a&durableSubscriptionName=b', steps: [to: 'mock:durable'] }
- from:
    uri: jms:payments?transacted=true
    steps:
      - to: jms:receipts
      - validate: { simple: \"${body} != 'bad'\" }
";

const MQTT: &str = "
- from: { uri: 'paho:sensors/+/heat', steps: [to: 'mock:live'] }
- from:
    uri: paho-mqtt5:sensors/#?clientId=a&cleanStart=false&sessionExpiryInterval=60
    steps:
      - convertBodyTo: { type: String }
      - validate: { simple: \"${body} != 'bad'\" }
      - to: paho:copies?qos=1&lazyStartProducer=true
";

fn only_the_last_case_fails(routes: &str, suite: &str) {
    let home = folder(&[("a.camel.yaml", routes), ("a.test.yaml", suite)]);
    let messages = test_in(home.path(), &["--format=json"]).messages();
    let (last, others) = messages.split_last().unwrap();
    assert!(others.iter().all(String::is_empty) && last.contains("message"), "{messages:#?}");
}

#[test]
fn jms_has_queues_topics_replies_and_transactions() {
    let suite = "
servers: { broker: { kind: jms } }
cases:
  - name: replies
    steps:
      - { send: 'direct:ask', body: tea }
      - reply: { body: price of tea }
      - { send: 'direct:ask-shared', body: salt }
      - reply: { body: price of salt }
      - stop: broker
      - { send: 'direct:ask', body: tea }
      - reply: { error: { $contains: No connection to the broker } }
  - name: a selector, and a delay
    steps:
      - { send: 'jms:orders', body: small, headers: { total: 3 } }
      - { send: 'jms:queue:orders', body: large, headers: { total: 30, order-id: a } }
      - { send: 'direct:later', body: late }
      - wait: 59s
      - messages: jms:orders
        is: [{ pending: true }, { pending: false, headers: { order-id: a } }, { pending: true }]
      - { calls: 'mock:large', is: [{ body: large }, { body: late }], within: 2s }
  - name: only a durable subscription collects
    steps:
      - { send: 'jms:topic:news', body: first }
      - wait: 1s
      - stop: localhost
      - { send: 'jms:topic:news', body: second }
      - start: localhost
      - wait: 1s
      - { calls: 'mock:live', is: [{ body: first }] }
      - { calls: 'mock:durable', is: [{ body: first }, { body: second }] }
  - name: a message that always fails sends nothing, and ends as a dead letter
    steps:
      - { send: 'jms:payments', body: bad }
      - { send: 'jms:payments', body: good }
      - { messages: 'jms:DLQ', is: [{ body: bad }], within: 5m }
      - { messages: 'jms:receipts', is: [{ body: good }] }
  - name: a transaction forwards once, wherever it crashes
    faults: [crash, refused, lostReply]
    steps:
      - { send: 'jms:payments', body: good }
      - { messages: 'jms:receipts', count: 1, within: 1m }
  - name: this one fails
    steps:
      - { messages: 'jms:receipts', count: 1 }
";
    only_the_last_case_fails(JMS, suite);
}

#[test]
fn mqtt_has_filters_and_sessions() {
    let suite = "
servers: { broker: { kind: mqtt } }
cases:
  - name: only a persistent session collects
    steps:
      - { send: 'paho:sensors/1/heat', body: first }
      - { send: 'paho:sensors/1/light', body: second }
      - wait: 1s
      - kill: localhost
      - { send: 'paho:sensors/2/heat', body: third }
      - { messages: 'paho:sensors/+/heat', is: [{ pending: false }, { pending: true }] }
      - start: localhost
      - wait: 1s
      - { calls: 'mock:live', is: [{ body: first, headers: { CamelMqttTopic: sensors/1/heat } }] }
      - { messages: 'paho:copies', is: [{ body: first }, { body: second }, { body: third }] }
  - name: a message that fails stays with the broker
    steps:
      - { send: 'paho:sensors/1', body: bad }
      - wait: 1m
      - { messages: 'paho:sensors/1', is: [{ pending: true }] }
  - name: no fault loses a message
    faults: all
    steps:
      - { send: 'paho:sensors/1', body: a }
      - { messages: 'paho:sensors/1', is: [{ pending: false }], within: 1m }
      - { messages: 'paho:copies', count: { $min: 1 } }
  - name: this one fails
    steps:
      - { messages: 'paho:copies', count: 1 }
";
    only_the_last_case_fails(MQTT, suite);
}
