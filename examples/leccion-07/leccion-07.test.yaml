# La lección 07 del curso «Ni una orden perdida», para las carpetas del curso:
#
#   arriero test examples/leccion-07 --project LECCION/inicio --submission LECCION/mio
#
# El SFTP del socio está en memoria, y revisa la contraseña y la llave.
name: "Lección 07: al socio"
language: es
portable: true
# El archivo que falla se queda en su carpeta. Camel lo relee más seguido, y el resultado es el mismo.
tolerates: [retry-pause]

editable: [orden-al-socio.camel.yaml]
prefer: [07-*/mio, mio]

servers:
  socio-sftp:
    kind: sftp
    folders: [entrada]
    password: practica
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEVzdGEgZXMgbGEgbGxhdmUgZGVsIHNvY2lvIHJlYWwu

# `--mutate` no cuenta estos errores.
excuses:
  "`outputType`": El paso siguiente lee el JSON igual, sea texto o no.

cases:
  - name: El 850 llega completo, con el nombre de su orden
    for: {orden: {ids: 1}}
    steps:
      - &anotar-la-llave
        send: file:known_hosts
        body: socio-sftp ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEVzdGEgZXMgbGEgbGxhdmUgZGVsIHNvY2lvIHJlYWwu
      - send: file:entrada/borrador.txt
        body: &orden
          orden: "7001"
          tienda: T-501
          creada: "2026-01-01T09:00:00-06:00"
          renglones: [{renglon: 1, sku: CAFE-500, descripcion: Cafe molido, cantidad: 2, precio: 149.9}]
      - {send: "file:entrada/nueva.json", body: {<<: *orden, orden: "<orden>"}}
      - wait: 10s
      - files: sftp://socio-sftp/*
        is:
          - name: entrada/850-<orden>.edi
            body: {$matches: '(?s)^ISA.*BEG\*00\*SA\*<orden>\*.*PO1\*1\*2\*EA\*149\.90.*IEA'}
        hint: Solo salen los archivos `.json`. Cada uno deja un 850, y `fileName` lo nombra con el número de su orden.

  - name: Mientras sube, el archivo tiene otro nombre
    steps:
      - *anotar-la-llave
      - &dejar-la-orden {send: "file:entrada/primera.json", body: *orden}
      - wait: 10s
      - files: sftp://socio-sftp/*
        is: [{name: entrada/850-7001.edi, temporaryName: {$matches: '\.tmp$'}}]
        hint:
          - if: [{temporaryName: null}]
            say: >-
              El socio puede leer su carpeta a media subida. Con `tempFileName`, el archivo solo recibe su
              nombre final cuando ya está entero.
          - El nombre temporal debe terminar en `.tmp`. El socio se lleva todo lo que termine en `.edi`.
      - {send: "file:entrada/orden-7002.json", body: {<<: *orden, orden: "7002"}}
      - wait: 10s
      - files: sftp://socio-sftp/entrada/850-7002.edi
        is: [{temporaryName: {$contains: "7002"}}]
        hint: >-
          Dos órdenes que suben a la vez no pueden compartir nombre temporal. Con `${file:onlyname.noext}`,
          cada archivo tiene el suyo.

  - name: Un segundo envío no pisa al primero, y se queda a la vista
    steps:
      - *anotar-la-llave
      - *dejar-la-orden
      - wait: 10s
      - send: file:entrada/segunda.json
        body: {<<: *orden, renglones: [{renglon: 1, sku: TAZA-AZUL, descripcion: Taza azul, cantidad: 9, precio: 85}]}
      - wait: 10s
      - files: sftp://socio-sftp/*
        is: [{name: entrada/850-7001.edi, body: {$contains: CAFE-500}}]
        hint: Si nadie dice otra cosa, un archivo nuevo reemplaza al que había. `fileExist` decide qué pasa.
      - files: sftp://socio-sftp/*
        is: {body: {$not: {$contains: TAZA-AZUL}}}
        hint: Lo que el socio ya tiene tampoco se alarga. El segundo envío debe fallar.
      - files: entrada/segunda.json
        hint: >-
          La segunda orden se dio por enviada sin haber salido. Con `fileExist: Fail` el envío falla, y la
          orden espera en `entrada` a que alguien decida.

  - name: A un servidor con otra llave no se le manda nada
    steps:
      - send: file:known_hosts
        body: socio-sftp ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFkgZXN0YSBlcyBsYSBkZSBvdHJvIHNlcnZpZG9yLi4u
      - *dejar-la-orden
      - wait: 10s
      - &nada-subio
        files: sftp://socio-sftp/*
        count: 0
        hint: >-
          La llave del servidor no está anotada. Hacen falta las dos opciones: `knownHostsFile` y
          `strictHostKeyChecking: "yes"`.
      - files: entrada/primera.json
        hint: Una orden que no salió se queda en `entrada`.
    also:
      - steps:
          - {send: "file:known_hosts", body: ""}
          - *dejar-la-orden
          - wait: 10s
          - *nada-subio
