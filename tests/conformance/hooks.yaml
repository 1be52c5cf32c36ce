# The interceptors and `onCompletion`.

- name: intercept
  message: { body: in }
  routes: [&seen { intercept: { steps: [{ log: "before ${exchangeProperty.CamelInterceptedNodeId} of ${exchangeProperty.CamelInterceptedRouteId} ${exchangeProperty.CamelInterceptedParentEndpointUri}: ${body}" }] } }]
  cases:
    - { name: each step, steps: [&one { setBody: { id: one, simple: "${body}1" } }, &two { setBody: { id: two, simple: "${body}2" } }] }
    - { name: a step with no id, steps: [{ log: here }], differs: intercepted-steps }

- name: what is intercepted
  message: { body: in }
  routes: [&plain { intercept: { steps: [{ log: "before ${body}" }] } }, &a { from: { uri: "direct:a", steps: [{ setBody: { simple: "${body}A" } }] } }]
  cases:
    - { name: a called route, steps: [&call { to: "direct:a" }, *one] }
    - { name: a choice and its steps, steps: [{ choice: { when: [{ simple: "${body} == 'x'", steps: [*one] }], otherwise: { steps: [*two] } } }, &after { log: "after ${body}" }] }
    - { name: a split and its steps, steps: [{ split: { constant: "a,b", steps: [*one] } }] }
    - { name: a multicast and its steps, steps: [{ multicast: { steps: [*one, *two] } }] }
    - { name: a group and its steps, steps: [{ step: { steps: [*one, *two] } }] }
    - { name: a loop and its steps, steps: [{ loop: { constant: 2, steps: [*one] } }] }
    - { name: a loadBalance and its steps, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, steps: [*one, *two] } }] }
    - { name: setHeaders once, steps: [{ setHeaders: { headers: [{ name: a, constant: 1 }, { name: b, constant: 2 }] } }] }
    - { name: only the steps of a doTry, steps: [{ doTry: { steps: [*one, &io { throwException: { exceptionType: java.io.IOException, message: io } }], doCatch: [{ exception: [java.io.IOException], steps: [*two] }] } }] }

- name: interceptors
  message: { body: in }
  steps: [*one, *two, *after]
  cases:
    - { name: a condition and a stop, routes: [{ intercept: { onWhen: { simple: "${body} == 'in1'" }, steps: [{ log: stopping }, { stop: {} }] } }] }
    - { name: two, routes: [{ intercept: { steps: [{ log: first }] } }, { intercept: { steps: [{ log: second }] } }] }
    - { name: one that fails, routes: [{ intercept: { steps: [*io] } }] }
    - { name: one whose failure is continued, routes: [&continued { onException: { exception: [java.io.IOException], continued: { constant: true }, steps: [{ log: clause }] } }, { intercept: { steps: [*io] } }] }
    - { name: each redelivery but no clause, routes: [*plain, { onException: { exception: [java.io.IOException], redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }, steps: [{ log: clause }] } }], steps: [*io] }
    - { name: in a configuration, routes: [{ routeConfiguration: { intercept: [*plain] } }] }
    - { name: in a configuration that is not taken, routes: [{ routeConfiguration: { id: other, intercept: [*plain] } }] }
    - { name: not in another file, files: { other.camel.yaml: "- intercept: {steps: [log: other]}\n- from: {uri: 'direct:other', steps: [log: x]}" } }
    - { name: after a route, routes: [*a, *plain] }
    - { name: no steps, routes: [{ intercept: {} }] }
    - { name: with onCompletion, routes: [*plain, { onCompletion: { steps: [{ log: done }] } }] }
    - { name: with interceptFrom, routes: [*plain, { interceptFrom: { steps: [{ log: from }] } }] }

- name: interceptFrom
  message: { body: in }
  steps: [*one, *call, { choice: { when: [{ simple: "${body} == 'x'", steps: [*after] }], otherwise: { steps: [*two] } } }]
  cases:
    - { name: every route, routes: [{ interceptFrom: { steps: &from [{ log: "from ${body} ${exchangeProperty.CamelInterceptedParentEndpointUri}" }] } }, *a] }
    - name: the endpoint that the message came from
      routes: [{ interceptFrom: { uri: "direct:a", steps: [{ log: "${exchangeProperty.CamelInterceptedEndpoint}" }] } }, *a, { from: { uri: "seda:q", steps: [*call] } }]
      steps: [{ to: "seda:q" }]
    - { name: one endpoint, routes: [{ interceptFrom: { uri: "direct:a", steps: *from } }, *a] }
    - { name: a prefix, routes: [{ interceptFrom: { uri: "direct://i*", steps: *from } }, *a] }
    - { name: a regular expression, routes: [{ interceptFrom: { uri: "direct:(a|b)", steps: *from } }, *a] }
    - { name: no endpoint, routes: [{ interceptFrom: { uri: "seda*", steps: *from } }, *a] }
    - { name: a condition and a stop, routes: [{ interceptFrom: { onWhen: { simple: "${body} == 'in1'" }, steps: [{ stop: {} }] } }, *a] }
    - { name: two, routes: [{ interceptFrom: { steps: [{ log: first }] } }, { interceptFrom: { steps: [{ log: second }] } }, *a] }
    - { name: a continued failure, routes: [*continued, { interceptFrom: { steps: [*io, { log: on }] } }, *a] }

