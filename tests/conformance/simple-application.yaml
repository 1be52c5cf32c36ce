# Simple's view of the JVM's properties and of Java's constants.

- name: sys
  expressions:
    - ${sys.file.separator}
    - ${sys.line.separator}
    - ${sys.path.separator}
    - ${sys.file.encoding}
    - ${sys.none}
    - { expression: "${sys.java.class.version}", unsupported: true }

- name: type
  expressions:
    - ${type:org.apache.camel.Exchange.FILE_NAME}
    - ${type:org.apache.camel.Exchange.NONE}
    - ${type:java.lang.Integer.MAX_VALUE}
    - ${type:java.lang.Long.MIN_VALUE}
    - ${type:java.lang.Boolean.TRUE}
    - ${type:java.nio.charset.StandardCharsets.UTF_8}
    - ${type:java.lang.Math.PI}
    - { expression: "${type:java.lang.Thread.MAX_PRIORITY}", unsupported: true }

- name: digests
  message: { body: hello }
  expressions:
    - ${hash(${body},SHA3-224)}
    - ${hash(${body},SHA3-256)}
    - ${hash(${body},SHA3-384)}
    - ${hash(${body},SHA3-512)}
    - ${hash(${body},SHA-512/256)}

- name: messageHistory
  steps: [setBody: { simple: "${messageHistory(false)}" }]
  mask: [' +\d+\n']
  differs: exception-text

- name: jq's constant
  language: jq
  options: { resultType: java.lang.String }
  message: { body: '{"id": 1}' }
  expressions:
    - .country // constant(norway)
    - .c = constant(no_way2)
    - { expression: '.c = constant("x")', differs: jq-constant }
    - .c = constant(length)
    - { expression: .c = constant(1), differs: jq-constant }
    - '"constant(a)"'

- name: a sort in JSONata
  files: { by-price.jsonata: "items^(>price).sku", prices.jsonata: "$sort(items.price)", own.jsonata: "$sort(items, function($a, $b) { $a.price > $b.price }).sku" }
  message: { body: '{"items": [{"sku": "a", "price": 19.9}, {"sku": "b", "price": 5}]}' }
  cases:
    - { steps: [to: &by-price "jsonata:file:<dir>/by-price.jsonata?inputType=JsonString&outputType=JsonString"], differs: jsonata-sort }
    - { steps: [to: "jsonata:file:<dir>/prices.jsonata?inputType=JsonString&outputType=JsonString"], differs: jsonata-sort }
    - steps: [to: "jsonata:file:<dir>/own.jsonata?inputType=JsonString&outputType=JsonString"]
    - { name: of whole numbers, steps: [to: *by-price], message: { body: '{"items": [{"sku": "a", "price": 1}, {"sku": "b", "price": 5}]}' } }
