# Every message opens a group, which waits an hour for its second message.

- from:
    uri: timer:feed?delay=-1&repeatCount={{count}}
    steps:
      - setHeader: { name: orden, simple: "${exchangeId}" }
      - setBody:
          simple: >-
            {"orden": "${header.orden}", "tienda": "T-501", "renglones": [
            {"sku": "CAFE-500", "cantidad": 2, "precio": 149.9}, {"sku": "TAZA-AZUL", "cantidad": 1, "precio": 85}]}
      - to: direct:group
      - to: log:progress?groupSize={{count}}

- from:
    uri: direct:group
    steps:
      - aggregate:
          correlationExpression: { header: orden }
          aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
          completionSize: 2
          completionTimeout: 1h
          steps:
            - log: "Both halves of ${header.orden} have come"
