# Each function of Simple.

- name: text
  message:
    body: " hello  big World "
    headers: { s: Hello World, n: 42, q: "'a'", accent: año, list: [a, b],
      lines: "a\nb\n", bytes: { Bytes: abc } }
  expressions:
    - ${uppercase()}
    - ${uppercase(${header.accent})}
    - ${uppercase('a b')}
    - ${uppercase(${header.none})}
    - ${uppercase}
    - ${lowercase(${header.s})}
    - ${capitalize()}
    - ${capitalize('hello big world')}
    - ${trim()}
    - ${normalizeWhitespace()}
    - ${quote(${header.s})}
    - ${quote(${header.q})}
    - ${quote(${header.n})}
    - ${safeQuote(${header.n})}
    - ${safeQuote(${header.list})}
    - ${unquote(${header.q})}
    - ${length()}
    - ${length(${header.accent})}
    - ${length(${header.n})}
    - ${length(${header.none})}
    - ${length(${header.bytes})}
    - ${isAlpha(${header.accent})}
    - ${isAlpha()}
    - ${isNumeric(${header.n})}
    - ${isNumeric(-1)}
    - ${isAlphaNumeric(a1)}
    - ${contains(WORLD)}
    - ${contains(${header.list},c)}
    - ${concat(!)}
    - ${concat(${header.s},${header.n})}
    - ${concat(${header.s},${header.n},' - ')}
    - ${concat(${header.none},a,-)}
    - ${concat()}
    - ${replace(l,L)}
    - ${replace(' ',_,${header.s})}
    - ${replace(l,&empty;)}
    - ${replace(l,&quot;)}
    - ${replace(l,'')}
    - ${replace(l)}
    - ${replace(l, L)}
    - ${substring(2)}
    - ${substring(-2)}
    - ${substring(1,2,${header.s})}
    - ${substring(50)}
    - ${substring(a)}
    - ${substringBefore(big)}
    - ${substringBefore(${header.s},' ')}
    - ${substringBefore(${header.s},${header.none})}
    - ${substringAfter(big)}
    - ${substringAfter(z)}
    - ${substringAfter(${header.s},${header.none})}
    - ${substringBetween(hello,World)}
    - ${substringBetween(${header.s},H,d)}
    - ${substringBetween(a)}
    - ${pad(${header.n},5)}
    - ${pad(${header.n},-5,0)}
    - ${pad(${header.n},5,ab)}
    - ${pad(${header.n},1)}
    - ${pad(${header.n},${header.none})}
    - ${pad(5)}
    - ${split(' ')}
    - ${split(${header.s},o)}
    - ${split(${header.lines},\n)}
    - ${split(${header.none},o)}
    - ${split()}
    - ${hash(${header.s})}
    - ${hash(${header.bytes},MD5)}
    - ${hash(abc,SHA-1)}
    - ${hash(abc,SHA-384)}
    - ${hash(abc,SHA-512)}
    - ${hash(${header.n})}
    - ${hash(abc,none)}
    - ${concat(${substring(1,2)},x)}
    - ${bodyOneLine}

- name: numbers
  message: { body: -2.5, headers: { n: 3, list: [1, 2, 6], text: "4,5,x" } }
  expressions:
    - { expression: "${abs()}", differs: decimal-arithmetic }
    - ${abs(-7)}
    - ${abs(x)}
    - ${abs(${header.none})}
    - ${floor()}
    - ${floor(5.7)}
    - ${ceil()}
    - ${ceil(5.1)}
    - ${sum(1,2,3)}
    - ${sum(${header.list}, ${header.n})}
    - ${sum(${header.text})}
    - ${sum()}
    - ${min(${header.list},-4)}
    - ${max(${header.list},${header.text})}
    - ${average(${header.list},4)}
    - ${average(x)}
    - ${random(5,6)}
    - ${random(1)}
    - ${random(5,5)}
    - ${random()}
    - ${random(1,2,3)}
    - ${range(4)}
    - ${range(0,${header.n})}
    - ${range(3,3)}
    - ${range(-1,3)}
    - ${range(${header.none})}

