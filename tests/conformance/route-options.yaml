# Options of a route and of its error handler, and options that change no result.

- name: a precondition
  properties: { format: xml, live: true }
  cases:
    - name: picks one of two routes
      routes:
        - route: { id: a, precondition: "'{{format}}' == 'json'", from: { uri: "direct:in", steps: [log: "{{undefined}}", to: "nothing:x"] } }
        - route: { id: b, precondition: "'{{format}}' == 'xml'", from: { uri: "direct:in", steps: [log: xml] } }
      message: {}
    - name: reads properties
      routes:
        - route: { precondition: "${properties:format} == 'json'", from: { uri: "direct:in", steps: [log: json] } }
        - route: { precondition: "{{live}}", from: { uri: "direct:in", steps: [log: live] } }
      message: {}
    - name: of a route configuration
      routes:
        - routeConfiguration: { precondition: "{{live}} == false", onException: [onException: { exception: [java.lang.Exception], handled: { constant: true } }] }
      steps: [throwException: { exceptionType: java.io.IOException, message: io }]
    - name: of a template
      routes:
        - routeTemplate: { id: t, parameters: [name: kind], route: { precondition: "'{{kind}}' == '{{format}}'", from: { uri: "direct:in", steps: [log: "{{kind}}"] } } }
        - templatedRoute: { routeTemplateRef: t, routeId: a, parameters: [{ name: kind, value: json }] }
        - templatedRoute: { routeTemplateRef: t, routeId: b, parameters: [{ name: kind, value: xml }] }
      message: {}
    - { name: that does not parse, routes: [route: { precondition: "${body} = 1", from: { uri: "direct:in", steps: [log: a] } }] }
    - name: sees a Kamelet's parameters
      routes:
        - routeTemplate:
            id: noted
            parameters: [{ name: note, required: false }]
            from:
              uri: kamelet:source
              steps:
                - choice: { precondition: true, when: [{ simple: "${propertiesExist:note}", steps: [log: exists] }], otherwise: { steps: [log: absent] } }
                - choice: { precondition: true, when: [{ simple: "${properties:note:} != ''", steps: [log: set] }], otherwise: { steps: [log: unset] } }
                - log: "later ${propertiesExist:note} ${properties:note:none}"
      steps: [to: "kamelet:noted?note=a", to: "kamelet:noted"]

- name: a route's options
  message: {}
  cases:
    - routes: [route: { startupOrder: 2, from: &in { uri: "direct:in", steps: [log: in] } }, route: { startupOrder: 1, from: &other { uri: "direct:other", steps: [log: other] } }]
    - routes: [route: { startupOrder: 1, from: *in }, route: { startupOrder: 1, from: *other }]
    - routes: [route: { trace: false, logMask: false, messageHistory: true, from: *in }]
    - routes: [route: { shutdownRoute: Defer, shutdownRunningTask: CompleteAllTasks, from: *in }]
    - { name: no route starts, routes: [from: { uri: "timer:t?delay=0&repeatCount=1", steps: [log: tick] }], properties: { camel.main.autoStartup: false }, script: [wait: { millis: 300 }] }

- name: an error handler as a bean
  message: { body: in }
  steps: [setBody: { constant: changed }, throwException: { exceptionType: java.io.IOException, message: io }]
  cases:
    - name: a dead letter channel
      routes:
        - beans: [{ name: dead, type: org.apache.camel.builder.DeadLetterChannelBuilder, properties: { deadLetterUri: "direct:dead", useOriginalMessage: true } }]
        - errorHandler: { refErrorHandler: dead }
        - &dead { from: { uri: "direct:dead", steps: [log: "dead ${body} ${header.CamelRedeliveryCounter}"] } }
    - name: with a policy
      routes:
        - beans:
            - name: retry
              type: org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition
              properties: { redeliveryPolicy.maximumRedeliveries: 2, redeliveryPolicy.redeliveryDelay: 1 }
        - errorHandler: { refErrorHandler: { ref: retry } }
    - name: a policy as a bean
      routes:
        - beans: [{ name: twice, type: org.apache.camel.processor.errorhandler.RedeliveryPolicy, properties: { maximumRedeliveries: 2, redeliveryDelay: 1 } }]
        - errorHandler: { defaultErrorHandler: { redeliveryPolicyRef: twice } }
    - { name: that is missing, routes: [errorHandler: { refErrorHandler: none }] }
    - name: named by the route
      routes:
        - beans: [{ name: dead, type: org.apache.camel.builder.DeadLetterChannelBuilder, properties: { deadLetterUri: "log:dead?plain=true" } }]
        - route: { errorHandlerRef: dead, from: { uri: "direct:other", steps: [throwException: { exceptionType: java.io.IOException, message: io }] } }
      steps: [to: "direct:other"]
    - name: a policy of a clause
      routes:
        - beans: [{ name: twice, type: org.apache.camel.processor.errorhandler.RedeliveryPolicy, properties: { maximumRedeliveries: 2, redeliveryDelay: 1 } }]
        - onException: { exception: [java.io.IOException], redeliveryPolicyRef: twice, steps: [log: given up] }

