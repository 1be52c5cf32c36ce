# Searches routes/ for a fault that loses an order or repeats it. It stands apart from the lesson's
# suite, which has to grade a whole class in seconds. docs/faults.md explains the search.
name: One order, whatever fails

services: {localhost: ../../routes}
editable: [routes/reparto.camel.yaml, routes/reintentos.camel.yaml]

databases:
  estado: {engine: sqlite}
  erp: {engine: sqlite}
  api: {engine: sqlite}

# `--mutate` does not count these changes.
excuses:
  "'199..299'": No reply ends with a 1xx status.
  "`removeHeaders *`": Only Camel's own headers get that far, and those are not sent.
  "`httpMethod`": A message with a body is sent with POST anyway.
  "reintentos.camel.yaml:*`handled`": &only-the-log If the failure is left unhandled, only the log differs.
  "reintentos.camel.yaml:*`true` to `false`": *only-the-log
  "`useCollisionAvoidance`": Waits with no random part are right too.
  "drop the condition `${variable.codigo} in": Obeying the Retry-After of a 5xx is right too.

cases:
  - name: whatever a channel answers, it is sorted and retried as in routes/
    for: {status: {boundaries: 200..599}}
    stubs:
      "*/canales/rest":
        - {status: <status>, headers: {Retry-After: 7}}
        - {status: <status>, headers: {Retry-After: "Thu, 01 Jan 2026 12:00:01 GMT"}}
        - {status: <status>, headers: {Retry-After: 60}}
        - {error: cut}
        - {status: <status>}
    steps:
      - send: POST /ordenes
        body: &order
          orden: "4001"
          tienda: T-501
          renglones:
            - {sku: CAFE-500, cantidad: 2, precio: 149.9}
            - {sku: TAZA-AZUL, cantidad: 1, precio: 85}
      - &idle {wait: idle}
      - {calls: POST */canales/rest, sameAsAnswer: [gap, body, headers]}
      - &operations {sql: "SELECT * FROM operacion ORDER BY orden, canal", sameAsAnswer: true}
      - &attempts
        sql: SELECT orden, canal, n, sha256, codigo, desenlace FROM intento ORDER BY orden, canal, n
        sameAsAnswer: true
    also:
      # Orders that queue up and end in different ways, with a crash while the last is retried.
      - stubs:
          "*/canales/rest": [{delay: 1s}, &down {status: 503}, *down, *down, *down, *down, *down, {status: 201}, *down, {status: 422}]
        steps:
          - {send: POST /ordenes, body: *order}
          - {send: POST /ordenes, body: {<<: *order, orden: "4002"}}
          - {send: POST /ordenes, body: {<<: *order, orden: "4003"}}
          - *idle
          - {send: POST /ordenes, body: {<<: *order, orden: "4004"}}
          - kill: localhost
          - start: localhost
          - *idle
          - *operations
          - *attempts

  - name: an order reaches each channel once
    # The router looks for unfinished orders every five seconds.
    faults: &faults {pairs: 20, settle: 12s}
    steps:
      - {send: POST /ordenes, body: *order}
      - reply: {status: 202}
      - *idle
      - &accepted
        sql: SELECT canal, estado FROM operacion ORDER BY canal
        is: [{canal: bd, estado: aceptada}, {canal: edi, estado: aceptada}, {canal: rest, estado: aceptada}]
      - &sale
        sql: SELECT orden, sku FROM venta JOIN partida USING (orden) ORDER BY posicion
        database: erp
        is: [{orden: "4001", sku: CAFE-500}, {orden: "4001", sku: TAZA-AZUL}]
      - &request {sql: SELECT llave FROM pedido, database: api, is: [{llave: "4001"}]}
      - &edi {files: "routes/datos/socio/850-*.edi", count: 1}

  - name: so does an order in a file
    faults: *faults
    steps:
      - {send: "file:routes/datos/buzon/ordenes.json", body: [*order]}
      - *idle
      - *accepted
      - *sale
      - *request
      - *edi
