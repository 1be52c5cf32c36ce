- name: with no server
  steps: [to: "sql:SELECT 1 AS one"]
  cases:
    - name: no data source
      script: []
    - name: the only one, in memory
      announces: sql-memory
      routes: [beans: [&memory { name: a, type: org.sqlite.SQLiteDataSource, properties: { url: "jdbc:sqlite::memory:" } }]]
    - name: memory outlives a statement
      differs: sql-memory
      routes: [beans: [*memory]]
      steps: [to: "sql:CREATE TABLE t (a)", to: "sql:SELECT a FROM t"]
    - name: two to choose from
      routes: &two
        - beans:
            - *memory
            - { name: b, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: "jdbc:postgresql://<closed>/x" } }
      script: []
    - name: the component chooses
      announces: sql-memory
      routes: *two
      properties: { camel.component.sql.dataSource: "#bean:a" }
    - name: the endpoint overrules it, and finds no server
      announces: sql-memory
      routes: *two
      properties: { camel.component.sql.dataSource: "#bean:a" }
      steps: [to: "sql:SELECT 1?dataSource=#b"]
    - name: a name without its hash
      routes: *two
      steps: [to: "sql:SELECT 1?dataSource=a"]
    - name: a name of no bean
      routes: *two
      steps: [to: "sql:SELECT 1?dataSource=#c"]
    - name: no MariaDB there
      routes: [beans: [{ name: a, type: org.mariadb.jdbc.MariaDbDataSource, properties: { url: "jdbc:mariadb://<closed>/x" } }]]
    - name: no folder for the file
      routes: [beans: [{ name: a, type: org.sqlite.SQLiteDataSource, properties: { url: "jdbc:sqlite:<dir>/absent/x.db" } }]]
      steps:
        - doTry:
            steps: [to: "sql:SELECT 1"]
            doCatch: [{ exception: [org.springframework.jdbc.CannotGetJdbcConnectionException], steps: [log: caught] }]
    - name: no server for a transaction
      routes:
        - beans:
            - { name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: "jdbc:postgresql://<closed>/x" } }
            - { name: m, type: org.springframework.jdbc.datasource.DataSourceTransactionManager, properties: { dataSource: "#a" } }
      steps: [transacted: {}, log: never]
    - name: a transaction with no manager
      routes: [beans: [*memory]]
      steps: [transacted: {}, log: never]
    - name: another driver's URL
      routes: [beans: [{ name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: "jdbc:sqlite::memory:" } }]]
    - name: another class's property
      routes: [beans: [{ name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { username: ana } }]]
    - name: untyped strings
      unsupported: true
      routes: [beans: [{ name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: "jdbc:postgresql://<closed>/x?stringtype=unspecified" } }]]
      script: []

- name: sqlite
  database:
    kind: sqlite
    setup: CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (a int REFERENCES a)
    queries: [SELECT a FROM b]
  steps: [to: "sql:INSERT INTO b VALUES (1)"]
  cases:
    - name: foreign keys are off
    - name: unless the URL asks
      routes: [beans: [{ name: a, type: org.sqlite.SQLiteDataSource, properties: { url: "<db.url>?foreign_keys=on" } }]]

- name: postgres
  database: { kind: postgres, setup: "CREATE SCHEMA shop; CREATE TABLE shop.t AS SELECT 7 AS a" }
  steps: [to: "sql:SELECT a FROM shop.t"]
  cases:
    - name: Hikari
      routes:
        - beans:
            - name: a
              type: com.zaxxer.hikari.HikariDataSource
              properties: { jdbcUrl: <db.url>, username: <user>, password: <password>, maximumPoolSize: 2 }
    - name: DriverManager
      routes:
        - beans:
            - name: a
              type: org.springframework.jdbc.datasource.DriverManagerDataSource
              properties: { url: <db.url>, username: <user>, password: <password>, driverClassName: org.postgresql.Driver }
    - name: options in the URL
      routes:
        - beans:
            - name: a
              type: org.postgresql.ds.PGSimpleDataSource
              properties: { url: "<db.url>?user=<user>&password=<password>&currentSchema=shop&ApplicationName=till&sslmode=disable" }
      steps: [to: "sql:SELECT a, current_setting('application_name') b FROM t"]
    - name: session settings and tuning
      routes:
        - beans:
            - name: a
              type: com.zaxxer.hikari.HikariDataSource
              properties: { jdbcUrl: "<db.url>?tcpKeepAlive=true&targetServerType=primary&options=-c%20statement_timeout%3D7s", username: <user>, password: <password>, minimumIdle: 1, poolName: shop, autoCommit: true }
      steps: [to: "sql:SELECT current_setting('statement_timeout') a"]
    - name: a wrong password
      routes: [beans: [{ name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: <db.url>, user: <user>, password: wrong } }]]

- name: mariadb
  database: { kind: mariadb, setup: CREATE TABLE t (a int), queries: [SELECT a FROM t] }
  steps: [to: "sql:INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE a = 1"]
  cases:
    - name: allowMultiQueries
      routes:
        - beans:
            - name: a
              type: org.mariadb.jdbc.MariaDbDataSource
              properties: { url: "<db.url>?allowMultiQueries=true", user: <user>, password: <password> }
    - name: a wrong password
      routes: [beans: [{ name: a, type: org.mariadb.jdbc.MariaDbDataSource, properties: { url: <db.url>, user: <user>, password: wrong } }]]
      steps: [to: "sql:SELECT 1"]
