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

  - name: only the last four calls count, and one good call closes the circuit
    stubs:
      http://carrier/quote: [{}, {}, {}, {}, {status: 500}, {status: 500}, {}, {status: 500}]
    steps:
      - &ask {send: POST /rate, body: {kilos: 2}}
      - *ask
      - *ask
      - *ask
      - *ask
      - *ask
      - *ask
      - calls: GET http://carrier/quote
        count: 6
      - wait: 10s
      - *ask
      - *ask
      - log: the circuit is CLOSED
        count: 2

  - name: the caller gets a rate, whatever fails
    faults: all
    stubs:
      http://carrier/quote: {body: {rate: 12}}
    steps:
      - send: GET /rate
      - reply: {status: 200, body: {rate: {$matches: "^(12|99)$"}}}
