name: Mapping
excuses:
  "`outputType`": Either type is sent as the same JSON.
cases:
  - name: the total is the sum of the lines
    steps:
      - send: POST /invoices
        body: {id: 7, lines: [{sku: TEA, quantity: 3, price: 0.1}, {sku: MUG, quantity: 1, price: 8}]}
      - reply:
          status: 200
          body: {number: INV-00007, items: [{amount: 0.3}, {amount: 8}], total: 8.3}

  - name: one line is still a list
    steps:
      - send: POST /invoices
        body: {id: 8, lines: [{sku: TEA, quantity: 2, price: 4.5}]}
      - reply: {body: {items: [{article: TEA, amount: 9}]}}

  - name: only POST is served
    steps:
      - send: GET /invoices
      - reply: {status: 405}

  - name: an order that is sent again gets the same invoice
    faults: all
    steps:
      - send: POST /invoices
        body: {id: 8, lines: [{sku: TEA, quantity: 2, price: 4.5}]}
      - reply: {status: 200, body: {number: INV-00008, total: 9}}
