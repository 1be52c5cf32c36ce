# resequence and sort. tests/it/holding.rs has the exact times.

- name: a batch
  cases:
    - name: by size
      steps: [{ split: { simple: "${body}", steps: [{ resequence: { simple: "${body}", batchConfig: { batchSize: 3, batchTimeout: 1m }, steps: &show [{ log: "${body}" }] } }] } }]
      script: [{ send: { body: "10,9,11,c,a,B" } }, { wait: { logs: 6 } }]
    - name: by timeout, with the steps after it
      steps: [{ resequence: { header: n } }, { log: "${body}" }]
      script: [{ send: { body: b, headers: { n: 2 } } }, { send: { body: a, headers: { n: { Long: 1 } } } }, { wait: { logs: 2 } }]
    - name: reversed, with duplicates
      steps: [{ resequence: { header: n, batchConfig: { batchSize: 3, batchTimeout: 1m, reverse: true, allowDuplicates: true }, steps: *show } }]
      script: &twice [{ send: { body: a, headers: { n: 1 } } }, { send: { body: b, headers: { n: 2 } } }, { send: { body: c, headers: { n: 1 } } }, { wait: { logs: 2 } }]
    - name: drops duplicates
      steps: [&three { resequence: { header: n, batchConfig: { batchSize: 3, batchTimeout: 1m }, steps: *show } }, { setBody: { constant: taken } }]
      script: *twice
    - name: of decimals
      differs: decimal-comparison
      steps: [*three]
      script: [{ send: { body: a, headers: { n: 1.7 } } }, { send: { body: b, headers: { n: 1.2 } } }, { send: { body: c, headers: { n: 2.5 } } }, { wait: { log: c } }]
    - { name: with no position, message: { body: a }, steps: [*three] }
    - { name: with no position ignored, message: { body: a }, steps: [{ resequence: { header: n, batchConfig: { ignoreInvalidExchanges: true }, steps: *show } }, { log: next }] }
    - { name: at a shutdown, differs: held-at-stop, message: { body: a, headers: { n: 1 } }, steps: [*three] }

- name: a stream
  cases:
    - name: fills its gaps
      steps: [{ split: { simple: "${body}", steps: [{ resequence: { simple: "${body}", streamConfig: { timeout: 2000, deliveryAttemptInterval: 20 }, steps: *show } }] } }]
      script: [{ send: { body: "3,1,5,2,2" } }, { wait: { logs: 4 } }, { send: { body: "7,6" } }, { wait: { logs: 6 } }]
    - name: takes an old message
      steps: [{ resequence: { simple: "${body}", streamConfig: { timeout: 20, deliveryAttemptInterval: 20, capacity: 1 }, steps: *show } }]
      script: [{ send: { body: 5 } }, { send: { body: 1 } }, { wait: { logs: 2 } }]
    - name: rejects an old message
      steps: [&strict { resequence: { simple: "${body}", streamConfig: { timeout: 20, deliveryAttemptInterval: 20, rejectOld: true }, steps: *show } }]
      script: &late [{ send: { body: 5 } }, { wait: { logs: 1 } }, { send: { body: 1 } }]
    - name: ignores an old message
      steps: [{ resequence: { simple: "${body}", streamConfig: { timeout: 20, deliveryAttemptInterval: 20, rejectOld: true, ignoreInvalidExchanges: true }, steps: *show } }]
      script: *late
    - { name: with no number, message: { body: a }, steps: [*strict] }

- name: mistakes
  message: { body: a }
  cases:
    - { name: no expression, steps: [{ resequence: { steps: *show } }] }
    - { name: no steps, steps: [{ resequence: { header: n } }] }
    - { name: both kinds, differs: ignored-mistakes, steps: [{ resequence: { header: n, batchConfig: {}, streamConfig: {}, steps: *show } }] }

- name: sort
  steps: [{ sort: { simple: "${body}" } }]
  cases:
    - { name: texts, message: { body: [b, "10", B, "9", a] } }
    - { name: numbers and nulls, message: { body: [10, null, 9, 2] } }
    - { name: nothing, message: { body: [] } }
    - { name: one map, message: { body: [{ Map: { a: 1 } }] } }
    - { name: maps, differs: hash-codes, message: { body: [{ Map: { a: 2 } }, { Map: { a: 1 } }] } }
    - { name: mixed kinds, message: { body: [1, a] } }
    - { name: a text, message: { body: "b,a" } }
    - { name: a number, message: { body: 5 } }
    - { name: a map, message: { body: { Map: { b: 1, a: 2 } } } }
    - { name: "null", message: {} }
    - { name: tokens, message: { body: "c;a;b" }, steps: [{ sort: { tokenize: { token: ";" } } }] }
    - { name: a path, message: { body: '[{"n":2},{"n":1}]' }, steps: [{ sort: { jsonpath: "$[*].n" } }] }
    - { name: with no expression, message: { body: [2, 1] }, steps: [{ sort: {} }] }
    - { name: a header, message: { headers: { list: [2, 1] } }, steps: [{ sort: { header: list } }] }
