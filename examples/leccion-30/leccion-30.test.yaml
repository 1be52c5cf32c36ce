# La lección 30 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-30 --project LECCION/inicio --submission LECCION/mio
#
# Corre el router, con su estado en un PostgreSQL real y Kafka en memoria. La suite hace de canales: lee `ordenes`
# y publica en `desenlaces`.
name: "Lección 30: no perder al publicar"
language: es
portable: true

services: {orden-router: orden-router}
editable: [orden-router/estado.camel.yaml, orden-router/orden-router.camel.yaml]
prefer: [30-*/mio, mio]

databases:
  estado: {engine: postgres, setup: estado.sql}

servers:
  kafka: {kind: kafka}
  socio-sftp: {kind: sftp, folders: [salida]}

# `--mutate` no cuenta estos errores.
excuses:
  "`dataSource`": El router tiene una sola base.
  "`throwException`": Sin él falla el INSERT siguiente, y la transacción se deshace igual.
  "`propagationBehaviorName`": Sin la opción, la propagación es la misma.
  "`ref`": El router tiene una sola política de transacciones.
  "`momento = 'creada'`": Una orden recién guardada no tiene operaciones de otro momento.
  "estado.camel.yaml:221  drop the option `outputType`": El paso siguiente lee el JSON igual, sea texto o no.

