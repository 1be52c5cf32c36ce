//! Stubs for what only Camel runs: components, beans, steps and expressions.

use super::{Run, folder, test_in};

const JAVA: (&str, &str) = ("Pricing.java", "public class Pricing {}");
/// It would hide a missing stub, if that were only an exception.
const CATCH_ALL: &str = "
- onException:
    exception: [java.lang.Throwable]
    handled: { constant: true }
    steps: [{ setBody: { constant: caught } }]";

fn run(routes: &str, suite: &str, others: &[(&str, &str)]) -> Run {
    let files = [&[("a.camel.yaml", routes), ("a.test.yaml", suite)], others].concat();
    test_in(folder(&files).path(), &["--format=json"])
}

#[track_caller]
fn assert_says(run: &Run, words: &str) {
    run.assert_status(1);
    let text = format!("{}\n{}", run.messages().join("\n"), run.json()["notes"]);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\\"", "\"");
    assert!(text.contains(words), "no `{words}` in {text}");
}

/// Steps that cannot run under test, each with the stub that a failure asks for.
const REFUSED: [(&str, &str); 16] = [
    ("to: 'kafka:orders?brokers=k:9092'", r#""kafka:orders": {}"#),
    ("toD: 'direct:java-${body}'", r#""direct:java-7": {}"#),
    ("to: 'couchdb:http://db/orders'", r#""couchdb:http://db/orders": {}"#),
    ("toD: 'couchdb:db/${body}'", r#""couchdb:db/7": {}"#),
    ("to: 'xslt:order.xsl'", r#""xslt:order.xsl": {}"#),
    ("to: 'kamelet:slack-sink?channel=a'", r#""kamelet:slack-sink": {}"#),
    ("to: 'direct:in-java'", r#""direct:in-java": {}"#),
    ("to: 'bean:pricing?method=total'", r#""bean:pricing.total": {}"#),
    ("bean: { ref: pricing, method: 'total(${body})' }", r#""bean:pricing.total": {}"#),
    ("process: { ref: pricing }", r#""bean:pricing": {}"#),
    ("marshal: { id: toXml, jaxb: { contextPath: a } }", r#""step:toXml": {}"#),
    ("convertBodyTo: { type: com.shop.Order }", r#""step:a.camel.yaml:6": {}"#),
    ("setBody: { id: total, groovy: '1 + 1' }", r#""expression:total": {body: example}"#),
    ("filter: { groovy: 'true', steps: [log: a] }", r#""expression:a.camel.yaml:6": {body: true}"#),
    (
        "split: { id: each, simple: '${body}', aggregationStrategy: join, steps: [log: a] }",
        r#""step:each": {}"#,
    ),
    ("pollEnrich: { constant: 'couchdb:db/a' }", r#""couchdb:db/a": {}"#),
];

#[test]
fn what_is_reached_needs_the_stub_that_the_failure_shows() {
    for (step, stub) in REFUSED {
        let routes = format!(
            "{CATCH_ALL}
- from: {{ uri: 'direct:a', steps: [{{ {step} }}, {{ to: 'mock:end' }}] }}
- from: {{ uri: 'direct:b', steps: [{{ log: b }}] }}
- beans: [{{ name: join, type: com.shop.Join }}]"
        );
        let suite = format!(
            "cases:
  - {{ name: without, steps: [{{ send: 'direct:a', body: 7 }}, reply: {{}}] }}
  - {{ name: unreached, steps: [send: 'direct:b', log: b] }}
  - {{ name: with, stubs: {{ {stub} }}, steps: [{{ send: 'direct:a', body: 7 }}, calls: 'mock:end'] }}"
        );
        let run = run(&routes, &suite, &[JAVA]);
        assert_says(&run, &format!("Add to `stubs`: {stub}"));
        assert_eq!(run.messages()[1..], ["", ""], "{step}");
    }
}

#[test]
fn stubs_answer_for_code_and_are_checked() {
    let routes = "
- onException:
    exception: [com.shop.ShopException, com.other.Unknown]
    onWhen: { groovy: { id: isOurs, expression: 'true' } }
    handled: { constant: true }
    steps: [{ setBody: { simple: 'sorry: ${exception.message}' } }]
- from:
    uri: couchdb:http://db/orders
    steps:
      - setProperty: { name: origin, constant: couch }
      - bean: { ref: pricing, method: total }
      - choice:
          when:
            - { id: isLarge, groovy: 'body > 9', steps: [{ setBody: { simple: 'large ${exchangeProperty.tax[rate]} ${variable.v}' } }] }
          otherwise: { steps: [{ setBody: { id: small, constant: small } }] }
- from:
    uri: direct:guarded
    steps:
      - policy: { ref: login, steps: [{ setBody: { constant: inside } }] }
- from:
    uri: direct:action
    steps:
      - kamelet: { name: no-such-action }
      - setBody: { simple: 'after ${body}' }";
    let suite = "
exceptions:
  com.shop.ShopException: java.lang.RuntimeException
  com.shop.NoStock: com.shop.ShopException
stubs:
  bean:pricing: { body: 12, properties: { tax: { rate: 21 } }, variables: { v: x } }
  expression:isLarge: [{ body: true }, { body: false }]
  expression:isOurs: { body: true }
cases:
  - name: a condition takes each branch
    steps:
      - { send: 'couchdb:*', body: order }
      - reply: { body: large 21 x }
      - { calls: 'bean:pricing.total', is: [{ body: order, properties: { origin: couch } }] }
      - send: 'couchdb:*'
      - reply: { body: small }
  - name: a step that can run is stubbed by its id, for a while
    stubs: { 'step:small': { body: stubbed }, 'expression:isLarge': { body: false } }
    steps:
      - send: 'couchdb:*'
      - reply: { body: stubbed }
      - unstub: 'step:small'
      - send: 'couchdb:*'
      - reply: { body: small }
  - name: a wide pattern leaves such a step alone
    stubs: { '*': { body: false } }
    steps: [send: 'couchdb:*', reply: { body: small }]
  - name: a class of the project is caught as its parent
    stubs: { 'bean:pricing': { error: 'com.shop.NoStock: none left' } }
    steps: [send: 'couchdb:*', reply: { body: 'sorry: none left' }]
  - name: a policy lets a message in, or does not
    stubs: { 'bean:login': [{}, { error: java.lang.SecurityException }] }
    steps:
      - send: direct:guarded
      - reply: { body: inside }
      - send: direct:guarded
      - reply: { error: { $contains: SecurityException } }
  - name: the steps after a Kamelet run
    stubs: { 'kamelet:no-such-action': { body: it } }
    steps: [send: 'direct:action', reply: { body: after it }]";
    assert_eq!(run(routes, suite, &[JAVA]).messages(), [""; 6]);
}

#[test]
fn what_camel_refuses_is_still_refused() {
    let suite = "cases: [{ name: a, steps: [send: 'direct:b', log: b] }]";
    for (step, others, words) in [
        ("to: 'couchdb:db/a?hartbeat=1'", &[JAVA][..], "`hartbeat` is not an option"),
        ("to: 'kafak:a'", &[JAVA], "`kafak` is not a component"),
        ("bean: { ref: pricing, metod: a }", &[JAVA], "`metod` is not an option"),
        ("policy: { ref: a, steps: [lgo: a] }", &[JAVA], "`lgo` is not a step"),
        (
            "throwException: { exceptionType: java.lang.IOException }",
            &[JAVA],
            "java.io.IOException",
        ),
        ("process: { ref: pricing }", &[], "no bean is named `pricing`"),
        ("to: 'sql:SELECT 1?dataSource=#db'", &[], "no bean is named `db`"),
    ] {
        let routes = format!(
            "- from: {{ uri: 'direct:a', steps: [{{ {step} }}] }}
- from: {{ uri: 'direct:b', steps: [log: b] }}"
        );
        assert_says(&run(&routes, suite, others), words);
    }
}

#[test]
fn a_consumer_that_would_start_needs_a_stub() {
    let routes = "- from: { uri: 'file:in?processStrategy=#mine', steps: [log: 'got ${body}'] }";
    let cases = "cases: [{ name: a, steps: [{ send: 'file:in*', body: x }, log: got x] }]";
    assert_says(&run(routes, cases, &[JAVA]), r#"Add `"file:in": {}`"#);
    run(routes, &format!("stubs: {{ 'file:in': {{}} }}\n{cases}"), &[JAVA]).assert_status(0);
}

#[test]
fn a_setting_is_left_out_only_by_name() {
    let routes = "
- errorHandler: { defaultErrorHandler: { onRedeliveryRef: mine } }
- from: { uri: 'direct:a', steps: [{ unmarshal: { json: { unmarshalType: com.shop.Order } } }, { log: 'id ${body[id]}' }] }";
    let others = [JAVA, ("application.properties", "camel.main.uuidGenerator=simple")];
    let cases = "cases: [{ name: a, steps: [{ send: 'direct:a', body: { id: 7 } }, log: id 7] }]";
    let refused = run(routes, cases, &others);
    assert_says(&refused, r#"without: ["onRedeliveryRef"]"#);
    assert_says(&refused, r#"without: ["camel.main.uuidGenerator"]"#);
    let without = "without: [onRedeliveryRef, camel.main.uuidGenerator, com.shop.Order, log]";
    run(routes, &format!("{without}\n{cases}"), &others).assert_status(0);
}

#[test]
fn a_search_for_faults_fails_a_stubbed_bean() {
    let routes = format!(
        "{CATCH_ALL}\n- from: {{ uri: 'direct:a', steps: [process: {{ ref: pricing }}, to: 'mock:end'] }}"
    );
    let suite = |faults| {
        format!(
            "stubs: {{ 'bean:pricing': {{}} }}
cases: [{{ name: a, {faults} steps: [send: 'direct:a', reply: {{}}, calls: 'mock:end'] }}]"
        )
    };
    run(&routes, &suite(""), &[]).assert_status(0);
    assert_says(&run(&routes, &suite("faults: [refused],"), &[]), "bean:pricing");
}

#[test]
fn routes_in_java_are_named_in_the_report() {
    let routes = "- from: { uri: 'direct:a', steps: [log: a] }";
    let suite = "cases: [{ name: a, steps: [send: 'direct:a', log: a] }]";
    let run = run(routes, suite, &[("More.java", "class More extends RouteBuilder {}")]);
    run.assert_status(0);
    assert!(run.json()["notes"][0].as_str().unwrap().contains("More.java do not run"));
}

#[test]
fn a_stub_for_jms_stands_for_its_connection_factory() {
    let routes =
        "- from: { uri: 'jms:queue:in', steps: [log: 'got ${body}', to: 'jms:queue:out'] }";
    let cases = "cases: [{ name: a, steps: [{ send: 'jms:queue:in', body: x }, log: got x] }]";
    assert_says(&run(routes, cases, &[]), "needs `connectionFactory`");
    run(routes, &format!("stubs: {{ 'jms:queue:out': {{}} }}\n{cases}"), &[]).assert_status(0);
}
