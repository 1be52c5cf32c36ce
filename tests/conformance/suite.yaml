# The suite's own means, each used once.

- name: values
  message:
    body: { Map: { a: [1, true, null], b: { Long: 5 } } }
    headers: { price: { BigDecimal: "100.50" }, ratio: 1.5, big: { BigInteger: "12345678901234567890" }, at: { Date: 86400000 } }
    variables: { text: { Bytes: año }, raw: { Latin1: año } }
    exception: { class: java.lang.IllegalStateException, message: outer, cause: { class: java.io.IOException, message: inner } }
  expressions:
    - ${body}
    - ${header.price}
    - ${header.ratio}
    - ${header.big}
    - ${header.at}
    - ${variable.text}
    - ${variable.raw}
    - ${exception}
    - ${exchangeId}
    - ${nothing}
    - { language: header, expression: ratio }
    - { expression: "${header.ratio}", options: { resultType: java.lang.String } }
  predicates:
    - ${header.ratio} == 1.5

- name: a failed call is retried
  routes:
    - errorHandler: { defaultErrorHandler: { redeliveryPolicy: { maximumRedeliveries: 1, redeliveryDelay: 1 } } }
  steps:
    - to: http://<peer>/orders
  peer: [{ status: 500 }, { body: accepted }]
  message: { body: order 1 }

- name: a broken call
  steps: [{ to: "http://<peer>/orders" }]
  message: { body: order 1 }
  cases:
    - peer: [{ cut: close }]
    - peer: [{ cut: reset }]
    - { peer: [{ cut: body, body: accepted }], differs: http-broken-reply }
    - steps: [{ to: "http://<closed>/orders" }]

- name: a request is answered
  routes:
    - from: { uri: "platform-http:/echo", steps: [{ setBody: { simple: "${body} at ${header.CamelHttpUrl}" } }] }
  script:
    - request: { path: /echo, headers: { X-Tag: [a, b] }, body: año }

- name: a dropped file is copied
  routes:
    - from: { uri: "file:<dir>/in?initialDelay=0&delay=10", steps: [{ to: "file:<dir>/out" }] }
  script:
    - write: { in/a.txt: { Latin1: año } }
    - wait: { file: in/.camel/a.txt }

- name: a row is written
  database: { setup: "create table note (id int, text text)", queries: [select * from note] }
  steps:
    - transacted: {}
    - to: "sql:insert into note values (:#id, null)"
  message: { headers: { id: 1 } }
