# A stand-in for the REST API, which misbehaves on request. POST one of these to /admin/modo:
#
#   {"modo": "normal"}                                   stores the order: 201, or 200 if it has it
#   {"modo": "rechaza"}                                  422, and stores nothing
#   {"modo": "lento", "espera_ms": 10000}                stores it, long after the caller has given up
#   {"modo": "satura", "veces": 2, "retry_after_s": 3}   429 that many times, and then normal

- route:
    id: api-crear
    from:
      uri: platform-http:/pedidos?httpMethodRestrict=POST
      steps:
        - setVariable:
            name: llave
            simple: "${header.Idempotency-Key}"
        - convertBodyTo: String
        - to: direct:preparar
        - to:
            uri: sql:SELECT * FROM modo?dataSource=#api&outputType=SelectOne
            variableReceive: api
        - to: sql:UPDATE modo SET veces = veces - 1 WHERE modo = 'satura' AND veces > 0?dataSource=#api
        - choice:
            when:
              - simple: "${variable.llave} == null"
                steps:
                  - setVariable:
                      name: respuesta
                      constant: 400
              - simple: "${variable.api[modo]} == 'rechaza'"
                steps:
                  - setVariable:
                      name: respuesta
                      constant: 422
              - simple: "${header.CamelSqlUpdateCount} == 1"
                steps:
                  - setHeader:
                      name: Retry-After
                      simple: "${variable.api[retry_after_s]}"
                  - setVariable:
                      name: respuesta
                      constant: 429
            otherwise:
              steps:
                - filter:
                    simple: "${variable.api[modo]} == 'lento'"
                    steps:
                      - delay:
                          simple: "${variable.api[espera_ms]}"
                - to: sql:INSERT OR IGNORE INTO pedido VALUES (:#${variable.llave}, :#${body})?dataSource=#api
                - setVariable:
                    name: respuesta
                    simple: "${header.CamelSqlUpdateCount == 1 ? '201' : '200'}"
        - log: "API ${variable.respuesta} llave=${variable.llave}"
        - setBody:
            simple: '{"status":${variable.respuesta}}'
        - to: direct:contestar

- route:
    id: api-consultar
    from:
      uri: platform-http:/pedidos/{llave}?httpMethodRestrict=GET
      steps:
        - to: direct:preparar
        - to: >-
            sql:SELECT json_set(cuerpo, '$.estatus', 'CREADO') FROM pedido
            WHERE llave = :#${header.llave}?dataSource=#api&outputType=SelectOne
        - setVariable:
            name: respuesta
            simple: "${header.CamelSqlRowCount == 1 ? '200' : '404'}"
        - to: direct:contestar

- route:
    id: api-modo
    from:
      uri: platform-http:/admin/modo?httpMethodRestrict=POST
      steps:
        - to: direct:preparar
        - unmarshal:
            json: {}
        - to: >-
            sql:UPDATE modo SET modo = :#${body[modo]},
              espera_ms = coalesce(:#${body[espera_ms]}, 10000),
              veces = coalesce(:#${body[veces]}, 2),
              retry_after_s = coalesce(:#${body[retry_after_s]}, 3)
            WHERE :#${body[modo]} IN ('normal', 'rechaza', 'lento', 'satura')?dataSource=#api
        - setVariable:
            name: respuesta
            simple: "${header.CamelSqlUpdateCount == 1 ? '200' : '400'}"
        - to: sql:SELECT modo, espera_ms, veces, retry_after_s FROM modo?dataSource=#api&outputType=SelectOne
        - marshal:
            json: {}
        - to: direct:contestar
