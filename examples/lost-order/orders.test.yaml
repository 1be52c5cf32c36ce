name: Not one order lost
editable: [orders.camel.yaml]
databases:
  shop: {engine: sqlite}
excuses:
  "`repeatCount`": Creating a table that exists does nothing.
cases:
  - name: an accepted order is stored
    steps: &steps
      - {send: POST /orders, body: {id: 4001}}
      - reply: {status: 202}
      - wait: idle
      - sql: SELECT id FROM orders
        is: [{id: 4001}]
        hint: A 202 is a promise. Store the order before you make it.

  - name: whatever fails
    faults: all
    steps: *steps
