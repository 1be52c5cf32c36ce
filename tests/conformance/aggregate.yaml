# aggregate. tests/it/holding.rs has the exact times, the shutdown and what consumers settle.

- name: strategies
  script: &three
    - { send: { body: a, headers: { id: k, n: 1 }, variables: { v: 1 } } }
    - { send: { headers: { id: k, n: 2 } } }
    - { send: { body: c, headers: { id: k, n: 3, last: true }, variables: { v: 3 } } }
    - { wait: { logs: 1 } }
  keep: [CamelAggregated*]
  cases:
    - name: texts
      routes: &joined [{ beans: [{ name: joined, type: org.apache.camel.processor.aggregate.StringAggregationStrategy, properties: { delimiter: "+" } }] }]
      steps:
        - aggregate:
            <<: &by-id { correlationExpression: { header: id }, aggregationStrategy: "#joined" }
            completionSize: 3
            steps: &show
              - log: "${body} n=${header.n} v=${variable.v} size=${exchangeProperty.CamelAggregatedSize} by=${exchangeProperty.CamelAggregatedCompletedBy} key=${exchangeProperty.CamelAggregatedCorrelationKey} timeout=${exchangeProperty.CamelAggregatedTimeout} ${routeId}"
        - setBody: { simple: "taken ${body}" }
    - name: latest
      steps: [{ aggregate: { <<: &latest { correlationExpression: { header: id }, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy" }, completionSize: 3, steps: *show } }]
    - name: bodies
      steps:
        - aggregate:
            <<: &bodies { correlationExpression: { header: id }, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy" }
            completionSize: 3
            steps: [{ marshal: { json: {} } }, { log: "${body} n=${header.n} ${header.CamelAggregatedSize} ${exchangeProperty.CamelGroupedExchange}" }]
    - name: messages
      steps:
        - aggregate:
            correlationExpression: { header: id }
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedMessageAggregationStrategy"
            completionSize: 3
            steps: [{ log: "${body.size()} ${body[2].getBody()} ${body[1].getHeader('n')} n=${header.n} v=${variable.v}" }]
    - name: exchanges
      steps:
        - aggregate:
            correlationExpression: { header: id }
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedExchangeAggregationStrategy"
            completionSize: 3
            steps: [{ log: "${body.size()} ${body[2].getVariable('v')} ${body[0].getMessage().getBody()} n=${header.n}" }]
    - name: original
      differs: late-failure
      script: [{ send: { body: a, headers: { id: k } } }]
      steps: [{ aggregate: { correlationExpression: { header: id }, aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy", completionSize: 1, steps: *show } }]
    - { name: with the steps after it, routes: *joined, steps: [{ aggregate: { <<: *by-id, completionSize: 3 } }, { log: "${body}" }] }
    - { name: a bare bean name, routes: *joined, steps: [{ aggregate: { <<: *by-id, aggregationStrategy: joined, completionSize: 3, parallelProcessing: true, optimisticLocking: true, discardOnAggregationFailure: true, steps: *show } }] }

- name: completion
  routes: *joined
  script: *three
  cases:
    - { name: by timeout, steps: [{ aggregate: { <<: *by-id, completionTimeout: 2s, completionTimeoutCheckerInterval: 50, steps: *show } }] }
    - { name: by timeout of the latest, steps: [{ aggregate: { <<: *latest, completionTimeoutExpression: { simple: "200${header.n}" }, completionTimeoutCheckerInterval: 50, steps: *show } }] }
    - { name: by interval, steps: [{ aggregate: { <<: *by-id, completionInterval: 2500, steps: *show } }] }
    - { name: by size before timeout, steps: [{ aggregate: { <<: *by-id, completionSize: 3, completionTimeout: 1m, steps: *show } }] }
    - { name: by a size in the first message, steps: [{ aggregate: { <<: *by-id, completionSize: 9, completionSizeExpression: { simple: "${sum(${header.n},2)}" }, steps: *show } }] }
    - { name: by a fixed size where the expression is null, steps: [{ aggregate: { <<: *by-id, completionSize: 3, completionSizeExpression: { header: none }, steps: *show } }] }
    - { name: by a predicate on the latest, steps: [{ aggregate: { <<: *latest, completionPredicate: &last { simple: "${header.last} == true" }, steps: *show } }] }
    - { name: by a predicate that sees only the first, steps: [{ aggregate: { <<: *by-id, completionPredicate: *last, completionSize: 3, steps: *show } }] }
    - { name: by an eager predicate, steps: [{ aggregate: { <<: *by-id, completionPredicate: *last, eagerCheckCompletion: true, completionSize: 3, steps: *show } }] }
    - { name: by a predicate on the size, steps: [{ aggregate: { <<: *by-id, completionPredicate: { simple: "${exchangeProperty.CamelAggregatedSize} == 3" }, steps: *show } }] }
    - { name: by a predicate on what is gathered, steps: [{ aggregate: { <<: *bodies, completionPredicate: { simple: "${exchangeProperty.CamelGroupedExchange.size()} == 2" }, steps: [{ log: "${body[1]}" }] } }] }

- name: several groups
  routes: *joined
  cases:
    - name: by key
      steps: [&pairs { aggregate: { <<: *by-id, completionSize: 2, forceCompletionOnStop: false, steps: *show } }]
      script: [&a1 { send: { body: a, headers: { id: 1 } } }, &b2 { send: { body: b, headers: { id: 2 } } }, &c2 { send: { body: c, headers: { id: "2" } } }, &d1 { send: { body: d, headers: { id: 1 } } }, { wait: { logs: 2 } }]
    - name: a new one completes the last
      steps: [{ aggregate: { <<: *by-id, completionSize: 9, completionOnNewCorrelationGroup: true, forceCompletionOnStop: true, steps: *show } }]
      script: [*a1, *b2, *c2, *d1, { wait: { logs: 2 } }]
    - name: a signal completes all
      steps: [*pairs]
      script: [*a1, *b2, { send: { body: signal, headers: { CamelAggregationCompleteAllGroups: true } } }, { wait: { logs: 2 } }]
    - name: a signal in a property
      steps: [*pairs]
      script: [*a1, { send: { body: signal, properties: { CamelAggregationCompleteAllGroups: true } } }, { wait: { logs: 1 } }]
    - name: a signal that joins its group
      steps: [*pairs]
      script: [*a1, { send: { body: signal, headers: { id: 2, CamelAggregationCompleteAllGroupsInclusive: true } } }, { wait: { logs: 2 } }]
    - name: only a strategy can complete the current group
      steps: [*pairs]
      script: [{ send: { body: a, headers: { id: 1 }, properties: { CamelAggregationCompleteCurrentGroup: true } } }, *d1, { wait: { logs: 1 } }]
    - name: a closed key
      steps: [{ aggregate: { <<: *by-id, completionSize: 1, closeCorrelationKeyOnCompletion: 100, steps: *show } }]
      script: [*a1, *d1, *b2, { wait: { logs: 2 } }]
    - name: one that times out is dropped
      steps: [{ aggregate: { <<: *by-id, completionSize: 2, completionTimeout: 2000, completionTimeoutCheckerInterval: 50, discardOnCompletionTimeout: true, steps: *show } }]
      script: [*a1, { wait: { millis: 4000 } }, *d1, *d1, { wait: { logs: 1 } }]
    - name: of one poll
      files: { in/a.txt: a, in/b.csv: b, in/c.txt: c }
      routes:
        - beans: [{ name: joined, type: org.apache.camel.processor.aggregate.StringAggregationStrategy }]
        - from:
            uri: "file:<dir>/in?initialDelay=0&sortBy=file:name"
            steps: [{ aggregate: { <<: *by-id, correlationExpression: { simple: "${file:ext}" }, completionFromBatchConsumer: true, steps: [{ log: "${body} ${exchangeProperty.CamelAggregatedCompletedBy}" }] } }]
      script: [{ wait: { logs: 2 } }, { wait: { gone: in/a.txt } }, { wait: { gone: in/c.txt } }]
    - name: of the parts of a split
      steps: [{ split: { simple: "${body}", steps: [*pairs] } }]
      script: [{ send: { body: "a,b,c,d", headers: { id: 1 } } }, { wait: { logs: 2 } }]

- name: at a shutdown
  routes: *joined
  script: [*a1]
  cases:
    - { name: by default, differs: held-at-stop, steps: [{ aggregate: { <<: *by-id, completionSize: 2, steps: *show } }] }
    - { name: forced, steps: [{ aggregate: { <<: *by-id, completionSize: 2, forceCompletionOnStop: true, steps: *show } }] }
    - { name: not forced, steps: [*pairs] }
    - { name: with completeAllOnStop, steps: [{ aggregate: { <<: *by-id, completionTimeout: 2000, completeAllOnStop: true, steps: *show } }] }
    - { name: where late groups are dropped, steps: [{ aggregate: { <<: *by-id, completionTimeout: 1m, discardOnCompletionTimeout: true, steps: *show } }] }

- name: failures
  routes: *joined
  cases:
    - { name: no key, steps: [*pairs], script: [{ send: { body: a } }, { send: { body: a, headers: { id: " " } } }] }
    - { name: no key ignored, message: { body: a }, steps: [{ aggregate: { <<: *by-id, completionSize: 1, ignoreInvalidCorrelationKeys: true, steps: *show } }, { log: next }] }
    - name: in the steps stay away from the sender
      steps: [&failing { aggregate: { <<: *by-id, completionSize: 1, steps: [{ log: "try ${body}" }, { throwException: { exceptionType: java.io.IOException, message: io } }] } }]
      script: [*a1, { wait: { logs: 1 } }]
    - name: in the steps go to the error handler
      routes:
        - beans: [{ name: joined, type: org.apache.camel.processor.aggregate.StringAggregationStrategy }]
        - onException: { exception: [java.io.IOException], handled: { constant: true }, redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }, steps: [{ log: "handled ${body}" }] }
      steps: [*failing]
      script: [*a1, { wait: { log: handled } }]
    - name: in the predicate
      differs: failed-aggregation
      steps: [{ aggregate: { <<: *by-id, completionSize: 3, forceCompletionOnStop: true, completionPredicate: { simple: "${exchangeProperty.CamelAggregatedSize} == 2 && ${body.nothing()} == 1" }, steps: *show } }]
      script: [*a1, *d1]
    - name: of a group keep its file
      differs: held-input
      files: { in/a.txt: a }
      routes:
        - beans: [{ name: joined, type: org.apache.camel.processor.aggregate.StringAggregationStrategy }]
        - from: { uri: "file:<dir>/in?initialDelay=0&moveFailed=failed", steps: [{ setHeader: { name: id, constant: k } }, *failing] }
      script: [{ wait: { logs: 1 } }, { wait: { gone: in/a.txt } }]

- name: mistakes
  routes: *joined
  message: { body: a, headers: { id: 1 } }
  cases:
    - { name: no completion, steps: [{ aggregate: { <<: *by-id, steps: *show } }] }
    - { name: no key, steps: [{ aggregate: { aggregationStrategy: "#joined", completionSize: 1, steps: *show } }] }
    - { name: no strategy, steps: [{ aggregate: { correlationExpression: { header: id }, completionSize: 1, steps: *show } }] }
    - { name: no steps, steps: [{ aggregate: { <<: *by-id, completionSize: 1 } }] }
    - { name: a timeout and an interval, steps: [{ aggregate: { <<: *by-id, completionTimeout: 1, completionInterval: 1, steps: *show } }] }
    - { name: batches and discarding, steps: [{ aggregate: { <<: *by-id, completionFromBatchConsumer: true, discardOnAggregationFailure: true, steps: *show } }] }
    - name: a repository
      differs: held-at-stop
      steps: [{ aggregate: { <<: *by-id, completionSize: 2, aggregationRepository: "#class:org.apache.camel.processor.aggregate.MemoryAggregationRepository", steps: *show } }]
