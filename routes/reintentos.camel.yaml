# An unknown outcome is tried five more times, after about 1, 2, 4, 8 and 16 seconds.

- routeConfiguration:
    id: con-reintentos
    onException:
      - onException:
          exception: [java.io.IOException]
          redeliveryPolicy:
            maximumRedeliveries: 5
            redeliveryDelay: "{{reintentos.espera}}"
            useExponentialBackOff: true
            useCollisionAvoidance: true
          handled:
            constant: true
          # Running out of retries does not make it a failure: somebody has to go and look.
          steps:
            - to: >-
                sql:UPDATE operacion SET estado = 'conciliacion_pendiente'
                WHERE orden = :#${variable.orden} AND canal = :#${variable.canal}?dataSource=#estado
            - log:
                loggingLevel: WARN
                message: "orden=${variable.orden} canal=${variable.canal} is still unknown after every retry"

# A route with this configuration hands its failure to its caller, which then repeats all of it.
- routeConfiguration:
    id: sin-manejo
    errorHandler:
      noErrorHandler: {}
