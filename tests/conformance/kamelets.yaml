# Kamelets: the endpoint, the step, files, Pipes, and the built-in ones against Camel's catalog.

- name: using one
  routes:
    - routeTemplate:
        id: wrap
        parameters: [{ name: left, defaultValue: "(" }, { name: right, defaultValue: ")" }]
        from: { uri: "kamelet:source", steps: [setBody: { id: wraps, simple: "{{left}}${body}{{right}}" }, setHeader: { name: wrapped, constant: "yes" }] }
    - routeTemplate:
        id: parts
        from: { uri: "kamelet:source", steps: [split: { tokenize: ",", steps: [to: "kamelet:sink"] }, log: split] }
    - routeTemplate: { id: halt, from: { uri: "kamelet:source", steps: [stop: {}] } }
    - routeTemplate: { id: who, from: { uri: "kamelet:source", steps: [log: "${routeId} {{routeId}} {{templateId}}"] } }
    - routeTemplate:
        id: twice
        parameters: [{ name: mark }]
        from: { uri: "kamelet:source", steps: [to: "kamelet:wrap?left={{mark}}", to: "kamelet:wrap?right={{mark}}", log: "inner ${body}"] }
    - routeTemplate:
        id: feed
        parameters: [{ name: queue }]
        from: { uri: "direct:{{queue}}", steps: [setHeader: { name: fed, constant: "{{queue}}" }] }
  message: { body: "a,b" }
  cases:
    - { name: in to, steps: [to: "kamelet:wrap", to: "kamelet:wrap?left=[&right=]", to: "kamelet:wrap"] }
    - { name: with parameters, steps: [to: { uri: "kamelet:wrap", parameters: { left: "a b" } }] }
    - { name: as designers write it, steps: [to: { uri: kamelet, parameters: { templateId: wrap, left: L } }] }
    - { name: with a route id, steps: [to: "kamelet:who/mine", to: "kamelet:who?routeId=yours"] }
    - { name: with properties, steps: [to: "kamelet:wrap", to: "kamelet:wrap/b", to: "kamelet:wrap?left=U"], properties: { camel.kamelet.wrap.left: T, camel.kamelet.wrap.b.left: R } }
    - { name: as a step, steps: [kamelet: { name: wrap, parameters: { left: L } }, log: "${body}", kamelet: wrap] }
    - { name: the steps after it get each part, steps: [kamelet: parts, log: "part ${body}"] }
    - { name: its own steps get each part, steps: [kamelet: { name: parts, steps: [log: "part ${body}"] }, log: "whole ${body}"] }
    - { name: in to its sink leads nowhere, steps: [to: "kamelet:parts", log: "whole ${body}"] }
    - { name: inside a choice, steps: [choice: { when: [{ simple: "${body} != null", steps: [kamelet: parts, log: "part ${body}"] }] }, log: "whole ${body}"] }
    - { name: the steps after it run under its id, steps: [kamelet: who/mine, log: "after ${routeId}"] }
    - { name: a stop in it stops the caller, steps: [to: "kamelet:halt", log: never] }
    - { name: one within another, steps: [to: "kamelet:twice?mark=M", log: "outer ${body}"] }
    - { name: in enrich, steps: [enrich: { constant: "kamelet:wrap" }] }
    - { name: with variables, steps: [to: { uri: "kamelet:wrap", variableReceive: v }] }
    - { name: a missing parameter, steps: [to: "kamelet:twice"] }
    - { name: a misspelt parameter, differs: ignored-mistakes, steps: [to: "kamelet:wrap?lfet=L"] }
    - { name: an extra parameter, steps: [to: "kamelet:wrap?colour=red"] }
    - { name: an unknown one, unexamined: true, steps: [to: "kamelet:nowhere"] }
    - { name: in toD, unsupported: true, steps: [toD: "kamelet:wrap?left=${body}"] }
    - { name: its ends outside a template, steps: [to: "kamelet:sink"] }
    - { name: a source in to, differs: late-failure, steps: [choice: { when: [{ simple: "${body} == null", steps: [to: "kamelet:feed?queue=q"] }] }] }
    - { name: the exchange in it, differs: kamelet-exchange, steps: [to: "kamelet:who/mine", log: "${exchangeProperty.CamelCorrelationId}."] }

