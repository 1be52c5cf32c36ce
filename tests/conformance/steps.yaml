# The small steps, and their options.

- name: the message
  message: { body: "7", headers: { one: 1, Two: 2, other: 3 }, properties: { one: 1, Two: 2, other: 3 } }
  cases:
    - steps: [setBody: { simple: "${header.one}" }]
    - steps: [setBody: { simple: "${header.absent}" }]
    - steps: [transform: { simple: "${body}!" }]
    - steps: [setHeader: { name: two, constant: x }]
    - steps: [setHeader: { name: one, simple: "${null}" }]
    - steps: [setHeader: { name: "n${body}", constant: x }]
    - steps: [setHeader: { name: "${header.absent}", constant: x }]
    - steps: [setHeaders: { headers: [{ name: a, constant: x }, { name: b, expression: { simple: "${header.a}y" } }] }, log: after]
    - steps: [setVariables: { variables: [{ name: a, constant: x }, { name: b, simple: "${variable.a}y" }] }, log: after]
    - steps: [setProperty: { name: two, constant: x }]
    - steps: [setProperty: { name: one, simple: "${null}" }]
    - steps: [setProperty: { name: "n${body}", constant: x }]
    - steps: [removeHeader: { name: TWO }]
    - steps: [removeHeader: { name: absent }]
    - steps: [setBody: { constant: one }, removeHeader: { name: "${body}" }]
    - steps: [removeProperty: { name: Two }, removeProperty: { name: ONE }]
    - steps: [setBody: { constant: one }, removeProperty: { name: "${body}" }]
    - steps: [removeHeaders: { pattern: "*" }]
    - steps: [removeHeaders: { pattern: "O*" }]
    - steps: [removeHeaders: { pattern: "one|two" }]
    - steps: [removeHeaders: { pattern: "*", excludePattern: "ot*" }]
    - steps: [removeProperties: { pattern: "o*" }]
    - steps: [removeProperties: { pattern: "*", excludePattern: two }]
    - steps: [script: { simple: "${body}!" }]

- name: convertBodyTo
  cases:
    - { message: { body: "7" }, steps: &integer [convertBodyTo: { type: java.lang.Integer }] }
    - { message: { body: x }, steps: *integer, name: text that is no number }
    - { message: { body: null }, steps: *integer, name: "null" }
    - { message: { body: { Map: { a: 1 } } }, steps: *integer, name: no converter }
    - { message: { body: { Map: { a: 1 } } }, steps: [convertBodyTo: { type: java.lang.Integer, mandatory: false }], name: not mandatory }
    - { message: { body: año }, steps: [convertBodyTo: { type: "byte[]" }] }
    - { message: { body: { Bytes: año } }, steps: [convertBodyTo: { type: String, charset: UTF-8 }] }
    - { message: { body: [1, 2] }, steps: [convertBodyTo: { type: java.lang.String }] }

- name: flow
  message: { body: order, headers: { n: 2 } }
  cases:
    - name: the first when that holds
      steps:
        - choice:
            when:
              - { simple: "${header.n} > 5", steps: [log: first] }
              - { simple: "${header.n} > 1", steps: [log: second] }
              - { simple: "${header.n} > 0", steps: [log: third] }
            otherwise: &otherwise { steps: [log: otherwise] }
        - log: after
    - { name: otherwise, steps: [choice: { when: [&never { constant: "false", steps: [log: never] }], otherwise: *otherwise }] }
    - { name: no branch, steps: [choice: { when: [*never] }, log: after] }
    - { name: a disabled when, steps: [choice: { when: [{ constant: "true", disabled: true, steps: [log: never] }], otherwise: *otherwise }] }
    - { name: nested choices, steps: [choice: { when: [{ constant: "true", steps: [choice: { when: [*never], otherwise: *otherwise }, log: inner] }], otherwise: *otherwise }] }
    - { name: a filter that holds, steps: [filter: { header: n, steps: [log: inside] }, log: after] }
    - { name: a filter that does not, steps: [filter: *never, log: after] }
    - { name: a filter with no steps takes the rest, steps: [filter: { constant: "false" }, log: inside, log: inside too] }
    - { name: stop, steps: [filter: { constant: "true", steps: [stop: {}] }, log: skipped] }
    - { name: step and pipeline, steps: [step: { id: outer, steps: [pipeline: { steps: [log: one, log: two] }] }, log: three] }
    - { name: a disabled step, steps: [setBody: { constant: x, disabled: true }] }
    - { name: delay, steps: [delay: { simple: "${header.n}" }, delay: { constant: 1, asyncDelayed: false }, log: after] }
    - { name: delay of nothing, steps: [delay: { header: absent }, delay: { constant: -5 }, log: after] }
    - { name: delay of text, steps: [delay: { simple: "${body}" }, log: after] }
    - { name: delay with a unit, steps: [delay: { constant: 5ms }, log: after] }
    - { name: throwException, steps: [throwException: { exceptionType: java.lang.IllegalArgumentException, message: "bad ${body}" }] }
    - { name: throwException with no message, steps: [throwException: { exceptionType: java.io.IOException }] }
    - { name: throwException with no class, steps: [throwException: { message: bad }] }
    - { name: throwException of a Camel class, steps: [throwException: { exceptionType: org.apache.camel.RuntimeCamelException, message: bad }] }
    - { name: throwException of a class that takes no message, differs: late-failure, steps: [throwException: { exceptionType: org.apache.camel.ValidationException, message: bad }] }
    - { name: throwException of an Error, differs: late-failure, steps: [throwException: { exceptionType: java.lang.Error, message: bad }] }
    - { name: setExchangePattern, steps: [setExchangePattern: { pattern: InOnly }, to: "log:out?showExchangePattern=true"] }
    - { name: the pattern of one call, steps: [to: { uri: "log:out?showExchangePattern=true", pattern: InOnly }, to: "log:out?showExchangePattern=true"] }
    - { name: log levels, steps: [log: { message: w, loggingLevel: WARN }, log: { message: d, loggingLevel: DEBUG }, log: { message: o, loggingLevel: "OFF" }] }
    - { name: logName, keep: [loggers], steps: [log: { message: x, logName: orders }] }
    - { name: a log of null, steps: [log: "${header.absent}"] }
    - { name: a log that is off evaluates nothing, steps: [log: { message: "${mandatoryBodyAs(Integer)}", loggingLevel: DEBUG }] }

