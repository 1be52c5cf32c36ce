# The spellings of each step, and the mistakes that Camel refuses.

- name: short and long
  routes:
    - from: { uri: "direct:echo", steps: [{ setBody: { simple: "echo ${body}" } }] }
  message: { body: "a,b", headers: { one: 1, two: 2, target: "direct:echo" }, variables: { v: 1, w: 2 }, properties: { p: 1, q: 2 } }
  cases:
    - steps: [{ log: "got ${body}" }]
    - steps: [{ log: { message: "got ${body}" } }]
    - steps: [{ log: { message: hi, loggingLevel: WARN } }]
    - steps: [{ log: { message: hi, loggingLevel: warn } }]
    - steps: [{ log: { message: hi, loggingLevel: DEBUG } }]
    - steps: [{ log: { message: hi, loggingLevel: "OFF" } }]
    - { steps: [{ log: { message: hi, logName: orders } }], keep: [loggers] }
    - steps: [{ log: 42 }]
    - steps: [{ to: "direct:echo" }]
    - steps: [{ to: { uri: "direct:echo" } }]
    - steps: [{ to: { uri: direct, parameters: { name: echo } } }]
    - steps: [{ to: { uri: "direct:echo", pattern: InOnly } }]
    - steps: [{ to: { uri: "direct:echo", id: call, description: Calls, note: A note } }]
    - steps: [{ to: { uri: "direct:echo", variableSend: v, variableReceive: reply } }]
    - steps: [&target { setHeader: { name: target, constant: "direct:echo" } }, { toD: "${header.target}" }]
    - steps: [*target, { toD: { uri: "${header.target}" } }]
    - steps: [{ toD: { uri: direct, parameters: { name: echo } } }]
    - steps: [{ setBody: { simple: "${header.one}" } }]
    - steps: [{ setBody: { simple: { expression: "${header.one}" } } }]
    - steps: [{ setBody: { expression: { simple: "${header.one}" } } }]
    - steps: [{ setBody: { expression: { simple: { expression: "${header.one}", id: e } } } }]
    - steps: [{ setBody: { simple: { expression: "${header.one}", resultType: java.lang.String } } }]
    - steps: [{ setBody: { simple: "  padded  " } }]
    - steps: [{ setBody: { simple: { expression: "  padded  ", trim: false } } }]
    - steps: [{ setBody: { constant: 5 } }]
    - steps: [{ setBody: { constant: true } }]
    - steps: [{ setBody: { constant: "" } }]
    - steps: [{ setBody: { constant: "  padded  " } }]
    - steps: [{ setBody: { constant: "${body}" } }]
    - steps: [{ setBody: { constant: { expression: 5, resultType: java.lang.Integer } } }]
    - steps: [{ setBody: { constant: { expression: 5, resultType: long } } }]
    - steps: [{ setBody: { header: two } }]
    - steps: [{ setBody: { header: { expression: two } } }]
    - steps: [{ setBody: { variable: w } }]
    - steps: [{ setBody: { exchangeProperty: q } }]
    - { steps: [{ setBody: { language: { language: simple, expression: "${header.one}" } } }], unsupported: true }
    - steps: [{ transform: { simple: "${body}!" } }]
    - steps: [{ setHeader: { name: three, constant: 3 } }]
    - steps: [{ setHeader: { name: three, expression: { constant: 3 } } }]
    - steps: [{ setHeader: { name: "n${header.one}", constant: 3 } }]
    - { steps: [{ setHeaders: { headers: [{ name: a, constant: 1 }, { name: b, simple: "${header.a}" }] } }] }
    - steps: [{ setVariable: { name: x, simple: "${body}" } }]
    - { steps: [{ setVariables: { variables: [{ name: a, constant: 1 }, { name: b, simple: "${variable.a}" }] } }] }
    - steps: [{ setProperty: { name: x, simple: "${body}" } }]
    - steps: [{ removeHeader: one }]
    - steps: [{ removeHeader: { name: ONE } }]
    - steps: [{ removeHeaders: "t*" }]
    - steps: [{ removeHeaders: { pattern: "*", excludePattern: two } }]
    - steps: [{ removeVariable: v }]
    - steps: [{ removeVariable: { name: v } }]
    - steps: [{ removeProperty: p }]
    - steps: [{ removeProperty: { name: p } }]
    - steps: [{ removeProperties: "*" }]
    - steps: [{ removeProperties: { pattern: "*", excludePattern: q } }]
    - steps: [{ convertBodyTo: "byte[]" }]
    - steps: [{ convertBodyTo: { type: java.lang.String } }]
    - { steps: [{ convertHeaderTo: { name: one, type: String } }] }
    - { steps: [{ convertVariableTo: { name: v, type: String } }] }
    - steps: [{ setExchangePattern: InOnly }]
    - steps: [{ setExchangePattern: { pattern: InOnly } }]
    - steps: [{ stop: {} }, { log: unreached }]
    - steps: [{ step: { id: s, steps: [{ log: inside }] } }, { log: after }]
    - steps: [{ pipeline: { steps: [{ log: inside }] } }, { log: after }]
    - steps: [{ split: { tokenize: ",", steps: [{ log: "${body}" }] } }]
    - steps: [{ split: { tokenize: { token: "," }, steps: [{ log: "${body}" }] } }]
    - steps: [{ split: { expression: { simple: "${body}" }, steps: [{ log: "${body}" }] } }]
    - steps: [{ filter: { expression: { simple: "${header.one} == 1" }, steps: [{ log: inside }] } }]
    - steps: [{ choice: { when: [{ simple: "${header.one} == 1", steps: [{ log: one }] }] } }]
    - steps: [{ choice: { when: [{ expression: { simple: "${header.one} == 2" }, steps: [{ log: two }] }], otherwise: { steps: [{ log: other }] } } }]
    - steps: [{ delay: { constant: 1 } }, { log: after }]
    - { steps: [{ loop: { constant: 2, steps: [{ log: again }] } }] }
    - { steps: [{ validate: { simple: "${header.one} == 1" } }, { log: valid }] }
    - steps: [{ throwException: { exceptionType: java.io.IOException, message: "lost ${body}" } }]

