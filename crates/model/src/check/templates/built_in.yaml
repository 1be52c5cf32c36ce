# The Kamelets that work with no set-up. Each takes the parameters of its namesake in Camel's catalog.

- routeTemplate:
    id: timer-source
    parameters:
      - { name: message }
      - { name: period, defaultValue: 1000 }
      - { name: repeatCount, required: false }
      - { name: contentType, defaultValue: text/plain }
    from:
      uri: timer:tick
      parameters: { period: "{{period}}", repeatCount: "{{?repeatCount}}" }
      steps:
        - setBody: { constant: "{{message}}" }
        - setHeader: { name: Content-Type, constant: "{{contentType}}" }

- routeTemplate:
    id: cron-source
    parameters:
      - { name: schedule }
      - { name: message }
    from:
      uri: cron:tick
      parameters: { schedule: "{{schedule}}" }
      steps:
        - setBody: { constant: "{{message}}" }

- routeTemplate:
    id: webhook-source
    parameters:
      - { name: subpath, defaultValue: webhook }
    from:
      uri: "platform-http:/{{subpath}}"
      steps:
        - to: kamelet:sink

- routeTemplate:
    id: http-source
    parameters:
      - { name: url }
      - { name: period, defaultValue: 10000 }
      - { name: contentType, defaultValue: application/json }
    from:
      uri: timer:fetch
      parameters: { period: "{{period}}" }
      steps:
        - setHeader: { name: Accept, constant: "{{contentType}}" }
        - to: "{{url}}"

- routeTemplate:
    id: http-sink
    parameters:
      - { name: url }
      - { name: method, defaultValue: POST }
    from:
      uri: kamelet:source
      steps:
        - removeHeader: CamelHttpUri
        - setHeader: { name: CamelHttpMethod, constant: "{{method}}" }
        - to: "{{url}}"

- routeTemplate:
    id: rest-openapi-sink
    parameters:
      - { name: specification }
      - { name: operation }
      - { name: host, required: false }
      - { name: basePath, required: false }
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "rest-openapi:{{specification}}#{{operation}}"
            parameters: { host: "{{?host}}", basePath: "{{?basePath}}" }

- routeTemplate:
    id: log-sink
    parameters:
      - { name: loggerName, defaultValue: log-sink }
      - { name: level, defaultValue: INFO }
      - { name: multiline, defaultValue: false }
      - { name: showBody, defaultValue: true }
      - { name: showBodyType, defaultValue: true }
      - { name: showExchangePattern, defaultValue: true }
      - { name: showHeaders, defaultValue: false }
      - { name: showProperties, defaultValue: false }
      - { name: showStreams, defaultValue: false }
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "log:{{loggerName}}"
            parameters:
              level: "{{level}}"
              multiline: "{{multiline}}"
              showBody: "{{showBody}}"
              showBodyType: "{{showBodyType}}"
              showExchangePattern: "{{showExchangePattern}}"
              showHeaders: "{{showHeaders}}"
              showProperties: "{{showProperties}}"
              showStreams: "{{showStreams}}"

- routeTemplate:
    id: log-action
    parameters:
      - { name: loggerName, defaultValue: log-action }
      - { name: level, defaultValue: INFO }
      - { name: multiline, defaultValue: false }
      - { name: showBody, defaultValue: true }
      - { name: showBodyType, defaultValue: true }
      - { name: showExchangePattern, defaultValue: true }
      - { name: showHeaders, defaultValue: false }
      - { name: showProperties, defaultValue: false }
      - { name: showStreams, defaultValue: false }
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "log:{{loggerName}}"
            parameters:
              level: "{{level}}"
              multiline: "{{multiline}}"
              showBody: "{{showBody}}"
              showBodyType: "{{showBodyType}}"
              showExchangePattern: "{{showExchangePattern}}"
              showHeaders: "{{showHeaders}}"
              showProperties: "{{showProperties}}"
              showStreams: "{{showStreams}}"

