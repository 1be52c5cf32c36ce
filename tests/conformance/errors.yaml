# Error handlers and onException: which clause takes a failure, and what becomes of the exchange.

- name: with no handler
  message: &order { body: order, headers: { h: arrived } }
  steps: &failing
    - &change { setBody: { constant: changed } }
    - setHeader: { name: h, constant: changed }
    - &io { throwException: { exceptionType: java.io.IOException, message: io } }
    - &after { log: "after ${body} ${exception.message} ${header.CamelRedeliveryCounter}" }
  cases:
    - name: the failure stands
    - name: noErrorHandler ignores the clauses
      routes:
        - errorHandler: &none { noErrorHandler: {} }
        - &handles
          onException:
            exception: [java.lang.Exception]
            handled: &yes { constant: "true" }
            steps: [&seen { log: "clause ${routeId} ${body} ${header.h} ${exception.message} ${header.CamelRedeliveryCounter}" }]

- name: a clause
  message: *order
  steps: *failing
  cases:
    - { name: handled, routes: [*handles] }
    - name: handled, with no steps
      routes: [onException: { exception: &any [java.lang.Exception], handled: *yes }]
    - name: handled false
      routes: [onException: { exception: *any, handled: &no { constant: "false" }, steps: [*seen, *change] }]
    - name: with steps alone
      routes: [&logs { onException: { exception: *any, steps: [*seen] } }]
    - name: handled if a condition holds
      routes: [onException: { exception: *any, handled: { simple: "${exception.message} == 'io'" }, steps: [*seen] }]
    - name: handled is decided before the steps
      routes: [onException: { exception: *any, handled: { simple: "${body} == 'late'" }, steps: [setBody: { constant: late }] }]
    - name: continued
      routes: [&continues { onException: { exception: *any, continued: *yes, steps: [*seen] } }]
    - name: continued, with no steps
      routes: [onException: { exception: *any, continued: *yes }]
    - name: continued false
      routes: [onException: { exception: *any, continued: *no, steps: [*seen] }]
    - name: continued, then stopped
      routes: [onException: { exception: *any, continued: *yes, steps: [stop: {}] }]
    - name: stopped and not handled
      routes: [onException: { exception: *any, steps: [stop: {}, *seen] }]
    - name: both handled and continued
      routes: [onException: { exception: *any, handled: *yes, continued: *yes }]
    - name: with nothing to do
      routes: [onException: { exception: *any }]
    - name: with an unknown class
      routes: [onException: { exception: [java.io.IOExcepcion], handled: *yes }]
    - name: that fails, though handled
      routes:
        - onException:
            exception: *any
            handled: *yes
            steps: [*seen, &state { throwException: { exceptionType: java.lang.IllegalStateException, message: state } }, *seen]
    - name: that fails, though continued
      routes: [onException: { exception: *any, continued: *yes, steps: [*state] }]
    - name: that fails is not taken by another
      routes:
        - onException: { exception: [java.io.IOException], steps: [*state] }
        - onException: { exception: [java.lang.IllegalStateException], handled: *yes, steps: [*seen] }
    - name: that catches its own failure
      routes:
        - onException:
            exception: *any
            steps: [doTry: { steps: [*state], doCatch: [{ exception: *any, steps: [*seen] }] }]
    - name: that removes the caught exception
      routes: [onException: { exception: *any, handled: *yes, steps: [removeProperty: { name: CamelExceptionCaught }, *seen] }]
    - name: that calls a failing route under the same clause
      routes:
        - onException: { exception: *any, handled: *yes, steps: [*seen, to: direct:fail] }
        - &fail { route: { id: fail, from: { uri: direct:fail, steps: [log: fail, *state] } } }
    - name: whose split fails
      routes: [onException: { exception: *any, handled: *yes, steps: [*seen, split: { constant: "a,b", steps: [*state] }] }]
    - name: whose onWhen fails
      routes: [onException: { exception: *any, onWhen: &broken { simple: "${mandatoryBodyAs(Integer)} > 1" }, handled: *yes }]
    - name: whose handled fails
      routes: [onException: { exception: *any, handled: *broken, steps: [*seen] }]
    - name: useOriginalMessage
      routes: [&original { onException: { exception: *any, useOriginalMessage: true, handled: *yes, steps: [*seen] } }]
    - name: useOriginalMessage, not handled
      routes: [onException: { exception: *any, useOriginalMessage: true, steps: [*seen] }]
    - name: useOriginalMessage, continued
      routes: [onException: { exception: *any, useOriginalMessage: true, continued: *yes, steps: [*seen] }]
    - name: useOriginalMessage, continued after several steps
      routes: [onException: { exception: *any, useOriginalMessage: true, continued: *yes, redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }, steps: [*seen, *change, *seen] }]
      cases:
        - { name: once }
        - { name: one way, message: { body: order, pattern: InOnly } }
        - { name: in a split, steps: [split: { constant: "a,b", steps: [*io, *seen] }, *seen] }
        - { name: with a counter that came in, differs: stale-counter, message: { body: order, headers: { CamelRedeliveryCounter: 5, CamelRedelivered: true } } }
    - name: useOriginalMessage, with no steps
      routes: [onException: { exception: *any, useOriginalMessage: true, handled: *yes }]
    - name: useOriginalMessage before and after a change by the route
      differs: changed-original
      routes: [onException: { exception: *any, useOriginalMessage: true, continued: *yes, steps: [*seen] }]
      steps: [*io, *change, *state]
      message: { body: order, pattern: InOnly }
    - name: useOriginalMessage twice
      differs: changed-original
      routes: [onException: { exception: *any, useOriginalMessage: true, continued: *yes, steps: [*seen, *change] }]
      steps: [*io, *state]
      message: { body: order, pattern: InOnly }
    - name: useOriginalBody alone
      routes: [&body { onException: { exception: *any, useOriginalBody: true, handled: *yes, steps: [*seen] } }]
    - name: useOriginalBody, allowed
      routes: [*body]
      properties: { camel.main.allowUseOriginalMessage: true }
    - name: useOriginalBody beside useOriginalMessage
      routes: [*body, onException: { exception: [java.sql.SQLException], useOriginalMessage: true, steps: [*seen] }]
    - name: both originals
      routes: [onException: { exception: *any, useOriginalBody: true, useOriginalMessage: true, steps: [*seen] }]
    - name: the original in a called route is the first route's
      routes: [*original, *fail]
      steps: [*change, to: direct:fail]
    - name: the original in a split is the part
      routes: [*original]
      steps: [split: { constant: "a,b", steps: [*change, *io] }]
    - name: the original behind a queue is what was queued
      routes: [*original, route: { id: work, from: { uri: seda:work, steps: [*change, *io] } }]
      steps: [setBody: { constant: queued }, to: seda:work]
    - name: continued inside a choice
      routes: [*continues]
      steps: [choice: { when: [{ constant: "true", steps: [*io, log: inside] }], otherwise: { steps: [log: otherwise] } }, *after]
    - name: continued after a failed condition
      routes: [*continues]
      steps: [choice: { when: [{ expression: *broken, steps: [log: inside] }], otherwise: { steps: [log: otherwise] } }, log: after]
      mask: ["Exception occurred.*"]
    - name: continued twice
      routes: [*continues]
      steps: [*io, *state, *after]

