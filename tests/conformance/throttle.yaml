# throttle, seen through its rejections. tests/it/patterns.rs has the exact waits.

- name: three messages
  script: [{ send: { body: a, headers: { n: 1 } } }, { send: { body: b, headers: { n: 2 } } }, { send: { body: a } }]
  keep: [messages]
  cases:
    - { name: wait, steps: [{ throttle: { constant: 2, timePeriodMillis: 100 } }, &pass { log: "passed ${body}" }] }
    - { name: wait with no thread, steps: [{ throttle: { constant: 1, timePeriodMillis: 50, asyncDelayed: true, callerRunsWhenRejected: false } }, *pass] }
    - { name: are rejected, steps: [{ throttle: { expression: { constant: { expression: "2" } }, timePeriodMillis: 1m, rejectExecution: true } }, *pass] }
    - { name: are all rejected, steps: [{ throttle: { constant: 0, rejectExecution: true } }, *pass] }
    - { name: by key, steps: [{ throttle: { constant: 1, timePeriodMillis: 1m, rejectExecution: true, correlationExpression: { simple: "${body}" } } }, *pass] }
    - { name: bring their limit, steps: [{ throttle: { header: n, timePeriodMillis: 1m, rejectExecution: true } }, *pass] }
    - { name: one at a time, steps: [&one { throttle: { constant: 1, mode: ConcurrentRequests, rejectExecution: true } }, *pass] }
    - { name: that stop, steps: [*one, *pass, { stop: {} }] }
    - { name: that fail, steps: [*one, { throwException: { exceptionType: java.io.IOException, message: io } }] }
    - { name: in a split, message: { body: "a,b" }, steps: [{ split: { constant: "1,2", steps: [*one, *pass] } }] }
    - { name: in a breaker, routes: &gate [{ from: { uri: "direct:gate", steps: [*one, *pass] } }], steps: [{ circuitBreaker: { steps: [&enter { to: "direct:gate" }] } }, *enter] }
    - { name: in a multicast, routes: *gate, steps: [{ multicast: { steps: [*enter, *enter] } }] }
    - { name: keep the permit after a called route, routes: *gate, steps: [*enter, *enter] }

- name: a permit goes with the message to a queue
  routes: [{ from: { uri: "seda:later", steps: [{ delay: { constant: 2000 } }, { log: done }] } }]
  steps: [*one, { to: { uri: "seda:later", pattern: InOnly } }]
  script: [{ send: { body: a } }, { send: { body: b } }, { wait: { log: done } }]

- name: mistakes
  message: { body: a }
  cases:
    - { name: a null limit, steps: [{ throttle: { header: none } }, *pass] }
    - { name: a negative limit, steps: [{ throttle: { constant: -1 } }, *pass] }
    - { name: a limit that is no number, steps: [{ throttle: { simple: "${body}" } }, *pass] }
    - { name: a null key, steps: [{ throttle: { constant: 1, correlationExpression: { header: none } } }, *pass] }
    - { name: no limit, steps: [{ throttle: { timePeriodMillis: 10 } }, *pass] }
    - { name: no period, steps: [{ throttle: { constant: 1, timePeriodMillis: 0 } }, *pass] }
    - { name: no period where none is used, steps: [{ throttle: { constant: 1, timePeriodMillis: 0, mode: ConcurrentRequests } }, *pass] }
    - { name: an unknown mode, differs: ignored-mistakes, steps: [{ throttle: { constant: 1, mode: Some } }, *pass] }
    - { name: steps inside, steps: [{ throttle: { constant: 1, steps: [*pass] } }] }

- name: as the course writes
  message: { body: a, variables: { wait: "20", list: [1] } }
  cases:
    - { name: delay, steps: [{ delay: { asyncDelayed: true, expression: { simple: { expression: "${variable.wait}" } } } }, *pass] }
    - { name: script, steps: [{ script: { expression: { simple: { expression: "${variable.list.size()}" } } } }, *pass] }
    - { name: stop, steps: [{ doTry: { steps: [{ throwException: { exceptionType: java.io.IOException } }], doCatch: [{ exception: [java.io.IOException], steps: [{ stop: {} }] }] } }, *pass] }
