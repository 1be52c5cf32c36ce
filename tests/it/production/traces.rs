//! OpenTelemetry: the spans that reach a collector, and what they leave out.

use std::collections::BTreeMap;

use super::*;
use crate::conformance::peer::Peer;
use crate::process::eventually;

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const CALLER: &str = "b7ad6b7169203331";

/// A server that takes OTLP.
pub struct Collector(Peer);

#[derive(Clone, Debug)]
pub struct Span {
    pub service: String,
    pub name: String,
    trace: String,
    id: String,
    parent: String,
    kind: u8,
    attributes: BTreeMap<String, String>,
    has_failed: bool,
}

impl Collector {
    pub fn start() -> Collector {
        Collector(Peer::start())
    }

    /// The properties that send spans here.
    pub fn properties(&self) -> [String; 2] {
        let endpoint = format!("otel.exporter.otlp.endpoint=http://{}", self.0.address);
        ["camel.opentelemetry2.enabled=true".into(), endpoint]
    }

    fn arguments(&self) -> String {
        format!("run --prop={}", self.properties().join(" --prop="))
    }

    pub fn spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        for call in self.0.calls() {
            assert_eq!(call.start_line, "POST /v1/traces HTTP/1.1");
            let of_service = one(&call.body, 1);
            let service = &attributes(one(of_service, 1), 1)["service.name"];
            spans.extend(all(one(of_service, 2), 2).into_iter().map(|span| Span {
                service: service.clone(),
                name: text(one(span, 5)),
                trace: hex(one(span, 1)),
                id: hex(one(span, 2)),
                parent: hex(one(span, 4)),
                kind: one(span, 6)[0],
                attributes: attributes(span, 9),
                has_failed: one(one(span, 15), 3) == [2],
            }));
        }
        spans
    }

    /// Whether any request has held this text.
    pub fn has_seen(&self, wanted: &str) -> bool {
        self.0.calls().iter().any(|call| String::from_utf8_lossy(&call.body).contains(wanted))
    }

    /// The first span with this name and then its ancestors, once `length` of them have arrived.
    pub fn ancestry(&self, name: &str, length: usize) -> Vec<Span> {
        let mut chain = Vec::new();
        eventually(|| {
            let spans = self.spans();
            let parent = |child: &&Span| {
                spans.iter().find(|it| it.id == child.parent && it.trace == child.trace)
            };
            let first = spans.iter().find(|span| span.name == name);
            chain = std::iter::successors(first, parent).cloned().collect();
            chain.len() >= length
        });
        chain
    }
}

/// Each value of a field of a Protobuf message, as it is encoded.
fn all(mut message: &[u8], field: u64) -> Vec<&[u8]> {
    let mut values = Vec::new();
    while !message.is_empty() {
        let key = varint(&mut message);
        let length = match key & 7 {
            0 => message.iter().position(|byte| *byte < 0x80).unwrap() + 1,
            1 => 8,
            _ => varint(&mut message) as usize,
        };
        let value = message.split_off(..length).unwrap();
        values.extend((key >> 3 == field).then_some(value));
    }
    values
}

fn one(message: &[u8], field: u64) -> &[u8] {
    all(message, field).pop().unwrap_or_default()
}

fn varint(bytes: &mut &[u8]) -> u64 {
    let digits = bytes.split_off(..=bytes.iter().position(|byte| *byte < 0x80).unwrap()).unwrap();
    digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}

fn attributes(message: &[u8], field: u64) -> BTreeMap<String, String> {
    let value = |any: &[u8]| match one(any, 3) {
        [] => text(one(any, 1)),
        mut number => varint(&mut number).to_string(),
    };
    all(message, field).into_iter().map(|pair| (text(one(pair, 1)), value(one(pair, 2)))).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.into()).unwrap()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn names(spans: &[Span]) -> Vec<&str> {
    spans.iter().map(|span| &*span.name).collect()
}

const FRONT: &str = r#"
- route:
    id: front
    from:
      uri: platform-http:/in
      steps:
        - removeHeaders: { pattern: "*", excludePattern: card }
        - setBody: { simple: "card ${header.card}" }
        - to: seda:work
- route:
    id: work
    from:
      uri: seda:work
      steps:
        - log: calling
        - toD: "http://{{back}}/cards/${header.card}?authBearerToken=hunter2"
"#;
const BACK: &str = r#"
- route:
    id: back
    from:
      uri: platform-http:/cards/{card}
      steps: [throwException: { exceptionType: java.io.IOException, message: "no ${body}" }]
"#;

