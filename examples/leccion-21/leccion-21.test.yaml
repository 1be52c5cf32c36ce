# La lección 21 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-21 --project LECCION/inicio --submission LECCION/mio
#
# Corre el router, con su estado en un PostgreSQL real. El SFTP del socio está en memoria, y los tres canales
# son simulados. Los números de control empiezan en 100000001.
name: "Lección 21: enviado no es confirmado"
language: es
portable: true

services: {orden-router: orden-router}
editable: [orden-router/acuses.camel.yaml]
prefer: [21-*/mio, mio]

databases:
  estado: {engine: postgres, setup: ../leccion-30/estado.sql}

servers:
  socio-sftp:
    kind: sftp
    folders: [salida]
    password: practica
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEVzdGEgZXMgbGEgbGxhdmUgZGVsIHNvY2lvIHJlYWwu

stubs:
  http://int-*: {}

# `--mutate` no cuenta estos errores.
excuses:
  "`dataSource`": El router tiene una sola base.
  "drop `otherwise`": Esa rama solo escribe en el registro.
  "`canal = 'edi'`": Solo las operaciones del socio tienen número de control.
  "`delay`": Sondear más seguido también es correcto.

cases:
  - name: Un 997 que acepta confirma su operación, y ninguna otra
    steps:
      - &anotar-la-llave
        send: file:orden-router/known_hosts
        body: socio-sftp ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEVzdGEgZXMgbGEgbGxhdmUgZGVsIHNvY2lvIHJlYWwu
      - &orden {send: POST /ordenes, body: {orden: "2101", tienda: T-501}}
      - {send: POST /ordenes, body: {orden: "2102", tienda: T-502}}
      # El socio numeró su sobre con el mismo número que nosotros le dimos a la otra orden.
      - send: sftp://socio-sftp/salida/997-a.edi
        body: ISA*00* *00* *ZZ*S*ZZ*T*260101*1200*U*00401*100000001*0*P*>~ST*997*0007~AK1*PO*100000002~AK2*850*0001~AK5*A~
      - &sondeo {wait: 5s}
      - sql: SELECT orden, canal, estado FROM operacion WHERE estado <> 'aceptada'
        is: [{orden: "2102", canal: edi, estado: confirmada}]
        hint:
          - if: [{orden: "2101"}]
            say: El ISA13 del 997 lo pone el socio. Nuestro número de control vuelve en el AK1, que es `grupo`.
          - >-
            Pasa a `confirmada` una sola operación: la del socio cuyo `numero_control` es el del grupo que
            cita el acuse.

  - name: El acuse queda anotado con todos sus datos y con su operación
    steps:
      - *anotar-la-llave
      - *orden
      - &acepta
        send: sftp://socio-sftp/salida/997-a.edi
        body: ISA*00* *00* *ZZ*S*ZZ*T*260101*1200*U*00401*900000044*0*P*>~ST*997*0007~AK1*PO*100000001~AK2*850*0001~AK5*A~
      - *sondeo
      - sql: >-
          SELECT archivo, control_socio, grupo_tipo, grupo_control, documento_tipo, documento_control, codigo, canal
          FROM acuse LEFT JOIN operacion ON operacion.id = acuse.operacion
        is:
          - archivo: 997-a.edi
            control_socio: "900000044"
            grupo_tipo: PO
            grupo_control: "100000001"
            documento_tipo: "850"
            documento_control: "0001"
            codigo: A
            canal: edi
        hint: Cada 997 deja una fila en `acuse`. Su columna `operacion` lleva el id que regresó el UPDATE.
      - log: no corresponde
        count: 0
        hint: Este acuse sí encontró su operación. El aviso es solo para los que no encuentran ninguna.

  - name: Un 997 que rechaza deja la operación rechazada, con el error del socio
    steps:
      - *anotar-la-llave
      - *orden
      - &rechaza
        send: sftp://socio-sftp/salida/997-r.edi
        body: >-
          ISA*00* *00* *ZZ*S*ZZ*T*260101*1200*U*00401*900000045*0*P*>~ST*997*0008~AK1*PO*100000001~AK2*850*0001~AK3*PO1*4**8~AK4*7*234*7*CAFE-500~AK5*R~
      - *sondeo
      - sql: &del-socio SELECT estado FROM operacion WHERE canal = 'edi' ORDER BY id
        is: [{estado: rechazada}]
        hint: Que llegue un acuse no es un sí. Con una R en el AK5, la operación queda `rechazada`.
      - sql: SELECT codigo, CAST(errores AS text) AS errores FROM acuse
        is: [{codigo: R, errores: [{segmento: PO1, valor: CAFE-500}]}]
        hint: La columna `errores` guarda la lista que dio el mapeo. La variable `leido` lo tiene todo como texto.

  - name: También se confirman el 856 y el 214
    steps:
      - *anotar-la-llave
      - *orden
      - {send: POST /embarques, body: {orden: "2101", bodega: B-1, guia: G-1}}
      - {send: POST /webhooks/paqueteria, body: {orden: "2101", guia: G-1, paqueteria: P-1}}
      - {send: "sftp://socio-sftp/salida/997-b.edi", body: ST*997*0001~AK1*SH*100000002~AK2*856*0001~AK5*A~}
      - {send: "sftp://socio-sftp/salida/997-c.edi", body: ST*997*0001~AK1*QM*100000003~AK2*214*0001~AK5*A~}
      - *sondeo
      - sql: *del-socio
        is: [{estado: aceptada}, {estado: confirmada}, {estado: confirmada}]
        hint: Un 856 viene en un grupo SH y acusa el embarque. Un 214 viene en un grupo QM y acusa la entrega.

  - name: Un 997 que no cuadra se anota y se avisa, sin confirmar nada
    for:
      cita:
        - AK1*PO*100000777~AK2*850*0001
        - AK1*SH*100000001~AK2*856*0001
        - AK1*SH*100000001~AK2*850*0001
        - AK1*PO*100000001~AK2*850*0002
    steps:
      - *anotar-la-llave
      - *orden
      - {send: "sftp://socio-sftp/salida/997-x.edi", body: "ST*997*0001~<cita>~AK5*A~"}
      - *sondeo
      - sql: *del-socio
        is: [{estado: aceptada}]
        hint: >-
          Tienen que cuadrar cuatro cosas: el número de control, el documento con el momento, el tipo del grupo
          con el documento, y el 0001 del documento.
      - sql: SELECT archivo, operacion FROM acuse
        is: [{archivo: 997-x.edi, operacion: null}]
        hint: Un acuse sin operación también se anota. El INSERT corre aunque el UPDATE no cambie nada.
      - log: 997-x.edi no corresponde
        is: {level: WARN}
        hint: "Avísalo con `loggingLevel: WARN`: el nombre del archivo, y luego «no corresponde»."

  - name: Un segundo acuse no cambia lo que dijo el primero
    steps:
      - *anotar-la-llave
      - *orden
      - *rechaza
      - *sondeo
      - *acepta
      - *sondeo
      - sql: *del-socio
        is: [{estado: rechazada}]
        hint: Solo una operación `aceptada` está esperando su acuse.

  - name: El sondeo aparta lo que leyó, y solo confía en el servidor anotado
    steps:
      - *anotar-la-llave
      - *acepta
      - {send: "sftp://socio-sftp/salida/997-a-medias.tmp", body: ST*997*0001~AK1*PO*100000001~AK2*850*0001~AK5*A~}
      - *sondeo
      - files: sftp://socio-sftp/salida/*
        is: [{name: salida/.leidos/997-a.edi}, {name: salida/997-a-medias.tmp}]
        hint: &ya-hecho La ruta `sondeo-acuses` viene hecha, y la lección no la cambia.
    also:
      - steps:
          - {send: "file:orden-router/known_hosts", body: ""}
          - *acepta
          - *sondeo
          - files: sftp://socio-sftp/salida/*
            is: [{name: salida/997-a.edi}]
            hint: *ya-hecho
