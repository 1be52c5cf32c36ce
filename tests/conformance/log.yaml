# The log component.

- name: options
  message: { body: "one\ntwo", headers: { b: 1, A: x, c: null }, variables: { v: 2 }, properties: { p: 3 } }
  cases:
    - { keep: [loggers], steps: [to: log:com.example.orders] }
    - steps: [to: "log:out?level=WARN"]
    - steps: [to: "log:out?level=DEBUG"]
    - steps: [to: "log:out?level=OFF"]
    - steps: [to: "log:out?level=LOUD"]
    - steps: [to: "log:out?showExchangePattern=false&showBody=true"]
    - steps: [to: "log:out?plain=true"]
    - steps: [to: "log:out?multiline=true&showHeaders=true"]
    - steps: [to: "log:out?maxChars=20"]
    - steps: [to: "log:out?maxChars=12&multiline=true"]
    - steps: [to: "log:out?showExchangeId=true&showRouteId=true&showExchangePattern=true"]
    - steps: [to: "log:out?showHeaders=true&showVariables=true&showProperties=true"]
    - steps: [to: "log:out?showBody=false&showBodyType=false"]
    - steps: [to: "log:out?skipBodyLineSeparator=false&showStreams=true"]
    - steps: [to: "log:out?showCaughtException=true"]
    - { steps: [to: "log:out?showAll=true"], mask: ["Properties: \\{.*p=3"] }
    - name: properties in a split
      steps: [split: { constant: a, steps: [to: "log:out?showProperties=true"] }]
    - name: a caught exception
      steps:
        - doTry:
            steps: [throwException: { exceptionType: java.io.IOException, message: io }]
            doCatch: [{ exception: [java.lang.Exception], steps: [to: "log:out?showCaughtException=true"] }]

- name: bodies
  steps: [to: log:out, to: "log:out?plain=true"]
  cases:
    - message: { body: null }
    - message: { body: "" }
    - message: { body: 7 }
    - message: { body: { BigDecimal: "1.50" } }
    - message: { body: { Bytes: año } }
    - message: { body: [1, a] }
    - message: { body: { Map: { a: 1 } } }
