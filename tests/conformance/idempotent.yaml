# idempotentConsumer and its repositories. tests/it/holding.rs has restarts and held messages.

- name: in memory
  routes: [&memory { beans: [{ name: seen, type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository }] }]
  keep: [CamelDuplicateMessage]
  script: &again [{ send: { body: a } }, { send: { body: b } }, { send: { body: a } }]
  cases:
    - { name: skips a duplicate, steps: [&once { idempotentConsumer: { <<: &by-body { simple: "${body}", idempotentRepository: seen }, steps: &show [{ log: "new ${body}" }] } }, { log: next }] }
    - { name: with the steps after it, steps: [{ idempotentConsumer: { <<: *by-body, idempotentRepository: "#seen" } }, { log: "new ${body}" }] }
    - { name: marks a duplicate, steps: [{ idempotentConsumer: { <<: *by-body, skipDuplicate: false, steps: *show } }] }
    - { name: shared by two steps, steps: [*once, *once] }
    - { name: not eager, steps: [&lazy { idempotentConsumer: { <<: *by-body, eager: false, steps: *show } }, *lazy] }
    - { name: not eager but settled early, steps: [&early { idempotentConsumer: { <<: *by-body, eager: false, completionEager: true, steps: *show } }, *early] }
    - { name: in a split, script: [{ send: { body: "a,b,a" } }], steps: [{ split: { simple: "${body}", steps: [*lazy] } }] }
    - { name: of a class, steps: [{ idempotentConsumer: { <<: *by-body, idempotentRepository: "#class:org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository", steps: *show } }] }
    - { name: with no key, script: [{ send: {} }, { send: { body: "" } }, { send: { body: "" } }], steps: [*once] }
    - { name: forgets a failure, steps: [&failing { idempotentConsumer: { <<: *by-body, steps: &failure [{ log: "new ${body}" }, &fail { throwException: { exceptionType: java.io.IOException, message: io } }] } }] }
    - { name: forgets a later failure, steps: [*once, *fail] }
    - { name: forgets a rollback, differs: rolled-back-key, steps: [*once, { rollback: { markRollbackOnly: true } }] }
    - { name: keeps a failure, steps: [{ idempotentConsumer: { <<: *by-body, removeOnFailure: false, steps: *failure } }] }
    - { name: keeps no failure when not eager, steps: [{ idempotentConsumer: { <<: *by-body, eager: false, removeOnFailure: false, steps: *failure } }] }
    - { name: settled before a later failure, steps: [{ idempotentConsumer: { <<: *by-body, completionEager: true, steps: *show } }, *fail] }
    - { name: forgets a handled failure, routes: [*memory, { onException: { exception: [java.io.IOException], handled: { constant: true } } }], steps: [*failing] }
    - { name: keeps a continued failure, routes: [*memory, { onException: { exception: [java.io.IOException], continued: { constant: true } } }], steps: [*failing] }
    - { name: keeps a caught failure, steps: [{ doTry: { steps: [*failing], doCatch: [{ exception: [java.io.IOException], steps: [{ log: caught }] }] } }] }
    - { name: with redeliveries, routes: [*memory, { errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } } }], steps: [*failing] }
    - name: a duplicate that fails
      differs: failed-duplicate
      steps: [{ idempotentConsumer: { <<: *by-body, skipDuplicate: false, steps: [{ filter: { simple: "${exchangeProperty.CamelDuplicateMessage}", steps: [*fail] } }, { log: new }] } }]
      script: [{ send: { body: a } }, { send: { body: a } }, { send: { body: a } }]
    - name: forgets the oldest
      routes: [{ beans: [{ name: seen, type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository, properties: { cacheSize: 16 } }] }]
      steps: [{ split: { simple: "${body}", steps: [*once] } }]
      script: [{ send: { body: "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,1,17,1,3" } }]
    - { name: with no repository, steps: [{ idempotentConsumer: { simple: "${body}", steps: *show } }] }
    - { name: with an unknown repository, steps: [{ idempotentConsumer: { <<: *by-body, idempotentRepository: other, steps: *show } }] }

