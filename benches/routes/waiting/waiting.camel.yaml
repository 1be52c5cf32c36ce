# Every message fails, and waits an hour for its redelivery.

- errorHandler:
    defaultErrorHandler:
      redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1h, maximumRedeliveryDelay: 1h, asyncDelayedRedelivery: true }

- from:
    uri: timer:feed?delay=-1&repeatCount={{count}}
    steps:
      - setHeader: { name: orden, simple: "${random(1000000)}" }
      - setBody:
          simple: >-
            {"orden": "${header.orden}", "tienda": "T-501", "renglones": [
            {"sku": "CAFE-500", "cantidad": 2, "precio": 149.9}, {"sku": "TAZA-AZUL", "cantidad": 1, "precio": 85}]}
      - to: seda:orders?blockWhenFull=true

- from:
    uri: seda:orders
    steps:
      - to: log:progress?groupSize={{count}}
      - throwException: { exceptionType: java.io.IOException, message: no answer }
