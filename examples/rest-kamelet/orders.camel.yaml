# A JSON API that describes itself, and tells the warehouse of each order through a Kamelet.
#
#   arriero run . --prop=warehouse=localhost:9090
#   curl localhost:8080/orders --json '{"sku": "A-1", "units": 2}'
#   curl localhost:8080/openapi

- restConfiguration:
    bindingMode: json
    clientRequestValidation: true
    apiContextPath: openapi

- rest:
    path: /orders
    post:
      - description: Takes an order
        param: [{name: body, type: body}]
        to: direct:take

- route:
    id: take
    from:
      uri: direct:take
      steps:
        - setVariable: {name: order, simple: "${body}"}
        - to:
            uri: kamelet:notify-sink
            parameters: {host: "{{warehouse:localhost:9090}}"}
        - removeHeaders: "*"
        - setBody: {variable: order}
        - setHeader: {name: CamelHttpResponseCode, constant: 201}
