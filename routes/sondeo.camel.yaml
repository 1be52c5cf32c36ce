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
              - to: direct:aceptar-orden
