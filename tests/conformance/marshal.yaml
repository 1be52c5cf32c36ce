# The options of `marshal` and `unmarshal`, Jackson's features, and writing YAML.

- name: variables
  message: { body: in, headers: { h: 1 }, variables: { text: '{"a":1}', map: { Map: { a: 1 } } } }
  cases:
    - steps: [unmarshal: { variableSend: text, json: {} }]
    - steps: [unmarshal: { variableSend: text, variableReceive: out, json: {} }]
    - steps: [marshal: { variableSend: map, json: {} }]
    - steps: [marshal: { variableReceive: out, json: {} }]
    - steps: [unmarshal: { variableReceive: out, json: {} }]

- name: allowNullBody
  steps: [unmarshal: { allowNullBody: true, json: {} }]
  cases:
    - message: { body: "[1]", headers: { h: 1 } }
    - message: {}
    - message: { headers: { h: 1 } }

- name: a format with a name
  routes: [dataFormats: [json: { id: pretty, prettyPrint: true }, csv: { id: rows, delimiter: ";" }]]
  cases:
    - { steps: [marshal: { custom: { ref: pretty } }], message: { body: { Map: { a: 1 } } } }
    - { steps: [unmarshal: { custom: rows }], message: { body: "a;b" } }
    - { steps: [marshal: { custom: { ref: none } }] }

- name: json writes
  message: { body: { Map: { z: null, y: "", x: [], w: { Map: { b: null, a: 0 } }, v: [null, { Map: { n: null } }], u: false, t: { Date: 86400000 }, s: { Map: {} }, r: { BigDecimal: "1E+3" } } } }
  cases:
    - steps: [marshal: { json: { include: NON_NULL } }]
    - steps: [marshal: { json: { include: NON_EMPTY } }]
    - steps: [marshal: { json: { include: NON_ABSENT } }]
    - steps: [marshal: { json: { include: ALWAYS } }]
    - steps: [marshal: { json: { include: SOME } }]
    - steps: [marshal: { json: { enableFeatures: "ORDER_MAP_ENTRIES_BY_KEYS,INDENT_OUTPUT" } }]
    - steps: [marshal: { json: { disableFeatures: "WRITE_DATES_AS_TIMESTAMPS,FAIL_ON_EMPTY_BEANS" } }]
    - steps: [marshal: { json: { disableFeatures: WRITE_NULL_MAP_VALUES } }]
    - { steps: [marshal: { json: { enableFeatures: WRITE_BIGDECIMAL_AS_PLAIN } }], unsupported: true }
    - steps: [marshal: { json: { include: NON_DEFAULT } }]
    - steps: [marshal: { json: { timezone: UTC, namingStrategy: SNAKE_CASE } }]
    - steps: [marshal: { json: { timezone: America/Mexico_City, disableFeatures: WRITE_DATES_AS_TIMESTAMPS } }]
    - steps: [marshal: { json: { dateFormatPattern: "yyyy-MM-dd HH:mm", timezone: Europe/Madrid } }]
    - steps: [marshal: { json: { enableFeatures: "SORT_PROPERTIES_ALPHABETICALLY, ACCEPT_CASE_INSENSITIVE_PROPERTIES" } }]
    - steps: [marshal: { json: { enableFeatures: NO_SUCH_FEATURE } }]
    - { steps: [marshal: { json: { enableFeatures: WRAP_ROOT_VALUE } }], unsupported: true }

- name: json reads
  message: { body: '{"a": 19.90, "b": [1, 1e2]}' }
  cases:
    - steps: [unmarshal: { json: { disableFeatures: FAIL_ON_UNKNOWN_PROPERTIES } }]
    - steps: [unmarshal: { json: { enableFeatures: USE_BIG_DECIMAL_FOR_FLOATS } }]
    - steps: [unmarshal: { json: { enableFeatures: USE_LONG_FOR_INTS } }]
    - steps: [unmarshal: { json: { useList: true, enableFeatures: ACCEPT_SINGLE_VALUE_AS_ARRAY } }]
    - steps: [unmarshal: { json: { enableFeatures: USE_BIG_INTEGER_FOR_INTS } }]
    - steps: [unmarshal: { json: { enableFeatures: FAIL_ON_TRAILING_TOKENS, include: NON_NULL } }]
    - { steps: [unmarshal: { json: { collectionType: java.util.ArrayList } }], message: { body: "[1]" } }

