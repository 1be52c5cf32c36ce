# Route templates, and the routes made from them.

- name: parameters
  cases:
    - name: given and default
      routes:
        - &greeter
          routeTemplate:
            id: greeter
            parameters: [{ name: queue }, { name: word, defaultValue: Hello }, { name: mark, required: false }]
            from:
              uri: "direct:{{queue}}"
              steps:
                - setBody: { id: greet, simple: "{{word}} ${body}{{?mark}} in ${routeId}" }
        - templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: a }] }
        - templatedRoute: { routeTemplateRef: greeter, routeId: two, parameters: [{ name: queue, value: b }, { name: word, value: Hola }, { name: mark, value: "!" }] }
      script: [send: { to: "direct:a", body: Ana }, send: { to: "direct:b", body: Ana }]
    - name: come before properties, and may hold them
      routes: [*greeter, templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: in }, { name: mark, value: " {{who}}" }] }]
      properties: { word: Ignored, who: Beto }
      message: { body: Ana }
    - name: with no route id
      routes: [*greeter, templatedRoute: { routeTemplateRef: greeter, parameters: [{ name: queue, value: in }] }]
      message: { body: Ana }
    - name: with no route id among other routes
      script: [send: { to: "direct:a" }, send: { to: "direct:b" }, send: { to: "direct:c" }, send: { to: "direct:d" }]
      routes:
        - from: { uri: "direct:a", steps: &name [setBody: { simple: "${routeId}" }] }
        - *greeter
        - templatedRoute: { routeTemplateRef: greeter, parameters: [{ name: queue, value: b }] }
        - templatedRoute: { routeTemplateRef: greeter, routeId: own, parameters: [{ name: queue, value: e }] }
        - routeTemplate: { id: unused, from: { uri: "direct:f", steps: *name } }
        - from: { uri: "direct:c", steps: *name }
        - templatedRoute: { routeTemplateRef: greeter, parameters: [{ name: queue, value: d }] }
    - name: an unused template beside a route with no id
      routes: [*greeter, from: { uri: "direct:in", steps: *name }]
      message: { body: Ana }
    - name: a Kamelet beside a route with no id
      routes: [*greeter, from: { uri: "direct:in", steps: [to: "kamelet:log-sink", setBody: { simple: "${routeId}" }] }]
      ignore: [logs]
      message: { body: Ana }
    - name: before their template
      routes: [templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: in }] }, *greeter]
      message: { body: Ana }
    - name: from properties
      routes: [*greeter]
      properties: { "camel.routeTemplate[one].template-id": greeter, "camel.routeTemplate[one].queue": in, "camel.routeTemplate[one].word": Hi }
      message: { body: Ana }
    - name: a required one is missing
      routes: [*greeter, templatedRoute: { routeTemplateRef: greeter }]
    - name: a property does not stand in for a required one
      routes: [*greeter, templatedRoute: { routeTemplateRef: greeter }]
      properties: { queue: in }
    - name: a misspelt one
      differs: ignored-mistakes
      routes: [*greeter, templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: in }, { name: wrod, value: Hi }] }]
      message: { body: Ana }
    - name: an unknown template
      routes: [*greeter, templatedRoute: { routeTemplateRef: greter, parameters: [{ name: queue, value: in }] }]
    - name: one route id twice
      differs: ignored-mistakes
      routes:
        - *greeter
        - templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: a }] }
        - templatedRoute: { routeTemplateRef: greeter, routeId: one, parameters: [{ name: queue, value: b }] }
    - name: a template that nothing uses
      routes: [*greeter]
      steps: [log: alone]
    - name: in kebab case, undeclared, and in a default
      routes:
        - routeTemplate:
            id: t
            parameters: [{ name: firstName }, { name: whole, defaultValue: "{{firstName}} {{family}}" }]
            from: { uri: "direct:in", steps: [log: "{{first-name}}, {{whole}}, {{extra}}, {{absent:none}}"] }
        - templatedRoute: { routeTemplateRef: t, parameters: [{ name: first-name, value: Ana }, { name: extra, value: more }] }
      properties: { family: Ruiz }
      message: {}
    - name: a bad value
      routes:
        - routeTemplate: { id: t, parameters: [{ name: level }], from: { uri: "direct:in", steps: [to: "log:a?level={{level}}"] } }
        - templatedRoute: { routeTemplateRef: t, parameters: [{ name: level, value: LOUD }] }

- name: shapes
  message: { body: x }
  cases:
    - name: a whole route, and a group
      routes:
        - routeTemplate: { id: t, route: { id: own, from: { uri: "direct:in", steps: [log: "${routeId} ${routeGroup}"] } } }
        - templatedRoute: { routeTemplateRef: t, routeId: made, group: g }
    - { name: no route, routes: [routeTemplate: { id: t }] }
    - name: a prefix sets step ids apart
      routes:
        - route: { id: a, nodePrefixId: p, from: { uri: "direct:in", steps: [log: { id: same, message: "${routeId}" }, to: "direct:b"] } }
        - route: { id: b, nodePrefixId: q, from: { uri: "direct:b", steps: [log: { id: same, message: "${routeId}" }] } }
    - name: beans of its own
      routes:
        - routeTemplate:
            id: t
            parameters: [{ name: queue }, { name: file }]
            beans: [{ name: pool, type: com.zaxxer.hikari.HikariDataSource, properties: { jdbcUrl: "jdbc:sqlite:<dir>/{{file}}.db" } }]
            from:
              uri: "direct:{{queue}}"
              steps:
                - to: "sql:CREATE TABLE IF NOT EXISTS t (n)?dataSource=#{{pool}}"
                - to: "sql:INSERT INTO t VALUES (1)?dataSource=#{{pool}}"
                - to: "sql:SELECT count(*) FROM t?dataSource=#{{pool}}&outputType=SelectOne"
        - templatedRoute: { routeTemplateRef: t, parameters: [{ name: queue, value: a }, { name: file, value: a }] }
        - templatedRoute: { routeTemplateRef: t, parameters: [{ name: queue, value: b }, { name: file, value: b }] }
      script: [send: { to: "direct:a" }, send: { to: "direct:a" }, send: { to: "direct:b" }]
      ignore: [files]

- name: error handling
  message: { body: x }
  cases:
    - name: not that of the file's onException
      routes:
        - onException: &clause { exception: [java.lang.Exception], handled: { constant: "true" }, steps: [log: handled] }
        - &failing
          routeTemplate: { id: t, from: { uri: "direct:in", steps: [log: tried, throwException: { exceptionType: java.lang.IllegalStateException, message: no }] } }
        - templatedRoute: { routeTemplateRef: t }
    - name: that of a route configuration
      routes: [routeConfiguration: { onException: [onException: *clause] }, *failing, templatedRoute: { routeTemplateRef: t }]
    - name: that of the top-level errorHandler
      routes: [errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } }, *failing, templatedRoute: { routeTemplateRef: t }]
