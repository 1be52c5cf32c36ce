name: Transaction
databases:
  shop: {engine: sqlite}
excuses:
  "`repeatCount`": Creating a table that exists does nothing.
cases:
  - name: a good order is stored whole and once, whatever fails
    faults: all
    steps:
      - send: POST /orders
        body: {id: 7, lines: [{sku: TEA, quantity: 2}, {sku: MUG, quantity: 1}]}
      - reply: {status: 201}
      - sql: SELECT * FROM lines ORDER BY sku
        is: [{order_id: 7, sku: MUG, quantity: 1}, {order_id: 7, sku: TEA, quantity: 2}]
      - sql: SELECT id FROM orders
        is: [{id: 7}]

  - name: a bad line leaves nothing behind
    steps:
      - send: POST /orders
        body: {id: 8, lines: [{sku: TEA, quantity: 2}, {sku: MUG, quantity: 0}]}
      - reply: {status: 500}
      - sql: SELECT id FROM orders UNION SELECT order_id FROM lines
        count: 0

  - name: no line is tried after a bad one
    stubs:
      "sql:INSERT INTO lines*": {error: "java.sql.SQLException: Disk full"}
    steps:
      - send: POST /orders
        body: {id: 9, lines: [{sku: TEA, quantity: 2}, {sku: MUG, quantity: 1}]}
      - reply: {status: 500}
      - calls: "sql:INSERT INTO lines*"
        count: 1

  - name: only POST is served
    steps:
      - send: GET /orders
      - reply: {status: 405}
