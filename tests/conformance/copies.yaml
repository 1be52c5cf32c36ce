# Options of the steps that make copies: `shareUnitOfWork`, a strategy on `pollEnrich`, `multipleConsumers`.

- name: shareUnitOfWork
  message: { body: "a,b,c" }
  cases:
    - name: with no failure
      steps: [split: { simple: "${body}", shareUnitOfWork: true, steps: [&say { log: "part ${body}" }] }, &after { log: "after ${body}" }]
    - name: with a failure
      steps: [&split { split: { simple: "${body}", shareUnitOfWork: true, steps: [&check { validate: { simple: "${body} != 'b'" } }, *say] } }, *after]
    - name: with a dead letter channel
      routes: [&dead { errorHandler: { deadLetterChannel: { deadLetterUri: "log:dead?plain=true", useOriginalMessage: true } } }]
      steps: [*split, *after]
    - name: with a handled failure
      routes: [&handled { onException: { exception: [java.lang.Exception], handled: { constant: true }, steps: [setBody: { constant: sorry }] } }]
      steps: [*split, *after]
    - name: with stopOnException
      routes: [*dead]
      steps: [split: { simple: "${body}", shareUnitOfWork: true, stopOnException: true, steps: [*check, *say] }, *after]
    - name: with a strategy
      routes: [*handled]
      steps: [split: { simple: "${body}", shareUnitOfWork: true, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.StringAggregationStrategy", steps: [*check, *say] }, *after]
    - name: in a multicast
      routes: [*dead]
      steps: [multicast: { shareUnitOfWork: true, steps: [pipeline: { steps: [setBody: { constant: b }, *check] }, *say] }, *after]
    - name: in a list of recipients
      routes: [*dead, from: { uri: "direct:b", steps: [setBody: { constant: b }, *check] }]
      steps: [recipientList: { constant: "direct:b,log:c?plain=true", shareUnitOfWork: true }, *after]
    - name: in a multicast with a handled failure
      routes: [*handled]
      steps: [multicast: { shareUnitOfWork: true, steps: [pipeline: { steps: [setBody: { constant: b }, *check] }, *say] }, *after]
    - name: with a completion
      routes: [onCompletion: { steps: [log: "completed ${body}"] }]
      steps: [split: { simple: "${body}", shareUnitOfWork: true, steps: [*say] }, *after]

- name: a strategy on pollEnrich
  message: { body: in, headers: { mine: 1 } }
  routes: [from: { uri: "direct:fill", steps: [removeHeaders: "*", setHeader: { name: theirs, constant: 2 }, setBody: { constant: polled }, to: "seda:q?exchangePattern=InOnly&waitForTaskToComplete=Never"] }]
  cases:
    - name: with a message
      script: [send: { to: "direct:fill" }, send: { body: in, headers: { mine: 1 } }]
      cases: &strategies
        - { name: latest, steps: [pollEnrich: { constant: "seda:q", timeout: 100, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy" }] }
        - { name: original, steps: [pollEnrich: { constant: "seda:q", timeout: 100, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy" }] }
        - { name: bodies, steps: [pollEnrich: { constant: "seda:q", timeout: 100, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy" }, log: "${exchangeProperty.CamelGroupedExchange.size()}"] }
        - { name: text, steps: [pollEnrich: { constant: "seda:q", timeout: 100, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.StringAggregationStrategy" }, log: "${exchangeProperty.CamelGroupedExchange}"] }
    - { name: with none, cases: *strategies }

- name: multipleConsumers
  unordered: [logs]
  routes:
    - from: { uri: "seda:news?multipleConsumers=true", steps: [log: "one ${body}", setBody: { constant: one }] }
    - from: { uri: "seda:news?multipleConsumers=true", steps: [log: "two ${body}", setBody: { constant: two }] }
  cases:
    - { name: each gets a copy, steps: [to: "seda:news"], script: [send: { body: a, pattern: InOnly }, send: { body: b, pattern: InOnly }, wait: { logs: 4 }] }
    - { name: the last replies, steps: [to: "seda:news?multipleConsumers=true"], message: { body: a } }
    - name: one fails
      routes:
        - from: { uri: "seda:news?multipleConsumers=true", steps: [throwException: { exceptionType: java.io.IOException, message: io }] }
        - from: { uri: "seda:news?multipleConsumers=true", steps: [log: "two ${body}"] }
      steps: [to: "seda:news"]
      message: { body: a }
    - name: on only one of them
      routes: [from: { uri: "seda:news?multipleConsumers=true", steps: [log: one] }, from: { uri: "seda:news", steps: [log: two] }]
    - name: a single one replies
      routes: [from: { uri: "seda:news?multipleConsumers=true", steps: [setBody: { constant: one }] }]
      steps: [to: "seda:news?multipleConsumers=true"]
      message: { body: a }
