name: EDI over SFTP
properties: {partner: me@partner}
servers:
  partner: {kind: sftp, key: ssh-ed25519 b3Vycw==}
excuses:
  "`outputType`": The next step reads the same JSON from either type.
cases:
  - name: an order is uploaded as an 850
    stubs:
      "sftp:*": {}
    steps:
      - &order
        send: POST /purchases
        body: {id: 7, date: "20260101", lines: [{sku: TEA, quantity: 2}, {sku: "MUG*XL", quantity: 1}]}
      - reply: {status: 200}
      - calls: "sftp:*"
        is:
          - headers: {CamelFileName: 850-7.edi}
            body: |
              ST*850*0001~
              BEG*00*SA*7**20260101~
              PO1**2*EA***VP*TEA~
              PO1**1*EA***VP*MUG XL~
              SE*5*0001~

  - name: a failed upload is not reported as done
    stubs:
      "sftp:*": {error: refused}
    steps:
      - *order
      - reply: {status: 500}

  - name: the upload is safe, whatever headers the caller sends
    stubs:
      "sftp:*": {}
    steps:
      - {<<: *order, headers: {Authorization: secret}}
      - calls: "sftp:*"
        is:
          headers: {Authorization: null}
          options:
            knownHostsFile: known_hosts
            strictHostKeyChecking: "yes"
            tempFileName: {$contains: .tmp}
            fileExist: Ignore
            password: {$not: null}

  - name: only POST is served
    steps:
      - send: GET /purchases
      - reply: {status: 405}

  - name: the partner gets one whole file, whatever fails
    faults: all
    steps:
      - {send: "file:known_hosts", body: partner ssh-ed25519 b3Vycw==}
      - *order
      - reply: {status: 200}
      - files: sftp://partner/inbox/*
        is: [{name: inbox/850-7.edi, body: {$contains: SE*5*0001~}}]
