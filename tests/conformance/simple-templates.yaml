# Templates, escapes, and the operators that give a value.

- name: text
  message: { body: Hi, headers: { n: 5, d: 2.5, e: "", l: [1, 2], m: { Map: { a: 1, b: null } } } }
  expressions:
    - plain text
    - ${body}
    - ${body}!
    - $simple{body}
    - ${header.n}
    - ${header.n}000
    - ${header.none}
    - a${header.none}b
    - ${header.none}${header.none}
    - ${header.l}.
    - ${header.m}.
    - ${body}}
    - '{"a": ${header.n}}'
    - '[${join(",")}]}'
    - a\nb\tc\rd
    - a\}b
    - a\\nb
    - a\b
    - a\
    - $body
    - $ {body}
    - $${body}
    - ${header.n} == 5
    - "${header.n} > 1 ? 'a' : 'b'"
    - "'${body}'"
    - año ${body}
    - ${null}
    - a${null}
    - ${}
    - ${body
    - ${ body }
    - ${Body}
    - ${bodyy}
    - ${nothing}
    - ${property.a}
    - ${body == 'Hi'}
    - ${nothing(${body})}
    - ${uppercase(${nothing})}
    - ${nullable}

- name: increments
  message: { body: Hi, headers: { n: 5, d: 2.5, e: "", l: [1, 2], m: { Map: { a: 1, b: null } } } }
  expressions:
    - ${header.n}++
    - ${header.n}--
    - ${header.d}++
    - ${body}++
    - ${header.none}++
    - ${header.n}++ left
    - ${header.n}++x
    - n++
    - ${header.n} ++
    - ${header.l}++
  predicates:
    - ${header.n}++ == 6
    - ${header.n}++
    - ${header.n} == ${header.n}++

- name: elvis
  message:
    body: Hi
    headers: { zero: 0, long: { Long: 0 }, "no": false, text: "false", blank: " ",
      list: [], map: { Map: {} } }
  expressions:
    - "${body} ?: 'd'"
    - "${header.none} ?: 'd'"
    - '${header.none} ?: "d"'
    - "${header.zero} ?: 'd'"
    - "${header.long} ?: 'd'"
    - "${header.no} ?: 'd'"
    - "${header.text} ?: 'd'"
    - "${header.blank} ?: 'd'"
    - "${header.list} ?: 'd'"
    - "${header.map} ?: 'd'"
    - "${header.none} ?: 5"
    - "${header.none} ?: null"
    - "${header.none} ?: true"
    - "${header.none} ?: ${body}"
    - "${header.none} ?: ${header.zero} ?: 'last'"
    - "Dear ${header.none} ?: 'you'"
    - "${header.none} ?: 'a' b"
    - "${header.none} ?: ${body} b"
    - "${header.none} ?: d"
    - ${header.none}?:'d'
    - "${header.none ?: 'd'}"
    - "${header.none} ?: 'a ${body}'"
    - "what ?: 'd'"
  predicates:
    - "${header.none} ?: true"
    - "${header.none} ?: 'Hi' == 'Hi'"

- name: ternary
  message: { body: Hi, headers: { n: 5 }, variables: { a: x } }
  expressions:
    - "${variable.a == 'x' ? 'p' : 'q'}"
    - "${variable.a == 'y' ? 'p' : 'q'}"
    - "${variable.a == 'y' ? 'p' : ${variable.a} == 'x' ? 'q' : 'r'}"
    - "${variable.a == 'y' ? 'p' : variable.a == 'z' ? 'q' : 'r'}"
    - "${header.n > 1 ? header.n : body}"
    - "${header.n > 9 ? header.n : ${body}}"
    - "${header.n > 1 ? null : 'q'}"
    - "${header.n > 1 ? 1 : 2}"
    - "${header.n > 1 ? true : false}"
    - "${header.n > 1 ? '${body}' : 'q'}"
    - '${header.n > 1 ? "a:b" : ''q?''}'
    - "${${header.n} > 1 && ${body} == 'Hi' ? 'p' : 'q'}"
    - "${header.n > 1 && body == 'Hi' ? 'p' : 'q'}"
    - "${header.n ? 'p' : 'q'}"
    - "${${header.n} ? 'p' : 'q'}"
    - ${header.n > 1?'p':'q'}
    - "${header.n in '4,5' ? 'p' : 'q'}"
    - "${header.none == null ? 'p' : 'q'}"
    - ${header.n > 1 ? 'p'}
    - "is ${header.n range '1..9' ? 'in' : 'out'}."
  predicates:
    - "${header.n > 1 ? 'p' : 'q'} == 'p'"
    - "${header.n} > 1 ? true : false"
    - "${header.n} > 9 ? 'yes' : 'false'"
    - ${header.n} > 1 ? true
    - "${${header.n} > 1 ? 'p' : 'q'} == 'p'"
    - "${header.n > 9 ? 'p' : ${body}} == 'Hi'"

- name: chains
  message: { body: " Hi there ", headers: { a: x } }
  expressions:
    - ${trim()} ~> ${uppercase()}
    - ${trim()} ~> ${uppercase()} ~> ${length()}
    - ${header.a} ~> ${concat($param,$param)}
    - ${header.none} ~> ${size()}
    - ${header.none} ?~> ${size()}
    - ${header.a} ~> ${uppercase()} and ${body}
    - ${header.a}~> ${uppercase()}
    - ${header.a} ~>${uppercase()}
    - a ~> b
    - "~> ${body}"
    - "${header.none} ?~> ${trim()} ?: 'd'"
    - ${header.a} ~> 'b'
  predicates:
    - ${trim()} ~> ${uppercase()} == 'HI THERE'

- name: options
  message: { body: " 5 ", headers: { n: 5, t: "${header.n}", j: '{"a":[1,2]}' } }
  expressions:
    - { expression: "${body}", options: { trimResult: true } }
    - { expression: "${header.t}", options: { nested: true } }
    - { expression: "${header.t}", options: { nested: false } }
    - { expression: "${header.j}", options: { pretty: true } }
    - { expression: "${header.n}", options: { resultType: String } }
    - { expression: "${header.n}", options: { resultType: java.lang.Long } }
    - { expression: "${body}", options: { resultType: Integer } }
    - { expression: "${header.n} > 1", options: { resultType: Boolean } }
    - { expression: "${header.n} > 9", options: { resultType: boolean } }
    - { expression: "true", options: { resultType: Boolean } }
    - { expression: "yes", options: { resultType: Boolean } }
    - { expression: "42", options: { resultType: int } }
    - { expression: "${header.none}", options: { resultType: int } }
    - { expression: "${header.none}", options: { resultType: Integer } }
    - { expression: "2.5", options: { resultType: Double } }
    - { expression: "2.5", options: { resultType: java.math.BigDecimal } }
    - { expression: "x", options: { resultType: Object } }
    - { expression: "x", options: { resultType: Nothing } }
    - { expression: "${header.n}", options: { resultType: Boolean }, differs: boolean-result }

- name: init blocks
  message: { body: " hi ", headers: { n: 20 } }
  expressions:
    - "$init{\n  $min := 18;\n  $minimum := 'Hello ${body}';\n}init$\n$min $minimum ${variable.min}"
    - "$init{\n  // a comment\n  $n := ${header.n};\n}init$\n$n"
    - "$init{\n  $d := ${header.none} ?: 'none';\n}init$\n$d"
    - "$init{\n  $clean ~:= ${trim()} ~> ${uppercase()};\n}init$\n$clean() ${clean(' a ')} ${function(clean)} ${function(clean,${header.n})}"
    - "$init{\n  $min = 18;\n}init$\n$min"
  predicates:
    - "$init{\n  $min := 18;\n}init$\n${header.n} > $min"
    - "$init{\n  $min := 30;\n}init$\n${header.n} > $min"

- name: Java's objects
  message: { body: Hi }
  expressions: ["${camelContext.name}", "<${exchange.pattern}>", "${body.hashCode()}", "${bodyAs(java.lang.Float)}"]

- name: needs a JVM
  message: { body: Hi }
  expressions:
    - { expression: "${body.matches('(?x) H i')}", unsupported: true }
