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
