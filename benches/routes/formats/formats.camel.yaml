# Each takes an order as JSON text.

- from: { uri: "direct:json", steps: [{ unmarshal: { json: {} } }, { marshal: { json: {} } }] }

- from:
    uri: direct:jsonpath
    steps:
      - setBody: { jsonpath: "$.renglones[?(@.cantidad > 8)].sku" }
      - marshal: { json: {} }

- from:
    uri: direct:jsonata
    steps:
      - to: jsonata:order.jsonata?inputType=JsonString&outputType=JsonString

- from: { uri: "direct:mustache", steps: [{ unmarshal: { json: {} } }, { to: "mustache:order.mustache" }] }
