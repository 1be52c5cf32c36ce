# doTry, doCatch and doFinally, alone and among error handlers.

- name: alone
  message: { body: order }
  cases:
    - name: nothing fails
      steps:
        - doTry:
            steps: [log: try]
            doCatch: &catch [{ exception: &any [java.lang.Exception], steps: [&caught { log: "caught ${body} ${exception.message}" }] }]
            doFinally: &finally { steps: [log: "finally ${exception.message}", log: end of finally] }
        - &after { log: "after ${body} ${exception.message}" }
    - name: caught
      steps:
        - doTry:
            steps: [setBody: { constant: changed }, &io { throwException: { exceptionType: java.io.IOException, message: io } }, log: skipped]
            doCatch: *catch
            doFinally: *finally
        - *after
    - name: not caught
      steps: &escapes [doTry: { steps: [log: try, *io], doCatch: [&other { exception: [java.sql.SQLException], steps: [log: other] }] }, *after]
    - { name: with doFinally only, steps: [doTry: { steps: [*io], doFinally: *finally }, *after] }
    - { name: with neither, steps: [doTry: { steps: [*io] }, *after] }
    - { name: clauses among the steps, steps: [doTry: { steps: [*io, doCatch: { exception: *any, steps: [*caught] }, doFinally: *finally] }, *after] }
    - name: the first clause wins, not the nearest
      steps: [doTry: { steps: [*io], doCatch: [*other, { exception: *any, steps: [log: first] }, &on-io { exception: [java.io.IOException], steps: [log: io] }] }]
    - { name: any class of a list, steps: [doTry: { steps: [*io], doCatch: [{ exception: [java.sql.SQLException, java.io.IOException], steps: [*caught] }] }] }
    - { name: a clause with no steps, steps: [doTry: { steps: [*io], doCatch: [{ exception: *any }] }, *after] }
    - name: a cause
      steps: [doTry: { steps: [split: { constant: a, stopOnException: true, steps: [*io] }], doCatch: [*on-io] }, *after]
    - name: onWhen
      steps:
        - doTry:
            steps: [*io]
            doCatch:
              - { exception: *any, onWhen: { simple: "${exception.message} == 'other'" }, steps: [log: first] }
              - { exception: *any, onWhen: { simple: "${exception.message} == 'io'" }, steps: [log: second] }
    - name: a clause that fails is not caught by the next
      steps:
        - doTry:
            steps: [*io]
            doCatch:
              - { exception: *any, steps: [&state { throwException: { exceptionType: java.lang.IllegalStateException, message: state } }] }
              - { exception: *any, steps: [log: next] }
            doFinally: *finally
    - { name: doFinally fails, steps: [doTry: { steps: [log: try], doFinally: { steps: [*state, log: skipped] } }, *after] }
    - { name: doFinally fails while a failure is pending, steps: [doTry: { steps: [*io], doFinally: { steps: [*state] } }] }
    - { name: doFinally changes a failed message, steps: [doTry: { steps: [*io], doFinally: { steps: [setBody: { constant: last }] } }] }
    - { name: a stop skips doFinally, steps: [doTry: { steps: [stop: {}], doFinally: *finally }, *after] }
    - { name: a stop in a clause, steps: [doTry: { steps: [*io], doCatch: [{ exception: *any, steps: [stop: {}] }], doFinally: *finally }, *after] }
    - { name: a stop in doFinally, steps: [doTry: { steps: [*io], doFinally: { steps: [stop: {}, log: skipped] } }, *after] }
    - { name: nested, steps: [doTry: { steps: *escapes, doCatch: *catch }, *after] }
    - { name: nested in a clause, steps: [doTry: { steps: [*state], doCatch: [{ exception: *any, steps: [doTry: { steps: [*io], doCatch: *catch }, *caught] }] }] }
    - { name: around a split, steps: [doTry: { steps: [split: { constant: "a,b", steps: [log: "${body}", *io] }], doCatch: *catch }, *after] }
    - { name: inside a split, steps: [split: { constant: "a,b", steps: [doTry: { steps: [*io], doCatch: *catch }] }, *after] }

