- onException:
    exception: [java.io.IOException]
    redeliveryPolicy: {maximumRedeliveries: 2, redeliveryDelay: 30000}

- from:
    uri: direct:lend
    steps:
      - choice:
          when:
            - simple: "${body} == 'rare'"
              steps:
                - setBody: {constant: "<no> & never"}
            - simple: "${body} == 'lost'"
              steps:
                - stop: {}
          otherwise:
            steps:
              - to: http://shelves/take?httpMethod=POST