- name: lists and maps
  message:
    body: [3, 1, 2, 1]
    headers: { csv: "b,a,c", mixed: [1, a], map: { Map: { a: 1 } }, two: 2,
      holes: [null, a, "", b] }
  expressions:
    - ${list()}
    - ${list(a, 'b c', ${header.two})}
    - ${list('a,b',c)}
    - ${map()}
    - ${map(a,1,b,${header.two})}
    - ${map(a)}
    - ${empty(list)}
    - ${empty(Map)}
    - ${empty(string)}
    - ${empty(set)}.
    - ${empty(other)}
    - ${newEmpty(list)}
    - ${size()}
    - ${size(${header.csv})}
    - ${size(${header.map})}
    - ${size(${header.none})}
    - ${isEmpty()}
    - ${isEmpty(${header.none})}
    - ${isEmpty(${empty(map)})}
    - ${isEmpty(' ')}
    - ${join()}
    - ${join(",")}
    - ${join(' & ')}
    - ${join(&,id=)}
    - ${join(;,'',${header.csv})}
    - ${join(;,'',${header.map})}
    - ${join(;,'',${header.holes})}
    - ${join(;,'',${header.none})}
    - ${distinct()}.
    - ${distinct(a,b,a)}.
    - ${reverse()}
    - ${reverse(${header.csv},d)}
    - ${sort(${shuffle()},false)}
    - ${sort()}
    - ${sort(true)}
    - ${sort(${header.csv},false)}
    - ${sort(${header.mixed},false)}
    - ${sort(${header.holes},false)}
    - ${skip(1)}
    - ${skip(9)}
    - ${collate(3)}
    - ${collate(0)}
    - ${forEach(${body},n${body})}
    - ${forEach(${header.csv},${pad(${body},2,_)})}
    - ${forEach(${header.map},${body.key})}
    - ${filter(${body},${body} > 1)}
    - ${filter(${header.csv},${body} == 'a')}
    - ${listAdd(x)} ${body}
    - ${listAdd(${header.mixed},${header.two})} ${header.mixed}
    - ${listAdd(${header.csv},x)}
    - ${listAdd(${header.map},x)}
    - ${listRemove(0)}
    - ${listRemove(last)}
    - ${listRemove(${header.two})}
    - ${listRemove(${header.mixed},a)}
    - ${mapAdd(${header.map},b,2)} ${header.map}
    - ${mapAdd(b,2)}
    - ${mapRemove(${header.map},a)} ${header.map}

