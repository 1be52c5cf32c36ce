name: Throttle
properties: {printer: printer}
stubs:
  http://printer/print: {}
excuses:
  "`maximumRedeliveries`": One retry more or fewer is right too.
cases:
  - name: the third label waits, and its caller does not
    steps:
      - {send: POST /labels, body: {order: 1}}
      - {send: POST /labels, body: {order: 2}}
      - {send: POST /labels, body: {order: 3}}
      - reply: {status: 202}
      - calls: http://printer/print
        count: 2
      - wait: 1s
      - calls: http://printer/print
        is: [{body: {order: 1}}, {body: {order: 2}}, {body: {order: 3}, gap: {$min: 0.9}}]

  - name: the printer gets a POST with the label's type, even for an empty label
    steps:
      - {send: POST /labels, headers: {Content-Type: text/csv}, body: "1,TEA"}
      - {send: POST /labels}
      - calls: POST http://printer/print
        is: [{headers: {Content-Type: {$contains: text/csv}}}, {}]

  - name: only POST is served
    steps:
      - send: GET /labels
      - reply: {status: 405}

  - name: a label is printed, whatever fails but the process that holds the queue
    faults: [refused, timeout, lateReply, 503, lostReply, duplicate, reorder]
    steps:
      - {send: POST /labels, body: {order: 1}}
      - reply: {status: 202}
      - wait: idle
      - calls: http://printer/print
        is: {body: {order: 1}}
