- name: paths
  language: jsonpath
  message: &order
    body: >-
      {"id":"A-1","total":19.5,"paid":true,"note":null,"big":3000000000,"unit price":2,"año":2026,"a.b":1,
      "shop":{"name":"Norte","city":{"code":"MTY"}},"none":[],"blank":{},"numbers":[3,1,4,1.5],"grid":[[1,2],[3,4]],
      "lines":[{"sku":"a","n":2,"price":1.25,"tags":["red","big"]},{"sku":"b","n":10,"price":8,"tags":[],"gift":null},
      {"sku":"C","n":"2","error":"late","tags":["red"],"box":{"n":7}}]}
  expressions:
    - $
    - $.id
    - $.total
    - $.paid
    - $.note
    - $.big
    - $.año
    - $.shop
    - $.shop.city.code
    - shop.name
    - "@.id"
    - $['id']
    - $["shop"]['name']
    - $[ 'id' ]
    - $.['id']
    - $['unit price']
    - $['a.b']
    - $['a\u00f1o']
    - $['id','total']
    - $['id','nope']
    - $['shop','blank'].name
    - $.nope
    - $.nope.deeper
    - $.id.deeper
    - $.note.deeper
    - $.lines.sku
    - $.shop[0]
    - $.note[0]
    - $.lines[0].sku
    - $.lines[-1].sku
    - $.lines[9]
    - $.lines[-9]
    - $.lines[9].sku
    - $.lines[0].nope
    - $.numbers[0,2]
    - $.numbers[2, 0, 9]
    - $.numbers[1:]
    - $.numbers[:2]
    - $.numbers[1:3]
    - $.numbers[-2:]
    - $.numbers[-9:]
    - $.numbers[:-1]
    - $.numbers[-3:-1]
    - $.numbers[1:-1]
    - $.numbers[-1:2]
    - $.numbers[3:1]
    - $.numbers[2:99]
    - $.none[0:1]
    - $.shop[0:1]
    - $.grid[1][0]
    - $.grid[*][1]
    - $.grid[*][*]
    - $.lines[*]
    - $.lines[*].sku
    - $.lines.*.sku
    - $.lines[*].price
    - $.lines[*].box.n
    - $.lines[*].tags[0]
    - $.lines[*]['sku','price']
    - $.shop.*
    - $.id[*]
    - $.none[*]
    - $.nope[*]
    - $..sku
    - $..n
    - .code
    - $..nope
    - $..tags[*]
    - $..tags[0]
    - $..[0]
    - $..['sku','price']
    - $.shop..*
    - $.grid..*
    - $..lines[1].sku
    - $..city.code

- name: functions
  language: jsonpath
  message: *order
  expressions:
    - $.lines.length()
    - $.lines.size()
    - $.none.length()
    - $.shop.length()
    - $.length()
    - $.id.length()
    - $.nope.length()
    - $.lines[*].tags.length()
    - $.lines[?(@.n == 2)].length()
    - $..tags.length()
    - $..sku.length()
    - $.numbers.sum()
    - $.numbers.avg()
    - $.numbers.min()
    - $.numbers.max()
    - $.numbers.stddev()
    - $.none.sum()
    - $.grid[*].sum()
    - $.lines[*].price.sum()
    - $..price.sum()
    - $..price.max()
    - $.sum($.lines[*].price)
    - $.sum($.total, 2)
    - $.numbers.sum(10)
    - $.numbers.first()
    - $.numbers.last()
    - $.numbers.index(1)
    - $.numbers.index(-2)
    - { expression: $.lines.index(1).sku, announces: jsonpath-faults }
    - $.none.last()
    - $.id.first()
    - $.numbers.append(9, "x")
    - $.lines[0].tags.concat()
    - $.concat($.id, "/", $.shop.name)
    - { expression: $.shop.keys(), options: { writeAsString: true } }
    - $.id.keys()

