- name: sqlite
  database:
    kind: sqlite
    setup: &items |
      CREATE TABLE item (id int PRIMARY KEY, name varchar(20) NOT NULL);
      INSERT INTO item VALUES (1, 'mesa'), (2, 'silla'), (3, 'cajón');
    queries: &all ["SELECT id, name FROM item ORDER BY id"]
  steps: [{ to: "jdbc:dataSource" }, { log: "${header.CamelJdbcColumnNames}" }]
  ignore: [CamelJdbcColumnNames]
  cases: &everywhere
    - { name: rows, message: { body: "SELECT id, name AS label FROM item ORDER BY id" } }
    - { name: no rows, message: { body: "SELECT id FROM item WHERE id = 9" } }
    - { name: an update, message: { body: "UPDATE item SET name = 'x?' WHERE id < 3" } }
    - { name: a repeated key, message: { body: "INSERT INTO item VALUES (1, 'otra')" } }
    - { name: a mistake, message: { body: "SELEC 1" } }
    - { name: the first rows, message: { body: "SELECT id FROM item ORDER BY id" }, steps: [{ to: "jdbc:default?readSize=2" }] }
    - { name: one value, message: { body: "SELECT name FROM item WHERE id = 3" }, steps: &one [{ to: "jdbc:dataSource?outputType=SelectOne" }] }
    - { name: one of several, message: { body: "SELECT name FROM item" }, steps: *one }
    - name: a stream
      message: { body: "SELECT name FROM item ORDER BY id" }
      steps:
        - to: jdbc:dataSource?outputType=StreamList
        - split: { simple: "${body}", streaming: true, steps: [{ log: "${body[name]}" }] }
        - setBody: { constant: done }
    - name: headers as parameters
      message: { body: "INSERT INTO item VALUES (:?id, :?name)", headers: { id: 4, name: "O'Hara" } }
      steps: &bound [{ to: "jdbc:dataSource?useHeadersAsParameters=true" }]
    - name: a map of parameters
      message: { body: "DELETE FROM item WHERE id = :?id", headers: { id: 1, CamelJdbcParameters: { Map: { id: 2 } } } }
      steps: *bound
    - { name: a missing parameter, message: { body: "DELETE FROM item WHERE id = :?id" }, steps: *bound }

- name: postgres
  database: { kind: postgres, setup: *items, queries: *all }
  steps: [{ to: "jdbc:dataSource" }, { log: "${header.CamelJdbcColumnNames}" }]
  ignore: [CamelJdbcColumnNames]
  cases: *everywhere

- name: in a transaction that fails
  database: { kind: postgres, setup: *items, queries: *all }
  message: { body: "DELETE FROM item" }
  steps: [{ transacted: {} }, { to: "jdbc:dataSource" }, { throwException: { exceptionType: java.io.IOException, message: "no" } }]
  differs: jdbc-transacted

- name: an unknown data source
  database: { kind: sqlite }
  steps: [{ to: "jdbc:nope" }]

- name: the names of the columns of no rows
  steps: [to: "jdbc:dataSource", setBody: { simple: "<${header.CamelJdbcColumnNames}>" }, removeHeaders: { pattern: "*" }]
  message: { body: "SELECT v, v AS w FROM t" }
  cases:
    - { name: sqlite, database: { setup: &bare "CREATE TABLE t (v TEXT)" } }
    - { name: postgres, database: { kind: postgres, setup: *bare } }
    - { name: mariadb, database: { kind: mariadb, setup: *bare } }
