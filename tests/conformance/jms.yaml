# Each case reads back what it sends. Camel uses Qpid's client, unless a case declares another.

- name: messages
  jms: true
  properties: &qpid
    camel.beans.factory: "#class:org.apache.qpid.jms.JmsConnectionFactory"
    camel.beans.factory.remoteURI: amqp://<jms>
    camel.beans.factory.username: <user>
    camel.beans.factory.password: <password>
  mask: &ids ["ID:[0-9a-zA-Z:-]+", "Camel-[0-9A-Za-z<>-]+"]
  steps: [to: "jms:<topic>"]
  cases:
    - name: a message comes back with JMS's headers
      routes:
        - from:
            uri: jms:queue:<topic>
            steps: &all-headers
              - log: ${body} ${body.class.name} ${exchange.pattern} ${headers.size()} [${header.note}] [${header.order-id}]
              - log: ${header.JMSMessageID} ${header.JMSDestination} [${header.JMSType}] [${header.JMSCorrelationID}] [${header.JMSXGroupID}]
              - log: ${header.JMSDeliveryMode} ${header.JMSPriority} ${header.JMSExpiration} ${header.JMSRedelivered} ${header.JMSTimestamp} ${header.CamelMessageTimestamp}
      script:
        - send: { pattern: InOnly, body: piñata, headers: { note: año, JMSType: order, JMSCorrelationID: c-1, JMSXGroupID: g } }
        - wait: { logs: 3 }

    - name: bodies of each kind
      routes:
        - from: { uri: "jms:<topic>", steps: [log: "[${body}] ${body?.class?.simpleName}"] }
      script:
        - send: { pattern: InOnly, body: { Bytes: hi } }
        - send: { pattern: InOnly, body: "" }
        - send: { pattern: InOnly, body: null }
        - wait: { logs: 3 }

    - name: a map keeps the kinds of its values
      routes:
        - from: { uri: "jms:<topic>", steps: [log: "${body[a]} ${body[a].class.name} ${body[b].class.name} ${body[c]} ${body[d]} ${body.size()}"] }
      script:
        - send: { pattern: InOnly, body: { Map: { a: 1, b: { Long: 2 }, c: ñ, d: 1.5 } } }
        - wait: { logs: 1 }

    - name: a number or a list is no message
      script:
        - send: { pattern: InOnly, body: 7 }
        - send: { pattern: InOnly, body: [1, 2] }

    - name: the kind of message can be chosen
      steps: [to: "jms:<topic>?jmsMessageType=Text", to: "jms:<topic>?jmsMessageType=Bytes"]
      routes:
        - from: { uri: "jms:<topic>", steps: [log: "${body} ${body.class.simpleName}"] }
      script:
        - send: { pattern: InOnly, body: { Bytes: año } }
        - send: { pattern: InOnly, body: "7" }
        - send: { pattern: InOnly, body: x, headers: { CamelJmsMessageType: Bytes } }
        - wait: { logs: 6 }

    - name: a null body can be refused
      steps: [to: "jms:<topic>?allowNullBody=false"]
      script: [send: { pattern: InOnly, body: null }]

    - name: headers of each kind
      routes:
        - from:
            uri: jms:<topic>
            steps:
              - log: ${header.a.class.name} ${header.b.class.name} ${header.c.class.name} ${header.d.class.name} ${header.e.class.name}
              - removeHeaders: { pattern: "JMS*" }
              - log: ${headers.size()} ${header.a} ${header.b} ${header.c} ${header.d} ${header.e} ${header[order-id.x]} ${header[org.apache.camel.x]} ${header.traceparent}
      script:
        - send:
            pattern: InOnly
            body: a
            headers: { a: 258, b: { Long: -2 }, c: 1.5, d: true, e: { BigDecimal: "1.50" }, f: { Bytes: hi }, g: [1], h: null, order-id.x: "1", CamelMine: x, org.apache.camel.x: y, traceparent: 00-a-b-01 }
        - wait: { logs: 2 }

    - name: credentials stay out of a message
      differs: jms-credentials
      routes:
        - from: { uri: "jms:<topic>", steps: [log: "[${header.Authorization}]"] }
      script:
        - send: { pattern: InOnly, body: a, headers: { Authorization: Basic YTpi } }
        - wait: { logs: 1 }

    - name: priority, persistence and expiry
      steps:
        - to: jms:<topic>
        - to: jms:<topic>?preserveMessageQos=true
        - to: jms:<topic>?priority=7&deliveryPersistent=false&timeToLive=600000
        - to: jms:<topic>?priority=7&explicitQosEnabled=false
        - to: jms:<topic>?deliveryMode=1&replyTo=answers
      unordered: [logs]
      routes:
        - from:
            uri: jms:<topic>?disableReplyTo=true
            steps:
              - setHeader: { name: expires, simple: { expression: "${header.JMSExpiration} > 0", resultType: java.lang.Boolean } }
              - log: ${header.JMSPriority} ${header.JMSDeliveryMode} ${header.expires} [${header.JMSReplyTo}]
      script:
        - send: { pattern: InOnly, body: a, headers: { JMSPriority: 2, JMSDeliveryMode: 1 } }
        - wait: { logs: 5 }

    - name: a header names another destination
      routes:
        - from: { uri: "jms:<topic>.other", steps: [log: "${body} at ${header.JMSDestination}"] }
      script:
        - send: { pattern: InOnly, body: a, headers: { CamelJmsDestinationName: <topic>.other } }
        - wait: { logs: 1 }

    - name: a failed send keeps that header
      differs: jms-redelivered-destination
      steps: [to: "jms:<topic>?allowNullBody=false"]
      script: [send: { pattern: InOnly, body: null, headers: { CamelJmsDestinationName: other } }]

    - name: message data is part of a name
      steps: &dynamic [toD: "jms:<topic>.${body}"]
      routes: [from: { uri: "jms:<topic>.eu-1", steps: [log: "${body}"] }]
      script: [send: { pattern: InOnly, body: eu-1 }, wait: { logs: 1 }]

    - name: message data names no other queue
      differs: broker-address
      steps: *dynamic
      script: [send: { pattern: InOnly, body: "eu::other" }]

    - name: the id of the sent message
      steps: [to: "jms:<topic>?includeSentJMSMessageID=true"]
      script: [send: { pattern: InOnly, body: a }]

    - name: a selector picks messages
      unordered: [logs]
      routes:
        - from: { uri: "jms:<topic>", parameters: { selector: "total > 10 AND kind = 'it''s'" }, steps: [log: "large ${body}"] }
        - from: { uri: "jms:<topic>", parameters: { selector: "total <= 10" }, steps: [log: "small ${body}"] }
      script:
        - send: { pattern: InOnly, body: a, headers: { total: 11, kind: other } }
        - send: { pattern: InOnly, body: b, headers: { total: 11, kind: "it's" } }
        - send: { pattern: InOnly, body: c, headers: { total: 3 } }
        - wait: { logs: 2 }

    - name: each subscriber of a topic gets the message
      unordered: [logs]
      steps: [to: "jms:topic:<topic>"]
      routes:
        - from: { uri: "jms:topic:<topic>", steps: [log: "one ${body} ${header.JMSDestination}"] }
        - from: { uri: "jms:topic:<topic>?clientId=<topic>&durableSubscriptionName=two", steps: [log: "two ${body}"] }
        - from: { uri: "jms:topic:<topic>?subscriptionShared=true&subscriptionName=<topic>&concurrentConsumers=2", steps: [log: "three ${body}"] }
      script:
        - wait: { millis: 2000 }
        - send: { pattern: InOnly, body: a }
        - wait: { logs: 3 }

    - name: a send that the broker forbids
      steps: [doTry: { steps: [to: "jms:forbidden"], doCatch: &catch [{ exception: [jakarta.jms.JMSException], steps: [log: "${exception.class.name}"] }] }]
      ignore: &caught [CamelExceptionCaught]
      script: [send: { pattern: InOnly, body: a }]