- name: a source
  routes:
    - routeTemplate:
        id: feed
        parameters: [{ name: queue }]
        from: { uri: "direct:{{queue}}", steps: [setHeader: { name: fed, constant: "{{queue}}" }] }
    - route: { id: a, from: { uri: "kamelet:feed?queue=a", steps: [setBody: { simple: "${routeId} ${header.fed}" }] } }
    - route: { id: b, from: { uri: "kamelet:feed", parameters: { queue: b }, steps: [setBody: { simple: "${routeId} ${header.fed}" }] } }
  script: [send: { to: "direct:a" }, send: { to: "direct:b" }]

- name: a sink in from
  routes:
    - routeTemplate: { id: t, from: { uri: "kamelet:source", steps: [log: x] } }
    - from: { uri: "kamelet:t", steps: [log: y] }

- name: failures
  message: { body: x }
  steps: [log: before, to: "kamelet:bad", log: after]
  cases:
    - name: by default
      routes:
        - &bad
          routeTemplate: { id: bad, from: { uri: "kamelet:source", steps: [log: first, throwException: { exceptionType: java.lang.IllegalStateException, message: no }] } }
    - name: take the caller's error handler
      routes: [&retries { errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } } }, *bad]
    - name: with noErrorHandler are retried whole
      routes: [*retries, *bad]
      steps: [to: "kamelet:bad?noErrorHandler=true"]
    - name: pass the file's onException by
      routes: [onException: &clause { exception: [java.lang.Exception], handled: { constant: "true" }, steps: [log: handled] }, *bad]
    - name: with noErrorHandler reach it
      routes: [onException: *clause, *bad]
      properties: { camel.component.kamelet.noErrorHandler: true }
    - name: reach a route configuration
      routes: [routeConfiguration: { onException: [onException: *clause] }, *bad]
    - name: reach a dead letter channel, which may be one
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: "kamelet:note" } }, *bad, routeTemplate: { id: note, from: { uri: "kamelet:source", steps: [log: "dead ${body}"] } }]
    - name: reach a doCatch at once
      routes: [*retries, *bad]
      steps: [doTry: { steps: [to: "kamelet:bad"], doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }] }]
    - name: of the steps after it are the route's
      differs: kamelet-clause
      routes: [onException: *clause, routeTemplate: { id: fine, from: { uri: "kamelet:source", steps: [log: fine] } }]
      steps: [kamelet: fine, throwException: { exceptionType: java.lang.IllegalStateException, message: no }]