- name: interceptSendToEndpoint
  message: { body: in, headers: { name: a } }
  steps: [*call, *after]
  cases:
    - { name: before the send, routes: [&send { interceptSendToEndpoint: { uri: "direct:a", steps: &sent [{ log: "to ${exchangeProperty.CamelInterceptedEndpoint} in ${routeId}" }, { setBody: { simple: "${body}I" } }] } }, *a] }
    - { name: in its place, routes: [{ interceptSendToEndpoint: { uri: "direct:a*", skipSendToOriginalEndpoint: true, steps: *sent } }, *a] }
    - { name: a condition that fails, routes: [{ interceptSendToEndpoint: { uri: "direct:a", onWhen: { simple: "${body} == 'x'" }, skipSendToOriginalEndpoint: true, afterUri: "direct:b", steps: *sent } }, *a] }
    - { name: a condition that holds, routes: [{ interceptSendToEndpoint: { uri: "direct:a", onWhen: { simple: "${body} == 'in'" }, skipSendToOriginalEndpoint: true, steps: *sent } }, *a] }
    - { name: afterwards, routes: [&afterwards { interceptSendToEndpoint: { uri: "direct:a", afterUri: "direct:b", steps: *sent } }, *a, &b { from: { uri: "direct:b", steps: [{ log: "b ${body}" }] } }] }
    - { name: afterwards when skipped, routes: [{ interceptSendToEndpoint: { uri: "direct:a", afterUri: "direct:b", skipSendToOriginalEndpoint: true, steps: *sent } }, *a, *b] }
    - { name: afterwards when it fails, routes: [*afterwards, { from: { uri: "direct:a", steps: [*io] } }, *b] }
    - { name: a stop, routes: [{ interceptSendToEndpoint: { uri: "direct:a", steps: [{ stop: {} }] } }, *a] }
    - { name: a failure, routes: [{ interceptSendToEndpoint: { uri: "direct:a", steps: [*io] } }, *a] }
    - { name: a continued failure, routes: [*continued, { interceptSendToEndpoint: { uri: "direct:a", steps: [*io] } }, *a] }
    - { name: only the last of two, routes: [*send, { interceptSendToEndpoint: { uri: "direct:a*", steps: [{ log: second }] } }, *a] }
    - { name: options in another order, routes: [{ interceptSendToEndpoint: { uri: "direct:a?timeout=5&block=false", steps: *sent } }, *a], steps: [{ to: "direct:a?block=false&timeout=5" }, *call] }
    - { name: every kind of send, routes: [*send, *a], steps: [{ toD: { uri: "direct:${header.name}", allowedSchemes: direct } }, { enrich: { constant: "direct:a" } }, { recipientList: { constant: "direct:a" } }, { routingSlip: { constant: "direct:a" } }] }
    - name: from an earlier file
      files: { a.camel.yaml: "- interceptSendToEndpoint: {uri: 'direct:a', steps: [log: other]}\n- from: {uri: 'direct:other', steps: [log: x]}", z.camel.yaml: "- from: {uri: 'direct:z', steps: [to: 'direct:a']}" }
      routes: [*a]
      steps: [{ to: "direct:z" }, { toD: { uri: "direct:${header.name}", allowedSchemes: direct } }]
    - { name: not its own sends, routes: [{ interceptSendToEndpoint: { uri: "direct:a", steps: [{ log: once }, *call] } }, *a] }
    - { name: not from a later file, routes: [*a], files: { other.camel.yaml: "- interceptSendToEndpoint: {uri: 'direct:a', steps: [log: other]}\n- from: {uri: 'direct:other', steps: [log: x]}" } }
    - { name: in a configuration, routes: [{ routeConfiguration: { interceptSendToEndpoint: [*send] } }, *a] }
    - { name: HTTP, routes: [{ interceptSendToEndpoint: { uri: "http*", skipSendToOriginalEndpoint: true, steps: [{ setBody: { constant: stub } }] } }], steps: [{ to: "http://<closed>/x" }] }
    - { name: no uri, routes: [{ interceptSendToEndpoint: { steps: *sent } }, *a], differs: ignored-mistakes }

