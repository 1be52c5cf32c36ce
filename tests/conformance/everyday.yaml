# Things that routes in the wild often write.

- name: a constant of Exchange
  message: { body: in, headers: { CamelFileName: a.txt } }
  cases:
    - { name: names a header, steps: [setHeader: { name: Exchange.HTTP_RESPONSE_CODE, constant: 404 }] }
    - { name: names a property, steps: [setProperty: { name: Exchange.CHARSET_NAME, constant: UTF-8 }, log: "${exchangeProperty.CamelCharsetName}"] }
    - { name: is removed, steps: [removeHeader: { name: Exchange.FILE_NAME }] }
    - { name: is read, steps: [setBody: { header: Exchange.FILE_NAME }] }
    - { name: is a value, steps: [setBody: { constant: Exchange.FILE_NAME }] }
    - { name: comes from a property, properties: { which: Exchange.FILE_NAME }, steps: [setHeader: { name: "{{which}}", constant: b.txt }] }
    - { name: inside a text stays, steps: [log: "see Exchange.FILE_NAME"] }
    - { name: that does not exist, steps: [setHeader: { name: Exchange.FILENAME, constant: b.txt }] }

- name: a precondition in a template
  routes:
    - routeTemplate:
        id: t
        parameters: [{ name: mode, required: false }]
        from:
          uri: kamelet:source
          steps:
            - choice: { precondition: true, when: [{ simple: "${propertiesExist:mode}", steps: [log: exists] }], otherwise: { steps: [log: missing] } }
            - choice: { precondition: true, when: [{ simple: "${propertiesExist:!mode}", steps: [log: not given] }] }
            - choice: { precondition: true, when: [{ simple: "${properties:mode:} == 'fast'", steps: [log: fast] }], otherwise: { steps: [log: slow] } }
  cases:
    - { name: sees its parameter, steps: [to: "kamelet:t?mode=fast"] }
    - { name: with another value, steps: [to: "kamelet:t?mode=other"] }
    - { name: with none, steps: [to: "kamelet:t"] }

- name: consumes
  routes: [from: { uri: "platform-http:/a?consumes=application/json", steps: [&ok { setBody: { constant: ok } }] }]
  cases:
    - { name: with no type, differs: http-missing-type, script: [request: { path: /a, body: "{}" }] }
    - { name: with its type, script: [request: { path: /a, body: "{}", headers: { Content-Type: application/json } }] }
    - name: with CORS
      routes: [restConfiguration: { enableCORS: true }, rest: { post: [{ path: /a, consumes: application/json, to: "direct:a" }] }, &answer { from: { uri: "direct:a", steps: [removeHeaders: "*", *ok] } }]
      script: [request: { path: /a, body: "{}" }]

