# The lesson's classifier, fed either by a timer that never waits or by HTTP.

- route:
    autoStartup: "{{in-process}}"
    from:
      uri: timer:feed?delay=-1
      steps:
        - setVariable:
            name: codigo
            simple: "${random(100,600)}"
        - to: direct:clasificar
        - to: log:progress?groupSize=20000

- from:
    uri: platform-http:/work
    steps:
      - setVariable:
          name: codigo
          simple: "${header.input}"
      - to: direct:clasificar
      - setBody:
          simple: "${variable.desenlace}"

- from:
    uri: direct:clasificar
    steps:
      - choice:
          when:
            - simple: "${variable.codigo} range '200..299'"
              steps:
                - setVariable: { name: desenlace, constant: aceptada }
            - simple: "${variable.codigo} in '408,425,429'"
              steps:
                - setVariable: { name: desenlace, constant: no_se_sabe }
            - simple: "${variable.codigo} range '400..499'"
              steps:
                - setVariable: { name: desenlace, constant: rechazada }
          otherwise:
            steps:
              - setVariable: { name: desenlace, constant: no_se_sabe }
