- name: unmarshal
  steps: [unmarshal: { jacksonXml: {} }, setBody: { simple: "${body}" }, marshal: { json: {} }]
  cases:
    - { message: { body: "<a><b>1</b><b>2</b></a>" } }
    - { message: { body: "<order id='7'><zone>n</zone><customer>Ana</customer><total>1.5</total><line sku='a'><units>2</units><price>3</price></line></order>" } }
    - { message: { body: "<a><c><b>1</b><d/><b>2</b><b><e>3</e></b></c></a>" } }
    - { message: { body: "<a>\n <b> x </b>\n <c>  </c>\n <d></d>\n <e/>\n</a>" } }
    - { message: { body: "<a><b k='1'>x</b><c k='1'/><d k='1'> </d><e k='1'><k>2</k></e></a>" } }
    - { message: { body: "<a><m>one <b>x</b> two <b>y</b> </m></a>" } }
    - { message: { body: "<a>text</a>" } }
    - { message: { body: "<a k='1'>text</a>" } }
    - { message: { body: "<a/>" } }
    - { message: { body: "<a> </a>" } }
    - { message: { body: "<a><b>x<!-- c -->y<![CDATA[<z>]]>&amp;&#241;<?p q?></b></a>" } }
    - { message: { body: "<p:a xmlns:p='urn:p' xmlns='urn:d'><p:b p:k='1' xml:lang='es'>x</p:b><b>y</b></p:a>" } }
    - { message: { body: "<a xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xsi:schemaLocation='x'><b xsi:nil='true'/><c xsi:nil='false'>x</c><d xsi:type='t'>y</d><e k='1' xsi:nil='true'/><f xsi:nil='true'>z</f></a>" } }
    - { message: { body: { Latin1: "<?xml version='1.0' encoding='ISO-8859-1'?><a><b>año</b></a>" } } }
    - { message: { body: "<a><a1/><b2/><c3/><d4/><e5/><f6/><g7/><h8/><i9/><j10/><k11/><l12/><m13/><año/></a>" } }
    - { message: { body: "<a><b></a>" }, differs: library-exceptions, unannounced: true }
    - { message: { body: "" }, differs: library-exceptions, unannounced: true }
    - { message: { body: null } }
    - { message: { body: "<!DOCTYPE a [<!ENTITY e 'x'>]><a><b>&e;</b></a>" }, differs: library-exceptions, unannounced: true }
    - { name: a document type, message: { body: "<!DOCTYPE a><a><b>1</b></a>" } }

- name: unmarshal to
  message: { body: "<a><zone>1</zone><customer>2</customer><b>3</b><b><c>4</c></b></a>" }
  cases:
    - { steps: [unmarshal: { jacksonXml: {} }, setBody: { simple: "${body} ${body[zone]} ${body[b][1][c]}" }] }
    - { steps: [unmarshal: { jacksonXml: { unmarshalType: java.util.Map } }, convertBodyTo: String] }
    - { steps: [unmarshal: { jacksonXml: { unmarshalType: java.util.HashMap } }, convertBodyTo: String] }
    - { steps: [unmarshal: { jacksonXml: { unmarshalType: java.util.LinkedHashMap } }, convertBodyTo: String] }
    - { steps: [unmarshal: { jacksonXml: { unmarshalType: java.lang.Object } }, convertBodyTo: String] }
    - { steps: [unmarshal: { jacksonXml: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } }, marshal: { json: {} }] }
    - { steps: [unmarshal: { jacksonXml: { useList: true } }, convertBodyTo: String], message: { body: "<a><l><b>1</b></l><l><b>2</b></l></a>" } }

- name: marshal
  steps: [unmarshal: { json: {} }, marshal: { jacksonXml: {} }]
  cases:
    - { message: { body: &json '{"id":7,"ok":true,"price":1.5,"none":null,"empty":"","text":"a<b>&\"ñ'']]>\r\n","lines":[{"sku":"a"},{"sku":"b"}],"no":[],"map":{},"deep":{"a":{"b":[1,null,[2,3]]}}}' } }
    - { name: indented, steps: [unmarshal: { json: {} }, marshal: { jacksonXml: { prettyPrint: true, contentTypeHeader: false } }], message: { body: *json } }
    - { message: { body: '[1,{"a":2},[3],null]' } }
    - { message: { body: "[]" } }
    - { message: { body: "{}" } }
    - { message: { body: '"text"' } }
    - { message: { body: "7" } }
    - { message: { body: '{"a":">b]>c>>"}' } }
    - { message: { body: '{"a":{"":"x","k":"1"}}' }, differs: xml-names }
    - { message: { body: '{"a b":1,"c><d":2}' }, differs: xml-names }
    - { message: { body: '{"a":"\u0001"}' } }
    - { name: nothing, steps: [marshal: { jacksonXml: {} }], message: { body: null } }
    - { name: other kinds, steps: [marshal: { jacksonXml: {} }], message: { body: { Map: { b: { Bytes: abc }, d: { Date: 5 }, n: { BigDecimal: "1.50" } } } } }
    - { name: a node, steps: [unmarshal: { json: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } }, marshal: { jacksonXml: {} }], message: { body: '{"a":[1,2],"b":null}' } }
    - { name: what was unmarshalled, steps: [unmarshal: { jacksonXml: {} }, marshal: { jacksonXml: {} }], message: { body: "<a><b>1</b></a>" } }
