- name: references
  message:
    headers: { Count: 2, which: Count }
    variables: { order: { Map: { id: 1 } } }
    properties: { tenant: north }
  cases:
    - { name: header, language: header, expressions: [Count, count, nope, tenant, "${header.which}"], predicates: [Count, nope] }
    - { name: variable, language: variable, expressions: [order, Order, nope, "global:nope"] }
    - { name: property, language: exchangeProperty, expressions: [tenant, nope, Count] }

- name: tokenize
  language: tokenize
  cases:
    - name: edges
      message: { body: ",a,,b c,d," }
      expressions: [",", ",+", "[, ]", ";", "(?=b)"]
    - name: a token is a regular expression
      message: { body: a|b.c }
      expressions: ['\|', "|", '\.']
    - name: options
      message: { body: "1,2,3,4,5", headers: { size: 3, other: "x,y", mark: "," } }
      expressions:
        - { expression: ",", options: { skipFirst: true } }
        - { expression: ",", options: { group: 2 } }
        - { expression: ",", options: { group: 2, skipFirst: true } }
        - { expression: ",", options: { group: 2, groupDelimiter: + } }
        - { expression: ",", options: { group: "${header.size}" } }
        - { expression: ",", options: { group: 0 } }
        - { expression: ",", options: { source: "header:other" } }
        - { expression: ",", options: { resultType: java.lang.Integer } }
        - { expression: ',\d,', options: { regex: true } }
        - ${header.mark}
        - { expression: "[,;]", options: { group: 2 }, differs: tokenize-text }
    - { name: empty, message: { body: "" }, expressions: [","] }
    - { name: bytes, message: { body: { Bytes: "ñ,é" } }, expressions: [","] }

- name: tokenize pairs
  language: tokenize
  cases:
    - name: plain
      message: { body: "x[a]y[b c][]", headers: { end: "]" } }
      expressions:
        - { expression: "[", options: { endToken: "]" } }
        - { expression: "[", options: { endToken: "]", includeTokens: true } }
        - { expression: "[", options: { endToken: "${header.end}" } }
        - { expression: "[", options: { includeTokens: true } }
        - { expression: "[", options: { endToken: "]", xml: true } }
    - { name: not closed, message: { body: "<a><b" }, expressions: [{ expression: "<", options: { endToken: ">" } }] }
    - name: an end with no start
      message: { body: "<a> b> <c>" }
      expressions: [{ expression: "<", options: { endToken: ">" }, differs: tokenize-blocks }]

- name: tokenize XML
  language: tokenize
  cases:
    - name: plain
      message: { body: '<?xml version="1.0"?><all xmlns="urn:a"><of><item n="1">a</item><items/><item/><item>c</item></of></all>' }
      expressions:
        - { expression: item, options: { xml: true } }
        - { expression: <item>, options: { xml: true, group: 2 } }
        - { expression: item, options: { xml: true, inheritNamespaceTagName: all } }
        - { expression: item, options: { xml: true, inheritNamespaceTagName: "*" } }
        - { expression: nope, options: { xml: true } }
    - { name: a prefix, message: { body: '<p:a xmlns:p="urn:p"><p:b>1</p:b></p:a>' }, expressions: [{ expression: b, options: { xml: true, inheritNamespaceTagName: a } }] }
    - name: nested and commented out
      message: { body: "<a><b><b>1</b></b><!-- <b>2</b> --></a>" }
      expressions: [{ expression: b, options: { xml: true }, differs: tokenize-blocks }]

- name: tokenize lines
  steps: [{ split: { tokenize: { token: "\n" }, steps: [{ log: "[${body}]" }] } }]
  cases:
    - { name: plain, message: { body: "a\nb\n\nc\n" } }
    - { name: saved on Windows, message: { body: "\uFEFFa\r\nb\r\n" }, differs: tokenize-text }

- name: the language component
  message: { body: '{"id":7}', headers: { name: Ana, CamelLanguageScript: "from ${header.name}" } }
  files: { rules.txt: "  limit: ${header.name}\n", bad.txt: "one\n${nonsense}" }
  cases:
    - { name: constant, steps: [{ to: "language:constant:two%20words+more" }] }
    - { name: constant in a file, steps: [{ to: "language:constant:resource:file:<dir>/rules.txt" }] }
    - { name: simple, steps: [{ to: "language:simple:Hello ${header.name}" }] }
    - { name: simple in a file, steps: [{ to: "language:simple:resource:file:<dir>/rules.txt" }] }
    - { name: a file with no prefix, steps: [{ to: "language:simple:file:<dir>/rules.txt" }] }
    - { name: jsonpath, steps: [{ to: "language:jsonpath:$.id" }] }
    - { name: resultType, steps: [{ to: "language:constant:12?resultType=java.lang.Long" }] }
    - { name: no transform, steps: [{ to: "language:constant:x?transform=false" }] }
    - { name: script, steps: [{ to: { uri: "language:header", parameters: { script: name } } }] }
    - { name: a script in a header, steps: [{ to: "language:simple:x?allowTemplateFromHeader=true" }] }
    - { name: a missing file, steps: [{ to: "language:constant:resource:file:<dir>/nope?contentCache=false" }] }
    - { name: a mistake in a file, steps: [{ to: "language:simple:resource:file:<dir>/bad.txt" }], differs: checked-at-load }
    - { name: an unknown language, steps: [{ to: "language:klingon:x" }] }
    - { name: in toD, steps: [{ toD: "language:constant:log:x" }], unsupported: true }

- name: a file that changes
  files: { rules.txt: first }
  script: [{ send: { body: x } }, { write: { rules.txt: second } }, { send: { body: x } }]
  cases:
    - { name: cached, steps: [{ to: "language:constant:resource:file:<dir>/rules.txt" }] }
    - { name: read again, steps: [{ to: "language:constant:resource:file:<dir>/rules.txt?contentCache=false" }] }

- name: references in a step
  message: { body: x, headers: { Who: Ana, which: Who, none: "false" }, variables: { n: 7 }, properties: { step: two } }
  steps:
    - setHeader: { name: a, header: who }
    - setHeader: { name: b, variable: { expression: " n ", trim: true } }
    - setHeader: { name: c, exchangeProperty: step }
    - setHeader: { name: d, header: step }
    - filter: { header: none, steps: [{ log: never }] }
    - filter: { variable: n, steps: [{ log: set }] }

- name: a reference has no resultType
  steps: [{ setBody: { header: { expression: n, resultType: java.lang.Long } } }]
