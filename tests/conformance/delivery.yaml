# When a consumer takes its input, and when it gives it up.

- name: a wire tap looks for the file that it is a copy of
  differs: tapped-input
  unannounced: true
  files: { in/a.txt: a }
  routes:
    - from: { uri: "file:<dir>/in?initialDelay=0&delete=true", steps: [{ wireTap: { uri: "direct:audit" } }] }
    - from:
        uri: direct:audit
        steps:
          - delay: { constant: 2000 }
          - pollEnrich: { constant: "file:<dir>/in?fileName=a.txt&noop=true&idempotent=false&initialDelay=0", timeout: 500 }
          - log: "found [${body}]"
  script: [{ wait: { log: found } }, { wait: { gone: in/a.txt } }]

- name: a file has more lines than a queue has room for
  differs: full-queue
  files: { in/a.txt: "1,2,3,4" }
  routes:
    - from:
        uri: "file:<dir>/in?initialDelay=0&delete=true"
        steps:
          - doTry:
              steps: [{ split: { tokenize: ",", stopOnException: true, steps: [{ to: "seda:lines?size=1" }] } }, { log: all are queued }]
              doCatch: [{ exception: [java.lang.IllegalStateException], steps: [{ log: not all are queued }] }]
    - from: { uri: "seda:lines?size=1", steps: [{ delay: { constant: 500, asyncDelayed: false } }] }
  script: [{ wait: { log: are queued } }, { wait: { gone: in/a.txt } }]

- name: a file grows for two seconds
  differs: file-being-written
  routes:
    - from:
        uri: "file:<dir>/in?initialDelay=0&delay=1000&noop=true"
        steps: [{ log: "is whole: ${bodyAs(String).endsWith('end')}" }]
    - from:
        uri: direct:in
        steps:
          - setBody: { constant: x }
          - loop: { constant: 50, steps: [&append { to: "file:<dir>/in?fileName=a.txt&fileExist=Append" }, { delay: { constant: 50 } }] }
          - setBody: { constant: end }
          - *append
  ignore: [replies]
  script: [{ send: { body: go } }, { wait: { log: is whole } }]
