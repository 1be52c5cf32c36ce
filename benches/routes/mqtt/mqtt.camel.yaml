- from:
    uri: paho:{{side}}-read?qos=1&brokerUrl={{url}}&userName={{user}}&password={{password}}
    steps:
      - to: log:progress?groupSize={{read}}

- from:
    uri: paho-mqtt5:{{side}}-relay?qos=1&brokerUrl={{url}}&userName={{user}}&password={{password}}
    steps:
      - to: paho-mqtt5:{{side}}-out?qos=1&brokerUrl={{url}}&userName={{user}}&password={{password}}
      - to: log:progress?groupSize={{relayed}}
