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
        - { expression: item, options: { xml: true }, unsupported: true }
    - { name: empty, message: { body: "" }, expressions: [","] }
    - { name: bytes, message: { body: { Bytes: "ñ,é" } }, expressions: [","] }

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
