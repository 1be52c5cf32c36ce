- name: text
  language: xpath
  message: &order
    body: >-
      <?xml version="1.0"?><order id="A-1" xmlns:t="urn:tax"><!-- paid --><shop>Año &amp; <![CDATA[<día>]]></shop>
      <line sku="b" n="10"><price>8</price></line><line sku="a" n="2"><price>1.25</price><note/></line>
      <t:vat t:rate="16">3</t:vat><count>7</count></order>
    headers: { wanted: a, least: 5, hostile: "x' or '1'='1", other: "<a>1</a>" }
    variables: { kept: b }
  options: { resultType: java.lang.String }
  expressions:
    - /order/@id
    - /order/shop
    - /order/shop/text()
    - //line[2]/price
    - //line[last()]/@sku
    - //line[@n > 5]/@sku
    - //price
    - //nope
    - //comment()
    - //note/ancestor::*[1]/preceding-sibling::line/@sku
    - (//price | //count)[3]
    - //*[local-name()='vat']/@*
    - concat(name(//*[. = 3]), ' ', namespace-uri(//*[. = 3]))
    - count(//line)
    - sum(//price) div 2
    - 7 mod -2 + round(2.5) + floor(-1.5)
    - 1 div 0
    - number(//shop)
    - translate(substring-after(/order/@id, 'A'), '-', '+')
    - normalize-space('  a  b ')
    - string-length(substring(//shop, 2, 2))
    - boolean(//note) and not(//nope)
    - //line[@sku = $wanted]/@n
    - //line[@sku = $kept]/@n
    - //line[@n > $in:least]/@sku
    - count(//line[@sku = $hostile])
    - concat('[', $nope, ']')
    - //line[@sku = in:header('wanted')]/@n
    - function:simple('${header.wanted}!')
    - /order/line[1
    - upper-case(//shop)
    - //x:vat
    - { expression: /a, options: { resultType: java.lang.String, source: "header:other" } }
    - { expression: /order/@id, options: { resultType: java.lang.String, documentType: org.xml.sax.InputSource }, unsupported: true }

- name: types
  language: xpath
  message: *order
  expressions:
    - { expression: //count, options: { resultType: java.lang.Integer } }
    - { expression: //count, options: { resultType: java.lang.Long } }
    - { expression: count(//line), options: { resultType: java.lang.Integer } }
    - { expression: sum(//price), options: { resultType: java.lang.Double } }
    - { expression: sum(//price), options: { resultType: java.lang.Integer } }
    - { expression: //shop, options: { resultType: java.lang.Integer } }
    - { expression: //note, options: { resultType: java.lang.Boolean } }
    - { expression: //count, options: { resultQName: NUMBER } }
    - { expression: //count, options: { resultQName: STRING } }
    - { expression: //nope, options: { resultQName: BOOLEAN } }
    - { expression: //nope, options: { resultQName: NODE } }
    - { expression: count(//line), differs: library-exceptions, unannounced: true }
  predicates:
    - /order/line
    - /order/nope
    - //line/@n > 5
    - /order/@id = 'B'
    - $wanted = 'a'

- name: nodes
  message: *order
  cases:
    - name: as text
      steps:
        - log: "${xpath(//line)}|${xpath(//price/text())}|${xpath(//@sku)}|${xpath(//nope)}|${xpath(header:other,/a/text())}"
    - name: split
      steps:
        - split:
            xpath: /order/line | //*[local-name() = 'vat']
            steps:
              - log: ${body}
              - setBody: { xpath: { expression: "concat(name(/*), /line/@sku)", resultType: java.lang.String } }
              - log: ${body}
    - { name: the whole, steps: [{ setBody: { xpath: "/*/line[2]" } }, { convertBodyTo: java.lang.String }] }
    - name: namespaces
      steps:
        - setBody:
            xpath: { expression: "//v:vat/@v:rate", resultType: java.lang.String, namespace: [{ key: v, value: "urn:tax" }] }
    - name: namespaces as a map
      steps: [{ setBody: { xpath: { expression: "//v:vat", resultType: java.lang.String, namespace: { v: "urn:tax" } } } }]
    - name: a default namespace
      message: { body: '<a xmlns="urn:a"><b q="&lt;&quot;">1 &gt; 0<c xmlns=""/></b></a>' }
      steps: [{ log: "${xpath(/*/*)}|${xpath(/a)}" }]
    - { name: CDATA, steps: [{ log: "${xpath(//shop)}" }] }
    - { name: the text beside CDATA, steps: [{ split: { xpath: //shop/text(), steps: [log: "${body}"] } }] }

- name: inputs
  language: xpath
  options: { resultType: java.lang.String }
  cases:
    - { name: bytes with a BOM, message: { body: { Bytes: "\uFEFF<a>ñ\r\n</a>\r\n" } }, expressions: [/a] }
    - { name: Latin-1, message: { body: { Latin1: '<?xml version="1.0" encoding="ISO-8859-1"?><a>ñ</a>' } }, expressions: [/a] }
    - { name: not XML, message: { body: hello }, expressions: [/a] }
    - { name: cut short, message: { body: "<a><b>" }, expressions: [/a] }
    - { name: no body, message: { body: null }, expressions: [/a] }
    - { name: an entity, message: { body: '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>' }, expressions: [/a] }

- name: an external entity is not read
  files: { secret.txt: hidden }
  message: { body: '<!DOCTYPE a [<!ENTITY e SYSTEM "file://<dir>/secret.txt">]><a>&e;</a>' }
  steps: [{ log: "${xpath(/a/text())}" }]
