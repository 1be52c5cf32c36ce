# Operators
- predicates:
    - ${header.number} == 42
    - ${header.text} =~ 'order'
    - ${header.price} < 200
    - ${header.number} >= 42 && ${header.number} <= 50
    - ${body} contains 'store'
    - ${body} ~~ 'STORE'
    - ${body} startsWith 'Order'
    - ${body} endsWith '501'
    - ${body} regex 'Order [0-9]+.*'
    - ${header.number} in '40,41,42'
    - ${header.number} range '1..99'
    - ${body} is 'java.lang.String'

# The exchange
- expressions:
    - ${body}
    - ${bodyAs(String)}
    - ${mandatoryBodyAs(String)}
    - ${bodyOneLine}
    - ${bodyType}
    - ${header.text}
    - ${headers.size}
    - ${headerAs(number,String)}
    - ${variable.result}
    - ${variables.size}
    - ${variableAs(result,String)}
    - ${exchangeProperty.CamelSplitIndex}
    - ${exception.message}
    - ${exception.stacktrace}
    - ${setHeader(result,new)}
    - ${setVariable(other,new)}
    - ${routeGroup}
    - ${stepId}
    - ${messageTimestamp}
    - Order ${header.number} of ${header.text}
    - "${header.number > 10 ? 'many' : 'few'}"

# Text
- expressions:
    - ${uppercase()}
    - ${lowercase()}
    - ${capitalize()}
    - ${trim()}
    - ${normalizeWhitespace()}
    - ${quote()}
    - ${safeQuote()}
    - ${unquote()}
    - ${length()}
    - ${isAlpha()}
    - ${isNumeric()}
    - ${isAlphaNumeric()}
    - ${contains(store)}
    - ${concat(!)}
    - ${replace(store,shop)}
    - ${substring(2,3)}
    - ${substringBefore(store)}
    - ${substringAfter(store)}
    - ${substringBetween(Order,store)}
    - ${pad(${body},40)}
    - ${size(${split()})}
    - ${hash(${body})}
    - ${trim(${base64Encode()})}
    - ${base64Decode(T3JkZXIgNDAwMQ==)}

# Numbers
- expressions:
    - ${abs(${header.number})}
    - ${floor(${header.price})}
    - ${ceil(${header.price})}
    - ${sum(${header.number},8)}
    - ${min(${header.number},8)}
    - ${max(${header.number},8)}
    - ${average(${header.number},8)}
    - ${range(10)}

# Lists and maps
- expressions:
    - ${list(a,${header.number})}
    - ${map(a,${header.number})}
    - ${empty(list)}
    - ${size(${header.list})}
    - ${isEmpty(${header.list})}
    - ${join(;,-,${header.list})}
    - ${distinct(${header.list})}
    - ${reverse(${header.list})}
    - ${sort(${header.list},false)}
    - ${forEach(${header.list},${uppercase()})}
    - ${filter(${header.list},${length()} > 3)}
- { name: "${listAdd(c)}", steps: [setBody: { simple: "${list(a,b)}" }, setVariable: { name: result, simple: "${listAdd(c)}" }] }
- { name: "${listRemove(a)}", steps: [setBody: { simple: "${list(a,b)}" }, setVariable: { name: result, simple: "${listRemove(a)}" }] }
- { name: "${mapAdd(b,2)}", steps: [setBody: { simple: "${map(a,1)}" }, setVariable: { name: result, simple: "${mapAdd(b,2)}" }] }
- { name: "${mapRemove(a)}", steps: [setBody: { simple: "${map(a,1)}" }, setVariable: { name: result, simple: "${mapRemove(a)}" }] }
- { name: "${skip(1)}", body: "a,b,c,d", steps: [split: { simple: "${skip(1)}", steps: [setVariable: { name: result, constant: done }] }] }
- { name: "${collate(2)}", body: "a,b,c,d", steps: [split: { simple: "${collate(2)}", steps: [setVariable: { name: result, constant: done }] }] }

# Conditions and types
- expressions:
    - ${null}
    - ${val(${header.number})}
    - ${not(${header.number} > 50)}
    - ${iif(${header.number} > 10,many,few)}
    - ${assert(${header.number} > 10,'too few')}
    - ${convertTo(${header.number},Long)}
    - ${kindOfType(${header.list})}
- name: ${throwException(no answer)}
  steps:
    - doTry:
        steps: [setBody: { simple: "${throwException(no answer)}" }]
        doCatch: [{ exception: [java.lang.Exception], steps: [setVariable: { name: result, simple: "${exception.message}" }] }]

# XML
- body: <order><line sku="A-1"/><line sku="B-2"/></order>
  expressions:
    - sku ${xpath(/order/line[2]/@sku)}

# JSON
- body: '{"order":"4001","lines":[{"sku":"A-1","units":2},{"sku":"B-2","units":9}]}'
  expressions:
    - ${jsonpath($.lines[1].sku)}
    - ${simpleJsonpath(lines[1].sku)}
    - sku ${jq(.lines[1].sku)}
    - ${toJson(${header.map})}
    - ${toPrettyJson(${header.map})}
    - ${pretty(${body})}
    - ${toJsonBody}
    - ${toPrettyJsonBody}
    - ${prettyBody}

# The application
- expressions:
    - ${properties:camel.server.host}
    - ${propertiesExist:camel.server.host}
    - ${env.HOME}
    - ${load(greeting.simple)}

# Files
- name: ${file:name.noext}
  steps: [setHeader: { name: CamelFileName, constant: in/order.json }, setVariable: { name: result, simple: "${file:name.noext}" }]

# Paths and methods
- expressions:
    - ${header.list[1]}
    - ${header.map[sku]}
    - ${body.length()}
    - ${body.toUpperCase()}
    - ${body.substring(2,8)}
    - ${body.replaceAll('[0-9]+','n')}
    - ${body.matches('Order.*')}
    - ${header.list.contains('milk')}
    - ${header.map.containsKey('sku')}
    - ${header.price.intValue()}
    - ${header.price.longValue()}

# Ids, dates and chance
- varies: true
  expressions:
    - ${exchangeId}
    - ${id}
    - ${routeId}
    - ${fromRouteId}
    - ${logExchange}
    - ${uuid}
    - ${uuid(random)}
    - ${camelId}
    - ${hostname}
    - ${threadName}
    - ${threadId}
    - ${random(100)}
    - ${shuffle(${header.list})}
    - ${date:now:yyyy-MM-dd'T'HH:mm:ss}
    - ${date-with-timezone:header.date:America/Mexico_City:HH:mm}
    - ${header.date.getTime()}
