- name: mappings
  steps: [{ to: "jsonata:file:<dir>/m?inputType=JsonString&outputType=JsonString" }]
  message:
    headers: { kept: 1 }
    body: >-
      {"id":"A*1","note":null,"round":210.0,"wide":9007199254740993,"rows":[["A","x"],["B","y"]],
      "lines":[{"sku":"a","n":3,"price":0.1},{"sku":"ñ","n":7,"price":0.7}]}
  cases:
    - { name: a path, files: { m: 'lines.sku' } }
    - { name: nothing, files: { m: 'nope' } }
    - { name: absent keys, files: { m: '{"a": nope, "b": note, "c": $sum(nope)}' } }
    - { name: whole numbers, files: { m: '[$count(lines), $sum(lines.n), 4 / 2, 1e10, $round(2.5), $number("2.0"), -0]' } }
    - { name: doubles, files: { m: '[lines.(n * price), 1 / 3, 0.0001, 12345678.5, 1e21]' } }
    - { name: rounding, files: { m: '[$round(1.005, 2), $round(4.8999999999999995, 2), $round(0.125, 2), $floor(-1.5)]' } }
    - { name: numbers as text, files: { m: '[$string(round), $string(1 / 3), round & "", $formatNumber(4.9, "0.00"), $formatNumber(7, "00")]' } }
    - { name: text, files: { m: '[$replace(id, /[*~>]/, " "), $pad(id, 5), $pad(id, -5, "0"), $substring(id, -1), $trim(" a  b "), $split(id, "*")]' } }
    - { name: the parent, files: { m: '[lines.{"order": %.id, "sku": sku}]' } }
    - { name: computed keys, files: { m: '$merge($map(lines, function($l, $i) { {$l.sku: $i} }))' } }
    - { name: comparing with nothing, files: { m: '[nope = 1, nope != 1, $exists(note), "a" in lines.sku]' } }
    - { name: recursion, files: { m: '( /* n! */ $f := function($n) { $n < 2 ? 1 : $n * $f($n - 1) }; [1..5].$f($) )' } }
    - { name: a transform, files: { m: '$ ~> |lines|{"n": n + 1, "x": nope}, ["price"]| ~> |nope|{"a": 1}| ~> $lookup("lines")' } }
    - { name: a tail call keeps its sequence, files: { m: '( $f := function($k) { $filter(rows, function($r) { $r[0] = $k }) }; $f("A")[0] )' } }
    - { name: a variable unwraps its sequence, files: { m: '( $m := $filter(rows, function($r) { $r[0] = "A" }); [$m[0], $count($m)] )' } }
    - { name: mapped lists stay nested, files: { m: '$map(lines, function($l) { [$l.sku, $l.n] })' } }
    - { name: time and chance, files: { m: '[$millis() = $toMillis($now()), $length($now("[Y0001]")), $random() < 1, $sort($shuffle([1, 2, 3]))]' } }
    - { name: saved on Windows, files: { m: "{\r\n  \"año\": id\r\n}\r\n" } }
    - { name: a long id, files: { m: '{"id": wide}' } }
    - { name: a long id as text, files: { m: '[$string(wide), "id " & wide]' } }
    - { name: a whole double, files: { m: round } }
    - { name: whole doubles copied and computed, files: { m: '{"a": round, "b": round * 1, "c": $round(round, 2), "d": lines[0].{"e": %.round}, "f": $sift($, function($v) { $v = 210 })}' } }
    - { name: a whole double through a variable, files: { m: '($r := round; {"a": $r})' } }
    - { name: a whole double that is passed on, files: { m: '[round, round > 1 ? round : 0, round = 210 ? round : 0, [round][0], $lookup($, "round"), $append(round, 1), $map([round], function($n) { $n }), $sort([round, 1.5]), $distinct([round, round]), $single([round], function($n) { true }), $reduce([round, 1], function($a, $n) { $a }), function($n) { $n }(round), round ~> $lookup("x"), nope ?? round, *[$ = 210]]' } }
    - { name: a whole double that is computed, files: { m: '[210, round + 0, -(-round), $sum(round), $max([round]), $min([round]), $average([round]), $abs(round), $floor(round), $ceil(round), $number(round), $power(round, 1), round ~> $round(), round.$round()]' } }
    - name: long ids that round to one double
      message: { body: '{"a":9007199254740993,"b":9007199254740992,"c":9007199254740994}' }
      cases:
        - { name: are copied, files: { m: '[a, b, c, a & "/" & b & "/" & c]' } }
        - { name: are compared, files: { m: '[a = b, a > b, a < c]' }, differs: jsonata-long-numbers }
    - { name: a longer id as text, message: { body: "1234567890123456789" }, files: { m: '{"k" & $: "id " & $}' } }
    - { name: an error, files: { m: '$error("no " & id)' }, keep: [messages] }
    - { name: a word is no number, files: { m: '$number(id)' } }
    - { name: empty text is no number, files: { m: '$number("")' } }
    - { name: an object is no number, files: { m: '$number(lines[0])' } }
    - { name: a wrong type, files: { m: '1 + id' } }
    - { name: division by zero, files: { m: '1 / 0' } }
    - { name: a mistake, files: { m: '{"a": 1 +}' }, differs: checked-at-load }
    - { name: no JSON, files: { m: '$' }, message: { body: hello } }
    - { name: a string as the root, files: { m: '$ & "!"' }, message: { body: '"hi"' } }
    - { name: a list as the root, files: { m: '[$[0], $count($), a]' }, message: { body: '[{"a":1},{"a":2}]' } }

- name: options
  files: { m: '{"n": a, "all": [a]}' }
  message: { body: { Map: { a: 1 } }, headers: { CamelJsonataResourceUri: a + 1 } }
  cases:
    - { name: from a map, steps: [{ to: "jsonata:file:<dir>/m?outputType=JsonString" }] }
    - { name: pretty, steps: [{ to: "jsonata:file:<dir>/m?outputType=JsonString&prettyPrint=true" }] }
    - name: to a tree
      steps:
        - to: jsonata:file:<dir>/m
        - log: ${body}
        - setHeader: { name: n, jsonpath: $.n }
        - marshal: { json: {} }
    - name: a tree is split
      files: { m: '[{"n": a}, "x"]' }
      steps:
        - to: jsonata:file:<dir>/m
        - split: { simple: "${body}", steps: [{ log: "${body} ${body.size()}" }] }
        - setBody: { simple: "${body.get(0).get('n')}" }
        - convertBodyTo: { type: java.lang.Long }
    - { name: text is not parsed, message: { body: '{"a":1}' }, steps: [{ to: "jsonata:file:<dir>/m?outputType=JsonString" }] }
    - { name: bytes are refused, message: { body: { Bytes: "{}" } }, steps: [{ to: "jsonata:file:<dir>/m" }] }
    - { name: from a header, steps: [{ to: "jsonata:file:<dir>/m?outputType=JsonString&allowTemplateFromHeader=true" }] }
    - { name: a missing file, steps: [{ to: "jsonata:file:<dir>/nope" }], differs: checked-at-load }