- name: in a file
  routes: [{ beans: [{ name: seen, type: &file org.apache.camel.support.processor.idempotent.FileIdempotentRepository, properties: { fileStore: "#class:java.io.File('<dir>/store/keys.dat')" } }] }]
  script: *again
  steps: [*once]
  cases:
    - { name: that is new }
    - { name: that has keys, files: { store/keys.dat: "b\nz\n" } }
    - { name: after failures, steps: [*failing] }
    - { name: when not eager, steps: [*lazy] }
    - name: that is full
      routes: [{ beans: [{ name: path, type: java.io.File, constructors: { 0: "<dir>/keys.dat" } }, { name: seen, type: *file, properties: { fileStore: "#bean:path", maxFileStoreSize: 7, dropOldestFileStore: 2 } }] }]
      files: { keys.dat: "x\ny\nz\n" }
    - { name: saved on Windows, differs: key-file, files: { store/keys.dat: "\uFEFFa\r\nz" } }
    - { name: with a line break in a key, differs: key-file, script: [{ send: { body: "a\nb" } }, { send: { body: b } }] }
    - { name: named by plain text, routes: [{ beans: [{ name: seen, type: *file, properties: { fileStore: "<dir>/keys.dat" } }] }] }
    - { name: with no name, routes: [{ beans: [{ name: seen, type: *file }] }] }

- name: in a table
  routes: [&table { beans: [{ name: seen, type: &jdbc org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository, constructors: { 0: "#bean:dataSource", 1: orders } }] }]
  script: *again
  steps: [*once]
  database: { kind: sqlite, queries: &rows ["select processorName, messageId, createdAt is not null from CAMEL_MESSAGEPROCESSED order by 1, 2"] }
  cases:
    - { name: of SQLite }
    - { name: of PostgreSQL, database: { kind: postgres, queries: *rows } }
    - { name: of MariaDB, database: { kind: mariadb, queries: *rows } }
    - { name: of MariaDB with keys that differ in case, differs: key-case, database: { kind: mariadb, queries: ["select count(*) from CAMEL_MESSAGEPROCESSED"] }, script: [{ send: { body: a } }, { send: { body: A } }] }
    - { name: after failures, steps: [*failing] }
    - { name: when not eager, steps: [*lazy] }
    - name: while the message is in flight
      differs: key-table
      unannounced: true
      steps: [{ idempotentConsumer: { simple: "${body}", idempotentRepository: seen, steps: &count [{ to: "sql:select count(*) from CAMEL_MESSAGEPROCESSED?outputType=SelectOne" }] } }]
    - { name: when eager is written, steps: [{ idempotentConsumer: { simple: "${body}", idempotentRepository: seen, eager: true, steps: *count } }] }
    - { name: in a transaction, database: { kind: postgres, queries: *rows }, steps: [{ transacted: {} }, *once, { filter: { simple: "${body} == 'b'", steps: [*fail] } }] }
    - name: that has keys
      routes: [{ beans: [{ name: seen, type: *jdbc, constructors: { 0: "#bean:dataSource", 1: orders }, properties: { tableName: seen, createTableIfNotExists: false } }] }]
      database:
        kind: sqlite
        setup: "create table seen (processorName text, messageId text, createdAt timestamp); insert into seen values ('orders', 'a', null), ('other', 'b', null)"
        queries: ["select processorName, messageId from seen order by 1, 2"]
    - name: through templates
      routes:
        - beans:
            - { name: jdbc, type: org.springframework.jdbc.core.JdbcTemplate, properties: { dataSource: "#bean:dataSource" } }
            - { name: template, type: org.springframework.transaction.support.TransactionTemplate, properties: { transactionManager: "#bean:transactions" } }
            - { name: seen, type: *jdbc, properties: { processorName: orders, jdbcTemplate: "#bean:jdbc", transactionTemplate: "#bean:template" } }
