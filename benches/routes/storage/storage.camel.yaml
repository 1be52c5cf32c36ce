- from:
    uri: "{{in}}"
    steps:
      - convertBodyTo: { type: String }
      - to: log:progress?groupSize={{count}}

- from:
    uri: platform-http:/send
    steps:
      - convertBodyTo: { type: String }
      - removeHeaders: { pattern: "*" }
      - loop:
          constant: "{{count}}"
          steps:
            - setHeader: { name: CamelFileName, simple: "${exchangeProperty.CamelLoopIndex}" }
            - setHeader: { name: CamelAwsS3Key, simple: "${exchangeProperty.CamelLoopIndex}" }
            - to: "{{out}}"
      - removeHeaders: { pattern: "*" }
