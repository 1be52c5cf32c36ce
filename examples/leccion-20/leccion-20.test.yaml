# Las nueve marcas de la lección 20 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-20 --project LECCION/inicio --submission LECCION/mio
#
# Corren los cinco servicios, y el estado del router está en un PostgreSQL real. La API, el MariaDB del
# ERP y el SFTP del socio son simulados.
name: "Lección 20: aceptado, rechazado o no se sabe"
language: es
portable: true

services:
  orden-router: orden-router
  int-rest: int-rest
  int-bd: int-bd
  int-edi: int-edi
  sondeo-bodega: sondeo-bodega

editable: [orden-router/reparto.camel.yaml, orden-router/reintentos.camel.yaml]
# Sin --project, la entrega trae los cinco servicios.
editableWithoutProject: [orden-router/*, int-rest/*, int-bd/*, int-edi/*, sondeo-bodega/*]
prefer: [20-*/mio, mio]

databases:
  estado: {engine: postgres, setup: estado.sql}

stubs:
  "sql:INSERT INTO pedido_*": {}
  "sql:CALL registrar_*": {}
  "sftp:*": {}

# `--mutate` no cuenta estos errores.
excuses:
  "'199..299'": Ninguna respuesta termina con un 1xx.
  "`dataSource`": El router tiene una sola base.
  "`httpMethod`": Un mensaje con cuerpo sale con POST de todos modos.
  "`useCollisionAvoidance`": Las esperas sin azar también son correctas.
  "reintentos.camel.yaml:*`handled`": &solo-el-registro Si el fallo queda sin manejar, solo cambia el registro.
  "reintentos.camel.yaml:*`true` to `false`": *solo-el-registro
  "`p.momento =": Cada operación trae su propio momento, así que sale igual.
  "`setVariable momento`": La consulta solo trae operaciones de ese mismo momento.
  "`setBody ${variable.datos}`": Cada reintento empieza con el cuerpo original.
  "`removeHeader CamelRedeliveryDelay`": "`removeHeaders` ya lo quitó antes de la llamada."
  "reparto.camel.yaml:199 ": &sin-respuesta Sin respuesta el código es 0, y entonces no se lee la espera.
  "the constant `` to": *sin-respuesta
  "drop the condition `${variable.codigo} in": Obedecer el Retry-After de un 5xx también es correcto.
  "reparto.camel.yaml:303  add 409": Un 409 es un rechazo, y no se reintenta.
  "with 9, and not with 10": Diez segundos son también el tope.

