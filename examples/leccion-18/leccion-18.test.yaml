# La lección 18 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-18 --project LECCION/inicio --submission LECCION/mio
#
# Corre el router, con su estado en un PostgreSQL real. Los tres canales son simulados.
name: "Lección 18: cuándo dos mensajes son el mismo"
language: es
portable: true

services: {orden-router: orden-router}
editable: [orden-router/reconocer.camel.yaml]
prefer: [18-*/mio, mio]

databases:
  estado: {engine: postgres, setup: ../leccion-30/estado.sql}

stubs:
  http://int-*: {}

# `--mutate` no cuenta estos errores.
excuses:
  "`dataSource`": El router tiene una sola base.
  "swap `when ${variable.huellas[guardada]} == null`": La huella nueva nunca es null, así que solo se cumple uno de los dos.
  "reconocer.camel.yaml:107 ": &lo-demas-es-nuevo "`recibir-momento` toma por nuevo todo lo que no es repetido ni conflicto."
  "the constant `nuevo`": *lo-demas-es-nuevo
  "reconocer.camel.yaml:134  drop the option `variableReceive`": Tras anotar el conflicto, nadie vuelve a leer el cuerpo.

cases:
  - name: Un aviso nuevo se guarda con su huella, y se reparte
    steps:
      - &orden {send: POST /ordenes, body: {orden: "1801", tienda: T-501}}
      - &embarque
        send: POST /embarques
        body: &aviso {orden: "1801", bodega: B-1, guia: G-1, paqueteria: P-1}
      - &recibida
        reply: {status: 202, body: {resultado: recibida}}
        hint: >-
          Nadie había usado esta llave, así que el aviso es `nuevo`. La llave son dos cosas: la orden y
          el momento.
      - wait: idle
      - calls: POST http://int-*/embarque
        count: 3
        is: {body: {$exactly: *aviso}}
        hint: La consulta no debe cambiar el cuerpo. Con `variableReceive`, su resultado va a una variable.
      - sql: SELECT huella FROM operacion WHERE momento = 'embarcada'
        is: {huella: {$matches: "^[0-9a-f]{64}$"}}
        hint: Deja el sha256 en la variable `huella`. De ahí lo toma `guardar-momento`.

  - name: Otra orden u otro momento son otra llave
    for: {otra: {ids: 1}}
    steps:
      - *orden
      - {send: POST /ordenes, body: {orden: "<otra>", tienda: T-503}}
      - *embarque
      - {send: POST /embarques, body: {<<: *aviso, orden: "<otra>"}}
      - *recibida
      - {send: POST /webhooks/paqueteria, body: *aviso}
      - *recibida
      - {send: POST /embarques, body: {<<: *aviso, orden: "<otra>"}}
      - &repetido
        reply: {status: 202, body: {resultado: repetido}}
        hint:
          - if: {status: 409}
            say: >-
              El contenido es el mismo, aunque cambien los espacios o el orden de los campos. Convierte el
              cuerpo a `jsonb` antes de sacar la huella, y compárala con la de esta misma llave.
          - >-
            Este aviso ya estaba guardado, y guardarlo otra vez choca con la base. Si la huella guardada es
            igual a la nueva, `visto` es `repetido`.

  - name: Un aviso repetido se contesta 202, y no se reparte otra vez
    steps:
      - *orden
      - *embarque
      - wait: idle
      - {<<: *embarque, headers: {X-Correlation-Id: hilo-2, X-Del-Emisor: algo}}
      - *repetido
      - reply:
          body: {orden: "1801", momento: embarcada}
          headers: {Content-Type: application/json, X-Correlation-Id: hilo-2, X-Del-Emisor: null}
        hint: La respuesta viene hecha en `contestar-reconocido`, y la lección no la cambia.
      - wait: idle
      - &un-solo-reparto
        calls: POST http://int-*/embarque
        count: 3
        is: {body: {guia: G-1}}
        hint: Solo un aviso nuevo sale a los canales.
      - sql: SELECT llave FROM conflicto
        count: 0
        hint: Un repetido no es un conflicto. El INSERT va solo en la rama de `conflicto`.
      - log: CONFLICTO orden-
        count: 0
        hint: Un repetido no es un conflicto. El WARN va solo en la rama de `conflicto`.

  - name: El mismo contenido, escrito de otra forma, también es un repetido
    steps:
      - *orden
      - {send: POST /webhooks/paqueteria, body: '{"orden":"1801","guia":"G-1","paqueteria":"P-1"}'}
      - {send: POST /webhooks/paqueteria, body: "{\n  \"paqueteria\": \"P-1\",\n  \"guia\": \"G-1\",\n  \"orden\": \"1801\"\n}"}
      - *repetido

  - name: La misma llave con otro contenido se contesta 409, y no pisa nada
    steps:
      - *orden
      - *embarque
      - &otra-guia {send: POST /embarques, headers: {X-Correlation-Id: hilo-3}, body: {<<: *aviso, guia: G-2}}
      - &conflicto
        reply: {status: 409, body: {resultado: conflicto}}
        hint: La llave ya existe y la huella es otra, así que `visto` es `conflicto`. La huella cubre todo el cuerpo.
      - {send: POST /embarques, body: {<<: *aviso, bodega: B-2}}
      - *conflicto
      - wait: idle
      - *un-solo-reparto
      - sql: SELECT datos -> 'embarque' ->> 'guia' AS guia FROM orden
        is: [{guia: G-1}]
        hint: Ante un conflicto, lo guardado se queda como estaba.
      - *embarque
      - *repetido

  - name: El conflicto queda en su tabla y en el registro
    for: {otra: {ids: 1}}
    steps:
      - {send: POST /ordenes, body: {orden: "<otra>", tienda: T-503}}
      - {send: POST /webhooks/paqueteria, body: {orden: "<otra>", guia: G-1}}
      - {send: POST /webhooks/paqueteria, headers: {X-Correlation-Id: hilo-3}, body: {orden: "<otra>", guia: G-2}}
      - wait: idle
      - sql: >-
          SELECT llave, orden, momento, correlacion, cuerpo ->> 'guia' AS guia,
                 huella_guardada IN (SELECT huella FROM operacion) AS guardada_es_la_primera,
                 huella_nueva <> huella_guardada AS nueva_es_otra
          FROM conflicto
        is:
          - llave: orden-<otra>-entregada
            orden: "<otra>"
            momento: entregada
            correlacion: hilo-3
            guia: G-2
            guardada_es_la_primera: true
            nueva_es_otra: true
        hint: Quien resuelva el conflicto necesita la llave, las dos huellas, el cuerpo que llegó y su correlación.
      - log: CONFLICTO orden-<otra>-entregada
        is: {level: WARN}
        hint: "Avísalo con `loggingLevel: WARN`. El mensaje empieza con CONFLICTO y la llave."