- name: onCompletion
  message: { body: in }
  steps: [*one, *after]
  cases:
    - { name: gets a copy, routes: [&done { onCompletion: { steps: &report [{ log: "done ${body} ${exchangeProperty.CamelOnCompletion} [${exception.message}]" }, { setBody: { constant: changed } }] } }] }
    - { name: after a failure, routes: [*done], steps: [*one, *io] }
    - { name: after a stop, routes: [*done], steps: [*one, { stop: {} }, *two] }
    - { name: only on success, routes: &either [{ onCompletion: { onCompleteOnly: true, steps: [{ log: good }] } }, { onCompletion: { onFailureOnly: true, steps: [{ log: bad }] } }] }
    - { name: only on failure, routes: *either, steps: [*io] }
    - name: a handled failure is a success
      routes: [{ onException: { exception: [java.io.IOException], handled: { constant: true } } }, { onCompletion: { onCompleteOnly: true, steps: *report } }]
      steps: [*io]
    - { name: both, routes: [{ onCompletion: { onCompleteOnly: true, onFailureOnly: true, steps: *report } }] }
    - { name: conditions, routes: [{ onCompletion: { onWhen: { simple: "${body} == 'in1'" }, steps: [{ log: holds }] } }, { onCompletion: { onWhen: { simple: "${body} == 'in'" }, steps: [{ log: fails }] } }] }
    - { name: the last comes first, routes: [{ onCompletion: { steps: [{ log: first }] } }, { onCompletion: { steps: [{ log: second }] } }] }
    - { name: the original message, routes: [{ onCompletion: { useOriginalMessage: true, steps: *report } }] }
    - { name: its failure is its own, routes: [{ onCompletion: { steps: [*io, { log: never }] } }] }
    - { name: its failure is handled, routes: [*continued, { onCompletion: { steps: [*io, { log: on }] } }] }
    - name: in parallel
      routes: [{ onCompletion: { parallelProcessing: true, steps: [{ delay: { constant: 50 } }, { log: "done ${body}" }] } }]
      script: &late [{ send: { body: in } }, { wait: { log: done } }]
    - { name: for each route passed, routes: [&where { onCompletion: { steps: [{ log: "done ${routeId} ${body}" }] } }, *a], steps: [*call, *call, *one] }
    - { name: for each copy, routes: [*where, *a], steps: [{ split: { constant: "x,y", steps: [*call] } }, { enrich: { constant: "direct:a" } }, *after] }
    - name: follows the message to a queue
      routes: [*where, { from: { uri: "seda:q", steps: [{ delay: { constant: 100 } }, { setBody: { constant: Q } }] } }]
      steps: [{ to: { uri: "seda:q", pattern: InOnly } }, *after]
      script: [{ send: { body: in } }, { wait: { logs: 3 } }]
    - { name: in a configuration, routes: [{ routeConfiguration: { onCompletion: [*done] } }] }
    - { name: before the consumer, routes: [&before { onCompletion: { mode: BeforeConsumer, steps: *report } }] }
    - { name: before the consumer after a failure, routes: [*before], steps: [*one, *io] }
    - { name: before the consumer it can fail, routes: [{ onCompletion: { mode: BeforeConsumer, steps: [*io] } }] }
    - { name: before the consumer in a called route, routes: [*before, *a], steps: [*call, *after] }
    - { name: before the consumer in a route called twice, routes: [*before, *a], steps: [*call, *call], differs: completion-repeated }
    - { name: before the consumer in parallel, routes: [{ onCompletion: { mode: BeforeConsumer, parallelProcessing: true, steps: *report } }], script: *late }
    - name: that calls a route which has it too
      routes: [{ onCompletion: { onWhen: { simple: "${body.length()} < 6" }, steps: [*call, { log: "done ${body}" }] } }, *a]
      differs: completion-repeated
    - { name: as a step, steps: [*done, *one] }
    - name: an HTTP reply does not wait for it
      routes: [{ onCompletion: { onWhen: { simple: "${body} == 'ok'" }, steps: [{ delay: { constant: 1000 } }, { log: done }] } }, { from: { uri: "platform-http:/a", steps: [{ setBody: { constant: ok } }] } }]
      script: [{ request: { method: GET, path: /a } }, { send: { body: in } }, { wait: { log: done } }]
    - name: comes before the move of a consumed file
      routes:
        - onCompletion: { steps: [{ poll: { uri: "file:<dir>/in/.camel?noop=true", timeout: 100 } }, { log: "done [${body}]" }] }
        - from: { uri: "file:<dir>/in?initialDelay=0", steps: [{ log: read }] }
      files: { in/a.txt: content }
      script: [{ wait: { log: done } }, { wait: { gone: in/a.txt } }]
