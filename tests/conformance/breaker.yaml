# circuitBreaker. The recordings come from a 4.18 build of camel-resilience4j, which reads
# `waitDurationInOpenState` and `slowCallDurationThreshold` as seconds where 4.22 reads
# milliseconds, so these cases hold under either. That build also hides from the fallback why a call
# was skipped or cut off. tests/it/patterns.rs has the exact times and those exceptions.

- name: one call
  keep: &keep [CamelCircuitBreaker*, CamelExceptionCaught]
  message: { body: in, headers: { h: 0 }, variables: { v: 0 } }
  cases:
    - name: succeeds
      steps:
        - circuitBreaker:
            steps: [&change { pipeline: { steps: [{ setBody: { constant: changed } }, { setHeader: { name: h, constant: 1 } }, { setVariable: { name: v, constant: 1 } }, { setProperty: { name: p, constant: 1 } }] } }]
            onFallback: &fallback { steps: [{ log: "fallback ${body} ${header.h} ${variable.v} ${exception.message}" }] }
        - &after { log: "after ${body}" }
    - { name: the changes of a failed call are dropped, steps: [{ circuitBreaker: { steps: [*change, &io { throwException: { exceptionType: java.io.IOException, message: io } }], onFallback: *fallback } }, *after] }
    - { name: a checked exception with no fallback, steps: [{ circuitBreaker: { steps: [*change, *io] } }, *after] }
    - { name: an unchecked one, steps: [{ circuitBreaker: { steps: [&state { throwException: { exceptionType: java.lang.IllegalStateException, message: state } }] } }, *after] }
    - { name: the fallback among the steps, steps: [{ circuitBreaker: { steps: [*io, { onFallback: *fallback }] } }, *after] }
    - { name: an empty fallback, steps: [{ circuitBreaker: { steps: [*state], onFallback: { steps: [] } } }, *after] }
    - { name: the fallback fails, steps: [{ circuitBreaker: { steps: [*io], onFallback: { steps: [*change, *state] } } }, *after] }
    - { name: the fallback stops, steps: [{ circuitBreaker: { steps: [*io], onFallback: { steps: [{ stop: {} }] } } }, *after] }
    - { name: the call stops, steps: [{ circuitBreaker: { steps: [*change, { stop: {} }], onFallback: *fallback } }, *after] }
    - { name: a removed variable, steps: [{ circuitBreaker: { steps: [{ removeVariable: { name: v } }, { removeHeader: { name: h } }] } }] }
    - { name: one inside another, steps: [{ circuitBreaker: { steps: [{ circuitBreaker: { steps: [*state] } }], onFallback: *fallback } }] }
    - { name: caught outside, steps: [{ doTry: { steps: [{ circuitBreaker: { steps: [*io] } }], doCatch: [{ exception: [java.io.IOException], steps: [*after] }] } }] }
    - { name: no steps, steps: [{ circuitBreaker: { onFallback: *fallback } }] }
    - { name: the steps after one with none, steps: [{ circuitBreaker: {} }, *change, *state] }
    - { name: ignored, steps: [{ circuitBreaker: { resilience4jConfiguration: { ignoreException: [java.io.IOException] }, steps: [*change, *io], onFallback: *fallback } }, *after] }
    - { name: not recorded, steps: [{ circuitBreaker: { resilience4jConfiguration: { recordException: [java.io.IOException] }, steps: [*state], onFallback: *fallback } }, *after] }
    - { name: recorded, steps: [{ circuitBreaker: { resilience4jConfiguration: { recordException: [java.io.IOException] }, steps: [*io], onFallback: *fallback } }, *after] }
    - { name: in time, steps: [{ circuitBreaker: { resilience4jConfiguration: { timeoutEnabled: true }, steps: [*change] } }] }
    - { name: fails in time, steps: [{ circuitBreaker: { resilience4jConfiguration: { timeoutEnabled: true }, steps: [*state], onFallback: *fallback } }] }
    - { name: late, steps: [{ circuitBreaker: { resilience4jConfiguration: &late { timeoutEnabled: true, timeoutDuration: 50 }, steps: [&slow { delay: { constant: 2000 } }] } }, *after] }
    - { name: late with a fallback, keep: [CamelCircuitBreaker*], ignore: [CamelExceptionCaught], steps: [{ circuitBreaker: { resilience4jConfiguration: *late, steps: [*slow], onFallback: { steps: [*after] } } }] }
    - { name: a duration alone sets no limit, steps: [{ circuitBreaker: { resilience4jConfiguration: { timeoutDuration: 50 }, steps: [*slow] } }] }
    - { name: a full bulkhead, steps: [{ circuitBreaker: { resilience4jConfiguration: { bulkheadEnabled: true, bulkheadMaxConcurrentCalls: 0 }, steps: [*change] } }] }
    - { name: a bulkhead with room, steps: [{ circuitBreaker: { resilience4jConfiguration: { bulkheadEnabled: true, bulkheadMaxWaitDuration: 10 }, steps: [*change] } }] }
    - { name: two with one id, steps: [{ circuitBreaker: { id: same, steps: [*change] } }, { circuitBreaker: { id: same, steps: [*change] } }] }
    - { name: a rate of zero, steps: [{ circuitBreaker: { resilience4jConfiguration: { failureRateThreshold: 0 }, steps: [*change] } }] }
    - { name: a rate over a hundred, steps: [{ circuitBreaker: { resilience4jConfiguration: { slowCallRateThreshold: 101 }, steps: [*change] } }] }
    - { name: an empty window, steps: [{ circuitBreaker: { resilience4jConfiguration: { slidingWindowSize: 0 }, steps: [*change] } }] }
    - { name: an unknown option, steps: [{ circuitBreaker: { resilience4jConfiguration: { windowSize: 2 }, steps: [*change] } }] }
    - { name: an unknown exception, steps: [{ circuitBreaker: { resilience4jConfiguration: { recordException: [org.example.Mine] }, steps: [*change] } }] }
    - { name: inheritErrorHandler, steps: [{ circuitBreaker: { inheritErrorHandler: true, steps: [*change] } }] }

