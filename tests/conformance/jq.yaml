- name: filters
  language: jq
  message: &order
    body: >-
      {"id":"A-1","total":19.5,"round":20.0,"paid":true,"note":null,"big":3000000000,"año":"ñandú😀",
      "shop":{"name":"Norte","city":{"code":"MTY"}},"none":[],"numbers":[3,1,4,1.5],"grid":[[1,[2]],[3,4]],
      "lines":[{"sku":"b","n":10,"price":8,"tags":[]},{"sku":"a","n":2,"price":1.25,"tags":["red","big"]},{"sku":"c","n":2}]}
    headers: { who: Ana, count: 7 }
    variables: { kept: '[{"a":1}]' }
    properties: { step: two }
  options: { resultType: java.lang.String }
  expressions:
    - .id
    - .total
    - .round
    - .paid
    - .note
    - .nope.deeper
    - .id.deeper
    - .id.deeper?
    - .["año"]
    - .shop
    - { expression: '.shop[0]', differs: library-exceptions, unannounced: true }
    - .numbers[-1]
    - .numbers[9]
    - .numbers[1:3]
    - .numbers[-2:]
    - .["año"][1:6]
    - .note[1:2]
    - .numbers[]
    - .none[]
    - .note[]
    - .id, .note, .paid
    - '[.. | numbers]'
    - '{id, city: .shop.city.code, (.id): 1, "x\(.total)": 2}'
    - { expression: '{(.total): 1}', differs: library-exceptions, unannounced: true }
    - '"\(.id) costs \(.total) at \(.shop.city)"'
    - '[1 + 2, 7 / 2, 6 / 2, 7 % 3, -7 % 3, 7.9 % 3, 1.5 * 2, 0.1 + 0.2, .big * 2, 2147483647 + 1, -.total, 1e3, 1.0]'
    - 1 / 0
    - 1 % 0
    - { expression: '.id + 1', differs: library-exceptions, unannounced: true }
    - '[null + 1, "a" + "b", [1] + [2], {a: 1} + {b: 2}, [1,2,1] - [1], "ab" * 2, "a,b" / ",", {a:{b:1}} * {a:{c:2}}]'
    - '[1 == 1.0, "a" < "b", null < false, [1] < [1,0], {a:1} == {a:1}, {a:2} < {b:1}, 1 < "1"]'
    - '[.note // "none", false // 1, (.paid and .note), (.paid or .note), (.note | not)]'
    - if .total > 100 then "high" elif .total > 10 then "middle" else "low" end
    - try error("no") catch .
    - { expression: 'error("no")', differs: library-exceptions, unannounced: true }
    - reduce .lines[] as $line (0; . + $line.n)
    - '[foreach .numbers[] as $n (0; . + $n; [$n, .])]'
    - '.shop as {name: $name, city: {$code}} | $name + $code'
    - 'def twice(f): f | f; .total | twice(. * 2)'
    - '[label $out | .numbers[] | if . == 4 then break $out else . end]'
    - .shop | .city.zip = 64000
    - .shop | .a.b[2] = 1
    - .shop | .name |= ascii_upcase
    - .numbers | .[] += 1
    - .numbers | .[1:3] = ["x"]
    - .numbers | .[-9] = 1
    - .shop | .name //= "x" | .other //= "y"
    - .lines | (.[] | select(.n == 2) | .n) = 0 | map(.n)
    - .lines[1] | del(.sku)
    - .numbers | del(.[0, 2])
    - .numbers | del(.[1:])
    - .shop | del(.nope.deeper)
    - .lines | del(.[] | select(.n == 2)) | length
    - '[0,1,2,3,4,5] | del(.[0], .[-1], .[2:4], .[9])'
    - '[0,1,2,3] | del(.[1], .[1])'
    - '{a: {b: 1, c: 2}, d: [{e: 1}, {e: 2}]} | del(.a.b, .a, .d[0], .d[1].e, .x.y, .d[7].e)'
    - '[[1,2,3],[4,5,6]] | del(.[1:][0][0])'
    - '[null | del(.a), del(.[0]), del(.)]'
    - '.numbers | del(.[] | select(. > 1))'
    - { expression: '[{tags: ["red", "red"]}] | any(.tags[] == "red")', differs: jq-any }
    - '[{tags: ["red", "red"]}] | any(.[].tags[]; . == "red")'
    - '[any(empty; true), all(empty; false)]'
    - '[try any(1, error("next"); . == 1) catch ., try all(1, error("next"); . == 2) catch .]'
    - '[try any(1, 2, error("later"); . == 1) catch ., try all(1, 2, error("later"); . == 2) catch .]'
    - '[try any(1, 2; . == 1 or error("next")) catch ., try all(1, 2; . == 2 and error("next")) catch .]'
    - '[1, 2] | [try any(. == 1 or error("next")) catch ., try all(. == 2 and error("next")) catch .]'
    - '[any(1, 2; false, . == 2), all(1; true, false)]'
    - '[{key: "a", value: null, Value: 1}, {name: "b", Value: 2}, {Key: "a", value: 3}, {Name: "c"}] | from_entries'
    - '[([] | add), ([null] | add), ([[1], null, [2]] | add), ({a: "x", b: "y"} | add)]'
    - '[([] | join(",")), ([null, 1.5, true, "a"] | join("-")), ({a: "x", b: "y"} | join(""))]'
    - '[[1, 2] | (.[0], empty) |= 7, path(empty)]'
    - '[.id, .["año"], .lines, .shop, .note, -3 | length]'
    - '[.[] | type] | unique'
    - '[(.shop | keys, keys_unsorted), (.numbers | keys)]'
    - '[has("id"), has("x"), (.numbers | has(3), has(4)), ("id" | in({id: 1}))]'
    - '[contains({shop: {name: "No"}}), (.numbers | contains([4, 3])), ("A" | inside("BA"))]'
    - { expression: '.id | contains(1)', differs: library-exceptions, unannounced: true }
    - .shop | to_entries
    - '[{key: "a", value: 1}, {name: "b", value: null}, {Key: "c", Value: 3}] | from_entries'
    - '.shop | with_entries(.key |= "x_" + .)'
    - .lines | map(select(.n < 5) | .sku)
    - .shop | map_values(type)
    - .numbers | [add, min, max, sort, unique, reverse, first, last, nth(1)]
    - .none | [add, min, first, any, all]
    - .lines | sort_by(.n, .sku) | map(.sku)
    - .lines | group_by(.n) | map(map(.sku))
    - .lines | [unique_by(.n)[].sku, min_by(.n).sku, max_by(.n).sku]
    - .lines | [any(.n > 5), all(.n > 5), any(.[]; .sku == "c")]
    - .grid | [flatten, flatten(1), transpose]
    - '[[1,2],[3,4]] | [combinations]'
    - '[range(3), range(2; 4), range(10; 0; -5), limit(2; .numbers[]), first(.numbers[]), last(.numbers[])]'
    - '[1 | until(. > 50; . * 2), while(. < 9; . * 3)]'
    - .shop | [paths], [leaf_paths], [path(.city.code)] | tojson
    - .shop | [getpath(["city", "code"]), getpath(["x", "y"]), setpath(["city"]; 1), delpaths([["name"]])]
    - pick(.shop.city.code, .id)
    - .grid | walk(if type == "number" then . + 1 else . end)
    - '[.total | floor, ceil, round, sqrt] + [pow(2; 10), (100 | log10), (0 | cos)]'
    - '[(.total | tostring), ("12" | tonumber), ("1.50" | tonumber), (.shop | tostring), (.id | tojson), ("[1]" | fromjson)]'
    - { expression: '.id | tonumber', differs: library-exceptions, unannounced: true }
    - .id | fromjson
    - .id | [ascii_downcase, ltrimstr("A-"), rtrimstr("x"), startswith("A"), endswith("A"), explode, (explode | implode), split("-")]
    - '[.note, .total | ltrimstr("a")]'
    - .["año"] | utf8bytelength
    - '["a", 1, null, true] | join("-")'
    - { expression: '.grid | join("-")', differs: library-exceptions, unannounced: true }
    - '"a, b, c" | [index(", "), rindex(", "), indices(", "), index("x")]'
    - .numbers | [index(4), indices([1, 4])]
    - '"Order 12-ab" | [test("\\d+"), test("ORDER"), test("ORDER"; "i"), test("[[:alpha:]]{5}")]'
    - '"ñ 12-ab" | match("(?<first_part>\\d+)-(x)?") | [.offset, .length, .string, .captures[].name, .captures[].offset]'
    - '"12-ab" | capture("(?<n>\\d+)-(?<rest>.*)")'
    - '"a1b22" | [scan("\\d+")], [splits("\\d+")], split("\\d"; null) | tojson'
    - '"a1b22" | [sub("\\d"; "#"), gsub("\\d"; "#"), gsub("(?<n>\\d+)"; "<\(.n)>")]'
    - { expression: '.id | test("(")', differs: library-exceptions, unannounced: true }
    - '["a\"b", 1, null, "c\td", true] | @csv, @tsv, @json, @text'
    - '"<a b=''ñ''>&\"" | @html, @uri, @sh, @base64, (@base64 | @base64d)'
    - '@uri "q=\(.["año"])&id=\(.id)"'
    - '[(1425599507 | todateiso8601), ("2015-03-05T23:51:47Z" | fromdateiso8601), (now > 1700000000)]'
    - '[header("WHO"), header("count"), header("nope"), header("nope"; "x"), property("step"), variable("nope"; 1)]'
    - '(variable("kept") | fromjson) + [.shop] | sort_by(.a)'
    - body | length
    - '[limit(.total | sqrt | floor; range(9))] | .[1.5 | ceil]'
    - |
      # A comment.
      .shop
        | .name
    - .lines[
    - { expression: .id | lenght, differs: checked-at-load }
    - { expression: .id | trim, differs: checked-at-load }
    - { expression: $nope, differs: checked-at-load }
    - { expression: builtins | length > 0, unsupported: true }
    - { expression: .big * .big * 2, differs: jq-overflow }

- name: results
  message: *order
  cases:
    - name: nodes
      steps:
        - setHeader: { name: text, jq: .id }
        - setHeader: { name: number, jq: .total }
        - setHeader: { name: absent, jq: .nope }
        - setBody: { jq: .shop }
        - log: ${header.text} ${header.number} ${header.absent} ${body}
        - removeHeaders: "*"
        - marshal: { json: {} }
    - { name: split an array, steps: [{ split: { jq: .lines, steps: [{ setBody: { jq: .sku } }, { log: "${body}" }] } }] }
    - { name: split outputs, steps: [{ split: { jq: ".lines[].n", steps: [{ log: "${body}" }] } }] }
    - { name: compare a node, steps: [{ setBody: { jq: .total } }, { setBody: { simple: "${body} > 10", } }] }
    - name: after unmarshal
      steps: [{ unmarshal: { json: {} } }, { setBody: { jq: { expression: .shop.name, resultType: java.lang.String } } }]
    - { name: the language component, steps: [{ to: "language:jq:.shop.name" }, { convertBodyTo: java.lang.String }] }

- name: types
  language: jq
  message: *order
  expressions:
    - { expression: ".lines[0].n", options: { resultType: java.lang.Integer } }
    - { expression: .big, options: { resultType: java.lang.Long } }
    - { expression: .total, options: { resultType: java.lang.Double } }
    - { expression: '"12"', options: { resultType: java.lang.Integer } }
    - { expression: .paid, options: { resultType: java.lang.Boolean } }
    - { expression: .shop, options: { resultType: java.util.Map } }
    - { expression: .shop, options: { resultType: "byte[]" } }
    - { expression: ".lines[].n", options: { resultType: java.lang.Long }, differs: jq-results }
    - { expression: ".[0].a", options: { resultType: java.lang.Integer, source: kept } }
    - { expression: ". + 1", options: { resultType: java.lang.Integer, source: "header:count" } }
    - { expression: ., options: { source: "header:nope" } }

- name: conditions
  language: jq
  message: *order
  predicates:
    - .total > 10
    - .total > 100
    - .paid
    - .note
    - .none[]
    - .lines[] | select(.n == 2)
    - (.severity // "" | ascii_downcase) == "error" or .id == "A-1"
    - { expression: ".lines[] | select(.n == 10)", differs: jq-condition }
    - { expression: ".lines[].n > 100", differs: jq-condition }

- name: inputs
  language: jq
  options: { resultType: java.lang.String }
  cases:
    - { name: bytes with a BOM, message: { body: { Bytes: "\uFEFF{\"a\":\"ñ\"}\r\n" } }, expressions: [.a] }
    - { name: a map, message: { body: { Map: { a: [1, { Long: 2 }] } } }, expressions: [.a] }
    - { name: a list, message: { body: [1, 2] }, expressions: [".[1]"] }
    - { name: not JSON, message: { body: hello }, expressions: [.a] }
    - { name: no body, message: { body: null }, expressions: [.a] }

- name: in Simple
  message: *order
  expressions:
    - "${jq(.id)} of ${jq(.shop.name)}: ${jq(.lines | length)}"
    - x${jq(variable:kept,.[0].a)}
    - x${jq(.nope)}
  predicates:
    - ${jq(.total)} > 10
    - ${jq(.id)} == 'A-1'
