# What a route file holds at its top level, and how several files combine.

- name: route
  message: { body: hi }
  cases:
    - routes: [{ from: &in { uri: "direct:in", steps: [{ log: "${routeId} ${body}" }] } }]
    - routes: [{ route: { from: *in } }]
    - routes: [{ route: { id: named, description: Greets, note: A note, group: g, from: *in } }]
    - routes: [{ from: { id: entrance, description: Greets, uri: "direct:in", steps: [{ log: "${routeId}" }] } }]
    - routes: [{ route: { from: { id: entrance, uri: "direct:in", steps: [{ log: "${routeId}" }] } } }]
    - routes: [{ from: { steps: [{ log: "${body}" }], uri: "direct:in" } }]
    - routes: [{ from: { uri: direct, parameters: { name: in }, steps: [{ log: "${body}" }] } }]
    - routes: [{ from: { uri: "direct:in", variableReceive: v, steps: [{ setBody: { simple: "${body} then ${variable.v}" } }] } }]
    - routes: [{ from: { uri: "direct:in", variable-receive: v, steps: [{ setBody: { simple: "${body} then ${variable.v}" } }] } }]
    - routes: [{ route: { from: { uri: "direct:in", variable-receive: v, steps: [{ setBody: { simple: "${body} then ${variable.v}" } }] } } }]
    - routes: [{ route: { auto-startup: true, from: *in } }]
    - routes: [{ route: { streamCache: true, from: *in } }]
    - routes: [{ route: { messageHistory: false, trace: false, startupOrder: 1, from: *in } }]
    - routes: [{ route: { streamCaching: true, from: *in } }]
    - routes: [{ from: &other { uri: "direct:other", steps: [{ log: other }] } }, { from: *in }]
    - routes: [{ route: { id: route1, from: *other } }, { from: *in }]
    - routes: [{ route: { id: named, from: *other } }, { from: *in }]
    - routes: [{ route: { autoStartup: false, from: { uri: "direct:in", steps: [{ log: idle }] } } }, { route: { id: live, from: *in } }]
    - routes: [{ route: { precondition: "{{live:false}}", from: *other } }, { route: { id: live, from: *in } }]

- name: mistake
  cases:
    - routes: [{ route: { from: { uri: "direct:in" }, steps: [{ log: hi }] } }]
    - routes: [{ from: { uri: "direct:in" }, steps: [{ log: hi }] }]
    - routes: [{ from: { uri: "direct:in" } }]
    - routes: [{ from: "direct:in" }]
    - routes: [{ route: { from: "direct:in" } }]
    - routes: [{ from: { steps: [{ log: hi }] } }]
    - routes: [{ route: { id: lonely } }]
    - routes: [{ route: {} }]
    - routes: [{ rout: { from: *in } }]
    - { routes: [{ log: hi }], differs: ignored-mistakes }
    - routes: [hello]
    - routes: [{ route: { name: a, from: *in } }]
    - routes: [{ route: { startupOrder: first, from: *in } }]
    - routes: [{ route: { startupOrder: 1, from: *in } }, { route: { startupOrder: 1, from: *other } }]
    - routes: [{ route: { id: same, from: *in } }, { route: { id: same, from: *other } }]
    - routes: [{ from: *in }, { from: *in }]
    - { routes: [{ from: { uri: "log:x", steps: [{ log: hi }] } }], differs: ignored-mistakes }
    - routes: [{ from: { uri: "direct:in", steps: [{ to: "timer:t" }] } }]
    - routes: [{ route: { errorHandlerRef: missing, from: *in } }]
    - routes: [{ route: { routeConfigurationId: missing, from: *in } }]
    - routes: [{ beans: { name: a, type: java.util.HashMap } }]
    - routes: [{ beans: [{ name: a }] }]
    - { routes: [{ beans: [{ name: a, type: com.example.Missing }] }], unexamined: true }
    - routes: [{ beans: [{ name: a, type: org.sqlite.SQLiteDataSource, properties: { ulr: "jdbc:sqlite:" } }] }]

