# How an endpoint's URI is parsed. The file component shows what an option's value came to.

- name: value
  message: { body: hi }
  ignore: [headers]
  cases:
    - steps: [{ to: "file:<dir>?fileName=a.txt" }]
    - steps: [{ to: "file://<dir>?fileName=a.txt" }]
    - steps: [{ to: "file:<dir>?fileName=a b" }]
    - steps: [{ to: "file:<dir>?fileName=a+b" }]
    - steps: [{ to: "file:<dir>?fileName=a%20b" }]
    - { steps: [{ to: "file:<dir>?fileName=a%2Bb" }], differs: uri-decoded-once }
    - { steps: [{ to: "file:<dir>?fileName=a%26b" }], differs: uri-decoded-once }
    - { steps: [{ to: "file:<dir>?fileName=a%2520b" }], announces: uri-decoded-once }
    - steps: [{ to: "file:<dir>?fileName=100%" }]
    - steps: [{ to: "file:<dir>?fileName=a=b" }]
    - steps: [{ to: "file:<dir>?fileName=a#b" }]
    - steps: [{ to: "file:<dir>?fileName=a?b" }]
    - steps: [{ to: "file:<dir>?fileName=RAW(a+b&c=d%20)" }]
    - steps: [{ to: "file:<dir>?fileName=RAW{a+b)&c}&autoCreate=true" }]
    - steps: [{ to: "file:<dir>?fileName=RAW(a(b)c)&autoCreate=true" }]
    - steps: [{ to: "file:<dir>?fileName=xRAW(a+b)" }]
    - { steps: [{ to: "file:<dir>?fileName=RAW(a+b" }], differs: ignored-mistakes }
    - steps: [{ to: "file:<dir>/a b?fileName=c" }]
    - steps: [{ to: "file:<dir>/a+b?fileName=c" }]
    - steps: [{ to: "file:<dir>/a%20b?fileName=c" }]
    - { steps: [{ to: "file:<dir>?fileName=a&fileName=b" }], differs: repeated-key }
    - steps: [{ to: "file:<dir>?filename=a" }]
    - steps: [{ to: "file:<dir>?file-name=a" }]
    - steps: [{ to: "file:<dir>?fileName=a&fileExist=append" }]
    - steps: [{ to: "file:<dir>?fileName=a&fileExist=try-rename&tempPrefix=t" }]
    - steps: [{ to: { uri: "file:<dir>", parameters: { fileName: a } } }]
    - steps: [{ to: { uri: "file:<dir>", parameters: { file-name: a } } }]
    - { steps: [{ to: { uri: "file:<dir>", parameters: { fileName: a+b } } }], differs: parameters-as-written }
    - { steps: [{ to: { uri: "file:<dir>", parameters: { fileName: a%20b } } }], differs: parameters-as-written }
    - { steps: [{ to: { uri: "file:<dir>", parameters: { fileName: a&b } } }], differs: parameters-as-written }
    - { steps: [{ to: { uri: "file:<dir>", parameters: { fileName: a&autoCreate=true } } }], differs: parameters-as-written }
    - steps: [{ to: { uri: "file:<dir>", parameters: { fileName: RAW(a+b&c) } } }]
    - steps: [{ to: { uri: file, parameters: { directoryName: <dir>, fileName: a } } }]
    - steps: [{ to: { uri: "file:<dir>?fileName=a", parameters: {} } }]
    - steps: [{ to: { uri: "file:<dir>?fileName=a", parameters: { autoCreate: true } } }]
    - { properties: { name: a+b }, steps: [{ to: "file:<dir>?fileName={{name}}" }] }
    - { properties: { name: a+b }, steps: [{ to: "file:<dir>?fileName=RAW({{name}})" }] }
    - { properties: { query: fileName=a&autoCreate=true }, steps: [{ to: "file:<dir>?{{query}}" }] }

- name: a parameter's name
  differs: parameters-as-written
  steps: [{ to: { uri: "http://<peer>/orders", parameters: { page-size: 5 } } }]
  ignore: [replies]

- name: form
  routes:
    - from: { uri: "direct:echo", steps: [{ log: echo }] }
  cases:
    - steps: [{ to: "direct://echo" }]
    - steps: [{ to: " direct:echo " }]
    - steps: [{ to: "direct:echo?" }]
    - steps: [{ to: "DIRECT:echo" }]
    - steps: [{ to: "direct:ECHO?block=false" }]
    - steps: [{ to: "direct: echo?block=false" }]
    - steps: [{ to: "direct:" }]
    - steps: [{ to: echo }]
    - steps: [{ to: ":echo" }]
    - steps: [{ to: "driect:echo" }]
    - steps: [{ to: "direct:echo?block=FALSE" }]
    - steps: [{ to: "direct:echo?block=no" }]
    - steps: [{ to: "direct:echo?block" }]
    - steps: [{ to: "direct:echo?block=" }]
    - steps: [{ to: "direct:echo?blokc=false" }]
    - steps: [{ to: "direct:echo?block=false&" }]
    - steps: [{ to: "direct:echo?&block=false" }]
    - steps: [{ to: "direct:echo?block=false&&timeout=1" }]
    - steps: [{ to: "direct:echo?block=false& timeout=1" }]
    - steps: [{ to: "direct:echo?block=false&block=false" }]
    - { steps: [{ to: "direct:echo?hash=1" }], differs: ignored-mistakes }
    - { steps: [{ to: "direct:echo?name=other" }], unexamined: true }
    - steps: [{ to: "direct:echo?timeout=soon" }]
    - steps: [{ to: "direct:echo?timeout=1s" }]
    - steps: [{ to: "direct:echo?timeout=1m30s" }]
    - { steps: [{ to: "direct:echo?timeout=1.5" }], differs: ignored-mistakes }
    - steps: [{ to: "direct:echo?timeout=-1" }]
    - steps: [{ to: "direct:echo?lazyStartProducer=true" }]
    - steps: [{ to: "direct:echo?bridgeErrorHandler=false" }]
    - steps: [{ to: { uri: direct, parameters: { block: false } } }]
    - steps: [{ to: { uri: "direct:", parameters: { name: echo } } }]
    - steps: [{ to: { uri: "direct:echo", parameters: { blokc: false } } }]
    - steps: [{ to: { uri: "direct:echo", parameters: { block: [false] } } }]
    - steps: [{ to: { uri: "direct:echo", parameters: [block] } }]
    - steps: [{ to: { uri: "direct:echo", block: false } }]
    - steps: [{ to: { parameters: { name: echo } } }]
    - steps: [{ direct: echo }]