- name: following steps
  message: { body: "a,b" }
  cases:
    - steps: [{ filter: { simple: "${body} == 'x'" } }, { log: one }, { log: two }]
    - steps: [{ filter: { simple: "${body} == 'x'", steps: [] } }, { log: one }]
    - steps: [{ filter: { simple: "${body} == 'x'", steps: [{ log: one }] } }, { log: two }]
    - steps: [{ split: { tokenize: "," } }, { log: "one ${body}" }, { log: "two ${body}" }]
    - steps: [{ split: { tokenize: "," } }, { filter: { simple: "${body} == 'b'" } }, { log: "${body}" }]
    - steps: [{ split: { tokenize: ",", steps: [{ filter: { simple: "${body} == 'b'" } }, { log: "in ${body}" }] } }, { log: "out ${body}" }]
    - { steps: [{ loop: { constant: 2 } }, { log: again }] }
    - steps: [{ step: { id: s } }, { log: one }]
    - steps: [{ pipeline: {} }, { log: one }]
    - steps: [{ split: { tokenize: "," } }]
    - steps: [{ log: one }, { step: { id: s } }]
    - steps: [{ log: one }, { pipeline: {} }]
    - steps: [{ filter: { constant: false, steps: [{ log: { message: one, disabled: true } }] } }, { log: two }]
    - steps: [{ filter: { constant: false } }, { log: { message: one, disabled: true } }]
    - steps: [{ filter: { simple: "${body} == 'x'" } }]

- name: doTry
  cases:
    - name: clauses beside the steps
      steps:
        - doTry:
            steps: [&fail { throwException: { exceptionType: java.io.IOException, message: lost } }]
            doCatch: [&catch { exception: [java.io.IOException], steps: [{ log: caught }] }]
            doFinally: &finally { steps: [{ log: finally }] }
    - name: clauses among the steps
      steps: [{ doTry: { steps: [*fail, { doCatch: *catch }, { doFinally: *finally }] } }]
    - name: clauses before the steps
      steps: [{ doTry: { doCatch: [*catch], steps: [*fail] } }]
    - name: clauses after the doTry
      steps: [{ doTry: { steps: [*fail] } }, { doCatch: *catch }]
    - name: a class that is not in a list
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: java.io.IOException, steps: [{ log: caught }] }] } }]
    - name: classes parted by a space
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: java.sql.SQLException java.io.IOException, steps: [{ log: caught }] }] } }]
    - name: a doCatch that is not in a list
      steps: [{ doTry: { steps: [*fail], doCatch: *catch } }]
    - name: a doCatch with no class
      steps: [{ doTry: { steps: [*fail], doCatch: [{ steps: [{ log: caught }] }] } }]
    - name: a doCatch with an unknown class
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: [java.io.IOExeption], steps: [{ log: caught }] }] } }]
    - name: a doCatch with a class without its package
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: [Exception], steps: [{ log: caught }] }] } }]
    - name: a doCatch with no steps
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: [java.io.IOException] }] } }, { log: after }]
    - name: a doFinally with no steps
      steps: [{ doTry: { steps: [{ log: tried }], doFinally: {} } }]
    - name: a disabled doCatch
      unsupported: true
      steps: [{ doTry: { steps: [*fail], doCatch: [{ disabled: true, exception: [java.io.IOException], steps: [{ log: first }] }, *catch] } }]
    - name: only a clause among the steps
      steps: [{ doTry: { steps: [{ doCatch: *catch }] } }, { log: after }]
    - name: a step after a clause
      steps: [{ doTry: { steps: [{ log: tried }, { doCatch: *catch }, { log: late }] } }, { log: after }]
    - name: doFinally twice
      differs: repeated-key
      steps: [{ doTry: { steps: [{ log: tried }, { doFinally: { steps: [{ log: first }] } }], doFinally: *finally } }]
    - name: no clause
      steps: [{ doTry: { steps: [{ log: tried }] } }]
    - name: no steps
      steps: [{ doTry: { doCatch: [*catch] } }]
    - name: onWhen inline
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: [java.io.IOException], onWhen: { simple: "${body} == null" }, steps: [{ log: caught }] }] } }]
    - name: onWhen under expression
      steps: [{ doTry: { steps: [*fail], doCatch: [{ exception: [java.io.IOException], onWhen: { expression: { simple: "${body} != null" } }, steps: [{ log: caught }] }] } }]

