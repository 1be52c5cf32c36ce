# Accepts requests as fast as they come, and passes them to a printer that takes two a second.
# The queue is in memory; outbox-kafka shows work that must outlive the process.
#
#   arriero run . --prop=printer=localhost:9090
#   for n in 1 2 3 4 5; do curl localhost:8080/labels --json "{\"order\": $n}"; done

# The caller has its 202 by the time the printer fails, so nobody else will try again.
- onException:
    exception: [java.lang.Exception]
    redeliveryPolicy: {maximumRedeliveries: 3}

- route:
    id: accept
    from:
      uri: platform-http:/labels?httpMethodRestrict=POST
      steps:
        - removeHeaders: {pattern: "*", excludePattern: Content-Type}
        - to: {uri: "seda:labels", pattern: InOnly}
        - setHeader: {name: CamelHttpResponseCode, constant: 202}

- route:
    id: print
    from:
      uri: seda:labels
      steps:
        - throttle: {constant: 2, timePeriodMillis: "1000"}
        - log: Printing a label
        - to: http://{{printer:localhost:9090}}/print?httpMethod=POST
