# The nine marks of lesson 20 of the course "Ni una orden perdida", for the course's own folders:
#
#   arriero test examples/leccion-20 --submission lecciones/20-aceptado-rechazado-o-no-se-sabe/mio
#
# All five services run, and the router's state is in a real PostgreSQL. Stubs stand in for the API,
# the ERP's MariaDB and the partner's SFTP server.
name: Lesson 20 of the course

services:
  orden-router: orden-router
  int-rest: int-rest
  int-bd: int-bd
  int-edi: int-edi
  sondeo-bodega: sondeo-bodega

editable: [orden-router/*, int-rest/*, int-bd/*, int-edi/*, sondeo-bodega/*]

databases:
  estado: {engine: postgres, setup: estado.sql}

stubs:
  "sql:INSERT INTO pedido_*": {}
  "sql:CALL registrar_*": {}
  "sftp:*": {}

cases:
  - name: The router, the three channels and the poller start
    steps:
      - log: "Started "
        count: {$min: 29}

  - name: "4001: a refusal is final, after one attempt"
    stubs:
      POST http://api-pedidos:8080/pedidos: {status: 422}
    steps:
      - &order-4001
        send: POST /ordenes
        body:
          orden: "4001"
          tienda: T-501
          cliente: &customer {nombre: Tienda de prueba, correo: compras@example.com}
          creada: &date "2026-01-01T09:00:00-06:00"
          renglones: &lines
            - {renglon: 1, sku: CAFE-500, descripcion: Cafe molido, cantidad: 2, precio: 149.9}
            - {renglon: 2, sku: TAZA-AZUL, descripcion: Taza azul, cantidad: 1, precio: 85}
      - reply: {status: 202}
      - wait: idle
      - sql: >-
          SELECT estado, count(*) AS intentos, max(respuesta ->> 'codigo') AS codigo
          FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' GROUP BY estado
        is: {estado: rechazada, intentos: 1, codigo: 422}
        hint: >-
          A 422 is a clear "no", and asking again gets the same no. Of the 4xx, only 408, 425 and
          429 are no_se_sabe.

  - name: "4002: the attempt is on record while its call is in flight"
    stubs: &slow-api
      POST http://api-pedidos:8080/pedidos: {status: 201, delay: 10s}
    steps:
      - &order-4002
        send: POST /ordenes
        body: {orden: "4002", tienda: T-502, cliente: *customer, creada: *date, renglones: *lines}
      - wait: 2s
      - sql: SELECT sha256, desenlace FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest'
        is: [{sha256: {$not: null}, desenlace: null}]
        hint: Write the attempt, and commit it, before the call leaves. A crash must not hide it.

  - name: "4002: six timeouts leave it waiting for reconciliation"
    stubs: *slow-api
    steps:
      - *order-4002
      - wait: idle
      - sql: &state SELECT estado FROM operacion WHERE canal = 'rest'
        is: {estado: conciliacion_pendiente}
        hint:
          - if: {estado: rechazada}
            say: &silence >-
              A timeout is not a "no": the API may have stored the order after we hung up. What
              reaches `otherwise` is no_se_sabe.
          - if: {estado: no_se_sabe}
            say: >-
              The retries ran out and nobody was told. In the steps of `onException`, UPDATE the
              operation to conciliacion_pendiente.
      - sql: &attempts >-
          SELECT respuesta ->> 'codigo' AS codigo, desenlace
          FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' ORDER BY n
        count: 6
        is: {codigo: 504, desenlace: no_se_sabe}

  - name: "4002: the API did get it, so it was no refusal"
    stubs: *slow-api
    steps:
      - *order-4002
      - wait: 12s
      - calls: POST http://api-pedidos:8080/pedidos
        is: {headers: {Idempotency-Key: "4002"}, body: {pedido: "4002", total: 384.8}}
      - sql: *state
        is: {estado: {$not: rechazada}}
        hint: *silence

  - name: "4003: two 429s are retried, and the third attempt is accepted"
    stubs: &busy-api
      POST http://api-pedidos:8080/pedidos:
        - {status: 429, headers: {Retry-After: 3}}
        - {status: 429, headers: {Retry-After: 3}}
        - {status: 201}
    steps:
      - &order-4003
        send: POST /ordenes
        body: {orden: "4003", tienda: T-501, cliente: *customer, creada: *date, renglones: *lines}
      - wait: idle
      - sql: *attempts
        is:
          - {codigo: 429, desenlace: no_se_sabe}
          - {codigo: 429, desenlace: no_se_sabe}
          - {codigo: 201, desenlace: aceptada}
        hint:
          - if: {codigo: 429, desenlace: rechazada}
            say: >-
              A 429 means "not now", not "no". The first `when` that holds wins, so the one for 408,
              425 and 429 has to come before the one for 400..499.
      - sql: *state
        is: {estado: aceptada}

  - name: "4003: each retry waits as long as Retry-After asks"
    stubs: *busy-api
    steps:
      - *order-4003
      - wait: idle
      - calls: POST http://api-pedidos:8080/pedidos
        is: [{}, {gap: {$min: 3}}, {gap: {$min: 3}}]
        hint:
          - if: [{}]
            say: The 429 was never retried.
          - >-
            The API asked for 3 seconds. The header CamelRedeliveryDelay, in milliseconds, replaces
            the usual wait before the next retry.

  - name: "4003: the API has it in the end"
    stubs: *busy-api
    steps:
      - *order-4003
      - wait: idle
      - calls: POST http://api-pedidos:8080/pedidos
        count: 3
        is: {headers: {Idempotency-Key: "4003"}, body: {pedido: "4003"}}
        hint: A 429 stores nothing. Only the third call gets the order in.

  - name: The ERP and the partner accept 4001 and 4002 all the same
    stubs:
      POST http://api-pedidos:8080/pedidos: [{status: 422}, {status: 201, delay: 10s}]
    steps:
      - *order-4001
      - wait: idle
      - *order-4002
      - wait: idle
      - sql: SELECT orden, canal, estado FROM operacion WHERE canal <> 'rest'
        count: 4
        is: {estado: aceptada}
      - calls: "sql:CALL registrar_pedido*"
        is: [{body: {pedido: "4001"}}, {body: {pedido: "4002"}}]
      - calls: "sftp:*"
        is: [{body: {$contains: "4001"}}, {body: {$contains: "4002"}}]