- name: choice
  message: { body: book }
  cases:
    - name: when among the steps
      steps: [{ choice: { steps: [{ when: &book { simple: "${body} == 'book'", steps: [{ log: book }] } }] } }]
    - { name: when not in a list, steps: [{ choice: { when: *book } }] }
    - { name: when wrapped twice, steps: [{ choice: { when: [{ when: *book }] } }] }
    - { name: when outside a choice, steps: [{ when: *book }] }
    - { name: otherwise outside a choice, steps: [{ choice: { when: [*book] } }, { otherwise: { steps: [{ log: other }] } }] }
    - { name: otherwise as a list, steps: [{ choice: { when: [*book], otherwise: [{ log: other }] } }] }
    - { name: otherwise alone, steps: [{ choice: { otherwise: { steps: [{ log: other }] } } }] }
    - { name: otherwise first, steps: [{ choice: { otherwise: { steps: [{ log: other }] }, when: [*book] } }] }
    - { name: otherwise with no steps, steps: [{ choice: { when: [*book], otherwise: {} } }] }
    - { name: nothing, steps: [{ choice: {} }, { log: after }] }
    - { name: when with no steps, steps: [{ choice: { when: [{ simple: "${body} == 'book'" }] } }, { log: after }] }
    - { name: when with no test, steps: [{ choice: { when: [{ steps: [{ log: always }] }] } }] }
    - { name: a disabled when, steps: [{ choice: { when: [{ disabled: true, constant: true, steps: [{ log: first }] }, *book] } }] }
    - { name: a disabled otherwise, steps: [{ choice: { when: [{ constant: false, steps: [{ log: first }] }], otherwise: { disabled: true, steps: [{ log: other }] } } }] }

- name: disabled
  properties: { "off": true }
  cases:
    - steps: [{ log: { message: one, disabled: true } }, { log: two }]
    - steps: [{ log: { message: one, disabled: "TRUE" } }, { log: two }]
    - steps: [{ log: { message: one, disabled: false } }, { log: two }]
    - steps: [{ log: { message: one, disabled: "{{off}}" } }, { log: two }]
    - steps: [{ log: { message: one, disabled: "yes" } }, { log: two }]
    - steps: [{ filter: { constant: true, disabled: true, steps: [{ log: one }] } }, { log: two }]
    - steps: [{ filter: { constant: true, disabled: true } }, { log: two }]
    - steps: [{ to: { uri: "nowhere:x", disabled: true } }, { log: two }]
    - steps: [{ log: { message: one, disabled: true } }]

- name: kebab
  message: { body: "a,b" }
  cases:
    - steps: [{ set-body: { constant: x } }]
    - steps: [{ to-d: "log:x" }]
    - steps: [{ log: { message: hi, logging-level: WARN } }]
    - steps: [{ split: { tokenize: ",", stop-on-exception: true, steps: [{ log: "${body}" }] } }]
    - steps: [{ setBody: { simple: { expression: "5", result-type: int } } }]
    - steps: [{ setBody: { exchange-property: p } }]
    - steps: [{ setBody: { expression: { exchange-property: p } } }]
    - steps: [{ doTry: { steps: [*fail], do-catch: [*catch] } }]
    - steps: [{ doTry: { steps: [*fail, { do-catch: *catch }] } }]