cases:
  - name: Una orden nueva deja en el outbox una fila por operación
    for: {otra: {ids: 1}}
    steps:
      - &orden {send: POST /ordenes, body: {orden: "3001", tienda: T-501}}
      - {send: POST /ordenes, body: {orden: "<otra>", tienda: T-503}}
      - sql: SELECT orden, canal FROM outbox JOIN operacion ON operacion = operacion.id ORDER BY orden = '3001', canal
        is:
          - {orden: "<otra>", canal: bd}
          - {orden: "<otra>", canal: rest}
          - {orden: "3001", canal: bd}
          - {orden: "3001", canal: edi}
          - {orden: "3001", canal: rest}
        hint: >-
          En `guardar-orden`, después del `split`, inserta en `outbox` el id de cada operación de esta orden, y
          de ninguna otra.

  - name: Con Kafka caído la orden se acepta, y sale sola cuando Kafka vuelve
    steps:
      - stop: kafka
      - *orden
      - reply: {status: 202}
      - wait: 20s
      - start: kafka
      - records: ordenes
        is: [{key: "3001", headers: {operacion-rest: 1, operacion-bd: 2, operacion-edi: 3}}]
        within: 15s
        hint: &nadie-insiste >-
          La tienda recibió su 202 y el evento nunca salió. El sondeo insiste solo con lo que tiene una fila en
          `outbox`.
      - sql: SELECT id FROM outbox WHERE publicado IS NULL
        count: 0
        hint: El sondeo marca cada fila cuando Kafka recibe su evento.

  - name: Si la fila del outbox no se puede guardar, no se guarda nada
    steps:
      # El esquema de la suite rechaza en `outbox` las operaciones de este hilo.
      - {<<: *orden, headers: &falla {X-Correlation-Id: falla-el-outbox}}
      - &todo-o-nada
        sql: SELECT momento FROM orden UNION ALL SELECT momento FROM operacion
        count: 0
        hint: >-
          Quedó guardado algo que nadie va a publicar. El INSERT en `outbox` va dentro del `transacted` que
          guarda las operaciones.
    also:
      - steps:
          - *orden
          - wait: 2s
          - &acepta-rest {send: "kafka:desenlaces", key: "3001", headers: {operacion: 1, intento: 1, codigo: 201}}
          - &embarque {send: POST /embarques, headers: *falla, body: {orden: "3001", bodega: B-1, guia: G-1}}
          - <<: *todo-o-nada
            sql: SELECT * FROM (SELECT momento FROM orden UNION ALL SELECT momento FROM operacion) t WHERE momento <> 'creada'

  - name: De un embarque, al outbox solo entra lo que ya puede salir
    steps:
      - *orden
      - wait: 2s
      # La API ya aceptó la orden. En el ERP y en el socio, el embarque queda estacionado.
      - *acepta-rest
      - stop: kafka
      - {<<: *embarque, headers: {}}
      - sql: &del-embarque >-
          SELECT canal FROM outbox JOIN operacion ON operacion = operacion.id WHERE momento = 'embarcada'
        is: [{canal: rest}]
        hint:
          - if: []
            say: "`guardar-momento` también necesita su INSERT en `outbox`, en la misma transacción."
          - Solo entran las operaciones que nacieron `pendiente`. Las estacionadas las mete el barrido, al soltarlas.
      - start: kafka
      - records: ordenes
        is: [{}, {headers: {ce_id: orden-3001-embarcada, operacion-rest: 4, operacion-bd: null}}]
        within: 15s
        hint: *nadie-insiste
    also:
      # Antes de que pase el sondeo, siguen pendientes otro momento de esta orden y el mismo momento de otra.
      - steps:
          - *orden
          - {send: POST /ordenes, body: {orden: "3002", tienda: T-503}}
          - wait: 2s
          - *acepta-rest
          - {send: "kafka:desenlaces", key: "3002", headers: {operacion: 4, intento: 4, codigo: 201}}
          - {send: POST /embarques, body: {orden: "3002", bodega: B-1, guia: G-2}}
          - {<<: *embarque, headers: {}}
          - {send: POST /webhooks/paqueteria, body: {orden: "3001", guia: G-1, paqueteria: P-1}}
          - sql: SELECT orden FROM outbox JOIN operacion ON operacion = operacion.id WHERE momento <> 'creada' ORDER BY outbox.id
            is: [{orden: "3002"}, {orden: "3001"}]
            hint: El INSERT es para un momento de una orden. Su WHERE no debe alcanzar otra orden ni otro momento.

  - name: Cada momento sale por un solo camino
    steps:
      - *orden
      - wait: 5s
      - records: ordenes
        count: 1
        hint:
          - if: []
            say: Sin el envío directo, solo sale lo que tiene una fila en `outbox`.
          - &un-camino El sondeo ya publica lo guardado. Quita el envío a `seda:repartir` de `contestar-y-repartir`.
    also:
      - stubs: {"seda:repartir": {}}
        steps:
          - *orden
          - {calls: "seda:repartir", count: 0, hint: *un-camino}

  - name: Falle lo que falle, una orden guardada llega a Kafka
    faults: {pairs: 0, settle: 3s}
    steps:
      - {send: POST /ordenes, body: {orden: "3001", tienda: T-503}}
      - records: ordenes
        is: {key: "3001"}
        within: 15s
        hint: >-
          Entre guardar y publicar, el router puede caerse. Solo sobrevive lo que quedó en `outbox`, en la misma
          transacción que la orden.

  - name: Lo de las lecciones anteriores sigue igual
    steps:
      - {send: POST /ordenes, headers: {X-Correlation-Id: hilo-1, X-Del-Emisor: algo}, body: {orden: "3001", tienda: T-502}}
      - reply:
          status: 202
          headers: {Content-Type: application/json, X-Correlation-Id: hilo-1, X-Del-Emisor: null}
          body: {orden: "3001", momento: creada, resultado: recibida, canales: "rest,bd,edi"}
        hint: &ya-hecho Esta parte del router viene hecha, y la lección no la cambia.
      - {send: POST /ordenes, body: {orden: "3002", tienda: T-503}}
      - {reply: {headers: {X-Correlation-Id: {$matches: "^[0-9a-f-]{36}$"}}}, hint: *ya-hecho}
      - {send: POST /webhooks/paqueteria, body: {orden: "3001", guia: G-1}}
      - {<<: *embarque, headers: {X-Correlation-Id: hilo-2}}
      - {reply: {status: 202, headers: {X-Correlation-Id: hilo-2}, body: {momento: embarcada}}, hint: *ya-hecho}
      - sql: SELECT momento, datos -> 'embarque' ->> 'bodega' AS bodega, datos -> 'entrega' ->> 'guia' AS guia FROM orden ORDER BY orden
        is: [{momento: entregada, bodega: B-1, guia: G-1}, {momento: creada, bodega: null}]
        hint: *ya-hecho
      - sql: SELECT estado FROM operacion WHERE momento <> 'creada'
        count: 6
        is: {estado: estacionada}
        hint: *ya-hecho
      - {send: POST /embarques, headers: {X-Del-Emisor: algo}, body: {orden: "3999"}}
      - reply: {status: 404, headers: {Content-Type: application/json, X-Del-Emisor: null}, body: {orden: "3999", momento: embarcada}}
        hint: *ya-hecho
      # La máquina de estados se lee cada vez, y un momento que no conoce no se guarda.
      - {send: "file:orden-router/reglas/maquina-de-estados.yaml", body: {canales: {}, momentos: [creada]}}
      - {send: POST /embarques, body: {orden: "3002"}}
      - {reply: {status: 500}, hint: *ya-hecho}
      - {log: no conoce el momento, hint: *ya-hecho}
      - {send: "direct:decidir", body: intacto}
      - {reply: {body: intacto}, hint: *ya-hecho}
      - send: GET /ordenes
      - {reply: {status: 405}, hint: *ya-hecho}
      - send: GET /embarques
      - {reply: {status: 405}, hint: *ya-hecho}
