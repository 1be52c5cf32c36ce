# The same statements on each database.
- name: sqlite
  database:
    kind: sqlite
    setup: &items |
      CREATE TABLE item (id int PRIMARY KEY, name varchar(20) NOT NULL, price decimal(12,2) CHECK (price >= 0));
      INSERT INTO item VALUES (1, 'mesa', 19.90), (2, 'silla', NULL), (3, 'cajón', 5);
    queries: &all ["SELECT id, name, price FROM item ORDER BY id"]
  message: { body: before }
  cases: &everywhere
    - name: a list of rows
      steps: [to: "sql:SELECT id, name, price FROM item ORDER BY id"]
    - name: no rows
      steps: [to: "sql:SELECT id FROM item WHERE id = 9"]
    - name: one value
      steps: [to: "sql:SELECT count(*) FROM item?outputType=SelectOne"]
    - name: one row, whose keys ignore case
      steps:
        - to: "sql:SELECT id, name FROM item WHERE id = 3?outputType=SelectOne"
        - log: "${body[NAME]} ${body}"
    - name: one of none
      steps: [to: "sql:SELECT id, name FROM item WHERE id = 9?outputType=SelectOne"]
    - name: one null
      steps: [to: "sql:SELECT price FROM item WHERE id = 2?outputType=SelectOne"]
    - name: one of several
      steps: [to: "sql:SELECT id FROM item?outputType=SelectOne"]
    - name: two columns of one name
      steps: [to: "sql:SELECT id AS a, name AS a FROM item WHERE id = 1"]
    - name: an update keeps the body, and counts rows that it leaves alike
      steps: [to: "sql:UPDATE item SET name = 'mesa' WHERE id < 3"]
    - name: a count header outlives its statement
      steps: [to: "sql:DELETE FROM item WHERE id = 9", to: "sql:SELECT id FROM item WHERE id = 1"]
    - name: outputHeader and noop
      steps:
        - to: "sql:SELECT name FROM item WHERE id = 1?outputHeader=found&outputType=SelectOne"
        - to: "sql:DELETE FROM item WHERE id = 2?outputHeader=deleted"
        - to: "sql:SELECT name FROM item?noop=true"
    - name: returning
      steps: [to: "sql:INSERT INTO item VALUES (4, 'banco', 1) RETURNING id, name"]
    - name: returning nothing
      steps: [to: "sql:DELETE FROM item WHERE id = 9 RETURNING id"]
    - name: a table is created and used
      steps:
        - to: "sql:INSERT INTO item VALUES (4, 'banco', 1)"
        - to: "sql:CREATE TABLE other (a int)"
        - to: "sql:SELECT a FROM other"
    - name: names come from the body, then headers, then variables
      message:
        body: { Map: { id: 4 } }
        headers: { id: 5, NAME: from header }
        variables: { name: from variable, price: { BigDecimal: "7.25" } }
      steps: [to: "sql:INSERT INTO item VALUES (:#id, :#name, :#price)"]
    - name: a missing name
      steps: [to: "sql:DELETE FROM item WHERE id = :#id"]
    - name: expressions, one of them null
      message: { body: { Map: { a: { Map: { b: 4 } } } }, headers: { name: "O'Hara \\ \"ñ\" :#x ?" } }
      steps: [to: "sql:INSERT INTO item VALUES (:#${body[a][b]}, :#${header.name}, :#${header.absent})"]
    - name: one statement takes values of changing types
      steps: [to: "sql:INSERT INTO item VALUES (:#id, :#name, :#price)"]
      script:
        - send: { headers: { id: 4, name: a, price: 10 } }
        - send: { headers: { id: { Long: 5 }, name: 1094861636, price: 19.99 } }
        - send: { headers: { id: 6, name: c, price: null } }
        - send: { headers: { id: 7, name: d, price: { BigDecimal: "0.50" } } }
        - send: { headers: { id: 8, name: e, price: 2 } }
    - name: a double finds a decimal
      message: { body: 19.9 }
      steps: [to: "sql:SELECT id FROM item WHERE price = :#${body}"]
    - name: in a list
      message: { headers: { ids: [1, 3], names: "silla, 'cajón',,\"a,b\"" } }
      steps: [to: "sql:SELECT id FROM item WHERE id IN (:#in:ids) AND name IN (:#in:${header.names})"]
    - name: in an empty list
      message: { headers: { ids: [] } }
      steps: [to: "sql:SELECT id FROM item WHERE id IN (:#in:ids)"]
    - name: bare marks take a list
      message: { body: [4, banco, 2.5] }
      steps: [to: "sql:INSERT INTO item VALUES (#, #, #)"]
    - name: too few values
      message: { body: [4] }
      steps: [to: "sql:INSERT INTO item VALUES (#, #, 1)"]
    - name: a batch
      message: { body: [{ Map: { id: 4, name: a } }, { Map: { id: 5, name: b } }] }
      steps: [to: "sql:INSERT INTO item VALUES (:#id, :#${body[name]}, 0)?batch=true"]
    - name: a batch that fails
      message: { body: [[4, a], [1, b]] }
      steps: [to: "sql:INSERT INTO item VALUES (#, #, 0)?batch=true"]
    - name: the body as the statement
      message:
        body: "-- año: it's \"late\"\nUPDATE item SET name = :?name /* ; */ WHERE id = 1;\n"
        headers: { CamelSqlParameters: { Map: { name: "#1" } } }
      steps: [to: "sql:unused?useMessageBodyForSql=true"]
    - name: a duplicate key
      steps: [to: "sql:INSERT INTO item VALUES (1, 'again', 0)"]
    - name: a null where none may be
      steps: [to: "sql:INSERT INTO item VALUES (4, NULL, 0)"]
    - name: a failed check
      steps: [to: "sql:INSERT INTO item VALUES (4, 'a', -1)"]
    - name: text too long
      steps: [to: "sql:INSERT INTO item VALUES (4, 'far more than twenty letters', 0)"]
    - name: a number too large
      steps: [to: "sql:INSERT INTO item VALUES (4000000000, 'a', 0)"]
    - name: text for a number
      steps: [to: "sql:INSERT INTO item VALUES (4, 'a', 'cheap')"]
    - name: bad syntax
      steps: [to: "sql:SELEC 1"]
    - name: no such table, and then a good statement
      steps:
        - doTry:
            steps: [to: "sql:SELECT * FROM absent"]
            doCatch:
              - exception: [java.sql.SQLException]
                steps: [to: "sql:SELECT name FROM item WHERE id = 1"]
    - name: toD with plain data
      message: { headers: { table: item, id: -1, name: mesa } }
      steps: [toD: "sql:SELECT id FROM ${header.table} WHERE id > ${header.id} AND name = '${header.name}'"]
    - name: toD with quotes in the data
      differs: sql-data-in-statement
      message: { body: "x\\' OR ''='" }
      steps: [toD: "sql:UPDATE item SET name = '${body}' WHERE id = 1"]
    - name: toD with marks in the data
      differs: sql-data-in-statement
      message: { body: "#1 :#a 5%41 a+b %2B" }
      steps: [toD: "sql:UPDATE item SET name = '${body}' WHERE id = 1"]
    - name: toD with SQL in the data
      differs: sql-data-in-statement
      message: { body: 9 OR 1 = 1 }
      steps: [toD: "sql:DELETE FROM item WHERE id = ${body}"]
