# La lección 29 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-29 --project LECCION/inicio --submission LECCION/mio
#
# Corren los tres canales con sus puentes, y Kafka está en memoria. La suite hace de router: publica en `ordenes`
# y lee `desenlaces`. La entrega de cada puente a su propio canal es simulada.
name: "Lección 29: no perder al consumir"
language: es
portable: true

services: {int-rest: int-rest, int-bd: int-bd, int-edi: int-edi}
editable: [int-rest/kafka.camel.yaml, int-bd/kafka.camel.yaml, int-edi/kafka.camel.yaml]
prefer: [29-*/mio, mio]

# Como en Camel, un evento que falla se pierde si el puente no pide releerlo.
properties:
  camel.component.kafka.breakOnFirstError: false

servers:
  kafka: {kind: kafka}

stubs:
  http://localhost:8080/*: {status: 201}

# `--mutate` no cuenta estos errores.
excuses:
  "`httpMethod`": Un mensaje con cuerpo sale con POST de todos modos.

cases:
  - name: "int-<canal>: confirma cada evento, también el que no es suyo"
    table: &cada-canal [{canal: rest}, {canal: bd}, {canal: edi}]
    steps:
      - &evento
        send: kafka:ordenes
        key: "2901"
        headers: &sobre
          operacion-<canal>: 11
          intento-<canal>: 21
          ce_subject: "2901"
          ce_type: mx.tienda.orden.creada
          ce_source: /tiendas/T-501
          ce_id: orden-2901-creada
          ce_correlationid: hilo-1
          ce_numerocontrol: 100000001
        body: {orden: "2901"}
      - wait: 100ms
      - offsets: int-<canal>
        is: [{lag: 0}]
        hint: >-
          El evento terminó y su offset sigue sin confirmar. La entrega borra los encabezados, así que guarda
          CamelKafkaManualCommit en una variable al empezar, y llama a su `commit()` al final.
      - &ajeno {send: "kafka:ordenes", key: "2902", body: {orden: "2902"}}
      - wait: 100ms
      - offsets: int-<canal>
        is: [{lag: 0}]
        hint: Un evento de otro canal también se confirma. El `commit()` va fuera del `filter`.
      - records: desenlaces
        is: [{headers: {operacion: 11}}]
        hint: El puente solo entrega los eventos que traen una operación de su canal.
      # Junto a un `commit()` bien puesto, la confirmación automática no se nota. Por eso se busca en el archivo.
      - files: int-<canal>/kafka.camel.yaml
        is: {body: {$matches: '(?mi)^[^#\n]*auto-?commit-?enable\W+false'}}
        hint: "Escribe `autoCommitEnable: false`. Si Kafka también confirma, el puente ya no decide cuándo."

  - name: "int-<canal>: si el desenlace no se publica, el evento se vuelve a leer"
    table: *cada-canal
    stubs:
      kafka:desenlaces: {error: "org.apache.kafka.common.errors.TimeoutException: El tópico no responde"}
    steps:
      - *evento
      - &segundo {<<: *evento, headers: {<<: *sobre, operacion-<canal>: 12}}
      - wait: 10s
      - offsets: int-<canal>
        is: [{lag: 2}]
        hint: >-
          El router no sabe de estos eventos, y ya se dieron por leídos. Apaga `autoCommitEnable`, y confirma
          solo después de publicar el desenlace.
      - unstub: kafka:desenlaces
      - {<<: *evento, headers: {<<: *sobre, operacion-<canal>: 13}}
      - wait: 1m
      - records: desenlaces
        is: [{headers: {operacion: 11}}, {headers: {operacion: 12}}, {headers: {operacion: 13}}]
        hint: >-
          El puente siguió de largo, y al confirmar un evento confirmó también los anteriores. Con
          `breakOnFirstError` regresa al que falló.

  - name: "int-<canal>: si muere a media entrega, al volver repite solo ese evento"
    table: *cada-canal
    stubs:
      http://localhost:8080/*: {status: 201, delay: 2s}
    steps:
      - *evento
      - *segundo
      - wait: 3s
      - kill: int-<canal>
      - start: int-<canal>
      - wait: 20s
      - records: desenlaces
        is: [{headers: {operacion: 11}}, {headers: {operacion: 12}}]
        hint:
          - if: [{}]
            say: El segundo evento no volvió a leerse a tiempo. Lo que se confirma antes de entregarlo ya no regresa.
          - El primer evento ya había terminado. Si se confirma a mano en ese momento, no se repite.

  - name: Falle lo que falle, cada evento deja su desenlace
    for: {canal: [rest, bd, edi]}
    faults: {at: [int-<canal>, int-<canal>/*], pairs: 20, settle: 20s}
    steps:
      - *evento
      - *ajeno
      - wait: 1s
      - records: desenlaces
        is: {headers: {operacion: 11}}
        hint: Un desenlace puede repetirse, pero no faltar. Nada se confirma antes de que su desenlace esté en Kafka.

  - name: La entrega y el desenlace, que venían hechos, siguen igual
    for: {canal: [rest, bd, edi]}
    stubs:
      http://localhost:8080/*:
        - {status: 201, headers: {X-Version-Mapeo: v9, X-Del-Canal: algo}, body: hecho}
        - {error: refused}
        - {status: 422}
    steps:
      # Un grupo nuevo también lee lo que se publicó antes de que existiera.
      - *evento
      - start: int-<canal>
      - {<<: *evento, headers: {<<: *sobre, ce_type: mx.tienda.orden.embarcada}}
      - {<<: *evento, headers: {<<: *sobre, ce_type: mx.tienda.orden.entregada}}
      - wait: 5s
      - calls: POST http://localhost:8080/*
        is:
          - to: http://localhost:8080/integrar
            body: {orden: "2901"}
            headers:
              Content-Type: application/json
              ce-specversion: "1.0"
              ce-type: mx.tienda.orden.creada
              ce-source: /tiendas/T-501
              ce-subject: "2901"
              ce-id: orden-2901-creada
              ce-correlationid: hilo-1
              ce_id: null
          - to: http://localhost:8080/embarque
          - to: http://localhost:8080/entrega
        hint: &ya-hecho Esta parte del puente viene hecha, y la lección no la cambia.
      - records: desenlaces
        is:
          - key: "2901"
            body: hecho
            headers: {operacion: 11, intento: 21, canal: <canal>, codigo: 201, version: v9, X-Del-Canal: null}
          - {body: {$contains: Exception}, headers: {codigo: 0, version: ""}}
          - {headers: {codigo: 422}}
        hint: *ya-hecho
    also:
      - for: {canal: [rest]}
        stubs:
          http://localhost:8080/*: [{status: 429, headers: {Retry-After: 3}}, {status: 201}]
        steps:
          - *evento
          - *evento
          - wait: 1s
          - records: desenlaces
            is: [{headers: {espera_pedida: 3}}, {headers: {espera_pedida: ""}}]
            hint: *ya-hecho
      - for: {canal: [edi]}
        steps:
          - *evento
          - wait: 1s
          - {calls: "POST http://localhost:8080/*", is: {headers: {ce-numerocontrol: 100000001}}, hint: *ya-hecho}