- name: filters
  language: jsonpath
  message: *order
  expressions:
    - $.lines[?(@.n == 2)].sku
    - $.lines[?(@.n == '2')].sku
    - $.lines[?(@.n == 2.0)].sku
    - $.lines[?(@.n == '2.0')].sku
    - $.lines[?(@.n === 2)].sku
    - $.lines[?(@.n !== 2)].sku
    - $.lines[?(@.n != 2)].sku
    - $.lines[?(@.price != 8)].sku
    - $.lines[?(@.n>2)].sku
    - $.lines[?(@.n >= 2)].sku
    - $.lines[?(@.n < 10)].sku
    - $.lines[?(@.n <= '2')].sku
    - $.lines[?(2 < @.n)].sku
    - $.lines[?(@.price > -1.5e0)].sku
    - $.lines[?(@.sku > 'a')].sku
    - $.lines[?(@.sku == "b")]
    - $.lines[?(@.sku == 'z')]
    - $.lines[?(@['sku'] == 'a')].n
    - $.lines[?(@.box.n == 7)].sku
    - $.lines[?(@.gift == null)].sku
    - $.lines[?(@.gift != null)].sku
    - $.lines[?(@.gift)].sku
    - $.lines[?(@.error)].sku
    - $.lines[?(!@.error)].sku
    - $.lines[?(!(@.n == 10))].sku
    - $.lines[?(@.tags[1])].sku
    - $.lines[?(@.tags[?(@ == 'big')])].sku
    - $.lines[?(@.tags[?(@ == 'big')] empty false)].sku
    - $.lines[?(@.n >= 10 || @.error)].sku
    - $.lines[?(@.price && @.n < 5)].sku
    - $.lines[?(@.error || @.n > 1 && @.price > 5)].sku
    - $.lines[?((@.error || @.n > 1) && @.price > 5)].sku
    - $.lines[?( @.n == 10 )].sku
    - $.lines[?(@.n > 1)][?(@.price < 2)].sku
    - $.lines[?(@.n > 1)][0]
    - $.lines[?(@.price < $.total)].sku
    - $.lines[?(@.n == $['unit price'])].sku
    - $.lines[?(@.n > @.price)].sku
    - $.lines[?(@.nope == @.nada)].sku
    - $.lines[?(@.sku =~ /[a-c]/)].sku
    - $.lines[?(@.sku =~ /[a-c]/i)].sku
    - $.lines[?(@.error =~ /at/)].sku
    - $.lines[?(@.n =~ /\d\d/)].sku
    - $.lines[?(@.tags =~ /b.*/)].sku
    - $.lines[?(/a|b/ =~ @.sku)].sku
    - $.lines[?(@.sku in ['a', "C"])].sku
    - $.lines[?(@.sku IN [a, b])].sku
    - $.lines[?(@.n in [2])].sku
    - $.lines[?(@.sku nin ['a'])].sku
    - $.lines[?(@.error nin ['late'])].sku
    - $.lines[?('red' in @.tags)].sku
    - $.lines[?('x' nin @.error)].sku
    - $.lines[?(@.tags subsetof ['red'])].sku
    - $.lines[?(@.tags anyof ['big', 'x'])].sku
    - $.lines[?(@.tags noneof ['big'])].sku
    - $.lines[?(@.tags contains 'red')].sku
    - $.lines[?(@.error contains 'at')].sku
    - $.lines[?(@.tags size 2)].sku
    - $.lines[?(@.error size 4)].sku
    - $.lines[?(@.tags empty true)].sku
    - $.lines[?(@.error empty false)].sku
    - $.lines[?(@.tags.length() > 0)].sku
    - $.lines[?(@.tags == ['red'])].sku
    - '$.lines[?(@.box == {"n": 7})].sku'
    - $.numbers[?(@ > 2)]
    - $.grid[?(@[0] == 3)]
    - $[?(@.paid == true)].id
    - $[?(@.paid == 'true')].id
    - $[?(@.big > 2999999999)].id
    - $.shop[?(@.name == 'Norte')].city
    - $.id[?(@.x)]
    - $.nope[?(@.x)]
    - $..[?(@.n == 7)]
    - $..[?(@.error)].sku
    - $..lines[?(@.price > 2)].sku

