- from:
    uri: platform-http:/reserve
    steps:
      - log: {message: "Reserved ${jsonpath($.sku)}", loggingLevel: WARN}
      - setHeader: {name: X-Left, constant: 4}
      - setBody: {constant: '{"reserved": true, "price": 10.50, "bins": [3, 7]}'}
