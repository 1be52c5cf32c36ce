# Asks a carrier for a shipping rate, and answers with a flat one if the carrier fails.
# After two failures it leaves the carrier alone for ten seconds, then tries one call.
#
#   arriero run . --prop=carrier=localhost:9090
#   curl localhost:8080/rate

- route:
    id: rate
    from:
      uri: platform-http:/rate
      steps:
        - removeHeaders: {pattern: "*"}
        - circuitBreaker:
            resilience4jConfiguration:
              slidingWindowSize: 4
              minimumNumberOfCalls: 2
              waitDurationInOpenState: "10000"
              permittedNumberOfCallsInHalfOpenState: 1
            steps:
              - to: http://{{carrier:localhost:9090}}/quote?httpMethod=GET&responseTimeout=2000
            onFallback:
              steps:
                - log: "Flat rate; the circuit is ${exchangeProperty.CamelCircuitBreakerState}"
                - setBody: {constant: '{"rate": 99}'}