- name: json writes a node
  message: { body: '{"b": null, "a": ""}' }
  steps: [setBody: { jq: . }, marshal: { json: { include: NON_EMPTY, enableFeatures: ORDER_MAP_ENTRIES_BY_KEYS } }]

- name: yaml writes
  steps: [marshal: { yaml: {} }]
  cases:
    - { name: a flat map, message: { body: { Map: { id: 7, name: Ana Pérez, vip: true, note: null, price: 19.9 } } } }
    - name: nested
      message: { body: { Map: { id: 7, who: { Map: { name: Ana, tags: [a, b] } }, items: [{ Map: { sku: A1 } }, { Map: { sku: B2, sizes: [[1], []] } }], none: { Map: {} } } } }
    - name: text that needs quotes
      message: { body: [[], "", "1", "1.5", "true", "no", "null", "~", "2024-05-01", "a: b", "a:b", "a #b", "a#b", "- a", "-a", "a,b", "[a", "it's", "'a", " a", "a ", "@a", "a\tb", "---", "? a", "<<", "😀", "\u0007"] }
    - name: text in a flow
      message: { body: ["a:b", "a,b", "a?", "http://h/a", "a\nb", "-a", "a]"] }
    - name: lines
      message: { body: { Map: { a: "one\ntwo", b: "one\n", c: "one\n\n", d: " one\ntwo", e: "one \ntwo", f: [] } } }
    - name: long
      message: { body: { Map: { text: &long "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et dolore magna aliqua ut enim ad minim veniam quis nostrud exercitation ullamco laboris", list: [aaaaaaaaaaaaaaaaaaaa, bbbbbbbbbbbbbbbbbbbb, cccccccccccccccccccc, dddddddddddddddddddd, eeeeeeeeeeeeeeeeeeee, *long], quoted: "lorem: ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore" } } }
    - { name: other kinds, message: { body: [[], { Long: 5 }, { BigDecimal: "1.50" }, { Double: "1.0E21" }, { Date: 86400000 }, { Date: 1500 }, { Bytes: abc }] } }
    - { name: keys, message: { body: { Map: { "1": a, "a b": b, "": c, "y": [] } } } }
    - { name: text, message: { body: hello } }
    - { name: "null", message: {} }
    - { name: text in a flow of one line, message: { body: ["a:b", "a,b", "a?", "http://h/a", "-a", "a]", "a:", "é"] } }
    - { name: dates in a flow, message: { body: [{ Date: 86400000 }, 1, null] } }
    - { name: what was read, message: { body: '{"a": 1}' }, steps: [unmarshal: { json: {} }, marshal: { yaml: {} }, log: "${header.Content-Type}"] }
    - { name: lines at the root, message: { body: "a\nb" } }
    - { name: a stream, message: { body: hello }, steps: [marshal: { json: {} }, marshal: { yaml: {} }] }
    - { name: pretty, message: { body: { Map: { a: [1, 2], b: { Map: { c: 1 } }, d: [] } } }, steps: [marshal: { yaml: { prettyFlow: true } }], unsupported: true }
    - { name: long in quotes, message: { body: [[], "lorem\tipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et dolore"] } }

- name: Properties
  message: { body: "a=1\n# no\nb : x y\\u00e9" }
  steps: [convertBodyTo: java.io.InputStream, convertBodyTo: java.util.Properties, setBody: { simple: "${body[a]}|${body[b]}|${body.size()}" }]

- name: options of xpath
  language: xpath
  message: { body: "<a><b>1</b></a>" }
  expressions:
    - { expression: //b/text(), options: { documentType: org.w3c.dom.Document, logNamespaces: true, resultType: String } }
    - { expression: //b/text(), options: { documentType: org.xml.sax.InputSource, resultType: String }, unsupported: true }
