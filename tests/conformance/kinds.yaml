# Streams, bytes, files and nodes as values, and what each step makes of them.

- name: a node is sent
  message: { body: '{"id":42,"name":"Ana","tags":["new"]}' }
  files: { id.jsonata: '{"id": id}' }
  peer: [body: ok]
  cases:
    - { name: jq to http, steps: [transform: { jq: "{id}" }, &call { to: "http://<peer>/a" }] }
    - { name: jq text to http, steps: [transform: { jq: .name }, *call] }
    - { name: JSONata to http, steps: [unmarshal: { json: {} }, to: "jsonata:file:<dir>/id.jsonata", *call] }
    - { name: JSONata of text to http, steps: [to: "jsonata:file:<dir>/id.jsonata?inputType=JsonString", *call] }
    - { name: jq to a file, steps: [transform: { jq: "{id}" }, &write { to: "file:<dir>/out?fileName=a" }, &done { setBody: { constant: done } }] }
    - name: XPath parts to a file
      message: { body: "<a><b>1</b><b>2</b></a>" }
      steps: [split: { xpath: /a/b, steps: [to: "file:<dir>/out?fileName=${exchangeProperty.CamelSplitIndex}"] }]
    - { name: a map is not, steps: [unmarshal: { json: {} }, *call] }

- name: a request through jq to http
  routes: [from: { uri: "platform-http:/a", steps: [transform: { jq: "{id}" }, removeHeaders: { pattern: "CamelHttp*" }, *call] }]
  peer: [body: ok]
  script: [request: { method: POST, path: /a, headers: { Content-Type: application/json }, body: '{"id":42,"b":1}' }]

- name: a stream
  message: { body: { Map: { id: 42 } } }
  cases:
    - name: read twice in one step
      differs: stream-read-once
      steps: [&stream { marshal: { json: {} } }, &twice { setBody: { simple: "${body}|${body}" } }]
    - { name: read twice as text, steps: [*stream, &text { convertBodyTo: { type: String } }, *twice] }
    - { name: read in two steps, steps: [*stream, log: "<${body}>", log: "<${body}>", *done] }
    - name: as a number
      message: { body: 42 }
      differs: stream-in-condition
      steps: [*stream, &compare { filter: { simple: "${body} == 42", steps: [log: equal] } }, *done]
    - { name: as a number in text, message: { body: 42 }, steps: [*stream, *text, *compare] }
    - name: in a list that is made text
      differs: printed-object
      mask: ['@[0-9a-f]+']
      steps: [*stream, &listed { setBody: { simple: "<${list(${body})}>" } }]
    - { name: as text in a list, steps: [*stream, *text, *listed] }

- name: a node as an SQL parameter
  message: { body: '{"name":"Ana"}' }
  database: { setup: "CREATE TABLE t (v)", queries: [SELECT v FROM t] }
  cases:
    - name: with no type
      differs: node-as-value
      steps: [setBody: { jq: .name }, &insert { to: "sql:INSERT INTO t VALUES (:#${body})" }, *done]
    - { name: as text, steps: [setBody: { jq: { expression: .name, resultType: String } }, *insert, *done] }

- name: a list that is changed after it was queued
  routes: [from: { uri: "seda:later", steps: [delay: { constant: 2000 }, log: "${body}"] }]
  steps: [to: "seda:later?waitForTaskToComplete=Never", setBody: { simple: "${listAdd(b)}" }]
  script: [send: { body: [a] }, wait: { logs: 1 }]
  differs: shared-lists

- name: Base64
  message: { body: "u:p" }
  cases:
    - { name: by the function, differs: base64-lines, steps: [setBody: { simple: "<${base64Encode()}>" }] }
    - { name: by the format, steps: [marshal: { base64: { lineLength: 0 } }, *text] }

- name: the message of an exception
  message: { body: "{" }
  cases:
    - name: of a parser
      differs: exception-text
      steps: [doTry: { steps: [unmarshal: { json: {} }], doCatch: &tell [{ exception: [java.lang.Exception], steps: [setBody: { simple: "${exception.message}" }] }] }]
    - name: of the route's own
      steps: [doTry: { steps: [throwException: { exceptionType: java.io.IOException, message: boom }], doCatch: *tell }]

- name: no body
  cases:
    - { name: converted to a primitive, steps: [convertBodyTo: { type: float }] }
    - { name: cut at a token, steps: [split: { tokenize: ",", steps: &part [log: "${body}"] }] }
    - { name: cut between tokens, steps: [split: { tokenize: { token: a, endToken: b }, steps: *part }] }
    - { name: cut into elements, steps: [split: { tokenize: { token: a, xml: true }, steps: *part }] }

- name: one node as a condition
  message: { body: "<a><b>false</b><c/><d x='0'/></a>" }
  steps: [split: { xpath: "//b|//b/text()|//c|//@x", steps: [log: "${iif(${body} == true,yes,no)} ${bodyAs(Boolean)}", filter: { simple: "${body}", steps: [log: holds] }] }]

- name: bytes against a number
  predicates: ["${body} > 5", "${body} <= 5"]
  message: { body: { Bytes: word } }

- name: bytes as a CSV row
  message: { body: [{ Bytes: ab }] }
  steps: [marshal: { csv: {} }]
  differs: split-bytes

- name: data that is missing or is no address
  message: { body: x, headers: { a: "1" } }
  cases:
    - { name: as the name of a variable, steps: [convertVariableTo: { name: "${variable.none}", type: String }] }
    - { name: as the name of a header, steps: [convertHeaderTo: { name: "${variable.none}", type: String }] }
    - { name: as the name of a header among none, message: { body: x }, steps: [convertHeaderTo: { name: "${variable.none}", type: String }] }
    - { name: as the first segment of a path, steps: [toD: "http://<peer>/${header.none}/a/${header.none}/b"] }
    - { name: as a recipient, steps: [recipientList: { header: a }] }
    - { name: in a slip, steps: [routingSlip: { header: a }] }

- name: a whole number that contains a decimal
  differs: decimal-comparison
  predicate: true
  expression: ${body} contains 2.5
  message: { body: 2 }

- name: a slash in JSON
  message: { body: ["a/b"], headers: { text: '{"a":"b/c\/d"}' } }
  expressions: ["${toJsonBody}", "${pretty(${header.text})}"]

- name: the node of an empty document as a header
  differs: node-as-value
  message: { body: "" }
  ignore: [replies]
  steps: [convertBodyTo: { type: com.fasterxml.jackson.databind.JsonNode }, setHeader: { name: v, simple: "${body}" }, setBody: { constant: x }, to: "http://<peer>/a"]

- name: the class
  routes: [from: { uri: "platform-http:/a", steps: [setBody: { simple: "${body.class.name}" }] }]
  cases:
    - name: of a form
      script: [request: { method: POST, path: /a, headers: { Content-Type: application/x-www-form-urlencoded }, body: a=1 }]
    - name: of a request's stream
      differs: library-exceptions
      script: [request: { method: POST, path: /a, body: a=1 }]
    - name: of properties
      routes: [from: { uri: "platform-http:/a", steps: [convertBodyTo: { type: java.util.Properties }, setBody: { simple: "${body.class.name}" }] }]
      script: [request: { method: POST, path: /a, body: a=1 }]
