# The Java methods of each kind of value, beyond those of simple-paths.yaml.

- name: String
  message: { body: "  Hello, World\n   bye" }
  expressions:
    - ${body.compareToIgnoreCase('  HELLO')}
    - ${body.intern()}
    - ${body.codePointAt(2)}
    - ${body.codePointAt(99)}
    - ${body.codePointBefore(3)}
    - ${body.codePointCount(0,4)}
    - ${body.indent(2)}
    - ${body.indent(-2)}
    - ${body.subSequence(2,4)}
    - ${body.stripIndent()}
    - ${body.contentEquals('x')}
    - ${body.getBytes()}
    - ${body.getBytes().length}
    - ${body.getBytes('UTF-16')}
    - ${body.getBytes('nope')}
    - ${body.bytes}
    - ${body.lines().count()}
    - ${body.lines().toList()}
    - ${body.chars().count()}
    - { expression: "${body.toCharArray().length}", unsupported: true }
    - ${body.regionMatches(2,'Hello',0,5)}
    - ${body.hashCode()}
    - ${body.Length}
    - { expression: "${body.valueOf(5)}", unsupported: true }

- name: a pattern
  message: { body: "%s is %5s%%%n", headers: { one: "<%-4s>", whole: "%05d", real: "%.2f", escapes: "a\\tb\\101", n: 42, x: 1.005 } }
  expressions:
    - ${body.formatted('x')}
    - ${header.one.formatted('x')}
    - ${header.whole.formatted(${header.n})}
    - ${header.whole.formatted('x')}
    - ${header.real.formatted(${header.x})}
    - ${header.escapes.translateEscapes()}

- name: numbers
  message: { body: 7.5, headers: { n: 300, ok: true, big: { BigInteger: "12" } } }
  expressions:
    - ${body.isNaN()}
    - ${body.isInfinite()}
    - ${body.floatValue()}
    - ${header.n.shortValue()}
    - ${header.n.isNaN()}
    - ${header.ok.booleanValue()}
    - ${header.ok.compareTo(false)}
    - ${header.big.add(${header.big})}
    - ${header.big.negate()}
    - ${header.big.pow(2)}
    - ${header.big.divide(${header.big})}
    - ${header.big.signum()}
    - { expression: "${header.n.toHexString(255)}", unsupported: true }
    - ${bodyAs(float)}
    - ${bodyAs(java.lang.Short)}

- name: BigDecimal
  message: { body: { BigDecimal: "10.50" }, headers: { four: { BigDecimal: "4" }, three: { BigDecimal: "0.9" }, zero: { BigDecimal: "0" } } }
  expressions:
    - ${body.divide(${header.four})}
    - ${body.divide(${header.three})}
    - ${body.divide(${header.zero})}
    - ${body.divide(${header.three},2,4)}
    - ${body.remainder(${header.four})}
    - ${body.pow(2)}
    - ${body.max(${header.four})}
    - ${body.min(${header.four})}
    - ${body.movePointLeft(2)}
    - ${body.movePointRight(3)}
    - ${body.toBigInteger()}
    - ${body.unscaledValue()}
    - ${body.intValueExact()}
    - { expression: "${body.ulp()}", unsupported: true }

- name: List
  message: { body: [b, a, b], headers: { more: [a, c] } }
  expressions:
    - ${body.iterator().next()} ${body}
    - ${body.iterator().hasNext()} ${body}
    - ${body.listIterator().next()} ${body}
    - ${body.toArray().length} ${body}
    - ${body.toArray()[1]} ${body}
    - ${body.containsAll(${header.more})} ${body}
    - ${body.addAll(${header.more})} ${body}
    - ${body.removeAll(${header.more})} ${body}
    - ${body.retainAll(${header.more})} ${body}
    - ${body.clone()} ${body}
    - ${body.stream().count()} ${body}
    - ${body.sort(null)} ${body}
    - { expression: "${body.getFirst()} ${body}", unsupported: true }

- name: Map
  message: { body: { Map: { id: 42, who: { Map: { name: Ana } }, tags: [a] } }, headers: { more: { Map: { id: 1, vip: true } } } }
  expressions:
    - ${body.replace('id', 1)} ${body}
    - ${body.replace('no', 1)} ${body}
    - ${body.putAll(${header.more})} ${body}
    - ${body.clone()} ${body}
    - ${body.keySet().iterator().next()} ${body}
    - ${body.keySet().toArray()[0]} ${body}
    - ${body.keySet().containsAll(${body[tags]})} ${body}
    - ${body.entrySet().iterator().next().key} ${body}
    - ${body.values().iterator().next()} ${body}
    - ${body[who].put('vip', true)} ${body}
    - ${body[tags].add('b')} ${body}
    - ${body.get('who').clear()} ${body}
    - { expression: "${body.keySet().remove('id')} ${body}", unsupported: true }

