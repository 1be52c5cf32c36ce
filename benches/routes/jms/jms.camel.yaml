- beans:
    - name: artemis
      type: org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory
      properties: { brokerURL: "{{url}}", user: "{{user}}", password: "{{password}}" }
    # Without a pool, Camel would connect for each message.
    - name: pool
      type: org.messaginghub.pooled.jms.JmsPoolConnectionFactory
      properties: { connectionFactory: "#bean:artemis" }

- from:
    uri: jms:{{side}}-read?connectionFactory=#pool
    steps:
      - to: log:progress?groupSize={{read}}

- from:
    uri: jms:{{side}}-relay?connectionFactory=#pool
    steps:
      - to: jms:{{side}}-out?connectionFactory=#pool
      - to: log:progress?groupSize={{relayed}}