- name: handler
  steps: [{ throwException: { exceptionType: java.io.IOException, message: lost } }]
  ignore: [headers]
  cases:
    - routes: [{ onException: &clause { exception: [java.io.IOException], handled: { constant: true }, steps: [{ log: handled }] } }]
    - routes: [{ on-exception: *clause }]
    - routes: [{ from: *other }, { onException: *clause }]
    - routes: [{ onException: { exception: java.io.IOException, handled: { constant: "true" }, steps: [{ log: handled }] } }]
    - routes: [{ onException: { exception: [java.io.IOException], handled: { constant: { expression: true } } } }]
    - routes: [{ onException: { exception: [java.io.IOException], handled: { expression: { constant: true } } } }]
    - routes: [{ onException: { exception: [java.io.IOException], handled: true } }]
    - routes: [{ onException: { exception: [java.io.IOException], handled: { constant: true }, continued: { constant: true } } }]
    - routes: [{ onException: { exception: [java.io.IOException] } }]
    - routes: [{ onException: { steps: [{ log: handled }] } }]
    - routes: [{ onException: { exception: [], steps: [{ log: handled }] } }]
    - routes: [{ onException: { exception: [com.example.Missing], steps: [{ log: handled }] } }]
    - routes: [{ onException: { exception: [java.io.IOException], maximumRedeliveries: 1 } }]
    - routes: [{ onException: { exception: [java.io.IOException], redeliveryPolicy: { maximumRedeliveries: many } } }]
    - routes: [{ routeConfiguration: { onException: [{ onException: *clause }] } }]
    - routes: [{ routeConfiguration: { onException: [*clause] } }]
    - routes: [{ routeConfiguration: { onException: *clause } }]
    - routes: [{ routeConfiguration: { id: named, onException: [{ onException: *clause }] } }]
    - routes: [{ routeConfiguration: { on-exception: [{ onException: *clause }] } }]
    - routes: [{ errorHandler: { no-error-handler: {} } }]
    - routes: [{ errorHandler: { noErrorHandler: {}, defaultErrorHandler: {} } }]
    - routes: [{ errorHandler: { noErrorHandler: {} } }, { errorHandler: { defaultErrorHandler: {} } }]
    - routes: [{ route-configuration: { on-exception: [{ on-exception: *clause }] } }]
    - routes: [{ from: *other }, { routeConfiguration: { onException: [{ onException: *clause }] } }]
    - routes: [{ routeConfiguration: { id: same } }, { routeConfiguration: { id: same } }]
    - routes: [{ errorHandler: &dead { deadLetterChannel: { deadLetterUri: "direct:other" } } }, { from: *other }]
    - routes: [{ from: *other }, { errorHandler: *dead }]
    - routes: [{ routeConfiguration: { errorHandler: *dead } }, { from: *other }]
    - routes: [{ errorHandler: { deadLetterChannel: "direct:other" } }, { from: *other }]
    - routes: [{ errorHandler: { deadLetterChannel: {} } }]
    - routes: [{ errorHandler: { noErrorHandler: {} } }]
    - routes: [{ errorHandler: { defaultErrorHandler: {} } }]
    - routes: [{ errorHandler: {} }]

- name: across files
  message: {}
  ignore: [headers]
  files:
    other.camel.yaml: |
      - from:
          uri: direct:in
          steps:
            - throwException: { exceptionType: java.io.IOException, message: lost }
  cases:
    - { name: onException, routes: [{ onException: *clause }, { from: *other }] }
    - { name: errorHandler, routes: [{ errorHandler: *dead }, { from: *other }] }
    - { name: routeConfiguration, routes: [{ routeConfiguration: { onException: [{ onException: *clause }] } }] }
    - { name: one consumer twice, routes: [{ from: *in }] }

- name: as saved
  message: { body: hi }
  cases:
    - { name: a byte order mark, routes: "\uFEFF- from: { uri: 'direct:in', steps: [{ log: año }] }\n" }
    - { name: CRLF, routes: "- from:\r\n    uri: direct:in\r\n    steps:\r\n      - setBody:\r\n          constant: |\r\n            one\r\n            two\r\n" }
    - { name: document markers, routes: "---\n- from: { uri: 'direct:in', steps: [{ log: hi }] }\n...\n" }
    - { name: two documents, routes: "- from: { uri: 'direct:in', steps: [{ log: hi }] }\n---\n- from: { uri: 'direct:b', steps: [{ log: hi }] }\n" }
    - { name: a tab, routes: "- from:\n\turi: direct:in\n\tsteps: [{ log: hi }]\n" }
    - { name: JSON, routes: '[{"from": {"uri": "direct:in", "steps": [{"log": "hi"}]}}]' }
    - { name: steps twice, routes: "- from:\n    uri: direct:in\n    steps: [{ log: one }]\n    steps: [{ log: two }]\n", differs: repeated-key }

- name: beside a good file
  steps: [{ log: hi }]
  cases:
    - { name: an empty file, files: { other.camel.yaml: "" } }
    - { name: only comments, files: { other.camel.yaml: "# nothing yet\n" } }
    - { name: an empty list, files: { other.camel.yaml: "[]\n" } }
    - { name: an empty item, files: { other.camel.yaml: "-\n" } }
    - { name: a map, files: { other.camel.yaml: "from: { uri: 'direct:b', steps: [{ log: b }] }\n" }, differs: ignored-mistakes }
    - { name: text, files: { other.camel.yaml: "hello\n" }, differs: ignored-mistakes }
