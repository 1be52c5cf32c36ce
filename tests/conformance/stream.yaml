- name: read a file
  files: { in.txt: "año\r\n\nthree\nfour" }
  cases:
    - name: by line
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt", steps: &show [{ log: "${header.CamelStreamIndex} ${header.CamelStreamComplete} [${body}]" }] } }]
      script: [{ wait: { logs: 4 } }]
    - name: in groups
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt&groupLines=3", steps: *show } }]
      script: [{ wait: { logs: 2 } }]
    - name: whole
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt&readLine=false", steps: *show } }]
      script: [{ wait: { logs: 1 } }]
    - name: Latin-1
      files: { in.txt: { Latin1: "año\n" } }
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt&encoding=ISO-8859-1", steps: *show } }]
      script: [{ wait: { logs: 1 } }]
    - name: a byte order mark
      files: { in.txt: "\uFEFFa\n" }
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt", steps: *show } }]
      script: [{ wait: { logs: 1 } }]
      differs: stream-lines
    - name: a failed line
      routes:
        - from:
            uri: stream:file?fileName=<dir>/in.txt
            steps: [{ filter: { simple: "${body} == 'three'", steps: [{ throwException: { exceptionType: java.io.IOException, message: no } }] } }, { log: "${body}" }]
      script: [{ wait: { log: four } }]
    - name: one that is missing
      routes: [{ from: { uri: "stream:file?fileName=<dir>/nope.txt", steps: *show } }]
      script: []
    - name: scanning
      files: { in.txt: "one\n" }
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt&scanStream=true&scanStreamDelay=20", steps: *show } }]
      steps: [{ to: "stream:file?fileName=<dir>/in.txt" }]
      script: [{ wait: { logs: 1 } }, { send: { body: two } }, { wait: { logs: 2 } }]
    - name: scanning a line that is half written
      files: { in.txt: "one\ntw" }
      routes: [{ from: { uri: "stream:file?fileName=<dir>/in.txt&scanStream=true&scanStreamDelay=20", steps: *show } }]
      steps: [{ to: "stream:file?fileName=<dir>/in.txt" }]
      script: [{ wait: { logs: 1 } }, { wait: { millis: 500 } }, { send: { body: "o\nend" } }, { wait: { log: end } }]
      differs: stream-lines

- name: read a URL
  peer: [{ body: "one\ntwo\n" }]
  routes:
    - from:
        uri: stream:http
        parameters: { httpUrl: "http://<peer>/feed", httpHeaders: "X-Key: 1", scanStream: true, scanStreamDelay: 100 }
        steps: *show
  script: [{ wait: { logs: 2 } }]
  ignore: [calls]

- name: write
  script: [{ send: { body: año } }, { send: { body: null } }, { send: { body: { Bytes: raw } } }, { send: { body: { Map: { a: 1 } } } }]
  cases:
    - { name: a file, steps: [{ to: "stream:file?fileName=<dir>/out/a.txt" }] }
    - { name: with no line breaks, steps: [{ to: "stream:file?fileName=<dir>/a.txt&appendNewLine=false&closeOnDone=true" }] }
    - { name: Latin-1, steps: [{ to: "stream:file?fileName=<dir>/a.txt&encoding=ISO-8859-1" }] }
    - { name: a header's stream, steps: [{ to: "stream:header" }], script: [], unsupported: true }
    - { name: to the input, steps: [{ to: "stream:in" }], script: [] }
    - { name: from the output, routes: [{ from: { uri: "stream:out", steps: *show } }], script: [] }
    - name: data that climbs
      files: { out/kept.txt: x }
      steps: [{ toD: "stream:file?fileName=<dir>/out/${body}" }]
      script: [{ send: { body: ../a.txt } }]
      differs: stream-address-data
