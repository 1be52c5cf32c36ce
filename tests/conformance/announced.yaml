# Rows whose other cases announce nothing, each with a near miss.

- name: the message of a failed validate
  message: { headers: { n: 1 } }
  cases:
    - name: in a reply
      differs: validation-text
      steps: [doTry: { steps: &invalid [validate: { simple: "${header.n} > 5" }], doCatch: [{ exception: &any [java.lang.Exception], steps: [setBody: { simple: "${exception.message}" }] }] }]
    - name: unread
      steps: [doTry: { steps: *invalid, doCatch: [{ exception: *any, steps: [setBody: { constant: invalid }] }] }]

- name: a jq failure
  message: { body: '{"id":"a"}' }
  ignore: [properties]
  cases:
    - name: whose class is read
      differs: library-exceptions
      steps: [doTry: { steps: &bad [setBody: { jq: .id + 1 }], doCatch: [{ exception: *any, steps: [setBody: { simple: "${exception.cause.class.name}" }] }] }]
    - name: that is only caught
      steps: [doTry: { steps: *bad, doCatch: [{ exception: *any, steps: [setBody: { constant: failed }] }] }]

- name: not put to Camel
  unrecorded: true
  cases:
    - name: a wire tap of a file
      files: { in/a.txt: a }
      script: [wait: { logs: 1 }, wait: { millis: 300 }]
      cases:
        - name: that fails once
          announces: tapped-input
          routes:
            - &tapped { from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true", steps: [wireTap: { uri: "direct:audit" }] } }
            - from:
                uri: direct:audit
                steps:
                  - filter: { simple: "${variable.global:failed} == null", steps: [setVariable: { name: "global:failed", constant: x }, &fail { throwException: { exceptionType: java.io.IOException, message: no } }] }
                  - log: tapped
        - { name: that works, announces: tapped-input, routes: [*tapped, &audit { from: { uri: "direct:audit", steps: [log: tapped] } }] }
        - name: that has been read
          routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10&delete=true", steps: [convertBodyTo: { type: String }, wireTap: { uri: "direct:audit" }] }, *audit]

    - name: a template from a header
      files: { t.mustache: own }
      script: [request: { path: /a, headers: { MustacheTemplate: other } }]
      cases:
        - { name: of the caller, announces: template-from-header, routes: [from: { uri: "platform-http:/a", steps: [&template { to: "mustache:file:<dir>/t.mustache?allowTemplateFromHeader=true" }] }] }
        - { name: removed, routes: [from: { uri: "platform-http:/a", steps: [removeHeaders: { pattern: "Mustache*" }, *template] }] }

    - name: an expression
      message: { body: "1" }
      properties: { arriero.limits.expressionTime: 200 }
      cases:
        - { name: that never ends, announces: endless-expression, steps: [setBody: { jq: "until(false; .)" }] }
        - { name: that ends, properties: {}, steps: [setBody: { jq: "until(. > 3; . + 1)" }] }

    - name: TLS
      routes: [from: { uri: "platform-http:/a", steps: [log: "<server>"] }]
      script: []
      cases:
        - { name: with no key, announces: tls-without-key, properties: { camel.ssl.enabled: true, camel.server.useGlobalSslContextParameters: true } }
        - { name: turned off, properties: { camel.ssl.enabled: false } }

    - name: a duplicate in flight
      routes:
        - &memory { beans: [{ name: seen, type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository }] }
        - from:
            uri: seda:work?concurrentConsumers=2
            steps:
              - idempotentConsumer:
                  constant: key
                  idempotentRepository: seen
                  steps: [log: "took ${body}", delay: { constant: 2000 }, filter: { simple: "${body} == 'bad'", steps: [*fail] }]
              - log: done
      steps: [to: "seda:work?waitForTaskToComplete=Never"]
      cases:
        - { name: of one that fails, announces: duplicate-in-flight, script: [send: { body: bad }, wait: { log: took }, send: { body: good }, wait: { log: done }] }
        - { name: of one that succeeds, script: [send: { body: good }, wait: { log: took }, send: { body: good }, wait: { logs: 3 }] }

    - name: a redelivery around a key
      message: { body: a }
      steps: [to: "direct:once"]
      cases:
        - name: that failed
          announces: redelivered-duplicate
          routes:
            - *memory
            - &retry { onException: { exception: *any, redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } }
            - route: { errorHandler: { noErrorHandler: {} }, from: { uri: "direct:once", steps: [idempotentConsumer: { constant: key, idempotentRepository: seen, steps: [*fail] }] } }
        - name: that is settled at once
          routes:
            - *memory
            - *retry
            - route: { errorHandler: { noErrorHandler: {} }, from: { uri: "direct:once", steps: [idempotentConsumer: { constant: key, idempotentRepository: seen, completionEager: true, steps: [*fail] }] } }

    - name: the key of a part
      database: { setup: "CREATE TABLE t (v TEXT)" }
      routes: [*memory]
      message: { body: a }
      cases:
        - { name: that is rolled back, announces: rolled-back-part, steps: [transacted: {}, &parts { split: { simple: "${body}", steps: [idempotentConsumer: { simple: "${body}", idempotentRepository: seen, steps: [log: new] }] } }, *fail] }
        - { name: that is committed, steps: [transacted: {}, *parts] }

    - name: a column
      database: { kind: postgres, setup: "CREATE TABLE t (v time)" }
      cases:
        - { name: of money, announces: sql-text-values, steps: [to: "sql:SELECT 1::money AS v"] }
        - { name: of money as text, steps: [to: "sql:SELECT 1::money::text AS v"] }
        - { name: with a fraction written back, announces: sql-time-written-back, steps: [to: "sql:SELECT '10:00:00.123456'::time AS v?outputType=SelectOne", &back { to: "sql:INSERT INTO t VALUES (:#${body})" }] }
        - { name: with none written back, steps: [to: "sql:SELECT '10:00:00'::time AS v?outputType=SelectOne", *back] }

    - name: a file that fails
      files: { in/a.txt: a }
      cases:
        - { name: again and again, announces: retry-pause, script: [wait: { logs: 4 }], routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [log: read, *fail] }] }
        - { name: and is moved aside, script: [wait: { gone: in/a.txt }], routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=10&moveFailed=failed", steps: [*fail] }] }

    - name: files that wait
      routes:
        - from: { uri: "direct:fill", steps: [loop: { simple: "${body}", steps: [to: "file:<dir>/in?fileName=${exchangeProperty.CamelLoopIndex}"] }, to: "controlbus:route?routeId=reader&action=start"] }
        - route: { id: reader, autoStartup: false, from: { uri: "file:<dir>/in?initialDelay=0&delay=10&maxMessagesPerPoll=1&readLock=none&noop=true", steps: [log: read] } }
      ignore: [files]
      cases:
        - { name: by the thousand, announces: file-backlog, script: [send: { to: "direct:fill", body: "1100" }, wait: { logs: 3 }] }
        - { name: by the handful, script: [send: { to: "direct:fill", body: "5" }, wait: { logs: 3 }] }

    - name: the schemas of a contract
      files: { api.json: '{"openapi":"3.0.0","info":{"title":"a","version":"1"},"paths":{"/a":{"get":{"operationId":"a","parameters":[{"name":"n","in":"query","schema":{"type":"integer"}}],"responses":{"200":{"description":"ok"}}}}}}' }
      routes:
        - rest: { clientRequestValidation: true, openApi: { specification: "file:<dir>/api.json" } }
        - from: { uri: "direct:a", steps: [log: "<server>"] }
      cases:
        - { name: broken, announces: contract-schemas, script: [request: { path: "/a?n=x" }] }
        - { name: kept, script: [request: { path: "/a?n=1" }] }

    - name: an operation of a contract with no route
      files: { api.json: '{"openapi":"3.0.0","info":{"title":"a","version":"1"},"paths":{"/a":{"get":{"operationId":"a","responses":{"200":{"description":"ok"}}}}}}' }
      properties: { camel.main.profile: dev }
      script: [request: { path: /a }]
      cases:
        - { name: by default, announces: contract-missing-operation, routes: [rest: { openApi: { specification: "file:<dir>/api.json" } }] }
        - { name: as written, routes: [rest: { openApi: { specification: "file:<dir>/api.json", missingOperation: mock } }] }

    - name: a stub
      steps: [log: started]
      cases:
        - { name: of no component, stub: kafak, announces: unknown-stub }
        - { name: of a component, stub: kafka }

    - name: a message that a shutdown cuts off
      database: {}
      properties: { camel.main.shutdownTimeout: 1 }
      script: [wait: { log: begun }]
      cases:
        - name: before its key is committed
          announces: key-table
          routes:
            - &keys { beans: [{ name: seen, type: org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository, constructors: { 0: "#bean:dataSource", 1: orders } }] }
            - from: { uri: "timer:once?repeatCount=1&delay=0", steps: [idempotentConsumer: { constant: a, idempotentRepository: seen, steps: &endless [log: begun, delay: { constant: 600000 }] }] }
        - name: with eager written
          routes:
            - *keys
            - from: { uri: "timer:once?repeatCount=1&delay=0", steps: [idempotentConsumer: { constant: a, idempotentRepository: seen, eager: true, steps: *endless }] }

    - name: a group whose next record was deleted
      kafka: true
      routes:
        - from: { uri: "direct:write", steps: [to: "kafka:<topic>?brokers=<kafka>&partitionKey=0"] }
        - from: { uri: "direct:stop", steps: [to: "controlbus:route?routeId=first&action=stop"] }
        - from: { uri: "direct:start", steps: [to: "controlbus:route?routeId=second&action=start"] }
        - route: { id: first, from: { uri: "kafka:<topic>?brokers=<kafka>&groupId=<topic>&autoOffsetReset=earliest", steps: &read [log: "read ${body}"] } }
        - route: { id: second, autoStartup: false, from: { uri: "kafka:<topic>?brokers=<kafka>&groupId=<topic>&autoOffsetReset={{reset}}", steps: *read } }
      script:
        - send: { to: "direct:write", body: old }
        - wait: { log: read old }
        - send: { to: "direct:stop" }
        - send: { to: "direct:write", body: deleted }
        - send: { to: "direct:write", body: left }
        - truncate: 2
        - send: { to: "direct:start" }
        - wait: { log: read left }
      cases:
        - { name: and that resets to the end, properties: { reset: latest }, announces: kafka-deleted-offset }
        - { name: and that resets to the start, properties: { reset: earliest } }