- name: in a file
  files:
    own/shout-action.kamelet.yaml: |
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      metadata: { name: shout-action }
      spec:
        definition:
          required: [times]
          properties:
            times: { type: integer }
            mark: { type: string, default: "!" }
            tail: { type: string }
        template:
          from:
            uri: kamelet:source
            steps: [setBody: { simple: "${body}{{mark}} {{times}}{{?tail}}" }]
  message: { body: hey }
  cases:
    - { name: at the endpoint's location, steps: [to: "kamelet:shout-action?times=2&location=file:<dir>/own"] }
    - { name: at the component's, steps: [to: "kamelet:shout-action?times=2&tail=x"], properties: { camel.component.kamelet.location: "file:<dir>/none,file:<dir>/own" } }
    - { name: with no required parameter, steps: [to: "kamelet:shout-action?location=file:<dir>/own"] }

- name: a Pipe
  message: { body: '{"a":1}' }
  cases:
    - name: with steps
      routes: |
        apiVersion: camel.apache.org/v1
        kind: Pipe
        metadata: { name: piped }
        spec:
          source: { uri: "direct:in" }
          steps:
            - ref: { kind: Kamelet, apiVersion: camel.apache.org/v1, name: insert-header-action }
              properties: { name: seen, value: "{{word}}" }
            - uri: "log:step"
          sink:
            uri: "http://<peer>/in"
            properties: { httpMethod: PUT }
      properties: { word: once }
      peer: [{ body: taken }]
    - name: with an error sink
      routes: |
        apiVersion: camel.apache.org/v1
        kind: Pipe
        metadata: { name: piped }
        spec:
          source: { uri: "direct:in" }
          sink: { uri: "http://<peer>/in" }
          errorHandler:
            sink:
              endpoint:
                ref: { kind: Kamelet, apiVersion: camel.apache.org/v1, name: set-body-action }
                properties: { value: lost }
              parameters: { maximumRedeliveries: 1, redeliveryDelay: 1 }
      peer: [{ status: 500 }]

- name: built in
  message: { body: '{"a":1}', headers: { Content-Type: text/plain, One: 1, Other: 2 } }
  cases:
    - { name: log-sink, steps: [to: "kamelet:log-sink", to: "kamelet:log-sink?showHeaders=true&level=WARN&loggerName=mine&showBodyType=false"], keep: [loggers] }
    - { name: log-action, steps: [to: "kamelet:log-action?multiline=true"], keep: [loggers] }
    - { name: set-body-action, steps: [to: { uri: "kamelet:set-body-action", parameters: { value: "was ${header.One}" } }] }
    - { name: insert-header-action, steps: [to: "kamelet:insert-header-action?name=New&value=v"] }
    - { name: drop-header-action, steps: [to: "kamelet:drop-header-action?name=One"] }
    - { name: drop-headers-action, steps: [to: "kamelet:drop-headers-action?pattern=O*&excludePattern=Other"] }
    - { name: json-deserialize-action, steps: [to: "kamelet:json-deserialize-action", setBody: { simple: "${body}" }, convertBodyTo: String] }
    - { name: json-serialize-action, steps: [unmarshal: { json: {} }, to: "kamelet:json-serialize-action"] }
    - { name: delay-action, steps: [to: "kamelet:delay-action?milliseconds=1"] }
    - { name: throttle-action, steps: [to: "kamelet:throttle-action?messages=5"] }
    - name: simple-filter-action
      steps: [kamelet: { name: simple-filter-action, parameters: { expression: "${body} == 1" } }, log: "kept ${body}"]
      script: [send: { body: 1 }, send: { body: 2 }]
    - name: topic-name-matches-filter-action
      steps: [kamelet: { name: topic-name-matches-filter-action, parameters: { regex: "orders-.*" } }, log: "kept ${body}"]
      # The recorded catalog reads the header by its name before 4.22.
      script:
        - send: { body: 1, headers: { CamelKafkaTopic: orders-eu, kafka.TOPIC: orders-eu } }
        - send: { body: 2, headers: { CamelKafkaTopic: old-orders-eu, kafka.TOPIC: old-orders-eu } }
        - send: { body: 3, headers: {} }
    - { name: http-sink, steps: [to: "kamelet:http-sink?url=http://<peer>/in", to: "kamelet:http-sink?url=http://<peer>/in&method=PUT"], peer: [{ body: ok }] }
    - name: a bad value
      steps: [to: "kamelet:log-sink?level=LOUD"]

- name: built-in sources
  cases:
    - name: timer-source
      routes: [from: { uri: "kamelet:timer-source?message=tick&repeatCount=2&period=10", steps: [log: "${body} ${header.Content-Type}"] }]
      script: [wait: { logs: 2 }]
    - { name: timer-source with no message, routes: [from: { uri: "kamelet:timer-source", steps: [log: x] }] }
    - name: http-source
      routes: [from: { uri: "kamelet:http-source?url=http://<peer>/news&period=600000", steps: [log: "got ${body}"] }]
      peer: [{ body: news }]
      script: [wait: { log: got }]
    - name: webhook-source
      routes: [from: { uri: "kamelet:webhook-source?subpath=hook", steps: [setBody: { simple: "got ${body}" }] }]
      script: [request: { path: /hook, body: x }]

- name: the catalog's helper beans
  message: { body: '{"name":"Ana","card":4111,"city":"Lima","tags":["a"],"note":null,"total":1.5}' }
  cases:
    - name: InsertField
      routes: [beans: [{ name: it, type: "#class:org.apache.camel.component.kafka.transform.InsertField", properties: { field: by, value: "at ${header.where}" } }]]
      steps: [process: { ref: it }, marshal: { json: {} }, convertBodyTo: String]
      script: [send: { body: '{"by":1,"a":2}', headers: { where: here } }, send: { body: "[1]" }, send: { body: "7" }, send: { body: "{" }, send: { body: null }]
    - name: DropField
      routes: [beans: [{ name: it, type: "#class:org.apache.camel.component.kafka.transform.DropField", properties: { field: a } }]]
      steps: [process: { ref: it }, convertBodyTo: String]
      script: [send: { body: '{"a":1,"b":2,"c":3}' }, send: { body: "[1]" }, send: { body: { Map: { a: 1, b: 2 } } }]
    - name: ExtractField
      routes:
        - beans:
            - { name: toBody, type: "#class:org.apache.camel.component.kafka.transform.ExtractField", properties: { field: tags } }
            - { name: unnamed, type: "#class:org.apache.camel.component.kafka.transform.ExtractField", properties: { field: card, headerOutput: true, trimField: true } }
            - { name: strict, type: "#class:org.apache.camel.component.kafka.transform.ExtractField", properties: { field: a, headerOutput: true, headerOutputName: A, strictHeaderCheck: true } }
      steps: [process: { ref: unnamed }, log: "${exchangeProperty.trimField}", process: { ref: strict }, process: { ref: toBody }]
      script: [send: { body: '{"card":1,"a":"x","tags":["t"]}' }, send: { body: '{"card":1,"a":{"tags":2}}', headers: { A: old } }, send: { body: "[1]" }]
    - name: HoistField
      steps: [setProperty: { name: field, constant: all }, bean: org.apache.camel.component.kafka.transform.HoistField, marshal: { json: {} }, convertBodyTo: String]
      script: [send: { body: text }, send: { body: { Map: { a: 1 } } }, send: { body: null }]
    - name: MaskField
      steps:
        - setProperty: { name: fields, header: fields }
        - setProperty: { name: replacement, header: with }
        - bean: org.apache.camel.component.kafka.transform.MaskField
        - marshal: { json: {} }
        - convertBodyTo: String
      script:
        - send: { body: &person '{"name":"Ana","card":4111,"city":"Lima","tags":["a"],"note":null,"total":1.5,"ok":true}', headers: { fields: "name,card,note,total", with: "9" } }
        - send: { body: *person, headers: { fields: "name,card,tags,total,ok" } }
        - send: { body: *person, headers: { fields: card, with: xxxx } }
        - send: { body: *person, headers: { fields: tags, with: xxxx } }
        - send: { body: '{"m":1,"l":1,"k":1,"j":1,"i":1,"h":1,"g":1,"f":1,"e":1,"d":1,"c":1,"b":1,"q":1,"año":1}', headers: { fields: b } }
    - name: ReplaceField
      steps:
        - setProperty: { name: enabled, header: enabled }
        - setProperty: { name: disabled, header: disabled }
        - setProperty: { name: renames, header: renames }
        - bean: org.apache.camel.component.kafka.transform.ReplaceField
        - marshal: { json: {} }
        - convertBodyTo: String
      script:
        - send: { body: *person, headers: { enabled: all, disabled: none, renames: "name:who,city:where" } }
        - send: { body: *person, headers: { enabled: "name,card,city", disabled: card, renames: "name:who" } }
        - send: { body: *person, headers: { disabled: card } }
        - send: { body: *person, headers: { enabled: absent, renames: "name:who" } }
        - send: { body: *person, headers: { renames: name } }
    - name: ValueToKey
      steps:
        - setProperty: { name: fields, constant: "name,card,city" }
        - bean: org.apache.camel.component.kafka.transform.ValueToKey
        - convertHeaderTo: { name: CamelKafkaKey, type: String }
    - name: RegexRouter
      steps:
        - setProperty: { name: regex, constant: "orders-(.*)" }
        - setProperty: { name: replacement, constant: "$1-sales" }
        - bean: org.apache.camel.component.kafka.transform.RegexRouter
      script:
        - send: { body: 1, headers: { CamelKafkaTopic: orders-eu, ce-type: orders-new } }
        - send: { body: 2, headers: { CamelKafkaTopic: old-orders-eu } }
    - name: KafkaHeaderDeserializer
      routes: [beans: [{ name: it, type: "#class:org.apache.camel.component.kafka.KafkaHeaderDeserializer", properties: { enabled: true } }]]
      steps: [process: { ref: it }]
      message: { body: 1, headers: { bytes: { Bytes: año }, number: 7, CamelKafkaHeaders: 1 } }
