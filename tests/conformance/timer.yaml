# The timer. Its exact times are checked in tests/it/engine.rs.

- name: ticks
  script: [wait: { logs: 1 }, wait: { millis: 100 }]
  cases:
    - name: repeatCount
      routes: [from: { uri: "timer:t?delay=0&period=1&repeatCount=3", steps: &tick [to: "log:out?showHeaders=true&showExchangePattern=true"] }]
      script: &three [wait: { logs: 3 }, wait: { millis: 50 }]
    - { name: fixedRate, routes: [from: { uri: "timer:t?delay=1ms&period=2ms&repeatCount=3&fixedRate=true", steps: *tick }], script: *three }
    - { name: a negative delay, routes: [from: { uri: "timer:t?delay=-1&repeatCount=3", steps: *tick }], script: *three }
    - { name: no period, routes: [from: { uri: "timer:t?delay=0&period=0", steps: *tick }] }
    - { name: exchangePattern, routes: [from: { uri: "timer:t?delay=0&repeatCount=1&exchangePattern=InOut&synchronous=true", steps: *tick }] }
    - name: includeMetadata
      routes:
        - from:
            uri: "timer:orders?delay=0&period=2&repeatCount=3&includeMetadata=true"
            steps: &metadata
              - log: "${exchangeProperty.CamelTimerName} ${exchangeProperty.CamelTimerCounter} ${exchangeProperty.CamelTimerPeriod} ${header.CamelMessageTimestamp}"
      script: *three
    - { name: no metadata, routes: [from: { uri: "timer:t?delay=0&repeatCount=1", steps: *metadata }] }
    - name: a failure does not end them
      routes: [from: { uri: "timer:t?delay=0&period=1&repeatCount=3", steps: [log: tick, throwException: { exceptionType: java.io.IOException, message: io }] }]
      script: *three

- name: as a producer
  steps: [to: timer:t]
