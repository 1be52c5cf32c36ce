# `arriero test` plays these against the routes, with no network and on a virtual clock.
name: Orders

cases:
  - name: accepts a small order
    steps:
      - send: POST /orders
        body: {id: 1, units: 3}
      - reply: {status: 200, body: accepted}

  - name: rejects an order over the limit
    steps:
      - send: POST /orders
        body: {id: 2, units: 11}
      - reply: {status: 422, body: rejected}