- name: well-known header names
  steps:
    - setHeader: { name: content-type, constant: a }
    - setHeader: { name: CAMELFILENAME, constant: b }
    - setHeader: { name: accept, constant: c }
    - setVariable: { name: content-type, constant: d }

- name: a pattern of names is Java's
  message: { headers: { keep1: a, drop1: b, "a.b": c } }
  cases:
    - steps: [removeHeaders: { pattern: "(?!KEEP).*" }]
    - steps: [removeHeaders: { pattern: '\Qa.b\E' }]
    - steps: [removeHeaders: { pattern: "drop(" }]

- name: stepId is the id of the innermost step, until it ends or fails
  routes:
    - from: { uri: direct:called, steps: [{ log: "called in ${stepId}" }] }
  steps:
    - step:
        id: outer
        steps:
          - step: { id: inner, steps: [{ to: direct:called }] }
          - log: "back in ${stepId}"
          - doTry:
              steps:
                - step:
                    id: failing
                    steps: [{ throwException: { exceptionType: java.io.IOException, message: down } }]
              doCatch:
                - exception: [java.io.IOException]
                  steps: [{ log: "caught in ${exchangeProperty.CamelStepId}" }]
    - log: "after [${stepId}]"

- name: the stepId of a step with no id
  differs: step-ids
  mask: ['\d+']
  steps: [step: { steps: [log: "in ${stepId}"] }]

- name: a failure in a step with an id is retried and handled once
  routes:
    - onException:
        exception: [java.io.IOException]
        redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 }
        handled: { constant: "true" }
        steps: [{ log: "failed in ${stepId} after ${header.CamelRedeliveryCounter}" }]
  steps:
    - step:
        id: charge
        steps:
          - log: once
          - throwException: { exceptionType: java.io.IOException, message: down }
    - log: never

- name: a choice with a precondition
  properties: { format: csv }
  message: { body: 1 }
  cases:
    - name: takes the first branch that holds
      steps:
        - choice:
            precondition: true
            when:
              - { simple: "'{{format}}' == 'json'", steps: [log: json] }
              - { simple: "'{{format}}' == 'csv'", steps: [log: "csv ${body}"] }
              - { simple: "'{{format}}' != 'xml'", steps: [log: not xml] }
            otherwise: { steps: [log: other] }
        - log: after
    - name: sees no message
      steps:
        - choice:
            precondition: true
            when: [{ simple: "${body} == 1", steps: [log: one] }]
            otherwise: { steps: [log: other] }
    - name: sees no route
      steps:
        - choice:
            precondition: true
            when: [{ simple: "${routeId} == null", steps: [log: none] }]
    - name: may take no branch
      steps:
        - choice: { precondition: true, when: [{ simple: "${body} != null", steps: [log: never] }] }
        - log: after
    - name: has a disabled branch
      unsupported: true
      steps: [choice: { precondition: true, when: [{ disabled: true, simple: "${body} == null", steps: [log: taken] }] }]
