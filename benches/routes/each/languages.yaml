- { name: header, steps: [setVariable: { name: result, header: text }] }
- { name: variable, steps: [setVariable: { name: other, constant: one }, setVariable: { name: result, variable: other }] }
- { name: exchangeProperty, steps: [setProperty: { name: other, constant: one }, setVariable: { name: result, exchangeProperty: other }] }
- { name: jsonpath, steps: [setVariable: { name: result, jsonpath: { expression: "$.lines[1].sku", source: "header:json" } }] }
- { name: tokenize, steps: [split: { tokenize: " ", steps: [setVariable: { name: result, constant: done }] }] }
- { name: jq, steps: [setVariable: { name: result, jq: { expression: "[.lines[].units] | add", source: "header:json", resultType: java.lang.String } }] }
- name: xpath
  body: <order><line sku="A-1" units="2"/><line sku="B-2" units="9"/></order>
  steps: [setVariable: { name: result, xpath: { expression: "//line[@units > 5]/@sku", resultType: java.lang.String } }]
- name: tokenize xml
  body: <order><line sku="A-1" units="2"/><line sku="B-2" units="9"/></order>
  steps: [split: { tokenize: { token: line, xml: true }, steps: [setVariable: { name: result, constant: done }] }]
