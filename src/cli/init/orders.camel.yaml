# Takes an order, and accepts or rejects it:
#
#   curl localhost:8080/orders -H 'Content-Type: application/json' -d '{"id": 1, "units": 3}'

- route:
    id: take-order
    from:
      uri: platform-http:/orders?httpMethodRestrict=POST
      steps:
        - unmarshal:
            json: {}
        - choice:
            when:
              - simple: "${body[units]} range '1..{{orders.limit}}'"
                steps:
                  - log: "Accepted order ${body[id]}"
                  - setBody:
                      constant: accepted
            otherwise:
              steps:
                - setHeader:
                    name: CamelHttpResponseCode
                    constant: 422
                - setBody:
                    constant: rejected
        - setHeader:
            name: Content-Type
            constant: text/plain
