name: REST and a Kamelet
properties: {warehouse: warehouse}
stubs:
  http://warehouse/events: {}
cases:
  - name: an order is passed on and answered
    steps:
      - {send: POST /orders, body: {sku: A-1, units: 2}}
      - reply: {status: 201, body: {sku: A-1, units: 2}}
      - calls: http://warehouse/events
        is: [{body: {sku: A-1, units: 2}}]
  - name: a request with no order is turned away
    steps:
      - {send: POST /orders}
      - reply: {status: 400}
      - calls: http://warehouse/events
        count: 0
