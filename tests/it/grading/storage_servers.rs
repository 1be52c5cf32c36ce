//! FTP, mail, S3 and SQS in memory, with the real producers and consumers on them.

use super::{folder, test_in};

const KEYS: &str = "accessKey=a&secretKey=b&region=eu-west-1";

const ROUTES: &str = "
- from:
    uri: ftp://shop@partner/out?password=hush&delete=true
    steps: [to: 'aws2-s3:orders?KEYS&keyName=in/${file:name}']
- from:
    uri: aws2-s3:orders?KEYS&prefix=in/&moveAfterRead=true&destinationBucket=archive
    steps: [setHeader: {name: order, constant: '7'}, to: 'aws2-sqs:work?KEYS']
- from:
    uri: aws2-sqs:work?KEYS&messageAttributeNames=All&visibilityTimeout=5
    steps: [to: 'smtp://mail?to=ana@example.com&subject=New order']
";

const SERVERS: &str = "
servers:
  partner: {kind: ftp, password: hush}
  s3: {kind: s3}
  sqs: {kind: sqs}
  mail: {kind: smtp}
";

fn failures(routes: &str, suite: &str) -> Vec<String> {
    let (routes, suite) = (routes.replace("KEYS", KEYS), format!("{SERVERS}{suite}"));
    let home = folder(&[("a.camel.yaml", &routes), ("a.test.yaml", &suite)]);
    test_in(home.path(), &["--format=json"]).messages()
}

#[test]
fn an_order_crosses_each_server_and_waits_for_one_that_is_down() {
    let suite = "
cases:
  - name: from end to end
    steps:
      - {send: 'ftp://partner/out/7.csv', body: año}
      - messages: smtp:ana@example.com
        is: [{body: año, headers: {subject: New order}}]
        within: 1m
      - wait: 5s
      - {files: 'ftp://partner/out/*', count: 0}
      - {messages: 'aws2-s3:orders', is: [{headers: {key: in/7.csv}, pending: false}]}
      - {messages: 'aws2-s3:archive/in/', is: [{body: año, pending: true}]}
      - {messages: 'aws2-sqs:work', is: [{body: año, headers: {order: '7'}, pending: false}]}
      - {messages: 'smtp:luis@example.com', count: 0}
  - name: nothing is given up while the next server is down
    steps:
      - stop: sqs
      - stop: mail
      - {send: 'aws2-s3:orders/in/8.csv', body: x}
      - wait: 10s
      - {messages: 'aws2-s3:orders', is: [{pending: true}]}
      - start: sqs
      - wait: 1m
      - {messages: 'aws2-sqs:work', is: [{pending: true}]}
      - start: mail
      - wait: 1m
      - {messages: 'smtp:*', count: 1}
      - {messages: 'aws2-sqs:work', is: [{pending: false}]}
";
    assert_eq!(failures(ROUTES, suite), [""; 2]);
}

#[test]
fn a_search_finds_that_an_order_may_be_mailed_twice_and_is_never_lost() {
    let suite = |count: &str| {
        format!(
            "
cases:
  - name: an order is mailed
    faults: all
    steps:
      - {{send: 'ftp://partner/out/7.csv', body: x}}
      - wait: 1m
      - {{messages: 'smtp:*', count: {count}}}
"
        )
    };
    assert_eq!(failures(ROUTES, &suite("{$min: 1}")), [""]);
    let found = failures(ROUTES, &suite("1")).concat();
    assert!(found.contains("actual    2 messages"), "{found}");
}

#[test]
fn a_failed_message_holds_up_its_group_in_a_fifo_queue() {
    let routes = "
- from: {uri: 'direct:in', steps: [to: 'aws2-sqs:a.fifo?KEYS&messageGroupIdStrategy=useConstant']}
- from:
    uri: aws2-sqs:a.fifo?KEYS&maxMessagesPerPoll=10&attributeNames=All
    steps:
      - validate: {simple: \"${body} != 'first' || ${header.ApproximateReceiveCount} > 1\"}
      - to: mock:done
";
    let suite = "
cases:
  - name: in order
    steps:
      - {send: 'direct:in', body: first}
      - {send: 'direct:in', body: second}
      - wait: 1m
      - {calls: 'mock:done', is: [{body: first}, {body: second}]}
";
    assert_eq!(failures(routes, suite), [""]);
}
