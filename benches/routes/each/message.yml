# The steps that make the message which every row starts from.
- removeHeaders: "*"
- setHeader: { name: text, constant: "Order 4001, store T-501" }
- setHeader: { name: number, constant: { expression: 42, resultType: java.lang.Integer } }
- setHeader: { name: price, constant: { expression: 149.95, resultType: java.lang.Double } }
- setHeader: { name: list, simple: "${list(tea,coffee,milk,tea)}" }
- setHeader: { name: map, simple: "${map(sku,A-1,units,2)}" }
- setHeader: { name: json, constant: '{"order":"4001","lines":[{"sku":"A-1","units":2},{"sku":"B-2","units":9}]}' }
- setHeader: { name: date, simple: "${date:now}" }
- setBody: { header: text }