- name: matching
  steps: [&refused { throwException: { exceptionType: java.net.ConnectException, message: refused } }]
  cases:
    - name: a superclass
      routes: [&on-io { onException: { exception: [java.io.IOException], steps: [log: io] } }]
    - name: not a subclass
      routes: [&on-connect { onException: { exception: [java.net.ConnectException], steps: [log: connect] } }]
      steps: [*io]
    - name: not an unrelated class
      routes: [&on-runtime { onException: { exception: [java.lang.RuntimeException], steps: [log: runtime] } }]
    - name: Throwable
      routes: [onException: { exception: [java.lang.Throwable], steps: [log: throwable] }]
    - { name: the nearest when it is last, routes: [*logs, *on-io, *on-connect] }
    - { name: the nearest when it is first, routes: [*on-io, *logs] }
    - name: any class of a list
      routes: [*on-io, onException: { exception: [java.sql.SQLException, java.net.SocketException], steps: [log: list] }]
    - name: the later of two for one class
      routes: [*on-io, onException: { exception: [java.io.IOException], steps: [log: later] }]
    - name: onWhen before a plain clause
      routes: [&when { onException: { exception: [java.io.IOException], onWhen: { simple: "${exception.message} == 'refused'" }, steps: [log: when] } }, *on-io]
    - { name: onWhen after a plain clause, routes: [*on-io, *when] }
    - { name: onWhen that does not hold, routes: [*when, *logs], steps: [*io] }
    - name: causes
      # A split that stops wraps the failure in a CamelExchangeException.
      steps: [to: direct:wrap]
      cases:
        - name: a cause alone
          routes:
            - *on-io
            - &wrap
              route:
                errorHandler: *none
                from: { uri: direct:wrap, steps: [split: { constant: a, stopOnException: true, steps: [*refused] }] }
        - name: an exact wrapper beats a distant cause
          routes: [*on-io, &on-wrapper { onException: { exception: [org.apache.camel.CamelExchangeException], steps: [log: wrapper] } }, *wrap]
        - { name: an exact cause beats an exact wrapper, routes: [*on-wrapper, *on-connect, *wrap] }
        - name: the cause wins a tie
          routes:
            - onException: { exception: [org.apache.camel.CamelException], steps: [log: wrapper] }
            - onException: { exception: [java.net.SocketException], steps: [log: cause] }
            - *wrap

