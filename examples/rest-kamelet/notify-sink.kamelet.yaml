apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: notify-sink
spec:
  definition:
    title: Notify
    description: Posts the body to a service, as JSON.
    required: [host]
    properties:
      host: {type: string}
      path: {type: string, default: events}
  template:
    from:
      uri: kamelet:source
      steps:
        - removeHeaders: "*"
        - marshal: {json: {}}
        - to: "rest:post:{{path}}?host={{host}}"
