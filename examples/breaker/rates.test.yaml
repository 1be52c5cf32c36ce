name: Circuit breaker
properties: {carrier: carrier}
cases:
  - name: a failing carrier is left alone for ten seconds
    stubs:
      http://carrier/quote: [{status: 500}, {status: 500}, {body: {rate: 12}}]
    steps:
      - send: GET /rate
      - reply: &flat {status: 200, body: {rate: 99}}
      - send: GET /rate
      - wait: 9s
      - send: GET /rate
      - reply: *flat
      - calls: http://carrier/quote
        count: 2
      - wait: 1s
      - send: GET /rate
      - reply: {body: {rate: 12}}

  - name: a slow carrier does not hold up the caller
    stubs:
      http://carrier/quote: {delay: 1m}
    steps:
      - send: GET /rate
      - reply: *flat
        within: 3s
