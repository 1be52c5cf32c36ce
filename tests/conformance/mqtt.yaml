# Each case reads back what it publishes.

- name: messages
  mqtt: true
  properties: &broker
    camel.component.paho.brokerUrl: tcp://<mqtt>
    camel.component.paho.userName: <user>
    camel.component.paho.password: <password>
    camel.component.paho-mqtt5.brokerUrl: tcp://<mqtt>
    camel.component.paho-mqtt5.userName: <user>
    camel.component.paho-mqtt5.password: <password>
  steps: [to: "paho:<topic>"]
  script: [send: { body: piñata, headers: { note: a } }, wait: { logs: 1 }]
  cases:
    - name: a message comes back with Camel's headers
      routes:
        - from:
            uri: paho:<topic>
            steps: &show
              - log: ${body} ${body.class.simpleName} ${exchange.pattern} ${headers.size()} ${header.CamelMqttTopic} ${header.CamelMqttQoS}

    - name: the same in MQTT 5
      steps: [to: "paho-mqtt5:<topic>?qos=1"]
      routes: [from: { uri: "paho-mqtt5:<topic>", steps: *show }]

    - name: the lower quality of service counts
      routes: [from: { uri: "paho:<topic>?qos=0", steps: *show }]

    - name: bodies of each kind
      routes: [from: { uri: "paho:<topic>", steps: [log: "[${body}]"] }]
      script:
        - send: { body: { Bytes: hi } }
        - send: { body: "" }
        - send: { body: null }
        - send: { body: 7 }
        - send: { body: { Map: { a: 1 } } }
        - wait: { logs: 2 }

    - name: headers choose the topic and the quality of service
      steps: [to: "paho:<topic>", to: "paho-mqtt5:<topic>"]
      unordered: [logs]
      routes: [from: { uri: "paho:<topic>/+", steps: *show }]
      script:
        - send: { body: a, headers: { CamelPahoOverrideTopic: <topic>/3, CamelPahoQos: "0", CamelPahoMqtt5OverrideTopic: <topic>/5, CamelPahoMqtt5Qos: 1 } }
        - wait: { logs: 2 }

    - name: a header with a wildcard or a wrong quality of service
      script:
        - send: { body: a, headers: { CamelPahoOverrideTopic: <topic>/+ } }
        - send: { body: a, headers: { CamelPahoQos: 3 } }

    - name: a filter of many levels
      steps: [to: "paho:<topic>/a/b"]
      routes: [from: { uri: "paho-mqtt5:<topic>/#", steps: *show }]

    - name: a retained message waits for a subscriber
      steps: [to: "paho:<topic>?retained=true", to: "controlbus:route?routeId=late&action=start"]
      routes: [route: { id: late, autoStartup: false, from: { uri: "paho:<topic>", steps: *show } }]

    - name: message data is part of a level
      differs: mqtt-dynamic-topic
      steps: &dynamic [toD: "paho:<topic>/${header.note}"]
      routes: [from: { uri: "paho:<topic>/a", steps: *show }]

    - name: message data adds no level
      differs: broker-address
      steps: *dynamic
      script: [send: { body: a, headers: { note: a/b } }]

    - name: a message that the broker forbids
      steps: [to: "paho-mqtt5:forbidden?qos=1"]
      differs: mqtt-refused-message
      script: [send: { body: a }]

- name: failures
  mqtt: true
  properties: *broker
  steps: [to: "paho:<topic>"]
  script: [send: { body: a }, wait: { logs: 1 }, wait: { millis: 2000 }]
  cases:
    - name: a failed message is tried again
      differs: mqtt-failed-message
      routes:
        - from:
            uri: paho:<topic>
            steps: &fails-once
              - log: ${body}
              - filter:
                  simple: ${variable.global:tried} == null
                  steps:
                    - setVariable: { name: "global:tried", constant: "yes" }
                    - throwException: { exceptionType: java.io.IOException, message: full }

    - name: with no manual acknowledgements written, it is given up
      routes: [from: { uri: "paho:<topic>?manualAcksEnabled=false", steps: *fails-once }]

    - { name: no broker at the start, steps: [to: "paho:a?brokerUrl=tcp://<closed>"], script: [] }
    - { name: a wrong password, routes: [from: { uri: "paho-mqtt5:a?password=guess", steps: [log: a] }], script: [] }
    - { name: a filter that is none, routes: [from: { uri: "paho:a/#/b", steps: [log: a] }], script: [] }

    - name: a lazy producer fails at its first message
      steps: [doTry: { steps: [to: "paho:a?brokerUrl=tcp://<closed>&lazyStartProducer=true"], doCatch: [{ exception: [org.eclipse.paho.client.mqttv3.MqttException], steps: [log: caught] }] }]
      ignore: [CamelExceptionCaught]
      script: [send: { body: a }]

    - name: the Kamelets
      steps: [to: "kamelet:mqtt-sink?topic=<topic>&brokerUrl=tcp://<mqtt>"]
      routes: [from: { uri: "kamelet:mqtt5-source?topic=<topic>&brokerUrl=tcp://<mqtt>&clientId=<topic>", steps: *show }]
      script: [send: { body: a }, wait: { logs: 1 }]
