# What each branch of a multicast sees, and what is made of the branches or of a split's parts.

- name: branches
  message: { body: in, headers: { h: 0 }, variables: { v: 0 }, properties: { p: 0 } }
  routes: &routes
    - beans:
        - { name: list, type: org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy }
        - { name: latest, type: org.apache.camel.processor.aggregate.UseLatestAggregationStrategy }
        - { name: original, type: org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy }
        - { name: text, type: org.apache.camel.processor.aggregate.StringAggregationStrategy, properties: { delimiter: "+" } }
    - from:
        uri: direct:a
        steps:
          - setHeader: { name: a, simple: "${body} ${header.b} ${exchangeProperty.CamelMulticastIndex} ${exchangeProperty.CamelMulticastComplete}" }
          - setVariable: { name: v, constant: a }
          - setBody: { constant: A }
    - from:
        uri: direct:b
        steps:
          - setHeader: { name: b, simple: "${body} ${header.a} ${variable.v} ${exchangeProperty.CamelMulticastIndex} ${exchangeProperty.CamelMulticastComplete}" }
          - setProperty: { name: p, constant: b }
          - removeHeader: { name: h }
          - removeVariable: { name: v }
          - setBody: { constant: B }
    - from: { uri: "direct:slow", steps: [{ delay: { constant: 400 } }, { log: slow }, { setBody: { constant: S } }] }
    - from: { uri: "direct:null", steps: [{ setBody: { simple: "${null}" } }] }
    - from: { uri: "direct:stop", steps: [{ setBody: { constant: stopped } }, { stop: {} }] }
    - from: { uri: "direct:fail", steps: [{ setBody: { constant: F } }, &io { throwException: { exceptionType: java.io.IOException, message: io } }] }
  cases:
    - { name: the last is kept, steps: [{ multicast: { steps: [&a { to: "direct:a" }, &b { to: "direct:b" }] } }, &after { log: "after ${body}" }] }
    - { name: its properties stay, keep: [CamelMulticast*], steps: [{ multicast: { steps: [*b, *a] } }] }
    - { name: one, steps: [{ multicast: { steps: [*a] } }, *after] }
    - { name: none, steps: [{ multicast: { steps: [] } }] }
    - { name: the steps after one with none, steps: [{ multicast: {} }, *a, *b] }
    - { name: a pipeline is one, steps: [{ multicast: { steps: [*b, { pipeline: { steps: [*a, *b] } }] } }] }
    - { name: a filter is one, steps: [{ multicast: { steps: [*a, { filter: { simple: "${body} == 'x'", steps: [*b] } }] } }] }
    - { name: parallel, steps: [{ multicast: { parallelProcessing: true, steps: [&slow { to: "direct:slow" }, *b] } }, *after] }
    - { name: parallel and streaming, steps: [{ multicast: { parallelProcessing: true, streaming: true, steps: [*slow, *b] } }, *after] }
    - { name: a stop in the first, steps: [{ multicast: { steps: [&stop { to: "direct:stop" }, *b] } }, *after] }
    - { name: a stop in the last, steps: [{ multicast: { steps: [*a, *stop] } }, *after] }
    - { name: a stop with stopOnException, steps: [{ multicast: { stopOnException: true, steps: [*stop, *b] } }, *after] }
    - { name: the first fails, steps: [{ multicast: { steps: [&fail { to: "direct:fail" }, *b] } }, *after] }
    - { name: the last fails, steps: [{ multicast: { steps: [*a, *fail] } }, *after] }
    - { name: two fail, steps: [{ multicast: { steps: [*fail, &state { throwException: { exceptionType: java.lang.IllegalStateException, message: state } }, *b] } }] }
    - { name: one fails in parallel, steps: [{ multicast: { parallelProcessing: true, steps: [*fail, *slow] } }, *after] }
    - { name: stopOnException, steps: [{ multicast: { stopOnException: true, steps: [*a, *fail, *after] } }, *after] }
    - name: stopOnException lets a parallel one end
      steps: [{ multicast: { stopOnException: true, parallelProcessing: true, steps: [*slow, { pipeline: { steps: [{ delay: { constant: 100 } }, *fail] } }] } }, *after]
      script: [{ send: { body: in } }, { wait: { log: slow } }]
    - name: caught
      steps: [{ doTry: { steps: [{ multicast: { steps: [*io, *b] } }], doCatch: [{ exception: [java.io.IOException], steps: [*after] }] } }]
    - name: caught in a branch
      steps: [{ multicast: { steps: [*a, { doTry: { steps: [*io], doCatch: [{ exception: [java.io.IOException], steps: [*b] }] } }] } }, *after]
    - name: a late one is left out and still runs
      steps: [{ multicast: { parallelProcessing: true, timeout: 200, aggregationStrategy: list, steps: [*a, *slow, *b] } }, &join { setBody: { simple: "${join('|')}" } }, *after]
      script: [{ send: { body: in } }, { wait: { log: slow } }]
    - name: all are late
      steps: [{ multicast: { parallelProcessing: true, timeout: 100, steps: [*slow] } }, *after]
      script: [{ send: { body: in } }, { wait: { log: slow } }]
    - { name: none is late, steps: [{ multicast: { parallelProcessing: true, timeout: 5s, steps: [*a, *b] } }] }
    - { name: a timeout in sequence, steps: [{ multicast: { timeout: 100, steps: [*a, *b] } }] }
    - { name: list, steps: [{ multicast: { aggregationStrategy: "#list", steps: [*a, { to: "direct:null" }, *b] } }] }
    - { name: list in the order written, steps: [{ multicast: { aggregationStrategy: "#bean:list", parallelProcessing: true, steps: [*slow, *a, *b] } }] }
    - { name: list as they come, steps: [{ multicast: { aggregationStrategy: list, parallelProcessing: true, streaming: true, steps: [*slow, *a] } }] }
    - { name: list by class, steps: [{ multicast: { aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy", steps: [*a, *b] } }] }
    - { name: list in a list, steps: [{ multicast: { aggregationStrategy: list, steps: [*a, { multicast: { aggregationStrategy: list, steps: [*a, *b] } }] } }] }
    - { name: list as text, differs: printed-object, steps: [{ multicast: { aggregationStrategy: list, steps: [*a, *b] } }, *after] }
    - { name: list whose first fails, steps: [{ multicast: { aggregationStrategy: list, steps: [*fail, *b] } }, *join] }
    - { name: list whose second fails, differs: grouped-failure, steps: [{ multicast: { aggregationStrategy: list, steps: [*a, *fail] } }, *join] }
    - { name: list whose second stops, steps: [{ multicast: { aggregationStrategy: list, steps: [*a, *stop] } }, *join] }
    - { name: text, steps: [{ multicast: { aggregationStrategy: text, steps: [*a, { to: "direct:null" }, *b] } }] }
    - { name: text whose first is null, steps: [{ multicast: { aggregationStrategy: text, steps: [{ to: "direct:null" }, *b] } }] }
    - { name: text by class, steps: [{ multicast: { aggregationStrategy: "#class:org.apache.camel.processor.aggregate.StringAggregationStrategy", steps: [*a, *b] } }] }
    - { name: latest, steps: [{ multicast: { aggregationStrategy: latest, steps: [*a, *b] } }] }
    - { name: original, steps: [{ multicast: { aggregationStrategy: original, steps: [*a, *b] } }] }
    - { name: original with a failure, steps: [{ multicast: { aggregationStrategy: original, steps: [*fail, *b] } }, *after] }
    - { name: a strategy that is not there, steps: [{ multicast: { aggregationStrategy: lost, steps: [*a, *b] } }] }
    - { name: a class that is not there, unexamined: true, steps: [{ multicast: { aggregationStrategy: "#class:org.example.Mine", steps: [*a, *b] } }] }
    - name: messages
      steps:
        - &messages { multicast: { aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedMessageAggregationStrategy", steps: [*a, *b] } }
        - setBody: { simple: "${body.size()} ${body[0].getBody()} ${body[1].getHeader('B')} ${body[0].headers[h]}" }
    - { name: messages by a short name, steps: [*messages, { setBody: { simple: "${body[0].body}" } }] }
    - { name: a message as text, differs: printed-object, steps: [*messages, { setBody: { simple: "<${body[0]}>" } }] }
    - { name: messages in a split, steps: [*messages, { split: { simple: "${body}", steps: [{ log: "${body} ${header.h}" }] } }, { setBody: { constant: x } }] }
    - name: exchanges
      steps:
        - multicast: { aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedExchangeAggregationStrategy", steps: [*fail, *a, *b] }
        - split: { simple: "${body}", steps: [{ log: "${body.getIn().getBody()} ${body.getMessage().getBody()} ${body.failed} ${body.getException()} ${body.variables[v]} ${body.properties[p]} ${body.getVariable('v')} ${body.getProperty('p')}" }] }
        - setBody: { constant: x }
    - { name: shareUnitOfWork, steps: [{ multicast: { shareUnitOfWork: true, steps: [*a, *b] } }] }

- name: error handlers
  message: { body: in }
  steps: [{ multicast: { steps: [{ log: first }, *io, { setBody: { constant: last } }] } }, *after]
  cases:
    - { name: handled, routes: &handled [{ onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [{ setBody: { constant: handled } }] } }] }
    - { name: continued, routes: [{ onException: { exception: [java.io.IOException], continued: { constant: true }, steps: [{ log: continued }] } }] }
    - { name: not handled, routes: [{ onException: { exception: [java.io.IOException], steps: [{ log: seen }] } }] }
    - { name: a dead letter, routes: [{ errorHandler: { deadLetterChannel: { deadLetterUri: "direct:dead" } } }, { from: { uri: "direct:dead", steps: [{ log: "dead ${body}" }] } }] }
    - { name: handled with stopOnException, routes: *handled, steps: [{ multicast: { stopOnException: true, steps: [*io, { log: second }] } }, *after] }
    - { name: handled in parallel, routes: *handled, steps: [{ multicast: { parallelProcessing: true, steps: [*io, { log: second }] } }, *after] }
    - name: only the branch is retried
      routes: &retries
        - errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 1 } } }
        - route: { errorHandler: { noErrorHandler: {} }, from: { uri: "direct:bare", steps: [{ log: attempt }, *io] } }
        - route: { errorHandler: { noErrorHandler: {} }, from: { uri: "direct:inner", steps: [{ multicast: { steps: [{ log: inner }, *io] } }] } }
      steps: [{ multicast: { steps: [{ log: first }, { to: "direct:bare" }] } }]
    - { name: only its step is retried, routes: *retries, steps: [{ multicast: { steps: [{ log: first }, { pipeline: { steps: [{ log: second }, { to: "direct:bare" }] } }] } }] }
    - { name: called with no handler of its own, routes: *retries, steps: [{ to: "direct:inner" }] }

- name: split
  routes: *routes
  message: { body: "a,b,c", variables: { v: 0 } }
  cases:
    - { name: list, steps: [{ split: { simple: "${body}", aggregationStrategy: list, steps: [&mark { setBody: { simple: "<${body}>" } }, { setVariable: { name: v, simple: "${body}" } }] } }] }
    - { name: list of nothing, message: { body: [] }, steps: [{ split: { simple: "${body}", aggregationStrategy: list, steps: [*mark] } }] }
    - { name: list in a list, message: { body: [[1, 2], [3]] }, steps: [{ split: { simple: "${body}", aggregationStrategy: list, steps: [{ split: { simple: "${body}", aggregationStrategy: list, steps: [*mark] } }] } }] }
    - { name: text, keep: [CamelSplit*], steps: [{ split: { simple: "${body}", aggregationStrategy: text, steps: [*mark] } }] }
    - { name: latest, steps: [{ split: { simple: "${body}", aggregationStrategy: latest, steps: [*mark] } }] }
    - { name: original, steps: [{ split: { simple: "${body}", aggregationStrategy: original, steps: [*mark] } }] }
    - { name: latest with a failure, steps: [{ split: { simple: "${body}", aggregationStrategy: latest, steps: [&fail-b { filter: { simple: "${body} == 'b'", steps: [*io] } }, *mark] } }] }
    - { name: list with stopOnException, steps: [{ split: { simple: "${body}", aggregationStrategy: list, stopOnException: true, steps: [*fail-b, *mark] } }] }
    - { name: parallel, unordered: [logs], steps: [{ split: { simple: "${body}", parallelProcessing: true, steps: [*mark, { log: "${body} ${exchangeProperty.CamelSplitIndex}/${exchangeProperty.CamelSplitSize}" }] } }] }
    - { name: parallel with a failure, unordered: [logs], steps: [{ split: { simple: "${body}", parallelProcessing: true, steps: [*fail-b, { log: "${body}" }] } }, *after] }
    - { name: parallel of nothing, message: { body: [] }, steps: [{ split: { simple: "${body}", parallelProcessing: true, steps: [*mark] } }, *after] }
    - { name: parallel keeps the order, message: { body: [200, 100, 0] }, steps: [{ split: { simple: "${body}", parallelProcessing: true, aggregationStrategy: list, steps: [&wait { delay: { simple: "${body}" } }] } }] }
    - { name: parallel with a timeout, message: { body: [0, 700, 1] }, steps: [{ split: { simple: "${body}", parallelProcessing: true, timeout: 300, aggregationStrategy: list, steps: [*wait] } }] }
    - { name: a timeout in sequence, steps: [{ split: { simple: "${body}", timeout: 300, steps: [*mark] } }] }

- name: in a transaction
  database: { kind: sqlite, setup: "CREATE TABLE t (id int)" }
  message: { body: in }
  cases:
    - { name: a branch shares it, steps: [{ transacted: {} }, &insert { to: "sql:INSERT INTO t VALUES (1)" }, { multicast: { steps: [&read { to: "sql:SELECT id FROM t" }] } }] }
    - { name: a parallel branch does not, differs: parallel-transaction, steps: [{ transacted: {} }, *insert, { multicast: { parallelProcessing: true, steps: [*read] } }] }
    - { name: a breaker shares it, steps: [{ transacted: {} }, *insert, { circuitBreaker: { steps: [*read] } }] }
    - { name: a breaker with a timeout does not, differs: parallel-transaction, steps: [{ transacted: {} }, *insert, { circuitBreaker: { resilience4jConfiguration: { timeoutEnabled: true, timeoutDuration: 9000 }, steps: [*read] } }] }
    - name: a queue that the sender waits for does not
      differs: parallel-transaction
      routes: [{ from: { uri: "seda:read", steps: [*read] } }]
      steps: [{ transacted: {} }, *insert, { to: "seda:read" }]
