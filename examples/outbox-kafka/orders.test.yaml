name: Outbox on Kafka
databases:
  shop: {engine: sqlite}
servers:
  kafka: {kind: kafka}
properties: {brokers: "kafka:9092"}
excuses:
  "`repeatCount`": Creating a table that exists does nothing.
cases:
  - name: events wait for the broker, and keep their order
    stubs:
      "kafka:orders": [{error: refused}, {}]
    steps:
      - {send: POST /orders, body: {id: 7}}
      - {send: POST /orders, body: {id: 8}}
      - reply: {status: 202}
      - wait: 1500ms
      - sql: SELECT * FROM outbox
        count: 2
      - wait: 1s
      - calls: "kafka:orders"
        is:
          - {body: {id: 7}}
          - {body: {id: 7}, headers: {CamelKafkaKey: order-7}}
          - {body: {id: 8}, headers: {CamelKafkaKey: order-8}}
      - sql: SELECT * FROM outbox
        count: 0

  - name: an order that is sent again has no second event
    stubs:
      "kafka:orders": {}
    steps:
      - {send: POST /orders, body: {id: 7}}
      - {send: POST /orders, body: {id: 7}}
      - reply: {status: 202}
      - wait: 5s
      - calls: "kafka:orders"
        count: 1

  - name: an event that the broker refuses stays, though the one before it has gone
    stubs:
      "kafka:orders": [{}, {error: refused}]
    steps:
      - {send: POST /orders, body: {id: 7}}
      - {send: POST /orders, body: {id: 8}}
      - wait: 5s
      - sql: SELECT order_id, typeof(event) AS kind FROM outbox
        is: [{order_id: 8, kind: text}]

  - name: an order whose event cannot be stored is not stored either
    stubs:
      "sql:INSERT INTO outbox*": {error: "java.sql.SQLException: Disk full"}
    steps:
      - {send: POST /orders, body: {id: 7}}
      - reply: {status: 500}
      - sql: SELECT * FROM orders
        count: 0

  - name: only POST is served
    steps:
      - send: GET /orders
      - reply: {status: 405}

  - name: the event of an order reaches the broker, whatever fails
    faults: {pairs: 20, settle: 5s}
    steps:
      - {send: POST /orders, body: {id: 7}}
      - reply: {status: 202}
      - records: orders
        is: {key: order-7, body: {id: 7}}
        within: 2s
      - sql: SELECT * FROM outbox
        count: 0