- routeTemplate:
    id: kafka-sink
    parameters:
      - { name: topic }
      - { name: bootstrapServers }
      - { name: saslAuthType, required: false }
      - { name: saslUsername, required: false }
      - { name: saslPassword, required: false }
    from:
      uri: kamelet:source
      steps:
        - choice:
            when:
              - simple: "${header.key}"
                steps: [setHeader: { name: CamelKafkaKey, header: key }]
              - simple: "${header.ce-key}"
                steps: [setHeader: { name: CamelKafkaKey, header: ce-key }]
        - choice:
            when:
              - simple: "${header.partition-key}"
                steps: [setHeader: { name: CamelKafkaPartitionKey, header: partition-key }]
              - simple: "${header.ce-partitionkey}"
                steps: [setHeader: { name: CamelKafkaPartitionKey, header: ce-partitionkey }]
        - to:
            uri: "kafka:{{topic}}"
            parameters:
              brokers: "{{bootstrapServers}}"
              saslAuthType: "{{?saslAuthType}}"
              saslUsername: "{{?saslUsername}}"
              saslPassword: "{{?saslPassword}}"

- routeTemplate:
    id: kafka-source
    parameters:
      - { name: topic }
      - { name: bootstrapServers }
      - { name: saslAuthType, required: false }
      - { name: saslUsername, required: false }
      - { name: saslPassword, required: false }
      - { name: consumerGroup, required: false }
      - { name: autoOffsetReset, defaultValue: latest }
      - { name: autoCommitEnable, defaultValue: true }
      - { name: allowManualCommit, defaultValue: false }
    from:
      uri: "kafka:{{topic}}"
      parameters:
        brokers: "{{bootstrapServers}}"
        saslAuthType: "{{?saslAuthType}}"
        saslUsername: "{{?saslUsername}}"
        saslPassword: "{{?saslPassword}}"
        groupId: "{{?consumerGroup}}"
        autoOffsetReset: "{{autoOffsetReset}}"
        autoCommitEnable: "{{autoCommitEnable}}"
        allowManualCommit: "{{allowManualCommit}}"
        headerDeserializer: "#class:org.apache.camel.component.kafka.serde.ToStringKafkaHeaderDeserializer"
      steps:
        - to: kamelet:sink

- routeTemplate:
    id: mqtt-sink
    parameters:
      - { name: topic }
      - { name: brokerUrl }
      - { name: username, required: false }
      - { name: password, required: false }
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "paho:{{topic}}"
            parameters:
              brokerUrl: "{{brokerUrl}}"
              userName: "{{?username}}"
              password: "{{?password}}"

- routeTemplate:
    id: mqtt-source
    parameters:
      - { name: topic }
      - { name: brokerUrl }
      - { name: username, required: false }
      - { name: password, required: false }
      - { name: clientId, defaultValue: mqtt-source }
    from:
      uri: "paho:{{topic}}"
      parameters:
        brokerUrl: "{{brokerUrl}}"
        clientId: "{{clientId}}"
        userName: "{{?username}}"
        password: "{{?password}}"
      steps:
        - to: kamelet:sink

- routeTemplate:
    id: mqtt5-sink
    parameters:
      - { name: topic }
      - { name: brokerUrl }
      - { name: username, required: false }
      - { name: password, required: false }
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "paho-mqtt5:{{topic}}"
            parameters:
              brokerUrl: "{{brokerUrl}}"
              userName: "{{?username}}"
              password: "{{?password}}"

- routeTemplate:
    id: mqtt5-source
    parameters:
      - { name: topic }
      - { name: brokerUrl }
      - { name: username, required: false }
      - { name: password, required: false }
      - { name: clientId, defaultValue: mqtt-source }
    from:
      uri: "paho-mqtt5:{{topic}}"
      parameters:
        brokerUrl: "{{brokerUrl}}"
        clientId: "{{clientId}}"
        userName: "{{?username}}"
        password: "{{?password}}"
      steps:
        - to: kamelet:sink

