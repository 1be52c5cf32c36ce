# No profile is taken of these ten. They show whether work on the other jobs carries over.

- from:
    uri: platform-http:/csv-labels
    steps:
      - unmarshal: { csv: { useMaps: true } }
      - split:
          simple: ${body}
          aggregationStrategy: lines
          steps:
            - setBody: { simple: "${body[day]} ${body[store]}/${body[product]} x${body[units]}" }

- from:
    uri: platform-http:/json-lines
    steps:
      - split:
          tokenize: { token: "\n" }
          aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
          steps:
            - unmarshal: { json: {} }
            - enrich: { constant: "direct:region-of" }
      - marshal: { json: {} }

- from:
    uri: direct:region-of
    steps:
      - setBody: { simple: "${body[id]} is in ${lowercase(${body[region]})}" }

- from:
    uri: platform-http:/jq-stores
    steps:
      - setHeader: { name: stores, jq: { expression: '[.[].store] | unique | length', resultType: java.lang.String } }
      - transform: { jq: 'map(select(.units >= 9) | .product |= ascii_downcase) | {stores: header("stores"), large: .}' }
      - marshal: { json: {} }

- from:
    uri: platform-http:/jq-summary
    steps:
      - transform:
          jq: >-
            {order: .id, units: ([.lines[].quantity] | add), categories: ([.lines[].category] | unique),
             coffee: [.lines[] | select(.description | startswith("Caf")) | .sku | ascii_downcase]}
      - marshal: { json: {} }

- from:
    uri: platform-http:/jsonata-labels
    steps:
      - to: jsonata:labels.jsonata?inputType=JsonString&outputType=JsonString

- from:
    uri: platform-http:/xml-routing
    steps:
      - convertBodyTo: { type: String }
      - choice:
          when:
            - xpath: /order/customer/country = 'US'
              steps: [setBody: { constant: export }]
            - xpath: count(//line[quantity > 9]) > 0
              steps: [setBody: { xpath: { expression: "//line[last()]/@sku", resultType: java.lang.String } }]

- from:
    uri: platform-http:/zip-round-trip
    steps:
      - setHeader: { name: CamelFileName, constant: sales.csv }
      - marshal: { zipFile: {} }
      - unmarshal: { zipFile: {} }

- from:
    uri: platform-http:/log-errors
    steps:
      - split:
          tokenize: { token: "\n" }
          aggregationStrategy: lines
          steps:
            - choice:
                when:
                  - simple: ${body} regex '.*" 5[0-9][0-9] .*'
                    steps: [setBody: { simple: "${body.replaceAll('^([0-9.]+) .*', '$1')}" }]
                otherwise:
                  steps: [setBody: { constant: ok }]

- from:
    uri: platform-http:/reject-lines
    steps:
      - unmarshal: { json: {} }
      - split:
          simple: ${body[lines]}
          aggregationStrategy: lines
          steps:
            - doTry:
                steps:
                  - validate: { simple: "${body[quantity]} < 9" }
                  - setBody: { simple: "${body[sku]} accepted" }
                doCatch:
                  - exception: [org.apache.camel.ValidationException]
                    steps: [setBody: { simple: "${body[sku]} rejected" }]

- from:
    uri: platform-http:/sqlite-stock
    steps:
      - unmarshal: { json: {} }
      - to: direct:stock

- from:
    uri: direct:stock
    steps:
      - transacted: {}
      - split:
          simple: ${body[lines]}
          aggregationStrategy: lines
          steps:
            - to: sql:INSERT INTO stock VALUES (:#sku, :#quantity) ON CONFLICT (sku) DO UPDATE SET units = excluded.units
            - to: sql:SELECT units FROM stock WHERE sku = :#sku?outputType=SelectOne
