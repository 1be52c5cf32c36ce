- from:
    uri: file:small?delete=true&initialDelay=0&delay=50
    steps:
      - to: file:out
      - to: log:progress?groupSize={{count}}

- from:
    uri: file:large?delete=true&initialDelay=0&delay=50
    steps:
      - split:
          tokenize: '\n'
          streaming: true
          steps:
            - filter:
                exchangeProperty: CamelSplitComplete
                steps:
                  - log: "The last line is ${exchangeProperty.CamelSplitIndex} ${body}"

- from:
    uri: file:csv?delete=true&initialDelay=0&delay=50
    steps:
      - unmarshal:
          csv: {lazyLoad: true}
      - split: {simple: "${body}", streaming: true, steps: [to: "direct:part"]}

- from:
    uri: file:xml?delete=true&initialDelay=0&delay=50
    steps:
      - split: {tokenize: {token: line, xml: true}, streaming: true, steps: [to: "direct:part"]}

- from:
    uri: file:json?delete=true&initialDelay=0&delay=50
    steps:
      - split: {jsonpath: "$.lines[*]", streaming: true, steps: [to: "direct:part"]}

- from:
    uri: direct:part
    steps:
      - filter:
          exchangeProperty: CamelSplitComplete
          steps:
            - log: "The last line is ${exchangeProperty.CamelSplitIndex} ${body}"