- routeTemplate:
    id: postgresql-sink
    parameters:
      - { name: serverName }
      - { name: serverPort, defaultValue: 5432 }
      - { name: databaseName }
      - { name: username }
      - { name: password }
      - { name: query }
    beans:
      - name: pool
        type: org.apache.commons.dbcp2.BasicDataSource
        properties:
          url: "jdbc:postgresql://{{serverName}}:{{serverPort}}/{{databaseName}}"
          username: "{{username}}"
          password: "{{password}}"
    from:
      uri: kamelet:source
      steps:
        - unmarshal: { json: {} }
        - to: { uri: sql, parameters: { query: "{{query}}", dataSource: "#{{pool}}" } }

- routeTemplate:
    id: postgresql-source
    parameters:
      - { name: serverName }
      - { name: serverPort, defaultValue: 5432 }
      - { name: databaseName }
      - { name: username }
      - { name: password }
      - { name: query }
      - { name: consumedQuery, required: false }
      - { name: delay, defaultValue: 500 }
    beans:
      - name: pool
        type: org.apache.commons.dbcp2.BasicDataSource
        properties:
          url: "jdbc:postgresql://{{serverName}}:{{serverPort}}/{{databaseName}}"
          username: "{{username}}"
          password: "{{password}}"
    from:
      uri: sql
      parameters:
        query: "{{query}}"
        dataSource: "#{{pool}}"
        onConsume: "{{?consumedQuery}}"
        delay: "{{delay}}"
      steps:
        - marshal: { json: {} }

- routeTemplate:
    id: mariadb-sink
    parameters:
      - { name: serverName }
      - { name: serverPort, defaultValue: 3306 }
      - { name: databaseName }
      - { name: username }
      - { name: password }
      - { name: query }
    beans:
      - name: pool
        type: org.apache.commons.dbcp2.BasicDataSource
        properties:
          url: "jdbc:mariadb://{{serverName}}:{{serverPort}}/{{databaseName}}"
          username: "{{username}}"
          password: "{{password}}"
    from:
      uri: kamelet:source
      steps:
        - unmarshal: { json: {} }
        - to: { uri: sql, parameters: { query: "{{query}}", dataSource: "#{{pool}}" } }

- routeTemplate:
    id: mariadb-source
    parameters:
      - { name: serverName }
      - { name: serverPort, defaultValue: 3306 }
      - { name: databaseName }
      - { name: username }
      - { name: password }
      - { name: query }
      - { name: consumedQuery, required: false }
      - { name: delay, defaultValue: 500 }
    beans:
      - name: pool
        type: org.apache.commons.dbcp2.BasicDataSource
        properties:
          url: "jdbc:mariadb://{{serverName}}:{{serverPort}}/{{databaseName}}"
          username: "{{username}}"
          password: "{{password}}"
    from:
      uri: sql
      parameters:
        query: "{{query}}"
        dataSource: "#{{pool}}"
        onConsume: "{{?consumedQuery}}"
        delay: "{{delay}}"
      steps:
        - marshal: { json: {} }

- routeTemplate:
    id: set-body-action
    parameters:
      - { name: value }
    from:
      uri: kamelet:source
      steps:
        - setBody: { simple: "{{value}}" }

- routeTemplate:
    id: insert-header-action
    parameters:
      - { name: name }
      - { name: value }
    from:
      uri: kamelet:source
      steps:
        - setHeader: { name: "{{name}}", simple: "{{value}}" }

- routeTemplate:
    id: drop-header-action
    parameters:
      - { name: name }
    from:
      uri: kamelet:source
      steps:
        - removeHeader: "{{name}}"

- routeTemplate:
    id: drop-headers-action
    parameters:
      - { name: pattern }
      - { name: excludePattern, required: false }
    from:
      uri: kamelet:source
      steps:
        - removeHeaders: { pattern: "{{pattern}}", excludePattern: "{{?excludePattern}}" }

