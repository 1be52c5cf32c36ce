- beans:
    - name: broker
      type: org.apache.qpid.jms.JmsConnectionFactory
      properties: { remoteURI: "{{url}}", username: "{{user}}", password: "{{password}}" }
    - name: transactions
      type: org.springframework.jms.connection.JmsTransactionManager
      properties: { connectionFactory: "#bean:broker" }

# Commits `count` copies of the body to `queue` at once.
- from:
    uri: platform-http:/fill
    steps:
      - transacted: {}
      - setExchangePattern: { pattern: InOnly }
      - setVariable: { name: count, header: count }
      - setVariable: { name: queue, header: queue }
      - convertBodyTo: { type: String }
      - removeHeaders: { pattern: "*" }
      - loop:
          variable: count
          steps:
            - setHeader: { name: CamelJmsDestinationName, variable: queue }
            - to: jms:unread