- name: a dead letter channel
  message: *order
  steps: *failing
  cases:
    - name: takes the message
      routes:
        - &channel { errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead } } }
        - &dead { route: { id: dead, from: { uri: direct:dead, steps: [*seen, to: "log:out?showExchangePattern=true", setBody: { constant: dead }] } } }
    - name: useOriginalMessage
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead, useOriginalMessage: true } }, *dead]
    - name: useOriginalBody
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead, useOriginalBody: true } }, *dead]
    - name: after redeliveries
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead, redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 0 } } }, *dead]
    - name: to a log
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: "log:dead?level=WARN&showCaughtException=true" } }]
    - name: to a queue
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: seda:dead } }, route: { id: dead, from: { uri: seda:dead, steps: [*seen] } }]
      script: [send: *order, wait: { logs: 1 }]
    - { name: with no address, routes: [errorHandler: { deadLetterChannel: {} }] }
    - { name: yields to a clause with steps, routes: [*channel, *logs, *dead] }
    - { name: yields to a clause that handles, routes: [*channel, *handles, *dead] }
    - { name: follows a clause with no steps, routes: [*channel, onException: { exception: *any, handled: *no }, *dead] }
    - { name: is skipped by continued, routes: [*channel, onException: { exception: *any, continued: *yes }, *dead] }
    - { name: takes each part of a split, routes: [*channel, *dead], steps: [split: { constant: "a,b", steps: [*io] }, *after] }
    - name: that fails
      differs: failed-dead-letter
      routes: [*channel, &bad { route: { errorHandler: *none, from: { uri: direct:dead, steps: [*state] } } }]
    - name: that fails, with deadLetterHandleNewException
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead, deadLetterHandleNewException: true } }, *bad]
    - name: that fails, without deadLetterHandleNewException
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:dead, deadLetterHandleNewException: false } }, *bad]
    - name: that fails into itself
      routes: [errorHandler: { deadLetterChannel: { deadLetterUri: direct:fail, deadLetterHandleNewException: true } }, *fail]
    - name: a default handler has no use for the original
      routes: [errorHandler: { defaultErrorHandler: { useOriginalMessage: true } }, *logs]

- name: a called route
  steps: [to: direct:fail, *after]
  cases:
    - { name: deals with its own failure, routes: [*logs, *fail] }
    - { name: that handles it stops the caller, routes: [*handles, *fail] }
    - { name: that continues lets the caller go on, routes: [*continues, *fail] }
    - name: with noErrorHandler leaves it to the caller
      routes: [*handles, route: { errorHandler: *none, from: { uri: direct:fail, steps: [*state] } }]

