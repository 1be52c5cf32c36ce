- name: an order
  files:
    s.json: &order >-
      {"type":"object","required":["id"],"additionalProperties":false,"properties":{
      "id":{"type":"string","minLength":2,"maxLength":4,"pattern":"^[A-Zñ]"},
      "n":{"type":"integer","minimum":1,"maximum":9},
      "price":{"type":["number","null"],"exclusiveMinimum":0,"exclusiveMaximum":99.5,"multipleOf":0.01},
      "kind":{"enum":["a","b",1]}, "v":{"const":"x"}, "mail":{"format":"email"},
      "either":{"anyOf":[{"type":"string"},{"type":"boolean"}]},
      "lines":{"type":"array","minItems":1,"maxItems":2,"uniqueItems":true,"items":{"$ref":"#/$defs/line"}}},
      "$defs":{"line":{"type":"object","required":["sku"],"properties":{"sku":{"type":"string"}}}}}
  steps: [to: &validate "json-validator:file:<dir>/s.json"]
  cases:
    - name: that fits
      cases:
        - { message: { body: '{"id":"ñA","n":9,"price":19.99,"kind":1.0,"lines":[{"sku":"a"}]}', headers: { kept: 1 } } }
        - { message: { body: { Bytes: '{"id":"A1","n":1.0,"price":null,"mail":"none"}' } } }
    - name: that does not
      steps:
        - doTry:
            steps:
              - to: *validate
              - doCatch:
                  exception: [org.apache.camel.ValidationException]
                  steps: [setBody: { simple: "${exception.class.name} ${exception.numberOfErrors} ${exception.errors} ${exception.message}" }]
      cases:
        - { message: { body: "{}" } }
        - { message: { body: "[]" } }
        - { message: { body: "null" } }
        - { message: { body: '{"id":7}' } }
        - { message: { body: '{"id":"A"}' } }
        - { message: { body: '{"id":"ABCDE"}' } }
        - { message: { body: '{"id":"ab"}' } }
        - { message: { body: '{"id":"A1","n":1.5}' } }
        - { message: { body: '{"id":"A1","n":0}' } }
        - { message: { body: '{"id":"A1","n":123456789012345678901234567890}' } }
        - { message: { body: '{"id":"A1","price":"1"}' } }
        - { message: { body: '{"id":"A1","price":0}' } }
        - { message: { body: '{"id":"A1","price":99.5}' } }
        - { message: { body: '{"id":"A1","price":1.001}' } }
        - { message: { body: '{"id":"A1","kind":"c"}' } }
        - { message: { body: '{"id":"A1","v":"y"}' } }
        - { message: { body: '{"id":"A1","other":1}' } }
        - { message: { body: '{"id":"A1","lines":[]}' } }
        - { message: { body: '{"id":"A1","lines":[{"sku":"a"},{"sku":"b"},{"sku":"c"}]}' } }
        - { message: { body: '{"id":"A1","lines":[{"sku":"a"},{"sku":"a"}]}' } }
        - { message: { body: '{"id":"A1","lines":[{"sku":"a"},{"sku":true}]}' } }
        - { message: { body: '{"id":"A1","either":1}' }, announces: exception-text }
        - { message: { body: '{"n":0,"x":1,"y":2,"lines":[{}]}' }, differs: exception-text }
    - name: that is no JSON
      cases:
        - { message: { body: "{" } }
        - { message: { body: "" } }
        - { message: { body: '{"id":"A1"} x' }, differs: text-after-json }
        - { message: { body: { Map: { id: A1 } } } }
        - { message: { body: null } }
        - { message: { body: null }, steps: [to: "json-validator:file:<dir>/s.json?failOnNullBody=false"] }
    - name: in a header
      steps: [to: "json-validator:file:<dir>/s.json?headerName=order"]
      cases:
        - { message: { body: x, headers: { order: '{"id":"A1"}' } } }
        - { message: { body: '{"id":"A1"}', headers: { order: "{}" } } }
        - { message: { body: x } }
        - { message: { body: x }, steps: [to: "json-validator:file:<dir>/s.json?headerName=order&failOnNullHeader=false"] }

- name: a schema
  steps: [to: *validate]
  message: { body: '{"a":"x"}' }
  cases:
    - { name: of draft 7 checks formats, files: { s.json: '{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"format":"date"}}}' } }
    - { name: of 2020 does not, files: { s.json: '{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"a":{"format":"date"}}}' } }
    - { name: of draft 4, files: { s.json: '{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true}' }, message: { body: "1" } }
    - { name: of no draft is of 2019, files: { s.json: '{"items":[{"type":"string"}],"unevaluatedItems":false}' }, message: { body: '["a",1]' } }
    - { name: with an id, files: { s.json: '{"$id":"http://<closed>/s.json","properties":{"a":{"$ref":"#/definitions/a"}},"definitions":{"a":{"type":"string"}}}' } }
    - { name: that refers to a file, files: { s.json: '{"properties":{"a":{"$ref":"parts/a.json#/n"}}}', parts/a.json: '{"n":{"$ref":"../b.json"}}', b.json: '{"type":"number"}' } }
    - { name: that refers to a server, unsupported: true, files: { s.json: '{"$ref":"http://<peer>/s.json"}' }, peer: [body: "{}"] }
    - { name: that refers to nothing, differs: checked-at-load, files: { s.json: '{"$ref":"#/none"}' } }
    - { name: that is no JSON, differs: checked-at-load, files: { s.json: "{" } }
    - { name: that is missing, differs: checked-at-load }
    - { name: chosen by the message, steps: [toD: "json-validator:file:<dir>/s-${header.v}.json"], files: { s-1.json: '{"type":"array"}' }, message: { body: "{}", headers: { v: 1 } } }