- name: produces
  script:
    - request: { path: /a, headers: { Accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8" } }
    - request: { path: /a, headers: { Accept: "application/json, text/plain, */*" } }
    - request: { path: /a, headers: { Accept: "application/json, application/xml, */*" } }
    - request: { path: /a }
  cases:
    - { name: JSON, routes: [rest: { get: [{ path: /a, produces: application/json, to: "direct:a" }] }, *answer] }
    - { name: text, routes: [rest: { get: [{ path: /a, produces: text/plain, to: "direct:a" }] }, *answer] }
    - { name: several, routes: [rest: { get: [{ path: /a, produces: "text/csv,text/xml,application/hal+json", to: "direct:a" }] }, *answer] }
    - { name: several texts, routes: [rest: { get: [{ path: /a, produces: "text/csv,text/plain", to: "direct:a" }] }, *answer] }
    - { name: nothing, routes: [rest: { get: [{ path: /a, to: "direct:a" }] }, *answer] }
    - { name: text with binding, routes: [rest: { bindingMode: json, get: [{ path: /a, produces: text/plain, to: "direct:a" }] }, *answer] }
    - { name: a kind of JSON with binding, routes: [rest: { bindingMode: json, get: [{ path: /a, produces: application/hal+json, to: "direct:a" }] }, *answer] }

- name: a parameter of a path
  script: [request: { path: /orders/7 }]
  cases:
    - { name: with a dash, differs: http-dashed-parameter, routes: [from: { uri: "platform-http:/orders/{order-id}", steps: [setBody: { simple: "${header.order-id}" }] }] }
    - { name: with an underscore, routes: [from: { uri: "platform-http:/orders/{order_id}", steps: [setBody: { simple: "${header.order_id}" }] }] }

- name: a reply that cannot be written keeps its headers
  routes: [from: { uri: "platform-http:/a", steps: [unmarshal: { json: {} }, setHeader: { name: own, constant: x }] }]
  script: [request: { path: /a, body: '{"a":1}', headers: { Content-Type: application/json } }]

- name: the order of a query
  message: { headers: { v: "1" } }
  cases:
    - steps: [to: "http://<peer>/a?z=1&a=2"]
    - steps: [toD: "http://<peer>/a?z=1&a=${header.none}&m=2&skipRequestHeaders=true"]
    - steps: [toD: "http://<peer>/${header.v}?z=1&a=2"]
    - steps: [toD: { uri: "http://<peer>/a", parameters: { z: "${header.v}", a: 2 } }]
    - steps: [recipientList: { simple: "http://<peer>/a?z=${header.v}&a=2" }]
    - steps: [enrich: { simple: "http://<peer>/a?z=${header.v}&a=2" }]

- name: the message of SQLite
  database: { setup: "CREATE TABLE t (id INTEGER PRIMARY KEY, u TEXT UNIQUE, n TEXT NOT NULL DEFAULT 'n', c INT CHECK (c > 0)); INSERT INTO t (id, u) VALUES (1, 'a')" }
  steps: [doTry: { steps: [to: "jdbc:dataSource"], doCatch: [{ exception: [java.sql.SQLException], steps: [setBody: { simple: "${exception.message}" }] }] }]
  cases:
    - message: { body: "INSERT INTO t (id) VALUES (1)" }
    - message: { body: "INSERT INTO t (u) VALUES ('a')" }
    - message: { body: "INSERT INTO t (n) VALUES (NULL)" }
    - message: { body: "INSERT INTO t (c) VALUES (0)" }
    - message: { body: "INSERT INTO t (id) VALUES ('x')" }
    - message: { body: "SELECT * FROM missing" }

- name: JSONPath as a List
  language: jsonpath
  options: { resultType: java.util.List }
  message: { body: '{"items":[{"a":1},{"a":2}],"one":["x"],"gaps":[1,null],"none":[]}' }
  expressions: [$.items, $.one, $.gaps, $.none, "$.items[*].a"]

- name: the name of a zone
  message: { headers: { d: { Date: 1700000000000 } } }
  expressions:
    - ${date-with-timezone:header.d:America/Lima:HH z}
    - ${date-with-timezone:header.d:America/Santiago:HH z}
    - ${date-with-timezone:header.d:Asia/Dubai:HH z}
    - ${date-with-timezone:header.d:Africa/Casablanca:HH z}
    - ${date-with-timezone:header.d:Etc/GMT+3:HH z}
    - ${date-with-timezone:header.d:America/Lima:HH Z}
    - ${date-with-timezone:header.d:America/Mexico_City:HH z}

- name: pretty
  expression: ${prettyBody}
  cases:
    - { name: XML, message: { body: "<a><b>1</b></a>" } }
    - { name: XML with every part, message: { body: "<?xml version='1.0' encoding='UTF-8'?><p:a z = '1' xmlns:p=\"urn:p\"><!-- c --><b/><c y='>'><?d e?><f>año</f></c></p:a>" } }
    - { name: indented XML, message: { body: "<a>\n  <b>\n    <c>1</c>\n  </b>\n</a>" } }
    - { name: broken XML, message: { body: "<a><b></a>" } }
    - { name: text in the root, message: { body: "<a>1</a>" }, differs: pretty-text }
    - { name: text after an element, message: { body: "<a><b><c/>1</b></a>" }, differs: pretty-text }
    - { name: an entity, message: { body: "<a><b>1 &amp; 2</b></a>" }, differs: pretty-text }
    - { name: a map, message: { body: { Map: { a: 42 } } }, differs: pretty-text }
    - { name: text, message: { body: "a < b" } }

- name: options that change no result
  message: { body: in }
  cases:
    - name: http
      steps: [to: "http://<peer>/a?maxTotalConnections=5&connectionsPerRoute=2&clearExpiredCookies=false&lazyStartProducer=true"]
      properties: { camel.component.http.maxTotalConnections: 10 }
    - { name: timer, routes: [from: { uri: "timer:t?delay=0&repeatCount=1&daemon=false", steps: [log: tick] }], script: [wait: { logs: 1 }] }
    - { name: main, properties: { camel.main.jmxEnabled: false, camel.main.messageHistory: true }, steps: [log: "${body}"] }
    - { name: json, steps: [marshal: { json: { autoDiscoverObjectMapper: true, useDefaultObjectMapper: false } }] }
    - { name: log, steps: [to: "log:a?showFuture=true&showException=true"] }
    - name: log in a clause
      routes: [onException: { exception: [java.io.IOException], handled: { constant: "true" }, steps: &show [to: "log:a?showException=true"] }]
      steps: [&fail { throwException: { exceptionType: java.io.IOException, message: boom } }]
    - { name: log in doFinally, steps: [doTry: { steps: [*fail], doFinally: { steps: *show } }] }

- name: a file in the log
  files: { in/a.txt: año }
  script: [wait: { gone: in/a.txt }]
  cases:
    - { name: is named, routes: [from: { uri: &in "file:<dir>/in?initialDelay=0&delay=10&delete=true", steps: [to: "log:a"] }] }
    - { name: plainly, routes: [from: { uri: *in, steps: [to: "log:a?plain=true"] }] }
    - { name: is shown, routes: [from: { uri: *in, steps: [to: "log:a?showFiles=true"] }] }

- name: nested JSON in a property
  steps: [setBody: { constant: "{{json}}" }]
  cases:
    - { name: with two braces together, properties: { json: '{"a":{"b":1}}' }, differs: braces-in-property }
    - { name: with a space between them, properties: { json: '{"a":{"b":1} }' } }

- name: jq
  language: jq
  options: { resultType: String }
  message: { body: '{"total":200,"if":1}' }
  expressions:
    - { expression: 'if .total > 100 then "big" end', differs: jq-missing-else }
    - 'if .total > 100 then "big" elif .total > 9 then "an \"if\"" else . end'
    - '.["if"]'
    - { expression: .id, message: { body: "" }, differs: jq-empty-input }
    - { expression: .id, message: { body: "{}" } }