- name: Date
  message: { body: { Date: 1700000000123 } }
  expressions:
    - ${body.toGMTString()}
    - ${body.toInstant().toString()}
    - ${body.toInstant().toEpochMilli()}
    - ${body.toInstant().epochSecond}
    - ${body.toInstant().plusSeconds(60).toString()}
    - ${body.getTimezoneOffset()}
    - ${body.clone()}
    - ${body.toLocaleString()}

- name: JsonNode
  message: { body: '{"id":42,"total":19.90,"vip":true,"note":null,"code":"7","items":[{"sku":"A1"},{"sku":"B2"}],"a/b":1}' }
  expressions:
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').asInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').asInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').intValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').asInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').asLong()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('vip').asInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').asInt(5)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').asDouble()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').doubleValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').decimalValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').floatValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').numberValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').longValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').bigIntegerValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('vip').asBoolean()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').asBoolean()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').asBoolean(true)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').booleanValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').textValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').textValue()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('note').asText()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('note').asText('none')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('no').asText()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('no').asText('none')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('no').path('x').isMissingNode()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('no')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('no').asInt(3)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').asText}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').textValue}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).path('items').path(1).path('sku').asText()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').get(0)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').get('0')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get(0)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get(id)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).at('/items/1/sku')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).at('/a~1b')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).at('/no').isMissingNode()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).at('no')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).has('note')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).hasNonNull('note')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).required('id')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).required('no')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).findValue('sku')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).findValue('no')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).findPath('no').isMissingNode()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).findValues('sku')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).findValuesAsText('sku')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).fieldNames().next()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).elements().next()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').iterator().next()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).fields().next()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).fields().next().value}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).properties().size()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).size()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).size}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).isEmpty()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isEmpty()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).isObject()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).isArray()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).array}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).isContainerNode()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isValueNode()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('note').isNull()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isNumber()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isLong()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').isIntegralNumber()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').isDouble()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('total').isFloatingPointNumber()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').isTextual()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('vip').isBoolean()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').canConvertToInt()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).getNodeType()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').toString()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').toPrettyString()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').toPrettyString()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).deepCopy().size()}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).put('a','b').get('a')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).put('a',5).get('a')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).put('a',true).get('a')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).remove('id')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').remove(0)}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('items').add('x')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).putNull('id').get('id')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('id').put('a','b')}>
    - <${bodyAs(com.fasterxml.jackson.databind.JsonNode).get('code').length()}>
    - { expression: "<${bodyAs(com.fasterxml.jackson.databind.JsonNode).traverse()}>", unsupported: true, mask: ["(?s).+"] }

- name: the exchange
  message: { body: hi, headers: { n: "5" }, properties: { p: 1 }, variables: { v: 2 } }
  expressions:
    - ${exchange.getIn().getHeader('n')}
    - ${exchange.getMessage().getBody()}
    - ${exchange.getIn().getBody(String.class)}
    - ${exchange.getIn().getBody(java.lang.String)}
    - ${exchange.getIn().getHeader('n', Integer.class)}
    - ${exchange.getIn().getHeader('no', 'none')}
    - ${exchange.in.body}
    - ${exchange.message.body}
    - ${exchange.getIn().headers[n]}
    - ${exchange.getIn().hasHeaders()}
    - ${exchange.getIn().messageId.length()}
    - ${exchange.exchangeId.length()}
    - <${exchange.pattern}>
    - ${exchange.getProperty('p')}
    - ${exchange.properties[p]}
    - ${exchange.getProperty('no', 'none')}
    - ${exchange.getVariable('v')}
    - ${exchange.variables}
    - ${exchange.getException()}
    - ${exchange.failed}
    - ${exchange.transacted}
    - ${exchange.rollbackOnly}
    - ${exchange.fromRouteId}
    - ${exchange.context.name}
    - ${exchange?.exchangeId.length()}
    - ${exchange.nope}
    - { expression: "${exchange.setProperty('a', 1)}", unsupported: true }
    - { expression: "${exchange.fromEndpoint}", unsupported: true }
    - ${camelContext.name}
    - ${camelContext.getName()}
    - ${camelContext.version}
    - ${messageAs(org.apache.camel.Message).getBody()}

- name: an exception
  message: { exception: { class: org.springframework.dao.DuplicateKeyException, message: outer, cause: { class: java.sql.SQLException, message: inner } } }
  expressions:
    - ${exception.rootCause.message}
    - ${exception.mostSpecificCause.message}
    - ${exception.cause.rootCause}
    - ${exception.cause.nextException}
    - ${exception.suppressed.length}
    - ${exception.class.package.name}
    - ${exception.class.packageName}
    - { expression: "${exception.class.methods}", unsupported: true, mask: ["(?s).+"] }
    - ${exception.originalMessage}
    - { expression: "${exception.stackTrace[0]}", unsupported: true, mask: ["(?s).+"] }
    - ${exception.cause.SQLState}
