# Asks another server, and answers with what it says.

- from:
    uri: platform-http:/work
    steps:
      - removeHeaders: { pattern: "*", excludePattern: CamelHttpQuery }
      - to: http://{{upstream}}/work?httpMethod=GET
      - removeHeaders: "*"
