# sample and threads. tests/it/holding.rs has the exact times.

- name: sample
  script: [{ send: { body: a } }, { send: { body: b } }, { send: { body: c } }, { send: { body: d } }]
  cases:
    - { name: by period, steps: [{ sample: { samplePeriod: 1m } }, &pass { log: "passed ${body}" }] }
    - { name: in short, steps: [{ sample: 1m }, *pass] }
    - { name: by frequency, steps: [{ sample: { messageFrequency: 2, samplePeriod: 1m } }, *pass] }
    - { name: stops the caller too, routes: [{ from: { uri: "direct:some", steps: [{ sample: { messageFrequency: 3 } }] } }], steps: [{ to: "direct:some" }, *pass] }
    - { name: in a split, script: [{ send: { body: "a,b,c" } }], steps: [{ split: { simple: "${body}", steps: [{ sample: { messageFrequency: 2 } }, *pass] } }, *pass] }
    - { name: no frequency, steps: [{ sample: { messageFrequency: 0 } }] }
    - { name: no period, steps: [{ sample: { samplePeriod: 0 } }] }

- name: threads
  message: { body: a }
  cases:
    - { name: a caller gets the result, steps: [{ threads: { poolSize: 2, maxPoolSize: 4, threadName: w, keepAliveTime: 5, timeUnit: SECONDS } }, { setBody: { constant: b } }] }
    - { name: a caller gets the failure, steps: [{ threads: {} }, { throwException: { exceptionType: java.io.IOException, message: io } }] }
    - { name: as the last step, steps: [*pass, { threads: { rejectedPolicy: Abort, maxQueueSize: 0 } }] }
    - { name: twice, routes: [{ from: { uri: "direct:pool", steps: [{ threads: { poolSize: 1, maxPoolSize: 1 } }, *pass] } }], steps: [{ to: "direct:pool" }, { split: { constant: "x,y", steps: [{ to: "direct:pool" }] } }, { to: "direct:pool" }] }
    - { name: more than the most, steps: [{ threads: { poolSize: 30 } }, *pass] }
    - { name: with steps, steps: [{ threads: { steps: [*pass] } }] }
    - name: a queue goes on
      routes: [{ from: { uri: "seda:work", steps: &slow [{ threads: { poolSize: 2 } }, { delay: { simple: "${bodyAs(String)}", asyncDelayed: false } }, *pass] } }]
      steps: [{ to: { uri: "seda:work", pattern: InOnly } }]
      script: [{ send: { body: 2000 } }, { send: { body: 1 } }, { wait: { logs: 2 } }]
    - name: a folder goes on
      files: { in/a.txt: "2000", in/b.txt: "1" }
      routes: [{ from: { uri: "file:<dir>/in?initialDelay=0&sortBy=file:name", steps: *slow } }]
      script: [{ wait: { logs: 2 } }, { wait: { gone: in/a.txt } }]
    - name: a timer goes on
      routes: [{ from: { uri: "timer:t?delay=0&period=10&repeatCount=2&includeMetadata=true", steps: &ticks [{ setBody: { simple: "${exchangeProperty.CamelTimerCounter}" } }, { threads: {} }, { filter: { simple: "${body} == 1", steps: [{ delay: { constant: 2000, asyncDelayed: false } }] } }, *pass] } }]
      script: [{ wait: { logs: 2 } }]
    - name: a synchronous timer waits
      routes: [{ from: { uri: "timer:t?delay=0&period=10&repeatCount=2&includeMetadata=true&synchronous=true", steps: *ticks } }]
      script: [{ wait: { logs: 2 } }]
