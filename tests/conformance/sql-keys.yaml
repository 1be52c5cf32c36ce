# Generated keys, `StreamList`, and the rows of `jdbc`.

- name: generated keys
  cases:
    - name: sqlite
      database: &sqlite { kind: sqlite, setup: "CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT UNIQUE NOT NULL CHECK (v <> 'x')); INSERT INTO t VALUES (4, 'z')", queries: ["SELECT id, v FROM t ORDER BY id"] }
      cases: &keys
        - { name: of an insert, steps: [to: "sql:INSERT INTO t (v) VALUES ('a')"], message: &asks { headers: { CamelSqlRetrieveGeneratedKeys: "true" } } }
        - { name: of two rows, steps: [to: "sql:INSERT INTO t (v) VALUES ('a'), ('b');"], message: *asks }
        - { name: of an update, steps: [to: "sql:UPDATE t SET v = 'b'"], message: *asks }
        - { name: of a query, steps: [to: "sql:SELECT v FROM t"], message: *asks }
        - { name: of a batch, steps: [to: "sql:INSERT INTO t (v) VALUES (#)?batch=true"], message: { body: [[a], [b]], headers: { CamelSqlRetrieveGeneratedKeys: true } } }
        - { name: of jdbc, steps: [to: "jdbc:dataSource"], message: { body: "INSERT INTO t (v) VALUES ('a')", headers: { CamelRetrieveGeneratedKeys: true } } }
    - name: postgres
      database: { kind: postgres, setup: "CREATE TABLE t (id SERIAL PRIMARY KEY, v TEXT); INSERT INTO t (v) VALUES ('z')", queries: ["SELECT id, v FROM t ORDER BY id"] }
      cases: *keys
    - name: mariadb
      database: { kind: mariadb, setup: "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT); INSERT INTO t (v) VALUES ('z')", queries: ["SELECT id, v FROM t ORDER BY id"] }
      cases:
        - { name: of an insert, steps: [to: "sql:INSERT INTO t (v) VALUES ('a'), ('b')"], message: *asks }
        - { name: of an update, steps: [to: "sql:INSERT INTO t (v) VALUES ('a')", to: "sql:UPDATE t SET v = 'b'"], message: *asks }
        - { name: of a batch, steps: [to: "sql:INSERT INTO t (v) VALUES (#)?batch=true"], message: { body: [[a], [b]], headers: { CamelSqlRetrieveGeneratedKeys: true } } }

- name: StreamList
  database: *sqlite
  message: { body: in }
  cases:
    - { name: is split, steps: [to: "sql:SELECT id, v FROM t?outputType=StreamList", split: { simple: "${body}", streaming: true, steps: [log: "${body}"] }, setBody: { constant: done }] }
    - { name: of an update, steps: [to: "sql:UPDATE t SET v = 'b'?outputType=StreamList"] }
    - { name: into a header, steps: [to: "sql:SELECT v FROM t?outputType=StreamList&outputHeader=rows", split: { header: rows, steps: [log: "${body}"] }, removeHeader: rows] }

- name: a row of jdbc minds case
  database: *sqlite
  message: { body: SELECT v FROM t }
  cases:
    - steps: [to: "jdbc:dataSource", removeHeader: CamelJdbcColumnNames, setBody: { simple: "${body[0][v]}|${body[0][V]}" }]
    - steps: [to: "sql:SELECT v FROM t?fetchSize=10", setBody: { simple: "${body[0][v]}|${body[0][V]}" }]
