# Queues between routes.

- name: waiting
  message: { body: order, headers: { h: mine } }
  routes:
    - onException: { exception: [java.sql.SQLException], handled: { constant: "true" }, steps: [setBody: { constant: handled }] }
    - route:
        id: work
        from:
          uri: seda:work
          steps:
            - log: "${body} ${header.h} ${routeId} ${fromRouteId}"
            - setBody: { constant: done }
            - setHeader: { name: h, constant: theirs }
            - setVariable: { name: v, constant: theirs }
            - setProperty: { name: p, constant: theirs }
    - from: { uri: seda:fail, steps: [log: fail, throwException: { exceptionType: java.io.IOException, message: io }] }
    - from: { uri: seda:handled, steps: [throwException: { exceptionType: java.sql.SQLException, message: sql }] }
    - from: { uri: seda:stop, steps: [stop: {}] }
    - from: { uri: seda:slow, steps: [delay: { constant: 4000 }, log: slow] }
  cases:
    - { name: for a reply, steps: [to: seda:work] }
    - { name: not for InOnly, steps: [to: seda:work], script: &one-way [send: { body: order, pattern: InOnly }, wait: { logs: 1 }] }
    - { name: Always, steps: [to: "seda:work?waitForTaskToComplete=Always"], script: *one-way }
    - { name: Never, steps: [to: "seda:work?waitForTaskToComplete=Never"], script: &waits [send: { body: order }, wait: { logs: 1 }] }
    - { name: not for a call that is InOnly, steps: [to: { uri: seda:work, pattern: InOnly }], script: *waits }
    - { name: not for an endpoint that is InOnly, steps: [to: "seda:work?exchangePattern=InOnly"], script: *waits }
    - { name: for a failure, steps: [to: seda:fail, log: after] }
    - { name: not for a failure, steps: [to: seda:fail], script: *one-way }
    - { name: for a handled failure, steps: [to: seda:handled, log: after] }
    - { name: for a stop, steps: [to: seda:stop, log: after] }
    - { name: for a failure that is then caught, steps: [doTry: { steps: [to: seda:fail], doCatch: [{ exception: [java.lang.Exception], steps: [log: caught] }] }] }
    - { name: too long, steps: [to: "seda:slow?timeout=2000"], script: *waits }
    - { name: with no limit, steps: [to: "seda:slow?timeout=0"] }

- name: a queue
  cases:
    - name: keeps the order, and is drained by a shutdown
      routes: [from: { uri: "seda:work?pollTimeout=10", steps: [delay: { constant: 5, asyncDelayed: false }, log: "${body}"] }]
      steps: [split: { constant: "a,b,c,d", steps: [to: { uri: seda:work, pattern: InOnly }] }]
    - name: with several consumers
      routes: [from: { uri: "seda:work?concurrentConsumers=2", steps: [delay: { simple: "${body}", asyncDelayed: false }, log: "${body}"] }]
      steps: [split: { constant: "2000,1", steps: [to: { uri: seda:work, pattern: InOnly }] }]
      script: [send: {}, wait: { logs: 2 }]
    - name: with two routes
      routes: [from: { uri: seda:work, steps: [log: one] }, from: { uri: seda:work, steps: [log: two] }]
    - name: with two sizes
      routes: [from: { uri: "seda:work?size=5", steps: [log: one] }]
      steps: [to: "seda:work?size=6"]
    - name: that no route reads
      message: { body: order, pattern: InOnly }
      cases:
        - { name: by default, differs: unread-queue, steps: [to: seda:nobody] }
        - steps: [to: "seda:nobody?failIfNoConsumers=true"]
        - steps: [to: "seda:nobody?failIfNoConsumers=false"]
        - steps: [to: "seda:nobody?discardIfNoConsumers=true"]
    - name: that is full
      script: [send: { pattern: InOnly }, send: { pattern: InOnly }]
      cases:
        - steps: [to: "seda:full?size=1&failIfNoConsumers=false"]
        - steps: [to: "seda:full?size=1&failIfNoConsumers=false&discardWhenFull=true"]
        - steps: [to: "seda:full?size=1&failIfNoConsumers=false&blockWhenFull=true&offerTimeout=10"]
        - name: blockWhenFull
          routes: [from: { uri: "seda:work?size=1", steps: [delay: { constant: 10, asyncDelayed: false }, log: "${body}"] }]
          steps: [split: { constant: "a,b,c", steps: [to: "seda:work?blockWhenFull=true"] }]