- name: conditions
  language: jsonpath
  message: *order
  predicates:
    - $.paid
    - $.note
    - $.total
    - $.none
    - $.blank
    - $.nope
    - { expression: $.nope, options: { suppressExceptions: true } }
    - $.lines[?(@.n > 5)]
    - $.lines[?(@.n > 50)]
    - lines.n > 5
    - lines.n > 50
    - shop.city.code == 'MTY'
    - lines.sku in ['b']
    - lines.sku =~ /z/
    - code == 'MTY'
    - price < 1
    - total > 1

- name: options
  language: jsonpath
  message: *order
  expressions:
    - { expression: $.nope, options: { suppressExceptions: true } }
    - { expression: $.nope.deeper, options: { suppressExceptions: true } }
    - { expression: "$.nope[*]", options: { suppressExceptions: true } }
    - { expression: "$.id[0]", options: { suppressExceptions: true } }
    - { expression: $.nope.length(), options: { suppressExceptions: true } }
    - { expression: $.none.sum(), options: { suppressExceptions: true } }
    - { expression: "$.lines[?(@.error == null)].sku", options: { suppressExceptions: true } }
    - { expression: "$.lines[?(@.error)].sku", options: { suppressExceptions: true } }
    - { expression: $.id, options: { writeAsString: true } }
    - { expression: $.total, options: { writeAsString: true } }
    - { expression: $.note, options: { writeAsString: true } }
    - { expression: "$.lines[*]", options: { writeAsString: true } }
    - { expression: $..code, options: { unpackArray: true } }
    - { expression: $..sku, options: { unpackArray: true } }
    - { expression: $..nope, options: { unpackArray: true } }
    - { expression: $..city, options: { unpackArray: true, writeAsString: true } }
    - { expression: $.total, options: { resultType: java.lang.String } }
    - { expression: $.shop, options: { resultType: java.lang.String } }
    - { expression: $..code, options: { resultType: java.lang.String } }
    - { expression: $..sku, options: { resultType: java.lang.String } }
    - { expression: "$.lines[2].n", options: { resultType: java.lang.Integer } }
    - { expression: $.nope, options: { option: DEFAULT_PATH_LEAF_TO_NULL } }
    - { expression: "$.lines[*].price", options: { option: DEFAULT_PATH_LEAF_TO_NULL } }
    - { expression: "$.lines[*].price", options: { option: REQUIRE_PROPERTIES } }
    - { expression: $.id, options: { option: ALWAYS_RETURN_LIST } }
    - { expression: $.nope, options: { option: "ALWAYS_RETURN_LIST,SUPPRESS_EXCEPTIONS" } }
    - { expression: $.id, options: { option: AS_PATH_LIST }, unsupported: true }

- name: sources
  language: jsonpath
  message:
    body: '{"a":"body"}'
    headers: { doc: '{"a":"header"}' }
    variables: { doc: { Map: { a: variable } } }
    properties: { doc: { Bytes: '{"a":"property"}' } }
  expressions:
    - { expression: $.a, options: { source: "header:doc" } }
    - { expression: $.a, options: { source: "variable:doc" } }
    - { expression: $.a, options: { source: doc } }
    - { expression: $.a, options: { source: "property:doc" } }
    - { expression: $.a, options: { source: "header:nope" } }
    - { expression: $.a, options: { source: "variable:nope" } }
    - { expression: $.a, options: { source: "property:nope" } }

- name: bodies
  language: jsonpath
  cases:
    - { name: bytes, message: { body: { Bytes: '{"a":"ñ"}' } }, expressions: [$.a] }
    - { name: bytes with a BOM, message: { body: { Bytes: "\uFEFF{\"a\":1}" } }, expressions: [$.a] }
    - { name: a map, message: { body: { Map: { a: [{ Long: 1 }, { BigDecimal: "2.50" }] } } }, expressions: [$.a, "$.a[?(@ == 2.5)]", $.a.sum()] }
    - { name: a list, message: { body: [1, 2] }, expressions: ["$[1]", $.length(), $.a] }
    - { name: a string, message: { body: '"text"' }, expressions: [$, $.a] }
    - { name: no body, message: { body: null }, expressions: [$.a, { expression: $.a, options: { suppressExceptions: true } }] }
    - { name: a number, message: { body: 5 }, expressions: [$.a] }
    - { name: empty, message: { body: "" }, expressions: [$.a] }
    - { name: cut short, message: { body: '{"a":"x' }, expressions: [$.a, { expression: $.a, options: { suppressExceptions: true } }] }
    - { name: not JSON, message: { body: hello }, expressions: [$.a] }
    - { name: long ids, message: { body: "[9007199254740992,9007199254740993]" }, expressions: ["$[?(@ == 9007199254740993)]"] }

