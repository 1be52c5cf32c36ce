# The REST DSL and the rest consumer.

- name: paths
  routes:
    - rest:
        path: /orders/
        get:
          - { to: "direct:list" }
          - { path: count, routeId: counter, to: "direct:count" }
          - { path: "/{id}", to: "direct:one" }
          - { path: /late, to: "direct:late" }
          - { path: /off/it, disabled: true, to: "direct:off" }
        put: [{ path: /, to: "log:slash" }]
        post: [{ consumes: application/json, produces: text/csv, to: "direct:add" }]
        delete: [{ path: "/{id}/lines/{line}", to: { uri: "log:gone", parameters: { showBodyType: false } } }]
    - route: { id: list, from: { uri: "direct:list", steps: &say [setBody: { simple: "${routeId} ${fromRouteId} ${header.id} ${header.q} ${body}" }] } }
    - from: { uri: "direct:count", steps: *say }
    - route: { id: one, from: { uri: "direct:one", steps: *say } }
    - route: { id: late, from: { uri: "direct:late", steps: *say } }
    - route: { id: add, from: { uri: "direct:add", steps: [setBody: { constant: added }, removeHeader: Content-Type] } }
  cases:
    - { name: each leads to its route, script: [request: { path: "/orders?q=1" }, request: { path: /orders/ }, request: { path: /orders/count }, request: { path: /orders/a%20b }] }
    - { name: the first that fits is taken, script: [request: { path: /orders/late }] }
    - { name: a last slash, script: [request: { method: PUT, path: /orders }, request: { method: PUT, path: /orders/ }] }
    - { name: a disabled one, script: [request: { path: /orders/off/it }] }
    - { name: any endpoint, script: [request: { method: DELETE, path: /orders/1/lines/2 }] }
    - { name: a wrong method, script: [request: { method: PUT, path: /orders/1/lines/2 }] }
    - name: media types
      script:
        - request: { path: /orders, body: "{}", headers: { Content-Type: application/json } }
        - request: { path: /orders, body: x, headers: { Content-Type: text/plain } }
        - request: { path: /orders, body: "{}", headers: { Content-Type: application/json, Accept: text/html } }
    - name: with no binding, Accept gives the type
      script: [request: { path: /orders, headers: { Accept: application/json } }, request: { path: /orders, headers: { Accept: text/xml } }]
    - { name: a context path, properties: { camel.rest.contextPath: api/v1 }, script: [request: { path: /api/v1/orders/7 }, request: { path: /orders/7 }] }
    - { name: not inlined, properties: { camel.rest.inlineRoutes: false }, script: [request: { path: /orders/count }], mask: ["route\\d"] }

- name: an inlined route can still be called
  differs: rest-inlined
  routes:
    - rest: { get: [{ path: /a, to: "direct:a" }] }
    - from: { uri: "direct:a", steps: [setBody: { constant: called }] }
  steps: [to: "direct:a?block=false"]
  script: [request: { path: /a }, send: {}]

