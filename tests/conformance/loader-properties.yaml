# Property placeholders, and the files that give them values.

- name: placeholder
  properties: { name: Ana, which: name, nested: "Dear {{name}}", empty: "", count: 2, level: WARN, flag: true, code: "${body}", loop: "{{loop}}", target: "direct:echo" }
  routes:
    - from: { uri: "direct:echo", steps: [{ log: echo }] }
  message: { body: "{{name}}" }
  cases:
    - steps: [{ setBody: { constant: "{{name}}" } }]
    - steps: [{ setBody: { constant: "{{name}} and {{name}}" } }]
    - steps: [{ setBody: { constant: "{{ name }}" } }]
    - steps: [{ setBody: { constant: "{{NAME}}" } }]
    - steps: [{ setBody: { constant: "{{nested}}" } }]
    - steps: [{ setBody: { constant: "{{nested?nested=false}}" } }]
    - steps: [{ setBody: { constant: "{{{{which}}}}" } }]
    - steps: [{ setBody: { constant: "[{{empty}}]" } }]
    - steps: [{ setBody: { constant: "[{{empty:other}}]" } }]
    - steps: [{ setBody: { constant: "{{missing}}" } }]
    - steps: [{ setBody: { constant: "{{missing:other}}" } }]
    - steps: [{ setBody: { constant: "[{{missing:}}]" } }]
    - steps: [{ setBody: { constant: "{{missing:http://a:1/b}}" } }]
    - steps: [{ setBody: { constant: "{{missing:{{name}}}}" } }]
    - steps: [{ setBody: { constant: "{{name:{{missing}}}}" } }]
    - steps: [{ setBody: { constant: "{{name:other}}" } }]
    - steps: [{ setBody: { constant: "{{?name}}" } }]
    - steps: [{ setBody: { constant: "{{?missing}}" } }]
    - steps: [{ setHeader: { name: h, simple: { expression: "{{?missing}}" } } }]
    - steps: [{ filter: { simple: "{{?missing}}", steps: [log: in] } }]
    - steps: [{ setBody: { constant: "[{{?missing}}]" } }]
    - steps: [{ setBody: { constant: "{{!flag}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:flag}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:name}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:empty}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:name == 'Ana'}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:nested == 'Dear Ana'}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:count > 10}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:level in 'WARN,ERROR'}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:missing == 1}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:missing:3 == 3}}" } }]
    - steps: [{ setBody: { constant: "{{boolean:name = 1}}" } }]
    - steps: [{ setBody: { constant: "{{loop}}" } }]
    - { steps: [{ setBody: { constant: "{{name" } }], differs: ignored-mistakes }
    - steps: [{ setBody: { constant: "name}}" } }]
    - steps: [{ setBody: { constant: "{{}}" } }]
    - steps: [{ setBody: { constant: '{"a":{"b":1}}' } }]
    - steps: [{ setBody: { constant: '{"a":{{count}}}' } }]
    - steps: [{ setBody: { constant: '{"a":{"b":"{{name}}"}}' } }]
    - steps: [{ setBody: { constant: '\{{name\}}' } }]
    - steps: [{ setBody: { constant: "{{env:ARRIERO_UNSET:other}}" } }]
    - steps: [{ setBody: { constant: "{{env:ARRIERO_UNSET}}" } }]
    - steps: [{ setBody: { constant: "{{env:CARGO_PKG_NAME}}" } }]
    - steps: [{ setBody: { constant: "{{env:cargo-pkg-name}}" } }]
    - steps: [{ setBody: { constant: "{{cargo.pkg.name}}" } }]
    - steps: [{ setBody: { constant: "{{sys:arriero.unset:other}}" } }]
    - steps: [{ setBody: { constant: "{{code}}" } }]
    - steps: [{ setBody: { simple: "{{code}}!" } }]
    - steps: [{ setBody: { simple: "${body}" } }]
    - steps: [{ setBody: { simple: "${properties:name}" } }]
    - steps: [{ setBody: { simple: "{{missing}}" } }]
    - steps: [{ setHeader: { name: "{{which}}", constant: x } }]
    - steps: [{ log: { message: "{{name}} ${body}", loggingLevel: "{{level}}" } }]
    - steps: [{ log: { message: hi, logName: "{{?missing}}" } }]
    - steps: [{ log: { message: hi, description: "{{missing}}" } }]
    - steps: [{ log: { message: hi, id: "{{missing}}" } }]
    - steps: [{ filter: { simple: "${properties:count} == {{count}}", steps: [{ log: two }] } }]
    - steps: [{ to: "{{target}}" }]
    - steps: [{ to: "{{missing}}" }]
    - steps: [{ to: "{{?missing}}" }, { log: after }]
    - steps: [{ to: "direct:echo?timeout={{?missing}}" }]
    - steps: [{ to: "direct:echo?timeout={{?missing}}&block={{flag}}" }]
    - steps: [{ to: "direct:echo?block=true&timeout={{?missing}}&synchronous={{?missing}}" }]
    - steps: [{ setBody: { constant: "a?b={{?missing}}&c" } }]
    - steps: [{ setBody: { constant: "{{{name}}: 1}" } }]
    - steps: [{ to: { uri: "direct:echo", parameters: { timeout: "{{?missing}}" } } }]
    - steps: [{ to: { uri: "{{target}}", parameters: { timeout: "{{count}}" } } }]
    - steps: [{ toD: "{{target}}" }]

