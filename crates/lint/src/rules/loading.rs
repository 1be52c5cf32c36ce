//! What the front end finds as it loads an application, and `arriero run` refuses too.

use super::{ERROR, REPORTED_ELSEWHERE, Rule, WARNING};

pub(super) static RULES: &[&Rule] = &[
    &Rule {
        name: "yaml-syntax",
        level: ERROR,
        what: "A file that is not valid YAML.",
        why: "Camel cannot read the file. The usual causes are tabs, curly quotes, and a `: ` in \
              text that has no quotes around it.",
        example: "- log: Error: ${body}",
        instead: "- log: \"Error: ${body}\"",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "xml-syntax",
        level: ERROR,
        what: "A route file in XML that is not well formed, or has a `DOCTYPE`.",
        why: "Camel cannot read the file. The usual cause is a bare `&` or `<`.",
        example: "",
        instead: "Write `&amp;` for `&` and `&lt;` for `<`, and close every element.",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unreadable-file",
        level: ERROR,
        what: "A file that is not UTF-8 text, or is larger than 16 MiB.",
        why: "Nothing in the file can be checked.",
        example: "",
        instead: "Save the file as UTF-8. If it is too large, divide its routes among several \
                  files.",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unread-file",
        level: WARNING,
        what: "A file that looks like Camel's, and that was not checked.",
        why: "Its routes or properties may have mistakes that nobody has seen. Lint reads no \
              Java or Groovy, and no YAML whose top is neither a list of routes nor one resource.",
        example: "- log: tick
=== Orders.java
class Orders extends RouteBuilder { void configure() { from(\"direct:a\").log(\"a\"); } }",
        instead: "- log: tick
=== orders.camel.yaml
- from: {uri: \"direct:a\", steps: [{log: a}]}",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "duplicate-key",
        level: ERROR,
        what: "A key that is written twice in one map, or an option twice in one URI.",
        why: "Camel keeps only the last value of a key and gives no warning, so a second `when:` \
              drops the branches of the first. arriero refuses to start.",
        example: "- choice:
    when:
      - simple: \"${body} == 'book'\"
        steps: [{log: book}]
    when:
      - simple: \"${body} == 'film'\"
        steps: [{log: film}]",
        instead: "- choice:
    when:
      - simple: \"${body} == 'book'\"
        steps: [{log: book}]
      - simple: \"${body} == 'film'\"
        steps: [{log: film}]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unknown-name",
        level: ERROR,
        what: "A step, key, component, language, data format or `camel.*` property that Camel \
               does not have.",
        why: "Camel refuses to start. Names are checked against all of Camel 4.22, including what \
              arriero cannot run. Java code could supply a component or a bean property, so those \
              are reported only if they are close to a known name.",
        example: "- agregate:
    aggregationStrategy: \"#class:org.example.Join\"",
        instead: "- aggregate:
    correlationExpression: {simple: \"${header.order}\"}
    aggregationStrategy: \"#class:org.example.Join\"
    completionSize: 10
    steps: [{log: joined}]",
        has_safe_fix: true,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "wrong-shape",
        level: ERROR,
        what: "A value of the wrong shape, such as a map where a list belongs.",
        why: "Camel refuses to start. Most often a `- ` is missing, or a line is indented too \
              little.",
        example: "- filter:
    simple: \"${body} != null\"
    steps:
      log: there is a body",
        instead: "- filter:
    simple: \"${body} != null\"
    steps:
      - log: there is a body",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "misplaced-steps",
        level: ERROR,
        what: "A key at the wrong indentation: `steps` beside `when`, `otherwise` outside its \
               `choice`, or a step's options level with its name.",
        why: "In YAML, the indentation says what a key belongs to. Camel refuses to start.",
        example: "- setBody:
  constant: hello",
        instead: "- setBody:
    constant: hello",
        has_safe_fix: true,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "missing-option",
        level: ERROR,
        what: "A required key or option that is missing.",
        why: "Camel refuses to start.",
        example: "- setHeader:
    constant: 200",
        instead: "- setHeader:
    name: code
    constant: 200",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "invalid-value",
        level: ERROR,
        what: "A value that its option does not take, such as a word where a number belongs.",
        why: "Camel either refuses to start or reads the value as something else.",
        example: "- to: jms:orders?jmsMessageType=Txt",
        instead: "- to: jms:orders?jmsMessageType=Text",
        has_safe_fix: true,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "conflicting-options",
        level: ERROR,
        what: "Two options of an endpoint that cannot be used together.",
        why: "Camel refuses to start.",
        example: "- from:
    uri: file:inbox?delete=true&move=done
    steps:
      - log: \"${file:name}\"",
        instead: "- from:
    uri: file:inbox?move=done
    steps:
      - log: \"${file:name}\"",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unused-option",
        level: WARNING,
        what: "A parameter, an option or a property that cannot change a result.",
        why: "Camel starts, and so does arriero. A parameter that its template does not have is \
              often left over from another version of it.",
        example: "- routeTemplate:
    id: greet
    from: {uri: \"kamelet:source\", steps: [{log: hello}]}
- from:
    uri: timer:tick
    steps:
      - to: kamelet:greet?colour=red",
        instead: "- routeTemplate:
    id: greet
    from: {uri: \"kamelet:source\", steps: [{log: hello}]}
- from:
    uri: timer:tick
    steps:
      - to: kamelet:greet",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "endpoint-uri",
        level: ERROR,
        what: "An incomplete URI, or a component in a `from` or a `to` where it cannot be used.",
        why: "Camel refuses to start. A `timer`, for example, can start a route but cannot be \
              sent to.",
        example: "- to: timer:again",
        instead: "- from:
    uri: timer:again
    steps: [{log: tick}]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "dynamic-directory",
        level: ERROR,
        what: "`${…}` in the folder of a `file:` or `sftp:` endpoint.",
        why: "The folder is not a Simple expression, and Camel refuses to start. Put the part \
              that varies in `fileName`, or use `toD`.",
        example: "- setBody: {constant: order}
- to: file:out/${header.store}",
        instead: "- setBody: {constant: order}
- to: file:out?fileName=${header.store}/order.txt",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "duplicate-id",
        level: ERROR,
        what: "A route id, step id, configuration id or `direct:` consumer that is used twice in \
               one application.",
        why: "Camel refuses to start, or one route silently replaces the other.",
        example: "- from:
    uri: direct:save
    steps: [{log: one}]
- from:
    uri: direct:save
    steps: [{log: two}]",
        instead: "- from:
    uri: direct:save
    steps: [{log: one}]
- from:
    uri: direct:archive
    steps: [{log: two}]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "handler-without-class",
        level: ERROR,
        what: "A `doCatch` or `onException` that names no exception class.",
        why: "Camel refuses to start. To catch every failure, name `java.lang.Exception`.",
        example: "- doTry:
    steps:
      - to: http://stock/items
    doCatch:
      - steps: [{log: recovered}]",
        instead: "- doTry:
    steps:
      - to: http://stock/items
    doCatch:
      - exception: [java.lang.Exception]
        steps: [{log: recovered}]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "handler-after-route",
        level: ERROR,
        what: "An `onException`, `onCompletion` or interceptor that comes after a route in the \
               same file.",
        why: "Camel's YAML schema allows this order, but Camel refuses to start.",
        example: "- from:
    uri: timer:tick
    steps: [{log: tick}]
- onException:
    exception: [java.lang.Exception]
    steps: [{log: failed}]",
        instead: "- onException:
    exception: [java.lang.Exception]
    steps: [{log: failed}]
- from:
    uri: timer:tick
    steps: [{log: tick}]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "handled-and-continued",
        level: ERROR,
        what: "An `onException` with both `handled` and `continued`.",
        why: "`handled` ends the route and `continued` resumes it, so Camel refuses to start.",
        example: "- onException:
    exception: [java.lang.Exception]
    handled: {constant: true}
    continued: {constant: true}",
        instead: "- onException:
    exception: [java.lang.Exception]
    handled: {constant: true}",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unknown-class",
        level: ERROR,
        what: "A Java class name that is misspelt or has no package.",
        why: "Camel refuses to start. A class in a package that the linter does not know may come \
              from a library, and is not reported.",
        example: "- throwException:
    exceptionType: java.lang.IOException
    message: no answer",
        instead: "- throwException:
    exceptionType: java.io.IOException
    message: no answer",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "missing-resource",
        level: ERROR,
        what: "A template, mapping or SQL file that does not exist, while a file with a similar \
               name does.",
        why: "Camel fails every message, and arriero refuses to start. If no file has a similar \
              name, the file may be added at deployment, so it is reported only with \
              `--runnable`.",
        example: "- to: mustache:invoise.mustache
=== invoice.mustache
Total: {{body}}",
        instead: "- to: mustache:invoice.mustache
=== invoice.mustache
Total: {{body}}",
        has_safe_fix: false,
        reports_missing_name: true,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "jq-syntax",
        level: ERROR,
        what: "A jq filter that does not parse, or calls a function that Camel's jq does not \
               have.",
        why: "Camel refuses to start, or fails every message.",
        example: "- setBody: {constant: '{}'}
- setBody:
    jq: .items | lenght",
        instead: "- setBody: {constant: '{}'}
- setBody:
    jq: .items | length",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "xpath-syntax",
        level: ERROR,
        what: "An XPath that does not parse, or has an unknown function or prefix.",
        why: "Camel refuses to start, or fails every message.",
        example: "- setBody:
    xpath: /order/line[1",
        instead: "- setBody:
    xpath: /order/line[1]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "jsonpath-syntax",
        level: ERROR,
        what: "A JSONPath that does not parse.",
        why: "Camel refuses to start, or fails every message.",
        example: "- setBody: {constant: '{}'}
- setBody:
    jsonpath: $.items[",
        instead: "- setBody: {constant: '{}'}
- setBody:
    jsonpath: $.items[0]",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "jsonata-syntax",
        level: ERROR,
        what: "A JSONata mapping that does not parse.",
        why: "Camel fails every message, and arriero refuses to start.",
        example: "- setBody: {constant: '{}'}
- to: jsonata:order.jsonata?inputType=JsonString
=== order.jsonata
{\"id\": order.",
        instead: "- setBody: {constant: '{}'}
- to: jsonata:order.jsonata?inputType=JsonString
=== order.jsonata
{\"id\": order.id}",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "mustache-syntax",
        level: ERROR,
        what: "A Mustache template that does not parse.",
        why: "Camel fails every message, and arriero refuses to start.",
        example: "- to: mustache:lines.mustache
=== lines.mustache
{{#body}}{{sku}}",
        instead: "- to: mustache:lines.mustache
=== lines.mustache
{{#body}}{{sku}}{{/body}}",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "sql-statement",
        level: ERROR,
        what: "An SQL statement whose parameters cannot be filled in.",
        why: "The database takes a parameter inside quotes as plain text. A parameter needs no \
              quotes, even if its value is text.",
        example: "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:find
    steps:
      - to: sql:SELECT * FROM item WHERE sku = ':#sku'",
        instead: "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:find
    steps:
      - to: sql:SELECT * FROM item WHERE sku = :#sku",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &Rule {
        name: "unsupported",
        level: None,
        what: "Something valid in Camel that arriero cannot run.",
        why: "`arriero run` refuses to start. `--runnable` turns this rule on. \
              [Compatibility](compatibility.md) lists what arriero runs.",
        example: "- to: nats:orders",
        instead: "- to: kafka:orders?brokers=localhost:9092",
        has_safe_fix: false,
        reports_missing_name: false,
        check: REPORTED_ELSEWHERE,
    },
    &UNUSED_ALLOW,
];

pub(crate) static UNUSED_ALLOW: Rule = Rule {
    name: "unused-allow",
    level: WARNING,
    what: "An `# arriero: allow` comment that hides no finding, or names no rule.",
    why: "If the comment stays, it will hide the next real mistake at that place.",
    example: "# arriero: allow never-set
- log: tick",
    instead: "- log: tick",
    has_safe_fix: false,
    reports_missing_name: false,
    check: REPORTED_ELSEWHERE,
};