- name: error handlers
  message: { body: in }
  routes:
    - onException: { exception: [java.lang.Exception], redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }, handled: { constant: true }, steps: [{ log: handled }] }
    - from: { uri: "direct:watched", steps: [*io] }
    - route: { errorHandler: { noErrorHandler: {} }, from: { uri: "direct:bare", steps: [&try { log: attempt }, *io] } }
    - route:
        errorHandler: { noErrorHandler: {} }
        from: { uri: "direct:guarded", steps: [{ filter: { constant: true, steps: [{ circuitBreaker: { steps: [*try, *io], onFallback: { steps: [*state] } } }] } }] }
  cases:
    - { name: have no say, steps: [{ circuitBreaker: { steps: [*try, *io] } }, *after] }
    - { name: unless inherited, steps: [{ circuitBreaker: { inheritErrorHandler: true, steps: [*try, *io] } }, *after] }
    - { name: nor in the fallback, steps: [{ circuitBreaker: { steps: [*try, *io], onFallback: { steps: [*state] } } }, *after] }
    - { name: nor in a split inside, steps: [{ circuitBreaker: { steps: [{ split: { simple: "${body}", steps: [*try, *io] } }], onFallback: *fallback } }, *after] }
    - { name: unless another step holds it, steps: [{ filter: { constant: true, steps: [{ circuitBreaker: { steps: [*try, *io] } }] } }, *after] }
    - { name: a called route has its own, steps: [{ circuitBreaker: { steps: [{ to: "direct:watched" }], onFallback: *fallback } }, *after] }
    - { name: a called route with none, steps: [{ circuitBreaker: { steps: [{ to: "direct:bare" }], onFallback: *fallback } }, *after] }
    - { name: a caller retries a failed fallback, steps: [{ to: "direct:guarded" }, *after] }
    - { name: work after a fallback, steps: [{ circuitBreaker: { steps: [*io], onFallback: *fallback } }, { to: "direct:bare" }] }