fn send(app: &App, flags: &str) -> u16 {
    let mut stream = TcpStream::connect(app.routes).unwrap();
    let head = format!(
        "GET /in?card=visa-4111 HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\
         traceparent: 00-{TRACE}-{CALLER}-{flags}\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).unwrap();
    reply(stream).unwrap().0
}

fn stop(mut app: App) -> Vec<String> {
    app.process.signal("TERM");
    assert!(app.process.wait().success());
    std::mem::take(&mut app.process.log)
}

#[test]
fn a_trace_follows_a_message_through_a_queue_and_another_service_and_holds_no_data() {
    let collector = Collector::start();
    let mut command = App::command(&[("a.camel.yaml", BACK)], &collector.arguments());
    command.0.env("OTEL_SERVICE_NAME", "cards").env("OTEL_EXPORTER_OTLP_HEADERS", "X-Key=a%20b");
    let back = App::start(command);
    let arguments = format!("{} --logging-json --prop=back={}", collector.arguments(), back.routes);
    let front = App::start(App::command(&[("a.camel.yaml", FRONT)], &arguments));
    // The caller has not sampled the first.
    assert_eq!([send(&front, "00"), send(&front, "01")], [500, 500]);
    let log = stop(front);
    stop(back);

    assert_eq!(collector.spans().len(), 4);
    let chain = collector.ancestry("back", 4);
    assert_eq!(names(&chain), ["back", "http", "work", "front"]);
    assert_eq!(Vec::from_iter(chain.iter().map(|span| span.kind)), [2, 3, 1, 2]);
    assert_eq!((&*chain[3].trace, &*chain[3].parent), (TRACE, CALLER));
    assert_eq!((&*chain[0].service, &*chain[3].service), ("cards", "camel-1"));
    assert!(chain.iter().all(|span| span.has_failed));
    assert_eq!(chain[0].attributes["error.type"], "java.io.IOException");
    assert_eq!(chain[0].attributes["camel.uri"], "platform-http:///cards/{card}");
    assert_eq!(chain[1].attributes["http.response.status_code"], "500");
    assert!(!collector.has_seen("visa-4111") && !collector.has_seen("hunter2"));
    let key = ("x-key".to_owned(), "a b".to_owned());
    assert!(collector.0.calls().iter().any(|call| call.headers.contains(&key)));

    let line = log.iter().rfind(|line| line.contains("calling")).unwrap();
    let line: Json = serde_json::from_str(line).unwrap();
    assert_eq!([&line["trace_id"], &line["span_id"]], [TRACE, &chain[2].id]);
    assert_eq!(line["camel.exchangeId"], chain[2].attributes["camel.exchangeId"]);
}

#[test]
fn a_collector_that_is_down_holds_up_no_message_and_is_warned_of_once() {
    let routes = r#"- from: { uri: "timer:t?delay=0&repeatCount=1", steps: [loop: { constant: 9000, steps: [to: "direct:a"] }, log: done] }
- from: { uri: "direct:a", steps: [setBody: { constant: a }] }"#;
    let (mut command, _home, _) = App::command(&[("a.camel.yaml", routes)], "run --max-messages=1");
    command.env("CAMEL_OPENTELEMETRY2_ENABLED", "true");
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", free_address()));
    let log = String::from_utf8(command.output().unwrap().stdout).unwrap();
    for line in ["done", "Cannot send spans", "Spans are dropped"] {
        assert_eq!(log.matches(line).count(), 1, "{line} in\n{log}");
    }
    let errors = command.env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc").output().unwrap().stderr;
    assert!(text(&errors).contains("`grpc` is not one of `http/protobuf`"));
}

#[cfg(feature = "kafka")]
#[test]
#[ignore = "needs Kafka"]
fn a_trace_follows_a_record() {
    let broker = crate::servers::Server::shared(crate::servers::Kind::Kafka);
    let topic = format!("kafka:{}?brokers=127.0.0.1:{}", broker.topic(), broker.port);
    let routes = format!(
        "- route: {{ id: front, from: {{ uri: 'platform-http:/in', steps: [to: '{topic}'] }} }}\n\
         - route: {{ id: reader, from: {{ uri: '{topic}&autoOffsetReset=earliest', steps: [log: read] }} }}"
    );
    let collector = Collector::start();
    let app = App::start(App::command(&[("a.camel.yaml", &routes)], &collector.arguments()));
    assert!(send(&app, "01") < 300);
    let chain = collector.ancestry("reader", 3);
    assert_eq!(names(&chain), ["reader", "kafka", "front"]);
    assert_eq!((&*chain[0].trace, chain[0].kind, chain[1].kind), (TRACE, 5, 4));
}
