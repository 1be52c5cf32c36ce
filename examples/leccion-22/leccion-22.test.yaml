# La lección 22 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-22 --project LECCION/inicio --submission LECCION/mio
#
# Corre el router, con su estado en un PostgreSQL real. Los tres canales son simulados.
name: "Lección 22: tirar un canal"
language: es
portable: true

services: {orden-router: orden-router}
editable: [orden-router/reparto.camel.yaml]
prefer: [22-*/mio, mio]

databases:
  estado: {engine: postgres, setup: ../leccion-20/estado.sql}

# El router también sondea los acuses del socio. Aquí no llega ninguno.
servers:
  socio-sftp: {kind: sftp, folders: [salida]}

stubs:
  http://int-*: {}

# `--mutate` no cuenta estos errores.
excuses:
  "`dataSource`": El router tiene una sola base.
  "`httpMethod`": Un mensaje con cuerpo sale con POST de todos modos.
  "`automaticTransitionFromOpen": Sin la opción, pasa a medio abierto al llegar la llamada siguiente, que sale igual.
  "'199..299'": Ninguna respuesta termina con un 1xx.
  "'400..500'": Un 500 termina en `onFallback`, y llega al `choice` como código 0.
  "`setVariable momento`": La consulta solo trae operaciones de ese mismo momento.
  "`setBody ${variable.datos}`": Cada reintento empieza con el cuerpo original.
  "`removeHeader CamelRedeliveryDelay`": "`removeHeaders` ya lo quitó antes de la llamada."
  "reparto.camel.yaml:207 ": &valor-inicial Es un valor inicial que nadie llega a leer.
  "reparto.camel.yaml:399 ": *valor-inicial
  "the constant `` to": *valor-inicial
  "drop the condition `${variable.codigo} in": Obedecer el Retry-After de otro código también es correcto.
  "reparto.camel.yaml:344  add 409": Un 409 es un rechazo, y no se reintenta.
  "with 9, and not with 10": Diez segundos son también el tope.

