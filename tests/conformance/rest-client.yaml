# The rest and rest-openapi producers.

- name: rest
  peer: [{ body: '{"ok":true}', headers: { Content-Type: application/json } }]
  message: { body: order, headers: { id: 7, text: a b, Kept: k }, variables: { line: 2 } }
  cases:
    - { name: a plain call, steps: [to: "rest:post:orders?host=<peer>"] }
    - { name: a path from a header and a variable, steps: [to: "rest:get:orders:{id}/lines/{line}?host=<peer>"] }
    - { name: a query, steps: [to: { uri: "rest:get:find", parameters: { host: <peer>, queryParameters: "q={text}&page={page?}&n=1" } }] }
    - { name: other options are parameters, steps: [to: "rest:get:find?host=http://<peer>&shop=3"] }
    - { name: media types, steps: [to: "rest:put:orders?host=<peer>&produces=text/csv&consumes=application/json"] }
    - { name: the component's host, steps: [to: "rest:delete:orders/{id}"], properties: { camel.component.rest.host: <peer> } }
    - { name: the configuration's host, routes: [restConfiguration: { host: <peer> }], steps: [to: "rest:get:orders"] }
    - { name: a bad status, steps: [to: "rest:get:orders?host=<peer>"], peer: [{ status: 404 }] }
    - { name: no host, steps: [to: "rest:get:orders"] }
    - { name: no path, steps: [to: "rest:get?host=<peer>"] }
    - { name: an option of http, differs: rest-address, steps: [to: "rest:get:orders?host=<peer>&throwExceptionOnFailure=false"], peer: [{ status: 404 }] }
    - { name: a missing value, differs: rest-address, steps: [to: "rest:get:orders/{none}?host=<peer>"] }
    - { name: a value with a slash, differs: rest-address, steps: [to: "rest:get:orders/{id}?host=<peer>"], message: { headers: { id: "a/b?c=d" } } }
    - { name: a value that climbs, differs: rest-address, steps: [to: "rest:get:orders/{id}/lines?host=<peer>"], message: { headers: { id: ".." } } }
    - { name: a request's own path, differs: rest-address, steps: [to: "rest:get:orders?host=<peer>"], message: { headers: { CamelHttpPath: /in } } }

- name: rest-openapi
  files:
    shop.yaml: |
      openapi: 3.0.2
      info: { title: Shop, version: "1" }
      servers: [{ url: "http://<peer>/{base}", variables: { base: { default: v1 } } }]
      paths:
        /orders:
          post:
            operationId: addOrder
            requestBody: { content: { application/json: {} } }
            responses: { "201": { description: made } }
        /orders/{id}:
          get:
            operationId: getOrder
            parameters:
              - { name: id, in: path, required: true, schema: { type: string } }
              - { name: full, in: query, schema: { type: boolean } }
            responses: { "200": { description: found, content: { application/json: {} } } }
  peer: [{ body: done }]
  message: { body: "{}", headers: { id: 7 } }
  cases:
    - { name: with a body, steps: [to: "rest-openapi:file:<dir>/shop.yaml#addOrder"] }
    - { name: with parameters, steps: [to: "rest-openapi:file:<dir>/shop.yaml#getOrder", setHeader: { name: full, constant: "true" }, to: "rest-openapi:file:<dir>/shop.yaml#getOrder"] }
    - { name: with a base path, steps: [to: "rest-openapi:file:<dir>/shop.yaml#addOrder?basePath=/v2&host=http://<peer>"] }
    - { name: the component's document, steps: [to: "rest-openapi:addOrder"], properties: { camel.component.rest-openapi.specificationUri: "file:<dir>/shop.yaml" } }
    - { name: through its Kamelet, steps: [to: { uri: "kamelet:rest-openapi-sink", parameters: { specification: "file:<dir>/shop.yaml", operation: addOrder } }] }
    - { name: an unknown operation, steps: [to: "rest-openapi:file:<dir>/shop.yaml#addOrdre"] }
    - { name: no document, steps: [to: "rest-openapi:file:<dir>/none.yaml#addOrder"] }
