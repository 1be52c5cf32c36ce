- from:
    uri: platform-http:/jq-report
    steps:
      - transform:
          jq: >-
            group_by(.store)
            | map({store: .[0].store, sales: length, units: (map(.units) | add), best: max_by(.amount).product})
            | sort_by(-.units, .store)
      - marshal: { json: {} }

- from:
    uri: platform-http:/jq-reshape
    steps:
      - transform:
          jq: >-
            {order: .id, buyer: .customer.name,
             items: [.lines[] | select(.quantity > 2) | {code: .sku, text: "\(.quantity) x \(.description)"}]}
      - marshal: { json: {} }

- from:
    uri: platform-http:/jq-index
    steps:
      - transform:
          jq: >-
            reduce .[] as $sale ({}; .[$sale.region][$sale.product] += $sale.units)
            | map_values(to_entries | sort_by(-.value, .key) | .[:3] | from_entries)
      - marshal: { json: {} }

- from:
    uri: platform-http:/jq-filter
    steps:
      - filter:
          jq: any(.lines[]; .quantity > 9)
          steps:
            - transform: { jq: 'del(.customer.email) | .lines |= map(del(.price)) | .checked = true' }
      - marshal: { json: {} }

- from:
    uri: platform-http:/jsonata-report
    steps:
      - to: jsonata:report.jsonata?inputType=JsonString&outputType=JsonString

- from:
    uri: platform-http:/jsonata-mapping
    steps:
      - to: jsonata:mapping.jsonata?inputType=JsonString&outputType=JsonString

- from:
    uri: platform-http:/jsonpath-fields
    steps:
      - setHeader: { name: id, jsonpath: $.id }
      - setHeader: { name: name, jsonpath: $.customer.name }
      - setHeader: { name: country, jsonpath: $.customer.country }
      - setVariable: { name: large, jsonpath: "$.lines[?(@.quantity > 8)].sku" }
      - setBody: { simple: "${header.id} for ${header.name} in ${header.country}: ${variable.large.size()} large" }

- from:
    uri: platform-http:/xpath-fields
    steps:
      - convertBodyTo: { type: String }
      - setHeader: { name: id, xpath: { expression: /order/@id, resultType: java.lang.String } }
      - setHeader: { name: name, xpath: { expression: /order/customer/name, resultType: java.lang.String } }
      - setHeader: { name: units, xpath: { expression: sum(//line/quantity), resultType: java.lang.String } }
      - setBody: { simple: "${header.id} for ${header.name}: ${header.units} units" }

- from:
    uri: platform-http:/validate-and-route
    steps:
      - unmarshal: { json: {} }
      - validate: { simple: "${body[customer][email]} regex '[^@]+@[^@]+' && ${body[lines].size()} > 0" }
      - choice:
          when:
            - simple: ${body[customer][country]} in 'US,CA'
              steps: [setVariable: { name: desk, constant: export }]
            - simple: ${body[customer][tier]} == 'gold'
              steps: [setVariable: { name: desk, constant: priority }]
          otherwise:
            steps: [setVariable: { name: desk, constant: standard }]
      - setBody: { simple: '{"order": "${body[id]}", "desk": "${variable.desk}"}' }

- from:
    uri: platform-http:/jq-text
    steps:
      - transform:
          jq:
            expression: '[.lines[] | [.sku, .description, .quantity] | @csv] | join("\n")'
            resultType: java.lang.String
