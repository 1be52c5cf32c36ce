# saga, with Camel's service in memory.

- name: a saga
  message: { body: a, headers: { id: 7 } }
  routes:
    - &service { beans: [{ name: sagas, type: org.apache.camel.saga.InMemorySagaService, initMethod: start, properties: { maxRetryAttempts: 2, retryDelayInMilliseconds: 10 } }] }
    - &undo { from: { uri: "direct:undo", steps: [{ log: "undo ${header.part} ${body} ${header.id} ${header.Long-Running-Action}" }] } }
    - &done { from: { uri: "direct:done", steps: [{ log: "done ${header.part}" }] } }
    - from: { uri: "direct:joins", steps: [{ saga: { <<: &both { compensation: "direct:undo", completion: "direct:done" }, option: [{ key: part, simple: "joined ${body}" }] } }, &in { log: "in ${header.Long-Running-Action}" }] }
    - from: { uri: "direct:new", steps: [{ saga: { <<: *both, propagation: REQUIRES_NEW, option: [{ key: part, constant: new }] } }, *in] }
    - from: { uri: "direct:mandatory", steps: [{ saga: { <<: *both, propagation: MANDATORY } }, *in] }
    - from: { uri: "direct:supports", steps: [{ saga: { <<: *both, propagation: SUPPORTS } }, *in] }
    - from: { uri: "direct:outside", steps: [{ saga: { propagation: NOT_SUPPORTED } }, *in] }
    - from: { uri: "direct:never", steps: [{ saga: { propagation: NEVER } }, *in] }
    - from: { uri: "direct:broken", steps: [{ log: broken }, &fail { throwException: { exceptionType: java.io.IOException, message: io } }] }
    - from: { uri: "seda:later", steps: [{ to: "saga:complete" }] }
  cases:
    - { name: completes, steps: [&begin { saga: { <<: *both, option: [{ key: part, expression: { constant: first } }] } }, { to: "direct:joins" }, { setBody: { constant: b } }, { to: "direct:joins" }] }
    - { name: is compensated, steps: [*begin, { to: "direct:joins" }, *fail] }
    - { name: covers the steps before it, steps: [*in, *fail, *begin] }
    - { name: with steps of its own, steps: [{ saga: { <<: *both, sagaService: sagas, steps: [*in] } }] }
    - { name: inside another, steps: [*begin, { to: "direct:new" }, *in, *fail] }
    - { name: is joined or left, steps: [*begin, { to: "direct:mandatory" }, { to: "direct:supports" }, { to: "direct:outside" }, *in] }
    - { name: is absent, steps: [{ to: "direct:supports" }, { to: "direct:outside" }, { to: "direct:never" }, { to: "direct:mandatory" }] }
    - { name: is forbidden, steps: [*begin, { to: "direct:never" }] }
    - { name: in a split, steps: [*begin, { split: { constant: "x,y", steps: [{ to: "direct:joins" }] } }] }
    - { name: whose completion fails, steps: [{ saga: { completion: "direct:broken" } }, { to: "direct:joins" }] }
    - { name: whose compensation fails, steps: [{ saga: { compensation: "direct:broken" } }, *fail] }
    - { name: whose option fails, steps: [{ saga: { <<: *both, option: [{ key: part, simple: "${body.nothing()}" }] } }, *in] }
    - { name: whose failure is handled, routes: [*service, { onException: { exception: [java.io.IOException], handled: { constant: true } } }, *undo, *done], steps: [*begin, *fail] }
    - { name: is completed by hand, steps: [&manual { saga: { <<: *both, completionMode: MANUAL } }, { to: "saga:complete" }, *in] }
    - { name: is compensated by hand, steps: [*manual, { to: "saga:compensate" }] }
    - { name: is completed from a queue, steps: [*manual, { to: { uri: "seda:later", pattern: InOnly } }], script: [{ send: { body: a } }, { wait: { log: done } }] }
    - { name: is ended twice, steps: [*begin, { to: "saga:compensate" }] }
    - { name: is ended where there is none, steps: [{ to: "saga:complete" }] }
    - { name: times out, steps: [{ saga: { <<: *both, completionMode: MANUAL, timeout: 100 } }, { setBody: { constant: b } }], script: [{ send: { body: a } }, { wait: { log: undo } }] }
    - { name: times out while it runs, steps: [{ saga: { <<: *both, timeout: 10 } }, { delay: { constant: 2000 } }] }
    - { name: is open at a shutdown, differs: held-at-stop, steps: [*manual, *in] }
    - { name: has no steps, steps: [*begin] }
    - { name: twice in a route, unsupported: true, steps: [*begin, *in, *begin, *in] }
    - { name: inside a step, steps: [{ filter: { constant: true, steps: [*begin, *in] } }] }
    - { name: that is never one, steps: [{ saga: { <<: *both, propagation: NEVER } }, *in] }
    - { name: with no service, routes: [], steps: [{ saga: {} }, *in] }
    - { name: with a service that is not started, differs: late-failure, routes: [{ beans: [{ name: sagas, type: org.apache.camel.saga.InMemorySagaService }] }, *done], steps: [{ saga: { completion: "direct:done" } }, *in] }