- name: refused
  script: [request: { path: /a }]
  cases:
    - { name: no to, routes: [rest: { get: [{ path: /a }] }] }
    - { name: one path twice, routes: [rest: { get: [{ path: /a, to: "log:a" }, { path: /a, to: "log:b" }] }] }
    - { name: one direct twice, routes: [rest: { get: [{ path: /a, to: "direct:a" }, { path: /b, to: "direct:a" }] }, from: { uri: "direct:a", steps: [log: x] }] }
    - { name: an unknown key, routes: [rest: { get: [{ path: /a, to: "log:a", consume: x }] }] }
    - { name: an unknown mode, routes: [rest: { bindingMode: jsno, get: [{ path: /a, to: "log:a" }] }] }
    - { name: a class of one's own, unexamined: true, routes: [rest: { bindingMode: json, post: [{ path: /a, type: com.acme.Order, to: "log:a" }] }] }
    - { name: another server, unexamined: true, routes: [restConfiguration: { component: netty-http }, rest: { get: [{ path: /a, to: "log:a" }] }] }

- name: JSON binding
  routes:
    - restConfiguration: { bindingMode: json }
    - rest:
        post:
          - { path: /echo, to: "direct:echo" }
          - { path: /text, to: "direct:text" }
          - { path: /plain, to: "direct:plain" }
          - { path: /raw, bindingMode: "off", to: "direct:raw" }
          - { path: /missing, to: "direct:missing" }
          - { path: /bound, skipBindingOnErrorCode: false, to: "direct:bound" }
          - { path: /sparse, enableNoContentResponse: true, to: "direct:sparse" }
          - { path: /maps, bindingMode: json, type: "java.util.Map[]", to: "direct:maps" }
          - { path: /fail, to: "direct:fail" }
    - from: { uri: "direct:echo", steps: &show [log: "${body}"] }
    - from: { uri: "direct:raw", steps: *show }
    - from: { uri: "direct:sparse", steps: *show }
    - from: { uri: "direct:maps", steps: *show }
    - from: { uri: "direct:text", steps: [setBody: { simple: 'said "${body[a]}"' }] }
    - from: { uri: "direct:plain", steps: [setBody: { constant: as it is }, setHeader: { name: Content-Type, constant: text/plain }] }
    - from: { uri: "direct:missing", steps: &missing [setBody: { constant: none }, setHeader: { name: CamelHttpResponseCode, constant: 404 }] }
    - from: { uri: "direct:bound", steps: *missing }
    - from: { uri: "direct:fail", steps: [throwException: { exceptionType: java.lang.IllegalStateException, message: no }] }
  cases:
    - { name: an object, script: [request: { path: /echo, body: '{ "a": [1, 2.5, "ñ"], "b": null }', headers: &json { Content-Type: application/json } }] }
    - { name: a list and a scalar, script: [request: { path: /echo, body: "[1]", headers: *json }, request: { path: /echo, body: '"x"', headers: *json }] }
    - { name: no type, script: [request: { path: /echo, body: '{ "a": 1 }' }] }
    - { name: no body, script: [request: { method: POST, path: /echo }] }
    - { name: an empty body, differs: rest-empty-body, script: [request: { path: /echo, body: "", headers: *json }] }
    - { name: broken JSON, script: [request: { path: /echo, body: "{a", headers: *json }] }
    - { name: a form, script: [request: { path: /echo, body: a=1, headers: { Content-Type: application/x-www-form-urlencoded } }] }
    - { name: text becomes a JSON string, script: [request: { path: /text, body: '{"a":1}', headers: *json }] }
    - { name: another type is left alone, script: [request: { path: /plain, body: "{}", headers: *json }] }
    - { name: turned off, script: [request: { path: /raw, body: "{a", headers: *json }] }
    - { name: an error status, script: [request: { path: /missing, body: "{}", headers: *json }, request: { path: /bound, body: "{}", headers: *json }] }
    - { name: no content, script: [request: { path: /sparse, body: "[]", headers: *json }, request: { path: /sparse, body: "[0]", headers: *json }] }
    - { name: a class, script: [request: { path: /maps, body: '[{"a":1}]', headers: *json }, request: { path: /maps, body: "[1]", headers: *json }, request: { path: /maps, body: "[]", headers: { Content-Type: text/plain } }] }
    - { name: a failure, script: [request: { path: /fail, body: "{}", headers: *json }] }
    - { name: pretty, properties: { "camel.rest.dataFormatProperties[prettyPrint]": true }, script: [request: { path: /echo, body: '{"a":[1]}', headers: *json }] }

- name: error handling
  script: [request: { path: /a, body: "{a", headers: *json }, request: { path: /a, body: "{}", headers: *json }]
  cases:
    - name: sees broken JSON and failures
      routes:
        - onException: &clause { exception: [java.lang.Exception], handled: { constant: "true" }, steps: [setBody: { simple: "handled ${header.CamelHttpResponseCode}" }] }
        - &bound { rest: { bindingMode: json, post: [{ path: /a, to: "direct:a" }] } }
        - &fails { from: { uri: "direct:a", steps: [throwException: { exceptionType: java.lang.IllegalStateException, message: no }] } }
    - name: of the operation's file comes along
      routes: [onException: *clause, *bound]
      files: { a.camel.yaml: "- from: { uri: 'direct:a', steps: [throwException: { exceptionType: java.lang.IllegalStateException, message: no }] }" }

- name: validation
  routes:
    - restConfiguration: { clientRequestValidation: true }
    - rest:
        get:
          - path: /find
            to: direct:find
            param:
              - { name: q, type: query }
              - { name: sort, type: query, defaultValue: up, allowableValues: [{ value: up }, { value: down }] }
              - { name: X-Shop, type: header, description: The shop }
              - { name: page, type: query, required: false, dataType: integer }
          - { path: /lax, clientRequestValidation: false, to: "direct:lax", param: [{ name: q, type: query }, { name: sort, type: query, defaultValue: up }] }
          - { path: /told, bindingMode: json, clientResponseValidation: true, to: "direct:told", responseMessage: [{ code: 200, message: ok, header: [{ name: X-Total }] }] }
          - { path: /typed, bindingMode: json, clientResponseValidation: true, to: "direct:typed", responseMessage: [{ message: ok, contentType: text/csv }] }
        post:
          - { path: /add, to: "direct:add", param: [{ name: body, type: body }] }
          - { path: /bound, bindingMode: json, to: "direct:bound" }
    - from: { uri: "direct:find", steps: &tell [setBody: { simple: "${header.q} ${header.sort} ${body}" }] }
    - from: { uri: "direct:lax", steps: *tell }
    - from: { uri: "direct:add", steps: *tell }
    - from: { uri: "direct:bound", steps: *tell }
    - from: { uri: "direct:told", steps: *tell }
    - from: { uri: "direct:typed", steps: *tell }
  cases:
    - { name: all is there, script: [request: { path: "/find?q=a", headers: { X-Shop: 1 } }] }
    - { name: no parameter, script: [request: { path: /find, headers: { X-Shop: 1 } }] }
    - { name: no header, script: [request: { path: "/find?q=a" }] }
    - { name: a value that is not allowed, script: [request: { path: "/find?q=a&sort=left", headers: { X-Shop: 1 } }] }
    - { name: defaults without it, script: [request: { path: /lax }] }
    - { name: no body, script: [request: { method: POST, path: /add }, request: { path: /add, body: x }] }
    - { name: broken JSON, script: [request: { path: /add, body: '{"a":', headers: *json }, request: { path: /bound, body: '{"a":' }] }
    - { name: of replies, script: [request: { path: /told }, request: { path: "/told?X-Total=1" }, request: { path: /typed }] }

- name: CORS
  script: [request: { path: /a, headers: { Origin: "http://shop" } }, request: { method: OPTIONS, path: /a, headers: { Origin: "http://shop" } }]
  cases:
    - name: by default
      routes: [restConfiguration: { enableCORS: true }, &cors { rest: { get: [{ path: /a, to: "log:a" }] } }]
    - name: with credentials
      routes:
        - restConfiguration: { enableCORS: true, corsHeaders: [{ key: Access-Control-Allow-Credentials, value: "true" }, { key: Access-Control-Max-Age, value: "5" }] }
        - *cors

- name: the consumer alone
  routes:
    - restConfiguration: { contextPath: /api, bindingMode: json }
    - from: { uri: "rest:get:hello:{name}", steps: [setBody: { simple: "hello ${header.name}" }] }
    - from: { uri: rest, parameters: { method: post, path: erp/orders }, steps: [setBody: { simple: "took ${body}" }] }
  script: [request: { path: /api/hello/Ana }, request: { path: /api/erp/orders, body: "{a" }]

- name: a last slash in a path
  routes:
    - rest: { path: /a, get: [{ path: /b/, to: "log:b" }, { path: "/{id}/c/", to: "log:c" }] }
    - rest: { path: /d/, get: [{ to: "log:d" }], put: [{ path: /, to: "log:e" }] }
    - rest: { get: [{ path: /f/, to: "log:f" }] }
    - rest: { path: "/g/{id}", get: [{ path: /, to: "log:g" }] }
  ignore: [logs]
  script: [request: { path: /a/b }, request: { path: /a/b/ }, request: { path: /a/1/c }, request: { path: /d }, request: { method: PUT, path: /d }, request: { path: /f }, request: { path: /g/1 }, request: { path: /g/1/ }]

- name: the server of the API document
  script: [request: { path: /doc }]
  cases:
    - { name: by default, routes: [restConfiguration: { apiContextPath: doc }, &plain { rest: { get: [{ path: /a, to: "log:a" }] } }] }
    - { name: with a host and a port, routes: [restConfiguration: { apiContextPath: doc, host: localhost, port: 8081, scheme: https }, *plain] }
    - { name: with a port, routes: [restConfiguration: { apiContextPath: doc, port: 8081 }, *plain] }
    - { name: with an apiHost, routes: [restConfiguration: { apiContextPath: doc, apiHost: shop.example, port: 8081 }, *plain] }

- name: the order of the API document
  routes:
    - restConfiguration: { apiContextPath: doc }
    - rest: { path: /z, put: [{ path: /b, to: "log:a" }], delete: [{ path: /b, to: "log:a" }], head: [{ path: /b, to: "log:a" }], post: [{ to: "log:a" }, { path: /b, to: "log:a" }], get: [{ path: /b, to: "log:a" }, { path: "/{id}", to: "log:a" }, { path: /A, to: "log:a" }], patch: [{ path: /b, to: "log:a" }] }
    - rest: { path: /a, get: [{ to: "log:a" }] }
  script: [request: { path: /doc/openapi.yaml }]

- name: the texts of the API document
  routes:
    - restConfiguration:
        apiContextPath: doc
        apiProperty:
          - { key: api.version, value: "1.0" }
          - { key: api.license.url, value: "http://shop.example/l#a" }
          - { key: api.license.name, value: "yes" }
          - { key: api.contact.email, value: a@shop.example }
          - { key: api.contact.name, value: "Peña, \"Ana\"" }
          - { key: api.description, value: "One line\nand another" }
          - { key: api.title, value: "Shop: the API" }
    - rest:
        path: /orders
        get:
          - { path: /a, to: "log:a", description: "Lists every order that the shop has taken since it opened and that nobody has yet packed or sent or cancelled", outType: java.lang.String, produces: text/plain }
          - { path: /b, to: "log:b", description: "Lists every order that the shop has taken since it opened, and that nobody has yet packed, sent or cancelled", deprecated: true }
          - { path: /c, to: "log:c", description: "-1", param: [{ name: n, type: query, dataType: integer, defaultValue: 5, description: "it's [n]" }, { name: h, type: header, description: "a#b c:d" }] }
        post: [{ path: /a, to: "log:d", type: java.lang.String, responseMessage: [{ code: 201, message: Made, header: [{ name: Location, description: Where }] }] }]
  cases:
    - { name: as JSON, script: [request: { path: /doc/openapi.json, headers: { Accept: text/yaml } }] }
    - { name: as YAML, script: [request: { path: /doc/openapi.yaml }] }
    - { name: by Accept, ignore: [body], script: [request: { path: /doc, headers: { Accept: application/YAML } }, request: { path: /doc, headers: { Accept: text/yaml } }, request: { path: /doc, headers: { Accept: "text/yaml, application/json" } }] }

- name: the API document
  routes:
    - restConfiguration: { contextPath: /api, apiContextPath: doc, apiProperty: [{ key: api.title, value: Shop }, { key: api.version, value: "1" }] }
    - rest:
        path: /orders
        description: The orders
        securityDefinitions: { bearerToken: { key: token, format: JWT } }
        get:
          - path: "/{id}"
            id: getOrder
            description: One order
            to: log:a
            security: [{ key: token }]
            param: [{ name: sort, type: query, required: false, defaultValue: up, allowableValues: [{ value: up }, { value: down }] }]
            responseMessage: [{ code: 404, message: None }]
        post: [{ path: /new, id: addOrder, consumes: application/json, to: "log:b", param: [{ name: body, type: body }] }]
        put: [{ path: /hidden, apiDocs: false, to: "log:c" }]
  script: [request: { path: /api/doc }, request: { path: /api/doc/openapi.yaml }]

- name: hooks
  script: [request: { path: /a }, wait: { log: hooked }]
  cases:
    - name: interceptFrom sees the rest endpoint
      routes: [interceptFrom: { uri: "rest*", steps: [log: hooked] }, &hooked { rest: { get: [{ path: /a, to: "direct:a" }] } }, &served { from: { uri: "direct:a", steps: [log: served] } }]
    - name: onCompletion runs once
      routes: [onCompletion: { steps: [log: hooked] }, *hooked, *served]

- name: a request that cannot be bound
  database: { kind: sqlite, setup: "CREATE TABLE t (id INTEGER)", queries: [SELECT id FROM t] }
  script: [request: { path: /a, body: "{a", headers: *json }, wait: { millis: 300 }]
  cases:
    - name: in a transacted route
      routes: [onException: *clause, *bound, from: { uri: "direct:a", steps: [transacted: {}, log: route] }]
    - name: has its handler inside the transaction
      routes:
        - onException: { exception: [java.lang.Exception], steps: [to: "sql:INSERT INTO t VALUES (1)", log: seen] }
        - *bound
        - from: { uri: "direct:a", steps: [transacted: {}, log: route] }
    - name: with an onCompletion
      routes: [onException: *clause, onCompletion: { steps: [log: "done ${body}"] }, *bound, &logs { from: { uri: "direct:a", steps: [log: route] } }]
    - name: with an onCompletion and no handler
      routes: [onCompletion: { onFailureOnly: true, steps: [log: failed] }, *bound, *logs]
    - name: with an onCompletion before the consumer
      routes: [onException: *clause, onCompletion: { mode: BeforeConsumer, steps: [log: "done ${body}"] }, *bound, *logs]
    - name: with an interceptFrom
      routes: [onException: *clause, interceptFrom: { steps: [log: arrived] }, *bound, *logs]
    - name: with an intercept
      routes: [onException: *clause, intercept: { steps: [log: before] }, *bound, *logs]
    - name: before a doTry
      differs: unbound-request
      routes: [onException: *clause, *bound, from: { uri: "direct:a", steps: [doTry: { steps: [log: route, doCatch: { exception: [java.lang.Exception], steps: [log: caught] }] }] }]
    - name: before a step
      routes: [onException: *clause, *bound, from: { uri: "direct:a", steps: [step: { id: s, steps: [log: "${stepId}"] }] }]
    - name: before a multicast
      routes: [onException: *clause, *bound, from: { uri: "direct:a", steps: [multicast: { steps: [log: one, log: two] }] }]

- name: a reply does not wait for onCompletion
  script: [request: { method: GET, path: /a }, send: { body: in }, wait: { log: done }]
  steps: [log: replied]
  cases:
    - name: behind an operation
      routes:
        - &slow { onCompletion: { onWhen: { simple: "${body} == 'ok'" }, steps: [delay: { constant: 2000 }, log: done] } }
        - &operation { rest: { get: [{ path: /a, to: "direct:a" }] } }
        - &ok { from: { uri: "direct:a", steps: [setBody: { constant: ok }] } }
    - name: behind a rest endpoint
      routes: [*slow, from: { uri: "rest:get:/a", steps: [setBody: { constant: ok }] }]