- name: request and reply
  jms: true
  properties: *qpid
  mask: *ids
  routes:
    - from:
        uri: jms:<topic>
        steps:
          - log: ${exchange.pattern} ${header.JMSCorrelationID}
          - setHeader: { name: seen, constant: "yes" }
          - removeHeader: { name: dropped }
          - setBody: { simple: "re ${body}" }
  ignore: [JMSDestination, JMSReplyTo, JMSExpiration]
  message: { body: a, headers: { kept: 1, dropped: 2 } }
  cases:
    - { name: through a temporary queue, steps: [to: "jms:<topic>"] }
    - name: with the route's own correlation id
      steps: [to: "jms:<topic>"]
      message: { body: a, headers: { JMSCorrelationID: mine } }
    - name: through a shared queue
      steps: [to: "jms:<topic>?replyTo=<topic>.replies&receiveTimeout=100"]
      message: { body: a, headers: { JMSCorrelationID: mine } }
    - { name: through an exclusive queue, steps: [to: "jms:<topic>?replyTo=<topic>.replies&replyToType=Exclusive"] }
    - { name: by the message's id, steps: [to: "jms:<topic>?useMessageIDAsCorrelationID=true"] }
    - { name: nobody answers, steps: [to: "jms:<topic>.nobody?requestTimeout=300"] }
    - name: no reply is asked for
      steps: [to: "jms:<topic>?disableReplyTo=true"]
      script: [send: { body: a }, wait: { logs: 1 }]
    - name: a consumer names where its replies go
      steps: [to: "jms:<topic>.in"]
      routes:
        - from: { uri: "jms:<topic>.in?replyTo=<topic>.out", steps: [setBody: { simple: "re ${body}" }] }
        - from: { uri: "jms:<topic>.out", steps: [log: "${body} ${header.JMSCorrelationID}"] }
      script: [send: { pattern: InOnly, body: a, headers: { JMSCorrelationID: mine } }, wait: { logs: 1 }]

- name: failures
  jms: true
  properties: *qpid
  mask: *ids
  steps: [to: "jms:<topic>"]
  cases:
    - name: a failed message comes again
      differs: jms-failed-message
      routes:
        - from:
            uri: jms:<topic>
            steps: &fails-once
              - log: ${body} ${header.JMSRedelivered} ${header.JMSXDeliveryCount}
              - filter: { simple: "${header.JMSRedelivered} == false", steps: [throwException: { exceptionType: java.io.IOException, message: full }] }
      script: &one-try [send: { pattern: InOnly, body: a }, wait: { logs: 1 }, wait: { millis: 2000 }]

    - name: with automatic acknowledgement written, it is given up
      routes: [from: { uri: "jms:<topic>?acknowledgementModeName=AUTO_ACKNOWLEDGE", steps: *fails-once }]
      script: *one-try

    - name: with the client's acknowledgement, it comes again
      routes: [from: { uri: "jms:<topic>?acknowledgementModeName=CLIENT_ACKNOWLEDGE", steps: *fails-once }]
      script: [send: { pattern: InOnly, body: a }, wait: { logs: 2 }]

    - name: the sends of a transacted consumer are undone with its message
      routes:
        - from:
            uri: jms:<topic>?transacted=true
            steps:
              - setBody: { simple: "try ${header.JMSXDeliveryCount}" }
              - to: jms:<topic>.out
              - filter: { simple: "${body} == 'try 1'", steps: [throwException: { exceptionType: java.io.IOException, message: full }] }
              - filter: { simple: "${body} == 'try 2'", steps: [rollback: { markRollbackOnly: true }] }
        - from: &out { uri: "jms:<topic>.out", steps: [log: "${body}"] }
      script: [send: { pattern: InOnly, body: a }, wait: { log: try 3 }]

    - name: a send inside a database's transaction is undone with its message
      database: { kind: sqlite, setup: CREATE TABLE tries (n int), queries: [SELECT n FROM tries] }
      routes:
        - from:
            uri: jms:<topic>?transacted=true
            steps:
              - transacted: {}
              - setBody: { simple: "try ${header.JMSXDeliveryCount}" }
              - to: sql:INSERT INTO tries VALUES (:#JMSXDeliveryCount)
              - to: jms:<topic>.out
              - filter: { simple: "${body} == 'try 1'", steps: [throwException: { exceptionType: java.io.IOException, message: full }] }
        - from: *out
      script: [send: { pattern: InOnly, body: a }, wait: { log: try 2 }]

    - name: a database's manager on the endpoint
      unsupported: true
      database: { kind: sqlite }
      routes: [from: { uri: "jms:<topic>?transactionManager=#transactions", steps: [log: a] }]
      script: []

    - name: a transacted step sends all or nothing
      steps:
        - transacted: {}
        - to: jms:<topic>.out
        - filter: { simple: "${body} == 'bad'", steps: [throwException: { exceptionType: java.io.IOException, message: full }] }
        - to: jms:<topic>.out
      routes:
        - beans:
            - { name: transactions, type: org.springframework.jms.connection.JmsTransactionManager, properties: { connectionFactory: "#bean:own" } }
            - { name: own, type: org.apache.qpid.jms.JmsConnectionFactory, constructors: { 0: <user>, 1: <password>, 2: "amqp://<jms>" } }
        - from: *out
      properties: {}
      script: [send: { pattern: InOnly, body: bad }, send: { pattern: InOnly, body: good }, wait: { logs: 2 }]

    - name: a wrong password
      properties: { <<: *qpid, camel.beans.factory.password: guess }
      steps: &guarded [doTry: { steps: [to: "jms:<topic>"], doCatch: *catch }]
      ignore: *caught
      script: [send: { pattern: InOnly, body: a }]

    - name: no broker
      steps: *guarded
      ignore: *caught
      properties: { <<: *qpid, camel.beans.factory.remoteURI: "amqp://<closed>" }
      script: [send: { pattern: InOnly, body: a }]

    - name: no broker, with a test at the start
      properties: { <<: *qpid, camel.beans.factory.remoteURI: "amqp://<closed>" }
      routes: [from: { uri: "jms:<topic>?testConnectionOnStartup=true", steps: [log: a] }]

- name: other components and factories
  jms: true
  mask: *ids
  script: [send: { pattern: InOnly, body: a, headers: { order-id: 1 } }, wait: { logs: 3 }]
  cases:
    - name: Artemis's factory in a pool
      properties:
        camel.beans.artemis: "#class:org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory"
        camel.beans.artemis.brokerURL: tcp://<jms>
        camel.beans.artemis.user: <user>
        camel.beans.artemis.password: <password>
        camel.beans.pool: "#class:org.messaginghub.pooled.jms.JmsPoolConnectionFactory"
        camel.beans.pool.connectionFactory: "#bean:artemis"
        camel.beans.pool.maxSessionsPerConnection: 500
        camel.component.jms.connection-factory: "#bean:pool"
      steps: [to: "jms:<topic>"]
      routes: [from: { uri: "jms:<topic>", steps: *all-headers }]

    - name: amqp
      properties: *qpid
      steps: [to: "amqp:queue:<topic>"]
      routes: [from: { uri: "amqp:queue:<topic>", steps: *all-headers }]

    - name: sjms
      properties: *qpid
      steps: [to: "sjms:<topic>"]
      routes: [from: { uri: "sjms:<topic>?messageSelector=order_HYPHEN_id=1", steps: *all-headers }]

    - name: sjms, request and reply
      properties: *qpid
      steps: [to: "sjms:<topic>", removeHeaders: { pattern: "JMS*" }]
      routes: [from: { uri: "sjms:<topic>", steps: [setBody: { simple: "re ${body}" }] }]
      script: [send: { body: a }]

    - name: sjms with no broker
      properties: { <<: *qpid, camel.beans.factory.remoteURI: "amqp://<closed>" }
      steps: [doTry: { steps: [to: "sjms:<topic>"], doCatch: *catch }]
      ignore: *caught
      script: [send: { pattern: InOnly, body: a }]

    - { name: a producer with no factory, steps: [to: "jms:<topic>"], script: [send: { pattern: InOnly, body: a }] }
    - { name: a consumer with no factory, routes: [from: { uri: "jms:<topic>", steps: [log: a] }], script: [] }
    - { name: no name, properties: *qpid, routes: [from: { uri: "jms:queue:", steps: [log: a] }], script: [] }
    - { name: Java objects, unsupported: true, properties: *qpid, steps: [to: "jms:<topic>?jmsMessageType=Object"], script: [] }
