# The rarer options of the log component, and masks.

- name: options
  message: { body: in, headers: { h: 1 }, properties: { p: 2 } }
  cases:
    - steps: [to: "log:a?showException=true&showStackTrace=true"]
    - steps: [to: "log:a?style=Tab&showHeaders=true"]
    - steps: [to: "log:a?style=Fixed&showHeaders=true&multiline=true"]
    - steps: [to: "log:a?style=Tab&multiline=true"]
    - steps: [to: "log:a?style=Fixed"]
    - steps: [to: "log:a?style=Default"]
    - steps: [marshal: { json: {} }, to: "log:a?showCachedStreams=false&showBodyType=false"]
      mask: ['instance of [^\]]*']
    - steps: [to: "log:a?showRouteGroup=true"]
    - steps: [to: "log:a?showAllProperties=true"]
      mask: ['\{(CamelMessageHistory=\[.*\], )?']
    - steps: [to: "log:a?sourceLocationLoggerName=true"]

- name: a route's group
  routes: [route: { group: shop, from: { uri: "direct:in", steps: [to: "log:a?showRouteGroup=true&showRouteId=true"] } }]
  message: { body: in }

- name: groupInterval
  mask: ['took: .*']
  steps: [to: "log:a?groupInterval=200&groupDelay=2000"]
  script: [send: {}, send: {}, wait: { logs: 1 }]

- name: a stack trace
  mask: ['(?s)io\n.*|io\]$']
  steps: [doTry: { steps: [throwException: { exceptionType: java.io.IOException, message: io }], doCatch: [{ exception: [java.lang.Exception], steps: [to: "log:a?showCaughtException=true&showStackTrace=true&showBodyType=false"] }] }]
  announces: exception-text

- name: a mask
  cases:
    - name: of an endpoint
      steps: [to: "log:a?logMask=true&showHeaders=true&showBodyType=false"]
      cases:
        - message: { body: "user=ana password=hunter2, token = 'a b' x", headers: { accessToken: abc, n: 1 } }
        - { message: &json { body: '{"password" : "a b", "myPassword": "c", "secret": 5, "n": "x"}' }, differs: log-mask }
        - { message: &xml { body: '<a><token>t</token><passphrase x="1"> a b </passphrase><b secretKey="k"/></a>' }, differs: log-mask }
        - message: { body: "http://ana:pw@h/a?apiKey=1&b=2" }
    - { name: of the body alone, steps: [to: "log:a?logMask=true&plain=true"], cases: [message: *json, message: *xml] }
    - { name: of a route, routes: [route: { logMask: true, from: { uri: "direct:in", steps: &both [log: "${body}", to: "log:a?plain=true"] } }], message: &secret { body: password=hunter2 } }
    - { name: of the application, properties: { camel.main.logMask: true }, steps: *both, message: *secret }