- routeTemplate:
    id: json-serialize-action
    from:
      uri: kamelet:source
      steps:
        - marshal: { json: {} }

- routeTemplate:
    id: json-deserialize-action
    from:
      uri: kamelet:source
      steps:
        - unmarshal: { json: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } }
        - removeHeader: Content-Type

- routeTemplate:
    id: delay-action
    parameters:
      - { name: milliseconds }
    from:
      uri: kamelet:source
      steps:
        - delay: { constant: "{{milliseconds}}" }

- routeTemplate:
    id: throttle-action
    parameters:
      - { name: messages }
      - { name: timePeriod, defaultValue: 1000 }
    from:
      uri: kamelet:source
      steps:
        - throttle: { constant: "{{messages}}", timePeriodMillis: "{{timePeriod}}" }

- routeTemplate:
    id: simple-filter-action
    parameters:
      - { name: expression }
    from:
      uri: kamelet:source
      steps:
        # As in the catalog, what matches is dropped.
        - filter: { simple: "{{expression}}", steps: [stop: {}] }

- routeTemplate:
    id: topic-name-matches-filter-action
    parameters:
      - { name: regex }
    from:
      uri: kamelet:source
      steps:
        - filter: { simple: "${header.CamelKafkaTopic} !regex '{{regex}}'", steps: [stop: {}] }

- routeTemplate:
    id: has-header-filter-action
    parameters:
      - { name: name }
      - { name: value, defaultValue: "" }
    from:
      uri: kamelet:source
      steps:
        - setProperty: { name: hasHeaderFilterActionValue, constant: "{{value}}" }
        - filter: { simple: "${header[{{name}}]} == null", steps: [stop: {}] }
        - filter:
            simple: "${exchangeProperty.hasHeaderFilterActionValue} != '' && ${header[{{name}}]} != ${exchangeProperty.hasHeaderFilterActionValue}"
            steps: [stop: {}]

- routeTemplate:
    id: is-tombstone-filter-action
    from:
      uri: kamelet:source
      steps:
        - filter: { simple: "${body} == null || ${body} == ''", steps: [stop: {}] }

- routeTemplate:
    id: predicate-filter-action
    parameters:
      - { name: expression }
    from:
      uri: kamelet:source
      steps:
        - filter: { jsonpath: "$[?(!({{expression}}))]", steps: [stop: {}] }

- routeTemplate:
    id: jsonata-action
    parameters:
      - { name: template }
    from:
      uri: kamelet:source
      steps:
        - to: "jsonata:{{template}}"

- routeTemplate:
    id: mustache-template-action
    parameters:
      - { name: template }
    from:
      uri: kamelet:source
      steps:
        - to: "mustache:{{template}}"

# The actions on fields leave the same exchange properties as those of the catalog. They give JSON
# back as text only to a message that says it is JSON.

- routeTemplate:
    id: hoist-field-action
    parameters:
      - { name: field }
    from:
      uri: kamelet:source
      steps:
        - filter:
            simple: &is-json "${header.Content-Type} == 'application/json'"
            steps: [&read { unmarshal: { json: { unmarshalType: com.fasterxml.jackson.databind.JsonNode } } }]
        - setProperty: { name: field, constant: "{{field}}" }
        - &write { marshal: { json: {} } }
        - setBody: { jq: '{(property("field")): .}' }
        - *write

