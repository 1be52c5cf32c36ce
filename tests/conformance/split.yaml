# What a split cuts, what each part sees, and what is left afterwards.

- name: parts of
  steps:
    - split:
        simple: "${body}"
        steps: [&part { log: "[${body}] ${exchangeProperty.CamelSplitIndex}/${exchangeProperty.CamelSplitSize} ${exchangeProperty.CamelSplitComplete}" }]
    - &after { log: "after ${body} ${exception.message}" }
  cases:
    - message: { body: "a,b,c" }
    - message: { body: "a, b ,c" }
    - message: { body: "a,,b," }
    - message: { body: ",a" }
    - message: { body: ",," }
    - message: { body: "" }
    - message: { body: " " }
    - message: { body: a }
    - message: { body: "f(a,b),g(c)" }
    - message: { body: '[{"a":1,"b":2}]' }
    - message: { body: null }
    - message: { body: 7 }
    - message: { body: [] }
    - message: { body: [1, [2, 3], "a,b"] }
    - message: { body: [1, null, 2, null] }
    - message: { body: { Map: { a: 1, b: 2 } } }
    - { message: { body: { Bytes: "a,b" } }, differs: split-bytes }

- name: options
  message: { body: "a;b,c|d.e" }
  cases:
    - { name: delimiter, steps: [split: { simple: "${body}", delimiter: ";", steps: [*part] }] }
    - { name: a bar as delimiter, steps: [split: { simple: "${body}", delimiter: "|", steps: [*part] }] }
    - { name: a dot as delimiter, steps: [split: { simple: "${body}", delimiter: ".", steps: [*part] }] }
    - { name: a long delimiter, steps: [split: { simple: "${body}", delimiter: "b,", steps: [*part] }] }
    - { name: a class as delimiter, steps: [split: { simple: "${body}", delimiter: "[;,]", steps: [*part] }] }
    - { name: a delimiter at the ends, steps: [split: { simple: "${body}", delimiter: ";", steps: [*part] }], script: [send: { body: ";a;;b;" }, send: { body: ";;" }] }
    - { name: a line break as delimiter, steps: [split: { simple: "${body}", delimiter: "\n", steps: [*part] }], message: { body: "a\nb" } }
    - { name: an empty delimiter, steps: [split: { simple: "${body}", delimiter: "", steps: [*part] }] }
    - { name: delimiter false, steps: &whole [split: { simple: "${body}", delimiter: "false", steps: [*part] }] }
    - { name: delimiter false on a list, steps: *whole, message: { body: [1, 2] } }
    - { name: delimiter single, steps: [split: { simple: "${body}", delimiter: single, steps: [*part] }], message: { body: [1, 2] } }
    - { name: streaming, steps: &streaming [split: { simple: "${body}", streaming: true, steps: [*part] }] }
    - { name: streaming with nulls, steps: *streaming, message: { body: [1, null, 2] } }
    - { name: tokenize, steps: [split: { tokenize: ";", steps: [*part] }] }
    - { name: jsonpath, steps: [split: { jsonpath: "$[*]", steps: [*part] }], message: { body: '[{"a":1},{"a":2}]' } }
    - { name: entries, steps: [split: { simple: "${body}", steps: [log: "${body.key} ${body.value}"] }], message: { body: { Map: { a: 1 } } } }
    - { name: no steps of its own, steps: [split: { simple: "${body}" }, *part, *after] }
    - { name: parallelProcessing, steps: [split: { constant: a, parallelProcessing: true, steps: [*part] }] }

- name: state
  message: { body: "a,b", headers: { h: outer }, variables: { v: outer }, properties: { p: outer } }
  cases:
    - name: each part starts afresh and leaves nothing
      steps:
        - split:
            simple: "${body}"
            steps:
              - log: "${header.h} ${variable.v} ${exchangeProperty.p} ${variable.global:g}"
              - setHeader: { name: h, constant: inner }
              - setVariable: { name: v, constant: inner }
              - setVariable: { name: "global:g", simple: "${body}" }
              - setProperty: { name: p, constant: inner }
              - setBody: { constant: inner }
    - name: nested
      steps: [split: { simple: "${body}", steps: [split: { constant: "x,y,z", steps: [*part] }, *part] }, *part]
    - name: a part knows its parent
      steps:
        - setHeader: { name: parent, simple: "${exchangeId}" }
        - split:
            simple: "${body}"
            steps: [filter: { simple: "${exchangeProperty.CamelCorrelationId} == ${header.parent} && ${exchangeId} != ${header.parent}", steps: [*part] }]

- name: a failing part
  message: { body: "a,b,c" }
  cases:
    - name: the others run, and the last failure wins
      steps: &all
        - split:
            simple: "${body}"
            steps: &fails [*part, filter: { simple: "${body} != 'c'", steps: [throwException: { exceptionType: java.io.IOException, message: "no ${body}" }] }]
        - *after
    - { name: stopOnException, keep: [messages], steps: &stops [split: { simple: "${body}", stopOnException: true, steps: *fails }, *after] }
    - { name: handled, routes: &handled [onException: { exception: &any [java.lang.Exception], handled: &yes { constant: "true" }, steps: [setBody: { constant: handled }] }], steps: *all }
    - { name: handled with stopOnException, routes: *handled, steps: *stops }
    - { name: continued with stopOnException, routes: [onException: { exception: *any, continued: *yes }], steps: *stops }
    - { name: the clause runs for the parts only, routes: &logs [onException: { exception: *any, steps: [log: "clause ${body}"] }], steps: *all }
    - { name: the same with stopOnException, routes: *logs, steps: *stops }
    - { name: a stop ends one part, steps: [split: { simple: "${body}", steps: [*part, stop: {}, log: skipped] }, *after] }
    - { name: a stop with stopOnException ends all, steps: [split: { simple: "${body}", stopOnException: true, steps: [*part, stop: {}] }, *after] }
