# Names, indexes, null-safe navigation and Java's methods.

- name: names
  message:
    body: Hi
    headers: { Order-Id: 1, a_b: 2, a.b: 3, key: a_b, "with space": 4 }
    variables: { v: 5, V: 6 }
    properties: { p: 7 }
  expressions:
    - ${in.body}
    - ${header.Order-Id}
    - ${header.order-id}
    - ${headers.a_b}
    - ${in.header.a_b}
    - ${in.headers.a_b}
    - ${header:a_b}
    - ${header[a_b]}
    - ${header['a_b']}
    - ${header.a.b}
    - ${header[a.b]}
    - ${header.with space}
    - ${header.p}
    - ${header.p.toString()}
    - ${header.${header.key}}
    - ${header[${header.key}]}
    - ${header.${body}}
    - ${header.${header.none}}
    - ${header}
    - ${header.a[b}
    - ${header.a..b}
    - ${headers.size}
    - ${headers.size()}
    - ${headers}
    - ${variable.v}
    - ${variable.V}
    - ${variables.v}
    - ${variable[v]}
    - ${variable:v}
    - ${variable.none}
    - ${variables.size}
    - ${variable.global:none}
    - ${variable.nowhere:v}
    - ${exchangeProperty.p}
    - ${exchangeProperty[p]}
    - ${exchangeProperty.P}
    - ${exchangeProperty.p.toString()}
    - ${int:header.a_b}
    - ${string:header.a_b}
    - ${long:header.none}
    - ${boolean:header.a_b}
    - ${boolean:body}
    - ${bodyType}
    - ${bodyType.name}
    - ${messageTimestamp}
    - ${stepId}
    - ${originalBody}

- name: indexes
  message:
    body: { Map: { id: 7, a.b: 1, none: null, items: [{ Map: { sku: A } }, { Map: { sku: B } }], inner: { Map: { x: y } } } }
    headers: { key: id, at: 1, list: [a, b, c], json: '{"a":1}' }
    variables: { row: { Map: { n: 2 } } }
  expressions:
    - ${body[id]}
    - ${body['id']}
    - ${body["id"]}
    - ${body[ id ]}
    - ${body[ID]}
    - ${body[a.b]}
    - ${body[inner][x]}
    - ${body[items][1][sku]}
    - ${body[items].size()}
    - ${body[items][last][sku].toLowerCase()}
    - ${body[${header.key}]}
    - ${body[items][${header.at}][sku]}
    - ${body[${header.none}]}
    - ${body.id}
    - ${body[none][x]}
    - ${body?[none][x]}
    - ${body[none]?.length()}
    - ${body?.get('none')?.length()}
    - ${body[]}
    - ${variable.row[n]}
    - ${variable.none[n]}
    - ${variable.none.size()}
    - ${header.list[0]}
    - ${header.list[3]}
    - ${header.list[-1]}
    - ${header.list[last]}
    - ${header.list[last-1]}
    - ${header.list[last-3]}
    - ${header.list[last-x]}
    - ${header.list[a]}
    - ${header.list?[3]}
    - ${header.json[a]}
    - ${header.at[0]}
    - ${header[list][0]}
    - ${header.key?.length()}

- name: String
  message:
    body: Hello World
    headers: { pad: " a ", accent: año😀x, type: mx.tienda.orden.creada, csv: "a,b,,c,,",
      n: 2, long: { Long: 2 }, quoted: "'a'", word: "null" }
  expressions:
    - ${body.length()}
    - ${body.length}
    - ${header.accent.length()}
    - ${body.size()}
    - ${body.isEmpty()}
    - ${body.empty}
    - ${body.isBlank()}
    - ${header.pad.trim()}
    - ${header.pad.trim}
    - ${header.pad.strip()}
    - ${header.pad.stripLeading()}
    - ${header.pad.stripTrailing()}
    - ${body.toUpperCase()}
    - ${body.toUpperCase}
    - ${body.toLowerCase()}
    - ${body.contains('World')}
    - ${body.contains(${header.n})}
    - ${body.startsWith('He')}
    - ${body.startsWith('llo', 2)}
    - ${body.endsWith('x')}
    - ${body.equals('Hello World')}
    - ${body.equalsIgnoreCase('hello world')}
    - ${body.compareTo('Hello')}
    - ${body.compareTo('a')}
    - ${body.indexOf('o')}
    - ${body.indexOf('o', 5)}
    - ${body.indexOf(111)}
    - ${header.csv.indexOf(',')}
    - ${header.csv.indexOf('a,b')}
    - ${header.csv.indexOf('b,,c,')}
    - ${header.accent.indexOf('x')}
    - ${body.lastIndexOf('o')}
    - ${body.lastIndexOf('o', 5)}
    - ${body.charAt(1)}.
    - ${body.charAt(20)}
    - ${body.substring(6)}
    - ${body.substring(0, 5)}
    - ${body.substring(${header.n})}
    - ${body.substring(${header.long})}
    - ${body.substring(5, 2)}
    - ${body.substring(50)}
    - ${body.substring('a')}
    - ${body.substring(a)}
    - ${body.substring()}
    - ${header.accent.substring(1, 5)}
    - ${body.concat('!')}
    - ${body.concat(x)}
    - ${body.concat(null)}
    - ${body.concat(${header.n})}
    - ${body.repeat(2)}
    - ${body.repeat(-1)}
    - ${header.type.replace('mx.tienda.orden.', '')}
    - ${body.replace(' ', '_')}
    - ${body.replace("l", "L")}
    - ${body.replace(l, L)}
    - ${header.csv.replace(',', ';')}
    - ${body.replace('l', '${header.n}')}
    - ${body.replaceAll('[lo]+', '<$0>')}
    - ${body.replaceAll('(\w+) (\w+)', '$2 $1')}
    - ${body.replaceAll('l*', '-')}
    - ${body.replaceAll('l', '$3')}
    - ${body.replaceAll('l', '$')}
    - ${body.replaceFirst('l', '\$')}
    - ${body.matches('H.*')}
    - ${body.matches('(')}
    - ${header.csv.split(',')}
    - ${header.csv.split(',', -1)}
    - ${header.csv.split(',', 2)}
    - ${header.type.split('\.')[1]}
    - ${header.type.split('.').length}
    - ${body.split('')}
    - ${body.split(' ').length}
    - ${body.split(' ').size()}
    - ${body.trim().toUpperCase().substring(1).length()}
    - ${body.toString()}
    - ${body.class.name}
    - ${body.getClass().getSimpleName()}
    - ${body.nothing()}
    - ${body.trim(}
    - ${body.}
    - ${body.length(1)}
    - ${body.substring(1,2,3)}
    - ${body.contains()}
    - ${body.substring('${header.long}')}
    - { expression: "${body.concat(${header.quoted})}", differs: arguments-stay-data }
    - { expression: "${body.concat(${header.word})}", differs: arguments-stay-data }

- name: a comma in quotes, with null as the body
  message: { body: null, headers: { s: "1,5" } }
  expressions:
    - ${header.s.replace(',', '.')}
    - ${header.s.replace(',', '')}
    - ${header.s.indexOf(',')}
    - ${header.s.replaceAll(',', '.')}

- name: a comma in quotes, with an Integer as the body
  message: { body: 5, headers: { s: "1,5" } }
  expressions:
    - ${header.s.replace(',', '.')}
    - ${header.s.replace(',', '')}
    - ${header.s.indexOf(',')}
    - ${header.s.replaceAll(',', '.')}

- name: a comma in quotes, with a Long as the body
  message: { body: { Long: 5 }, headers: { s: "1,5" } }
  expressions:
    - ${header.s.replace(',', '.')}
    - ${header.s.replace(',', '')}
    - ${header.s.indexOf(',')}
    - ${header.s.replaceAll(',', '.')}

- name: a comma in quotes, with a map as the body
  message: { body: { Map: { a: 1 } }, headers: { s: "1,5" } }
  expressions:
    - ${header.s.replace(',', '.')}
    - ${header.s.replace(',', '')}
    - ${header.s.indexOf(',')}
    - ${header.s.replaceAll(',', '.')}

- name: List
  message: { body: [a, b, a], headers: { numbers: [1, 2], one: 1 } }
  expressions:
    - ${body.size()}
    - ${body.size}
    - ${body.isEmpty()}
    - ${body.get(1)}
    - ${body.get(3)}
    - ${body.contains('b')}
    - ${header.numbers.contains(1)}
    - ${header.numbers.contains(${header.one})}
    - ${header.numbers.length}
    - ${body.indexOf('a')}
    - ${body.lastIndexOf('a')}
    - ${body.subList(1, 3)}
    - ${body.subList(2, 1)}
    - ${body.toString()}
    - ${body.add('c')} ${body}
    - ${body.add(0, 'c')} ${body}
    - ${body.set(0, 'c')} ${body}
    - ${body.remove(1)} ${body}
    - ${body.remove('a')} ${body}
    - ${body.clear()} ${body}
    - ${header.numbers.add(${header.one})} ${header.numbers}
    - ${body.length}

- name: Map
  message: { body: { Map: { a: 1, b: x, c: null } } }
  expressions:
    - ${body.size()}
    - ${body.isEmpty()}
    - ${body.get('a')}
    - ${body.get(b)}
    - ${body.getOrDefault('z', 5)}
    - ${body.getOrDefault('c', 5)}
    - ${body.containsKey('c')}
    - ${body.containsValue('x')}
    - ${body.keySet()}.
    - ${body.keySet().size()}
    - ${body.keySet()[1]}
    - ${body.keySet().get(1)}
    - ${body.values()}.
    - ${body.entrySet()}.
    - ${body.entrySet()[0].key}
    - ${body.entrySet()[0].getValue()}
    - ${body.put('a', 2)} ${body}
    - ${body.putIfAbsent('a', 2)} ${body}
    - ${body.remove('a')} ${body}
    - ${body.clear()} ${body}
    - ${body.class.simpleName}

- name: numbers and dates
  message:
    headers: { i: 5, d: 2.5, bd: { BigDecimal: "100.50" }, other: { BigDecimal: "0.125" },
      date: { Date: 1700000000123 }, bytes: { Bytes: año } }
  expressions:
    - ${header.d.intValue()}
    - ${header.d.longValue}
    - ${header.i.doubleValue()}
    - ${header.i.compareTo(6)}
    - ${header.i.toString().length()}
    - ${header.i.length()}
    - ${header.bd.scale()}
    - ${header.bd.precision()}
    - ${header.bd.signum()}
    - ${header.bd.negate()}
    - ${header.bd.negate().abs()}
    - ${header.bd.add(${header.other})}
    - ${header.bd.subtract(${header.other})}
    - ${header.bd.multiply(${header.other})}
    - ${header.bd.add(1)}
    - ${header.bd.compareTo(${header.other})}
    - ${header.bd.stripTrailingZeros()}
    - ${header.bd.toPlainString()}
    - ${header.bd.setScale(4)}
    - ${header.other.setScale(2)}
    - ${header.other.setScale(2, 4)}
    - ${header.date.time}
    - ${header.date.before(${header.date})}
    - ${header.date.after(${header.date})}
    - ${header.date.compareTo(${header.date})}
    - ${header.date.year}
    - ${header.date.month}
    - ${header.date.date}
    - ${header.date.day}
    - ${header.date.hours}
    - ${header.date.minutes}
    - ${header.date.seconds}
    - ${header.bytes.length}

- name: exceptions
  message:
    exception: { class: java.net.ConnectException, message: refused, cause: { class: java.lang.IllegalStateException, message: closed } }
  expressions:
    - ${exception.message}
    - ${exception.getMessage()}
    - ${exception.localizedMessage}
    - ${exception}.
    - ${exception.class}
    - ${exception.class.name}
    - ${exception.class.simpleName}
    - ${exception.class.canonicalName}
    - ${exception.cause.message}
    - ${exception.cause.cause.message}
    - ${exception.cause?.cause.message}
    - ${exception.statusCode}
    - ${exchangeProperty.CamelExceptionCaught.message}
    - ${exchangeProperty.CamelExceptionCaught.class.simpleName}
  predicates:
    - ${exception} is 'java.io.IOException'
    - ${exception} is 'java.lang.RuntimeException'
    - ${exception.message} contains 'fuse'
    - ${exception} contains 'fuse'

- name: no exception
  message: {}
  expressions:
    - ${exception}
    - ${exception.message}
    - ${exception.class.simpleName}
    - ${body.length()}
    - ${body[a]}
    - ${bodyType}

- name: a stored array
  message: { body: "a,b", headers: { list: [a, b] } }
  cases:
    - name: has a length
      steps: [&store { setVariable: { name: parts, simple: "${body.split(',')}" } }, log: "${variable.parts.length}", &drop { removeVariable: { name: parts } }]
    - { name: has no size, steps: [*store, log: "${variable.parts.size()}", *drop], ignore: [variables] }
    - { name: beside a list, steps: [*store, *drop, log: "${header.list.length}"] }

- name: a list with two holders
  message: { body: [a] }
  steps: [setHeader: { name: same, simple: "${body}" }, log: "${listAdd(b)}"]