- name: mistake
  cases:
    - steps: []
    - steps: [{}]
    - steps: [stop]
    - steps: [[{ log: hi }]]
    - steps: { log: hi }
    - steps: [{ setbody: { constant: x } }]
    - steps: [{ log: one, to: "log:two" }]
    - steps: [{ log: { mesage: hi } }]
    - steps: [{ log: {} }]
    - steps: [{ log: "" }]
    - steps: [{ log: [hi] }]
    - steps: [{ log: { message: { simple: hi } } }]
    - steps: [{ log: { message: hi, loggingLevel: LOUD } }]
    - steps: [{ log: { message: hi, steps: [{ log: inside }] } }]
    - steps: [{ log: "${nothing}" }]
    - steps: [{ log: "${body" }]
    - steps: [{ to: {} }]
    - steps: [{ to: "" }]
    - steps: [{ to: { url: "log:x" } }]
    - steps: [{ to: { uri: "log:x", pattern: Sideways } }]
    - steps: [{ setBody: hello }]
    - steps: [{ setBody: {} }]
    - steps: [{ setBody: { expression: hello } }]
    - steps: [{ setBody: { expression: {} } }]
    - { steps: [{ setBody: { simple: {} } }], differs: ignored-mistakes }
    - { steps: [{ setBody: { constant: {} } }], differs: ignored-mistakes }
    - steps: [{ setBody: { constant: [a] } }]
    - steps: [{ setBody: { constant: { a: 1 } } }]
    - steps: [{ setBody: { simple: a, constant: b } }]
    - { steps: [{ setBody: { simple: a, expression: { constant: b } } }], differs: ignored-mistakes }
    - steps: [{ setBody: { expression: { simple: a, constant: b } } }]
    - steps: [{ setBody: { simple: a, resultType: int } }]
    - { steps: [{ setBody: { simple: { expression: a, resultType: com.example.Missing } } }], unexamined: true }
    - steps: [{ setBody: { simpel: a } }]
    - steps: [{ setHeader: { constant: x } }]
    - steps: [{ setHeader: { name: x } }]
    - steps: [{ setHeader: { name: x, value: y } }]
    - steps: [{ setVariable: { constant: x } }]
    - { steps: [{ removeHeader: {} }], differs: ignored-mistakes }
    - steps: [{ convertBodyTo: {} }]
    - steps: [{ convertBodyTo: Strnig }]
    - steps: [{ split: { steps: [{ log: part }] } }]
    - steps: [{ filter: { steps: [{ log: inside }] } }]
    - steps: [{ throwException: { message: lost } }]
    - steps: [{ throwException: { exceptionType: java.io.IOException } }]
    - steps: [{ throwException: { exceptionType: com.example.Missing, message: lost } }]
    - steps: [{ onException: { exception: [java.lang.Exception], steps: [{ log: failed }] } }, { log: hi }]
    - steps: [{ marshal: {} }]
    - steps: [{ marshal: json }]
    - steps: [{ log: { id: same, message: one } }, { log: { id: same, message: two } }]

- name: as written
  message: { body: book }
  cases:
    - { name: a step with nothing after its name, steps: "- stop:\n- log: unreached" }
    - { name: a format with nothing after its name, steps: "- marshal:\n    json:" }
    - { name: options level with their step, steps: "- setBody:\n  constant: hello" }
    - { name: steps with nothing after them, steps: "" }
    - { name: an empty constant, steps: "- setBody:\n    constant:" }
    - { name: an empty log, steps: "- log:" }
    - { name: an empty id, steps: "- log:\n    id:\n    message: hi" }
    - { name: empty parameters, steps: "- to:\n    uri: log:x?level=OFF\n    parameters:" }
    - { name: null and tilde are text, steps: "- setHeader: { name: a, constant: null }\n- setHeader: { name: b, constant: ~ }" }
    - { name: numbers keep their spelling, steps: "- log: 007\n- log: 1.50\n- log: 1e3\n- log: 0x1F" }
    - { name: a tag, steps: "- log: !!str 12" }
    - { name: an unknown tag, steps: "- log: !mine hi" }
    - { name: a folded scalar, steps: "- setBody:\n    constant: >\n      one\n      two\n\n      three\n" }
    - { name: a literal scalar, steps: "- log: |\n    one\n      two\n" }
    - { name: escapes, steps: '- setBody: { constant: "a\tb\u00f1\\n" }' }
    - { name: an alias, steps: "- &hello\n  log: hello\n- *hello" }
    - { name: a merge key, steps: "- log: &base { message: hello }\n- log: { <<: *base, loggingLevel: WARN }" }
    - { name: a colon in a plain scalar, steps: "- log: Error: ${body}" }
    - { name: a placeholder with no quotes, steps: "- log: {{greeting:hi}}" }
    - { name: a comment cuts a plain scalar, steps: "- log: order #1" }
    - { name: a repeated option, steps: "- log:\n    message: one\n    message: two", differs: repeated-key }
    - name: a repeated when
      differs: repeated-key
      steps: |
        - choice:
            when: [{ simple: "${body} == 'book'", steps: [{ log: book }] }]
            when: [{ simple: "${body} == 'film'", steps: [{ log: film }] }]
