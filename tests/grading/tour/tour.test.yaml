# Every word of the format, in cases that pass.
services: {shop: shop, stock: stock}
properties: {shop: centro}
environment: {BRANCH: Puebla}
databases:
  books: {setup: books.sql}
stubs:
  http://bank/*: {body: paid}
cases:
  - name: services call each other
    steps:
      - {send: POST /orders, body: {$file: order.json}}
      - reply: {status: 200, headers: {x-LEFT: 4}, body: {reserved: true, bins: {$contains: 7}}}
      - reply: {body: {$exactly: {bins: [3, 7], price: 10.5, reserved: true}}}
      - reply: {body: {$not: {$exactly: {reserved: true}}}}
      - reply: {body: {price: {$min: 10, $max: 11}, absent: null}}
      - calls: POST http://stock:8080/*
        is: [{query: {shop: centro}, body: {$file: order.json}}]
      - {calls: GET *, count: 0}
      - {log: Reserved A-*, is: {level: WARN, service: stock}}
      - {send: "POST http://stock/reserve", body: {sku: B}}
      - reply: {body: {$matches: "10\\.50"}}

  - name: a stub of the suite answers
    steps:
      - send: direct:pay
      - reply: {body: paid}

  - name: the client retries a 503 by itself, after Retry-After
    stubs:
      GET http://bank/pay: [{status: 503, headers: {Retry-After: 2}}, {body: {ok: 1}}]
    steps:
      - send: direct:pay
      - {calls: "http://bank/pay", count: 1}
      - {calls: "http://bank/pay", is: [{gap: null}, {gap: 2}], within: 3s}
      - reply: {body: {ok: 1}, headers: {Content-Type: application/json}}

  - name: a stub can cause <exception>
    table:
      - {stub: {delay: 3s}, exception: SocketTimeoutException}
      - {stub: {status: 500}, exception: HttpOperationFailedException}
      - {stub: {error: refused}, exception: HttpHostConnectException}
      - {stub: {error: cut}, exception: NoHttpResponseException}
      - {stub: {error: "javax.net.ssl.SSLException: expired"}, exception: "SSLException: expired"}
    stubs:
      http://bank/pay: <stub>
    steps:
      - send: direct:pay
      - reply: {error: {$contains: <exception>}}

  - name: a query sees only what is committed, in a fresh database (<title>)
    table: [{title: Aura}, {title: Balún Canán}]
    steps:
      - {send: "direct:lend", body: <title>}
      - wait: 4s
      - {sql: SELECT * FROM loan, is: []}
      - {sql: SELECT * FROM loan, is: [{title: <title>}], within: 2s}

  - name: a statement that only PostgreSQL runs can be stubbed
    stubs:
      "sql:SELECT * FROM book *": {body: [{author: Fuentes}]}
    steps:
      - {send: "direct:search", body: Aura}
      - reply: {body: Fuentes}
      - {calls: "sql:*", is: {variables: {title: Aura}}}

  - name: a dropped file is taken, in a fresh folder (<name>)
    table: [{name: a.txt}, {name: b.txt}]
    steps:
      - {send: "file:shop/inbox/<name>", body: hola}
      - wait: idle
      - files: shop/outbox/*
        is: [{name: shop/outbox/<name>, body: HOLA on 2026-01-01 at Puebla}]

  - name: a route that listens to the network is reached by a send
    stubs:
      "sftp://partner/*": [{}, {error: refused}]
    steps:
      - {send: "sftp://partner/orders", body: one}
      - reply: {error: null}
      - {send: "sftp://partner/orders", body: two}
      - reply: {error: {$contains: ConnectException}}
      - {calls: "*", is: [{to: "sftp:partner/receipts", body: one}, {body: two}]}