- name: among handlers
  message: { body: order }
  routes:
    - onException:
        exception: [java.io.IOException]
        redeliveryPolicy: &once { maximumRedeliveries: 1, redeliveryDelay: 0 }
        handled: { constant: "true" }
        steps: [log: "clause ${routeId}"]
    - onException: { exception: [java.lang.IllegalStateException], redeliveryPolicy: *once, steps: [log: "unhandled ${routeId}"] }
    - route: { id: handled, from: { uri: direct:handled, steps: [*io] } }
    - route: { id: unhandled, from: { uri: direct:unhandled, steps: [*state] } }
    - route: { id: escapes, from: { uri: direct:escapes, steps: *escapes } }
    - route: { id: bare, errorHandler: { noErrorHandler: {} }, from: { uri: direct:bare, steps: [log: bare, *io] } }
  cases:
    - { name: nothing inside is retried, steps: [doTry: { steps: [to: direct:bare], doCatch: *catch }, *after] }
    - { name: nor inside a clause, steps: [doTry: { steps: [*state], doCatch: [{ exception: *any, steps: [to: direct:bare] }] }, *after] }
    - name: nor inside a choice in a clause
      steps: [doTry: { steps: [*state], doCatch: [{ exception: *any, steps: [choice: { when: [{ constant: "true", steps: [to: direct:bare] }] }] }] }]
    - name: but one level below that choice it is
      steps:
        - doTry:
            steps: [*state]
            doCatch: [&deep { exception: *any, steps: [choice: { when: [{ constant: "true", steps: [filter: { constant: "true", steps: [to: direct:bare] }] }] }] }]
    - { name: unless the clause stands among the steps, steps: [doTry: { steps: [*state, doCatch: *deep] }] }
    - { name: what escapes at the top is not handled, steps: *escapes }
    - { name: what escapes in a filter is, steps: [filter: { constant: "true", steps: [log: before, doTry: { steps: [log: try, *io], doFinally: *finally }] }] }
    - { name: what escapes in a split is, steps: [split: { constant: "a,b", steps: *escapes }, *after] }
    - { name: what escapes in a called route goes to the caller, steps: [to: direct:escapes] }
    - name: a stop in doFinally drops a failure that would be retried
      steps: [filter: { constant: "true", steps: [doTry: { steps: [*io], doFinally: { steps: [stop: {}] } }] }]
    - { name: a called route handles first, steps: [doTry: { steps: [to: direct:handled], doCatch: *catch }, *after] }
    - { name: a called route retries first, steps: [doTry: { steps: [to: direct:unhandled], doCatch: *catch }, *after] }
    - { name: a split inside has no handler, steps: [doTry: { steps: [split: { constant: a, steps: [to: direct:bare] }], doCatch: *catch }] }
    - name: but has one after an inner doTry
      steps: [doTry: { steps: [doTry: { steps: [log: inner], doCatch: *catch }, split: { constant: a, steps: [to: direct:bare] }], doCatch: *catch }]
    - { name: a failure after a caught one, steps: [doTry: { steps: [*state], doCatch: *catch }, to: direct:bare] }
    - name: a failure after that of a called route was caught
      differs: handling-after-catch
      steps: [doTry: { steps: [to: direct:unhandled], doCatch: *catch }, to: direct:bare]
    - name: doFinally after a called route has handled
      differs: half-run-finally
      steps: [doTry: { steps: [to: direct:handled], doFinally: *finally }, *after]

- name: an onWhen that fails
  differs: catch-condition
  properties: { camel.main.shutdownTimeout: 1 }
  routes:
    - from:
        uri: seda:work
        steps:
          - doTry:
              steps: [log: try, throwException: { exceptionType: java.io.IOException, message: io }]
              doCatch: [{ exception: *any, onWhen: { simple: "${mandatoryBodyAs(Integer)} > 1" }, steps: [*caught] }]
              doFinally: { steps: [log: finally] }
  steps: [to: { uri: "seda:work", pattern: InOnly }]
  script: [send: { body: order }, wait: { log: try }]
