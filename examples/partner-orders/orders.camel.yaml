# Takes a partner's orders from SFTP, checks them, asks an OAuth2 API about the customer, stores them in
# S3 and queues them. The warehouse gets each one by FTP, and a note by MQTT. A bad order is reported
# by mail. While a server is down the order waits, so it may be handled twice and is never lost.
#
#   ssh-keyscan partner.example > known_hosts    # then check the key with the partner
#   SFTP_PASSWORD=… CRM_SECRET=… arriero run . --observe    # application.properties has the rest
#   arriero get

- beans:
    - name: broker
      type: org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory
      properties: {brokerURL: "{{broker.url}}", user: "{{broker.user}}", password: "{{broker.password}}"}

- onException:
    exception: [org.apache.camel.ValidationException]
    handled: {constant: true}
    steps:
      - setBody: {simple: "${exception.message}"}
      - to: direct:reject

- route:
    id: intake
    from:
      uri: sftp://{{sftp.address}}
      parameters:
        password: RAW({{sftp.password}})
        knownHostsFile: known_hosts
        strictHostKeyChecking: "yes"
        include: .*\.json
        move: ${exchangeProperty.outcome}/${file:onlyname}
      steps:
        - convertBodyTo: {type: String}
        - to: json-validator:file:order.schema.json
        - setVariable: {name: id, jsonpath: $.id}
        - setVariable: {name: customerId, jsonpath: $.customer}
        - setVariable: {name: order, simple: "${body}"}
        - toD:
            uri: "{{crm.url}}/customers/${variable.customerId}"
            parameters:
              httpMethod: GET
              okStatusCodeRange: 200-200,404-404
              oauth2TokenEndpoint: "{{crm.tokenUrl}}"
              oauth2ClientId: shop
              oauth2ClientSecret: RAW({{crm.secret}})
              oauth2CacheTokens: true
        - choice:
            when:
              - simple: ${header.CamelHttpResponseCode} == 404
                steps:
                  - setBody: {simple: "There is no customer ${variable.customerId}."}
                  - to: direct:reject
            otherwise:
              steps:
                - to: direct:accept

- route:
    id: accept
    from:
      uri: direct:accept
      steps:
        - setBody:
            jq: '{order: (variable("order") | fromjson), address: .address} | tojson'
        - convertBodyTo: {type: String}
        - removeHeaders: {pattern: "*", excludePattern: "CamelFile*"}
        # An order that comes again replaces its own object.
        - setHeader: {name: CamelAwsS3Key, simple: "${variable.id}.json"}
        - to: aws2-s3:{{archive.bucket}}
        - to: {uri: "jms:{{broker.queue}}", pattern: InOnly}
        - setProperty: {name: outcome, constant: accepted}

- route:
    id: reject
    from:
      uri: direct:reject
      steps:
        - setHeader: {name: Subject, simple: "The order in ${file:onlyname} was rejected"}
        - to:
            uri: smtp://{{mail.server}}
            parameters: {from: "{{mail.from}}", to: "{{mail.to}}", useHeaderSubject: true}
        - setProperty: {name: outcome, constant: rejected}

- route:
    id: warehouse
    # After these tries the broker delivers it again, and in the end keeps it as a dead letter.
    errorHandler:
      defaultErrorHandler:
        redeliveryPolicy: {maximumRedeliveries: 5, redeliveryDelay: 5000}
    from:
      uri: jms:{{broker.queue}}?transacted=true
      steps:
        - setVariable: {name: id, jsonpath: $.order.id}
        - to:
            uri: ftp://{{warehouse.address}}
            parameters:
              password: RAW({{warehouse.password}})
              passiveMode: true
              binary: true
              fileName: ${variable.id}.json
              tempPrefix: part-
        - setBody: {variable: id}
        - to: paho-mqtt5:{{warehouse.topic}}
