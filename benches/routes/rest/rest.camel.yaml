# A classifier behind the REST DSL, which checks each request.

- rest:
    clientRequestValidation: true
    get:
      - path: /work
        produces: text/plain
        param: [{ name: input, type: query, required: true }]
        to: direct:classify

- from:
    uri: direct:classify
    steps:
      - choice:
          when:
            - simple: "${header.input} range '200..299'"
              steps: [setBody: { constant: aceptada }]
            - simple: "${header.input} == 422"
              steps: [setBody: { constant: rechazada }]
          otherwise:
            steps: [setBody: { constant: no_se_sabe }]
