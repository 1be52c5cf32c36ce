name: REST and a Kamelet
properties: {warehouse: warehouse}
stubs:
  http://warehouse/events: {}
excuses:
  "`marshal`": "With `bindingMode: json`, the call turns a map into JSON by itself."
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
  - name: headers cross neither to the warehouse nor back from it
    stubs:
      http://warehouse/events: {headers: {X-Shelf: 7}}
    steps:
      - {send: POST /orders, headers: {X-Token: secret}, body: {sku: A-1, units: 2}}
      - reply: {headers: {X-Shelf: null}}
      - {send: "direct:take", headers: {X-Token: secret}, body: {sku: A-1, units: 2}}
      - calls: http://warehouse/events
        count: 2
        is: {headers: {X-Token: null}}
  - name: the API describes itself
    steps:
      - send: GET /openapi
      - reply: {status: 200, body: {$contains: Takes an order}}
  - name: the warehouse hears of an order at least once, whatever fails
    faults: all
    steps:
      - {send: POST /orders, body: {sku: A-1, units: 2}}
      - reply: {status: 201}
      - calls: http://warehouse/events
        is: {body: {sku: A-1, units: 2}}