cases:
  - name: Arrancan el router, los tres canales y el sondeo
    steps:
      - log: "Started "
        count: {$min: 29}

  - name: "4001: un rechazo es definitivo, tras un solo intento"
    stubs:
      POST http://api-pedidos:8080/pedidos: {status: 422}
    steps:
      - &orden-4001
        send: POST /ordenes
        body: &orden
          orden: "4001"
          tienda: T-501
          cliente: {nombre: Tienda de prueba, correo: compras@example.com}
          creada: "2026-01-01T09:00:00-06:00"
          renglones:
            - {renglon: 1, sku: CAFE-500, descripcion: Cafe molido, cantidad: 2, precio: 149.9}
            - {renglon: 2, sku: TAZA-AZUL, descripcion: Taza azul, cantidad: 1, precio: 85}
      - reply: {status: 202}
      - wait: idle
      - sql: >-
          SELECT estado, count(*) AS intentos, max(respuesta ->> 'codigo') AS codigo
          FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' GROUP BY estado
        is: {estado: rechazada, intentos: 1, codigo: 422}
        hint: &es-un-no >-
          Un 4xx es un «no» claro, y repetir da el mismo no. De los 4xx, solo 408, 425 y 429 son
          no_se_sabe.
    also:
      - for: {codigo: {boundaries: 400..499, except: [408, 425, 429]}, orden: {ids: 1}}
        stubs: &contesta-codigo
          http://int-rest:8080/*: {status: <codigo>}
        steps:
          - &otra-orden {send: POST /ordenes, body: {<<: *orden, orden: "<orden>", tienda: T-503}}
          - sql: &primer-desenlace >-
              SELECT desenlace FROM operacion JOIN intento ON operacion = operacion.id
              WHERE canal = 'rest' AND n = 1
            is: {desenlace: rechazada}
            hint: *es-un-no

  - name: "4002: el intento queda anotado mientras la llamada sigue en curso"
    stubs: &api-lenta
      POST http://api-pedidos:8080/pedidos: {status: 201, delay: 10s}
    steps:
      - &orden-4002 {send: POST /ordenes, body: {<<: *orden, orden: "4002", tienda: T-502}}
      - wait: 2s
      - sql: SELECT sha256, desenlace FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest'
        is: [{sha256: {$not: null}, desenlace: null}]
        hint: Escribe el intento, y confírmalo, antes de que salga la llamada. Una caída no debe ocultarlo.

  - name: "4002: tras seis esperas sin respuesta queda en conciliación"
    stubs: *api-lenta
    steps:
      - *orden-4002
      - wait: idle
      - sql: &estado SELECT estado FROM operacion WHERE canal = 'rest'
        is: {estado: conciliacion_pendiente}
        hint:
          - if: {estado: rechazada}
            say: &silencio >-
              Que no conteste no es un «no»: la API pudo guardar la orden después de que colgamos. Lo
              que llega a `otherwise` es no_se_sabe.
          - if: {estado: no_se_sabe}
            say: >-
              Se agotaron los reintentos y nadie se enteró. En los pasos de `onException`, pasa la
              operación a conciliacion_pendiente con un UPDATE.
      - sql: &intentos >-
          SELECT respuesta ->> 'codigo' AS codigo, desenlace
          FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' ORDER BY n
        count: 6
        is: {codigo: 504, desenlace: no_se_sabe}
    also:
      # Tres órdenes en la cola, y solo la segunda agota sus reintentos.
      - for: {orden: {ids: 1}}
        stubs:
          http://int-bd:8080/*: [{delay: 1s}, &caido {status: 503}, *caido, *caido, *caido, *caido, *caido, {}]
          http://int-rest:8080/*: {}
        steps:
          - {send: POST /ordenes, body: {<<: *orden, tienda: T-503}}
          - *otra-orden
          - &orden-4003 {send: POST /ordenes, body: {<<: *orden, orden: "4003", tienda: T-503}}
          - wait: idle
          - sql: >-
              SELECT canal, estado, max(n) AS intentos
              FROM operacion JOIN intento ON operacion = operacion.id GROUP BY operacion.id ORDER BY operacion.id
            is:
              - &rest {canal: rest, estado: aceptada, intentos: 1}
              - &bd {canal: bd, estado: aceptada, intentos: 1}
              - *rest
              - {canal: bd, estado: conciliacion_pendiente, intentos: 6}
              - *rest
              - *bd
            hint: Cada UPDATE es para una sola operación. Su WHERE no debe alcanzar otra orden ni otro canal.
          - calls: POST http://int-bd:8080/*
            is:
              - {}
              - {}
              - {gap: {$min: 0.8, $max: 1.2}}
              - {gap: {$min: 1.4, $max: 2.7}}
              - {}
              - {}
              - {gap: {$min: 7}}
              - {headers: {ce-subject: "4003"}}
            hint: Los reintentos esperan cerca de 1, 2, 4, 8 y 16 segundos, y la orden siguiente espera su turno.

  - name: "4002: la API sí la recibió, así que no fue un rechazo"
    stubs: *api-lenta
    steps:
      - *orden-4002
      - wait: 12s
      - calls: POST http://api-pedidos:8080/pedidos
        is: {headers: {Idempotency-Key: "4002"}, body: {pedido: "4002", total: 384.8}}
      - sql: *estado
        is: {estado: {$not: rechazada}}
        hint: *silencio
    also:
      - for: {codigo: {boundaries: 300..599, except: 400..499}, orden: {ids: 1}}
        stubs: *contesta-codigo
        steps:
          - *otra-orden
          - sql: *primer-desenlace
            is: {desenlace: no_se_sabe}
            hint: Solo un 2xx es un sí, y solo un 4xx puede ser un no. Los demás no dicen nada de la orden.
      - stubs:
          http://int-rest:8080/*: [{status: 429, headers: {Retry-After: 1}}, {error: cut}]
        steps:
          - *orden-4003
          - wait: 1500ms
          - sql: >-
              SELECT respuesta ->> 'codigo' AS codigo, respuesta ->> 'cuerpo' AS cuerpo, desenlace
              FROM intento WHERE n = 2
            is: {codigo: 0, cuerpo: {$contains: Exception}, desenlace: no_se_sabe}
            hint: Si no hay respuesta, puede ser que solo se haya perdido la respuesta.
      # Solo fallan las llamadas: hasta la lección 30, una caída del router sí deja órdenes sin repartir.
      - faults: {kinds: [refused, lateReply], at: [orden-router/reparto.camel.yaml], pairs: 0}
        stubs:
          http://int-*: {}
        steps:
          - {send: POST /ordenes, body: {<<: *orden, tienda: T-503}}
          - wait: idle
          - sql: SELECT estado FROM operacion
            is: [{estado: aceptada}, {estado: aceptada}]
            hint: *silencio

  - name: "4003: los dos 429 se reintentan, y el tercer intento es aceptado"
    stubs: &api-saturada
      POST http://api-pedidos:8080/pedidos:
        - {status: 429, headers: {Retry-After: 3}}
        - {status: 429, headers: {Retry-After: 3}}
        - {status: 201}
    steps:
      - *orden-4003
      - wait: idle
      - sql: *intentos
        is:
          - {codigo: 429, desenlace: no_se_sabe}
          - {codigo: 429, desenlace: no_se_sabe}
          - {codigo: 201, desenlace: aceptada}
        hint:
          - if: {codigo: 429, desenlace: rechazada}
            say: >-
              Un 429 dice «ahora no», no «no». Gana el primer `when` que se cumple, así que el de 408,
              425 y 429 va antes que el de 400..499.
      - sql: *estado
        is: {estado: aceptada}
    also:
      - for: {codigo: [408, 425], orden: {ids: 1}}
        stubs: *contesta-codigo
        steps:
          - *otra-orden
          - sql: *primer-desenlace
            is: {desenlace: no_se_sabe}
            hint: Igual que un 429, un 408 y un 425 dicen «ahora no».

  - name: "4003: cada reintento espera lo que pide Retry-After"
    stubs: *api-saturada
    steps:
      - *orden-4003
      - wait: idle
      - calls: POST http://api-pedidos:8080/pedidos
        is: [{}, {gap: {$min: 3}}, {gap: {$min: 3}}]
        hint:
          - if: [{}]
            say: El 429 nunca se reintentó.
          - >-
            La API pidió 3 segundos. El encabezado CamelRedeliveryDelay, en milisegundos, sustituye la
            espera de siempre antes del siguiente reintento.
    also:
      - stubs:
          http://int-rest:8080/*:
            - {status: 429, headers: {Retry-After: "Thu, 01 Jan 2026 12:00:01 GMT"}}
            - {status: 408, headers: {Retry-After: 11}}
            - {status: 425, headers: {Retry-After: 7}}
            - {status: 201}
        steps:
          - *orden-4003
          - wait: idle
          - calls: POST http://int-rest:8080/*
            is: [{}, {gap: {$max: 2}}, {gap: 10}, {gap: {$min: 7, $max: 8}}]
            hint: >-
              Retry-After también cuenta con un 408 y un 425, hasta diez segundos. Si trae una fecha, se
              espera lo de siempre.

  - name: "4003: al final la API la tiene"
    stubs: *api-saturada
    steps:
      - *orden-4003
      - wait: idle
      - calls: POST http://api-pedidos:8080/pedidos
        count: 3
        is: {headers: {Idempotency-Key: "4003"}, body: {pedido: "4003"}}
        hint: Un 429 no guarda nada. Solo la tercera llamada deja la orden.

  - name: El ERP y el socio aceptan 4001 y 4002 de todos modos
    stubs:
      POST http://api-pedidos:8080/pedidos: [{status: 422}, {status: 201, delay: 10s}]
    steps:
      - *orden-4001
      - wait: idle
      - *orden-4002
      - wait: idle
      - sql: SELECT orden, canal, estado FROM operacion WHERE canal <> 'rest'
        count: 4
        is: {estado: aceptada}
      - calls: "sql:CALL registrar_pedido*"
        is: [{body: {pedido: "4001"}}, {body: {pedido: "4002"}}]
      - calls: "sftp:*"
        is: [{body: {$contains: "4001"}}, {body: {$contains: "4002"}}]
    also:
      - for: {codigo: {boundaries: 200..299}, orden: {ids: 1}}
        stubs: *contesta-codigo
        steps:
          - *otra-orden
          - sql: *primer-desenlace
            is: {desenlace: aceptada}
            hint: Cualquier 2xx es un sí.
      # Lo que ya venía hecho: el sobre, y la entrega que espera a su embarque.
      - stubs:
          http://int-*: {headers: {X-Version-Mapeo: v9}, body: hecho, delay: 1s}
        steps:
          - {<<: *orden-4001, headers: {X-Correlation-Id: hilo-1}}
          - send: POST /webhooks/paqueteria
            headers: {X-Correlation-Id: hilo-3}
            body: {orden: "4001", guia: G-1, paqueteria: P-1, fecha: "2026-01-02"}
          - send: POST /embarques
            headers: {X-Correlation-Id: hilo-2}
            body: {orden: "4001", bodega: B-1, guia: G-1, paqueteria: P-1, fecha: "2026-01-01"}
          - wait: idle
          - calls: POST http://int-edi:8080/*
            is:
              - to: http://int-edi:8080/integrar
                body: {tienda: T-501}
                headers:
                  Content-Type: application/json
                  X-Version-Mapeo: null
                  ce-specversion: "1.0"
                  ce-type: mx.tienda.orden.creada
                  ce-source: /tiendas/T-501
                  ce-subject: "4001"
                  ce-id: orden-4001-creada
                  ce-correlationid: hilo-1
                  ce-numerocontrol: 100000001
              - to: http://int-edi:8080/embarque
                body: {guia: G-1}
                headers: {ce-type: mx.tienda.orden.embarcada, ce-source: /bodegas/B-1, ce-correlationid: hilo-2}
              - to: http://int-edi:8080/entrega
                headers: {ce-source: /paqueterias/P-1, ce-correlationid: hilo-3}
            hint: &ya-hecho Esta parte del reparto viene hecha, y la lección no la cambia.
          - sql: SELECT n, version_mapeo, respuesta ->> 'cuerpo' AS cuerpo FROM intento
            count: 9
            is: {n: 1, version_mapeo: v9, cuerpo: hecho}
            hint: *ya-hecho
