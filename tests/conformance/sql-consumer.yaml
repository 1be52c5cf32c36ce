- name: sqlite
  database:
    kind: sqlite
    setup: &jobs |
      CREATE TABLE job (id int PRIMARY KEY, name varchar(20), state varchar(20));
      INSERT INTO job VALUES (1, 'a', 'new'), (2, 'bad', 'new'), (3, 'c', 'new');
    queries: &all ["SELECT id, state FROM job ORDER BY id"]
  script: &marked [{ wait: { rows: "SELECT 1 FROM job WHERE id = 3 AND state <> 'new'" } }]
  cases: &everywhere
    - name: each row is marked as it was read
      routes:
        - from:
            uri: &new "sql:SELECT id, name FROM job WHERE state = 'new' ORDER BY id"
            parameters: { initialDelay: 0, onConsume: "UPDATE job SET state = :#mark WHERE id = :#id" }
            steps:
              - log: ${body} ${exchangeProperty.CamelBatchIndex} ${exchangeProperty.CamelBatchSize} ${exchangeProperty.CamelBatchComplete}
              - setHeader: { name: mark, simple: "done ${body[name]}" }
              - setBody: { constant: changed }
    - name: a failed row stays
      routes:
        - from:
            uri: *new
            parameters: { initialDelay: 0, repeatCount: 1, onConsume: &done "UPDATE job SET state = 'done' WHERE id = :#id" }
            steps: &picky
              - filter: { simple: "${body[name]} == 'bad'", steps: [{ throwException: { exceptionType: java.io.IOException, message: "no" } }] }
    - name: or is marked too
      routes:
        - from:
            uri: *new
            parameters: { initialDelay: 0, onConsume: *done, onConsumeFailed: "UPDATE job SET state = 'failed' WHERE id = :#id" }
            steps: *picky
    - name: a few at a time
      routes:
        - from:
            uri: *new
            parameters: { initialDelay: 0, delay: 10, maxMessagesPerPoll: 2, outputHeader: row, onConsume: *done }
            steps: [{ log: "[${body}] ${header.row} of ${exchangeProperty.CamelBatchSize}" }]
    - name: as one list
      routes:
        - from:
            uri: *new
            parameters: { initialDelay: 0, useIterator: false, onConsumeBatchComplete: &every "UPDATE job SET state = 'done'" }
            steps: [{ log: "${body}" }]

- name: postgres
  database: { kind: postgres, setup: *jobs, queries: *all }
  script: *marked
  cases: *everywhere

- name: options
  database: { kind: sqlite, setup: *jobs, queries: *all }
  script: [{ wait: { logs: 1 } }]
  cases:
    - name: one value
      routes: [{ from: { uri: "sql:SELECT count(*) FROM job?outputType=SelectOne&initialDelay=0&repeatCount=1", steps: &show [{ log: "[${body}]" }] } }]
    - name: an empty list
      routes: [{ from: { uri: "sql:SELECT id FROM job WHERE id = 9?useIterator=false&routeEmptyResultSet=true&initialDelay=0&repeatCount=1", steps: *show } }]
    - name: an empty message
      routes: [{ from: { uri: "sql:SELECT id FROM job WHERE id = 9?sendEmptyMessageWhenIdle=true&initialDelay=0&repeatCount=1", steps: *show } }]
    - name: a failure ends the poll
      routes: [{ from: { uri: *new, parameters: { initialDelay: 0, repeatCount: 1, transacted: true, onConsume: *done }, steps: *picky } }]
      script: &settled [{ wait: { millis: 2000 } }]
    - name: so does a wrong count
      routes:
        - from:
            uri: *new
            parameters: { initialDelay: 0, repeatCount: 1, expectedUpdateCount: 2, breakBatchOnConsumeFail: true, onConsume: *done }
            steps: *show
      script: *settled
    - name: a batch with a failed row
      routes: [{ from: { uri: *new, parameters: { initialDelay: 0, repeatCount: 1, onConsumeBatchComplete: *every }, steps: *picky } }]
      script: *settled
      differs: sql-marked-early
    - name: a row that fails behind a queue
      routes:
        - from: { uri: *new, parameters: { initialDelay: 0, repeatCount: 1, onConsume: *done }, steps: [{ to: "seda:work" }] }
        - from: { uri: "seda:work", steps: *picky }
      script: *settled
      differs: sql-marked-early
