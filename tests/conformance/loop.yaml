# `loop` and `loadBalance`.

- name: loop
  message: { body: in, headers: { n: "2", big: { Long: 2 }, half: 2.5 } }
  keep: [CamelLoop*]
  cases:
    - { name: a count, steps: [{ loop: { constant: 3, steps: [&turn { setBody: { simple: "${body} ${exchangeProperty.CamelLoopIndex}/${exchangeProperty.CamelLoopSize}" } }] } }, &after { log: "after ${body}" }] }
    - { name: a count in text, steps: [{ loop: { header: n, steps: [*turn] } }] }
    - { name: a Long, steps: [{ loop: { header: big, steps: [*turn] } }] }
    - { name: a fraction, steps: [{ loop: { header: half, steps: [*turn] } }] }
    - { name: no number, steps: [{ loop: { simple: "${body}", steps: [*turn] } }] }
    - { name: no count, steps: [{ loop: { header: none, steps: [*turn] } }, *after] }
    - { name: zero, steps: [{ loop: { constant: 0, steps: [*turn] } }, *after] }
    - { name: negative, steps: [{ loop: { constant: -1, steps: [*turn] } }, *after] }
    - { name: the count is read once, steps: [{ loop: { header: n, steps: [*turn, { setHeader: { name: n, constant: 5 } }] } }] }
    - { name: copies, steps: [{ loop: { constant: 3, copy: true, steps: [*turn, *after, { setVariable: { name: "v${exchangeProperty.CamelLoopIndex}", constant: set } }] } }] }
    - { name: doWhile, steps: [{ loop: { doWhile: true, simple: "${body.length()} < 9", steps: [*turn] } }] }
    - { name: doWhile never, steps: [{ loop: { doWhile: true, simple: "${body} == 'x'", steps: [*turn] } }, *after] }
    - { name: doWhile reads the last copy, steps: [{ loop: { doWhile: true, copy: true, simple: "${body} != 'in 2/'", steps: [*turn, *after] } }] }
    - { name: nested, steps: [{ loop: { constant: 2, steps: [{ loop: { constant: 3, steps: [{ log: inner }] } }, *turn] } }] }
    - { name: a stop, steps: [{ loop: { constant: 3, steps: [*turn, { stop: {} }] } }, *after] }
    - { name: a failure, steps: [{ loop: { constant: 3, steps: [*turn, &io { throwException: { exceptionType: java.io.IOException, message: io } }] } }, *after] }
    - { name: a failed copy, steps: [{ loop: { constant: 3, copy: true, steps: [*turn, *io] } }, *after] }
    - name: a continued failure
      routes: [{ onException: { exception: [java.io.IOException], continued: { constant: true } } }]
      steps: [{ loop: { constant: 2, steps: [*io, *turn] } }, *after]
    - name: only the failed step is retried
      routes: &retry [{ errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } } }]
      steps: [{ loop: { constant: 2, steps: [*after, *io] } }]
    - { name: no steps, steps: [{ loop: { constant: 2 } }] }