cases:
  - name: Con un canal caído, los otros dos siguen al día
    for: &cada-canal {canal: [rest, bd, edi]}
    stubs: &caido
      http://int-<canal>:8080/*: {status: 500}
    steps:
      - &orden-1 {send: POST /ordenes, body: {orden: "2201", tienda: T-501}}
      - &orden-2 {send: POST /ordenes, body: {orden: "2202", tienda: T-502}}
      - &orden-3 {send: POST /ordenes, body: {orden: "2203", tienda: T-501}}
      - wait: 5s
      - sql: SELECT estado FROM operacion WHERE canal <> '<canal>'
        count: 6
        is: {estado: aceptada}
        hint: >-
          Mientras se reintenta un canal caído, toda la cola espera. Dale a cada canal su propio
          `circuitBreaker`: uno solo para los tres se abriría para todos.

  - name: Dos fallas lo abren, y lo que no se envió sigue pendiente
    for: *cada-canal
    stubs: *caido
    steps:
      - *orden-1
      - *orden-2
      - wait: idle
      - sql: &intentos >-
          SELECT orden, estado, desenlace FROM operacion JOIN intento ON operacion = operacion.id
          WHERE canal = '<canal>' ORDER BY intento.id
        is:
          - {desenlace: no_se_sabe}
          - {desenlace: no_se_sabe}
          - {orden: "2201", desenlace: no_enviado, estado: pendiente}
          - {orden: "2202", desenlace: no_enviado, estado: pendiente}
        hint:
          - if: {desenlace: no_se_sabe}
            say: >-
              Ningún intento quedó como no_enviado. El cortacircuito decide desde la segunda llamada
              (`minimumNumberOfCalls`), y su `onFallback` debe llamar a `direct:sin-respuesta`.
          - >-
            Se abre tras dos llamadas fallidas, ni una antes ni una después. Su `onFallback` llama a
            `direct:sin-respuesta`, que anota si se llamó o no.
      - &dos-llamadas
        calls: POST http://int-<canal>:8080/*
        count: 2
        hint: Abierto, el cortacircuito no llama al canal durante diez segundos. La espera va en milisegundos.
    also:
      - stubs:
          http://int-rest:8080/*: {error: cut}
        steps:
          - *orden-1
          - wait: idle
          - {send: POST /embarques, body: {orden: "2201", bodega: B-1, guia: G-1}}
          - wait: idle
          - sql: >-
              SELECT respuesta ->> 'codigo' AS codigo, respuesta ->> 'cuerpo' AS cuerpo
              FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' ORDER BY n
            is:
              - &se-llamo {codigo: 0, cuerpo: {$contains: Exception}}
              - *se-llamo
              - {codigo: -1, cuerpo: {$contains: abierto}}
            hint: >-
              `direct:sin-respuesta` anota por qué no hubo respuesta. Lo que no se envió se queda quieto, aunque
              llegue otro momento de su orden.
          - log: Exhausted after delivery attempt
            count: 0
            hint: "`llamar-canal` no maneja sus errores. Los deja subir a su cortacircuito."

  - name: Se abre cuando falla la mitad de las últimas cuatro llamadas
    for: *cada-canal
    stubs:
      http://int-<canal>:8080/*: [{}, {}, {}, {error: cut}, {}, {}, {status: 503}, {}]
    steps:
      - *orden-1
      - *orden-2
      - *orden-3
      - {send: POST /ordenes, body: {orden: "2204", tienda: T-501}}
      - {send: POST /ordenes, body: {orden: "2205", tienda: T-501}}
      - {send: POST /ordenes, body: {orden: "2206", tienda: T-501}}
      - wait: idle
      - sql: *intentos
        is:
          - &si {desenlace: aceptada}
          - *si
          - *si
          - {desenlace: no_se_sabe}
          - *si
          - *si
          - {desenlace: no_se_sabe}
          - {desenlace: no_enviado}
        hint: >-
          Una falla entre cuatro llamadas no lo abre, y dos sí. Revisa `slidingWindowSize` y
          `failureRateThreshold`.

  - name: A los diez segundos prueba otra vez, y si el canal volvió se cierra
    for: *cada-canal
    stubs:
      http://int-<canal>:8080/*: [{status: 500}, {status: 500}, {}]
    steps:
      # Se abre cerca del segundo 1, con el primer reintento.
      - *orden-1
      - wait: 10500ms
      - *orden-2
      - *dos-llamadas
      - wait: 1s
      - *orden-3
      - {send: POST /ordenes, body: {orden: "2204", tienda: T-501}}
      - wait: idle
      - sql: SELECT estado FROM operacion WHERE canal = '<canal>' AND orden > '2202'
        is: [{estado: aceptada}, {estado: aceptada}]
        hint: Pasado `waitDurationInOpenState`, una llamada sale a probar. Sin esa opción, la espera es de un minuto.

  - name: Si la llamada de prueba falla, se abre de nuevo
    for: *cada-canal
    stubs: *caido
    steps:
      - *orden-1
      - wait: 12s
      - *orden-2
      - wait: idle
      - calls: POST http://int-<canal>:8080/*
        count: 3
        hint: A un canal que quizá sigue caído le llega una sola prueba. Lo fija `permittedNumberOfCallsInHalfOpenState`.

  - name: Lo de las lecciones anteriores sigue igual
    for: {codigo: {boundaries: 200..299}}
    stubs: &contesta-codigo
      http://int-rest:8080/*: [{status: <codigo>}, {}]
    steps:
      - *orden-1
      - sql: &primer-intento >-
          SELECT desenlace FROM operacion JOIN intento ON operacion = operacion.id WHERE canal = 'rest' AND n = 1
        is: {desenlace: aceptada}
        hint: &ya-hecho Esta parte del reparto viene hecha, y la lección no la cambia.
    also:
      - for: {codigo: {boundaries: 400..499, except: [408, 425, 429]}}
        stubs: *contesta-codigo
        steps:
          - *orden-1
          - {sql: *primer-intento, is: {desenlace: rechazada}, hint: *ya-hecho}
      - for: {codigo: {boundaries: 300..599, except: 400..499}}
        stubs: *contesta-codigo
        steps:
          - *orden-1
          - {sql: *primer-intento, is: {desenlace: no_se_sabe}, hint: *ya-hecho}
      # Un canal que contesta 4xx no está caído, así que ninguna de estas llamadas abre el cortacircuito.
      - stubs:
          http://int-rest:8080/*:
            - {status: 429, headers: {Retry-After: "Thu, 01 Jan 2026 12:00:01 GMT"}}
            - {status: 408, headers: {Retry-After: 11}}
            - {status: 425, headers: {Retry-After: 9}}
            - {status: 429, headers: {Retry-After: 3}}
            - {status: 499}
        steps:
          - *orden-1
          - *orden-2
          - *orden-3
          - wait: idle
          - calls: POST http://int-rest:8080/*
            is: [{}, {gap: {$max: 2}}, {gap: 10}, {gap: 9}, {gap: 3}, {}, {}]
            hint: Un 4xx no es una falla del canal, y se sigue esperando lo que pide Retry-After.
      # El sobre, y la entrega que espera a su embarque.
      - stubs:
          http://int-*: {headers: {X-Version-Mapeo: v9}, body: hecho, delay: 1s}
        steps:
          - {<<: *orden-1, headers: {X-Correlation-Id: hilo-1}}
          - send: POST /webhooks/paqueteria
            headers: {X-Correlation-Id: hilo-3}
            body: {orden: "2201", guia: G-1, paqueteria: P-1}
          - {send: POST /embarques, body: {orden: "2201", bodega: B-1, guia: G-1}}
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
                  ce-subject: "2201"
                  ce-id: orden-2201-creada
                  ce-correlationid: hilo-1
                  ce-numerocontrol: 100000001
              - {to: "http://int-edi:8080/embarque", body: {bodega: B-1}}
              - {to: "http://int-edi:8080/entrega", body: {paqueteria: P-1}, headers: {ce-correlationid: hilo-3}}
            hint: *ya-hecho
          - sql: SELECT n, version_mapeo, respuesta ->> 'cuerpo' AS cuerpo FROM intento
            count: 9
            is: {n: 1, version_mapeo: v9, cuerpo: hecho}
            hint: *ya-hecho