- routeTemplate:
    id: extract-field-action
    parameters:
      - { name: field }
      - { name: headerOutput, defaultValue: false }
      - { name: headerOutputName, defaultValue: none }
      - { name: strictHeaderCheck, defaultValue: false }
      - { name: trimField, defaultValue: false }
    from:
      uri: kamelet:source
      steps:
        - &read-json { filter: { simple: *is-json, steps: [setProperty: { name: deserialized, constant: "true" }, *read] } }
        - setVariable: { name: kameletField, jq: '.["{{field}}"]' }
        - unmarshal: { variableSend: kameletField, variableReceive: kameletField, allowNullBody: true, json: {} }
        - setVariable: { name: kameletHeader, constant: "{{headerOutputName}}" }
        - filter:
            simple: "${variable.kameletHeader} =~ 'none'"
            steps: [setVariable: { name: kameletHeader, constant: CamelKameletsExtractFieldName }]
        - choice:
            when:
              - simple: "${val({{headerOutput}})} == false"
                steps: &as-body [setBody: { variable: kameletField }]
              - simple: "${val({{strictHeaderCheck}})} == true && ${header[{{headerOutputName}}]} != null"
                steps: *as-body
              - simple: "${val({{strictHeaderCheck}})} == true && ${val({{headerOutputName}})} =~ 'none' && ${header.CamelKameletsExtractFieldName} != null"
                steps: *as-body
            otherwise:
              steps: [setHeader: { name: "${variable.kameletHeader}", variable: kameletField }]
        - removeVariable: kameletField
        - removeVariable: kameletHeader
        - setProperty: { name: trimField, constant: "{{trimField}}" }
        - filter: { simple: "${exchangeProperty.trimField} == 'false' && ${exchangeProperty.deserialized} == 'true'", steps: [*write] }

- routeTemplate:
    id: insert-field-action
    parameters:
      - { name: field }
      - { name: value }
    from:
      uri: kamelet:source
      steps:
        - *read-json
        - setVariable: { name: kameletValue, simple: "{{value}}" }
        - setBody: { jq: 'if type == "array" then . + [variable("kameletValue")] else .["{{field}}"] = variable("kameletValue") end' }
        - removeVariable: kameletValue
        - &write-json { filter: { simple: "${exchangeProperty.deserialized} == 'true'", steps: [*write] } }

- routeTemplate:
    id: drop-field-action
    parameters:
      - { name: field }
    from:
      uri: kamelet:source
      steps:
        - *read-json
        - setBody: { jq: 'if type == "object" then del(.["{{field}}"]) else . end' }
        - *write-json

- routeTemplate:
    id: mask-field-action
    parameters:
      - { name: fields }
      - { name: replacement }
    from:
      uri: kamelet:source
      steps:
        - *read-json
        - setProperty: { name: fields, constant: "{{fields}}" }
        - setProperty: { name: replacement, constant: "{{replacement}}" }
        - filter:
            jq: '. as $all | any(property("fields") | split(",")[]; $all[.] | type | . == "boolean" or . == "object" or . == "array")'
            steps: [throwException: { exceptionType: java.lang.IllegalArgumentException, message: Only text and numbers can be masked }]
        - setBody:
            jq: >-
              reduce (property("fields") | split(",")[]) as $field (.;
              if .[$field] == null then .
              elif (.[$field] | type) == "number" then .[$field] = (property("replacement") | tonumber)
              else .[$field] = property("replacement") end)
        - *write-json

- routeTemplate:
    id: replace-field-action
    parameters:
      - { name: renames }
      - { name: enabled, defaultValue: all }
      - { name: disabled, defaultValue: none }
    from:
      uri: kamelet:source
      steps:
        - *read-json
        - setProperty: { name: enabled, constant: "{{enabled}}" }
        - setProperty: { name: disabled, constant: "{{disabled}}" }
        - setProperty: { name: renames, constant: "{{renames}}" }
        - setBody:
            jq: >-
              def among($name): . as $key | property($name) | split(",") | map(. == $key) | any;
              (property("renames") | split(",") | map(split(":") | {key: .[0], value: .[1]}) | from_entries) as $names
              | with_entries(
              select((.key | among("disabled") | not) and (property("enabled") == "all" or (.key | among("enabled"))))
              | .key = ($names[.key] // .key))
        - *write-json