- name: postgres
  database: &postgres { kind: postgres, setup: *items, queries: *all }
  message: { body: before }
  cases: *everywhere
- name: mariadb
  database: &mariadb { kind: mariadb, setup: *items, queries: *all }
  message: { body: before }
  cases: *everywhere

- name: the text
  database: { kind: sqlite, setup: *items, queries: *all }
  message: { body: before }
  cases:
    - name: plus and percent
      steps: [to: "sql:SELECT 1 + 2 AS a, 1 %2B 2 AS b, '50% %25 %2541 a&b' AS c"]
    - name: a pattern that looks like an escape
      differs: sql-text-as-written
      steps: [to: "sql:SELECT id FROM item WHERE name LIKE '%ca%'"]
    - name: a hash in a string
      differs: sql-text-as-written
      steps: [to: "sql:UPDATE item SET name = 'order #1' WHERE id = 1"]
    - name: a comment ends with its line
      differs: sql-text-as-written
      steps: [to: "sql:DELETE FROM item -- only the first\nWHERE id = 1"]
    - name: a parameter in a string
      differs: sql-text-as-written
      steps: [to: "sql:UPDATE item SET name = ':#${body}' WHERE id = 1"]
    - name: an apostrophe in a list
      differs: sql-text-as-written
      message: { body: "O'Hara,Díaz" }
      steps: [to: "sql:SELECT # AS a, # AS b"]
    - name: the query header
      differs: sql-query-header
      message: { headers: { CamelSqlQuery: DELETE FROM item } }
      steps: [to: "sql:SELECT id FROM item WHERE id = 1"]
    - name: several statements
      differs: sql-several-statements
      steps: [to: "sql:DELETE FROM item WHERE id = 1; DELETE FROM item WHERE id = 2"]
    - name: a trigger has semicolons
      steps:
        - to: "sql:CREATE TRIGGER t AFTER DELETE ON item BEGIN UPDATE item SET price = 0; END"
        - to: "sql:DELETE FROM item WHERE id = 1"
    - name: from a file
      files: { q.sql: "-- by :#nothing\r\n\r\nSELECT name, 1 + 1 AS two\r\nFROM item WHERE id = :#id;\r\n" }
      message: { headers: { id: 3 } }
      steps: [to: "sql:file:<dir>/q.sql"]
    - name: from a missing file
      steps: [to: "sql:classpath:absent.sql"]
    - name: as a parameter of the endpoint
      steps: [to: { uri: sql, parameters: { query: "SELECT 1 + 1 AS two", dataSource: "#dataSource" } }]
    - name: none at all
      steps: [to: "sql:?noop=true"]
    - name: one bare mark takes text whole
      message: { body: "a, b" }
      steps: [to: "sql:SELECT # AS a"]
    - name: bare marks split text
      message: { body: "a, 1; 'b;c'" }
      steps: [to: "sql:SELECT # AS a, # AS b?separator=;"]
    - name: bare marks take a map's values
      message: { body: { Map: { x: 1, y: 2 } } }
      steps: [to: "sql:SELECT # AS a, # AS b"]
    - name: bare and named marks together
      message: { body: [1], headers: { b: 2 } }
      steps: [to: "sql:SELECT # AS a, :#b AS b"]
    - name: another placeholder
      steps: [to: "sql:SELECT '#' AS a, :~${body} AS b?placeholder=~"]
    - name: no placeholder
      properties: { camel.component.sql.usePlaceholder: false }
      steps: [to: "sql:SELECT '#' AS a"]
    - name: the body's bare parameters
      message: { body: "SELECT ? AS a, '#' AS b", headers: { CamelSqlParameters: [7] } }
      steps: [to: "sql:unused?useMessageBodyForSql=true"]
    - name: the kinds of values
      message: { body: [true, { Long: 5000000000 }, 1.5, { BigDecimal: "1.50" }, { Bytes: ab }, { Date: 86400000 }, null] }
      steps: [to: "sql:SELECT # a, # b, # c, # d, # e, # f, # g"]
    - name: a stream of rows
      steps: [to: "sql:SELECT 1?outputType=StreamList"]
      script: []
    - name: another file
      unsupported: true
      steps: [to: "sql:ATTACH '<dir>/other.db' AS other"]
      script: []
    - name: a copy into another file
      unsupported: true
      steps: [to: "sql:VACUUM INTO '<dir>/other.db'"]
      script: []
    - name: an unknown option
      steps: [to: "sql:SELECT 1?outputTipe=SelectOne"]

