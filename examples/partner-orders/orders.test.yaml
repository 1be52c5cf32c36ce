name: Partner orders
servers:
  partner.example: {kind: sftp, key: ssh-ed25519 b3Vycw==, folders: [orders]}
  warehouse.example: {kind: ftp}
  archive: {kind: s3}
  broker: {kind: jms}
  notes: {kind: mqtt}
  mail: {kind: smtp}
stubs:
  "https://login.example/token": {body: {access_token: t1, expires_in: 300}}
  "https://crm.example/customers/ana": {body: {address: 7 Mule Street}}
  "https://crm.example/customers/*": {status: 404}
cases:
  - name: an order reaches the warehouse, whatever fails
    faults: all
    steps:
      - &trust {send: "file:known_hosts", body: partner.example ssh-ed25519 b3Vycw==}
      - send: sftp://partner.example/orders/a.json
        body: &order {id: "4001", customer: ana, lines: [{sku: TEA, units: 2}]}
      - messages: paho-mqtt5:warehouse/orders
        is: {body: "4001"}
        within: 10s
      - wait: idle
      - calls: GET https://crm.example/*
        is: {headers: {Authorization: Bearer t1}}
      - messages: aws2-s3:orders
        is: {headers: {key: 4001.json}, body: &enriched {order: *order, address: 7 Mule Street}}
      - files: ftp://warehouse.example/picking/*
        is: [{name: picking/4001.json, body: *enriched}]
      - files: sftp://partner.example/orders/*
        is: [{name: orders/accepted/a.json}]
      - {messages: "smtp:*", count: 0}

  - name: an order <problem> is reported by mail, whatever fails
    faults: {pairs: 20}
    table:
      - {problem: with no lines, body: '{"id": "4002", "customer": "ana"}', says: "'lines' not found"}
      - {problem: of a stranger, body: '{"id": "4003", "customer": "bo", "lines": [{"sku": "TEA", "units": 1}]}', says: no customer bo}
    steps:
      - *trust
      - {send: "sftp://partner.example/orders/b.json", body: <body>}
      - messages: smtp:sales@example.com
        is: {headers: {subject: The order in b.json was rejected}, body: {$contains: <says>}}
        within: 10s
      - wait: idle
      - files: sftp://partner.example/orders/*
        is: [{name: orders/rejected/b.json}]
      - {messages: "jms:orders", count: 0}

  - name: an order waits while the broker is down, and one token serves every try
    steps:
      - *trust
      - stop: broker
      - {send: "sftp://partner.example/orders/a.json", body: *order}
      - wait: 1m
      - files: sftp://partner.example/orders/*
        is: [{name: orders/a.json}]
      - start: broker
      - {files: "ftp://warehouse.example/picking/4001.json", within: 2m}
      - {calls: "https://login.example/token", count: 1}
