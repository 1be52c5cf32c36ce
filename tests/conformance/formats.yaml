- name: unmarshal json
  steps: [{ unmarshal: { json: {} } }]
  cases:
    - { name: numbers, message: { body: "[1,-0,2147483648,9223372036854775808,123456789012345678901234567890,1.0,1.10,1e2,-0.0]" } }
    - { name: order and repeats, message: { body: '{"z":1,"a":{"b":[null,true]},"z":2}' } }
    - { name: escapes, message: { body: '"\u00f1\n\"\/\ud83d\ude00"' } }
    - { name: "null", message: { body: "null" } }
    - { name: bytes with a BOM, message: { body: { Bytes: "\uFEFF{\"año\":1}\r\n" } } }
    - { name: empty, message: { body: " " } }
    - { name: no body, message: { body: null } }
    - { name: a map, message: { body: { Map: { a: 1 } } } }
    - { name: a number, message: { body: 5 } }
    - { name: a string cut short, message: { body: '{"a":"x' } }
    - { name: an object cut short, message: { body: '{"a":1' } }
    - { name: a last comma, message: { body: "[1,]" } }
    - { name: single quotes, message: { body: "{'a':1}" } }
    - { name: a leading zero, message: { body: "[01]" } }
    - { name: Latin-1, message: { body: { Latin1: '["año"]' } } }
    - { name: two values, message: { body: "{\"a\":1}\n{\"a\":2}" }, differs: text-after-json }

- name: unmarshal json with options
  message: { body: '[{"a":1}]' }
  cases:
    - { name: Jackson, steps: [{ unmarshal: { json: { library: Jackson } } }] }
    - { name: a list, steps: [{ unmarshal: { json: { unmarshalType: java.util.List } } }] }
    - { name: not a map, steps: [{ unmarshal: { json: { unmarshalType: java.util.Map } } }] }
    - { name: a list of maps, steps: [{ unmarshal: { json: { unmarshalType: java.util.Map, useList: true } } }] }
    - name: a tree
      steps:
        - unmarshal: { json: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } }
        - log: ${body}
        - convertBodyTo: { type: "byte[]" }
    - { name: a class, steps: [{ unmarshal: { json: { unmarshalType: java.awt.Point } } }], unsupported: true }

- name: marshal json
  steps: [{ marshal: { json: {} } }]
  cases:
    - { name: numbers, message: { body: [1, { Long: 2 }, 2.0, 0.0001, 12345678.5, { BigDecimal: "1.50" }, { BigInteger: "123456789012345678901" }] } }
    - { name: text, message: { body: "ñ\"\\/\n\t\x1f\x7f😀" } }
    - { name: other kinds, message: { body: [null, true, { Bytes: hi }, { Date: 86400000 }, { Double: NaN }] } }
    - { name: no body, message: { body: null } }
    - { name: replaces the type, message: { body: { Map: {} }, headers: { Content-Type: text/plain } } }
    - { name: keeps the type, message: { body: 1 }, steps: [{ marshal: { json: { contentTypeHeader: false } } }] }
    - { name: emoji, message: { body: 😀 }, steps: [{ marshal: { json: { combineUnicodeSurrogates: true } } }] }
    - name: pretty
      message: { body: '{"a":[],"b":{},"c":[1,[2],{"d":{"e":null}},{}],"f":{"g":{}}}' }
      steps: [{ unmarshal: { json: {} } }, { marshal: { json: { prettyPrint: true } } }]

- name: unmarshal yaml
  steps: [{ unmarshal: { yaml: {} } }]
  cases:
    - { name: words, message: { body: "[yes, No, ON, off, true, tRue, y, n, ~, null, NULL, 'yes', \"null\", '']" } }
    - { name: whole numbers, message: { body: "[0, -7, +7, 010, 089, 0x1F, 0b11, 0o7, 1_000, 3000000000, 99999999999999999999, '5', 1a]" } }
    - { name: sixties, message: { body: "- 1:30\n- 12:60\n- 08:30\n- 1:30.5\n- 10:00:00" } }
    - { name: fractions, message: { body: "[1.10, 1., .5, -.5, 1e3, 1.5E-3, 1_0.5, .inf, -.INF, .nan, 1.2.3, ., 1e, inf]" } }
    - { name: dates, message: { body: "- 2001-12-14\n- 2001-1-4\n- 2001-12-14T21:59:43.10-05:00\n- 2001-12-14 21:59:43\n- 2001-12-14T21:59:43Z\n- 2001-12-14 21:59" } }
    - { name: blocks, message: { body: "# note\na: |\n  one\n  two\nb: >-\n  one\n  two\nc:\nd:\n- e: 1\n" } }
    - { name: merges, message: { body: "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {c: 0, <<: [*x, *y], a: 3}\nw: *x" } }
    - { name: a repeated key, message: { body: "a: 1\nb: 2\na: 3" } }
    - { name: saved on Windows, message: { body: { Bytes: "\uFEFFaño: 1\r\nb: x\r\n" } } }
    - { name: empty, message: { body: "" } }
    - { name: a list cut short, message: { body: "a: [1" } }
    - { name: a tag, message: { body: "a: !!str 5" } }
    - { name: tags of scalars, message: { body: "- !!int '0x1F'\n- !!float 5\n- !!bool 'YES'\n- !!null x\n- !!str\n- ! 5\n- !!binary YcOxbw==\n- !!timestamp '2001-12-14'\n- &a !<tag:yaml.org,2002:str> 7\n- *a" } }
    - { name: tags of lists and maps, message: { body: "a: !!seq [1]\nb: !!map\n  !!str c: 1\nd: !!omap [e: 1, f: 2]\ng: !!pairs [h: 1, h: 2]" } }
    - { name: a set, message: { body: "!!set {j, k}" }, steps: [{ unmarshal: { yaml: {} } }, { marshal: { json: {} } }] }
    - { name: a tag that does not fit a number, message: { body: "a: !!int x" } }
    - { name: a tag that does not fit a boolean, message: { body: "a: !!bool x" } }
    - { name: a tag that does not fit a list, message: { body: "a: !!str [1]" } }
    - { name: a tag of its own, message: { body: "a: !order 5" } }
    - { name: a tag that names a class, message: { body: "a: !!java.io.File x" } }
    - { name: a reserved character, message: { body: "a: @b" } }
    - { name: text after a block's mark, message: { body: "|a" } }
    - { name: a quote left open, message: { body: "a: 'b" } }
    - { name: two keys on a line, message: { body: "a: b: c" } }
    - { name: a tab, message: { body: "a:\n\tb: 1" } }
    - { name: an unknown escape, message: { body: 'a: "\q"' } }
    - { name: a key with no colon, message: { body: "a: 1\nb\nc: 2" } }
    - { name: a map cut short, message: { body: "{a: 1" } }
    - { name: text after a map, message: { body: "{a: 1}{b: 2}" } }
    - { name: a block's mark after a map, message: { body: "{a: 1}|{b: 2}" } }
    - { name: a wrong indent, message: { body: "a:\n  - 1\n b: 2" } }
    - { name: an unknown anchor, message: { body: "a: *b" } }
    - { name: two documents, message: { body: "a: 1\n---\nb: 2" } }

- name: marshal yaml
  steps: [{ marshal: { yaml: {} } }]
  message: { body: [1] }