# Each word of the body is a call: `x` fails, `i` fails in another way, and a number waits first.
- name: calls
  ignore: [replies]
  routes:
    - from:
        uri: direct:in
        steps:
          - split:
              simple: "${body}"
              steps:
                - choice:
                    when: [{ simple: "${body} startsWith 'wait'", steps: [{ delay: { constant: 1100 } }] }]
                    otherwise: { steps: [{ to: "direct:call" }, { log: "${body} ${exchangeProperty.CamelCircuitBreakerState} ${exchangeProperty.CamelCircuitBreakerResponseFromFallback}" }] }
    - from:
        uri: direct:call
        steps:
          - circuitBreaker:
              resilience4jConfiguration: { ignoreException: [java.lang.IllegalStateException], failureRateThreshold: "{{rate:50}}" }
              steps:
                - filter: { simple: "${body} == 'x'", steps: [*io] }
                - filter: { simple: "${body} == 'i'", steps: [*state] }
                - filter: { simple: "${body} == 'slow'", steps: [{ delay: { constant: 1100 } }] }
              onFallback: { steps: [{ setHeader: { name: fell, constant: true } }] }
  cases:
    - { name: a hundred are needed, message: { body: "x,x,x,ok" } }
    - { name: opens on the second, message: { body: "x,x,ok" }, properties: &two { camel.resilience4j.slidingWindowSize: 4, camel.resilience4j.minimumNumberOfCalls: 2 } }
    - { name: a success can open it, message: { body: "x,ok,ok" }, properties: *two }
    - { name: the window slides, message: { body: "ok,ok,x,ok,ok,ok,x,x,ok" }, properties: *two }
    - { name: ignored calls do not count, message: { body: "i,i,x,i,x,ok" }, properties: *two }
    - { name: the window caps the minimum, message: { body: "x,x,ok" }, properties: { camel.resilience4j.sliding-window-size: 2 } }
    - { name: the step's own rate wins, message: { body: "ok,x,x,x,ok" }, properties: { rate: 66.7, camel.resilience4j.failureRateThreshold: 10, camel.resilience4j.minimumNumberOfCalls: 2 } }
    - { name: a trial closes it, message: { body: "x,x,wait,ok,x,ok" }, properties: { camel.resilience4j.minimumNumberOfCalls: 2, camel.resilience4j.waitDurationInOpenState: 1, camel.resilience4j.permittedNumberOfCallsInHalfOpenState: 1 } }
    - { name: trials open it again, message: { body: "x,x,wait,ok,i,x" }, properties: { camel.resilience4j.minimumNumberOfCalls: 2, camel.resilience4j.waitDurationInOpenState: 1, camel.resilience4j.permittedNumberOfCallsInHalfOpenState: 3 } }
    - { name: slow calls open it, message: { body: "slow,ok" }, properties: { camel.resilience4j.minimumNumberOfCalls: 1, camel.resilience4j.slowCallDurationThreshold: 1 } }
    - { name: seconds slide out, message: { body: "x,wait,x" }, properties: { camel.resilience4j.minimumNumberOfCalls: 2, camel.resilience4j.slidingWindowType: TIME_BASED, camel.resilience4j.slidingWindowSize: 1 } }
    - { name: seconds hold many calls, message: { body: "x,x,x,x,ok" }, properties: { camel.resilience4j.minimumNumberOfCalls: 4, camel.resilience4j.slidingWindowType: TIME_BASED, camel.resilience4j.slidingWindowSize: 3 } }

- name: open
  keep: *keep
  script: [{ send: { body: first } }, { send: { body: second } }]
  properties: { camel.resilience4j.minimumNumberOfCalls: 1 }
  cases:
    - { name: with a fallback, ignore: [CamelExceptionCaught], steps: [{ circuitBreaker: { steps: [*state], onFallback: { steps: [*after] } } }] }
    - { name: with none, differs: breaker-open, steps: [{ circuitBreaker: { steps: [*state] } }, *after] }
    - { name: told to fail, keep: [messages], steps: [{ circuitBreaker: { id: erp, resilience4jConfiguration: { throwExceptionWhenHalfOpenOrOpenState: true }, steps: [*state] } }, *after] }
    - { name: told to go on, steps: [{ circuitBreaker: { resilience4jConfiguration: { throwExceptionWhenHalfOpenOrOpenState: false }, steps: [*state] } }, *after] }
