# Answers an order with its invoice, which the JSONata in invoice.jsonata works out.
#
#   arriero run .
#   curl localhost:8080/invoices --json '{"id": 7, "lines": [{"sku": "TEA", "quantity": 2, "price": 4.5}]}'

- route:
    id: invoices
    from:
      uri: platform-http:/invoices?httpMethodRestrict=POST
      steps:
        - to:
            uri: jsonata:file:invoice.jsonata
            parameters: {inputType: JsonString, outputType: JsonString}
