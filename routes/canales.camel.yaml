# The three channels. Each takes an order, says what happened with a status, and never retries.
# Each can be given the same order twice without doing it twice.

# The REST API. Its status and its Retry-After pass through; silence becomes a 504.
- route:
    id: canal-rest
    from:
      uri: platform-http:/canales/rest?httpMethodRestrict=POST
      steps:
        - removeHeaders: "*"
        - setHeader:
            name: Idempotency-Key
            jsonpath: $.orden
        - setHeader:
            name: Content-Type
            constant: application/json
        - to: jsonata:pedido.jsonata?inputType=JsonString&outputType=JsonString
        - doTry:
            steps:
              - to: "{{api.url}}/pedidos?httpMethod=POST&throwExceptionOnFailure=false&responseTimeout={{api.limite}}"
              - setVariable:
                  name: respuesta
                  simple: "${header.CamelHttpResponseCode}"
            doCatch:
              - exception: [java.io.IOException]
                steps:
                  - setBody:
                      constant: '{"error":"the API did not answer"}'
                  - setVariable:
                      name: respuesta
                      constant: 504
        - to: direct:contestar

# The ERP's database.
- route:
    id: canal-bd
    from:
      uri: platform-http:/canales/bd?httpMethodRestrict=POST
      steps:
        - to: direct:preparar
        - unmarshal:
            json: {}
        - setVariable:
            name: orden
            simple:
              expression: "${body[orden]}"
              resultType: java.lang.String
        - to:
            uri: sql:SELECT count(*) FROM venta WHERE orden = :#${variable.orden}?dataSource=#erp&outputType=SelectOne
            variableReceive: ventas
        - filter:
            simple: "${variable.ventas} == 0"
            steps:
              - to: direct:registrar-venta
        - setBody:
            constant: '{"estado":"registrada"}'
        - setVariable:
            name: respuesta
            constant: 200
        - to: direct:contestar

- route:
    id: registrar-venta
    from:
      uri: direct:registrar-venta
      steps:
        - transacted:
            ref: enErp
        - to: sql:INSERT INTO venta (orden, tienda) VALUES (:#${variable.orden}, :#${body[tienda]})?dataSource=#erp
        - split:
            simple: "${body[renglones]}"
            stopOnException: true
            steps:
              - to: >-
                  sql:INSERT INTO partida (orden, posicion, sku, cantidad, precio)
                  VALUES (:#${variable.orden}, :#${exchangeProperty.CamelSplitIndex},
                  :#${body[sku]}, :#${body[cantidad]}, :#${body[precio]})?dataSource=#erp

# The partner's folder, local or over SFTP: one X12 purchase order for each order.
- route:
    id: canal-edi
    from:
      uri: platform-http:/canales/edi?httpMethodRestrict=POST
      steps:
        - to: jsonata:850.jsonata?inputType=JsonString&outputType=JsonString
        - unmarshal:
            json: {}
        - setHeader:
            name: CamelFileName
            simple: "850-${body[orden]}.edi"
        - to: mustache:850.mustache
        - to: "{{socio.destino}}"
        - setBody:
            constant: '{"estado":"entregada"}'
        - setVariable:
            name: respuesta
            constant: 200
        - to: direct:contestar