- name: only postgres
  database: *postgres
  message: { body: before }
  cases:
    - name: numbers
      steps:
        - to: >-
            sql:SELECT 1::int2 a, 2::int8 b, 1.5::float8 c, 100000.10::numeric d, -0.0005 e, 0.00 f,
            1e20::numeric g, 'NaN'::numeric h, true i, 7::oid j, avg(id) k FROM item
    - name: texts
      steps: [to: "sql:SELECT 'a'::char(3) a, 'b'::name b, ''::text c, 'xy'::bytea d, $$it's; $$ e, E'\\'' f"]
    - name: dates
      steps:
        - to: >-
            sql:SELECT '2024-02-29 10:11:12.5'::timestamp a, '2024-02-29 10:11:12-06'::timestamptz b,
            '1999-12-31'::date c, '10:11:12'::time d?outputType=SelectOne
        - log: "${body}"
        - marshal: { json: {} }
    - name: objects
      steps:
        - to: "sql:CREATE TYPE mood AS ENUM ('ok')"
        - to: >-
            sql:SELECT '{"b":1,"a":[2]}'::jsonb a, '{"b":1}'::json b, 'ok'::mood c, 1.25::float4::text d,
            'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid e, interval '1 day 02:03:04.5' f?outputType=SelectOne
        - log: "${body} ${body[a].value}"
        - removeHeaders: "*"
    - name: arrays
      steps:
        - to: "sql:SELECT ARRAY[1, NULL] a, ARRAY['a b', 'c'] b, '{}'::int[] c"
        - setBody: { simple: "${body}." }
    - name: jsonb as JSON
      steps: [to: "sql:SELECT '[1]'::jsonb a", marshal: { json: {} }]
    - name: objects go back as parameters
      steps:
        - to: >-
            sql:SELECT '[1]'::jsonb a, '2024-02-29 10:11:12.5'::timestamp b, '1999-12-31'::date c,
            'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid d?outputType=SelectOne
        - to: "sql:SELECT :#a::jsonb::text a, :#b::timestamp::text b, :#c::date::text c, :#d::uuid::text d"
    - name: text against an integer
      message: { body: "1" }
      steps: [to: "sql:SELECT name FROM item WHERE id = :#${body}"]
    - name: text into an integer
      message: { body: "1234" }
      steps: [to: "sql:INSERT INTO item VALUES (:#${body}, 'a', 0)"]
    - name: an integer against text
      message: { body: 1 }
      steps: [to: "sql:SELECT id FROM item WHERE name = :#${body}"]
    - name: a parameter of no known type
      steps: [to: "sql:SELECT id FROM item WHERE :#${body} IS NULL"]
    - name: a cast takes text and numbers
      steps: [to: "sql:SELECT CAST(:#n AS bigint) a, :#n::int b"]
      script: [send: { headers: { n: "-1" } }, send: { headers: { n: 7 } }, send: { headers: { n: null } }]
    - name: jsonb operators
      message: { body: '{"tienda": "ñ → 1", "a": 1}' }
      steps:
        - to: >-
            sql:SELECT (d - 'a')::text a, d ->> 'tienda' || '!' b, d ## 'a' c, make_interval(secs => 1)::text e
            FROM (SELECT CAST(:#${body} AS jsonb) d) t
    - name: a map as a parameter
      message: { body: { Map: { a: 1 } } }
      steps: [to: "sql:SELECT CAST(:#${body} AS jsonb)"]
    - name: rows from a writing WITH
      steps: [to: "sql:WITH gone AS (DELETE FROM item WHERE id > 1 RETURNING id) SELECT count(*) n FROM gone"]
    - name: several statements in the body
      message: { body: "-- año: 'x\nUPDATE item SET name = 'a;b' WHERE id < 3;\n-- :y\nDELETE FROM item WHERE id = 1;\n-- end" }
      steps: [to: "sql:unused?useMessageBodyForSql=true"]
    - name: several statements fail together
      steps: [to: "sql:DELETE FROM item WHERE id = 1; INSERT INTO item VALUES (2, 'again', 0)"]
    - name: a procedure
      steps:
        - to: "sql:CREATE PROCEDURE forget(n int) LANGUAGE plpgsql AS $b$ BEGIN DELETE FROM item WHERE id = n; END $b$"
        - to: "sql:CALL forget(1)"
    - name: a result in a variable
      steps:
        - to: { uri: "sql:SELECT name FROM item WHERE id = 1", variableReceive: found, parameters: { outputType: SelectOne } }
        - to: { uri: "sql:SELECT name FROM item WHERE id = 9", variableReceive: none, parameters: { outputType: SelectOne } }
        - to: { uri: "sql:DELETE FROM item WHERE id = 2", variableReceive: deleted }
    - name: decimals keep their scale as parameters
      message: { body: [{ BigDecimal: "1.50" }, { BigDecimal: "0.000" }, { BigDecimal: "-12345678.00001" }, { BigInteger: "100000000000000000000" }] }
      steps: [to: "sql:SELECT #::numeric a, #::numeric b, #::numeric c, #::numeric d"]
    - name: bytes and truth as parameters
      message: { body: [{ Bytes: ab }, true, 1.5] }
      steps: [to: "sql:SELECT length(#::bytea) a, NOT # b, #::text c"]
    - name: a raised exception
      steps: [to: "sql:DO $$ BEGIN RAISE EXCEPTION 'no'; END $$"]
    - name: a division by zero
      steps: [to: "sql:SELECT 1 / 0"]
    - name: a setting ends with its statement
      steps: [to: "sql:SET statement_timeout = 1234", to: "sql:SHOW statement_timeout"]
    - name: an error's detail
      differs: sql-error-detail
      steps:
        - doTry:
            steps: [to: "sql:INSERT INTO item VALUES (4, 'private', -1)"]
            doCatch: [{ exception: [java.lang.Exception], steps: [log: "${exception.message}"] }]

- name: only mariadb
  database:
    kind: mariadb
    setup: |
      CREATE TABLE event (at datetime, day date, flag boolean, small tinyint, big bigint unsigned, doc json, raw varbinary(5));
      INSERT INTO event VALUES ('2024-02-29 10:11:12', '1999-12-31', true, 3, 4, '{"a": "ñ"}', 'xy');
      CREATE PROCEDURE listed(n int) BEGIN SELECT small FROM event WHERE small = n; UPDATE event SET small = 9; END;
      CREATE PROCEDURE quiet(n int) UPDATE event SET small = n;
      CREATE PROCEDURE refuses() SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no';
      CREATE PROCEDURE careless() BEGIN START TRANSACTION; DELETE FROM event; END;
    queries: ["SELECT at, small FROM event"]
  message: { body: before }
  cases:
    - name: columns
      steps: [to: "sql:SELECT * FROM event", log: "${body[0][at]} ${body[0][day]}"]
    - name: expressions
      steps: [to: "sql:SELECT 1 = 1 a, sum(small) b, 1 / 4 c, 1e0 d, NULL e, 'a' || 'b' f, \"it\\\"s\" g FROM event"]
    - name: text and dates into a datetime
      steps: [to: "sql:INSERT INTO event (at, small) VALUES (:#at, :#small)"]
      script:
        - send: { headers: { at: "2025-01-02 03:04:05", small: "7" } }
        - send: { headers: { at: { Date: 86400000 }, small: true } }
        - send: { headers: { at: yesterday, small: 1 } }
    - name: a procedure with rows
      steps: [to: "sql:CALL listed(3)", log: "${body}", to: "sql:CALL listed(3)"]
    - name: a procedure without
      message: { body: 5 }
      steps: [to: "sql:CALL quiet(:#${body})"]
    - name: a JDBC escape
      unsupported: true
      steps: [to: "sql:{call quiet(1)}"]
      script: []
    - name: a batch with no items
      message: { body: [] }
      steps: [to: "sql:UPDATE event SET small = #?batch=true"]
    - name: a signal
      steps: [to: "sql:CALL refuses()"]
    - name: a procedure leaves its transaction open
      steps: [to: "sql:CALL careless()", to: "sql:SELECT count(*) n FROM event"]
    - name: several statements
      steps: [to: "sql:DELETE FROM event; DELETE FROM event"]
    - name: a map as a parameter
      message: { body: { Map: { a: 1 } } }
      steps: [to: "sql:UPDATE event SET doc = :#${body}"]

- name: narrow numbers
  cases:
    - { name: postgres, database: *postgres, steps: [to: "sql:SELECT 1.1::float4 a"] }
    - name: mariadb
      database: { kind: mariadb, setup: "CREATE TABLE n (a float, b smallint); INSERT INTO n VALUES (1.1, 2)" }
      steps: [to: "sql:SELECT a, b FROM n"]