- name: loadBalance
  script: &six [{ send: { body: a } }, { send: { body: b } }, { send: { body: a } }, { send: { body: c } }, { send: { body: d } }, { send: { body: b } }]
  cases:
    - { name: in turn, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, steps: &three [&one { setBody: { simple: "${body}1" } }, &two { setBody: { simple: "${body}2" } }, { pipeline: { steps: [*one, *two] } }] } }, *after] }
    - { name: at random, steps: [{ loadBalance: { randomLoadBalancer: {}, steps: [*one, *one] } }] }
    - { name: by key, steps: [{ loadBalance: { stickyLoadBalancer: { correlationExpression: { simple: "${body}" } }, steps: *three } }] }
    - { name: by a null key, steps: [{ loadBalance: { stickyLoadBalancer: { correlationExpression: { header: none } }, steps: *three } }] }
    - { name: by share, steps: [{ loadBalance: { weightedLoadBalancer: { distributionRatio: "3, 1,0", roundRobin: true }, steps: *three } }] }
    - { name: by share at random, steps: [{ loadBalance: { weightedLoadBalancer: { distributionRatio: "0:2:0", distributionRatioDelimiter: ":" }, steps: *three } }] }
    - { name: the steps after one with none, steps: [{ loadBalance: { roundRobinLoadBalancer: {} } }, *one, *two] }
    - { name: failover, steps: [{ loadBalance: { failoverLoadBalancer: {}, steps: [&fail { pipeline: { steps: [{ log: "failing on ${body}" }, { setHeader: { name: failed, constant: it } }, *io] } }, *one, *two] } }] }
    - { name: failover in turn, steps: [{ loadBalance: { failoverLoadBalancer: { roundRobin: true }, steps: [*one, *fail, *two, *fail] } }] }
    - { name: sticky failover, steps: [{ loadBalance: { failoverLoadBalancer: { sticky: true }, steps: [*fail, &picky { pipeline: { steps: [{ validate: { simple: "${body} != 'c'" } }, *one] } }, *two] } }] }
    - { name: sticky failover goes round, steps: [{ loadBalance: { failoverLoadBalancer: { sticky: true, roundRobin: true }, steps: [{ validate: { simple: "${body} == 'c'" } }, *picky] } }] }
    - { name: limited failover in turn, steps: [{ loadBalance: { failoverLoadBalancer: { roundRobin: true, maximumFailoverAttempts: 1 }, steps: [*fail, *fail, *fail, *one] } }] }

- name: one message for loadBalance
  message: { body: in }
  cases:
    - { name: a topic, steps: [{ loadBalance: { topicLoadBalancer: {}, steps: [*one, *after, *after] } }, *after] }
    - { name: a topic ends at a failure, steps: [{ loadBalance: { topicLoadBalancer: {}, steps: [*after, *fail, *after] } }, *after] }
    - { name: a topic's failure is retried twice over, routes: *retry, steps: [{ loadBalance: { topicLoadBalancer: {}, steps: [*after, *fail] } }] }
    - { name: a failure, routes: *retry, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, steps: [*fail, *after] } }, *after] }
    - { name: all fail, steps: [{ loadBalance: { failoverLoadBalancer: {}, steps: [*fail, *fail] } }, *after] }
    - { name: round and round, steps: [{ loadBalance: { failoverLoadBalancer: { roundRobin: true, maximumFailoverAttempts: 4 }, steps: [*fail, *fail] } }] }
    - { name: no attempts, steps: [{ loadBalance: { failoverLoadBalancer: { maximumFailoverAttempts: 0 }, steps: [*fail, *one] } }] }
    - { name: a listed class, steps: [{ loadBalance: { failoverLoadBalancer: { exception: [java.lang.Exception] }, steps: [*fail, *one] } }] }
    - { name: another class, steps: [{ loadBalance: { failoverLoadBalancer: { exception: [java.lang.RuntimeException] }, steps: [*fail, *one] } }] }
    - name: retries come before failover
      routes: *retry
      peer: [{ status: 500 }, { status: 500 }, { body: second }]
      steps: [{ loadBalance: { failoverLoadBalancer: {}, steps: [{ to: "http://<peer>/1" }, { to: "http://<peer>/2" }] } }]
    - name: a handled failure does not fail over
      routes: [{ onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [{ log: clause }] } }]
      steps: [{ loadBalance: { failoverLoadBalancer: {}, steps: [*fail, *after] } }, *after]
    - { name: no balancer, steps: [{ loadBalance: { steps: [*one] } }] }
    - { name: no steps, steps: [{ loadBalance: { roundRobinLoadBalancer: {} } }], differs: ignored-mistakes }
    - { name: two balancers, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, topicLoadBalancer: {}, steps: [*one] } }] }
    - { name: one inside another, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, steps: [{ loadBalance: { roundRobinLoadBalancer: {}, steps: [*one] } }] } }] }
    - { name: too few shares, steps: [{ loadBalance: { weightedLoadBalancer: { distributionRatio: "1" }, steps: [*one, *two] } }] }
    - { name: a share that is no number, steps: [{ loadBalance: { weightedLoadBalancer: { distributionRatio: "1,x" }, steps: [*one, *two] } }] }
    - { name: no key, steps: [{ loadBalance: { stickyLoadBalancer: {}, steps: [*one] } }] }
