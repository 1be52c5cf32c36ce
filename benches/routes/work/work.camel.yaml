# One piece of work, picked by the property `work`, on the body in the file `input`.
# A timer that never waits repeats it; /work does it once, so that the results can be compared.

- routeConfiguration:
    id: retry
    onException:
      - onException:
          exception: [java.io.IOException]
          redeliveryPolicy: { maximumRedeliveries: 3, redeliveryDelay: 0 }
          handled: { constant: true }
          steps:
            - setBody: { constant: gave up }
            - to: log:progress?groupSize={{group}}
- routeConfiguration:
    id: unhandled
    errorHandler: { noErrorHandler: {} }

- from:
    uri: timer:feed?delay=-1
    steps:
      - setBody: { constant: "resource:file:{{input}}" }
      - to: direct:{{work}}
      - to: log:progress?groupSize={{group}}

- from:
    uri: platform-http:/work
    steps:
      - setBody: { constant: "resource:file:{{input}}" }
      - to: direct:{{work}}
      - convertBodyTo: String

- from: { uri: "direct:chain", steps: [{ setHeader: { name: a, constant: one } }, { to: "direct:chain2" }] }
- from: { uri: "direct:chain2", steps: [{ setHeader: { name: b, simple: "${header.a}" } }, { to: "direct:chain3" }] }
- from: { uri: "direct:chain3", steps: [{ setVariable: { name: c, simple: "${header.b}" } }, { to: "direct:chain4" }] }
- from: { uri: "direct:chain4", steps: [{ removeHeader: a }, { to: "direct:chain5" }] }
- from: { uri: "direct:chain5", steps: [{ setBody: { simple: "${header.b}-${variable.c}" } }] }

- from:
    uri: direct:split
    steps:
      - split:
          simple: "${body}"
          steps:
            - setHeader: { name: part, simple: "${body}" }
      - setBody: { constant: done }

- route:
    routeConfigurationId: retry
    from: { uri: "direct:redelivery", steps: [{ to: "direct:fail" }] }
- route:
    routeConfigurationId: unhandled
    from:
      uri: direct:fail
      steps:
        - throwException: { exceptionType: java.io.IOException, message: no answer }

- from: { uri: "direct:seda", steps: [{ to: "seda:queue?blockWhenFull=true" }] }
- from: { uri: "seda:queue", steps: [{ setHeader: { name: seen, constant: "yes" } }] }