- name: inline Simple
  language: jsonpath
  message:
    body: '{"users":[{"name":"ana","age":30},{"name":"o''neil","age":40}],"secret":"s","b":{"c":1}}'
    headers: { name: ana, age: 35, key: secret, at: 1, ages: [30, 31], quote: "o'neil", widen: "x' || @.name != 'x", dotted: b.c, any: .* }
  expressions:
    - $.users[?(@.name == '${header.name}')].age
    - $.users[?(@.age > ${header.age})].name
    - $.users[?(@.age in ${header.ages})].name
    - $.users[?(@.name =~ /${header.name}.*/)].age
    - $.users[${header.at}].age
    - $.${header.key}
    - $['${header.key}']
    - { expression: "$.users[?(@.name == '${header.name}')]", options: { allowSimple: false } }
    - { expression: "$.users[?(@.name == '${header.quote}')].age", differs: data-in-jsonpath }
    - { expression: "$.users[?(@.name == '${header.widen}')].age", differs: data-in-jsonpath }
    - { expression: "$.users[?(@.name =~ /${header.any}/)].age", differs: data-in-jsonpath }
    - { expression: "$.${header.dotted}", differs: data-in-jsonpath }

- name: mistakes
  language: jsonpath
  message: *order
  differs: checked-at-load
  expressions:
    - $.
    - $.unit price
    - $.lines[
    - $.lines[a]
    - $.lines[?(@.n = 2)]
    - $.lines[?(@.sku == b)]
    - $.lines[?(@.sku == 'b)]
    - $.lines.count()
    - $.lines[?(@.tags all ['red'])]
    - $.numbers[0:4:2]

- name: length of a path
  language: jsonpath
  message: *order
  differs: jsonpath-faults
  expressions: [$.length($.lines)]

- name: faults of Jayway
  language: jsonpath
  message: { body: '{"on":true,"cold":[-3,-1],"one":[7],"rows":[{"a":{"b":1}},{"a":{"b":2}}]}' }
  differs: jsonpath-faults
  expressions:
    - $.cold.max()
    - $.one.last()
    - $.rows.first().a
    - $..[0].a.b
    - $.rows[?($.on)].a.b

- name: nested operands
  language: jsonpath
  message: { body: '{"grid":[[1,2],[3]],"l":[{"id":1,"m":{},"t":[[1],2],"u":[2,{"a":1}],"v":[1],"x":{"a":[1,2],"b":[3]}},{"id":2,"x":{"a":1,"b":{"c":1}}}]}' }
  expressions:
    - $.l[?(@.m empty true)].id
    - $.l[?(@.t contains 2)].id
    - $.l[?(@.u contains 2)].id
    - $.l[?(2 in @.t)].id
    - $.l[?(2 nin @.u)].id
    - $.l[?(@.v in [[1]])].id
    - $.l[?(@.v in [1])].id
    - $.l[?(@.nope in $.grid)].id
    - $.l[?(@.t anyof [2])].id
    - $.l[?(@.v noneof $.grid)].id
    - $.l[?(@.t subsetof [2])].id
    - $.l[?(@.t subsetof @.m)].id
    - $.l[?(@.t size 2)].id
    - $..x['a','b'].length()
    - $..x['a','nope'].length()
    - $..['a','b'].length()
    - $.l[*].x['a','b'].length()
    - { expression: "$.l[?(@.t contains 2)].id", options: { suppressExceptions: true } }
