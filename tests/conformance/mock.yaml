- name: mock
  message: { body: order, headers: { a: 1 } }
  cases:
    - { name: changes nothing, steps: [{ to: "mock:result" }, { log: "${body}" }] }
    - { name: with options, steps: [{ to: "mock:result?expectedCount=2&retainLast=1" }] }
    - { name: in from, routes: [{ from: { uri: "mock:result", steps: [{ log: x }] } }], script: [] }

- name: stub
  message: { body: order }
  cases:
    - { name: nothing reads it, steps: [{ to: "stub:jms:queue:orders?timeToLive=5" }, { log: "${body}" }] }
    - name: a route replies
      routes: [{ from: { uri: "stub:kafka:orders?groupId=a", steps: [{ setBody: { simple: "got ${body}" } }] } }]
      steps: [{ to: "stub:kafka:orders?brokers=b" }]
    - name: one way
      routes: [{ from: { uri: "stub:orders", steps: [{ log: "got ${body}" }] } }]
      steps: [{ to: { uri: "stub:orders", pattern: InOnly } }]
      script: [{ send: { body: order } }, { wait: { logs: 1 } }]
    - name: it is not the seda queue of that name
      routes: [{ from: { uri: "seda:orders", steps: [{ setBody: { constant: seda } }] } }]
      steps: [{ to: "stub:orders" }]
