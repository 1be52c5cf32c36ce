# `validate` and `rollback`.

- name: validate
  message: { body: in, headers: { n: 1 } }
  cases:
    - { name: holds, steps: [{ validate: { simple: "${header.n} == 1" } }, &after { log: "after ${body}" }] }
    - { name: fails, steps: [&invalid { validate: { expression: { simple: "${header.n} > 5 && ${body} != null" } } }, *after] }
    - { name: a missing header, steps: [{ validate: { header: none } }, *after] }
    - { name: its message, steps: [{ doTry: { steps: [*invalid], doCatch: &says [{ exception: [org.apache.camel.ValidationException], steps: [{ log: "${exception.message}" }] }] } }] }
    - { name: its message for one comparison, steps: [{ doTry: { steps: [{ validate: { simple: "${header.n} > 5" } }], doCatch: *says } }], differs: validation-text, unannounced: true }

- name: rollback
  message: { body: in }
  cases:
    - { name: fails, steps: [&rollback { rollback: {} }, *after] }
    - { name: its message, keep: [messages], steps: [{ rollback: "no ${body}" }] }
    - { name: its default message, keep: [messages], steps: [*rollback] }
    - { name: a mark, steps: [&mark { rollback: { markRollbackOnly: true } }, *after] }
    - { name: a mark for the last, steps: [&last { rollback: { markRollbackOnlyLast: true } }, *after] }
    - { name: both marks, steps: [{ rollback: { markRollbackOnly: true, markRollbackOnlyLast: true } }] }
    - name: is never retried
      routes: [{ onException: { exception: [java.lang.Exception], redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 1 }, steps: [{ log: clause }] } }]
      steps: [*rollback]
    - { name: is handled, routes: &handled [{ onException: { exception: [java.lang.Exception], handled: { constant: true }, steps: [{ log: one }, { log: two }] } }], steps: [*rollback, *after] }
    - { name: is continued, routes: &continued [{ onException: { exception: [java.lang.Exception], continued: { constant: true } } }], steps: [*rollback, *after] }
    - name: and a clause that does not handle it
      routes: [{ onException: { exception: [java.lang.Exception], steps: [{ log: one }, { log: two }] } }]
      steps: [*rollback]
      differs: half-run-rollback
    - { name: is caught and goes on failing, steps: [&caught { doTry: { steps: [*rollback], doCatch: [{ exception: [java.lang.Exception], steps: [{ log: one }, { log: two }] }] } }, *after] }
    - { name: a mark and doFinally, steps: [{ doTry: { steps: [*mark, *after], doFinally: { steps: [{ log: finally }] } } }, *after] }
    - { name: a mark in a part, steps: [{ split: { constant: "a,b", steps: [*after, *mark] } }, *after] }
    - { name: a mark in a branch, steps: [{ multicast: { steps: [*mark, *after] } }, *after] }

- name: rollback in a transaction
  message: { body: in }
  database: { kind: sqlite, setup: "CREATE TABLE t (v TEXT)", queries: ["SELECT v FROM t"] }
  cases:
    - { name: fails, steps: [&begin { transacted: {} }, &write { to: "sql:INSERT INTO t VALUES ('a')" }, *rollback] }
    - { name: a mark, steps: [*begin, *write, *mark, *after] }
    - { name: a mark for the last, steps: [*begin, *write, *last, *after] }
    - { name: caught, steps: [*begin, *write, *caught] }
    - { name: handled, routes: *handled, steps: [*begin, *write, *rollback] }
    - name: a mark in a clause
      routes: [{ onException: { exception: [java.io.IOException], handled: { constant: true }, steps: [{ setBody: { constant: sorry } }, *mark] } }]
      steps: [*begin, *write, { throwException: { exceptionType: java.io.IOException, message: io } }]
    - { name: a mark ends the caller, routes: [{ from: { uri: "direct:tx", steps: [*begin, *write, *mark] } }], steps: [{ to: "direct:tx" }, *after] }
    - { name: a mark for the last does not, routes: [{ from: { uri: "direct:tx", steps: [*begin, *write, *last] } }], steps: [{ to: "direct:tx" }, *after] }
    - { name: a mark in an enrich, routes: &marking [{ from: { uri: "direct:mark", steps: [*mark] } }], steps: [*begin, *write, { enrich: { constant: "direct:mark" } }, *after] }
    - { name: a mark in a branch, steps: [*begin, { multicast: { steps: [*mark, *write] } }, *after] }
    - { name: a mark in a part, steps: [*begin, { split: { constant: a, steps: [*write, *mark] } }, *after] }

- name: policy
  message: { body: in }
  database: { kind: sqlite, setup: "CREATE TABLE t (v TEXT)", queries: ["SELECT v FROM t"] }
  routes: [&required { beans: [{ name: required, type: org.apache.camel.spring.spi.SpringTransactionPolicy, properties: { transactionManager: "#transactions" } }] }]
  cases:
    - { name: commits at its end, unsupported: true, steps: [{ policy: { ref: required, steps: [*write] } }, &io { throwException: { exceptionType: java.io.IOException, message: io } }] }
    - { name: covers only its steps, unsupported: true, steps: [*write, &failing { policy: { ref: required, steps: [*write, *io] } }, *after] }
    - { name: as the last step, steps: [*write, *failing] }
    - { name: the steps after one with none, steps: [*write, { policy: { ref: required } }, *write, *io] }
    - { name: a mark for the last, unsupported: true, steps: [{ policy: { ref: required, steps: [*write, *last] } }, *write, *after] }
    - { name: in a split, unsupported: true, steps: [{ split: { constant: "a,b", steps: [{ policy: { ref: required, steps: [*write, { validate: { simple: "${body} == 'b'" } }] } }] } }] }
    - { name: in a doTry, steps: [{ doTry: { steps: [*failing], doCatch: [{ exception: [java.io.IOException], steps: [*after] }] } }] }
    - name: with redeliveries
      routes: [*required, { onException: { exception: [java.io.IOException], redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }, steps: [*after] } }]
      steps: [*failing]