- name: a route's id
  properties: { name: Ana }
  routes: [{ route: { id: "{{name}}", from: { uri: "direct:{{name}}", steps: [{ log: "${routeId}" }] } } }]
  message: { to: "direct:Ana" }

- name: file
  steps: [{ setBody: { constant: "[{{key}}]" } }]
  cases:
    - files: { a.properties: "key=value" }
    - files: { a.properties: "  key  =  two words  \n" }
    - files: { a.properties: "key: value" }
    - files: { a.properties: "key value" }
    - files: { a.properties: "key" }
    - files: { a.properties: "key==a=b:c" }
    - files: { a.properties: "# key=no\n! key=no\n\nkey=yes # kept" }
    - files: { a.properties: "key=first\nkey=second" }
    - files: { a.properties: "key=one \\\n    two" }
    - files: { a.properties: "key=one \\\r\n    two\r\nother=x\r\n" }
    - files: { a.properties: "# a comment\rkey=one \\\r    two\rother=x\r" }
    - files: { a.properties: "# a comment \\\nkey=value" }
    - files: { a.properties: 'key=a\tb\nc\\d\qe' }
    - files: { a.properties: 'key=a\u00f1o \ud83d\ude00' }
    - files: { a.properties: 'key=C:\users' }
    - files: { a.properties: 'k\ey="quoted"' }
    - { files: { a.properties: "key=año" }, differs: utf8-properties }
    - { files: { a.properties: "\uFEFFkey=value" }, differs: utf8-properties }
    - files: { a.properties: "key={{other}}\nother=value" }
    - files: { a.properties: "key=${other}\nother=value" }
    - files: { a.properties: "key=value\nunused={{missing}}" }
    - { files: { a.properties: "key=file" }, properties: { key: flag } }

- name: setting
  steps: [{ log: "${camelId} ${variable.global:limit}" }]
  cases:
    - properties: { camel.variable.limit: 5 }
    - properties: { camel.variable.global.limit: 5 }
    - properties: { camel.main.shutdownTimeout: 5 }
    - properties: { camel.main.shutdown-timeout: 5 }
    - properties: { camel.main.shutdowntimeout: 5 }
    - properties: { camel.main.shutdownTimeout: soon }
    - properties: { camel.main.shutdownTimeuot: 5 }
    - { properties: { camel.component.direct.timeout: 5 }, unsupported: true }
    - properties: { camel.component.direct.timeuot: 5 }
    - properties: { camel.component.nowhere.timeout: 5 }
    - properties: { camel.nothing.here: 5 }
    - { properties: { camel.mian.name: shop }, differs: ignored-mistakes }
    - properties: { camel.context.name: shop, camel.context.dev-console: true }

- name: useBreadcrumb
  properties: { camel.main.useBreadcrumb: true }
  steps: [log: "${header.breadcrumbId}"]
  script: [send: {}, send: { headers: { breadcrumbId: given } }]
