# The poller, for stores that send files: a JSON list of orders, dropped into the mailbox folder.
# A file with a bad order goes to `.error`, after its good orders have been taken.

- route:
    id: sondeo
    from:
      uri: file:{{datos}}/buzon
      parameters:
        includeExt: json
        readLock: changed
        moveFailed: .error
        # A file that cannot be moved away is not read again. A new one of the same name is.
        idempotent: true
        idempotentKey: ${file:name}-${file:size}-${file:modified}
      steps:
        - split:
            jsonpath: $[*]
            steps:
              - marshal:
                  json: {}
              - to: direct:leer-orden
              - filter:
                  simple: "${variable.orden} == null"
                  steps:
                    - throwException:
                        exceptionType: java.lang.IllegalArgumentException
                        message: "Item ${exchangeProperty.CamelSplitIndex} of ${file:name} is not an order"
              # A database that fails is no fault of the file, so each order gets six attempts.
              - setVariable:
                  name: guardada
                  constant: false
              - loop:
                  doWhile: true
                  simple: "${variable.guardada} == false"
                  steps:
                    - doTry:
                        steps:
                          - to: direct:aceptar-orden
                          - setVariable:
                              name: guardada
                              constant: true
                        doCatch:
                          - exception: [java.lang.Exception]
                            onWhen:
                              simple: "${exchangeProperty.CamelLoopIndex} < 5"
                            steps:
                              - log:
                                  loggingLevel: WARN
                                  message: "orden=${variable.orden} is not stored yet: ${exception.class.simpleName}"
                              - delay:
                                  constant: "{{reintentos.espera}}"