- name: onException among the steps
  message: { body: in }
  cases:
    - name: first
      steps: [&own { onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [setBody: { constant: own }] } }, &fail { throwException: { exceptionType: java.io.IOException, message: io } }]
    - { name: last, steps: [*fail, *own] }
    - name: before that of the file
      routes: [onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [setBody: { constant: shared }] }]
      steps: [*own, *fail]
    - name: after a nearer one of the file
      routes: [onException: { exception: [java.io.FileNotFoundException], handled: { constant: true }, steps: [setBody: { constant: shared }] }]
      steps: [*own, throwException: { exceptionType: java.io.FileNotFoundException, message: io }]
    - name: is not for another route
      routes: [from: { uri: "direct:other", steps: [*own, log: other] }]
      steps: [*fail]
    - { name: inside another step, steps: [filter: { constant: true, steps: [*own, *fail] }] }
    - { name: alone, steps: [*own] }

- name: what changes nothing
  message: { body: a }
  cases:
    - steps: [to: "log:a?lazyStartProducer=true&showBodyType=false&marker=M"]
    - steps: [to: "file:<dir>?fileName=a&noop=true&delay=5&forceWrites=true&bufferSize=10&renameUsingCopy=true"]
    - steps: [split: { constant: "a,b", parallelAggregate: true, synchronous: true, steps: [log: { message: "${body}", marker: M }] }]
    - steps: [toD: { uri: "log:${body}?lazyStartProducer=false&showBodyType=false", allowOptimisedComponents: true, autoStartComponents: true }]
    - { name: properties, steps: [log: a], properties: { camel.main.streamCachingEnabled: true, camel.main.tracing: false, camel.main.autoStartup: true, camel.main.startup-summary-level: verbose, camel.main.useMdcLogging: true } }
    - { name: a key of no group, steps: [log: a], properties: { "camel.globalOptions[CamelJacksonEnableTypeConverter]": true } }
    - { name: a component's option, steps: [log: a], properties: { camel.component.log.autowiredEnabled: false, camel.component.log.lazyStartProducer: true } }
    - name: a handler's log
      routes: [errorHandler: { defaultErrorHandler: { level: WARN, logName: mine } }]
      steps: [throwException: { exceptionType: java.io.IOException, message: io }]
    - name: a repository in memory
      steps:
        - aggregate:
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
            aggregationRepository: "#class:org.apache.camel.processor.aggregate.MemoryAggregationRepository"
            correlationExpression: { constant: true }
            completionSize: 2
            steps: [log: "${body[0]} ${body[1]}"]
      script: [send: { body: a }, send: { body: b }, wait: { logs: 1 }]
    - { name: and what does, steps: [toD: { uri: "log:${body}", allowOptimisedComponents: false }], unsupported: true }

- name: placeholders
  properties: { who: "D'Arcy" }
  message: { body: "D'Arcy" }
  cases:
    - steps: [filter: { simple: "${body} == '{{who}}'", steps: [log: same] }]
    - steps: [filter: { simple: "${body} != 'Mr {{who}}.'", steps: [log: other] }]
    - steps: [setBody: { simple: "'{{who}}' and ${body}" }]
    - steps: [setBody: { constant: "a '{{who}}'" }, log: "b '{{who}}'", to: "log:'{{who}}'?plain=true"]
    - { steps: [log: 'a "{{said}}" b', log: "a '{{both}}'"], properties: { said: 'say "hi"', both: 'it''s "so"' } }
    - steps: [setBody: { constant: "{{sys:file.separator}} {{sys:path.separator}} {{sys:none:other}}" }]

- name: an optional address in a template
  script: [send: { body: a }]
  cases:
    - routes:
        - routeTemplate: { id: t, parameters: &copy [{ name: copy, required: false }], from: { uri: "direct:in", steps: [to: "{{?copy}}", log: after] } }
        - &made { templatedRoute: { routeTemplateRef: t } }
    - routes: [routeTemplate: { id: t, parameters: *copy, from: { uri: "direct:in", steps: [filter: { constant: true, steps: [to: { uri: "{{?copy}}" }, log: after] }] } }, *made]
    - routes: [routeTemplate: { id: t, parameters: *copy, from: { uri: "direct:in", steps: [wireTap: { uri: "{{?copy}}" }, log: after] } }, *made]
    - routes: [routeTemplate: { id: t, parameters: *copy, from: { uri: "direct:in", steps: [toD: "{{?copy}}", log: after] } }, *made]

- name: the order of keys
  cases:
    - { name: a fallback before the steps, steps: "- circuitBreaker: {onFallback: {steps: [{log: fallback}]}, steps: [{log: call}]}" }
    - { name: a fallback after the steps, steps: "- circuitBreaker: {steps: [{log: call}], onFallback: {steps: [{log: fallback}]}}" }

- name: the steps of a saga
  routes: [beans: [{ name: s, type: org.apache.camel.saga.InMemorySagaService, initMethod: start }]]
  steps: [saga: { steps: [log: inside] }, log: after]
  differs: transacted-order

- name: the id of an operation
  routes:
    - rest: { get: [{ path: /a, id: opA, to: "direct:a" }, { path: /b, id: opB, to: "direct:b" }] }
    - route: { id: mine, from: { uri: "direct:a", steps: [&ids { setBody: { simple: "${routeId} ${fromRouteId}" } }] } }
    - from: { uri: "direct:b", steps: [*ids] }
  script: [request: { path: /a }, request: { path: /b }]
  cases:
    - name: inlined
    - { name: apart, properties: { camel.rest.inlineRoutes: false } }

- name: the id and the routeId of an operation
  routes:
    - rest: { get: [{ path: /a, id: op, routeId: own, to: "direct:a" }] }
    - from: { uri: "direct:a", steps: [*ids] }
  script: [request: { path: /a }]

- name: camel.server.path
  properties: { camel.server.path: /api }
  routes:
    - from: { uri: "platform-http:/a/{id}", steps: [setBody: { simple: "${header.id} ${header.CamelHttpPath} ${header.CamelHttpUri}" }] }
  script: [request: { path: /api/a/1 }, request: { path: /a/1 }]

- name: bindingMode auto
  routes:
    - restConfiguration: { bindingMode: auto }
    - rest: { post: [{ path: /a, to: "direct:a" }, { path: /xml, consumes: application/xml, produces: application/xml, to: "direct:xml" }, { path: /text, produces: text/plain, to: "direct:text" }] }
    - from: { uri: "direct:a", steps: [&kind { log: "${body} ${body.class.simpleName.endsWith('Map')}" }] }
    - from: { uri: "direct:xml", steps: [*kind] }
    - from: { uri: "direct:text", steps: [*kind, setBody: { constant: done }] }
  cases:
    - script: [request: { method: POST, path: /a, headers: { Content-Type: application/json }, body: '{"a": 1}' }]
    - script: [request: { method: POST, path: /a, body: '{"a": 1}' }]
    - script: [request: { method: POST, path: /a, headers: { Content-Type: text/plain }, body: hello }]
    - script: [request: { method: POST, path: /a, headers: { Content-Type: application/xml }, body: <a/> }]
      announces: library-exceptions
    - script: [request: { method: POST, path: /a, headers: { Content-Type: application/json, Accept: application/xml }, body: '{"a": 1}' }]
    - script: [request: { method: POST, path: /xml, headers: { Content-Type: application/xml }, body: <a/> }]
      announces: library-exceptions
    - script: [request: { method: POST, path: /text, headers: { Content-Type: application/json }, body: '{"a": 1}' }]

- name: CamelExceptionHandled
  cases:
    - name: in a doTry
      steps:
        - doTry: { steps: [&say { log: "[${exchangeProperty.CamelExceptionHandled}]" }, *fail], doCatch: [{ exception: [java.lang.Exception], steps: [*say] }], doFinally: { steps: [*say] } }
        - *say
    - name: in a clause
      routes: [onException: { exception: [java.lang.Exception], handled: { constant: true }, steps: [*say] }]
      steps: [*fail]

- name: a data source's constructor
  database: { kind: sqlite }
  routes: [beans: [{ name: db, type: org.springframework.jdbc.datasource.DriverManagerDataSource, constructors: { 0: <db.url> } }]]
  steps: [to: "sql:SELECT 1 AS a"]
