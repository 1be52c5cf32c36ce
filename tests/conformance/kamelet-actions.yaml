# The Kamelets of Camel's catalog that change a field, or drop a message.

- name: fields
  cases:
    - name: of JSON
      message: { body: '{"id": 7, "name": "Ana", "who": {"a": 1.50}, "ok": true}', headers: { Content-Type: application/json } }
      cases: &actions
        - steps: [to: "kamelet:hoist-field-action?field=order"]
        - steps: [to: "kamelet:extract-field-action?field=name"]
        - steps: [to: "kamelet:extract-field-action?field=who"]
        - steps: [to: "kamelet:extract-field-action?field=none"]
        - steps: [to: "kamelet:insert-field-action?field=shop&value=north"]
        - steps: [to: { uri: "kamelet:insert-field-action", parameters: { field: type, value: "${header.Content-Type}" } }]
        - steps: [to: "kamelet:drop-field-action?field=name"]
        - steps: [to: "kamelet:extract-field-action?field=name&headerOutput=true"]
        - steps: [to: "kamelet:extract-field-action?field=name&headerOutput=true&headerOutputName=who&strictHeaderCheck=true"]
        - steps: [to: "kamelet:extract-field-action?field=name&trimField=true"]
        # These give their keys in the order of a hash map.
        - steps: [to: "kamelet:mask-field-action?fields=name&replacement=xxx", &sorted { setBody: { jq: "to_entries | sort_by(.key) | from_entries" } }]
        - steps: [to: "kamelet:mask-field-action?fields=id,ok,none&replacement=0", *sorted]
        - steps: [to: "kamelet:replace-field-action?renames=name:client,id:n", *sorted]
        - steps: [to: "kamelet:replace-field-action?renames=name:client&disabled=ok,who", *sorted]
        - steps: [to: "kamelet:replace-field-action?renames=none:x&enabled=id", *sorted]
    - { name: of a map, message: { body: { Map: { id: 7, name: Ana, who: { Map: { a: 1 } } } } }, cases: *actions }
    - { name: of text, message: { body: '{"id": 7, "name": "Ana"}' }, cases: *actions }

- name: filters
  cases:
    - name: on a header
      script: [send: { body: a, headers: { h: x } }, send: { body: b, headers: { h: y } }, send: { body: c }]
      cases:
        - steps: [to: "kamelet:has-header-filter-action?name=h", &say { log: "${body}" }]
        - steps: [to: "kamelet:has-header-filter-action?name=h&value=x", *say]
    - { steps: [to: "kamelet:is-tombstone-filter-action", *say], script: [send: { body: a }, send: { body: "" }, send: {}] }
    - steps: [to: { uri: "kamelet:predicate-filter-action", parameters: { expression: "@.n > 1" } }, *say]
      script: [send: { body: '{"n": 1}' }, send: { body: '{"n": 2}' }]

- name: templates
  files: { m.jsonata: "{'n': id}", t.mustache: "id {{body}}" }
  message: { body: '{"id": 7}' }
  cases:
    - steps: [to: "kamelet:mustache-template-action?template=file:<dir>/t.mustache"]
    - steps: [unmarshal: { json: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } }, to: "kamelet:jsonata-action?template=file:<dir>/m.jsonata"]
