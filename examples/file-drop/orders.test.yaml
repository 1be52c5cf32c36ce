name: File drop
excuses:
  "`maximumRedeliveries`": One retry more or fewer is right too.
  "`readLock`": A suite drops each file whole, so none is ever still being written.
cases:
  - name: a batch becomes one file for each order, whatever fails
    faults: {pairs: 20}
    steps:
      - send: file:inbox/monday.json
        body: {orders: [{id: 1, sku: TEA}, {id: 2, sku: MUG}]}
      - wait: idle
      - files: outbox/*
        is:
          - {name: outbox/order-1.json, body: {sku: TEA}}
          - {name: outbox/order-2.json, body: {sku: MUG}}
      - files: inbox/done/monday.json

  - name: a broken batch is set aside
    steps:
      - send: file:inbox/tuesday.json
        body: '{"orders": ['
      - wait: idle
      - files: inbox/failed/tuesday.json
      - files: outbox/*
        count: 0

  - name: a file of another kind is left alone
    steps:
      - send: file:inbox/notes.txt
        body: call the supplier
      - wait: 1m
      - files: inbox/notes.txt
