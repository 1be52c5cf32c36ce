# Cases that come close to a row of the differences and do not meet it, for the rows that have
# none in their own topic. Each is named after its row.

- { name: hash-codes, predicate: true, expression: "${header.list[0]} > ${header.list[1]}", message: { headers: { list: [b, a] } } }
- { name: jq-overflow, language: jq, expression: .big * 2, message: { body: '{"big":4000000000}' } }
- { name: jq-missing-else, language: jq, expression: 'if .total > 100 then "big" else 0 end', message: { body: '{"total":1}' } }
- { name: text-after-json, steps: [unmarshal: { json: {} }], message: { body: "{\"a\":1} \n" } }
- { name: template-bom, files: { t.mustache: "año {{{body}}}" }, steps: [to: "mustache:file:<dir>/t.mustache"], message: { body: "1" } }
- { name: csv-text, steps: [unmarshal: { csv: {} }], message: { body: { Bytes: "año,b\r\n" } } }
- { name: csv-delimiter, steps: [unmarshal: { csv: { useMaps: true, delimiter: ";" } }], message: { body: "id;name\r\n1;tea\r\n" } }
- { name: csv-cell-data, steps: [marshal: { csv: {} }], message: { body: [["1=1", "a@b", "-2"]] } }
- { name: damaged-data, steps: [unmarshal: { base64: {} }], message: { body: "YWJj\r\nZGVm\r\n" } }
- { name: printed-object, steps: [convertBodyTo: { type: String }, setBody: { simple: "<${list(${body})}>" }], message: { body: { Bytes: a } } }
- { name: split-bytes, steps: [convertBodyTo: { type: String }, split: { simple: "${body}", steps: [log: "${body}"] }], message: { body: { Bytes: "a,b" } } }
- { name: http-query-escapes, steps: [to: "http://<peer>/a?a=x%20y&b=x%3Dy"] }
- { name: http-dynamic-path, steps: [toD: "http://<peer>/${body}?skipControlHeaders=false"], message: { body: a } }
- { name: late-failure, steps: [throwException: { exceptionType: java.lang.IllegalStateException, message: bad }] }

- name: shared-lists
  routes: [from: { uri: "seda:later", steps: [delay: { constant: 200 }, log: "${body}"] }]
  steps: [setBody: { simple: "${listAdd(b)}" }, marshal: { json: {} }, convertBodyTo: { type: String }, to: "seda:later?waitForTaskToComplete=Never"]
  script: [send: { body: [a] }, wait: { logs: 1 }]

- name: catch-condition
  message: { body: "2" }
  steps:
    - doTry:
        steps: [throwException: { exceptionType: java.io.IOException, message: io }]
        doCatch: [{ exception: [java.io.IOException], onWhen: { simple: "${mandatoryBodyAs(Integer)} > 1" }, steps: [log: caught] }]
        doFinally: { steps: [log: finally] }

- name: failed-aggregation
  steps:
    - aggregate:
        correlationExpression: { constant: all }
        aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"
        completionPredicate: { simple: "${exchangeProperty.CamelAggregatedSize} == 2" }
        steps: [log: "${body}"]
  script: [send: { body: a }, send: { body: b }, wait: { logs: 1 }]

- name: full-queue
  files: { in/a.txt: "1,2,3,4" }
  routes:
    - from: { uri: "file:<dir>/in?initialDelay=0&delete=true", steps: [split: { tokenize: ",", steps: [to: "seda:lines?size=1&blockWhenFull=true"] }] }
    - from: { uri: "seda:lines?size=1", steps: [delay: { constant: 50, asyncDelayed: false }, log: "${body}"] }
  script: [wait: { logs: 4 }, wait: { gone: in/a.txt }]

- name: file-being-written
  routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true", steps: [log: "${bodyAs(String)}"] }]
  script: [write: { in/a.txt: whole }, wait: { gone: in/a.txt }]

- name: rest-inlined
  routes:
    - restConfiguration: { inlineRoutes: false }
    - rest: { get: [{ path: /a, to: "direct:a" }] }
    - from: { uri: "direct:a", steps: [setBody: { constant: called }] }
  steps: [to: "direct:a?block=false"]
  script: [request: { path: /a }, send: {}]

- name: http-failure-status
  routes:
    - from:
        uri: platform-http:/in
        steps: [removeHeaders: { pattern: "*" }, to: "http://<peer>/a", removeHeaders: { pattern: "*" }, throwException: { exceptionType: java.io.IOException, message: io }]
  script: [request: { path: /in }]

- name: sql
  database: { setup: "CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('a'), ('b')", queries: [SELECT v FROM t] }
  cases:
    - { name: sql-query-header, message: { headers: { CamelSqlQuery: DELETE FROM t } }, steps: [removeHeader: { name: CamelSqlQuery }, to: "sql:SELECT v FROM t"] }
    - { name: sql-several-statements, steps: [transacted: {}, to: "sql:DELETE FROM t WHERE v = 'a;'", to: "sql:DELETE FROM t WHERE v = 'b'"] }
    - { name: sql-text-as-written, message: { body: "#1" }, steps: [to: "sql:INSERT INTO t VALUES (:#${body}) /* kept */"] }
    - { name: sql-data-in-statement, message: { body: a }, steps: [toD: "sql:DELETE FROM t WHERE v = '${body}'"] }
    - { name: sql-memory, steps: [to: "sql:CREATE TABLE u (a)", to: "sql:SELECT a FROM u"] }
    - { name: jdbc-transacted, message: { body: DELETE FROM t }, steps: [to: "jdbc:dataSource", throwException: { exceptionType: java.io.IOException, message: io }] }

- name: kafka
  kafka: true
  ignore: [replies]
  routes:
    - from: { uri: "platform-http:/in", steps: [removeHeader: { name: Authorization }, &publish { to: "kafka:<topic>?brokers=<kafka>" }] }
    - from: { uri: "kafka:<topic>?brokers=<kafka>&groupId=<topic>&autoOffsetReset=earliest", steps: [log: "${body} [${header.Authorization}] [${header.total}]"] }
  cases:
    - name: kafka-credentials
      script: [request: { method: POST, path: /in, body: a, headers: { Authorization: Bearer b, total: "1" } }, wait: { logs: 1 }]
    - name: kafka-decimal-header
      steps: [convertHeaderTo: { name: total, type: String }, *publish]
      script: [send: { body: a, headers: { total: { BigDecimal: "1.50" } } }, request: { path: /none }, wait: { logs: 1 }]
