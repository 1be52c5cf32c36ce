# `quartz`, a `timer` that starts at a time, and when a consumer polls.

- name: ticks
  cases:
    - routes: [from: { uri: "quartz:shop/tick?cron=*+*+*+*+*+?&stateful=true&trigger.timeZone=Europe/Madrid", steps: [sample: { samplePeriod: 60000 }, log: "${header.triggerGroup} ${header.triggerName} [${body}]"] }]
      script: [wait: { logs: 1 }]
    - routes: [from: { uri: "quartz:tick?trigger.repeatInterval=50&trigger.repeatCount=2", steps: [log: "${header.triggerGroup} ${header.triggerName}"] }]
      script: [wait: { logs: 3 }, wait: { millis: 300 }]
    - routes: [from: { uri: "quartz:tick?cron=0+0+*+*+?", steps: [log: a] }]
    - routes: [from: { uri: "quartz:tick?cron=0+0+0+*+*+*", steps: [log: a] }]

- name: a timer's time
  cases:
    - { routes: [from: { uri: "timer:t?time=2020-01-01 00:00:00&repeatCount=2&period=50&delay=0", steps: [log: tick] }], script: [wait: { logs: 2 }] }
    - { routes: [from: { uri: "timer:t?time=01/02/2020&pattern=dd/MM/yyyy&repeatCount=1", steps: [log: tick] }], script: [wait: { logs: 1 }] }
    - { routes: [from: { uri: "timer:t?time=2100-01-01T00:00:00&delay=0", steps: [log: tick] }], script: [wait: { millis: 300 }] }
    - { routes: [from: { uri: "timer:t?time=soon", steps: [log: tick] }], script: [] }

- name: polls of a folder
  files: { in/a: "1" }
  cases:
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=20&sendEmptyMessageWhenIdle=true&repeatCount=3", steps: [&say { log: "[${body}] ${file:name} ${exchangeProperty.CamelBatchSize}" }] }]
      script: [wait: { logs: 3 }, wait: { millis: 200 }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=1&timeUnit=HOURS&sendEmptyMessageWhenIdle=true", steps: [*say] }]
      script: [wait: { gone: in/a }, wait: { millis: 300 }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=3600000&greedy=true&maxMessagesPerPoll=1&useFixedDelay=false", steps: [*say] }]
      files: { in/a: "1", in/b: "2" }
      unordered: [logs]
      script: [wait: { gone: in/a }, wait: { gone: in/b }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&greedy=true&maxMessagesPerPoll=1&repeatCount=1", steps: [*say] }]
      files: { in/a: "1", in/b: "2" }
      unordered: [logs]
      script: [wait: { gone: in/a }, wait: { gone: in/b }]
    - routes: [from: { uri: "file:<dir>/in?scheduler=quartz&scheduler.cron=*+*+*+*+*+?", steps: [*say] }]
      script: [wait: { gone: in/a }]
    - routes: [from: { uri: "file:<dir>/in?scheduler=spring&scheduler.cron=*+*+*+*+*+*", steps: [*say] }]
      script: [wait: { gone: in/a }]
    - routes: [from: { uri: "file:<dir>/in?scheduler=quartz&scheduler.cron=0+0+0+1+1+?+2099&initialDelay=0", steps: [*say] }]
      script: [wait: { millis: 300 }]
    - routes: [from: { uri: "file:<dir>/in?startScheduler=false&initialDelay=0", steps: [*say] }]
      script: [wait: { millis: 300 }]
    - routes: [from: { uri: "file:<dir>/in?initialDelay=0&delay=20&backoffIdleThreshold=1&backoffMultiplier=100000&backoffErrorThreshold=1", steps: [*say] }]
      script: [wait: { gone: in/a }, wait: { millis: 1000 }, write: { in/b: "2" }, wait: { millis: 500 }]
    - { routes: [from: { uri: "file:<dir>/in?backoffMultiplier=2", steps: [*say] }], script: [] }

- name: bridgeErrorHandler
  routes:
    - onException: { exception: [java.lang.Exception], handled: { constant: true }, steps: [log: "${exception.class.simpleName} ${exchangeProperty.CamelErrorHandlerBridge}"] }
    - from: { uri: "file:<dir>/none?initialDelay=0&repeatCount=1&autoCreate=false&directoryMustExist=true&bridgeErrorHandler=true", steps: [log: read] }
  script: [wait: { logs: 1 }]

- name: bridgeErrorHandler and a failure of the route
  files: { in/a: "1" }
  script: [wait: { logs: 1 }, wait: { millis: 300 }]
  cases:
    - routes:
        - &noted { onException: { exception: [java.lang.Exception], steps: [log: "noted ${exchangeProperty.CamelErrorHandlerBridge} ${body}"] } }
        - from: { uri: "timer:t?delay=0&repeatCount=1&bridgeErrorHandler=true", steps: [&fail { throwException: { exceptionType: java.io.IOException, message: io } }] }
    - routes: [*noted, from: { uri: "file:<dir>/in?initialDelay=0&repeatCount=1&bridgeErrorHandler=true", steps: [*fail] }]
    - routes: [*noted, from: { uri: "seda:q?bridgeErrorHandler=true", steps: [*fail] }, from: { uri: "timer:t?delay=0&repeatCount=1", steps: [to: "seda:q"] }]
    - routes: [*noted, from: { uri: "quartz:q?trigger.repeatCount=0&trigger.repeatInterval=100&bridgeErrorHandler=true", steps: [*fail] }]