- name: conditions and types
  message:
    body: "42"
    headers: { n: 5, d: 2.5, t: true, list: [], map: { Map: {} }, bd: { BigDecimal: 1 } }
  expressions:
    - ${val(a)}
    - ${val(${header.n})}
    - ${not(${header.n} > 1)}
    - ${not()}
    - ${not(${header.none})}
    - ${iif(${header.n} > 1,big,small)}
    - ${iif(${header.n} > 9, 'big', 'small')}
    - ${iif(${body} == '42',${header.n},${null})}
    - ${iif(true,a)}
    - ${assert(${header.n} > 1,'too small')}
    - ${assert(${header.n} > 9,'too small')}
    - ${throwException(bad)}
    - ${throwException('bad ${body}',java.lang.IllegalStateException)}
    - ${throwException(bad,java.io.IOException)}
    - ${throwException(bad,Nothing)}
    - ${convertTo(Integer)}
    - ${convertTo(${header.n},String).length()}
    - ${convertTo(Nothing)}
    - ${kindOfType()}
    - ${kindOfType(${header.d})}
    - ${kindOfType(${header.t})}
    - ${kindOfType(${header.list})}
    - ${kindOfType(${header.map})}
    - ${kindOfType(${header.bd})}
    - ${kindOfType(${header.none})}
    - ${bodyAs(Integer)}
    - ${bodyAs(String).length()}
    - ${bodyAs('Long')}
    - ${bodyAs(Nothing)}
    - ${bodyAs(String}
    - ${mandatoryBodyAs(Integer)}
    - ${mandatoryBodyAs(java.util.Map)}
    - ${headerAs(n, String)}
    - ${headerAs(n)}
    - ${setHeader(x,${body})}${header.x}
    - ${setHeader(n,${null})}${header.n}
    - ${setHeader(x,Integer,7)}${kindOfType(${header.x})}
    - ${setVariable(x,a)}${variable.x}
    - ${setVariable(x,7)}${variableAs(x,Long)}
    - ${setVariable(x)}

- name: JSON
  message:
    body: '{"store":"MX","items":[{"n":1},{"n":2.50}],"none":{}}'
    headers: { map: { Map: { a: [1, "x\"y"], b: null, c: 2.5 } }, json: '{"id":7}',
      n: 5 }
  expressions:
    - ${jsonpath($.store)}
    - ${jsonpath('$.store')}
    - ${jsonpath($.items.length())}
    - ${jsonpath($.items[?(@.n == 1)].n)}
    - ${jsonpath($.missing)}
    - ${jsonpath(header:json,$.id)}
    - ${jsonpath(header:none,$.id)}
    - id ${jsonpath($.items[0].n)}.
    - ${toJson(${header.map})}
    - ${toJson(${header.n})}
    - ${toJson(${header.json})}
    - ${toJson(${header.none})}
    - ${toPrettyJson(${header.map})}
    - ${toJsonBody}
    - ${toPrettyJsonBody}
    - ${prettyBody}
    - ${pretty(${header.json})}
    - ${pretty(text)}
  predicates:
    - ${jsonpath($.store)} == 'MX'
    - ${jsonpath($.items.length())} > 1

- name: dates
  message:
    headers: { at: { Date: 1700000000123 }, long: { Long: 1703980800000 },
      int: 5, text: "2024-01-01", CamelFileLastModified: { Long: 86400000 } }
    variables: { at: { Date: 0 } }
    properties: { at: { Date: 0 } }
  expressions:
    - ${date:header.at}
    - ${date:header.at+1d}
    - ${date:header.at-1h30m}
    - ${date:header.at+1s-500}
    - ${date:header.long}
    - ${date:header.int}
    - ${date:header.text:yyyy}
    - ${date:header.none}
    - ${date:variable.at}
    - ${date:exchangeProperty.at}
    - ${date:file}
    - ${date:tomorrow}
    - ${date:now:G}
    - ${kindOfType(${date:millis})}
    - ${kindOfType(${date:now})}
    - ${date:header.at:yyyy-bb}
    - ${date:header.at:yyyy'T}
    - ${date-with-timezone:header.at:UTC}
    - ${date-with-timezone:header.at:UTC:yyyy-MM-dd'T'HH:mm:ss.SSSXXX}
    - ${date-with-timezone:header.at:UTC:y yy yyyyy M MM MMM MMMM d dd D}
    - ${date-with-timezone:header.at:UTC:E EEEE u F w W a h hh k K S}
    - ${date-with-timezone:header.long:UTC:YYYY yyyy w W h k a}
    - ${date-with-timezone:header.at:UTC:'at' h 'o''clock' z}
    - ${date-with-timezone:header.at:America/Mexico_City:HH:mm z Z X XX XXX}
    - ${date-with-timezone:header.at:Asia/Kolkata:HH:mm X XXX}
    - ${date-with-timezone:header.at:GMT+8:HH:mm z}
    - ${date-with-timezone:header.at:GMT-0530:HH:mm z}
    - { expression: "${date:header.at+x}", differs: ignored-mistakes }
    - { expression: "${date-with-timezone:header.at:Mexico:HH}", unsupported: true }
    - { expression: "${date:header.at:zzzz}", unsupported: true }

- name: files
  message:
    headers: { CamelFileName: in.d/orders.tar.gz, CamelFileParent: data/in.d,
      CamelFilePath: data/in.d/orders.tar.gz, CamelFileAbsolute: false,
      CamelFileAbsolutePath: /data/in.d/orders.tar.gz, CamelFileLength: { Long: 12 },
      CamelFileLastModified: { Long: 1000 } }
  expressions:
    - ${file:name}
    - ${file:name.noext}
    - ${file:name.noext.single}
    - ${file:name.ext}
    - ${file:name.ext.single}
    - ${file:ext}
    - ${file:onlyname}
    - ${file:onlyname.noext}
    - ${file:onlyname.noext.single}
    - ${file:parent}
    - ${file:path}
    - ${file:absolute}
    - ${file:absolute.path}
    - ${file:length}
    - ${file:size}
    - ${file:modified}
    - ${file:nothing}

- name: a hidden file
  message: { headers: { CamelFileName: .hidden } }
  expressions:
    - ${file:name.noext}
    - ${file:ext}
    - ${file:length}

- name: the application
  message: {}
  expressions:
    - ${safeQuote()}
    - ${safeQuote(${body})}
    - ${properties:none:default}
    - ${properties:none:a:b}
    - ${properties:none}
    - ${propertiesExist:none}
    - ${propertiesExist:!none}
    - ${env.ARRIERO_NOT_SET}
    - ${sysenv:ARRIERO_NOT_SET}
    - ${uuid}
    - ${uuid(random)}
    - ${length(${uuid(short)})}
    - ${uuid(nothing)}
    - ${exchangeId}
    - ${id}
    - ${load(none.txt?optional=true)}
    - ${load(none.txt)}

- name: decimals
  message: { headers: { prices: [{ BigDecimal: "19.90" }, 0.2, 3], texts: "19.90,5", whole: [2.0, { BigDecimal: "4.00" }] } }
  expressions:
    - ${sum(${header.whole})}
    - ${average(${header.whole})}
    - ${average(1,2)}
    - ${abs(-1.5)}
    - name: with a fraction
      differs: decimal-arithmetic
      expressions:
        - ${sum(${header.prices})}
        - ${sum(${header.texts})}
        - ${min(${header.prices})}
        - ${max(${header.prices})}
        - ${average(${header.prices},1,1,1)}

- name: simpleJsonpath
  message:
    body: '{"id":7,"price":1.50,"e":1e2,"s":"x","none":null,"o":{"a":1,"l":[1,{"k":"v"}]},"l":[1,2],"maps":[{"k":1}]}'
    headers: { list: '[5,{"a":6}]', bytes: { Bytes: '{"a":1}' }, map: { Map: { a: 1 } }, word: nope, number: "7" }
  expressions:
    - ${simpleJsonpath(id)}
    - ${simpleJsonpath(price)}
    - ${simpleJsonpath(e)}
    - ${simpleJsonpath(s)}
    - ${simpleJsonpath(o)}
    - ${simpleJsonpath('o.a')}
    - ${simpleJsonpath(o.l[1].k)}
    - ${simpleJsonpath(o.l[last].k)}
    - ${simpleJsonpath(none)}
    - ${simpleJsonpath(?none)}
    - ${simpleJsonpath(nope)}
    - ${simpleJsonpath(?nope)}
    - ${simpleJsonpath(l[0])}
    - ${simpleJsonpath(l[last])}
    - ${simpleJsonpath(l[5])}
    - ${simpleJsonpath(?l[5])}
    - { expression: "${simpleJsonpath(l.[1])}", announces: simple-jsonpath }
    - ${simpleJsonpath(s[0])}
    - ${simpleJsonpath(o?.nope)}
    - ${simpleJsonpath(o.nope)}
    - ${simpleJsonpath(?nope.a)}
    - ${simpleJsonpath(nope?.a)}
    - ${simpleJsonpath(?o.nope)}
    - ${simpleJsonpath(o?.nope.a)}
    - ${simpleJsonpath(header:list,[0])}
    - { expression: "${simpleJsonpath(header:list,[last])}", announces: simple-jsonpath }
    - ${simpleJsonpath(header:bytes,a)}
    - ${simpleJsonpath(header:map,a)}
    - ${simpleJsonpath(header:word,a)}
    - ${simpleJsonpath(header:number,a)}
    - ${simpleJsonpath(header:absent,a)}
    - ${simpleJsonpath(variable:absent,a)}
    - name: paths that Camel misreads
      differs: simple-jsonpath
      expressions:
        - ${simpleJsonpath(s.id)}
        - ${simpleJsonpath(o.l[0])}
        - ${simpleJsonpath(maps[0])}
        - ${simpleJsonpath(header:list,[1].a)}
        - ${simpleJsonpath(o.?a)}
        - ${simpleJsonpath(l[x])}

- name: the exchange
  message: { body: "a\nb", headers: { b: 1, A: x }, variables: { v: 1 } }
  expressions:
    - ${logExchange}
    - { name: with no body, expression: "${logExchange}", message: {} }
    - ${routeGroup}
    - ${date:exchangeCreated}
    - ${date:exchangeCreated-1s}
  predicates:
    - ${threadId} is 'Long' && ${threadId} > 0

- name: the group of a route
  routes: [route: { group: sales, from: { uri: direct:grouped, steps: [log: "${routeGroup}"] } }]
  steps: [to: direct:grouped, log: "[${routeGroup}]"]

- name: the time of creation
  steps:
    - setVariable: { name: first, simple: "${date:exchangeCreated:HHmmssSSS}" }
    - delay: { constant: 20 }
    - log: "${iif(${date:exchangeCreated:HHmmssSSS} == ${variable.first},stays,moves)}"
    - split: { constant: a, steps: [log: "a part: ${iif(${date:exchangeCreated:HHmmssSSS} == ${variable.first},stays,moves)}"] }
    - removeVariable: { name: first }

- name: load reads a file by lines
  files: { one.txt: "a\n", two.txt: "a\n\n", windows.txt: "\r\n a\r\n\r\nb\r\n", bare.txt: a }
  steps:
    # The first scheme is dropped.
    - setHeader: { name: one, simple: "[${load(file:file:<dir>/one.txt)}]" }
    - setHeader: { name: two, simple: "[${load(file:file:<dir>/two.txt)}]" }
    - setHeader: { name: windows, simple: "[${load(file:file:<dir>/windows.txt)}]" }
    - setHeader: { name: bare, simple: "[${load(file:file:<dir>/bare.txt)}]" }
