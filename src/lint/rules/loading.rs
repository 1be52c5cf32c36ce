//! What the front end finds as it loads an application, and `arriero run` refuses too.

use super::{ERROR, REPORTED_ELSEWHERE, Rule, WARNING};

const fn refusal(
    name: &'static str,
    what: &'static str,
    why: &'static str,
    example: &'static str,
) -> Rule {
    Rule { name, level: ERROR, what, why, example, check: REPORTED_ELSEWHERE }
}

pub(super) static RULES: &[&Rule] = &[
    &refusal(
        "yaml-syntax",
        "Text that is not YAML.",
        "Camel cannot read the file. Tabs, curly quotes and an unquoted `: ` are the usual causes.",
        "- log: Error: ${body}",
    ),
    &refusal(
        "unreadable-file",
        "A file that cannot be read as UTF-8 text, or is over 16 MiB.",
        "Nothing in it can be checked.",
        "",
    ),
    &refusal(
        "duplicate-key",
        "A key written twice in one map, or an option twice in one URI.",
        "Camel keeps the last value with no warning, so a second `when:` drops the first one's branches.",
        "- choice:
    when:
      - simple: \"${body} == 'book'\"
        steps: [{log: book}]
    when:
      - simple: \"${body} == 'film'\"
        steps: [{log: film}]",
    ),
    &refusal(
        "unknown-name",
        "A step, key, component, language, data format or `camel.*` property that Camel does not have.",
        "Camel refuses to start. Names are checked against all of Camel 4.22, including what arriero \
         cannot run. A component or a bean property that Java code could supply is reported only \
         if it is close to a known name.",
        "- agregate:
    aggregationStrategy: \"#class:org.example.Join\"",
    ),
    &refusal(
        "wrong-shape",
        "A list, a map or text where another of the three belongs.",
        "Camel refuses to start. Most often a `- ` is missing, or a line is indented too little.",
        "- filter:
    simple: \"${body} != null\"
    steps:
      log: there is a body",
    ),
    &refusal(
        "misplaced-steps",
        "`steps` beside `when`, `otherwise` outside its `choice`, or a step's keys level with its name.",
        "In YAML the indentation is the meaning, and Camel refuses these.",
        "- setBody:
  constant: hello",
    ),
    &refusal(
        "missing-option",
        "A required key or option that is absent.",
        "Camel refuses to start.",
        "- setHeader:
    constant: 200",
    ),
    &refusal(
        "invalid-value",
        "A value that is not the number, time, boolean or choice that its option takes.",
        "Camel refuses to start, or reads it as something else.",
        "- to: jms:orders?jmsMessageType=Txt",
    ),
    &refusal(
        "conflicting-options",
        "Two options of an endpoint that exclude each other.",
        "Camel refuses to start.",
        "- from:
    uri: file:inbox?delete=true&move=done
    steps:
      - log: \"${file:name}\"",
    ),
    &refusal(
        "endpoint-uri",
        "A URI that is not whole, or a component on a side that it does not have.",
        "Camel refuses to start.",
        "- to: timer:again",
    ),
    &refusal(
        "dynamic-directory",
        "`${…}` in the folder of a `file:` or `sftp:` endpoint.",
        "Only `fileName` is Simple, and Camel refuses to start. `toD` may compute the folder.",
        "- to: file:out/${header.store}",
    ),
    &refusal(
        "duplicate-id",
        "A route id, step id, configuration id or `direct:` consumer that stands twice in one application.",
        "Camel refuses to start, or one route silently replaces the other.",
        "- from:
    uri: direct:save
    steps: [{log: one}]
- from:
    uri: direct:save
    steps: [{log: two}]",
    ),
    &refusal(
        "handler-without-class",
        "A `doCatch` or `onException` that names no exception class.",
        "There is no implicit catch-all, and Camel refuses to start.",
        "- doTry:
    steps:
      - to: http://stock/items
    doCatch:
      - steps: [{log: recovered}]",
    ),
    &refusal(
        "handler-after-route",
        "An `onException`, `onCompletion` or interceptor below a route of its file.",
        "The schema allows it, but Camel refuses to start.",
        "- from:
    uri: timer:tick
    steps: [{log: tick}]
- onException:
    exception: [java.lang.Exception]
    steps: [{log: failed}]",
    ),
    &refusal(
        "handled-and-continued",
        "An `onException` with both `handled` and `continued`.",
        "One ends the route and the other resumes it, and Camel refuses to start.",
        "- onException:
    exception: [java.lang.Exception]
    handled: {constant: true}
    continued: {constant: true}",
    ),
    &refusal(
        "unknown-class",
        "The class of an exception, a bean or a result that is misspelt, or has no package.",
        "Camel refuses to start. A class of any other package may come from a library, and is not reported.",
        "- throwException:
    exceptionType: java.lang.IOException
    message: no answer",
    ),
    &refusal(
        "missing-resource",
        "A template, mapping or statement file that is not there, when one with nearly its name is.",
        "Every message fails. A file that is simply absent may be mounted at deployment, and is \
         reported only under `--runnable`.",
        "- to: mustache:invoise.mustache
=== invoice.mustache
Total: {{body}}",
    ),
    &refusal(
        "jq-syntax",
        "A jq filter that does not parse, or that calls a function which Camel's jq lacks.",
        "Camel refuses to start, or fails each message.",
        "- setBody:
    jq: .items | lenght",
    ),
    &refusal(
        "xpath-syntax",
        "An XPath that does not parse, or has an unknown function or prefix.",
        "Camel refuses to start, or fails each message.",
        "- setBody:
    xpath: /order/line[1",
    ),
    &refusal(
        "jsonpath-syntax",
        "A JSONPath that does not parse.",
        "Camel refuses it, or fails every message.",
        "- setBody: {constant: '{}'}
- setBody:
    jsonpath: $.items[",
    ),
    &refusal(
        "jsonata-syntax",
        "A JSONata mapping that does not parse.",
        "Camel fails every message.",
        "- setBody: {constant: '{}'}
- to: jsonata:order.jsonata?inputType=JsonString
=== order.jsonata
{\"id\": order.",
    ),
    &refusal(
        "mustache-syntax",
        "A Mustache template that does not parse.",
        "Camel fails every message.",
        "- to: mustache:lines.mustache
=== lines.mustache
{{#body}}{{sku}}",
    ),
    &refusal(
        "sql-statement",
        "A statement whose parameters cannot be filled in.",
        "A parameter inside quotes is only text to the database.",
        "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:find
    steps:
      - to: sql:SELECT * FROM item WHERE sku = ':#sku'",
    ),
    &Rule {
        level: None,
        ..refusal(
            "unsupported",
            "Something valid in Camel that arriero cannot run.",
            "`--runnable` turns this on, for routes that are meant for `arriero run`.",
            "- to: jms:orders",
        )
    },
    &UNUSED_ALLOW,
];

pub(in crate::lint) static UNUSED_ALLOW: Rule = Rule {
    name: "unused-allow",
    level: WARNING,
    what: "An `# arriero: allow` comment that allows nothing, or names no rule.",
    why: "Left in place, it would hide the next mistake.",
    example: "# arriero: allow never-set
- log: tick",
    check: REPORTED_ELSEWHERE,
};
