# Searches routes/ for a fault that loses an order or repeats it. It stands apart from the lesson's
# suite, which has to grade a whole class in seconds. docs/faults.md explains the search.
name: One order, whatever fails

services: {localhost: ../../routes}
editable: [routes/reparto.camel.yaml, routes/reintentos.camel.yaml]

databases:
  estado: {engine: sqlite}
  erp: {engine: sqlite}
  api: {engine: sqlite}

cases:
  - name: an order reaches each channel once
    # The router looks for unfinished orders every five seconds.
    faults: &faults {pairs: 20, settle: 12s}
    steps:
      - send: POST /ordenes
        body: &order
          orden: "4001"
          tienda: T-501
          renglones:
            - {sku: CAFE-500, cantidad: 2, precio: 149.9}
            - {sku: TAZA-AZUL, cantidad: 1, precio: 85}
      - reply: {status: 202}
      - &idle {wait: idle}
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