- name: scope
  steps: [*io]
  cases:
    - name: a clause stays in its file
      files: { other.camel.yaml: "- onException: {exception: [java.lang.Exception], steps: [log: other]}\n- from: {uri: direct:other, steps: [log: x]}" }
    - name: a handler reaches other files
      files: { a.camel.yaml: "- errorHandler: {deadLetterChannel: {deadLetterUri: log:dead}}\n- from: {uri: direct:other, steps: [log: x]}" }
      routes: [from: { uri: direct:unused, steps: [log: "log:dead"] }]
    - name: a configuration with no id reaches every route
      routes: [&shared { routeConfiguration: { onException: [*on-io] } }]
    - name: a configuration in another file
      files: { other.camel.yaml: "- routeConfiguration: {onException: [onException: {exception: [java.lang.Exception], steps: [log: other]}]}" }
    - name: a configuration with an id reaches only those that name it
      routes: [&named { routeConfiguration: { id: named, onException: [*handles] } }]
    - name: a configuration with the id *
      routes: [routeConfiguration: { id: "*", onException: [*on-io] }]
    - name: a configuration's handler
      routes: [&with-handler { routeConfiguration: { errorHandler: { deadLetterChannel: { deadLetterUri: log:configured } } } }]
    - { name: the file's handler and a configuration's, routes: [*channel, *with-handler, *dead] }
    - name: the file's clause and a configuration's for one class
      routes: [onException: { exception: [java.io.IOException], steps: [log: file] }, *shared]
    - { name: the file's clause and a nearer one of a configuration, routes: [*logs, *shared] }
    - name: of one route
      steps: null
      message: {}
      cases:
        - name: it names a configuration, and loses those with no id
          routes: [*shared, *named, route: { routeConfigurationId: named, from: &in { uri: direct:in, steps: [*io] } }]
        - name: it names several
          routes: [*named, routeConfiguration: { id: second, onException: [*on-io] }, route: { routeConfigurationId: "named,second", from: *in }]
        - { name: it names a pattern, routes: [*named, route: { routeConfigurationId: "na*", from: *in }] }
        - { name: it names one that is not there, routes: [*shared, route: { routeConfigurationId: absent, from: *in }] }
        - { name: its handler beats the file's, routes: [*channel, *dead, route: { errorHandler: *none, from: *in }] }
        - { name: its handler beats a configuration's, routes: [*with-handler, route: { errorHandler: { defaultErrorHandler: {} }, from: *in }] }
        - { name: its handler keeps the file's clauses, routes: [*on-io, route: { errorHandler: { defaultErrorHandler: {} }, from: *in }] }

- name: where it failed
  keep: [CamelFailureEndpoint, CamelFailureRouteId, CamelToEndpoint]
  routes:
    - onException:
        exception: *any
        steps: [&where { log: "${exchangeProperty.CamelFailureEndpoint} ${exchangeProperty.CamelFailureRouteId} ${exchangeProperty.CamelToEndpoint}" }]
    - *fail
  cases:
    - { name: in a step, steps: [*io] }
    - { name: after a call, steps: [to: "log:out?showBody=false&level=DEBUG", *io] }
    - { name: in a called route, steps: [to: direct:fail] }
    - { name: in a dynamic call, steps: [toD: { uri: "direct:${body}", allowedSchemes: direct }], message: { body: fail } }
    - { name: in a split, steps: [split: { constant: a, steps: [to: direct:fail] }] }
    - { name: in a doTry, steps: [doTry: { steps: [to: direct:fail], doCatch: [{ exception: *any, steps: [*where] }] }, *where] }
    - name: before a dead letter channel
      routes: [*channel, *fail, route: { id: dead, from: { uri: direct:dead, steps: [*where] } }]
      steps: [to: direct:fail]

- name: transacted
  database: { setup: "create table note (text text)", queries: [select * from note] }
  steps: [transacted: {}, &insert { to: "sql:insert into note values ('x')" }, *io]
  cases:
    - name: a failure rolls back
    - { name: a handled one commits, routes: [*handles] }
    - { name: a continued one commits, routes: [*continues] }
    - { name: a dead letter commits, routes: [*channel, *dead] }
    - { name: a clause's writes roll back too, routes: [onException: { exception: *any, steps: [*seen, *insert] }] }
    - { name: a caught one commits, steps: [transacted: {}, doTry: { steps: [*insert, *io], doCatch: [{ exception: *any, steps: [*seen] }] }] }
    - { name: a stop commits, steps: [transacted: {}, *insert, stop: {}, *io] }
    - { name: it covers the steps before it, steps: [*insert, transacted: {}, *io] }
    - name: it covers called routes
      routes: [from: { uri: direct:save, steps: [*insert] }]
      steps: [transacted: {}, to: direct:save, *io]
    - { name: it covers a split, steps: [transacted: {}, split: { constant: "a,b", steps: [*insert, filter: { simple: "${body} == 'b'", steps: [*io] }] }] }
    - name: a redelivery stays inside it
      routes:
        - errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 0 } } }
        - route: { errorHandler: *none, from: { uri: direct:save, steps: [*insert, filter: { simple: "${header.CamelRedeliveryCounter} != 2", steps: [*io] }] } }
      steps: [transacted: {}, to: direct:save]
    - { name: a doTry in it has a handler, routes: [*handles], steps: [transacted: {}, doTry: { steps: [*insert, *io], doFinally: { steps: [log: finally] } }] }
    - { name: with steps of its own, steps: [log: first, transacted: { steps: [log: second] }] }
    - { name: with steps of its own and more after, differs: transacted-order, steps: [transacted: { steps: [log: first] }, log: second] }
    - { name: twice, unsupported: true, steps: [transacted: {}, *insert, transacted: {}, *insert] }
