# La lección 19 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-19 --project LECCION/inicio --submission LECCION/mio
#
# Corre el router, con su estado en un PostgreSQL real. Los tres canales son simulados.
name: "Lección 19: el destino no contesta"
language: es
portable: true

services: {orden-router: orden-router}
editable: [orden-router/reintentos.camel.yaml]
prefer: [19-*/mio, mio]

databases:
  estado: {engine: postgres, setup: ../leccion-20/estado.sql}

stubs:
  http://int-*: {}

cases:
  - name: Cuando el destino vuelve, la orden llega sola
    stubs: &vuelve-al-tercero
      http://int-rest:8080/*: [{error: refused}, {status: 504}, {status: 201}]
    steps:
      - &orden {send: POST /ordenes, body: {orden: "1901", tienda: T-503}}
      - wait: idle
      - sql: &intentos >-
          SELECT desenlace FROM operacion JOIN intento ON operacion = operacion.id
          WHERE canal = 'rest' ORDER BY n
        is: [{desenlace: no_se_sabe}, {desenlace: no_se_sabe}, {desenlace: aceptada}]
        hint:
          - if: [{}]
            say: Hubo un solo intento. Un `onException` no repite nada mientras no tenga una `redeliveryPolicy`.
          - Cada reintento repite toda la ruta `intentar`, que por eso no maneja sus propios errores.
    also:
      # Solo fallan las llamadas: hasta la lección 30, una caída del router sí deja órdenes sin repartir.
      - faults: {kinds: [refused, timeout, lateReply, 503], pairs: 4}
        steps:
          - *orden
          - wait: idle
          - sql: SELECT estado FROM operacion
            is: [{estado: aceptada}, {estado: aceptada}]
            hint: Falle como falle la llamada, y en el canal que sea, un reintento debe completarla.

  - name: Un rechazo no se repite
    stubs:
      http://int-rest:8080/*: {status: 422}
    steps:
      - *orden
      - wait: idle
      - sql: *intentos
        is: [{desenlace: rechazada}]
        hint: Solo se repite lo que no se sabe. Un «no» del destino sería el mismo la próxima vez.

  - name: Tras cinco reintentos se rinde, y los demás canales siguen
    stubs: &caido
      http://int-rest:8080/*: {status: 504}
    steps:
      - *orden
      - wait: idle
      - sql: *intentos
        count: 6
        hint: "`maximumRedeliveries` no cuenta el primer intento: cinco reintentos son seis llamadas."
      - sql: SELECT canal, estado FROM operacion ORDER BY id
        is: [{canal: rest, estado: no_se_sabe}, {canal: bd, estado: aceptada}]
        hint: Sin respuesta, la operación se queda en no_se_sabe. El canal siguiente sale de todos modos.
      - log: "Exhausted after delivery attempt"
        count: 0
        hint: El fallo quedó sin manejar. Deja `handled` como venía.

  - name: La primera espera es de un segundo, y cada una dobla a la anterior
    stubs: *caido
    steps:
      - *orden
      - wait: idle
      # El azar de cada espera se arrastra a las siguientes, así que los márgenes crecen.
      - calls: POST http://int-rest:8080/*
        is:
          - {}
          - {gap: {$min: 0.84, $max: 1.16}}
          - {gap: {$min: 1.4, $max: 2.7}}
          - {gap: {$min: 2.4, $max: 6.1}}
          - {gap: {$min: 4.1, $max: 14}}
          - {gap: {$min: 7, $max: 33}}
        hint: >-
          Las esperas rondan 1, 2, 4, 8 y 16 segundos. `redeliveryDelay` va en milisegundos, y
          `useExponentialBackOff` la hace crecer.

  - name: Las esperas llevan algo de azar
    stubs: *caido
    steps:
      - *orden
      - wait: idle
      - calls: POST http://int-rest:8080/*
        is: [{}, {}, {}, {}, {}, {gap: {$not: {$matches: '^\d+(\.0)?$'}}}]
        hint: >-
          Dos routers con esperas exactas vuelven a llamar en el mismo instante. `useCollisionAvoidance` mueve un
          poco cada una.

  - name: Cada reintento deja un WARN en el registro
    stubs: *vuelve-al-tercero
    steps:
      - *orden
      - wait: idle
      - log: Failed delivery
        count: 2
        is: {level: WARN}
        hint: Si nadie lo pide, un reintento no se ve en el registro. Su nivel es `retryAttemptedLogLevel`.

  - name: Lo que viene detrás espera su turno
    stubs: *vuelve-al-tercero
    steps:
      - *orden
      - {send: POST /embarques, body: {orden: "1901", bodega: B-1, guia: G-1}}
      - {send: POST /ordenes, body: {orden: "1902", tienda: T-503}}
      - wait: idle
      - calls: POST http://int-rest:8080/*
        is:
          - &creada {headers: {ce-id: orden-1901-creada}}
          - *creada
          - *creada
          - {headers: {ce-id: orden-1901-embarcada}}
          - {headers: {ce-id: orden-1902-creada}}
        hint: La espera ocurre en el lugar. Nada sale a este canal hasta que la primera orden termina.
