- name: sqlite
  database: { kind: sqlite, setup: &table "CREATE TABLE t (id int PRIMARY KEY)", queries: &all [SELECT id FROM t ORDER BY id] }
  cases: &everywhere
    - name: commits
      steps:
        - transacted: {}
        - &first { to: "sql:INSERT INTO t VALUES (1)" }
        - &second { to: "sql:INSERT INTO t VALUES (2)" }
        - &read { to: "sql:SELECT id FROM t ORDER BY id" }
    - name: without one, the first write stays
      steps: [*first, *first]
    - name: a failed statement rolls back
      steps: [transacted: {}, *first, *first]
    - name: an exception rolls back, and the next message commits
      steps:
        - transacted: {}
        - to: "sql:INSERT INTO t VALUES (:#${body})"
        - filter:
            simple: ${body} == 1
            steps: [&fail { throwException: { exceptionType: java.lang.IllegalStateException, message: boom } }]
      script: [send: { body: 1 }, send: { body: 2 }]
    - name: a handled exception commits
      routes: &handled [onException: { exception: [java.lang.Exception], handled: { constant: "true" }, steps: [log: handled] }]
      steps: [transacted: {}, *first, *fail]
    - name: a handled failure of the only statement
      routes: *handled
      steps: [transacted: {}, to: "sql:INSERT INTO t VALUES (1), (1)"]
    - name: a statement after a caught failure
      steps:
        - transacted: {}
        - *first
        - doTry: { steps: [*first], doCatch: [{ exception: [java.sql.SQLException], steps: [log: caught] }] }
        - *second
    - name: split and direct are inside
      routes: [from: { uri: "direct:save", steps: [to: "sql:INSERT INTO t VALUES (:#${body})"] }]
      steps: [transacted: {}, split: { simple: "${body}", steps: [to: "direct:save"] }]
      script: [send: { body: [1, 2] }, send: { body: [3, 1, 4] }]
    - name: a retry stays inside
      routes:
        - onException:
            exception: [java.lang.Exception]
            redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 1 }
      peer: [{ status: 500 }, { body: ok }]
      steps: [transacted: {}, *first, to: "http://<peer>/", *second]
      ignore: [headers, calls]
    - name: a statement is retried inside
      routes:
        - onException:
            exception: [java.lang.Exception]
            redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }
      steps: [transacted: {}, *first, *first]
    - name: stop commits
      steps: [transacted: {}, *first, stop: {}, *second]
    - name: a batch is inside
      message: { body: [[1], [2]] }
      steps: [transacted: {}, to: "sql:INSERT INTO t VALUES (#)?batch=true", *fail]
    - name: a called route joins
      routes: [from: { uri: "direct:inner", steps: [transacted: {}, *second] }]
      steps: [transacted: {}, *first, to: "direct:inner", *fail]
- name: postgres
  database: &postgres { kind: postgres, setup: *table, queries: *all }
  cases: *everywhere
- name: mariadb
  database: &mariadb { kind: mariadb, setup: *table, queries: *all }
  cases: *everywhere

- name: a handled failure after a write
  routes: *handled
  steps: [transacted: {}, *first, *first]
  cases:
    - { name: mariadb, database: *mariadb }
    - { name: postgres, database: *postgres, differs: sql-silent-rollback }

# `direct:good` and `direct:bad` run under the propagation that a case sets.
- name: propagation on postgres
  database: *postgres
  routes: &policies
    - beans:
        - { name: db, type: org.springframework.jdbc.datasource.DriverManagerDataSource, properties: { url: <db.url>, username: <user>, password: <password> } }
        - { name: manager, type: org.springframework.jdbc.datasource.DataSourceTransactionManager, properties: { dataSource: "#db" } }
        - { name: PROPAGATION_REQUIRED, type: org.apache.camel.spring.spi.SpringTransactionPolicy, properties: { transactionManager: "#manager" } }
        - name: inner
          type: org.apache.camel.spring.spi.SpringTransactionPolicy
          properties: { transactionManager: "#manager", propagationBehaviorName: "PROPAGATION_{{inner}}" }
    - from: { uri: "direct:good", steps: [transacted: { ref: inner }, *second] }
    - from: { uri: "direct:bad", steps: [transacted: { ref: inner }, *second, *fail] }
  cases: &propagations
    - name: the outer one fails
      steps: [transacted: {}, *first, to: "direct:good", *fail]
      cases: &each
        - properties: { inner: REQUIRED }
        - properties: { inner: REQUIRES_NEW }
        - properties: { inner: NESTED }
        - properties: { inner: MANDATORY }
        - properties: { inner: SUPPORTS }
        - properties: { inner: NOT_SUPPORTED }
        - properties: { inner: NEVER }
    - name: the inner one fails
      steps:
        - transacted: {}
        - *first
        - doTry: { steps: [to: "direct:bad"], doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }] }
      cases: *each
    - name: there is no outer one
      steps: [to: "direct:bad"]
      cases: *each
- name: propagation on mariadb
  database: *mariadb
  routes: *policies
  cases: *propagations

- name: a new transaction inside another on sqlite
  database: { kind: sqlite, setup: *table, queries: *all }
  routes: *policies
  properties: { inner: REQUIRES_NEW }
  steps: [transacted: {}, to: "direct:good", *first]

- name: a new transaction on sqlite
  database: { kind: sqlite, setup: *table, queries: *all }
  routes: *policies
  properties: { inner: REQUIRES_NEW }
  cases:
    - { name: outlasts the failure of the outer one, steps: [transacted: {}, to: "direct:good", *first, throwException: { exceptionType: java.lang.IllegalStateException, message: outer }] }
    - { name: twice, steps: [transacted: {}, doTry: { steps: [to: "direct:bad"], doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }] }, to: "direct:good", *first] }
    - { name: after the outer one has written, steps: [transacted: {}, *first, to: "direct:good"] }
    - { name: after the outer one has read, steps: [transacted: {}, to: "sql:SELECT id FROM t", to: "direct:good"] }

# A real deadlock, whose timing no recording could fix, is in tests/it/sql.rs.
- name: mariadb reports a deadlock
  database: { kind: mariadb, setup: "CREATE TABLE t (id int PRIMARY KEY); CREATE PROCEDURE lose() BEGIN ROLLBACK; SIGNAL SQLSTATE '40001'; END", queries: *all }
  steps:
    - transacted: {}
    - *first
    - doTry: { steps: [to: "sql:CALL lose()"], doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }] }
    - *second
  differs: sql-deadlock

- name: mariadb without backslash escapes
  database: *mariadb
  message: { body: 'a\b' }
  cases:
    - name: in a parameter
      steps: [transacted: {}, &mode { to: "sql:SET sql_mode = 'NO_BACKSLASH_ESCAPES'" }, to: "sql:SELECT :#${body} AS a"]
    - name: in the statement
      steps: [transacted: {}, *mode, to: 'sql:SELECT ''a\b'' AS a']
    - name: in message data
      steps: [transacted: {}, *mode, toD: "sql:SELECT '${body}' AS a"]
      differs: sql-data-in-statement
