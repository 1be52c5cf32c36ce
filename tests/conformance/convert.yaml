# `convertHeaderTo`, `convertVariableTo` and `transformDataType`.

- name: names
  message: { body: n, headers: { n: "12", word: abc, list: [1] }, variables: { n: "12", word: abc, list: [1] } }
  cases:
    - { name: a header, steps: [{ convertHeaderTo: { name: n, type: java.lang.Long } }] }
    - { name: to another header, steps: [{ convertHeaderTo: { name: n, toName: m, type: int } }] }
    - { name: computed header names, steps: [{ convertHeaderTo: { name: "${body}", toName: "${body}2", type: Double } }] }
    - { name: to bytes, steps: [{ convertHeaderTo: { name: word, type: "byte[]", charset: UTF-8 } }] }
    - { name: no such header, steps: [{ convertHeaderTo: { name: none, toName: m, type: String } }] }
    - { name: a header that is no number, steps: [{ convertHeaderTo: { name: word, type: Integer } }] }
    - { name: the same where it is optional, steps: [{ convertHeaderTo: { name: word, type: Integer, mandatory: false } }] }
    - { name: a header with no conversion, steps: [{ convertHeaderTo: { name: list, type: java.util.Date } }] }
    - { name: an optional header with no conversion, steps: [{ convertHeaderTo: { name: list, type: java.util.Date, mandatory: false } }] }
    - { name: no type, steps: [{ convertHeaderTo: { name: n } }] }
    - { name: a variable, steps: [{ convertVariableTo: { name: n, type: java.math.BigInteger } }] }
    - { name: to another variable, steps: [{ convertVariableTo: { name: n, toName: m, type: Integer } }] }
    - { name: no such variable, steps: [{ convertVariableTo: { name: none, type: String } }] }
    - { name: no such optional variable, steps: [{ convertVariableTo: { name: none, type: String, mandatory: false } }] }
    - { name: a variable with no conversion, steps: [{ convertVariableTo: { name: list, type: java.util.Date } }] }
    - { name: an optional variable with no conversion, steps: [{ convertVariableTo: { name: list, type: java.util.Date, mandatory: false } }] }
    - name: a global variable
      steps:
        - setVariable: { name: "global:n", constant: "12" }
        - convertVariableTo: { name: "global:n", type: Integer }
        - setBody: { variable: "global:n" }
      differs: converted-global

- name: data types
  cases:
    - { name: text, message: { body: { Bytes: abc } }, steps: [&text { transformDataType: { toType: text-plain } }] }
    - { name: a number as text, message: { body: 5 }, steps: [{ transformDataType: { toType: "camel:text-plain" } }] }
    - { name: no body, message: {}, steps: [*text] }
    - { name: bytes, message: { body: abc }, steps: [&bytes { transformDataType: { toType: application-octet-stream } }] }
    - { name: a map as bytes, message: { body: { Map: { a: 1 } } }, steps: [*bytes] }
    - { name: another, message: { body: "{}" }, steps: [{ transformDataType: { toType: application-json } }], unsupported: true }

- name: poll
  message: { body: in, headers: { name: a.txt } }
  files: { in/a.txt: content }
  ignore: [CamelFile*, "header:file.*"]
  cases:
    - { name: a file, steps: [{ poll: "file:<dir>/in" }] }
    - { name: a named file, steps: [{ poll: { uri: "file:<dir>/in?fileName=${header.name}&noop=true" } }] }
    - { name: with parameters, steps: [{ poll: { uri: file, parameters: { directoryName: "<dir>/in", delete: true } } }] }
    - { name: into a variable, steps: [{ poll: { uri: "file:<dir>/in?noop=true", variableReceive: file } }, { convertVariableTo: { name: file, type: String } }] }
    - { name: nothing in time, steps: [{ poll: { uri: "file:<dir>/in?fileName=b.txt", timeout: 50 } }] }
    - { name: no uri, steps: [{ poll: { timeout: 50 } }] }

- name: a poll of a queue
  message: { body: in, headers: { h: 0 } }
  cases:
    - name: takes the oldest message
      steps:
        - setHeader: { name: first, constant: it }
        - setVariable: { name: v, constant: queued }
        - &queue { to: { uri: "seda:q", pattern: InOnly } }
        - removeHeaders: "*"
        - setHeader: { name: later, constant: it }
        - setBody: { constant: second }
        - *queue
        - &take { poll: { uri: "seda:q", timeout: 2000 } }
        - log: "${body} ${header.first} ${header.later}"
        - pollEnrich: { constant: "seda:q", timeout: 0, variableReceive: next }
    - { name: finds nothing, steps: [{ poll: { uri: "seda:q", timeout: 20 } }] }
    - name: answers a sender that waits
      routes: [{ from: { uri: "timer:once?repeatCount=1&delay=0", steps: [{ poll: "seda:q" }, { setBody: { simple: "${body} answered" } }] } }]
      steps: [{ to: "seda:q?timeout=5000" }]
